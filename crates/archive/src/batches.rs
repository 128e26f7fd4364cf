//! Extracts a file's reports and stores their accounts, in order, with the help of a core that is idle.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, SyncSender, TrySendError};
use std::thread::{Scope, ScopedJoinHandle};

use pressbox_core::names::hash;
use pressbox_core::report::Report;
use pressbox_extract::{extract, extract_corrected};
use rayon::prelude::*;

use crate::error::Result;
use crate::filing::Packed;
use crate::links::Link;
use crate::parse::FileReader;
use crate::{Summary, count_cores};

/// How many batches may wait for the helper.
const WAITING: usize = 4;
/// How many links wait to be stored together.
const LINKS_HELD: usize = 1 << 20;

/// How many files are being read at this moment.
static FILES_IN_HAND: AtomicUsize = AtomicUsize::new(0);

/// What one report gave.
#[derive(Default)]
struct Extracted {
    accounts: Vec<Packed>,
    is_match: bool,
    awaits_teams: bool,
    events: usize,
    lines: u32,
    unread: u32,
}

/// Or why it was refused.
type Outcome = std::result::Result<Extracted, String>;

enum Batch {
    Read(Vec<Report>),
    Extracted(Vec<Outcome>),
}

impl Batch {
    fn extracted(self, reader: FileReader) -> Vec<Outcome> {
        let reports = match self {
            Batch::Read(reports) => reports,
            Batch::Extracted(outcomes) => return outcomes,
        };
        // Only prose is slow enough to be worth sharing out report by report.
        let each = |report: Report| extracted(&report, reader);
        match reports.len() > 1 && reports.iter().any(|report| report.text.len() > 1000) {
            true => reports.into_par_iter().map(each).collect(),
            false => reports.into_iter().map(each).collect(),
        }
    }
}

fn extracted(report: &Report, FileReader { file, settings, .. }: FileReader) -> Outcome {
    let corrections = &settings.corrections.by_report;
    let accounts = match corrections.get(&report.origin.citation.id) {
        Some(correction) => extract_corrected(report, correction)?,
        None => extract(report)?,
    };
    let mut extracted = accounts
        .first()
        .map_or_else(Extracted::default, |main| Extracted {
            accounts: Vec::with_capacity(accounts.len()),
            is_match: main.is_match(),
            awaits_teams: main.awaits_teams(),
            events: report.events.len(),
            lines: main.lines,
            unread: main.unread,
        });
    for mut account in accounts {
        account.file_digest = hash(&file.digest);
        let packed = Packed::new(account, settings).map_err(|error| error.to_string())?;
        extracted.accounts.push(packed);
    }
    Ok(extracted)
}

/// What has been stored of a file.
#[derive(Default)]
pub(super) struct Stored {
    pub summary: Summary,
    /// The ids of each report's accounts.
    pub accounts: Vec<Range<i64>>,
    links: Vec<Link>,
}

impl Stored {
    fn add(&mut self, batch: Batch, reader: FileReader) -> Result<()> {
        let (FileReader { store, file, .. }, outcomes) = (reader, batch.extracted(reader));
        let accounts = outcomes.iter().flatten().flat_map(|own| &own.accounts);
        let mut next = store.add_accounts(file.id, accounts, &mut self.links)?;
        for outcome in outcomes {
            let first = next;
            match outcome {
                Ok(extracted) => {
                    next += extracted.accounts.len() as i64;
                    self.count(&extracted);
                }
                Err(cause) => self.summary.errors.push((file.source.clone(), cause)),
            }
            self.accounts.push(first..next);
        }
        if self.links.len() > LINKS_HELD {
            store.add_links(std::mem::take(&mut self.links))?;
        }
        Ok(())
    }

    fn count(&mut self, report: &Extracted) {
        let summary = &mut self.summary;
        summary.reports += 1;
        if !report.is_match && !report.awaits_teams {
            summary.articles += 1;
            summary.stray_events += report.events;
        }
        summary.lineups += usize::from(report.awaits_teams);
        summary.lines += report.lines as usize;
        summary.lines_not_understood += report.unread as usize;
    }
}

/// A thread that stores the batches in the order that they are sent.
struct Helper<'scope> {
    queue: SyncSender<Batch>,
    thread: ScopedJoinHandle<'scope, Result<Stored>>,
}

pub(super) struct Batches<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    reader: FileReader<'env>,
    /// The helper takes this over.
    stored: Result<Stored>,
    helper: Option<Helper<'scope>>,
    _in_hand: InHand,
}

struct InHand;

impl InHand {
    fn new() -> InHand {
        FILES_IN_HAND.fetch_add(1, Ordering::Relaxed);
        InHand
    }
}

impl Drop for InHand {
    fn drop(&mut self) {
        FILES_IN_HAND.fetch_sub(1, Ordering::Relaxed);
    }
}

impl<'scope, 'env> Batches<'scope, 'env> {
    pub(super) fn new(scope: &'scope Scope<'scope, 'env>, reader: FileReader<'env>) -> Self {
        Batches {
            scope,
            reader,
            stored: Ok(Stored::default()),
            helper: None,
            _in_hand: InHand::new(),
        }
    }

    /// Takes a batch that more will follow. A fault is kept for `finish`.
    pub(super) fn add(&mut self, reports: Vec<Report>) {
        if self.helper.is_none() && FILES_IN_HAND.load(Ordering::Relaxed) < count_cores() {
            self.start_helper();
        }
        self.store(reports);
    }

    fn start_helper(&mut self) {
        let Ok(stored) = &mut self.stored else {
            return;
        };
        let (mut stored, reader) = (std::mem::take(stored), self.reader);
        let (queue, batches) = mpsc::sync_channel(WAITING);
        let thread = self.scope.spawn(move || {
            for batch in batches {
                stored.add(batch, reader)?;
            }
            Ok(stored)
        });
        self.helper = Some(Helper { queue, thread });
    }

    fn store(&mut self, reports: Vec<Report>) {
        let batch = Batch::Read(reports);
        if let Some(Helper { queue, .. }) = &self.helper {
            // Rather than wait for the helper, do some of its work.
            if let Err(TrySendError::Full(batch)) = queue.try_send(batch) {
                _ = queue.send(Batch::Extracted(batch.extracted(self.reader)));
            }
        } else if let Ok(stored) = &mut self.stored
            && let Err(fault) = stored.add(batch, self.reader)
        {
            self.stored = Err(fault);
        }
    }

    pub(super) fn finish(mut self, last: Vec<Report>) -> Result<Stored> {
        self.store(last);
        if let Some(Helper { queue, thread }) = self.helper {
            drop(queue);
            let joined = thread.join();
            self.stored = joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        let mut stored = self.stored?;
        let links = std::mem::take(&mut stored.links);
        self.reader.store.add_links(links).map(|()| stored)
    }
}
