//! The values that a field takes among some rows, each with the filter that picks it out.

use pressbox_core::plan::{Field, Filter, Measure, Output, Plan, Rows, Table};

use super::Figure;
use super::drill::Namer;
use crate::engine::{Doubts, Engine};
use crate::error::Result;

pub struct Choice {
    /// `None` is for the rows that do not state the field.
    pub label: Option<String>,
    pub figure: Figure,
    pub filter: Filter,
}

impl Engine<'_> {
    /// The largest first, and then "not stated". Each figure is the measure of the rows that pass its filter.
    pub fn choices(&self, rows: &Rows, by: Field, measure: &Measure) -> Result<Vec<Choice>> {
        self.within_budget(|| {
            let (table, doubts) = (Table::new(by, measure.clone()), &mut Doubts::default());
            let found = self.tabulate(
                rows,
                self.select(rows, &Output::Table(table.clone())),
                &table,
                doubts,
            );
            let mut namer = Namer::new(self);
            let choice = |entry| {
                let exemplar = self.exemplar(&found.grouping, found.group(entry));
                Ok(Choice {
                    label: Some(namer.full_title(exemplar, by)?),
                    figure: Figure(found.figure(entry).shown),
                    filter: namer.filter(exemplar, by)?,
                })
            };
            let mut choices: Vec<Choice> = found.shown().map(choice).collect::<Result<_>>()?;
            let size = |choice: &Choice| choice.figure.0.unwrap_or_default();
            choices.sort_by(|a, b| size(b).total_cmp(&size(a)).then(a.label.cmp(&b.label)));

            let filter = Filter::Has(by).negated();
            let unstated = rows.passing(filter.clone());
            if self.count_of(&unstated) > 0 {
                let figure = Figure(
                    self.figure(&Plan::figure(unstated, measure.clone()), doubts)
                        .shown,
                );
                choices.push(Choice {
                    label: None,
                    figure,
                    filter,
                });
            }
            Ok(choices)
        })
    }

    /// How many rows the reports show.
    pub fn count_of(&self, rows: &Rows) -> i64 {
        let count = self.figure(
            &Plan::figure(rows.clone(), Measure::COUNT),
            &mut Doubts::default(),
        );
        count.shown.unwrap_or_default() as i64
    }
}
