//! The parts of a plan, said in English.

use super::wording::{list, month_name, ordinal, plural};
use crate::model::{Body, Keyword, Kind};
use crate::plan::{
    Amount, Comparison, Field, Filter, Keep, Level, Measure, Operand, Order, Output, Places, Plan,
    Related, Relation, Rows, Setting, Shown, Sign, Span, Stretch, Subject,
};

/// What one row is called. `shown` are the fields that the rows are named or grouped by.
pub(super) fn row_noun(rows: &Rows, shown: &[Field]) -> String {
    let filter = &rows.filter;
    let has = |field, value: i64| filter.parts().contains(&Filter::is(field, value));
    let uses = |field| filter.fields().contains(&field) || shown.contains(&field);
    let first_of = |nouns: [(Field, i64, &'static str); 3]| {
        nouns
            .into_iter()
            .find(|&(field, value, _)| has(field, value))
            .map(|(.., noun)| noun)
    };
    let by_state = first_of([
        (Field::Opener, 1, "opening goal"),
        (Field::Equaliser, 1, "equaliser"),
        (Field::Winner, 1, "winning goal"),
    ]);
    let by_result = first_of([
        (Field::Result, 0, "win"),
        (Field::Result, 1, "draw"),
        (Field::Result, 2, "defeat"),
    ]);

    match (rows.subject.level(), &filter.kinds_passing()[..]) {
        (Level::Side, _) if has(Field::Finish, 1) => "title",
        (Level::Side, _) if has(Field::Trailed, 1) && has(Field::Result, 0) => "comeback win",
        (Level::Side, _) if rows.subject == Subject::Sides && filter.is_clean_sheet() => {
            "clean sheet"
        }
        (Level::Side, _) => by_result.unwrap_or("match"),
        (Level::Player, _)
            if rows.subject == Subject::Appearances || uses(Field::Played) || uses(Field::Role) =>
        {
            "appearance"
        }
        (Level::Player, _) => "squad listing",
        _ if let Some(noun) = by_state => noun,
        (_, [Kind::Goal]) if uses(Field::Involved) => "goal involvement",
        (_, [Kind::Goal])
            if uses(Field::Assist)
                && !uses(Field::Player)
                && !filter.leaves().contains(&&Filter::Has(Field::Assist)) =>
        {
            "assist"
        }
        (_, [Kind::Goal, Kind::Attempt]) if uses(Field::Assist) && !uses(Field::Player) => {
            "created chance"
        }
        (_, [Kind::Goal]) if has(Field::Penalty, 1) => "penalty goal",
        (_, [Kind::Goal, Kind::Attempt] | [Kind::Attempt]) if has(Field::Penalty, 1) => "penalty",
        (_, [Kind::Goal]) if has(Field::Body, Body::Head as i64) => "headed goal",
        (_, [Kind::OwnGoal]) => "own goal",
        (_, [Kind::Goal, Kind::OwnGoal]) => "goal",
        _ if rows.subject == Subject::Goals => "goal",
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
        (_, [Kind::Foul]) if shown == [Field::Other] => "suffered foul",
        (_, [Kind::ShootoutKick]) => "shoot-out kick",
        (_, [Kind::PenaltyAwarded]) => "penalty award",
        (_, [Kind::Var]) => "VAR decision",
        (_, [kind]) if *kind != Kind::Other => return kind.in_words(),
        _ if let Some(within) = rows
            .within
            .as_ref()
            .filter(|within| within.subject == rows.subject) =>
        {
            return row_noun(within, shown);
        }
        _ => "event",
    }
    .into()
}

fn amount(field: Field, span: Span) -> String {
    let write = |value| field.write(value).replace('_', " ");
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
        match choice.parts() {
            [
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
            ] => Some([a, b]),
            _ => None,
        }
    }
    let [one, other] = choices else { return None };
    teams(one).filter(|&[a, b]| teams(other) == Some([b, a]))
}

