//! The archive: every report as given, and the index that is derived from them.
//!
//! A change is committed to the store first, under a new generation, with the pairs of teams that it touches.
//! The index then publishes that generation. A run that dies between the two leaves the old state in force, and
//! the next writer publishes what is pending.

mod check;
mod filing;
mod folder;
mod intake;
mod latest;
mod originals;
mod publish;
mod rehearsal;
mod soundness;
mod sources;
mod store;

use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};

use folder::{Folder, WriteLock};
pub(crate) use intake::Tally;
use store::Store;

use crate::error::{Fault, Result};
use crate::index::{Location, Snapshot};
use crate::names::{Aliases, hash};
use crate::read::ReadOptions;

/// Raise this whenever reading, reconciling or the index's layout changes: archives then derive themselves again.
const DERIVATION: u32 = 7;

/// Whether an index may be replaced by one that holds less.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Loss {
    Refused,
    Accepted,
}

/// Hears how a long job is getting on.
pub(crate) trait Progress: Sync {
    fn begin(&self, _task: &'static str, _steps: u64) {}
    fn step(&self) {}
    /// Something that the user did not ask for and should know of.
    fn tell(&self, _message: &str) {}
}

impl Progress for () {}

fn derivation(aliases: &Aliases) -> String {
    format!("{DERIVATION}-{:x}", hash(&aliases.text))
}

/// Whether a derivation is by this release's rules, whatever its aliases.
fn is_current(derivation: &str) -> bool {
    derivation.split('-').next() == Some(&DERIVATION.to_string())
}

/// Runs a reading of the index. tantivy trusts its files, so damage in them can surface as a panic.
pub(crate) fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    caught(read).unwrap_or_else(|cause| Err(Fault::damaged(cause)))
}

fn caught<T>(read: impl FnOnce() -> T) -> std::result::Result<T, String> {
    std::panic::catch_unwind(AssertUnwindSafe(read)).map_err(|panic| {
        let said = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        said.unwrap_or("unreadable").into()
    })
}

/// The published state of the archive at `path`. An index that cannot be used is derived again first, if no writer
/// is at work: in memory, where the folder cannot be written to.
pub(crate) fn open(path: &Path, progress: &dyn Progress) -> Result<Snapshot> {
    let folder = Folder::open(path)?;
    let wanted = derivation(&folder.aliases()?);
    let snapshot = guarded(|| Snapshot::open(&folder.index()));
    if snapshot
        .as_ref()
        .is_ok_and(|snapshot| snapshot.stamp.derivation == wanted)
    {
        return snapshot;
    }
    match (folder.try_lock(), snapshot) {
        (Ok(lock), held) => match (Keeper::locked(folder, lock, Loss::Refused, progress), held) {
            (Err(fault @ Fault::Estranged), Ok(held)) if is_current(&held.stamp.derivation) => {
                progress.tell(&format!("the changed aliases do not apply: {fault}"));
                Ok(held)
            }
            (keeper, _) => keeper?.finish(),
        },
        (_, Ok(snapshot)) if is_current(&snapshot.stamp.derivation) => {
            progress.tell("the aliases have changed, and apply after `pressbox rebuild`");
            Ok(snapshot)
        }
        (Err(busy @ Fault::Busy(_)), _) => Err(busy),
        (Err(_), _) => {
            progress.tell(
                "the search index cannot be used and its folder is read-only, so it is derived for this run alone; \
                 `pressbox rebuild`, by someone who may write there, saves the wait",
            );
            Keeper::copy_of(&folder, progress)?.finish()
        }
    }
}

