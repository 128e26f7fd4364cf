//! ESPN's match summary.

use serde_json::Value;

use super::{Line, Report, html};
use crate::model::{Clock, Date, Keyword, Listing, Name, Player, Position, Role, Side};
use crate::names::{Round, clean, season_name, tidy};

pub(super) fn name(value: &Value) -> Option<Name> {
    value.as_str().and_then(tidy)
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A number that may be written as `3`, `3.0` or `"3"`.
pub(super) fn number<T: TryFrom<u64>>(value: &Value) -> Option<T> {
    let number = value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .filter(|number| *number >= 0.0)?;
    T::try_from(number as u64).ok()
}

pub(super) fn read(summary: &Value) -> Option<Report> {
    let header = &summary["header"];
    let contest = header["competitions"].get(0)?;
    let sides = Side::BOTH.map(|side| {
        items(&contest["competitors"])
            .iter()
            .find(|team| team["homeAway"] == side.word())
    });
    let sides = [sides[0]?, sides[1]?];
    let pair = |key: &str| Some([number(&sides[0][key])?, number(&sides[1][key])?]);
    let status = &contest["status"]["type"];

    let mut report = Report::default();
    report.origin.record = name(&header["id"])
        .or_else(|| number::<u64>(&header["id"]).map(|id| id.to_string().into()));
    report.match_id = report
        .origin
        .record
        .as_ref()
        .map(|id| format!("espn-{id}").into());
    report.postponed = status["state"] == "pre"
        || status["name"]
            .as_str()
            .is_some_and(|name| name.contains("POSTPONED") || name.contains("CANCEL"));

    let fixture = &mut report.fixture;
    fixture.teams = sides.map(|side| name(&side["team"]["displayName"]));
    fixture.date = contest["date"].as_str().and_then(Date::parse);
    if status["completed"] != false {
        fixture.score = pair("score");
        fixture.shootout = pair("shootoutScore");
    }
    fixture.competition = name(&header["league"]["name"]);
    let season = header["season"]["name"].as_str().unwrap_or_default();
    fixture.season = season
        .split(' ')
        .next()
        .and_then(season_name)
        .or_else(|| Some(number::<u32>(&header["season"]["year"])?.to_string().into()));
    fixture.stage = season.rsplit_once(", ").and_then(|(_, stage)| tidy(stage));
    // Knockout matches carry a group's label too, which is wrong.
    if fixture.stage.as_deref().and_then(Round::of) == Some(Round::Group) {
        fixture.stage = name(&contest["groups"]["name"])
            .filter(|group| group.starts_with("Group "))
            .or(fixture.stage.take());
    }
    let info = &summary["gameInfo"];
    fixture.venue = name(&info["venue"]["fullName"]);
    fixture.city = name(&info["venue"]["address"]["city"]);
    fixture.country = name(&info["venue"]["address"]["country"]);
    fixture.attendance = number(&info["attendance"]).filter(|&crowd| crowd > 0);
    let is_referee = |official: &&Value| {
        official["position"]["name"]
            .as_str()
            .is_none_or(|post| post == "Referee")
    };
    fixture.referee = items(&info["officials"])
        .iter()
        .find(is_referee)
        .and_then(|official| name(&official["displayName"]));

    for roster in items(&summary["rosters"]) {
        let Some(side) = roster["homeAway"].as_str().and_then(Side::named) else {
            continue;
        };
        report.fixture.formations[side] = name(&roster["formation"]);
        let team = &report.fixture.teams[side];
        report.players.extend(
            items(&roster["roster"])
                .iter()
                .filter_map(player)
                .map(|player| (team.clone(), player)),
        );
    }
    let starters = report
        .players
        .iter()
        .filter(|(_, player)| player.role == Some(Role::Starter))
        .count();
    report.complete.set(Listing::Lineups, starters == 22);

    // `play.team` is wrong for most corners, so only the words and the clock are taken.
    let lines = items(&summary["commentary"]).iter().filter_map(|line| {
        let clock = line["time"]["displayValue"].as_str().and_then(Clock::parse);
        Some(Line {
            clock,
            text: clean(line["text"].as_str()?).into(),
        })
    });
    report.commentary = lines.collect();
    report.title = summary["article"]["headline"]
        .as_str()
        .map(|title| clean(title).into());
    report.text = summary["article"]["story"]
        .as_str()
        .and_then(|story| html::text_of(story).ok())
        .unwrap_or_default();
    Some(report)
}

fn player(entry: &Value) -> Option<Player> {
    let came_on = entry["subbedIn"] == true || entry["subbedIn"]["didSub"] == true;
    Some(Player {
        name: name(&entry["athlete"]["displayName"])?,
        side: None,
        number: number(&entry["jersey"]),
        position: entry["position"]["name"]
            .as_str()
            .and_then(Position::described),
        role: Some(if entry["starter"] == true {
            Role::Starter
        } else if came_on {
            Role::Substitute
        } else {
            Role::Unused
        }),
    })
}
