//! CSV and TSV, streamed.

use std::collections::BTreeMap;

use csv::StringRecord;
use pressbox_core::model::{Category, Date, DateOrder, Name, WrittenDate};
use pressbox_core::names::{Competition, fold, split_season};
use pressbox_core::report::Report;
use pressbox_core::rules::first_year;
use rustc_hash::FxHashMap;

use super::cells::{Cells, trimmed};
use super::columns::{Column, Columns};
use super::crosstable::Crosstable;
use super::dates::DateColumn;
use super::ditto::Ditto;
use super::file_name::Subject;
use super::headings::{Sense, numbers_match};
use super::omissions::{Omission, Omissions};
use super::pairing::{Pairing, Waiting};
use super::rows::Rows;
use super::survey::{self, Sample};
use super::{
    Bytes, Format, ReadOptions, Scrutiny, Sink, Unread, decode, delimited, inference, team_list,
    unheaded,
};

/// How many rows of titles and blanks may stand above the header.
const HEADER_WITHIN: usize = 12;

pub(super) struct Table {
    delimiter: u8,
    /// How many rows stand above the first of data.
    rows_above: usize,
    /// Its columns go by number.
    is_unheaded: bool,
    header: StringRecord,
    columns: Columns,
    /// How many of its headings are understood.
    understood: usize,
    /// The names by id, if it is a list of teams.
    pub listed_teams: Option<BTreeMap<String, String>>,
    /// The name of its file or its sheet.
    name: String,
    ditto: Ditto,
    /// The rows that a grid of results stands for.
    crosstable: Option<Crosstable>,
    /// How two rows make a match, with the header as it is written.
    pairing: Option<(Pairing, StringRecord)>,
    scrutiny: Scrutiny,
}

/// Whether the first row heads the others, going only by the look of them.
fn heads_figures(rows: &[StringRecord]) -> bool {
    let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let is_figure = |cell: &str| has_digit(cell) && !cell.contains(char::is_alphabetic);
    let (header, below) = (&rows[0], &rows[1..]);
    header.len() > 2
        && below.len() > 1
        && !header.iter().any(is_figure)
        && below.iter().all(|row| row.len() == header.len())
        && (0..header.len()).any(|place| below.iter().all(|row| is_figure(&row[place])))
}

/// Nothing in the rows tells women's internationals from men's, so the name of the file or the sheet must.
fn category_in_name(name: &str) -> Option<Category> {
    let name = fold(name);
    let says = |words: &[&str]| name.split(' ').any(|word| words.contains(&word));
    let is_womens = says(&[
        "women", "womens", "ladies", "frauen", "femenino", "femenina", "feminino", "feminina",
    ]);
    (is_womens && !says(&["men", "mens"])).then_some(Category::Women)
}