/// A name in its part: "against Serbia".
fn cast(field: Field, name: &str, noun: &str) -> String {
    let link = match field {
        Field::Player | Field::Involved => "by",
        Field::Assist if matches!(noun, "assist" | "created chance") => "by",
        Field::Assist => "set up by",
        Field::Other if noun == "substitution" => "of",
        Field::Other if noun == "foul" => "on",
        Field::Other => "involving",
        Field::Team if matches!(noun, "foul" | "handball" | "offside") => "by",
        Field::Team | Field::Reason => "for",
        Field::Opponent => "against",
        Field::Home | Field::Venue => "at",
        Field::Manager => "under",
        Field::Referee => "refereed by",
        Field::Competition => "in the",
        Field::Season | Field::Stage | Field::City | Field::Country | Field::Match => "in",
        Field::From | Field::Situation | Field::Pass => "from",
        field => return format!("with {} \"{name}\"", field.noun()),
    };
    format!("{link} {name}")
}

/// A condition on a number or a keyword, unless the noun already says it.
fn valued(field: Field, spans: &[Span], noun: &str) -> Option<String> {
    let values = spans
        .iter()
        .map(|&span| amount(field, span))
        .collect::<Vec<_>>()
        .join(" or ");
    let is_said = match field {
        Field::Kind | Field::Played => true,
        Field::Shootout => noun == "shoot-out kick",
        Field::Opener | Field::Equaliser | Field::Winner => values == "true" && noun != "event",
        Field::Finish => noun == "title",
        Field::Penalty => noun.starts_with("penalty"),
        Field::Trailed => noun == "comeback win",
        Field::Conceded => noun == "clean sheet",
        Field::Body => noun.starts_with("head"),
        Field::Result => matches!(noun, "win" | "draw" | "defeat" | "comeback win"),
        _ => false,
    };
    let write = |value| field.write(value);
    Some(match (field, spans[0]) {
        _ if is_said => return None,
        (Field::Penalty, Span { high: 0, .. }) => "without penalties".into(),
        (Field::Penalty, _) => "from the spot".into(),
        (Field::WonShootout, Span { low, .. }) => format!(
            "with the shoot-out {}",
            if low == 1 { "won" } else { "lost" }
        ),
        (Field::Neutral, Span { low, .. }) => {
            format!("{}on a neutral ground", if low == 1 { "" } else { "not " })
        }
        (Field::CompetitionKind, _) => format!("in {values} matches"),
        (Field::Status, _) => values,
        (Field::Trailed, Span { low: 1, .. }) => "after trailing".into(),
        (Field::Led, Span { low: 1, .. }) => "after leading".into(),
        (Field::ScoredFirst, Span { low: 1, .. }) => "scoring first".into(),
        (Field::HalfTime, Span { low: 1, .. }) => "at half-time".into(),
        (Field::Outcome, _) if values == "saved or missed or woodwork" => "not scored".into(),
        (Field::Outcome, _) if values == "scored or saved" => "on target".into(),
        (Field::Result, _) if values == "won or drawn" => "without defeat".into(),
        (Field::Result, _) if values == "drawn or lost" => "without a win".into(),
        (Field::Result, _) => values,
        (Field::Outcome, _) => format!("({values})"),
        (Field::At(crate::plan::Scoreline::Result, _), _) => {
            let state = values
                .replace("won", "ahead")
                .replace("drawn", "level")
                .replace("lost", "behind");
            field.noun().replace("result", &state)
        }
        (
            Field::Clock,
            Span {
                low,
                high: i64::MAX,
            },
        ) => format!("after {}'", write(low - 1)),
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
        (Field::Minute, Span { low, high }) if low < high => format!("from {low}' to {high}'"),
        (Field::Minute, _) => format!("in minute {values}"),
        (
            Field::Added,
            Span {
                low: 1,
                high: i64::MAX,
            },
        ) => "in stoppage time".into(),
        (Field::Period, _) if values == "extra first or extra second" => "in extra time".into(),
        (Field::Round, _) if spans.len() > 4 => "in the knockout rounds".into(),
        (Field::Round, _) if values == "group" => "in the group stage".into(),
        (Field::Period | Field::Round, _) => format!("in the {values}"),
        (
            Field::Year | Field::Date,
            Span {
                low,
                high: i64::MAX,
            },
        ) if field.can_write(low) => format!("since {}", write(low)),
        (
            Field::Year | Field::Date,
            Span {
                low,
                high: i64::MAX,
            },
        ) => format!("after {}", write(low - 1)),
        (
            Field::Year | Field::Date,
            Span {
                low: i64::MIN,
                high,
            },
        ) if field.can_write(high) => format!("up to {}", write(high)),
        (
            Field::Year | Field::Date,
            Span {
                low: i64::MIN,
                high,
            },
        ) => format!("before {}", write(high + 1)),
        (Field::Date, Span { low, high }) if low == high => format!("on {values}"),
        (Field::Date, Span { low, high }) if spans.len() == 1 && low < high => {
            format!("from {values}")
        }
        (Field::Year | Field::Date, _) => format!("in {values}"),
        (Field::Decade, _) => format!("in the {values}s"),
        (Field::Weekday, _) => format!("on a {}", super::wording::capitalised(values)),
        (Field::Month, Span { low, high })
            if spans.len() == 1
                && low == high
                && let Some(month) = month_name(low) =>
        {
            format!("in {month}")
        }
        (Field::Month, _) => format!("in month {values}"),
        (Field::Body, _) => format!("with the {values}"),
        (Field::Role | Field::Position, _) => format!("as a {values}"),
        (Field::State, _) => format!("while {values}"),
        (Field::Side, _) => format!("as the {values} side"),
        _ if matches!(
            field.plain(),
            Field::Goals | Field::Scored | Field::Conceded | Field::Points
        ) =>
        {
            format!("with {values} {}", field_noun(field, values != "1"))
        }
        _ if values == "true" => format!("with {}", field.noun()),
        _ if values == "false" => format!("without {}", field.noun()),
        _ => format!("with {} {values}", field.noun()),
    })
}

