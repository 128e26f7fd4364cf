//! The `correct` command: corrects reports, takes that back, or lists what has been corrected.

use std::collections::BTreeSet;
use std::io::Write;

use pressbox_archive::{self as archive, Amended, Idle, Standing, Writer};
use pressbox_core::correction::{Correction, Join, Placing};
use pressbox_core::model::{Date, Match, Name, Origin, ReportId};
use pressbox_core::names::{teams, tidy};
use pressbox_search::answer::Page;
use pressbox_search::answer::wording::{counted, file, list, match_title, some_of, source};
use pressbox_search::engine::Engine;
use pressbox_show::{json_line, sheet::Sheet};
use serde_json::{Value, json};

use super::args::{Common, Correct, Format};
use super::error::{Error, Result};
use super::progress::Bar;
use super::{Status, write_lines};

const COLUMNS: &str = "id title=/reports/0/report/title source=/reports/0/source date=/correction/date \
    home=/correction/home away=/correction/away competition=/correction/competition joined_to=/correction/joins/0/reports \
    alone=/correction/alone no_match=/correction/no_match idle match_id=/matches/0/id";

pub(super) fn correct(common: &Common, flags: &Correct, out: &mut dyn Write) -> Result<Status> {
    if flags.list {
        return list_all(common, out);
    }
    let reports = flags.reports.iter().map(|id| report_named(common, id));
    let reports: BTreeSet<ReportId> = reports.collect::<Result<_>>()?;
    let correction = (!flags.undo).then(|| correction(common, flags));
    let correction = correction.transpose()?;

    let bar = Bar::default();
    let mut writer = Writer::open(&common.index, &bar)?;
    let amended = match &correction {
        Some(correction) => writer.correct(&reports, correction),
        None => writer.undo(&reports),
    }?;
    writer.finish()?;
    drop(bar);

    let json = |Amended { before, after }: &Amended| {
        let mut json = as_json(after);
        json["was"] = json!(Vec::from_iter(before.matches.iter().map(Match::brief_json)));
        json
    };
    let lines: Vec<String> = amended.iter().flat_map(change_in_lines).collect();
    write(common, amended.iter().map(json), &lines, out)
}

/// An id may be copied with the brackets that it is printed in.
fn unbracketed(id: &str) -> &str {
    id.trim().trim_matches(['[', ']', '(', ')'])
}

fn match_named(common: &Common, id: &str) -> Result<Option<Match>> {
    archive::reading(&common.index, &Bar::default(), |snapshot| {
        Ok(Engine::new(snapshot).match_by_id(unbracketed(id)))
    })
}

fn report_named(common: &Common, id: &str) -> Result<ReportId> {
    let id = unbracketed(id);
    if let Some(report) = ReportId::parse(id) {
        return Ok(report);
    }
    Err(Error::Usage(match match_named(common, id)? {
        Some(game) => format!(
            "{id} is a match; correct one of its reports: {}",
            list(&Join::to(&game).reports)
        ),
        None => format!("`{id}` is not a report's id, which looks like r-0123456789"),
    }))
}

fn correction(common: &Common, flags: &Correct) -> Result<Correction> {
    let day = |text: &str| {
        let fault = || format!("--date: `{text}` is not a plain date; write it as 2021-11-14");
        Date::parse(text).ok_or_else(|| Error::Usage(fault()))
    };
    let correction = Correction {
        date: flags.date.as_deref().map(day).transpose()?,
        teams: [name("home", &flags.home)?, name("away", &flags.away)?],
        competition: name("competition", &flags.competition)?,
        placing: placing(common, flags)?,
    };
    match &correction.teams {
        [Some(home), Some(away)] if teams::key(home) == teams::key(away) => {
            Err(Error::Usage("--home and --away name one team".into()))
        }
        _ if correction == Correction::default() => Err(Error::Usage(
            "say what to correct: --date, --home, --away, --competition, --match, --alone or --no-match".into(),
        )),
        _ => Ok(correction),
    }
}

fn name(flag: &str, given: &Option<String>) -> Result<Option<Name>> {
    let tidied = |name| tidy(name).ok_or_else(|| Error::Usage(format!("--{flag} is empty")));
    given.as_deref().map(tidied).transpose()
}

fn placing(common: &Common, flags: &Correct) -> Result<Placing> {
    Ok(match &flags.join {
        Some(id) => {
            let game = match_named(common, id)?.ok_or_else(|| {
                Error::Usage(format!(
                    "the archive has no match {id}; an id may change when reports are added or corrected, so look it up again"
                ))
            })?;
            Placing::Joined(vec![Join::to(&game)])
        }
        None if flags.alone => Placing::Alone,
        None if flags.no_match => Placing::NoMatch,
        None => Placing::ByEvidence,
    })
}

