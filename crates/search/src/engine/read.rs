//! The value of each field in a row.

use std::cmp::Ordering;

use pressbox_core::model::{Clock, Date, Kind, Listing, Mark, Outcome, Period, Side, Total};
use pressbox_core::names::CompetitionKind;
use pressbox_core::plan::{Field, Level, Moment, Scoreline, Span, Verdict};
use pressbox_index::{EventFacts, MatchFacts, Partition, Segment};

use super::scan::GOALS;
use super::{Engine, Gap, Provenance, Row, Truth, Unsettled};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Is(i64),
    /// By a report that may have passed over something.
    Probably(i64),
    Between(i64, i64),
    /// There is a value, and the reports do not give it.
    Unknown,
    /// Rows like this one have no such value: a card has no body part.
    Absent,
}

/// More goals than any side has scored.
pub(super) const MANY: i64 = 1000;

fn is(value: impl Into<i64>) -> Value {
    Value::Is(value.into())
}

fn known(value: Option<impl Into<i64>>) -> Value {
    value.map_or(Value::Unknown, is)
}

fn between(low: i64, high: i64) -> Value {
    if low == high {
        Value::Is(low)
    } else {
        Value::Between(low, high)
    }
}

impl Value {
    #[inline(always)]
    pub(super) fn among(self, spans: &[Span]) -> Truth {
        let holds = |value| spans.iter().any(|span| span.holds(value));
        match self {
            Value::Is(value) => holds(value).into(),
            Value::Probably(value) => Truth::seemingly(holds(value)),
            Value::Between(low, high)
                if spans.iter().any(|span| span.holds(low) && span.holds(high)) =>
            {
                Truth::Yes
            }
            Value::Between(low, high)
                if spans.iter().all(|span| span.high < low || high < span.low) =>
            {
                Truth::No
            }
            Value::Between(low, high) if high - low < 8 && (low..=high).all(holds) => Truth::Yes,
            Value::Between(..) | Value::Unknown => Truth::Maybe,
            Value::Absent => Truth::No,
        }
    }

    /// The value, where it rests on something that the reports may have got only in part.
    fn doubtful(self) -> Value {
        match self {
            Value::Is(value) => Value::Probably(value),
            Value::Between(..) => Value::Unknown,
            value => value,
        }
    }

    /// A value that follows from the score, which may be only a count of the goals that are mentioned.
    fn by_score(self, facts: MatchFacts) -> Value {
        match facts.is_score_firm() || facts.score().is_none() {
            true => self,
            false => self.doubtful(),
        }
    }

    /// A rising function of the value.
    fn map(self, rising: impl Fn(i64) -> i64) -> Value {
        match self {
            Value::Is(value) => Value::Is(rising(value)),
            Value::Probably(value) => Value::Probably(rising(value)),
            Value::Between(low, high) => between(rising(low), rising(high)),
            none => none,
        }
    }

    fn negated(self) -> Value {
        match self {
            Value::Between(low, high) => Value::Between(-high, -low),
            value => value.map(|value| -value),
        }
    }
}

/// The least and the most goals that each side had, home first.
type Goals = [(i64, i64); 2];

fn final_goals(segment: &Segment, parent: u32, facts: MatchFacts) -> Goals {
    match facts.score() {
        Some(score) => score.map(|goals| (goals.into(), goals.into())),
        None => listed_goals(segment, parent),
    }
}

fn listed_goals(segment: &Segment, parent: u32) -> Goals {
    Side::BOTH.map(|side| (segment.side_facts(parent, side).listed_goals().into(), MANY))
}