fn related(related: &Related, noun: &str, is_denied: bool) -> String {
    let Related {
        relation,
        rows,
        link,
    } = related;
    let others: Vec<String> = link
        .per
        .iter()
        .filter(|&&field| field != Field::Match)
        .map(|field| field.noun())
        .collect();
    let per = match link.role {
        _ if !others.is_empty() => format!(
            " per {}",
            list(
                &link
                    .per
                    .iter()
                    .map(|field| field.noun())
                    .collect::<Vec<_>>()
            )
        ),
        Some(role) if !matches!(role, Field::Player | Field::Team) => {
            format!(" as {}", role.noun())
        }
        _ => String::new(),
    };
    let not = if is_denied { "not " } else { "" };
    match (relation, &rows.filter) {
        (
            Relation::With,
            Filter::Named {
                field: Field::Player,
                text,
                ..
            },
        ) if rows.subject == Subject::Appearances => {
            format!("{} {text}{per}", if is_denied { "without" } else { "with" })
        }
        (Relation::With, _) if link.per == [Field::Player] => {
            format!(
                "by players with{} {}",
                if is_denied { " no" } else { "" },
                things(rows)
            )
        }
        (Relation::Before | Relation::After, filter)
            if link.role == Some(Field::Other)
                && *filter == Filter::kinds([Kind::Substitution]) =>
        {
            let when = if *relation == Relation::Before {
                "before"
            } else {
                "after"
            };
            format!("{not}{when} the player was taken off")
        }
        (Relation::With, _) => format!(
            "{} {}{per}",
            if is_denied { "without" } else { "with" },
            things(rows)
        ),
        (Relation::Before, _) => format!("{not}before {}{per}", things(rows)),
        (Relation::After, _) => format!("{not}after {}{per}", things(rows)),
        (Relation::Every, _) => {
            let all = rows.within.as_deref().map(things).unwrap_or_default();
            let condition = phrase(&rows.filter, "")
                .unwrap_or_else(|| things(&Rows::new(rows.subject, rows.filter.clone())));
            format!("where {not}all {all}{per} were {condition}")
        }
        (Relation::Count(span), _) => {
            let inner = plural(&row_noun(rows, &[]));
            let count = if span.high == 0 {
                "no".into()
            } else {
                amount(Field::Goals, *span)
            };
            match link.per[..] {
                [Field::Player, Field::Match] => {
                    format!("{not}by players with {count} {inner} in the match")
                }
                [Field::Match] if noun != "match" => {
                    format!("{not}in matches with {count} {inner}")
                }
                _ => format!("{not}with {count} {inner}{per}"),
            }
        }
    }
}

