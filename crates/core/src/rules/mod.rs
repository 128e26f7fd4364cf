//! A competition's rules in one season: from `data/rules.txt`, and from the user's own file in the same form.

mod book;

pub use book::Rulebook;

use crate::model::{Date, Name, keywords};
use crate::names::split_season;

keywords!(
    /// What separates teams that are level on points.
    TieBreaker {
        GoalDifference = "goal_difference",
        GoalAverage = "goal_average",
        Goals = "goals",
        FewestConceded = "fewest_conceded",
        AwayGoals = "away_goals",
        Wins = "wins",
        AwayWins = "away_wins",
        HeadToHead = "head_to_head",
        HeadToHeadDifference = "head_to_head_difference",
        HeadToHeadAverage = "head_to_head_average",
        HeadToHeadGoals = "head_to_head_goals",
        HeadToHeadAwayGoals = "head_to_head_away_goals",
    }
);

impl TieBreaker {
    /// It goes by the matches between the level teams alone.
    pub fn is_head_to_head(self) -> bool {
        self >= TieBreaker::HeadToHead
    }
}

keywords!(
    /// What decides a league's title.
    Title {
        Table = "table",
        PlayOffs = "play_offs",
        /// Something that results alone do not show, such as halved points or two short championships.
        Other = "other",
    }
);

keywords!(
    /// What first decides a final that is level.
    LevelTie { Replay = "replay", AwayGoals = "away_goals", Shootout = "shoot_out" }
);

keywords!(
    /// A place that level teams played off for.
    Decider { Title = "title", Relegation = "relegation" }
);

#[derive(Clone, Debug, PartialEq)]
pub enum Relegation {
    Bottom(u32),
    Places(Vec<u32>),
}

/// After so many matches each, the top teams stay above the rest whatever their points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    pub after: u32,
    pub top: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deduction {
    pub points: i64,
    /// The team, in each publisher's spelling.
    pub names: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Champion {
    Nobody,
    Team(Vec<Name>),
}

/// `None` is a rule that is not known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub win: Option<u32>,
    pub draw: Option<u32>,
    /// A match was worth what its score alone does not show, as with bonus points or shoot-outs.
    pub has_other_points: bool,
    pub ties: Option<Vec<TieBreaker>>,
    pub deciders: Vec<Decider>,
    pub teams: Option<u32>,
    /// How often each pair meets.
    pub meetings: Option<u32>,
    /// How many each team plays, where pairs do not meet equally often.
    pub matches: Option<u32>,
    pub split: Option<Split>,
    pub title: Option<Title>,
    pub relegated: Option<Relegation>,
    /// How many places above a `Relegation::Bottom` went to play-offs.
    pub relegation_play_offs: u32,
    pub deductions: Vec<Deduction>,
    pub lists_all_deductions: bool,
    /// Where the top of the table does not say.
    pub champion: Option<Champion>,
    /// The month in which a season begins. With January, it is a calendar year.
    pub first_month: Option<u32>,
    /// The last month of a season that ran late, as `yyyymm`.
    pub last_month: Option<u32>,
    pub final_legs: Option<u32>,
    pub level_ties: Option<LevelTie>,
}

/// The rules that a competition may have had: its own, or else each that was usual in its year. The likeliest is first.
#[derive(Clone, Debug, PartialEq)]
pub struct Possible {
    pub wins: Vec<u32>,
    pub ties: Vec<Vec<TieBreaker>>,
}

impl Rules {
    pub fn possible(&self, year: Option<u32>) -> Possible {
        use TieBreaker::*;
        // England was first with three points, and FIFA made them the rule for all.
        let wins = match year {
            Some(..1981) => vec![2],
            Some(1981..1994) => vec![2, 3],
            Some(1994 | 1995) | None => vec![3, 2],
            Some(_) => vec![3],
        };
        let mut ties = vec![
            vec![GoalDifference, Goals],
            vec![HeadToHead, HeadToHeadDifference, GoalDifference, Goals],
        ];
        match year {
            Some(..1970) => ties.insert(0, vec![GoalAverage]),
            Some(1970..1977) | None => ties.push(vec![GoalAverage]),
            Some(_) => {}
        }
        Possible {
            wins: self.win.map_or(wins, |win| vec![win]),
            ties: self.ties.clone().map_or(ties, |own| vec![own]),
        }
    }

    pub fn points_for_a_draw(&self) -> u32 {
        self.draw.unwrap_or(1)
    }
}

/// The year in which a season or an edition began.
pub fn first_year(season: &str) -> Option<u32> {
    season.get(..4)?.parse().ok()
}

impl Rulebook {
    /// The season of a day, if the rules say when the competition's seasons run or that this one ran late.
    pub fn season_on(&self, competition: &str, day: Date) -> Option<Name> {
        let [first_month, _] = self.months(competition, day.year());
        let usual = day.year() - u32::from(day.month() < first_month.unwrap_or(7));
        let month = day.year() * 100 + day.month();
        let is_late = self.months(competition, usual.saturating_sub(1))[1] >= Some(month);
        let began = usual - u32::from(is_late);
        match first_month {
            Some(1) => Some(began.to_string().into()),
            None if !is_late => None,
            _ => Some(split_season(began)),
        }
    }
}
