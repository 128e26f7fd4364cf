//! Rankings as bars, and tables as grids. Neither is wrapped, since that would part a figure from its heading.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use pressbox_search::answer::{Queries, TableRow};
use pressbox_search::engine::Engine;
use pressbox_show::printable;
use unicode_width::UnicodeWidthStr;

use super::layout::{padded, room_for};
use super::{FAINT, Printer, Result, STRONG};

const BAR: Style = AnsiColor::Green.on_default();
const BAR_WIDTH: f64 = 24.0;

fn label(row: &TableRow) -> String {
    printable(&row.label.replace('_', " "))
}

fn rank(row: &TableRow) -> String {
    (row.rank.map(|rank| format!("{rank:>2}  "))).unwrap_or_default()
}

/// What the lines of one table share: the widths of their columns, and the scale of their bars.
#[derive(Default)]
struct Scale {
    rank: usize,
    label: usize,
    value: usize,
    cells: Vec<usize>,
    most: f64,
    has_fractions: bool,
}

impl Scale {
    fn fit(&mut self, row: &TableRow) {
        self.rank = self.rank.max(rank(row).len());
        self.label = self.label.max(room_for(&label(row)));
        self.value = self.value.max(row.marked_value().width());
        for (width, cell) in self.cells.iter_mut().zip(row.marked_cells()) {
            *width = cell.width().max(*width);
        }
        self.most = self.most.max(row.size());
        self.has_fractions |= row.size().fract() != 0.0;
    }

    fn bar(&self, row: &TableRow) -> String {
        let most = self.most.max(f64::MIN_POSITIVE);
        let longest = match self.has_fractions {
            _ if row.has_own_unit() => 0.0,
            true => BAR_WIDTH,
            false => BAR_WIDTH.min(most * 4.0),
        };
        "▇".repeat((row.size() * longest / most).ceil() as usize)
    }

    fn grid_line(&self, rank: String, label: String, cells: &[String]) -> String {
        let cell = |(cell, &width): (&String, &usize)| format!("  {cell:>width$}");
        let cells: String = cells.iter().zip(&self.cells).map(cell).collect();
        let (rank, label) = (padded(rank, self.rank), padded(label, self.label));
        format!("  {rank}{label}{cells}")
    }
}

impl Printer<'_> {
    pub(super) fn table(&mut self, engine: &Engine, out: &mut dyn Write) -> Result<()> {
        let answer = self.answer;
        match answer.columns.is_empty() {
            true => (answer.listed_rows().chunk_by(|a, b| a.section == b.section))
                .try_for_each(|rows| self.section(rows, engine, out)),
            false if answer.rows.is_empty() => Ok(()),
            false => self.section(&answer.rows, engine, out),
        }
    }

    /// A long table is one section. Its pending lines are spelt twice, to measure them and to print them.
    fn section(&mut self, rows: &[TableRow], engine: &Engine, out: &mut dyn Write) -> Result<()> {
        let answer = self.answer;
        let pending = || engine.pending_lines(answer, Queries::LeftEmpty);
        let headings: Vec<String> = answer.columns.iter().map(|name| printable(name)).collect();
        let mut scale = Scale {
            cells: headings.iter().map(|heading| heading.width()).collect(),
            ..Scale::default()
        };
        rows.iter().for_each(|row| scale.fit(row));
        for row in pending() {
            scale.fit(&row?);
        }

        self.line("");
        if !headings.is_empty() {
            let line = scale.grid_line(String::new(), String::new(), &headings);
            self.unwrapped(&self.paint(FAINT, &line));
        } else if let Some(section) = rows[0].section {
            self.line(&self.paint(STRONG, section));
        }
        rows.iter().for_each(|row| self.table_line(row, &scale));
        for row in pending() {
            out.write_all(self.out.as_bytes())?;
            self.out.clear();
            self.table_line(&row?, &scale);
        }
        Ok(())
    }

    fn table_line(&mut self, row: &TableRow, scale: &Scale) {
        if !scale.cells.is_empty() {
            return self.unwrapped(&scale.grid_line(rank(row), label(row), &row.marked_cells()));
        }
        let (label, digits) = (padded(label(row), scale.label), scale.value);
        let bar = self.paint(BAR, &scale.bar(row));
        self.unwrapped(&format!(
            "  {label}  {:>digits$}  {bar}",
            row.marked_value()
        ));
    }
}
