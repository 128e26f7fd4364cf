//! The forms of an answer that the command line and the servers share. Long lists are written as they are opened.

pub(crate) mod json;
pub(crate) mod markdown;
mod safe;
pub(crate) mod sheet;
pub(crate) mod sqlite;

pub(crate) use safe::{is_unsafe, json_line, printable};

/// Adds a batch's notes, each once.
pub(crate) fn add_notes(notes: &mut Vec<String>, mut more: Vec<String>) {
    more.retain(|note| !notes.contains(note));
    notes.append(&mut more);
}
