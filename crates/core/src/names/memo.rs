//! Remembers what was worked out of a name, since a table of results gives the same few on every row.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::model::Name;

/// It starts afresh at this many names.
const MOST_NAMES: usize = 1 << 13;
const LONGEST_NAME: usize = 100;

/// One thread's own.
pub(super) struct Memo<T>(RefCell<FxHashMap<Name, T>>);

impl<T: Clone> Memo<T> {
    pub(super) fn new() -> Memo<T> {
        Memo(RefCell::default())
    }

    pub(super) fn get(&self, name: &str, work_out: impl FnOnce(&str) -> T) -> T {
        if let Some(known) = self.0.borrow().get(name) {
            return known.clone();
        }
        let (value, mut known) = (work_out(name), self.0.borrow_mut());
        if known.len() == MOST_NAMES {
            known.clear();
        }
        if name.len() <= LONGEST_NAME {
            known.insert(name.into(), value.clone());
        }
        value
    }
}
