//! What the engine found, as an `Answer`: a sentence, a value, the evidence and the caveats.

mod asking;
mod box_scores;
mod brief;
mod by_id;
mod caveats;
mod claims;
mod drill;
mod facets;
mod figures;
mod goalless;
mod highlight;
mod lexicon;
mod lines;
mod lists;
mod might_fit;
mod names;
mod notes;
mod offers;
mod passages;
mod pending;
mod people;
mod profile;
mod proof;
mod reply;
mod reports;
mod rules;
mod rulings;
mod sentence;
mod suggest;
mod tables;
mod team_figures;
mod understood;
mod verdicts;
pub mod wording;
mod writing;

pub use brief::{Brief, BriefRequest, NoBrief, Since};
pub use by_id::{HeldReport, best_copy_first};
pub use facets::Choice;
pub use highlight::Highlighter;
pub use lines::Queries;
use names::{Resolution, Unresolved};
pub use notes::{Note, Notes};
pub use pending::List;
use pressbox_core::model::Status;
use pressbox_core::plan::{Field, Filter, Output, Part, Plan};
pub use reply::Answer;
pub use reply::{Candidate, Certainty, Cited, Figure, Passage, Shape, TableRow};
pub use sentence::describe;
pub use understood::Condition;
pub use writing::ListedReport;

use crate::engine::{Doubts, Engine, Estimate, Row};
use crate::error::Result;

/// Which of an answer's rows to list.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    pub skip: usize,
    pub limit: usize,
}

impl Page {
    /// A limit of 0 lists all.
    pub fn first(limit: usize) -> Page {
        let limit = if limit == 0 { usize::MAX } else { limit };
        Page { skip: 0, limit }
    }

    fn end(self) -> usize {
        self.skip.saturating_add(self.limit)
    }
}

/// An answer before its caveats and its sentence.
struct Draft {
    answer: Answer,
    /// What the answer comes to as a number: its figure, or how many things it lists. The
    /// answer's `exact` and `bound` are this estimate's.
    estimate: Estimate,
    /// The reports show nothing that was asked for.
    is_blank: bool,
}

impl Draft {
    fn new(answer: Answer, estimate: Estimate) -> Draft {
        let is_blank = estimate.shown.is_none_or(|shown| shown == 0.0);
        Draft {
            answer,
            estimate,
            is_blank,
        }
    }
}

