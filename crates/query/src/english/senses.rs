//! What a row of the vocabulary means.

use std::rc::Rc;

use pressbox_core::model::{Keyword, Kind};
use pressbox_core::names::CompetitionKind;
use pressbox_core::plan::{End, Field, Filter, Order, Places, Sign, Stretch};

use super::action::{Action, Frame, Light, bits};
use super::clause::{Clause, DROP_ZONE, RELEGATED};
use super::meaning::{
    Ask, Case, Category, Join, Mark, Marks, Meaning, Quantity, Rate, Reference, Scale, Term, Thing,
};
use super::vocabulary::{Form, Found, fill_slots};
use crate::{Lexicon, syntax};

pub(super) type Sense = (Category, Meaning);

fn sense(category: Category, clause: Clause) -> Sense {
    (category, Meaning::Clause(Rc::new(clause)))
}

fn kinds(list: &str) -> Option<u32> {
    let listed = syntax::snippet(&format!("kind:{list}")).map(|filter| filter.kinds_passing());
    if list.is_empty() {
        Some(0)
    } else {
        listed.map(|kinds| bits(&kinds))
    }
}

/// A spec's filters, and its flags after the bar.
fn split(spec: &str) -> (&str, Vec<(&str, &str)>) {
    let (filters, flags) = spec.split_once('|').unwrap_or((spec, ""));
    let flags = flags
        .split_whitespace()
        .map(|flag| flag.split_once(':').unwrap_or((flag, "")));
    (filters.trim(), flags.collect())
}

fn filter(text: &str) -> Option<Filter> {
    if text.is_empty() {
        Some(Filter::ALL)
    } else {
        syntax::snippet(text)
    }
}

/// `None` if the row is not well formed, or its numbers do not fit: "31 February".
pub(super) fn of(found: &Found, lexicon: &dyn Lexicon) -> Option<Vec<Sense>> {
    let spec = &*fill_slots(found.row.spec, &found.slots);
    let adverb = |clause| sense(Category::Adverb, clause);
    let pronoun = |reference| {
        Some(sense(
            Category::Pronoun,
            Clause::of_term(
                Case::Subject,
                Term::variable(Field::named(spec)?, reference),
            ),
        ))
    };
    let one = match found.row.sort {
        "noun" | "verb" | "deed" | "adjective" => return actions(found, spec),
        "light" => light(found, spec)?,
        "filter" => sense(Category::Circumstance, Clause::of_filter(filter(spec)?)),
        "amount" => noun(
            Clause {
                amount: Some(Field::named(spec)?),
                ..Clause::default()
            },
            Thing::Amount,
            found.form,
        ),
        "entity" => entity(spec, found.form)?,
        "club" | "nation" => {
            let is_other =
                |kind: &String| matches!(&**kind, "league" | "cup") != (found.row.sort == "club");
            let kinds = lexicon.values(Field::CompetitionKind, &Filter::ALL);
            return if !kinds.is_empty() && kinds.iter().all(is_other) {
                Some(Vec::new())
            } else {
                Some(vec![entity(spec, found.form)?])
            };
        }
        "cup" => {
            let kinds = lexicon.values(Field::CompetitionKind, &Filter::ALL);
            let holds = |wanted: &str| kinds.iter().any(|kind| kind == wanted);
            if kinds.is_empty() || holds("league") {
                let kind = if holds("finals") && !holds("cup") {
                    CompetitionKind::Finals
                } else {
                    CompetitionKind::Cup
                };
                sense(
                    Category::Circumstance,
                    Clause::of_filter(Filter::is(Field::CompetitionKind, kind as i64)),
                )
            } else {
                entity(spec, found.form)?
            }
        }
        "total" => noun(Clause::of_mark(Mark::Total), Thing::Own, found.form),
        "outdo" => {
            let event = Some(Rc::new(Action::new(found.row.name, &filter(spec)?)));
            let verb = Clause {
                event,
                verb: Some(Thing::Event),
                ..Clause::default()
            };
            sense(
                Category::Outdo,
                verb.quantified(Thing::Event, Quantity::Compared(Sign::Above))?,
            )
        }
        "run" if spec == "asked" => adverb(Clause {
            run: Some(Stretch::Longest),
            ..Clause::of_mark(Mark::Asks)
        }),
        "asked" => pronoun(Reference::Asked)?,
        "any" => pronoun(Reference::Any)?,
        "pronoun" => pronoun(Reference::Pronoun)?,
        "they" => sense(
            Category::Pronoun,
            Clause::of_term(
                Case::Subject,
                Term::variable(Field::Player, Reference::Pronoun),
            )
            .marked(Mark::They),
        ),
        "owner" => {
            let (field, sort) = spec.split_once(' ')?;
            let reference = if sort == "asked" {
                Reference::Asked
            } else {
                Reference::Pronoun
            };
            sense(
                Category::Modifier,
                Clause::of_term(Case::Owner, Term::variable(Field::named(field)?, reference)),
            )
        }
        "run" if spec == "noun" => noun(
            Clause {
                run: Some(Stretch::Longest),
                ..Clause::default()
            },
            Thing::Own,
            found.form,
        ),
        "teams" => sense(Category::Name, teams(spec, Join::Or)),
        "derby" => sense(Category::Name, teams(spec, Join::Versus)),
        "competition" => sense(
            Category::Circumstance,
            Clause::of_filter(Filter::named(Field::Competition, spec)),
        ),
        "season" => {
            let seasons = lexicon.values(Field::Season, &Filter::ALL);
            let season = seasons_like(seasons.last()?, &seasons).nth_back(spec.parse().ok()?)?;
            sense(
                Category::Circumstance,
                Clause::of_filter(Filter::named(Field::Season, season)),
            )
        }

        _ => small_word(found, spec)?,
    };
    Some(vec![one])
}

