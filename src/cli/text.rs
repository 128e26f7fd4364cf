//! An answer for a person at a terminal.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::answer::wording::{source, who};
use crate::answer::{Answer, Cited, Highlighter, List, Passage, Shape, TableRow, wording};
use crate::engine::Engine;
use crate::error::Result;
use crate::model::{Event, Match, Origin, Outline, Player, Side};
use crate::show::{add_notes, printable};

const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const MATCHED: Style = AnsiColor::Yellow.on_default().bold();
const BAR: Style = AnsiColor::Green.on_default();
const BAR_WIDTH: f64 = 24.0;

pub(super) struct Printer<'a> {
    answer: &'a Answer,
    /// Present when the sentences around each quote are wanted.
    context: Option<&'a Engine<'a>>,
    /// Present when there are colours.
    highlighter: Option<Highlighter>,
    out: String,
}

/// Pads each cell to the widest in its column.
fn aligned<const N: usize>(rows: &[[String; N]]) -> Vec<[String; N]> {
    let measured = |cell: String| {
        (
            if cell.is_ascii() {
                cell.len()
            } else {
                cell.width()
            },
            cell,
        )
    };
    let rows: Vec<[(usize, String); N]> = rows
        .iter()
        .map(|row| row.each_ref().map(|cell| measured(printable(cell))))
        .collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].0)
            .max()
            .unwrap_or(0)
            .min(48)
    });
    let pad = |row: [(usize, String); N]| {
        let mut widths = widths.into_iter();
        row.map(|(width, cell)| {
            cell + &" ".repeat(widths.next().unwrap_or(0).saturating_sub(width))
        })
    };
    rows.into_iter().map(pad).collect()
}

