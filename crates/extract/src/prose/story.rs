//! Whether a text is a report, of which matches, and what it says of each.

use pressbox_core::article::Sentence;
use pressbox_core::model::{Fixture, Name, Score};

use super::candidates::high_first;
use super::entities::{self, Text};
use super::model::{Head, Model};
use super::names::Named;
use super::outcome::FinalScore;
use super::roundup::OtherMatch;
use super::statements::{self, Statement};
use super::{blog, cues, features, outcome, roundup, rulings, scorers, times};
use crate::account::{TeamOrder, Trust};
use crate::scoresheet::Scoresheet;

/// The log-odds that a text needs to be taken for a report, and a name for a team's.
const IS_REPORT: f32 = -1.0;
const IS_TEAM: f32 = 0.5;
/// A text that gives no score is a match only where its being a report, and one of its goals, have these log-odds.
const WITHOUT_SCORE: f32 = 1.5;

/// What prose says of one match.
pub(crate) struct Story {
    pub fixture: Fixture,
    pub order: TeamOrder,
    pub trust: Trust,
    pub scoresheet: Scoresheet,
    /// The text tells of a shoot-out, and not clearly of who won it.
    pub has_unread_shootout: bool,
    /// The text says how the match ended, even if too unclearly for the fixture to have a score.
    gives_result: bool,
}

impl Story {
    fn has_sure_scorer(&self) -> bool {
        let mut scorers = self.scoresheet.scorers.iter();
        scorers.any(|scorer| scorer.goals[0] > WITHOUT_SCORE)
    }

    /// A round-up names so many teams and scores that being prominent proves nothing. Its main match stands only if some
    /// sentence gives a score between the two, and its score only if it is one of those `stated`.
    fn held_to(mut self, stated: &[Score]) -> Option<Story> {
        if self.fixture.status.is_none() {
            self.fixture
                .score
                .take_if(|score| !stated.contains(&high_first(*score)));
        }
        (!stated.is_empty()).then_some(self)
    }
}

/// What a text reports: its main match, and any others of the day, each with the places of its sentences.
pub(crate) struct Stories {
    /// `None` for a round-up whose main match is in doubt.
    pub main: Option<Story>,
    pub others: Vec<(Story, Vec<usize>)>,
}

/// What the rest of a report has said of its match.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub known: &'a Fixture,
    pub order: TeamOrder,
    /// Nothing but its words says that it is of one match.
    pub may_be_round_up: bool,
}

/// `None` if the text is not a report of a match.
pub(crate) fn read(sentences: &[Sentence], setting: Setting) -> Option<Stories> {
    if sentences.is_empty() {
        return None;
    }
    let model = Model::built_in();
    let timeline = blog::of_play(sentences);
    let sentences = timeline.as_deref().unwrap_or(sentences);
    let known = setting.known;
    let has_teams = known.teams.iter().all(Option::is_some);
    let named = Named::read(sentences);
    let text = if has_teams {
        Text::read(&named, known, &[])
    } else {
        with_teams_found(&named, known, model)
    };
    if text.tokens.is_empty() || !has_teams && cues::is_other_sport(&text) {
        return None;
    }
    let is_report = if has_teams || timeline.is_some() {
        f32::MAX
    } else {
        odds_of_report(&text, model)
    };
    if is_report < IS_REPORT {
        return None;
    }
    let statements = statements::weigh(&text, model);
    let sides = outcome::sides(&text, known, &statements, model)?;
    let order = match setting.order {
        TeamOrder::HomeFirst => TeamOrder::HomeFirst,
        TeamOrder::Arbitrary => sides.order,
    };
    let others = match setting.may_be_round_up && timeline.is_none() {
        true => roundup::other_matches(&text, sides.teams, &statements, model),
        false => Vec::new(),
    };
    let is_round_up = others.len() >= roundup::FEWEST_OTHERS;
    let has_main = match others.len() {
        _ if has_teams => true,
        0 => sides.is_sure && !outcome::is_named_in_passing(&text, sides.teams, &statements),
        // The teams of a round-up are all named often, so there the opening may settle which two played.
        _ => sides.is_sure || is_round_up && outcome::opens_with(&text, sides.teams, &statements),
    };
    let (main, others) = if others.is_empty() {
        (
            Some(read_match(text, sides.teams, order, &statements, model)),
            Vec::new(),
        )
    } else {
        let (main, others) = read_round_up(&text, sides.teams, order, &others, model);
        let stated = roundup::scores_between(&text, sides.teams, &statements);
        (
            if is_round_up {
                main.held_to(&stated)
            } else {
                Some(main)
            },
            others,
        )
    };
    let is_plainly_report = is_report > WITHOUT_SCORE;
    let is_played = |main: &Story| {
        has_teams || main.gives_result || is_plainly_report && main.has_sure_scorer()
    };
    let main = main
        .filter(|main| has_main && is_played(main))
        .map(|main| Story {
            order: sides.order,
            ..main
        });
    // The other matches of a round-up each rest on their own sentence, and stand even if its main one is in doubt.
    (main.is_some() || is_round_up && is_plainly_report).then_some(Stories { main, others })
}

