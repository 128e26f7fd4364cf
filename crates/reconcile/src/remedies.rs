//! What a user can do to settle a doubt: a command, a record to index, or an alias line.

use std::collections::BTreeSet;

use pressbox_core::model::{
    Date, Doubt, DoubtKind, Event, Fixture, Match, Name, Note, Origin, Side,
};
use pressbox_core::names::teams;
use serde_json::{Value, json};

use super::grouping::{MOST_SUSPECTED, Suspicion};

/// More than a reader would choose among.
const MOST_RIVALS: usize = 12;

/// A correction that joins this match and says `what`.
pub(super) fn record(fixture: &Fixture, what: Value) -> String {
    let mut record =
        json!({"correction": true, "home": fixture.teams[0], "away": fixture.teams[1]});
    match fixture.date {
        Some(date) => record["date"] = date.to_string().into(),
        None => record["score"] = json!(fixture.score),
    }
    if let (Value::Object(record), Value::Object(what)) = (&mut record, what) {
        record.extend(what);
    }
    record.to_string()
}

/// An event as a correction would list it.
pub(super) fn listed(game: &Match, event: &Event) -> Value {
    let mut listed = json!({
        "kind": event.kind,
        "minute": event.when.clock.map(|clock| clock.minute),
        "added": event.when.clock.map(|clock| clock.added).filter(|&added| added > 0),
        "team": game.team_of(event.side),
        "player": game.name_of(event.player),
    });
    listed
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, value| !value.is_null()));
    listed
}

/// The command that corrects these reports, and no others.
pub(super) fn command<'a>(reports: impl IntoIterator<Item = &'a Origin>, flags: &str) -> String {
    let ids = reports
        .into_iter()
        .map(|origin| origin.citation.id.to_string());
    let ids = Vec::from_iter(BTreeSet::from_iter(ids));
    format!("pressbox correct {} {flags}", ids.join(" "))
}

/// A publisher's id may hold anything, and a shell must take it as one word.
fn quoted(id: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    match id.chars().all(is_plain) {
        true => id.into(),
        false => format!("'{}'", id.replace('\'', r"'\''")),
    }
}

/// The line that makes one team of the two that these fixtures do not share.
fn alias(ours: &Fixture, theirs: &Fixture) -> String {
    let stranger = |ours: &Fixture, theirs: &Fixture| {
        let keys = Side::BOTH.map(|side| teams::key(theirs.team(side)));
        let is_stranger = |&side: &Side| !keys.contains(&teams::key(ours.team(side)));
        let side = Side::BOTH.into_iter().find(is_stranger);
        ours.team(side.unwrap_or(Side::Home)).to_owned()
    };
    format!("{} = {}", stranger(ours, theirs), stranger(theirs, ours))
}

/// The other dated meetings that ended as this one did, latest first.
fn rivals(twin: &Match, meetings: &[&Match]) -> Vec<(Date, Name)> {
    let result = |Match { fixture, .. }: &Match| {
        let goals = |side: Side| fixture.score.map(|score| score[side]);
        let mut sides = Side::BOTH.map(|side| (teams::key(fixture.team(side)), goals(side)));
        sides.sort();
        sides
    };
    let wanted = result(twin);
    let latest = meetings.iter().rev().take(MOST_SUSPECTED);
    let others = latest.filter(|other| other.id != twin.id);
    let alike = others.filter_map(|other| {
        let date = other.fixture.date.filter(|_| result(other) == wanted)?;
        Some((date, other.id.clone()))
    });
    alike.take(MOST_RIVALS).collect()
}

/// `meetings` are the dated matches of these teams.
pub(super) fn duplicate(game: &Match, twin: &Match, why: Suspicion, meetings: &[&Match]) -> Note {
    let (reason, alias) = match why {
        Suspicion::Undated => (
            "it has no date, and the people in it do not show which match it is",
            None,
        ),
        Suspicion::Misdated => ("they differ only in the date", None),
        Suspicion::Respelt => (
            "one team played in both on that day",
            Some(alias(&game.fixture, &twin.fixture)),
        ),
    };
    let when = twin
        .fixture
        .date
        .map(|date| format!(" on {date}"))
        .unwrap_or_default();
    let text = format!(
        "This may be the same match as {}{when} ({}): {reason}.",
        twin.fixture, twin.id
    );
    let remedy = command(&game.reports, &format!("--match {}", quoted(&twin.id)));
    let doubt = Doubt {
        alias,
        rivals: match why {
            Suspicion::Undated => rivals(twin, meetings),
            _ => Vec::new(),
        },
        ..Doubt::new(DoubtKind::Duplicate, remedy)
    };
    Note {
        doubt: Some(doubt),
        ..Note::new(text)
    }
}
