//! Reports or passages counted by their fields: a ranking, or a series in time.

use std::cmp::Reverse;

use pressbox_core::names::fold;
use pressbox_core::plan::{End, Field, Filter, Places, Plan, Rows};
use rustc_hash::FxHashMap;

use super::selection::Selection;
use super::sieve::{Place, Sieve};
use crate::answer::drill::Namer;
use crate::answer::{Note, TableRow};
use crate::engine::{Estimate, Value, class_of};
use crate::error::Result;

/// One key's value in a line.
#[derive(Clone)]
struct Cell {
    label: String,
    /// For a field that holds no name.
    number: Option<i64>,
    filter: Filter,
}

impl Cell {
    fn of_number(field: Field, number: i64) -> Cell {
        Cell {
            label: field.write(number),
            number: Some(number),
            filter: Filter::is(field, number),
        }
    }
}

pub(super) struct Line {
    cells: Vec<Cell>,
    pub count: usize,
    sure: usize,
    rank: Option<usize>,
}

impl Line {
    pub(super) fn label(&self) -> String {
        let labels = self.cells.iter().map(|cell| cell.label.as_str());
        labels.collect::<Vec<_>>().join(", ")
    }

    fn own_order(&self) -> Vec<(Option<i64>, String)> {
        (self.cells.iter())
            .map(|cell| (cell.number, fold(&cell.label)))
            .collect()
    }
}

pub(super) struct Breakdown {
    pub lines: Vec<Line>,
    /// How many rows might belong in any line, and are in none.
    pub unplaced: usize,
    ungrouped: usize,
    repeated: usize,
}

impl Sieve<'_, '_> {
    fn cell(&self, place: Place, field: Field, namer: &mut Namer) -> Result<Cell> {
        let segment = self.segment(place);
        let named = |label: &str, filter| Cell {
            label: label.into(),
            number: None,
            filter,
        };
        Ok(match (field, self.speaker(place), self.row(place)) {
            _ if !field.is_text() => {
                Cell::of_number(field, self.key(place, field).unwrap_or_default() as i64)
            }
            (Field::Speaker, Some(speaker), _) => named(speaker.name, speaker.filter()),
            (Field::Report, ..) => {
                let id = segment.report_id(place.report).to_string();
                named(&id, Filter::named(field, &id))
            }
            (_, _, Some(row)) if !field.is_of_writing() => {
                named(&namer.title(row, field)?, namer.filter(row, field)?)
            }
            _ => {
                let name = segment
                    .name(class_of(field), place.report)
                    .unwrap_or_default();
                named(name, Filter::exactly(field, name))
            }
        })
    }

    /// A line is spelt from its latest report, and never by the order of the index.
    fn recency(&self, place: Place) -> impl Ord + use<> {
        let segment = self.segment(place);
        (self.day(place), segment.report_id(place.report), place.side)
    }
}

impl Breakdown {
    pub(super) fn of(selection: &Selection, keys: &[Field]) -> Result<Breakdown> {
        let sieve = &selection.sieve;
        let mut groups: FxHashMap<Vec<u64>, (Place, usize, usize)> = FxHashMap::default();
        let (mut unplaced, mut ungrouped, mut repeated) = (selection.left_out.count(), 0, 0);
        for found in &selection.found {
            let (mut own, mut is_unknown) = (Vec::new(), false);
            for &place in &found.places {
                sieve.engine.step(1);
                let key = keys.iter().map(|&key| sieve.key(place, key));
                match key.collect::<std::result::Result<Vec<u64>, Value>>() {
                    Ok(key) if own.contains(&key) => {}
                    Ok(key) => {
                        let (latest, count, sure) =
                            groups.entry(key.clone()).or_insert((place, 0, 0));
                        *latest =
                            std::cmp::max_by_key(*latest, place, |&place| sieve.recency(place));
                        (*count, *sure) = (*count + 1, *sure + usize::from(found.is_sure));
                        own.push(key);
                    }
                    Err(value) => is_unknown |= value != Value::Absent,
                }
            }
            ungrouped += usize::from(own.is_empty());
            unplaced += usize::from(own.is_empty() && is_unknown);
            repeated += usize::from(own.len() > 1);
        }
        let mut namer = Namer::new(sieve.engine);
        let line = |(place, count, sure)| {
            sieve.engine.step(100);
            let cells = keys.iter().map(|&key| sieve.cell(place, key, &mut namer));
            Ok(Line {
                cells: cells.collect::<Result<_>>()?,
                count,
                sure,
                rank: None,
            })
        };
        let mut lines: Vec<Line> = groups.into_values().map(line).collect::<Result<_>>()?;
        lines.sort_by_cached_key(Line::own_order);
        Ok(Breakdown {
            lines,
            unplaced,
            ungrouped,
            repeated,
        })
    }

