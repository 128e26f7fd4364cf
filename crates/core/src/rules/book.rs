//! Reads a table of rules. `docs/rules.md` gives its form.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Champion, Deduction, Relegation, Rules, Split, first_year};
use crate::model::{Keyword, Name, month_named};
use crate::names::{Competition, edition_name, tidy};

const KEYS: &str = "win, draw, points, ties, deciders, teams, meetings, matches, split, title, relegated, \
    relegation play-offs, deducted, deductions, champion, runs, ends, final legs and level ties";
const ALL_YEARS: RangeInclusive<u32> = 0..=u32::MAX;

static BUILT_IN: LazyLock<Rulebook> =
    LazyLock::new(|| Rulebook::parse(include_str!("../../data/rules.txt")).unwrap_or_default());

#[derive(Clone, Debug)]
struct Line {
    years: RangeInclusive<u32>,
    key: Name,
    value: Name,
}

/// Rules that add to the built-in ones, or override them.
#[derive(Debug, Default)]
pub struct Rulebook {
    /// By a competition's key.
    lines: FxHashMap<String, Vec<Line>>,
    /// The rules as they were written, without comments.
    pub text: String,
}

impl Rulebook {
    pub fn parse(text: &str) -> Result<Rulebook, String> {
        let (mut book, mut competitions) = (Rulebook::default(), Vec::new());
        for (number, written) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let written = written.split('#').next().unwrap_or_default().trim();
            if written.is_empty() {
                continue;
            }
            book.text.extend([written, "\n"]);
            let heading = written
                .strip_prefix('[')
                .and_then(|rest| rest.strip_suffix(']'));
            if let Some(heading) = heading {
                let names = heading.split(',').filter_map(tidy);
                competitions = names.map(|name| Competition::named(&name)).collect();
                continue;
            }
            let line = match competitions.is_empty() {
                true => Err("name a competition above it, as in [Fen League]".into()),
                false if written.contains('\u{fffd}') => {
                    Err("the text is not UTF-8; save the file as that".into())
                }
                false => Line::read(written),
            };
            let line = line.map_err(|cause| format!("line {number}: {cause}"))?;
            for competition in &competitions {
                let edition = competition.edition.as_deref().and_then(first_year);
                let years = edition.filter(|_| line.years == ALL_YEARS);
                let years = years.map_or(line.years.clone(), |year| year..=year);
                let own = Line {
                    years,
                    ..line.clone()
                };
                book.lines.entry(competition.key()).or_default().push(own);
            }
        }
        Ok(book)
    }

    /// The rules of the competition with this key, in the season that began in a year.
    pub fn rules(&self, competition: &str, year: Option<u32>) -> Rules {
        let mut rules = Rules::default();
        for book in [&*BUILT_IN, self] {
            let lines = book.lines.get(competition).into_iter().flatten();
            let holds = |line: &&Line| {
                year.map_or(line.years == ALL_YEARS, |year| line.years.contains(&year))
            };
            let earlier = std::mem::take(&mut rules.deductions);
            for line in lines.filter(holds) {
                // Every line was tried when it was read.
                let _ = rules.set(&line.key, &line.value);
            }
            let is_restated = |old: &Deduction| {
                let shares_name =
                    |new: &Deduction| new.names.iter().any(|name| old.names.contains(name));
                rules.deductions.iter().any(shares_name)
            };
            let kept: Vec<_> = earlier
                .into_iter()
                .filter(|old| !is_restated(old))
                .collect();
            rules.deductions.extend(kept);
        }
        // With no season, a rule that changed over the years is not known.
        let changes = |key: &str| {
            year.is_none()
                && self
                    .lines_of(competition)
                    .rfind(|line| line.key == key)
                    .is_some_and(|line| line.years != ALL_YEARS)
        };
        rules.win.take_if(|_| changes("win"));
        rules.ties.take_if(|_| changes("ties"));
        rules
    }

    /// A competition's built-in lines, and then its lines here.
    fn lines_of(&self, competition: &str) -> impl DoubleEndedIterator<Item = &Line> {
        [&*BUILT_IN, self]
            .into_iter()
            .filter_map(move |book| book.lines.get(competition))
            .flatten()
    }

    /// The first month of a competition's seasons, and the last month of this one if it ran late.
    pub(super) fn months(&self, competition: &str, year: u32) -> [Option<u32>; 2] {
        let mut rules = Rules::default();
        let lines = self.lines_of(competition);
        for line in lines.filter(|line| line.years.contains(&year) && line.is_of_calendar()) {
            let _ = rules.set(&line.key, &line.value);
        }
        [rules.first_month, rules.last_month]
    }

    /// The rules that say which season a match is of. Reports are read again when these change.
    pub fn calendars(&self) -> String {
        let lines = self
            .lines
            .iter()
            .flat_map(|(of, lines)| lines.iter().map(move |line| (of, line)));
        let lines = lines.filter(|(_, line)| line.is_of_calendar());
        let mut lines: Vec<String> = lines.map(|line| format!("{line:?}")).collect();
        lines.sort();
        lines.concat()
    }
}

