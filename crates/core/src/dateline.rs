//! The day of a match, from the day of its article and the article's first sentence.

use crate::model::{Date, Keyword};
use crate::names::fold;
use crate::plan::Weekday;

/// A weekday further back than this may as well be the coming one.
const MOST_DAYS_LATE: i32 = 3;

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
    named.or(published.plus_days(-1).filter(|_| is_yesterday))
}
