//! A question with no reading: a search of the text, or the reason why not and the nearest that can be asked.

use std::ops::Range;

use pressbox_core::names::fold;
use pressbox_core::plan::{Field, Plan};

use super::follow::{Turn, refers};
use super::lattice::Lattice;
use super::meaning::{Ask, Category, Meaning, Quantity};
use super::reading::Question;
use super::{lookup, synonyms};
use crate::Understanding;

/// Each is another reading of the whole question.
const MOST_OMISSIONS: usize = 12;
const MOST_OFFERS: usize = 2;

fn has(lattice: &Lattice, fits: impl Fn(Category, &Meaning) -> bool) -> bool {
    lattice
        .stretches()
        .iter()
        .any(|(_, senses)| senses.iter().any(|edge| fits(edge.category, &edge.meaning)))
}

pub(super) fn asks_figure(lattice: &Lattice) -> bool {
    has(lattice, |category, meaning| match meaning {
        Meaning::Quantity(Quantity::Rank(_, _, scale)) => *scale == super::meaning::Scale::Count,
        Meaning::Quantity(quantity) => *quantity == Quantity::Asked,
        Meaning::Clause(clause) => {
            clause.rate.is_some()
                || clause.run.is_some() && category == Category::Noun
                || !clause.quantities.is_empty()
        }
        _ => category == Category::Percent,
    })
}

fn quoted(words: &[String]) -> String {
    words
        .iter()
        .map(|word| format!("\"{word}\""))
        .collect::<Vec<_>>()
        .join(" or ")
}

/// "The man of the match" is an award, though "the tallest man of the match" is a player.
pub(super) fn names_what_is_lacking(lattice: &Lattice) -> bool {
    const SMALL: [&str; 9] = ["", "the", "was", "is", "named", "won", "many", "most", "as"];
    let stands_alone =
        |start: usize| SMALL.contains(&&*fold(&lattice.typed(start.saturating_sub(1)..start)));
    lattice.stretches().into_iter().any(|(words, senses)| {
        words.len() > 2
            && senses.iter().all(|edge| edge.category == Category::Lacking)
            && stands_alone(words.start)
    })
}

