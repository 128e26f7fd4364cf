//! `index --dry-run`: how each file would be read.

use std::io::Write;
use std::path::PathBuf;

use pressbox_archive::{self as archive, DryRun};
use pressbox_read::ReadOptions;
use pressbox_search::answer::wording::{counted, source};
use pressbox_search::answer::{ListedReport, Page};
use pressbox_show::json_line;
use serde_json::{Value, json};

use super::args::{Common, Format};
use super::error::{Error, Result};
use super::{Status, write_lines};

pub(super) fn dry_run(
    common: &Common,
    paths: &[PathBuf],
    options: &ReadOptions,
    out: &mut dyn Write,
) -> Result<Status> {
    let mut status = Status::Answered;
    let most_listed = common.limit.map_or(0, |limit| Page::first(limit).limit);
    for file in archive::dry_run(&common.index, paths, options, most_listed) {
        match common.format.unwrap_or_default() {
            Format::Json => writeln!(out, "{}", json_line(&as_json(&file)))?,
            Format::Csv => return Err(Error::Usage("--dry-run prints text or json".into())),
            format => write_lines(&lines(&file), format, out)?,
        }
        if !file.errors.is_empty() {
            status = Status::Failed;
        }
    }
    Ok(status)
}

fn listed(file: &DryRun) -> impl Iterator<Item = ListedReport> {
    let reports = file.listed.iter().cloned();
    reports.map(|(origin, matches)| ListedReport::new(origin, matches))
}

fn as_json(file: &DryRun) -> Value {
    let format = |format: &pressbox_read::Format| json!({"layout": format.layout, "used": Value::from_iter(format.used.iter().cloned()), "ignored": format.ignored, "notes": format.notes});
    json!({
        "source": file.source, "layouts": file.formats.iter().map(format).collect::<Value>(), "reports": file.reports,
        "first_matches": file.first_matches.iter().map(|game| game.brief_json()).collect::<Vec<_>>(),
        "listed": listed(file).map(|report| report.json()).collect::<Value>(),
        "skipped": file.skipped, "errors": file.errors,
    })
}

fn lines(file: &DryRun) -> Vec<String> {
    let mut lines = vec![file.source.clone()];
    let mut add = |label: &str, text: String| {
        lines.extend((!text.is_empty()).then(|| format!("  {label:8} {text}")))
    };
    for format in &file.formats {
        let used = |(field, columns): &(&str, Vec<String>)| match &columns[..] {
            [] => format!("{field} (from the layout)"),
            columns => format!("{field}={}", columns.join("+")),
        };
        add("layout", format.layout.clone());
        add(
            "used",
            format.used.iter().map(used).collect::<Vec<_>>().join(", "),
        );
        add("ignored", format.ignored.join(", "));
        format
            .notes
            .iter()
            .for_each(|note| add("note", note.clone()));
    }
    if !file.formats.is_empty() {
        add("holds", counted(file.reports as i64, "report"));
    }
    for report in listed(file) {
        let origin = &report.origin;
        add(
            "report",
            format!(
                "{}  {}: {}",
                origin.citation.id,
                source(origin),
                report.outcome()
            ),
        );
    }
    for game in file.first_matches.iter().filter(|_| file.listed.is_empty()) {
        let fixture = &game.fixture;
        let date = fixture
            .date
            .map_or("no date".into(), |date| date.to_string());
        let competition = fixture
            .competition
            .as_ref()
            .map(|name| format!(", {name}"))
            .unwrap_or_default();
        add(
            "match",
            format!(
                "{fixture}, {date}{competition}, {}",
                counted(game.events.len() as i64, "event")
            ),
        );
    }
    if file.listed.is_empty()
        && file.reports > file.first_matches.len()
        && file.first_matches.len() > 1
    {
        add("more", "--limit 0 lists every report".into());
    }
    add("skipped", file.skipped.clone().unwrap_or_default());
    file.errors
        .iter()
        .for_each(|cause| add("error", cause.clone()));
    lines
}
