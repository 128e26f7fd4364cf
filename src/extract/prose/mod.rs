//! Written reports: the teams, the score, the scorers and the cards, from the words alone.
//!
//! Rules find the names, the times and the cards. Small linear models weigh the words around each name to judge
//! who played, who won and who scored.

mod claims;
mod cues;
mod entities;
mod features;
mod model;
mod rulings;
mod sentences;
pub(crate) mod speakers;
mod times;
mod tokens;
#[cfg(feature = "train")]
mod training;

use serde::{Deserialize, Serialize};

pub(crate) use sentences::{Sentence, SentenceKind, sentences};
#[cfg(feature = "train")]
pub use training::train;

use super::Telling;
use crate::model::{Event, Fixture, PlayerId, Score, Side};
use entities::Text;
use model::{Head, Model};

/// The log-odds that a team, a score and a winner need before they are given as fact.
const TEAM_PLAYED: f32 = -1.5;
const SCORE_IS_FINAL: f32 = -0.5;
const WINNER_SETTLED: f32 = 0.5;

/// One report's grounds for thinking that a player scored, as log-odds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Scorer {
    pub player: Option<PlayerId>,
    /// Of at least one, two and three goals.
    pub goals: [f32; 3],
    pub own_goal: f32,
    /// Of playing for the home side.
    pub home: f32,
    /// Each sentence that tells of a goal, with how far its time, or else its telling, can be trusted.
    pub mentions: Vec<(f32, Event)>,
}

pub(crate) struct Story {
    pub fixture: Fixture,
    pub home_known: bool,
    /// The log-odds of the score.
    pub confidence: f32,
    pub telling: Telling,
}

/// `None` if the text is not a report of a match. `known` is what other parts of the report have said.
pub(crate) fn read(sentences: &[Sentence], known: &Fixture, home_known: bool) -> Option<Story> {
    let model = Model::built_in();
    let mut text = Text::read(sentences, known);
    let has_teams = known.teams.iter().all(Option::is_some);
    if text.tokens.is_empty() || !has_teams && !cues::is_about_football(&text) {
        return None;
    }
    let stated = cues::stated_result(&text);
    let (sides, hosts) = choose_teams(&text, known, stated, model)?;
    text.fix_sides(sides, home_known || hosts);
    let stated = stated
        .filter(|(teams, _)| teams.iter().all(|team| sides.contains(team)))
        .map(|(teams, [a, b])| if teams == sides { [a, b] } else { [b, a] });
    let mut telling = claims::tell(&text, model);
    telling
        .players
        .iter_mut()
        .for_each(|player| player.is_from_prose = true);
    let (score, confidence) = choose_score(&text, stated, home_lead(&telling), model).unzip();

    let teams = sides.map(|team| Some(text.teams[team].name.clone()));
    let mut fixture = Fixture {
        teams,
        score,
        ..Fixture::default()
    };
    rulings::apply(&text, &mut fixture);
    if !has_teams && fixture.score.is_none() {
        return None;
    }
    Some(Story {
        fixture,
        home_known: hosts,
        confidence: confidence.unwrap_or_default(),
        telling,
    })
}

/// The two teams, and whether the words say that the first was at home.
fn choose_teams(
    text: &Text,
    known: &Fixture,
    stated: Option<([usize; 2], Score)>,
    model: &Model,
) -> Option<([usize; 2], bool)> {
    let given = known.teams.iter().flatten().count();
    if given == 2 {
        return Some(([0, 1], false));
    }
    let is_stated = |team| stated.is_some_and(|(teams, _)| teams.contains(&team));
    let odds = |team| {
        if team < given {
            f32::MAX
        } else {
            model.odds(Head::Played, &features::team(text, team))
                + if is_stated(team) { 4.0 } else { 0.0 }
        }
    };
    let mut ranked: Vec<(f32, usize)> = (0..text.teams.len())
        .map(|team| (odds(team), team))
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [(_, first), (second_odds, second), ..] = ranked[..] else {
        return None;
    };
    let host = [first, second]
        .into_iter()
        .find(|&team| cues::is_host(text, team))
        .filter(|_| given == 0);
    let turned = host == Some(second) || known.teams[Side::Away].is_some();
    (second_odds > TEAM_PLAYED).then_some((
        if turned {
            [second, first]
        } else {
            [first, second]
        },
        host.is_some(),
    ))
}

/// How many more goals the likely scorers give the home side than the away side.
fn home_lead(telling: &Telling) -> f32 {
    let lead = |scorer: &Scorer| {
        let listed = telling.players[scorer.player?.place()]
            .side
            .map(|side| if side == Side::Home { 1.0 } else { -1.0 });
        let goals = scorer.goals.iter().take_while(|&&odds| odds > 0.0).count() as f32;
        Some(goals * listed.unwrap_or((scorer.home / 2.0).tanh()) * -scorer.own_goal.signum())
    };
    telling.scorers.iter().filter_map(lead).sum()
}

fn choose_score(
    text: &Text,
    stated: Option<Score>,
    home_lead: f32,
    model: &Model,
) -> Option<(Score, f32)> {
    let high_first = |[a, b]: Score| [a.max(b), a.min(b)];
    let odds = |score| {
        model.odds(Head::FinalScore, &features::score(text, score))
            + if stated.map(high_first) == Some(score) {
                2.0
            } else {
                0.0
            }
    };
    let (odds, [high, low]) = text
        .scores()
        .into_iter()
        .filter(|&score| rulings::is_of_play(text, score))
        .map(|score| (odds(score), score))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    let said = stated
        .filter(|&stated| high_first(stated) == [high, low])
        .map_or(0.0, |[home, away]| if home > away { 4.0 } else { -4.0 });
    let home_won = if high == low {
        f32::MAX
    } else {
        model.odds(Head::HomeWon, &features::winner(text)) + said + 2.0 * home_lead
    };
    (odds > SCORE_IS_FINAL && home_won.abs() > WINNER_SETTLED).then_some((
        if home_won > 0.0 {
            [high, low]
        } else {
            [low, high]
        },
        odds.min(home_won.abs()),
    ))
}
