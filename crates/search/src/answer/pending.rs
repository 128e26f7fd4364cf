//! The rest of a long list, which is opened a batch at a time as it is written out.

use super::Answer;
use super::lines::{Lines, Queries};
use super::passages::Excerpt;
use super::writing::FoundReport;
use crate::engine::{Engine, Row};
use crate::error::Result;

/// How many events, passages or lines an answer holds itself. A match takes the room of ten.
pub(super) const HELD: usize = 2000;
pub(super) const MATCHES_HELD: usize = HELD / 10;

#[derive(Clone, Debug, Default)]
pub(super) struct Pending {
    pub(super) events: Vec<Row>,
    pub(super) matches: Vec<Row>,
    pub(super) passages: Vec<Excerpt>,
    pub(super) reports: Vec<FoundReport>,
    /// All the lines of a long table, with those that the answer holds.
    pub(super) lines: Option<Box<Lines>>,
}

/// One of an answer's lists.
#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Events,
    Matches,
    Passages,
    Reports,
}

impl Answer {
    /// How many of a list are given, whether held or pending.
    pub fn count(&self, list: List) -> usize {
        match list {
            List::Events => self.events.len() + self.pending.events.len(),
            List::Matches => self.matches.len() + self.pending.matches.len(),
            List::Passages => self.passages.len() + self.pending.passages.len(),
            List::Reports => self.reports.len() + self.pending.reports.len(),
        }
    }
}

impl Engine<'_> {
    /// The pending part of a list, as answers that hold nothing else but their notes.
    pub fn batches<'b>(
        &'b self,
        answer: &'b Answer,
        list: List,
    ) -> impl Iterator<Item = Result<Answer>> + 'b {
        let pending = &answer.pending;
        let (length, size) = match list {
            List::Events => (pending.events.len(), HELD),
            List::Matches => (pending.matches.len(), MATCHES_HELD),
            List::Passages => (pending.passages.len(), HELD),
            List::Reports => (pending.reports.len(), MATCHES_HELD),
        };
        (0..length).step_by(size).map(move |start| {
            let (mut batch, part) = (
                Answer::new(answer.shape, ""),
                start..length.min(start + size),
            );
            match list {
                List::Events => self.cite_events(&mut batch, &pending.events[part])?,
                List::Matches => {
                    batch.matches = pending.matches[part]
                        .iter()
                        .map(|&row| self.game(row))
                        .collect::<Result<_>>()?
                }
                List::Passages => batch.passages = self.quote(&pending.passages[part])?,
                List::Reports => batch.reports = self.open_reports(&pending.reports[part])?,
            }
            answer
                .plan
                .iter()
                .for_each(|plan| batch.lead_with_proofs(plan));
            self.intact().map(|()| batch)
        })
    }

    /// The answer with all of its lists in memory.
    pub fn in_full(&self, mut answer: Answer) -> Result<Answer> {
        let lists = [List::Events, List::Matches, List::Passages, List::Reports];
        let batches: Result<Vec<Answer>> = lists
            .into_iter()
            .flat_map(|list| self.batches(&answer, list))
            .collect();
        for mut batch in batches? {
            answer.events.append(&mut batch.events);
            answer.matches.append(&mut batch.matches);
            answer.passages.append(&mut batch.passages);
            answer.reports.append(&mut batch.reports);
            answer.notes.extend(batch.notes);
        }
        let lines: Result<Vec<_>> = self.pending_lines(&answer, Queries::Written).collect();
        answer.rows.append(&mut lines?);
        answer.pending = Pending::default();
        Ok(answer)
    }
}
