//! Finds the teams and the people in a text, and makes each mention of one a single token.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{self, Class, Token, is_common};
use super::{Sentence, SentenceKind};
use crate::model::{Fixture, Name, Score, Side};
use crate::names::{fold, teams, tidy};

/// More names than a match report has. Later ones are passed over, which keeps the work in line with the text.
const MOST_TEAMS: usize = 40;
const MOST_PEOPLE: usize = 200;
const MOST_MENTIONS: usize = 60;

const PARTICLES: [&str; 15] = [
    "de", "van", "der", "den", "di", "da", "dos", "del", "el", "al", "le", "la", "von", "ter",
    "bin",
];
const CLUB_ENDINGS: [&str; 13] = [
    "united",
    "city",
    "town",
    "rovers",
    "athletic",
    "wanderers",
    "county",
    "albion",
    "fc",
    "rangers",
    "academical",
    "thistle",
    "women",
];
const PLACE_WORDS: [&str; 19] = [
    "league",
    "cup",
    "stadium",
    "park",
    "road",
    "lane",
    "bridge",
    "sports",
    "premiership",
    "championship",
    "trafford",
    "day",
    "football",
    "association",
    "europe",
    "european",
    "group",
    "arena",
    "liga",
];

pub(super) struct Team {
    pub name: Name,
    pub mentions: Vec<usize>,
    pub side: Option<Side>,
}

pub(super) struct Person {
    pub name: Name,
    /// Places among the tokens, outside any list of ratings.
    pub mentions: Vec<usize>,
    /// From a list of ratings.
    pub side: Option<Side>,
    listed_under: Option<usize>,
}

pub(super) struct Text<'a> {
    pub sentences: &'a [Sentence],
    pub tokens: Vec<Token<'a>>,
    /// The tokens of each sentence.
    spans: Vec<Range<usize>>,
    /// Those that the rest of the report names come first.
    pub teams: Vec<Team>,
    pub people: Vec<Person>,
    pub has_ratings: bool,
}

fn spelling<'a>(sentences: &'a [Sentence], run: &[Token]) -> &'a str {
    let last = &run[run.len() - 1];
    &sentences[last.sentence].text[run[0].offset..last.offset + last.typed.len()]
}

/// Runs of capitalised words, without the ordinary words that only start a sentence.
fn name_runs(tokens: &[Token]) -> Vec<Range<usize>> {
    let lower: FxHashSet<u32> = tokens
        .iter()
        .filter(|token| token.typed.starts_with(char::is_lowercase))
        .map(|token| token.shape)
        .collect();
    let opens = |at: usize| {
        at == 0
            || tokens[at - 1].sentence != tokens[at].sentence
            || matches!(&*tokens[at - 1].word, "\"" | ":")
    };
    let inside: FxHashSet<u32> = (0..tokens.len())
        .filter(|&at| tokens[at].is_capitalised() && !opens(at))
        .map(|at| tokens[at].shape)
        .collect();
    let is_name = |at: usize| {
        let token = &tokens[at];
        let looks_ordinary = || {
            lower.contains(&token.shape)
                || ["ing", "ly", "ed"]
                    .iter()
                    .any(|ending| token.word.len() > 5 && token.word.ends_with(ending))
        };
        token.is_capitalised()
            && !is_common(&token.word)
            && (!opens(at)
                || inside.contains(&token.shape)
                || !looks_ordinary()
                || teams::known(&token.word).is_some())
    };
    let mut runs = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let start = at;
        while at < tokens.len() && at - start < 8 && tokens[at].sentence == tokens[start].sentence {
            let particles = tokens[at..]
                .iter()
                .take(2)
                .take_while(|token| PARTICLES.contains(&token.typed))
                .count();
            if at + particles >= tokens.len()
                || tokens[at + particles].sentence != tokens[start].sentence
                || !is_name(at + particles)
            {
                break;
            }
            at += particles + 1;
        }
        runs.extend((at > start).then_some(start..at));
        at = at.max(start + 1);
    }
    runs
}

/// The names that each team goes by in this text.
#[derive(Default)]
struct Roll {
    teams: Vec<Team>,
    names: FxHashMap<String, usize>,
}

