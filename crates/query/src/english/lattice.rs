//! Every sense of every stretch of a question. Nothing is chosen here.

use std::rc::Rc;

use pressbox_core::model::Keyword;
use pressbox_core::plan::{Field, Filter, Words};

use super::chart::{Chart, Edge};
use super::clause::Clause;
use super::meaning::{Category, Meaning};
use super::senses::{self, Sense};
use super::token::{self, Class, Token};
use super::vocabulary::{self, Found, fill_slots};
use super::weights::{Feature, weight_of};
use super::{names, spelling};
use crate::{Lexicon, syntax};

/// Each stretch costs this, so that a reading of fewer and longer ones is preferred.
pub(super) const STRETCH: f32 = 0.3;
/// More for a stretch that breaks into a longer one: the "own" of "own goal".
const INSIDE: f32 = 1.5;
/// More for one that is only the end of a longer one.
const TAIL: f32 = 0.4;
/// More for each likelier thing that a name could be.
const UNLIKELY_NAME: f32 = 1.0;
/// Each correction searches the dictionary.
const MOST_CORRECTIONS: usize = 5;
const PARTICLES: [&str; 6] = ["out", "off", "on", "up", "home", "in"];

#[derive(Clone)]
pub(super) struct Lattice {
    pub tokens: Vec<Token>,
    /// By the token that they start at.
    pub edges: Vec<Vec<Rc<Edge>>>,
    /// The corrections of spelling.
    pub notes: Vec<String>,
    /// The words that they gave, folded.
    pub corrected: Vec<String>,
}

struct Maker<'m> {
    lexicon: &'m dyn Lexicon,
}

impl Lattice {
    /// Spelling is corrected only for words that have no sense as they stand.
    pub(super) fn of(mut tokens: Vec<Token>, lexicon: &dyn Lexicon) -> Lattice {
        let (maker, mut notes, mut tried) = (Maker { lexicon }, Vec::new(), Vec::new());
        let mut corrected = Vec::new();
        spelling::spell_out_nicknames(&mut tokens, lexicon, &mut notes);
        loop {
            let lattice = Lattice {
                edges: maker.edges(&tokens),
                tokens,
                notes,
                corrected,
            };
            let mended = lattice.unknown().into_iter().find_map(|at| {
                let token = &lattice.tokens[at];
                let is_new = token.class == Class::Word
                    && tried.len() < MOST_CORRECTIONS
                    && !tried.contains(&token.folded);
                tried.extend(is_new.then(|| token.folded.clone()));
                Some((
                    at,
                    is_new.then(|| spelling::mend(&lattice.tokens, at, lexicon))??,
                ))
            });
            let Some((at, mended)) = mended else {
                return lattice;
            };
            Lattice {
                tokens,
                notes,
                corrected,
                ..
            } = lattice;
            corrected.push(pressbox_core::names::fold(&mended));
            notes.push(format!("Read \"{}\" as \"{mended}\".", tokens[at].typed));
            let mut mended = token::tokens(&mended);
            mended
                .iter_mut()
                .take(1)
                .for_each(|first| first.opens_clause = tokens[at].opens_clause);
            tokens.splice(at..=at, mended);
        }
    }

    /// The same, as if some stretches had not been typed.
    pub(super) fn without(&self, omitted: &[std::ops::Range<usize>]) -> Lattice {
        let is_kept = |at: &usize| !omitted.iter().any(|range| range.contains(at));
        let moved = |at: usize| (0..at).filter(is_kept).count();
        let kept = |edges: &Vec<Rc<Edge>>| {
            let whole = edges
                .iter()
                .filter(|edge| (edge.start..edge.end).all(|at| is_kept(&at)));
            whole
                .map(|edge| {
                    Rc::new(Edge {
                        start: moved(edge.start),
                        end: moved(edge.end),
                        ..Edge::clone(edge)
                    })
                })
                .collect()
        };
        let places = || (0..self.tokens.len()).filter(is_kept);
        Lattice {
            tokens: places().map(|at| self.tokens[at].clone()).collect(),
            edges: places().map(|at| kept(&self.edges[at])).collect(),
            notes: Vec::new(),
            corrected: Vec::new(),
        }
    }

    /// The places of the tokens that are in no edge.
    pub(super) fn unknown(&self) -> Vec<usize> {
        let mut reach = 0;
        let is_bare = |at: &usize| {
            reach = self.edges[*at]
                .iter()
                .map(|edge| edge.end)
                .fold(reach, usize::max);
            reach <= *at
        };
        (0..self.tokens.len()).filter(is_bare).collect()
    }

