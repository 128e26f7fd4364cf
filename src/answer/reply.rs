//! An answer, and its JSON. Programs depend on these names: add, but never rename or remove.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::Scope;
use crate::model::{Event, Match, Origin, Outline, keywords};
use crate::query::Query;

keywords!(Shape {
    Events = "events",
    Matches = "matches",
    Names = "names",
    Count = "count",
    Table = "table",
    YesNo = "yes_no",
    Profile = "profile",
    Passages = "passages",
    Ambiguous = "ambiguous",
    Declined = "declined",
});

keywords!(Bound { AtLeast = "at_least", AtMost = "at_most" });

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Candidate {
    pub name: String,
    pub teams: Vec<String>,
    pub years: Vec<i64>,
    pub query: String,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct TableRow {
    pub label: String,
    pub value: i64,
    /// Lists what the row counts.
    pub query: String,
    /// The part of a profile that the row is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub(crate) struct Passage {
    pub origin: Origin,
    pub quote: String,
    pub game: Option<Arc<Outline>>,
}

/// An event, and its place in its match.
#[derive(Clone, Debug)]
pub(crate) struct Cited {
    pub game: Arc<Outline>,
    pub place: usize,
    pub event: Event,
}

/// The answer to a search or a question.
#[derive(Clone, Debug)]
pub struct Answer {
    pub(crate) question: String,
    pub(crate) query: Option<Query>,
    pub(crate) shape: Shape,
    pub(crate) text: String,
    pub(crate) value: Value,
    pub(crate) exact: bool,
    pub(crate) bound: Option<Bound>,
    pub(crate) scope: Scope,
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) notes: Vec<String>,
    pub(crate) total: usize,
    /// How many events or matches stand behind the answer, of which a page is held here.
    pub(crate) behind: usize,
    pub(crate) events: Vec<Cited>,
    pub(crate) matches: Vec<Arc<Match>>,
    pub(crate) rows: Vec<TableRow>,
    pub(crate) passages: Vec<Passage>,
}

impl Answer {
    pub(super) fn new(shape: Shape, text: impl Into<String>) -> Answer {
        Answer {
            question: String::new(),
            query: None,
            shape,
            text: text.into(),
            value: Value::Null,
            exact: !matches!(shape, Shape::Declined | Shape::Ambiguous | Shape::Passages),
            bound: None,
            scope: Scope::default(),
            candidates: Vec::new(),
            notes: Vec::new(),
            total: 0,
            behind: 0,
            events: Vec::new(),
            matches: Vec::new(),
            rows: Vec::new(),
            passages: Vec::new(),
        }
    }

    /// The answer in one sentence.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How the question was understood, in the field syntax. Asked in turn, it gives the same answer.
    pub fn reading(&self) -> String {
        self.query
            .as_ref()
            .map_or_else(|| self.question.clone(), Query::to_string)
    }

    /// False if nothing was found, or the question was ambiguous or declined. A count of 0 and a "no" are answers.
    pub fn is_answered(&self) -> bool {
        match self.shape {
            Shape::Count | Shape::YesNo | Shape::Profile => true,
            Shape::Ambiguous | Shape::Declined => false,
            _ => self.total > 0,
        }
    }

    /// False where the reports cover too little for this to be the whole truth.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// The whole answer as one line of JSON, as `pressbox search --format json` prints it.
    pub fn to_json(&self) -> String {
        self.json().to_string()
    }

    pub(crate) fn json(&self) -> Value {
        let passage = |passage: &Passage| {
            let origin = &passage.origin;
            json!({"source": origin.source, "record": origin.record, "quote": passage.quote, "match": passage.game.as_ref().map(|game| game.brief_json())})
        };
        let game = |game: &Arc<Match>| {
            if self.sole_match().is_some() {
                game.whole_json()
            } else {
                game.summary_json()
            }
        };
        json!({
            "question": self.question,
            "reading": self.reading(),
            "type": self.shape,
            "text": self.text,
            "value": self.value,
            "exact": self.exact,
            "bound": self.bound,
            "coverage": {"covered": self.scope.covered, "total": self.scope.total},
            "candidates": self.candidates,
            "notes": self.notes,
            "total": self.total,
            "events": self.events.iter().map(|cited| cited.game.lone_event_json(cited.place, &cited.event)).collect::<Vec<_>>(),
            "matches": self.matches.iter().map(game).collect::<Vec<_>>(),
            "rows": self.rows,
            "passages": self.passages.iter().map(passage).collect::<Vec<_>>(),
        })
    }

    /// The match, when the answer is one match and can be shown in full.
    pub(crate) fn sole_match(&self) -> Option<&Match> {
        self.matches
            .first()
            .filter(|_| self.shape == Shape::Matches && self.total == 1)
            .map(|game| &**game)
    }

    /// The list of names that is the answer.
    pub(crate) fn names(&self) -> Vec<&str> {
        self.value
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }
}
