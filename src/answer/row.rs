//! A row of a query (an event, a player in a match, or a side) and the values of its fields.

use crate::index::bits::{FIRST_SIDE, event, head, player, side};
use crate::index::{Class, Segment};
use crate::model::{Clock, Kind, Outcome, Period, Side};
use crate::names::Round;
use crate::query::{Field, Level, Verdict};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Row {
    pub segment: u16,
    pub level: Level,
    /// The side that the row is seen from.
    pub side: Option<Side>,
    /// A goal that is known only from the score.
    pub unlisted: bool,
    pub head: u32,
    pub doc: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Is(i64),
    Between(i64, i64),
    /// There is a value, and the reports do not give it.
    Unknown,
    /// Rows like this one have no such value: a card has no body part.
    Absent,
}

impl From<Option<u64>> for Value {
    fn from(value: Option<u64>) -> Value {
        value.map_or(Value::Unknown, |value| Value::Is(value as i64))
    }
}

fn is(value: impl Into<i64>) -> Value {
    Value::Is(value.into())
}

/// The class of words that a text field is searched and labelled by.
pub(super) fn class_of(field: Field) -> Class {
    match field {
        _ if field.is_person() => Class::Player,
        _ if field.is_team() => Class::Team,
        Field::Appearance => Class::Player,
        Field::Manager => Class::Manager,
        Field::Competition => Class::Competition,
        Field::Season => Class::Season,
        Field::Stage => Class::Stage,
        Field::Venue => Class::Venue,
        Field::City => Class::City,
        Field::Country => Class::Country,
        Field::Referee => Class::Referee,
        Field::From => Class::From,
        Field::Placement => Class::Placement,
        Field::Situation => Class::Situation,
        Field::Pass => Class::Pass,
        Field::Reason => Class::Reason,
        Field::Text => Class::Quoted,
        _ => Class::MatchId,
    }
}

/// Orders matches by date, and then by a hash of the id: never by their place in the index, which an addition changes.
pub(super) fn match_order(segment: &Segment, head: u32) -> (u64, u64) {
    (
        head::DATE.get(segment.facts(head)),
        match_key(segment, head),
    )
}

pub(super) fn match_key(segment: &Segment, head: u32) -> u64 {
    let half = |of: Side| side::HALF_KEY.get(segment.link(head + FIRST_SIDE + of as u32));
    half(Side::Home) | half(Side::Away) << 32
}

impl Row {
    pub fn of_side(segment: u16, head: u32, side: Side) -> Row {
        Row {
            segment,
            level: Level::Side,
            unlisted: false,
            side: Some(side),
            head,
            doc: head + FIRST_SIDE + side as u32,
        }
    }

    pub fn of_player(segment: u16, index: &Segment, doc: u32) -> Row {
        Row {
            segment,
            level: Level::Player,
            unlisted: false,
            side: player::SIDE.keyword(index.link(doc)),
            head: index.head_of(doc),
            doc,
        }
    }

    pub fn block(self) -> (u16, u32) {
        (self.segment, self.head)
    }

    /// The document that holds a text field's value for this row. `Err` says why there is none.
    pub fn holder(self, segment: &Segment, field: Field) -> Result<u32, Value> {
        let of_side = |side: Option<Side>| {
            side.map(|side| self.head + FIRST_SIDE + side as u32)
                .ok_or(Value::Unknown)
        };
        let placed = |side| {
            of_side(
                head::HOME_KNOWN
                    .is_set(segment.facts(self.head))
                    .then_some(side),
            )
        };
        let bits = match field {
            Field::Opponent => return of_side(self.side.map(Side::other)),
            Field::Home => return placed(Side::Home),
            Field::Away => return placed(Side::Away),
            _ if field.level() == Level::Side => return of_side(self.side),
            _ if field.level() == Level::Match => return Ok(self.head),
            _ if self.level == Level::Player
                || field.level() == Level::Event && !field.is_person() =>
            {
                return Ok(self.doc);
            }
            Field::Other => event::OTHER,
            Field::Assist => event::ASSIST,
            _ => event::PLAYER,
        };
        let place = bits.option(segment.link(self.doc));
        place
            .map(|place| segment.players_of(self.head).start + place as u32)
            .ok_or_else(|| {
                let facts = segment.facts(self.doc);
                let kind = event::KIND.keyword(facts).unwrap_or(Kind::Other);
                let has_one = match field {
                    Field::Other => {
                        matches!(kind, Kind::Substitution | Kind::Foul | Kind::Corner)
                            || event::OUTCOME.keyword(facts) == Some(Outcome::Saved)
                    }
                    Field::Assist => false,
                    _ => kind <= Kind::ShootoutKick && kind != Kind::Corner,
                };
                if has_one {
                    Value::Unknown
                } else {
                    Value::Absent
                }
            })
    }

