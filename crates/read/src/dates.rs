//! A column of dates, which settles for all its cells the order of day, month and year.

use std::collections::BTreeSet;

use pressbox_core::model::{Date, DateOrder, Keyword};
use pressbox_core::names::fold;

use super::headings::Sense;
use super::{ReadOptions, Scrutiny, Unread, days};

/// Enough different dates to tell a year's place from a day's.
const DATES_WEIGHED: usize = 400;
/// Fewer may be in order by chance.
const FEWEST_IN_ORDER: usize = 6;
const FEWEST_IN_ROUND: usize = 8;
/// Headings in languages that put the day before the month.
const DAY_FIRST_HEADINGS: &str = "fecha data datum dato tarih tanggal дата spieldatum domicile exterieur adversaire \
    heim gegner mandante visitante adversario avversario trasferta thuis";

/// A spreadsheet's count of days, as in `45383`. Four figures would be a year.
pub(super) fn serial(text: &str) -> Option<Date> {
    let (days, time) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let is_serial = days.len() == 5 && time.bytes().all(|byte| byte.is_ascii_digit());
    let date = Date::new(1899, 12, 30)?.plus_days(days.parse().ok().filter(|_| is_serial)?)?;
    (date.year() <= Date::today().year() + 1).then_some(date)
}

/// Seconds or milliseconds since 1970, as programs write them. The day is UTC's.
pub(super) fn timestamp(text: &str) -> Option<Date> {
    let is_stamp = matches!(text.len(), 10 | 13) && text.starts_with('1');
    let seconds: u32 = text
        .get(..10)
        .filter(|_| is_stamp && text.parse::<u64>().is_ok())?
        .parse()
        .ok()?;
    Date::new(1970, 1, 1)?.plus_days((seconds / 86_400).try_into().ok()?)
}

/// Whether the day is still to come. `written` may have two digits of next year, which were read as last century's.
pub(super) fn is_to_come(date: Date, written: &str) -> bool {
    let today = Date::today();
    let is_soon = (today.year()..=today.year() + 1).contains(&(date.year() + 100))
        && !written.contains(&date.year().to_string())
        && serial(written).is_none();
    date > today || is_soon
}

/// The column as one order would read it.
#[derive(Default)]
struct Reading {
    fails: bool,
    dates: BTreeSet<Date>,
    last: Option<Date>,
    rises: bool,
    falls: bool,
    /// The days from each row to the next, in all.
    travel: u64,
}

impl Reading {
    fn follow(&mut self, date: Date) {
        let last = self.last.replace(date).unwrap_or(date);
        self.rises |= date > last;
        self.falls |= date < last;
        self.travel += u64::from(date.days_from(last));
    }

    fn is_in_order(&self) -> bool {
        !(self.rises && self.falls)
    }

    /// Dates that were sorted as text are in order too, but lie no closer for it.
    fn runs_better_than(&self, other: &Reading) -> bool {
        self.is_in_order() && !other.is_in_order() && self.travel * 2 < other.travel
    }

    /// Many matches within a week did not fall on the same day of several months.
    fn is_one_round_beside(&self, other: &Reading) -> bool {
        let span =
            |reading: &Reading| Some(reading.dates.last()?.days_from(*reading.dates.first()?));
        span(self).is_some_and(|days| days < 7) && span(other).is_some_and(|days| days > 27)
    }

    fn years(&self) -> f64 {
        let ends = self.dates.first().zip(self.dates.last());
        ends.map_or(1, |(first, last)| last.year() - first.year() + 1)
            .into()
    }

    /// Days that are taken for years scatter over decades. They would not lie as close as these by chance, except in
    /// a list of anniversaries, which keep to one month.
    fn is_closer_than(&self, other: &Reading) -> bool {
        let months: BTreeSet<u32> = self.dates.iter().map(|date| date.month()).collect();
        let share = self.years() / other.years();
        months.len() > 1 && share <= 0.5 && share.powi(self.dates.len() as i32 - 1) < 0.01
    }
}

#[derive(Default)]
pub(super) struct DateColumn {
    readings: [Reading; 3],
    /// The first cell that needs an order.
    doubtful: Option<String>,
    may_start_with_year: bool,
    rows: usize,
    is_language_day_first: bool,
    /// The years that two digits were taken for.
    short_years: BTreeSet<u32>,
}

impl DateColumn {
    pub(crate) fn see(&mut self, cell: &str) {
        let Some(written) = days::read(cell) else {
            return;
        };
        self.rows += 1;
        let year = written.settle(Some(DateOrder::DayFirst)).map(Date::year);
        self.short_years
            .extend(year.filter(|year| !cell.contains(&year.to_string())));
        for (reading, &order) in self.readings.iter_mut().zip(DateOrder::ALL) {
            written
                .in_order(order)
                .into_iter()
                .for_each(|date| reading.follow(date));
        }
        if written.is_plain() {
            return;
        }
        for (reading, &order) in self.readings.iter_mut().zip(DateOrder::ALL) {
            match written.in_order(order) {
                None => reading.fails = true,
                Some(date) if reading.dates.len() < DATES_WEIGHED => _ = reading.dates.insert(date),
                Some(_) => {}
            }
        }
        self.may_start_with_year |= written.may_start_with_year();
        if self.doubtful.is_none() && written.settle(None).is_none() {
            self.doubtful = Some(cell.into());
        }
    }

