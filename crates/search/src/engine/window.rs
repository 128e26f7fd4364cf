//! Keeps rows by their order: the first, the last, the nth, or as many as reach a total.

use pressbox_core::model::Period;
use pressbox_core::plan::{Amount, Field, Keep, Level, Measure, Order, Places, Window};
use rustc_hash::{FxHashMap, FxHashSet};

use super::kicks::Turn;
use super::ranking::{Contender, Ranking};
use super::row::{surest, units};
use super::{Bias, Doubts, Engine, Gap, Provenance, Row, Truth, Value};

const PLACES: u32 = 16;
const CLOCKS: u32 = 16;
const LAST_PLACE: u64 = (1 << PLACES) - 1;
const LAST_CLOCK: u64 = (1 << CLOCKS) - 1;
/// Where kicks are put whose order is not that of their list: after all the play.
const SHOOTOUT: u64 = LAST_CLOCK / 2;
const LAST_DATE: u64 = (1 << 31) - 1;
/// The bits of a slot that hold its kick-off. Those above hold its day.
const KICK_OFFS: u32 = 13;
const LAST_KICK_OFF: u64 = (1 << KICK_OFFS) - 1;

/// What rows are put in order along.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timeline {
    /// They are all of one match, so it does not matter that its date may be unknown.
    Match,
    Calendar,
}

/// One number that sorts by date, then by the clock, then by the order of the reports.
fn time(date: u64, clock: u64, place: u64) -> u64 {
    date << (CLOCKS + PLACES) | clock << PLACES | place.min(LAST_PLACE)
}

