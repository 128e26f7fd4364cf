//! A row of a query: an event, a player in a match, or a side.

use pressbox_core::model::{Keyword, Kind, Mark, Outcome, Side};
use pressbox_core::plan::{Field, Level, Subject};
use pressbox_index::{EventFacts, Segment, side_doc};

use super::{Gap, Truth, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provenance {
    Listed,
    /// A goal that is known only from the score.
    Unlisted,
    /// Stands for whatever an incomplete list leaves out for one side: any number of rows, of which
    /// only the match and the side are known. It is filtered and counted like any other row, and is
    /// never more than `Maybe`.
    Placeholder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub segment: u16,
    pub subject: Subject,
    /// The side that the row is seen from.
    pub side: Option<Side>,
    pub provenance: Provenance,
    /// How surely it is one of the rows that were asked for.
    pub truth: Truth,
    /// Why that is less than sure.
    pub gap: Option<Gap>,
    /// Who `involved` is, once a goal is counted for its scorer and its assister apart.
    pub credit: Credit,
    pub parent: u32,
    /// For a placeholder of events, the kinds that it can be, as bits.
    pub doc: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Credit {
    Either,
    Scorer,
    Assister,
}

impl Row {
    #[inline]
    pub fn new(
        subject: Subject,
        (segment, parent): (u16, u32),
        side: Option<Side>,
        doc: u32,
    ) -> Row {
        let (provenance, truth, credit) = (Provenance::Listed, Truth::Yes, Credit::Either);
        Row {
            segment,
            subject,
            side,
            provenance,
            truth,
            gap: None,
            credit,
            parent,
            doc,
        }
    }

    pub fn of_side(block: (u16, u32), side: Side) -> Row {
        Row::new(Subject::Matches, block, Some(side), side_doc(block.1, side))
    }

    /// On the scoreboard, an own goal is of the side that gained.
    #[inline(always)]
    pub fn of_event(subject: Subject, block: (u16, u32), doc: u32, facts: EventFacts) -> Row {
        let is_turned = subject == Subject::Goals && facts.kind() == Kind::OwnGoal;
        let side = if is_turned {
            facts.side().map(Side::other)
        } else {
            facts.side()
        };
        let provenance = if facts.is_unlisted() {
            Provenance::Unlisted
        } else {
            Provenance::Listed
        };
        Row {
            provenance,
            ..Row::new(subject, block, side, doc)
        }
    }

    pub fn of_player(segment: u16, index: &Segment, doc: u32) -> Row {
        let side = index.player_facts(doc).side();
        Row::new(Subject::Players, (segment, index.parent_of(doc)), side, doc)
    }

    #[inline]
    pub fn level(self) -> Level {
        self.subject.level()
    }

    /// Its match, as a segment and a parent. A match is indexed as a block of documents, of which
    /// the parent is the match's own.
    #[inline]
    pub fn block(self) -> (u16, u32) {
        (self.segment, self.parent)
    }

    /// Equal for rows that count as one: the two sides of a match, where matches are counted.
    #[inline]
    pub fn unit(self) -> (u16, u32) {
        (
            self.segment,
            if self.subject == Subject::Matches {
                self.parent
            } else {
                self.doc
            },
        )
    }

    #[inline]
    pub fn is_shown(&self) -> bool {
        self.truth.is_shown()
    }

    /// The row, no surer than `truth`.
    #[inline]
    pub fn doubted(mut self, truth: Truth, gap: Option<Gap>) -> Row {
        if truth < self.truth {
            self.truth = truth;
            self.gap = if self.provenance == Provenance::Placeholder {
                self.gap
            } else {
                gap.or(self.gap)
            };
        }
        self
    }

    /// `gap`, unless the row is a placeholder: whatever is unknown of that is for want of its list.
    pub(super) fn own_gap(self, gap: Gap) -> Gap {
        self.gap
            .filter(|_| self.provenance == Provenance::Placeholder)
            .unwrap_or(gap)
    }

    /// Whether the field can be read from rows like this.
    #[inline(always)]
    pub fn has(self, field: Field) -> bool {
        field.level() <= self.level() || self.level() == Level::Player && field.is_person()
    }

    /// The document that holds a name or a description for this row. `Err` says why there is none.
    #[inline(always)]
    pub fn holder(self, segment: &Segment, field: Field) -> Result<u32, Value> {
        let of_side = |side: Option<Side>| {
            side.map(|side| side_doc(self.parent, side))
                .ok_or(Value::Unknown)
        };
        let placed = |side| {
            of_side(
                segment
                    .match_facts(self.parent)
                    .is_home_known()
                    .then_some(side),
            )
        };
        match (field, field.level()) {
            (Field::Opponent, _) => of_side(self.side.map(Side::other)),
            (Field::Home, _) => placed(Side::Home),
            (Field::Away, _) => placed(Side::Away),
            (_, Level::Side) => of_side(self.side),
            (_, Level::Match) => Ok(self.parent),
            _ if self.provenance != Provenance::Listed => Err(self.unlisted_holder(field)),
            _ if self.level() == Level::Player => Ok(self.doc),
            (_, Level::Event) if !field.is_person() => Ok(self.doc),
            _ => self.person(segment, field),
        }
    }

    fn is_of_assister(self, field: Field) -> bool {
        field == Field::Assist || field == Field::Involved && self.credit == Credit::Assister
    }

    #[inline]
    fn unlisted_holder(self, field: Field) -> Value {
        const SHOTS: u32 = 1 << Kind::Goal as u32 | 1 << Kind::Attempt as u32;
        /// Goals and cards have no second player.
        const ALONE: u32 = 1 << Kind::Goal as u32
            | 1 << Kind::OwnGoal as u32
            | 1 << Kind::YellowCard as u32
            | 1 << Kind::SecondYellow as u32
            | 1 << Kind::RedCard as u32;
        const ALL: u32 = (1 << Kind::ALL.len()) - 1;
        let kinds = match self.provenance {
            Provenance::Unlisted => 1 << Kind::Goal as u32,
            _ => self.doc & ALL,
        };
        match field {
            _ if self.level() == Level::Player => Value::Unknown,
            _ if self.is_of_assister(field) && kinds & SHOTS == 0 => Value::Absent,
            Field::Other if kinds & !ALONE == 0 => Value::Absent,
            _ => Value::Unknown,
        }
    }

    #[inline(always)]
    fn person(self, segment: &Segment, field: Field) -> Result<u32, Value> {
        let facts = segment.event_facts(self.doc);
        let [player, other, assist] = facts.people();
        let is_of_assister = self.is_of_assister(field);
        let place = match field {
            Field::Other => other,
            _ if is_of_assister => assist,
            _ => player,
        };
        place
            .map(|place| segment.players_of(self.parent).start + place)
            .ok_or_else(|| {
                let kind = facts.kind();
                let is_unstated = match field {
                    Field::Other => {
                        matches!(kind, Kind::Substitution | Kind::Foul | Kind::Corner)
                            || facts.outcome() == Some(Outcome::Saved)
                    }
                    _ if is_of_assister => !facts.knows(Mark::Assist),
                    _ => kind <= Kind::ShootoutKick && kind != Kind::Corner,
                };
                if is_unstated {
                    Value::Unknown
                } else {
                    Value::Absent
                }
            })
    }

    /// The side that the person in this field is on, if that is sure.
    pub fn side_of_person(self, field: Field) -> Option<Side> {
        self.side
            .filter(|_| field != Field::Other && self.subject != Subject::Goals)
    }
}

/// The rows that count as one each. The rows of a match must be together.
pub(super) fn units(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|a, b| a.subject == Subject::Matches && a.block() == b.block())
}

pub(super) fn surest(rows: &[Row]) -> Truth {
    rows.iter().map(|row| row.truth).max().unwrap_or(Truth::No)
}

/// With `involved` among the keys, each row once for its scorer and once for its assister.
pub(super) fn credited(rows: Vec<Row>, keys: &[Field]) -> Vec<Row> {
    let is_shared = |row: &Row| row.level() == Level::Event && row.credit == Credit::Either;
    if !keys.contains(&Field::Involved) || !rows.first().is_some_and(is_shared) {
        return rows;
    }
    let both = |row: Row| [Credit::Scorer, Credit::Assister].map(|credit| Row { credit, ..row });
    rows.into_iter().flat_map(both).collect()
}