impl Line {
    fn is_of_calendar(&self) -> bool {
        self.key == "runs" || self.key == "ends"
    }

    fn read(written: &str) -> Result<Line, String> {
        let (head, value) = written
            .split_once(':')
            .ok_or("write `rule: value`, as in `win: 3`")?;
        let head = head
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase();
        let (years, key) = match head.split_once(' ') {
            Some((seasons, key)) if seasons.contains(|c: char| c.is_ascii_digit()) => {
                let wrong = || {
                    format!("`{seasons}` is no span of seasons, such as 1996, 1981.. or 1976..1991")
                };
                (years(seasons).ok_or_else(wrong)?, key)
            }
            _ => (ALL_YEARS, &*head),
        };
        let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
        Rules::default().set(key, &value)?;
        Ok(Line {
            years,
            key: key.into(),
            value: value.into(),
        })
    }
}

fn years(seasons: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = seasons.split_once("..").unwrap_or((seasons, seasons));
    let year = |text: &str, open| match text {
        "" => Some(open),
        _ => first_year(&edition_name(text)?),
    };
    Some(year(first, 0)?..=year(last, u32::MAX)?).filter(|years| !years.is_empty())
}

/// A rule's value, in lower case.
struct Value<'v>(&'v str);

impl Value<'_> {
    /// `None` for `unknown`. `form` says what `read` takes.
    fn known<T>(&self, form: &str, read: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
        match self.0 {
            "unknown" => Ok(None),
            text => read(text)
                .map(Some)
                .ok_or_else(|| format!("`{text}` is not {form}")),
        }
    }

    fn number(&self) -> Result<Option<u32>, String> {
        self.known("a number", small_number)
    }

    fn keyword<T: Keyword>(&self) -> Result<Option<T>, String> {
        self.known(&format!("one of {}", choices::<T>()), T::named)
    }

    fn keywords<T: Keyword>(&self) -> Result<Option<Vec<T>>, String> {
        self.known(&format!("a list from {}", choices::<T>()), |text| {
            list(text, T::named)
        })
    }
}

fn choices<T: Keyword>() -> String {
    let words: Vec<String> = T::ALL
        .iter()
        .map(|value| value.word().replace('_', " "))
        .collect();
    words.join(", ")
}

fn small_number(text: &str) -> Option<u32> {
    text.parse::<u8>().ok().map(u32::from)
}

fn list<T>(text: &str, read: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    let items = text.split(',').filter(|_| text != "none");
    items.map(|item| read(item.trim())).collect()
}

fn spellings(text: &str) -> Option<Vec<Name>> {
    text.split(" / ").map(tidy).collect()
}

fn relegation(text: &str) -> Option<Relegation> {
    match text.split_once(' ') {
        Some(("bottom", count)) => small_number(count).map(Relegation::Bottom),
        Some(("places" | "place", places)) => list(places, small_number).map(Relegation::Places),
        _ => (text == "none").then_some(Relegation::Bottom(0)),
    }
}

