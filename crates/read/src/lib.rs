//! Which reports are in these bytes? [`read`] answers with a `Report` for each match or article in a file, whether that is
//! text, a web page, a table, JSON, a workbook, a document, an e-mail or a zip of those.
//!
//! It never knows how events are worded: commentary and prose are passed on as text.
//!
//! Invariants:
//!
//! - A format is known by its content, never by the file's extension.
//! - A part that cannot be read goes to the sink as an error with its place, and the rest of the file is still read.
//! - A column is read only if its cells fit, and its heading says nothing else. A table that can be read in two ways is refused.
//! - Tables and JSON are streamed, and one report holds at most [`REPORT_LIMIT`] bytes.

mod arrays;
mod body;
mod cells;
mod club;
mod columns;
mod credits;
mod crosstable;
mod dates;
mod days;
mod decode;
mod delimited;
mod ditto;
mod documents;
mod embedded;
mod espn;
mod feeds;
mod file_name;
mod flat;
mod football_txt;
mod goal_lists;
mod halves;
mod headings;
mod html;
mod inference;
mod json;
mod kinds;
mod layouts;
mod lists;
mod literals;
mod markdown;
mod news;
mod omissions;
mod openfootball;
mod options;
mod outcome;
mod pairing;
mod parts;
mod pieces;
mod record;
mod remarks;
mod results;
mod rows;
mod scorers;
mod seasons;
mod services;
mod statsbomb;
mod stories;
mod supply;
mod survey;
mod table;
mod team_ids;
mod team_list;
mod text;
mod unheaded;
mod vendors;
mod wikipedia;
mod words;
mod wrappers;
mod wrapping;
mod written;

use std::cell::Cell;
use std::io::{self, BufRead, Cursor, Read, Seek};

pub use decode::is_utf8;
pub use documents::open_documents_apart;
use documents::{Document, Sheet};
pub use options::ReadOptions;
use pressbox_core::names::clean;
use pressbox_core::report::Report;
pub use seasons::{FixtureList, Seasons};
use supply::Supply;
use table::Table;
pub use team_list::{listed_teams, may_list_teams, uses_listed_teams};

/// The most text that one report may hold, however far its gzip expands.
pub const REPORT_LIMIT: usize = 16 << 20;

/// Why a whole file gave nothing.
#[derive(Debug, thiserror::Error)]
pub enum Unread {
    #[error("{0}")]
    NotAReport(&'static str),
    #[error("{0}")]
    Broken(String),
}

impl From<io::Error> for Unread {
    fn from(error: io::Error) -> Unread {
        Unread::Broken(error.to_string())
    }
}

fn too_large() -> String {
    format!("one report may hold {} MiB at most", REPORT_LIMIT >> 20)
}

/// A file that an archive already holds is never refused for its sense, so that it answers as it did.
#[derive(Clone, Copy, PartialEq)]
pub enum Scrutiny {
    New,
    Stored,
}

/// How a file, or a sheet of it, was read.
#[derive(Debug, Default)]
pub struct Format {
    pub layout: String,
    /// Each field, with the columns that it is from.
    pub used: Vec<(&'static str, Vec<String>)>,
    pub ignored: Vec<String>,
    /// What was worked out, and what was left out, for the user to see.
    pub notes: Vec<String>,
}

impl Format {
    fn named(layout: &str) -> Format {
        Format {
            layout: layout.into(),
            ..Format::default()
        }
    }

    /// As the format of one part of a file.
    fn within(self, part: &str) -> Format {
        Format {
            layout: format!("{part}: {}", self.layout),
            ..self
        }
    }
}

/// Takes each report, or the place and cause of a part that could not be read.
pub type Sink<'a> = &'a mut dyn FnMut(Result<Report, String>);

/// A file's bytes, which can be read again from the start.
pub trait Bytes: Read + Seek {}
impl<T: Read + Seek> Bytes for T {}

/// How one file is read, which may lie within another.
#[derive(Clone, Copy)]
struct Reading<'a> {
    source: &'a str,
    options: &'a ReadOptions,
    scrutiny: Scrutiny,
    /// How many zips and e-mails it lies within.
    depth: usize,
    /// The bytes that all of those have given so far.
    unpacked: &'a Cell<u64>,
}

impl Reading<'_> {
    fn file(&self) -> &str {
        let mut steps = self.source.rsplit(std::path::is_separator);
        steps.next().unwrap_or_default()
    }
}

/// Reads every report in a file.
pub fn read(
    bytes: &mut dyn Bytes,
    source: &str,
    options: &ReadOptions,
    scrutiny: Scrutiny,
    sink: Sink,
) -> Result<Vec<Format>, Unread> {
    let reading = Reading {
        source,
        options,
        scrutiny,
        depth: 0,
        unpacked: &Cell::new(0),
    };
    read_file(bytes, &reading, &mut |report| {
        sink(report.map(|mut report| {
            report.origin.source = source.into();
            report.origin.citation.id = report.id();
            report
        }));
    })
}

