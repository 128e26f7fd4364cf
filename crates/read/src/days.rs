//! A day as tables write it: in any language, beside a time, or in several columns.

use std::borrow::Cow;
use std::sync::LazyLock;

use pressbox_core::model::{Date, WrittenDate, month_named};
use pressbox_core::names::{fold, table_rows};
use rustc_hash::FxHashMap;

use super::cells::Cells;
use super::columns::Column;

const LONGEST: usize = 80;
const MONTHS_IN_ENGLISH: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

static MONTHS: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
    let rows = table_rows(include_str!("../data/months.txt")).filter_map(|row| row.split_once(':'));
    rows.flat_map(|(month, words)| {
        words
            .split_whitespace()
            .map(move |word| (fold(word), month))
    })
    .collect()
});

/// The English for a folded word that names a month.
pub(super) fn month(word: &str) -> Option<&'static str> {
    let english = month_named(word).map(|number| MONTHS_IN_ENGLISH[number as usize - 1]);
    english.or_else(|| MONTHS.get(word).copied())
}

/// The hour of `14.05. 20:00` would pass for a year.
fn without_time(text: &str) -> String {
    let words = text
        .split_whitespace()
        .filter_map(|word| match word.contains(':') {
            true => word.split_once(['T', ',', '_']).map(|(day, _)| day),
            false => Some(word),
        });
    words.collect::<Vec<_>>().join(" ")
}

/// The figures and the month of a date, without its weekday and other small words.
fn parts(text: &str) -> Vec<String> {
    let letters: Vec<char> = fold(&without_time(text)).chars().collect();
    let runs =
        letters.chunk_by(|a, b| (a.is_ascii_digit(), *a == ' ') == (b.is_ascii_digit(), *b == ' '));
    let part = |run: String| match run.starts_with(|c: char| c.is_ascii_digit()) {
        true => Some(run),
        false => month(&run).map(String::from),
    };
    let mut parts: Vec<String> = runs.map(String::from_iter).filter_map(part).collect();
    // "Mar" is a Tuesday too.
    if parts.iter().filter(|part| is_month(part)).count() > 1 && is_month(&parts[0]) {
        parts.remove(0);
    }
    parts
}

fn is_month(part: &str) -> bool {
    part.starts_with(char::is_alphabetic)
}

pub(super) fn read(text: &str) -> Option<WrittenDate> {
    let starts_with_year = text.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let plain = match starts_with_year || !text.contains(':') {
        true => Date::read(text),
        false => Date::read(&without_time(text)),
    };
    plain.or_else(|| {
        let parts = (text.len() < LONGEST).then(|| parts(text))?;
        let is_sure =
            parts.len() == 3 && parts.iter().any(|part| is_month(part) || part.len() == 4);
        Date::read(&parts.join(" ")).filter(|_| is_sure)
    })
}

/// Whether it is a day and a month with no year, such as `19-jun` or `05/15`.
pub(super) fn lacks_year(text: &str) -> bool {
    text.len() < LONGEST && parts(text).len() == 2 && read(&in_year(text, "2000")).is_some()
}

/// Whether it has too little in it to be meant as a date: `TBC`, a matchday's number, `19-jun`.
pub(super) fn is_vague(text: &str) -> bool {
    text.len() < LONGEST && parts(text).iter().all(|part| part.len() < 5) && parts(text).len() < 3
}

/// Whether it is plainly a day with no year, and no name such as `Avon U14-2`.
pub(super) fn is_bare_day(text: &str) -> bool {
    let is_marked = || !text.contains('-') || parts(text).iter().any(|part| is_month(part));
    lacks_year(text) && is_marked()
}

fn in_year(day: &str, year: &str) -> String {
    match day.contains('月') {
        true => format!("{year} {}", parts(day).join(" ")),
        false => format!("{} {year}", parts(day).join(" ")),
    }
}

impl<'a> Cells<'a> {
    /// The row's date, put together if its parts have columns of their own.
    pub(crate) fn written_date(&self) -> Option<Cow<'a, str>> {
        let whole = self.get(Column::Date);
        let Some(year) = self.id(Column::Year) else {
            return whole.map(Cow::from);
        };
        Some(match whole {
            Some(day) if lacks_year(day) => in_year(day, year).into(),
            Some(date) => date.into(),
            None => format!(
                "{year} {} {}",
                self.id(Column::Month)?,
                self.id(Column::Day)?
            )
            .into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_in_any_language_and_a_time_is_no_year() {
        for text in [
            "niedziela, 3 maja 2020",
            "mar. 3 de mayo de 2020",
            "2020年5月3日",
            "3 мая 2020 г. 19:00",
        ] {
            assert_eq!(
                read(text).and_then(|day| day.settle(None)),
                Date::new(2020, 5, 3),
                "{text}"
            );
        }
        for text in ["14.05. 20:00", "Sat 12 Aug 15:00", "19-okt"] {
            assert!(read(text).is_none() && lacks_year(text), "{text}");
        }
    }
}
