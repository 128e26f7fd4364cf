//! How much of what was asked about the reports list in full.

use std::cell::Cell;

use super::Engine;
use super::row::{Row, Value};
use super::sieve::{Truth, is_named_in};
use crate::index::bits::head;
use crate::index::{Class, Segment};
use crate::model::{Coverage, Keyword, Kind, Listing, Side};
use crate::query::{Field, Filter, Level, Subject};

/// The lists that a match must have in full, and whether its score must be stated.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Need {
    listings: Coverage,
    stated_score: bool,
    scoreboard: bool,
}

impl Need {
    /// Goals are only counted by side, so the score is all that is needed.
    pub fn is_scoreboard(self) -> bool {
        self.scoreboard
    }

    /// The same rows, but each must be an event that can be shown.
    pub fn listed(mut self) -> Need {
        if std::mem::take(&mut self.scoreboard) {
            self.listings.set(Listing::Goals, true);
        }
        self
    }

    pub fn is_met(self, segment: &Segment, head: u32) -> bool {
        let wanted = self.listings.0
            | if self.stated_score {
                head::STATED_SCORE
            } else {
                0
            };
        let mut has = head::COMPLETE.get(segment.facts(head)) as u8;
        // A count of a full list of goals is as good as a stated score.
        has |= if Coverage(has).has(Listing::Goals) {
            head::STATED_SCORE
        } else {
            0
        };
        has & wanted == wanted
    }

    pub fn in_words(self) -> String {
        let words = self
            .listings
            .listings()
            .into_iter()
            .map(|listing| match listing {
                Listing::Plays => "play-by-play commentary",
                Listing::Lineups => "line-ups",
                listing => listing.word(),
            });
        let words: Vec<&str> = words.collect();
        if words.is_empty() {
            "a stated score".into()
        } else {
            format!("complete {}", super::wording::list(&words))
        }
    }
}

/// What rows of `subject` need, to be filtered by `filter` and then grouped or measured by `more`.
pub(super) fn need(subject: Subject, filter: &Filter, more: &[Field]) -> Need {
    let fields = [&filter.fields(), more].concat();
    let scoreboard =
        subject == Subject::Goals && fields.iter().all(|field| field.level() < Level::Player);
    let mut need = Need {
        scoreboard,
        stated_score: scoreboard,
        ..Need::default()
    };
    let kinds: Vec<Kind> = Kind::ALL
        .iter()
        .copied()
        .filter(|&kind| filter.possible_kinds() >> kind as u32 & 1 == 1)
        .collect();
    match subject {
        Subject::Events => need.listings = Coverage::of(kinds.iter().map(|kind| kind.listing())),
        Subject::Goals => need.listings.set(Listing::Goals, !scoreboard),
        Subject::Players => need.listings.set(Listing::Lineups, true),
        Subject::Matches => {}
    }
    for field in fields {
        match field {
            Field::Assist | Field::Involved | Field::Body => {
                need.listings.set(Listing::Plays, true)
            }
            _ if field.is_detail() => need.listings.set(Listing::Plays, true),
            Field::Men | Field::OpponentMen => need.listings.set(Listing::Cards, true),
            Field::Goals
            | Field::Score
            | Field::Shootout
            | Field::Result
            | Field::Scored
            | Field::Conceded
            | Field::Margin
            | Field::Finish => need.stated_score = true,
            Field::Trailed
            | Field::Led
            | Field::ScoredFirst
            | Field::State
            | Field::Opener
            | Field::Equaliser
            | Field::Winner => need.stated_score = true,
            _ => {}
        }
    }
    for leaf in filter.leaves() {
        if let Filter::Count(condition) = leaf {
            let inner = self::need(condition.subject, &condition.filter, &condition.per);
            need.listings = need.listings.union(inner.listings);
            need.stated_score |= inner.stated_score;
        }
    }
    need
}

/// The matches that a query is about.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scope {
    pub covered: usize,
    pub total: usize,
    /// Left out by a filter on the date.
    pub(super) undated: usize,
    pub(super) mixes_categories: bool,
}

