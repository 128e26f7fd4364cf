//! An answer in one sentence.

use super::wording::{capitalised, counted, list, match_title, noun, plural, some_of};
use super::{Answer, Bound, Shape};
use crate::model::{Body, Keyword, Kind};
use crate::query::{Field, Filter, Measure, Pick, Query, Show, Span, Subject};

/// What one row of a query is called.
fn row_noun(query: &Query) -> String {
    let kinds: Vec<Kind> = Kind::ALL
        .iter()
        .copied()
        .filter(|&kind| query.filter.possible_kinds() >> kind as u32 & 1 == 1)
        .collect();
    let has = |field, value: i64| query.filter.parts().contains(&Filter::is(field, value));
    let uses = |field| {
        query.filter.fields().contains(&field)
            || matches!(query.show, Show::Table(by) | Show::Values(by) if by == field)
    };
    let by_state = [
        (Field::Opener, "opening goal"),
        (Field::Equaliser, "equaliser"),
        (Field::Winner, "winning goal"),
    ]
    .into_iter()
    .find(|(field, _)| has(*field, 1));
    let by_result = [(0, "win"), (1, "draw"), (2, "defeat")]
        .into_iter()
        .find(|(verdict, _)| has(Field::Result, *verdict));
    match (query.subject, &kinds[..]) {
        (Subject::Matches, _) if has(Field::Finish, 1) => "title",
        (Subject::Matches, _) if has(Field::Trailed, 1) && has(Field::Result, 0) => "comeback win",
        (Subject::Matches, _) if has(Field::Conceded, 0) && by_result.is_none() => "clean sheet",
        (Subject::Matches, _) => by_result.map_or("match", |(_, noun)| noun),
        (Subject::Players, _) if uses(Field::Played) || uses(Field::Role) => "appearance",
        (Subject::Players, _) => "squad listing",
        _ if by_state.is_some() => by_state.map_or("", |(_, noun)| noun),
        (_, [Kind::Goal]) if uses(Field::Involved) => "goal involvement",
        (_, [Kind::Goal]) if uses(Field::Assist) && !uses(Field::Player) => "assist",
        (_, [Kind::Goal, Kind::Attempt]) if uses(Field::Assist) && !uses(Field::Player) => {
            "created chance"
        }
        (_, [Kind::Goal]) if has(Field::Penalty, 1) => "penalty goal",
        (_, [Kind::Goal, Kind::Attempt] | [Kind::Attempt]) if has(Field::Penalty, 1) => "penalty",
        (_, [Kind::Goal]) if has(Field::Body, Body::Head as i64) => "headed goal",
        (Subject::Goals, _) | (_, [Kind::Goal, Kind::OwnGoal]) => "goal",
        (_, [Kind::Goal, Kind::Attempt] | [Kind::Attempt])
            if has(Field::Body, Body::Head as i64) =>
        {
            "header"
        }
        (_, [Kind::Goal, Kind::Attempt] | [Kind::Attempt]) => "shot",
        (_, [Kind::YellowCard, Kind::SecondYellow]) => "yellow card",
        (_, [Kind::SecondYellow, Kind::RedCard]) => "red card",
        (_, [Kind::YellowCard, Kind::SecondYellow, Kind::RedCard]) => "card",
        (_, [Kind::Foul, Kind::Handball]) => "free kick",
        (_, [Kind::Foul]) if query.show == Show::Table(Field::Other) => "suffered foul",
        (_, [Kind::ShootoutKick]) => "shoot-out kick",
        (_, [Kind::PenaltyAwarded]) => "penalty award",
        (_, [Kind::Var]) => "VAR decision",
        (_, [kind]) if *kind != Kind::Other => return kind.in_words(),
        _ => "event",
    }
    .into()
}

fn amount(field: Field, span: Span) -> String {
    let write = |value| field.write(value);
    match (span.low, span.high) {
        (low, high) if low == high => write(low),
        (low, i64::MAX) => format!("{} or more", write(low)),
        (i64::MIN, high) => format!("{} or fewer", write(high)),
        (low, high) => format!("{} to {}", write(low), write(high)),
    }
}

