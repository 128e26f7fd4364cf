//! Matches from the services whose figures mean more than their keys say, each as a plain row.

use pressbox_core::model::Score;
use serde_json::{Map, Value, json};

use super::columns::squeeze;

type Object = Map<String, Value>;
/// A row, and the keys that it was made from.
type Plain = (Value, &'static str);

/// The match as a row under the usual names, if it is one of theirs.
pub(super) fn row(fields: &Object) -> Option<Value> {
    let (Value::Object(mut row), used) = football_data(fields)
        .or_else(|| api_football(fields))
        .or_else(|| openligadb(fields))?
    else {
        return None;
    };
    // The other keys are read or named like any table's.
    for (key, value) in fields {
        if !used.split(' ').any(|own| own.eq_ignore_ascii_case(key)) {
            row.entry(key).or_insert(value.clone());
        }
        for (inner, list) in value.as_object().into_iter().flatten() {
            if list[0].is_object() {
                row.insert(format!("{key} {inner}"), list.clone());
            }
        }
    }
    Some(row.into())
}

/// Older versions begin their keys with a capital.
fn field<'a>(fields: &'a Object, key: &str) -> &'a Value {
    let mut fields = fields.iter();
    let found = fields.find(|(own, _)| own.eq_ignore_ascii_case(key));
    found.map_or(&Value::Null, |(_, value)| value)
}

fn within<'a>(value: &'a Value, key: &str) -> &'a Value {
    (value.as_object()).map_or(&Value::Null, |fields| field(fields, key))
}

fn figures(value: &Value) -> Option<Score> {
    let of = |keys: [&str; 3]| -> Option<u8> {
        let figure = keys.iter().find_map(|key| within(value, key).as_u64())?;
        figure.try_into().ok()
    };
    Some([
        of(["home", "homeTeam", "pointsTeam1"])?,
        of(["away", "awayTeam", "pointsTeam2"])?,
    ])
}

fn written(score: Option<Score>) -> Option<String> {
    score.map(|[home, away]| format!("{home}-{away}"))
}

fn is_level([home, away]: Score) -> bool {
    home == away
}

/// football-data.org may add a shoot-out's kicks to the score.
fn football_data(fields: &Object) -> Option<Plain> {
    let score = fields.get("score")?;
    // A table made of its matches may keep only these.
    let is_bare = || {
        let keys = [
            "", "id", "homeTeam", "awayTeam", "score", "status", "matchday", "stage",
        ];
        score.get("duration").is_some() && fields.keys().all(|key| keys.contains(&&**key))
    };
    let date = (fields.get("utcDate")).or_else(|| is_bare().then_some(&Value::Null))?;
    let teams = [fields.get("homeTeam")?, fields.get("awayTeam")?];
    let [home, away] = [teams[0].get("name")?, teams[1].get("name")?];
    let full = figures(score.get("fullTime")?);
    let duration = score["duration"].as_str().unwrap_or_default();
    let (goals, kicks) = match duration {
        "PENALTY_SHOOTOUT" => part_kicks(full, score),
        _ => (full, None),
    };
    let has_extra_time =
        duration == "EXTRA_TIME" || figures(&score["extraTime"]).is_some() && kicks.is_some();
    let row = json!({
        "match_id": field(fields, "id"),
        "date": date,
        "competition": field(fields, "competition")["name"],
        "stage": field(fields, "stage").as_str().filter(|&stage| stage != "REGULAR_SEASON").map(|stage| stage.replace('_', " ").to_lowercase()),
        "venue": field(fields, "venue"),
        "attendance": field(fields, "attendance"),
        "home": home,
        "away": away,
        "score": written(goals),
        "half_time": written(figures(&score["halfTime"])),
        "extra_time": has_extra_time.then_some("yes"),
        "shootout": written(kicks),
        "status": field(fields, "status"),
    });
    Some((row, "id utcDate homeTeam awayTeam score season"))
}

