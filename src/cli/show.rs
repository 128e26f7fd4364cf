//! The `show` command: one report, match or event.

use std::io::Write;

use pressbox_archive as archive;
use pressbox_core::model::ReportId;
use pressbox_index::Snapshot;
use pressbox_search::answer::{Answer, Highlighter};
use pressbox_search::engine::Engine;
use pressbox_show::report::WholeReport;
use pressbox_show::{json_line, markdown, sheet};

use super::args::{Common, Format};
use super::error::Result;
use super::progress::Bar;
use super::text::{self, Ink, Printer};
use super::{Status, pager, warn};

pub(super) fn show(
    common: &Common,
    id: &str,
    search: Option<&str>,
    out: &mut dyn Write,
) -> Result<Status> {
    let status = show_if_held(common, id, search, out)?;
    if status == Status::Unanswered {
        warn(&format!(
            "no report, match or event has the id `{id}`; a search gives a report's beside its quotes, and the others with --format json"
        ));
    }
    Ok(status)
}

pub(super) fn show_if_held(
    common: &Common,
    id: &str,
    search: Option<&str>,
    out: &mut dyn Write,
) -> Result<Status> {
    // An id may be copied with the brackets that it is printed in.
    let id = id.trim().trim_matches(['[', ']']);
    let page = archive::reading(&common.index, &Bar::default(), |snapshot| {
        page(snapshot, common, id, search)
    })?;
    let Some(page) = page else {
        return Ok(Status::Unanswered);
    };
    match common.format.unwrap_or_default() {
        Format::Text => pager::write(&page, out)?,
        _ => out.write_all(&page)?,
    }
    Ok(Status::Answered)
}

fn page(
    snapshot: &Snapshot,
    common: &Common,
    id: &str,
    search: Option<&str>,
) -> Result<Option<Vec<u8>>> {
    let (engine, format) = (Engine::new(snapshot), common.format.unwrap_or_default());
    let marks = engine.highlighter(search.unwrap_or_default());
    let mut page = Vec::new();
    let held = ReportId::parse(id).map(|id| engine.report_by_id(id));
    if let Some(held) = held.transpose()?.flatten() {
        let Some(report) = archive::stored_report(&common.index, &held.origin)? else {
            return Ok(None);
        };
        write_report(&WholeReport { held, report }, format, marks, &mut page)?;
    } else if let Some(answer) = engine.answer_by_id(id) {
        write_answer(&engine, &answer, format, marks, &mut page)?;
    } else {
        engine.intact()?;
        return Ok(None);
    }
    Ok(Some(page))
}

fn write_report(
    whole: &WholeReport,
    format: Format,
    marks: Highlighter,
    out: &mut dyn Write,
) -> Result<()> {
    match format {
        Format::Json => writeln!(out, "{}", json_line(&whole.json()))?,
        Format::Csv => sheet::object(&whole.json(), out)?,
        Format::Markdown => whole.write_markdown(&marks, out)?,
        _ => text::write_report(whole, &Ink::marking(marks), out)?,
    }
    Ok(())
}

fn write_answer<'a>(
    engine: &'a Engine<'a>,
    answer: &'a Answer,
    format: Format,
    marks: Highlighter,
    out: &mut dyn Write,
) -> Result<()> {
    match format {
        Format::Json => {
            for game in &answer.matches {
                writeln!(out, "{}", json_line(&game.whole_json()))?;
            }
            for cited in &answer.events {
                writeln!(out, "{}", json_line(cited))?;
            }
        }
        Format::Csv => _ = sheet::write(engine, answer, out)?,
        Format::Markdown => markdown::write(engine, answer, out)?,
        _ => Printer::new(answer, Some(engine))
            .with_ink(Ink::marking(marks))
            .print(engine, out)?,
    }
    Ok(())
}
