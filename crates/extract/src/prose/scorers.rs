//! Who scored and when, as odds, gathered with the cards into the prose's scoresheet.

use std::collections::BTreeMap;

use pressbox_core::article::{BlogStage, SentenceKind};
use pressbox_core::model::{Clock, Event, Kind, PlayerId, Section, When};
use rustc_hash::FxHashMap;

use super::entities::Text;
use super::features::{self, Bag};
use super::model::{Head, Model};
use super::times::{self, Time, Wording};
use super::{cards, cues};
use crate::scoresheet::{GoalMention, Scorer, Scoresheet, settled_side};

/// The log-odds that a time needs before it is given as a goal's.
const TIME_IS_THE_GOALS: f32 = 1.5;
/// A mention that adds this much to a player's case is one that tells of a goal.
const DESCRIBES_GOAL: f32 = 1.0;
const PLAIN: f32 = 1.5;
/// A player with worse odds than this is not worth setting beside other reports.
const HOPELESS: f32 = -3.0;
const MOST_MENTIONS: usize = 8;
/// What a live blog's call of a goal adds to its scorer's case, and takes from those whom no call names.
const CALLED: f32 = 2.0;
/// The log-odds of what a set phrase says.
const SET_WORDS: f32 = 1.0;
/// What "gave Avon the lead" adds to the odds that a player is Avon's.
const SERVED: f32 = 3.0;

/// A mention of a likely scorer: its place, what it adds to the case, and its likeliest times with their odds.
struct Mention<'a> {
    at: usize,
    weight: f32,
    times: Vec<(f32, &'a Time)>,
}

/// The case that one person scored.
struct Case<'a> {
    bag: Bag,
    /// The log-odds of at least one goal.
    scored: f32,
    /// Empty if the case is hopeless.
    mentions: Vec<Mention<'a>>,
}

impl<'a> Case<'a> {
    fn weigh(text: &'a Text, person: usize, times: &'a [Time], model: &Model) -> Case<'a> {
        let bag = features::person(text, person);
        let scored = if text.is_official(person) {
            HOPELESS
        } else {
            model.odds(Head::Scored, &bag)
        };
        let mentions = if scored > HOPELESS {
            mentions(text, person, &bag, times, model)
        } else {
            Vec::new()
        };
        Case {
            bag,
            scored,
            mentions,
        }
    }
}

/// The mention of a scorer in a live blog's call of a goal, with the entry's minute.
type Call = (usize, Option<Time>);

fn mentions<'a>(
    text: &'a Text,
    person: usize,
    bag: &Bag,
    all_times: &'a [Time],
    model: &Model,
) -> Vec<Mention<'a>> {
    let mention = |(&at, weight): (&usize, f32)| {
        // In a running blog, "five minutes later" has nothing to count from.
        let is_running = text
            .sentence_of(at)
            .entry
            .is_some_and(|entry| matches!(entry.stage, BlogStage::Play | BlogStage::Goal));
        let near = features::times_near(text, at, all_times)
            .filter(|_| weight > DESCRIBES_GOAL / 3.0 && !is_running);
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
            odds > TIME_IS_THE_GOALS && (odds == likeliest || time.wording == Wording::Bracketed)
        });
        // "Twice, in the 8th and 35th minutes": the one is no likelier than the other.
        if let [(odds, time)] = times[..]
            && cues::scores_twice(text, at)
        {
            let is_paired = |other: &&Time| {
                other.at.abs_diff(time.at) == 2 && other.wording == Wording::Bracketed
            };
            let other = features::times_near(text, at, all_times).find(is_paired);
            times.extend(other.map(|other| (odds, other)));
        }
        Mention { at, weight, times }
    };
    let weighed = text.people[person]
        .mentions
        .iter()
        .zip(model.weights(Head::Scored, bag));
    let mut mentions: Vec<Mention> = weighed.map(mention).collect();
    // A time goes to a mention in its own sentence, which is the one that describes the goal.
    for from in 0..mentions.len() {
        for (odds, time) in std::mem::take(&mut mentions[from].times) {
            let is_beside = |at: &usize| {
                text.tokens[mentions[*at].at].sentence == text.tokens[time.at].sentence
            };
            let to = [from, from + 1, from.saturating_sub(1)]
                .into_iter()
                .filter(|&at| at < mentions.len())
                .find(is_beside)
                .unwrap_or(from);
            if mentions[to]
                .times
                .iter()
                .all(|(_, held)| held.at != time.at)
            {
                mentions[to].times.push((odds, time));
            }
        }
    }
    mentions
}

