//! One line of a list of results. A day and a time may stand before or after any of these:
//!
//! ```text
//! Avon 2-1 Brent    Avon - Brent 2:1 (0:1)    Avon  Brent  2 : 1    Avon 2, Brent 1
//! ```

use std::ops::Range;

use pressbox_core::model::Clock;
use pressbox_core::names::fold;

use crate::days;
use crate::inference::{is_score, is_tally};
use crate::written::Written;

pub(super) const LONGEST: usize = 300;
/// Stands for whatever parts two cells: a tab, several spaces, a bar, a comma or a time.
pub(super) const GAP: &str = "|";
const VERSUS: [&str; 9] = ["-", "–", "—", "v", "v.", "vs", "vs.", "x", ":"];

pub(super) struct Entry {
    pub day: Option<String>,
    pub teams: [String; 2],
    pub score: String,
}

pub(super) enum Line {
    Result(Entry),
    /// That of the results below.
    Day(String),
    Unplayed,
    /// Names with minutes, of the result above.
    Scorers,
    /// It has a score, and does not fit.
    Unread,
    Other,
}

impl Line {
    pub(crate) fn day(&self) -> Option<&str> {
        match self {
            Line::Result(entry) => entry.day.as_deref(),
            Line::Day(day) => Some(day),
            _ => None,
        }
    }
}

/// Not the `04` of a club's name.
pub(super) fn is_goals(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
        && is_tally(word)
        && (word == "0" || !word.starts_with('0'))
}

/// Whether a line has just two figures for goals, side by side or with one at its end.
pub(super) fn has_two_tallies(text: &str) -> bool {
    let mut words = words(text);
    if words.iter().any(|word| VERSUS.contains(&&**word)) {
        words
            .iter_mut()
            .for_each(|word| word.retain(|c| !['(', ')'].contains(&c)));
    }
    let filled: Vec<&String> = words.iter().filter(|word| *word != GAP).collect();
    let are_adjacent = |two: &[&String]| two.iter().all(|word| is_goals(word));
    (words.last().is_some_and(|last| is_goals(last)) || filled.windows(2).any(are_adjacent))
        && words.iter().filter(|word| is_goals(word)).count() == 2
        && !cells(&words).is_empty()
}

fn is_time(word: &str) -> bool {
    let is_two_digits = |part: &str| part.len() == 2 && part.parse::<u8>().is_ok();
    word.split_once([':', 'h']).is_some_and(|(hour, rest)| {
        hour.parse::<u8>().is_ok() && rest.split(':').all(is_two_digits)
    })
}

/// Parts `Avon:2` into two words.
fn with_goals_apart(word: &str) -> impl Iterator<Item = &str> {
    let is_joined = |(name, goals): &(&str, &str)| {
        name.ends_with(char::is_alphabetic) && (is_goals(goals) || is_score(goals))
    };
    let parts = word.split_once(':').filter(is_joined);
    let (first, second) = parts.map_or((word, None), |(name, goals)| (name, Some(goals)));
    [first].into_iter().chain(second)
}

/// The words and gaps of a line, with a spaced score as one word.
pub(super) fn words(text: &str) -> Vec<String> {
    let text = text
        .replace(['\t', '|', ';', ',', '"', '='], " | ")
        .replace("  ", " | ");
    let mut words: Vec<String> = Vec::new();
    for word in text.split_whitespace().flat_map(with_goals_apart) {
        match &words[..] {
            [.., goals, dash] if is_goals(goals) && VERSUS.contains(&&**dash) && is_goals(word) => {
                let score = format!("{goals}-{word}");
                words.truncate(words.len() - 2);
                words.push(score);
            }
            [.., goals, dash]
                if VERSUS.contains(&&**dash)
                    && bracketed(goals).is_some_and(is_goals)
                    && bracketed(word).is_some_and(is_goals) =>
            {
                let score = format!("{goals}-{word}").replace(['(', ')'], "");
                words.truncate(words.len() - 2);
                words.push(score);
            }
            [.., last] if last == GAP && word == GAP => {}
            _ => words.push(if is_time(word) { GAP } else { word }.into()),
        }
    }
    // Brackets mark a half-time score, unless they hold the only one, between the teams.
    let has_digit =
        |word: &&String| word.contains(|c: char| c.is_ascii_digit()) && days::read(word).is_none();
    if let [_, inner @ .., _] = &words[..]
        && let Some(at) = inner
            .iter()
            .position(|word| bracketed(word).is_some_and(is_score))
        && words.iter().filter(has_digit).count() == 1
    {
        words[at + 1].retain(|c| !['(', ')'].contains(&c));
    }
    words
}

fn bracketed(word: &str) -> Option<&str> {
    word.strip_prefix('(')?.strip_suffix(')')
}

