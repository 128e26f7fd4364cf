//! The few rows of an answer, each by who, when and which match. They repeat nothing that the sentence has said.

use pressbox_core::model::{Kind, Match};
use pressbox_core::plan::{Field, Filter, Keep, Level, Order, Output, Plan, Subject};

use super::conditions::value_words;
use super::plainer::{only, side_of_match};
use crate::answer::wording::{day_name, list};
use crate::engine::{Engine, Row};
use crate::error::Result;

/// Past this many, rows are for the list under the sentence.
pub const FEW: usize = 3;
/// The added time of what came after the last whistle.
const AFTER_THE_END: i64 = 99;

#[derive(Clone)]
pub struct Instance {
    /// Empty for a match.
    who: String,
    /// "own goal", "for Lallana".
    remark: Option<String>,
    time: Option<String>,
    /// Empty where the sentence names it.
    game: String,
    /// The match with its date, to stand by itself.
    pub title: String,
    level: Level,
}

/// "Arsenal 3-0 Chelsea on 24 September 2016".
pub fn game_words<Events>(game: &Match<Events>) -> String {
    let day = game
        .fixture
        .date
        .and_then(|date| day_name(date.number().into()));
    day.map_or_else(
        || game.fixture.to_string(),
        |day| format!("{} on {day}", game.fixture),
    )
}

/// Whether a match's title says all of the condition.
pub fn is_in_title(part: &Filter) -> bool {
    use Field::{Conceded, Date, Goals, Match, Month, Score, Scored, Season, Side, Year};
    if let Some(side) = side_of_match(part) {
        return side
            .parts()
            .iter()
            .all(|part| is_in_title(part) || part.field() == Some(Field::Result));
    }
    let is_told = |field: Field| {
        field.is_team()
            || matches!(
                field,
                Conceded | Date | Goals | Match | Month | Score | Scored | Season | Side | Year
            )
    };
    part.leaves()
        .iter()
        .all(|leaf| leaf.field().is_some_and(is_told))
}

/// Whether a condition picks out a match in more words than its title would take.
pub fn spells_out_match(part: &Filter) -> bool {
    use Field::{Away, Date, Home, Match, Score, Scored};
    part.between().is_some()
        || side_of_match(part).is_some()
        || matches!(
            part.field(),
            Some(Home | Away | Score | Scored | Match | Date)
        )
}

impl Engine<'_> {
    /// Oldest first unless they are the last matches, or none if there are more than a few. `of` is as the sentence has it.
    pub(in crate::answer) fn instances(&self, of: &Plan, rows: &[Row]) -> Result<Vec<Instance>> {
        // A goal with no assist is no part of who set the goals up.
        let is_told = |row: &&Row| match of.output {
            Output::Values(field) if field.is_person() && field.level() <= row.level() => {
                row.is_shown() && !self.label(**row, field).is_empty()
            }
            _ => row.is_shown(),
        };
        let mut few: Vec<Row> = Vec::new();
        for &row in rows.iter().filter(is_told) {
            let is_twin = |last: &Row| row.level() == Level::Side && last.block() == row.block();
            few.extend((!few.last().is_some_and(is_twin)).then_some(row));
            if few.len() > FEW {
                return Ok(Vec::new());
            }
        }
        self.sort_by_time(&mut few);
        let keep = of.rows.window.as_ref().map(|window| &window.keep);
        if of.output == Output::Matches
            && of.rows.subject.level() <= Level::Side
            && matches!(keep, Some(Keep::Places(Order::Newest, _)))
        {
            few.reverse();
        }
        few.into_iter().map(|row| self.instance(of, row)).collect()
    }

    fn instance(&self, plan: &Plan, row: Row) -> Result<Instance> {
        let of = &plan.rows;
        let is_named = |role| {
            of.conditions()
                .any(|part| matches!(part, Filter::Named { field, .. } if *field == role))
        };
        let label = |field: Field| {
            let label = (field.level() <= row.level()).then(|| self.label(row, field));
            label.filter(|label| !label.is_empty())
        };
        let number =
            |field: Field| (row.level() == Level::Event).then(|| self.number_of(row, field))?;
        let is_kind = |kind: Kind| number(Field::Kind) == Some(kind as i64);

        let is_the_player = |player: &str| {
            of.conditions()
                .any(|part| part.names() == Some((Field::Player, vec![player])))
        };
        let is_spoken_of = |role| is_named(role) || plan.output == Output::Values(role);
        let is_goal = of.subject == Subject::Goals || is_kind(Kind::Goal);
        let is_change = is_kind(Kind::Substitution);
        let who = match label(Field::Player) {
            Some(player) if is_the_player(&player) => None,
            Some(player) if is_spoken_of(Field::Player) => Some(player),
            Some(player) if is_spoken_of(Field::Assist) => Some(format!("for {player}")),
            Some(player) if is_spoken_of(Field::Other) && is_change => {
                Some(format!("replaced by {player}"))
            }
            None if is_goal && plan.output != Output::Values(Field::Team) => {
                let team = label(Field::Team).filter(|_| !is_named(Field::Team));
                team.map(|team| format!("one for {team}"))
            }
            player => player.or(label(Field::Team).filter(|_| row.level() == Level::Event)),
        };
        let replaced = (is_change && !is_spoken_of(Field::Other))
            .then(|| label(Field::Other))
            .flatten();
        let remark = if is_kind(Kind::OwnGoal) && of.filter.kinds_passing() != [Kind::OwnGoal] {
            Some("own goal".into())
        } else {
            replaced.as_ref().map(|off| format!("for {off}"))
        };
        let time = [Field::Clock, Field::Minute]
            .into_iter()
            .find_map(|field| Some(value_words(field, number(field)?)));
        let time =
            time.filter(|_| number(Field::Clock).is_none_or(|clock| clock % 100 != AFTER_THE_END));
        let is_said = |time: &String| {
            let mut minutes = of.conditions().filter_map(|part| only(part, Field::Minute));
            minutes.any(|minute| value_words(Field::Minute, minute) == *time)
        };
        let time = time.filter(|time| !is_said(time));
        let played = self.segment(row).excerpt(row.parent, &[])?.0;
        let title = game_words(&played);
        let game = if is_named(Field::Match) && row.level() > Level::Side {
            String::new()
        } else if of.conditions().any(is_one_day) {
            played.fixture.to_string()
        } else {
            title.clone()
        };
        Ok(Instance {
            who: who.unwrap_or_default(),
            remark,
            time,
            game,
            title,
            level: row.level(),
        })
    }
}

