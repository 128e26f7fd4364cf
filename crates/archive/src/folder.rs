//! The archive's folder: its files, its format version and its lock.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use pressbox_core::names::Aliases;
use pressbox_core::rules::Rulebook;
use pressbox_index::{Location, Stamp};

use super::Progress;
use super::store::Store;
use crate::error::{Error, Result};
use crate::settings::Settings;

/// The newest version of the stored reports' format. `index/README.md` describes it.
pub(crate) const FORMAT: u32 = 2;
/// An archive has the oldest format that can hold it, so that earlier releases open it for as long as they safely can.
pub(crate) const FORMAT_WITHOUT_CORRECTIONS: u32 = 1;

const FORMAT_FILE: &str = "pressbox.format";
const FORMAT_LINE: &str = "pressbox archive format";
const STORE: &str = "pressbox.sqlite";
const INDEX: &str = "pressbox.tantivy";
const LOCK: &str = "pressbox.lock";
const ALIASES: &str = "aliases.txt";
const RULES: &str = "rules.txt";

/// Whether an index may be replaced by one that holds less.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Loss {
    Refused,
    Accepted,
}

pub(super) struct Folder(PathBuf);

/// Held by the one writer. The system releases it when the process ends, however it ends.
pub(super) struct WriteLock(#[expect(dead_code, reason = "held for its lock")] File);

/// The version of the format that the archive at `path` has.
pub fn format_of(path: &Path) -> Result<u32> {
    let folder = Folder::open(path)?;
    match folder.format()? {
        Some(format) => Ok(format),
        None => Store::open(&folder.store_path())?.format(),
    }
}

/// A file's size and the time of its last change, if its next change is sure to be given a later time.
pub(crate) fn last_written(path: &Path) -> Option<(u64, Duration)> {
    /// Longer than a tick of any clock that counts parts of a second.
    const TICK: Duration = Duration::from_millis(20);
    let file = fs::metadata(path).ok()?;
    let changed = file.modified().ok()?;
    let time = changed.duration_since(UNIX_EPOCH).ok()?;
    (time.subsec_nanos() > 0 && changed.elapsed().ok()? > TICK).then_some((file.len(), time))
}

impl Folder {
    pub(crate) fn open(path: &Path) -> Result<Folder> {
        let folder = Folder(path.into());
        match folder.format()? {
            Some(_) => Ok(folder),
            // The store alone is a whole backup.
            None if path.join(STORE).exists() => Ok(folder),
            None => Err(Error::NoArchive(path.into())),
        }
    }

    pub(crate) fn create(path: &Path) -> Result<Folder> {
        fs::create_dir_all(path).map_err(Error::file(path))?;
        let folder = Folder(path.into());
        folder.format()?;
        Ok(folder)
    }

    /// The version stands in a file of its own so that a search need not open, and wait for, the store.
    fn format(&self) -> Result<Option<u32>> {
        let path = self.0.join(FORMAT_FILE);
        let line = match fs::read_to_string(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            read => read.map_err(Error::file(&path))?,
        };
        match line
            .strip_prefix(FORMAT_LINE)
            .and_then(|version| version.trim().parse().ok())
        {
            Some(found) if found > FORMAT => Err(Error::NewerFormat {
                path: self.0.clone(),
                found,
                known: FORMAT,
            }),
            None if !line.is_empty() => Err(Error::Usage(format!(
                "{} was not written by pressbox",
                path.display()
            ))),
            version => Ok(version),
        }
    }

    pub(crate) fn store_path(&self) -> PathBuf {
        self.0.join(STORE)
    }

    pub(crate) fn store(&self, _: &WriteLock, loss: Loss) -> Result<Store> {
        let path = self.store_path();
        // An empty store in place of a lost one would be published over the last copy of the matches.
        if !path.exists() && self.format()?.is_some() && loss == Loss::Refused {
            return Err(Error::Usage(format!(
                "{} is missing; restore it from a backup",
                path.display()
            )));
        }
        let index =
            Stamp::at(&self.index()).filter(|stamp| stamp.files > 0 && loss == Loss::Refused);
        let is_empty = !fs::metadata(&path).is_ok_and(|store| store.len() > 0);
        if index.is_some() && is_empty {
            return Err(Error::OutOfStep);
        }
        let store = Store::create(&path)?;
        if let Some(stamp) = index
            && !store.is_source_of(&stamp)?
        {
            return Err(Error::OutOfStep);
        }
        self.note_format_of(&store)?;
        Ok(store)
    }

    /// The line is written over in place, so that a reader finds the old one or the new.
    pub(crate) fn note_format_of(&self, store: &Store) -> Result<()> {
        let format = store.format()?;
        if self.format()? == Some(format) {
            return Ok(());
        }
        let (path, line) = (
            self.0.join(FORMAT_FILE),
            format!("{FORMAT_LINE} {format}\n"),
        );
        let write = |mut file: File| {
            file.write_all(line.as_bytes())?;
            file.set_len(line.len() as u64)
        };
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path);
        file.and_then(write).map_err(Error::file(&path))
    }

    /// The store's generation, unless it is being written or cannot be read.
    pub(crate) fn generation(&self) -> Option<i64> {
        let store = Store::open_if_idle(&self.store_path()).ok()?;
        Some(store.state().ok()?.generation)
    }

    /// Whether the store has committed a change that the index lacks.
    pub(crate) fn is_ahead_of(&self, stamp: &Stamp) -> bool {
        if stamp.written.is_some() && stamp.written == last_written(&self.store_path()) {
            return false;
        }
        let is_ahead = |store: Store| {
            Ok(store.state()?.generation > stamp.generation && store.is_source_of(stamp)?)
        };
        Store::open_if_idle(&self.store_path())
            .and_then(is_ahead)
            .unwrap_or(false)
    }

    pub(crate) fn index(&self) -> Location {
        Location::Folder(self.0.join(INDEX))
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            aliases: self.setting(ALIASES, Aliases::parse)?,
            rules: self.setting(RULES, Rulebook::parse)?,
            ..Settings::default()
        })
    }

    fn setting<T: Default>(&self, name: &str, parse: fn(&str) -> Result<T, String>) -> Result<T> {
        let path = self.0.join(name);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
            read => parse(
                &encoding_rs::UTF_8
                    .decode(&read.map_err(Error::file(&path))?)
                    .0,
            )
            .map_err(|cause| Error::Usage(format!("{}: {cause}", path.display()))),
        }
    }

    /// The real paths of the archive's own files, which are never read as reports.
    pub(crate) fn own_files(&self) -> Vec<PathBuf> {
        let root = self.0.canonicalize().unwrap_or_else(|_| self.0.clone());
        [
            FORMAT_FILE,
            STORE,
            &format!("{STORE}-journal"),
            INDEX,
            LOCK,
            ALIASES,
            RULES,
        ]
        .map(|name| root.join(name))
        .into()
    }

    fn lock_file(&self) -> Result<File> {
        // Windows locks only a file that is open to read or to write, and appending is neither.
        File::options()
            .read(true)
            .write(true)
            .truncate(false)
            .create(true)
            .open(self.0.join(LOCK))
            .map_err(Error::file(&self.0))
    }

    pub(crate) fn try_lock(&self) -> Result<WriteLock> {
        let file = self.lock_file().map_err(|refused| {
            // Someone who may not write can still see that another does.
            match File::open(self.0.join(LOCK)).map(|file| file.try_lock_shared()) {
                Ok(Err(TryLockError::WouldBlock)) => Error::Busy(self.0.clone()),
                _ => refused,
            }
        })?;
        match file.try_lock() {
            Ok(()) => Ok(WriteLock(file)),
            Err(TryLockError::WouldBlock) => Err(Error::Busy(self.0.clone())),
            Err(TryLockError::Error(error)) => Err(Error::File(self.0.clone(), error)),
        }
    }

    pub(crate) fn lock(&self, progress: &dyn Progress) -> Result<WriteLock> {
        match self.try_lock() {
            Err(Error::Busy(_)) => {
                progress.tell("waiting for another pressbox to finish writing");
                let file = self.lock_file()?;
                file.lock().map_err(Error::file(&self.0))?;
                Ok(WriteLock(file))
            }
            lock => lock,
        }
    }
}
