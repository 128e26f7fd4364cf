//! An answer, and its JSON. Programs depend on these names: add, but never rename or remove.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use pressbox_core::model::{CitationJson, Event, Match, Origin, Outline, keywords};
use pressbox_core::plan::{Measure, Output, Plan, Table};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::pending::{List, Pending};
use super::sentence::{self, Fact};
use super::{Condition, ListedReport, Notes};
use crate::engine::{Bound, Estimate, Scope};

keywords!(Shape {
    Events = "events",
    Matches = "matches",
    Names = "names",
    Count = "count",
    Table = "table",
    YesNo = "yes_no",
    Profile = "profile",
    Passages = "passages",
    Reports = "reports",
    Ambiguous = "ambiguous",
    Declined = "declined",
});

keywords!(
    /// A figure's mark, as a word.
    Certainty { Exact = "exact", AtLeast = "at_least", AtMost = "at_most", About = "about", Unknown = "unknown" }
);

impl Certainty {
    fn of(estimate: Estimate) -> Certainty {
        match estimate.bound() {
            _ if estimate.is_exact() => Certainty::Exact,
            _ if estimate.shown.is_none() => Certainty::Unknown,
            Some(Bound::AtLeast) => Certainty::AtLeast,
            Some(Bound::AtMost) => Certainty::AtMost,
            None => Certainty::About,
        }
    }
}

/// A number as it is given: whole where it is, else rounded. `None` is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "Value")]
pub struct Figure(pub Option<f64>);

impl From<Figure> for Value {
    fn from(figure: Figure) -> Value {
        match figure.0 {
            Some(whole) if whole.fract() == 0.0 => (whole as i64).into(),
            other => other.map(|figure| (figure * 1e4).round() / 1e4).into(),
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.0 {
            None => "?".into(),
            Some(whole) if whole.fract() == 0.0 => (whole as i64).to_string(),
            Some(small) if small.abs() < 10.0 => format!("{small:.2}"),
            Some(figure) => format!("{figure:.1}"),
        })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    pub name: String,
    pub teams: Vec<String>,
    pub years: Vec<i64>,
    pub query: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct TableRow {
    pub label: String,
    pub value: Figure,
    /// Gives the figure again, with what it counts.
    pub query: String,
    /// The part of a profile that the row is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<&'static str>,
    pub exact: bool,
    pub bound: Option<Bound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
    /// The parts of the label, where there are several keys.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<String>,
    /// One for each of the answer's columns.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "figures")]
    pub cells: Vec<Estimate>,
    /// How sure each of `cells` is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cell_bounds: Vec<Certainty>,
    #[serde(skip)]
    pub(super) estimate: Estimate,
}

fn figures<S: Serializer>(cells: &[Estimate], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cells.iter().map(|estimate| Figure(estimate.shown)))
}

/// A figure for a reader, marked where it is not exact: "≥3", "≤3" or "~3".
pub(super) fn marked(estimate: Estimate) -> String {
    let figure = Figure(estimate.shown);
    match Certainty::of(estimate) {
        Certainty::Exact if figure.0.is_none() => "-".into(),
        Certainty::Exact | Certainty::Unknown => figure.to_string(),
        Certainty::AtLeast => format!("≥{figure}"),
        Certainty::AtMost => format!("≤{figure}"),
        Certainty::About => format!("~{figure}"),
    }
}

impl TableRow {
    pub(super) fn new(label: impl Into<String>, estimate: Estimate, query: &Plan) -> TableRow {
        TableRow::with_query(label.into(), estimate, query.to_string())
    }

    pub(super) fn with_query(label: String, estimate: Estimate, query: String) -> TableRow {
        TableRow {
            label,
            value: Figure(estimate.shown),
            query,
            section: None,
            exact: estimate.is_exact(),
            bound: estimate.bound(),
            rank: None,
            keys: Vec::new(),
            cells: Vec::new(),
            cell_bounds: Vec::new(),
            estimate,
        }
    }

    pub(super) fn add_cell(&mut self, estimate: Estimate) {
        self.cells.push(estimate);
        self.cell_bounds.push(Certainty::of(estimate));
    }

    pub fn marked_value(&self) -> String {
        marked(self.estimate)
    }

    pub(super) fn unbound(&mut self) {
        (self.exact, self.bound) = (false, None);
        self.estimate = Estimate::about(self.estimate.shown);
        self.cell_bounds.clear();
        for cell in std::mem::take(&mut self.cells) {
            self.add_cell(Estimate::about(cell.shown));
        }
    }

    pub fn marked_cells(&self) -> Vec<String> {
        self.cells.iter().copied().map(marked).collect()
    }