/// The words of the grammar itself.
fn small_word(found: &Found, spec: &str) -> Option<Sense> {
    let adverb = |clause| sense(Category::Adverb, clause);
    Some(match found.row.sort {
        "word" => (Category::named(spec)?, Meaning::Plain),
        "case" => (Category::Preposition, Meaning::Case(Case::named(spec)?)),
        "sign" => (Category::Comparator, Meaning::Sign(Sign::named(spec)?)),
        "quantity" => (
            Category::Quantifier,
            Meaning::Quantity(Sign::named(spec).map_or(Quantity::Asked, Quantity::Compared)),
        ),
        "rank" => {
            let (end, scale) = spec.split_once(' ')?;
            let rank = Quantity::Rank(End::named(end)?, Places::first(1), Scale::named(scale)?);
            (Category::Quantifier, Meaning::Quantity(rank))
        }
        "pick" => (
            Category::Pick,
            Meaning::Pick(Order::named(spec)?, Places::first(1)),
        ),
        "rate" => adverb(Clause {
            rate: Some(Rate::named(spec)?),
            ..Clause::default()
        }),
        "run" => adverb(Clause {
            run: Some(Stretch::named(spec)?),
            ..Clause::default()
        }),
        "mark" => adverb(Clause::of_mark(Mark::named(spec)?)),
        "shift" => {
            let day = spec
                .ends_with("day")
                .then(|| Clause::of_term(Case::Fixed, Term::variable(Field::Date, Reference::Any)));
            adverb(day.unwrap_or_default().marked(if spec.starts_with('-') {
                Mark::Earlier
            } else {
                Mark::Later
            }))
        }
        "ask" => sense(
            Category::Request,
            Clause {
                ask: Some(Ask::named(spec)?),
                ..Clause::default()
            },
        ),
        "lacking" => (Category::Lacking, Meaning::Word(found.row.spec)),

        _ => return None,
    })
}

fn noun(clause: Clause, head: Thing, form: Form) -> Sense {
    let noun = Clause {
        head: Some(head),
        ..clause
    };
    sense(
        Category::Noun,
        if form == Form::Plural {
            noun.marked(Mark::Plural)
        } else {
            noun
        },
    )
}

fn teams(names: &str, join: Join) -> Clause {
    let values = names
        .split(", ")
        .map(|name| Filter::named(Field::Team, name))
        .collect();
    Clause::of_term(
        Case::Subject,
        Term {
            field: Field::Team,
            values,
            join,
            reference: Reference::Named,
        },
    )
}

fn entity(spec: &str, form: Form) -> Option<Sense> {
    let (field, filters) = spec.split_once(' ').unwrap_or((spec, ""));
    let (case, field) = match Field::named(field)? {
        Field::Opponent => (Case::Against, Field::Team),
        field @ (Field::Player | Field::Team) => (Case::Subject, field),
        field => (Case::Fixed, field),
    };
    let values = filter(filters)?.parts().to_vec();
    Some(noun(
        Clause::of_term(
            case,
            Term {
                values,
                ..Term::variable(field, Reference::Bare)
            },
        ),
        Thing::Entity(field),
        form,
    ))
}

fn light(found: &Found, spec: &str) -> Option<Sense> {
    let (listed, flags) = split(spec);
    let has = |wanted| flags.iter().any(|(flag, _)| *flag == wanted);
    let light = Light {
        word: found.phrase,
        kinds: kinds(listed)?,
        is_turned: has("turned"),
        takes_others: has("others"),
        takes_amounts: has("amounts"),
        is_reaching: has("reaching"),
    };
    let verb = Clause {
        light: Some(light),
        ..Clause::of_mark(Mark::Finite)
    };
    Some(sense(
        Category::Verb,
        if has("final") {
            verb.marked(Mark::Final)
        } else {
            verb
        },
    ))
}

/// What a row's flags say, beyond its action's frame.
struct Flags {
    place: Option<(End, Places)>,
    doer: Option<Field>,
    has_passive: bool,
    marks: Marks,
    rate: Option<Rate>,
    run: Option<Stretch>,
}

