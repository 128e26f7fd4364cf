//! What each path gives. Programs depend on these: add, but never rename or remove.

use std::io::Write;

use maud::Markup;
use pressbox_query::LONGEST;
use pressbox_search::answer::Page;
use pressbox_search::engine::Engine;
use pressbox_show::json::{self, Quotes};
use pressbox_show::{json_line, markdown};
use serde_json::Value;

use super::params::Params;
use super::{
    brief, browse, competition, coverage, downloads, help, html, quotes, report, results, sorting,
};
use crate::error::Result;

pub(super) const HTML: &str = "text/html; charset=utf-8";
pub(super) const JSON: &str = "application/json";
const USUAL_LIMIT: usize = 20;

type Writer = fn(&Engine, &Params, &mut dyn Write) -> Result<()>;

pub(super) struct Route {
    pub path: &'static str,
    pub kind: &'static str,
    pub write: Writer,
}

const fn route(path: &'static str, kind: &'static str, write: Writer) -> Route {
    Route { path, kind, write }
}

pub(super) static ALL: [Route; 12] = [
    route("/", HTML, |engine, params, out| {
        match params.text("q").trim() {
            "" => page("", browse::home(engine)?, out),
            _ => Ok(out.write_all(results::page(engine, params)?.as_bytes())?),
        }
    }),
    route("/competition", HTML, |engine, params, out| {
        let (title, body) = competition::view(engine, params)?;
        page(&title, body, out)
    }),
    route("/reports", HTML, |engine, params, out| {
        let list = results::page(engine, &coverage::submitted(params)?)?;
        Ok(out.write_all(list.as_bytes())?)
    }),
    route("/teams", HTML, |engine, _, out| {
        page("Teams", browse::teams(engine)?, out)
    }),
    route("/help", HTML, |engine, _, out| {
        page("What you can ask", help::help(engine)?, out)
    }),
    route("/brief", HTML, |engine, params, out| {
        let (title, body) = brief::view(engine, params)?;
        page(&title, body, out)
    }),
    route("/report", HTML, |engine, params, out| {
        let (title, body) = report::report(engine, params)?;
        page(
            &title,
            maud::html! { (quotes::way_back(params)) (body) },
            out,
        )
    }),
    route("/brief.html", HTML, brief::download),
    route("/answer.csv", "text/csv; charset=utf-8", downloads::csv),
    route(
        "/answer.md",
        "text/markdown; charset=utf-8",
        |engine, params, out| {
            Ok(markdown::write(
                engine,
                &sorting::whole(engine, params)?,
                out,
            )?)
        },
    ),
    route("/api/search", JSON, |engine, params, out| {
        let answer = params.ask(engine, Page::first(params.number("limit", USUAL_LIMIT)?))?;
        Ok(json::write(engine, &answer, Quotes::Bare, out)?)
    }),
    route("/api/suggest", JSON, |engine, params, out| {
        let line = Some(params.text("q"))
            .filter(|line| line.len() <= LONGEST)
            .unwrap_or_default();
        let (start, names) = match params.text("of") {
            "team" => (0, engine.suggest_teams(line)),
            _ => engine.suggest(line),
        };
        let lines: Value = names
            .iter()
            .map(|name| format!("{}{name}", &line[..start]))
            .collect();
        Ok(write!(out, "{}", json_line(&lines))?)
    }),
];

fn page(title: &str, body: Markup, out: &mut dyn Write) -> Result<()> {
    Ok(out.write_all(html::titled_page(title, "", body).as_bytes())?)
}
