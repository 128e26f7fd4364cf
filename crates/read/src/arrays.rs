//! JSON that is a table without an object for each row: an array of rows, or an object of columns.

use std::io::Cursor;

use serde_json::{Map, Value};

use super::table::Table;
use super::{Bytes, Format, Reading, Sink, Unread, decode, delimited, whole};

const KEYS_OF_ROWS: [&str; 6] = ["values", "data", "rows", "results", "matches", "games"];
const KEYS_OF_HEADINGS: [&str; 5] = ["columns", "headers", "header", "fields", "cols"];
const FEWEST_COLUMNS: usize = 3;

type Row<'a> = Vec<&'a Value>;

/// Spares other JSON a second parse.
fn may_start(head: &str) -> bool {
    let start: String = head
        .split_whitespace()
        .flat_map(str::chars)
        .take(400)
        .collect();
    let opens_list = |text: &str| text.starts_with('[') && !text.starts_with("[{");
    let first_value = start.split_once("\":").map_or("", |(_, value)| value);
    match start.strip_prefix('[') {
        Some(first_item) => opens_list(first_item),
        None => {
            opens_list(first_value) || first_value.starts_with("{\"0\":") || start.contains("\":[[")
        }
    }
}

fn plain_cells(value: &Value) -> Option<Row<'_>> {
    let cells = value.as_array()?;
    (!cells.iter().any(Value::is_object)).then(|| cells.iter().collect())
}

fn listed_rows(value: &Value) -> Option<Vec<Row<'_>>> {
    value.as_array()?.iter().map(plain_cells).collect()
}

fn wrapped_rows(fields: &Map<String, Value>) -> Option<Vec<Row<'_>>> {
    let rows = KEYS_OF_ROWS
        .iter()
        .find_map(|key| listed_rows(fields.get(*key)?))?;
    let header = KEYS_OF_HEADINGS
        .iter()
        .find_map(|key| plain_cells(fields.get(*key)?));
    Some(header.into_iter().chain(rows).collect())
}

/// Each column is a list, or an object by row number as pandas writes it.
fn rows_of_columns(fields: &Map<String, Value>) -> Option<Vec<Row<'_>>> {
    let length =
        |column: &Value| (column.as_array().map(Vec::len)).or(column.as_object().map(Map::len));
    let count = length(fields.values().next()?)?;
    if fields.values().any(|column| length(column) != Some(count)) {
        return None;
    }
    let row = |number: usize| {
        let cells = fields.values().map(|column| {
            column
                .get(number)
                .or_else(|| column.get(number.to_string()))
        });
        cells
            .map(|cell| cell.filter(|cell| !cell.is_object()))
            .collect()
    };
    (0..count).map(row).collect()
}

fn as_csv(value: &Value) -> Option<String> {
    let headings: Vec<Value>;
    let rows = match value {
        Value::Object(fields) => match wrapped_rows(fields) {
            Some(rows) => rows,
            None => {
                headings = fields.keys().map(|key| key.as_str().into()).collect();
                [vec![headings.iter().collect()], rows_of_columns(fields)?].concat()
            }
        },
        list => listed_rows(list)?,
    };
    let text = |cell: &&Value| match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string().replace('"', ""),
    };
    let line = |row: &Row| delimited::written(row.iter().map(text));
    let is_table = rows.len() > 1 && rows.iter().any(|row| row.len() >= FEWEST_COLUMNS);
    is_table.then(|| rows.iter().map(line).collect())
}

/// `None` means that the JSON is of another shape.
pub(super) fn read(
    bytes: &mut dyn Bytes,
    head: &str,
    reading: &Reading,
    sink: Sink,
) -> Result<Option<Format>, Unread> {
    if !may_start(head) {
        return Ok(None);
    }
    // What is too large or is broken is left to the streaming reader, which names the fault.
    let text = whole(decode::open(bytes, reading.options)?).ok();
    let value = text.and_then(|text| serde_json::from_str::<Value>(&text).ok());
    let Some((csv, value)) = value.as_ref().and_then(as_csv).zip(value) else {
        return Ok(None);
    };
    let (bytes, options) = (&mut Cursor::new(csv), &reading.options.decoded());
    let head = decode::head(bytes, options)?;
    match Table::find(&head, reading.file(), options, reading.scrutiny) {
        Ok(Some(table)) => table.read(bytes, options, sink).map(Some),
        // An object of lists may be anything.
        Err(why) if value.is_array() => Err(why),
        _ => Ok(None),
    }
}
