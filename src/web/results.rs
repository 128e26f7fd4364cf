//! An answer as a page.

use super::charts;
use super::html::{Markup, Url, ask, highlighted, html, match_link, player_link, team_link};
use crate::answer::{Answer, Highlighter, Page, Shape, TableRow, wording};
use crate::engine::Engine;
use crate::error::Result;
use crate::model::{Event, Kind, Match, Origin, Role, Side};
use crate::plan::{Columns, Field, Filter, Level, Output, Plan, Rows, Subject};

const FACET_VALUES: u32 = 6;

pub(super) fn welcome(engine: &Engine) -> Result<Markup> {
    let examples = [
        "top 10 scorers",
        "yellow cards after 60'",
        "headed goals",
        "who scored the most equalisers",
        "goals by 15 minutes",
        "comeback wins",
        "matches with 5+ goals",
    ];
    let examples: Markup = examples
        .iter()
        .map(|example| html!("<li>{}</li>", ask(example, example)))
        .collect();
    let teams = breakdown(
        engine,
        &Rows::new(Subject::Matches, Filter::ALL),
        Field::Team,
        Some(12),
    )?;
    let teams: Markup = teams
        .iter()
        .map(|row| html!("<li>{}</li>", team_link(&row.label)))
        .collect();
    let matches = wording::counted(engine.snapshot.count_matches() as i64, "match");
    Ok(html!(
        r#"<h1>Ask {}.</h1><p class="faint">Each event once, and every answer with the words that prove it.</p><h2>Try</h2><ul class="chips">{}</ul><h2>Teams</h2><ul class="chips">{}</ul>"#,
        matches,
        examples,
        teams
    ))
}

/// The rows of a query, counted by one field.
fn breakdown(engine: &Engine, rows: &Rows, by: Field, top: Option<u32>) -> Result<Vec<TableRow>> {
    engine.breakdown(rows, by, top, top.unwrap_or(0) as usize)
}

fn pictures(engine: &Engine, rows: &Rows) -> Result<Markup> {
    let shots = rows.passing(Filter::kinds([Kind::Goal, Kind::Attempt]));
    let minutes = charts::by_minute(&breakdown(engine, rows, Field::Minute, None)?);
    let zones = charts::pitch(&breakdown(engine, &shots, Field::From, None)?);
    Ok([minutes, zones].into_iter().collect())
}

