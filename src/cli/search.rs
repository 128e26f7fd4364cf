//! The `search` command.

use std::io::Write;

use super::args::{Common, Format, Search};
use super::progress::Bar;
use super::text::{self, Printer};
use super::{Status, complain, sheet, upkeep};
use crate::answer::Page;
use crate::archive::{self, Keeper};
use crate::engine::Engine;
use crate::error::{Fault, Result};
use crate::index::Snapshot;
use crate::query::Turn;

const USUAL_LIMIT: usize = 20;

/// One answer, as it is to be printed.
pub(super) fn answer(
    snapshot: &Snapshot,
    turn: &mut Option<Turn>,
    question: &str,
    common: &Common,
    context: bool,
) -> Result<(Vec<u8>, Status)> {
    let engine = Engine::new(snapshot);
    let answer = engine.ask_after(
        turn,
        question,
        Page::first(common.limit.unwrap_or(USUAL_LIMIT)),
    )?;
    let mut out = Vec::new();
    match common.format.unwrap_or_default() {
        Format::Text => out.extend(
            Printer::new(&answer, context.then_some(&engine))
                .print()
                .bytes(),
        ),
        Format::Csv => sheet::answer_csv(&answer, &mut out)?,
        Format::Json if context => writeln!(
            out,
            "{}",
            text::json_line(&engine.json_with_context(&answer))
        )?,
        Format::Json => writeln!(out, "{}", text::json_line(&answer.json()))?,
    }
    Ok((
        out,
        if answer.is_answered() {
            Status::Answered
        } else {
            Status::Unanswered
        },
    ))
}

pub(super) fn search(common: &Common, search: &Search, out: &mut dyn Write) -> Result<Status> {
    let saved = search
        .file
        .as_ref()
        .map(|path| std::fs::read_to_string(path).map_err(Fault::file(path)))
        .transpose()?;
    let answer_all = |snapshot: &Snapshot| {
        let Some(saved) = &saved else {
            let mut turn = Engine::new(snapshot).turn_after(&search.after)?;
            return answer(
                snapshot,
                &mut turn,
                &search.query.join(" "),
                common,
                search.context,
            );
        };
        let (mut printed, mut status) = (Vec::new(), Status::Answered);
        for (number, line) in saved.trim_start_matches('\u{feff}').lines().enumerate() {
            let question = line.split(" # ").next().unwrap_or_default().trim();
            if question.is_empty() || question.starts_with('#') {
                continue;
            }
            if common.format.unwrap_or_default() == Format::Text {
                writeln!(
                    printed,
                    "{}> {}",
                    if printed.is_empty() { "" } else { "\n" },
                    text::printable(question)
                )?;
            }
            let (bytes, own) = match answer(snapshot, &mut None, question, common, search.context) {
                Err(Fault::Syntax(mistake)) => {
                    complain(&format!("line {}: {mistake}", number + 1));
                    (Vec::new(), Status::Failed)
                }
                answered => answered?,
            };
            printed.extend(bytes);
            status = status.max(own);
        }
        Ok((printed, status))
    };
    let (bar, options) = (Bar::default(), search.reading.options()?);
    let (printed, status) = if search.from.is_empty() {
        if options != Default::default() {
            return Err(Fault::Usage(
                "flags such as --season describe files for --from; to filter, write season:2015-16 in the query".into(),
            ));
        }
        archive::reading(&common.index, &bar, answer_all)?
    } else {
        let mut keeper = Keeper::in_memory(&bar)?;
        let tally = keeper.add(&search.from, &options)?;
        let read = upkeep::complain_of(&tally);
        if tally.files == 0 {
            return Err(Fault::Usage("--from found no reports to search".into()));
        }
        answer_all(&keeper.finish()?).map(|(printed, status)| (printed, status.max(read)))?
    };
    drop(bar);
    out.write_all(&printed)?;
    Ok(status)
}
