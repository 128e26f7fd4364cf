//! Reads one file's reports, and stores an account of each.

use std::collections::BTreeSet;

use pressbox_core::model::{Marks, Name, ReportId};
use pressbox_core::report::Report;
use pressbox_read::{FixtureList, ReadOptions, Scrutiny, Seasons, Unread};
use rustc_hash::FxHashMap;
use tempfile::SpooledTempFile;

use crate::Summary;
use crate::batches::{Batches, Stored};
use crate::error::Result;
use crate::settings::Settings;
use crate::store::{Store, StoredFile};
use crate::versions::original_path;

/// A larger file is spooled to disk while it is read.
pub(super) const HELD_IN_MEMORY: usize = 16 << 20;
/// How many reports are extracted at a time.
const BATCH: usize = 64;
/// A batch is cut short at this much text.
const BATCH_BYTES: usize = 2 << 20;
/// A file with more broken rows than this has one thing wrong with it, and the rest are only counted.
pub(super) const ERRORS_NAMED: usize = 20;

/// Which of a file's reports are stored. All are read, for what only the whole file shows.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    All,
    Only(&'a BTreeSet<ReportId>),
}

#[derive(Clone, Copy)]
pub(super) struct FileReader<'a> {
    pub store: &'a Store,
    pub file: &'a StoredFile,
    pub options: &'a ReadOptions,
    pub settings: &'a Settings,
    pub wanted: Wanted<'a>,
}

impl Wanted<'_> {
    fn includes(self, report: &Report) -> bool {
        match self {
            Wanted::All => true,
            Wanted::Only(reports) => reports.contains(&report.origin.citation.id),
        }
    }
}

/// The file's own error, if it has one.
type Outcome<T> = std::result::Result<T, Unread>;

/// What only a whole file shows, as far as it has been read.
#[derive(Default)]
struct WholeFile {
    /// The members of a zip, and the like, do not speak for each other.
    marks: FxHashMap<Option<Name>, Marks>,
    /// Some report was given fewer marks than its part proved to have.
    has_late_marks: bool,
    fixtures: FixtureList,
}

impl WholeFile {
    fn mark(&mut self, batch: &mut [Report]) {
        let mut new_parts = Vec::new();
        for report in batch.iter() {
            let known = self.marks.entry(report.part.clone()).or_insert_with(|| {
                new_parts.push(&report.part);
                Marks::default()
            });
            let all = known.union(report.own_marks());
            self.has_late_marks |= all != *known && !new_parts.contains(&&report.part);
            *known = all;
            self.fixtures.note(report);
        }
        for report in batch {
            report.marks = self.marks[&report.part];
        }
    }
}

impl FileReader<'_> {
    /// Stores an account of each report. The outer error is the store's, and the inner one the file's.
    pub(super) fn read(self, bytes: &mut SpooledTempFile) -> Result<Outcome<Summary>> {
        let (mut whole, mut given) = (WholeFile::default(), Vec::new());
        let (read, stored) = self.read_once(bytes, |batch| {
            whole.mark(batch);
            batch.retain(|report| self.wanted.includes(report));
            given.extend(batch.iter().map(|report| report.marks));
        })?;
        let seasons = whole.fixtures.seasons(&self.settings.rules);
        if !whole.has_late_marks && seasons == Seasons::default() {
            return Ok(read.map(|()| stored.summary));
        }

        // The reports that the rest of the file bears on are extracted again.
        let (mut earlier, mut outdated) = (given.into_iter().zip(stored.accounts), Vec::new());
        let (read, _) = self.read_once(bytes, |batch| {
            batch.retain(|report| self.wanted.includes(report));
            batch.retain_mut(|report| {
                report.marks = whole.marks.get(&report.part).copied().unwrap_or_default();
                seasons.apply(report);
                let (marks, accounts) = earlier.next().unwrap_or_default();
                let is_changed = report.marks != marks || report.season_in_file.is_some();
                outdated.extend(accounts.filter(|_| is_changed));
                is_changed
            });
        })?;
        self.store.drop_by_id(&outdated)?;
        Ok(read.map(|()| stored.summary))
    }

    /// Stores the reports that `prepare` leaves in each batch.
    fn read_once(
        self,
        bytes: &mut SpooledTempFile,
        mut prepare: impl FnMut(&mut Vec<Report>),
    ) -> Result<(Outcome<()>, Stored)> {
        let (source, mut broken) = (Name::from(&self.file.source), BrokenRows::default());
        let scrutiny = match self.file.current {
            true => Scrutiny::Stored,
            false => Scrutiny::New,
        };
        let (read, stored) = std::thread::scope(|scope| {
            let (mut batches, mut batch, mut held) = (Batches::new(scope, self), Vec::new(), 0);
            let sink = &mut |report: std::result::Result<Report, String>| {
                let Ok(mut report) = report.map_err(|cause| broken.add(cause)) else {
                    return;
                };
                report.origin.source = source.clone();
                held += report.text.len() + report.commentary.len() * 100;
                batch.push(report);
                if batch.len() == BATCH || held > BATCH_BYTES {
                    prepare(&mut batch);
                    batches.add(std::mem::replace(&mut batch, Vec::with_capacity(BATCH)));
                    held = 0;
                }
            };
            let path = original_path(&self.file.source);
            let read = pressbox_read::read(bytes, path, self.options, scrutiny, sink);
            prepare(&mut batch);
            (read, batches.finish(batch))
        });
        let (mut stored, of_file) = (stored?, |words| (self.file.source.clone(), words));
        let notes = read.iter().flatten().flat_map(|format| &format.notes);
        stored.summary.files = 1;
        stored.summary.errors.extend(broken.causes().map(of_file));
        stored.summary.notes.extend(notes.cloned().map(of_file));
        Ok((read.map(drop), stored))
    }
}

#[derive(Default)]
struct BrokenRows {
    named: Vec<String>,
    more: usize,
}

impl BrokenRows {
    fn add(&mut self, cause: String) {
        match self.named.len() < ERRORS_NAMED {
            true => self.named.push(cause),
            false => self.more += 1,
        }
    }

    fn causes(self) -> impl Iterator<Item = String> {
        let more = (self.more > 0).then(|| format!("and {} more rows like those", self.more));
        self.named.into_iter().chain(more)
    }
}
