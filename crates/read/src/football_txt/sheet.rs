//! Goes through the lines of a football.txt, and accounts for each.

use std::iter::Peekable;

use pressbox_core::model::{Date, Fixture, Kind, Name, Score, Status};
use pressbox_core::names::{edition_name, fold, tidy};
use pressbox_core::report::{Authority, Report};
use rustc_hash::FxHashMap;

use super::days::Calendar;
use super::details::{self, Label, depth};
use super::game::has_figures;
use super::line::{self, Entry, Line};
use super::without_comment;
use crate::halves;

/// A list that never ends is cut after this many lines.
const LONGEST_LIST: usize = 16;
/// A round of the same name that is further off is another season's.
const SEASON_DAYS: u32 = 300;

/// A line with its number.
#[derive(Clone, Copy)]
struct Written<'a> {
    number: usize,
    indent: usize,
    text: &'a str,
    comment: &'a str,
}

impl Written<'_> {
    fn new((number, line): (usize, &str)) -> Written<'_> {
        let (text, comment) = line.split_once('#').unwrap_or((line, ""));
        Written {
            number,
            indent: text.len() - text.trim_start().len(),
            text: without_comment(text),
            comment: comment.trim_matches(['#', ' ', '\t']),
        }
    }
}

/// What is known of the competition under one title.
#[derive(Default)]
struct Section {
    competition: Option<Name>,
    calendar: Calendar,
    stage: Option<Name>,
    date: Option<Date>,
    /// No match has had this date yet.
    is_date_fresh: bool,
    ground: Fixture,
    /// The file's own count of its matches, with the line that gives it.
    stated: Option<(usize, usize)>,
    listed: usize,
    unplayed: usize,
    /// The place in the reports of each result of a matchday.
    results: FxHashMap<Played, usize>,
}

/// A stage, its two teams and their score.
type Played = (Name, [Option<Name>; 2], Option<Score>);

#[derive(Default)]
pub(super) struct Sheet {
    section: Section,
    pub reports: Vec<Report>,
    pub faults: Vec<(usize, String)>,
    /// The report that scorers and line-ups belong to.
    open: Option<usize>,
    pub unplayed: usize,
    pub repeated: usize,
    /// The days that nothing gives a year.
    pub yearless: usize,
    /// The lines that are more than a comment.
    pub lines: usize,
}

/// Whether a line is a day or a result, which ends any list.
fn stands_alone(text: &str) -> bool {
    match line::read(text, &mut Calendar::default()) {
        Some(Line::Entry(entry)) => {
            entry.day.is_some() || entry.has_time || entry.fixture.score.is_some()
        }
        _ => false,
    }
}

/// Joins a list's lines, for as long as `goes_on` says so of the list and the next line.
fn gather<'a>(
    first: &str,
    lines: &mut Peekable<impl Iterator<Item = Written<'a>>>,
    goes_on: impl Fn(&str, &Written) -> bool,
) -> String {
    let mut list = first.trim().to_string();
    for _ in 0..LONGEST_LIST {
        let is_more = |next: &Written| {
            !next.text.is_empty() && goes_on(&list, next) && !stands_alone(next.text)
        };
        let Some(next) = lines.next_if(is_more) else {
            break;
        };
        list.extend([" ", next.text]);
    }
    list
}

/// Whether a line has a minute with its mark, as scorers without brackets do.
fn has_minute(text: &str) -> bool {
    text.match_indices(['\'', '’', '′'])
        .any(|(at, _)| text[..at].ends_with(|c: char| c.is_ascii_digit()))
}

