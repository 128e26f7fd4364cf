//! Lines that fit the screen.

use std::sync::LazyLock;

use pressbox_show::printable;
use unicode_width::UnicodeWidthStr;

/// `None` in a pipe, where a whole quote on one line is what `grep` wants, unless `COLUMNS` asks for a width.
static WIDTH: LazyLock<Option<usize>> = LazyLock::new(|| {
    let asked = std::env::var("COLUMNS")
        .ok()
        .and_then(|width| width.parse().ok());
    let screen =
        || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    asked.or_else(screen).filter(|&width| width >= 20)
});

pub(super) fn screen_width() -> Option<usize> {
    *WIDTH
}

pub(super) fn fits(line: &str) -> bool {
    WIDTH.is_none_or(|width| textwrap::core::display_width(line) <= width)
}

/// Breaks a line between words. The rest of it is indented as its start is, and by `hang` more.
pub(in crate::cli) fn wrapped(line: &str, hang: usize) -> String {
    let line = line.trim_end();
    let Some(width) = WIDTH.filter(|_| !fits(line)) else {
        return line.into();
    };
    let words = line.trim_start();
    let indent = &line[..line.len() - words.len()];
    let hanging = format!("{indent}{:hang$}", "");
    let options = textwrap::Options::new(width)
        .initial_indent(indent)
        .subsequent_indent(&hanging)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(words, options)
}

/// The rows in columns if those fit the screen, and otherwise with no padding, to be wrapped.
pub(super) fn columns<const N: usize>(rows: &[[String; N]]) -> Vec<[String; N]> {
    let padded = aligned(rows);
    match padded
        .iter()
        .all(|row| fits(&format!("  {}", row.join("  ").trim_end())))
    {
        true => padded,
        false => rows
            .iter()
            .map(|row| row.each_ref().map(|cell| printable(cell)))
            .collect(),
    }
}

fn shown_width(cell: &str) -> usize {
    match cell.is_ascii() {
        true => cell.len(),
        false => cell.width(),
    }
}

/// The width of a column that holds this cell. A longer one runs over.
pub(super) fn room_for(cell: &str) -> usize {
    shown_width(cell).min(48)
}

pub(super) fn padded(mut cell: String, width: usize) -> String {
    let gap = width.saturating_sub(shown_width(&cell));
    cell.extend(std::iter::repeat_n(' ', gap));
    cell
}

/// Pads each cell to the widest in its column.
pub(super) fn aligned<const N: usize>(rows: &[[String; N]]) -> Vec<[String; N]> {
    let mut rows: Vec<[String; N]> = rows
        .iter()
        .map(|row| row.each_ref().map(|cell| printable(cell)))
        .collect();
    for column in 0..N {
        let width = rows.iter().map(|row| room_for(&row[column])).max();
        for row in &mut rows {
            row[column] = padded(std::mem::take(&mut row[column]), width.unwrap_or(0));
        }
    }
    rows
}
