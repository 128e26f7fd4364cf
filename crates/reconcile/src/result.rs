//! What follows for a match's result from its events, and from the other leg of its tie.

use pressbox_core::model::{
    Clock, Event, Fixture, Kind, Listing, Match, Note, Period, Player, PlayerId, Score, ScoreBasis,
    Section, Side, Status, When,
};
use pressbox_core::names::{Competition, CompetitionKind, Round, teams};
use pressbox_extract::Scoresheet;

/// The latest minute that a source which writes 90+3' as 93' is taken to mean as stoppage time.
const LONGEST_STOPPAGE: u8 = 100;

pub(super) fn count_goals<'a>(events: impl Iterator<Item = &'a Event> + Clone) -> Score {
    Side::BOTH.map(|side| {
        events
            .clone()
            .filter(|event| event.gainer() == Some(side))
            .count()
            .min(99) as u8
    })
}

/// A forfeit's score, in a match where the losers scored and the winners did not get three, was awarded.
pub(super) fn detect_award(fixture: &mut Fixture, scoresheets: &[Scoresheet]) {
    let winner = match fixture.score {
        Some([3, 0]) => Side::Home,
        Some([0, 3]) => Side::Away,
        _ => return,
    };
    let mut lists = scoresheets
        .iter()
        .filter(|scoresheet| scoresheet.section <= Section::Commentary);
    let is_other_match = |played: Score| played[winner.other()] > 0 && played[winner] < 3;
    let is_borne_out = lists
        .clone()
        .any(|scoresheet| count_goals(scoresheet.events.iter())[winner] >= 3);
    if !is_borne_out
        && lists.any(|scoresheet| is_other_match(count_goals(scoresheet.events.iter())))
    {
        fixture.status = Some(Status::Awarded);
    }
}

/// Some tables file an own goal under the team that gained, and some under its scorer's. A stated score tells which.
pub(super) fn turn_own_goals(scoresheet: &mut Scoresheet, score: Score) {
    let is_own_goal = |event: &&Event| event.kind == Kind::OwnGoal;
    let events = &scoresheet.events;
    let (all, own) = (
        count_goals(events.iter()),
        count_goals(events.iter().filter(is_own_goal)),
    );
    let turned = Side::BOTH.map(|side| all[side] - own[side] + own[side.other()]);
    if all == score || turned != score {
        return;
    }
    for place in 0..scoresheet.events.len() {
        let event = &scoresheet.events[place];
        let (Kind::OwnGoal, Some(side)) = (event.kind, event.side.map(Side::other)) else {
            continue;
        };
        let scorer = event.player;
        let name = scorer.map(|id| scoresheet.players[id.place()].name.clone());
        let is_his =
            |player: &Player| Some(&player.name) == name.as_ref() && player.side == Some(side);
        let listed = scoresheet
            .players
            .iter()
            .position(is_his)
            .and_then(PlayerId::new);
        if let Some(id) = scorer.filter(|_| listed.is_none()) {
            scoresheet.players[id.place()].side = Some(side);
        }
        let event = &mut scoresheet.events[place];
        (event.side, event.player) = (Some(side), listed.or(scorer));
    }
}

/// Makes 93' into 90+3' where the match cannot have gone to extra time.
fn mend_stoppage_time(game: &mut Match) {
    let is_late = |event: &Event| {
        event.when.period != Some(Period::Shootout)
            && event.when.clock.is_some_and(|clock| clock.minute > 90)
    };
    let fixture = &game.fixture;
    let Some(last) = game
        .events
        .iter()
        .filter(|event| is_late(event))
        .filter_map(|event| event.when.clock)
        .max()
    else {
        return;
    };
    if fixture.extra_time == Some(true) || fixture.shootout_winner.is_some() {
        return;
    }

    let is_knockout = fixture
        .stage
        .as_deref()
        .and_then(Round::of)
        .is_some_and(|round| round > Round::Early);
    let is_league = !is_knockout
        && fixture
            .competition
            .as_ref()
            .is_some_and(|name| Competition::named(name).kind == CompetitionKind::League);
    let [home, away] = count_goals(game.events.iter().filter(|event| !is_late(event)));
    let has_all_goals = fixture
        .goals()
        .is_none_or(|score| score == count_goals(game.events.iter()));
    let was_decided = has_all_goals && home != away && fixture.leg != Some(2);
    let is_stoppage = match last.minute {
        ..=LONGEST_STOPPAGE => is_league || was_decided || fixture.extra_time == Some(false),
        later => later <= 115 && is_league,
    };
    for event in game
        .events
        .iter_mut()
        .filter(|event| is_stoppage && is_late(event))
    {
        let run = event
            .when
            .clock
            .map_or(90, |clock| clock.minute.saturating_add(clock.added));
        event.when = When::at(Clock {
            minute: 90,
            added: (run - 90).min(Clock::MOST_ADDED),
        });
    }
}

