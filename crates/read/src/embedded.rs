//! JSON that lies within something else: a script, or the cells of a table.

use std::io::Cursor;

use pressbox_core::report::Report;
use serde_json::{Map, Value};

use super::table::Table;
use super::{
    Bytes, Format, Reading, Scrutiny, Sink, Unread, arrays, decode, delimited, json, literals,
    whole,
};

const DECLARATIONS: [&str; 7] = [
    "const ", "let ", "var ", "export ", "module.", "exports.", "window.",
];
const LONGEST_DECLARATION: usize = 200;

/// The name that a statement gives to a list or an object, and the text from that value on.
fn declared(code: &str) -> Option<(&str, &str)> {
    let start = code[..code.floor_char_boundary(LONGEST_DECLARATION)].find(['[', '{'])?;
    let before = code[..start].trim_end();
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
    let is_declaration = DECLARATIONS.iter().any(|word| before.starts_with(word));
    let name = match (before.strip_suffix('='), before.strip_suffix('(')) {
        _ if before.contains('\n') => None,
        (Some(target), _) if is_declaration => target.split_whitespace().last(),
        (_, Some(callback)) if !callback.is_empty() && callback.chars().all(is_in_name) => {
            Some(callback)
        }
        _ => (before == "export default").then_some("default"),
    };
    Some((name?, &code[start..]))
}

fn first_statement(text: &str) -> &str {
    let code = literals::past_comments(text);
    let rest = ["\"use strict\"", "'use strict'"]
        .iter()
        .find_map(|words| code.strip_prefix(words));
    literals::past_comments(rest.unwrap_or(code).trim_start_matches(';'))
}

/// The one value that a script declares, or all of them by name. `None` if any is worked out by code.
fn of_script(text: &str) -> Option<Value> {
    let (mut code, mut values) = (first_statement(text), Map::new());
    while !code.is_empty() {
        let rest = match declared(code) {
            // `module.exports = { results }` only names what stands above.
            Some((name, literal)) if values.is_empty() || !only_names(literal) => {
                let (value, rest) = literals::read(literal)?;
                if values.insert(name.into(), value).is_some() || rest.starts_with('.') {
                    return None;
                }
                rest.trim_start_matches([')', ';'])
            }
            _ => code.split_once('\n').map_or("", |(_, rest)| rest),
        };
        code = literals::past_comments(rest);
    }
    match values.len() {
        1 => values.into_values().next(),
        _ => Some(values.into()),
    }
}

fn only_names(literal: &str) -> bool {
    let mut marks = literal.chars().skip(1);
    marks.find(|&c| "{}[]:".contains(c)) == Some('}')
}

/// An object for each row, or for each cell where the columns are only numbered.
fn of_cells(text: &str, delimiter: u8) -> Option<Value> {
    let mut records = delimited::reader(text.as_bytes(), delimiter).into_records();
    let header = records.next()?.ok().filter(|header| header.len() > 1)?;
    let is_numbered = header.iter().all(|heading| heading.parse::<u32>().is_ok());
    let value = |cell: &str| match literals::read(cell.trim()) {
        Some((value, "")) => value,
        _ => cell.into(),
    };
    let mut rows = Vec::new();
    for record in records {
        let record = record.ok().filter(|record| record.len() == header.len())?;
        if is_numbered {
            rows.extend(record.iter().filter(|cell| !cell.is_empty()).map(value));
        } else {
            let cells = header.iter().zip(&record);
            let row: Map<_, _> = cells.map(|(key, cell)| (key.into(), value(cell))).collect();
            // A repeated heading would hide a column.
            (row.len() == header.len()).then(|| rows.push(row.into()))?;
        }
    }
    Some(rows.into())
}

/// Passes nothing on unless the value is read as a whole.
fn read_value(value: &Value, reading: &Reading, sink: Sink) -> Result<Format, Unread> {
    let (text, options) = (value.to_string(), &reading.options.decoded());
    let reading = &Reading {
        options,
        ..*reading
    };
    let bytes = &mut Cursor::new(text);
    let head = decode::head(bytes, options)?;
    let mut reports: Vec<Result<Report, String>> = Vec::new();
    let held = &mut |report| reports.push(report);
    let format = match arrays::read(bytes, &head, reading, held)? {
        Some(format) => format,
        None => json::read(
            bytes,
            &head,
            reading.file(),
            options,
            reading.scrutiny,
            held,
        )?,
    };
    if !reports.iter().any(Result::is_ok) {
        return Err(Unread::NotAReport("its JSON holds no match"));
    }
    reports.into_iter().for_each(sink);
    Ok(format)
}

/// `None` means that the file is to be read as it stands.
pub(super) fn read(
    bytes: &mut dyn Bytes,
    head: &str,
    reading: &Reading,
    sink: Sink,
) -> Result<Option<Format>, Unread> {
    let options = reading.options;
    let mut text = || whole(decode::open(bytes, options).ok()?).ok();
    if declared(first_statement(head)).is_some() {
        let value = text().and_then(|text| of_script(&text));
        return match value.map(|value| read_value(&value, reading, sink)) {
            Some(Ok(format)) => Ok(Some(format.within("JavaScript"))),
            Some(Err(why @ Unread::Broken(_))) if reading.scrutiny == Scrutiny::New => Err(why),
            _ => Ok(None),
        };
    }
    // A table that makes sense without its objects is streamed.
    let is_needed = ["{'", "{\"\""].iter().any(|start| head.contains(start))
        && Table::find(head, reading.file(), options, Scrutiny::New).is_err();
    let value = is_needed.then(text).flatten().and_then(|text| {
        let mut delimiters = b",;\t".iter();
        delimiters.find_map(|&delimiter| of_cells(&text, delimiter))
    });
    let format = value.and_then(|value| read_value(&value, reading, sink).ok());
    Ok(format.map(|format| format.within("cells of JSON")))
}