/// Reads the archive at `path`. If that meets damage, derives the index again where it can, and reads once more.
pub(crate) fn reading<T>(
    path: &Path,
    progress: &dyn Progress,
    read: impl Fn(&Snapshot) -> Result<T>,
) -> Result<T> {
    let snapshot = open(path, progress)?;
    let checked = |snapshot: &Snapshot| {
        let outcome = read(snapshot);
        snapshot.intact().and(outcome)
    };
    let cause = match caught(|| checked(&snapshot)) {
        Ok(Err(Fault::Damaged(cause))) => cause,
        Ok(outcome) => return outcome,
        Err(cause) => cause,
    };
    if guarded(|| snapshot.damaged_files()).is_ok_and(|damaged| damaged.is_empty())
        && !snapshot.is_outdated()
    {
        return Err(Fault::Bug(cause));
    }
    let folder = Folder::open(path)?;
    let Ok(lock) = folder.try_lock() else {
        return Err(Fault::damaged(cause));
    };
    progress.tell(&format!(
        "the search index is damaged ({cause}); deriving it again from the stored reports"
    ));
    let mut keeper = Keeper::locked(folder, lock, Loss::Refused, progress)?;
    keeper.published = None;
    let snapshot = keeper.finish()?;
    guarded(|| checked(&snapshot))
}

/// The one writer of an archive.
pub(crate) struct Keeper<'a> {
    store: Store,
    index: Location,
    aliases: Aliases,
    /// The generation that the index holds, or `None` if it must be derived whole.
    published: Option<i64>,
    /// The index opens, so searches can go on using it while it is replaced.
    index_opens: bool,
    progress: &'a dyn Progress,
    folder: Option<(Folder, WriteLock)>,
}

