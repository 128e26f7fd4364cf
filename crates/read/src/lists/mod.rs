//! Plain text with a result on each line. It is read or refused, since the reader of prose would make one match of it.

mod blocks;
pub(super) mod labelled;
mod line;
pub(super) mod notation;

use std::collections::BTreeSet;

use super::cells::Cells;
use super::columns::Columns;
use super::dates::DateColumn;
use super::inference::is_score;
use super::omissions::{Omission, Omissions};
use super::written::Written;
use super::{Format, Reading, Sink, Unread, days};
use line::{Entry, Line};

const FEWEST_RESULTS: usize = 3;
/// Lines that only have a score in them say less, so more are needed.
const FEWEST_SCORES: usize = 5;
const LINES_TRIED: usize = 2000;

pub(super) fn has_score(text: &str) -> bool {
    text.len() < line::LONGEST && line::words(text).iter().any(|word| is_score(word))
}

/// Whether scores move by a goal at most from one to the next, and all one way, as those of one match do.
pub(super) fn is_running<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let scores = words
        .filter(|word| is_score(word))
        .filter_map(|word| Written::read(word)?.score);
    let scores: Vec<[i16; 2]> = scores.map(|score| score.map(i16::from)).collect();
    let steps = |step: i16| {
        let fits = |two: &&[[i16; 2]]| {
            [[0, 0], [step, 0], [0, step]].contains(&[two[1][0] - two[0][0], two[1][1] - two[0][1]])
        };
        scores.windows(2).filter(fits).count()
    };
    scores.len() > 2
        && scores.first() != scores.last()
        && steps(1).max(steps(-1)) * 4 >= (scores.len() - 1) * 3
}

/// A short line that has a score, and is no sentence.
fn may_be_result(text: &str) -> bool {
    let is_sentence = text.ends_with(['.', '!', '”']);
    text.len() < line::LONGEST
        && !is_sentence
        && text.bytes().filter(u8::is_ascii_digit).count() > 1
        && text.split_whitespace().count() < 20
        && (has_score(text) || line::has_two_tallies(text))
}

/// Whether most of a text is such lines, of more than one match.
pub(super) fn is_mostly_results(text: &str) -> bool {
    let lines = || text.lines().map(str::trim).take(LINES_TRIED);
    let results: Vec<&str> = lines().filter(|line| may_be_result(line)).collect();
    let words: Vec<String> = results.iter().flat_map(|line| line::words(line)).collect();
    blocks::has_bare_scores(text)
        || has_scores_between_names(&lines().filter(|line| !line.is_empty()).collect::<Vec<_>>())
        || results.len() >= FEWEST_SCORES
            && results.concat().len() * 3 > lines().map(str::len).sum::<usize>() * 2
            && !is_running(words.iter().map(String::as_str))
}

/// Whether short lines often run name, score, name, as on a copied page of many matches.
fn has_scores_between_names(lines: &[&str]) -> bool {
    let is_name = |text: &str| line::team(&line::words(text)).is_some();
    let fits = |three: &&[&str]| {
        three[1].len() < 8 && is_score(three[1]) && is_name(three[0]) && is_name(three[2])
    };
    let results: Vec<&[&str]> = lines.windows(3).filter(fits).collect();
    let meetings: BTreeSet<_> = results.iter().map(|three| [three[0], three[2]]).collect();
    meetings.len() >= FEWEST_SCORES
        && meetings.len() * 20 > lines.len()
        && lines.iter().all(|text| text.len() < line::LONGEST / 2)
        && !is_running(results.iter().map(|three| three[1]))
}

/// Each side's part of a line of scorers. A mark that is not known may be of an own goal, so that line is not read.
fn scorers_of_sides<'a>(text: &'a str, above: &Line) -> Option<[&'a str; 2]> {
    let Line::Result(entry) = above else {
        return None;
    };
    let is_known = |rest: &str| {
        ["pen", "og)", "o.g."]
            .iter()
            .any(|mark| rest.starts_with(mark))
    };
    let parted = [" - ", " – ", ";"]
        .iter()
        .find_map(|mark| text.split_once(mark));
    let have_scored = Written::read(&entry.score)?.score?.map(|goals| goals > 0);
    match (have_scored, parted) {
        _ if !text.split('(').skip(1).all(is_known) => None,
        ([true, true], Some(both)) => Some(both.into()),
        ([true, false], None) => Some([text, ""]),
        ([false, true], None) => Some(["", text]),
        _ => None,
    }
}

pub(super) struct List<'a> {
    /// Each with its number and its text.
    lines: Vec<(usize, &'a str, Line)>,
}

