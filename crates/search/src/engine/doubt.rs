//! How sure something is, and why it is not surer.

use std::collections::BTreeMap;

use pressbox_core::model::Listing;
use pressbox_core::plan::Field;

use super::docset::DocSet;
use super::row::{Provenance, Row};

/// "And" is the least of its parts, and "or" the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    /// False by what the reports show, though what they leave out could make it true.
    Unlikely,
    /// The reports do not say. It is left out of an answer, and so is its opposite.
    Maybe,
    /// True by what the reports show, though what they leave out could make it false.
    Likely,
    Yes,
}

impl From<bool> for Truth {
    #[inline]
    fn from(holds: bool) -> Truth {
        if holds { Truth::Yes } else { Truth::No }
    }
}

impl Truth {
    #[inline]
    pub fn negated(self) -> Truth {
        [
            Truth::Yes,
            Truth::Likely,
            Truth::Maybe,
            Truth::Unlikely,
            Truth::No,
        ][self as usize]
    }

    /// As far as the reports show.
    pub fn seemingly(holds: bool) -> Truth {
        if holds {
            Truth::Likely
        } else {
            Truth::Unlikely
        }
    }

    /// The same leaning, without the certainty.
    pub fn softened(self) -> Truth {
        self.clamp(Truth::Unlikely, Truth::Likely)
    }

    /// It is given in an answer.
    #[inline]
    pub fn is_shown(self) -> bool {
        self >= Truth::Likely
    }

    #[inline]
    pub fn is_certain(self) -> bool {
        matches!(self, Truth::Yes | Truth::No)
    }
}

/// What the reports leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// They do not list these in full.
    List(Listing),
    /// The score is only a count of the goals that they mention.
    CountedScore,
    Field(Field),
    /// What they leave out could come before or after.
    Order,
    /// Matches of one day could have come in any order.
    KickOff,
    /// The date is by UTC or is a paper's, and the day at the ground may be the one before.
    LocalDate,
    /// The match may repeat another.
    Duplicate,
    /// A team's name may be another's, or is that of several clubs.
    TeamName,
    /// A competition's rules are not known, or the results alone do not settle what they ask.
    Rule(Unsettled),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unsettled {
    Unfinished,
    /// The season was not a plain table.
    Format,
    RelegationPlaces,
    PointsForAWin,
    /// Points were not given by the score alone.
    OtherPoints,
    TieBreakers,
    /// Teams that were level played off.
    Decider,
    /// A deduction may or may not have come yet.
    Deduction,
    /// The table or the final may have decided it.
    Title,
    /// A leg or a replay is missing, or a level tie's rule is.
    Tie,
    RelegationPlayOff,
}

impl Gap {
    /// The gap behind a field's being unknown.
    pub fn of(field: Field) -> Gap {
        use Field::*;
        Gap::Field(match field {
            _ if field.is_calendar() => Date,
            Goals | BothScored | Result | Points | Dropped | Scored | Conceded | Margin => Score,
            Interval | Earliest | Latest | Clock | Period | HalfTime | At(..) => Minute,
            Trailed | Led | BiggestLead | BiggestDeficit | ScoredFirst => State,
            Opener | Equaliser | Winner => State,
            Involved | Appearance => Player,
            Home | Away => Side,
            PublishedYear | PublishedMonth => Published,
            Opponent => Team,
            WonShootout => Shootout,
            field => field,
        })
    }

    /// A match with this gap does not count as covered. One event's minute does not spoil it.
    fn spoils_coverage(self) -> bool {
        !matches!(
            self,
            Gap::Order
                | Gap::KickOff
                | Gap::LocalDate
                | Gap::Duplicate
                | Gap::TeamName
                | Gap::Rule(
                    Unsettled::PointsForAWin
                        | Unsettled::OtherPoints
                        | Unsettled::TieBreakers
                        | Unsettled::Decider
                        | Unsettled::Deduction
                )
                | Gap::Field(Field::Minute | Field::Date)
        )
    }
}

#[derive(Debug)]
struct Met {
    gap: Gap,
    matches: DocSet,
    left_out: usize,
}

/// All the gaps that an answer ran into.
#[derive(Debug, Default)]
pub struct Doubts {
    met: Vec<Met>,
    last: usize,
}

impl Doubts {
    /// Notes a gap in the match of a row.
    #[inline]
    pub(super) fn add(&mut self, row: Row, gap: Gap) {
        self.met(gap).matches.insert(row.block());
    }

    /// Rows mostly have the gap of the one before.
    #[inline(always)]
    fn met(&mut self, gap: Gap) -> &mut Met {
        if self.met.get(self.last).is_none_or(|met| met.gap != gap) {
            self.last = self.place_of(gap);
        }
        &mut self.met[self.last]
    }

    #[inline(never)]
    fn place_of(&mut self, gap: Gap) -> usize {
        let known = self.met.iter().position(|met| met.gap == gap);
        known.unwrap_or_else(|| {
            self.met.push(Met {
                gap,
                matches: DocSet::default(),
                left_out: 0,
            });
            self.met.len() - 1
        })
    }

    /// The matches that do not count as covered.
    pub(super) fn uncovered(&self) -> DocSet {
        let mut all = DocSet::default();
        let spoilt = self.met.iter().filter(|met| met.gap.spoils_coverage());
        spoilt.for_each(|met| all.add_all(&met.matches));
        all
    }

    /// Notes the gaps of the rows that are not certain.
    pub fn add_rows(&mut self, rows: &[Row]) {
        let mut last_left_out = None;
        for row in rows.iter().filter(|row| row.truth != Truth::Yes) {
            let met = self.met(row.gap.unwrap_or(Gap::Order));
            met.matches.insert(row.block());
            met.left_out += usize::from(
                row.truth == Truth::Maybe
                    && row.provenance != Provenance::Placeholder
                    && last_left_out.replace(row.unit()) != Some(row.unit()),
            );
        }
    }

    /// How many rows that the reports do list were left out, by the gap that kept them out.
    pub fn left_out(&self) -> BTreeMap<Gap, usize> {
        let some = self.met.iter().filter(|met| met.left_out > 0);
        some.map(|met| (met.gap, met.left_out)).collect()
    }

    /// Each gap, with how many matches have it.
    pub fn gaps(&self) -> Vec<(Gap, usize)> {
        let mut gaps: Vec<_> = self
            .met
            .iter()
            .map(|met| (met.gap, met.matches.len()))
            .collect();
        gaps.sort();
        gaps
    }
}
