//! Results that each take several lines, as a page of scores does when it is copied.

use std::collections::BTreeSet;

use super::is_running;
use super::line::{self, Entry, Line};
use crate::club::is_club_like;
use crate::inference::is_score;

/// `h` and `a` are the teams, `g` is one's goals and `s` the score. `f` names both, and `t` one with its goals.
const PATTERNS: [&str; 9] = [
    "hsa", "has", "hgga", "hgag", "hagg", "hhaagg", "fs", "tt", "hhaas",
];
const FEWEST_BLOCKS: usize = 3;
const LINES_TRIED: usize = 200;
const LONGEST_LINE: usize = 60;

/// What a line holds alone.
enum Part {
    Name(String),
    Goals(String),
    Score(String),
    Fixture([String; 2]),
    Tally(String, String),
    Day(String),
    Other,
}

impl Part {
    /// `None` is a line that may stand anywhere: a time, a mark or `FT`.
    fn of(text: &str) -> Option<Part> {
        if text.len() > LONGEST_LINE {
            return Some(Part::Other);
        }
        let mut words = line::words(text);
        words.retain(|word| word != line::GAP);
        let is_half_time = text.starts_with('(') && text.len() < 5;
        if text == "FT" || is_half_time || !words.concat().contains(char::is_alphanumeric) {
            return None;
        }
        let name = |words: &[String]| line::team(words).map_or(Part::Other, Part::Name);
        Some(match (&words[..], line::read(text)) {
            (_, Line::Day(day)) => Part::Day(day),
            ([word], _) if line::is_goals(word) => Part::Goals(word.clone()),
            _ if is_score(text) => Part::Score(text.into()),
            (_, Line::Unplayed) => line::fixture(&words).map_or(Part::Other, Part::Fixture),
            ([rest @ .., last], Line::Other) if line::is_goals(last) => {
                line::team(rest).map_or(Part::Other, |name| Part::Tally(name, last.clone()))
            }
            (_, Line::Other) => name(&words),
            _ => Part::Other,
        })
    }

    fn is_figure(&self) -> bool {
        matches!(self, Part::Goals(_) | Part::Score(_))
    }
}

/// A line's number, its text and what it holds.
type Numbered<'a> = (usize, &'a str, Part);

fn entry(pattern: &str, lines: &[Numbered]) -> Option<Entry> {
    let (mut teams, mut figures): (Vec<String>, Vec<&str>) = Default::default();
    for (letter, (_, text, part)) in pattern.chars().zip(lines.get(..pattern.len())?) {
        match (letter, part) {
            ('h' | 'a', Part::Name(name)) => teams.push(name.clone()),
            // Such as Hannover 96, or Avon 2.
            ('h' | 'a', Part::Tally(..)) => teams.push(text.to_string()),
            ('g', Part::Goals(figure)) | ('s', Part::Score(figure)) => figures.push(figure),
            ('f', Part::Fixture(both)) => teams.extend(both.clone()),
            ('t', Part::Tally(name, goals)) => {
                teams.push(name.clone());
                figures.push(goals);
            }
            _ => return None,
        }
    }
    teams.dedup();
    Some(Entry {
        day: None,
        teams: teams.try_into().ok()?,
        score: figures.join("-"),
    })
}

/// Two lines of a name and a figure are a match only if they stand apart from other such lines.
fn stands_apart(lines: &[Numbered], at: usize) -> bool {
    let are_joined = |first: usize| match lines.get(first..first + 2) {
        Some([(above, _, Part::Tally(..)), (below, _, Part::Tally(..))]) => above + 1 == *below,
        _ => false,
    };
    are_joined(at) && !are_joined(at + 1) && !at.checked_sub(1).is_some_and(are_joined)
}

/// Each result with the place of its first line, if the pattern accounts for every figure.
fn blocks(pattern: &str, lines: &[Numbered]) -> Option<Vec<(usize, Entry)>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some((.., part)) = lines.get(at) {
        match entry(pattern, &lines[at..]).filter(|_| pattern != "tt" || stands_apart(lines, at)) {
            Some(entry) => {
                found.push((at, entry));
                at += pattern.len();
            }
            None if part.is_figure() => return None,
            None => at += 1,
        }
    }
    let days = lines.iter().filter(|line| is_day(line)).count();
    let is_mostly = (found.len() * pattern.len() + days) * 3 > lines.len() * 2;
    // Each club with a figure of its own may be a list of anything.
    let is_told_apart = pattern != "hgag" || days > 0 || share_teams(&found);
    (found.len() >= FEWEST_BLOCKS && is_mostly && is_told_apart && are_matches(&found))
        .then_some(found)
}