/// The goals by a moment of the match. One that has no minute may or may not have come by then.
fn goals_at(segment: &Segment, parent: u32, facts: MatchFacts, moment: Moment) -> Goals {
    let played = match segment.particulars(parent).goals() {
        Some(score) => score.map(|goals| (goals.into(), goals.into())),
        None => listed_goals(segment, parent),
    };
    let mut goals = played.map(|(_, all)| (0, all));
    for kind in [Kind::Goal, Kind::OwnGoal] {
        for goal in segment
            .of_match(parent, Partition::Events(kind))
            .map(|doc| segment.event_facts(doc))
        {
            let gainer = goal.side().map(|side| {
                if kind == Kind::Goal {
                    side
                } else {
                    side.other()
                }
            });
            let Some(gainer) = gainer.filter(|_| !goal.is_unlisted()) else {
                continue;
            };
            let (earliest, latest) = goal.bounds();
            let by_minute = |minute| (latest <= minute, earliest > minute);
            let (had_come, was_to_come) = match (moment, goal.period()) {
                (Moment::HalfTime, Some(period)) => {
                    (period == Period::FirstHalf, period != Period::FirstHalf)
                }
                (Moment::HalfTime, None) => by_minute(45),
                (Moment::Minute(minute), _) => by_minute(minute),
            };
            goals[gainer].0 += i64::from(had_come);
            goals[gainer].1 -= i64::from(was_to_come);
        }
    }

    for side in Side::BOTH {
        let (Some(at_interval), (least, most)) =
            (segment.side_facts(parent, side).half_time(), goals[side])
        else {
            continue;
        };
        // Listed goals that do not fit it are believed first.
        let bound = i64::from(at_interval).clamp(least.min(most), most);
        goals[side] = match moment {
            Moment::HalfTime | Moment::Minute(45) => (bound, bound),
            Moment::Minute(..45) => (least, bound),
            Moment::Minute(_) => (bound, most),
        };
    }

    // With no extra time, the score at 90 minutes is the result, whenever the goals came.
    let end = if extra_time(facts) == Some(false) {
        90
    } else {
        120
    };
    match facts.score().is_some() && moment >= Moment::Minute(end) {
        true => played,
        false => goals,
    }
}

fn scoreline(line: Scoreline, goals: Goals, side: Side) -> Value {
    let (own, other) = (goals[side], goals[side.other()]);
    let margin = between(own.0 - other.1, own.1 - other.0);
    match line {
        Scoreline::Score => match goals {
            [(home, most), (away, all)] if (home, away) == (most, all) => is(home * 100 + away),
            _ => Value::Unknown,
        },
        Scoreline::Goals => between(own.0 + other.0, own.1 + other.1),
        Scoreline::Scored => between(own.0, own.1),
        Scoreline::Conceded => between(other.0, other.1),
        Scoreline::Margin => margin,
        // A win is the first of the verdicts.
        Scoreline::Result => margin.negated().map(|deficit| deficit.signum() + 1),
        // What that is worth depends on the competition.
        Scoreline::Points => margin.map(i64::signum),
    }
}

/// Records list the events of extra time, so a win with all its goals and none there had none.
fn extra_time(facts: MatchFacts) -> Option<bool> {
    let is_plain_win = facts.score().is_some_and(|[home, away]| home != away)
        && facts.complete().has(Listing::Goals);
    facts.extra_time().or(is_plain_win.then_some(false))
}

