//! The fields that a competition's rules give: points, final places and relegation.

use pressbox_core::plan::{Field, Level};
use pressbox_core::rules::{Relegation, Title};
use rustc_hash::FxHashMap;

use super::league::League;
use super::{Edition, Engine, Row, Value};
use crate::engine::{Estimate, Gap, Truth, Unsettled};

/// Points that were taken from a team some of whose sides are among the rows.
pub struct Docked {
    pub side: Row,
    pub points: i64,
    /// The rows are its whole season, so a total of them has the points taken off.
    pub is_applied: bool,
}

impl Engine<'_> {
    /// What a side took from its match, or for `Field::Dropped` what it did not, by the sign of its margin.
    pub(in crate::engine) fn points(&self, row: Row, field: Field, sign: Value) -> Value {
        let Some(edition) = self.edition(row).filter(|_| !self.is_play_off(row)) else {
            return Value::Absent;
        };
        let (wins, draw) = (
            &edition.possible.wins,
            i64::from(edition.rules.points_for_a_draw()),
        );
        let worth = |sign: i64, win: u32| {
            let points = [0, draw, win.into()][(sign + 1) as usize];
            if field == Field::Dropped {
                i64::from(win) - points
            } else {
                points
            }
        };
        match sign {
            Value::Is(sign)
                if !edition.rules.has_other_points
                    && wins
                        .iter()
                        .all(|&win| worth(sign, win) == worth(sign, wins[0])) =>
            {
                Value::Is(worth(sign, wins[0]))
            }
            Value::Is(sign) | Value::Probably(sign) => Value::Probably(worth(sign, wins[0])),
            Value::Between(low, high) => {
                let ends = || {
                    wins.iter()
                        .flat_map(|&win| [worth(low, win), worth(high, win)])
                };
                Value::Between(ends().min().unwrap_or(0), ends().max().unwrap_or(0))
            }
            none => none,
        }
    }

    /// The deductions from the teams of some sides.
    pub fn docked(&self, rows: &[Row]) -> Vec<Docked> {
        let mut seen: FxHashMap<(*const League, u64), (Docked, usize)> = FxHashMap::default();
        let may_be_docked = |row: &&Row| {
            row.truth == Truth::Yes
                && row.level() <= Level::Side
                && self
                    .edition(**row)
                    .is_some_and(|edition| !edition.rules.deductions.is_empty())
        };
        for &side in rows.iter().filter(may_be_docked) {
            let team = self.team_of(side);
            if let Some((_, league)) = self.league_of(side)
                && let Some(&points) = league.deductions.get(&team)
            {
                let (docked, count) = seen.entry((league, team)).or_insert((
                    Docked {
                        side,
                        points,
                        is_applied: false,
                    },
                    0,
                ));
                *count += 1;
                docked.is_applied = league.is_whole && *count == league.sides[&team].len();
            }
        }
        let mut docked: Vec<Docked> = seen.into_values().map(|(docked, _)| docked).collect();
        docked.sort_by_cached_key(|docked| {
            (
                self.label(docked.side, Field::Season),
                self.label(docked.side, Field::Team),
            )
        });
        docked
    }

    pub(in crate::engine) fn deducted(&self, rows: &[Row]) -> Estimate {
        let applied = self
            .docked(rows)
            .into_iter()
            .filter(|docked| docked.is_applied);
        Estimate::exactly(applied.map(|docked| docked.points).sum::<i64>() as f64)
    }

    pub fn is_decided_by_table(&self, edition: &Edition) -> bool {
        self.layout(edition).is_league && edition.rules.title != Some(Title::PlayOffs)
    }

    /// Whether an edition may have had deductions that its tables here do not show.
    pub fn may_lack_deductions(&self, edition: &Edition) -> bool {
        let leagues = &self.layout(edition).leagues;
        !leagues.is_empty() && !edition.rules.lists_all_deductions
            || leagues.iter().any(|league| league.has_stray_deduction)
    }

    /// Whether the rules show that the table of a row's match is missing some of its matches.
    pub fn is_known_to_be_partial(&self, row: Row) -> bool {
        self.league_of(row).is_some_and(|(edition, league)| {
            let rules = &edition.rules;
            !league.is_whole
                && rules.meetings.or(rules.matches).is_some()
                && rules.title != Some(Title::Other)
        })
    }

    /// A side's value of `finish`, `whole` or `relegated`, and why it may not be certain.
    pub(in crate::engine) fn ending(&self, row: Row, field: Field) -> (Value, Gap) {
        let Some(edition) = self.edition(row) else {
            return (Value::Absent, Gap::Rule(Unsettled::Unfinished));
        };
        let unfinished = match edition.rules.title {
            Some(Title::Other) => (Value::Unknown, Gap::Rule(Unsettled::Format)),
            _ => (Value::Unknown, Gap::Rule(Unsettled::Unfinished)),
        };
        if field == Field::Finish {
            let places = edition.places.get_or_init(|| self.find_places(edition));
            return match places.of_sides.get(&(row.segment, row.doc)) {
                Some(&place) => place,
                None if places.has_ended => (Value::Absent, Gap::Rule(Unsettled::Unfinished)),
                None if edition.rules.title == Some(Title::Other) => unfinished,
                None => (Value::Unknown, Gap::Field(Field::Finish)),
            };
        }
        match self.league_of(row) {
            None if self.layout(edition).leagues.is_empty() && field == Field::Whole => unfinished,
            None => (Value::Absent, Gap::Rule(Unsettled::Unfinished)),
            Some((_, league)) if field == Field::Relegated && !league.is_decisive => {
                (Value::Absent, Gap::Rule(Unsettled::Unfinished))
            }
            Some((_, league)) if !league.is_whole => unfinished,
            Some(_) if field == Field::Whole => (Value::Is(1), Gap::Rule(Unsettled::Unfinished)),
            Some((_, league)) => self.relegated(edition, league, self.team_of(row)),
        }
    }

    fn relegated(&self, edition: &Edition, league: &League, team: u64) -> (Value, Gap) {
        let (rules, teams) = (&edition.rules, league.sides.len() as u32);
        let Some(place) = self.final_place(league, team) else {
            return (Value::Unknown, Gap::Field(Field::Score));
        };
        let fate = |place: u32| match &rules.relegated {
            Some(Relegation::Places(places)) => Ok(places.contains(&place)),
            Some(Relegation::Bottom(count)) if place + count > teams => Ok(true),
            Some(Relegation::Bottom(count))
                if place + count + rules.relegation_play_offs > teams =>
            {
                Err(Gap::Rule(Unsettled::RelegationPlayOff))
            }
            Some(Relegation::Bottom(_)) => Ok(false),
            None => Err(Gap::Rule(Unsettled::RelegationPlaces)),
        };
        let is_agreed = (place.best..=place.reach).all(|other| fate(other) == fate(place.best));
        match fate(place.best) {
            _ if !is_agreed => (Value::Unknown, place.gap),
            Ok(is_down) => (Value::Is(is_down.into()), place.gap),
            Err(gap) => (Value::Unknown, gap),
        }
    }

    /// How many places at the bottom went down, if the editions of some matches agree.
    pub fn places_relegated(&self, rows: &[Row]) -> Option<u32> {
        let count =
            |edition: &Edition| match (edition.rules.relegated.as_ref()?, edition.rules.teams) {
                (Relegation::Bottom(count), _) => Some(*count),
                (Relegation::Places(places), teams) => {
                    let count = places.len() as u32;
                    places
                        .iter()
                        .all(|place| Some(place + count) > teams)
                        .then_some(count)
                        .filter(|_| teams.is_some())
                }
            };
        let mut counts = self.editions_of(rows).into_iter().map(count);
        let first = counts.next()??;
        counts
            .all(|count| count == Some(first))
            .then_some(first)
            .filter(|&count| count > 0)
    }
}