/// The goals of play, and the kicks.
fn part_kicks(full: Option<Score>, score: &Value) -> (Option<Score>, Option<Score>) {
    let less = |figures: Score| {
        let [home, away] = full?;
        Some([home.checked_sub(figures[0])?, away.checked_sub(figures[1])?])
    };
    let kicks = figures(&score["penalties"]).filter(|&kicks| !is_level(kicks));
    let [home, away] = figures(&score["extraTime"]).unwrap_or_default();
    let played = figures(&score["regularTime"]).map(|ninety| {
        [
            ninety[0].saturating_add(home),
            ninety[1].saturating_add(away),
        ]
    });
    let goals = played.or_else(|| less(kicks?)).or(full);
    (goals, kicks.or_else(|| less(goals?)))
}

fn api_football(fields: &Object) -> Option<Plain> {
    let (fixture, teams) = (fields.get("fixture")?, fields.get("teams")?);
    let (score, league) = (field(fields, "score"), field(fields, "league"));
    let status = match fixture["status"]["short"].as_str() {
        Some("ET" | "BT" | "P" | "INT" | "SUSP") => Some("live"),
        status => status,
    };
    let row = json!({
        "match_id": fixture["id"],
        "date": fixture.get("date")?,
        "competition": league["name"],
        "stage": league["round"],
        "venue": fixture["venue"]["name"],
        "referee": fixture["referee"],
        "home": teams["home"].get("name")?,
        "away": teams["away"].get("name")?,
        "score": written(figures(fields.get("goals")?)),
        "half_time": written(figures(&score["halftime"])),
        "extra_time": figures(&score["extratime"]).map(|_| "yes"),
        "shootout": written(figures(&score["penalty"])),
        "status": status,
    });
    Some((row, "fixture league teams goals score"))
}

/// OpenLigaDB lists a score for each part of the match. A shoot-out's may take in the goals, so it shows only who won.
fn openligadb(fields: &Object) -> Option<Plain> {
    let results = (fields.get("matchResults").or(fields.get("MatchResults"))?).as_array()?;
    let [home, away] =
        ["team1", "team2"].map(|key| within(field(fields, key), "teamName").as_str());
    let named = |word: &str, number: u64| {
        let fits = |result: &&Value| match within(result, "resultName").as_str() {
            Some(name) => squeeze(name).contains(word),
            None => within(result, "resultTypeID").as_u64() == Some(number),
        };
        figures(results.iter().find(fits)?)
    };
    let (last, extra) = (named("ende", 2), named("verl", 4));
    let kicks = named("elfmeter", 5).filter(|&kicks| !is_level(kicks));
    let goes_on = |extra: &Score| {
        last.is_none_or(|last| {
            is_level(last) && extra[0] >= last[0] && extra[1] >= last[1] && *extra != last
        })
    };
    let score = match kicks {
        Some(_) => [extra, last]
            .into_iter()
            .flatten()
            .find(|&score| is_level(score)),
        None => extra.filter(goes_on).or(last),
    };
    let row = json!({
        "match_id": field(fields, "matchID"),
        "date": field(fields, "matchDateTime").as_str().or(field(fields, "matchDateTimeUTC").as_str()),
        "competition": field(fields, "leagueName"),
        "attendance": field(fields, "numberOfViewers"),
        "home": home?,
        "away": away?,
        "score": written(score),
        "half_time": written(named("halbzeit", 1)),
        "extra_time": extra.filter(|extra| kicks.is_some() || goes_on(extra)).map(|_| "yes"),
        "shootout_winner": kicks.and_then(|kicks| if kicks[0] > kicks[1] { home } else { away }),
        "played": field(fields, "matchIsFinished"),
    });
    Some((
        row,
        "matchID matchDateTime matchDateTimeUTC leagueName numberOfViewers team1 team2 matchResults matchIsFinished",
    ))
}