impl Engine<'_> {
    /// The value of a field that holds a number or a keyword.
    #[inline]
    pub fn value(&self, row: Row, field: Field) -> Value {
        let segment = self.segment(row);
        match field.level() {
            Level::Event => event_value(segment, row, field),
            Level::Player => player_value(segment, row, field),
            Level::Side => match row.side {
                Some(side) => self.side_value(row, side, field),
                None => Value::Unknown,
            },
            Level::Match => match_value(segment, row.parent, field),
        }
    }

    /// Why a field's value in a row is not certain.
    pub(super) fn gap(&self, row: Row, field: Field, value: Value) -> Gap {
        let is_timed = || {
            row.provenance == Provenance::Listed
                && self.segment(row).event_facts(row.doc).clock().is_some()
        };
        match (field, value) {
            _ if row.provenance != Provenance::Listed && field.level() > Level::Side => {
                Gap::List(Listing::Goals)
            }
            _ if row.side.is_none() && field.level() == Level::Side => Gap::Field(Field::Team),
            (Field::Men | Field::OpponentMen | Field::YellowCards, Value::Probably(_)) => {
                Gap::List(Listing::Cards)
            }
            (Field::Penalty | Field::Kind, _) => Gap::Field(field),
            (Field::Finish | Field::Whole | Field::Relegated, _) if let Some(side) = row.side => {
                self.ending(Row::of_side(row.block(), side), field).1
            }
            (_, Value::Probably(_))
                if matches!(field.plain(), Field::Points | Field::Dropped)
                    && self.segment(row).match_facts(row.parent).is_score_firm() =>
            {
                Gap::Rule(
                    match self
                        .edition(row)
                        .is_some_and(|edition| edition.rules.has_other_points)
                    {
                        true => Unsettled::OtherPoints,
                        false => Unsettled::PointsForAWin,
                    },
                )
            }
            (_, Value::Probably(_)) => Gap::CountedScore,
            (Field::Clock | Field::Added, _) if is_timed() => Gap::Field(Field::Added),
            (Field::Added, _) => Gap::Field(Field::Minute),
            _ => Gap::of(field),
        }
    }

    fn side_value(&self, row: Row, side: Side, field: Field) -> Value {
        let (segment, parent) = (self.segment(row), row.parent);
        let facts = segment.match_facts(parent);
        let at_end = |line| scoreline(line, final_goals(segment, parent, facts), side);
        let lead = |side| {
            let (least, most) = segment.side_facts(parent, side).biggest_lead();
            between(least.into(), most.map_or(MANY, i64::from))
        };
        let value = match field {
            Field::Side if facts.is_neutral() => return Value::Absent,
            Field::Side => return known(facts.is_home_known().then_some(side as u8)),
            Field::WonShootout if !segment.particulars(parent).knows_shootout() => {
                return Value::Unknown;
            }
            Field::WonShootout if !facts.has_shootout() => return Value::Absent,
            Field::WonShootout => {
                return known(facts.shootout_winner().map(|winner| winner == side));
            }
            Field::Cards => {
                let cards = [Total::YellowCards, Total::RedCards]
                    .map(|total| segment.total(parent, side, total));
                return known(cards.into_iter().sum::<Option<u16>>());
            }
            // Some box scores leave out the yellow cards that led to a red.
            Field::YellowCards
                if let Some(cards) = segment.total(parent, side, Total::YellowCards)
                    && segment.total(parent, side, Total::RedCards) > Some(0)
                    && !facts.complete().has(Listing::Cards) =>
            {
                return Value::Probably(cards.into());
            }
            _ if let Some(total) = field.total() => {
                return known(segment.total(parent, side, total));
            }
            _ if facts.has_no_result() => return Value::Absent,
            Field::Finish | Field::Whole | Field::Relegated => {
                return self.ending(Row::of_side(row.block(), side), field).0;
            }
            Field::At(Scoreline::Points, moment) => {
                let goals = goals_at(segment, parent, facts, moment);
                self.points(row, field, scoreline(Scoreline::Points, goals, side))
            }
            Field::At(line, moment) => {
                scoreline(line, goals_at(segment, parent, facts, moment), side)
            }
            Field::Result => match (at_end(Scoreline::Result), facts.shootout_winner()) {
                (Value::Is(drawn), Some(winner)) if drawn == Verdict::Drawn as i64 => {
                    is(if winner == side {
                        Verdict::Won
                    } else {
                        Verdict::Lost
                    } as u8)
                }
                (result, _) => result,
            },
            Field::Points | Field::Dropped => self.points(row, field, at_end(Scoreline::Points)),
            Field::Scored => at_end(Scoreline::Scored),
            Field::Conceded => at_end(Scoreline::Conceded),
            Field::Margin => at_end(Scoreline::Margin),
            Field::BiggestLead => lead(side),
            Field::BiggestDeficit => lead(side.other()),
            Field::Led => lead(side).map(i64::signum),
            Field::Trailed => lead(side.other()).map(i64::signum),
            Field::ScoredFirst => known(segment.side_facts(parent, side).scored_first()),
            _ => Value::Absent,
        };
        value.by_score(facts)
    }
}

#[inline]
pub fn calendar_value(date: Option<Date>, field: Field) -> Value {
    known(date.and_then(|date| match field {
        Field::Year | Field::PublishedYear => Some(date.year()),
        Field::YearMonth | Field::PublishedMonth => Some(date.number() / 100),
        Field::Decade => Some(date.year() / 10 * 10),
        Field::Month => Some(date.month()),
        Field::Day => Some(date.day()),
        Field::Weekday => date.weekday().map(u32::from),
        _ => Some(date.number()),
    }))
}

