//! What a text claims of each person: goals with their times, and cards.

use rustc_hash::FxHashMap;

use super::entities::Text;
use super::features::{self, Bag};
use super::model::{Head, Model};
use super::times::{self, Form, Time};
use super::{Scorer, SentenceKind, cues};
use crate::extract::Telling;
use crate::model::{Event, Kind, PlayerId, Section, Side};

/// The log-odds that a time needs before it is given as a goal's.
const TIME_IS_THE_GOALS: f32 = 1.5;
/// A mention that adds this much to a player's case is one that tells of a goal.
const TELLS_OF_GOAL: f32 = 1.0;
/// A player with worse odds than this is not worth setting beside other reports.
const HOPELESS: f32 = -3.0;
const SIDE_SETTLED: f32 = 2.5;
const MOST_MENTIONS: usize = 8;

/// A mention of a likely scorer: its place, what it adds to the case, and its likeliest times with their odds.
struct Mention<'a> {
    at: usize,
    weight: f32,
    times: Vec<(f32, &'a Time)>,
}

fn mentions<'a>(
    text: &'a Text,
    person: usize,
    bag: &Bag,
    times: &'a [Time],
    model: &Model,
) -> Vec<Mention<'a>> {
    let mention = |(&at, weight): (&usize, f32)| {
        let near = features::times_near(text, at, times).filter(|_| weight > TELLS_OF_GOAL / 3.0);
        let mut times: Vec<_> = near
            .map(|time| {
                (
                    model.odds(Head::GoalTime, &features::time(text, at, time, weight)),
                    time,
                )
            })
            .collect();
        // One mention has one time, unless it is a list: "Batshuayi (90, 90+2)".
        let likeliest = times.iter().map(|(odds, _)| *odds).fold(f32::MIN, f32::max);
        times.retain(|&(odds, time)| {
            odds > TIME_IS_THE_GOALS && (odds == likeliest || time.form == Form::Bracketed)
        });
        Mention { at, weight, times }
    };
    text.people[person]
        .mentions
        .iter()
        .zip(model.weights(Head::Scored, bag))
        .map(mention)
        .collect()
}

pub(super) fn tell(text: &Text, model: &Model) -> Telling {
    let times = times::find(text);
    let case = |person| {
        let bag = features::person(text, person);
        let scored = model.odds(Head::Scored, &bag);
        let mentions = if scored > HOPELESS {
            mentions(text, person, &bag, &times, model)
        } else {
            Vec::new()
        };
        (bag, scored, mentions)
    };
    let cases: Vec<_> = (0..text.people.len()).map(case).collect();
    // And one minute is one player's: the one whom it fits best.
    let mut best_fit: FxHashMap<usize, f32> = FxHashMap::default();
    for &(odds, time) in cases
        .iter()
        .filter(|case| case.1 > 0.0)
        .flat_map(|case| &case.2)
        .flat_map(|mention| &mention.times)
    {
        best_fit
            .entry(time.at)
            .and_modify(|best| *best = best.max(odds))
            .or_insert(odds);
    }

    let mut telling = Telling::new(Section::Prose);
    for (place, (person, (bag, scored, mut mentions))) in text.people.iter().zip(cases).enumerate()
    {
        let mut others = cues::cards_and_misses(text, place, &times);
        if mentions.is_empty() && others.is_empty() && person.side.is_none() {
            continue;
        }
        let Some(id) = telling.enlist(&person.name, person.side) else {
            continue;
        };
        let home = if person.side.is_some() {
            0.0
        } else {
            model.odds(Head::HomePlayer, &features::side(text, place))
        };
        let side = person
            .side
            .or((home.abs() > SIDE_SETTLED).then_some(if home > 0.0 {
                Side::Home
            } else {
                Side::Away
            }));
        others
            .iter_mut()
            .for_each(|event| (event.player, event.side) = (Some(id), side));
        let is_a_miss = |time: &Time| {
            others
                .iter()
                .any(|event| event.kind == Kind::Attempt && event.when == time.when)
        };
        let is_anothers = |odds: f32, time: &Time| {
            time.when.clock.is_some() && best_fit.get(&time.at).is_some_and(|&best| best > odds)
        };
        mentions.iter_mut().for_each(|mention| {
            mention
                .times
                .retain(|&(odds, time)| !is_a_miss(time) && !is_anothers(odds, time))
        });
        telling.events.append(&mut others);
        if !mentions.is_empty() {
            let goals = [
                scored,
                model.odds(Head::ScoredTwice, &bag),
                model.odds(Head::ScoredThrice, &bag),
            ];
            let mentions = as_goals(text, id, &mentions, &mut telling);
            telling.scorers.push(Scorer {
                player: Some(id),
                goals,
                own_goal: model.odds(Head::OwnGoal, &bag),
                home,
                mentions,
            });
        }
    }
    telling
}

fn as_goals(
    text: &Text,
    player: PlayerId,
    mentions: &[Mention],
    telling: &mut Telling,
) -> Vec<(f32, Event)> {
    let strongest = mentions
        .iter()
        .map(|mention| mention.weight)
        .fold(0.0, f32::max);
    let mut told = Vec::new();
    for mention in mentions {
        let is_body = text.sentence_of(mention.at).kind == SentenceKind::Body;
        told.extend(
            mention
                .times
                .iter()
                .map(|&(odds, time)| (odds, mention, Some(time))),
        );
        if mention.times.is_empty() && mention.weight >= TELLS_OF_GOAL.min(strongest) {
            told.push((
                if is_body {
                    mention.weight
                } else {
                    mention.weight / 10.0
                },
                mention,
                None,
            ));
        }
    }
    told.sort_by(|a, b| b.2.is_some().cmp(&a.2.is_some()).then(b.0.total_cmp(&a.0)));
    let as_goal = |(trust, mention, time): (f32, &Mention, Option<&Time>)| {
        let mut goal = Event {
            player: Some(player),
            when: time.map(|time| time.when).unwrap_or_default(),
            ..Event::new(Kind::Goal)
        };
        if mention.weight >= TELLS_OF_GOAL {
            let assister = cues::describe_goal(text, mention.at, &mut goal);
            goal.assist =
                assister.and_then(|person| telling.enlist(&text.people[person].name, None));
        }
        goal.cite(
            Section::Prose,
            text.quote(mention.at, time.map_or(mention.at, |time| time.at)),
        );
        (trust, goal)
    };
    told.into_iter().take(MOST_MENTIONS).map(as_goal).collect()
}
