//! An answer for a person at a terminal.

mod ink;
mod layout;
mod matches;
mod quotes;
mod report;
mod tables;
mod writing;

use std::io::Write;

use anstyle::Style;
pub(super) use ink::Ink;
pub(super) use layout::wrapped;
use pressbox_search::answer::{Answer, Candidate, Highlighter, List, Note, Notes, Shape, wording};
use pressbox_search::engine::Engine;
use pressbox_show::printable;
pub(super) use report::write_report;

use super::error::Result;

const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

pub(super) struct Printer<'a> {
    answer: &'a Answer,
    /// Present when the sentences around each quote are wanted.
    context: Option<&'a Engine<'a>>,
    ink: Ink,
    out: String,
}

impl<'a> Printer<'a> {
    pub(super) fn new(answer: &'a Answer, context: Option<&'a Engine<'a>>) -> Printer<'a> {
        Printer {
            answer,
            context,
            ink: Ink::quiet(|| Highlighter::new(answer.plan.as_ref())),
            out: String::new(),
        }
    }

    pub(super) fn with_ink(self, ink: Ink) -> Printer<'a> {
        Printer { ink, ..self }
    }

    fn paint(&self, style: Style, text: &str) -> String {
        self.ink.paint(style, text)
    }

    fn unwrapped(&mut self, line: &str) {
        self.out.extend([line.trim_end(), "\n"]);
    }

    fn hanging(&mut self, line: &str, hang: usize) {
        self.unwrapped(&wrapped(line, hang));
    }

    fn line(&mut self, line: &str) {
        self.hanging(line, 0);
    }

    /// One of a list, so that what runs over is not taken for the next.
    fn row(&mut self, line: &str) {
        self.hanging(line, 2);
    }

    /// Writes out what is printed so far, and then the rest of a long list, whose notes are gathered.
    fn carry_on(
        &mut self,
        engine: &Engine,
        list: List,
        notes: &mut Notes,
        out: &mut dyn Write,
    ) -> Result<()> {
        for batch in engine.batches(self.answer, list) {
            let batch = batch?;
            out.write_all(std::mem::take(&mut self.out).as_bytes())?;
            match list {
                List::Events => self.events(&batch.events),
                List::Matches => self.matches(&batch.matches),
                List::Passages => self.passages(&batch.passages),
                List::Reports => self.reports(&batch.reports),
            }
            notes.extend(batch.notes);
        }
        Ok(())
    }

    pub(super) fn print(mut self, engine: &Engine, out: &mut dyn Write) -> Result<()> {
        let mut notes = self.answer.notes.clone();
        let answer = self.answer;
        self.line(&self.paint(STRONG, &answer.text));
        if answer.names().len() > 12 && answer.shape == Shape::Names {
            self.line("");
            self.line(&printable(&answer.names().join(", ")));
        }
        self.candidates();
        self.table(engine, out)?;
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
        if let Some(heading) = answer.might_fit_heading() {
            self.line("");
            self.line(&self.paint(STRONG, heading));
            self.line("");
            self.events(&answer.might_fit);
        }
        if let Some(heading) = answer.passages_heading() {
            self.line("");
            self.line(&self.paint(STRONG, heading));
        }
        self.gap(
            self.concordance_marks()
                .map_or(0, |_| answer.passages.len()),
        );
        self.passages(&answer.passages);
        self.carry_on(engine, List::Passages, &mut notes, out)?;
        self.gap(answer.reports.len());
        self.reports(&answer.reports);
        self.carry_on(engine, List::Reports, &mut notes, out)?;
        self.line("");
        self.extent();
        let is_rough = |figure: &String| figure.starts_with('~');
        if (answer.listed_rows().iter())
            .any(|row| is_rough(&row.marked_value()) || row.marked_cells().iter().any(is_rough))
        {
            self.row("A figure marked ~ could be too high or too low.");
        }
        for note in notes {
            self.hanging(
                &format!("Note: {}", printable(&note.to_string())),
                "Note: ".len(),
            );
        }
        if answer.plan.is_some() {
            self.row(&self.paint(FAINT, &format!("Read as: {}", answer.reading())));
        }
        Ok(writeln!(out, "{}", self.out.trim_end())?)
    }

    /// Says so if a list was cut short.
    fn extent(&mut self) {
        let answer = self.answer;
        let events = answer.count(List::Events);
        let games = if answer.lists_matches() {
            answer.count(List::Matches)
        } else {
            0
        };
        let rows = if answer.shape == Shape::Table {
            answer.count_lines()
        } else {
            0
        };
        let listed = [
            (rows + answer.count(List::Reports), answer.total),
            (answer.count(List::Passages), answer.total + answer.loose),
            (events + games, answer.behind),
        ];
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
    }

    fn candidates(&mut self) {
        let row = |candidate: &Candidate| {
            [
                candidate.name.clone(),
                candidate.teams.join(", "),
                wording::years(&candidate.years),
                candidate.query.clone(),
            ]
        };
        let is_in_no_note = |candidate: &&Candidate| {
            let gives_it = |note: &Note| matches!(note, Note::OtherReading { query, .. } if *query == candidate.query);
            !self.answer.notes.iter().any(gives_it)
        };
        let rows: Vec<_> = self
            .answer
            .candidates
            .iter()
            .filter(is_in_no_note)
            .map(row)
            .collect();
        if let Some(heading) = self.answer.candidates_heading() {
            self.line("");
            self.line(&self.paint(STRONG, heading));
        }
        self.gap(rows.len());
        for [name, teams, years, query] in layout::columns(&rows) {
            self.row(&format!(
                "  {name}  {teams}  {years}  {}",
                self.paint(FAINT, query.trim_end())
            ));
        }
    }

    fn gap(&mut self, rows: usize) {
        self.out.extend((rows > 0).then_some('\n'));
    }
}