fn match_value(segment: &Segment, parent: u32, field: Field) -> Value {
    let facts = segment.match_facts(parent);
    let of_score = |value: Value| value.by_score(facts);
    let goals = || final_goals(segment, parent, facts);
    match field {
        _ if field.is_calendar() => calendar_value(facts.date(), field),
        Field::Goals | Field::Score | Field::BothScored if facts.has_no_result() => Value::Absent,
        Field::Status => is(facts.status() as u8),
        Field::Neutral => is(facts.is_neutral()),
        Field::CompetitionKind => known(segment.particulars(parent).kind().map(|kind| kind as u8)),
        Field::GoldenGoal => known(segment.particulars(parent).had_golden_goal()),
        Field::Leg => segment.particulars(parent).leg().map_or(Value::Absent, is),
        Field::Aggregate => {
            let aggregate = segment.particulars(parent).aggregate();
            aggregate.map_or(Value::Absent, |[home, away]| {
                is(u16::from(home) * 100 + u16::from(away))
            })
        }
        Field::Round => match (facts.round(), segment.particulars(parent).kind()) {
            (Some(round), _) => is(round as u8),
            (None, Some(CompetitionKind::Finals | CompetitionKind::Cup)) => Value::Unknown,
            (None, _) => Value::Absent,
        },
        Field::Category => known(facts.category().map(|category| category as u8)),
        Field::Attendance => known(facts.attendance()),
        Field::Goals => of_score(scoreline(Scoreline::Goals, goals(), Side::Home)),
        Field::Score => of_score(scoreline(Scoreline::Score, goals(), Side::Home)),
        Field::At(line, moment) => of_score(scoreline(
            line,
            goals_at(segment, parent, facts, moment),
            Side::Home,
        )),
        Field::BothScored => {
            let [home, away] = goals();
            of_score(between(home.0.min(away.0), home.1.min(away.1)).map(i64::signum))
        }
        Field::ExtraTime => known(extra_time(facts)),
        Field::Shootout if !segment.particulars(parent).knows_shootout() => Value::Unknown,
        Field::Shootout => is(facts.has_shootout()),
        Field::HomeKnown => is(facts.is_home_known()),
        Field::ScoreBasis => facts
            .score_basis()
            .map_or(Value::Absent, |basis| is(basis as u8)),
        _ => Value::Absent,
    }
}

fn player_value(segment: &Segment, row: Row, field: Field) -> Value {
    let facts = match row.holder(segment, Field::Player) {
        Ok(doc) => segment.player_facts(doc),
        Err(none) => return none,
    };
    match field {
        Field::Role => known(facts.role().map(|role| role as u8)),
        Field::Number => known(facts.number()),
        Field::Position => known(facts.position().map(|position| position as u8)),
        Field::Played => known(facts.played()),
        Field::Minutes => known(facts.minutes()),
        _ => Value::Absent,
    }
}

#[inline]
fn event_value(segment: &Segment, row: Row, field: Field) -> Value {
    match (row.provenance, field) {
        (Provenance::Listed, _) => listed_value(segment, row, segment.event_facts(row.doc), field),
        (Provenance::Placeholder, Field::Kind) => between(
            row.doc.trailing_zeros().into(),
            row.doc.max(1).ilog2().into(),
        ),
        (Provenance::Unlisted, Field::Kind) => between(Kind::Goal as i64, Kind::OwnGoal as i64),
        (Provenance::Unlisted, Field::HalfTime) => is(false),
        (Provenance::Placeholder, Field::Opener | Field::Equaliser | Field::Winner)
            if row.doc & GOALS == 0 =>
        {
            is(false)
        }
        _ => Value::Unknown,
    }
}

