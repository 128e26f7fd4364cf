//! Answers whose rows are what was written: reports and passages, listed, counted or grouped.
//!
//! They have an engine of their own, since a report may tell of several matches or of none, and so is no row of one.
//! A condition on its match is still the engine's.

mod breakdown;
mod listing;
mod selection;
mod sieve;
mod sources;
mod speakers;
mod words;

use breakdown::{Breakdown, Line};
pub(super) use listing::FoundReport;
pub use listing::ListedReport;
use pressbox_core::plan::{End, Field, Filter, Output, Places, Plan, Table};
pub(super) use selection::LeftOut;
use selection::Selection;
pub(super) use sieve::{Sieve, is_of_writing, is_words};
pub(super) use words::{describe, means};

use super::passages::NO_SEARCH;
use super::wording::{self, HEDGE, capitalised, counted, plural};
use super::{Answer, Notes, Page, Shape};
use crate::engine::{Bound, Engine, Estimate};
use crate::error::Result;

/// The rows that a plan found, as its sentence has them.
struct Caption {
    noun: &'static str,
    conditions: String,
    count: Estimate,
}

impl Caption {
    /// "at least 3 reports from The Tarn Echo".
    fn counted(&self) -> String {
        let Caption {
            noun,
            conditions,
            count,
        } = self;
        let rows = counted(count.shown.unwrap_or_default() as i64, noun);
        match count.bound() {
            _ if count.shown == Some(0.0) => format!("no {noun}{conditions}"),
            _ if count.is_exact() => format!("{rows}{conditions}"),
            Some(Bound::AtLeast) => format!("at least {rows}{conditions}"),
            _ => format!("{rows}{conditions}{HEDGE}"),
        }
    }

    fn ranking(&self, lines: &[Line], (end, places): (End, Places), keys: &[Field]) -> String {
        let rows = plural(self.noun) + &self.conditions;
        let labels: Vec<String> = lines.iter().map(Line::label).collect();
        let names = wording::some_of(&labels.iter().map(String::as_str).collect::<Vec<_>>());
        let most = if end == End::Top { "most" } else { "fewest" };
        match lines {
            [first, tied @ ..] if places == Places::first(1) => {
                let (has, each) = if tied.is_empty() {
                    ("has", "")
                } else {
                    ("have", " each")
                };
                format!("{names} {has} the {most} {rows}: {}{each}", first.count)
            }
            _ => format!(
                "{rows}, {}: {}",
                words::by(keys),
                super::sentence::ranked((end, places))
            ),
        }
    }
}

impl Engine<'_> {
    /// The conditions in words, with sources as the archive spells them.
    pub(super) fn conditions_on_writing(&self, filter: &Filter, notes: &mut Notes) -> String {
        words::conditions(&self.with_sources_spelt(&self.spelt(filter), notes))
    }

    pub(super) fn writing(&self, plan: &mut Plan, page: Page) -> Result<Answer> {
        let mut notes = self.respell_text(&mut plan.rows.filter);
        let keys = match &plan.output {
            Output::Table(table) => table.keys.clone(),
            Output::Values(field) => vec![*field],
            _ => Vec::new(),
        };
        let Some(selection) = self.select_writing(&plan.rows, &keys) else {
            return Ok(Answer::new(Shape::Declined, NO_SEARCH));
        };
        let caption = Caption {
            noun: words::noun(plan.rows.subject),
            conditions: self.conditions_on_writing(&plan.rows.filter, &mut notes),
            count: selection.count(),
        };
        notes.extend(selection.left_out.notes(caption.noun));
        let total = selection.found.len();
        let mut answer = Answer {
            notes,
            total,
            exact: caption.count.is_exact(),
            bound: caption.count.bound(),
            ..Answer::new(Shape::Count, caption.counted())
        };
        match &plan.output {
            _ if total == 0 && !answer.exact => {
                let (noun, conditions) = (caption.noun, caption.conditions);
                answer.text =
                    format!("the reports do not say whether there is any {noun}{conditions}");
                (answer.shape, answer.bound) = (Shape::Declined, None);
            }
            Output::Reports(sort) => {
                (answer.shape, answer.value) = (Shape::Reports, total.into());
                answer
                    .text
                    .extend((total > 1).then(|| format!(", {sort} first")));
                self.list_reports(&mut answer, selection, *sort, page)?;
            }
            Output::Table(table) => tabulate(&mut answer, &selection, plan, table, &caption, page)?,
            Output::Values(field) => name_values(&mut answer, &selection, *field, &caption)?,
            Output::YesNo => {
                let verdict = match total {
                    0 => "No. There is",
                    1 => "Yes. There is",
                    _ => "Yes. There are",
                };
                answer.text = format!("{verdict} {}", answer.text);
                (answer.shape, answer.value, answer.bound) =
                    (Shape::YesNo, (total > 0).into(), None);
                answer.exact |= caption.count.low > 0.0;
            }
            _ => answer.value = total.into(),
        }
        answer.text = capitalised(answer.text) + ".";
        Ok(answer)
    }
}

/// Gives the answer the doubt and the notes of a breakdown.
fn broken_down(
    answer: &mut Answer,
    selection: &Selection,
    keys: &[Field],
    caption: &Caption,
) -> Result<Breakdown> {
    let breakdown = Breakdown::of(selection, keys)?;
    answer.notes.extend(breakdown.notes(keys, caption.noun));
    if answer.exact && breakdown.unplaced > 0 {
        (answer.exact, answer.bound) = (false, Some(Bound::AtLeast));
    }
    Ok(breakdown)
}

fn tabulate(
    answer: &mut Answer,
    selection: &Selection,
    plan: &Plan,
    table: &Table,
    caption: &Caption,
    page: Page,
) -> Result<()> {
    let keys = &table.keys;
    let mut breakdown = broken_down(answer, selection, keys, caption)?;
    match table.rank() {
        _ if breakdown.lines.is_empty() && answer.total > 0 => {
            let nouns: Vec<String> = keys.iter().map(|key| key.noun()).collect();
            answer.text += &format!(", and none has a known {}", wording::list(&nouns));
        }
        _ if breakdown.lines.is_empty() => {}
        Some(rank) => {
            breakdown.cut(rank);
            answer.value = breakdown.lines.iter().map(Line::label).collect();
            answer.text = caption.ranking(&breakdown.lines, rank, keys);
            answer.text.extend((!answer.exact).then_some(HEDGE));
            answer.bound = None;
        }
        None => {
            breakdown.arrange(keys);
            answer.text += &format!(", {}", words::by(keys));
        }
    }
    let shown = breakdown.lines.iter().skip(page.skip).take(page.limit);
    answer.rows = shown.map(|line| breakdown.row(line, &plan.rows)).collect();
    (answer.shape, answer.total) = (Shape::Table, breakdown.lines.len());
    Ok(())
}

fn name_values(
    answer: &mut Answer,
    selection: &Selection,
    field: Field,
    caption: &Caption,
) -> Result<()> {
    let breakdown = broken_down(answer, selection, &[field], caption)?;
    let labels: Vec<String> = breakdown.lines.iter().map(Line::label).collect();
    let names = wording::some_of(&labels.iter().map(String::as_str).collect::<Vec<_>>());
    answer.text += &match labels.is_empty() {
        true => format!(", and no known {}", field.noun()),
        false => format!(", {}: {names}", words::by(&[field])),
    };
    (answer.shape, answer.total, answer.value) = (Shape::Names, labels.len(), labels.into());
    Ok(())
}
