//! Runs a plan against the index. Every row has a `Truth`, and every figure is an `Estimate` with
//! bounds, so doubt comes out with the answer and nobody has to judge it afterwards.

mod bias;
mod budget;
mod calculator;
mod careers;
mod clubs;
mod docset;
mod doubt;
mod editions;
mod estimate;
mod group;
mod key_map;
mod kicks;
mod league_table;
mod linked;
mod lookup;
mod people;
mod predicate;
mod ranking;
mod read;
mod row;
mod runs;
mod scan;
mod scope;
mod sifter;
mod spellings;
mod table;
mod window;
mod words;

#[cfg(test)]
mod properties;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use bias::Bias;
pub use budget::CalledOff;
pub use clubs::Club;
pub use doubt::{Doubts, Gap, Truth, Unsettled};
pub use editions::Edition;
pub use estimate::{Bound, Estimate};
pub use group::{Group, Grouping};
pub use lookup::{Matching, class_of, respellings};
pub use predicate::Predicate;
use pressbox_core::names::Aliases;
use pressbox_core::plan::{Comparison, Field, Measure, Operand, Output, Plan, Rows, Shown, Versus};
use pressbox_index::{Class, Flag, Segment, Snapshot};
pub use read::{Value, calendar_value};
pub use row::{Provenance, Row};
use rustc_hash::FxHashMap;
pub use scope::Scope;
pub use table::{Entry, Tabulation};

type Cache<K, V> = RefCell<FxHashMap<K, V>>;

/// Reads one state of the index, and remembers what it has looked up.
pub struct Engine<'a> {
    pub snapshot: &'a Snapshot,
    looked_up: Cache<(Class, String, Matching), Rc<lookup::Docs>>,
    /// By the address of a player's documents in `looked_up`.
    unseen: Cache<usize, Rc<lookup::Docs>>,
    label_keys: Cache<&'a str, u64>,
    descriptions: Cache<(u16, Field), lookup::Descriptions>,
    editions: OnceCell<editions::Editions>,
    people: RefCell<people::People>,
    clubs: OnceCell<clubs::Clubs>,
    spellings: OnceCell<Vec<spellings::Spelling<'a>>>,
    aliases: OnceCell<Aliases>,
    budget: budget::Budget,
    /// Answers come with `understood`.
    pub(crate) lists_conditions: bool,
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
            spellings: OnceCell::new(),
            aliases: OnceCell::new(),
            budget: budget::Budget::default(),
            lists_conditions: true,
        }
    }

    /// An engine whose queries stop when the flag is set.
    pub fn stoppable(snapshot: &'a Snapshot, called_off: CalledOff) -> Engine<'a> {
        let mut engine = Engine::new(snapshot);
        engine.budget.called_off = Some(called_off);
        engine
    }

    /// For a format that does not list an answer's conditions, which take a while to put into words.
    pub fn without_conditions(self) -> Engine<'a> {
        Engine {
            lists_conditions: false,
            ..self
        }
    }

    /// An error if any read of the index has met damage.
    pub fn intact(&self) -> crate::Result<()> {
        Ok(self.snapshot.intact()?)
    }

    #[inline]
    pub fn segment(&self, row: Row) -> &'a Segment {
        &self.snapshot.segments[usize::from(row.segment)]
    }

    fn segments(&self) -> impl Iterator<Item = (u16, &'a Segment)> + use<'a> {
        (0..).zip(&self.snapshot.segments)
    }

    /// False only if no document has a name of this class.
    pub fn may_have(&self, class: Class) -> bool {
        self.segments().any(|(_, segment)| segment.has_class(class))
    }

    pub fn has_flag(&self, flag: Flag) -> bool {
        self.segments().any(|(_, segment)| segment.has_flag(flag))
    }

    /// A measure of all the rows together. They are those of `of`.
    pub fn measure(
        &self,
        of: &Rows,
        rows: &[Row],
        measure: &Measure,
        doubts: &mut Doubts,
    ) -> Estimate {
        self.calculator(measure, rows, Bias::of_rows(of))
            .read(rows, doubts)
    }

    /// The figure that a plan comes to.
    pub fn figure(&self, plan: &Plan, doubts: &mut Doubts) -> Estimate {
        let rows = self.select(&plan.rows, &plan.output);
        doubts.add_rows(&rows);
        let own = match &plan.output {
            Output::Figures(measures) => self.measure(&plan.rows, &rows, &measures[0], doubts),
            Output::Table(table) => {
                let table_of = self.tabulate(&plan.rows, rows, table, doubts);
                match (&table.shown, table_of.sole()) {
                    (Shown::Count, _) => table_of.count(),
                    (Shown::Rank, Some(entry)) => table_of.place(entry),
                    (Shown::Rank, None) => Estimate::UNKNOWN,
                    _ => table_of.common_value().unwrap_or(Estimate::UNKNOWN),
                }
            }
            _ => Estimate::UNKNOWN,
        };
        match &plan.versus {
            Some(Versus::Minus(other)) => own - self.figure(other, doubts),
            _ => own,
        }
    }

    /// What a figure is compared with.
    pub fn operand(&self, comparison: &Comparison, doubts: &mut Doubts) -> Estimate {
        match &comparison.against {
            Operand::Number(number) => Estimate::exactly(*number),
            Operand::Query(plan) => self.figure(plan, doubts),
        }
    }
}
