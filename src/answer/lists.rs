//! Answers that list or count rows. Matches are opened only for the rows shown.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::row::{Row, Value, match_order};
use super::sieve::Selection;
use super::{Answer, Cited, Engine, Page, Shape};
use crate::names::fold;
use crate::query::{Field, Level, Measure, Pick, Query, Show};

impl Engine<'_> {
    /// The rows of each match, oldest match first, as far as the `wanted`th match.
    fn by_match<'r>(&self, rows: &'r [Row], wanted: usize) -> Vec<&'r [Row]> {
        let runs = rows.chunk_by(|a, b| a.block() == b.block());
        let mut runs: Vec<_> = runs
            .map(|run| (match_order(self.segment(run[0]), run[0].head), run))
            .collect();
        if wanted < runs.len() {
            runs.select_nth_unstable_by_key(wanted, |(order, _)| *order);
            runs.truncate(wanted);
        }
        runs.sort_unstable_by_key(|(order, _)| *order);
        runs.into_iter().map(|(_, run)| run).collect()
    }

    /// Some rows of one match, with events in the order of play.
    fn in_order_of_play(&self, run: &[Row]) -> Vec<Row> {
        let mut rows = run.to_vec();
        if run[0].level == Level::Event {
            rows.sort_by_cached_key(|&row| self.segment(row).place(row.doc));
        }
        rows
    }

    /// Keeps the first or last few rows, by the clock or by date, with ties.
    pub(super) fn pick(&self, query: &Query, found: &mut Selection) {
        let Some((pick, count)) = query
            .pick
            .filter(|(pick, _)| !matches!(pick, Pick::Top | Pick::Bottom))
        else {
            return;
        };
        let by_clock = matches!(pick, Pick::First | Pick::Last);
        let (field, sign) = (
            if by_clock { Field::Clock } else { Field::Date },
            if matches!(pick, Pick::First | Pick::Oldest) {
                1
            } else {
                -1
            },
        );
        let one_match =
            found.rows.first().map(|row| row.block()) == found.rows.last().map(|row| row.block());
        let (mut ranked, mut open) = (Vec::new(), Vec::new());
        for run in found.rows.chunk_by(|a, b| a.block() == b.block()) {
            for (at, row) in self.in_order_of_play(run).into_iter().enumerate() {
                // Within a day only the order inside each match is known.
                let within = if by_clock || row.level != Level::Event {
                    0
                } else if sign > 0 {
                    at
                } else {
                    run.len() - 1 - at
                };
                match row.value(self.segment(row), field) {
                    Value::Is(value) => ranked.push(((value * sign, within), row)),
                    _ if !by_clock && one_match => ranked.push(((0, within), row)),
                    Value::Between(low, high) => open.push((low * sign).min(high * sign)),
                    Value::Unknown => open.push(i64::MIN),
                    Value::Absent => {}
                }
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let unit = match query.show {
            Show::Values(field) if count > 1 && !by_clock => Some(field),
            _ if query.subject.level() == Level::Event && query.show != Show::Matches => None,
            _ => Some(Field::Match),
        };
        let mut seen = FxHashSet::default();
        let mut is_new =
            |row| unit.is_none_or(|field| self.key(row, field).is_ok_and(|key| seen.insert(key)));
        let cut = ranked
            .iter()
            .filter(|(_, row)| is_new(*row))
            .nth(count - 1)
            .map(|(rank, _)| *rank);
        found.rows = ranked
            .into_iter()
            .take_while(|(rank, _)| cut.is_none_or(|cut| *rank <= cut))
            .map(|(_, row)| row)
            .collect();
        found
            .rows
            .sort_unstable_by_key(|row| (row.block(), row.doc));
        let rivals = open
            .into_iter()
            .filter(|&best| cut.is_none_or(|cut| best <= cut.0))
            .count();
        found.doubts.extend((rivals > 0).then_some((field, rivals)));
    }

    /// Attaches a page of the events or matches that the rows are.
    pub(super) fn cite(&self, answer: &mut Answer, rows: &[Row], as_events: bool, page: Page) {
        if !as_events {
            answer.behind = rows.chunk_by(|a, b| a.block() == b.block()).count();
            answer.matches = self
                .by_match(rows, page.end())
                .into_iter()
                .skip(page.skip)
                .map(|run| self.game(run[0]))
                .collect();
            return;
        }
        let listed: Vec<Row>;
        let rows = if rows.iter().any(|row| row.unlisted) {
            listed = rows.iter().copied().filter(|row| !row.unlisted).collect();
            answer.notes.push(format!(
                "{} of these are known only from the score.",
                rows.len() - listed.len()
            ));
            &listed
        } else {
            rows
        };
        answer.behind = rows.len();
        let in_order = self
            .by_match(rows, page.end())
            .into_iter()
            .flat_map(|run| self.in_order_of_play(run));
        let shown: Vec<Row> = in_order.skip(page.skip).take(page.limit).collect();
        answer.events = shown
            .chunk_by(|a, b| a.block() == b.block())
            .flat_map(|run| self.cited(run))
            .collect();
        for Cited { game, place, event } in &answer.events {
            answer.notes.extend(
                game.notes
                    .iter()
                    .filter(|(about, _)| *about == Some(*place as u32))
                    .map(|(_, note)| note.clone()),
            );
            if event.other_guessed && !answer.notes.iter().any(|note| note == GUESSED) {
                answer.notes.push(GUESSED.into());
            }
        }
    }

    /// The events that some rows of one match are.
    fn cited(&self, run: &[Row]) -> impl Iterator<Item = Cited> {
        let (segment, head) = (self.segment(run[0]), run[0].head);
        let places: Vec<usize> = run.iter().map(|row| segment.place(row.doc)).collect();
        let (game, events) = segment.excerpt(head, &places);
        let game = Arc::new(game);
        places
            .into_iter()
            .zip(events)
            .map(move |(place, event)| Cited {
                game: game.clone(),
                place,
                event,
            })
    }

    pub(super) fn list(&self, query: &Query, found: &mut Selection, page: Page) -> Answer {
        let shape = match query.show {
            Show::Count => Shape::Count,
            Show::YesNo => Shape::YesNo,
            Show::Matches => Shape::Matches,
            _ => Shape::Events,
        };
        let mut answer = Answer::new(shape, "");
        self.cite(
            &mut answer,
            &found.rows,
            query.subject.level() == Level::Event && shape != Shape::Matches,
            page,
        );
        answer.total = answer.behind;
        match shape {
            Shape::Count => {
                let (count, lacking) = self.measure(&found.rows, query.measure);
                if let (Measure::Distinct(field) | Measure::Sum(field), 1..) =
                    (query.measure, lacking)
                {
                    if count == 0 {
                        return not_given(field);
                    }
                    found.doubts.insert(field, lacking);
                }
                answer.value = count.into();
            }
            Shape::Events if query.pick.is_some() => {
                answer.value = self
                    .labels(Field::Player, &self.groups(&found.rows, Field::Player))
                    .into_iter()
                    .collect::<std::collections::BTreeSet<_>>()
                    .into_iter()
                    .collect()
            }
            Shape::YesNo => answer.value = (!found.rows.is_empty()).into(),
            _ => answer.notes.extend(
                answer
                    .sole_match()
                    .map(|game| {
                        game.notes
                            .iter()
                            .map(|(_, note)| note.clone())
                            .collect::<Vec<_>>()
                    })
                    .unwrap_or_default(),
            ),
        }
        answer
    }

    pub(super) fn names(
        &self,
        query: &Query,
        field: Field,
        found: &mut Selection,
        page: Page,
    ) -> Answer {
        let tally = self.tally(&found.rows, field, Measure::Rows, None);
        if tally.unplaced > 0 {
            if tally.groups.is_empty() {
                return not_given(field);
            }
            found.doubts.insert(field, tally.unplaced);
        }
        let mut groups = tally.groups;
        groups.sort_by_key(|group| group.key as i64);
        let mut names = self.labels(field, &groups);
        if field.is_text() {
            names.sort_by_cached_key(|name| (fold(name), name.clone()));
        }
        let mut answer = Answer {
            total: names.len(),
            ..Answer::new(Shape::Names, "")
        };
        answer.value = match &groups[..] {
            [only] if matches!(field, Field::Number | Field::Attendance) => {
                (only.key as i64).into()
            }
            _ => names.into(),
        };
        found.rows.retain(|&row| {
            super::tally::sources(&field)
                .iter()
                .any(|&through| self.key(row, through).is_ok())
        });
        self.cite(
            &mut answer,
            &found.rows,
            query.subject.level() == Level::Event,
            page,
        );
        answer
    }
}

const GUESSED: &str = "In a change of several players, the source guessed who replaced whom.";

pub(super) fn not_given(field: Field) -> Answer {
    Answer::new(
        Shape::Declined,
        format!(
            "The reports do not give the {} for that.",
            super::wording::noun(field)
        ),
    )
}
