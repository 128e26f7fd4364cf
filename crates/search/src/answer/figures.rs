//! Answers that are a number, and one number set against another.

use super::lists::Citing;
use pressbox_core::plan::{Field, Filter, Level, Measure, Operand, Plan, Versus};

use super::reply::marked;
use super::{Answer, Draft, Figure, Page, Shape, TableRow, drill, sentence, wording};
use crate::engine::{Doubts, Engine, Estimate, Row, Truth};
use crate::error::Result;

/// A count of hat-tricks lists matches, which would not say who scored them.
fn is_of_unnamed_players(plan: &Plan) -> bool {
    let is_named = |part: &Filter| part.field() == Some(Field::Player);
    plan.rows.subject.level() == Level::Player && !plan.rows.conditions().any(is_named)
}

impl Engine<'_> {
    pub(super) fn figures(
        &self,
        plan: &Plan,
        measures: &[Measure],
        rows: &[Row],
        doubts: &mut Doubts,
        page: Page,
    ) -> Result<Draft> {
        let cells: Vec<Estimate> = measures
            .iter()
            .map(|measure| self.measure(&plan.rows, rows, measure, doubts))
            .collect();
        let citing = Citing::of(&plan.rows);
        let mut answer = Answer {
            value: Figure(cells[0].shown).into(),
            ..Answer::new(Shape::Count, "")
        };
        match self
            .runs_in(rows, &[rows], &measures[0])
            .and_then(|mut runs| runs.pop())
        {
            Some(run) => {
                self.cite(&mut answer, &run, citing, page)?;
                answer.stretch = self.stretch(plan, &run);
            }
            None if citing == Citing::Matches
                && matches!(measures[0], Measure::Sum(_))
                && measures[0] != Measure::COUNT =>
            {
                let name = sentence::measure_name(&measures[0], &plan.rows);
                let part = |game: &[Row]| {
                    let estimate =
                        self.measure(&plan.rows, game, &measures[0], &mut Doubts::default());
                    format!("{name}: {}", marked(estimate))
                };
                answer.parts = self
                    .cite_matches(&mut answer, rows, page)?
                    .into_iter()
                    .map(part)
                    .collect();
            }
            None if is_of_unnamed_players(plan) => {
                let players = |game: &[Row]| {
                    let shown = game.iter().filter(|row| row.is_shown());
                    let names: Vec<String> =
                        shown.map(|&row| self.label(row, Field::Player)).collect();
                    wording::some_of(&names.iter().map(String::as_str).collect::<Vec<_>>())
                };
                let games = self.cite_matches(&mut answer, rows, page)?;
                answer.parts = games.into_iter().map(players).collect();
            }
            None => self.cite(&mut answer, rows, citing, page)?,
        }
        answer.total = answer.behind;
        if measures[0] == Measure::COUNT && citing == Citing::Events {
            answer.total = cells[0].shown.unwrap_or_default() as usize;
        }
        if let [estimate] = cells[..] {
            return Ok(Draft::new(answer, estimate));
        }

        let row = |(measure, &estimate): (&Measure, &Estimate)| {
            let label = sentence::measure_name(measure, &plan.rows);
            let query = drill::plan_of(plan.rows.clone(), measure, None);
            TableRow {
                section: Some("Figures"),
                ..TableRow::new(label, estimate, &query)
            }
        };
        answer.rows = measures.iter().zip(&cells).map(row).collect();
        (answer.shape, answer.total) = (Shape::Table, cells.len());
        Ok(Overall::of(cells).draft(answer))
    }

    /// Whose run it is, unless the query says, and its dates.
    fn stretch(&self, plan: &Plan, run: &[Row]) -> Option<String> {
        let (&first, &last) = (run.first()?, run.last()?);
        let holder = if first.level() == Level::Side {
            Field::Team
        } else {
            Field::Player
        };
        let is_named = plan
            .rows
            .conditions()
            .any(|part| part.field() == Some(holder));
        let whose = match is_named || first.level() == Level::Event {
            true => String::new(),
            false => format!("by {}, ", self.label(first, holder)),
        };
        let day = |row| wording::day_name(self.number_of(row, Field::Date)?);
        Some(match [day(first)?, day(last)?] {
            [from, to] if from == to => format!("{whose}on {from}"),
            [from, to] => format!("{whose}from {from} to {to}"),
        })
    }

    /// Applies `minus:` or `is:`. The figures that went into it become the answer's rows.
    pub(super) fn set_against(&self, plan: &Plan, own: Draft, doubts: &mut Doubts) -> Draft {
        let Draft {
            mut answer,
            estimate,
            ..
        } = own;
        let (other, other_estimate) = match &plan.versus {
            None => return Draft { answer, ..own },
            Some(Versus::Minus(other) | Versus::Margin(other, ..)) => {
                (Some(other), self.figure(other, doubts))
            }
            Some(Versus::Is(comparison)) => match &comparison.against {
                Operand::Query(other) => (Some(other), self.figure(other, doubts)),
                Operand::Number(number) => (None, Estimate::exactly(*number)),
            },
        };
        let row =
            |plan: &Plan, estimate| TableRow::new(sentence::figure_label(plan), estimate, plan);
        let alone = Plan {
            versus: None,
            ..plan.clone()
        };
        answer.rows = [row(&alone, estimate)]
            .into_iter()
            .chain(other.map(|other| row(other, other_estimate)))
            .collect();
        answer.pending.lines = None;
        answer.columns.clear();

        let is_blank = [estimate, other_estimate].iter().any(|estimate| {
            estimate.shown.is_none_or(|shown| shown == 0.0) && !estimate.is_exact()
        });
        let truth = match plan.versus {
            Some(Versus::Is(ref comparison)) => {
                Some(estimate.compare(comparison.sign, other_estimate))
            }
            Some(Versus::Margin(_, sign, number)) => {
                Some((estimate - other_estimate).compare(sign, Estimate::exactly(number)))
            }
            _ => None,
        };
        let estimate = match truth {
            Some(truth) => {
                (answer.shape, answer.value) = (Shape::YesNo, truth.is_shown().into());
                if truth == Truth::Maybe || estimate.is_none() || other_estimate.is_none() {
                    Estimate::UNKNOWN
                } else {
                    Estimate::of_truth(truth)
                }
            }
            None => {
                (answer.shape, answer.value) = (
                    Shape::Count,
                    Figure((estimate - other_estimate).shown).into(),
                );
                estimate - other_estimate
            }
        };
        Draft {
            answer,
            estimate,
            is_blank: is_blank || estimate.shown.is_none(),
        }
    }
}

/// What an answer of many figures comes to. It is exact if they all are, and bounded as they all are.
pub(super) struct Overall {
    estimate: Estimate,
    is_blank: bool,
}

impl Overall {
    pub(super) fn of(figures: impl IntoIterator<Item = Estimate>) -> Overall {
        let mut overall = Overall {
            estimate: Estimate::exactly(1.0),
            is_blank: true,
        };
        figures.into_iter().for_each(|figure| overall.add(figure));
        overall
    }

    pub(super) fn add(&mut self, figure: Estimate) {
        self.is_blank &= (figure.shown).is_none_or(|shown| shown == 0.0 && !figure.is_exact());
        if !figure.is_exact() {
            let shown = figure.shown.unwrap_or(figure.low);
            self.estimate.low -= f64::from(figure.low < shown || shown.is_infinite());
            self.estimate.high += f64::from(figure.high > shown);
        }
    }

    pub(super) fn draft(self, answer: Answer) -> Draft {
        Draft {
            answer,
            estimate: self.estimate,
            is_blank: self.is_blank,
        }
    }
}
