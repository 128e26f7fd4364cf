//! The reports' own place: filters by publisher, date and what was made of each, and a chart of them over time.

use maud::{Markup, html};
use pressbox_core::article::Made;
use pressbox_core::model::Keyword;
use pressbox_core::plan::{Field, Filter, Measure, Output, Plan, Rows, Span, Subject, Table};
use pressbox_search::answer::{Answer, Choice, Figure, Page, Shape, wording};
use pressbox_search::engine::Engine;

use super::charts::{Canvas, figure, left_out, percent};
use super::facets;
use super::params::Params;
use crate::error::{Error, Result};

const ALL_REPORTS: &str = "of:reports";
/// Over a longer time, a bar is a year.
const MOST_YEARS_BY_MONTH: usize = 5;

/// One way to date a report.
#[derive(Clone, Copy, PartialEq)]
struct Calendar {
    day: Field,
    month: Field,
    year: Field,
    of: &'static str,
    lack: &'static str,
}

const PUBLISHED: Calendar = Calendar {
    day: Field::Published,
    month: Field::PublishedMonth,
    year: Field::PublishedYear,
    of: "publication",
    lack: "with no date of publication",
};
const PLAYED: Calendar = Calendar {
    day: Field::Date,
    month: Field::YearMonth,
    year: Field::Year,
    of: "the match",
    lack: "with no dated match",
};

/// Turns the form's words and days into filters on the list.
pub(super) fn submitted(params: &Params) -> Result<Params> {
    let is_played = params.text("dated") == PLAYED.day.word();
    let field = if is_played { PLAYED.day } else { PUBLISHED.day };
    let day = |name: &str| match params.text(name) {
        "" => Ok(None),
        text => (field.read(text).map(Some))
            .ok_or(Error::Usage(format!("{name} must be a day, as 2022-11-20"))),
    };
    let days = match (day("from")?, day("to")?) {
        (Some(from), Some(to)) if from.low > to.high => {
            return Err(Error::Usage(
                "the first day must not be after the last".into(),
            ));
        }
        (Some(Span { low, .. }), Some(Span { high, .. })) => Some(Span { low, high }),
        (Some(from), None) => Some(Span::at_least(from.low)),
        (None, to) => to.map(|to| Span::at_most(to.high)),
    };
    let days = days.map(|span| Filter::Among(field, vec![span]));
    let words = Some(params.text("words").trim()).filter(|words| !words.is_empty());
    let mut list = ["words", "dated", "from", "to"]
        .into_iter()
        .fold(params.clone(), |list, name| list.without(name, None));
    if list.text("q").is_empty() {
        list = list.with("q", ALL_REPORTS);
    }
    let filters = words.map(Filter::word).into_iter().chain(days);
    Ok(filters.fold(list, |list, filter| list.with("filter", filter)))
}

/// The reports or passages that an answer lists or counts.
struct Coverage<'a> {
    rows: &'a Rows,
    total: i64,
    /// The one that dates the most rows, and how many.
    calendar: Calendar,
    dated: i64,
}

fn count(engine: &Engine, rows: &Rows, filter: Filter) -> Result<i64> {
    let plan = Plan::figure(rows.passing(filter), Measure::COUNT);
    Ok(engine.ask(&plan.to_string(), Page::first(1))?.total as i64)
}

/// A count for each value. Months and years come in order, with the quiet ones.
fn choices(engine: &Engine, rows: &Rows, by: Field) -> Result<Vec<Choice>> {
    let plan = Plan::new(rows.clone(), Output::Table(Table::new(by, Measure::COUNT)));
    let lines = engine
        .in_full(engine.ask(&plan.to_string(), Page::first(0))?)?
        .rows;
    let choices = lines.into_iter().filter_map(|line| {
        let filter = match by.is_text() {
            true => Filter::exactly(by, &line.label),
            false => Filter::Among(by, vec![by.read(&line.label)?]),
        };
        let made = Made::named(&line.label).filter(|_| by == Field::Made);
        Some(Choice {
            label: Some(made.map_or(line.label, |made| made.outcome().into())),
            figure: line.value,
            filter,
        })
    });
    Ok(choices.collect())
}

fn size(choice: &Choice) -> i64 {
    choice.figure.0.unwrap_or_default() as i64
}