impl Sheet {
    pub(crate) fn read<'a>(lines: impl Iterator<Item = &'a str>) -> Sheet {
        let lines = lines.take_while(|line| line.trim() != "__END__");
        let (mut sheet, mut lines) = (
            Sheet::default(),
            (1..).zip(lines).map(Written::new).peekable(),
        );
        while let Some(line) = lines.next() {
            if line.text.is_empty() {
                sheet.take_comment(line);
                continue;
            }
            sheet.lines += 1;
            if let Err(cause) = sheet.take(line, &mut lines) {
                sheet.faults.push((line.number, cause));
            }
        }
        sheet.check_count();
        sheet.reports.iter_mut().for_each(finish);
        sheet
    }

    /// Older files have their title in their first comment, and some name their last rounds only in comments.
    fn take_comment(&mut self, line: Written) {
        let words: Vec<&str> = line.comment.split_whitespace().collect();
        if let ["Matches" | "Matches:", count] = words[..] {
            self.section.stated = count.parse().ok().map(|count| (count, line.number));
        } else if self.lines == 0 && self.section.competition.is_none() && !words.is_empty() {
            let edition = words
                .iter()
                .position(|word| edition_name(word.trim_end_matches(',')).is_some());
            let end = edition
                .filter(|&at| at > 0)
                .map_or(words.len(), |at| at + 1);
            self.open_section(words[..end].join(" ").trim_end_matches(','));
        } else if words.len() < 4
            && line::is_knockout(line.comment)
            && self.section.stage.as_deref().is_none_or(line::is_matchday)
        {
            self.section.open_stage(line::stage(line.comment));
        }
    }

    fn open_section(&mut self, title: &str) {
        self.check_count();
        self.open = None;
        self.section = Section {
            competition: tidy(title),
            calendar: Calendar::of_title(title),
            ..Section::default()
        };
    }

    fn check_count(&mut self) {
        let Section {
            listed, unplayed, ..
        } = self.section;
        let is_wrong = |(stated, _): &(usize, usize)| ![listed, listed - unplayed].contains(stated);
        if let Some((stated, number)) = self.section.stated.filter(is_wrong) {
            let cause = format!("the file counts {stated} matches, and {listed} were found");
            self.faults.push((number, cause));
        }
    }

    fn take<'a>(
        &mut self,
        line: Written<'a>,
        lines: &mut Peekable<impl Iterator<Item = Written<'a>>>,
    ) -> Result<(), String> {
        let text = line.text;
        let is_title = text.starts_with('=') && (!text.starts_with("==") || self.lines == 1);
        if is_title && text.contains(char::is_alphanumeric) {
            self.open_section(text.trim_matches(['=', ' ']));
            return Ok(());
        }
        if let Some(report) = self.open.and_then(|at| self.reports.get_mut(at))
            && !stands_alone(text)
            && let Some((label, list)) = take_list(line, lines, report)
        {
            return match (
                label,
                depth(&list) == 0 && label.read(&list, report).is_some(),
            ) {
                (_, true) => Ok(()),
                (Label::Goals, false) => Err(format!(
                    "`{list:.60}` is not the scorers of {}, with a semicolon between the sides",
                    report.fixture
                )),
                (_, false) => Err(format!("the list in `{text:.60}` was not understood")),
            };
        }
        self.open = None;
        match line::read(text, &mut self.section.calendar) {
            Some(Line::Aside) => Ok(()),
            Some(Line::Stage(stage)) => {
                self.section.open_stage(stage);
                Ok(())
            }
            Some(Line::Entry(entry)) => self.take_entry(*entry),
            None => {
                // It may have been a day, and then the matches below it are not of the last one.
                let may_be_day = !has_figures(text)
                    || text.starts_with('[')
                    || !text.contains(char::is_alphabetic);
                self.section.date.take_if(|_| may_be_day);
                Err(format!(
                    "`{text:.60}` is no match, day or heading as football.txt writes them"
                ))
            }
        }
    }

    fn take_entry(&mut self, entry: Entry) -> Result<(), String> {
        let section = &mut self.section;
        if let Some(date) = entry.day {
            (section.date, section.is_date_fresh) = (date, true);
            self.yearless += usize::from(date.is_none());
            section.ground = Fixture::default();
        }
        if entry.is_match() {
            self.take_match(entry.fixture);
        } else {
            section.ground = entry.fixture;
        }
        entry.remark.map_or(Ok(()), |remark| {
            Err(format!("the remark `{remark:.60}` was not understood"))
        })
    }

    fn take_match(&mut self, mut fixture: Fixture) {
        let section = &mut self.section;
        section.is_date_fresh = false;
        section.listed += 1;
        if fixture.venue.is_none() {
            fixture.fill_from(&section.ground);
        }
        section.ground.attendance = None;
        if fixture.score.is_none() || fixture.status == Some(Status::Postponed) {
            section.unplayed += 1;
            self.unplayed += 1;
            return;
        }
        (fixture.date, fixture.stage) = (section.date, section.stage.clone());
        fixture.competition = section.competition.clone();
        let mut place = self.reports.len();
        if let Some(stage) = fixture
            .stage
            .clone()
            .filter(|stage| line::is_matchday(stage))
        {
            let key = (stage, fixture.teams.clone(), fixture.score);
            let is_near = |&at: &usize| {
                let days = self.reports[at].fixture.date.zip(fixture.date);
                days.is_some_and(|(one, other)| one.days_from(other) < SEASON_DAYS)
            };
            place = section
                .results
                .get(&key)
                .copied()
                .filter(is_near)
                .unwrap_or(place);
            section.results.insert(key, place);
        }
        self.open = Some(place);
        match self.reports.get_mut(place) {
            // A match that was put off is often left under its first day too.
            Some(known) => {
                known.fixture.date = known.fixture.date.max(fixture.date);
                self.repeated += 1;
            }
            None => self.reports.push(Report {
                authority: Authority::Table,
                fixture,
                ..Report::default()
            }),
        }
    }
}

