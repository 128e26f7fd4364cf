//! The lines of a table. Each is a row and its figures until it is written out, and only then spelt.

use pressbox_core::plan::{Field, Filter, Measure, Rows, Table};

use super::drill::{self, Namer};
use super::pending::HELD;
use super::{Answer, TableRow};
use crate::engine::{Engine, Estimate, Row};
use crate::error::Result;

/// Whether lines come with their queries, which are most of the cost of spelling them.
#[derive(Clone, Copy, PartialEq)]
pub enum Queries {
    Written,
    LeftEmpty,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    /// The row that it is named from.
    pub exemplar: Row,
    pub figure: Estimate,
    pub rank: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Lines {
    /// What each line's query narrows.
    rows: Rows,
    keys: Vec<Field>,
    measure: Measure,
    per: Option<Field>,
    lines: Vec<Line>,
    /// In a table of several measures, a figure of each for every line.
    pub columns: Vec<Vec<Estimate>>,
}

impl Lines {
    pub(super) fn new(all: &Rows, table: &Table, lines: Vec<Line>) -> Lines {
        let (mut rows, keys) = (all.clone(), table.all_keys());
        if let Some(compared) = all
            .filter
            .compared(keys[0])
            .filter(|_| all.window.is_none())
        {
            rows.filter = all.filter.keeping(|part| part != compared);
        }
        Lines {
            rows,
            keys,
            measure: table.ranked_by().swap_remove(0),
            per: table.per,
            lines,
            columns: Vec::new(),
        }
    }

    fn query(&self, exemplar: Row, namer: &mut Namer) -> Result<String> {
        let filters = self.keys.iter().map(|&key| namer.filter(exemplar, key));
        let own = Filter::and(filters.collect::<Result<Vec<_>>>()?);
        Ok(drill::plan_of(self.rows.passing(own), &self.measure, self.per).to_string())
    }

    fn spell(&self, place: usize, queries: Queries, namer: &mut Namer) -> Result<TableRow> {
        let line = self.lines[place];
        let titles = self
            .keys
            .iter()
            .map(|&key| namer.full_title(line.exemplar, key));
        let titles = titles.collect::<Result<Vec<_>>>()?;
        let query = match queries {
            Queries::Written => self.query(line.exemplar, namer)?,
            Queries::LeftEmpty => String::new(),
        };
        let mut row = TableRow::with_query(titles.join(", "), line.figure, query);
        row.rank = line.rank.map(|rank| rank as usize);
        if titles.len() > 1 {
            row.keys = titles;
        }
        (self.columns.iter()).for_each(|column| row.add_cell(column[place]));
        Ok(row)
    }
}

fn picked<T: Clone>(all: &[T], places: &[usize]) -> Vec<T> {
    places.iter().map(|&place| all[place].clone()).collect()
}

impl Answer {
    /// How many rows are given, whether held or pending.
    pub fn count_lines(&self) -> usize {
        (self.pending.lines.as_ref()).map_or(self.rows.len(), |all| all.lines.len())
    }

    pub(super) fn has_line_with_no_figure(&self) -> bool {
        let mut pending = self.pending.lines.iter().flat_map(|all| &all.lines);
        self.rows.iter().any(|row| row.value.0.is_none())
            || pending.any(|line| line.figure.shown.is_none())
    }

    /// Takes away the bounds that the lines were measured with, since rows may be missing that nothing stands for.
    pub(super) fn unbound_lines(&mut self) {
        self.rows.iter_mut().for_each(TableRow::unbound);
        if let Some(Lines { lines, columns, .. }) = self.pending.lines.as_deref_mut() {
            let figures = lines.iter_mut().map(|line| &mut line.figure);
            for figure in figures.chain(columns.iter_mut().flatten()) {
                *figure = Estimate::about(figure.shown);
            }
        }
    }
}

impl Engine<'_> {
    /// The answer holds the first of the lines, and the rest are pending.
    pub(super) fn give_lines(&self, answer: &mut Answer, all: Lines) -> Result<()> {
        let (mut namer, held) = (Namer::new(self), HELD.min(all.lines.len()));
        let spell = |place| {
            self.step(100);
            all.spell(place, Queries::Written, &mut namer)
        };
        answer.rows = self.off_the_clock(|| (0..held).map(spell).collect::<Result<_>>())?;
        answer.pending.lines = (held < all.lines.len()).then(|| Box::new(all));
        Ok(())
    }

    /// The lines of a long table that follow the answer's `rows`.
    pub fn pending_lines<'b>(
        &'b self,
        answer: &'b Answer,
        queries: Queries,
    ) -> impl Iterator<Item = Result<TableRow>> + 'b {
        answer.pending.lines.iter().flat_map(move |all| {
            let mut namer = Namer::new(self);
            (HELD..all.lines.len()).map(move |place| {
                self.step(100);
                let row = all.spell(place, queries, &mut namer)?;
                self.intact().map(|()| row)
            })
        })
    }

    /// Keeps the lines at these places, whether held or pending, in this order.
    pub fn pick_lines(&self, answer: &mut Answer, places: &[usize]) -> Result<()> {
        let Some(mut all) = answer.pending.lines.take() else {
            answer.rows = picked(&answer.rows, places);
            return Ok(());
        };
        all.lines = picked(&all.lines, places);
        for column in &mut all.columns {
            *column = picked(column, places);
        }
        self.give_lines(answer, *all)?;
        self.intact()
    }
}
