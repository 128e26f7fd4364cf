//! The lists of goals within a match's JSON object, as the columns of scorers that a table has.

use pressbox_core::model::{Clock, Kind, Side};
use pressbox_core::names::fold;
use serde_json::{Map, Value};

use super::cells::minute;
use super::club::Ground;
use super::columns::{Column, Columns, squeeze};
use super::headings::{Sense, Whose};
use super::inference::is_score;
use super::kinds::{kind_named, tells_of_penalty};
use super::wrappers::names_sides;
use super::{ReadOptions, record};

type Object = Map<String, Value>;

const SIDES: [Whose; 2] = [Whose::Home, Whose::Away];
/// Parts of the words for a kick that is no goal of the match.
const NO_GOALS: [&str; 10] = [
    "miss", "saved", "shoot", "disallow", "cancel", "anula", "annul", "fallad", "sbagli", "perdid",
];

struct Goal<'a> {
    scorer: &'a str,
    team: Option<&'a str>,
    clock: Option<Clock>,
    mark: &'static str,
}

impl<'a> Goal<'a> {
    /// `None` if the item may be anything but one goal.
    fn read(item: &'a Value) -> Option<Goal<'a>> {
        if let Some(scorer) = item.as_str() {
            return is_one_name(scorer).then_some(Goal {
                scorer,
                team: None,
                clock: None,
                mark: "",
            });
        }
        let fields = item.as_object()?;
        let field = |topic| {
            let mut fields = fields.iter();
            fields.find_map(|(key, value)| Sense::of(key).is_plainly(topic).then_some(value))
        };
        let name = |value: &'a Value| value.as_str().or(value["name"].as_str());
        let person = field(Column::Scorer).or(field(Column::Player));
        let scorer = name(person.unwrap_or(item)).filter(|name| is_one_name(name))?;
        let team = field(Column::Team).and_then(name);
        let is_counted = field(Column::Score).is_some_and(Value::is_number);
        let remarks = fields.iter().filter_map(|(key, value)| match value {
            Value::Bool(true) => Some(fold(key)),
            Value::Number(flag) if flag.as_u64() == Some(1) => Some(fold(key)),
            Value::String(_) if Sense::of(key).is_plainly(Column::Assist) => None,
            Value::String(text) if text != scorer && Some(&**text) != team => Some(fold(text)),
            _ => None,
        });
        let mark = mark(&remarks.collect::<Vec<_>>()).filter(|_| !is_counted)?;
        let clock = field(Column::Minute).and_then(|time| match time {
            Value::String(text) => minute(text),
            other => minute(&other.to_string()),
        });
        let usual = Columns::find(fields.keys().map(String::as_str), &ReadOptions::default());
        let added = usual
            .place(Column::Added)
            .and_then(|place| fields.values().nth(place)?.as_u64());
        let with_added = |clock: Clock| Clock::new(clock.minute.into(), added?.try_into().ok()?);
        Some(Goal {
            scorer,
            team,
            clock: clock.and_then(with_added).or(clock),
            mark,
        })
    }

    fn written(&self) -> String {
        let time = self.clock.map(|clock| match clock.added {
            0 => format!(" {}'", clock.minute),
            added => format!(" {}+{added}'", clock.minute),
        });
        [self.scorer, &time.unwrap_or_default(), self.mark].concat()
    }

    /// By a word such as "home", a team's name, or a code that begins a word of only one team's name.
    fn side(&self, names: &[Vec<String>; 2]) -> Option<Side> {
        let team = fold(self.team?);
        let only = |fits: &dyn Fn(&String) -> bool| {
            let mut sides = (Side::BOTH.into_iter()).filter(|&side| names[side].iter().any(fits));
            sides.next().filter(|_| sides.next().is_none())
        };
        let is_code =
            |name: &String| team.len() == 3 && name.split(' ').any(|word| word.starts_with(&team));
        match Ground::named(&team) {
            Some(Ground::Of(side)) => Some(side),
            _ => only(&|name| *name == team).or_else(|| only(&is_code)),
        }
    }
}

fn is_one_name(text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && !text.contains(|c: char| c.is_ascii_digit() || ",;&|".contains(c))
}

/// What follows a goal in a list of scorers, or `None` if the remarks show that it is no goal.
fn mark(remarks: &[String]) -> Option<&'static str> {
    let is_no_goal = |words: &String| {
        NO_GOALS.iter().any(|part| words.contains(part))
            || words.len() > 2
                && kind_named(words).is_some_and(|kind| {
                    kind.is_card() || [Kind::Substitution, Kind::ShootoutKick].contains(&kind)
                })
    };
    let is_own = |words: &String| {
        kind_named(words) == Some(Kind::OwnGoal)
            || ["og", "own", "isowngoal"].contains(&&*squeeze(words))
            || words.contains("propia")
    };
    if remarks.iter().any(is_no_goal) {
        None
    } else if remarks.iter().any(is_own) {
        Some(" (og)")
    } else if remarks.iter().any(|words| tells_of_penalty(words)) {
        Some(" (pen)")
    } else {
        Some("")
    }
}