impl<'a> Keeper<'a> {
    /// Takes the archive at `path` for writing, waiting for any other writer.
    pub fn open(path: &Path, create: bool, progress: &'a dyn Progress) -> Result<Keeper<'a>> {
        let folder = if create {
            Folder::create(path)?
        } else {
            Folder::open(path)?
        };
        let lock = folder.lock(progress)?;
        Self::locked(folder, lock, Loss::Refused, progress)
    }

    /// Takes the archive for writing, even if its index holds what its store does not.
    pub fn force(path: &Path, progress: &'a dyn Progress) -> Result<Keeper<'a>> {
        let folder = Folder::open(path)?;
        let lock = folder.lock(progress)?;
        Self::locked(folder, lock, Loss::Accepted, progress)
    }

    /// An archive that lasts for this run alone.
    pub fn in_memory(progress: &'a dyn Progress) -> Result<Keeper<'a>> {
        let (store, index, aliases) = (
            Store::in_memory()?,
            Location::in_memory(),
            Aliases::default(),
        );
        Ok(Keeper {
            store,
            index,
            aliases,
            published: None,
            index_opens: false,
            progress,
            folder: None,
        })
    }

    /// A copy in memory of an archive that cannot be written to.
    fn copy_of(folder: &Folder, progress: &'a dyn Progress) -> Result<Keeper<'a>> {
        let store = Store::open(&folder.store_path(), false)?.copy_in_memory()?;
        let mut keeper = Keeper {
            store,
            aliases: folder.aliases()?,
            ..Keeper::in_memory(progress)?
        };
        keeper.follow_rules()?;
        Ok(keeper)
    }

    /// Reads the stored reports again if they were read by other rules. Other aliases need only the
    /// accounts that they name to be filed again.
    fn follow_rules(&mut self) -> Result<()> {
        let (found, wanted) = (self.store.state()?.derivation, derivation(&self.aliases));
        if found == wanted {
            return Ok(());
        }
        let refiled = is_current(&found)
            && self
                .store
                .change(|store| filing::refile(store, &self.aliases, &wanted))
                .is_ok();
        if !refiled {
            self.read_again()?;
        }
        Ok(())
    }

    fn locked(
        folder: Folder,
        lock: WriteLock,
        loss: Loss,
        progress: &'a dyn Progress,
    ) -> Result<Keeper<'a>> {
        let (store, index, aliases) = (
            folder.store(&lock, loss)?,
            folder.index(),
            folder.aliases()?,
        );
        let state = store.state()?;
        let stamp = guarded(|| Snapshot::open(&index)).map(|snapshot| snapshot.stamp);
        let unusable = match &stamp {
            Err(Fault::Underived(cause)) => Some(cause.as_str()),
            Err(Fault::Damaged(_)) => Some("is damaged"),
            Err(_) => Some("cannot be opened"),
            Ok(stamp)
                if stamp.archive != state.archive
                    || stamp.generation > state.generation
                    || stamp.mark != store.mark(stamp.generation)? =>
            {
                Some("is not of these reports")
            }
            Ok(stamp) if !is_current(&stamp.derivation) => {
                Some("is from another version of pressbox")
            }
            Ok(_) => None,
        };
        if let Some(cause) = unusable.filter(|_| state.generation > 0) {
            progress.tell(&format!(
                "the search index {cause}; deriving it again from the stored reports"
            ));
        }
        let published = stamp
            .as_ref()
            .ok()
            .filter(|_| unusable.is_none())
            .map(|stamp| stamp.generation);
        let index_opens = stamp.is_ok_and(|stamp| is_current(&stamp.derivation));
        let mut keeper = Keeper {
            store,
            index,
            aliases,
            published,
            index_opens,
            progress,
            folder: Some((folder, lock)),
        };
        keeper.follow_rules()?;
        Ok(keeper)
    }

    /// Stores the files, and the files inside the folders. `-` is standard input.
    pub fn add(&mut self, paths: &[PathBuf], options: &ReadOptions) -> Result<Tally> {
        options.validate().map_err(Fault::Usage)?;
        let mut tally = Tally::default();
        let sources = sources::find(
            paths,
            self.folder.as_ref().map(|(folder, _)| folder),
            &mut tally,
        );
        let (aliases, progress) = (&self.aliases, self.progress);
        self.store
            .change(|store| intake::add(store, &sources, options, aliases, progress, tally))
    }

    /// Forgets the files, and the files inside the folders, with their earlier versions. Returns how many files
    /// each path stood for.
    pub fn remove(&mut self, paths: &[PathBuf]) -> Result<Vec<usize>> {
        self.store.change(|store| {
            paths
                .iter()
                .map(|path| store.remove_under(&sources::name_of(path)))
                .collect()
        })
    }

    /// Reads every stored report again.
    pub fn read_again(&mut self) -> Result<Tally> {
        self.published = None;
        let (aliases, progress) = (&self.aliases, self.progress);
        self.store
            .change(|store| intake::read_again(store, &derivation(aliases), aliases, progress))
    }

    /// Brings the index up to the store.
    pub fn finish(self) -> Result<Snapshot> {
        let publish = |published, index_opens| {
            guarded(|| {
                publish::publish(
                    &self.store,
                    &self.index,
                    &self.aliases,
                    published,
                    index_opens,
                    self.progress,
                )
            })
        };
        match publish(self.published, self.index_opens) {
            Err(Fault::Underived(_) | Fault::Damaged(_)) if self.index_opens => {
                self.progress
                    .tell("the search index is damaged or from another version; deriving it again from the stored reports");
                publish(None, false)?;
            }
            published => published?,
        }
        Snapshot::open(&self.index)
    }
}

pub(crate) use check::check;
pub(crate) use folder::FORMAT;
pub(crate) use latest::Latest;
pub(crate) use originals::export_originals;
pub(crate) use rehearsal::{Rehearsal, rehearse};

/// Runs `work` on as many threads as there are cores and jobs, and returns the first fault.
fn on_all_cores(jobs: usize, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
    let threads = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(8)
        .min(jobs);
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

#[cfg(test)]
mod tests {
    use super::*;

    /// No question is known to cause this, so the binary cannot show it.
    #[test]
    fn a_panic_over_a_whole_index_is_a_bug_and_derives_nothing() {
        let folder = tempfile::tempdir().unwrap();
        crate::Archive::at(folder.path()).add(["samples"]).unwrap();
        let runs = std::cell::Cell::new(0);
        let outcome: Result<()> = reading(folder.path(), &(), |_| {
            panic!("run {}", runs.replace(runs.get() + 1))
        });
        assert!(matches!(outcome, Err(Fault::Bug(cause)) if cause == "run 0"));
        assert_eq!(runs.get(), 1);
    }
}
