//! The state of the game: the score at each event, and which goals opened, levelled and won it.

use pressbox_core::model::{
    Event, Fixture, Listing, Match, Score, ScoreBasis, Section, Side, State,
};

/// Past this many orders of the goals, too little is known to say anything.
const MOST_STEPS: usize = 2000;
const MOST_GOALS: usize = 40;

/// Whether an order of the goals must bear out prose's "opener" and "equaliser".
#[derive(Clone, Copy, PartialEq)]
enum Wording {
    Binding,
    Ignored,
}

/// Searches the orders of the goals that agree with the reports, and keeps what holds in all of them.
struct OrderSearch<'a> {
    goals: &'a [&'a Event],
    result: Score,
    wording: Wording,
    /// The order so far, with the score that each goal made.
    chosen: Vec<(usize, Score)>,
    /// For each goal, the scores that it can have made.
    made: Vec<Vec<Score>>,
    steps: usize,
}

impl OrderSearch<'_> {
    fn must_precede(&self, a: usize, b: usize) -> bool {
        let in_feed = |at: usize| {
            self.goals[at]
                .evidence
                .iter()
                .any(|evidence| evidence.section <= Section::Commentary)
        };
        let timed = |at: usize| self.goals[at].when.clock.is_some();
        a < b
            && (in_feed(a) && in_feed(b) || timed(a) && timed(b))
            && self.goals[a].when.bounds().0 <= self.goals[b].when.bounds().1
            || self.goals[a].when.bounds().1 < self.goals[b].when.bounds().0
    }

    /// Tries each goal that can come next, at this score.
    fn extend(&mut self, score: Score) {
        self.steps += 1;
        if self.chosen.len() == self.goals.len() {
            for &(goal, made) in &self.chosen {
                if !self.made[goal].contains(&made) {
                    self.made[goal].push(made);
                }
            }
        }
        let left: Vec<usize> = (0..self.goals.len())
            .filter(|&goal| self.chosen.iter().all(|&(chosen, _)| chosen != goal))
            .collect();
        for &goal in &left {
            let event = self.goals[goal];
            let Some(gainer) = event.gainer().filter(|_| self.steps < MOST_STEPS) else {
                return;
            };
            let mut made = score;
            made[gainer] += 1;
            let state = state_of(made, gainer, Some(self.result));
            let said = [
                (event.state.opener, state.opener),
                (event.state.equaliser, state.equaliser),
            ];
            let denied =
                self.wording == Wording::Binding && said.contains(&(Some(true), Some(false)));
            if !denied
                && event.score.is_none_or(|stated| stated == made)
                && !left
                    .iter()
                    .any(|&other| other != goal && self.must_precede(other, goal))
            {
                self.chosen.push((goal, made));
                self.extend(made);
                self.chosen.pop();
            }
        }
    }
}

fn state_of(made: Score, gainer: Side, result: Option<Score>) -> State {
    // The winner gave a lead that was never lost. Whether the other side caught up later is for the caller to find.
    let could_win = result.map(|result| {
        result[gainer] > result[gainer.other()]
            && made[gainer].checked_sub(1) == Some(made[gainer.other()])
    });
    State {
        opener: Some(made[0].saturating_add(made[1]) == 1),
        equaliser: Some(made[0] == made[1]),
        winner: could_win,
    }
}

pub(super) fn derive(game: &mut Match) {
    let places: Vec<usize> = (0..game.events.len())
        .filter(|&at| game.events[at].kind.is_goal())
        .collect();
    let all_listed =
        game.complete.has(Listing::Goals) || game.score_basis == Some(ScoreBasis::Counted);
    let goals: Vec<&Event> = places.iter().map(|&at| &game.events[at]).collect();
    let result = game.fixture.goals().filter(|_| all_listed);
    let possible = result
        .and_then(|result| possible_scores(&goals, result))
        .unwrap_or_else(|| {
            goals
                .iter()
                .map(|goal| Vec::from_iter(goal.score))
                .collect()
        });
    let order = Order {
        is_known: all_listed && possible.iter().all(|made| made.len() == 1),
        possible,
    };
    for (&at, made) in places.iter().zip(&order.possible) {
        let goal = &mut game.events[at];
        if let Some(gainer) = goal.gainer().filter(|_| !made.is_empty()) {
            goal.state = order.state_of_goal(made, gainer, goal.state, &game.fixture);
            goal.score = (made.len() == 1).then_some(made[0]);
        }
    }
    if order.is_known {
        score_other_events(game, &places);
    }
    place_untimed_goals(game);
    drop_scores_out_of_order(game);
}

