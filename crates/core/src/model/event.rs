//! Something that happened in a match.

use serde::{Deserialize, Serialize};

use super::{
    Evidence, Listing, Mark, Marks, Name, Period, PlayerId, Score, Section, Side, When, keywords,
};

keywords!(Kind {
    Goal = "goal",
    OwnGoal = "own_goal",
    Attempt = "attempt",
    YellowCard = "yellow_card",
    SecondYellow = "second_yellow",
    RedCard = "red_card",
    Substitution = "substitution",
    Foul = "foul",
    Handball = "handball",
    Corner = "corner",
    Offside = "offside",
    ShootoutKick = "shootout_kick",
    PenaltyAwarded = "penalty_awarded",
    DisallowedGoal = "disallowed_goal",
    Var = "var",
    Delay = "delay",
    Injury = "injury",
    /// A free kick whose foul the report does not give.
    FreeKick = "free_kick",
    Dive = "dive",
    BackPass = "back_pass",
    ThrowIn = "throw_in",
    BlockedPass = "blocked_pass",
    /// A save whose shot the report does not give.
    Save = "save",
    Other = "other",
});

impl Kind {
    #[inline]
    pub fn is_goal(self) -> bool {
        matches!(self, Kind::Goal | Kind::OwnGoal)
    }

    #[inline]
    pub fn is_card(self) -> bool {
        matches!(self, Kind::YellowCard | Kind::SecondYellow | Kind::RedCard)
    }

    pub fn is_sending_off(self) -> bool {
        matches!(self, Kind::SecondYellow | Kind::RedCard)
    }

    /// The list that must be complete before events of this kind can be counted exactly.
    #[inline]
    pub fn listing(self) -> Listing {
        match self {
            Kind::Goal | Kind::OwnGoal | Kind::ShootoutKick => Listing::Goals,
            Kind::YellowCard | Kind::SecondYellow | Kind::RedCard => Listing::Cards,
            Kind::Substitution => Listing::Substitutions,
            _ => Listing::Plays,
        }
    }
}

keywords!(Body { Head = "head", LeftFoot = "left_foot", RightFoot = "right_foot", Other = "other" });

keywords!(Outcome {
    Scored = "scored",
    Saved = "saved",
    Missed = "missed",
    Blocked = "blocked",
    Woodwork = "woodwork",
});

keywords!(
    /// The fields that hold a report's own description.
    Detail { From = "from", Placement = "placement", Situation = "situation", Pass = "pass", Reason = "reason" }
);

/// What a goal did to the match. `None` is "the reports do not settle it".
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub opener: Option<bool>,
    pub equaliser: Option<bool>,
    pub winner: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub kind: Kind,
    pub when: When,
    /// The side of `player`, for an own goal too.
    pub side: Option<Side>,
    pub player: Option<PlayerId>,
    pub other: Option<PlayerId>,
    pub assist: Option<PlayerId>,
    pub body: Option<Body>,
    pub outcome: Option<Outcome>,
    pub penalty: bool,
    pub details: Vec<(Detail, Name)>,
    /// The score after the event.
    pub score: Option<Score>,
    pub state: State,
    /// The source itself guessed who went off, in a change of several players.
    pub other_guessed: bool,
    /// What its sources mark on other events, and so would have marked on this one.
    pub marks: Marks,
    pub evidence: Vec<Evidence>,
}

impl Event {
    pub fn new(kind: Kind) -> Event {
        Event {
            kind,
            when: When::default(),
            side: None,
            player: None,
            other: None,
            assist: None,
            body: None,
            outcome: None,
            penalty: false,
            details: Vec::new(),
            score: None,
            state: State::default(),
            other_guessed: false,
            // Nearly every source tells a goal from an own goal. A bare list of scorers takes this away.
            marks: Marks::of([Mark::OwnGoal]),
            evidence: Vec::new(),
        }
    }

    pub fn detail(&self, which: Detail) -> Option<&Name> {
        self.details
            .iter()
            .find(|(detail, _)| *detail == which)
            .map(|(_, words)| words)
    }

    /// Keeps the first description given.
    pub fn describe(&mut self, which: Detail, words: &str) {
        if !words.is_empty() && self.detail(which).is_none() {
            self.details.push((which, words.into()));
        }
    }

    /// The side whose score this event raised.
    pub fn gainer(&self) -> Option<Side> {
        match self.kind {
            Kind::Goal => self.side,
            Kind::OwnGoal => self.side.map(Side::other),
            _ => None,
        }
    }

    pub fn score_before(&self) -> Option<Score> {
        let mut score = self.score?;
        if self.kind.is_goal() {
            let gainer = self.gainer()?;
            score[gainer] = score[gainer].checked_sub(1)?;
        }
        Some(score)
    }

    pub fn rests_on_prose(&self) -> bool {
        self.evidence
            .iter()
            .all(|evidence| evidence.section == Section::Prose)
    }

    pub fn is_half_time_change(&self) -> bool {
        self.kind == Kind::Substitution
            && self.when.period == Some(Period::SecondHalf)
            && self
                .when
                .clock
                .is_some_and(|clock| matches!(clock.minute, 45 | 46))
    }

    pub fn people(&self) -> [Option<PlayerId>; 3] {
        [self.player, self.other, self.assist]
    }

    pub fn people_mut(&mut self) -> [&mut Option<PlayerId>; 3] {
        [&mut self.player, &mut self.other, &mut self.assist]
    }
}
