//! What the rows say. Nothing outside this crate knows how it is packed.

use std::cmp::Ordering;

use pressbox_core::article::SentenceKind;
use pressbox_core::model::{
    Body, Category, Clock, Coverage, Date, Detail, Keyword, Kind, Listing, Mark, Outcome, Period,
    Position, Role, Score, ScoreBasis, Side, Status,
};
use pressbox_core::names::{CompetitionKind, Round};

use super::bits::{Bits, FIRST_SIDE, event, parent, passage, player, side};
use super::rows::Row;

/// The document of one of a match's sides.
#[inline]
pub fn side_doc(parent: u32, side: Side) -> u32 {
    parent + FIRST_SIDE + side as u32
}

#[derive(Clone, Copy)]
pub struct MatchFacts(pub(super) Row);

impl MatchFacts {
    /// False for the parent of an article that is about no match.
    #[inline]
    pub fn is_match(self) -> bool {
        parent::IS_MATCH.is_set(self.0.facts)
    }

    #[inline]
    pub fn date(self) -> Option<Date> {
        Date::from_number(parent::DATE.get(self.0.facts) as u32)
    }

    #[inline]
    pub fn score(self) -> Option<Score> {
        let goals = |bits: Bits| bits.option(self.0.facts).map(|goals| goals as u8);
        Some([goals(parent::HOME_GOALS)?, goals(parent::AWAY_GOALS)?])
    }

    #[inline]
    pub fn score_basis(self) -> Option<ScoreBasis> {
        parent::SCORE_BASIS.keyword(self.0.facts)
    }

    /// The score is stated, or is the count of a full list of goals.
    #[inline]
    pub fn is_score_firm(self) -> bool {
        self.score_basis() == Some(ScoreBasis::Stated) || self.complete().has(Listing::Goals)
    }

    #[inline]
    pub fn complete(self) -> Coverage {
        Coverage(parent::COMPLETE.get(self.0.facts) as u8)
    }

    #[inline]
    pub fn is_home_known(self) -> bool {
        parent::HOME_KNOWN.is_set(self.0.facts)
    }

    #[inline]
    pub fn extra_time(self) -> Option<bool> {
        parent::EXTRA_TIME.flag(self.0.facts)
    }

    #[inline]
    pub fn has_shootout(self) -> bool {
        parent::SHOOTOUT.is_set(self.0.facts)
    }

    #[inline]
    pub fn shootout_winner(self) -> Option<Side> {
        parent::SHOOTOUT_WINNER.keyword(self.0.facts)
    }

    #[inline]
    pub fn lacks_shootout_kicks(self) -> bool {
        parent::LACKS_KICKS.is_set(self.0.facts)
    }

    /// Some goal is listed without its side.
    #[inline]
    pub fn has_sideless_goals(self) -> bool {
        parent::SIDELESS_GOALS.is_set(self.0.facts)
    }

    #[inline]
    pub fn category(self) -> Option<Category> {
        parent::CATEGORY.keyword(self.0.facts)
    }

    #[inline]
    pub fn round(self) -> Option<Round> {
        parent::ROUND.keyword(self.0.facts)
    }

    #[inline]
    pub fn status(self) -> Status {
        Status::ALL[parent::STATUS.get(self.0.facts) as usize]
    }

    /// It was cut short, or forfeited with no score given. An unknown score is not this.
    #[inline]
    pub fn has_no_result(self) -> bool {
        self.status() != Status::Finished && self.score().is_none()
    }

    #[inline]
    pub fn is_neutral(self) -> bool {
        parent::NEUTRAL.is_set(self.0.facts)
    }

    #[inline]
    pub fn may_be_dated_late(self) -> bool {
        parent::MAYBE_LATE.is_set(self.0.link)
    }

    /// It may repeat another match.
    #[inline]
    pub fn is_suspect(self) -> bool {
        parent::IS_SUSPECT.is_set(self.0.link)
    }

    #[inline]
    pub fn attendance(self) -> Option<u32> {
        parent::ATTENDANCE
            .option(self.0.link)
            .map(|crowd| crowd as u32)
    }
}

/// The facts of a match that few questions need.
#[derive(Clone, Copy)]
pub struct Particulars(pub(super) u64);

