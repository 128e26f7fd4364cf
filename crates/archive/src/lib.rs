//! What is stored, and how do the store and the index stay in step?
//!
//! The store is SQLite, and holds every file as given and the user's corrections. The index is derived from it. This
//! crate never knows of questions.
//!
//! - A change is committed to the store first, as a new generation, with the pairs of teams that it touches. The index
//!   then publishes that generation in one commit. If a run dies between the two, the next, even a search, finishes the job.
//! - A file's bytes leave the store only when the user removes it, and then leave no trace. Its matches leave the
//!   answers only then, or when a revision of that same file drops them.
//! - An index that may hold what the store lacks is never replaced unless the user insists.
//! - There is one writer at a time, and any number of readers beside it.
//! - Damage is an error or is mended, and is never an answer.

mod accounts;
mod batches;
mod check;
mod contents;
mod correcting;
mod corrections;
mod dry_run;
mod error;
mod filing;
mod flags;
mod folder;
mod import;
mod integrity;
mod links;
mod originals;
mod panics;
mod parse;
mod publish;
mod reader;
mod removal;
mod rereading;
mod settings;
mod sources;
mod store;
mod summary;
mod team_lists;
mod versions;
mod writer;

pub use check::check;
pub use correcting::{Amended, Standing, list_corrections};
pub use corrections::Idle;
pub use dry_run::{DryRun, dry_run};
pub use error::{Error, Result};
use folder::FORMAT;
pub use folder::format_of;
pub use originals::{Versions, export_originals};
pub use panics::{checked, describe_panic, hold_panic};
pub use reader::{Audience, Latest, open, reading};
pub use removal::{Removal, plan_removal};
pub use rereading::stored_report;
use settings::{derivation, is_current};
pub use summary::{Change, Difference, Summary};
pub use writer::Writer;

/// Raise this whenever reading, reconciling or the index's layout changes: archives then derive themselves again.
const DERIVATION: u32 = 11;

/// Hears how a long job is getting on.
pub trait Progress: Sync {
    fn begin(&self, _task: &'static str, _steps: u64) {}
    fn step(&self) {}
    /// Something that the user did not ask for and should know of.
    fn tell(&self, _message: &str) {}
}

impl Progress for () {}

/// How many cores a job may use.
fn count_cores() -> usize {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    CORES.min(8)
}

/// Runs `work` on as many threads as there are cores and jobs, and returns the first fault.
fn on_all_cores(jobs: usize, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
    let threads = count_cores().min(jobs);
    std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(&work)).collect();
        let own = work();
        others
            .into_iter()
            .map(|thread| {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .fold(own, Result::and)
    })
}
