//! Conditions that are asked for so often that the syntax has a short spelling for them.

use super::{Field, Filter, Link, Relation, Rows, Span, Subject};
use crate::model::Kind;

/// Words that each stand for several of a field's keywords.
const GROUPS: [(Field, &str, &str); 6] = [
    (Field::Kind, "shot", "goal attempt"),
    (Field::Kind, "booked", "yellow_card second_yellow"),
    (Field::Kind, "sent_off", "second_yellow red_card"),
    (Field::Kind, "card", "yellow_card second_yellow red_card"),
    (Field::Outcome, "on_target", "scored saved"),
    (
        Field::Round,
        "knockout",
        "early_round round_of_32 round_of_16 quarter_final semi_final third_place final",
    ),
];

impl Field {
    /// Each word for several of the field's keywords, with those keywords.
    pub fn groups(
        self,
    ) -> impl Iterator<Item = (&'static str, impl Iterator<Item = Span> + Clone)> {
        let own = GROUPS.into_iter().filter(move |(field, ..)| *field == self);
        own.map(move |(_, word, members)| {
            (
                word,
                members
                    .split(' ')
                    .filter_map(move |member| self.read(member)),
            )
        })
    }
}

impl Filter {
    /// The row's player scored three or more in its match.
    pub fn hat_trick() -> Filter {
        let goals = Rows::new(Subject::Events, Filter::kinds([Kind::Goal]));
        let own = Link {
            per: Vec::new(),
            role: Some(Field::Player),
        };
        Filter::related(Relation::Count(Span::at_least(3)), goals, own)
    }

    /// Either side of a match between the teams that two conditions name.
    pub fn meeting(one: &Filter, other: &Filter) -> Filter {
        let cast = |name: &Filter, field| match name {
            Filter::Named { text, exact, .. } => Filter::Named {
                field,
                text: text.clone(),
                exact: *exact,
            },
            name => name.clone(),
        };
        let side = |team, opponent| {
            Filter::and([cast(team, Field::Team), cast(opponent, Field::Opponent)])
        };
        Filter::or([side(one, other), side(other, one)])
    }

    /// The two names, if this is their `meeting`.
    pub fn between(&self) -> Option<[&Filter; 2]> {
        match self.choices().first()?.parts() {
            [one @ Filter::Named { .. }, other @ Filter::Named { .. }]
                if self.choices().len() == 2 =>
            {
                (*self == Filter::meeting(one, other)).then_some([one, other])
            }
            _ => None,
        }
    }

    /// The field and its names, if this is one name or a choice of names for one field.
    pub fn names(&self) -> Option<(Field, Vec<&str>)> {
        let own = self.choices().first()?.field()?;
        let names = self.choices().iter().map(|choice| match choice {
            Filter::Named { field, text, .. } if *field == own => Some(&**text),
            _ => None,
        });
        Some((own, names.collect::<Option<_>>()?))
    }
}
