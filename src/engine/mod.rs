//! Runs a plan against the index. Every row has a `Truth`, and every figure is a `Cell` with
//! bounds, so doubt comes out with the answer and nobody has to judge it afterwards.

mod budget;
mod cell;
mod clubs;
mod docset;
mod doubt;
mod editions;
mod group;
mod keyed;
mod linked;
mod lookup;
mod meter;
mod people;
mod race;
mod read;
mod row;
mod runs;
mod scan;
mod scope;
mod table;
mod test;
mod window;
mod words;

#[cfg(test)]
mod properties;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(crate) use budget::CalledOff;
pub(crate) use cell::{Bound, Cell};
pub(crate) use clubs::Club;
pub(crate) use doubt::{Doubts, Gap, Truth};
pub(crate) use group::{Group, Grouping};
pub(crate) use lookup::{class_of, respellings};
pub(crate) use read::Value;
pub(crate) use row::{Form, Row};
pub(crate) use scope::Scope;
pub(crate) use table::{Entry, Tabulation};
pub(crate) use test::Test;

use crate::index::{Class, Flag, Segment, Snapshot};
use crate::names::Aliases;
use crate::plan::{Comparison, Field, Measure, Operand, Output, Plan, Shown, Versus};

type Cache<K, V> = RefCell<FxHashMap<K, V>>;

/// Reads one state of the index, and remembers what it has looked up.
pub(crate) struct Engine<'a> {
    pub snapshot: &'a Snapshot,
    looked_up: Cache<(Class, String, bool), Rc<lookup::Docs>>,
    /// By the address of a player's documents in `looked_up`.
    unseen: Cache<usize, Rc<lookup::Docs>>,
    label_keys: Cache<&'a str, u64>,
    descriptions: Cache<(u16, Field), lookup::Descriptions>,
    editions: OnceCell<editions::Editions>,
    people: RefCell<people::People>,
    clubs: OnceCell<clubs::Clubs>,
    aliases: OnceCell<Aliases>,
    budget: budget::Budget,
}

impl<'a> Engine<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Engine<'a> {
        Engine {
            snapshot,
            looked_up: Cache::default(),
            unseen: Cache::default(),
            label_keys: Cache::default(),
            descriptions: Cache::default(),
            editions: OnceCell::new(),
            people: RefCell::default(),
            clubs: OnceCell::new(),
            aliases: OnceCell::new(),
            budget: budget::Budget::default(),
        }
    }

    /// An engine whose queries stop when the flag is set.
    pub fn stoppable(snapshot: &'a Snapshot, called_off: CalledOff) -> Engine<'a> {
        let mut engine = Engine::new(snapshot);
        engine.budget.called_off = Some(called_off);
        engine
    }

    #[inline]
    pub fn segment(&self, row: Row) -> &'a Segment {
        &self.snapshot.segments[usize::from(row.segment)]
    }

    fn segments(&self) -> impl Iterator<Item = (u16, &'a Segment)> + use<'a> {
        (0..).zip(&self.snapshot.segments)
    }

    pub fn has_flag(&self, flag: Flag) -> bool {
        self.segments()
            .any(|(_, segment)| segment.flagged(flag).next().is_some())
    }

    /// A measure of all the rows together.
    pub fn measure(&self, rows: &[Row], measure: &Measure, doubts: &mut Doubts) -> Cell {
        self.meter(measure, rows).read(rows, doubts)
    }

    /// The figure that a plan comes to.
    pub fn figure(&self, plan: &Plan, doubts: &mut Doubts) -> Cell {
        let rows = self.select(&plan.rows, &plan.output);
        doubts.add_rows(&rows);
        let own = match &plan.output {
            Output::Figures(measures) => self.measure(&rows, &measures[0], doubts),
            Output::Table(table) => {
                let table_of = self.tabulate(&plan.rows, rows, table, doubts);
                match (&table.shown, table_of.sole()) {
                    (Shown::Count, _) => table_of.count(),
                    (Shown::Rank, Some(entry)) => table_of.place(entry),
                    (Shown::Rank, None) => Cell::UNKNOWN,
                    _ => table_of.common_value().unwrap_or(Cell::UNKNOWN),
                }
            }
            _ => Cell::UNKNOWN,
        };
        match &plan.versus {
            Some(Versus::Minus(other)) => own - self.figure(other, doubts),
            _ => own,
        }
    }

    /// What a figure is compared with.
    pub fn operand(&self, comparison: &Comparison, doubts: &mut Doubts) -> Cell {
        match &comparison.against {
            Operand::Number(number) => Cell::exactly(*number),
            Operand::Query(plan) => self.figure(plan, doubts),
        }
    }
}