fn read_file(bytes: &mut dyn Bytes, reading: &Reading, sink: Sink) -> Result<Vec<Format>, Unread> {
    let reading = &Reading {
        options: &reading.options.for_file(reading.source),
        ..*reading
    };
    let (options, scrutiny) = (reading.options, reading.scrutiny);
    let document = match documents::open(bytes, scrutiny)? {
        // Each part has a name of its own to supply facts.
        Some(Document::Parts(parts)) => return parts::read(parts, reading, sink),
        other => other,
    };
    let mut supply = Supply::new(reading.source, options, sink)?;
    let sink = &mut |report| supply.take(report);
    let formats = match document {
        Some(Document::Sheets(sheets)) => read_sheets(&sheets, options, scrutiny, sink),
        Some(Document::Text(body)) => body.read(reading, sink),
        _ => {
            let options = &decode::as_declared(bytes, options)?;
            read_written(
                bytes,
                &Reading {
                    options,
                    ..*reading
                },
                sink,
            )
        }
    };
    supply.flush();
    formats
}

/// Reads a file whose bytes are text.
fn read_written(
    bytes: &mut dyn Bytes,
    reading: &Reading,
    sink: Sink,
) -> Result<Vec<Format>, Unread> {
    let (file, options, scrutiny) = (reading.file(), reading.options, reading.scrutiny);
    let head = decode::head(bytes, options)?;
    let start = head.trim_start();
    let format = if start.is_empty() {
        return Err(Unread::NotAReport("the file is empty"));
    } else if json::starts(start) {
        match arrays::read(bytes, start, reading, sink)? {
            Some(format) => format,
            None => json::read(bytes, &head, file, options, scrutiny, sink)?,
        }
    } else if let Some(why) = vendors::of_markup(start).filter(|_| scrutiny == Scrutiny::New) {
        return Err(why);
    } else if html::starts(start) {
        return html::read(&whole(decode::open(bytes, options)?)?, reading, sink);
    } else if let Some(format) = embedded::read(bytes, &head, reading, sink)? {
        format
    } else if let Some(table) = (!football_txt::starts(start) && !markdown::has_table(start))
        .then(|| Table::find(&head, file, options, scrutiny))
        .transpose()?
        .flatten()
    {
        table.read(bytes, options, sink)?
    } else {
        let text = whole(decode::open(bytes, options)?)?;
        let text = clean(&text);
        if markdown::is_marked(&text) && !text::has_layout(&text) {
            return markdown::read(&text, reading, sink);
        }
        text::read(&text, reading, sink)?
    };
    Ok(vec![format])
}

/// Each sheet is a table of its own, and one that is refused costs no other. Hidden sheets hold old copies and
/// workings, so they are read only if no other sheet has a table.
fn read_sheets(
    sheets: &[Sheet],
    options: &ReadOptions,
    scrutiny: Scrutiny,
    sink: Sink,
) -> Result<Vec<Format>, Unread> {
    let options = &options.decoded();
    let (mut formats, mut tables) = (Vec::new(), 0);
    let (hidden, shown): (Vec<_>, Vec<_>) = sheets.iter().partition(|sheet| sheet.is_hidden);
    let mut shown_tables = 0;
    for Sheet {
        name,
        csv: text,
        is_hidden,
    } in shown.into_iter().chain(hidden)
    {
        if *is_hidden && shown_tables > 0 {
            let hidden = format!("sheet {name}: hidden, so not read");
            formats.push(Format {
                notes: vec![hidden.clone()],
                ..Format::named(&hidden)
            });
            continue;
        }
        let sink = &mut |report: Result<Report, String>| {
            sink(report.map_err(|cause| format!("sheet {name}: {cause}")))
        };
        let bytes = &mut Cursor::new(text);
        let table = Table::find(&decode::head(bytes, options)?, name, options, scrutiny);
        tables += usize::from(!matches!(table, Ok(None)));
        shown_tables += usize::from(!is_hidden && matches!(table, Ok(Some(_))));
        let format = match table.and_then(|table| {
            table
                .map(|table| table.read(bytes, options, sink))
                .transpose()
        }) {
            Ok(format) => format.unwrap_or(Format::named("not a table, so not read")),
            Err(cause) => {
                sink(Err(cause.to_string()));
                Format::named("refused")
            }
        };
        formats.push(Format {
            layout: format!("sheet {name}: {}", format.layout),
            ..format
        });
    }
    (tables > 0)
        .then_some(formats)
        .ok_or(Unread::NotAReport("no sheet of the workbook holds a table"))
}

/// All of a file that is one report.
fn whole(input: impl BufRead) -> Result<String, Unread> {
    let mut bytes = Vec::new();
    input
        .take(REPORT_LIMIT as u64 + 1)
        .read_to_end(&mut bytes)?;
    String::from_utf8(bytes)
        .ok()
        .filter(|text| text.len() <= REPORT_LIMIT)
        .ok_or_else(|| Unread::Broken(too_large()))
}