    /// Its figure is of another thing than its neighbours', so no bar should compare them.
    pub fn has_own_unit(&self) -> bool {
        matches!(self.section, Some("Record" | "Figures"))
    }

    /// How long its bar is.
    pub fn size(&self) -> f64 {
        self.value.0.unwrap_or_default().abs()
    }
}

#[derive(Clone, Debug)]
pub struct Passage {
    pub origin: Origin,
    pub quote: String,
    /// The sentence that was found, within the quote. The rest is its neighbours.
    pub found: Range<usize>,
    pub game: Option<Arc<Outline>>,
    pub speaker: Option<String>,
    /// It lacks some of the words, or is from a match that does not fit every clue.
    pub is_loose: bool,
}

/// An event, and its place in its match.
#[derive(Clone, Debug)]
pub struct Cited {
    pub game: Arc<Outline>,
    pub place: usize,
    pub event: Event,
}

impl Serialize for Cited {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = self.game.lone_event_json(self.place, &self.event);
        json.serialize(serializer)
    }
}

impl Serialize for Passage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serializer.serialize_struct("Passage", 7)?;
        json.serialize_field("source", &self.origin.source)?;
        json.serialize_field("record", &self.origin.record)?;
        json.serialize_field("report", &CitationJson::from(&self.origin.citation))?;
        json.serialize_field("quote", &self.quote)?;
        json.serialize_field("speaker", &self.speaker)?;
        json.serialize_field("loose", &self.is_loose)?;
        json.serialize_field("match", &self.game.as_deref().map(Outline::brief_json))?;
        json.end()
    }
}

/// A place in one of an answer's lists.
struct Item<'a> {
    answer: &'a Answer,
    list: List,
    place: usize,
}

impl Serialize for Item<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (answer, place) = (self.answer, self.place);
        match self.list {
            List::Events => answer.events[place].serialize(serializer),
            List::Matches if answer.sole_match().is_some() => {
                answer.matches[place].whole_json().serialize(serializer)
            }
            List::Matches => answer.matches[place].summary_json().serialize(serializer),
            List::Passages => answer.passages[place].serialize(serializer),
            List::Reports => answer.reports[place].json().serialize(serializer),
        }
    }
}

/// The answer to a search or a question.
#[derive(Clone, Debug)]
pub struct Answer {
    pub question: String,
    pub plan: Option<Plan>,
    pub shape: Shape,
    pub text: String,
    pub value: Value,
    pub exact: bool,
    pub bound: Option<Bound>,
    pub scope: Scope,
    pub candidates: Vec<Candidate>,
    pub notes: Notes,
    pub total: usize,
    /// What `text` says after any yes or no.
    pub(super) facts: Vec<Fact>,
    pub understood: Vec<Condition>,
    /// How many events or matches stand behind the answer, of which a page is held here.
    pub behind: usize,
    pub events: Vec<Cited>,
    /// Where the reports cannot say, the first few events that might fit. They are no part of the answer.
    pub might_fit: Vec<Cited>,
    /// The surnames of the players of all those events, if no other event could fit.
    pub(super) possible_players: Option<BTreeSet<String>>,
    pub matches: Vec<Arc<Match>>,
    /// What each of `matches` adds to a sum, as "minutes: 90", or the players in it who are counted.
    pub parts: Vec<String>,
    pub rows: Vec<TableRow>,
    /// The names of the rows' cells.
    pub columns: Vec<String>,
    /// A short record as letters, oldest first.
    pub form: Option<String>,
    /// Whose run the answer is, and its dates.
    pub stretch: Option<String>,
    pub passages: Vec<Passage>,
    pub reports: Vec<ListedReport>,
    /// How many looser passages follow the `total`.
    pub loose: usize,
    /// The passages stand in for events, and `text` says why those could not answer.
    pub(super) is_fallback: bool,
    pub(super) pending: Pending,
}

impl Answer {
    pub(super) fn new(shape: Shape, text: impl Into<String>) -> Answer {
        Answer {
            question: String::new(),
            plan: None,
            shape,
            text: text.into(),
            value: Value::Null,
            exact: !matches!(shape, Shape::Declined | Shape::Ambiguous | Shape::Passages),
            bound: None,
            scope: Scope::default(),
            candidates: Vec::new(),
            notes: Notes::default(),
            total: 0,
            facts: Vec::new(),
            understood: Vec::new(),
            behind: 0,
            events: Vec::new(),
            might_fit: Vec::new(),
            possible_players: None,
            is_fallback: false,
            matches: Vec::new(),
            parts: Vec::new(),
            rows: Vec::new(),
            columns: Vec::new(),
            form: None,
            stretch: None,
            passages: Vec::new(),
            reports: Vec::new(),
            loose: 0,
            pending: Pending::default(),
        }
    }