impl Engine<'_> {
    pub fn answer(&self, mut plan: Plan, page: Page) -> Result<Answer> {
        let mut changes = Notes::default();
        if let Err(reason) = team_figures::keep_apart(&mut plan, &mut changes) {
            return Ok(Answer::new(Shape::Declined, reason));
        }
        let mut resolution = Resolution::default();
        let mut answer = match (self.resolve_names(&mut plan, &mut resolution), &plan.output) {
            (Err(Unresolved::Nobody(reason)), _) => Answer::new(Shape::Declined, reason),
            (Err(Unresolved::Several(text, mut candidates)), _) => {
                let total = candidates.len();
                candidates.truncate(page.limit.max(20));
                Answer {
                    total,
                    candidates,
                    ..Answer::new(Shape::Ambiguous, text)
                }
            }
            (Ok(()), _) if let Some(reason) = self.unknown_source(&plan.rows.filter) => {
                Answer::new(Shape::Declined, reason)
            }
            (Ok(()), _) if plan.rows.subject.is_writing() => self.writing(&mut plan, page)?,
            (Ok(()), Output::Passages(_)) => self.passages(&mut plan, page)?,
            (Ok(()), _) if self.snapshot.is_without_matches() => Answer::new(
                Shape::Declined,
                "The archive holds no matches, so there is nothing to count.",
            ),
            (Ok(()), Output::Profile) => self.profile(&plan.rows, page)?,
            (Ok(()), _) if plan.also.is_some() => self.claim(&plan, page)?,
            (Ok(()), Output::Record) => self.record(&mut plan, page)?,
            (Ok(()), _) => self.best_answer(&plan, page)?,
        };

        answer.notes.lead_with(changes);
        answer.notes.lead_with(resolution.notes);
        if answer.shape != Shape::Ambiguous {
            answer.candidates = resolution.others;
        }

        // A search for a match finds it, though it had no result.
        let is_hidden =
            plan.output == Output::Matches && answer.total == 0 && answer.scope.undecided.count > 0;
        let fields = plan.rows.filter.fields();
        if is_hidden
            && fields
                .iter()
                .all(|&field| field != Field::Status && field.part() != Part::Outcome)
        {
            plan.rows = plan
                .rows
                .passing(Filter::is(Field::Status, Status::Finished as i64).negated());
            return self.answer(plan, page);
        }
        answer.lead_with_proofs(&plan);
        answer.plan.get_or_insert(plan);
        Ok(answer)
    }

    fn record(&self, plan: &mut Plan, page: Page) -> Result<Answer> {
        let left_out = self.leave_out_finals(&mut plan.rows);
        if left_out.is_some() && self.count_of(&plan.rows) == 0 {
            let reason = "Those matches were all at a tournament's finals, which are in no home or away record.";
            return Ok(Answer::new(Shape::Declined, reason));
        }
        let mut answer = self.best_answer(plan, page)?;
        answer.notes.extend(left_out);
        Ok(answer)
    }

    fn best_answer(&self, plan: &Plan, page: Page) -> Result<Answer> {
        let found = self.answer_from_rows(plan, page)?;
        Ok(self.better_by_totals(plan, &found, page)?.unwrap_or(found))
    }

    /// Every answer but a profile or a search of the text: rows, a draft, its caveats, its sentence.
    fn answer_from_rows(&self, plan: &Plan, page: Page) -> Result<Answer> {
        let rows: Vec<Row> = self.select(&plan.rows, &plan.output);
        let mut doubts = Doubts::default();
        doubts.add_rows(&rows);
        let shootouts = self.shootout_note(plan, &rows);
        let rules = self.rules_notes(plan, &rows);
        let spelt_out = self.as_spoken(plan, &rows)?;
        let found = self.found(plan, &spelt_out, &rows)?;

        let has_only_goals = self.has_only_goals_of_shots(plan, &rows);
        let unsure = (!rows.iter().any(Row::is_shown)).then(|| rows.clone());
        let mut draft = match &plan.output {
            Output::Table(table) => self.table(plan, table, rows, &mut doubts, page)?,
            Output::Figures(measures) => self.figures(plan, measures, &rows, &mut doubts, page)?,
            Output::Values(field) => self.names(plan, *field, rows, &mut doubts, page)?,
            _ => self.list(plan, &rows, &mut doubts, page)?,
        };
        if rules.contains(&Note::PartOfSeason) && plan.table().is_none() {
            draft.estimate.high = f64::INFINITY;
        }
        draft.is_blank |= has_only_goals && !draft.estimate.is_exact();
        let draft = self.set_against(plan, draft, &mut doubts);

        let is_blank = draft.is_blank;
        let mut answer = self.with_caveats(plan, draft, &doubts);
        if goalless::would_change(plan, &answer) {
            answer = if is_blank {
                goalless::declined(&answer)
            } else {
                goalless::doubted(plan, answer)
            };
        }
        if answer.sole_match().is_none() {
            answer.notes.extend(self.ruling_notes(plan, answer.scope));
        }
        if answer.shape != Shape::Declined {
            answer.notes.extend(rules);
            answer.notes.extend(shootouts);
            answer.notes.extend(caveats::selection_note(plan));
            answer.facts = match self.lacking(plan, answer.scope) {
                Some(lack) => vec![sentence::Fact::plain(&lack)],
                None => self.facts(plan, &spelt_out, &answer, &found, page)?,
            };
            answer.text = sentence::text(&answer);
        } else if let Some(unsure) = unsure {
            self.cite_what_might_fit(&mut answer, &unsure)?;
        }
        Ok(answer)
    }
}
