//! Which columns say whether a match was played.

use super::{GOALS, Inference};
use crate::columns::{Column, squeeze};
use crate::headings::Sense;
use crate::words::{Said, answer, said};
use pressbox_core::model::{DateOrder, Ending, Status};

/// No real list of results ends in so many goalless draws.
const FEWEST_PLACEHOLDERS: usize = 4;
const MOST_STATUSES: usize = 8;

/// Such as "penales": it tells how a level match went on.
fn is_of_ending(status: &str) -> bool {
    let status = squeeze(status);
    [
        "pena", "pens", "pso", "shoot", "extra", "pror", "verl", "elfm", "rigor",
    ]
    .iter()
    .any(|word| status.contains(word))
}

impl Inference<'_> {
    pub(super) fn find_whether_played(&mut self) {
        let sample = self.sample;
        let has_answers = |place| sample.holds(place, |cell| answer(cell).is_some());
        let is_worded = |cell: &str| cell.len() > 2 || cell.eq_ignore_ascii_case("ft");
        let tells_of_fixtures = |place| {
            let words = sample.distinct(place);
            (2..=MOST_STATUSES).contains(&words.len())
                && (words.iter()).any(|word| word.len() > 3 && said(word) == Some(Said::Unplayed))
        };
        let _ = self.find(Column::Status, |place, sense| {
            sense.is_plainly(Column::Status) && sample.holds(place, is_worded)
        }) || self.find(Column::Status, |place, sense| {
            !sense.is_whole && !sense.is_other && tells_of_fixtures(place)
        });
        self.find(Column::Played, |place, sense| {
            sense.is_plainly(Column::Played) && has_answers(place)
        });
        self.find(Column::Unplayed, |place, _| {
            let heading = squeeze(&sample.headings[place]);
            said(heading.trim_start_matches("is")) == Some(Said::Unplayed)
                && heading != "fixture"
                && has_answers(place)
        });
        self.find_idle_statuses();
        self.find_coded_statuses();
        self.doubt_goalless_end();
    }

    /// Whether each row is goalless, beside its cell of a field.
    fn goalless(&self, field: Column) -> Vec<(Option<String>, bool)> {
        self.sample.each(self.columns, |cells| {
            let score = cells.figures(Column::Score, GOALS).or_else(|| {
                cells.figures(Column::ClubScore, [Column::GoalsFor, Column::GoalsAgainst])
            })?;
            Some((cells.get(field).map(String::from), score == [0, 0]))
        })
    }

    /// In any language, a status that several rows have, and none with a goal, is that of matches to come.
    fn find_idle_statuses(&mut self) {
        let mut rows = self.goalless(Column::Status);
        rows.sort();
        let has_goals = rows.iter().any(|(_, is_goalless)| !is_goalless);
        // One row is enough where all the many rows with goals have one status.
        let scored: Vec<_> = rows
            .iter()
            .filter(|(_, is_goalless)| !is_goalless)
            .collect();
        let is_uniform = scored.len() > 3
            && scored
                .iter()
                .all(|row| row.0.is_some() && row.0 == scored[0].0);
        let is_idle = |rows: &&[(Option<String>, bool)]| {
            has_goals
                && (rows.len() > 2 || is_uniform)
                && rows.iter().all(|(_, is_goalless)| *is_goalless)
        };
        let statuses = rows.chunk_by(|one, other| one.0 == other.0).filter(is_idle);
        self.columns.reading.idle_statuses = statuses
            .filter_map(|rows| rows[0].0.clone())
            .filter(|word| {
                said(word).is_none() && Ending::read(word).status.is_none() && !is_of_ending(word)
            })
            .collect();
    }

    /// Letters say nothing of themselves, so they count only if one of them marks the matches to come.
    fn find_coded_statuses(&mut self) {
        let sample = self.sample;
        let is_coded = |place, sense: Sense| {
            sense.is_plainly(Column::Status) && sample.distinct(place).len() <= MOST_STATUSES
        };
        if self.columns.is_open(Column::Status) && self.find(Column::Status, is_coded) {
            self.find_idle_statuses();
            if self.columns.reading.idle_statuses.is_empty() {
                self.columns.set(Column::Status, None);
            }
        }
    }

    fn doubt_goalless_end(&mut self) {
        let is_said = [Column::Status, Column::Played]
            .iter()
            .any(|&field| !self.columns.is_open(field));
        let rows = self.sample.each(self.columns, |cells| {
            let fixture = cells.report(Some(DateOrder::DayFirst)).ok()?.fixture;
            let shows_play = fixture.attendance.is_some() || fixture.has_shootout();
            Some(fixture.score? == [0, 0] && !shows_play)
                .filter(|_| fixture.status != Some(Status::Postponed))
        });
        let is_goalless = |is_goalless: &&bool| **is_goalless;
        let (run, end) = Ord::max(
            (rows.iter().take_while(is_goalless).count(), "first"),
            (rows.iter().rev().take_while(is_goalless).count(), "last"),
        );
        if !is_said && self.sample.wants_more() && (FEWEST_PLACEHOLDERS..rows.len()).contains(&run)
        {
            self.columns.reading.question.get_or_insert(format!(
                "its {end} {run} results are 0-0, so they may not have been played; empty their scores, or pass --map played= if they were"
            ));
        }
    }
}