impl<'a> Printer<'a> {
    pub fn new(answer: &'a Answer, context: Option<&'a Engine<'a>>) -> Printer<'a> {
        let colours =
            anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        let highlighter = colours.then(|| Highlighter::new(answer.plan.as_ref()));
        Printer {
            answer,
            context,
            highlighter,
            out: String::new(),
        }
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.highlighter.is_some() {
            format!("{style}{}{style:#}", printable(text))
        } else {
            printable(text)
        }
    }

    fn line(&mut self, line: &str) {
        self.out.extend([line.trim_end(), "\n"]);
    }

    /// Writes out what is printed so far, and then the rest of a long list, whose notes are gathered.
    fn carry_on(
        &mut self,
        engine: &Engine,
        list: List,
        notes: &mut Vec<String>,
        out: &mut dyn Write,
    ) -> Result<()> {
        for batch in engine.batches(self.answer, list) {
            let batch = batch?;
            out.write_all(std::mem::take(&mut self.out).as_bytes())?;
            match list {
                List::Events => self.events(&batch.events),
                List::Matches => self.matches(&batch.matches),
                List::Passages => self.passages(&batch.passages),
            }
            add_notes(notes, batch.notes);
        }
        Ok(())
    }

    pub fn print(mut self, engine: &Engine, out: &mut dyn Write) -> Result<()> {
        let mut notes = self.answer.notes.clone();
        let answer = self.answer;
        self.line(&self.paint(STRONG, &answer.text));
        if answer.names().len() > 12 && answer.shape == Shape::Names {
            self.line("");
            self.line(&printable(&answer.names().join(", ")));
        }
        self.candidates();
        match answer.columns.is_empty() {
            true => answer
                .listed_rows()
                .chunk_by(|a, b| a.section == b.section)
                .for_each(|rows| self.bars(rows)),
            false => self.grid(),
        }
        match answer.sole_match() {
            Some(game) => self.whole_match(game),
            None if answer.lists_matches() => {
                self.gap(answer.matches.len());
                self.matches(&answer.matches);
                self.carry_on(engine, List::Matches, &mut notes, out)?;
            }
            None => {}
        }
        self.gap(answer.events.len());
        self.events(&answer.events);
        self.carry_on(engine, List::Events, &mut notes, out)?;
        self.passages(&answer.passages);
        self.carry_on(engine, List::Passages, &mut notes, out)?;

        let events = answer.count(List::Events);
        let games = if answer.lists_matches() {
            answer.count(List::Matches)
        } else {
            0
        };
        let listed = [
            (
                if answer.shape == Shape::Table {
                    answer.rows.len()
                } else {
                    0
                },
                answer.total,
            ),
            (answer.count(List::Passages), answer.total + answer.loose),
            (events + games, answer.behind),
        ];
        self.line("");
        let cut_short = listed
            .into_iter()
            .find(|&(shown, all)| 0 < shown && shown < all);
        if let Some((shown, all)) = cut_short.filter(|_| answer.shape != Shape::Profile) {
            let what = if (shown, all) == (events, answer.behind) {
                " events"
            } else {
                ""
            };
            self.line(&self.paint(
                FAINT,
                &format!("Showing {shown} of {all}{what}; --limit 0 lists all."),
            ));
        }
        notes
            .iter()
            .for_each(|note| self.line(&format!("Note: {}", printable(note))));
        if answer.plan.is_some() {
            self.line(&self.paint(FAINT, &format!("Read as: {}", answer.reading())));
        }
        Ok(writeln!(out, "{}", self.out.trim_end())?)
    }

    fn candidates(&mut self) {
        let row = |candidate: &crate::answer::Candidate| {
            [
                candidate.name.clone(),
                candidate.teams.join(", "),
                wording::years(&candidate.years),
                candidate.query.clone(),
            ]
        };
        // Another reading is told in a note.
        let is_untold = |candidate: &&crate::answer::Candidate| {
            !self
                .answer
                .notes
                .iter()
                .any(|note| note.contains(&format!("`{}`", candidate.query)))
        };
        let rows = aligned(
            &self
                .answer
                .candidates
                .iter()
                .filter(is_untold)
                .map(row)
                .collect::<Vec<_>>(),
        );
        self.gap(rows.len());
        rows.iter().for_each(|[name, teams, years, query]| {
            self.line(&format!(
                "  {name}  {teams}  {years}  {}",
                self.paint(FAINT, query.trim_end())
            ))
        });
    }

    fn gap(&mut self, rows: usize) {
        self.out.extend((rows > 0).then_some('\n'));
    }

    fn bars(&mut self, rows: &[TableRow]) {
        self.line("");
        rows[0]
            .section
            .inspect(|section| self.line(&self.paint(STRONG, section)));
        let most = rows
            .iter()
            .map(TableRow::size)
            .fold(f64::MIN_POSITIVE, f64::max);
        let are_whole = rows.iter().all(|row| row.size().fract() == 0.0);
        let longest = if are_whole {
            BAR_WIDTH.min(most * 4.0)
        } else {
            BAR_WIDTH
        };
        let digits = rows
            .iter()
            .map(|row| row.marked_value().width())
            .max()
            .unwrap_or(0);

        let labels: Vec<_> = rows
            .iter()
            .map(|row| [row.label.replace('_', " ")])
            .collect();
        for (row, [label]) in rows.iter().zip(aligned(&labels)) {
            let length = if row.has_own_unit() {
                0.0
            } else {
                (row.size() * longest / most).ceil()
            };
            let bar = self.paint(BAR, &"▇".repeat(length as usize));
            self.line(&format!(
                "  {label}  {:>digits$}  {bar}",
                row.marked_value()
            ));
        }
    }

    /// Rows of several figures, under their headings.
    fn grid(&mut self) {
        let (rows, headings) = (&self.answer.rows, &self.answer.columns);
        let names = rows.iter().map(|row| {
            [
                row.rank
                    .map(|rank| format!("{rank:>2}  "))
                    .unwrap_or_default(),
                row.label.replace('_', " "),
            ]
        });
        let names = aligned(
            &[<[String; 2]>::default()]
                .into_iter()
                .chain(names)
                .collect::<Vec<_>>(),
        );
        let headings: Vec<String> = headings.iter().map(|heading| printable(heading)).collect();
        let lines: Vec<Vec<String>> = [headings]
            .into_iter()
            .chain(rows.iter().map(TableRow::marked_cells))
            .collect();
        let width = |column: usize| {
            lines
                .iter()
                .map(|line| line[column].width())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();

        self.gap(rows.len());
        for (place, ([rank, name], cells)) in names
            .iter()
            .zip(&lines)
            .enumerate()
            .filter(|_| !rows.is_empty())
        {
            let cells: String = cells
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("  {cell:>width$}"))
                .collect();
            let line = format!("  {rank}{name}{cells}");
            self.line(&if place == 0 {
                self.paint(FAINT, &line)
            } else {
                line
            });
        }
    }

    fn matches(&mut self, games: &[std::sync::Arc<Match>]) {
        let row = |game: &std::sync::Arc<Match>| {
            let fixture = &game.fixture;
            let counted = if game.score_basis == Some(crate::model::ScoreBasis::Counted) {
                " (counted)"
            } else {
                ""
            };
            [
                fixture
                    .date
                    .map(|date| date.to_string())
                    .unwrap_or_default(),
                format!("{fixture}{counted}"),
                wording::setting(game),
                game.reports.first().map(source).unwrap_or_default(),
            ]
        };
        let rows = aligned(&games.iter().map(row).collect::<Vec<_>>());
        rows.iter().for_each(|[date, result, setting, source]| {
            self.line(&format!(
                "  {date}  {result}  {setting}  {}",
                self.paint(FAINT, source.trim_end())
            ))
        });
    }

    fn whole_match(&mut self, game: &Match) {
        wording::particulars(game)
            .iter()
            .for_each(|line| self.line(&printable(line)));
        let key_events: Vec<&Event> = game.key_events().collect();
        let row = |event: &&Event| {
            let score = event
                .score
                .filter(|_| event.kind.is_goal())
                .map(|[home, away]| format!("{home}-{away}"));
            [
                event.when.to_string(),
                score.unwrap_or_default(),
                who(game, event),
                wording::event(game, event),
            ]
        };
        self.gap(key_events.len());
        aligned(&key_events.iter().map(row).collect::<Vec<_>>())
            .iter()
            .for_each(|row| self.line(&format!("  {}", row.join("  "))));
        for side in Side::BOTH {
            let shirt = |player: &Player| {
                player.number.map_or(player.name.to_string(), |number| {
                    format!("{number} {}", player.name)
                })
            };
            let lists = wording::ROLES.map(|(role, label)| {
                (
                    label,
                    game.squad(side, role)
                        .into_iter()
                        .map(shirt)
                        .collect::<Vec<_>>()
                        .join(", "),
                )
            });
            let lists: Vec<_> = lists
                .into_iter()
                .filter(|(_, names)| !names.is_empty())
                .collect();
            if !lists.is_empty() {
                self.line("");
                self.line(&format!(
                    "{}  {}",
                    self.paint(STRONG, game.fixture.team(side)),
                    printable(&wording::set_up(game, side))
                ));
                lists.iter().for_each(|(label, names)| {
                    self.line(&format!("  {label:8} {}", printable(names)))
                });
            }
        }
        self.line("");
        self.line(&printable(&format!(
            "Reports: {}",
            game.reports
                .iter()
                .map(source)
                .collect::<Vec<_>>()
                .join(", ")
        )));
    }

    fn quote(&self, game: Option<&Outline>, origin: &Origin, quote: &str) -> String {
        let pieces = self
            .highlighter
            .as_ref()
            .map_or_else(
                || vec![(quote, false)],
                |highlighter| highlighter.split(quote),
            )
            .into_iter()
            .map(|(piece, matched)| {
                if matched {
                    self.paint(MATCHED, piece)
                } else {
                    printable(piece)
                }
            });
        let [before, after] = self
            .context
            .and_then(|engine| engine.context(game, origin, quote))
            .unwrap_or_default();
        let faint = |text: String| {
            if text.trim().is_empty() {
                String::new()
            } else {
                self.paint(FAINT, &text)
            }
        };
        format!(
            "{}“{}”{}",
            faint(before + " "),
            pieces.collect::<String>(),
            faint(format!(" {after}"))
        )
    }

    fn events(&mut self, events: &[Cited]) {
        let row = |cited: &Cited| {
            let (game, event) = (&cited.game, &cited.event);
            [
                event.when.to_string(),
                who(game, event),
                wording::event(game, event),
                wording::match_title(game),
            ]
        };
        for (cited, [when, who, what, game]) in events
            .iter()
            .zip(aligned(&events.iter().map(row).collect::<Vec<_>>()))
        {
            self.line(&format!(
                "  {when}  {}  {what}  {game}",
                self.paint(STRONG, &who)
            ));
            let event = &cited.event;
            let shown = if self.context.is_some() {
                event.evidence.len()
            } else {
                1
            };
            for evidence in event.evidence.iter().take(shown) {
                let origin = &cited.game.reports[evidence.report as usize];
                let more = Some(event.evidence.len() - shown)
                    .filter(|&more| more > 0)
                    .map(|more| format!(", and {}", wording::counted(more as i64, "more quote")));
                let credit = format!(
                    "{}{}{}",
                    source(origin),
                    more.unwrap_or_default(),
                    if event.rests_on_prose() {
                        ", prose only"
                    } else {
                        ""
                    }
                );
                self.line(&format!(
                    "  {}  {}  {}",
                    " ".repeat(when.width()),
                    self.quote(Some(&cited.game), origin, &evidence.quote),
                    self.paint(FAINT, &credit)
                ));
            }
        }
    }

    fn passages(&mut self, passages: &[Passage]) {
        let first_loose = passages.iter().position(|passage| passage.is_loose);
        for (place, passage) in passages.iter().enumerate() {
            if Some(place) == first_loose
                && self.answer.total > 0
                && self.answer.shape == Shape::Passages
            {
                self.line("");
                self.line(&self.paint(FAINT, "Looser matches:"));
            }
            let speaker = passage
                .speaker
                .as_deref()
                .map(|name| format!("quoting {}  ", printable(name)))
                .unwrap_or_default();
            let title = passage
                .game
                .as_deref()
                .map(|game| self.paint(STRONG, &wording::match_title(game)) + "  ");
            self.line("");
            self.line(&format!(
                "  {}{speaker}{}",
                title.unwrap_or_default(),
                self.paint(FAINT, &source(&passage.origin))
            ));
            self.line(&format!(
                "  {}",
                self.quote(passage.game.as_deref(), &passage.origin, &passage.quote)
            ));
        }
    }
}
