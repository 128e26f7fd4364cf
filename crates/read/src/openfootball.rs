//! openfootball's JSON: a competition's name, with its matches or with its rounds of them.

use pressbox_core::model::{
    Clock, Date, Ending, Event, Fixture, Kind, Mark, Marks, Name, Score, Section, Side, Status,
    When,
};
use pressbox_core::report::{Authority, Listed, Report};
use serde_json::Value;

use super::espn::{items, name, number};
use super::football_txt;
use super::results::{self, after_extra_time, read_ground};

/// Each match that was played, and a fault for each entry that is not read in full.
pub(super) fn read(file: &Value) -> Option<Vec<Result<Report, String>>> {
    let rounds = items(&file["rounds"]).iter();
    let in_rounds = rounds.flat_map(|round| {
        items(&round["matches"])
            .iter()
            .map(|game| (game, &round["name"]))
    });
    let games = items(&file["matches"])
        .iter()
        .map(|game| (game, &game["round"]));
    let games: Vec<_> = games.chain(in_rounds).collect();
    let (first, _) = games.first()?;
    first.get("team1")?;
    // Other files have a `team1` too, and keys of their own for the rest.
    let has_score = |game: &Value| {
        let is_foreign = game["score"].is_object() && game["score"].get("ft").is_none();
        game.get("score").or(game.get("score1")).is_some() && !is_foreign
    };
    let is_year_first = |date: &str| {
        date.get(..4)
            .is_some_and(|year| year.parse::<u16>().is_ok())
    };
    let has_other_date = (first["date"].as_str())
        .is_some_and(|date| !is_year_first(date) || Date::parse(date).is_none());
    // Only as a table's column can dates in another form be put in order.
    let is_table = match file.get("name") {
        Some(_) => has_other_date && games.iter().all(|(game, _)| game.get("goals1").is_none()),
        None => has_other_date || !games.iter().any(|(game, _)| has_score(game)),
    };
    if is_table {
        return None;
    }
    let mut found = Vec::new();
    for (number, (game, round)) in (1..).zip(games) {
        let report = report(game, round, name(&file["name"]));
        let fixture = &report.fixture;
        found.extend(fault(game, fixture).map(|cause| Err(format!("match {number}: {cause}"))));
        let is_played = fixture.score.is_some() && fixture.status != Some(Status::Postponed);
        if is_played && !report.is_blank() {
            found.push(Ok(report));
        }
    }
    Some(found)
}

/// A match that is still to be played has no figure in its score, and is no fault.
fn fault(game: &Value, fixture: &Fixture) -> Option<String> {
    if fixture.score.is_none() {
        let written = ["score", "score1", "score2"].map(|key| game[key].to_string());
        let score = written
            .iter()
            .find(|score| score.contains(|c: char| c.is_ascii_digit()))?;
        return Some(format!("`{score:.60}` gives no final score"));
    }
    if let Some(at) = fixture.teams.iter().position(Option::is_none) {
        return Some(format!(
            "`{:.60}` is no team",
            game[["team1", "team2"][at]].to_string()
        ));
    }
    let date = game["date"]
        .as_str()
        .filter(|date| !date.is_empty() && fixture.date.is_none())?;
    Some(format!(
        "`{date:.60}` is not a date; write it as 2021-11-14"
    ))
}

/// A name may have a comma or a dash here, where it has a string to itself.
fn team(value: &Value) -> Option<Name> {
    let name = named(value)?;
    let is_name =
        football_txt::team(&name.replace([',', '-', '–'], " ").replace("  ", " ")).is_some();
    football_txt::team(&name).or((is_name && !football_txt::has_figures(&name)).then_some(name))
}

/// A name, which older files wrap in an object.
fn named(value: &Value) -> Option<Name> {
    name(value).or_else(|| name(&value["name"]))
}

fn report(game: &Value, round: &Value, competition: Option<Name>) -> Report {
    let pair = |home: &Value, away: &Value| Some([number(home)?, number(away)?]);
    let score = |key: &str, suffix: &str| -> Option<Score> {
        let older = |side| &game[format!("score{side}{suffix}")];
        pair(&game["score"][key][0], &game["score"][key][1]).or_else(|| pair(older(1), older(2)))
    };
    let at_ninety = score("ft", "")
        .or_else(|| pair(&game["score"][0], &game["score"][1]))
        .or_else(|| results::score(game["score"].as_str()?));
    let extra = score("et", "et");
    let mut fixture = Fixture {
        competition,
        date: game["date"].as_str().and_then(Date::parse),
        stage: name(&game["group"]).or_else(|| football_txt::stage(&name(round)?)),
        teams: [team(&game["team1"]), team(&game["team2"])],
        score: extra
            .map(|extra| after_extra_time(at_ninety, extra))
            .or(at_ninety),
        half_time: score("ht", "i"),
        extra_time: Some(extra.is_some()),
        shootout: score("p", "p").filter(|[home, away]| home != away),
        status: game["status"]
            .as_str()
            .and_then(|status| Ending::read(status).status),
        venue: named(&game["stadium"]),
        city: name(&game["city"]),
        ..Fixture::default()
    };
    if let Some(ground) = game["ground"].as_str() {
        read_ground(ground, &mut fixture);
    }
    let mut events: Vec<Listed> = Vec::new();
    for (side, key) in Side::BOTH.into_iter().zip(["goals1", "goals2"]) {
        events.extend(
            items(&game[key])
                .iter()
                .map(|entry| goal(entry, side, &fixture)),
        );
    }
    events.sort_by_key(|listed| listed.event.when.clock);
    Report {
        authority: Authority::Table,
        fixture,
        events,
        ..Report::default()
    }
}

/// A goal stands under the side that gained.
fn goal(entry: &Value, gainer: Side, fixture: &Fixture) -> Listed {
    let (kind, side) = match entry["owngoal"] == true {
        true => (Kind::OwnGoal, gainer.other()),
        false => (Kind::Goal, gainer),
    };
    let added = number(&entry["offset"]).unwrap_or(0);
    let clock = number(&entry["minute"]).and_then(|minute| Clock::new(minute, added));
    let clock = clock.or_else(|| Clock::parse(entry["minute"].as_str()?));
    let penalty = entry["penalty"] == true;
    let has_added = clock.is_some_and(|clock| clock.added > 0);
    let mut event = Event {
        when: clock.map(When::at).unwrap_or_default(),
        penalty,
        marks: Marks::of(
            penalty
                .then_some(Mark::Penalty)
                .into_iter()
                .chain(has_added.then_some(Mark::Added))
                .chain([Mark::OwnGoal]),
        ),
        ..Event::new(kind)
    };
    event.cite(Section::Data, entry.to_string());
    Listed {
        event,
        team: fixture.teams[side].clone(),
        people: [name(&entry["name"]), None, None],
        marks_stated: false,
    }
}
