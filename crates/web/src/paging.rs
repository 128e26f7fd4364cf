//! The part of an answer that one page shows, and the links to the rest.

use maud::{Markup, html};
use pressbox_search::answer::{Answer, Page, Shape};
use pressbox_search::engine::Engine;

use super::params::Params;
use super::{sorting, tables};
use crate::error::Result;

/// Of events, matches, passages or reports.
const PAGE_SIZE: usize = 25;
const NAMES_A_PAGE: usize = 200;

/// A place in one long list.
#[derive(Clone, Copy)]
pub(super) struct Pager {
    parameter: &'static str,
    size: usize,
    total: usize,
    wanted: usize,
}

impl Pager {
    fn new(params: &Params, parameter: &'static str, size: usize, total: usize) -> Result<Pager> {
        Ok(Pager {
            parameter,
            size,
            total,
            wanted: params.number(parameter, 1)?.max(1),
        })
    }

    fn last(self) -> usize {
        self.total.div_ceil(self.size).max(1)
    }

    /// A page past the end shows the last.
    fn number(self) -> usize {
        self.wanted.min(self.last())
    }

    fn page(self) -> Page {
        Page {
            skip: (self.number() - 1) * self.size,
            ..Page::first(self.size)
        }
    }

    pub(crate) fn cut<T>(self, all: Vec<T>) -> Vec<T> {
        let rest = all.into_iter().skip(self.page().skip);
        rest.take(self.size).collect()
    }

    pub(crate) fn overshoot(self) -> Markup {
        html! { @if self.wanted > self.last() { p.notes { "There is no page " (self.wanted) ". This is the last one." } } }
    }

    pub(crate) fn links(self, params: &Params) -> Markup {
        let (number, last, skip) = (self.number(), self.last(), self.page().skip);
        let (name, anchor) = match self.parameter {
            "behind" => ("Pages of what is behind the answer", "#behind"),
            _ => ("Pages", ""),
        };
        let link = |to: usize, rel: Option<&str>, label: &str| {
            html! { a rel=[rel] href={ (params.turned(self.parameter, to).url("/")) (anchor) } { (label) } }
        };
        html! {
            @if last > 1 {
                nav.paging aria-label=(name) {
                    @if number > 2 { (link(1, None, "First")) }
                    @if number > 1 { (link(number - 1, Some("prev"), "← Previous")) }
                    span.faint { "Page " (number) " of " (last) ": " (skip + 1) " to " (self.total.min(skip + self.size)) " of " (self.total) }
                    @if number < last { (link(number + 1, Some("next"), "Next →")) }
                    @if number + 1 < last { (link(last, None, "Last")) }
                }
            }
        }
    }
}

/// An answer with the lists of one page. Its sentence is the same on every page.
pub(super) struct Paged {
    pub answer: Answer,
    /// For a table's lines, names or candidates.
    pub lines: Option<Pager>,
    /// For events, matches, passages or reports.
    pub cited: Pager,
}

pub(super) fn paged(engine: &Engine, params: &Params) -> Result<Paged> {
    let mut answer = params.ask(engine, Page::first(PAGE_SIZE))?;
    let lines = turn_lines(engine, params, &mut answer)?;
    let total = match answer.shape {
        Shape::Passages => answer.total + answer.loose,
        Shape::Reports => answer.total,
        Shape::Profile => 0,
        _ if answer.events.is_empty() && !answer.lists_matches() => 0,
        _ => answer.behind,
    };
    let parameter = if lines.is_some() { "behind" } else { "page" };
    let cited = Pager::new(params, parameter, PAGE_SIZE, total)?;
    if cited.number() > 1 {
        let later = params.ask(engine, cited.page())?;
        (answer.events, answer.passages) = (later.events, later.passages);
        (answer.matches, answer.parts) = (later.matches, later.parts);
        answer.reports = later.reports;
        answer.notes.extend(later.notes);
    }
    Ok(Paged {
        answer,
        lines,
        cited,
    })
}

/// Gives the answer the page of its own lines that is asked for, if it has any.
fn turn_lines(engine: &Engine, params: &Params, answer: &mut Answer) -> Result<Option<Pager>> {
    let of = |size, total| Pager::new(params, "page", size, total);
    let has_all = answer.rows.len() < PAGE_SIZE;
    let pager = match answer.shape {
        Shape::Ambiguous => {
            let pager = of(tables::PAGE_SIZE, answer.total)?;
            if answer.candidates.len() < answer.total {
                answer.candidates = pager.cut(params.ask(engine, Page::first(0))?.candidates);
            }
            pager
        }
        Shape::Names if answer.table().is_none() => of(NAMES_A_PAGE, answer.total)?,
        _ if answer.table().is_none() => return Ok(None),
        _ if has_all => {
            sorting::sort(engine, answer, params)?;
            of(tables::PAGE_SIZE, answer.rows.len())?
        }
        // Only the lines of this page need be spelt out. A total of names is not one of lines.
        shape if shape != Shape::Names && !sorting::is_asked(params) => {
            let pager = of(tables::PAGE_SIZE, answer.total)?;
            answer.rows = params.ask(engine, pager.page())?.rows;
            pager
        }
        _ => {
            let mut all = sorting::whole(engine, params)?;
            let pager = of(tables::PAGE_SIZE, all.count_lines())?;
            let places = pager.cut((0..all.count_lines()).collect());
            engine.pick_lines(&mut all, &places)?;
            answer.rows = all.rows;
            pager
        }
    };
    Ok(Some(pager))
}