/// Where the line has a date, or a day with no year.
fn find_day(words: &[String]) -> Option<Range<usize>> {
    let is_month = |word: &str| {
        fold(word)
            .split(' ')
            .any(|part| days::month(part).is_some())
    };
    let is_figure = |word: &str| {
        word.trim_start_matches(['(', '['])
            .starts_with(|c: char| c.is_ascii_digit())
    };
    let is_day = |span: &[String]| match span {
        [word] => {
            let is_marked = word.contains(['.', '/', '月']) || is_month(word);
            is_figure(word)
                && !is_score(word)
                && (days::read(word).is_some() || is_marked && days::lacks_year(word))
        }
        [first, .., last] => {
            let is_part = |word: &String| {
                is_month(word)
                    || is_figure(word) && !is_score(word)
                    || ["de", "of", GAP].contains(&&**word)
            };
            let is_end = |word: &str| is_figure(word) || is_month(word);
            let text = span.join(" ");
            let has_year = fold(last).len() == 4 && is_figure(last) && span.len() > 2;
            span.iter().all(is_part)
                && is_end(first)
                && is_end(last)
                && span.iter().filter(|word| is_month(word)).count() == 1
                && (has_year && days::read(&text).is_some()
                    || !text.contains(GAP) && days::lacks_year(&text))
        }
        [] => false,
    };
    let spans = (0..words.len()).flat_map(|start| {
        (start + 1..=words.len().min(start + 5))
            .rev()
            .map(move |end| start..end)
    });
    spans.into_iter().find(|span| is_day(&words[span.clone()]))
}

/// The runs of words between gaps, without those that are only figures or marks.
fn cells(words: &[String]) -> Vec<&[String]> {
    let cells = words.split(|word| word == GAP);
    cells
        .filter(|cell| cell.iter().any(|word| word.contains(char::is_alphabetic)))
        .collect()
}

pub(super) fn team(words: &[String]) -> Option<String> {
    let is_mark = |word: &String| !word.contains(char::is_alphanumeric);
    let start = words.iter().position(|word| !is_mark(word))?;
    let words = &words[start..=words.iter().rposition(|word| !is_mark(word))?];
    let (name, last) = (words.join(" "), words.last()?);
    let is_small = |word: &String| word.starts_with(char::is_lowercase);
    let is_wording = |word: &String| {
        is_small(word)
            && word.len() > 2
            && ![
                "and", "upon", "del", "van", "der", "den", "des", "dos", "das", "los", "las",
            ]
            .contains(&&**word)
    };
    let is_phrase = name.contains(char::is_uppercase)
        && (is_small(&words[0]) || is_small(last) || words.iter().any(is_wording));
    let is_figures = |word: &String| {
        word.contains(|c: char| c.is_ascii_digit())
            && word.contains(['-', '–', '\'', '’', '+', '(', ')'])
    };
    let is_name = words.len() < 7
        && name.contains(char::is_alphabetic)
        && !name.contains([':', '!', '?', '[', '|', '@'])
        && !words
            .iter()
            .any(|word| is_figures(word) || VERSUS.contains(&&**word));
    (is_name && !is_phrase).then_some(name)
}

/// `Avon - Brent`.
pub(super) fn fixture(words: &[String]) -> Option<[String; 2]> {
    let side = |words| match cells(words)[..] {
        [only] => team(only),
        _ => None,
    };
    let at = words
        .iter()
        .enumerate()
        .position(|(at, word)| VERSUS.contains(&&**word) && !cells(&words[..at]).is_empty())?;
    Some([side(&words[..at])?, side(&words[at + 1..])?])
}

/// `Avon-Brent`, where there is one hyphen.
fn joined_fixture(words: &[String]) -> Option<[String; 2]> {
    match words.join(" ").split(['-', '–', ':']).collect::<Vec<_>>()[..] {
        [home, away] => Some([team(&self::words(home))?, team(&self::words(away))?]),
        _ => None,
    }
}

/// How many words a score takes, with its brackets and marks such as `aet`.
fn length_of_score(words: &[String]) -> usize {
    let fits = |&length: &usize| {
        let last = &words[length - 1];
        let is_end = last.ends_with(')') || last.starts_with(char::is_lowercase) || last == "AET";
        let has_name = words[..length]
            .iter()
            .any(|word| word.len() > 4 && word.starts_with(char::is_uppercase));
        is_end && !has_name && Written::read(&without_gaps(&words[..length])).is_some()
    };
    (2..=words.len().min(7)).rev().find(fits).unwrap_or(1)
}

fn without_gaps(words: &[String]) -> String {
    words.join(" ").replace(" |", "")
}

/// Parts `Brent (aet)` into the name and what belongs to the score.
fn part_ending(words: &[String]) -> (&[String], &[String]) {
    let is_ending = |&at: &usize| {
        (words[at] == GAP || words[at].starts_with(|c: char| c == '(' || c.is_lowercase()))
            && Written::read(&format!(
                "0-0 {}",
                without_gaps(&words[at..]).trim_start_matches(GAP).trim()
            ))
            .is_some()
    };
    words.split_at((1..words.len()).find(is_ending).unwrap_or(words.len()))
}

