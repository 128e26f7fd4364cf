//! The most that one query may take, and a way for whoever asked it to call it off.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::Engine;
use crate::error::{Error, Result};

/// An archive of up to this many documents gets the least budget, and a larger one gets more in proportion.
const USUAL_DOCUMENTS: usize = 2_500_000;
const SECONDS: usize = 10;
/// The rows that all of a query's stages and sub-queries may find, with the figures of its tables.
const ROWS: usize = 8_000_000;
const STEPS_BETWEEN_CHECKS: usize = 4096;
/// Work is slow once it has taken both so long and so many steps. A busy machine alone does not make it so.
const SLOW: (Duration, usize) = (Duration::from_millis(100), 100_000);
/// Some work counts few steps.
const SURELY_SLOW: Duration = Duration::from_secs(2);

/// Set when the answer is no longer wanted.
pub type CalledOff = Arc<AtomicBool>;

#[derive(Default)]
pub(super) struct Budget {
    deadline: Cell<Option<Instant>>,
    steps: Cell<usize>,
    rows: Cell<usize>,
    pub called_off: Option<CalledOff>,
    watch: Cell<Option<Watch>>,
}

/// Waits for an engine's work to prove slow.
struct Watch {
    start: Instant,
    steps: usize,
    tell: Box<dyn FnOnce()>,
}

impl Budget {
    fn watch_over(&self, steps: usize) {
        let Some(mut watch) = self.watch.take() else {
            return;
        };
        watch.steps += steps;
        let taken = watch.start.elapsed();
        match taken > SLOW.0 && watch.steps > SLOW.1 || taken > SURELY_SLOW {
            true => (watch.tell)(),
            false => self.watch.set(Some(watch)),
        }
    }
}

/// Unwinds a query, so that the tightest loops need no `Result`.
struct Spent(String);

fn give_up(limit: String) -> ! {
    panic::resume_unwind(Box::new(Spent(limit)))
}

impl Engine<'_> {
    fn allowance(&self, usual: usize) -> usize {
        usual
            * self
                .snapshot
                .count_documents()
                .div_ceil(USUAL_DOCUMENTS)
                .max(1)
    }

    /// Calls `tell` once, if this engine's work proves slow. It may call the work off.
    pub fn when_slow(&self, tell: impl FnOnce() + 'static) {
        self.budget.watch.set(Some(Watch {
            start: Instant::now(),
            steps: 0,
            tell: Box::new(tell),
        }));
    }

    /// Runs one query. Any that it runs in turn share its budget.
    pub fn within_budget<T>(&self, query: impl FnOnce() -> Result<T>) -> Result<T> {
        let budget = &self.budget;
        if budget.deadline.get().is_some() {
            return query();
        }
        budget.deadline.set(Some(
            Instant::now() + Duration::from_secs(self.allowance(SECONDS) as u64),
        ));
        budget.rows.set(self.allowance(ROWS));
        let outcome = panic::catch_unwind(AssertUnwindSafe(query));
        budget.deadline.set(None);
        outcome.unwrap_or_else(|cause| match cause.downcast::<Spent>() {
            Ok(spent) => Err(Error::OverBudget(spent.0)),
            Err(other) => panic::resume_unwind(other),
        })
    }

    /// Runs the writing out of what was found, which takes as long as the list that was asked for.
    pub fn off_the_clock<T>(&self, listing: impl FnOnce() -> T) -> T {
        const A_DAY: Duration = Duration::from_secs(86_400);
        let (deadline, start) = (self.budget.deadline.get(), Instant::now());
        self.budget
            .deadline
            .set(deadline.map(|deadline| deadline + A_DAY));
        let listed = listing();
        self.budget
            .deadline
            .set(deadline.map(|deadline| deadline + start.elapsed()));
        listed
    }

    /// Counts some work, of about one row a step.
    #[inline]
    pub fn step(&self, steps: usize) {
        let so_far = self.budget.steps.get() + steps;
        self.budget.steps.set(so_far);
        if so_far >= STEPS_BETWEEN_CHECKS {
            self.check_time();
        }
    }

    #[cold]
    pub fn check_time(&self) {
        self.budget.watch_over(self.budget.steps.take());
        let is_called_off = self
            .budget
            .called_off
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed));
        if self
            .budget
            .deadline
            .get()
            .is_some_and(|deadline| is_called_off || Instant::now() > deadline)
        {
            give_up(format!("{} seconds", self.allowance(SECONDS)));
        }
    }

    /// Counts rows or figures that are kept in memory.
    pub(super) fn hold(&self, rows: usize) {
        self.step(rows);
        match self.budget.rows.get().checked_sub(rows) {
            Some(left) => self.budget.rows.set(left),
            None if self.budget.deadline.get().is_some() => {
                give_up(format!("{} million rows", self.allowance(ROWS) / 1_000_000))
            }
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use pressbox_archive::Writer;

    use super::*;

    #[test]
    fn a_query_that_is_called_off_stops() {
        let mut writer = Writer::in_memory(&()).unwrap();
        writer
            .add(&["../../samples".into()], &Default::default())
            .unwrap();
        let (snapshot, called_off) = (writer.finish().unwrap(), CalledOff::default());
        let ask = || {
            Engine::stoppable(&snapshot, called_off.clone())
                .ask("Oxley goals", crate::answer::Page::first(1))
        };
        assert!(ask().is_ok());
        called_off.store(true, Ordering::Relaxed);
        assert!(matches!(ask(), Err(Error::OverBudget(_))));
    }
}