impl Particulars {
    fn pair(self, bits: [Bits; 2]) -> Option<Score> {
        let [home, away] = bits.map(|bits| bits.option(self.0).map(|goals| goals as u8));
        Some([home?, away?])
    }

    /// The goals that were scored in play.
    #[inline]
    pub fn goals(self) -> Option<Score> {
        self.pair([parent::HOME_PLAYED, parent::AWAY_PLAYED])
    }

    #[inline]
    pub fn aggregate(self) -> Option<Score> {
        self.pair([parent::HOME_AGGREGATE, parent::AWAY_AGGREGATE])
    }

    #[inline]
    pub fn leg(self) -> Option<u8> {
        parent::LEG.option(self.0).map(|leg| leg as u8)
    }

    #[inline]
    pub fn kind(self) -> Option<CompetitionKind> {
        parent::KIND.keyword(self.0)
    }

    /// A number that orders the kick-offs of one date.
    #[inline]
    pub fn kick_off(self) -> Option<u64> {
        parent::KICK_OFF.option(self.0)
    }

    #[inline]
    pub fn had_golden_goal(self) -> Option<bool> {
        parent::GOLDEN_GOAL.flag(self.0)
    }

    /// Whether the match is known to have had a shoot-out, or known not to.
    #[inline]
    pub fn knows_shootout(self) -> bool {
        parent::SHOOTOUT_KNOWN.is_set(self.0)
    }

    /// The match is known only from a table of goals, which would lack it if nobody had scored.
    #[inline]
    pub fn is_only_for_goals(self) -> bool {
        parent::ONLY_FOR_GOALS.is_set(self.0)
    }
}

#[derive(Clone, Copy)]
pub struct SideFacts(pub(super) u64);

impl SideFacts {
    /// The most goals that the side was ahead by: at the least, and at the most if that is known.
    #[inline]
    pub fn biggest_lead(self) -> (u8, Option<u8>) {
        let most = side::LEAD_AT_MOST.option(self.0).map(|goals| goals as u8);
        (side::LEAD_AT_LEAST.get(self.0) as u8, most)
    }

    /// Its goals at half-time, where a report states them.
    #[inline]
    pub fn half_time(self) -> Option<u8> {
        side::HALF_TIME.option(self.0).map(|goals| goals as u8)
    }

    #[inline]
    pub fn scored_first(self) -> Option<bool> {
        side::SCORED_FIRST.flag(self.0)
    }

    /// How many of the side's goals are events.
    #[inline]
    pub fn listed_goals(self) -> u8 {
        side::LISTED_GOALS.get(self.0) as u8
    }
}

#[derive(Clone, Copy)]
pub struct PlayerFacts(pub(super) u64);

impl PlayerFacts {
    #[inline]
    pub fn side(self) -> Option<Side> {
        player::SIDE.keyword(self.0)
    }

    #[inline]
    pub fn role(self) -> Option<Role> {
        player::ROLE.keyword(self.0)
    }

    #[inline]
    pub fn number(self) -> Option<u8> {
        player::NUMBER.option(self.0).map(|number| number as u8)
    }

    #[inline]
    pub fn position(self) -> Option<Position> {
        player::POSITION.keyword(self.0)
    }

    #[inline]
    pub fn is_from_lineup(self) -> bool {
        player::FROM_LINEUP.is_set(self.0)
    }

    /// Prose names him, and no list or event has him.
    #[inline]
    pub fn is_only_named(self) -> bool {
        player::ONLY_NAMED.is_set(self.0)
    }

    #[inline]
    pub fn is_from_prose(self) -> bool {
        player::FROM_PROSE.is_set(self.0)
    }

    #[inline]
    pub fn played(self) -> Option<bool> {
        player::PLAYED.flag(self.0)
    }

    #[inline]
    pub fn minutes(self) -> Option<u8> {
        player::MINUTES.option(self.0).map(|minutes| minutes as u8)
    }
}

#[derive(Clone, Copy)]
pub struct EventFacts(pub(super) Row);

impl EventFacts {
    #[inline]
    pub fn kind(self) -> Kind {
        event::KIND.keyword(self.0.facts).unwrap_or(Kind::Other)
    }

