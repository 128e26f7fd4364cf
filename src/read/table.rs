//! CSV and TSV, streamed.

use std::cell::Cell;
use std::io::{self, Read};

use csv::StringRecord;

use super::columns::{Cells, Column, Columns};
use super::rows::Rows;
use super::{Bytes, REPORT_LIMIT, ReadOptions, Sink, Unread, decode, too_large};
use crate::model::{Date, DateOrder, Reading};

/// How many rows of titles and blanks may stand above the header.
const HEADER_WITHIN: usize = 12;

pub(super) struct Layout {
    delimiter: u8,
    header_row: usize,
    header: StringRecord,
    pub columns: Columns,
}

fn reader<R: Read>(input: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(input)
}

impl Layout {
    /// Looks for a header. `None` means that the text is not a table.
    pub fn find(head: &str, options: &ReadOptions) -> Result<Option<Layout>, Unread> {
        let mut best: Option<Layout> = None;
        for delimiter in *b",;\t|" {
            let rows: Vec<_> = reader(head.as_bytes(), delimiter)
                .into_records()
                .take(HEADER_WITHIN + 3)
                .map_while(Result::ok)
                .collect();
            for (header_row, header) in rows.iter().take(HEADER_WITHIN).enumerate() {
                if header.iter().any(|heading| heading.len() > 60)
                    || header.len() == 1 && header_row > 0
                {
                    continue;
                }
                let columns = Columns::find(header.iter(), options);
                let regular = rows.len() > header_row + 1
                    && rows[header_row..]
                        .iter()
                        .take(4)
                        .all(|row| row.len() == header.len());
                let identifiers = header.len() > 2
                    && header
                        .iter()
                        .all(|heading| !heading.contains(' ') && !heading.is_empty());
                let is_header = match header.len() {
                    1 => {
                        columns.has(Column::Text)
                            && (!options.map.is_empty() || header[0].eq_ignore_ascii_case("text"))
                    }
                    _ => {
                        columns.is_usable()
                            || regular && (columns.known() > 1 || identifiers && header_row == 0)
                    }
                };
                if is_header
                    && best
                        .as_ref()
                        .is_none_or(|best| best.columns.known() < columns.known())
                {
                    best = Some(Layout {
                        delimiter,
                        header_row,
                        header: header.clone(),
                        columns,
                    });
                }
            }
        }
        match best {
            Some(layout) if !layout.columns.is_usable() => Err(Unread::Broken(format!(
                "no column holds text, scorers or teams; name one, as in --map text=COLUMN (the columns are {})",
                layout.header.iter().collect::<Vec<_>>().join(", ")
            ))),
            layout => Ok(layout),
        }
    }

    /// Visits each row below the header, with its line number. Returns the line of a quote that is never closed.
    fn each_row(
        &self,
        bytes: &mut dyn Bytes,
        options: &ReadOptions,
        mut visit: impl FnMut(&StringRecord, u64),
    ) -> Result<Option<u64>, Unread> {
        // The reader closes an open quote at the end without a word. Then this last row is part of that cell.
        const LAST_ROW: &str = "\n\u{4}";
        let allowance = Cell::new(REPORT_LIMIT);
        let input = decode::open(bytes, options)?.chain(LAST_ROW.as_bytes());
        let mut rows = reader(
            Metered {
                input,
                allowance: &allowance,
            },
            self.delimiter,
        );
        let mut row = StringRecord::new();
        for number in 0.. {
            allowance.set(REPORT_LIMIT);
            if !rows
                .read_record(&mut row)
                .map_err(|error| Unread::Broken(error.to_string()))?
            {
                break;
            }
            let line = row.position().map_or(0, csv::Position::line);
            if row.as_slice().ends_with(LAST_ROW) {
                return Ok(Some(line));
            }
            if number > self.header_row
                && row != self.header
                && row.as_slice() != &LAST_ROW[1..]
                && row.iter().any(|cell| !cell.trim().is_empty())
            {
                visit(&row, line);
            }
        }
        Ok(None)
    }
}

/// Learns from a whole column of dates whether the day or the month comes first.
#[derive(Default)]
pub(super) struct DateColumn {
    orders: Vec<DateOrder>,
    doubtful: Option<String>,
}

impl DateColumn {
    pub fn see(&mut self, cell: &str) {
        match Date::read(cell) {
            Some(Reading::Ordered(_, order)) if !self.orders.contains(&order) => {
                self.orders.push(order)
            }
            Some(Reading::Either(..)) if self.doubtful.is_none() => {
                self.doubtful = Some(cell.into())
            }
            _ => {}
        }
    }

    pub fn order(self) -> Result<Option<DateOrder>, Unread> {
        let order = (self.orders.len() == 1).then(|| self.orders[0]);
        self.doubtful
            .map(|cell| ReadOptions::date(&cell, order))
            .transpose()
            .map_err(Unread::Broken)?;
        Ok(order)
    }
}

pub(super) fn read(
    bytes: &mut dyn Bytes,
    layout: &Layout,
    options: &ReadOptions,
    sink: Sink,
) -> Result<(), Unread> {
    let columns = &layout.columns;
    let mut dates = DateColumn::default();
    if let (None, Some(place)) = (options.date_order, columns.place(Column::Date)) {
        layout.each_row(bytes, options, |row, _| {
            dates.see(row.get(place).unwrap_or_default())
        })?;
    }
    let mut rows = Rows::new(sink, options.date_order.or(dates.order()?));
    let delimiter = char::from(layout.delimiter).to_string();
    let unclosed = layout.each_row(bytes, options, |row, line| {
        let cells = Cells {
            columns,
            cell: &|place| row.get(place),
        };
        let width = layout.header.len();
        let ragged = row.iter().skip(width).any(|cell| !cell.trim().is_empty())
            || row.len() < width && cells.get(Column::Text).is_none() && columns.has(Column::Text);
        let pushed = match ragged {
            true => Err(format!(
                "the row has {} cells and the header has {width}",
                row.len()
            )),
            false => rows.push(&cells, &|| row.iter().collect::<Vec<_>>().join(&delimiter)),
        };
        if let Err(cause) = pushed {
            rows.emit(Err(format!("line {line}: {cause}")));
        }
    })?;
    if let Some(line) = unclosed {
        rows.emit(Err(format!(
            "line {line}: a quote is opened and never closed, so the rest of the file was not read"
        )));
    }
    rows.flush();
    Ok(())
}

/// Fails when one row or value takes more than its allowance, so that an unclosed quote cannot fill memory.
pub(super) struct Metered<'a, R> {
    pub input: R,
    pub allowance: &'a Cell<usize>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let read = self.input.read(out)?;
        self.allowance.set(
            self.allowance
                .get()
                .checked_sub(read)
                .ok_or_else(|| io::Error::other(too_large()))?,
        );
        Ok(read)
    }
}
