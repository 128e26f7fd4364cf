//! Reads JSON objects as rows of a table.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::cells::Cells;
use super::columns::{Column, Columns};
use super::file_name::Subject;
use super::headings::LANGUAGES;
use super::omissions::Omissions;
use super::pairing::Pairing;
use super::survey::{self, Sample};
use super::{Format, ReadOptions, Scrutiny, Unread, inference};

const DEEPEST: usize = 3;
const MOST_HEADINGS: usize = 400;

fn cell(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        Value::Array(items) if items.iter().all(Value::is_string) => items
            .iter()
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join("\n")
            .into(),
        Value::Array(items) if items.first().is_some_and(Value::is_object) => "".into(),
        Value::Object(fields) => name(fields).map(cell).unwrap_or_default(),
        other => other.to_string().into(),
    }
}

/// What an object stands for: its name, or the value that a database's export has wrapped.
fn name(fields: &Map<String, Value>) -> Option<&Value> {
    const NAMES: [&str; 8] = [
        "name",
        "en",
        "$date",
        "$numberInt",
        "$numberLong",
        "nome_popular",
        "teamName",
        "displayName",
    ];
    // A venue has a country too, and no goals.
    let country = || {
        fields
            .get("country")
            .filter(|_| fields.contains_key("goals"))
    };
    let translated = || {
        let is_translated =
            fields.len() > 1 && fields.keys().all(|key| LANGUAGES.contains(&&**key));
        let first = || LANGUAGES.iter().find_map(|key| fields.get(*key));
        is_translated.then(first)?
    };
    let is_plain = |value: &&Value| value.is_string() || value.is_object();
    NAMES
        .iter()
        .find_map(|key| fields.get(*key).filter(is_plain))
        .or_else(country)
        .or_else(translated)
}

/// Visits each value of an object and of those within it, under a heading such as `score.fullTime.home`.
fn each_field<'a>(
    row: &'a Map<String, Value>,
    path: &mut String,
    depth: usize,
    visit: &mut dyn FnMut(&str, &'a Value),
) {
    let length = path.len();
    // An object's name is read as the object itself.
    for (key, value) in row.iter().filter(|(key, _)| depth == 0 || *key != "name") {
        path.push_str(key);
        visit(path, value);
        if let Some(fields) = value.as_object().filter(|_| depth < DEEPEST) {
            path.push('.');
            each_field(fields, path, depth + 1, visit);
        }
        path.truncate(length);
    }
}

pub(super) struct Flat<'a> {
    options: &'a ReadOptions,
    /// Objects of one file mostly share their keys.
    seen: Vec<(Vec<String>, Columns)>,
    sample: Sample,
    /// Of each of the sample's headings.
    places: FxHashMap<String, usize>,
    /// The columns of all the objects as one table, where they are more than the usual names give.
    table: Option<Columns>,
    /// Each match has an object for each of its teams.
    pub is_paired: bool,
    pub omissions: Omissions,
}

