//! Finds a table of results by the shape of its rows, where its header is absent, unknown or another table's.

use std::collections::BTreeMap;

use csv::StringRecord;

use super::cells::is_nothing;
use super::inference::{is_date, is_score, is_tally, looks_like_results};
use super::survey::Sample;
use super::{delimited, lists};

const ROWS_TRIED: usize = 200;
/// More cells than this make a wide table of figures, which would have a header.
const WIDEST: usize = 120;

pub(super) struct Shape {
    pub delimiter: u8,
    pub width: usize,
    pub rows_above: usize,
    pub header: Option<StringRecord>,
}

pub(super) fn numbered(width: usize) -> StringRecord {
    (1..=width)
        .map(|number| format!("column{number}"))
        .collect()
}

/// Whether a row has cells that no header would.
pub(super) fn has_figures(row: &StringRecord) -> bool {
    let cells = || row.iter().map(str::trim);
    cells().any(|cell| is_score(cell) || is_date(cell))
        || cells().filter(|cell| is_tally(cell)).count() > 1
}

/// A row of one cell with no score in it, such as the name of a round.
pub(super) fn is_aside(row: &StringRecord) -> bool {
    row.iter().filter(|cell| !cell.trim().is_empty()).count() < 2
        && !lists::has_score(row.as_slice())
}

pub(super) fn find(head: &str) -> Option<Shape> {
    b"\t;|,:# "
        .iter()
        .find_map(|&delimiter| shape(head, delimiter))
}

fn shape(head: &str, delimiter: u8) -> Option<Shape> {
    let rows = delimited::reader(head.as_bytes(), delimiter).into_records();
    let rows: Vec<StringRecord> = rows.take(ROWS_TRIED).map_while(Result::ok).collect();
    let mut widths: BTreeMap<usize, usize> = BTreeMap::new();
    rows.iter()
        .filter(|row| row.len() > 1)
        .for_each(|row| *widths.entry(row.len()).or_default() += 1);
    let (width, _) = widths.into_iter().max_by_key(|&(_, count)| count)?;
    let regular = || rows.iter().filter(|row| row.len() == width);
    let size = |row: &StringRecord| row.as_slice().len();
    let is_table =
        regular().map(size).sum::<usize>() * 3 > rows.iter().map(size).sum::<usize>() * 2;
    if !is_table || !(3..=WIDEST).contains(&width) {
        return None;
    }
    let sample = Sample {
        headings: vec![String::new(); width],
        rows: regular()
            .filter(|row| has_figures(row))
            .map(|row| row.iter().map(String::from).collect())
            .collect(),
    };
    let is_timeline = |place| lists::is_running(sample.column(place).into_iter());
    if !looks_like_results(&sample) || (0..width).any(is_timeline) {
        return None;
    }
    // Spaces part the words of names too, so there must be no other way to take them.
    let is_plain = || {
        let [home, away, goals @ ..] = [4, 3, 2, 1].map(|back| width - back);
        goals.iter().all(|&place| sample.holds(place, is_tally)) && sample.share_names([home, away])
    };
    if delimiter == b' ' && !(width > 3 && regular().count() == rows.len() && is_plain()) {
        return None;
    }
    let first = rows
        .iter()
        .position(|row| row.len() > 2 && has_figures(row))?;
    let is_header = |row: &StringRecord| {
        row.len() == width
            && !is_aside(row)
            && !row.iter().any(|cell| cell.len() > 1 && is_nothing(cell))
            && !row
                .iter()
                .any(|cell| cell.trim().len() > 1 && !cell.contains(char::is_alphabetic))
    };
    let header = rows[..first].iter().position(is_header);
    Some(Shape {
        delimiter,
        width,
        rows_above: header.map_or(
            rows[..first]
                .iter()
                .take_while(|row| row.len() != width)
                .count(),
            |at| at + 1,
        ),
        header: header.map(|at| rows[at].clone()),
    })
}
