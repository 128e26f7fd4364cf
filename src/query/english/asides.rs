//! Words that mean nothing in one question and a great deal in the next: "all", "both", "only", "including", and
//! clauses about the layout. Each is dropped only where the question asks the same without it.

use super::tag::{Tag, Tagged};
use super::thing::{GOALS, Thing, bit};
use super::vocabulary::Cue;
use crate::model::Kind;
use crate::plan::Field;

/// The tags without their asides. A "both" that joins two conditions is moved to the end, for the composer.
pub(super) fn settle(mut tagged: Vec<Tagged>, notes: &mut Vec<String>) -> Result<Vec<Tag>, String> {
    drop_layout(&mut tagged, notes)?;
    let mut tags: Vec<Tag> = tagged.into_iter().map(|span| span.tag).collect();
    let says = |tags: &[Tag], cues: &[Cue]| cues.iter().any(|&cue| tags.contains(&Tag::Cue(cue)));
    let singles_out = says(&tags, &[Cue::Who, Cue::Which, Cue::Did])
        && !says(&tags, &[Cue::HowMany, Cue::HowOften])
        || tags.first() == Some(&Tag::Cue(Cue::Was))
        || matches!(
            tags.iter()
                .find(|tag| matches!(tag, Tag::Field(_) | Tag::Thing(_))),
            Some(Tag::Field(_))
        );
    let mut joins = false;
    for at in 0..tags.len() {
        let Tag::Cue(cue @ (Cue::All | Cue::Both | Cue::Only | Cue::Including)) = tags[at] else {
            continue;
        };
        tags[at] = Tag::Filler;
        let (before, after) = tags.split_at_mut(at);
        let next = after.iter_mut().find(|tag| {
            !matches!(
                tag,
                Tag::Filler | Tag::Cue(Cue::Of | Cue::In | Cue::Against)
            )
        });
        let has_verb = before
            .iter()
            .any(|tag| matches!(tag, Tag::Thing(_) | Tag::Cue(Cue::Score)));
        // "The goals of every match" only says which matches.
        let is_scope =
            before.last() == Some(&Tag::Cue(Cue::Of)) || says(before, &[Cue::Most, Cue::Least]);
        match (cue, next) {
            (Cue::Including, _) => drop_included(before, after)?,
            (Cue::Both, Some(teams @ Tag::Field(Field::Team))) if !singles_out => {
                *teams = Tag::Filler
            }
            _ if !singles_out => {}
            (Cue::Only, _) => {
                return Err(
                    "pressbox can find what happened, but not that nothing else did.".into(),
                );
            }
            (Cue::All, Some(Tag::Field(Field::Match))) if has_verb && !is_scope => {
                return Err(
                    "For what happened in every match, use every(...) in the field syntax.".into(),
                );
            }
            (Cue::Both, Some(Tag::Name(..) | Tag::Filter(_))) => joins = true,
            (Cue::Both, Some(Tag::Field(_))) if has_verb => {
                return Err(
                    "pressbox cannot tell which two are meant by \"both\"; name them.".into(),
                );
            }
            _ => {}
        }
    }
    tags.extend(joins.then_some(Tag::Cue(Cue::Both)));
    Ok(tags)
}