    /// The longest stretches from left to right, each with its senses, likeliest first.
    pub(super) fn stretches(&self) -> Vec<(std::ops::Range<usize>, Vec<&Edge>)> {
        let (mut stretches, mut at) = (Vec::new(), 0);
        while at < self.tokens.len() {
            let end = self.edges[at]
                .iter()
                .map(|edge| edge.end)
                .fold(at + 1, usize::max);
            let mut senses: Vec<&Edge> = self.edges[at]
                .iter()
                .map(Rc::as_ref)
                .filter(|edge| edge.end == end)
                .collect();
            senses.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            stretches.push((at..end, senses));
            at = end;
        }
        stretches
    }

    pub(super) fn typed(&self, stretch: std::ops::Range<usize>) -> String {
        let words = self.tokens[stretch].iter().map(|token| {
            if token.folded == token::POSSESSIVE {
                "'s"
            } else {
                &token.typed
            }
        });
        words
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
            .replace(" 's", "'s")
    }
}

fn leaf(stretch: std::ops::Range<usize>, (category, meaning): Sense, feature: Feature) -> Edge {
    let (start, end) = (stretch.start, stretch.end);
    Edge {
        category,
        start,
        end,
        meaning,
        cost: STRETCH,
        score: 0.0,
        features: vec![feature],
        parts: Vec::new(),
        rule: "",
        note: None,
        is_definite: false,
        opens_clause: false,
    }
}

impl Maker<'_> {
    fn edges(&self, tokens: &[Token]) -> Vec<Vec<Rc<Edge>>> {
        let mut all: Vec<Edge> = Vec::new();
        let mut named_to = 0;
        for at in 0..tokens.len() {
            all.extend(
                by_class(&tokens[at])
                    .into_iter()
                    .map(|sense| leaf(at..at + 1, sense, ["class", "", ""])),
            );
            all.extend(
                vocabulary::phrases(&tokens[at..])
                    .iter()
                    .flat_map(|found| self.listed(at, found)),
            );
            // A word of a person's or a team's name is no name of its own.
            let names = if at < named_to {
                Vec::new()
            } else {
                names::starting(&tokens[at..], self.lexicon)
            };
            for name in names {
                let is_party = matches!(
                    name.fields[0].0,
                    Field::Player | Field::Team | Field::Manager | Field::Referee
                );
                if at + name.length < named_to {
                    continue;
                }
                named_to = if is_party && !name.is_common {
                    at + name.length
                } else {
                    named_to
                };
                all.extend(
                    name.senses()
                        .enumerate()
                        .map(|(place, (field, sense))| Edge {
                            cost: STRETCH
                                + UNLIKELY_NAME
                                    * (place + 2 * usize::from(name.is_common)).min(2) as f32,
                            note: name.note.clone(),
                            ..leaf(
                                at..at + name.length,
                                sense,
                                [
                                    "name",
                                    field.word(),
                                    if name.is_common {
                                        "common"
                                    } else if place == 0 {
                                        "first"
                                    } else {
                                        "later"
                                    },
                                ],
                            )
                        }),
                );
            }
        }

        // What a report mentions is any word at all.
        let mentioned = all
            .iter()
            .filter(|edge| edge.category == Category::Mention)
            .filter_map(|edge| Some((edge.end, tokens.get(edge.end)?)));
        let as_quoted = |(at, token): (usize, &Token)| {
            by_class(&Token {
                class: Class::Phrase,
                ..token.clone()
            })
            .into_iter()
            .map(move |sense| leaf(at..at + 1, sense, ["mentioned", "", ""]))
        };
        let mentioned: Vec<Edge> = mentioned
            .filter(|(_, token)| token.class == Class::Word)
            .flat_map(as_quoted)
            .collect();
        all.extend(mentioned);
        self.filed(all, tokens)
    }

    /// Scores the edges, and files them by their starts.
    fn filed(&self, all: Vec<Edge>, tokens: &[Token]) -> Vec<Vec<Rc<Edge>>> {
        let spans: Vec<(usize, usize, Feature)> = all
            .iter()
            .map(|edge| (edge.start, edge.end, edge.features[0]))
            .collect();
        let mut by_start = vec![Vec::new(); tokens.len()];
        for mut edge in all {
            let is_broken = |(start, end, _): &&(usize, usize, Feature)| {
                (edge.start..edge.end).contains(start)
                    && *end > edge.end
                    && end - start >= edge.end - edge.start
            };
            if let Some((.., [sort, longer, _])) = spans
                .iter()
                .filter(is_broken)
                .max_by_key(|(start, end, _)| end - start)
            {
                edge.cost += INSIDE;
                edge.features
                    .push(["inside", if *sort == "name" { sort } else { longer }, ""]);
            }
            if spans
                .iter()
                .any(|&(start, end, _)| start < edge.start && end == edge.end)
            {
                edge.cost += TAIL;
            }
            (edge.is_definite, edge.opens_clause) = (
                tokens[edge.start].is_definite,
                tokens[edge.start].opens_clause,
            );
            edge.score = weight_of(&edge.features) - edge.cost;
            by_start[edge.start].push(Rc::new(edge));
        }
        by_start
    }

    fn listed(&self, at: usize, found: &Found) -> Vec<Edge> {
        let senses = match found.row.sort {
            "means" => self.standing_for(&fill_slots(found.row.spec, &found.slots)),
            _ => senses::of(found, self.lexicon).unwrap_or_default(),
        };
        let edge = |sense: Sense| {
            let is_passive = matches!(&sense.1, Meaning::Clause(clause) if clause.main_action().is_some_and(|action| action.frame.is_passive));
            let what = match found.row.sort {
                "word" | "case" | "mark" | "entity" | "club" | "nation" | "cup" | "asked"
                | "any" | "pronoun" | "owner" | "light" => found.row.spec,
                _ => found.row.name,
            };
            let note = match (found.row.sort, &sense.1) {
                ("season", Meaning::Clause(clause)) => {
                    clause.sole_term().and_then(|term| match &term.values[0] {
                        Filter::Named { text, .. } => Some(format!(
                            "Took \"{}\" as {text}, by the archive's latest.",
                            found.phrase
                        )),
                        _ => None,
                    })
                }
                _ => found.row.note.map(|note| note.replace("$0", found.phrase)),
            };
            let mut edge = leaf(at..at + found.length, sense, ["word", found.phrase, ""]);
            let sort = if is_passive {
                "passive"
            } else {
                found.row.sort
            };
            edge.features = vec![
                [sort, found.phrase, what],
                [sort, edge.category.word(), what],
            ];
            Edge { note, ..edge }
        };
        senses.into_iter().map(edge).collect()
    }

    /// What other words come to, as the smallest phrase or run of parts that holds them all.
    fn standing_for(&self, words: &str) -> Vec<Sense> {
        let mut tokens = token::tokens(words);
        tokens.iter_mut().for_each(|token| token.is_proper = false);
        let edges = Maker { lexicon: &NoNames }.edges(&tokens);
        let mut chart = Chart::new(&edges);
        let all = chart.starting(0, Category::Clause);
        let whole = || all.iter().filter(|edge| edge.end == tokens.len());
        let least = whole().map(|edge| edge.cost).fold(f32::MAX, f32::min);
        let plain: Vec<&Rc<Edge>> = whole().filter(|edge| edge.cost < least + 1.0).collect();
        let smallest = plain.iter().map(|edge| edge.category).min();
        let kept = plain
            .into_iter()
            .filter(|edge| Some(edge.category) == smallest)
            .take(4);
        kept.map(|edge| (edge.category.min(Category::Part), edge.meaning.clone()))
            .collect()
    }
}