impl Roll {
    fn add(&mut self, name: &str) -> Option<usize> {
        let key = teams::key(name);
        if !self.names.contains_key(&key) && self.teams.len() < MOST_TEAMS {
            self.teams.push(Team {
                name: tidy(teams::known(name).unwrap_or(name))?,
                mentions: Vec::new(),
                side: None,
            });
            self.names.insert(key.clone(), self.teams.len() - 1);
        }
        let team = *self.names.get(&key)?;
        self.names.insert(fold(name), team);
        Some(team)
    }

    fn gather(
        sentences: &[Sentence],
        tokens: &[Token],
        runs: &[Range<usize>],
        known: &Fixture,
    ) -> Roll {
        let mut roll = Roll::default();
        known
            .teams
            .iter()
            .flatten()
            .for_each(|team| _ = roll.add(team));
        let given = roll.teams.len();
        let mut counts = [0; MOST_TEAMS];
        let is_score = |at: usize| {
            matches!(
                tokens.get(at).map(|token| token.class),
                Some(Class::Score(_))
            )
        };
        let beats = |at: usize| {
            tokens.get(at).is_some_and(|token| {
                super::cues::BEATS.contains(&&*token.word)
                    || super::cues::LOSES_OR_DRAWS.contains(&&*token.word)
            })
        };
        let mut unknown = Vec::new();
        for (place, run) in runs.iter().enumerate() {
            let words = &tokens[run.clone()];
            let listed = (1..=words.len().min(4))
                .rev()
                .map(|length| spelling(sentences, &words[..length]))
                .find(|name| teams::known(name).is_some());
            let ends_as_club = (2..=3).contains(&words.len())
                && CLUB_ENDINGS.contains(&&*words[words.len() - 1].word);
            if let Some(team) = listed
                .filter(|name| {
                    !ends_as_club || name.len() == spelling(sentences, words).len() || given == 2
                })
                .and_then(|name| roll.add(name))
            {
                counts[team] += 1;
            } else if given < 2 && ends_as_club {
                unknown.push(spelling(sentences, words));
            }
            // "Avon beat Brent 2-1" and "Avon 2-1 Brent" name teams that no table knows.
            let next = runs.get(place + 1).filter(|next| {
                given < 2 && words[0].sentence < 2 && next.len() < 4 && words.len() < 4
            });
            if let Some(next) = next.filter(|next| {
                next.start == run.end + 1 && beats(run.end) && is_score(next.end)
                    || next.start <= run.end + 3 && beats(run.end) && is_score(run.end + 1)
            }) {
                unknown.extend([
                    spelling(sentences, words),
                    spelling(sentences, &tokens[next.clone()]),
                ]);
            }
        }
        unknown.sort_by_key(|name| std::cmp::Reverse(name.len()));
        for name in unknown {
            let is_short_form =
                |team: &Team| fold(&team.name).split(' ').any(|word| word == fold(name));
            if !roll.teams.iter().any(is_short_form) {
                roll.add(name);
            }
        }
        // "City" is the City that is playing. Of two, it is the one that cannot go by its town alone, as Stoke can.
        let mut order: Vec<usize> = (0..roll.teams.len()).collect();
        let has_short_name = |team: usize| {
            roll.teams[team]
                .name
                .rsplit_once(' ')
                .is_some_and(|(town, _)| teams::known(town).is_some())
        };
        order.sort_by_key(|&team| {
            (
                team >= given,
                has_short_name(team) || counts[team] == 0,
                std::cmp::Reverse(counts[team]),
            )
        });
        for team in order {
            let name = fold(&roll.teams[team].name);
            let words: Vec<&str> = name.split(' ').collect();
            let is_listed = teams::known(&name).is_some();
            let short_forms = [
                words.last().filter(|word| CLUB_ENDINGS.contains(word)),
                words.first().filter(|word| !is_listed && word.len() > 3),
            ];
            short_forms
                .into_iter()
                .flatten()
                .for_each(|word| _ = roll.names.entry(word.to_string()).or_insert(team));
        }
        roll
    }

    /// The team that the start of a run names, and how many words that takes.
    fn leading(&self, words: &[Token]) -> Option<(usize, usize)> {
        (1..=words.len().min(4)).rev().find_map(|length| {
            let name = words[..length]
                .iter()
                .map(|token| &*token.word)
                .collect::<Vec<_>>()
                .join(" ");
            let nicknamed = || {
                teams::nicknamed(&name)
                    .into_iter()
                    .filter(|_| length == words.len())
                    .filter_map(|team| self.names.get(&teams::key(team)))
                    .min()
            };
            self.names
                .get(&name)
                .or_else(nicknamed)
                .map(|&team| (team, length))
        })
    }
}

