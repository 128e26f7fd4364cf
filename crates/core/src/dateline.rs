//! The date above an article, and the day of its match by that and its first sentence.

use crate::model::{Date, Keyword, month_named};
use crate::names::fold;
use crate::plan::Weekday;

/// A weekday further back than this may as well be the coming one.
const MOST_DAYS_LATE: i32 = 3;
const LONGEST_LINE: usize = 100;
pub const LONGEST_DATE: usize = 36;

/// The first sentence, folded, with a space at each end.
fn opening(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(400)];
    format!(" {} ", fold(start.split(". ").next().unwrap_or_default()))
}

fn names(opening: &str, weekday: Weekday) -> bool {
    opening.contains(&format!(" on {} ", weekday.word()))
}

pub fn names_weekday(text: &str) -> bool {
    let opening = opening(text);
    Weekday::ALL.iter().any(|&weekday| names(&opening, weekday))
}

/// The day that the first sentence names. A morning paper tells of the day before, and need not say so.
pub fn day_of_play(published: Date, text: &str) -> Option<Date> {
    let opening = opening(text);
    let is_named = |day: &Date| {
        (day.weekday()).is_some_and(|nth| names(&opening, Weekday::ALL[usize::from(nth)]))
    };
    let named = (0..=MOST_DAYS_LATE)
        .filter_map(|back| published.plus_days(-back))
        .find(is_named);
    let is_yesterday = opening.contains(" last night ") || opening.contains(" yesterday ");
    let is_today = [" this afternoon ", " this evening ", " tonight ", " today "]
        .iter()
        .any(|words| opening.contains(words));
    (named.or(published.plus_days(-1).filter(|_| is_yesterday))).or(is_today.then_some(published))
}

/// A date on a line of its own.
pub fn date_alone(line: &str) -> Option<Date> {
    (line.len() < LONGEST_DATE).then(|| Date::parse(line))?
}

/// The date in a short line above an article, with the words before it: `The Fen Echo, Monday 9 September 2024`.
pub fn date_in(line: &str) -> Option<(&str, Date)> {
    if line.len() > LONGEST_LINE || line.ends_with('.') {
        return None;
    }
    let has_year = |rest: &str| {
        rest.split(|c: char| !c.is_ascii_digit())
            .any(|digits| digits.len() == 4)
    };
    let starts = line.match_indices(' ').map(|(at, _)| at + 1);
    let mut starts = [0]
        .into_iter()
        .chain(starts)
        .filter(|&at| line[at..].starts_with(char::is_alphanumeric));
    starts.find_map(|at| {
        let part = line[at..]
            .split(['|', '·'])
            .next()
            .filter(|part| has_year(part))?;
        // In `Avon 2-1 Brent, 3 March 2024`, the score is no part of a date.
        let is_spelt = part.contains(['/', '.'])
            || part
                .split([' ', ','])
                .take(4)
                .any(|word| month_named(word).is_some());
        Some((
            line[..at].trim_end_matches([' ', ',', '|', '-', '·']),
            Date::parse(part).filter(|_| is_spelt)?,
        ))
    })
}