impl Engine<'_> {
    pub(super) fn scope(&self, filter: &Filter, need: Need) -> Scope {
        let coarse = |part: &&Filter| {
            part.leaves().iter().any(|leaf| {
                leaf.field()
                    .is_some_and(|field| field.level() < Level::Player || field.is_person())
            })
        };
        // Which matches were won is part of the question, not of its scope.
        let is_outcome = |part: &&Filter| {
            part.fields().iter().any(|field| {
                (Field::Result..=Field::ScoredFirst).contains(field)
                    || matches!(field, Field::Goals | Field::Score)
            })
        };
        let filter = Filter::and(
            filter
                .parts()
                .iter()
                .filter(coarse)
                .filter(|part| !is_outcome(part))
                .cloned(),
        );
        let test = self.compile(&filter, false);
        let mut scope = Scope::default();
        let (mut categories, is_narrowed) = (0u8, filter != Filter::ALL);
        for (place, segment) in self.snapshot.segments.iter().enumerate() {
            for head in self
                .narrowed_heads(&test, place)
                .unwrap_or_else(|| segment.matches().collect())
            {
                let doubt = Cell::new(None);
                if is_narrowed
                    && Side::BOTH.iter().all(|&side| {
                        self.test(&test, Row::of_side(place as u16, head, side), &doubt)
                            == Truth::No
                    })
                {
                    continue;
                }
                if matches!(
                    doubt.get(),
                    Some(Field::Date | Field::Year | Field::Month | Field::Day)
                ) {
                    scope.undated += 1;
                    continue;
                }
                scope.total += 1;
                scope.covered += usize::from(need.is_met(segment, head));
                categories |= 1
                    << head::CATEGORY
                        .option(segment.facts(head))
                        .unwrap_or_default();
            }
        }
        scope.mixes_categories =
            categories.count_ones() > 1 && filter.fields().iter().any(|field| field.is_team());
        if let Some(person) = filter
            .parts()
            .iter()
            .find(|part| part.field().is_some_and(Field::is_person))
        {
            scope.total += self.unseen_matches(person, &filter, need);
        }
        scope
    }

    /// Matches of a player's teams, in that player's time, whose reports are too thin to say who played.
    fn unseen_matches(&self, person: &Filter, filter: &Filter, need: Need) -> usize {
        let Filter::Named { field, text, exact } = person else {
            return 0;
        };
        let docs = self.docs(*field, text, *exact);
        let mut spells = std::collections::BTreeMap::new();
        for row in self.player_rows(&docs) {
            let segment = self.segment(row);
            let Ok(team) = row.holder(segment, Field::Team) else {
                continue;
            };
            let year = row.value(segment, Field::Year);
            let (_, years) = spells
                .entry(segment.facts(team))
                .or_insert_with(|| (segment.name(Class::Team, team), Vec::new()));
            years.extend((!years.contains(&year)).then_some(year));
        }
        let mut unseen = 0;
        for (team, years) in spells
            .into_values()
            .take(20)
            .filter_map(|(team, years)| Some((team?, years)))
        {
            let test = self.compile(
                &filter.replacing(person, &Filter::exactly(Field::Team, team)),
                false,
            );
            for (place, segment) in self.snapshot.segments.iter().enumerate() {
                let is_unseen = |&head: &u32| {
                    let sides = Side::BOTH.map(|side| Row::of_side(place as u16, head, side));
                    !need.is_met(segment, head)
                        && !Coverage(head::COMPLETE.get(segment.facts(head)) as u8)
                            .has(Listing::Lineups)
                        && (years.contains(&sides[0].value(segment, Field::Year))
                            || years.contains(&Value::Unknown))
                        && !is_named_in(&docs[place], segment, head)
                        && sides
                            .iter()
                            .any(|&row| self.test(&test, row, &Cell::new(None)) != Truth::No)
                };
                unseen += self
                    .narrowed_heads(&test, place)
                    .into_iter()
                    .flatten()
                    .filter(is_unseen)
                    .count();
            }
        }
        unseen
    }
}
