//! CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;
use std::io::{self, Write};

use pressbox_core::plan::{Field, Plan, Table};
use pressbox_search::answer::{Answer, List, Notes, Queries, Shape};
use pressbox_search::engine::Engine;
use serde::Serialize;
use serde_json::{Value, json};

use crate::columns::Columns;
use crate::error::Result;
use crate::safe::may_be_unsafe;

/// Each column is a JSON field's name, or `heading=/a/json/pointer`.
pub struct Sheet<'a>(pub &'a str);

pub const EVENT_COLUMNS: &str = "id match_id=/match/id date=/match/date home=/match/home away=/match/away \
    competition=/match/competition kind minute added earliest latest period player team other assist body outcome penalty \
    from placement situation pass reason home_score=/score/0 away_score=/score/1 opener equaliser winner prose_only \
    source=/evidence/0/source record=/evidence/0/record section=/evidence/0/section quote=/evidence/0/quote unmarked";
pub const MATCH_COLUMNS: &str = "id date category competition season stage home away home_known home_score=/score/0 \
    away_score=/score/1 score_basis home_shootout=/shootout/0 away_shootout=/shootout/1 venue city country attendance referee \
    home_manager=/managers/home away_manager=/managers/away complete source=/reports/0/source \
    status neutral leg shootout_winner kick_off";
pub const PLAYER_COLUMNS: &str = "name team number position role minutes match_id=/match/id date=/match/date \
    home=/match/home away=/match/away competition=/match/competition";
const PASSAGE_COLUMNS: &str = "quote source record match_id=/match/id date=/match/date home=/match/home \
    away=/match/away speaker loose report_id=/report/id title=/report/title publisher=/report/publisher \
    byline=/report/byline published=/report/published url=/report/url";
const REPORT_COLUMNS: &str = "id title publisher byline published url source record made matches";

pub fn cell(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::Bool(true) => "true".into(),
        Value::Bool(false) => "false".into(),
        // A leading apostrophe keeps a spreadsheet from reading the text as a formula.
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{}", super::printable(text)).into()
        }
        Value::String(text) if may_be_unsafe(text) => super::printable(text).into(),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join("; ").into(),
        other => super::json_line(other).into(),
    }
}

impl Sheet<'_> {
    /// Writes the headings.
    pub fn begin<'o>(&self, out: &'o mut dyn Write) -> io::Result<SheetWriter<'o>> {
        let columns = self.0.split_whitespace().map(|column| {
            column
                .split_once('=')
                .map_or((column, format!("/{column}")), |(heading, pointer)| {
                    (heading, pointer.into())
                })
        });
        SheetWriter::begin(columns.collect(), out)
    }

    pub fn write(
        &self,
        mut rows: impl Iterator<Item = impl Serialize>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut writer = self.begin(out)?;
        rows.try_for_each(|row| writer.add(&row))?;
        writer.finish()
    }
}

pub struct SheetWriter<'o> {
    columns: Columns,
    record: csv::ByteRecord,
    writer: csv::Writer<&'o mut dyn Write>,
}

impl<'o> SheetWriter<'o> {
    /// Each column is a heading and a JSON pointer.
    fn begin(columns: Vec<(&str, String)>, out: &'o mut dyn Write) -> io::Result<SheetWriter<'o>> {
        let (headings, pointers): (Vec<&str>, Vec<String>) = columns.into_iter().unzip();
        let mut writer = SheetWriter {
            columns: Columns::new(&pointers),
            record: csv::ByteRecord::new(),
            writer: (csv::WriterBuilder::new().buffer_capacity(64 << 10)).from_writer(out),
        };
        writer.add_cells(&headings.into_iter().map(Value::from).collect::<Vec<_>>())?;
        Ok(writer)
    }

    pub fn add(&mut self, row: &impl Serialize) -> io::Result<()> {
        self.add_cells(&self.columns.cells(row)?)
    }

    fn add_cells(&mut self, cells: &[Value]) -> io::Result<()> {
        self.record.clear();
        for value in cells {
            self.record.push_field(cell(value).as_bytes());
        }
        // The crate's own conversion hides a closed pipe.
        let written = self.writer.write_byte_record(&self.record);
        written.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            _ => io::ErrorKind::InvalidData.into(),
        })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Where rows have several keys or figures, those follow the three columns that every table has.
fn table_csv(engine: &Engine, answer: &Answer, out: &mut dyn Write) -> Result<()> {
    let keys = answer
        .plan
        .as_ref()
        .and_then(Plan::table)
        .map(Table::all_keys);
    let keys: Vec<String> = keys
        .iter()
        .filter(|keys| keys.len() > 1)
        .flatten()
        .map(Field::to_string)
        .collect();
    let mut columns: Vec<(&str, String)> = ["label", "value", "query"]
        .map(|name| (name, format!("/{name}")))
        .into();
    for (names, list) in [(&keys, "keys"), (&answer.columns, "cells")] {
        columns.extend(
            names
                .iter()
                .enumerate()
                .map(|(place, name)| (name.as_str(), format!("/{list}/{place}"))),
        );
    }
    // These come last, so that the figures stay side by side.
    columns.extend(["exact", "bound"].map(|name| (name, format!("/{name}"))));
    let bounds: Vec<String> = answer
        .columns
        .iter()
        .map(|name| format!("{name} bound"))
        .collect();
    columns.extend(
        bounds
            .iter()
            .enumerate()
            .map(|(place, name)| (name.as_str(), format!("/cell_bounds/{place}"))),
    );
    let mut writer = SheetWriter::begin(columns, out)?;
    answer.rows.iter().try_for_each(|row| writer.add(row))?;
    for row in engine.pending_lines(answer, Queries::Written) {
        writer.add(&row?)?;
    }
    Ok(writer.finish()?)
}

/// One object as a header and a row.
pub fn object(object: &Value, out: &mut dyn Write) -> io::Result<()> {
    let names: Vec<&str> = object
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, _)| name.as_str())
        .collect();
    Sheet(&names.join(" ")).write([object].into_iter(), out)
}

/// The part of an answer that is a table. Returns the answer's notes, for which CSV has no place.
pub fn write(engine: &Engine, answer: &Answer, out: &mut dyn Write) -> Result<Notes> {
    let mut notes = answer.notes.clone();
    let mut list = |columns, list| -> Result<()> {
        let mut writer = Sheet(columns).begin(out)?;
        answer.items(list).try_for_each(|item| writer.add(&item))?;
        for batch in engine.batches(answer, list) {
            let batch = batch?;
            batch.items(list).try_for_each(|item| writer.add(&item))?;
            notes.extend(batch.notes);
        }
        Ok(writer.finish()?)
    };
    match answer.shape {
        Shape::Events => list(EVENT_COLUMNS, List::Events)?,
        Shape::Matches => list(MATCH_COLUMNS, List::Matches)?,
        Shape::Passages => list(PASSAGE_COLUMNS, List::Passages)?,
        Shape::Reports => list(REPORT_COLUMNS, List::Reports)?,
        Shape::Profile => {
            Sheet("section label value query exact bound").write(answer.rows.iter(), out)?
        }
        Shape::Ambiguous => Sheet("name teams years query").write(answer.candidates.iter(), out)?,
        Shape::Table => table_csv(engine, answer, out)?,
        Shape::Names if answer.value.is_array() => {
            let names = answer.names().into_iter().map(|name| json!({"name": name}));
            Sheet("name").write(names, out)?
        }
        _ => Sheet("value exact bound text").write([answer.json()].into_iter(), out)?,
    }
    Ok(notes)
}