/// For each entry of a live blog that calls a goal, the mention of its scorer and the entry's minute.
fn goal_calls(text: &Text, cases: &[Case]) -> Vec<Call> {
    let mut calls: BTreeMap<usize, (f32, usize, Option<Clock>)> = BTreeMap::new();
    for Case {
        scored, mentions, ..
    } in cases
    {
        let entry_of = |mention: &Mention| {
            text.sentence_of(mention.at)
                .entry
                .filter(|entry| entry.stage == BlogStage::Goal)
        };
        for own in mentions.chunk_by(|a, b| {
            entry_of(a).map(|entry| entry.place) == entry_of(b).map(|entry| entry.place)
        }) {
            let best = own.iter().max_by(|a, b| a.weight.total_cmp(&b.weight));
            if let Some((best, entry)) = best.and_then(|best| Some((best, entry_of(best)?))) {
                let weight =
                    own.iter().map(|mention| mention.weight).sum::<f32>() + 0.3 * scored.min(2.0);
                let call = calls.entry(entry.place).or_insert((f32::MIN, 0, None));
                if weight > call.0 {
                    *call = (weight, best.at, entry.clock);
                }
            }
        }
    }
    let time = |at, clock| Time {
        at,
        when: When::at(clock),
        wording: Wording::Ordinal,
    };
    let calls = calls.into_values().filter(|call| call.0 > 0.0);
    calls
        .map(|(_, at, clock)| (at, clock.map(|clock| time(at, clock))))
        .collect()
}

pub(super) fn scoresheet(text: &Text, model: &Model) -> Scoresheet {
    let times = times::find(text);
    let weigh = |person| Case::weigh(text, person, &times, model);
    let mut cases: Vec<Case> = (0..text.people.len()).map(weigh).collect();
    let calls = goal_calls(text, &cases);
    for mention in cases.iter_mut().flat_map(|case| &mut case.mentions) {
        if let Some((_, time)) = calls.iter().find(|(at, _)| *at == mention.at) {
            mention.weight = mention.weight.max(CALLED);
            mention.times = time.iter().map(|time| (2.0 * CALLED, time)).collect();
        }
    }
    give_each_minute_to_one(&mut cases);

    let mut scoresheet = Scoresheet::new(Section::Prose);
    for (place, (person, mut case)) in text.people.iter().zip(cases).enumerate() {
        let mut events = if text.is_official(place) {
            Vec::new()
        } else {
            cards::cards_and_misses(text, place, &times)
        };
        if case.mentions.is_empty() && events.is_empty() && person.side.is_none() {
            continue;
        }
        let Some(id) = scoresheet.enlist(&person.name, person.side) else {
            continue;
        };
        let home = match person.side {
            Some(_) => 0.0,
            None => {
                model.odds(Head::HomePlayer, &features::side(text, place))
                    + cues::side_served(text, place)
                        .map_or(0.0, |side| SERVED * features::sign(side))
            }
        };
        for event in &mut events {
            (event.player, event.side) = (Some(id), person.side.or(settled_side(home)));
        }
        // The minute of his miss is not that of his goal.
        for miss in events.iter().filter(|event| event.kind == Kind::Attempt) {
            for mention in &mut case.mentions {
                mention.times.retain(|(_, time)| time.when != miss.when);
            }
        }
        scoresheet.events.append(&mut events);
        if !case.mentions.is_empty() {
            let (goals, own_goal) = goal_odds(text, place, &case, &calls, model);
            let mentions = as_goals(text, id, &case.mentions, &times, &mut scoresheet);
            scoresheet.scorers.push(Scorer {
                player: Some(id),
                goals,
                own_goal,
                home,
                mentions,
            });
        }
    }
    for player in &mut scoresheet.players {
        player.is_from_prose = true;
    }
    scoresheet
}

/// A sentence with one minute often names several players. The minute goes to the likely scorer whom it fits best.
fn give_each_minute_to_one(cases: &mut [Case]) {
    let mut best_fit: FxHashMap<usize, f32> = FxHashMap::default();
    let likely = cases.iter().filter(|case| case.scored > 0.0);
    for &(odds, time) in likely
        .flat_map(|case| &case.mentions)
        .flat_map(|mention| &mention.times)
    {
        let best = best_fit.entry(time.at).or_insert(odds);
        *best = best.max(odds);
    }
    for mention in cases.iter_mut().flat_map(|case| &mut case.mentions) {
        mention.times.retain(|&(odds, time)| {
            time.when.clock.is_none() || best_fit.get(&time.at).is_none_or(|&best| best <= odds)
        });
    }
}