    /// The value of a field that holds a number or a keyword.
    pub fn value(self, segment: &Segment, field: Field) -> Value {
        match field.level() {
            Level::Event => event_value(segment.facts(self.doc), self.side, field),
            Level::Player => match self
                .holder(segment, Field::Player)
                .map(|doc| segment.link(doc))
            {
                Ok(link) if field == Field::Role => player::ROLE.option(link).into(),
                Ok(link) if field == Field::Number => player::NUMBER.option(link).into(),
                Ok(link) if field == Field::Position => player::POSITION.option(link).into(),
                Ok(link) if field == Field::Played => player::PLAYED.option(link).into(),
                Ok(link) => player::MINUTES.option(link).into(),
                Err(none) => none,
            },
            Level::Side => self
                .side
                .map_or(Value::Unknown, |side| self.side_value(segment, side, field)),
            Level::Match => self.match_value(segment, field),
        }
    }

    fn side_value(self, segment: &Segment, of: Side, field: Field) -> Value {
        let facts = segment.facts(self.head);
        let link = || segment.link(self.head + FIRST_SIDE + of as u32);
        let score = score(facts).map(|score| (score[of], score[of.other()]));
        let verdict = score.map(|(scored, conceded)| {
            match (
                scored.cmp(&conceded),
                head::SHOOTOUT_WINNER.keyword::<Side>(facts),
            ) {
                (std::cmp::Ordering::Greater, _) => Verdict::Won,
                (std::cmp::Ordering::Less, _) => Verdict::Lost,
                (_, None) => Verdict::Drawn,
                (_, Some(winner)) => [Verdict::Lost, Verdict::Won][usize::from(winner == of)],
            }
        });
        match field {
            Field::Side => head::HOME_KNOWN.is_set(facts).then_some(of as u64).into(),
            Field::Result => verdict.map(|verdict| verdict as u64).into(),
            Field::Scored => score.map_or(Value::Unknown, |score| is(score.0)),
            Field::Conceded => score.map_or(Value::Unknown, |score| is(score.1)),
            Field::Margin => score.map_or(Value::Unknown, |score| is(score.0 - score.1)),
            Field::Finish => match (head::ROUND.keyword(facts), verdict) {
                (Some(Round::Final | Round::ThirdPlace), None) => Value::Unknown,
                (_, Some(Verdict::Drawn)) => Value::Absent,
                (Some(Round::Final), Some(verdict)) => is(1 + u8::from(verdict == Verdict::Lost)),
                (Some(Round::ThirdPlace), Some(verdict)) => {
                    is(3 + u8::from(verdict == Verdict::Lost))
                }
                _ => Value::Absent,
            },
            Field::Trailed => side::TRAILED.option(link()).into(),
            Field::Led => side::LED.option(link()).into(),
            _ => side::SCORED_FIRST.option(link()).into(),
        }
    }

    fn match_value(self, segment: &Segment, field: Field) -> Value {
        let facts = segment.facts(self.head);
        let date = Some(head::DATE.get(facts)).filter(|&date| date != 0);
        match field {
            Field::Date => date.into(),
            Field::Year => date.map(|date| date / 10_000).into(),
            Field::Month => date.map(|date| date / 100 % 100).into(),
            Field::Day => date.map(|date| date % 100).into(),
            Field::Round => head::ROUND
                .option(facts)
                .map_or(Value::Absent, |round| is(round as i64)),
            Field::Category => head::CATEGORY.option(facts).into(),
            Field::Attendance => head::ATTENDANCE.option(segment.link(self.head)).into(),
            Field::Goals => score(facts).map_or(Value::Unknown, |[home, away]| is(home + away)),
            Field::Score => {
                score(facts).map_or(Value::Unknown, |[home, away]| is(home * 100 + away))
            }
            // Records list the events of extra time, so a match with all its goals and none there had none.
            Field::ExtraTime => head::EXTRA_TIME
                .option(facts)
                .or(score(facts)
                    .filter(|[home, away]| home != away && head::COMPLETE.get(facts) & 1 == 1)
                    .map(|_| 0))
                .into(),
            Field::Shootout => is(head::SHOOTOUT.is_set(facts)),
            Field::HomeKnown => is(head::HOME_KNOWN.is_set(facts)),
            Field::ScoreBasis if score(facts).is_some() => {
                is(head::COMPLETE.get(facts) as u8 & head::STATED_SCORE == 0)
            }
            _ => Value::Absent,
        }
    }
}