/// The key of one side's goals, or of the match's, and those.
fn listed(fields: &Object, whose: Option<Whose>) -> Option<(&String, Vec<Goal<'_>>)> {
    fields.iter().find_map(|(key, value)| {
        let (items, sense) = (value.as_array()?, Sense::of(key));
        // Bare names under "scorers" are a cell as they stand, and each may have scored twice.
        let is_said = sense.topic == Some(Column::Score)
            || sense.topic == Some(Column::Scorers) && items.iter().all(Value::is_object);
        (is_said && sense.is_whole && sense.whose == whose && sense.span.is_none()).then_some(())?;
        Some((key, items.iter().map(Goal::read).collect::<Option<_>>()?))
    })
}

/// Every name that the object gives a side.
fn names_of(fields: &Object, whose: Whose) -> Vec<String> {
    let teams = fields.iter().filter(|(key, _)| {
        let sense = Sense::of(key);
        sense.is_whole && sense.whose == Some(whose) && sense.may_be_team()
    });
    let names = teams.flat_map(|(_, team)| match team {
        Value::Object(names) => names.values().collect(),
        name => vec![name],
    });
    names.filter_map(Value::as_str).map(fold).collect()
}

fn has_score(fields: &Object) -> bool {
    fields.iter().any(|(key, value)| {
        let sense = Sense::of(key);
        sense.topic == Some(Column::Score)
            || sense.is_whole && sense.span.is_some()
            || value.as_str().is_some_and(is_score)
            || value.as_object().is_some_and(has_score)
    })
}

fn add_scorers(row: &mut Object, goals: &[Vec<Goal>; 2]) {
    for (key, goals) in ["home_scorers", "away_scorers"].into_iter().zip(goals) {
        let written: Vec<String> = goals.iter().map(Goal::written).collect();
        row.entry(key).or_insert(written.join(", ").into());
    }
}

/// A list for each side, whose lengths are the score where nothing else gives it.
fn of_each_side(fields: &Object) -> Option<Object> {
    let [home, away] = SIDES.map(|whose| listed(fields, Some(whose)));
    let ((home_key, home), (away_key, away)) = home.zip(away)?;
    let mut row = fields.clone();
    row.retain(|key, _| key != home_key && key != away_key);
    let goals = [home, away];
    let is_of_goals = Sense::of(home_key).topic == Some(Column::Score)
        || goals.iter().flatten().all(|goal| goal.clock.is_some());
    // A match to come has empty lists too, and no other events.
    let is_played = goals.iter().any(|goals| !goals.is_empty())
        || (fields.values().filter_map(|list| list[0].as_object()))
            .any(|event| (event.keys()).any(|key| Sense::of(key).is_plainly(Column::Minute)));
    if !has_score(&row) && is_of_goals {
        for (key, goals) in ["home_score", "away_score"].into_iter().zip(&goals) {
            row.insert(key.into(), is_played.then_some(goals.len()).into());
        }
    }
    add_scorers(&mut row, &goals);
    Some(row)
}

/// One list beside the score, in which each goal names its team.
fn of_both_sides(fields: &Object) -> Option<Object> {
    let (key, listed) = listed(fields, None).filter(|(_, goals)| !goals.is_empty())?;
    let names = SIDES.map(|whose| names_of(fields, whose));
    let mut goals = [Vec::new(), Vec::new()];
    for goal in listed {
        goals[goal.side(&names)?].push(goal);
    }
    let mut row = fields.clone();
    row.shift_remove(key);
    has_score(&row).then_some(())?;
    add_scorers(&mut row, &goals);
    Some(row)
}

pub(super) fn as_columns(value: &Value) -> Option<Value> {
    let fields = value.as_object().filter(|fields| {
        fields.values().any(Value::is_array) && names_sides(fields) && !record::is_record(fields)
    })?;
    let row = of_each_side(fields).or_else(|| of_both_sides(fields))?;
    Some(row.into())
}