impl Engine<'_> {
    /// Bounds on where an event comes in the order of play: the clock, with room for the interval
    /// and the shoot-out.
    fn clock_of(&self, row: Row) -> (u64, u64) {
        if row.provenance != Provenance::Listed {
            return (0, LAST_CLOCK);
        }
        let facts = self.segment(row).event_facts(row.doc);
        let (earliest, latest) = facts.bounds();
        let at = match facts.clock() {
            _ if facts.period() == Some(Period::Shootout) => match self.turn_of(row) {
                Some(Turn::Between(low, high)) => {
                    let at = |turn: u64| LAST_CLOCK.min(SHOOTOUT + turn);
                    return (at(low), at(high));
                }
                _ => LAST_CLOCK,
            },
            _ if facts.is_half_time_change() => 45 * 100 + 99,
            Some(clock) => u64::from(clock.minute) * 100 + u64::from(clock.added),
            None => return (u64::from(earliest) * 100, u64::from(latest) * 100 + 99),
        };
        (at, at)
    }

    /// Bounds on when a row happened. The clock counts only where rows are compared as events.
    pub(super) fn time_of(&self, row: Row, timeline: Timeline, level: Level) -> (u64, u64) {
        let dates = match timeline {
            Timeline::Match => (0, 0),
            Timeline::Calendar => self
                .slot_of(row)
                .map_or((0, LAST_DATE), |slot| (slot, slot)),
        };
        match (level == Level::Event).then(|| self.clock_of(row)) {
            None => (time(dates.0, 0, 0), time(dates.1, 0, 0)),
            Some((low, high)) if low == high => {
                let place = self.place_of(row) as u64;
                (time(dates.0, low, place), time(dates.1, high, place))
            }
            Some((low, high)) => (time(dates.0, low, 0), time(dates.1, high, LAST_PLACE)),
        }
    }

    /// An event's place in its match. What no report lists comes last.
    #[inline]
    pub fn place_of(&self, row: Row) -> usize {
        match (row.level(), row.provenance) {
            (Level::Event, Provenance::Listed | Provenance::Unlisted) => {
                self.segment(row).event_facts(row.doc).place()
            }
            (Level::Event, Provenance::Placeholder) => usize::MAX,
            _ => 0,
        }
    }

    /// Oldest first, and in the order of play.
    pub fn sort_by_time(&self, rows: &mut [Row]) {
        if rows.iter().all(|row| row.block() == rows[0].block()) {
            return rows.sort_by_cached_key(|&row| self.place_of(row) as u32);
        }
        rows.sort_by_cached_key(|&row| {
            (
                self.segment(row).match_order(row.parent),
                self.place_of(row),
            )
        });
    }

    /// `counted` is what the places count, if not rows.
    pub(super) fn window(
        &self,
        rows: Vec<Row>,
        window: &Window,
        counted: Option<Field>,
    ) -> Vec<Row> {
        let mut grouping = self.group(rows, &window.each);
        let has_keyless = !grouping.keyless.is_empty();
        let mut kept = std::mem::take(&mut grouping.keyless);
        let calculator = match &window.keep {
            Keep::Until(amount, _) => Some(self.calculator(
                &Measure::Sum(Amount::clone(amount)),
                &grouping.rows,
                Bias::Fair,
            )),
            Keep::Places(..) => None,
        };

        for group in &grouping.groups {
            let mut rows = grouping.rows_of(group).to_vec();
            let busy_slots = match window.keep {
                Keep::Places(order, _) if !order.is_by_clock() => self.busy_slots(&rows),
                _ => FxHashSet::default(),
            };

            let truths = match (&window.keep, &calculator) {
                (Keep::Until(_, total), Some(calculator)) => {
                    self.sort_by_time(&mut rows);
                    self.until(&rows, (*total).into(), |unit| {
                        calculator.read(unit, &mut Doubts::default())
                    })
                }
                (Keep::Places(order, places), _) => {
                    self.at_places(&mut rows, *order, *places, counted, &busy_slots)
                }
                (Keep::Until(..), None) => Vec::new(),
            };
            for (row, truth) in rows.into_iter().zip(truths) {
                let truth = if has_keyless { truth.softened() } else { truth };
                let gap = match self.shared_slots(row, &busy_slots).is_some() {
                    true => Gap::KickOff,
                    false => Gap::Order,
                };
                kept.extend((truth != Truth::No).then(|| row.doubted(truth, Some(gap))));
            }
        }
        kept.sort_by_key(|row| row.block());
        kept
    }

    /// A match's day and kick-off as one number. An unknown kick-off is 0.
    fn slot_of(&self, row: Row) -> Option<u64> {
        let segment = self.segment(row);
        let date = segment.match_facts(row.parent).date()?;
        let day = (date.year().saturating_sub(1800) * 12 + date.month()) * 31 + date.day();
        let kick_off = segment
            .particulars(row.parent)
            .kick_off()
            .map_or(0, |minute| minute + 1);
        Some(u64::from(day) << KICK_OFFS | kick_off)
    }

    /// The slots in which the rows have several matches. No report says which of them came first.
    /// A match with no kick-off shares its slot with all the others of its day.
    fn busy_slots(&self, rows: &[Row]) -> FxHashSet<u64> {
        let matches = rows.chunk_by(|a, b| a.block() == b.block());
        let mut slots: Vec<u64> = matches.filter_map(|run| self.slot_of(run[0])).collect();
        slots.sort_unstable();
        let shared = slots
            .array_windows()
            .filter(|&&[a, b]| a == b || a == b & !LAST_KICK_OFF);
        shared.map(|&[first, _]| first).collect()
    }

    /// The first and last slot that a row's match can be said to have, if it does not stand alone.
    fn shared_slots(&self, row: Row, busy: &FxHashSet<u64>) -> Option<(u64, u64)> {
        let slot = self.slot_of(row)?;
        let day = slot & !LAST_KICK_OFF;
        match busy.contains(&day) {
            true => Some((day, day | LAST_KICK_OFF)),
            false => busy.contains(&slot).then_some((slot, slot)),
        }
    }

    fn at_places(
        &self,
        rows: &mut [Row],
        order: Order,
        places: Places,
        counted: Option<Field>,
        busy_slots: &FxHashSet<u64>,
    ) -> Vec<Truth> {
        let each_row = match order {
            Order::First | Order::Last if self.are_all_kicks(rows) => {
                rows.iter().map(|&row| self.by_turn(row, order)).collect()
            }
            Order::First | Order::Last => {
                rows.iter().map(|&row| self.by_clock(row, order)).collect()
            }
            Order::Oldest | Order::Newest => self.by_date(rows, order, busy_slots),
        };
        // "The last five managers" counts managers, but "the last manager" is the last match's, and
        // "the date of his 20th goal" counts goals.
        let is_nth_event = places.from > 1 && rows.iter().any(|row| row.level() == Level::Event);
        let counted = match counted.filter(|_| !order.is_by_clock() && !is_nth_event) {
            Some(field) if field == Field::Match || places.to > 1 => Some(field),
            _ => rows
                .first()
                .filter(|row| row.level() < Level::Event)
                .map(|_| Field::Match),
        };

        let mut contenders: Vec<Contender> = Vec::new();
        let mut known = FxHashMap::default();
        let mut enter = |(&row, contender): (&Row, Option<Contender>)| {
            let mut contender = contender?;
            let place = match counted.map(|field| self.key(row, field)) {
                Some(Ok(key)) => {
                    contender.is_many = false;
                    *known.entry(key).or_insert(contenders.len())
                }
                Some(Err(Value::Absent)) => return None,
                Some(Err(_)) => {
                    contender.truth = contender.truth.min(Truth::Maybe);
                    contenders.len()
                }
                None => contenders.len(),
            };
            match contenders.get_mut(place) {
                Some(known) => *known = earlier_of(*known, contender),
                None => contenders.push(contender),
            }
            Some(place)
        };
        let entered: Vec<Option<usize>> = rows.iter().zip(each_row).map(&mut enter).collect();

        let ranking = Ranking::new(&contenders);
        let truth = |place: Option<usize>| {
            place.map_or(Truth::No, |place| ranking.holds(&contenders[place], places))
        };
        entered.into_iter().map(truth).collect()
    }

    fn are_all_kicks(&self, rows: &[Row]) -> bool {
        let known = || {
            rows.iter()
                .filter(|row| row.provenance != Provenance::Placeholder)
        };
        known().next().is_some() && known().all(|&row| self.turn_of(row).is_some())
    }

    fn by_turn(&self, row: Row, order: Order) -> Option<Contender> {
        Some(match self.turn_of(row).map(Turn::bounds) {
            Some((low, high)) => contender(row, order, Some(low), (low, high)),
            None => contender(row, order, None, (0, LAST_CLOCK)),
        })
    }

    /// `None` for what is not on the clock.
    fn by_clock(&self, row: Row, order: Order) -> Option<Contender> {
        let is_timed = row.provenance == Provenance::Listed
            && self.segment(row).event_facts(row.doc).clock().is_some();
        let (low, high, key) = match self.value(row, Field::Clock) {
            Value::Absent => return None,
            Value::Is(clock) => (clock, clock, Some(clock)),
            Value::Between(low, high) => (low, high, is_timed.then_some(low)),
            _ => (0, LAST_CLOCK as i64, None),
        };
        Some(contender(
            row,
            order,
            key.map(|key| key as u64),
            (low as u64, high as u64),
        ))
    }

    /// Puts each match's rows in the order of play, and gives their contenders.
    fn by_date(
        &self,
        rows: &mut [Row],
        order: Order,
        busy_slots: &FxHashSet<u64>,
    ) -> Vec<Option<Contender>> {
        let is_one_match =
            rows.first().map(|row| row.block()) == rows.last().map(|row| row.block());
        let timeline = if is_one_match {
            Timeline::Match
        } else {
            Timeline::Calendar
        };
        let mut contenders = Vec::with_capacity(rows.len());
        for run in rows.chunk_by_mut(|a, b| a.block() == b.block()) {
            run.sort_by_key(|&row| self.place_of(row));
            let is_dated = is_one_match
                || self
                    .segment(run[0])
                    .match_facts(run[0].parent)
                    .date()
                    .is_some();

            // An event with no minute is taken to come where the reports list it.
            let mut so_far = 0;
            for &row in &*run {
                let (low, high) = self.time_of(row, timeline, row.level());
                so_far = if low < high {
                    low.max(so_far + 1).min(high)
                } else {
                    low
                };
                let key = match row.provenance {
                    Provenance::Unlisted if order == Order::Oldest => high,
                    Provenance::Unlisted => low,
                    _ => so_far,
                };
                let bounds = match self.shared_slots(row, busy_slots) {
                    Some((first, last)) => (time(first, 0, 0), time(last, LAST_CLOCK, LAST_PLACE)),
                    None => (low, high),
                };
                contenders.push(Some(contender(row, order, is_dated.then_some(key), bounds)));
            }
        }
        contenders
    }

    /// Whether each row comes no later than the one at which the total is reached.
    fn until(
        &self,
        rows: &[Row],
        total: f64,
        amount: impl Fn(&[Row]) -> super::Estimate,
    ) -> Vec<Truth> {
        let is_placed = |row: &Row| {
            let (low, high) = self.time_of(*row, Timeline::Calendar, row.level());
            low == high
        };
        let mut is_sure = rows.iter().all(is_placed);
        let (mut sum, mut needed) = (0.0, 0);
        // The sides or players of one match come together.
        for unit in rows.chunk_by(|a, b| a.level() < Level::Event && a.block() == b.block()) {
            let estimate = amount(unit);
            is_sure &= estimate.is_exact() && units(unit).all(|unit| surest(unit) == Truth::Yes);
            sum += estimate.shown.unwrap_or_default();
            needed += unit.len();
            if sum >= total {
                break;
            }
        }

        let truth = |at: usize| match sum >= total && at < needed {
            is_kept if is_sure => is_kept.into(),
            is_kept => Truth::seemingly(is_kept),
        };
        (0..rows.len()).map(truth).collect()
    }
}

fn contender(row: Row, order: Order, key: Option<u64>, (low, high): (u64, u64)) -> Contender {
    let is_backwards = matches!(order, Order::Last | Order::Newest);
    let turned = |time: u64| u128::from(if is_backwards { !time } else { time });
    Contender {
        truth: row.truth,
        is_many: row.provenance == Provenance::Placeholder,
        key: key.map(turned),
        low: turned(low).min(turned(high)),
        high: turned(low).max(turned(high)),
    }
}

/// One contender for two rows of one thing, which comes where the first of them does.
fn earlier_of(a: Contender, b: Contender) -> Contender {
    let keys = [a, b].into_iter().filter(|one| one.truth.is_shown());
    let sure = [a, b].into_iter().filter(|one| one.truth == Truth::Yes);
    Contender {
        truth: a.truth.max(b.truth),
        is_many: false,
        key: keys.filter_map(|one| one.key).min(),
        low: a.low.min(b.low),
        high: sure.map(|one| one.high).min().unwrap_or(a.high.max(b.high)),
    }
}
