//! Gives each name its part: who did it, to whom, for and against which team.

use super::{Ask, Composer};
use crate::plan::{Field, Filter, Level};
use crate::query::english::clause::Name;
use crate::query::english::tag::Tag;
use crate::query::english::thing::Thing;
use crate::query::english::vocabulary::Cue;

impl Composer {
    /// The field of the person whom a verb leaves unnamed: "who replaced Jota", "who did Jota replace".
    fn open_role(&self, thing: &Thing, of: Field) -> Field {
        let subject_named = self.names(of).iter().any(|name| {
            name.at < thing.at && self.clause.cue_before(name.at) != Some(Cue::Against)
        });
        thing.roles[usize::from(subject_named)]
    }

    /// A word such as "player" or "team" as the field that it means beside this question's verb.
    pub(super) fn in_role(&self, field: Field) -> Field {
        let clause = &self.clause;
        let dangling_against = (0..clause.tags.len()).any(|at| {
            clause.cue_at(at) == Some(Cue::Against)
                && !matches!(clause.tags.get(at + 1), Some(Tag::Name(..)))
        });
        let verb = clause
            .things
            .iter()
            .find(|thing| !thing.is_event() && thing.roles[0] != thing.roles[1]);
        match field {
            Field::Player => self.event().map_or(field, |thing| {
                if self.compared.is_some() {
                    thing.roles[0]
                } else {
                    self.open_role(thing, field)
                }
            }),
            Field::Team if dangling_against != self.suffered => Field::Opponent,
            Field::Team if self.compared.is_none() && self.event().is_none() => {
                verb.map_or(field, |thing| self.open_role(thing, field))
            }
            _ => field,
        }
    }

    pub(super) fn name_filters(&self) -> Vec<Filter> {
        let clause = &self.clause;
        let role_in = |name: &Name, thing: &Thing| {
            thing.roles[usize::from(name.at > thing.at && self.compared.is_none())]
        };
        let verb = clause
            .things
            .iter()
            .find(|thing| !thing.is_event() && thing.roles[0] != thing.roles[1]);
        let teams = self.names(Field::Team);
        let between = |a: &Name, b: &Name| {
            (b.at - a.at <= 2).then(|| clause.cue_before(b.at).filter(|_| b.at - a.at == 2))
        };
        let is_fixture = self.compared.is_none()
            && matches!(teams[..], [a, b] if match between(a, b) {
                Some(None | Some(Cue::Versus)) => clause.cue_before(a.at) != Some(Cue::For),
                Some(Some(Cue::And)) => clause.cue_before(a.at) == Some(Cue::Between) || verb.is_some_and(|thing| thing.filters.is_empty()) || clause.has(Cue::Results) || clause.has(Cue::Versus),
                Some(Some(Cue::Against)) => clause.cue_before(a.at) == Some(Cue::In) || self.ask == Ask::Who && self.event().is_none() && clause.cue_before(a.at) != Some(Cue::For),
                _ => false,
            });
        let mut filters: Vec<(Field, Filter)> = Vec::new();
        for name in &clause.names {
            let cue = clause.cue_before(name.at);
            let mut field = match name.field {
                Field::Player => self
                    .event()
                    .map_or(Field::Player, |thing| role_in(name, thing)),
                Field::Team if is_fixture && !name.excluded => continue,
                Field::Team if self.compared == Some(Field::Team) && cue != Some(Cue::Against) => {
                    Field::Team
                }
                Field::Team
                    if matches!(cue, Some(Cue::And | Cue::Or))
                        && filters.last().is_some_and(|(field, _)| field.is_team()) =>
                {
                    filters
                        .last()
                        .map_or(Field::Team, |(field, _)| self.turned(*field))
                }
                Field::Team if matches!(cue, Some(Cue::Against | Cue::Versus)) => Field::Opponent,
                Field::Team if cue == Some(Cue::At) => Field::Home,
                Field::Team
                    if matches!(cue, Some(Cue::For | Cue::By))
                        && !self.clause.things.iter().any(|thing| {
                            thing.is_event() && thing.has_passive && thing.is_suffered
                        }) =>
                {
                    Field::Team
                }
                Field::Team if cue == Some(Cue::By) && self.suffered => Field::Opponent,
                Field::Team
                    if !name.excluded
                        && filters
                            .iter()
                            .any(|(field, _)| *field == self.turned(Field::Team)) =>
                {
                    Field::Opponent
                }
                Field::Team => verb
                    .filter(|thing| {
                        name.at == thing.at + 1 || name.at < thing.at || cue == Some(Cue::By)
                    })
                    .map_or(Field::Team, |thing| role_in(name, thing)),
                field => field,
            };
            field = self.turned(field);
            let filter = if name.excluded {
                name.filter(field).not()
            } else {
                name.filter(field)
            };
            match filters.iter_mut().find(|(known, part)| {
                *known == field && !name.excluded && !matches!(part, Filter::Not(_))
            }) {
                Some((_, known)) => *known = Filter::or([known.clone(), filter]),
                None => filters.push((field, filter)),
            }
        }
        let mut filters: Vec<Filter> = filters.into_iter().map(|(_, filter)| filter).collect();
        if let (true, [a, b]) = (is_fixture, &teams[..]) {
            let one_way = |a: &Name, b: &Name| {
                Filter::and([a.filter(Field::Team), b.filter(Field::Opponent)])
            };
            let is_symmetric = self.is_about_events()
                || self
                    .target
                    .is_some_and(|field| field.level() > Level::Match)
                || clause.group.is_some();
            filters.push(if is_symmetric {
                Filter::or([one_way(a, b), one_way(b, a)])
            } else {
                one_way(a, b)
            });
        }
        filters
    }

    pub(super) fn turned(&self, field: Field) -> Field {
        match field {
            Field::Team if self.suffered => Field::Opponent,
            Field::Opponent if self.suffered => Field::Team,
            field => field,
        }
    }
}
