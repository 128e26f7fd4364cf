//! Composes the parts of a question into one `Sketch`.

mod roles;
mod rows;
mod senses;
mod shape;
mod target;

use crate::plan::{Field, Level};
use crate::query::Lexicon;
use crate::query::english::clause::{Clause, Name};
use crate::query::english::sketch::Sketch;
use crate::query::english::tag::Tag;
use crate::query::english::thing::Thing;
use crate::query::english::vocabulary::Cue;

#[derive(Clone, Copy, PartialEq)]
enum Ask {
    List,
    Who,
    When,
    Where,
    Count,
    YesNo,
}

struct Composer {
    clause: Clause,
    ask: Ask,
    /// The field that is asked for.
    target: Option<Field>,
    /// "conceded", "were fouled": the team named is the opponent of the event's own.
    suffered: bool,
    /// The field of the names that are set against each other.
    compared: Option<Field>,
}

pub(super) fn compose(
    tags: Vec<Tag>,
    lexicon: &dyn Lexicon,
    notes: &mut Vec<String>,
) -> Result<Sketch, String> {
    let clause = Clause::read(tags, lexicon, notes)?;
    if clause.things.is_empty()
        && clause.filters.is_empty()
        && clause.names.is_empty()
        && clause.nouns.is_empty()
        && clause.group.is_none()
        && !clause.has(Cue::Results)
        && !clause.has(Cue::Concede)
        && !clause.has(Cue::Margin)
        && !clause.has(Cue::Where)
        && !clause.has(Cue::When)
    {
        return Err(
            "The question names nothing to look for; try a player, a team or an event such as \"red cards\".".into()
        );
    }
    let first = clause.tags.iter().find_map(|tag| match tag {
        Tag::Cue(Cue::Who) => Some(Ask::Who),
        Tag::Cue(Cue::When) => Some(Ask::When),
        Tag::Cue(Cue::Where) => Some(Ask::Where),
        Tag::Cue(Cue::HowMany | Cue::HowOften) => Some(Ask::Count),
        Tag::Cue(Cue::Which) | Tag::Field(_) => Some(Ask::List),
        _ => None,
    });
    // "What is the number of", "Brazil total goals"; but not "French players and how many goals they scored".
    let count = clause
        .tags
        .iter()
        .position(|tag| *tag == Tag::Cue(Cue::HowMany));
    let counts_anyway = first.is_none_or(|ask| ask == Ask::List)
        && clause.pick.is_none()
        && match count {
            Some(at) => {
                clause.cue_before(at) != Some(Cue::And)
                    && !clause
                        .nouns
                        .iter()
                        .any(|&(_, noun)| noun < at && clause.cue_before(noun) == Some(Cue::Which))
            }
            None => {
                clause.has(Cue::Total)
                    && clause.nouns.iter().all(|&(field, _)| field == Field::Match)
                    && clause.things.iter().all(|thing| thing.threshold.is_none())
            }
        };
    let ask = match clause.cue_at(0) {
        Some(Cue::Did | Cue::Was) if !clause.has(Cue::Which) && !clause.has(Cue::HowMany) => {
            Ask::YesNo
        }
        _ if counts_anyway => Ask::Count,
        _ => first.unwrap_or(Ask::List),
    };
    let mut composer = Composer {
        clause,
        ask,
        target: None,
        suffered: false,
        compared: None,
    };
    composer.settle_columns();
    composer.settle_things(lexicon)?;
    composer.settle_filters(lexicon)?;
    composer.choose_target()?;
    let query = composer.query(notes)?;
    if composer.clause.has(Cue::Both) {
        rows::for_both(query)
    } else {
        Ok(query)
    }
}

impl Composer {
    fn event(&self) -> Option<&Thing> {
        self.clause.things.iter().find(|thing| thing.is_event())
    }

    fn names(&self, field: Field) -> Vec<&Name> {
        self.clause
            .names
            .iter()
            .filter(|name| name.field == field && !name.excluded)
            .collect()
    }

    fn filters_on(&self, field: Field) -> bool {
        self.clause
            .filters
            .iter()
            .any(|filter| filter.fields().contains(&field))
    }

    fn speaks_of(&self, field: Field) -> bool {
        self.clause.tags.contains(&Tag::Field(field))
    }

    fn is_about_events(&self) -> bool {
        let finer = |field: &Field| field.level() == Level::Event;
        self.event().is_some()
            || self
                .clause
                .filters
                .iter()
                .any(|filter| filter.level() == Level::Event)
            || self.clause.group.iter().any(finer)
    }

    fn filters_on_level(&self, level: Level) -> bool {
        self.clause
            .filters
            .iter()
            .any(|filter| filter.level() == level)
    }
}