impl Table {
    /// Looks for a header. `None` means that the text is not a table.
    pub(crate) fn find(
        head: &str,
        file: &str,
        options: &ReadOptions,
        scrutiny: Scrutiny,
    ) -> Result<Option<Table>, Unread> {
        let is_used = |&&delimiter: &&u8| delimiter == b',' || head.as_bytes().contains(&delimiter);
        let found = b",;\t|"
            .iter()
            .filter(is_used)
            .flat_map(|&delimiter| Table::choices(head, delimiter, options));
        let headed = found.reduce(|best, next| {
            if best.understood < next.understood {
                next
            } else {
                best
            }
        });
        let is_doubtful = |table: &Table| {
            !table.columns.is_usable()
                && table.understood < 3
                && unheaded::has_figures(&table.header)
        };
        let by_shape = headed
            .as_ref()
            .is_none_or(is_doubtful)
            .then(|| Table::by_shape(head, options));
        let found = Table::of_grid(head, options).or(by_shape.flatten());
        let Some(mut table) = found.or(headed) else {
            return Ok(None);
        };
        table.name = file.into();
        table.widen_header(head, options);
        table.columns.has_shootouts |= file.to_lowercase().contains("shoot");

        let mut sample = table.infer(head, options);
        if let Some(pairing) =
            Pairing::find(&sample, &table.columns).filter(|_| options.map.is_empty())
        {
            let header = pairing.header(&table.header);
            table.columns = Columns::find(header.iter(), options);
            table.columns.reading.is_home_unknown = !pairing.knows_home();
            let note = "read with two rows for each match, one for each team";
            table.columns.reading.notes.push(note.into());
            table.pairing = Some((pairing, std::mem::replace(&mut table.header, header)));
            sample = table.infer(head, options);
        }
        table.columns.reading.category = category_in_name(file);
        if !table.columns.is_usable() {
            table.listed_teams = team_list::names(&sample, file);
        }
        (table.ditto, table.scrutiny) = (Ditto::find(&sample, &table.columns), scrutiny);
        table.ditto.fill_sample(&mut sample);
        let unread = survey::unread_lists(&sample, &table.columns);
        table.columns.reading.notes.extend(unread);
        match scrutiny {
            _ if table.listed_teams.is_some() => Ok(Some(table)),
            Scrutiny::New => survey::check(&sample, &table.columns, options).map(|()| Some(table)),
            Scrutiny::Stored => Ok(table.columns.is_usable().then_some(table)),
        }
    }

    /// The table in CSV that was made of another form, if it is one of results.
    pub(crate) fn read_made(
        csv: &str,
        file: &str,
        options: &ReadOptions,
        scrutiny: Scrutiny,
        sink: Sink,
    ) -> Result<Option<Format>, Unread> {
        let (bytes, options) = (&mut std::io::Cursor::new(csv), &options.decoded());
        let table = Table::find(&decode::head(bytes, options)?, file, options, scrutiny)?;
        let table = table.filter(|table| table.columns.reading.is_results);
        table
            .map(|table| table.read(bytes, options, sink))
            .transpose()
    }

    /// Where every row is wider than the header, R has numbered the rows, or the last columns were never named.
    fn widen_header(&mut self, head: &str, options: &ReadOptions) {
        let rows = delimited::reader(decode::whole_lines(head).as_bytes(), self.delimiter);
        let rows = rows
            .into_records()
            .skip(self.rows_above)
            .take(HEADER_WITHIN);
        let rows: Vec<StringRecord> = rows.map_while(Result::ok).collect();
        let width = rows.first().map_or(0, StringRecord::len);
        let is_regular = rows.len() > 2 && rows.iter().all(|row| row.len() == width);
        if !is_regular
            || self.is_unheaded
            || self.crosstable.is_some()
            || self.columns.has(Column::Text)
        {
            return;
        }
        let is_numbered = (1..)
            .zip(&rows)
            .all(|(number, row): (usize, _)| row.get(0) == Some(number.to_string().as_str()));
        let has_figures_beyond = rows[0]
            .iter()
            .skip(self.header.len())
            .any(|cell| cell.parse::<f64>().is_ok());
        self.header = match width.saturating_sub(self.header.len()) {
            1 if is_numbered
                && [Column::Date, Column::Home]
                    .iter()
                    .any(|&field| self.columns.place(field) == Some(0)) =>
            {
                ["row"].into_iter().chain(&self.header).collect()
            }
            more @ 3.. if has_figures_beyond => (self.header.iter())
                .chain(std::iter::repeat_n("unnamed", more))
                .collect(),
            _ => return,
        };
        self.columns = Columns::find(self.header.iter(), options);
        let note = "its rows are wider than its header, and the cells with no heading are not read";
        self.columns.reading.notes.push(note.into());
    }