    /// Times and keywords keep their own order. Names go by their counts.
    pub(super) fn arrange(&mut self, keys: &[Field]) {
        match keys {
            [key @ (Field::Year | Field::PublishedYear)] => self.fill_gaps(*key),
            [key] if key.is_month_of_year() => self.fill_gaps(*key),
            [key, ..] if key.is_text() && *key != Field::Season => {
                self.lines.sort_by_key(|line| Reverse(line.count))
            }
            _ => {}
        }
    }

    /// Gives a line to each quiet month or year between the first and the last, so that the bars are to scale.
    fn fill_gaps(&mut self, key: Field) {
        let after = |time: i64| match time % 100 {
            12 if key.is_month_of_year() => time + 89,
            _ => time + 1,
        };
        let mut next = None;
        for line in std::mem::take(&mut self.lines) {
            let time = line.cells[0].number;
            while let Some(quiet) = next.filter(|_| next < time) {
                let cells = vec![Cell::of_number(key, quiet)];
                self.lines.push(Line {
                    cells,
                    count: 0,
                    sure: 0,
                    rank: None,
                });
                next = Some(after(quiet));
            }
            next = time.map(after);
            self.lines.push(line);
        }
    }

    /// Keeps the lines at those places, with ties.
    pub(super) fn cut(&mut self, (end, places): (End, Places)) {
        match end {
            End::Top => self.lines.sort_by_key(|line| Reverse(line.count)),
            End::Bottom => self.lines.sort_by_key(|line| line.count),
        }
        let mut first = 1;
        for tied in self.lines.chunk_by_mut(|a, b| a.count == b.count) {
            let is_kept = first <= places.to as usize && first + tied.len() > places.from as usize;
            tied.iter_mut()
                .for_each(|line| line.rank = is_kept.then_some(first));
            first += tied.len();
        }
        self.lines.retain(|line| line.rank.is_some());
    }

    pub(super) fn row(&self, line: &Line, rows: &Rows) -> TableRow {
        let estimate = Estimate {
            shown: Some(line.count as f64),
            low: line.sure as f64,
            high: (line.count + self.unplaced) as f64,
        };
        let own = Filter::and(line.cells.iter().map(|cell| cell.filter.clone()));
        let labels = line.cells.iter().map(|cell| cell.label.clone());
        TableRow {
            rank: line.rank,
            keys: labels.filter(|_| line.cells.len() > 1).collect(),
            ..TableRow::new(line.label(), estimate, &Plan::listing(rows.passing(own)))
        }
    }

    /// Why the lines do not add up to the rows.
    pub(super) fn notes(&self, keys: &[Field], noun: &'static str) -> impl Iterator<Item = Note> {
        let (count, keys) = (self.ungrouped, keys.to_vec());
        let ungrouped = (count > 0).then_some(Note::Ungrouped { count, noun, keys });
        let count = self.repeated;
        ungrouped
            .into_iter()
            .chain((count > 0).then_some(Note::InSeveralLines { count, noun }))
    }
}
