//! JSON and JSON Lines, streamed a value at a time. Each value goes to the reader of its shape.

use std::cell::Cell;
use std::io::{BufRead, BufReader, Read};

use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::columns::{Cells, Column, Columns};
use super::rows::Rows;
use super::table::{DateColumn, Metered};
use super::{
    Bytes, REPORT_LIMIT, ReadOptions, Report, Sink, Unread, decode, espn, feeds, record, too_large,
};

/// A comment or a code fence, which is no JSON but does not make the rest of the file prose.
fn is_remark(line: &str) -> bool {
    line.trim().is_empty() || ["#", "//", "```"].iter().any(|mark| line.starts_with(mark))
}

pub(super) fn starts(text: &str) -> bool {
    let text = &text[text
        .split_inclusive('\n')
        .take_while(|line| is_remark(line))
        .map(str::len)
        .sum::<usize>()..];
    let second = text
        .get(1..)
        .and_then(|rest| rest.trim_start().chars().next());
    matches!(
        (text.chars().next(), second),
        (Some('{'), Some('"' | '}') | None) | (Some('['), Some('{' | '[' | ']' | '"') | None)
    )
}

/// Takes a value's place in the file, and the value or the reason that it is broken.
type Visit<'a> = &'a mut dyn FnMut(String, Result<Value, String>);

pub(super) fn read(
    bytes: &mut dyn Bytes,
    head: &str,
    options: &ReadOptions,
    sink: Sink,
) -> Result<(), Unread> {
    let mut flat = Flat::new(options);
    let mut dates = DateColumn::default();
    if options.date_order.is_none() {
        each_value(bytes, head, options, &mut |_, value| {
            for row in value.iter().flat_map(rows_of).filter_map(Value::as_object) {
                let date = flat
                    .columns(row)
                    .place(Column::Date)
                    .and_then(|place| row.values().nth(place));
                dates.see(date.and_then(Value::as_str).unwrap_or_default());
            }
        })?;
    }
    let order = options.date_order.or(dates.order()?);
    let mut found = false;
    let mut noting = |report: Result<Report, String>| {
        found = true;
        sink(report);
    };
    let mut rows = Rows::new(&mut noting, order);
    let mut live = feeds::BbcLive::default();
    each_value(bytes, head, options, &mut |place, value| {
        let taken = value.and_then(|value| {
            match espn::read(&value).or_else(|| feeds::textstream(&value)) {
                Some(report) => rows.emit(Ok(report)),
                None if live.take_page(&value) => {}
                None => {
                    for row in rows_of(&value) {
                        let row = row.as_object().ok_or("expected a JSON object")?;
                        if record::is_record(row) {
                            let report = record::read(row, &mut flat, order)?;
                            rows.emit(Ok(report));
                        } else {
                            flat.with_cells(row, |cells| {
                                rows.push(cells, &|| Value::from(row.clone()).to_string())
                            })?;
                        }
                    }
                }
            }
            Ok(())
        });
        if let Err(cause) = taken {
            rows.emit(Err(format!("{place}: {cause}")));
        }
    })?;
    live.reports().for_each(|report| rows.emit(Ok(report)));
    rows.flush();
    found.then_some(()).ok_or(Unread::NotAReport(
        "the JSON holds no text, commentary or teams (name a key with --map text=KEY)",
    ))
}

/// A value is one row, unless it only wraps a list of them.
fn rows_of(value: &Value) -> &[Value] {
    let wrapped = ["data", "rows", "records", "reports", "matches", "articles"]
        .iter()
        .find_map(|key| value[key].as_array());
    let is_record = value.get("home").is_some() || value.get("text").is_some();
    wrapped
        .filter(|_| !is_record)
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn each_value(
    bytes: &mut dyn Bytes,
    head: &str,
    options: &ReadOptions,
    visit: Visit,
) -> Result<(), Unread> {
    let input = decode::open(bytes, options)?;
    let mut lines = head.lines().filter(|line| !is_remark(line));
    let first = lines.next().unwrap_or_default().trim();
    // An object that is spread over lines is indented or closed on the second.
    if first.starts_with('{')
        && (first.ends_with('}') || lines.next().is_none_or(|line| line.starts_with('{')))
    {
        return each_line(input, visit);
    }
    let allowance = Cell::new(REPORT_LIMIT);
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(Metered {
        input,
        allowance: &allowance,
    }));
    let read = if first.starts_with('[') {
        json.deserialize_seq(Items {
            visit,
            allowance: &allowance,
        })
        .and_then(|()| json.end())
    } else {
        json.into_iter()
            .enumerate()
            .try_for_each(|(number, value)| {
                allowance.set(REPORT_LIMIT);
                value.map(|value| visit(format!("object {}", number + 1), Ok(value)))
            })
    };
    read.map_err(|error| Unread::Broken(explain(&error)))
}

fn each_line(mut input: impl BufRead, visit: Visit) -> Result<(), Unread> {
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        if input
            .by_ref()
            .take(REPORT_LIMIT as u64 + 1)
            .read_until(b'\n', &mut line)?
            == 0
        {
            break;
        }
        if line.len() > REPORT_LIMIT {
            // Finding the next line could take for ever in a gzip bomb.
            visit(
                format!("line {number}"),
                Err(format!(
                    "{}; the rest of the file was not read",
                    too_large()
                )),
            );
            break;
        }
        if !line.trim_ascii().is_empty() {
            let value = serde_json::from_slice(&line)
                .map_err(|error| explain(&error).replace("line 1 column", "column"));
            visit(format!("line {number}"), value);
        }
    }
    Ok(())
}

fn explain(error: &serde_json::Error) -> String {
    match error.to_string() {
        cause if error.is_io() => cause,
        cause if cause.starts_with("recursion limit") => {
            "the JSON is nested more than 128 deep".into()
        }
        cause => format!("not valid JSON: {cause}"),
    }
}

struct Items<'a, 'b> {
    visit: Visit<'a>,
    allowance: &'b Cell<usize>,
}

impl<'de> Visitor<'de> for Items<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for number in 1.. {
            self.allowance.set(REPORT_LIMIT);
            let Some(item) = items.next_element()? else {
                break;
            };
            (self.visit)(format!("item {number}"), Ok(item));
        }
        Ok(())
    }
}

/// Reads JSON objects as rows of a table.
pub(super) struct Flat<'a> {
    options: &'a ReadOptions,
    /// Objects of one file mostly share their keys.
    seen: Vec<(Vec<String>, Columns)>,
}

impl<'a> Flat<'a> {
    fn new(options: &'a ReadOptions) -> Flat<'a> {
        Flat {
            options,
            seen: Vec::new(),
        }
    }

    fn columns(&mut self, row: &Map<String, Value>) -> &Columns {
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

    pub fn with_cells<T>(&mut self, row: &Map<String, Value>, read: impl FnOnce(&Cells) -> T) -> T {
        let texts: Vec<std::borrow::Cow<str>> = row
            .values()
            .map(|value| match value {
                Value::String(text) => text.into(),
                Value::Array(items) if items.iter().all(Value::is_string) => items
                    .iter()
                    .filter_map(Value::as_str)
                    .collect::<Vec<_>>()
                    .join("\n")
                    .into(),
                Value::Array(items) if items.first().is_some_and(Value::is_object) => "".into(),
                Value::Object(fields) => fields
                    .get("name")
                    .and_then(Value::as_str)
                    .unwrap_or_default()
                    .into(),
                other => other.to_string().into(),
            })
            .collect();
        read(&Cells {
            columns: self.columns(row),
            cell: &|place| texts.get(place).map(|text| &**text),
        })
    }
}