fn around_score(words: &[String], at: usize) -> Option<([String; 2], String)> {
    let end = at + length_of_score(&words[at..]);
    let (before, (after, ending)) = (&words[..at], part_ending(&words[end..]));
    if after
        .iter()
        .any(|word| is_score(word.trim_matches(['(', ')'])))
    {
        return None;
    }
    let teams = fixture(before).or_else(|| match (&cells(before)[..], &cells(after)[..]) {
        ([home], [away, ..]) | ([home, away], []) => Some([team(home)?, team(away)?]),
        ([both], []) => joined_fixture(both),
        ([], _) => fixture(after),
        _ => None,
    })?;
    Some((teams, without_gaps(&[&words[at..end], ending].concat())))
}

/// `Avon 2, Brent 1`.
fn each_with_goals(words: &[String]) -> Option<([String; 2], String)> {
    let words: Vec<String> = words.iter().filter(|word| *word != GAP).cloned().collect();
    let (last, rest) = words.split_last().filter(|(last, _)| is_goals(last))?;
    let [at] = (1..rest.len())
        .filter(|&at| is_goals(&rest[at]))
        .collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let has_versus = rest
        .get(at + 1)
        .is_some_and(|word| VERSUS.contains(&&**word));
    Some((
        [
            team(&rest[..at])?,
            team(&rest[at + 1 + usize::from(has_versus)..])?,
        ],
        format!("{}-{last}", rest[at]),
    ))
}

/// `Avon 2 1 Brent` or `Avon - Brent 2 1`.
fn with_bare_goals(words: &[String]) -> Option<([String; 2], String)> {
    let [first, second] = (0..words.len())
        .filter(|&at| is_goals(&words[at]))
        .collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let is_joined = words[first + 1..second].iter().all(|word| word == GAP);
    let score = [format!("{}-{}", words[first], words[second])];
    let joined = [&words[..first], &score, &words[second + 1..]].concat();
    // Two names and then two figures may be a player, his club and his record.
    let are_opposed = fixture(&words[..first]).is_some() || !cells(&words[second + 1..]).is_empty();
    around_score(&joined, first).filter(|_| is_joined && are_opposed)
}

fn result(words: &[String]) -> Option<([String; 2], String)> {
    // What ends in a colon labels the line.
    let label = words
        .iter()
        .position(|word| word.len() > 1 && word.ends_with(':'));
    let found = |words: &[String]| match words.iter().position(|word| is_score(word)) {
        Some(at) => around_score(words, at),
        None => each_with_goals(words).or_else(|| with_bare_goals(words)),
    };
    let unlabelled = || found(&words[label? + 1..]);
    let with_gap = || {
        let parted = |word: &String| {
            word.strip_suffix(':')
                .map_or(vec![word.clone()], |word| vec![word.into(), GAP.into()])
        };
        found(&words.iter().flat_map(parted).collect::<Vec<_>>())
    };
    found(words)
        .or_else(unlabelled)
        .or_else(with_gap)
        .filter(|([home, away], _)| home != away)
}

/// `Round 1, 22-23 July`.
fn ends_in_days(words: &[String]) -> bool {
    let year = words
        .last()
        .filter(|word| word.len() == 4 && word.parse::<u16>().is_ok());
    let [.., range, month] = &words[..words.len() - usize::from(year.is_some())] else {
        return false;
    };
    let days = Written::read(range).and_then(|written| written.score);
    days.is_some_and(|[first, last]| 0 < first && first < last)
        && days::month(&fold(month)).is_some()
}

/// `Al Low 12, 80 - Cy Orr 55 (pen)`.
pub(super) fn has_timed_names(text: &str) -> bool {
    let is_minute = |word: &str| Clock::parse(word).is_some();
    let words: Vec<&str> = text
        .split([' ', ',', ';'])
        .filter(|word| !word.is_empty() && !word.starts_with('('))
        .collect();
    text.starts_with(char::is_uppercase)
        && !text.contains(':')
        && words.last().is_some_and(|last| is_minute(last))
        && !words
            .iter()
            .any(|word| word.len() > 3 && word.starts_with(char::is_lowercase))
}

pub(super) fn read(text: &str) -> Line {
    if text.len() >= LONGEST {
        return Line::Other;
    }
    // A full stop may end a line, or a name's initials.
    let ends_word = |rest: &&str| {
        rest.ends_with(char::is_numeric) || rest.chars().rev().take(3).all(char::is_lowercase)
    };
    let words = words(text.strip_suffix('.').filter(ends_word).unwrap_or(text));
    if ends_in_days(&words) {
        return Line::Other;
    }
    let span = find_day(&words);
    let day = span.clone().map(|span| without_gaps(&words[span]));
    let parts = match span {
        Some(span) => vec![&words[span.end..], &words[..span.start]],
        None => vec![&words[..]],
    };
    let scored = parts
        .iter()
        .filter(|part| part.iter().any(|word| is_score(word)))
        .count();
    if let Some((teams, score)) = parts
        .iter()
        .find_map(|part| result(part))
        .filter(|_| scored < 2)
    {
        return Line::Result(Entry { day, teams, score });
    }
    let other_words = parts.iter().flat_map(|part| cells(part)).flatten().count();
    match day {
        _ if scored > 0 => Line::Unread,

        _ if parts.iter().any(|part| fixture(part).is_some()) => Line::Unplayed,
        Some(day) if other_words < 3 => Line::Day(day),
        _ => Line::Other,
    }
}
