//! The `search` command.

use std::cell::RefCell;
use std::io::Write;

use pressbox_archive::{self as archive, Writer};
use pressbox_index::Snapshot;
use pressbox_query::Turn;
use pressbox_search::answer::{Answer, Note, Page, Shape, wording};
use pressbox_search::engine::Engine;
use pressbox_show::json::{self, Quotes};
use pressbox_show::{markdown, printable, sheet};

use super::args::{Common, Format, Search};
use super::error::{Error, Result};
use super::memory::Thrift;
use super::progress::Bar;
use super::spool::Spool;
use super::text::Printer;
use super::{Status, index, warn};

const USUAL_LIMIT: usize = 20;

/// Prints one answer.
pub(super) fn answer(
    snapshot: &Snapshot,
    turn: &mut Option<Turn>,
    question: &str,
    common: &Common,
    quotes: Quotes,
    out: &mut dyn Write,
) -> Result<Status> {
    let format = common.format.unwrap_or_default();
    let engine = match format {
        Format::Json => Engine::new(snapshot),
        _ => Engine::new(snapshot).without_conditions(),
    };
    let answer = engine.ask_after(
        turn,
        question,
        Page::first(common.limit.unwrap_or(USUAL_LIMIT)),
    )?;
    match format {
        Format::Json => json::write(&engine, &answer, quotes, out)?,
        Format::Markdown => markdown::write(&engine, &answer, out)?,
        Format::Csv => tell_beside_csv(&answer, &sheet::write(&engine, &answer, out)?),
        _ => Printer::new(&answer, (quotes == Quotes::InContext).then_some(&engine))
            .print(&engine, out)?,
    }
    Ok(if answer.is_answered() {
        Status::Answered
    } else {
        Status::Unanswered
    })
}

fn tell_beside_csv(answer: &Answer, notes: &[Note]) {
    let (shown, all) = answer.extent();
    if shown < all && !matches!(answer.shape, Shape::Count | Shape::YesNo | Shape::Names) {
        warn(&format!(
            "{} of {all} left out; --limit 0 lists all",
            wording::counted((all - shown) as i64, "row")
        ));
    }
    if !answer.exact
        && matches!(
            answer.shape,
            Shape::Events | Shape::Matches | Shape::Table | Shape::Names
        )
    {
        warn(&format!("not exact: {}", printable(&answer.text)));
    }
    notes
        .iter()
        .for_each(|note| warn(&format!("note: {}", printable(&note.to_string()))));
}

/// Answers saved queries, one a line.
fn answer_saved(
    snapshot: &Snapshot,
    saved: &str,
    common: &Common,
    quotes: Quotes,
    out: &mut dyn Write,
) -> Result<Status> {
    let (mut status, mut gap) = (Status::Answered, "");
    for (number, line) in saved.trim_start_matches('\u{feff}').lines().enumerate() {
        let question = line.split(" # ").next().unwrap_or_default().trim();
        if question.is_empty() || question.starts_with('#') {
            continue;
        }
        match common.format.unwrap_or_default() {
            Format::Text => writeln!(out, "{gap}> {}", printable(question))?,
            Format::Markdown => writeln!(out, "{gap}## {}\n", markdown::escaped(question))?,
            _ => {}
        }
        gap = "\n";
        status = status.max(
            match answer(snapshot, &mut None, question, common, quotes, out) {
                Err(mistake) if mistake.is_in_query() => {
                    warn(&format!("line {}: {mistake}", number + 1));
                    Status::Failed
                }
                answered => answered?,
            },
        );
    }
    Ok(status)
}

pub(super) fn search(common: &Common, search: &Search, out: &mut dyn Write) -> Result<Status> {
    let saved = search
        .file
        .as_ref()
        .map(|path| std::fs::read_to_string(path).map_err(Error::file(path)))
        .transpose()?;
    let quotes = if search.context {
        Quotes::InContext
    } else {
        Quotes::Bare
    };
    let _thrift = (common.limit == Some(0)).then(Thrift::begin);
    let spool = RefCell::new(Spool::new(out));
    let answer_all = |snapshot: &Snapshot| {
        let out = &mut *spool.borrow_mut();
        out.start_again()?;
        match &saved {
            Some(saved) => answer_saved(snapshot, saved, common, quotes, out),
            None => {
                let mut turn = Engine::new(snapshot).turn_after(&search.after)?;
                answer(
                    snapshot,
                    &mut turn,
                    &search.query.join(" "),
                    common,
                    quotes,
                    out,
                )
            }
        }
    };

    let options = search.reading.options()?;
    let status = if search.from.is_empty() {
        if options != Default::default() {
            return Err(Error::Usage(
                "flags such as --season describe files for --from; to filter, write season:2015-16 in the query".into(),
            ));
        }
        archive::reading(&common.index, &Bar::default(), answer_all)?
    } else {
        let bar = Bar::default();
        let mut writer = Writer::in_memory(&bar)?;
        let summary = writer.add(&search.from, &options)?;
        let read = index::warn_of_errors(&summary);
        if summary.files == 0 {
            return Err(Error::Usage("--from found no reports to search".into()));
        }
        let snapshot = writer.finish()?;
        drop(bar);
        answer_all(&snapshot)?.max(read)
    };
    spool.into_inner().release()?;
    Ok(status)
}