fn list_all(common: &Common, out: &mut dyn Write) -> Result<Status> {
    let all = archive::list_corrections(&common.index, &Bar::default())?;
    let shown = &all[..all.len().min(Page::first(common.limit.unwrap_or(0)).limit)];
    let mut lines = Vec::new();
    for standing in shown {
        lines.extend(in_lines(standing));
        lines.extend(made(standing).iter().map(|game| format!("  now: {game}")));
        lines.push(String::new());
    }
    let idle = all.iter().filter(|standing| standing.idle.is_some());
    let idle = match idle.count() {
        0 => String::new(),
        count => format!(", {count} idle"),
    };
    let count = counted(all.len() as i64, "correction");
    lines.push(format!("The archive has {count}{idle}."));
    write(common, shown.iter().map(as_json), &lines, out)
}

fn write(
    common: &Common,
    mut rows: impl Iterator<Item = Value>,
    lines: &[String],
    out: &mut dyn Write,
) -> Result<Status> {
    match common.format.unwrap_or_default() {
        Format::Json => rows.try_for_each(|row| writeln!(out, "{}", json_line(&row)))?,
        Format::Csv => Sheet(COLUMNS).write(rows, out)?,
        format => write_lines(lines, format, out)?,
    }
    Ok(Status::Answered)
}

fn as_json(standing: &Standing) -> Value {
    json!({
        "id": standing.report.to_string(),
        "correction": standing.correction.as_ref().map(Correction::json),
        "idle": standing.idle,
        "reports": standing.origins.iter().map(Origin::json).collect::<Value>(),
        "matches": standing.matches.iter().map(Match::brief_json).collect::<Vec<_>>(),
    })
}

/// Of a round-up's matches, only those that changed are given.
fn change_in_lines(Amended { before, after }: &Amended) -> Vec<String> {
    let (was, now) = (made(before), made(after));
    let gone = was.iter().filter(|game| !now.contains(game));
    let new = now.iter().filter(|game| !was.contains(game) || was == now);
    let mut lines = in_lines(after);
    lines.extend(gone.map(|game| format!("  was: {game}")));
    lines.extend(new.map(|game| format!("  now: {game}")));
    lines
}

fn in_lines(standing: &Standing) -> Vec<String> {
    let cited = standing.origins.first().map(source).unwrap_or_default();
    let said = standing.correction.as_ref();
    let mut lines = vec![
        format!("{}  {cited}", standing.report),
        format!("  correction: {}", said.map_or("none".into(), in_words)),
    ];
    if standing.origins.len() > 1 {
        let copies: Vec<String> = standing.origins.iter().map(file).collect();
        lines.push(format!(
            "  copies: {}",
            some_of(&Vec::from_iter(copies.iter().map(String::as_str)))
        ));
    }
    lines.extend(standing.idle.map(|idle| {
        let why = match idle {
            Idle::ReportGone => {
                "the archive no longer has this report, whose words may have been edited"
            }
            Idle::MatchGone => {
                "the reports that it was joined to are gone, so it only keeps their teams and date"
            }
        };
        format!("  idle: {why}")
    }));
    lines
}

/// A line for each match that a report is of.
fn made(standing: &Standing) -> Vec<String> {
    let told = |game: &Match| {
        let undated = if game.fixture.date.is_none() {
            ", undated"
        } else {
            ""
        };
        let competition = game.fixture.competition.iter();
        let competition: String = competition.map(|name| format!(", {name}")).collect();
        let reports = counted(game.reports.len() as i64, "report");
        format!(
            "{}{undated}{competition} ({}), from {reports}",
            match_title(game),
            game.id
        )
    };
    let is_of_none = standing.matches.is_empty() && !standing.origins.is_empty();
    let matches = standing.matches.iter().map(told);
    matches
        .chain(is_of_none.then(|| "no match".into()))
        .collect()
}

fn in_words(correction: &Correction) -> String {
    let [home, away] = &correction.teams;
    let named = [
        ("home", home),
        ("away", away),
        ("competition", &correction.competition),
    ];
    let named =
        (named.into_iter()).filter_map(|(fact, name)| Some(format!("{fact} {}", name.as_ref()?)));
    let date = correction.date.map(|date| format!("date {date}"));
    let mut parts: Vec<String> = date.into_iter().chain(named).collect();
    match &correction.placing {
        Placing::ByEvidence => {}
        Placing::Alone => parts.push("a match of its own".into()),
        Placing::NoMatch => parts.push("reports no match".into()),
        Placing::Joined(joins) => parts.extend(joins.iter().map(|join| {
            let [home, away] = &join.teams;
            let day = join.date.map(|date| format!(" on {date}"));
            format!("joined to {home} v {away}{}", day.unwrap_or_default())
        })),
    }
    parts.join("; ")
}