/// Cards and substitutions in a table or a line-up say nothing of the goals, while commentary would have given them.
fn bears_on_score(event: &Event) -> bool {
    let mut sections = event.evidence.iter().map(|evidence| evidence.section);
    event.kind.is_goal() || sections.any(|section| section == Section::Commentary)
}

/// Counts a score where none is stated, and works out whether the goals are all there.
pub(super) fn derive(game: &mut Match) {
    let kicks = game.fixture.shootout;
    let by_kicks = kicks.and_then(|kicks| {
        Side::BOTH
            .into_iter()
            .find(|&side| kicks[side] > kicks[side.other()])
    });
    game.fixture.shootout_winner = by_kicks.or(game.fixture.shootout_winner);
    mend_stoppage_time(game);

    let (counted, fixture) = (count_goals(game.events.iter()), &mut game.fixture);
    let listed = game
        .events
        .iter()
        .filter(|event| event.kind.is_goal())
        .count();
    // Prose passes over goals and finds false ones, so a count that rests on any of its own is no score.
    let has_prose_goal = game
        .events
        .iter()
        .any(|event| event.kind.is_goal() && event.rests_on_prose());
    // A goal of no known side could be either's.
    let is_sided = listed
        == counted
            .iter()
            .map(|&goals| usize::from(goals))
            .sum::<usize>();
    let can_count = is_sided
        && (game.complete.has(Listing::Goals)
            || !has_prose_goal && game.events.iter().any(bears_on_score));
    match (fixture.goals(), fixture.status) {
        (Some([home, away]), _) => game.complete.set(
            Listing::Goals,
            listed == usize::from(home) + usize::from(away),
        ),
        (None, Some(Status::Unfinished)) => game.complete.set(Listing::Goals, false),
        (None, Some(Status::Awarded | Status::Abandoned)) => {}
        (None, _) if can_count => {
            (fixture.score, game.score_basis) = (Some(counted), Some(ScoreBasis::Counted))
        }
        (None, _) => {}
    }
    if game.events.iter().any(|event| {
        matches!(
            event.when.period,
            Some(Period::ExtraFirst | Period::ExtraSecond)
        )
    }) {
        fixture.extra_time = Some(true);
    }

    let played = fixture.on_pitch.or((listed > 0).then_some(counted));
    game.notes.extend(status_note(fixture, played));
}

/// Says why a match has no result, or one other than the score that was `played`.
fn status_note(fixture: &Fixture, played: Option<Score>) -> Option<Note> {
    let played = played.map(|[home, away]| format!("{home}-{away}"));
    let note = match (fixture.status, fixture.score, played) {
        (Some(Status::Awarded), Some([home, away]), Some(played)) => {
            format!(
                "The result, {home}-{away}, was awarded. On the pitch it was {played}, and those goals stay on record."
            )
        }
        (Some(Status::Awarded), Some([home, away]), None) => {
            format!("The result, {home}-{away}, was awarded.")
        }
        (Some(Status::Awarded), None, _) => {
            "The match was forfeited, and no report gives the result that was awarded.".into()
        }
        (Some(Status::Abandoned), _, played) => format!(
            "The match was abandoned{}, so it has no result.",
            at(played)
        ),
        (Some(Status::Unfinished), _, played) => format!(
            "The reports stop{} before the end, so the match has no result.",
            at(played)
        ),
        _ => return None,
    };
    Some(Note::new(note))
}

fn at(score: Option<String>) -> String {
    score
        .map(|score| format!(" at {score}"))
        .unwrap_or_default()
}

/// Gives a second leg its aggregate from the first. `games` are of one pair of teams, oldest first.
pub(super) fn add_aggregates<'a>(games: impl Iterator<Item = &'a mut Match>) {
    let mut first_leg: Option<Fixture> = None;
    for fixture in games.map(|game| &mut game.fixture) {
        if fixture.leg == Some(1) {
            first_leg = Some(fixture.clone());
        } else if let Some(first) = first_leg.take_if(|_| fixture.leg == Some(2)) {
            let is_return = teams::key(first.team(Side::Home))
                == teams::key(fixture.team(Side::Away))
                && (&first.competition, &first.season, &first.stage)
                    == (&fixture.competition, &fixture.season, &fixture.stage);
            let both = first.score.zip(fixture.score).filter(|_| is_return);
            fixture.aggregate = fixture
                .aggregate
                .or(both.map(|(a, b)| [a[1].saturating_add(b[0]), a[0].saturating_add(b[1])]));
        }
    }
}
