//! Dates that lack their year, or lie in several columns.

use pressbox_core::model::{Date, DateOrder};

use super::{Inference, is_date};
use crate::ReadOptions;
use crate::cells::whole_number;
use crate::columns::Column;
use crate::days;
use crate::survey::Sample;
use pressbox_core::names::fold;

impl Sample {
    pub(super) fn days(&self, place: usize) -> Vec<Option<Date>> {
        let day = |cell| ReadOptions::date(cell, Some(DateOrder::DayFirst)).ok();
        self.column(place).into_iter().map(day).collect()
    }

    /// A spreadsheet's counts of days look like ids, unless they keep to Saturdays and Sundays.
    pub(super) fn has_serial_weekends(&self, place: usize) -> bool {
        let days = self.distinct(place);
        let is_weekend =
            |day: &&&str| day.len() == 5 && day.parse::<u32>().is_ok_and(|day| day % 7 < 2);
        days.len() > 5 && days.iter().filter(is_weekend).count() * 4 > days.len() * 3
    }
}

impl Inference<'_> {
    pub(super) fn find_parts_of_date(&mut self) {
        let sample = self.sample;
        let part = |column, range: std::ops::RangeInclusive<u32>| {
            let fits = |cell: &str| {
                whole_number(cell).is_some_and(|number| range.contains(&number))
                    || column == Column::Month && days::month(&fold(cell)).is_some()
            };
            self.free(|place, sense| sense.is_plainly(column) && sample.holds(place, fits))
                .first()
                .copied()
        };
        let (year, month, day) = (
            part(Column::Year, 1800..=2200),
            part(Column::Month, 1..=12),
            part(Column::Day, 1..=31),
        );
        let lacks_year =
            |place| sample.holds(place, |cell| !is_date(cell) && days::lacks_year(cell));
        let headed = self.free(|place, sense| sense.is_plainly(Column::Date) && lacks_year(place));
        match self.columns.place(Column::Date).or(headed.first().copied()) {
            Some(place) if lacks_year(place) => {
                self.columns.set(Column::Date, Some(place));
                self.columns.set(Column::Year, year);
                if !self.columns.has(Column::Year) || year.is_some() && !self.runs_in_order() {
                    self.columns.forget(Column::Year);
                    self.columns.forget(Column::Date);
                    let note = format!(
                        "`{}` gives no year, so the matches have no date",
                        sample.headings[place]
                    );
                    self.columns.reading.notes.push(note);
                }
            }
            None if year.and(month).and(day).is_some() => {
                self.columns.set(Column::Year, year);
                self.columns.set(Column::Month, month);
                self.columns.set(Column::Day, day);
            }
            _ => {}
        }
    }

    /// A "year" may be the one in which a season began. Then its dates jump by most of a year at the winter.
    fn runs_in_order(&self) -> bool {
        let written = self
            .sample
            .each(self.columns, |cells| days::read(&cells.written_date()?));
        [DateOrder::DayFirst, DateOrder::MonthFirst]
            .into_iter()
            .any(|order| {
                let dates: Option<Vec<Date>> =
                    written.iter().map(|date| date.in_order(order)).collect();
                let is_near =
                    |two: &[Date]| two[0].year() != two[1].year() || two[0].days_from(two[1]) < 180;
                dates.is_some_and(|dates| dates.windows(2).all(is_near))
            })
    }
}