    pub(crate) fn see_headings<'a>(&mut self, mut headings: impl Iterator<Item = &'a str>) {
        let is_listed = |word: &str| DAY_FIRST_HEADINGS.split(' ').any(|listed| listed == word);
        self.is_language_day_first = headings
            .any(|heading| Sense::of(heading).is_whole && fold(heading).split(' ').any(is_listed));
    }

    /// The order that more than the cells shows, where they fit day first and month first, and what shows it.
    fn likely(&self, scrutiny: Scrutiny) -> Option<(DateOrder, &'static str)> {
        let both = [DateOrder::DayFirst, DateOrder::MonthFirst];
        if self.doubtful.is_none() || self.fitting(scrutiny) != both {
            return None;
        }
        let [day, month] = both.map(|order| &self.readings[order as usize]);
        let is_long = day.dates.len() >= FEWEST_IN_ORDER;
        // A spreadsheet may write American dates under any headings.
        let may_be_american =
            month.is_in_order() && !day.is_in_order() || month.travel < day.travel;
        let is_busy = self.rows >= FEWEST_IN_ROUND.max(2 * day.dates.len());
        if is_long && day.runs_better_than(month) || is_busy && day.is_one_round_beside(month) {
            Some((DateOrder::DayFirst, "day first, by the order of the rows"))
        } else if is_long && month.runs_better_than(day)
            || is_busy && month.is_one_round_beside(day)
        {
            Some((
                DateOrder::MonthFirst,
                "month first, by the order of the rows",
            ))
        } else {
            (self.is_language_day_first
                && (day.dates.len() > 2 || day.travel < month.travel)
                && !may_be_american)
                .then_some((
                    DateOrder::DayFirst,
                    "day first, by the language of the headings",
                ))
        }
    }

    pub(crate) fn note(&self, scrutiny: Scrutiny) -> Option<String> {
        let (_, how) = self.likely(scrutiny)?;
        Some(format!(
            "its dates are read {how}; --date-order overrules that"
        ))
    }

    /// The orders that fit every cell and make sense of the whole.
    fn fitting(&self, scrutiny: Scrutiny) -> Vec<DateOrder> {
        let reading = |order: DateOrder| &self.readings[order as usize];
        let mut orders = vec![DateOrder::DayFirst, DateOrder::MonthFirst];
        orders.retain(|&order| !reading(order).fails);
        let year_first = reading(DateOrder::YearFirst);
        let mut others = orders.iter().map(|&order| reading(order));
        if year_first.fails || others.clone().any(|other| other.is_closer_than(year_first)) {
            return orders;
        }
        if others.all(|other| year_first.is_closer_than(other)) {
            return vec![DateOrder::YearFirst];
        }
        if self.may_start_with_year && scrutiny == Scrutiny::New {
            orders.push(DateOrder::YearFirst);
        }
        orders
    }

    /// The latest year, where it is likelier to be last century's: in 25, 26, 28, 30, the first two are the 1920s.
    fn stray_century(&self) -> Option<u32> {
        let (first, last) = (*self.short_years.first()?, *self.short_years.last()?);
        let before_gap = *self.short_years.range(..2000).next_back()?;
        let after_gap = *self.short_years.range(2000..).next()?;
        // Next year's fixtures are read as last century's too, and run on no further.
        let runs_on = before_gap + 100 > Date::today().year() + 1;
        (runs_on && after_gap - before_gap > 40 && first + 100 <= last + 12).then_some(last)
    }

    /// `usual` stands where the column does not settle it.
    pub(crate) fn order(
        self,
        usual: Option<DateOrder>,
        scrutiny: Scrutiny,
    ) -> Result<Option<DateOrder>, Unread> {
        let order = match self.fitting(scrutiny)[..] {
            [order] => Some(order),
            ref orders => usual
                .filter(|usual| orders.contains(usual))
                .or_else(|| Some(self.likely(scrutiny)?.0)),
        };
        let may_be_refused = scrutiny == Scrutiny::New && order != Some(DateOrder::YearFirst);
        let stray = self.stray_century().filter(|_| may_be_refused);
        self.doubtful
            .map(|cell| ReadOptions::date(&cell, order))
            .transpose()
            .map_err(Unread::Broken)?;
        stray.map_or(Ok(order), |year| {
            Err(Unread::Broken(format!(
                "its dates do not say whether {:02} is {} or {year}; write their years in full",
                year % 100,
                year - 100
            )))
        })
    }
}
