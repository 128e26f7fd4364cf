//! The rows of delimited text, each with its line. A quote that is never closed costs one row.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Read};

use csv::StringRecord;

use super::{REPORT_LIMIT, Unread, too_large};

/// The reader closes an open quote at the end without a word. Then this last row is part of that cell.
const LAST_ROW: &str = "\n\u{4}";
/// Each recovery reads some text again, so they are counted.
const MOST_RECOVERIES: usize = 50;

pub(super) fn reader<R: Read>(input: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(input)
}

/// One line of CSV.
pub(super) fn written(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = |cell: &str| match cell.contains([',', '"', '\n', '\r']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.into(),
    };
    let cells: Vec<String> = cells
        .into_iter()
        .map(|cell| quoted(cell.as_ref()))
        .collect();
    cells.join(",") + "\n"
}

/// A table that a spreadsheet took for one column, and saved with each whole row in quotes.
pub(super) fn unquoted(text: &str) -> Option<String> {
    let row = |line: &str| {
        let row = line
            .trim_end_matches(';')
            .strip_prefix('"')?
            .strip_suffix('"')?;
        Some(row.replace("\"\"", "\"") + "\n")
    };
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(row).collect()
}

/// Keeps the bytes from the start of the row that is being read.
struct Recorded<'a, R> {
    input: R,
    held: &'a RefCell<VecDeque<u8>>,
}

impl<R: Read> Read for Recorded<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let (read, mut held) = (self.input.read(out)?, self.held.borrow_mut());
        held.extend(&out[..read]);
        match held.len() > REPORT_LIMIT {
            true => Err(io::Error::other(format!(
                "{}; is a quote never closed?",
                too_large()
            ))),
            false => Ok(read),
        }
    }
}

/// Whether a row of several lines has run on into the next one, as after a quote that is not closed.
fn has_run_on(row: &StringRecord, written: &[u8], delimiter: u8, width: usize) -> bool {
    let is_edge =
        |byte: Option<&u8>| byte.is_none_or(|&byte| byte == delimiter || b"\"\r\n".contains(&byte));
    let is_stray = |at: usize| {
        !is_edge(at.checked_sub(1).map(|before| &written[before])) && !is_edge(written.get(at + 1))
    };
    let opens_cell =
        |at: usize| at > 0 && written[at - 1] == delimiter && !is_edge(written.get(at + 1));
    let Some(end) = memchr::memchr(b'\n', written) else {
        return false;
    };
    let Some(close) = memchr::memchr(b'"', &written[end..]).map(|at| at + end) else {
        return false;
    };
    let is_odd = row.len() != width
        || is_stray(close)
        || opens_cell(close)
        || written[close - 1] == b'\n' && !is_edge(written.get(close + 1));
    is_odd
        && reader(&written[end + 1..], delimiter)
            .into_byte_records()
            .next()
            .is_some_and(|next| next.is_ok_and(|next| next.len() == width))
}

/// Visits each row with its line, or `None` for a line whose quote is never closed. Whole rows have `width` cells.
pub(super) fn each_row(
    input: impl Read,
    delimiter: u8,
    width: usize,
    mut visit: impl FnMut(Option<&StringRecord>, u64),
) -> Result<(), Unread> {
    let mut input = input.chain(LAST_ROW.as_bytes());
    let (mut again, mut lines_before) = (VecDeque::new(), 0);
    let mut row = StringRecord::new();
    for _ in 0..=MOST_RECOVERIES {
        let held = RefCell::new(VecDeque::new());
        let mut rows = reader(
            Recorded {
                input: (&mut again).chain(&mut input),
                held: &held,
            },
            delimiter,
        );
        let broken_line = loop {
            let start = rows.position().clone();
            let read = rows.read_record(&mut row);
            let mut held = held.borrow_mut();
            // The reader counts from before blank lines, and from between the two bytes of a Windows line end.
            let blank = held
                .iter()
                .take_while(|byte| b"\r\n".contains(byte))
                .count();
            let line = lines_before
                + start.line()
                + held.drain(..blank).filter(|&byte| byte == b'\n').count() as u64;
            if !read.map_err(|error| Unread::Broken(format!("line {line}: {error}")))? {
                return Ok(());
            }
            let length = ((rows.position().byte() - start.byte()) as usize).saturating_sub(blank);
            if memchr::memchr(b'\n', row.as_slice().as_bytes()).is_some()
                && (row.as_slice().ends_with(LAST_ROW)
                    || has_run_on(&row, &held.make_contiguous()[..length], delimiter, width))
            {
                break line;
            }
            held.drain(..length);
            if row.as_slice() != &LAST_ROW[1..] {
                visit(Some(&row), line);
            }
        };
        visit(None, broken_line);
        drop(rows);
        let mut rest = held.into_inner();
        rest.drain(
            ..rest
                .iter()
                .position(|&byte| byte == b'\n')
                .map_or(rest.len(), |end| end + 1),
        );
        rest.append(&mut again);
        (again, lines_before) = (rest, broken_line);
    }
    Err(Unread::Broken(format!(
        "more than {MOST_RECOVERIES} rows open a quote and never close it"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Vec<String> {
        let mut rows = Vec::new();
        let cells = |row: &StringRecord| row.iter().collect::<Vec<_>>().join("|");
        each_row(text.as_bytes(), b',', 2, |row, line| {
            rows.push(format!("{line} {}", row.map_or("?".into(), cells)))
        })
        .unwrap();
        rows
    }

    #[test]
    fn an_open_quote_costs_its_own_row_and_lines_are_counted_truly() {
        for end in ["\n", "\r\n"] {
            let read = |text: &str| rows(&text.replace('\n', end));
            assert_eq!(
                read("a,b\n\n1,\"x\n2,y\n3,z"),
                ["1 a|b", "3 ?", "4 2|y", "5 3|z"]
            );
            assert_eq!(read("1,\"x\n2,y\n3,\"z\"\n"), ["1 ?", "2 2|y", "3 3|z"]);
            assert_eq!(
                read("1,\"x\ny, \"\"z\"\"\"\n2,w\n"),
                [format!("1 1|x{end}y, \"z\""), "3 2|w".into()]
            );
        }
    }
}
