//! The rows within a JSON value, which may lie in lists under keys of any language.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::club::Ground;
use super::columns::Column;
use super::headings::{Sense, Whose};
use super::inference::{is_fixture, is_score};
use super::team_ids::TeamIds;
use super::words::{Said, said};
use super::{days, goal_lists, record, services};

const LISTS: [&str; 14] = [
    "data", "rows", "records", "reports", "matches", "articles", "fixtures", "games", "results",
    "rounds", "weeks", "partidos", "jogos", "spiele",
];
const KEYS_OF_ROWS: [&str; 5] = ["home", "text", "homeTeam", "home_team", "team1"];
/// A wrapper has little beside its list: a title, a season, a count.
const MOST_KEYS_OF_WRAPPER: usize = 4;

type Object = Map<String, Value>;

/// What the objects around a row say for it.
#[derive(Clone, Copy, Default)]
pub(super) struct Around<'a> {
    /// It is one of several. The date of a whole file may be the day that it was saved.
    is_part: bool,
    date: Option<&'a str>,
    club: Option<&'a str>,
    /// A key such as `upcoming`.
    status: Option<&'a str>,
}

impl<'a> Around<'a> {
    /// Around each value of a file that starts so.
    pub(crate) fn file(head: &str) -> Around<'a> {
        Around {
            is_part: head.trim_start().starts_with('['),
            ..Around::default()
        }
    }

    fn within(self, wrapper: &'a Object) -> Around<'a> {
        let said = |topic| {
            let mut fields = wrapper.iter();
            fields.find_map(|(key, value)| name(value).filter(|_| Sense::of(key).is_plainly(topic)))
        };
        let day = said(Column::Date).filter(|text| self.is_part && is_day(text));
        Around {
            date: day.or(self.date),
            club: said(Column::Team).or(self.club),
            ..self
        }
    }

    fn under(self, key: &'a str) -> Around<'a> {
        Around {
            date: Some(key).filter(|key| is_day(key)).or(self.date),
            status: Some(key).filter(|key| is_to_come(key)).or(self.status),
            ..self
        }
    }

    /// Gives a match the date and the club that it does not give itself.
    fn complete(self, row: &mut Cow<Value>) {
        let Some(fields) =
            (row.as_object()).filter(|_| self.date.or(self.club).or(self.status).is_some())
        else {
            return;
        };
        let senses: Vec<Sense> = fields.keys().map(|key| Sense::of(key)).collect();
        let is_match = names_sides(fields) && !record::is_record(fields);
        let is_dated = senses.iter().any(|sense| sense.topic == Some(Column::Date))
            || (fields.values().filter_map(Value::as_str)).any(|text| days::read(text).is_some());
        let lacks_club = (senses.iter()).any(|sense| sense.whose == Some(Whose::Against))
            && !senses.iter().any(|sense| sense.is_plainly(Column::Team));
        let facts = [
            ("date", self.date.filter(|_| !is_dated)),
            (
                "played",
                self.status
                    .filter(|_| !fields.contains_key("played"))
                    .and(Some("no")),
            ),
            ("team", self.club.filter(|_| lacks_club)),
        ];
        for (key, fact) in facts {
            if let Some(fact) = fact.filter(|_| is_match) {
                row.to_mut()[key] = fact.into();
            }
        }
    }
}

/// A "fixture" may have been played.
fn is_to_come(key: &str) -> bool {
    let key = key.trim_end_matches('s');
    !key.eq_ignore_ascii_case("fixture") && said(key) == Some(Said::Unplayed)
}

/// Eight figures alone may be an id.
fn is_day(text: &str) -> bool {
    text.len() > 8 && days::read(text).is_some()
}

/// A string, or the name of an object.
fn name(value: &Value) -> Option<&str> {
    let named = || ["name", "nombre", "nome", "nom"].map(|key| value[key].as_str());
    value
        .as_str()
        .or_else(|| named().into_iter().flatten().next())
}

/// A value is one row, unless it only wraps lists of them.
pub(super) fn rows_of<'a>(value: &'a Value, around: Around<'a>) -> Vec<Cow<'a, Value>> {
    if let Some(row) = value.as_object().and_then(services::row) {
        return vec![Cow::Owned(goal_lists::as_columns(&row).unwrap_or(row))];
    }
    match value {
        Value::Object(fields) if !KEYS_OF_ROWS.iter().any(|key| fields.contains_key(*key)) => {
            if let Some(rows) = keyed_by_fixture(fields) {
                return rows;
            }
            let lists = lists_in(fields);
            if !lists.is_empty() {
                let around = around.within(fields);
                let rows = |(key, list): (&'a String, _)| rows_in(list, around.under(key));
                let mut rows: Vec<_> = lists.into_iter().flat_map(rows).collect();
                if let Some(teams) = TeamIds::listed_in(fields) {
                    rows.iter_mut().for_each(|row| teams.name(row));
                }
                return rows;
            }
        }
        Value::Array(_) if holds(value, is_match) => return rows_in(value, around),
        Value::String(text) if is_fixture(text) => {
            return vec![Cow::Owned(serde_json::json!({ "fixture": text }))];
        }
        _ => {}
    }
    let mut row = with_strings_opened(value)
        .or_else(|| with_sides_apart(value))
        .or_else(|| with_teams_from_keys(value))
        .or_else(|| goal_lists::as_columns(value))
        .map_or(Cow::Borrowed(value), Cow::Owned);
    around.complete(&mut row);
    vec![row]
}

fn rows_in<'a>(list: &'a Value, around: Around<'a>) -> Vec<Cow<'a, Value>> {
    let Value::Array(items) = list else {
        return rows_of(list, around);
    };
    let around = Around {
        is_part: true,
        ..around
    };
    items
        .iter()
        .flat_map(|item| rows_of(item, around))
        .collect()
}

/// `{"Avon v Brent": "2-1"}`, or an object for each such key.
fn keyed_by_fixture<'a>(fields: &Object) -> Option<Vec<Cow<'a, Value>>> {
    let row = |(key, value): (&String, &Value)| {
        let mut row = match value {
            Value::Object(_) => value.clone(),
            score => serde_json::json!({ "score": score }),
        };
        row["fixture"] = key.as_str().into();
        Cow::Owned(row)
    };
    (fields.len() > 1 && fields.keys().all(|key| is_fixture(key)))
        .then(|| fields.iter().map(row).collect())
}

/// A database may keep the match as JSON within a string. Its fields join the row's own.
fn with_strings_opened(value: &Value) -> Option<Value> {
    let fields = value.as_object()?;
    let (key, inner) = fields.iter().find_map(|(key, value)| {
        let text = value.as_str().filter(|text| text.starts_with("{\""))?;
        Some((key, serde_json::from_str(text).ok().filter(names_sides)?))
    })?;
    let mut row = fields.clone();
    row.shift_remove(key);
    for (key, value) in inner {
        row.entry(key).or_insert(value);
    }
    Some(row.into())
}

/// The key of a list of the two teams, and those.
fn listed_sides(fields: &Object) -> Option<(&String, [&Value; 2])> {
    fields.iter().find_map(|(key, value)| {
        let [first, second] = &value.as_array()?[..] else {
            return None;
        };
        let are_teams = [first, second].map(|side| side.is_string() || side.is_object());
        (are_teams == [true; 2] && Sense::of(key).is_plainly(Column::Team))
            .then_some((key, [first, second]))
    })
}

/// Gives each of `"teams": [a, b]` a key of its own, with the home side first unless they say otherwise.
fn with_sides_apart(value: &Value) -> Option<Value> {
    let fields = value.as_object().filter(|_| value.get("home").is_none())?;
    let (key, [first, second]) = listed_sides(fields).filter(|_| !names_sides(fields))?;
    let ground = |side: &Value| {
        let mut words = side.as_object()?.values().filter_map(Value::as_str);
        words.find_map(|word| Ground::named(word).filter(|_| word.len() > 1))
    };
    let keys = match (ground(first), ground(second)) {
        (Some(Ground::Of(one)), Some(Ground::Of(other))) if one != other => {
            [one, other].map(|side| ["home", "away"][side])
        }
        _ => ["team1", "team2"],
    };
    let mut row = fields.clone();
    row.shift_remove(key);
    row.extend([
        (keys[0].into(), first.clone()),
        (keys[1].into(), second.clone()),
    ]);
    Some(row.into())
}

/// The key of `{"Avon": 2, "Brent": 1}`, and that object.
fn goals_by_team(fields: &Object) -> Option<(&String, &Object)> {
    fields.iter().find_map(|(key, value)| {
        let goals = value.as_object().filter(|goals| goals.len() == 2)?;
        let is_team = |(name, goals): (&String, &Value)| {
            goals.is_u64() && name.starts_with(char::is_uppercase) && !Sense::of(name).is_whole
        };
        let is_said = || {
            [Column::Team, Column::Score]
                .iter()
                .any(|&topic| Sense::of(key).is_plainly(topic))
        };
        (goals.iter().all(is_team) && is_said()).then_some((key, goals))
    })
}

fn with_teams_from_keys(value: &Value) -> Option<Value> {
    let fields = value.as_object()?;
    let (key, goals) = goals_by_team(fields).filter(|_| !names_sides(fields))?;
    let mut row = fields.clone();
    row.shift_remove(key);
    for (number, (team, goals)) in (1..).zip(goals) {
        row.insert(format!("team{number}"), team.as_str().into());
        row.insert(format!("score{number}"), goals.clone());
    }
    Some(row.into())
}

pub(super) fn holds_match(value: &Value) -> bool {
    holds(value, is_match)
}

fn lists_in(fields: &Object) -> Vec<(&String, &Value)> {
    let named = LISTS.iter().find_map(|key| {
        fields
            .get_key_value(*key)
            .filter(|(_, list)| list.is_array())
    });
    let is_list = |value: &Value| value.get(0).is_some_and(Value::is_object);
    let is_nested = |value: &Value| is_list(value) || value.is_object();
    let is_wordy = |value: &Value| value.as_str().is_some_and(|text| text.len() > 100);
    let is_keyed_list = |value: &Value| {
        value
            .as_object()
            .is_some_and(|items| items.len() > 2 && items.values().all(Value::is_object))
    };
    let may_wrap = fields
        .values()
        .any(|value| is_list(value) || is_keyed_list(value))
        || fields.values().all(is_nested);
    if named.is_none() && (!may_wrap || record::is_record(fields) || is_match(fields)) {
        return Vec::new();
    }
    let holding = |fits: fn(&Object) -> bool| -> Vec<_> {
        // Guesses and league tables have sides and figures too.
        let is_aside =
            |key: &str| Sense::of(key).is_other && Sense::of(key).topic != Some(Column::Season);
        let fields = fields.iter();
        fields
            .filter(|(key, value)| holds(value, fits) && !is_aside(key))
            .collect()
    };
    let of_matches = holding(is_match);
    let has_words = |list: &Value| list[0].get("text").is_some() || list[0].get("title").is_some();
    match named {
        Some(list) if of_matches.is_empty() || has_words(list.1) => return vec![list],
        _ if !of_matches.is_empty() || fields.values().any(is_wordy) => return of_matches,
        _ => {}
    }
    let lists: Vec<_> = fields.iter().filter(|(_, value)| is_list(value)).collect();
    match lists[..] {
        [(_, only)] if only.get(2).is_some() && fields.len() <= MOST_KEYS_OF_WRAPPER => lists,
        _ if may_be_match(fields) => Vec::new(),
        _ => holding(may_be_match),
    }
}

/// Whether a key names a side or the opponent. A bare figure numbers a round.
pub(super) fn names_sides(fields: &Object) -> bool {
    fields.iter().any(|(key, value)| {
        let sense = Sense::of(key);
        // A bare letter names a group.
        !value.is_array()
            && key.parse::<u32>().is_err()
            && !(key.len() == 1
                && value
                    .as_object()
                    .is_some_and(|_| holds(value, may_be_match)))
            && sense.is_whole
            && sense.whose.is_some()
            && matches!(sense.topic, None | Some(Column::Team))
    })
}

fn is_match(fields: &Object) -> bool {
    let has_result = || {
        fields.iter().any(|(key, value)| {
            Sense::of(key).topic == Some(Column::Score) || value[0].get("score").is_some()
        })
    };
    fields.len() > 2 && names_sides(fields)
        || listed_sides(fields).is_some() && has_result()
        || goals_by_team(fields).is_some()
        || services::row(fields).is_some()
}

/// Whether it has names beside a score, whatever its keys.
fn may_be_match(fields: &Object) -> bool {
    let texts = || fields.values().filter_map(Value::as_str);
    let tallies = fields.values().filter_map(Value::as_u64);
    texts().count() > 1 && (texts().any(is_score) || tallies.filter(|&n| n < 10).count() > 1)
}

fn holds(value: &Value, fits: fn(&Object) -> bool) -> bool {
    match value {
        Value::Array(items) => items.iter().take(3).any(|item| holds(item, fits)),
        Value::Object(fields) => fits(fields) || fields.values().any(|value| holds(value, fits)),
        _ => false,
    }
}
