//! An answer, or a brief, as Markdown.

use std::io::{self, Write};

use pressbox_core::model::{Event, Match, Origin, Side};
use pressbox_search::answer::wording::{self, source, who};
use pressbox_search::answer::{Answer, Brief, List, Queries, Shape, TableRow};
use pressbox_search::engine::Engine;

use super::{legible, printable};
use crate::error::Result;

/// Text that no renderer will take for markup, in a table or out of one.
pub fn escaped(text: &str) -> String {
    marked(&[(text, false)])
}

/// The same of a text in pieces, with those that a search matched in bold.
pub(crate) fn marked(pieces: &[(&str, bool)]) -> String {
    let mut escaped = String::new();
    for &(piece, is_matched) in pieces {
        let stars = if is_matched { "**" } else { "" };
        escaped += stars;
        for letter in printable(piece).chars() {
            let is_first = escaped.trim_start().is_empty();
            if "\\`*_[]<>|&~$".contains(letter) || is_first && "#-+=".contains(letter) {
                escaped.push('\\');
            }
            escaped.push(letter);
        }
        escaped += stars;
    }
    escaped.trim().into()
}

/// A citation, as a link where the report has an address.
fn linked(origin: &Origin) -> String {
    let words = escaped(&source(origin));
    match &origin.citation.url {
        Some(url) => format!("[{words}](<{}>)", printable(url).replace('\\', "%5C")),
        None => words,
    }
}

fn code(text: &str) -> String {
    let longest = text
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{}{gap}{fence}", printable(text))
}

fn row(cells: &[String], out: &mut dyn Write) -> io::Result<()> {
    let cells: Vec<String> = cells.iter().map(|cell| escaped(cell)).collect();
    writeln!(out, "| {} |", cells.join(" | "))
}

/// The columns from `first_figure` on are set to the right.
fn header(headings: &[&str], first_figure: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out)?;
    row(
        &headings
            .iter()
            .map(|&heading| heading.into())
            .collect::<Vec<_>>(),
        out,
    )?;
    let rule = |place| {
        if place < first_figure {
            " --- |"
        } else {
            " ---: |"
        }
    };
    writeln!(
        out,
        "|{}",
        (0..headings.len()).map(rule).collect::<String>()
    )
}

fn table(answer: &Answer, rows: &[TableRow], out: &mut dyn Write) -> io::Result<()> {
    let mut headings = vec![rows[0].section.unwrap_or_default()];
    headings.extend(answer.columns.iter().map(String::as_str));
    headings.extend(answer.columns.is_empty().then_some("value"));
    header(&headings, 1, out)?;
    rows.iter().try_for_each(|each| line(answer, each, out))
}

fn line(answer: &Answer, line: &TableRow, out: &mut dyn Write) -> io::Result<()> {
    let rank = line
        .rank
        .filter(|_| !answer.columns.is_empty())
        .map(|rank| format!("{rank}. "));
    let mut cells = vec![rank.unwrap_or_default() + &line.label.replace('_', " ")];
    cells.extend(if answer.columns.is_empty() {
        vec![line.marked_value()]
    } else {
        line.marked_cells()
    });
    row(&cells, out)
}

const EVENT_HEADINGS: [&str; 6] = ["minute", "who", "what", "match", "quote", "source"];

fn event<Events>(game: &Match<Events>, event: &Event, out: &mut dyn Write) -> io::Result<()> {
    let first = event.evidence.first();
    let credit = first
        .map(|first| {
            wording::source_of_section(&game.reports[first.report as usize], first.section)
        })
        .unwrap_or_default();
    let cells = [
        event.when.to_string(),
        who(game, event),
        wording::event(game, event),
        wording::match_title(game),
        first
            .map(|first| format!("“{}”", legible(first)))
            .unwrap_or_default(),
        credit
            + if event.rests_on_prose() {
                ", prose only"
            } else {
                ""
            },
    ];
    row(&cells, out)
}

fn whole_match(game: &Match, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "\n{}",
        escaped(&wording::particulars(game).join(" · "))
    )?;
    if game.key_events().next().is_some() {
        header(&EVENT_HEADINGS, usize::MAX, out)?;
        game.key_events()
            .try_for_each(|key| event(game, key, out))?;
    }
    for side in Side::BOTH {
        for (role, label) in wording::ROLES {
            let names: Vec<&str> = game
                .squad(side, role)
                .iter()
                .map(|player| player.name.as_str())
                .collect();
            if !names.is_empty() {
                writeln!(
                    out,
                    "\n**{}**, {}: {}",
                    escaped(game.fixture.team(side)),
                    label.to_lowercase(),
                    escaped(&names.join(", "))
                )?;
            }
        }
    }
    Ok(())
}