fn split(text: &str) -> Option<Option<Split>> {
    match list(text, small_number)?[..] {
        [] => Some(None),
        [after, top] => Some(Some(Split { after, top })),
        _ => None,
    }
}

fn deduction(text: &str) -> Option<Deduction> {
    let (points, team) = text.split_once(" from ")?;
    let points = points
        .trim_end_matches(" points")
        .trim_end_matches(" point");
    Some(Deduction {
        points: points.parse::<i8>().ok()?.into(),
        names: spellings(team)?,
    })
}

fn first_month(text: &str) -> Option<u32> {
    match text {
        "calendar" => Some(1),
        _ => month_named(text.strip_prefix("from ")?),
    }
}

fn month(text: &str) -> Option<u32> {
    let (year, month) = text.split_once('-')?;
    let month = small_number(month).filter(|month| (1..=12).contains(month))?;
    Some(first_year(&edition_name(year)?)? * 100 + month)
}

impl Rules {
    fn set(&mut self, key: &str, written: &str) -> Result<(), String> {
        let value = Value(&written.to_lowercase());
        match key {
            "win" => self.win = value.number()?,
            "draw" => self.draw = value.number()?,
            "ties" => self.ties = value.keywords()?,
            "deciders" => self.deciders = value.keywords()?.unwrap_or_default(),
            "teams" => self.teams = value.number()?,
            "meetings" => (self.meetings, self.matches) = (value.number()?, None),
            "matches" => (self.matches, self.meetings) = (value.number()?, None),
            "split" => self.split = value.known("two numbers, as in `33, 6`", split)?.flatten(),
            "title" => self.title = value.keyword()?,
            "relegated" => {
                self.relegated =
                    value.known("like `bottom 3`, `places 16, 18` or `none`", relegation)?
            }
            "relegation play-offs" => self.relegation_play_offs = value.number()?.unwrap_or(0),
            "deducted" => self
                .deductions
                .extend(Value(written).known("like `3 from Oxley`", deduction)?),
            "points" => {
                let other = value.known("`other`", |text| (text == "other").then_some(()));
                self.has_other_points = other?.is_some();
            }
            "deductions" => {
                let all = value.known("`all listed`", |text| (text == "all listed").then_some(()));
                self.lists_all_deductions = all?.is_some();
            }
            "champion" if value.0 == "none" => self.champion = Some(Champion::Nobody),
            "champion" => {
                self.champion = Value(written)
                    .known("a team", spellings)?
                    .map(Champion::Team)
            }
            "runs" => {
                self.first_month = value.known("`calendar` or like `from August`", first_month)?
            }
            "ends" => self.last_month = value.known("a month, such as 2020-08", month)?,
            "final legs" => self.final_legs = value.number()?,
            "level ties" => self.level_ties = value.keyword()?,
            _ => return Err(format!("there is no rule `{key}`; the rules are {KEYS}")),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::names::table_rows;

    #[test]
    fn the_built_in_table_is_read_whole_and_names_only_listed_competitions() {
        let text = include_str!("../../data/rules.txt");
        Rulebook::parse(text).unwrap();
        let headings = table_rows(text).filter_map(|row| row.strip_prefix('[')?.strip_suffix(']'));
        for name in headings.flat_map(|heading| heading.split(", ")) {
            assert_eq!(Competition::named(name).name, name);
            assert!(Competition::named(name).is_listed(), "{name}");
        }
    }

    #[test]
    fn a_later_line_and_a_users_line_override_for_their_seasons() {
        let book =
            Rulebook::parse("[EPL, Fen League]\nwin: 2\n2001-02..2003 Win: 4 # a trial").unwrap();
        for competition in ["premier league", "fen league"] {
            let wins = [2000, 2001, 2003, 2004].map(|year| book.rules(competition, Some(year)).win);
            assert_eq!(wins, [2, 4, 4, 2].map(Some));
            assert_eq!(book.rules(competition, None).win, None);
        }
        assert_eq!(book.rules("premier league", Some(2000)).teams, Some(20));
    }
}