fn is_day((.., part): &Numbered) -> bool {
    matches!(part, Part::Day(_))
}

fn teams(found: &[(usize, Entry)]) -> [BTreeSet<&String>; 2] {
    [0, 1].map(|side| found.iter().map(|(_, entry)| &entry.teams[side]).collect())
}

fn share_teams(found: &[(usize, Entry)]) -> bool {
    let [home, away] = teams(found);
    home.intersection(&away).count() > 1
}

/// A list of scorers has names and figures too, and a timeline has scores.
fn are_matches(found: &[(usize, Entry)]) -> bool {
    let [home, away] = teams(found);
    let clubs = home.union(&away).filter(|name| is_club_like(name)).count();
    let scores = || found.iter().map(|(_, entry)| &*entry.score);
    let figures: Vec<u8> = (scores().flat_map(|score| score.split('-')))
        .filter_map(|goals| goals.trim().parse().ok())
        .collect();
    let is_ranking = figures.len() > 4 && figures.iter().rev().is_sorted();
    (share_teams(found) || clubs * 3 > home.len() + away.len())
        && scores().all(is_score)
        && !is_ranking
        && !is_running(scores())
}

/// Whether nearly all of the first lines are short and many end in a figure, which spares prose the rest.
fn may_be_blocks(text: &str) -> bool {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<&str> = lines.take(LINES_TRIED).collect();
    let count = |fits: fn(&str) -> bool| lines.iter().filter(|line| fits(line)).count();
    count(|line| line.len() > LONGEST_LINE) * 20 <= lines.len()
        && count(|line| line.ends_with(|c: char| c.is_ascii_digit())) * 8 >= lines.len()
}

fn parts(text: &str) -> Vec<Numbered<'_>> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines
        .filter_map(|(number, text)| Some((number, text, Part::of(text)?)))
        .collect()
}

/// Whether many short lines are the bare scores of several matches.
pub(super) fn has_bare_scores(text: &str) -> bool {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let scores = || lines().filter(|line| line.len() < 8 && is_score(line));
    may_be_blocks(text)
        && scores().count() > 4
        && scores().count() * 6 > lines().count()
        && !is_running(scores())
}

/// The text as a list with each result on the first of its lines, if only one pattern fits best.
pub(super) fn read(text: &str) -> Option<Vec<(usize, &str, Line)>> {
    let lines = may_be_blocks(text).then(|| parts(text))?;
    let mut readings: Vec<_> = (PATTERNS.iter())
        .filter_map(|pattern| Some((pattern.len(), blocks(pattern, &lines)?)))
        .collect();
    readings.sort_by_key(|(length, found)| length * found.len());
    let (length, found) = readings.pop()?;
    if readings
        .last()
        .is_some_and(|(other, rival)| other * rival.len() == length * found.len())
    {
        return None;
    }
    Some(as_list(&lines, length, found))
}

/// Each result takes the day that stands between it and the one before, or the one after if the days are below.
fn as_list<'a>(
    lines: &[Numbered<'a>],
    length: usize,
    found: Vec<(usize, Entry)>,
) -> Vec<(usize, &'a str, Line)> {
    let starts = found.iter().map(|(start, _)| *start).chain([lines.len()]);
    let ends = [0]
        .into_iter()
        .chain(found.iter().map(|(start, _)| start + length));
    let gaps: Vec<&[Numbered]> = ends
        .zip(starts)
        .map(|(from, to)| &lines[from..to])
        .collect();
    let are_days_below = !gaps[0].iter().any(is_day) && gaps[found.len()].iter().any(is_day);
    let day_in = |gap: &[Numbered]| {
        let mut days = gap.iter().filter_map(|(.., part)| match part {
            Part::Day(day) => Some(day.clone()),
            _ => None,
        });
        if are_days_below {
            days.next()
        } else {
            days.next_back()
        }
    };
    let aside = |(number, text, part): &Numbered<'a>| {
        let line = match part {
            Part::Day(_) if are_days_below => return None,
            Part::Day(day) => Line::Day(day.clone()),
            Part::Fixture(_) => Line::Unplayed,
            _ if super::has_score(text) => Line::Unread,
            _ => Line::Other,
        };
        Some((*number, *text, line))
    };
    let mut list: Vec<_> = gaps[0].iter().filter_map(aside).collect();
    for (place, (start, mut entry)) in found.into_iter().enumerate() {
        entry.day = day_in(gaps[place + usize::from(are_days_below)]);
        list.push((lines[start].0, lines[start].1, Line::Result(entry)));
        list.extend(gaps[place + 1].iter().filter_map(aside));
    }
    list
}