/// The readings that leave out the least, each with the words that it leaves out.
fn nearest(question: &Question) -> Vec<(Vec<String>, Plan)> {
    let lattice = question.lattice;
    let stretches = lattice.stretches();
    let is_foreign = |senses: &[&super::chart::Edge]| {
        senses
            .iter()
            .all(|edge| matches!(edge.category, Category::Lacking | Category::Particle))
    };
    let foreign: Vec<Range<usize>> = stretches
        .iter()
        .filter(|(_, senses)| is_foreign(senses))
        .map(|(range, _)| range.clone())
        .collect();
    let mut omissions: Vec<Vec<Range<usize>>> = match foreign.is_empty() {
        true => stretches
            .iter()
            .rev()
            .filter(|(_, senses)| senses.iter().all(|edge| edge.category != Category::Name))
            .map(|(range, _)| vec![range.clone()])
            .collect(),
        // "In the rain" goes with its preposition.
        false => vec![
            foreign.clone(),
            foreign
                .iter()
                .map(|range| range.start.saturating_sub(1)..range.end)
                .collect(),
        ],
    };
    omissions.truncate(if lattice.tokens.len() > 30 {
        2
    } else {
        MOST_OMISSIONS
    });

    let mut found: Vec<(f32, Vec<String>, Plan)> = Vec::new();
    for omitted in omissions {
        let shorter = lattice.without(&omitted);
        let shorter = Question {
            lattice: &shorter,
            ..*question
        };
        let best = shorter
            .readings()
            .into_iter()
            .next()
            .filter(|best| best.score > shorter.doubt());
        if let Some(best) = best.filter(|best| found.iter().all(|(.., known)| *known != best.plan))
        {
            found.push((
                best.score,
                omitted
                    .into_iter()
                    .map(|range| lattice.typed(range))
                    .collect(),
                best.plan,
            ));
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found
        .into_iter()
        .take(MOST_OFFERS)
        .map(|(_, words, offer)| (words, offer))
        .collect()
}

pub(super) fn decline(question: &Question) -> Understanding {
    let Question {
        lattice, lexicon, ..
    } = *question;
    let search = lookup::plan(lattice, question.given, lexicon);
    let unknown: Vec<String> = lattice
        .unknown()
        .into_iter()
        .map(|at| lattice.typed(at..at + 1))
        .collect();
    let lacking = lattice
        .stretches()
        .into_iter()
        .find_map(|(_, senses)| match senses[..] {
            [edge]
                if edge.category == Category::Lacking
                    && let Meaning::Word(topic) = edge.meaning =>
            {
                Some(topic)
            }
            _ => None,
        });
    let is_written = |word: &String| {
        lexicon.in_text(&fold(word)) || synonyms(word).iter().any(|other| lexicon.in_text(other))
    };
    let (is_figure, is_written) = (asks_figure(lattice), unknown.iter().any(is_written));
    // In a long question, one odd word is more likely a slip than the point of it.
    let size = search.as_ref().map_or(0, lookup::size);
    let is_spoken = search
        .as_ref()
        .is_some_and(|plan| plan.rows.filter.fields().contains(&Field::Speaker));
    let asks_why = has(
        lattice,
        |_, meaning| matches!(meaning, Meaning::Clause(clause) if clause.ask == Some(Ask::Why)),
    );
    let has_quotes = has(lattice, |category, _| category == Category::Quoted);
    let is_search = lacking.is_none()
        && !is_figure
        && (is_written
            || !unknown.is_empty() && size >= unknown.len() + 3
            || has_quotes && unknown.is_empty());
    if asks_why || is_spoken || is_search {
        let plan = search.ok_or_else(|| "There are no words to look for.".into());
        return Understanding {
            notes: lattice.notes.clone(),
            ..Understanding::of(plan)
        };
    }

    let (omitted, offers): (Vec<Vec<String>>, Vec<Plan>) = nearest(question).into_iter().unzip();
    let leans = question.earlier.is_none()
        && lattice
            .stretches()
            .first()
            .is_some_and(|(_, senses)| senses.iter().any(|edge| edge.category == Category::Again))
        || question.earlier.is_none()
            && has(
                lattice,
                |_, meaning| matches!(meaning, Meaning::Clause(clause) if refers(clause)),
            )
            && !has(lattice, |category, _| category == Category::Name);

    let follows_decline = question.earlier.is_some_and(Turn::is_lost)
        && !Question {
            earlier: None,
            ..*question
        }
        .readings()
        .is_empty();
    let reason = match (lacking, omitted.first()) {
        (Some(topic), _) => format!("Match reports do not hold {topic} as a figure, so pressbox cannot count that."),
        _ if is_written => format!("pressbox cannot count by {}, which reports give only in words.", quoted(&unknown)),
        _ if !unknown.is_empty() => format!(
            "pressbox does not know {} as a name or a football word, and no report uses it; check the spelling, or leave it out.",
            quoted(&unknown)
        ),
        _ if follows_decline => "That may follow the last question, which was declined. Say whom and when it is about, or ask it again for the whole archive.".into(),
        _ if leans => "That seems to follow an earlier question, and there is none. Say whom and what it is about.".into(),
        (_, Some(words)) => format!("pressbox cannot tell what {} means in this question, and will not guess.", quoted(words)),
        _ => "pressbox knows these words, but cannot tell what they ask together. Try a shorter question, or the field syntax.".into(),
    };
    // Keywords that do not fit together may still be a sentence's.
    let is_question = has(lattice, |category, _| {
        matches!(
            category,
            Category::Pronoun
                | Category::Which
                | Category::Do
                | Category::Be
                | Category::Have
                | Category::Number
                | Category::Preposition
        )
    });
    Understanding {
        fallback: (search.is_some() && (unknown.is_empty() || is_written || size > 3))
            .then(|| lookup::Fallback::of(lattice, question.given)),
        is_figure: is_figure || is_question || lacking.is_some() || !unknown.is_empty(),
        offers,
        notes: lattice.notes.clone(),
        // A slip is typed again. After any other decline, a follow-up would miss what that question added.
        turn: match question.earlier {
            earlier if unknown.len() == lattice.tokens.len() => earlier.cloned(),
            Some(_) if follows_decline => None,
            earlier => Some(Turn::lost(earlier)),
        },
        ..Understanding::of(Err(reason))
    }
}
