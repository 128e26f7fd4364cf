//! The checks of a table whose rows are events.

use std::collections::BTreeMap;

use pressbox_core::model::{Fixture, Kind, Listing, Score, Side};
use pressbox_core::names::teams;

use super::{Audit, FEWEST_ROWS};
use crate::cells::{Cells, truth};
use crate::club::Ground;
use crate::columns::{Column, squeeze};
use crate::headings::{Sense, Span, speaks_of_goals};
use crate::inference::events::{match_of, total};
use crate::inference::is_tally;
use crate::words::{Said, said};

impl Audit<'_> {
    /// An event's team is one of its match's two.
    pub(super) fn teams_of_no_match(&self) -> Option<String> {
        let place = (self.columns.place(Column::Team)).filter(|&place| {
            place < self.columns.width
                && self.sample.has_names(place)
                && !self.sample.has_codes(place)
        })?;
        let is_own = |(row, fixture): &(usize, Fixture)| {
            let team = self.sample.cell(*row, place);
            teams::side_of(team, Side::BOTH.map(|side| fixture.team(side))).is_some()
                || Ground::named(team).is_some()
        };
        let (_, first) = self.matches.first()?;
        (self.matches.len() >= FEWEST_ROWS && !self.matches.iter().any(is_own)).then(|| format!("`{}` never names a team of its row's match, such as {first}; name the teams' columns with --map home=COLUMN --map away=COLUMN", self.heading(place)))
    }

    /// Rows that would be goals, though a cell says that they did not go in.
    pub(super) fn misses_among_goals(&self) -> Option<String> {
        let are_goals = self.sample.each(self.columns, |cells| {
            Some(
                cells
                    .event()
                    .is_ok_and(|listed| listed.event.kind == Kind::Goal),
            )
        });
        let has_misses = |&place: &usize| {
            let heading = squeeze(self.heading(place));
            let is_flag =
                ["goal", "isgoal", "scored", "isscored", "converted"].contains(&&*heading);
            let is_miss = |cell: &str| {
                is_flag && truth(cell) == Some(false) || said(cell) == Some(Said::Miss)
            };
            (0..are_goals.len()).any(|row| are_goals[row] && is_miss(self.sample.cell(row, place)))
        };
        let mut places = self
            .unused
            .iter()
            .copied()
            .chain(self.columns.sources(Column::Outcome));
        Some(format!(
            "by `{}`, some rows that would be goals are not; give it a `kind` column of goal or attempt",
            self.heading(places.find(has_misses)?)
        ))
    }

    /// With no minute, a scorer's row may stand for several goals.
    pub(super) fn counts_of_goals(&self) -> Option<String> {
        let counts = |place, sense: Sense| {
            sense.is_plainly(Column::Score)
                && speaks_of_goals(self.heading(place))
                && self
                    .sample
                    .holds(place, |cell| is_tally(cell) && cell.len() == 1)
                && self.sample.column(place).iter().any(|&cell| cell > "1")
        };
        let place = *self.unused(counts).first()?;
        (self.columns.has(Column::Scorer) && !self.columns.has(Column::Minute)).then(|| {
            format!(
                "`{}` may count each scorer's goals; give each goal a row",
                self.heading(place)
            )
        })
    }

    /// The goals would be counted for a score, and a score beside them has more.
    pub(super) fn missing_goals(&self) -> Option<String> {
        let (sample, reading) = (self.sample, &self.columns.reading);
        let is_running = self.columns.has(Column::Minute) || reading.is_team_by_score;
        let is_stated = reading.is_score_final || !is_running && self.columns.has_scores();
        if is_stated || reading.lists_some_goals || !sample.wants_more() {
            return None;
        }
        let goals = sample.each(self.columns, |cells| {
            let is_goal = cells
                .event()
                .is_ok_and(|listed| listed.event.kind.listing() == Listing::Goals);
            Some(is_goal.then(|| match_key(cells)))
        });
        let is_said = |&place: &usize| {
            let sense = self.senses[place];
            sense.is_whole && sense.is_score_of(Span::Full)
        };
        let said: Vec<usize> = (0..self.senses.len()).filter(is_said).collect();
        let written = said.iter().filter(|&&place| sample.has_scores(place));
        let apart = self.sided(&said).into_iter();
        let (place, _) = (written.map(|&place| (place, sample.scores(place))))
            .chain(apart.map(|pair| (pair[0], sample.tallies(pair))))
            .find(|(_, scores)| are_short(&goals, scores))?;
        Some(format!(
            "its goals do not add up to the scores in `{}`, so some are missing; pass --map score= to count those that are there",
            self.heading(place)
        ))
    }
}

/// An event's own team names its match only together with the opponent.
fn match_key(cells: &Cells) -> impl Ord + use<> {
    let (keys, meeting) = match_of(cells);
    let fixture = cells.get(Column::Fixture).map(String::from);
    (keys, fixture, cells.get(Column::Opponent).map(|_| meeting))
}

/// Whether many matches have fewer goals, each given as its match's key, than the scores in the same rows.
fn are_short<Key: Ord>(goals: &[Option<Key>], scores: &[Option<Score>]) -> bool {
    let mut matches: BTreeMap<&Key, (usize, usize)> = BTreeMap::new();
    for (key, score) in goals.iter().zip(scores) {
        if let Some(key) = key {
            let (listed, stated) = matches.entry(key).or_default();
            *listed += 1;
            *stated = score.map_or(0, total).max(*stated);
        }
    }
    let short = matches.values().filter(|(listed, stated)| listed < stated);
    let short = short.count();
    short > 1 && short * 3 > matches.len()
}