impl<'a> List<'a> {
    pub(crate) fn find(text: &'a str) -> Option<List<'a>> {
        List::of_lines(text).or_else(|| blocks::read(text).map(|lines| List { lines }))
    }

    fn of_lines(text: &'a str) -> Option<List<'a>> {
        let written = || {
            (1..)
                .zip(text.lines().map(str::trim))
                .filter(|(_, text)| !text.is_empty())
        };
        // Most texts are told from a list without reading their lines in full.
        let first = || written().take(LINES_TRIED / 10).map(|(_, text)| text);
        let scored: usize = first()
            .filter(|text| may_be_result(text.trim_end_matches('.')))
            .map(str::len)
            .sum();
        if scored * 4 < first().map(str::len).sum() {
            return None;
        }
        let read = |count| {
            let lines = written()
                .take(count)
                .map(|(number, text)| (number, text, line::read(text)));
            let mut list = List {
                lines: lines.collect(),
            };
            list.find_scorers();
            list
        };
        let mut list = read(LINES_TRIED / 10).is_list().then(|| read(usize::MAX))?;
        list.drop_numbering();
        Some(list)
    }

    /// `Al Low 3, Cy Orr 6` is a result too, unless the list has plainer lines of scorers.
    fn find_scorers(&mut self) {
        let is_under_result = |&place: &usize| {
            let ((_, above, result), (_, text, _)) = (&self.lines[place - 1], &self.lines[place]);
            matches!(result, Line::Result(_))
                && has_score(above)
                && !has_score(text)
                && line::has_timed_names(text)
        };
        let places: Vec<usize> = (1..self.lines.len()).filter(is_under_result).collect();
        if places
            .iter()
            .any(|&place| matches!(self.lines[place].2, Line::Other))
        {
            places
                .into_iter()
                .for_each(|place| self.lines[place].2 = Line::Scorers);
        }
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.lines.iter().filter_map(|(.., line)| match line {
            Line::Result(entry) => Some(entry),
            _ => None,
        })
    }

    fn is_list(&self) -> bool {
        let size = |fits: fn(&Line) -> bool| {
            self.lines
                .iter()
                .filter(|(.., line)| fits(line))
                .map(|(_, text, _)| text.len())
                .sum::<usize>()
        };
        let results = size(|line| matches!(line, Line::Result(_)));
        let meetings: BTreeSet<_> = self.entries().map(|entry| &entry.teams).collect();
        (meetings.len() >= FEWEST_RESULTS
            || meetings.len() > 1 && meetings.len() == self.lines.len())
            && size(|line| matches!(line, Line::Unread)) * 4 < results
            && size(|line| matches!(line, Line::Other)) * 2 < results
            && !(self.entries().all(|entry| entry.day.is_none()) && self.is_of_one_match())
    }

    /// A timeline, such as `Low 1-0 Header`, has a running score.
    fn is_of_one_match(&self) -> bool {
        is_running(self.entries().map(|entry| &*entry.score))
    }

    /// A figure before every home side numbers the line. Before a few, it is part of a name.
    fn drop_numbering(&mut self) {
        let is_numbered = |entry: &Entry| {
            entry.teams[0]
                .split_once(' ')
                .is_some_and(|(first, _)| !first.contains(char::is_alphabetic))
        };
        if !self.entries().all(is_numbered) {
            return;
        }
        for (.., line) in &mut self.lines {
            if let Line::Result(Entry {
                teams: [home, _], ..
            }) = line
            {
                home.drain(..home.find(' ').unwrap_or_default());
            }
        }
    }

    pub(crate) fn read(&self, reading: &Reading, sink: Sink) -> Result<Format, Unread> {
        let mut dates = DateColumn::default();
        self.lines
            .iter()
            .filter_map(|(.., line)| line.day())
            .for_each(|day| dates.see(day));
        let order = match reading.options.date_order {
            None => dates.order(None, reading.scrutiny)?,
            given => given,
        };
        let mut columns = Columns::find(
            [
                "date",
                "home",
                "away",
                "score",
                "home_scorers",
                "away_scorers",
            ]
            .into_iter(),
            &Default::default(),
        );
        columns.reading.is_checked = true;
        let (mut omissions, mut day_above) = (Omissions::default(), None);
        let scorers_at = |place: usize| match self.lines.get(place)? {
            (_, text, Line::Scorers) => scorers_of_sides(text, &self.lines[place - 1].2),
            _ => None,
        };
        for (place, (number, text, line)) in self.lines.iter().enumerate() {
            let mut omit = |omission| {
                omissions.add(
                    &|| format!("line {number}"),
                    vec![(omission, format!("`{text:.60}`"))],
                )
            };
            match line {
                Line::Day(day) => day_above = Some(&**day),
                Line::Unplayed => omit(Omission::Unplayed),
                Line::Scorers if scorers_at(place).is_some() => {}
                Line::Scorers => omit(Omission::Heading),
                Line::Other => {
                    day_above = None;
                    omit(Omission::Heading);
                }
                Line::Unread => sink(Err(format!(
                    "line {number}: `{text:.60}` has a score, and is not read as two teams and their result"
                ))),
                Line::Result(Entry {
                    day,
                    teams: [home, away],
                    score,
                }) => {
                    let day = day
                        .as_deref()
                        .or(day_above)
                        .filter(|day| days::read(day).is_some());
                    let [own, other] = scorers_at(place + 1).unwrap_or_default();
                    let row = [
                        day,
                        Some(home),
                        Some(away),
                        Some(score),
                        Some(own),
                        Some(other),
                    ];
                    let report = Cells::of(&columns, &|place| row[place], |cells| {
                        let report = cells.report(order);
                        omissions.add(&|| format!("line {number}"), cells.omissions());
                        report
                    });
                    sink(report.map_err(|cause| format!("line {number}: {cause}")));
                }
            }
        }
        let mut format = Format::named("a list of results");
        format
            .notes
            .push("read as a list of results, with the home side first".into());
        if self
            .lines
            .iter()
            .filter_map(|(.., line)| line.day())
            .any(days::lacks_year)
        {
            format.notes.push("a day with no year gives no date".into());
        }
        format.notes.extend(omissions.notes());
        Ok(format)
    }
}