    /// Works out the columns, and returns the rows that showed them.
    fn infer(&mut self, head: &str, options: &ReadOptions) -> Sample {
        let mut sample = Sample {
            headings: self.headings(),
            rows: Vec::new(),
        };
        self.each_row(decode::whole_lines(head).as_bytes(), |row, _| {
            let row = row.filter(|row| !self.is_aside(row));
            sample.take(row.map(|row| row.iter().map(String::from).collect()))
        })
        .ok();
        self.columns.reading.subject = Subject::by(&self.name);
        sample.forget_kick_off(&mut self.columns);
        inference::infer(&sample, &mut self.columns, options);
        sample
    }

    fn new(delimiter: u8, rows_above: usize, header: StringRecord, columns: Columns) -> Table {
        Table {
            delimiter,
            rows_above,
            is_unheaded: false,
            header,
            understood: 0,
            listed_teams: None,
            columns,
            name: String::new(),
            ditto: Ditto::default(),
            crosstable: None,
            pairing: None,
            scrutiny: Scrutiny::New,
        }
    }

    fn of_grid(head: &str, options: &ReadOptions) -> Option<Table> {
        let grid = Crosstable::find(head)?;
        let header = StringRecord::from(vec!["home", "away", "score"]);
        let mut columns = Columns::find(header.iter(), options);
        columns.reading.is_home_unknown = grid.is_single_round;
        columns.reading.notes.push(grid.note().into());
        Some(Table {
            crosstable: Some(grid),
            ..Table::new(b',', 1, header, columns)
        })
    }

    /// A table of results that no heading gives away.
    fn by_shape(head: &str, options: &ReadOptions) -> Option<Table> {
        let shape = unheaded::find(decode::whole_lines(head))?;
        let is_unheaded = shape.header.is_none();
        let header = shape
            .header
            .unwrap_or_else(|| unheaded::numbered(shape.width));
        let mut columns = Columns::find(header.iter(), options);
        if is_unheaded {
            let note = "no header fits its rows, so its columns go by number";
            columns.reading.notes.push(note.into());
        }
        Some(Table {
            is_unheaded,
            ..Table::new(shape.delimiter, shape.rows_above, header, columns)
        })
    }

    fn is_aside(&self, row: &StringRecord) -> bool {
        self.is_unheaded && unheaded::is_aside(row)
    }

    fn choices(head: &str, delimiter: u8, options: &ReadOptions) -> Vec<Table> {
        let rows = delimited::reader(head.as_bytes(), delimiter).into_records();
        let rows: Vec<_> = rows.take(HEADER_WITHIN + 3).map_while(Result::ok).collect();
        let choice = |(header_row, header): (usize, &StringRecord)| {
            if header.iter().any(|heading| heading.len() > 60)
                || header.len() == 1 && header_row > 0
            {
                return None;
            }
            let columns = Columns::find(header.iter(), options);
            let is_understood = |heading: &&str| {
                let sense = Sense::of(heading);
                heading.len() > 2
                    && sense.is_whole
                    && (sense.topic.is_some() || sense.whose.is_some())
            };
            let worded = header.iter().filter(is_understood).count();
            let regular = rows.len() > header_row + 1
                && rows[header_row..]
                    .iter()
                    .filter(|row| !row.as_slice().trim().is_empty())
                    .take(4)
                    .all(|row| row.len() == header.len());
            let identifiers = header.len() > 2
                && header
                    .iter()
                    .all(|heading| !heading.contains(' ') && !heading.is_empty());
            let is_header = match header.len() {
                1 => {
                    columns.has(Column::Text)
                        && (!options.map.is_empty() || header[0].eq_ignore_ascii_case("text"))
                }
                _ => {
                    columns.is_usable()
                        || header_row == 0 && worded > 4
                        || header_row == 0 && regular && numbers_match(&header[0]) && worded > 0
                        || regular && (columns.known() > 1 || worded > 2)
                        || regular && header_row == 0 && (identifiers || heads_figures(&rows))
                }
            };
            is_header.then(|| Table {
                understood: columns.known() + worded,
                ..Table::new(delimiter, header_row + 1, header.clone(), columns)
            })
        };
        rows.iter()
            .take(HEADER_WITHIN)
            .enumerate()
            .filter_map(choice)
            .collect()
    }

