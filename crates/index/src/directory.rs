//! Where the index's files are, and how they are opened for an archive that others may read.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    DirectoryLock, FileHandle, FileSlice, Lock, MmapDirectory, RamDirectory, WatchCallback,
    WatchHandle, WritePtr,
};
use tantivy::{Directory, HasLen};

use super::huge_pages::HugePages;
use super::plugin::ROWS;
use crate::error::{Error, Result};

/// Files beyond these are mapped, which holds no descriptor. Some systems allow a process only 256.
const MOST_HELD_OPEN: usize = 64;
const READ_WHOLE: usize = 4096;
const HALF_WRITTEN: &str = ".half-written";

#[derive(Clone)]
pub enum Location {
    Folder(PathBuf),
    Memory(RamDirectory),
}

impl Location {
    pub fn in_memory() -> Location {
        Location::Memory(RamDirectory::create())
    }

    pub(super) fn open(&self) -> Result<Box<dyn Directory>> {
        match self {
            Location::Folder(path) if !path.is_dir() => Err(Error::Unusable("is missing".into())),
            Location::Folder(path) => {
                // What is read back from the disk is then kept in huge pages too.
                #[cfg(target_os = "linux")]
                let files =
                    MmapDirectory::open_with_madvice(path, tantivy::directory::Advice::HugePage);
                #[cfg(not(target_os = "linux"))]
                let files = MmapDirectory::open(path);
                let files = files.map_err(Error::damaged)?;
                Ok(Box::new(SharedDirectory {
                    files,
                    path: path.clone(),
                    held_open: Arc::default(),
                }))
            }
            Location::Memory(memory) => Ok(Box::new(memory.clone())),
        }
    }

    /// Leaves an empty place for a new index. Only files of tantivy's naming are removed.
    pub(super) fn clear(&self) -> Result<()> {
        let Location::Folder(path) = self else {
            return Ok(());
        };
        fs::create_dir_all(path).map_err(Error::file(path))?;
        let is_segment = |name: &str| {
            name.split_once('.')
                .is_some_and(|(id, _)| id.len() == 32 && id.bytes().all(|b| b.is_ascii_hexdigit()))
        };
        for entry in fs::read_dir(path).map_err(Error::file(path))? {
            let entry = entry?;
            if entry.file_name().to_str().is_some_and(|name| {
                is_segment(name) || ["meta.json", ".managed.json", HALF_WRITTEN].contains(&name)
            }) {
                fs::remove_file(entry.path()).map_err(Error::file(&entry.path()))?;
            }
        }
        Ok(())
    }
}

/// tantivy's directory makes readers write a lock file, and gives `meta.json` mode 0600. This one does neither.
#[derive(Clone, Debug)]
struct SharedDirectory {
    files: MmapDirectory,
    path: PathBuf,
    held_open: Arc<AtomicUsize>,
}

/// A page fault costs as much as ten small reads, so only what is read at random is mapped.
fn is_mapped(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "term" || extension == ROWS)
}

impl Directory for SharedDirectory {
    fn get_file_handle(
        &self,
        path: &Path,
    ) -> std::result::Result<Arc<dyn FileHandle>, OpenReadError> {
        // Off Unix, tantivy reads a file by seeking, and threads would move each other's place.
        if is_mapped(path)
            || !cfg!(unix)
            || self.held_open.load(Ordering::Relaxed) >= MOST_HELD_OPEN
        {
            return self.files.get_file_handle(path);
        }
        let open = || -> io::Result<Arc<dyn FileHandle>> {
            let file = FileSlice::open(&self.path.join(path))?;
            if (1..=READ_WHOLE).contains(&file.len()) {
                return Ok(Arc::new(file.read_bytes()?));
            }
            self.held_open.fetch_add(1, Ordering::Relaxed);
            Ok(Arc::new(file))
        };
        open().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => OpenReadError::FileDoesNotExist(path.into()),
            _ => OpenReadError::wrap_io_error(error, path.into()),
        })
    }

    fn delete(&self, path: &Path) -> std::result::Result<(), DeleteError> {
        self.files.delete(path)
    }

    fn exists(&self, path: &Path) -> std::result::Result<bool, OpenReadError> {
        self.files.exists(path)
    }

    fn open_write(&self, path: &Path) -> std::result::Result<WritePtr, OpenWriteError> {
        // A killed writer can leave a file of deletions that was never committed, under the name now wanted.
        if path.extension().is_some_and(|extension| extension == "del") {
            _ = self.files.delete(path);
        }
        let file = self.files.open_write(path)?;
        Ok(if is_mapped(path) {
            HugePages::over(file)
        } else {
            file
        })
    }

    fn atomic_read(&self, path: &Path) -> std::result::Result<Vec<u8>, OpenReadError> {
        self.files.atomic_read(path)
    }

    fn atomic_write(&self, path: &Path, data: &[u8]) -> io::Result<()> {
        static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock();
        let draft = self.path.join(HALF_WRITTEN);
        let mut file = File::create(&draft)?;
        file.write_all(data)?;
        file.sync_data()?;
        fs::rename(draft, self.path.join(path))
    }

    fn sync_directory(&self) -> io::Result<()> {
        self.files.sync_directory()
    }

    /// The archive's own lock admits one writer, and a reader that loses a race with it tries again.
    fn acquire_lock(&self, _: &Lock) -> std::result::Result<DirectoryLock, LockError> {
        Ok(Box::new(()).into())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}