impl<'a> Flat<'a> {
    pub(crate) fn new(options: &'a ReadOptions) -> Flat<'a> {
        Flat {
            options,
            seen: Vec::new(),
            sample: Sample::default(),
            places: FxHashMap::default(),
            table: None,
            is_paired: false,
            omissions: Omissions::default(),
        }
    }

    pub(crate) fn columns(&mut self, row: &Map<String, Value>) -> &Columns {
        let place = self
            .seen
            .iter()
            .position(|(keys, _)| keys.iter().eq(row.keys()))
            .unwrap_or_else(|| {
                self.seen.truncate(63);
                self.seen.push((
                    row.keys().cloned().collect(),
                    Columns::find(row.keys().map(String::as_str), self.options),
                ));
                self.seen.len() - 1
            });
        &self.seen[place].1
    }

    pub(crate) fn with_cells<T>(
        &mut self,
        row: &Map<String, Value>,
        read: impl FnOnce(&Cells) -> T,
    ) -> T {
        let texts: Vec<Cow<str>> = row.values().map(cell).collect();
        Cells::of(
            self.columns(row),
            &|place| texts.get(place).map(|text| &**text),
            read,
        )
    }

    /// Reads an object as a row of the whole table, or by its own keys if it is unlike the rest.
    pub(crate) fn with_row<T>(
        &mut self,
        row: &Map<String, Value>,
        read: impl FnOnce(&Cells) -> T,
    ) -> T {
        let Some(table) = &self.table else {
            return self.with_cells(row, read);
        };
        let texts = self.texts(row);
        let keys = [
            Column::Home,
            Column::Opponent,
            Column::Fixture,
            Column::Text,
            Column::Player,
            Column::Scorer,
            Column::Minute,
        ];
        match keys
            .into_iter()
            .flat_map(|key| table.sources(key))
            .any(|place| texts[place].is_some())
        {
            true => Cells::of(table, &|place| texts.get(place)?.as_deref(), read),
            false => self.with_cells(row, read),
        }
    }

    /// An object's values under the headings of all.
    pub(crate) fn texts<'r>(&self, row: &'r Map<String, Value>) -> Vec<Option<Cow<'r, str>>> {
        let mut texts = vec![None; self.places.len()];
        each_field(row, &mut String::new(), 0, &mut |heading, value| {
            if let Some(&place) = self.places.get(heading) {
                texts[place] = Some(cell(value));
            }
        });
        texts
    }

    pub(crate) fn is_table(&self) -> bool {
        self.table.is_some()
    }

    /// Keeps a row for the survey, if it is among the first or has a key that they lack.
    pub(crate) fn sample(&mut self, row: &Map<String, Value>) {
        let (sample, places) = (&mut self.sample, &mut self.places);
        let (known, mut values) = (places.len(), Vec::new());
        each_field(row, &mut String::new(), 0, &mut |heading, value| {
            if !places.contains_key(heading) && places.len() < MOST_HEADINGS {
                places.insert(heading.into(), places.len());
                sample.headings.push(heading.into());
            }
            values.extend(places.get(heading).map(|&place| (place, value)));
        });
        if sample.wants_more() || places.len() > known {
            let mut cells = vec![String::new(); places.len()];
            values
                .into_iter()
                .for_each(|(place, value)| cells[place] = shown(value));
            sample.rows.push(cells);
        }
    }

    /// Works out the columns, once every row has been sampled. Returns whether the dates lie under an unusual key.
    pub(crate) fn settle(&mut self, file: &str) -> bool {
        let usual = self.usual_columns();
        let mut columns = usual.clone();
        columns.reading.subject = Subject::by(file);
        inference::infer(&self.sample, &mut columns, self.options);
        // A record's score is a list.
        let has_written_scores = (usual.place(Column::Score)).is_some_and(|place| {
            self.sample.holds(place, |cell| {
                !cell.starts_with('[') && inference::is_score(cell)
            })
        });
        let is_of_records = !columns.reading.is_fixtures
            || self.places.contains_key("home")
                && !usual.has(Column::HomeScore)
                && !has_written_scores;
        let has_other_dates =
            columns.place(Column::Date) != usual.place(Column::Date) || columns.has(Column::Year);
        let has_more = !columns
            .found_since(&usual, &self.sample.headings)
            .is_empty();
        self.is_paired =
            self.options.map.is_empty() && Pairing::find(&self.sample, &columns).is_some();
        self.table = (columns.is_usable() && (has_more || !is_of_records)).then_some(columns);
        has_other_dates && self.table.is_some()
    }

    pub(crate) fn headings(&self) -> impl Iterator<Item = &str> {
        self.sample.headings.iter().map(String::as_str)
    }

    fn usual_columns(&self) -> Columns {
        Columns::find(
            self.sample.headings.iter().map(String::as_str),
            self.options,
        )
    }

    /// Objects that gave nothing are no report, unless they look like results.
    pub(crate) fn refuse_results(&self, scrutiny: Scrutiny) -> Result<(), Unread> {
        if scrutiny == Scrutiny::Stored || !inference::looks_like_results(&self.sample) {
            return Ok(());
        }
        let mut columns = self.usual_columns();
        inference::infer(&self.sample, &mut columns, self.options);
        // Names beside small numbers may as well be a squad's figures.
        let has_scores = (0..columns.width).any(|place| self.sample.has_scores(place));
        match has_scores || columns.is_usable() || columns.reading.question.is_some() {
            true => survey::check(&self.sample, &columns, self.options),
            false => Ok(()),
        }
    }

    /// How the sampled rows were read, or why they make no sense.
    pub(crate) fn format(self, scrutiny: Scrutiny) -> Result<Format, Unread> {
        let columns = self.table.clone().unwrap_or_else(|| self.usual_columns());
        if scrutiny == Scrutiny::New && columns.is_usable() {
            survey::check(&self.sample, &columns, self.options)?;
        }
        let mut format = columns.format(&self.sample.headings);
        format
            .notes
            .extend(survey::unread_lists(&self.sample, &columns));
        format.notes.extend(self.omissions.notes());
        Ok(format)
    }
}

/// What cannot be read is shown as it stands, so that the survey sees the loss.
fn shown(value: &Value) -> String {
    let text = match cell(value) {
        text if text.is_empty() && (value.is_object() || value.get(0).is_some()) => {
            value.to_string().into()
        }
        text => text,
    };
    text[..text.floor_char_boundary(500)].into()
}