fn list(answer: &Answer, list: List, out: &mut dyn Write) -> io::Result<()> {
    match list {
        List::Events => answer
            .events
            .iter()
            .try_for_each(|cited| event(&cited.game, &cited.event, out)),
        List::Matches => answer.matches.iter().try_for_each(|game| {
            let date = game
                .fixture
                .date
                .map(|date| date.to_string())
                .unwrap_or_default();
            let credit = game.reports.first().map(source).unwrap_or_default();
            row(
                &[
                    date,
                    game.fixture.to_string(),
                    wording::setting(game),
                    credit,
                ],
                out,
            )
        }),
        List::Reports => answer.reports.iter().try_for_each(|report| {
            let origin = &report.origin;
            row(
                &[
                    origin.citation.id.to_string(),
                    source(origin),
                    report.outcome(),
                ],
                out,
            )
        }),
        List::Passages => answer.passages.iter().try_for_each(|passage| {
            let credit = [
                passage
                    .speaker
                    .as_ref()
                    .map(|name| escaped(&format!("quoting {name}"))),
                passage
                    .game
                    .as_deref()
                    .map(|game| escaped(&wording::match_title(game))),
                Some(linked(&passage.origin)),
                passage.is_loose.then(|| "a looser match".into()),
            ];
            let credit: Vec<String> = credit.into_iter().flatten().collect();
            writeln!(
                out,
                "\n> {}\n>\n> — {}",
                escaped(&passage.quote),
                credit.join("; ")
            )
        }),
    }
}

pub fn write(engine: &Engine, answer: &Answer, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "**{}**", escaped(&answer.text))?;
    if answer.shape == Shape::Names && answer.names().len() > 12 {
        writeln!(out, "\n{}", escaped(&answer.names().join(", ")))?;
    }
    if let Some(heading) = answer.candidates_heading() {
        writeln!(out, "\n**{heading}**")?;
    }
    for candidate in &answer.candidates {
        writeln!(
            out,
            "\n- {} {}: {}",
            escaped(&candidate.name),
            escaped(&candidate.teams.join(", ")),
            code(&candidate.query)
        )?;
    }
    answer
        .listed_rows()
        .chunk_by(|a, b| a.section == b.section)
        .try_for_each(|rows| table(answer, rows, out))?;
    for pending in engine.pending_lines(answer, Queries::LeftEmpty) {
        line(answer, &pending?, out)?;
    }
    answer
        .sole_match()
        .map(|game| whole_match(game, out))
        .transpose()?;

    if let Some(heading) = answer.might_fit_heading() {
        writeln!(out, "\n**{heading}**")?;
        header(&EVENT_HEADINGS, usize::MAX, out)?;
        for cited in &answer.might_fit {
            event(&cited.game, &cited.event, out)?;
        }
    }
    let mut notes = answer.notes.clone();
    for part in [List::Matches, List::Events, List::Passages, List::Reports] {
        match part {
            _ if answer.count(part) == 0 => continue,
            List::Matches if !answer.lists_matches() || answer.sole_match().is_some() => continue,
            List::Matches => header(&["date", "match", "competition", "source"], usize::MAX, out)?,
            List::Events => header(&EVENT_HEADINGS, usize::MAX, out)?,
            List::Reports => header(&["id", "report", "match"], usize::MAX, out)?,
            List::Passages => answer
                .passages_heading()
                .iter()
                .try_for_each(|heading| writeln!(out, "\n**{heading}**"))?,
        }
        list(answer, part, out)?;
        for batch in engine.batches(answer, part) {
            let batch = batch?;
            list(&batch, part, out)?;
            notes.extend(batch.notes);
        }
    }
    let (shown, all) = answer.extent();
    if shown < all {
        writeln!(out, "\nShowing {shown} of {all}.")?;
    }
    notes
        .iter()
        .try_for_each(|note| writeln!(out, "\nNote: {}", escaped(&note.to_string())))?;
    if answer.plan.is_some() {
        writeln!(out, "\nRead as: {}", code(&answer.reading()))?;
    }
    Ok(())
}

pub fn brief(brief: &Brief, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "# {}\n\n{}",
        escaped(&brief.title),
        escaped(&brief.basis)
    )?;
    for section in &brief.sections {
        writeln!(out, "\n## {}\n", section.title)?;
        for line in &section.lines {
            writeln!(out, "- {}\\", escaped(&line.text))?;
            let queries: Vec<String> = line.queries().map(code).collect();
            writeln!(out, "  {} ({})", queries.join(" against "), line.coverage())?;
            line.items
                .iter()
                .try_for_each(|item| writeln!(out, "  - {}", escaped(item)))?;
            for note in line.notes.iter() {
                writeln!(out, "  - Note: {}", escaped(&note.to_string()))?;
            }
        }
    }
    Ok(())
}
