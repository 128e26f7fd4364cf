//! English to a stage of a query. Words become tokens, tokens become tags by longest match, and the tags are composed.
//! Every word must be used: one that is not sends the question to the passages, or has it declined by name.

mod asides;
mod calendar;
mod clause;
mod compose;
mod lookup;
mod sketch;
mod tag;
mod thing;
mod token;
mod vocabulary;

pub(crate) use lookup::synonyms;

use super::Lexicon;
use super::stage::Stage;
use crate::plan::{Field, Filter, Subject};
use tag::Tag;

pub(super) const MISFIT: &str =
    "pressbox cannot put those conditions together; try the field syntax.";

pub(super) struct Reading {
    /// What is asked, or why that is not known.
    pub stage: Result<Stage, String>,
    /// The same words as a search of the prose.
    pub fallback: Option<Stage>,
    pub notes: Vec<String>,
}

/// `given` are the filters that stood among the words in the field syntax.
pub(super) fn understand(text: &str, given: Vec<Filter>, lexicon: &dyn Lexicon) -> Reading {
    let mut notes = Vec::new();
    let tagged = tag::tag(&token::tokens(text), lexicon, &mut notes);
    let lookup = || lookup::query(&tagged, &given);
    let asks_origin = tagged.windows(3).any(|three| {
        matches!(
            (&three[0].tag, &three[2].tag),
            (Tag::Field(Field::Manager | Field::Referee), Tag::Name(..))
        ) && three[1].typed == "from"
    });
    let lacking = tagged.iter().find_map(|span| {
        if let Tag::Lacking(topic) = span.tag {
            Some(topic)
        } else {
            None
        }
    });
    if let Some(topic) = lacking.or(asks_origin.then_some("where managers or referees come from")) {
        return Reading {
            stage: Err(format!(
                "Match reports do not hold {topic}, so pressbox cannot say."
            )),
            fallback: None,
            notes,
        };
    }
    let unknown: Vec<&str> = tagged
        .iter()
        .filter(|span| matches!(span.tag, Tag::Unknown | Tag::Phrase))
        .map(|span| span.typed.as_str())
        .collect();
    let is_lookup = !unknown.is_empty()
        || tagged
            .iter()
            .any(|span| span.tag == Tag::Cue(vocabulary::Cue::Why));
    // In a long question, one odd word is more likely a slip than the point of it.
    let is_long = !unknown.is_empty()
        && lookup().is_some_and(|query| {
            query.filter.parts().len() + query.prefer.len() >= unknown.len() + 3
        });
    let in_reports = |word: &&str| {
        word.contains(' ')
            || lexicon.in_text(&crate::names::fold(word))
            || synonyms(word).iter().any(|other| lexicon.in_text(other))
    };
    if !unknown.is_empty() && !unknown.iter().any(in_reports) && !is_long {
        let words = unknown
            .iter()
            .map(|word| format!("\"{word}\""))
            .collect::<Vec<_>>()
            .join(" or ");
        let reason = format!(
            "pressbox does not know {words} as a name or a football word, and no report uses it; check the spelling, or leave it out."
        );
        return Reading {
            stage: Err(reason),
            fallback: None,
            notes,
        };
    }
    if is_lookup {
        notes.retain(|note| note.starts_with("Read \""));
        return Reading {
            stage: lookup()
                .map(Stage::from)
                .ok_or_else(|| "There are no words to look for.".into()),
            fallback: None,
            notes,
        };
    }
    let fallback = lookup().map(Stage::from);
    let query = asides::settle(tagged, &mut notes).and_then(|mut tags| {
        tags.extend(given.into_iter().map(Tag::Given));
        compose::compose(tags, lexicon, &mut notes)
    });
    Reading {
        stage: query.map(Stage::from),
        fallback,
        notes,
    }
}

/// Words that are joined to others by OR or NOT, as a filter.
pub(super) fn filter(
    text: &str,
    lexicon: &dyn Lexicon,
    notes: &mut Vec<String>,
) -> Result<Filter, String> {
    let mut understood = understand(text, Vec::new(), lexicon);
    notes.append(&mut understood.notes);
    let stage = understood.stage?;
    let goals = (stage.subject == Some(Subject::Goals))
        .then(|| Filter::kinds([crate::model::Kind::Goal, crate::model::Kind::OwnGoal]));
    Ok(Filter::and(
        goals.into_iter().chain(stage.filters).chain(stage.prefer),
    ))
}