fn listed_value(segment: &Segment, row: Row, facts: EventFacts, field: Field) -> Value {
    let kind = facts.kind();
    let game = || segment.match_facts(row.parent);
    let by_score = |value: Value| value.by_score(game());
    let of_goal = |flag: Option<bool>| {
        if kind.is_goal() {
            by_score(known(flag))
        } else {
            is(false)
        }
    };
    let men = |side: Option<Side>| {
        let sent_off = side.and_then(|side| facts.sent_off(side));
        let men = known(sent_off.map(|gone| 11 - i64::from(gone)));
        if game().complete().has(Listing::Cards) {
            men
        } else {
            men.doubtful()
        }
    };
    let is_shot = matches!(kind, Kind::Goal | Kind::Attempt | Kind::ShootoutKick);
    match field {
        Field::Kind if !facts.knows(Mark::OwnGoal) => Value::Probably(kind as i64),
        Field::Kind => is(kind as u8),
        Field::Minute
        | Field::Clock
        | Field::Added
        | Field::Interval
        | Field::Earliest
        | Field::Latest => time_value(facts, field),
        Field::Period => known(facts.period().map(|period| period as u8)),
        Field::HalfTime => match facts.bounds() {
            (..=46, 45..) if kind == Kind::Substitution && facts.clock().is_none() => {
                Value::Unknown
            }
            _ => is(facts.is_half_time_change()),
        },
        Field::Body | Field::Outcome if !is_shot => Value::Absent,
        Field::Body => known(facts.body().map(|body| body as u8)),
        Field::Outcome if kind == Kind::Goal => is(Outcome::Scored as u8),
        Field::Outcome => known(facts.outcome().map(|outcome| outcome as u8)),
        Field::Penalty if facts.knows(Mark::Penalty) => is(facts.is_penalty()),
        // A reporter nearly always says so.
        Field::Penalty if facts.rests_on_prose() => Value::Probably(0),
        Field::Penalty => Value::Unknown,
        Field::Opener => of_goal(facts.is_opener()),
        Field::Equaliser => of_goal(facts.is_equaliser()),
        Field::Winner => of_goal(facts.is_winner()),
        Field::State => {
            let lead = facts.home_lead().zip(row.side);
            let own = lead.map(|(lead, side)| {
                if side == Side::Home {
                    lead
                } else {
                    lead.reverse()
                }
            });
            by_score(known(own.map(|lead: Ordering| lead as i64 + 1)))
        }
        Field::Men => men(row.side),
        Field::OpponentMen => men(row.side.map(Side::other)),
        Field::ProseOnly => is(facts.rests_on_prose()),
        _ => Value::Absent,
    }
}

#[inline(always)]
fn time_value(facts: EventFacts, field: Field) -> Value {
    let (earliest, latest) = facts.bounds();
    let (earliest, latest) = (i64::from(earliest), i64::from(latest));
    let is_in_shootout = facts.period() == Some(Period::Shootout);
    if field == Field::Minute && !is_in_shootout {
        return between(earliest, latest);
    }

    let stoppage = |minute: i64| match Clock::at(minute as u8).ends_period() {
        true => i64::from(Clock::MOST_ADDED),
        false => 0,
    };
    let added = facts
        .clock()
        .filter(|_| facts.knows(Mark::Added))
        .map(|clock| i64::from(clock.added));

    // A shoot-out's kicks are off the clock. A card shown then comes after all the play.
    if is_in_shootout {
        return match field {
            _ if facts.kind() == Kind::ShootoutKick => Value::Absent,
            Field::Added | Field::Interval => Value::Absent,
            Field::Clock => is(120 * 100 + stoppage(120)),
            _ => is(120),
        };
    }
    match (field, added) {
        (Field::Clock, Some(added)) => is(earliest * 100 + added),
        (Field::Clock, None) => between(earliest * 100, latest * 100 + stoppage(latest)),
        (Field::Added, Some(added)) => is(added),
        (Field::Added, None) => between(
            0,
            (earliest..=latest).map(stoppage).max().unwrap_or_default(),
        ),
        (Field::Interval, _) if facts.is_half_time_change() => is(3),
        (Field::Interval, _) => between(earliest, latest).map(|minute| ((minute - 1) / 15).min(7)),
        (Field::Earliest, _) => is(earliest),
        (Field::Latest, _) => is(latest),
        _ => between(earliest, latest),
    }
}