/// "Goals including penalties" are goals. What would not be counted anyway cannot be added this way.
fn drop_included(before: &[Tag], after: &mut [Tag]) -> Result<(), String> {
    let is_personal = before.iter().chain(&*after).any(|tag| match tag {
        Tag::Name(_, fields) => fields[0] == Field::Player,
        tag => matches!(tag, Tag::Cue(Cue::Who) | Tag::Field(Field::Player)),
    });
    let apart = bit(Kind::ShootoutKick)
        | bit(Kind::DisallowedGoal)
        | if is_personal { bit(Kind::OwnGoal) } else { 0 };
    let is_counted = |item: &Tag| {
        let is_rival = |earlier: &Tag| match (earlier, item) {
            (Tag::Filter(a), Tag::Filter(b)) => a.fields().first() == b.fields().first(),
            (Tag::Name(_, a), Tag::Name(_, b)) => a[0] == b[0],
            _ => false,
        };
        match item {
            Tag::Thing(thing) => before.iter().any(|earlier| match earlier {
                Tag::Thing(whole) => {
                    whole.kinds & thing.kinds & !apart != 0 && whole.filters.is_empty()
                }
                _ => false,
            }),
            _ => !before.iter().any(is_rival),
        }
    };
    let mut last: Option<Tag> = None;
    for tag in after {
        let carries_on = match (&last, &*tag) {
            (_, Tag::Filler | Tag::Cue(Cue::And | Cue::Or)) | (None, Tag::Cue(Cue::In)) => true,
            (None | Some(Tag::Cue(_)), Tag::Thing(_) | Tag::Filter(_) | Tag::Name(..)) => true,
            (last, tag) => matches!((last, tag), (Some(Tag::Thing(_)), Tag::Thing(_))),
        };
        if !carries_on {
            break;
        }
        if !is_counted(tag) {
            return Err(
                "pressbox counts that apart from the rest; ask for each, or join them with \"or\"."
                    .into(),
            );
        }
        last = Some(std::mem::replace(tag, Tag::Filler))
            .filter(|tag| *tag != Tag::Filler)
            .or(last);
    }
    Ok(())
}

/// Leaves out the columns that a closing clause asks for or sorts by, and keeps any condition that follows them.
fn drop_layout(tagged: &mut Vec<Tagged>, notes: &mut Vec<String>) -> Result<(), String> {
    let tags: Vec<Tag> = tagged.iter().map(|span| span.tag.clone()).collect();
    let is_opener = |tag: &Tag| matches!(tag, Tag::Cue(Cue::Sorted | Cue::Columns));
    let Some(start) = tags.iter().position(is_opener) else {
        return Ok(());
    };
    if start == 0 {
        tagged[0].tag = Tag::Filler;
        return drop_layout(tagged, notes);
    }
    let (question, clause) = tags.split_at(start);
    let sorts = clause[0] == Tag::Cue(Cue::Sorted);
    let is_column = |tag: &Tag| match tag {
        Tag::Field(_) | Tag::Cue(Cue::Total | Cue::HowMany | Cue::Results | Cue::Score) => true,
        Tag::Thing(Thing { kinds, filters, .. })
            if !sorts && kinds & GOALS == GOALS && filters.is_empty() =>
        {
            true
        }
        Tag::Thing(_) | Tag::Name(..) => question.contains(tag),
        tag => is_opener(tag),
    };
    let is_link = |tag: &Tag| {
        matches!(tag, Tag::Filler | Tag::Cue(Cue::And | Cue::Of | Cue::By))
            || sorts && *tag == Tag::Cue(Cue::Most)
    };
    let run = clause
        .iter()
        .take_while(|tag| is_column(tag) || is_link(tag))
        .count();
    let end = if run == clause.len() {
        run
    } else {
        clause[..run]
            .iter()
            .rposition(is_column)
            .map_or(1, |at| at + 1)
    };
    let adds_thing = matches!(clause.get(run), Some(Tag::Thing(_)));
    if adds_thing && !sorts {
        return Err("The question asks for two different things; ask for one at a time.".into());
    }
    // "Teams sorted by goals" is a table of goals.
    if adds_thing {
        tagged.splice(
            start..start + run,
            [Cue::And, Cue::HowMany].map(|cue| Tagged {
                tag: Tag::Cue(cue),
                typed: String::new(),
            }),
        );
    } else {
        let words = tagged[start..start + end]
            .iter()
            .map(|span| span.typed.as_str())
            .filter(|words| !words.is_empty());
        notes.push(format!(
            "Left out \"{}\": pressbox chooses the columns and the order itself.",
            words.collect::<Vec<_>>().join(" ")
        ));
        tagged.drain(start..start + end);
    }
    // What is left may have another such clause.
    drop_layout(tagged, notes)
}