/// The log-odds that a person scored once, twice and three times, and that it was an own goal.
fn goal_odds(
    text: &Text,
    person: usize,
    case: &Case,
    calls: &[Call],
    model: &Model,
) -> ([f32; 3], f32) {
    let odds = |head| model.odds(head, &case.bag);
    let mut goals = [
        case.scored,
        odds(Head::ScoredTwice),
        odds(Head::ScoredThrice),
    ];
    let mut own_goal = odds(Head::OwnGoal);
    let says_own_goal = |&at: &usize| {
        !text.tokens[at].in_quotes && cues::owns_goal(text, at, features::phrase_of(text, at).0)
    };
    if text.people[person].mentions.iter().any(says_own_goal) {
        (goals[0], own_goal) = (goals[0].max(SET_WORDS), own_goal.max(SET_WORDS));
    }
    // A blog that calls goals calls them all, so it speaks against any that it does not.
    if !calls.is_empty() {
        let called = calls
            .iter()
            .filter(|(at, _)| text.person_at(*at) == Some(person))
            .count();
        for (nth, odds) in goals.iter_mut().enumerate() {
            *odds = if nth < called {
                odds.max(0.0) + CALLED
            } else {
                *odds - CALLED
            };
        }
    }
    (goals, own_goal)
}

/// The mentions that are worth quoting, each as the goal that it describes, timed ones first.
fn as_goals(
    text: &Text,
    player: PlayerId,
    mentions: &[Mention],
    times: &[Time],
    scoresheet: &mut Scoresheet,
) -> Vec<GoalMention> {
    let strongest = mentions
        .iter()
        .map(|mention| mention.weight)
        .fold(0.0, f32::max);
    let quoted = worth_quoting(text, mentions, strongest);
    let as_goal = |(trust, mention, time): (f32, &Mention, Option<&Time>)| {
        let mut goal = Event {
            player: Some(player),
            when: time.map(|time| time.when).unwrap_or_default(),
            ..Event::new(Kind::Goal)
        };
        let is_plain = mention.weight >= DESCRIBES_GOAL.max(strongest / 3.0)
            && cues::aside(text, mention.at).is_none();
        // Words that tell of several goals do not say which was the header.
        let clocks = mention
            .times
            .iter()
            .filter(|(_, time)| time.when.clock.is_some());
        if (is_plain || goal.when.clock.is_some()) && clocks.count() < 2 {
            let assister = cues::describe_goal(text, mention.at, &mut goal)
                .filter(|&person| time.is_none_or(|time| !moves_on(text, times, time, person)));
            goal.assist =
                assister.and_then(|person| scoresheet.enlist(&text.people[person].name, None));
        }
        goal.cite(
            Section::Prose,
            text.quote(mention.at, time.map_or(mention.at, |time| time.at)),
        );
        let is_body = text.sentence_of(mention.at).kind == SentenceKind::Body;
        let is_direct = is_body
            && !text.tokens[mention.at].in_quotes
            && cues::aside(text, mention.at).is_none();
        GoalMention {
            trust,
            plainness: if is_direct {
                mention.weight
            } else {
                mention.weight / 3.0
            },
            goal,
        }
    };
    quoted
        .into_iter()
        .take(MOST_MENTIONS)
        .map(as_goal)
        .collect()
}

/// Whether a later minute comes between a time and a person: "scored on 5 minutes, and again on 27 from Reed's cross".
fn moves_on(text: &Text, times: &[Time], from: &Time, person: usize) -> bool {
    let mut rest = from.at..text.span_of(from.at).end;
    let Some(named) = rest.find(|&at| text.person_at(at) == Some(person)) else {
        return false;
    };
    let after = &times[times.partition_point(|time| time.at <= from.at)..];
    let mut between = after.iter().take_while(|time| time.at < named);
    from.when.clock.is_some() && between.any(|time| time.when.clock > from.when.clock)
}

/// Each with how far it can be trusted, and once for each of its times. `strongest` is the greatest of their weights.
fn worth_quoting<'m>(
    text: &Text,
    mentions: &'m [Mention],
    strongest: f32,
) -> Vec<(f32, &'m Mention<'m>, Option<&'m Time>)> {
    let mut quoted = Vec::new();
    for mention in mentions {
        let is_body = text.sentence_of(mention.at).kind == SentenceKind::Body;
        quoted.extend(
            mention
                .times
                .iter()
                .map(|&(odds, time)| (odds, mention, Some(time))),
        );
        // A lesser mention is quoted only if it tells plainly of a goal.
        let is_plain =
            mention.weight >= PLAIN.max(strongest / 3.0) && !cues::describes_miss(text, mention.at);
        if mention.times.is_empty() && (is_plain || mention.weight >= strongest) {
            quoted.push((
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
    quoted.sort_by(|a, b| b.2.is_some().cmp(&a.2.is_some()).then(b.0.total_cmp(&a.0)));
    quoted
}
