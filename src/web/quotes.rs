//! A report's words as they are shown, with a link to where they stand.

use std::cell::RefCell;
use std::collections::BTreeMap;

use maud::{Markup, html};
use serde_json::{Map, Value};

use super::form::url;
use super::html::highlighted;
use crate::answer::{Highlighter, wording};
use crate::engine::Engine;
use crate::extract::{Sentence, lineup};
use crate::model::{Event, Evidence, Match, Origin, Section};

const LONGEST_HEADLINE: usize = 140;

/// A report's first line, if it stands alone and is no sentence.
pub(super) fn headline(sentences: &[Sentence]) -> Option<&str> {
    let [first, second, ..] = sentences else {
        return None;
    };
    let text = first.text.as_str();
    (second.starts_paragraph && text.len() <= LONGEST_HEADLINE && !text.ends_with(['.', ':']))
        .then_some(text)
}

/// A quote with a record's fields, or the glued parts of a line-up, set apart.
pub(super) fn legible(proof: &Evidence) -> String {
    let parted = match proof.section {
        Section::Lineup => lineup::unglued(&proof.quote),
        Section::Data => fields(&proof.quote),
        _ => None,
    };
    parted.unwrap_or_else(|| proof.quote.clone())
}

fn fields(record: &str) -> Option<String> {
    let record: Map<String, Value> = serde_json::from_str(record).ok()?;
    let field = |(name, value): (&String, &Value)| match value {
        Value::String(text) => format!("{name}: {text}"),
        _ => format!("{name}: {value}"),
    };
    Some(record.iter().map(field).collect::<Vec<_>>().join(" · "))
}

/// Shows the quotes of one answer.
pub(super) struct Quoter<'q, 'e> {
    engine: &'q Engine<'e>,
    highlighter: Highlighter,
    titles: RefCell<BTreeMap<(Option<String>, Origin), String>>,
}

impl<'q, 'e> Quoter<'q, 'e> {
    pub fn new(engine: &'q Engine<'e>, highlighter: Highlighter) -> Self {
        Quoter {
            engine,
            highlighter,
            titles: RefCell::default(),
        }
    }

    /// `minute` tells apart the lines of a report that have the same words.
    pub fn link(&self, id: Option<&str>, origin: &Origin, quote: &str, minute: &str) -> Markup {
        let form = [
            ("match", id.unwrap_or_default()),
            ("source", &origin.source),
            ("record", origin.record.as_deref().unwrap_or_default()),
            ("quote", quote),
            ("at", minute),
        ];
        let mut titles = self.titles.borrow_mut();
        let title = titles
            .entry((id.map(String::from), origin.clone()))
            .or_insert_with(|| {
                let article = self.engine.article(id, origin, quote);
                let headline = article
                    .as_ref()
                    .and_then(|article| headline(&article.sentences));
                headline.map_or_else(|| wording::source(origin), String::from)
            });
        html! { a href={ (url("/report", &form)) "#quote" } title=(wording::source(origin)) { (title) } }
    }

    fn quotation(&self, words: &str, link: Markup) -> Markup {
        html! { blockquote { (highlighted(&self.highlighter, words)) " " cite { (link) } } }
    }

    pub fn passage(&self, id: Option<&str>, origin: &Origin, quote: &str) -> Markup {
        self.quotation(quote, self.link(id, origin, quote, ""))
    }

    pub fn proof<Events>(&self, game: &Match<Events>, event: &Event, proof: &Evidence) -> Markup {
        let origin = &game.reports[proof.report as usize];
        let link = self.link(
            Some(&game.id),
            origin,
            &proof.quote,
            &event.when.to_string(),
        );
        self.quotation(&legible(proof), link)
    }
}