    /// How many of a row's cells stand under their headings. A short row with words for its crowd has lost that cell.
    fn sound_cells(&self, row: &StringRecord) -> usize {
        let is_worded = |cell: &str| cell.len() > 4 && !cell.contains(|c: char| c.is_ascii_digit());
        let crowd = self
            .columns
            .place(Column::Attendance)
            .filter(|_| row.len() < self.header.len());
        crowd
            .filter(|&place| row.get(place).is_some_and(is_worded))
            .unwrap_or(row.len())
    }

    pub(crate) fn has_teams_by_id(&self) -> bool {
        !self.columns.reading.team_names.is_empty()
    }

    fn headings(&self) -> Vec<String> {
        self.header
            .iter()
            .map(|heading| heading.trim().into())
            .collect()
    }

    /// Visits each row below the header, with its line. `None` is a row whose quote is never closed.
    fn each_row(
        &self,
        input: impl std::io::Read,
        mut visit: impl FnMut(Option<&StringRecord>, u64),
    ) -> Result<(), Unread> {
        if let Some(grid) = &self.crosstable {
            grid.matches
                .iter()
                .for_each(|(row, line)| visit(Some(row), *line));
            return Ok(());
        }
        let Some((pairing, header)) = &self.pairing else {
            return self.each_written_row(input, &self.header, self.ditto.clone(), visit);
        };
        let mut waiting = Waiting::default();
        self.each_written_row(input, header, Ditto::default(), |row, line| {
            match row.map(|row| pairing.join(row, line, &mut waiting)) {
                Some(None) => {}
                joined => visit(joined.flatten().as_ref(), line),
            }
        })?;
        for (row, line) in pairing.left_over(waiting) {
            visit(Some(&row), line);
        }
        Ok(())
    }

    fn each_written_row(
        &self,
        input: impl std::io::Read,
        header: &StringRecord,
        mut ditto: Ditto,
        mut visit: impl FnMut(Option<&StringRecord>, u64),
    ) -> Result<(), Unread> {
        let mut number = 0;
        delimited::each_row(input, self.delimiter, header.len(), |row, line| {
            let is_data = |row: &StringRecord| {
                // A lone cell under no heading is a jotting beside the table.
                let mut filled = row
                    .iter()
                    .enumerate()
                    .filter(|(_, cell)| !trimmed(cell).is_empty());
                let is_headed = |(place, _)| header.get(place) != Some("");
                row != header && (filled.next().is_some_and(is_headed) || filled.next().is_some())
            };
            number += 1;
            if number > self.rows_above && row.is_none_or(is_data) {
                let filled = row
                    .and_then(|row| ditto.fill(row.iter()))
                    .map(StringRecord::from);
                visit(filled.as_ref().or(row), line);
            }
        })
    }

