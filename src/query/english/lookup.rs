//! A question as a search of the prose: its teams and dates point at matches, and its other words rank sentences.

use std::sync::LazyLock;

use super::sense::{Prep, Sense, Word};
use crate::names::{fold, table_rows, words};
use crate::plan::{Field, Filter, Output, Plan, Rows, Subject};

static SYNONYMS: LazyLock<Vec<Vec<&'static str>>> = LazyLock::new(|| {
    table_rows(include_str!("../../../data/synonyms.txt"))
        .map(|row| row.split(", ").collect())
        .collect()
});

const UNHELPFUL: &str = "a an and are as at be been but by did do does for from had has have he her him his how i in is it its me \
    many much name of off on or out s she show so than that the their them there they this to up v vs was wasnt didnt were what \
    when where which who whom whose why with about after before against get got go like really long time";

/// Other ways that reports say a word.
pub(crate) fn synonyms(word: &str) -> Vec<&'static str> {
    let word = fold(word);
    let forms: Vec<String> = super::vocabulary::stems(&word)
        .into_iter()
        .map(|(stem, _)| stem)
        .chain([word.clone()])
        .collect();
    let rows = SYNONYMS.iter().filter(|row| {
        row.iter()
            .any(|listed| forms.iter().any(|form| form == listed))
    });
    rows.flatten()
        .copied()
        .filter(|listed| *listed != word)
        .collect()
}

/// How many words and hints a search of the prose has.
pub(super) fn size(plan: &Plan) -> usize {
    let hints = if let Output::Passages(hints) = &plan.output {
        hints.len()
    } else {
        0
    };
    plan.rows.filter.parts().len() + hints
}

pub(super) fn plan(said: &[Word], given: &[Filter]) -> Option<Plan> {
    let (mut text, mut prefer) = (Vec::new(), Vec::new());
    let is_calendar = |filter: &Filter| {
        filter.fields().iter().all(|field| {
            matches!(
                field,
                Field::Date | Field::Year | Field::Month | Field::Day | Field::Season
            )
        })
    };
    for (at, word) in said.iter().enumerate() {
        match &word.sense {
            Sense::Quoted => text.push(word.typed.clone()),
            Sense::Name(names, fields) if fields[0] == Field::Team => {
                let is_at = at > 0 && said[at - 1].sense == Sense::Prep(Prep::At);
                prefer.push(Filter::or(names.iter().map(|team| {
                    Filter::named(if is_at { Field::Home } else { Field::Team }, team)
                })));
            }
            &Sense::Score([a, b]) => prefer.push(Filter::and([
                Filter::is(Field::Scored, a.into()),
                Filter::is(Field::Conceded, b.into()),
            ])),
            Sense::Filter(filter) if is_calendar(filter) => prefer.push(filter.clone()),
            _ => text.extend(
                words(&word.typed)
                    .map(|(_, word)| word)
                    .filter(|word| !UNHELPFUL.split(' ').any(|unhelpful| unhelpful == word)),
            ),
        }
    }
    let filter = Filter::and(
        text.iter()
            .map(|text| Filter::named(Field::Text, text))
            .chain(given.iter().cloned()),
    );
    (!text.is_empty()).then(|| {
        Plan::new(
            Rows::new(Subject::Matches, filter),
            Output::Passages(prefer),
        )
    })
}