fn actions(found: &Found, spec: &str) -> Option<Vec<Sense>> {
    let (filters, flags) = split(spec);
    let mut action = Action::new(found.row.name, &filter(filters)?);
    let (mut rate, mut run) = (None, None);
    let (mut place, mut doer, mut has_passive, mut marks) = (None, None, true, Marks::default());
    let places = |text: &str| {
        let (from, to) = text.split_once("..")?;
        Some(Places {
            from: from.parse().ok()?,
            to: to.parse().ok()?,
        })
    };
    for (flag, value) in flags {
        match flag {
            "subject" => action.frame.subject = Field::named(value),
            "object" => action.frame.object = Some(Field::named(value)?),
            "rival" => action.frame.has_rival = true,
            "turned" => action.frame.is_turned = true,
            "rate" => rate = Some(Rate::named(value)?),
            "run" => run = Some(Stretch::Longest),
            "active" => has_passive = false,
            "final" => marks.set(Mark::Final),
            "in_table" => marks.set(Mark::InTable),
            "relegated" => place = Some(RELEGATED),
            "drop_zone" => place = Some(DROP_ZONE),
            "denied" => marks.set(Mark::Not),
            "also" => action.possible |= kinds(value)?,
            "doer" => doer = Some(Field::named(value)?),
            end => place = Some((End::named(end)?, places(value)?)),
        }
    }
    parts_of_speech(
        found,
        action,
        Flags {
            place,
            doer,
            has_passive,
            marks,
            rate,
            run,
        },
    )
}

/// The noun, adjective and verbs that a row gives.
fn parts_of_speech(found: &Found, action: Action, flags: Flags) -> Option<Vec<Sense>> {
    let Flags {
        place,
        doer,
        has_passive,
        marks,
        rate,
        run,
    } = flags;
    let holding = |action: &Action| match (place, Some(Rc::new(action.clone()))) {
        (Some(_), _) => (
            Thing::Place,
            Clause {
                place,
                ..Clause::default()
            },
        ),
        (None, event) if action.is_event() => (
            Thing::Event,
            Clause {
                event,
                rate,
                ..Clause::default()
            },
        ),
        (None, state) => (
            Thing::State,
            Clause {
                state,
                ..Clause::default()
            },
        ),
    };

    let mut senses = Vec::new();
    let sort = found.row.sort;
    if sort == "adjective" {
        senses.push(sense(
            Category::Adjective,
            Clause {
                marks,
                ..holding(&action).1
            },
        ));
    }
    if matches!(sort, "noun" | "deed") && matches!(found.form, Form::Plain | Form::Plural) {
        let (thing, clause) = holding(&Action {
            owner: action.frame.subject,
            ..action.clone()
        });
        senses.push(match doer {
            Some(field) => {
                let variable =
                    Clause::of_term(Case::Subject, Term::variable(field, Reference::Bare));
                noun(clause.merged(&variable)?, Thing::Entity(field), found.form)
            }
            None => noun(
                Clause {
                    marks,
                    run,
                    ..clause
                },
                if run.is_some() { Thing::Own } else { thing },
                found.form,
            ),
        });
    }
    if matches!(sort, "verb" | "deed") {
        // These are their own participles.
        let is_participle = found.form == Form::Past
            || ["beat", "set", "put"]
                .iter()
                .any(|verb| found.phrase.split(' ').next() == Some(verb));
        let passive = action.passive().filter(|_| has_passive && is_participle);
        let is_two_way = passive.is_some() && action.frame.subject.is_some();
        for action in [action].into_iter().chain(passive) {
            let (thing, clause) = holding(&action);
            let verb = Clause {
                verb: Some(thing),
                ..clause
            };
            let verb = if marks.has(Mark::Final) {
                verb.marked(Mark::Final)
            } else {
                verb
            };
            let verb = match found.form {
                Form::Ing => verb.marked(Mark::Ing),
                Form::Past if is_two_way && !action.frame.is_passive => verb.marked(Mark::Past),
                _ => verb,
            };
            senses.push(match found.particle {
                Some(particle) => (Category::Phrasal, Meaning::Phrasal(Rc::new(verb), particle)),
                None => sense(Category::Verb, verb),
            });
        }
    }
    Some(senses)
}

/// Whether a frame's subject can be a person who is not a player.
pub(super) fn is_official(frame: Frame) -> bool {
    matches!(
        frame.subject,
        Some(Field::Manager | Field::Referee | Field::Country)
    )
}

pub(super) const CARDS: [Kind; 3] = [Kind::YellowCard, Kind::SecondYellow, Kind::RedCard];

/// The season before 2024-25 is 2023-24, though a cup's 2024 sorts between them.
pub(super) fn seasons_like<'s>(
    season: &str,
    all: &'s [String],
) -> impl DoubleEndedIterator<Item = &'s String> + use<'s> {
    let is_split = season.contains('-');
    all.iter().filter(move |own| own.contains('-') == is_split)
}
