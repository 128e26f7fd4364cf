//! A table with a row for each side of a match, read as one with a row for each match.

use csv::StringRecord;
use pressbox_core::model::Side;
use rustc_hash::FxHashMap;

use super::club::Ground;
use super::columns::{Column, Columns, RowKind, squeeze};
use super::headings::{Sense, Span, Whose, numbers_match, senses};
use super::inference::is_tally;
use super::survey::{Sample, is_name};

const HEADINGS: [&str; 4] = ["home", "away", "home_score", "away_score"];

pub(super) struct Pairing {
    /// The columns that say which match a row is of.
    keys: Vec<usize>,
    team: usize,
    opponent: Option<usize>,
    goals: usize,
    side: Option<usize>,
    /// Those in which a match's two rows agree.
    shared: Vec<usize>,
    /// The rest, which become a column for each side.
    apart: Vec<usize>,
}

/// The rows whose other side has not come yet, each with its line.
pub(super) type Waiting = FxHashMap<Vec<String>, (StringRecord, u64)>;

fn cell(row: &StringRecord, place: usize) -> &str {
    row.get(place).unwrap_or_default().trim()
}

impl Pairing {
    /// `columns` is the table as it would be read otherwise.
    pub(crate) fn find(sample: &Sample, columns: &Columns) -> Option<Pairing> {
        let is_read = columns.names_teams() && columns.has_scores() || columns.has(Column::Home);
        if is_read || columns.has(Column::Text) || columns.row_kind() != RowKind::Report {
            return None;
        }
        let senses = senses(&sample.headings);
        let first = |fits: &dyn Fn(usize, Sense) -> bool| {
            (0..senses.len()).find(|&place| fits(place, senses[place]))
        };
        let side = first(&|place, _| sample.holds(place, |cell| Ground::named(cell).is_some()));
        let opponent = (columns.place(Column::Opponent))
            .filter(|&place| !senses[place].is_plainly(Column::Team));
        let ends_as_id = |heading: &str| {
            ["gameid", "matchid"]
                .iter()
                .any(|end| squeeze(heading).ends_with(end))
        };
        let id = first(&|place, _| numbers_match(&sample.headings[place]))
            .or_else(|| first(&|place, _| ends_as_id(&sample.headings[place])));
        let date = first(&|_, sense| sense.is_plainly(Column::Date));
        // Two teams that only share a day need not have met.
        let date = date.filter(|_| id.or(side).or(opponent).is_some());
        // Matches may be numbered afresh each year.
        let year = first(&|place, sense| {
            sense.is_plainly(Column::Season) || squeeze(&sample.headings[place]) == "year"
        });
        let mut pairing = Pairing {
            keys: id.into_iter().chain(date).chain(id.and(year)).collect(),
            team: first(&|place, sense| {
                sense.is_plainly(Column::Team) && sample.holds(place, is_name)
            })?,
            opponent,
            goals: first(&|place, sense| {
                sense.is_whole
                    && matches!(sense.whose, None | Some(Whose::For))
                    && sense.is_score_of(Span::Full)
                    && sample.holds(place, is_tally)
            })?,
            side,
            shared: Vec::new(),
            apart: Vec::new(),
        };
        let pairs = pairing.pairs_in(sample, id)?;
        let agrees = |&place: &usize| {
            let mut pairs = pairs.iter();
            pairs.all(|[one, other]| cell(one, place) == cell(other, place))
        };
        let own = [Some(pairing.team), Some(pairing.goals), opponent, side];
        let is_own = |place: &usize| own.contains(&Some(*place));
        let places = (0..senses.len()).filter(|place| !is_own(place));
        (pairing.shared, pairing.apart) = places.partition(agrees);
        Some(pairing)
    }

    /// The sample's matches, if its rows make nothing else.
    fn pairs_in(&self, sample: &Sample, id: Option<usize>) -> Option<Vec<[StringRecord; 2]>> {
        let mut waiting = Waiting::default();
        let rows = sample.rows.iter().map(|row| StringRecord::from(&row[..]));
        let pairs: Vec<_> = rows
            .filter_map(|row| self.meet(&row, 0, &mut waiting))
            .collect();
        let is_match = |[home, away]: &[StringRecord; 2]| {
            let are_level = self.ground(home) == self.ground(away);
            cell(home, self.team) != cell(away, self.team)
                && !(are_level && matches!(self.ground(home), Some(Ground::Of(_))))
        };
        let mut keys: Vec<_> = pairs.iter().map(|[home, _]| self.key(home)).collect();
        keys.sort();
        keys.dedup();
        let is_sound = !self.keys.is_empty()
            && pairs.len() > 1
            && waiting.len() * 10 <= pairs.len()
            && pairs.iter().all(is_match)
            && (id.is_none() || keys.len() == pairs.len());
        is_sound.then_some(pairs)
    }

    fn key(&self, row: &StringRecord) -> Vec<String> {
        let mut teams: Vec<&str> = (self.opponent.iter())
            .flat_map(|&opponent| [cell(row, self.team), cell(row, opponent)])
            .collect();
        teams.sort_unstable();
        let keys = self.keys.iter().map(|&place| cell(row, place));
        keys.chain(teams).map(String::from).collect()
    }

    fn ground(&self, row: &StringRecord) -> Option<Ground> {
        Ground::named(cell(row, self.side?))
    }

    /// A match's two rows with the home side's first, once both have come.
    fn meet(
        &self,
        row: &StringRecord,
        line: u64,
        waiting: &mut Waiting,
    ) -> Option<[StringRecord; 2]> {
        let key = self.key(row);
        let Some((other, _)) = waiting.remove(&key) else {
            waiting.insert(key, (row.clone(), line));
            return None;
        };
        Some(match self.ground(row) {
            Some(Ground::Of(Side::Home)) => [row.clone(), other],
            _ => [other, row.clone()],
        })
    }

    /// The row of the whole match, if this is its second.
    pub(crate) fn join(
        &self,
        row: &StringRecord,
        line: u64,
        waiting: &mut Waiting,
    ) -> Option<StringRecord> {
        let [home, away] = &self.meet(row, line, waiting)?;
        Some(self.row([home, away]))
    }

    /// The rows that met no other, with their lines. Each lacks a team, and so is named as a fault.
    pub(crate) fn left_over(&self, waiting: Waiting) -> Vec<(StringRecord, u64)> {
        let blank: StringRecord = (0..=self.goals)
            .map(|place| if place == self.goals { "0" } else { "" })
            .collect();
        let alone = |(row, line): (StringRecord, u64)| (self.row([&row, &blank]), line);
        let mut rows: Vec<_> = waiting.into_values().map(alone).collect();
        rows.sort_by_key(|&(_, line)| line);
        rows
    }

    fn row(&self, sides: [&StringRecord; 2]) -> StringRecord {
        let of_each = |place: usize| sides.map(|row| cell(row, place));
        let shared = self.shared.iter().map(|&place| cell(sides[0], place));
        let apart = self.apart.iter().copied().flat_map(of_each);
        let own = [self.team, self.goals].into_iter().flat_map(of_each);
        own.chain(shared).chain(apart).collect()
    }

    pub(crate) fn header(&self, written: &StringRecord) -> StringRecord {
        let shared = self.shared.iter().map(|&place| cell(written, place));
        let of_each =
            |&place: &usize| Side::BOTH.map(|side| format!("{side} {}", cell(written, place)));
        let headings = HEADINGS.into_iter().chain(shared).map(String::from);
        headings
            .chain(self.apart.iter().flat_map(of_each))
            .collect()
    }

    pub(crate) fn knows_home(&self) -> bool {
        self.side.is_some()
    }
}
