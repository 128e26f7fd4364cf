//! The cells of one sheet. Only those that hold something are kept, so its cost does not grow with its corners.

use std::collections::{BTreeMap, BTreeSet};

use calamine::Dimensions;

use super::{DOCUMENT_LIMIT, Refusal, too_vast};
use crate::delimited;

/// No match lasts longer, so a column with a greater time is in hours and minutes.
const LONGEST_MATCH: u32 = 150 * 60;

#[derive(Clone)]
pub(super) enum Value {
    Text(String),
    /// A time of day or a length of time, in seconds.
    Time(u32),
}

#[derive(Default)]
pub(super) struct Grid {
    rows: BTreeMap<u32, Vec<(u32, Value)>>,
    size: u64,
}

impl Grid {
    pub(crate) fn put(&mut self, (row, column): (u32, u32), value: Value) -> Result<(), Refusal> {
        self.size += match &value {
            Value::Text(text) if text.is_empty() => return Ok(()),
            Value::Text(text) => text.len().max(16) as u64,
            Value::Time(_) => 16,
        };
        if self.size > DOCUMENT_LIMIT {
            return Err(Refusal::Because(too_vast()));
        }
        self.rows.entry(row).or_default().push((column, value));
        Ok(())
    }

    /// Gives a merged cell's value to each row that it covers and that has cells of its own.
    pub(crate) fn merge(&mut self, merged: &[Dimensions]) -> Result<(), Refusal> {
        for Dimensions { start, end } in merged.iter().filter(|area| area.start.0 < area.end.0) {
            let mut first = self.rows.get(&start.0).into_iter().flatten();
            let Some((_, value)) = first.find(|(column, _)| *column == start.1).cloned() else {
                continue;
            };
            let covered = self.rows.range(start.0 + 1..=end.0).map(|(row, _)| *row);
            for row in covered.collect::<Vec<_>>() {
                self.put((row, start.1), value.clone())?;
            }
        }
        Ok(())
    }

    /// Each row is on the line of its number, and columns that are empty are left out. `room` is in bytes.
    pub(crate) fn csv(self, room: u64) -> Result<String, Refusal> {
        let (mut used, mut in_hours) = (BTreeSet::new(), BTreeSet::new());
        for (column, value) in self.rows.values().flatten() {
            used.insert(*column);
            if matches!(value, Value::Time(seconds) if *seconds > LONGEST_MATCH) {
                in_hours.insert(*column);
            }
        }
        let used: Vec<u32> = used.into_iter().collect();
        let (mut text, mut next) = (String::new(), 0);
        for (number, row) in self.rows {
            let blank = number.saturating_sub(next) as usize;
            if (text.len() + blank) as u64 > room {
                return Err(Refusal::Because(too_vast()));
            }
            text.extend(std::iter::repeat_n('\n', blank));
            let mut cells = vec![String::new(); used.len()];
            for (column, value) in row {
                cells[used.partition_point(|&other| other < column)] = match value {
                    Value::Text(text) => text,
                    Value::Time(time) if in_hours.contains(&column) && time % 60 == 0 => {
                        format!("{:02}:{:02}", time / 3600, time / 60 % 60)
                    }
                    Value::Time(time) => {
                        format!("{:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60)
                    }
                };
            }
            text += &delimited::written(cells);
            next = number.saturating_add(1);
        }
        Ok(text)
    }
}