impl Section {
    fn open_stage(&mut self, stage: Option<Name>) {
        if !stage.as_deref().is_some_and(line::is_matchday) {
            self.results.clear();
        }
        if !self.is_date_fresh {
            (self.date, self.ground) = (None, Fixture::default());
        }
        self.stage = stage;
    }
}

/// The list that starts at a line, if one does.
fn take_list<'a>(
    line: Written<'a>,
    lines: &mut Peekable<impl Iterator<Item = Written<'a>>>,
    report: &Report,
) -> Option<(Label, String)> {
    fn labelled<'t>(text: &'t str, report: &Report) -> Option<(Label, &'t str)> {
        let (label, list) = text.split_once(':')?;
        Some((Label::named(label, report)?, list))
    }
    let text = line.text;
    if let Some((label, first)) = labelled(text, report) {
        let goes_on = |list: &str, next: &Written| {
            let is_open =
                list.is_empty() || list.ends_with([',', ';', '-', '–']) || depth(list) > 0;
            (is_open || next.indent > line.indent) && labelled(next.text, report).is_none()
        };
        return Some((label, gather(first, lines, goes_on)));
    }
    let is_numbered = text
        .trim_start_matches('(')
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .starts_with(')');
    if text.starts_with(['(', '[']) && !is_numbered && report.scorers.is_empty() {
        let list = gather(text, lines, |list, _| depth(list) > 0);
        let inside = list[1..].strip_suffix([')', ']']).unwrap_or(&list);
        // "[Set 31]" is a day that was not understood.
        let is_timed =
            has_minute(inside) || text.starts_with('(') || inside.contains(';') || line.indent > 2;
        return is_timed.then(|| (Label::Goals, inside.into()));
    }
    let is_more = |_: &str, next: &Written| has_minute(next.text) && !next.text.contains(':');
    (is_more("", &line) && report.scorers.is_empty())
        .then(|| (Label::Goals, gather(text, lines, is_more)))
}

fn finish(report: &mut Report) {
    // A list of cards or kicks may not say whose its players are.
    for listed in report
        .events
        .iter_mut()
        .filter(|listed| listed.team.is_none())
    {
        let name = listed.people[0].as_deref().map(fold);
        let mut namesakes = report
            .players
            .iter()
            .filter(|(_, player)| Some(fold(&player.name)) == name);
        if let (Some((team, player)), None) = (namesakes.next(), namesakes.next()) {
            (listed.team, listed.people[0]) = (team.clone(), Some(player.name.clone()));
        }
    }
    report.events.sort_by_key(|listed| {
        (
            listed.event.kind == Kind::ShootoutKick,
            listed.event.when.clock,
        )
    });
    halves::join_dismissals(&mut report.events);
    // Some files never write "a.e.t.".
    if report.fixture.extra_time == Some(false) && details::has_late_goal(report) {
        report.fixture.extra_time = None;
    }
}
