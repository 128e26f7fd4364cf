//! Blanks and ditto marks that mean "as above".

use pressbox_core::names::teams;
use rustc_hash::FxHashMap;

use super::cells::trimmed;
use super::columns::{Column, Columns, RowKind};
use super::survey::Sample;

const MARKS: [&str; 6] = ["\"", "''", "”", "〃", "ditto", "do."];
/// What says which match a row is of.
const KEYS: [Column; 6] = [
    Column::MatchId,
    Column::EspnId,
    Column::Date,
    Column::Fixture,
    Column::Home,
    Column::Away,
];
/// What people write once, beside the first of several rows.
const HEADS: [Column; 3] = [Column::Competition, Column::Season, Column::Stage];

/// Which blanks of a table stand for the cell above. Any other is a fact that is not known.
#[derive(Clone, Default)]
pub(super) struct Ditto {
    /// A row that is blank in all of these goes on with the match or the day above it.
    keys: Vec<usize>,
    /// The columns that such a row takes from above.
    shared: Vec<usize>,
    /// Columns in which every blank is as above.
    runs: Vec<usize>,
    above: Vec<String>,
}

fn cell(row: &[String], place: usize) -> &str {
    row.get(place).map_or("", |cell| cell.trim())
}

/// Whether a column is written as runs: it starts with a value, is often blank, and no value stands right below itself.
fn has_runs(sample: &Sample, place: usize) -> bool {
    let cells: Vec<&str> = sample.rows.iter().map(|row| cell(row, place)).collect();
    let blanks = cells.iter().filter(|cell| cell.is_empty()).count();
    cells.first().is_some_and(|first| !first.is_empty())
        && blanks > 1
        && blanks * 3 >= cells.len()
        && cells
            .windows(2)
            .all(|two| two[0].is_empty() || two[0] != two[1])
}

/// Whether a column never comes back to the value that it last had, as it would if its blanks were something else.
fn only_changes(sample: &Sample, place: usize) -> bool {
    sample.column(place).windows(2).all(|two| two[0] != two[1])
}

/// Whether no team would play twice in a day, were each blank date the one above.
fn has_room_in_days(sample: &Sample, date: usize, sides: [usize; 2]) -> bool {
    let mut opponents = FxHashMap::default();
    sample.rows.iter().all(|row| {
        if !cell(row, date).is_empty() {
            opponents.clear();
        }
        let pair = sides.map(|place| teams::key(cell(row, place)));
        let mut named = pair.iter().filter(|team| !team.is_empty());
        named.all(|team| *opponents.entry(team.clone()).or_insert(pair.clone()) == pair)
    })
}

impl Ditto {
    pub(crate) fn find(sample: &Sample, columns: &Columns) -> Ditto {
        let places = |wanted: &[Column]| -> Vec<usize> {
            let sources = wanted.iter().flat_map(|&column| columns.sources(column));
            sources.collect()
        };
        let mut ditto = Ditto::default();
        let (dates, sides) = (
            places(&[Column::Date]),
            places(&[Column::Home, Column::Away]),
        );
        if let (&[date], &[home, away]) = (&dates[..], &sides[..])
            && has_runs(sample, date)
            && has_room_in_days(sample, date, [home, away])
        {
            (ditto.keys, ditto.runs) = (dates.clone(), dates);
        }
        let mut heads = places(&HEADS);
        if columns.row_kind() != RowKind::Report {
            ditto.keys = places(&KEYS);
            ditto.shared = [&ditto.keys[..], &heads].concat();
        }
        heads.retain(|&place| has_runs(sample, place));
        ditto.shared.extend(&heads);
        heads.retain(|&place| only_changes(sample, place));
        ditto.runs.extend(heads);
        ditto
    }

    /// Takes the rows in turn. Returns one with its cells filled from above, if it has any to fill.
    pub(crate) fn fill<'a>(
        &mut self,
        row: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<Vec<String>> {
        let is_blank = |place: &usize| {
            row.clone()
                .nth(*place)
                .is_none_or(|cell| trimmed(cell).is_empty())
        };
        let goes_on = !self.keys.is_empty() && self.keys.iter().all(is_blank);
        let mut is_filled = false;
        let mut width = 0;
        for (place, cell) in row.clone().enumerate() {
            width = place + 1;
            if self.above.len() < width {
                self.above.push(String::new());
            }
            let is_ditto = match trimmed(cell) {
                "" => self.runs.contains(&place) || goes_on && self.shared.contains(&place),
                mark => MARKS.contains(&mark),
            };
            match is_ditto {
                true => is_filled = true,
                false => cell.clone_into(&mut self.above[place]),
            }
        }
        is_filled.then(|| self.above[..width].to_vec())
    }

    pub(crate) fn fill_sample(&self, sample: &mut Sample) {
        let mut ditto = self.clone();
        for row in &mut sample.rows {
            if let Some(filled) = ditto.fill(row.iter().map(String::as_str)) {
                *row = filled;
            }
        }
    }

    /// What to add to the name of the table's layout.
    pub(crate) fn describe(&self, headings: &[String]) -> String {
        let runs = self.runs.iter().filter_map(|&place| headings.get(place));
        runs.map(|heading| format!("; a blank in {heading} is as above"))
            .collect()
    }
}
