//! How a field's values are written. Every value that is not words is held as a number.

use super::{Field, Holds};
use crate::model::{Clock, Date, month_named};

/// Numbers from `low` to `high`, inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub low: i64,
    pub high: i64,
}

impl Span {
    pub fn only(value: i64) -> Span {
        Span {
            low: value,
            high: value,
        }
    }

    pub fn at_least(low: i64) -> Span {
        Span {
            low,
            high: i64::MAX,
        }
    }

    pub fn at_most(high: i64) -> Span {
        Span {
            low: i64::MIN,
            high,
        }
    }

    #[inline]
    pub fn holds(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }
}

impl Field {
    /// The numbers that one written value stands for: `2022-11` is all of November. A fraction
    /// stands for none, and lies between two: `2.5` is from 3 to 2.
    pub fn read(self, text: &str) -> Option<Span> {
        let number = |text: &str| text.parse::<i32>().ok().map(i64::from);
        match self.holds() {
            Holds::Keyword(_) | Holds::Flag => self.read_keyword(text),
            Holds::Date => read_date(text),
            Holds::Clock => Clock::parse(text)
                .map(|clock| Span::only(i64::from(clock.minute) * 100 + i64::from(clock.added))),
            Holds::Score => {
                let (home, away) = text.split_once('-')?;
                let goals = |text| number(text).filter(|goals| (0..100).contains(goals));
                Some(Span::only(goals(home)? * 100 + goals(away)?))
            }
            Holds::Amount(..) if text.contains('.') || self.scale() != 1.0 => {
                let value = text
                    .trim_end_matches('%')
                    .parse::<f64>()
                    .ok()
                    .filter(|value| value.abs() < 1e8)?;
                let value = (value * self.scale() * 1e6).round() / 1e6;
                Some(Span {
                    low: value.ceil() as i64,
                    high: value.floor() as i64,
                })
            }
            _ if self.is_month_of_year() => read_date(text)
                .filter(|days| days.low < days.high)
                .map(|days| Span {
                    low: days.low / 100,
                    high: days.high / 100,
                }),
            _ if self == Field::Month => number(text)
                .or(month_named(text).map(i64::from))
                .map(Span::only),
            _ if self == Field::Decade => number(text.trim_end_matches('s'))
                .filter(|year| year % 10 == 0)
                .map(Span::only),
            _ => number(text.trim_end_matches(['\'', '’'])).map(Span::only),
        }
    }

    fn read_keyword(self, text: &str) -> Option<Span> {
        let plain = |letter: u8| match letter {
            b' ' | b'-' => b'_',
            letter => letter.to_ascii_lowercase(),
        };
        let is_same =
            |a: &str, b: &str| a.len() == b.len() && a.bytes().map(plain).eq(b.bytes().map(plain));
        let text = match text {
            _ if is_same(text, "yes") => "true",
            _ if is_same(text, "no") => "false",
            text => text,
        };
        let place = self.keywords().iter().position(|word| is_same(word, text));
        place.map(|place| Span::only(place as i64))
    }

    pub fn write(self, value: i64) -> String {
        match self.holds() {
            Holds::Clock if value % 100 != 0 => format!("{}+{}", value / 100, value % 100),
            Holds::Clock => (value / 100).to_string(),
            Holds::Score => format!("{}-{}", value / 100, value % 100),
            Holds::Date => {
                let (year, month, day) = (value / 10_000, value / 100 % 100, value % 100);
                format!("{year:04}-{month:02}-{day:02}")
            }
            _ if self.is_month_of_year() => format!("{:04}-{:02}", value / 100, value % 100),
            _ if self.scale() != 1.0 => (value as f64 / self.scale()).to_string(),
            _ => match self.keywords().get(value as usize) {
                Some(word) => word.to_string(),
                None => value.to_string(),
            },
        }
    }

    /// Whether a value written by `write` can be read back.
    pub fn can_write(self, value: i64) -> bool {
        self.read(&self.write(value)) == Some(Span::only(value))
    }
}

fn read_date(text: &str) -> Option<Span> {
    let (first, last) = match text.split('-').collect::<Vec<_>>()[..] {
        [year] if year.len() == 4 => {
            let year = year.parse().ok()?;
            (Date::new(year, 1, 1)?, Date::new(year, 12, 31)?)
        }
        [year, month] => {
            let (year, month) = (year.parse().ok()?, month.parse().ok()?);
            let last = (28..=31).rev().find_map(|day| Date::new(year, month, day));
            (Date::new(year, month, 1)?, last?)
        }
        _ => Date::parse(text).map(|date| (date, date))?,
    };
    Some(Span {
        low: first.number().into(),
        high: last.number().into(),
    })
}