/// A part of a filter as a phrase, unless the noun already says it.
pub(super) fn phrase(part: &Filter, noun: &str) -> Option<String> {
    let each = |parts: &[Filter]| {
        parts
            .iter()
            .filter_map(|part| phrase(part, noun))
            .collect::<Vec<_>>()
    };
    Some(match part {
        Filter::Named {
            field: Field::Match,
            ..
        } => "in that match".into(),
        Filter::Named { field, text, .. } => cast(*field, text, noun),
        Filter::Among(field, spans) => valued(*field, spans, noun)?,
        Filter::Has(Field::Assist) => "with an assist".into(),
        Filter::Has(field) => format!("with {} given", field.noun()),
        Filter::In(field, plan) => cast(*field, &members(plan), noun),
        Filter::Related(inner) => related(inner, noun, false),
        Filter::Figure(None, comparison) => format!("with {}", compared(comparison)),
        Filter::Figure(Some(measure), comparison)
            if **measure == Measure::COUNT && !noun.is_empty() =>
        {
            format!("with {} {}", compared(comparison), plural(noun))
        }
        Filter::Figure(Some(measure), comparison) => {
            format!("with {measure} {}", compared(comparison))
        }
        Filter::Or(choices)
            if choices.len() > 2 && choices[0] == Filter::named(Field::From, "outside the box") =>
        {
            "from outside the box".into()
        }
        Filter::Or(choices) if let Some([a, b]) = fixture(choices) => format!("in {a} v {b}"),
        Filter::Or(choices) => each(choices).join(" or "),
        Filter::And(parts) => each(parts).join(" "),
        Filter::Not(inner) => match &**inner {
            Filter::Related(inner) => related(inner, noun, true),
            Filter::Has(field) => format!("with no {}", field.noun()),
            Filter::Or(choices) if let [_, _, ..] = &each(choices)[..] => {
                format!("neither {}", each(choices).join(" nor "))
            }
            inner => {
                let said = phrase(inner, noun).filter(|said| !said.is_empty());
                format!("not {}", said.unwrap_or_else(|| things(&rows_of(inner))))
            }
        },
    })
    .filter(|said| !said.is_empty())
}

fn rows_of(filter: &Filter) -> Rows {
    Rows::new(Subject::usual(filter, Setting::APPEARANCES), filter.clone())
}

/// Whom a sub-query names: "the teams of wins against England".
fn members(plan: &Plan) -> String {
    let noun = plan.named_field().map(Field::noun).unwrap_or_default();
    let whom = plural(&noun);
    match plan.table().and_then(|table| Some((table, table.rank()?))) {
        Some((table, (end, places))) => {
            let what = measured(&table.ranked_by()[0], &plan.rows, true);
            let who = match (places.from, places.to) {
                (1, 1) => format!("{end} {noun}"),
                (1, _) => format!("{end} {} {whom}", placed(places)),
                _ => format!("{noun} {} from the {end}", placed(places)),
            };
            format!("the {who} for {what}{}", qualifiers(&plan.rows, &[]))
        }
        None => format!("the {whom} of {}", things(&plan.rows)),
    }
}

