//! Bytes to reports. Formats are told apart by content, never by a file's name.

mod columns;
mod decode;
mod espn;
mod feeds;
mod html;
mod json;
mod options;
mod record;
mod report;
mod rows;
mod table;

use std::io::{self, BufRead, Read, Seek};

pub(crate) use options::ReadOptions;
pub(crate) use report::{Authority, Line, Listed, Pages, Report};

use crate::model::Origin;
use crate::names::clean;

/// The most text that one report may hold, however far its gzip expands.
pub(crate) const REPORT_LIMIT: usize = 16 << 20;

/// Why a whole file gave nothing.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unread {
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

/// Takes each report, or the place and cause of a part that could not be read.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Result<Report, String>);

/// A file's bytes, which can be read again from the start.
pub(crate) trait Bytes: Read + Seek {}
impl<T: Read + Seek> Bytes for T {}

/// Reads every report in a file.
pub(crate) fn read(
    bytes: &mut dyn Bytes,
    source: &str,
    options: &ReadOptions,
    sink: Sink,
) -> Result<(), Unread> {
    let supplied = options.supplied(source).map_err(Unread::Broken)?;
    let mut supply = |report: Result<Report, String>| {
        sink(report.map(|mut report| {
            report.origin = Origin {
                source: source.into(),
                record: report.origin.record.take(),
            };
            report.supply(&supplied);
            report
        }));
    };
    let head = decode::head(bytes, options)?;
    let start = head.trim_start();
    if start.is_empty() {
        return Err(Unread::NotAReport("the file is empty"));
    }
    if json::starts(start) {
        return json::read(bytes, &head, options, &mut supply);
    }
    let is_html = html::starts(start);
    if let Some(mut layout) = (!is_html)
        .then(|| table::Layout::find(&head, options))
        .transpose()?
        .flatten()
    {
        let file = source
            .rsplit(std::path::is_separator)
            .next()
            .unwrap_or_default();
        layout.columns.tells_of_shootouts |= file.to_lowercase().contains("shoot");
        return table::read(bytes, &layout, options, &mut supply);
    }
    let text = whole(decode::open(bytes, options)?)?;
    supply(Ok(if is_html {
        html::read(&text)?
    } else {
        Report {
            text: clean(&text).into(),
            ..Report::default()
        }
    }));
    Ok(())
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