impl<'a> Text<'a> {
    pub fn read(sentences: &'a [Sentence], known: &Fixture) -> Text<'a> {
        let words = tokens::tokens(sentences);
        let runs = name_runs(&words);
        let roll = Roll::gather(sentences, &words, &runs, known);
        let mut tokens: Vec<Token> = Vec::with_capacity(words.len());
        let mut done = 0;
        for run in runs {
            tokens.extend_from_slice(&words[done..run.start]);
            done = run.end;
            let mut rest = &words[run];
            while let [first, ..] = rest {
                let is_place = || {
                    rest.iter().any(|token| PLACE_WORDS.contains(&&*token.word))
                        || rest.len() == 1 && !teams::nicknamed(&first.word).is_empty()
                };
                // A caption's last name can run into the next sentence's first.
                let until_team = || {
                    (2..rest.len())
                        .find(|&at| roll.leading(&rest[at..]).is_some())
                        .unwrap_or(rest.len())
                };
                let (class, length) = match roll.leading(rest) {
                    Some((team, length)) => (Class::Team(team), length),
                    None if is_place() => (Class::Place, rest.len()),
                    None if rest.len() >= 4
                        && rest.iter().all(Token::is_capitalised)
                        && !PARTICLES.contains(&&*rest[1].word) =>
                    {
                        (Class::Person(usize::MAX), 2)
                    }
                    None => (Class::Person(usize::MAX), until_team()),
                };
                let typed = spelling(sentences, &rest[..length]);
                tokens.push(Token {
                    typed,
                    word: fold(typed).into(),
                    class,
                    ..first.clone()
                });
                rest = &rest[length..];
            }
        }
        tokens.extend_from_slice(&words[done..]);
        let mut spans = vec![0..0; sentences.len()];
        for (at, token) in tokens.iter().enumerate() {
            let span = &mut spans[token.sentence];
            *span = if span.end == 0 { at } else { span.start }..at + 1;
        }
        let has_ratings = sentences
            .iter()
            .any(|sentence| sentence.kind == SentenceKind::Ratings);
        let mut text = Text {
            sentences,
            tokens,
            spans,
            teams: roll.teams,
            people: Vec::new(),
            has_ratings,
        };
        text.gather_people();
        text.list_mentions();
        text
    }

    /// Decides which names are one person: "Diouf" is the "Mame Biram Diouf" who is named most.
    fn gather_people(&mut self) {
        let mut forms: Vec<(Name, &str, usize)> = Vec::new();
        let mut places: FxHashMap<Name, usize> = FxHashMap::default();
        for token in self
            .tokens
            .iter()
            .filter(|token| matches!(token.class, Class::Person(_)))
        {
            if let Some(&place) = places.get(&token.word) {
                forms[place].2 += 1;
            } else if forms.len() < 2 * MOST_PEOPLE {
                places.insert(token.word.clone(), forms.len());
                forms.push((token.word.clone(), token.typed, 1));
            }
        }
        let is_full = |typed: &str| {
            typed
                .split(' ')
                .filter(|word| !PARTICLES.contains(&&*word.to_lowercase()))
                .count()
                > 1
        };
        forms.sort_by_key(|(word, typed, count)| {
            (!is_full(typed), std::cmp::Reverse(*count), word.len())
        });
        let mut folded: Vec<Name> = Vec::new();
        places.clear();
        for (word, typed, _) in forms {
            let ends = |long: &str, short: &str| {
                long.strip_suffix(short)
                    .is_some_and(|rest| rest.ends_with(' '))
            };
            let same = folded
                .iter()
                .position(|known| ends(known, &word) || is_full(typed) && ends(&word, known));
            let first_name = || {
                folded.iter().position(|known| {
                    !is_full(typed)
                        && known
                            .strip_prefix(&*word)
                            .is_some_and(|rest| rest.starts_with(' '))
                })
            };
            let person = same.or_else(first_name).unwrap_or(folded.len());
            if person == folded.len() && person < MOST_PEOPLE {
                folded.push(word.clone());
                self.people.push(Person {
                    name: tidy(typed).unwrap_or_default(),
                    mentions: Vec::new(),
                    side: None,
                    listed_under: None,
                });
            }
            places.extend((person < MOST_PEOPLE).then_some((word, person)));
        }
        for token in self
            .tokens
            .iter_mut()
            .filter(|token| matches!(token.class, Class::Person(_)))
        {
            token.class = places
                .get(&token.word)
                .map_or(Class::Place, |&person| Class::Person(person));
        }
    }

    fn list_mentions(&mut self) {
        let (mut heading, mut subject) = (None, None);
        for at in 0..self.tokens.len() {
            let token = &self.tokens[at];
            let (is_rating, opens) = (
                self.sentences[token.sentence].kind == SentenceKind::Ratings,
                self.spans[token.sentence].start,
            );
            let is_first = || {
                !self.tokens[opens..at]
                    .iter()
                    .any(|before| matches!(before.class, Class::Person(_)))
            };
            let stands_for_subject = || {
                let is_role = matches!(
                    &*token.word,
                    "striker" | "midfielder" | "winger" | "forward" | "defender"
                ) && at - opens < 5
                    && self.word(opens) == "the";
                (token.word == "he"
                    || is_role
                        && !matches!(
                            self.tokens.get(at + 1).map(|next| next.class),
                            Some(Class::Person(_))
                        ))
                    && !token.in_quotes
                    && is_first()
            };
            match token.class {
                Class::Team(team) if is_rating => heading = Some(team),
                Class::Person(person) if is_rating => {
                    self.people[person].listed_under = self.people[person]
                        .listed_under
                        .or(heading.filter(|_| self.word(at + 1) == "("))
                }
                Class::Team(team) => self.teams[team].mentions.push(at),
                Class::Person(person) => {
                    subject = if is_first() {
                        Some((person, token.sentence))
                    } else {
                        subject
                    };
                    self.people[person].mentions.push(at);
                }
                Class::Word if stands_for_subject() => {
                    if let Some((person, _)) =
                        subject.filter(|&(_, sentence)| sentence + 1 == token.sentence)
                    {
                        self.tokens[at].class = Class::Person(person);
                        self.people[person].mentions.push(at);
                    }
                }
                _ => {}
            }
        }
        self.people
            .iter_mut()
            .for_each(|person| person.mentions.truncate(MOST_MENTIONS));
        self.teams
            .iter_mut()
            .for_each(|team| team.mentions.truncate(2 * MOST_MENTIONS));
    }

    /// Says which two teams played. If the first was at home, "the hosts" and "the visitors" name them too.
    pub fn fix_sides(&mut self, teams: [usize; 2], home_known: bool) {
        Side::BOTH
            .into_iter()
            .for_each(|side| self.teams[teams[side]].side = Some(side));
        for person in &mut self.people {
            person.side = person.listed_under.and_then(|team| self.teams[team].side);
        }
        for at in (0..self.tokens.len()).filter(|_| home_known) {
            let side = match (self.word(at), self.word(at + 1)) {
                ("hosts", _) | ("home", "side" | "team") => Side::Home,
                ("visitors", _) | ("away", "side" | "team") => Side::Away,
                _ => continue,
            };
            if self.teams[teams[side]].mentions.len() < 3 * MOST_MENTIONS {
                self.tokens[at].class = Class::Team(teams[side]);
                self.teams[teams[side]].mentions.push(at);
            }
        }
    }

    /// The folded word at a place, or nothing past either end.
    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.word)
    }

    pub fn span_of(&self, at: usize) -> Range<usize> {
        self.spans[self.tokens[at].sentence].clone()
    }

    pub fn sentence_of(&self, at: usize) -> &Sentence {
        &self.sentences[self.tokens[at].sentence]
    }

    /// The sentence or two that hold both places, and before them the one that names a "he".
    pub fn quote(&self, a: usize, b: usize) -> String {
        let (mut first, last) = (
            self.tokens[a.min(b)].sentence,
            self.tokens[a.max(b)].sentence,
        );
        if matches!(
            self.word(a),
            "he" | "striker" | "midfielder" | "winger" | "forward" | "defender"
        ) && first == self.tokens[a].sentence
            && self.sentences[first].runs_on
        {
            first = first.saturating_sub(1);
        }
        self.sentences[first..=last]
            .iter()
            .map(|sentence| sentence.text.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Each score that the text gives, with the higher figure first.
    pub fn scores(&self) -> Vec<Score> {
        let scores = self.tokens.iter().filter_map(|token| {
            if let Class::Score([a, b]) = token.class {
                Some([a.max(b), a.min(b)])
            } else {
                None
            }
        });
        scores
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}