pub(super) fn answer(engine: &Engine, answer: &Answer, page: Page) -> Result<Markup> {
    let highlighter = Highlighter::new(answer.plan.as_ref());
    let reading = answer.plan.as_ref().map(|_| {
        let csv = Url("/answer.csv", &[("q", &answer.question)]).to_string();
        html!(
            r#"<p class="faint">Read as <code>{}</code> · <a href="{}" download="answer.csv">Download CSV</a></p>"#,
            ask(&answer.reading(), &answer.reading()),
            csv
        )
    });
    let notes = answer
        .notes
        .iter()
        .map(|note| html!("<li>{}</li>", note))
        .collect::<Markup>()
        .within(|notes| html!(r#"<ul class="notes">{}</ul>"#, notes));
    let is_explored = |plan: &&Plan| {
        let is_list = matches!(answer.shape, Shape::Events | Shape::Matches | Shape::Count);
        is_list
            && answer.behind > 1
            && plan.rows.window.is_none()
            && plan.table().is_none()
            && answer.stretch.is_none()
    };
    let explored = answer
        .plan
        .as_ref()
        .filter(is_explored)
        .map(|plan| &plan.rows);
    let of_events = explored.filter(|rows| rows.subject.level() == Level::Event);
    let pictures = of_events.map(|rows| pictures(engine, rows)).transpose()?;
    let parts = [
        pictures
            .unwrap_or_default()
            .within(|pictures| html!(r#"<div class="pictures">{}</div>"#, pictures)),
        candidates(answer),
        names(answer),
        answer
            .listed_rows()
            .chunk_by(|a, b| a.section == b.section)
            .map(|rows| table(answer, rows))
            .collect::<Markup>()
            .within(|tables| html!(r#"<div class="tables">{}</div>"#, tables)),
        answer
            .sole_match()
            .map_or_else(|| matches(answer), |game| whole_match(game, &highlighter)),
        answer
            .events
            .iter()
            .map(|cited| event(&cited.game, &cited.event, &highlighter, true))
            .collect::<Markup>()
            .within(|events| html!(r#"<ol class="events">{}</ol>"#, events)),
        passages(answer, &highlighter),
        paging(answer, page),
    ];
    let facets = explored
        .map(|rows| facets(engine, rows))
        .transpose()?
        .unwrap_or_default();
    Ok(html!(
        r#"<h1>{}</h1>{}{}<div class="desk"><div>{}</div>{}</div>"#,
        answer.text,
        reading.unwrap_or_default(),
        notes,
        parts.into_iter().collect::<Markup>(),
        facets
    ))
}

fn facets(engine: &Engine, of: &Rows) -> Result<Markup> {
    let facet = |by: Field| {
        let rows = breakdown(engine, of, by, Some(FACET_VALUES))?;
        let choices = rows.iter().filter(|_| rows.len() > 1).map(|row| {
            html!(
                r#"<li>{} <span class="faint">{}</span></li>"#,
                ask(&row.query, &row.label.replace('_', " ")),
                row.value
            )
        });
        Ok(choices
            .collect::<Markup>()
            .within(|choices| html!("<section><h2>{}</h2><ul>{}</ul></section>", by, choices)))
    };
    let fields = [Field::Kind, Field::Team, Field::Competition, Field::Season]
        .into_iter()
        .filter(|field| field.level() <= of.subject.level());
    Ok(fields
        .map(facet)
        .collect::<Result<Markup>>()?
        .within(|facets| {
            html!(
                r#"<nav class="facets" aria-label="Filters">{}</nav>"#,
                facets
            )
        }))
}

fn candidates(answer: &Answer) -> Markup {
    let one = |candidate: &crate::answer::Candidate| {
        html!(
            r#"<li>{} <span class="faint">{} {}</span></li>"#,
            ask(&candidate.query, &candidate.name),
            candidate.teams.join(", "),
            wording::years(&candidate.years)
        )
    };
    answer
        .candidates
        .iter()
        .map(one)
        .collect::<Markup>()
        .within(|candidates| html!(r#"<ul class="list">{}</ul>"#, candidates))
}

fn names(answer: &Answer) -> Markup {
    let Some(&Output::Values(field)) = answer.plan.as_ref().map(|plan| &plan.output) else {
        return Markup::default();
    };
    let link = |name: &str| {
        if field.is_person() {
            player_link(name, None)
        } else if field.is_team() {
            team_link(name)
        } else {
            html!("<span>{}</span>", name)
        }
    };
    answer
        .names()
        .into_iter()
        .take(500)
        .map(|name| html!("<li>{}</li>", link(name)))
        .collect::<Markup>()
        .within(|names| html!(r#"<ul class="chips">{}</ul>"#, names))
}

fn table(answer: &Answer, rows: &[TableRow]) -> Markup {
    let heading = rows[0]
        .section
        .map(|section| html!("<h2>{}</h2>", section))
        .unwrap_or_default();
    if rows[0].has_own_unit() {
        let figure = |row: &TableRow| {
            html!(
                "<li>{}</li>",
                ask(
                    &row.query,
                    &html!("<b>{}</b> {}", row.marked_value(), row.label)
                )
            )
        };
        return html!(
            r#"<ul class="record">{}</ul>"#,
            rows.iter().map(figure).collect::<Markup>()
        );
    }
    if !answer.columns.is_empty() {
        return grid(answer, rows);
    }

    let most = rows
        .iter()
        .map(TableRow::size)
        .fold(f64::MIN_POSITIVE, f64::max);
    let line = |row: &TableRow| {
        let width = (row.size() * 100.0 / most).floor();
        let bar = html!(
            r#"<svg aria-hidden="true"><rect width="{}%" height="100%" rx="2"/></svg>"#,
            width
        );
        let figure = ask(&row.query, &row.marked_value());
        html!(
            r#"<tr><th scope="row">{}</th><td>{}</td><td>{}</td></tr>"#,
            row_link(answer, row),
            figure,
            bar
        )
    };
    html!(
        r#"<section>{}<table class="bars">{}</table></section>"#,
        heading,
        rows.iter().map(line).collect::<Markup>()
    )
}

fn row_link(answer: &Answer, row: &TableRow) -> Markup {
    let table = answer
        .plan
        .as_ref()
        .filter(|plan| plan.versus.is_none())
        .and_then(Plan::table);
    match table
        .filter(|_| row.keys.is_empty())
        .map(|table| table.keys[0])
    {
        by if by.is_some_and(Field::is_person) || row.section == Some("Top scorers") => {
            player_link(&row.label, None)
        }
        Some(by) if by.is_team() && !row.label.ends_with(')') => team_link(&row.label),
        _ => ask(&row.query, &row.label.replace('_', " ")),
    }
}

/// Rows of several figures. The one that ranks them leads to what it counts.
fn grid(answer: &Answer, rows: &[TableRow]) -> Markup {
    let is_league = answer
        .plan
        .as_ref()
        .and_then(Plan::table)
        .is_some_and(|table| table.columns == Columns::League);
    let main = if is_league {
        answer.columns.len() - 1
    } else {
        0
    };
    let line = |row: &TableRow| {
        let cell = |(place, cell): (usize, String)| match place == main {
            true => html!("<td><b>{}</b></td>", ask(&row.query, &cell)),
            false => html!("<td>{}</td>", cell),
        };
        let cells: Markup = row
            .marked_cells()
            .into_iter()
            .enumerate()
            .map(cell)
            .collect();
        let rank = row.rank.map(|rank| rank.to_string()).unwrap_or_default();
        html!(
            r#"<tr><td class="faint">{}</td><th scope="row">{}</th>{}</tr>"#,
            rank,
            row_link(answer, row),
            cells
        )
    };
    let headings: Markup = answer
        .columns
        .iter()
        .map(|name| html!(r#"<th scope="col">{}</th>"#, name))
        .collect();
    html!(
        r#"<section class="grid" tabindex="0"><table><thead><tr><td></td><td></td>{}</tr></thead><tbody>{}</tbody></table></section>"#,
        headings,
        rows.iter().map(line).collect::<Markup>()
    )
}

fn matches(answer: &Answer) -> Markup {
    let line = |game: &std::sync::Arc<Match>| {
        let date = game
            .fixture
            .date
            .map(|date| date.to_string())
            .unwrap_or_default();
        html!(
            r#"<li>{} <span class="faint">{} {}</span></li>"#,
            match_link(&game.id, &game.fixture),
            date,
            wording::setting(game)
        )
    };
    answer
        .matches
        .iter()
        .filter(|_| answer.lists_matches())
        .map(line)
        .collect::<Markup>()
        .within(|matches| html!(r#"<ul class="list">{}</ul>"#, matches))
}

fn report_link(id: Option<&str>, origin: &Origin, quote: &str) -> Markup {
    let form = [
        ("match", id.unwrap_or_default()),
        ("source", &origin.source),
        ("record", origin.record.as_deref().unwrap_or_default()),
        ("quote", quote),
    ];
    html!(
        r#"<a href="{}#quote">{}</a>"#,
        Url("/report", &form),
        wording::source(origin)
    )
}

fn quotation(id: Option<&str>, origin: &Origin, quote: &str, highlighter: &Highlighter) -> Markup {
    html!(
        "<blockquote>{} <cite>{}</cite></blockquote>",
        highlighted(highlighter, quote),
        report_link(id, origin, quote)
    )
}

fn event<Events>(
    game: &Match<Events>,
    event: &Event,
    highlighter: &Highlighter,
    names_match: bool,
) -> Markup {
    let team = game.team_of(event.side);
    let player = game
        .name_of(event.player)
        .map(|player| html!("<b>{}</b> ", player_link(player, team)))
        .unwrap_or_default();
    let score = event
        .score
        .filter(|_| event.kind.is_goal())
        .map(|[home, away]| format!(", {home}-{away}"))
        .unwrap_or_default();
    let mut quotes = event.evidence.iter().map(|evidence| {
        quotation(
            Some(&game.id),
            &game.reports[evidence.report as usize],
            &evidence.quote,
            highlighter,
        )
    });
    let first = quotes
        .by_ref()
        .take(usize::from(names_match))
        .collect::<Markup>();
    let count = wording::counted(
        quotes.len() as i64,
        if names_match { "more quote" } else { "quote" },
    );
    let more = quotes
        .collect::<Markup>()
        .within(|quotes| html!("<details><summary>{}</summary>{}</details>", count, quotes));
    let of_match = names_match.then(|| {
        html!(
            r#"<span class="match">{}</span>"#,
            match_link(&game.id, &wording::match_title(game))
        )
    });
    let prose = event
        .rests_on_prose()
        .then(|| html!(r#" <span class="tag">prose only</span>"#));
    html!(
        r#"<li><span class="minute {}">{}</span><div><p>{}{} · {}{}{}{}</p>{}{}</div></li>"#,
        event.kind,
        event.when,
        player,
        team.map(team_link).unwrap_or_default(),
        wording::event(game, event),
        score,
        prose.unwrap_or_default(),
        of_match.unwrap_or_default(),
        first,
        more
    )
}

fn whole_match(game: &Match, highlighter: &Highlighter) -> Markup {
    let squad = |side: Side| {
        let list = |(role, label): (Role, &str)| {
            let entry = |player: &crate::model::Player| {
                html!(
                    r#"<li><span class="faint">{}</span> {}</li>"#,
                    player
                        .number
                        .map(|number| number.to_string())
                        .unwrap_or_default(),
                    player_link(&player.name, game.team_of(Some(side)))
                )
            };
            game.squad(side, role)
                .into_iter()
                .map(entry)
                .collect::<Markup>()
                .within(|entries| html!(r#"<h3>{}</h3><ul class="squad">{}</ul>"#, label, entries))
        };
        let lists = wording::ROLES.into_iter().map(list).collect::<Markup>();
        html!(
            r#"<section><h2>{} <span class="faint">{}</span></h2>{}</section>"#,
            team_link(game.fixture.team(side)),
            wording::set_up(game, side),
            lists
        )
    };
    let reports: Markup = game
        .reports
        .iter()
        .map(|origin| html!("<li>{}</li>", report_link(Some(&game.id), origin, "")))
        .collect();
    html!(
        r#"<p>{}</p>{}<ol class="events">{}</ol><div class="tables">{}</div><h2>Reports</h2><ul class="list">{}</ul>"#,
        wording::particulars(game).join(" · "),
        charts::timeline(game),
        game.key_events()
            .map(|happening| event(game, happening, highlighter, false))
            .collect::<Markup>(),
        Side::BOTH.into_iter().map(squad).collect::<Markup>(),
        reports
    )
}

fn passages(answer: &Answer, highlighter: &Highlighter) -> Markup {
    let one = |passage: &crate::answer::Passage| {
        let game = passage.game.as_deref();
        let title = game
            .map(|game| {
                html!(
                    "<p><b>{}</b></p>",
                    match_link(&game.id, &wording::match_title(game))
                )
            })
            .unwrap_or_default();
        let marks = passage
            .speaker
            .iter()
            .map(|name| format!("Quoting {name}"))
            .chain(passage.is_loose.then(|| "A looser match".into()));
        let marks: Markup = marks
            .map(|mark| html!(r#"<p class="faint">{}</p>"#, mark))
            .collect();
        html!(
            "<li>{}{}{}</li>",
            title,
            marks,
            quotation(
                game.map(|game| &*game.id),
                &passage.origin,
                &passage.quote,
                highlighter
            )
        )
    };
    answer
        .passages
        .iter()
        .map(one)
        .collect::<Markup>()
        .within(|passages| html!(r#"<ol class="list">{}</ol>"#, passages))
}

fn paging(answer: &Answer, page: Page) -> Markup {
    let all = if answer.shape == Shape::Passages
        || answer
            .plan
            .as_ref()
            .is_some_and(|plan| plan.table().is_some())
    {
        answer.total + answer.loose
    } else {
        answer.behind
    };
    let (number, pages) = (page.skip / page.limit + 1, all.div_ceil(page.limit));
    if pages < 2 || answer.shape == Shape::Profile {
        return Markup::default();
    }
    let link = |to: usize, rel: &str, label: &str| {
        let url = Url("/", &[("q", &answer.question), ("page", &to.to_string())]).to_string();
        if (1..=pages).contains(&to) {
            html!(r#"<a rel="{}" href="{}">{}</a>"#, rel, url, label)
        } else {
            Markup::default()
        }
    };
    html!(
        r#"<nav class="paging" aria-label="Pages">{}<span class="faint">Page {} of {}</span>{}</nav>"#,
        link(number - 1, "prev", "← Previous"),
        number,
        pages,
        link(number + 1, "next", "Next →")
    )
}