pub(super) fn compared(comparison: &Comparison) -> String {
    let sign = match comparison.sign {
        Sign::AtLeast => "at least",
        Sign::AtMost => "at most",
        Sign::Above => "more than",
        Sign::Below => "less than",
        Sign::Equal => "exactly",
    };
    match &comparison.against {
        Operand::Number(number) => format!("{sign} {number}"),
        Operand::Query(plan) => format!("{sign} the {}", figure_label(plan)),
    }
}

/// "3", "2nd" or "2nd to 4th".
pub(super) fn placed(Places { from, to }: Places) -> String {
    match from {
        1 => to.to_string(),
        _ if from == to => ordinal(to.into()),
        _ => format!("{} to {}", ordinal(from.into()), ordinal(to.into())),
    }
}

/// The conditions of a stage and of those before it, each with a space before it. A part that only
/// names what is set side by side in `shown` is left out.
pub(super) fn qualifiers(rows: &Rows, shown: &[Field]) -> String {
    let noun = row_noun(rows, shown);
    let side_by_side = shown.first().and_then(|&by| rows.filter.compared(by));
    let parts = rows
        .filter
        .parts()
        .iter()
        .filter(|&part| Some(part) != side_by_side);
    let own: String = parts
        .filter_map(|part| phrase(part, &noun))
        .map(|said| format!(" {said}"))
        .collect();
    let earlier = rows.within.as_deref().map(|within| {
        format!(
            " {} {}",
            if within.subject == rows.subject {
                "among"
            } else {
                "in"
            },
            picked(within, &[])
        )
    });
    own + &earlier.unwrap_or_default()
}

/// The rows with their window: "the last 5 matches for Arsenal".
pub(super) fn picked(rows: &Rows, shown: &[Field]) -> String {
    let (noun, rest) = (row_noun(rows, shown), qualifiers(rows, shown));
    let Some(window) = &rows.window else {
        return plural(&noun) + &rest;
    };
    let each: Vec<String> = window.each.iter().map(|field| field.noun()).collect();
    let each = if each.is_empty() {
        String::new()
    } else {
        format!(" of each {}", list(&each))
    };
    let (order, places) = match &window.keep {
        Keep::Places(order, places) => (order, *places),
        Keep::Until(amount, total) => {
            return format!(
                "{}{rest}{each} to reach {total} {}",
                plural(&noun),
                amounted(amount, rows, true)
            );
        }
    };
    let order = match order {
        Order::First => "earliest",
        Order::Last => "latest",
        Order::Oldest => "first",
        Order::Newest => "last",
    };
    let head = match (places.from, places.to) {
        (1, 1) => format!("{order} {noun}"),
        (1, count) => format!("{order} {count} {}", plural(&noun)),
        (from, to) => {
            let order = if order == "first" {
                String::new()
            } else {
                format!(" {order}")
            };
            format!(
                "{}{order} {}",
                placed(places),
                if from == to { noun } else { plural(&noun) }
            )
        }
    };
    format!("the {head}{each}{rest}")
}

/// "yellow cards for Serbia after 60'".
pub(super) fn things(rows: &Rows) -> String {
    picked(rows, &[])
}

fn in_number(noun: &str, is_plural: bool) -> String {
    if is_plural { plural(noun) } else { noun.into() }
}

fn field_noun(field: Field, is_plural: bool) -> String {
    let singular = |noun: String, word: &str| noun.replacen(&plural(word), word, 1);
    match is_plural {
        true => field.noun(),
        false => ["goal", "point", "minute"]
            .into_iter()
            .fold(field.noun(), singular),
    }
}

