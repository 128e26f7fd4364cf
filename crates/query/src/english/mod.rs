//! English to a plan.
//!
//! ```text
//! text ─▶ tokens ─▶ lattice ─▶ chart ─▶ whole derivations ─▶ checked plans ─▶ ranked ─▶ an answer, a choice or a decline
//! ```
//!
//! Only a derivation of every token counts, and only a plan that uses all of its derivation.

mod action;
mod chart;
mod clause;
#[cfg(test)]
mod corpus;
mod declining;

mod follow;
mod lattice;

mod lookup;
mod lower;
mod meaning;
mod memory;
mod names;
mod reading;
mod rules;
mod senses;
mod spelling;
mod synonyms;
mod token;
#[cfg(test)]
mod training;
mod turning;
mod vocabulary;
mod weights;
mod writing;

pub use follow::Turn;
use lattice::Lattice;
pub use lookup::Fallback;
use meaning::Mark;
use pressbox_core::model::Kind;
use pressbox_core::plan::{Field, Filter, Output, Subject};
use reading::Question;
pub use synonyms::synonyms;
pub(super) use writing::{each_word, search};

use super::{Lexicon, Understanding};

const MOST_WORDS: usize = 120;
/// A reading that scores within this of the best is as likely.
const CLOSE: f32 = 0.35;
pub(super) const MISFIT: &str =
    "pressbox cannot put those conditions together; try the field syntax.";

/// For `?`: the reading ends unless this holds.
fn only_if(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// Whether a folded word has a meaning of its own in questions.
pub fn is_question_word(word: &str) -> bool {
    vocabulary::has_word(word)
}

/// `given` are the filters that stood among the words in the field syntax.
pub(super) fn understand(
    text: &str,
    given: &[Filter],
    earlier: Option<&Turn>,
    lexicon: &dyn Lexicon,
) -> Understanding {
    let lexicon = &memory::Memory::of(lexicon);
    let tokens = token::tokens(text);
    if tokens.len() > MOST_WORDS {
        return Understanding::of(Err(format!(
            "A question may have {MOST_WORDS} words; put a longer passage in double quotes, or ask in parts."
        )));
    }
    if let Some(understood) = writing::understand(text, given, lexicon) {
        return understood;
    }
    let lattice = Lattice::of(tokens, lexicon);
    let question = Question {
        lattice: &lattice,
        given,
        earlier,
        lexicon,
    };
    let mut readings = question.readings();
    let is_lacking = declining::names_what_is_lacking(&lattice);
    readings.retain(|reading| reading.score > question.doubt() && !is_lacking);
    let Some((best, others)) = readings.split_first() else {
        return declining::decline(&question);
    };

    let mut notes = lattice.notes.clone();
    best.edge
        .each(&mut |edge| notes.extend(edge.note.clone().filter(|note| !notes.contains(note))));
    let is_failure = |part: &Filter| matches!(part, Filter::Among(Field::Outcome, outcomes) if outcomes.len() == 3);
    if best.plan.rows.conditions().any(is_failure) {
        notes.push("A missed penalty includes one that was saved or hit the woodwork.".into());
    }
    let is_close = |other: &&reading::Reading| other.score > best.score - CLOSE;
    Understanding {
        rivals: others
            .iter()
            .take_while(is_close)
            .map(|other| other.plan.clone())
            .collect(),
        offers: question.other_way(best).into_iter().collect(),
        fallback: Some(Fallback::of(&lattice, given)),
        is_figure: declining::asks_figure(&lattice),
        is_all_time: best.clause.has(Mark::AllTime),

        guess: question.guess(best),
        sources: question.sources(&best.edge),
        notes,
        turn: Some(Turn::new(best.plan.clone(), best.clause.clone())),
        ..Understanding::of(Ok(best.plan.clone()))
    }
}

/// Words that are joined to others by OR or NOT, as a filter.
pub(super) fn filter(
    text: &str,
    lexicon: &dyn Lexicon,
    notes: &mut Vec<String>,
) -> Result<Filter, String> {
    let mut understood = understand(text, &[], None, lexicon);
    notes.append(&mut understood.notes);
    let plan = understood.plan?;
    only_if(plan.rows.within.is_none() && !plan.rows.subject.is_writing()).ok_or(MISFIT)?;
    let goals =
        (plan.rows.subject == Subject::Goals).then(|| Filter::kinds([Kind::Goal, Kind::OwnGoal]));
    let preferred = if let Output::Passages(ranking) = plan.output {
        ranking.prefer
    } else {
        Vec::new()
    };
    Ok(Filter::and(
        goals.into_iter().chain([plan.rows.filter]).chain(preferred),
    ))
}
