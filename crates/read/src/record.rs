//! pressbox's own records, exported matches among them.

use pressbox_core::model::{
    Coverage, DateOrder, Fixture, Keyword, KickOff, Listing, Mark, Marks, Player, Position, Role,
    Score, Section, Side, State, Total, fill,
};
use pressbox_core::names::{clean, tidy};
use pressbox_core::report::{Authority, Line, Listed, Report};
use serde_json::{Map, Value};

use super::ReadOptions;
use super::columns::Column;
use super::flat::Flat;
use super::wrappers::{holds_match, names_sides};

type Object = Map<String, Value>;

/// Whether an object holds more than a table's row can.
pub(super) fn is_record(row: &Object) -> bool {
    has_keys_of_record(row) && !is_of_other_design(row) && !lists_matches_as_events(row)
}

/// Some services call a match an event.
fn lists_matches_as_events(row: &Object) -> bool {
    let is_event = |item: &Value| {
        ["kind", "type", "event", "scorer", "player"]
            .iter()
            .any(|&key| item.get(key).is_some())
    };
    let first = row.get("events").map(|list| &list[0]);
    !names_sides(row) && first.is_some_and(|item| !is_event(item) && holds_match(item))
}

/// The teams of a record that gives nothing to show that they played.
pub(super) fn bare_fixture(
    row: &Object,
    flat: &mut Flat,
    order: Option<DateOrder>,
) -> Option<String> {
    let has_more = |(key, value): (&String, &Value)| {
        ["correction", "score_basis"].contains(&&**key)
            || value[0].is_object()
            || key == "commentary" && !value[0].is_null()
            || key == "shootout" && !value.is_null()
    };
    if row.iter().any(has_more) {
        return None;
    }
    let report = flat.with_cells(row, |cells| cells.article(order)).ok()?;
    let fixture = &report.fixture;
    let shows_play =
        fixture.score.is_some() || fixture.status.is_some() || fixture.attendance.is_some();
    let is_bare = !shows_play && !report.has_words() && !report.is_blank();
    is_bare.then(|| Side::BOTH.map(|side| fixture.team(side)).join(" v "))
}

/// Other people's matches have `events` and `players` too, and give their teams or their score in ways of their own.
fn is_of_other_design(row: &Object) -> bool {
    let has = |key: &str| row.get(key).is_some_and(Value::is_string);
    let has_score_apart = ["homeScore", "home_score", "homeGoals", "home_goals"]
        .iter()
        .any(|&key| row.contains_key(key));
    let is_own = has("home") && !has_score_apart && !row.get("score").is_some_and(Value::is_object);
    let is_event = |item: &Value| {
        ["kind", "type", "event"]
            .iter()
            .any(|&key| item[key].is_string())
            || item["scorer"].is_string()
    };
    let is_readable = ["home", "home_team", "homeTeam"].into_iter().any(has)
        && (row.get("events").is_some_and(|list| is_event(&list[0]))
            || row
                .get("players")
                .is_some_and(|list| list[0]["name"].is_string()));
    let is_own = is_own
        && !["events", "players"]
            .iter()
            .any(|&key| row.get(key).is_some_and(|list| list[0].is_string()) && has("score"));
    let has_words = has("text") || row.contains_key("commentary");
    let lacks_home = row.get("home").map_or(has("away"), Value::is_null);
    !(is_own || is_readable || has_words || lacks_home) && names_sides(row)
}

fn has_keys_of_record(row: &Object) -> bool {
    let nested = |key| {
        row.get(key)
            .is_some_and(|value| value.is_array() || value.is_object())
    };
    [
        "commentary",
        "players",
        "events",
        "complete",
        "managers",
        "shootout",
        "reports",
        "totals",
        "misdated",
        "on_pitch",
    ]
    .into_iter()
    .any(nested)
        || ["correction", "golden_goal", "extra_time"]
            .iter()
            .any(|&key| row.get(key).is_some_and(Value::is_boolean))
}

fn list<'a>(record: &'a Object, key: &str) -> Result<&'a [Value], String> {
    match record.get(key) {
        Some(Value::Array(items)) => Ok(items),
        None | Some(Value::Null) => Ok(&[]),
        Some(Value::String(_)) if key == "commentary" => Ok(&[]),
        Some(_) => Err(format!("`{key}` must be a list")),
    }
}

/// Reads each object of a list, and names the place of one that fails.
fn each<T>(
    record: &Object,
    key: &str,
    mut read: impl FnMut(&Object) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let items = list(record, key)?.iter().enumerate().map(|(place, item)| {
        let read = match item {
            Value::Object(item) => read(item),
            Value::String(text) if key == "commentary" => {
                read(&Object::from_iter([("text".into(), text.as_str().into())]))
            }
            _ => Err("expected an object".into()),
        };
        read.map_err(|cause| format!("{key}[{place}]: {cause}"))
    });
    items.collect()
}

fn score(object: &Object, key: &str) -> Result<Option<Score>, String> {
    let stated = object.get(key).filter(|value| !value.is_null());
    let text = stated.map(|value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), String::from)
    });
    text.map(|text| {
        super::results::score(&text).ok_or(format!("{key} `{text}` is not a score, such as [2, 1]"))
    })
    .transpose()
}

