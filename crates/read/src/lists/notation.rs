//! Lines that are a table's rows in another notation, as CSV with a row for each line.

use crate::inference::is_tally;
use crate::{delimited, unheaded};

use super::FEWEST_RESULTS;

const VERSUS: [&str; 5] = [" vs ", " vs. ", " v ", " x ", " - "];
const FEWEST_CELLS: usize = 3;

pub(crate) fn as_table(text: &str) -> Option<String> {
    tuples(text).or_else(|| bracketed_goals(text))
}

/// `match("Avon", "Brent", 2, 1).` or `('Avon', 'Brent', 2, 1),`
fn tuple(line: &str) -> Option<Vec<&str>> {
    let line = line
        .split_once(" VALUES")
        .map_or(line, |(_, values)| values);
    let (name, rest) = line
        .trim()
        .trim_end_matches(['.', ',', ';'])
        .split_once('(')?;
    let mut rest = rest.strip_suffix(')').filter(|_| !name.contains(' '))?;
    let mut cells = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (cell, after) = match first {
            '"' | '\'' => rest[1..].split_once(first)?,
            _ => rest.split_at(rest.find(',').unwrap_or(rest.len())),
        };
        cells.push(cell.trim());
        rest = match after.trim_start() {
            "" => "",
            after => after.strip_prefix(',')?.trim_start(),
        };
    }
    (cells.len() >= FEWEST_CELLS).then_some(cells)
}

fn tuples(text: &str) -> Option<String> {
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    if lines().filter_map(tuple).count() * 2 <= lines().count() {
        return None;
    }
    let row = |line| delimited::written(tuple(line).unwrap_or_else(|| vec![line]));
    let csv: String = text.lines().map(row).collect();
    unheaded::find(&csv).map(|_| csv)
}

/// `Avon (2) vs Brent (1)`. The table's reader tells goals from places in the league.
fn bracketed_goals(text: &str) -> Option<String> {
    let has_figure = |side: &&str| {
        let figure = side
            .strip_suffix(')')
            .and_then(|side| side.rsplit_once('('));
        figure.is_some_and(|(_, figure)| is_tally(figure))
    };
    let row = |line: &str| {
        let sides: [&str; 2] = VERSUS.iter().find_map(|word| line.split_once(word))?.into();
        (sides.iter().all(has_figure)).then(|| delimited::written(sides))
    };
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let rows: Vec<String> = lines.map(row).collect::<Option<_>>()?;
    // Figures before the home side are a date or a number, and no part of its name.
    let is_led = |row: &&String| {
        row.split('(')
            .next()
            .is_some_and(|name| name.contains(char::is_numeric))
    };
    (rows.len() >= FEWEST_RESULTS && rows.iter().filter(is_led).count() * 3 < rows.len())
        .then(|| format!("home,away\n{}", rows.concat()))
}