/// The two teams, if the choices are one fixture seen from each side.
fn fixture(choices: &[Filter]) -> Option<[&str; 2]> {
    fn teams(choice: &Filter) -> Option<[&str; 2]> {
        let [
            Filter::Named {
                field: Field::Team,
                text: a,
                ..
            },
            Filter::Named {
                field: Field::Opponent,
                text: b,
                ..
            },
        ] = choice.parts()
        else {
            return None;
        };
        Some([a, b])
    }
    let [one, other] = choices else { return None };
    teams(one).filter(|&[a, b]| teams(other) == Some([b, a]))
}

/// A part of a filter as a phrase, unless the noun already says it.
fn phrase(part: &Filter, noun: &str) -> Option<String> {
    Some(match part {
        Filter::Named { field, text, .. } => match field {
            Field::Player | Field::Involved => format!("by {text}"),
            Field::Assist if matches!(noun, "assist" | "created chance") => format!("by {text}"),
            Field::Assist => format!("set up by {text}"),
            Field::Other if noun == "substitution" => format!("of {text}"),
            Field::Other if noun == "foul" => format!("on {text}"),
            Field::Other => format!("involving {text}"),
            Field::Team => format!("for {text}"),
            Field::Opponent => format!("against {text}"),
            Field::Home | Field::Venue => format!("at {text}"),
            Field::Manager => format!("under {text}"),
            Field::Referee => format!("refereed by {text}"),
            Field::Competition => format!("in the {text}"),
            Field::Season | Field::Stage | Field::City | Field::Country => format!("in {text}"),
            Field::From | Field::Situation | Field::Pass => format!("from {text}"),
            Field::Reason => format!("for {text}"),
            Field::Match => "in that match".into(),
            field => format!("with {field} \"{text}\""),
        },
        Filter::Among(field, spans) => {
            let values = spans
                .iter()
                .map(|&span| amount(*field, span).replace('_', " "))
                .collect::<Vec<_>>()
                .join(" or ");
            match (field, spans[0]) {
                (Field::Kind | Field::Played, _) => return None,
                (Field::Shootout, _) if noun == "shoot-out kick" => return None,
                (Field::Penalty, Span { high: 0, .. }) => "without penalties".into(),
                (
                    Field::Opener | Field::Equaliser | Field::Winner | Field::Finish,
                    Span { low: 1, high: 1 },
                ) if noun != "event" && noun != "squad listing" => {
                    return None;
                }
                (Field::Penalty, _) if noun.starts_with("penalty") => return None,
                (Field::Trailed, _) if noun == "comeback win" => return None,
                (Field::Conceded, _) if noun == "clean sheet" => return None,
                (Field::Trailed, Span { low: 1, .. }) => "after trailing".into(),
                (Field::Led, Span { low: 1, .. }) => "after leading".into(),
                (Field::ScoredFirst, Span { low: 1, .. }) => "scoring first".into(),
                (Field::HalfTime, Span { low: 1, .. }) => "at half-time".into(),
                (Field::Outcome, _) if values == "saved or missed or woodwork" => {
                    "not scored".into()
                }
                (Field::Body, _) if noun.starts_with("head") => return None,
                (Field::Result, _) if matches!(noun, "win" | "draw" | "defeat") => return None,
                (
                    Field::Clock,
                    Span {
                        low,
                        high: i64::MAX,
                    },
                ) => format!("after {}'", field.write(low - 1)),
                (
                    Field::Minute,
                    Span {
                        low: i64::MIN,
                        high,
                    },
                ) => format!("before {}'", high + 1),
                (
                    Field::Minute,
                    Span {
                        low,
                        high: i64::MAX,
                    },
                ) => format!("from {low}' on"),
                (Field::Minute, Span { low, high }) if low < high => {
                    format!("from {low}' to {high}'")
                }
                (Field::Minute, _) => format!("in minute {values}"),
                (
                    Field::Added,
                    Span {
                        low: 1,
                        high: i64::MAX,
                    },
                ) => "in stoppage time".into(),
                (Field::Period, _) if values == "extra first or extra second" => {
                    "in extra time".into()
                }
                (Field::Round, _) if spans.len() > 4 => "in the knockout rounds".into(),
                (Field::Round, _) if values == "group" => "in the group stage".into(),
                (Field::Period | Field::Round, _) => format!("in the {values}"),
                (
                    Field::Year | Field::Date,
                    Span {
                        low,
                        high: i64::MAX,
                    },
                ) if *field == Field::Year => {
                    format!("since {low}")
                }
                (
                    Field::Year | Field::Date,
                    Span {
                        low: 1..,
                        high: ..i64::MAX,
                    },
                ) => format!("in {values}"),
                (Field::Body, _) => format!("with the {values}"),
                (Field::Outcome, _) if values == "scored or saved" => "on target".into(),
                (Field::Outcome | Field::Result, _) => format!("({values})"),
                (Field::Penalty, Span { low: 1, .. }) => "from the spot".into(),
                (Field::Role | Field::Position, _) => format!("as a {values}"),
                (Field::State, _) => format!("while {values}"),
                (Field::Side, _) => format!("as the {values} side"),
                (Field::Goals | Field::Scored | Field::Conceded, _) => {
                    format!("with {values} {}", self::noun(*field))
                }
                _ if values == "true" => format!("with {}", self::noun(*field)),
                _ => format!("with {} {values}", self::noun(*field)),
            }
        }
        Filter::Or(choices)
            if choices.len() > 2 && choices[0] == Filter::named(Field::From, "outside the box") =>
        {
            "from outside the box".into()
        }
        Filter::Or(choices) if let Some([a, b]) = fixture(choices) => format!("in {a} v {b}"),
        Filter::Or(choices) => choices
            .iter()
            .filter_map(|choice| phrase(choice, noun))
            .collect::<Vec<_>>()
            .join(" or "),
        Filter::And(parts) => parts
            .iter()
            .filter_map(|part| phrase(part, noun))
            .collect::<Vec<_>>()
            .join(" "),
        Filter::Not(inner) => format!(
            "not {}",
            phrase(inner, noun).unwrap_or_else(|| plural(&row_noun(&Query::listing(
                Subject::Events,
                (**inner).clone()
            ))))
        ),
        Filter::Count(condition) => {
            let inner = plural(&row_noun(&Query::listing(
                condition.subject,
                condition.filter.clone(),
            )));
            let count = if condition.span.high == 0 {
                "no".into()
            } else {
                amount(Field::Goals, condition.span)
            };
            match condition.per[..] {
                [Field::Player, Field::Match] => {
                    format!("by players with {count} {inner} in the match")
                }
                [Field::Match] => format!(
                    "{}with {count} {inner}",
                    if noun == "match" { "" } else { "in matches " }
                ),
                _ => format!(
                    "with {count} {inner} per {}",
                    list(
                        &condition
                            .per
                            .iter()
                            .map(|&field| self::noun(field))
                            .collect::<Vec<_>>()
                    )
                ),
            }
        }
    })
}