    /// How the question was understood, in the field syntax. Asked in turn, it gives the same answer.
    pub fn reading(&self) -> String {
        self.plan
            .as_ref()
            .map_or_else(|| self.question.clone(), Plan::to_string)
    }

    /// False if nothing was found, or the question was ambiguous or declined. A count of 0 and a "no" are answers.
    pub fn is_answered(&self) -> bool {
        match self.shape {
            Shape::Count | Shape::YesNo | Shape::Profile => true,
            Shape::Ambiguous | Shape::Declined => false,
            _ => self.total + self.loose > 0,
        }
    }

    /// The JSON of each of a list's items that the answer holds.
    pub fn items(&self, list: List) -> impl Iterator<Item = impl Serialize> {
        let held = match list {
            List::Events => self.events.len(),
            List::Matches => self.matches.len(),
            List::Passages => self.passages.len(),
            List::Reports => self.reports.len(),
        };
        (0..held).map(move |place| Item {
            answer: self,
            list,
            place,
        })
    }

    pub fn json(&self) -> Value {
        let items = |list| self.items(list).collect::<Vec<_>>();
        json!({
            "question": self.question,
            "reading": self.reading(),
            "understood": self.understood,
            "type": self.shape,
            "text": self.text,
            "value": self.value,
            "exact": self.exact,
            "bound": self.bound,
            "coverage": {"covered": self.scope.covered, "total": self.scope.total},
            "candidates": self.candidates,
            "notes": self.notes,
            "total": self.total,
            "events": items(List::Events),
            "might_fit": self.might_fit,
            "matches": items(List::Matches),
            "columns": self.columns.iter().map(|name| json!({"name": name})).collect::<Vec<_>>(),
            "rows": self.rows,
            "reports": items(List::Reports),
            "passages": items(List::Passages),
        })
    }

    /// The match, when the answer is one match and can be shown in full.
    pub fn sole_match(&self) -> Option<&Match> {
        self.matches
            .first()
            .filter(|_| self.shape == Shape::Matches && self.total == 1)
            .map(|game| &**game)
    }

    pub fn might_fit_heading(&self) -> Option<&'static str> {
        (!self.might_fit.is_empty()).then_some("Events that might fit")
    }

    /// What to call the passages, where they are not themselves the answer.
    pub fn passages_heading(&self) -> Option<&'static str> {
        match self.shape {
            _ if self.passages.is_empty() => None,
            Shape::Passages if !self.is_fallback => None,
            Shape::Profile => Some("In the reports"),
            _ => Some("Passages that may hold the answer"),
        }
    }

    /// The table whose lines the rows are. Where it is set against something, they are the figures compared.
    pub fn table(&self) -> Option<&Table> {
        let is_alone = |plan: &&Plan| plan.versus.is_none() && plan.also.is_none();
        self.plan.as_ref().filter(is_alone)?.table()
    }

    /// What the `value` of each line counts.
    pub fn figure_name(&self) -> Option<String> {
        let (measure, rows) = (&self.table()?.ranked_by()[0], &self.plan.as_ref()?.rows);
        Some(match rows.subject.is_writing() {
            true => rows.subject.to_string(),
            false => sentence::measure_name(measure, rows),
        })
    }

    /// The rows to show a reader. A list's record is in its sentence already.
    pub fn listed_rows(&self) -> &[TableRow] {
        let is_record = self
            .plan
            .as_ref()
            .is_some_and(|plan| matches!(plan.output, Output::Matches | Output::Record));
        if is_record { &[] } else { &self.rows }
    }

    /// Whether a reader is shown the matches. Under a table they are only worth it for a run.
    pub fn lists_matches(&self) -> bool {
        let table = self.plan.as_ref().and_then(Plan::table);
        self.events.is_empty()
            && table.is_none_or(|table| matches!(table.ranked_by()[0], Measure::Run(..)))
    }

    /// How many of its main list are given, and how many there are.
    pub fn extent(&self) -> (usize, usize) {
        let [events, matches, passages] =
            [List::Events, List::Matches, List::Passages].map(|list| self.count(list));
        match self.shape {
            Shape::Table => (self.count_lines(), self.total),
            Shape::Passages => (passages, self.total + self.loose),
            Shape::Reports => (self.count(List::Reports), self.total),
            Shape::Ambiguous => (self.candidates.len(), self.total),
            Shape::Profile | Shape::Declined => (0, 0),
            _ if events > 0 => (events, self.behind),
            _ if matches > 0 && self.lists_matches() => (matches, self.behind),
            _ => (0, 0),
        }
    }

    /// The list of names that is the answer.
    pub fn names(&self) -> Vec<&str> {
        self.value
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }
}
