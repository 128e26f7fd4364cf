//! One report, with a quote marked where it stands.

use super::Form;
use super::html::{Markup, html, match_link};
use crate::answer::wording;
use crate::engine::Engine;
use crate::model::{Origin, Section};

pub(super) fn report(engine: &Engine, form: &Form) -> Option<Markup> {
    let given = |name| Some(form.text(name)).filter(|text| !text.is_empty());
    let (origin, quote) = (
        Origin {
            source: form.text("source").into(),
            record: given("record").map(Into::into),
        },
        form.text("quote"),
    );
    let game = given("match").and_then(|id| engine.match_by_id(id));
    let mut anchored = false;
    let mut marked = |text: &str, is_quoted: bool| match (is_quoted, anchored) {
        (false, _) => html!("{} ", text),
        (true, true) => html!("<mark>{}</mark> ", text),
        (true, false) => {
            anchored = true;
            html!(r#"<mark id="quote">{}</mark> "#, text)
        }
    };
    let sentences = engine
        .article(given("match"), &origin, quote)
        .map(|article| article.sentences)
        .unwrap_or_default();
    let paragraphs = sentences
        .chunk_by(|a, b| !b.starts_paragraph && a.kind == b.kind)
        .map(|paragraph| {
            html!(
                "<p>{}</p>",
                paragraph
                    .iter()
                    .map(|sentence| marked(&sentence.text, quote.contains(&sentence.text)))
                    .collect::<Markup>()
            )
        });
    let prose: Markup = paragraphs.collect();
    let mut lines = Vec::new();
    for (game, event) in game
        .iter()
        .flat_map(|game| game.events.iter().map(move |event| (game, event)))
    {
        let own = event.evidence.iter().filter(|evidence| {
            evidence.section != Section::Prose && game.reports[evidence.report as usize] == origin
        });
        lines.extend(own.map(|evidence| {
            html!(
                r#"<li><span class="minute">{}</span><div>{}</div></li>"#,
                event.when,
                marked(&evidence.quote, evidence.quote == quote)
            )
        }));
    }
    if sentences.is_empty()
        && !game
            .as_ref()
            .is_some_and(|game| game.reports.contains(&origin))
    {
        return None;
    }
    let title = game.as_ref().map_or_else(
        || html!("{}", wording::source(&origin)),
        |game| match_link(&game.id, &wording::match_title(game)),
    );
    let lines = lines
        .into_iter()
        .collect::<Markup>()
        .within(|lines| html!(r#"<h2>Line by line</h2><ol class="events">{}</ol>"#, lines));
    Some(html!(
        r#"<h1>{}</h1><p class="faint">{}</p><article>{}</article>{}"#,
        title,
        origin.source,
        prose,
        lines
    ))
}