pub(super) fn read(
    record: &Object,
    flat: &mut Flat,
    order: Option<DateOrder>,
) -> Result<Report, String> {
    let field = |key: &str| record.get(key).unwrap_or(&Value::Null);
    let mut report = flat.with_cells(record, |cells| cells.article(order))?;
    let by_side = |key| Side::BOTH.map(|side| field(key)[side.word()].as_str().and_then(tidy));
    report.fixture.managers = by_side("managers");
    report.fixture.formations = by_side("formations");

    report.home_unknown = field("home_known") == false;
    report.score_counted = field("score_basis") == "counted";
    read_ending(record, &mut report.fixture)?;
    let misdated = list(record, "misdated")?.iter();
    report.misdated = misdated
        .map(|date| ReadOptions::date(date.as_str().unwrap_or_default(), order))
        .collect::<Result<_, _>>()?;
    if field("reports").is_array() {
        report.exported_id = report.origin.record.clone();
        report.match_id = report
            .origin
            .record
            .clone()
            .filter(|id| !id.starts_with("m-"));
    }
    let listings = list(record, "complete")?.iter().map(|word| {
        word.as_str().and_then(Listing::named).ok_or(format!(
            "complete: {word} is none of {}",
            Listing::choices()
        ))
    });
    report.complete = Coverage::of(listings.collect::<Result<Vec<_>, _>>()?);
    report.commentary = each(record, "commentary", |line| {
        flat.with_cells(line, |cells| {
            Ok(Line::new(
                cells.clock()?,
                clean(cells.get(Column::Text).unwrap_or_default()),
            ))
        })
    })?;
    report.players = each(record, "players", player)?;
    report.events = each(record, "events", |object| event(object, flat))?;
    report.authority = if field("correction") == true {
        Authority::Correction
    } else if report.players.is_empty() && !report.has_words() && report.exported_id.is_none() {
        Authority::Memo
    } else {
        Authority::Record
    };
    Ok(report)
}

/// What a record says of the match beyond what a table's row can.
fn read_ending(record: &Object, fixture: &mut Fixture) -> Result<(), String> {
    let field = |key: &str| record.get(key).unwrap_or(&Value::Null);
    fill(&mut fixture.shootout, &score(record, "shootout")?);
    fill(&mut fixture.extra_time, &field("extra_time").as_bool());
    fixture.on_pitch = score(record, "on_pitch")?;
    fixture.golden_goal |= field("golden_goal") == true;
    fixture.is_utc = field("date_utc") == true;
    fixture.is_publication_day = field("date_published") == true;
    fixture.kick_off = field("kick_off").as_str().and_then(KickOff::parse);
    for side in Side::BOTH {
        for &total in Total::ALL {
            let figure = field("totals")[side.word()][total.word()].as_f64();
            figure
                .into_iter()
                .for_each(|figure| fixture.totals[side].offer(total, figure));
        }
    }
    Ok(())
}

fn player(object: &Object) -> Result<(Option<pressbox_core::model::Name>, Player), String> {
    let text = |key: &str| object.get(key).and_then(Value::as_str);
    let number = object.get("number").and_then(|number| {
        number
            .as_u64()
            .or_else(|| number.as_str()?.trim().parse().ok())
    });
    let role = text("role").map(|role| {
        Role::named(role).ok_or(format!("role `{role}` is none of {}", Role::choices()))
    });
    let player = Player {
        name: text("name").and_then(tidy).ok_or("a player needs a name")?,
        side: None,
        number: number.and_then(|number| number.try_into().ok()),
        position: text("position").and_then(Position::described),
        role: role.transpose()?,
        is_staff: object.get("staff").is_some_and(|flag| flag == true),
        is_from_prose: object.get("prose_only").is_some_and(|flag| flag == true),
        ..Player::default()
    };
    Ok((text("team").and_then(tidy), player))
}

fn event(object: &Object, flat: &mut Flat) -> Result<Listed, String> {
    let mut listed = flat.with_cells(object, |cells| cells.event())?;
    let flag = |key: &str| object.get(key).and_then(Value::as_bool);
    let event = &mut listed.event;
    event.score = score(object, "score")?;
    event.other_guessed = flag("other_guessed").unwrap_or_default();
    event.state = State {
        opener: flag("opener"),
        equaliser: flag("equaliser"),
        winner: flag("winner"),
    };
    if let Some(unmarked) = object.get("unmarked").and_then(Value::as_array) {
        let is_marked = |mark: &Mark| !unmarked.contains(&mark.word().into());
        event.marks = Marks::of(Mark::ALL.iter().copied().filter(is_marked));
        listed.marks_stated = true;
    }
    // An exported event keeps the rank of its evidence, so that a reading of prose does not come back as data.
    for evidence in list(object, "evidence")? {
        if let (Some(section), Some(quote)) = (
            evidence["section"].as_str().and_then(Section::named),
            evidence["quote"].as_str(),
        ) {
            event.cite(section, quote);
        }
    }
    if event.evidence.is_empty() {
        event.cite(Section::Data, Value::from(object.clone()).to_string());
    }
    Ok(listed)
}