fn amounted(amount: &Amount, of: &Rows, is_plural: bool) -> String {
    let inner = |rows: &Rows, shown: &[Field]| {
        in_number(&row_noun(rows, shown), is_plural) + &qualifiers(rows, shown)
    };
    match amount {
        Amount::Field(Field::Margin) => "goal difference".into(),
        Amount::Field(field) => field_noun(*field, is_plural),
        Amount::Passing(filter) if *filter == Filter::ALL => {
            in_number(&row_noun(of, &[]), is_plural)
        }
        Amount::Passing(filter) if filter.level() > of.subject.level() => {
            inner(&rows_of(filter), &[])
        }
        Amount::Passing(filter) => {
            let kinds = of.filter.keeping(|part| part.field() == Some(Field::Kind));
            inner(
                &Rows::new(of.subject, Filter::and([kinds, filter.clone()])),
                &[],
            )
        }
        Amount::Own(rows, Some(Field::Opponent)) => inner(rows, &[]) + " against",
        Amount::Own(rows, role) => inner(rows, role.as_slice()),
    }
}

/// What a measure counts, to follow its figure: "goals per 90 minutes".
pub(super) fn measured(measure: &Measure, of: &Rows, is_plural: bool) -> String {
    let many = |amount| amounted(amount, of, is_plural);
    let unit = if of.subject.level() == Level::Side {
        "match".into()
    } else {
        row_noun(of, &[])
    };
    let passing = |filter: &Filter| amounted(&Amount::Passing(filter.clone()), of, is_plural);
    match measure {
        Measure::Sum(amount) => amounted(amount, of, is_plural),
        Measure::Distinct(Field::Appearance) => in_number("occasion", is_plural),
        Measure::Distinct(field) if field.is_person() => in_number("player", is_plural),
        Measure::Distinct(field) => in_number(&field.noun(), is_plural),
        Measure::Least(amount) => format!("lowest {} in one {unit}", amounted(amount, of, true)),
        Measure::Most(amount) => format!("highest {} in one {unit}", amounted(amount, of, true)),
        Measure::Average(amount) => format!("{} per {unit}", many(amount)),
        Measure::Per90(amount) => format!("{} per 90 minutes", many(amount)),
        Measure::Rate(above, below) => {
            format!("{} per {}", many(above), amounted(below, of, false))
        }
        Measure::Share(filter) => {
            format!(
                "percentage of {}",
                amounted(&Amount::Passing(filter.clone()), of, true)
            )
        }
        Measure::Run(Stretch::Longest, filter) => format!("{} in a row", passing(filter)),
        Measure::Run(Stretch::Current, filter) => {
            format!("{} in a row and counting", passing(filter))
        }
        Measure::Where(measure, filter) => {
            format!(
                "{} {}",
                measured(measure, of, is_plural),
                phrase(filter, "").unwrap_or_else(|| things(&rows_of(filter)))
            )
        }
        Measure::Number(number) => number.to_string(),
        Measure::Combined(left, operator, right) => {
            format!(
                "{} {operator} {}",
                measured(left, of, true),
                measured(right, of, true)
            )
        }
    }
}

/// What a plan's one figure is: "points for Chelsea in 2016-17".
pub(super) fn figure_label(plan: &Plan) -> String {
    let rest = qualifiers(&plan.rows, &[]);
    match &plan.output {
        Output::Figures(measures) if measures[0] == Measure::COUNT => things(&plan.rows),
        Output::Figures(measures) => measured(&measures[0], &plan.rows, true) + &rest,
        Output::Table(table) => {
            let what = match table.shown {
                Shown::Rank => "place".into(),
                Shown::Count => plural(&table.keys[0].noun()),
                _ => measured(&table.ranked_by()[0], &plan.rows, true),
            };
            what + &cuts(table) + &rest
        }
        _ => things(&plan.rows),
    }
}

/// The cuts of a table, each with a space before it.
pub(super) fn cuts(table: &crate::plan::Table) -> String {
    let said = table.cuts.iter().flat_map(|cut| {
        let rank = cut.rank.map(|(end, places)| match places.from {
            1 => format!("of the {end} {}", placed(places)),
            _ => format!("of the {} from the {end}", placed(places)),
        });
        phrase(&cut.filter, "").into_iter().chain(rank)
    });
    said.map(|said| format!(" {said}")).collect()
}