    #[inline]
    pub fn side(self) -> Option<Side> {
        event::SIDE.keyword(self.0.facts)
    }

    /// Its place in its match.
    #[inline]
    pub fn place(self) -> usize {
        self.0.place as usize
    }

    /// The first and last minute that it can have been.
    #[inline]
    pub fn bounds(self) -> (u8, u8) {
        let facts = self.0.facts;
        (
            event::EARLIEST.get(facts) as u8,
            event::LATEST.get(facts) as u8,
        )
    }

    #[inline]
    pub fn clock(self) -> Option<Clock> {
        event::TIMED.is_set(self.0.facts).then(|| Clock {
            minute: self.bounds().0,
            added: event::ADDED.get(self.0.facts) as u8,
        })
    }

    #[inline]
    pub fn period(self) -> Option<Period> {
        event::PERIOD.keyword(self.0.facts)
    }

    #[inline]
    pub fn body(self) -> Option<Body> {
        event::BODY.keyword(self.0.facts)
    }

    #[inline]
    pub fn outcome(self) -> Option<Outcome> {
        event::OUTCOME.keyword(self.0.facts)
    }

    #[inline]
    pub fn is_penalty(self) -> bool {
        event::PENALTY.is_set(self.0.facts)
    }

    /// How the home side's goals compared with the away side's before it.
    #[inline]
    pub fn home_lead(self) -> Option<Ordering> {
        event::LEAD.option(self.0.facts).map(|lead| lead.cmp(&1))
    }

    #[inline]
    pub fn is_opener(self) -> Option<bool> {
        event::OPENER.flag(self.0.facts)
    }

    #[inline]
    pub fn is_equaliser(self) -> Option<bool> {
        event::EQUALISER.flag(self.0.facts)
    }

    #[inline]
    pub fn is_winner(self) -> Option<bool> {
        event::WINNER.flag(self.0.facts)
    }

    /// How many of a side had been sent off from the pitch before it.
    #[inline]
    pub fn sent_off(self, side: Side) -> Option<u8> {
        let bits = [event::HOME_SENT_OFF, event::AWAY_SENT_OFF][side];
        bits.option(self.0.facts).map(|count| count as u8)
    }

    #[inline]
    pub fn rests_on_prose(self) -> bool {
        event::PROSE_ONLY.is_set(self.0.facts)
    }

    #[inline]
    pub fn is_half_time_change(self) -> bool {
        event::HALF_TIME.is_set(self.0.facts)
    }

    /// A goal that the score proves and no report describes.
    #[inline]
    pub fn is_unlisted(self) -> bool {
        event::UNLISTED.is_set(self.0.facts)
    }

    /// Whether the reports give this detail, one way or the other.
    #[inline]
    pub fn knows(self, mark: Mark) -> bool {
        event::MARKS.get(self.0.facts) >> mark as u8 & 1 == 1
    }

    #[inline]
    pub fn has(self, detail: Detail) -> bool {
        event::DETAILS.get(self.0.link) >> detail as u8 & 1 == 1
    }

    /// A description that it lacks is absent, and not just untold.
    #[inline]
    pub fn is_described(self) -> bool {
        event::DESCRIBED.is_set(self.0.link)
    }

    /// The places of its player, its second player and its assister among the match's players.
    #[inline]
    pub fn people(self) -> [Option<u32>; 3] {
        let place = |bits: Bits| bits.option(self.0.link).map(|place| place as u32);
        [
            place(event::PLAYER),
            place(event::OTHER),
            place(event::ASSIST),
        ]
    }
}

#[derive(Clone, Copy)]
pub struct PassageFacts(pub(super) Row);

impl PassageFacts {
    /// Its place in its article.
    #[inline]
    pub fn sentence(self) -> u32 {
        passage::SENTENCE.get(self.0.facts) as u32
    }

    #[inline]
    pub fn kind(self) -> Option<SentenceKind> {
        passage::KIND.keyword(self.0.facts)
    }

    #[inline]
    pub fn words(self) -> u32 {
        passage::WORDS.get(self.0.facts) as u32
    }

    /// A hash of its words.
    #[inline]
    pub fn wording(self) -> u32 {
        passage::WORDING.get(self.0.link) as u32
    }
}