fn is_one_day(part: &Filter) -> bool {
    matches!(part, Filter::Among(Field::Date, days) if days.len() == 1 && days[0].low == days[0].high)
}

fn with_notes(head: &str, notes: Vec<String>) -> String {
    match notes[..] {
        [] => head.into(),
        _ => format!("{head} ({})", notes.join(", ")),
    }
}

/// "at 12' and 50'", or nothing unless each has its time.
fn by_time(instances: &[Instance]) -> String {
    let time = |one: &Instance| {
        Some(with_notes(
            one.time.as_ref()?,
            one.remark.iter().cloned().collect(),
        ))
    };
    let times: Option<Vec<String>> = instances.iter().map(time).collect();
    times
        .map(|times| format!("at {}", list(&times)))
        .unwrap_or_default()
}

/// "Kane (12', 50') and Alli (40')".
fn by_player(instances: &[Instance]) -> String {
    let notes = |one: &Instance| [one.remark.clone(), one.time.clone()].into_iter().flatten();
    let alike = instances.chunk_by(|a, b| {
        a.who == b.who && a.time.is_some() && b.time.is_some() && a.remark == b.remark
    });
    let item = |same: &[Instance]| {
        let later = same[1..].iter().filter_map(|one| one.time.clone());
        let who = if same[0].who.is_empty() {
            "one"
        } else {
            &same[0].who
        };
        with_notes(who, notes(&same[0]).chain(later).collect())
    };
    list(&alike.map(item).collect::<Vec<_>>())
}

/// Whether their players need no naming after a sentence that has these names.
pub fn are_known(instances: &[Instance], named: &[&str]) -> bool {
    let adds_nothing =
        |one: &Instance| named.len() == 1 || one.time.is_none() && is_one_match(instances);
    (instances.iter())
        .all(|one| one.who.is_empty() || named.contains(&&*one.who) && adds_nothing(one))
}

/// Whether they are events of which nothing is left to tell but the minutes and the matches.
pub fn are_only_occasions(instances: &[Instance], named: &[&str]) -> bool {
    are_known(instances, named)
        && instances
            .iter()
            .all(|one| one.level == Level::Event && one.time.is_some())
}

/// Whether they are events of which nothing is left to tell but their one match, and any minutes.
pub fn is_only_their_match(instances: &[Instance], named: &[&str]) -> bool {
    let is_event = |one: &Instance| one.level == Level::Event;
    are_known(instances, named) && is_one_match(instances) && instances.iter().all(is_event)
}

/// "Kane (12') and Alli (40') in Tottenham 2-0 Stoke on 3 May 2016", or nothing if the sentence has said it all.
pub fn told(instances: &[Instance], named: &[&str]) -> String {
    let are_known = are_known(instances, named);
    let in_game = |same: &[Instance]| {
        let items = if are_known {
            by_time(same)
        } else {
            by_player(same)
        };
        match (&*items, &*same[0].game) {
            (_, "") => items,
            ("", game) => game.into(),
            (_, game) => format!("{items} in {game}"),
        }
    };
    let games = instances.chunk_by(|a, b| a.game == b.game).map(in_game);
    match &games.collect::<Vec<_>>()[..] {
        [earlier @ .., last] if !earlier.is_empty() && are_only_occasions(instances, named) => {
            format!("{}, and {last}", earlier.join(", "))
        }
        games => games.join("; "),
    }
}

pub fn is_one_match(instances: &[Instance]) -> bool {
    instances.chunk_by(|a, b| a.game == b.game).count() == 1
}
