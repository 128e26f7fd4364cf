//! Turns prose's grounds for "this player scored" into goals that fit the score.

use std::collections::BTreeMap;

use pressbox_core::model::{Body, Event, Kind, Listing, PlayerId, Score, Side};
use pressbox_extract::{GoalMention, Scorer, settled_side};

use super::insertion::insert;
use super::quotes;
use super::roles::lists_all_who_played;
use super::squads::Squads;
use super::timeline::Timeline;

/// The log-odds that a report's silence about a player stands for.
const UNMENTIONED: f32 = -3.0;
/// The log-odds that a goal needs when the score has room for it, and when no score is known.
pub(super) const WITH_SCORE: f32 = -1.4;
const WITHOUT_SCORE: f32 = 0.5;

/// What all the reports together say of one player.
#[derive(Default)]
struct Case {
    /// The log-odds of his first, second and third goal.
    goals: [f32; 3],
    own_goal: f32,
    home: f32,
    reports: usize,
    mentions: Vec<GoalMention>,
}

/// Adds the goals that `reports` written reports give grounds for, and quotes those reports for each of a scorer's goals.
pub(super) fn add_goals(
    claims: Vec<Scorer>,
    reports: usize,
    timeline: &mut Timeline,
    squads: &mut Squads,
    score: Option<Score>,
) {
    let mut cases = pool(claims);
    strike_absent(&mut cases, timeline, squads);
    if !timeline.complete.has(Listing::Goals) {
        let needed = score.map_or(WITHOUT_SCORE, |_| WITH_SCORE);
        for (odds, player, earlier) in likeliest_goals(&cases, reports) {
            if odds > needed && timeline.goals_of(player).len() == earlier {
                add_goal(player, &cases[&player], timeline, squads, score);
            }
        }
    }
    for (player, case) in cases {
        quotes::share_among_goals(timeline, squads, player, case.mentions);
    }
    // The new goals now have their minutes, and move to their places.
    let is_new = |event: &Event| event.kind.is_goal() && event.rests_on_prose();
    let new: Vec<Event> = timeline
        .events
        .extract_if(.., |event| is_new(event))
        .collect();
    insert(&mut timeline.events, new);
    assign_last_side(timeline, squads, score);
    for goal in timeline.events.iter_mut().filter(|event| is_new(event)) {
        drop_impossible(goal, squads);
    }
}

fn pool(claims: Vec<Scorer>) -> BTreeMap<PlayerId, Case> {
    let mut cases: BTreeMap<PlayerId, Case> = BTreeMap::new();
    for mut claim in claims {
        let Some(player) = claim.player else { continue };
        let case = cases.entry(player).or_default();
        for (sum, odds) in case.goals.iter_mut().zip(claim.goals) {
            *sum += odds.max(UNMENTIONED);
        }
        case.own_goal += claim.own_goal;
        case.home += claim.home;
        case.reports += 1;
        case.mentions.append(&mut claim.mentions);
    }
    cases
}

/// Where the lists say who played, prose gives no goal or assist to one who sat on the bench, and no assist to a stranger.
/// A stranger's goal stays, if the goals are not listed: he may be one of the eleven under a nickname.
fn strike_absent(cases: &mut BTreeMap<PlayerId, Case>, timeline: &Timeline, squads: &Squads) {
    if !lists_all_who_played(timeline.complete, &squads.players) {
        return;
    }
    let took_part = |id: PlayerId| {
        let mut plays = timeline.events.iter().filter(|event| !event.kind.is_card());
        plays.any(|event| !event.rests_on_prose() && event.people().contains(&Some(id)))
    };
    let sat_out = |id: PlayerId| squads.players[id.place()].is_off_pitch() && !took_part(id);
    cases.retain(|&id, _| !sat_out(id));
    for mention in cases.values_mut().flat_map(|case| &mut case.mentions) {
        let assist = &mut mention.goal.assist;
        assist.take_if(|&mut id| sat_out(id) || squads.players[id.place()].is_from_prose);
    }
}

/// Each goal that a player may have scored, likeliest first: its log-odds, the player, and how many of his it follows.
fn likeliest_goals(
    cases: &BTreeMap<PlayerId, Case>,
    reports: usize,
) -> Vec<(f32, PlayerId, usize)> {
    // Papers copy from one another, so their odds do not simply add up.
    let independent = (reports.max(1) as f32).sqrt();
    let mut goals = Vec::new();
    for (&player, case) in cases {
        let silence = UNMENTIONED * reports.saturating_sub(case.reports) as f32;
        // A second goal is never likelier than the first.
        let mut odds = f32::MAX;
        for (earlier, sum) in case.goals.iter().enumerate() {
            odds = odds.min((sum + silence) / independent);
            goals.push((odds, player, earlier));
        }
    }
    goals.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.2.cmp(&b.2)));
    goals
}

/// Gives a player one more goal, if a sentence can prove it and the score has room.
fn add_goal(
    player: PlayerId,
    case: &Case,
    timeline: &mut Timeline,
    squads: &mut Squads,
    score: Option<Score>,
) {
    let kind = if case.own_goal > 0.0 {
        Kind::OwnGoal
    } else {
        Kind::Goal
    };
    let mut goal = Event {
        player: Some(player),
        ..Event::new(kind)
    };
    goal.side = side_of(&goal, case, squads, score);
    if !case.mentions.is_empty() && timeline.has_room(goal.gainer(), score) {
        squads.players[player.place()].side = goal.side;
        timeline.events.push(goal);
    }
}

/// Details from different sentences, or from one that was misread, that cannot be of one goal.
fn drop_impossible(goal: &mut Event, squads: &Squads) {
    let side = goal.side;
    let is_opponent = |assister: PlayerId| {
        squads.players[assister.place()]
            .side
            .is_some_and(|own| Some(own.other()) == side)
    };
    if goal.kind == Kind::OwnGoal || goal.penalty || goal.assist.is_some_and(is_opponent) {
        goal.assist = None;
    }
    if goal.penalty && goal.body == Some(Body::Head) {
        (goal.penalty, goal.body) = (false, None);
    }
}

/// The scorer's side: as already known, else the only one that scored, else as the wording suggests.
fn side_of(goal: &Event, case: &Case, squads: &Squads, score: Option<Score>) -> Option<Side> {
    let sole_gainer = score.and_then(|score| {
        Side::BOTH
            .into_iter()
            .find(|&side| score[side.other()] == 0)
    });
    let by_score = sole_gainer.map(|side| {
        if goal.kind == Kind::OwnGoal {
            side.other()
        } else {
            side
        }
    });
    squads.players[goal.player?.place()]
        .side
        .or(by_score)
        .or(settled_side(case.home))
}

/// When one side has all its goals, those of no known side are the other's.
fn assign_last_side(timeline: &mut Timeline, squads: &mut Squads, score: Option<Score>) {
    let Some(score) = score else { return };
    let is_full = |side: &Side| {
        timeline
            .events
            .iter()
            .filter(|event| event.gainer() == Some(*side))
            .count()
            >= score[*side].into()
    };
    let Some(gainer) = Side::BOTH.into_iter().find(is_full).map(Side::other) else {
        return;
    };
    for goal in timeline
        .events
        .iter_mut()
        .filter(|event| event.kind.is_goal() && event.side.is_none())
    {
        goal.side = Some(if goal.kind == Kind::OwnGoal {
            gainer.other()
        } else {
            gainer
        });
        goal.player
            .into_iter()
            .for_each(|player| squads.players[player.place()].side = goal.side);
    }
}