fn by_class(token: &Token) -> Vec<Sense> {
    let holding = |category, filter| {
        (
            category,
            Meaning::Clause(Rc::new(Clause::of_filter(filter))),
        )
    };
    let circumstance = |filter| holding(Category::Circumstance, filter);
    match token.class {
        Class::Number(number) => vec![(Category::Number, Meaning::Number(number))],
        Class::Ordinal(place) => vec![(Category::Ordinal, Meaning::Number(place.into()))],
        Class::Score(score) => vec![(Category::Score, Meaning::Score(score.map(i64::from)))],
        Class::Year(year) => vec![circumstance(Filter::is(Field::Year, year))],
        Class::Month(month) => vec![circumstance(Filter::is(Field::Month, month))],
        Class::Syntax(ref syntax) => syntax::snippet(syntax)
            .map(circumstance)
            .into_iter()
            .collect(),
        Class::Phrase => {
            let unwanted = token.typed.strip_prefix('-');
            let words = Words::read(unwanted.unwrap_or(&token.typed))
                .map(|words| Filter::Words(Field::Text, words));
            let filter = words.map(|filter| {
                if unwanted.is_some() {
                    filter.negated()
                } else {
                    filter
                }
            });
            filter
                .map(|filter| holding(Category::Quoted, filter))
                .into_iter()
                .collect()
        }
        Class::Word => {
            let particle = PARTICLES
                .into_iter()
                .find(|particle| *particle == token.folded);
            particle
                .map(|word| (Category::Particle, Meaning::Word(word)))
                .into_iter()
                .collect()
        }
    }
}

/// The vocabulary's own words are read without an archive.
struct NoNames;

impl Lexicon for NoNames {
    fn knows(&self, _: Field, _: &[&str]) -> bool {
        false
    }

    fn is_team(&self, _: &str) -> bool {
        false
    }
}