fn read_match(
    mut text: Text,
    teams: [usize; 2],
    order: TeamOrder,
    statements: &[Statement],
    model: &Model,
) -> Story {
    text.fix_sides(teams, order);
    let scoresheet = scorers::scoresheet(&text, model);
    let stated = outcome::score(&text, teams, statements, &scoresheet, model);
    let (score, odds) = match stated {
        FinalScore::Sure(score, odds) => (Some(score), odds),
        FinalScore::Doubtful | FinalScore::Absent => (None, 0.0),
    };
    let mut fixture = Fixture {
        score,
        ..text.fixture(teams)
    };
    rulings::apply(&text, &mut fixture);
    Story {
        has_unread_shootout: rulings::add_shootout(&text, &mut fixture),
        gives_result: !matches!(stated, FinalScore::Absent) || fixture.status.is_some(),
        fixture,
        order: TeamOrder::Arbitrary,
        trust: Trust::Read(odds),
        scoresheet,
    }
}

/// Reads the part of a round-up on each match as a report of its own.
fn read_round_up(
    text: &Text,
    main: [usize; 2],
    order: TeamOrder,
    others: &[OtherMatch],
    model: &Model,
) -> (Story, Vec<(Story, Vec<usize>)>) {
    let stated: Vec<_> = others
        .iter()
        .map(|other| (other.statement.of.teams, other.statement.sentence))
        .collect();
    let topics = roundup::topics(text, main, &stated);
    let names: Vec<Name> = text.teams.iter().map(|team| team.name.clone()).collect();
    let read = |topic: usize, teams: [usize; 2], order: TeamOrder| {
        let sentences = roundup::part(text.sentences, &topics, topic);
        let named = Named::read(&sentences);
        let part = Text::read(&named, &text.fixture(teams), &names);
        let statements = statements::weigh(&part, model);
        read_match(part, [0, 1], order, &statements, model)
    };
    let other = |(place, &OtherMatch { statement, .. }): (usize, &OtherMatch)| {
        let mut story = read(place + 1, statement.of.teams, TeamOrder::Arbitrary);
        let [high, low] = statement.of.score;
        let score = if statement.first_won > 0.0 {
            [high, low]
        } else {
            [low, high]
        };
        story.fixture = Fixture {
            score: Some(score),
            ..text.fixture(statement.of.teams)
        };
        story.trust = Trust::Read(statement.odds.min(1.0));
        (
            story,
            (0..topics.len())
                .filter(|&at| topics[at] == place + 1)
                .collect(),
        )
    };
    let sure = others.iter().enumerate().filter(|(_, other)| other.is_sure);
    (read(0, main, order), sure.map(other).collect())
}

/// The text, with the names that it uses as teams' taken for teams.
pub(super) fn with_teams_found<'a>(named: &Named<'a>, known: &Fixture, model: &Model) -> Text<'a> {
    let text = Text::read(named, known, &[]);
    let is_team = |person: &&entities::Person| {
        model.odds(
            Head::IsTeam,
            &features::sort_of_name(&text, &person.mentions),
        ) > IS_TEAM
    };
    // What only ever follows a team's name is the rest of it.
    let stands_alone = |person: &&entities::Person| {
        person
            .mentions
            .iter()
            .any(|&at| text.team_at(at.wrapping_sub(1)).is_none())
    };
    let found: Vec<Name> = text
        .people
        .iter()
        .filter(stands_alone)
        .filter(is_team)
        .map(|person| person.name.clone())
        .collect();
    if found.is_empty() {
        text
    } else {
        Text::read(named, known, &found)
    }
}

/// Looking for scorers is slow, and most reports are plain without them.
fn odds_of_report(text: &Text, model: &Model) -> f32 {
    let plain = features::report(text, 0, times::find(text).len());
    Some(model.odds(Head::IsReport, &plain))
        .filter(|&odds| odds > WITHOUT_SCORE)
        .unwrap_or_else(|| model.odds(Head::IsReport, &as_report(text, model)))
}

pub(super) fn as_report(text: &Text, model: &Model) -> features::Bag {
    let scorers = (0..text.people.len())
        .filter(|&person| model.odds(Head::Scored, &features::person(text, person)) > 0.0);
    features::report(text, scorers.take(4).count(), times::find(text).len())
}
