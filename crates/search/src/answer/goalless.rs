//! A table of goals has no row for a 0-0, so its matches are no fair sample of results.

use pressbox_core::plan::{Amount, Field, Filter, Level, Measure, Output, Plan, Verdict};

use super::{Answer, Note, Shape};
use crate::engine::Bound;

/// What a field holds for either side of a 0-0, if the score decides it.
fn when_goalless(field: Field) -> Option<i64> {
    use Field::*;
    match field {
        Score | Goals | Scored | Conceded | Margin | BothScored => Some(0),
        Result => Some(Verdict::Drawn as i64),
        Points => Some(1),
        Dropped => Some(2),
        _ => None,
    }
}

/// Whether a 0-0 passes. `None` where that depends on more than its score.
fn passes(filter: &Filter) -> Option<bool> {
    let decided_by = |parts: &[Filter], decisive: bool| {
        let each: Vec<Option<bool>> = parts.iter().map(passes).collect();
        match each.contains(&Some(decisive)) {
            true => Some(decisive),
            false => (!each.contains(&None)).then_some(!decisive),
        }
    };
    match filter {
        Filter::And(parts) => decided_by(parts, false),
        Filter::Or(parts) => decided_by(parts, true),
        Filter::Not(inner) => passes(inner).map(|passes| !passes),
        Filter::Among(field, spans) => {
            when_goalless(*field).map(|value| spans.iter().any(|span| span.holds(value)))
        }
        _ => None,
    }
}

/// Whether it asks about the score, in a way that a 0-0 may pass.
fn seeks(filter: &Filter) -> bool {
    let is_of_score = |field| when_goalless(field).is_some();
    filter.fields().into_iter().any(is_of_score) && passes(filter) != Some(false)
}

fn is_changed(measure: &Measure) -> bool {
    let by_term = |term: &Measure| match term {
        Measure::Sum(Amount::Field(field)) => when_goalless(*field).is_some_and(|value| value > 0),
        Measure::Sum(Amount::Passing(filter)) | Measure::Where(_, filter) => seeks(filter),
        Measure::Least(Amount::Field(field)) => when_goalless(*field).is_some(),
        _ => matches!(term, Measure::Run(..)),
    };
    measure.has_rate() || measure.terms().into_iter().any(by_term)
}

/// Whether the answer may rest on the lack of such matches. A plain count or list is of the archive's, as ever.
pub(super) fn would_change(plan: &Plan, answer: &Answer) -> bool {
    let filter = &plan.rows.filter;
    let is_open = answer.scope.only_for_goals > 0
        && answer.shape != Shape::Declined
        && plan.rows.subject.level() <= Level::Side
        && passes(filter) != Some(false)
        && !filter.fields().contains(&Field::Match);
    is_open
        && match &plan.output {
            Output::YesNo => seeks(filter) && answer.total == 0,
            _ if seeks(filter) => true,
            Output::Record => true,
            Output::Figures(measures) => measures.iter().any(is_changed),
            Output::Table(table) => {
                table.measures().iter().any(is_changed)
                    || table
                        .all_keys()
                        .into_iter()
                        .any(|key| when_goalless(key).is_some())
            }
            _ => false,
        }
}

pub(super) fn declined(answer: &Answer) -> Answer {
    let reason = format!(
        "The reports cannot say. {}",
        Note::NoGoalless(answer.scope.only_for_goals)
    );
    Answer {
        scope: answer.scope,
        ..Answer::new(Shape::Declined, reason)
    }
}

pub(super) fn doubted(plan: &Plan, mut answer: Answer) -> Answer {
    let is_count =
        plan.output == Output::Matches || plan.output == Output::Figures(vec![Measure::COUNT]);
    let can_only_grow = is_count
        && plan.versus.is_none()
        && plan
            .rows
            .stages()
            .iter()
            .all(|stage| stage.window.is_none())
        && (answer.exact || answer.bound == Some(Bound::AtLeast));
    (answer.exact, answer.bound) = (false, can_only_grow.then_some(Bound::AtLeast));
    answer.unbound_lines();
    answer
        .notes
        .push(Note::NoGoalless(answer.scope.only_for_goals));
    answer
}