fn qualifiers(query: &Query) -> String {
    let noun = row_noun(query);
    let is_compared = |part: &&Filter| matches!(query.show, Show::Table(by) if part.choices().len() > 1 && part.fields().iter().all(|&field| field == by));
    query
        .filter
        .parts()
        .iter()
        .filter(|part| !is_compared(part))
        .filter_map(|part| phrase(part, &noun))
        .map(|phrase| format!(" {phrase}"))
        .collect()
}

/// "yellow cards for Serbia after 60'".
pub(super) fn things(query: &Query) -> String {
    plural(&row_noun(query)) + &qualifiers(query)
}

fn measured(query: &Query) -> String {
    match query.measure {
        Measure::Rows => row_noun(query),
        Measure::Distinct(Field::Appearance) => "time".into(),
        Measure::Distinct(field) => noun(field),
        Measure::Sum(Field::Margin) => "clear goal".into(),
        Measure::Sum(Field::Attendance) => "spectator".into(),
        Measure::Sum(field) => field.in_words().trim_end_matches('s').into(),
    }
}

pub(super) fn sentence(query: &Query, answer: &Answer) -> String {
    let at_least = if answer.bound == Some(Bound::AtLeast) {
        "at least "
    } else {
        ""
    };
    let hedge = if answer.exact {
        ""
    } else {
        ", as far as the reports show"
    };
    let (noun, rest) = (row_noun(query), qualifiers(query));
    let so_many = |count: i64, noun: &str| {
        format!(
            "{at_least}{}{rest}{}",
            counted(count, noun),
            if at_least.is_empty() { hedge } else { "" }
        )
    };
    let figure = |place: usize| answer.rows.get(place).map_or(0, |row| row.value);
    let text = match (answer.shape, query.show) {
        (Shape::YesNo, Show::Table(_)) => {
            let figures: Vec<String> = answer
                .rows
                .iter()
                .take(4)
                .map(|row| format!("{} {}", row.label, row.value))
                .collect();
            format!(
                "{}: {} ({}){hedge}",
                if answer.value == true { "yes" } else { "no" },
                figures.join(", "),
                plural(&measured(query))
            )
        }
        (Shape::YesNo, _) if answer.value == true => format!(
            "yes: {}",
            so_many(
                answer.total.max(1) as i64,
                if query.subject == Subject::Players {
                    "match"
                } else {
                    &noun
                }
            )
        ),
        (Shape::YesNo, _) => format!("no: there are no {}{hedge}", things(query)),
        (Shape::Count, _) if answer.value == 0 && !answer.exact => {
            format!("no {}{rest}{hedge}", plural(&measured(query)))
        }
        (Shape::Count, _) => so_many(answer.value.as_i64().unwrap_or_default(), &measured(query)),
        _ if answer.total == 0 && query.filter.fields().contains(&Field::Finish) => {
            format!(
                "no final or third-place match in the archive fits: there are no {}",
                things(query)
            )
        }
        _ if answer.total == 0 => format!(
            "no {} in the {} in scope{hedge}; try fewer conditions",
            things(query),
            counted(answer.scope.total as i64, "match")
        ),
        (Shape::Names, Show::Values(field)) if answer.value.is_number() => {
            format!("the {} is {}", self::noun(field), answer.value)
        }
        (Shape::Names, Show::Values(field)) if answer.total > 12 => {
            format!(
                "{at_least}{}: {}",
                counted(answer.total as i64, &self::noun(field)),
                some_of(&answer.names())
            )
        }
        (Shape::Names, _) => format!("{}{hedge}", list(&answer.names()).replace('_', " ")),
        (Shape::Table, Show::Table(by)) => {
            let per = query
                .per
                .map(|per| format!(" in one {}", self::noun(per)))
                .unwrap_or_default();
            let (names, what) = (answer.names(), plural(&measured(query)));
            match query.pick {
                Some((_, 1)) if query.measure == Measure::Sum(Field::Margin) => {
                    format!(
                        "{}: the biggest {noun}{rest}, by {}{hedge}",
                        some_of(&names),
                        counted(figure(0).abs(), "goal")
                    )
                }
                Some((pick @ (Pick::Top | Pick::Bottom), 1)) => {
                    let (extreme, each) = (
                        if pick == Pick::Top { "most" } else { "fewest" },
                        if names.len() > 1 { " each" } else { "" },
                    );
                    format!(
                        "{}: the {extreme} {what}{per}{rest}, with {}{each}{hedge}",
                        some_of(&names),
                        figure(0).abs()
                    )
                }
                Some((pick @ (Pick::Top | Pick::Bottom), count)) => {
                    let ties = if names.len() > count {
                        ", with ties"
                    } else {
                        ""
                    };
                    format!(
                        "the {pick} {count} for {what}{per}{rest}{ties}: {}{hedge}",
                        some_of(&names)
                    )
                }
                _ => format!("{what}{per}{rest}, by {}{hedge}", self::noun(by)),
            }
        }
        _ => match (answer.sole_match(), &answer.events[..]) {
            (Some(game), _) => match_title(game),
            (_, [cited]) if answer.total == 1 => {
                let (game, happened) = (&cited.game, &cited.event);
                let who = game
                    .name_of(happened.player)
                    .or(game.team_of(happened.side))
                    .unwrap_or("unknown");
                let when = happened
                    .when
                    .clock
                    .map(|clock| format!(", {clock}"))
                    .unwrap_or_default();
                format!("{}: {who}{when}, in {}", so_many(1, &noun), game.fixture)
            }
            _ if answer.shape == Shape::Matches && query.subject != Subject::Matches => {
                format!(
                    "{at_least}{} with {}",
                    counted(answer.total as i64, "match"),
                    things(query)
                )
            }
            _ => so_many(answer.total as i64, &noun),
        },
    };
    capitalised(text) + "."
}