/// A field of an event, as `side` sees it.
pub(super) fn event_value(facts: u64, side: Option<Side>, field: Field) -> Value {
    let kind = event::KIND.keyword(facts).unwrap_or(Kind::Other);
    let (earliest, latest) = (
        event::EARLIEST.get(facts) as i64,
        event::LATEST.get(facts) as i64,
    );
    let timed = event::TIMED.is_set(facts);
    let of_goal = |value: Option<u64>| {
        if kind.is_goal() {
            value.into()
        } else {
            is(false)
        }
    };
    let men = |side: Option<Side>| {
        side.and_then(|side| [event::HOME_SENT_OFF, event::AWAY_SENT_OFF][side].option(facts))
            .map(|off| 11 - off)
            .into()
    };
    let on_the_clock = matches!(
        field,
        Field::Minute
            | Field::Clock
            | Field::Added
            | Field::Interval
            | Field::Earliest
            | Field::Latest
    );
    match field {
        Field::Kind => is(kind as u8),
        _ if on_the_clock && event::PERIOD.keyword(facts) == Some(Period::Shootout) => {
            Value::Absent
        }
        Field::Minute => Value::Between(earliest, latest),
        Field::Clock if timed => is(earliest * 100 + event::ADDED.get(facts) as i64),
        Field::Added if timed => is(event::ADDED.get(facts) as i64),
        Field::Clock | Field::Added => {
            let stoppage = |minute: i64| {
                if [45, 90, 105, 120].contains(&minute) {
                    i64::from(Clock::MOST_ADDED)
                } else {
                    0
                }
            };
            match field {
                Field::Clock => Value::Between(earliest * 100, latest * 100 + stoppage(latest)),
                _ => Value::Between(
                    0,
                    (earliest..=latest).map(stoppage).max().unwrap_or_default(),
                ),
            }
        }
        Field::Interval if event::HALF_TIME.is_set(facts) => is(3),
        Field::Interval => Value::Between(((earliest - 1) / 15).min(7), ((latest - 1) / 15).min(7)),
        Field::Earliest => is(earliest),
        Field::Latest => is(latest),
        Field::Period => event::PERIOD.option(facts).into(),
        Field::HalfTime
            if kind == Kind::Substitution && !timed && earliest <= 46 && latest >= 45 =>
        {
            Value::Unknown
        }
        Field::HalfTime => is(event::HALF_TIME.is_set(facts)),
        Field::Body if !matches!(kind, Kind::Goal | Kind::Attempt | Kind::ShootoutKick) => {
            Value::Absent
        }
        Field::Body => event::BODY.option(facts).into(),
        Field::Outcome if kind == Kind::Goal => is(Outcome::Scored as u8),
        Field::Outcome if !matches!(kind, Kind::Attempt | Kind::ShootoutKick) => Value::Absent,
        Field::Outcome => event::OUTCOME.option(facts).into(),
        Field::Penalty => is(event::PENALTY.is_set(facts)),
        Field::Opener => of_goal(event::OPENER.option(facts)),
        Field::Equaliser => of_goal(event::EQUALISER.option(facts)),
        Field::Winner => of_goal(event::WINNER.option(facts)),
        Field::State => event::LEAD
            .option(facts)
            .zip(side)
            .map(|(lead, side)| if side == Side::Home { lead } else { 2 - lead })
            .into(),
        Field::Men => men(side),
        Field::OpponentMen => men(side.map(Side::other)),
        Field::ProseOnly => is(event::PROSE_ONLY.is_set(facts)),
        _ => Value::Absent,
    }
    .narrowed()
}

impl Value {
    fn narrowed(self) -> Value {
        match self {
            Value::Between(low, high) if low == high => Value::Is(low),
            value => value,
        }
    }
}

pub(super) fn score(head_facts: u64) -> Option<[i64; 2]> {
    Some([
        head::HOME_GOALS.option(head_facts)? as i64,
        head::AWAY_GOALS.option(head_facts)? as i64,
    ])
}
