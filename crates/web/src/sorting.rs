//! All the lines of a table, in the order of the column that a link names.

use std::cmp::Ordering;

use maud::{Markup, Render, html};
use pressbox_core::names::fold;
use pressbox_search::answer::{Answer, Page, Queries, TableRow};
use pressbox_search::engine::Engine;

use super::params::Params;
use crate::error::{Error, Result};

/// The column of labels. Those of figures count from 1.
pub(super) const LABELS: usize = 0;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Ascending,
    Descending,
}

impl Direction {
    fn usual(column: usize) -> Direction {
        match column {
            LABELS => Direction::Ascending,
            _ => Direction::Descending,
        }
    }

    fn opposite(self) -> Direction {
        match self {
            Direction::Ascending => Direction::Descending,
            Direction::Descending => Direction::Ascending,
        }
    }

    /// As a link has it, and as `aria-sort` does.
    fn word(self) -> &'static str {
        match self {
            Direction::Ascending => "ascending",
            Direction::Descending => "descending",
        }
    }

    fn of(self, rising: Ordering) -> Ordering {
        match self {
            Direction::Ascending => rising,
            Direction::Descending => rising.reverse(),
        }
    }
}

pub(super) fn is_asked(params: &Params) -> bool {
    !params.text("sort").is_empty()
}

fn asked(params: &Params) -> Result<Option<(usize, Direction)>> {
    if !is_asked(params) {
        return Ok(None);
    }
    let column = params.number("sort", LABELS)?;
    let direction = match params.text("order") {
        "" => Direction::usual(column),
        "ascending" => Direction::Ascending,
        "descending" => Direction::Descending,
        _ => return Err(Error::Usage("order must be ascending or descending".into())),
    };
    Ok(Some((column, direction)))
}

/// The answer with every one of its rows.
pub(super) fn whole(engine: &Engine, params: &Params) -> Result<Answer> {
    let mut answer = params.ask(engine, Page::first(0))?;
    sort(engine, &mut answer, params)?;
    Ok(answer)
}

/// The answer must give all of its lines. Those that tie keep their order.
pub(super) fn sort(engine: &Engine, answer: &mut Answer, params: &Params) -> Result<()> {
    let (Some((column, direction)), Some(table)) = (asked(params)?, answer.table()) else {
        return Ok(());
    };
    let last = answer.columns.len().max(1);
    if column > last {
        return Err(Error::Usage(format!("sort must be from 0 to {last}")));
    }
    let mut order: Vec<usize> = (0..answer.count_lines()).collect();
    if column == LABELS {
        // Months and periods come in their own order, unless they are ranked.
        if table.keys[0].is_text() || table.rank().is_some() {
            let labels = of_each_line(engine, answer, label_order)?;
            order.sort_by_key(|&place| &labels[place]);
        }
        if direction == Direction::Descending {
            order.reverse();
        }
    } else {
        let figure =
            |row: &TableRow| (row.cells.get(column - 1)).map_or(row.value.0, |cell| cell.shown);
        let figures = of_each_line(engine, answer, figure)?;
        order.sort_by(|&a, &b| match (figures[a], figures[b]) {
            (Some(a), Some(b)) => direction.of(a.total_cmp(&b)),
            // A figure that is unknown comes last either way.
            (a, b) => a.is_none().cmp(&b.is_none()),
        });
    }
    Ok(engine.pick_lines(answer, &order)?)
}

fn of_each_line<T>(
    engine: &Engine,
    answer: &Answer,
    key: impl Fn(&TableRow) -> T,
) -> Result<Vec<T>> {
    let held = answer.rows.iter().map(|row| Ok(key(row)));
    let pending = engine.pending_lines(answer, Queries::LeftEmpty);
    held.chain(pending.map(|row| Ok(key(&row?)))).collect()
}

/// Minute 9 comes before minute 10, and Álvarez beside Alvarez.
fn label_order(row: &TableRow) -> (i64, String) {
    let signed =
        |(at, letter): &(usize, char)| letter.is_ascii_digit() || (*at, *letter) == (0, '-');
    let length = row.label.char_indices().take_while(signed).count();
    let number = row.label[..length].parse().unwrap_or(i64::MAX);
    (number, fold(&row.label))
}

/// The head of a column. It links to the table in that column's order, or the other way if it is so already.
pub(super) fn heading(params: &Params, column: usize, name: impl Render) -> Markup {
    let now = asked(params).ok().flatten();
    let now = now.and_then(|(sorted, direction)| (sorted == column).then_some(direction));
    let next = now.map_or(Direction::usual(column), Direction::opposite);
    let unsorted = params.without("sort", None).without("order", None);
    let link = unsorted.with("sort", column).with("order", next.word());
    html! { th scope="col" aria-sort=[now.map(Direction::word)] { a.sort href=(link.url("/")) title="Sort the whole table" { (name) } } }
}
