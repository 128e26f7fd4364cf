//! Decides what a question asks for.

use super::{Ask, Composer};
use crate::model::Kind;
use crate::plan::{Field, Level};
use crate::query::english::sketch::Pick;
use crate::query::english::tag::Tag;
use crate::query::english::thing::{Thing, bit};
use crate::query::english::vocabulary::Cue;

impl Composer {
    pub(super) fn choose_target(&mut self) -> Result<(), String> {
        let clause = &self.clause;
        let has_comparative = matches!(clause.pick, Some((Pick::Top | Pick::Bottom, _)));
        self.compared = [Field::Player, Field::Team].into_iter().find(|&field| {
            let names = self.names(field);
            let joined_by = |cue| names.len() > 1 && clause.cue_before(names[1].at) == Some(cue);
            let is_opposed =
                joined_by(Cue::Versus) && field == Field::Player && self.event().is_some();
            is_opposed
                || names.len() > 1
                    && (clause.has(Cue::Compare)
                        || has_comparative && (joined_by(Cue::Or) || clause.has(Cue::Than)))
        });
        if clause.has(Cue::Than) && self.compared.is_none() {
            return Err(
                "pressbox compares two players or two teams, or a count with a number.".into(),
            );
        }
        let first_thing = clause
            .things
            .iter()
            .filter(|thing| thing.is_event() || !thing.filters.is_empty())
            .map(|thing| thing.at)
            .min();
        let counts_thing = self.ask == Ask::Count
            && (clause.has(Cue::HowOften)
                || first_thing.is_some_and(|thing| {
                    clause.nouns.iter().all(|&(_, noun)| {
                        thing < noun
                            || clause.tags[..noun]
                                .iter()
                                .all(|tag| *tag != Tag::Cue(Cue::HowMany))
                    })
                }));
        // After an event, "match" only says where it happened: "the latest goal in a group match".
        let is_setting = |&(field, at): &(Field, usize)| {
            let follows = |thing: &Thing| {
                thing.at < at
                    && clause.cue_before(at) != Some(Cue::Which)
                    && !(has_comparative && thing.at + 1 == at && self.ask != Ask::Who)
            };
            field == Field::Match
                && (clause.things.iter().any(follows)
                    && (self.event().is_some() || self.ask == Ask::Who)
                    || matches!(self.ask, Ask::When | Ask::Where | Ask::YesNo))
        };
        let nouns: Vec<Field> = clause
            .nouns
            .iter()
            .filter(|noun| !is_setting(noun))
            .map(|&(field, _)| field)
            .collect();
        let is_plain = |field: &Field| {
            matches!(
                field,
                Field::Player
                    | Field::Team
                    | Field::Match
                    | Field::Season
                    | Field::Year
                    | Field::Minute
            )
        };
        let asked = clause
            .nouns
            .iter()
            .find(|&&(_, at)| matches!(clause.cue_before(at), Some(Cue::Which | Cue::HowMany)))
            .map(|&(field, _)| field);
        let wants_results =
            clause.has(Cue::Results) && !self.speaks_of(Field::Finish) && self.ask != Ask::Count;
        let mut target = asked
            .or(nouns.iter().copied().find(|field| !is_plain(field)))
            .or(nouns.first().copied())
            .filter(|_| !counts_thing);
        if let Some(unused) = nouns.iter().find(|&&field| {
            !(is_plain(&field)
                || Some(field) == target
                || wants_results
                || field == Field::Opponent && self.ask == Ask::Count)
        }) {
            return Err(format!(
                "pressbox cannot tell what \"{unused}\" asks for here; ask for one thing at a time."
            ));
        }
        if clause.has(Cue::Host)
            && self.names(Field::Country).is_empty()
            && matches!(target, None | Some(Field::Team))
        {
            target = Some(Field::Country);
        }
        let only_edition = clause
            .filters
            .iter()
            .all(|filter| matches!(filter.field(), Some(Field::Year | Field::Season)))
            && clause
                .names
                .iter()
                .all(|name| name.field == Field::Competition);
        let names_tournament = (0..clause.tags.len()).any(|at| clause.names_tournament(at));
        let about_teams = !self.is_about_events()
            && !self.filters_on_level(Level::Player)
            && !self.is_asking_squad()
            || self.suffered
                && self.event().is_some_and(|thing| {
                    thing.roles[0] == Field::Player && thing.kinds & bit(Kind::Foul) == 0
                })
            || self.event().is_some_and(|thing| {
                thing.kinds == bit(Kind::Corner) && thing.roles[0] == Field::Player
            });
        let by_default = if about_teams {
            Field::Team
        } else {
            Field::Player
        };
        self.target = match (self.compared.or(target), self.ask) {
            (Some(Field::Team | Field::Year | Field::Opponent), _) if wants_results => {
                Some(Field::Match)
            }
            (Some(Field::Match), Ask::Who) => Some(by_default),
            (Some(target), _) => Some(target),
            (None, Ask::Who) => Some(by_default),
            (None, Ask::Where) => Some(
                if names_tournament && only_edition && !self.speaks_of(Field::Match) {
                    Field::Country
                } else {
                    Field::Venue
                },
            ),
            (None, Ask::When)
                if self.event().is_none()
                    && !self.speaks_of(Field::Match)
                    && self.names(Field::Team).len() < 2
                    && (names_tournament
                        || clause.things.iter().any(|thing| thing.has(Field::Finish))
                        || clause.names.len() == 1
                            && clause.filters.is_empty()
                            && clause.pick.is_none()
                            && !self.names(Field::Player).is_empty()) =>
            {
                Some(Field::Year)
            }
            _ if clause.has(Cue::Margin) => Some(Field::Match),
            (None, Ask::List)
                if clause.feat
                    && clause.group.is_none()
                    && self.names(Field::Player).is_empty() =>
            {
                Some(Field::Player)
            }
            _ if has_comparative && clause.group.is_some() && clause.unit.is_none() => clause.group,
            _ if has_comparative && clause.group.is_none() => Some(
                if clause.unit == Some(Field::Match) && self.names(Field::Player).is_empty() {
                    Field::Match
                } else {
                    by_default
                },
            ),
            _ if clause.things.iter().any(|thing| {
                thing.has(Field::Finish) || clause.cue_at(thing.at) == Some(Cue::Winner)
            }) && self.ask == Ask::List
                && self.names(Field::Team).is_empty() =>
            {
                Some(Field::Team)
            }
            _ => None,
        };
        Ok(())
    }

    /// "who played for Brazil", not "who played Brazil".
    fn is_asking_squad(&self) -> bool {
        let plays = self
            .clause
            .things
            .iter()
            .any(|thing| !thing.is_event() && thing.filters.is_empty());
        plays && self.clause.has(Cue::For) && self.names(Field::Player).is_empty()
            || self
                .clause
                .things
                .iter()
                .any(|thing| thing.has(Field::Played))
    }
}
