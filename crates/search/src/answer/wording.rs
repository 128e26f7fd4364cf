//! Events, matches and lists in plain English.

use std::fmt::Display;

use pressbox_core::model::{
    Body, Citation, Detail, Event, Keyword, Kind, Match, Origin, Outcome, Role, ScoreBasis,
    Section, Side,
};

/// What ends a sentence that the reports cannot make exact.
pub(super) const HEDGE: &str = ", as far as the reports show";

/// "a, b and c".
pub fn list(items: &[impl Display]) -> String {
    joined(items, "and")
}

/// "a, b or c".
pub(super) fn either(items: &[impl Display]) -> String {
    joined(items, "or")
}

fn joined(items: &[impl Display], link: &str) -> String {
    let words: Vec<String> = items.iter().map(ToString::to_string).collect();
    match &words[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} {link} {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

pub(super) fn possessive(name: &str) -> String {
    format!("{name}'{}", if name.ends_with('s') { "" } else { "s" })
}

/// A list that is cut short if long.
pub fn some_of(items: &[&str]) -> String {
    if items.len() > 12 {
        format!("{} and {} more", items[..8].join(", "), items.len() - 8)
    } else {
        list(items)
    }
}

pub(super) fn plural(noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with('a')) {
        Some(stem) => format!("{stem}ies"),
        None if ["ch", "sh", "ss"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        None if noun.ends_with('s') => noun.into(),
        None => format!("{noun}s"),
    }
}

pub fn counted(count: i64, noun: &str) -> String {
    format!(
        "{count} {}",
        if count == 1 {
            noun.into()
        } else {
            plural(noun)
        }
    )
}

pub(super) fn month_name(month: i64) -> Option<String> {
    let first = jiff::civil::Date::new(2000, month.try_into().ok()?, 1).ok()?;
    Some(first.strftime("%B").to_string())
}

/// "26 December 2016", for a day as the index holds it.
pub(super) fn day_name(day: i64) -> Option<String> {
    let date = jiff::civil::Date::new(
        (day / 10_000).try_into().ok()?,
        (day / 100 % 100) as i8,
        (day % 100) as i8,
    )
    .ok()?;
    Some(date.strftime("%-d %B %Y").to_string())
}

pub(super) fn with_article(noun: &str) -> String {
    format!(
        "{} {noun}",
        if noun.starts_with(['a', 'e', 'i', 'o', 'u']) {
            "an"
        } else {
            "a"
        }
    )
}

pub fn ordinal(place: i64) -> String {
    let ending = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{ending}")
}

pub fn match_title<Events>(game: &Match<Events>) -> String {
    game.fixture.date.map_or_else(
        || game.fixture.to_string(),
        |date| format!("{}, {date}", game.fixture),
    )
}

pub fn years(years: &[i64]) -> String {
    match years {
        [first, .., last] => format!("{first}-{last}"),
        years => list(years),
    }
}

/// "World Cup, Final".
pub fn setting(game: &Match) -> String {
    [&game.fixture.competition, &game.fixture.stage]
        .into_iter()
        .flatten()
        .map(|name| name.as_str())
        .collect::<Vec<_>>()
        .join(", ")
}

/// The lines under a match's title.
pub fn particulars(game: &Match) -> Vec<String> {
    let fixture = &game.fixture;
    let place = [&fixture.venue, &fixture.city]
        .into_iter()
        .flatten()
        .map(ToString::to_string);
    let people = [
        fixture
            .attendance
            .map(|crowd| format!("attendance {crowd}")),
        fixture
            .referee
            .as_ref()
            .map(|name| format!("referee {name}")),
    ];
    let doubts = [
        (!game.home_known).then_some("No report says who was at home."),
        (game.score_basis == Some(ScoreBasis::Counted))
            .then_some("The score is counted from the goals listed."),
    ];
    let lines = [
        setting(game),
        place
            .chain(people.into_iter().flatten())
            .collect::<Vec<_>>()
            .join(", "),
        doubts.into_iter().flatten().collect::<Vec<_>>().join(" "),
    ];
    lines
        .into_iter()
        .filter(|line| !line.is_empty())
        .map(capitalised)
        .collect()
}

/// A side's formation and manager.
pub fn set_up(game: &Match, side: Side) -> String {
    [&game.fixture.formations[side], &game.fixture.managers[side]]
        .into_iter()
        .flatten()
        .map(|name| name.as_str())
        .collect::<Vec<_>>()
        .join(", ")
}

pub const ROLES: [(Role, &str); 3] = [
    (Role::Starter, "Started"),
    (Role::Substitute, "Came on"),
    (Role::Unused, "Unused"),
];

/// "The Tarn Echo, 5 March 2018". A site's name stands in for its publisher's.
pub fn imprint(citation: &Citation) -> Option<String> {
    let site = citation
        .url
        .as_deref()
        .and_then(|url| url.split(['/', '?', '#']).nth(2));
    let site = site
        .and_then(|host| host.rsplit('@').next())
        .map(|host| host.trim_start_matches("www."));
    let publisher = citation.publisher.as_deref().or(site).map(String::from);
    let day = citation
        .published
        .and_then(|day| day_name(day.number().into()));
    let parts: Vec<String> = publisher.into_iter().chain(day).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// A report as a person would cite it: `The Tarn Echo, 5 March 2018, "Ombler volley sinks Quarley"`. Its file is named
/// only where the rest would not tell it from others.
pub fn source(origin: &Origin) -> String {
    let citation = &origin.citation;
    let writer = citation
        .byline
        .as_deref()
        .filter(|_| citation.publisher.is_none());
    let is_known =
        citation.published.is_some() && (citation.publisher.is_some() || writer.is_some());
    let title = citation.title.as_ref().map(|title| format!("\"{title}\""));
    let parts = [
        writer.map(String::from),
        imprint(citation),
        title.or_else(|| (!is_known).then(|| file(origin))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The same, with the id by which it can be read.
pub fn source_with_id(origin: &Origin) -> String {
    format!("{} [{}]", source(origin), origin.citation.id)
}

/// The source of a quote. A feed or a team sheet that came with an article is not that article's words, and says so.
pub fn source_of_section(origin: &Origin, section: Section) -> String {
    let part = match section {
        _ if origin.citation.title.is_none() => "",
        Section::Prose => "",
        Section::Commentary => " (commentary)",
        Section::Lineup => " (line-ups)",
        Section::Data => " (data)",
    };
    source(origin) + part
}

/// A report by its file's name and its record.
pub fn file(origin: &Origin) -> String {
    let file = origin
        .source
        .rsplit(std::path::is_separator)
        .next()
        .unwrap_or_default();
    origin
        .record
        .as_ref()
        .map_or(file.into(), |record| format!("{file} #{record}"))
}

/// What happened, without who did it or when: "goal, header, assist Dusan Tadic, from a corner".
pub fn event<Events>(game: &Match<Events>, event: &Event) -> String {
    let mut parts = vec![match (event.kind, event.outcome) {
        (Kind::Attempt, Some(Outcome::Woodwork)) => "hit the woodwork".into(),
        (Kind::Attempt, Some(outcome)) => format!("shot {outcome}"),
        (Kind::ShootoutKick, Some(outcome)) => format!("shoot-out kick {outcome}"),
        (Kind::Substitution, _) => game
            .name_of(event.other)
            .map_or("came on".into(), |off| format!("on for {off}")),
        (Kind::Foul, _) => game
            .name_of(event.other)
            .map_or("foul".into(), |fouled| format!("foul on {fouled}")),
        (Kind::Var, _) => "VAR".into(),
        (kind, _) => kind.in_words(),
    }];
    parts.extend(event.penalty.then(|| "penalty".into()));
    parts.extend(event.body.filter(|&body| body != Body::Other).map(|body| {
        if body == Body::Head {
            "header".into()
        } else {
            body.in_words()
        }
    }));
    parts.extend(
        game.name_of(event.assist)
            .map(|assist| format!("assist {assist}")),
    );
    parts.extend(
        event
            .detail(Detail::Situation)
            .map(|situation| format!("from a {situation}")),
    );
    parts.extend(event.detail(Detail::Reason).map(ToString::to_string));
    parts.join(", ")
}

pub fn capitalised(text: String) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// The player with his team, or whichever of them is known.
pub fn who<Events>(game: &Match<Events>, event: &Event) -> String {
    match (game.name_of(event.player), game.team_of(event.side)) {
        (Some(player), Some(team)) => format!("{player} ({team})"),
        (player, team) => player.or(team).unwrap_or_default().into(),
    }
}
