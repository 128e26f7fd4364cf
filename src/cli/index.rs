//! The `index` and `rebuild` commands, and their account of what was read.

use std::io::Write;
use std::path::PathBuf;

use pressbox_archive::{Change, Difference, Summary, Writer};
use pressbox_index::Snapshot;
use pressbox_read::ReadOptions;
use pressbox_search::answer::wording::{counted, list};
use pressbox_show::printable;
use serde_json::{Value, json};

use super::args::{Common, Rebuild};
use super::error::Result;
use super::progress::Bar;
use super::status::{Holdings, Outcomes};
use super::{Status, doubts, warn, write_result};

const SKIPS_NAMED: usize = 10;
const NOTES_SHOWN: usize = 20;
const MOVES_NAMED: usize = 10;
const MATCHES_NAMED: usize = 3;

pub(super) fn index(
    common: &Common,
    paths: &[PathBuf],
    options: &ReadOptions,
    out: &mut dyn Write,
) -> Result<Status> {
    let bar = Bar::default();
    let mut writer = Writer::create(&common.index, &bar)?;
    let summary = writer.add(paths, options)?;
    let snapshot = writer.finish()?;
    drop(bar);
    summarise(common, &summary, &snapshot, out)
}

pub(super) fn rebuild(common: &Common, rebuild: &Rebuild, out: &mut dyn Write) -> Result<Status> {
    let bar = Bar::default();
    let open = if rebuild.force {
        Writer::force
    } else {
        Writer::open
    };
    let mut writer = open(&common.index, &bar)?;
    let summary = writer.read_again()?;
    let snapshot = writer.finish()?;
    drop(bar);
    summarise(common, &summary, &snapshot, out)
}

pub(super) fn warn_of_errors(summary: &Summary) -> Status {
    summary
        .errors
        .iter()
        .for_each(|(file, cause)| warn(&format!("{}: {}", printable(file), printable(cause))));
    if summary.errors.is_empty() {
        Status::Answered
    } else {
        Status::Failed
    }
}

fn summarise(
    common: &Common,
    summary: &Summary,
    snapshot: &Snapshot,
    out: &mut dyn Write,
) -> Result<Status> {
    let status = warn_of_errors(summary);
    let (holdings, doubts) = (Holdings::of(snapshot), doubts::count(snapshot));
    let advice = if doubts == [0; 3] {
        ""
    } else {
        "; `pressbox doubts` lists them"
    };
    let mut lines = what_was_read(summary);
    lines.extend(what_changed(&summary.changes));
    lines.push(holdings.to_string());
    lines.push(format!("It has {}{advice}.", doubts::summary(doubts)));
    let outcomes = Outcomes::of(snapshot);
    lines.extend(outcomes.lines());
    lines.extend(outcomes.remedy());

    let named = |list: &[(String, String)]| -> Value {
        list.iter()
            .map(|(file, cause)| json!({"source": file, "reason": cause}))
            .collect()
    };
    let result = json!({
        "files": summary.files, "unchanged": summary.unchanged, "reports": summary.reports, "articles": summary.articles,
        "lines": summary.lines, "lines_not_understood": summary.lines_not_understood,
        "skipped": named(&summary.skipped), "errors": named(&summary.errors), "notes": named(&summary.notes),
        "matches": holdings.matches, "events": holdings.events,
        "duplicates": doubts[0], "conflicts": doubts[1], "spellings": doubts[2],
        "reflagged": summary.reflagged, "kept_flags": summary.kept_flags, "changes": summary.changes, "made": outcomes.json(),
    });
    write_result(common, &result, &lines, out).map(|()| status)
}

fn count(count: usize, noun: &str) -> String {
    counted(count as i64, noun)
}

fn what_was_read(summary: &Summary) -> Vec<String> {
    let mut lines = vec![format!(
        "Read {} with {}.",
        count(summary.files, "file"),
        count(summary.reports, "report")
    )];
    let commentary = format!(
        " of commentary, {} not understood (kept as kind:other)",
        summary.lines_not_understood
    );
    let tallies = [
        (summary.lines, "line", commentary.as_str()),
        (
            summary.articles,
            "report",
            " of no match, kept as searchable text",
        ),
        (
            summary.stray_events,
            "event",
            " left out of all counts, since no row names both teams of the match",
        ),
        (
            summary.lineups,
            "line-up",
            " with no teams' names, which join any other report with the same id",
        ),
        (summary.unchanged, "file", " unchanged"),
        (summary.reflagged, "file", " read again with other flags"),
        (
            summary.kept_flags,
            "file",
            " with an earlier flag that a folder's does not replace; name a file to change it",
        ),
        (summary.errors.len(), "error", ", named above"),
    ];
    for (tally, noun, what) in tallies.into_iter().filter(|(tally, ..)| *tally > 0) {
        lines.push(format!("  {}{what}", count(tally, noun)));
    }
    for (file, note) in summary.notes.iter().take(NOTES_SHOWN) {
        lines.push(format!("  {file}: {note}"));
    }
    if let more @ 1.. = summary.notes.len().saturating_sub(NOTES_SHOWN) {
        lines.push(format!("  {more} more notes; --format json gives them all"));
    }
    for (file, why) in summary.skipped.iter().take(SKIPS_NAMED) {
        lines.push(format!("  skipped {file}: {why}"));
    }
    if let more @ 1.. = summary.skipped.len().saturating_sub(SKIPS_NAMED) {
        lines.push(format!(
            "  skipped {more} more; --format json names them all"
        ));
    }
    lines
}

/// Whatever bears on the answers is told in full. A folder's worth of moves is only counted.
fn what_changed(changes: &[Change]) -> Vec<String> {
    let mut moves = 0;
    let line = |change: &Change| match change {
        Change::SetAside { source, kept_as } => Some(format!(
            "  kept both: {source} is not the file that had that name, which is now {kept_as}; `pressbox remove` takes either"
        )),
        Change::Revised { source, difference } => {
            Some(format!("  revised {source}: {}", in_words(difference)))
        }
        Change::Moved { source, from } => {
            moves += 1;
            (moves <= MOVES_NAMED).then(|| format!("  moved {from} to {source}"))
        }
    };
    let mut lines: Vec<String> = changes.iter().filter_map(line).collect();
    if let more @ 1.. = moves.saturating_sub(MOVES_NAMED) {
        lines.push(format!("  moved {more} more; --format json names them all"));
    }
    lines
}

fn in_words(difference: &Difference) -> String {
    let mut parts = Vec::new();
    for (verb, titles) in [
        ("added", &difference.added),
        ("dropped", &difference.dropped),
    ] {
        let mut named: Vec<String> = titles.iter().take(MATCHES_NAMED).cloned().collect();
        named.extend(
            (titles.len() > named.len()).then(|| format!("{} more", titles.len() - MATCHES_NAMED)),
        );
        parts.extend(
            (!titles.is_empty())
                .then(|| format!("{verb} {} ({})", count(titles.len(), "match"), list(&named))),
        );
    }
    parts.extend(
        (difference.replaced > 0)
            .then(|| format!("replaced {}", count(difference.replaced, "report"))),
    );
    if parts.is_empty() {
        "the same matches".into()
    } else {
        parts.join("; ")
    }
}
