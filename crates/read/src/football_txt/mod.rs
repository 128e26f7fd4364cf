//! openfootball's football.txt. Every line fits this grammar, or is named with its number.
//!
//! ```text
//! file    = title (stage | stage "|" TEXT | entry detail*)*
//! title   = "=" TEXT, or else the first comment. "# Matches 380" is checked
//! entry   = ("(" N ")")? day? TIME* ("@" GROUND)? game? ("@" GROUND)? ("[" REMARK "]")?
//! day     = "["? WEEKDAY? (MONTH "/"? DAY YEAR? | DAY MONTH YEAR? | FIGURES) "]"?
//! game    = TEAM result TEAM result? | TEAM "v" TEAM result?
//! result  = (SCORE | "a.e.t." | "pen." | "agg" | "gg" | "awd." | "(" | ")" | ",")+
//! detail  = SCORERS (";" SCORERS)?, in brackets or with marked minutes
//!         | (TEAM | "Goals" | "Penalties" | "Yellow cards" | "Sent off" | "Ref" | "Att") ":" LIST
//! ```

mod days;
mod details;
mod game;
mod line;
mod sheet;

use days::Calendar;
pub(super) use game::{has_figures, team};
use line::Line;
pub(super) use line::stage;
use sheet::Sheet;

use super::{Format, Sink};

/// How far a text is read to tell whether it is football.txt.
const LINES_TRIED: usize = 300;

fn without_comment(line: &str) -> &str {
    let text = line.split('#').next().unwrap_or_default();
    text.split("//").next().unwrap_or_default().trim()
}

/// Whether a line is a match that gaps set off, which a headline is not.
fn is_set_off(line: &str) -> bool {
    (line.contains("  ") || line.contains('\t'))
        && !line.ends_with('!')
        && matches!(line::read(line, &mut Calendar::default()), Some(Line::Entry(entry)) if entry.is_match())
}

pub(super) fn starts(text: &str) -> bool {
    let lines = || text.lines().take(LINES_TRIED);
    let mut content = lines().map(without_comment).filter(|line| !line.is_empty());
    let Some(first) = content.next() else {
        return false;
    };
    let has_title = first.starts_with('=') && first.contains(char::is_alphabetic);
    if has_title && content.any(is_set_off) {
        return true;
    }
    if line::read(first, &mut Calendar::default()).is_none() {
        return false;
    }
    let sheet = Sheet::read(lines());
    let is_dated = sheet
        .reports
        .iter()
        .any(|report| report.fixture.date.is_some());
    let is_marked = text.trim_start().starts_with(['#', '▪', '»']);
    let is_list = sheet.reports.len() + sheet.unplayed > 2 && (is_dated || is_marked);
    let lines_a_fault = if is_marked && is_dated { 4 } else { 10 };
    (is_list || has_title && !sheet.reports.is_empty())
        && sheet.faults.len() * lines_a_fault <= sheet.lines
}

/// Whether a text is mostly results, which the reader of prose would take for one match.
pub(super) fn is_list_of_results(text: &str) -> bool {
    let is_result = |line: &&str| {
        line.contains("  ")
            && !line.ends_with(['.', '!'])
            && line.split_whitespace().count() < 20
            && line
                .split_whitespace()
                .skip(1)
                .any(|word| word.contains(['-', '–']) && game::score(word).is_some())
    };
    let lines = || {
        text.lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .take(2000)
    };
    let results = lines().filter(is_result).count();
    results >= 10 && results * 4 > lines().count()
}

pub(super) fn read(text: &str, sink: Sink) -> Format {
    let sheet = Sheet::read(text.lines());
    sheet
        .reports
        .into_iter()
        .for_each(|report| sink(Ok(report)));
    for (number, cause) in sheet.faults {
        sink(Err(format!("line {number}: {cause}")));
    }
    let mut format = Format::named("openfootball's football.txt");
    for (count, why) in [
        (sheet.unplayed, "not played"),
        (sheet.repeated, "listed twice"),
    ] {
        if count > 0 {
            format.notes.push(format!("{count} left out as {why}"));
        }
    }
    if sheet.yearless > 0 {
        let note = "its days have no year, so their matches have no date; give the season in a title, as in `= Estuary Cup 2024`";
        format.notes.push(note.into());
    }
    format
}
