//! One report, with a quote marked where it stands.

use std::cell::Cell;

use maud::{Markup, html};

use super::form::Form;
use super::html::match_link;
use crate::answer::wording;
use crate::engine::Engine;
use crate::error::{Fault, Result};
use crate::model::{Origin, Section};

pub(super) fn report(engine: &Engine, form: &Form) -> Result<Markup> {
    let given = |name| Some(form.text(name)).filter(|text| !text.is_empty());
    let origin = Origin {
        source: form.text("source").into(),
        record: given("record").map(Into::into),
    };
    let quote = form.text("quote");
    let game = given("match").and_then(|id| engine.match_by_id(id));
    let sentences = engine
        .article(given("match"), &origin, quote)
        .map(|article| article.sentences)
        .unwrap_or_default();
    if sentences.is_empty()
        && !game
            .as_ref()
            .is_some_and(|game| game.reports.contains(&origin))
    {
        return Err(Fault::NotHeld("report"));
    }

    let mut lines = Vec::new();
    for (game, event) in game
        .iter()
        .flat_map(|game| game.events.iter().map(move |event| (game, event)))
    {
        let own = event.evidence.iter().filter(|proof| {
            proof.section != Section::Prose && game.reports[proof.report as usize] == origin
        });
        lines.extend(own.map(|proof| (event.when, &proof.quote)));
    }
    let anchor = Cell::new(Some("quote"));
    let marked = |text: &str, is_quoted: bool| html! { @if is_quoted { mark id=[anchor.take()] { (text) } } @else { (text) } " " };
    Ok(html! {
        h1 {
            @match &game {
                Some(game) => (match_link(&game.id, wording::match_title(game))),
                None => (wording::source(&origin)),
            }
        }
        p.faint { (origin.source) }
        article {
            @for paragraph in sentences.chunk_by(|a, b| !b.starts_paragraph && a.kind == b.kind) {
                p { @for sentence in paragraph { (marked(&sentence.text, quote.contains(&sentence.text))) } }
            }
        }
        @if !lines.is_empty() {
            h2 { "Line by line" }
            ol.events { @for (when, line) in lines { li { span.minute { (when) } div { (marked(line, line == quote)) } } } }
        }
    })
}
