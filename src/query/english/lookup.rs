//! A question as a search of the prose: its teams and dates point at matches, and its other words rank sentences.

use std::sync::LazyLock;

use super::tag::{Tag, Tagged};
use super::vocabulary::Cue;
use crate::names::{fold, table_rows, words};
use crate::plan::{Field, Filter, Subject};
use crate::query::english::sketch::{Show, Sketch};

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
    let forms: Vec<String> = super::vocabulary::forms(&word)
        .chain(
            ["ed", "ing", "d"]
                .iter()
                .filter_map(|ending| Some(word.strip_suffix(ending)?.into())),
        )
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

pub(super) fn query(tagged: &[Tagged], given: &[Filter]) -> Option<Sketch> {
    let (mut text, mut prefer) = (Vec::new(), Vec::new());
    let is_calendar = |filter: &Filter| {
        filter.fields().iter().all(|field| {
            matches!(
                field,
                Field::Date
                    | Field::Year
                    | Field::Month
                    | Field::Day
                    | Field::Season
                    | Field::Score
            )
        })
    };
    for (at, span) in tagged.iter().enumerate() {
        match &span.tag {
            Tag::Phrase => text.push(span.typed.clone()),
            Tag::Name(name, fields) if fields[0] == Field::Team => {
                let is_at = at > 0 && tagged[at - 1].tag == Tag::Cue(Cue::At);
                prefer.push(Filter::or(name.split(" / ").map(|team| {
                    Filter::named(if is_at { Field::Home } else { Field::Team }, team)
                })));
            }
            Tag::Filter(Filter::Among(Field::Score, spans)) => {
                let (a, b) = (spans[0].low / 100, spans[0].low % 100);
                prefer.push(Filter::and([
                    Filter::is(Field::Scored, a),
                    Filter::is(Field::Conceded, b),
                ]));
            }
            Tag::Filter(filter) if is_calendar(filter) => prefer.push(filter.clone()),
            _ => text.extend(
                words(&span.typed)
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
    (!text.is_empty()).then(|| Sketch {
        prefer,
        ..Sketch::new(Subject::Matches, filter, Show::Passages)
    })
}
