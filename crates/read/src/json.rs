//! JSON and JSON Lines, streamed a value at a time. Each value goes to the reader of its shape.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};

use pressbox_core::report::Report;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::columns::Column;
use super::dates::DateColumn;
use super::flat::Flat;
use super::omissions::Omission;
use super::rows::Rows;
use super::table::Table;
use super::wrappers::{Around, rows_of};
use super::{
    Bytes, Format, REPORT_LIMIT, ReadOptions, Scrutiny, Sink, Unread, decode, delimited, espn,
    feeds, openfootball, record, statsbomb, too_large, vendors,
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

/// The reports in a value of a publisher's shape, and the name of that.
fn published(value: &Value) -> Option<(&'static str, Vec<Result<Report, String>>)> {
    let one = |name, report: Option<Report>| Some((name, vec![Ok(report?)]));
    one("ESPN's summary", espn::read(value))
        .or_else(|| one("the Premier League's textstream", feeds::textstream(value)))
        .or_else(|| one("StatsBomb's matches", statsbomb::listed_match(value)))
        .or_else(|| Some(("openfootball's JSON", openfootball::read(value)?)))
}

pub(super) fn read(
    bytes: &mut dyn Bytes,
    head: &str,
    file: &str,
    options: &ReadOptions,
    scrutiny: Scrutiny,
    sink: Sink,
) -> Result<Format, Unread> {
    if let Some(why) =
        vendors::of_json(head).filter(|_| scrutiny == Scrutiny::New && options.map.is_empty())
    {
        return Err(why);
    }
    let mut flat = Flat::new(options);
    let (dates, has_scores) = survey(bytes, head, file, options, &mut flat)?;
    if flat.is_paired
        && let Some(csv) = as_csv(bytes, head, options, &flat)?
        && let Some(format) = Table::read_made(&csv, file, options, scrutiny, sink)?
    {
        return Ok(format);
    }
    // People write records a line at a time, and programs write a season's fixtures as one list.
    let is_season = has_scores && !(is_one_to_a_line(head) && head.trim().contains('\n'));
    let note = dates
        .note(scrutiny)
        .filter(|_| options.date_order.is_none());
    let order = match options.date_order {
        None => dates.order(None, scrutiny)?,
        given => given,
    };
    let (mut found, mut layout) = (false, None);
    let mut noting = |report: Result<Report, String>| {
        found = true;
        sink(report);
    };
    let mut rows = Rows::new(&mut noting, order);
    let (mut live, mut tracked) = (feeds::BbcLive::default(), statsbomb::Game::default());
    each_value(bytes, head, options, &mut |place, value| {
        let taken = value.and_then(|value| {
            if let Some((name, reports)) = published(&value) {
                layout = Some(name);
                reports.into_iter().for_each(|report| rows.emit(report));
            } else if live.take_page(&value) {
                layout = Some("the BBC's live text");
            } else if tracked.take(&value) {
                layout = Some("StatsBomb's events or line-ups");
            } else {
                for row in rows_of(&value, Around::file(head)) {
                    let row = row.as_object().ok_or("expected a JSON object")?;
                    let is_record = record::is_record(row);
                    if is_season
                        && (is_record || !flat.is_table())
                        && let Some(teams) = record::bare_fixture(row, &mut flat, order)
                    {
                        flat.omissions
                            .add(&|| place.clone(), vec![(Omission::Unplayed, teams)]);
                    } else if is_record {
                        layout = Some("pressbox records");
                        let report = record::read(row, &mut flat, order)?;
                        rows.emit(Ok(report));
                    } else {
                        let (pushed, omitted) = flat.with_row(row, |cells| {
                            (
                                rows.push(cells, &|| Value::from(row.clone()).to_string()),
                                cells.omissions(),
                            )
                        });
                        flat.omissions.add(&|| place.clone(), omitted);
                        pushed?;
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
    tracked
        .report(file)
        .into_iter()
        .for_each(|report| rows.emit(report));
    rows.flush();
    if !found {
        flat.refuse_results(scrutiny)?;
        return Err(Unread::NotAReport(
            "the JSON holds no text, commentary or teams (name a key with --map text=KEY)",
        ));
    }
    let mut format = match layout {
        Some(name) => Format {
            notes: flat.omissions.notes().collect(),
            ..Format::named(name)
        },
        None => flat.format(scrutiny)?,
    };
    format.notes.extend(note);
    Ok(format)
}

/// Any row may have a key that the rest lack, or settle for all whether days or months come first. So this takes a pass
/// of its own. Also returns whether any row has a `score`.
fn survey(
    bytes: &mut dyn Bytes,
    head: &str,
    file: &str,
    options: &ReadOptions,
    flat: &mut Flat,
) -> Result<(DateColumn, bool), Unread> {
    let (mut dates, mut has_scores) = (DateColumn::default(), false);
    each_row(bytes, head, options, &mut |row| {
        let place = flat.columns(row).place(Column::Date);
        let date = place.and_then(|place| row.values().nth(place));
        dates.see(date.and_then(Value::as_str).unwrap_or_default());
        has_scores |= row
            .get("score")
            .is_some_and(|score| score.is_string() || score.is_array());
        if !record::is_record(row) {
            flat.sample(row);
        }
    })?;
    if flat.settle(file) {
        each_row(bytes, head, options, &mut |row| {
            flat.with_row(row, |cells| {
                dates.see(&cells.written_date().unwrap_or_default())
            })
        })?;
    }
    dates.see_headings(flat.headings());
    Ok((dates, has_scores))
}

/// The objects as a table, unless that is too large to hold.
fn as_csv(
    bytes: &mut dyn Bytes,
    head: &str,
    options: &ReadOptions,
    flat: &Flat,
) -> Result<Option<String>, Unread> {
    let mut csv = delimited::written(flat.headings());
    each_row(bytes, head, options, &mut |row| {
        if csv.len() <= REPORT_LIMIT {
            let texts = flat.texts(row);
            csv +=
                &delimited::written(texts.iter().map(|text| text.as_deref().unwrap_or_default()));
        }
    })?;
    Ok(Some(csv).filter(|csv| csv.len() <= REPORT_LIMIT))
}

/// An object that is spread over lines is indented or closed on the second.
fn is_one_to_a_line(head: &str) -> bool {
    let mut lines = head.lines().filter(|line| !is_remark(line));
    let first = lines.next().unwrap_or_default().trim();
    first.starts_with('{')
        && (first.ends_with('}') || lines.next().is_none_or(|line| line.starts_with('{')))
}

fn each_row(
    bytes: &mut dyn Bytes,
    head: &str,
    options: &ReadOptions,
    visit: &mut dyn FnMut(&Map<String, Value>),
) -> Result<(), Unread> {
    each_value(bytes, head, options, &mut |_, value| {
        for row in value
            .iter()
            .flat_map(|value| rows_of(value, Around::file(head)))
        {
            row.as_object().into_iter().for_each(&mut *visit);
        }
    })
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
    if is_one_to_a_line(head) {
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

/// Fails when one value takes more than its allowance.
struct Metered<'a, R> {
    input: R,
    allowance: &'a Cell<usize>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let read = self.input.read(out)?;
        self.allowance.set(
            self.allowance
                .get()
                .checked_sub(read)
                .ok_or_else(|| io::Error::other(too_large()))?,
        );
        Ok(read)
    }
}
