//! An answer as one line of JSON.

use std::io::{self, Write};

use pressbox_search::answer::{Answer, List, Queries};
use pressbox_search::engine::Engine;
use serde::Serialize;
use serde_json::Value;

use super::json_line;
use crate::error::Result;

const LISTS: [(&str, List); 4] = [
    ("events", List::Events),
    ("matches", List::Matches),
    ("passages", List::Passages),
    ("reports", List::Reports),
];

/// Whether quotes come with the sentences around them.
#[derive(Clone, Copy, PartialEq)]
pub enum Quotes {
    Bare,
    InContext,
}

/// A list that has been opened, and is written an item at a time.
struct ListWriter<'o> {
    out: &'o mut dyn Write,
    comma: &'static str,
}

impl<'o> ListWriter<'o> {
    /// Starts with the items that an answer holds.
    fn begin(held: &Value, out: &'o mut dyn Write) -> io::Result<ListWriter<'o>> {
        write!(out, "[")?;
        let mut writer = ListWriter { out, comma: "" };
        writer.add_all(held).map(|()| writer)
    }

    fn add(&mut self, item: impl Serialize) -> io::Result<()> {
        let comma = std::mem::replace(&mut self.comma, ",");
        write!(self.out, "{comma}{}", json_line(&item))
    }

    fn add_all(&mut self, list: &Value) -> io::Result<()> {
        (list.as_array().into_iter().flatten()).try_for_each(|item| self.add(item))
    }

    fn finish(self) -> io::Result<()> {
        write!(self.out, "]")
    }
}

pub fn write(engine: &Engine, answer: &Answer, quotes: Quotes, out: &mut dyn Write) -> Result<()> {
    let held = match quotes {
        Quotes::Bare => answer.json(),
        Quotes::InContext => engine.json_with_context(answer),
    };
    let mut fields: Vec<_> = held.as_object().into_iter().flatten().collect();
    // The rest of a long list brings notes of its own.
    if answer.count(List::Events) > answer.events.len() {
        fields.sort_by_key(|(name, _)| *name == "notes");
    }

    let mut notes = answer.notes.clone();
    for (place, (name, value)) in fields.into_iter().enumerate() {
        write!(out, "{}\"{name}\":", if place > 0 { "," } else { "{" })?;
        if let Some(&(_, list)) = LISTS.iter().find(|(known, _)| known == name) {
            let mut writer = ListWriter::begin(value, out)?;
            for batch in engine.batches(answer, list) {
                let batch = batch?;
                match quotes {
                    Quotes::Bare => batch.items(list).try_for_each(|item| writer.add(item))?,
                    Quotes::InContext => writer.add_all(&engine.json_with_context(&batch)[name])?,
                }
                notes.extend(batch.notes);
            }
            writer.finish()?;
        } else if name == "rows" {
            let mut writer = ListWriter::begin(value, out)?;
            for row in engine.pending_lines(answer, Queries::Written) {
                writer.add(row?)?;
            }
            writer.finish()?;
        } else if name == "notes" {
            write!(out, "{}", json_line(&notes))?;
        } else {
            write!(out, "{}", json_line(value))?;
        }
    }
    Ok(writeln!(out, "}}")?)
}