    /// The order of day and month, and for a layout of one season, each competition's.
    fn calendar(
        &self,
        bytes: &mut dyn Bytes,
        options: &ReadOptions,
        notes: &mut Vec<String>,
    ) -> Result<(Option<DateOrder>, FxHashMap<Name, Name>), Unread> {
        let (columns, mut dates) = (&self.columns, DateColumn::default());
        let usual = columns.layout.and_then(|layout| layout.date_order);
        let is_one_season = columns.layout.is_some_and(|layout| layout.is_one_season)
            && !options.facts.contains_key("season");
        let mut spans: FxHashMap<Name, Vec<WrittenDate>> = FxHashMap::default();
        if columns.has(Column::Date) && (options.date_order.is_none() || is_one_season) {
            self.each_row(decode::open(bytes, options)?, |row, _| {
                Cells::of(columns, &|place| row?.get(place), |cells| {
                    let date = &*cells.written_date().unwrap_or_default();
                    dates.see(date);
                    if let Some(competition) =
                        cells.get(Column::Competition).filter(|_| is_one_season)
                    {
                        spans
                            .entry(competition.into())
                            .or_default()
                            .extend(Date::read(date));
                    }
                })
            })?;
        }
        let order = match options.date_order {
            None => {
                dates.see_headings(self.header.iter());
                notes.extend(dates.note(self.scrutiny).filter(|_| usual.is_none()));
                dates.order(usual, self.scrutiny)?
            }
            given => given,
        };
        let season = |(competition, days): (Name, Vec<WrittenDate>)| {
            let days = || days.iter().filter_map(|day| day.settle(order));
            let (first, last) = (days().min()?, days().max()?);
            // 2019-20 ran into August.
            let began = first.year() - u32::from(first.month() < 7);
            (last <= Date::new(began + 1, if began == 2019 { 8 } else { 6 }, 30)?)
                .then(|| (competition, split_season(began)))
        };
        Ok((order, spans.into_iter().filter_map(season).collect()))
    }

    pub(crate) fn read(
        &self,
        bytes: &mut dyn Bytes,
        options: &ReadOptions,
        sink: Sink,
    ) -> Result<Format, Unread> {
        if self.listed_teams.is_some() {
            return Ok(Format::named(
                "a list of teams, for a table that gives them by id",
            ));
        }
        let mut omissions = Omissions::default();
        let mut format = self.columns.format(&self.headings());
        let (order, seasons) = self.calendar(bytes, options, &mut format.notes)?;
        let mut with_season = |report: Result<Report, String>| {
            sink(report.map(|mut report| {
                let fixture = &mut report.fixture;
                let season = fixture
                    .competition
                    .as_ref()
                    .and_then(|name| seasons.get(name));
                fixture.season = fixture.season.take().or(season.cloned());
                if let Some(tier) = fixture
                    .competition
                    .as_deref()
                    .and_then(|name| name.strip_prefix("Tier "))
                {
                    fixture.competition = Some(Competition::of_tier(
                        &self.name,
                        tier,
                        fixture.season.as_deref().and_then(first_year),
                    ));
                }
                report
            }))
        };
        let mut rows = Rows::new(&mut with_season, order);
        let (delimiter, width) = (char::from(self.delimiter).to_string(), self.header.len());
        self.each_row(decode::open(bytes, options)?, |row, line| {
            if let Some(row) = row.filter(|row| self.is_aside(row)) {
                let aside = (Omission::Heading, format!("`{:.40}`", row.as_slice()));
                return omissions.add(&|| format!("line {line}"), vec![aside]);
            }
            let pushed = row
                .ok_or_else(|| "a quote is opened and never closed".to_string())
                .and_then(|row| {
                    let sound = self.sound_cells(row);
                    Cells::of(
                        &self.columns,
                        &|place| row.get(place).filter(|_| place < sound),
                        |cells| {
                            let ragged = row.iter().skip(width).any(|cell| !cell.trim().is_empty())
                                || sound < row.len() && !cells.has_result()
                                || row.len() < width
                                    && cells.get(Column::Text).is_none()
                                    && self.columns.has(Column::Text);
                            let pushed = match ragged {
                                true => Err(format!(
                                    "the row has {} cells and the header has {width}",
                                    row.len()
                                )),
                                false => rows.push(cells, &|| {
                                    row.iter().collect::<Vec<_>>().join(&delimiter)
                                }),
                            };
                            omissions.add(&|| format!("line {line}"), cells.omissions());
                            pushed
                        },
                    )
                });
            if let Err(cause) = pushed {
                rows.emit(Err(format!("line {line}: {cause}")));
            }
        })?;
        rows.flush();
        format.notes.extend(omissions.notes());
        format.layout += &self.ditto.describe(&self.headings());
        Ok(format)
    }
}