/// For each goal, the scores that it can have made. Prose's words are set aside if no order agrees with them.
fn possible_scores(goals: &[&Event], result: Score) -> Option<Vec<Vec<Score>>> {
    if goals.len() > MOST_GOALS {
        return None;
    }
    [Wording::Binding, Wording::Ignored]
        .into_iter()
        .find_map(|wording| {
            let mut search = OrderSearch {
                goals,
                result,
                wording,
                chosen: Vec::new(),
                made: vec![Vec::new(); goals.len()],
                steps: 0,
            };
            search.extend([0, 0]);
            let is_done =
                search.steps < MOST_STEPS && search.made.iter().all(|made| !made.is_empty());
            is_done.then_some(search.made)
        })
}

/// What is known of the order of a match's goals.
struct Order {
    /// For each goal, the scores that it can have made.
    possible: Vec<Vec<Score>>,
    /// Every goal is listed, and has one score.
    is_known: bool,
}

impl Order {
    /// What holds for every score that a goal can have `made`. Where they differ, it is what the reports `said`.
    fn state_of_goal(&self, made: &[Score], gainer: Side, said: State, fixture: &Fixture) -> State {
        let agreed = |flag: fn(State) -> Option<bool>| {
            let of = |&made: &Score| flag(state_of(made, gainer, fixture.score));
            let is_agreed = made.iter().all(|other| of(other) == of(&made[0]));
            if is_agreed { of(&made[0]) } else { flag(said) }
        };
        // No goal wins a match that a ruling decides, or that has no result.
        let is_unplayed = fixture.goals() != fixture.score || fixture.is_cut_short();
        let winner = match (agreed(|state| state.winner), made, fixture.score) {
            _ if is_unplayed => Some(false),
            (Some(true), [made], Some(result)) if result[gainer.other()] >= made[gainer] => {
                self.was_lead_kept(made[gainer])
            }
            (winner, ..) => winner,
        };
        State {
            opener: agreed(|state| state.opener),
            equaliser: agreed(|state| state.equaliser),
            winner,
        }
    }

    /// Whether the side that went ahead with its `nth` goal was never caught.
    fn was_lead_kept(&self, nth: u8) -> Option<bool> {
        let levels = |made: &Vec<Score>| matches!(made[..], [[a, b]] if a == b && a >= nth);
        if self.possible.iter().any(levels) {
            Some(false)
        } else {
            self.is_known.then_some(true)
        }
    }
}

/// Which goal of the match it was, by its score.
fn nth(event: &Event) -> Option<u16> {
    let score = event.score.filter(|_| event.kind.is_goal());
    score.map(|[home, away]| u16::from(home) + u16::from(away))
}

/// Puts goals in the order of their scores, where one of the two has no minute to say otherwise.
fn place_untimed_goals(game: &mut Match) {
    for at in 0..game.events.len() {
        let (own, is_timed) = (nth(&game.events[at]), game.events[at].when.clock.is_some());
        if own.is_none() {
            continue;
        }
        let is_later =
            |event: &Event| nth(event) > own && (!is_timed || event.when.clock.is_none());
        match game.events[..at].iter().position(is_later) {
            Some(later) if is_timed => game.events[later..=at].rotate_left(1),
            Some(later) => game.events[later..=at].rotate_right(1),
            None => {}
        }
    }
}

/// A feed that has lost or kept a goal in error gives scores that cannot follow each other. Neither is believed.
fn drop_scores_out_of_order(game: &mut Match) {
    let mut earlier: Vec<usize> = Vec::new();
    for at in 0..game.events.len() {
        let Some(own) = nth(&game.events[at]).and(game.events[at].score) else {
            continue;
        };
        let leads_to_it = |score: Score| score != own && score[0] <= own[0] && score[1] <= own[1];
        match earlier.pop_if(|last| !game.events[*last].score.is_some_and(leads_to_it)) {
            Some(last) => [last, at].into_iter().for_each(|at| {
                (game.events[at].score, game.events[at].state) = (None, State::default())
            }),
            None => earlier.push(at),
        }
    }
}

/// Gives the other events the score at their time, where they are clearly before or after each goal.
fn score_other_events(game: &mut Match, goals: &[usize]) {
    let in_feed = |event: &Event| event.is_told_in(Section::Commentary);
    let goals: Vec<_> = goals
        .iter()
        .map(|&at| {
            (
                at,
                game.events[at].when,
                in_feed(&game.events[at]),
                game.events[at].gainer(),
            )
        })
        .collect();
    for (at, event) in game
        .events
        .iter_mut()
        .enumerate()
        .filter(|(_, event)| !event.kind.is_goal())
    {
        let listed = in_feed(event);
        event.score = goals.iter().try_fold(
            [0u8, 0],
            |mut score, &(place, when, goal_listed, gainer)| {
                let ordered =
                    listed && goal_listed || when.clock.is_some() && event.when.clock.is_some();
                let before = if ordered {
                    place < at
                } else if when.gap(&event.when) > 0 {
                    when.bounds() < event.when.bounds()
                } else {
                    return None;
                };
                score[gainer?] += u8::from(before);
                Some(score)
            },
        );
    }
}
