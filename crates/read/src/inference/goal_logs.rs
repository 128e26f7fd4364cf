//! A log of one player's goals or one club's, where each row has the final score of its match.

use std::collections::{BTreeMap, BTreeSet};

use pressbox_core::model::{DateOrder, Score};

use super::Inference;
use super::events::{match_of, total};
use crate::cells::Cells;
use crate::columns::{Column, Columns, RowKind, squeeze};
use crate::headings::{Span, Whose};
use crate::written::Written;

/// What tells a row's match from the others, even with no date.
fn occasion(cells: &Cells) -> impl Ord + use<> {
    let fields = [
        Column::Season,
        Column::Competition,
        Column::Stage,
        Column::Side,
    ];
    let is_keyed = cells.columns.has(Column::Date) || cells.columns.has(Column::MatchId);
    let cell = |field| cells.get(field).filter(|_| !is_keyed).map(String::from);
    (match_of(cells), fields.map(cell))
}

impl Inference<'_> {
    /// Reads the table so, if its scores allow it.
    pub(super) fn find_goal_log(&mut self) -> bool {
        let before = self.columns.clone();
        let is_log = self.may_be_goal_log() && self.read_as_goal_log();
        if !is_log {
            *self.columns = before;
        }
        is_log
    }

    fn may_be_goal_log(&self) -> bool {
        let has = |column| self.columns.has(column);
        let is_of_goals = match self.columns.row_kind() {
            RowKind::Report => {
                (has(Column::Minute) || self.options.is_named_for_goals) && !has(Column::Player)
            }
            RowKind::Event => has(Column::Scorer) && !self.columns.names_teams(),
            RowKind::Line | RowKind::Player => false,
        };
        let is_keyed = has(Column::Date)
            || has(Column::MatchId)
            || has(Column::Season) && has(Column::Minute) && !has(Column::Scorer);
        is_of_goals && !has(Column::Text) && is_keyed
    }

    /// A player's page there has "At score" beside a result with the home side's goals first.
    pub(super) fn is_transfermarkts_log(&self) -> bool {
        let mut columns = self.sample.headings.iter().enumerate();
        self.columns.reading.is_goal_log
            && self.columns.has(Column::Side)
            && columns.any(|(place, heading)| {
                squeeze(heading) == "atscore" && self.sample.holds(place, |cell| cell.contains(':'))
            })
            && self.matches_short_of_goals(self.columns) * 10 < self.sample.rows.len()
    }

    /// Rows that repeat their matches, in a file of goals with no score anywhere.
    fn is_scoreless_log(&self) -> bool {
        let sample = self.sample;
        let matches = BTreeSet::from_iter(sample.each(self.columns, |cells| Some(occasion(cells))));
        self.options.is_named_for_goals
            && self.columns.has(Column::Date)
            && self.columns.has(Column::Opponent)
            && !self.columns.has_scores()
            && matches.len() < sample.rows.len()
            && !(0..self.senses.len()).any(|place| sample.has_scores(place))
    }

    fn read_as_goal_log(&mut self) -> bool {
        let of_goal =
            [Column::Scorer, Column::Minute].map(|field| (field, self.columns.place(field)));
        let is_named = self.columns.has(Column::Scorer);
        if is_named && (self.has_both_sides_goals() || self.options.map.contains_key("scorer")) {
            return false;
        }
        self.set_aside([Column::Scorer, Column::Minute]);
        // The scorer's column is no list of them.
        if let (_, Some(place)) = of_goal[0] {
            self.senses[place].is_whole = false;
            self.find_teams();
        }
        let has_running_score = self.set_running_score_aside();
        self.columns.reading.is_goal_log = true;
        self.find_result();
        let matches = self.scores_by_match(self.columns);
        let is_steady = |scores: &Vec<Score>| scores.iter().all(|&score| score == scores[0]);
        let is_final = matches.values().all(is_steady)
            && !matches.is_empty()
            && (has_running_score || matches.values().any(|scores| scores.len() > 1));
        if is_named {
            for (field, place) in of_goal {
                self.columns.set(field, place);
            }
            self.columns.reading.is_score_final = true;
        } else if self.is_scoreless_log() {
            let note = "no column names a scorer or gives a score, so only its matches are read";
            self.columns.reading.notes.push(note.into());
            return true;
        } else {
            let note = "no column names a scorer, so only the results of its matches are read";
            self.columns.reading.notes.push(note.into());
        }
        is_final && self.columns.names_teams()
    }

    /// Whether some row's team is another's opponent.
    fn has_both_sides_goals(&self) -> bool {
        let names = |fits: &dyn Fn(usize) -> bool| {
            let place = (0..self.senses.len()).find(|&at| fits(at) && self.sample.has_names(at));
            place.map(|place| self.sample.distinct(place))
        };
        let teams = names(&|place| self.senses[place].is_plainly(Column::Team));
        let opponents = names(&|place| self.senses[place].whose == Some(Whose::Against));
        teams.zip(opponents).is_some_and(|(teams, opponents)| {
            teams.intersection(&opponents).count() * 2 > teams.len()
        })
    }

    /// Of two columns of scores, the one at each goal never has more goals than the final one.
    fn set_running_score_aside(&mut self) -> bool {
        let sample = self.sample;
        let places = (0..self.senses.len()).filter(|&place| {
            let sense = self.senses[place];
            sample.has_scores(place)
                && !sense.is_other
                && sense.span.is_none_or(|span| span == Span::Full)
        });
        let [one, other] = places.collect::<Vec<_>>()[..] else {
            return false;
        };
        let goals = |row, place| Some(total(Written::read(sample.cell(row, place))?.score?));
        let rows = (0..sample.rows.len()).filter_map(|row| goals(row, one).zip(goals(row, other)));
        let (ahead, behind) = rows.fold((0, 0), |(ahead, behind), (one, other)| {
            (
                ahead + usize::from(one > other),
                behind + usize::from(one < other),
            )
        });
        // A final score may be a shoot-out's, or a slip.
        let (last, running) = match (ahead > behind * 10, behind > ahead * 10) {
            (true, _) => (one, other),
            (_, true) => (other, one),
            _ => return false,
        };
        self.columns.set(Column::Score, Some(last));
        self.senses[running].is_other = true;
        self.senses[running].is_whole = false;
        true
    }

    fn scores_by_match(&self, columns: &Columns) -> BTreeMap<impl Ord + use<>, Vec<Score>> {
        let rows = self.sample.each(columns, |cells| {
            let fixture = cells.report(Some(DateOrder::DayFirst)).ok();
            let figures = || cells.figures(Column::Score, super::GOALS);
            Some((
                occasion(cells),
                fixture
                    .and_then(|report| report.fixture.score)
                    .or_else(figures)?,
            ))
        });
        let mut matches: BTreeMap<_, Vec<Score>> = BTreeMap::new();
        for (key, score) in rows {
            matches.entry(key).or_default().push(score);
        }
        matches
    }

    /// How many matches have more rows than these columns give the club goals.
    pub(super) fn matches_short_of_goals(&self, columns: &Columns) -> usize {
        let rows = self.sample.each(columns, |cells| {
            let mut report = cells.report(Some(DateOrder::DayFirst)).ok()?;
            let score = report.fixture.score?;
            let club = cells.read_teams(&mut report).ok()??;
            Some((occasion(cells), usize::from(score[club])))
        });
        let mut matches: BTreeMap<_, (usize, usize)> = BTreeMap::new();
        for (key, goals) in rows.into_iter().filter(|_| columns.reading.is_goal_log) {
            matches.entry(key).or_insert((0, goals)).0 += 1;
        }
        matches
            .values()
            .filter(|(rows, goals)| rows > goals)
            .count()
    }
}