/// What stands above such an answer, and the filters beside it.
pub(super) fn around(
    engine: &Engine,
    answer: &Answer,
    params: &Params,
) -> Result<Option<[Markup; 2]>> {
    let is_plain = matches!(answer.shape, Shape::Reports | Shape::Count);
    let rows = answer.plan.as_ref().map(|plan| &plan.rows);
    let Some(rows) = rows.filter(|rows| is_plain && rows.subject.is_writing()) else {
        return Ok(None);
    };
    let published = count(engine, rows, Filter::Has(PUBLISHED.day))?;
    let played = count(engine, rows, Filter::Has(PLAYED.day))?;
    let coverage = Coverage {
        rows,
        total: answer.total as i64,
        calendar: if published < played {
            PLAYED
        } else {
            PUBLISHED
        },
        dated: published.max(played),
    };
    let years = choices(engine, rows, coverage.calendar.year)?;
    let above = html! { (coverage.form(params)) (coverage.over_time(engine, &years, params)?) };
    Ok(Some([above, coverage.filters(engine, years, params)?]))
}

impl Coverage<'_> {
    fn form(&self, params: &Params) -> Markup {
        html! {
            form.narrow action="/reports" aria-label="Narrow the list" {
                @for name in ["after", "q", "filter"] {
                    @for value in params.all(name) { input type="hidden" name=(name) value=(value); }
                }
                label { "Mentioning" input type="text" name="words"; }
                label {
                    "Date of"
                    select name="dated" {
                        @for calendar in [PUBLISHED, PLAYED] {
                            option value=(calendar.day.word()) selected[calendar == self.calendar] { (calendar.of) }
                        }
                    }
                }
                label { "From" input type="date" name="from"; }
                label { "To" input type="date" name="to"; }
                button { "Narrow" }
            }
        }
    }

    fn filters(&self, engine: &Engine, mut years: Vec<Choice>, params: &Params) -> Result<Markup> {
        let mut publishers = choices(engine, self.rows, Field::Publisher)?;
        let filter = Filter::Has(Field::Publisher).negated();
        publishers.push(Choice {
            label: None,
            figure: Figure(Some(count(engine, self.rows, filter.clone())? as f64)),
            filter,
        });
        years.reverse();
        let mut facets = vec![
            ("Publisher".into(), publishers),
            ("Made".into(), choices(engine, self.rows, Field::Made)?),
            (format!("Year of {}", self.calendar.of), years),
        ];
        for (_, choices) in &mut facets {
            choices.retain(|choice| (1..self.total).contains(&size(choice)));
        }
        facets.retain(|(_, choices)| !choices.is_empty());
        Ok(facets::drawer(&facets, params))
    }

    /// A bar for each month or year, which narrows the list to it.
    fn over_time(&self, engine: &Engine, years: &[Choice], params: &Params) -> Result<Markup> {
        let months;
        let (unit, bars) = if years.len() > MOST_YEARS_BY_MONTH {
            ("year", years)
        } else {
            months = choices(engine, self.rows, self.calendar.month)?;
            ("month", &months[..])
        };
        let [first, .., last] = bars else {
            return Ok(html! {});
        };
        let noun = match self.rows.subject {
            Subject::Reports => "report",
            _ => "passage",
        };
        let most = bars.iter().map(size).fold(1, i64::max);
        let tallest = bars.iter().position(|bar| size(bar) == most);
        let x = |place: f64| percent(place / bars.len() as f64);
        let shapes = html! {
            @for (place, bar) in bars.iter().enumerate().filter(|(_, bar)| size(bar) > 0) {
                @let height = (size(bar) * 100 / most).max(2);
                a href=(params.with("filter", &bar.filter).url("/")) {
                    title { (bar.label.as_deref().unwrap_or_default()) ": " (wording::counted(size(bar), noun)) }
                    rect x=(x(place as f64 + 0.1)) y=(116 - height) width=(x(0.8)) height=(height) data-count=(size(bar)) {}
                }
                @if bars.len() <= 12 && most < 1000 || tallest == Some(place) { text x=(x(place as f64 + 0.5)) y=(112 - height) { (size(bar)) } }
            }
            line x2="100%" y1="116.5" y2="116.5" {}
            text.first y="132" { (first.label.as_deref().unwrap_or_default()) }
            text.last x="100%" y="132" { (last.label.as_deref().unwrap_or_default()) }
        };
        let mut title = format!(
            "{}s by {unit} of {}",
            wording::capitalised(noun.into()),
            self.calendar.of
        );
        if bars.iter().map(size).sum::<i64>() > self.dated {
            title += ". Some are in more than one bar";
        }
        let undrawn = left_out([(self.total - self.dated, self.calendar.lack)]);
        Ok(figure(
            "over-time",
            &title,
            &undrawn,
            Canvas::Wide { height: 136 },
            shapes,
        ))
    }
}
