//! The SQLite store: its transactions, and the files as given.

use std::ffi::c_int;
use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pressbox_index::blob;
use rusqlite::backup::Backup;
use rusqlite::{Connection, OpenFlags, OptionalExtension, params};

use super::FORMAT;
use super::accounts::DERIVED;
use crate::error::{Error, Result};
use crate::folder::FORMAT_WITHOUT_CORRECTIONS;

/// "PBOX", in the database's header.
const APPLICATION: u32 = 0x5042_4f58;

const LONGEST_WAIT: Duration = Duration::from_secs(60);

const TABLES: &str = "
    CREATE TABLE state (archive INTEGER NOT NULL, generation INTEGER NOT NULL, derivation TEXT NOT NULL);
    CREATE TABLE files (
        id INTEGER PRIMARY KEY, source TEXT NOT NULL, options TEXT NOT NULL, digest TEXT NOT NULL,
        size INTEGER NOT NULL, current INTEGER NOT NULL);
    CREATE INDEX files_by_source ON files (source);
    CREATE TABLE chunks (file INTEGER NOT NULL, number INTEGER NOT NULL, zstd BLOB NOT NULL, UNIQUE (file, number));
    CREATE TABLE touched (pair INTEGER PRIMARY KEY, generation INTEGER NOT NULL);
    CREATE INDEX touched_by_generation ON touched (generation);";

/// A store from an earlier release gains these with its next change.
const LATER_TABLES: &str = "
    CREATE TABLE IF NOT EXISTS lineage (generation INTEGER PRIMARY KEY, mark INTEGER NOT NULL);
    INSERT OR IGNORE INTO lineage SELECT -1, archive FROM state;
    CREATE TABLE IF NOT EXISTS damaged (file INTEGER PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS routes (route TEXT NOT NULL, source TEXT NOT NULL, PRIMARY KEY (route, source)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS routes_by_source ON routes (source);
    CREATE INDEX IF NOT EXISTS files_by_digest ON files (digest);
    CREATE TABLE IF NOT EXISTS erasures (generation INTEGER PRIMARY KEY);";

pub(super) struct State {
    pub archive: i64,
    pub generation: i64,
    /// The rules that the accounts were read by.
    pub derivation: String,
}

#[derive(Clone)]
pub(super) struct StoredFile {
    pub id: i64,
    pub source: String,
    /// `Flags` as JSON.
    pub options: String,
    pub digest: String,
    pub size: i64,
    /// No later version of the same file has been added.
    pub current: bool,
}

impl StoredFile {
    /// It came through a pipe, and has no path.
    pub(crate) fn is_stream(&self) -> bool {
        self.source.starts_with("stdin:")
    }
}

pub(super) struct Store(Mutex<Connection>);

impl Store {
    pub(crate) fn in_memory() -> Result<Store> {
        let store = Store(Mutex::new(Connection::open_in_memory()?));
        store.create_tables()?;
        Ok(store)
    }

    pub(crate) fn copy_in_memory(&self) -> Result<Store> {
        let mut copy = Connection::open_in_memory()?;
        Backup::new(&self.sql(), &mut copy)?.run_to_completion(
            c_int::MAX,
            Duration::from_millis(50),
            None,
        )?;
        Ok(Store(Mutex::new(copy)))
    }

    pub(crate) fn open(path: &Path) -> Result<Store> {
        Store::connect(path, OpenFlags::empty(), LONGEST_WAIT)
    }

    /// Opens the store for a search, which must not wait for a writer.
    pub(crate) fn open_if_idle(path: &Path) -> Result<Store> {
        Store::connect(path, OpenFlags::empty(), Duration::ZERO)
    }

    /// Opens the store, and makes it if there is none.
    pub(crate) fn create(path: &Path) -> Result<Store> {
        Store::connect(path, OpenFlags::SQLITE_OPEN_CREATE, LONGEST_WAIT)
    }

    fn connect(path: &Path, flags: OpenFlags, wait: Duration) -> Result<Store> {
        // SQLite falls back to reading alone where it may not write.
        let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(wait)?;
        let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
        let (application, found, is_empty) = (
            pragma("application_id")?,
            pragma("user_version")?,
            pragma("schema_version")? == 0,
        );
        let store = Store(Mutex::new(connection));
        match application {
            0 if is_empty && flags.contains(OpenFlags::SQLITE_OPEN_CREATE) => {
                store.create_tables()?
            }
            APPLICATION if found > FORMAT => {
                return Err(Error::NewerFormat {
                    path: path.into(),
                    found,
                    known: FORMAT,
                });
            }
            APPLICATION => {}
            _ => {
                return Err(Error::Usage(format!(
                    "{} is not a pressbox store",
                    path.display()
                )));
            }
        }
        Ok(store)
    }

    fn create_tables(&self) -> Result<()> {
        // The journal is a rollback journal, SQLite's default: a WAL database will not open in a read-only folder.
        let derivation = super::derivation(&Default::default());
        Ok(self.sql().execute_batch(&format!(
            "PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL; BEGIN; {TABLES} {DERIVED}
             INSERT INTO state VALUES (random(), 0, '{derivation}');
             PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT_WITHOUT_CORRECTIONS}; COMMIT;"
        ))?)
    }

    pub(crate) fn format(&self) -> Result<u32> {
        Ok(self
            .sql()
            .pragma_query_value(None, "user_version", |row| row.get(0))?)
    }

    pub(crate) fn set_format(&self, format: u32) -> Result<()> {
        Ok(self
            .writing()?
            .pragma_update(None, "user_version", format)?)
    }

    pub(crate) fn sql(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The connection, for one statement of a change. SQLite abandons a transaction when the disk fills, and
    /// another thread's next statement must not then be committed alone.
    pub(crate) fn writing(&self) -> Result<MutexGuard<'_, Connection>> {
        let sql = self.sql();
        if sql.is_autocommit() {
            return Err(Error::Io(std::io::Error::other(
                "the stored reports could not be written; is the disk full?",
            )));
        }
        Ok(sql)
    }

    pub(super) fn write(&self, statement: &str, values: impl rusqlite::Params) -> Result<usize> {
        Ok(self.writing()?.prepare_cached(statement)?.execute(values)?)
    }

    pub(super) fn column<T: rusqlite::types::FromSql>(
        &self,
        query: &str,
        values: impl rusqlite::Params,
    ) -> Result<Vec<T>> {
        Ok(self
            .sql()
            .prepare_cached(query)?
            .query_map(values, |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// Makes all of a change or none of it, as one new generation.
    pub(crate) fn change<T>(&self, change: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        self.sql().execute_batch(
            "PRAGMA cache_size = -16384; PRAGMA secure_delete = ON; BEGIN IMMEDIATE",
        )?;
        let prepared = self.sql().execute_batch(LATER_TABLES).map_err(Error::from);
        let before = self.sql().total_changes();
        let outcome = prepared.and_then(|()| change(self)).and_then(|outcome| {
            let changed = self.sql().total_changes() > before;
            self.write(
                "UPDATE state SET generation = generation + 1 WHERE ?",
                [changed],
            )?;
            self.write(
                "INSERT INTO lineage SELECT generation, random() FROM state WHERE ?",
                [changed],
            )?;
            self.sql().execute_batch("COMMIT")?;
            Ok(outcome)
        });
        outcome.inspect_err(|_| _ = self.sql().execute_batch("ROLLBACK"))
    }

    /// Holds one state of the store while `read` runs.
    pub(crate) fn read_transaction<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        self.sql().execute_batch("BEGIN")?;
        let outcome = read();
        self.sql().execute_batch("ROLLBACK")?;
        outcome
    }

    /// `None` for one in memory.
    pub(crate) fn path(&self) -> Option<std::path::PathBuf> {
        self.sql()
            .path()
            .filter(|path| !path.is_empty())
            .map(Into::into)
    }

    pub(crate) fn state(&self) -> Result<State> {
        let state = |row: &rusqlite::Row| {
            Ok(State {
                archive: row.get(0)?,
                generation: row.get(1)?,
                derivation: row.get(2)?,
            })
        };
        Ok(self.sql().query_row(
            "SELECT archive, generation, derivation FROM state",
            [],
            state,
        )?)
    }

    pub(crate) fn files_where(
        &self,
        condition: &str,
        values: impl rusqlite::Params,
    ) -> Result<Vec<StoredFile>> {
        let file = |row: &rusqlite::Row| {
            Ok(StoredFile {
                id: row.get(0)?,
                source: row.get(1)?,
                options: row.get(2)?,
                digest: row.get(3)?,
                size: row.get(4)?,
                current: row.get(5)?,
            })
        };
        let query = format!(
            "SELECT id, source, options, digest, size, current FROM files WHERE {condition} ORDER BY source, id"
        );
        Ok(self
            .sql()
            .prepare_cached(&query)?
            .query_map(values, file)?
            .collect::<rusqlite::Result<_>>()?)
    }

    pub(crate) fn files(&self) -> Result<Vec<StoredFile>> {
        self.files_where("true", [])
    }

    pub(crate) fn current_file(&self, source: &str) -> Result<Option<StoredFile>> {
        Ok(self.files_where("source = ? AND current", [source])?.pop())
    }

    pub(crate) fn count_files(&self) -> Result<u64> {
        Ok(self
            .column::<i64>("SELECT count(*) FROM files WHERE current", [])?
            .iter()
            .sum::<i64>() as u64)
    }

    /// Adds a file that is not yet current, and returns its id.
    pub(crate) fn add_file(&self, file: &StoredFile) -> Result<i64> {
        self.write(
            "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, false)",
            params![file.source, file.options, file.digest, file.size],
        )?;
        Ok(self.sql().query_row(
            "SELECT max(id) FROM files WHERE source = ?",
            [&file.source],
            |row| row.get(0),
        )?)
    }

    pub(crate) fn add_chunk(&self, file: i64, number: i64, bytes: &[u8]) -> Result<()> {
        self.write(
            "INSERT INTO chunks VALUES (?, ?, ?)",
            params![file, number, blob::compress_plainly(bytes)?],
        )
        .map(drop)
    }

    pub(crate) fn set_options(&self, file: i64, options: &str) -> Result<()> {
        self.write("UPDATE files SET options = ? WHERE id = ?", (options, file))
            .map(drop)
    }

    pub(crate) fn remove_file(&self, file: i64) -> Result<()> {
        self.forget_accounts(file)?;
        self.write("DELETE FROM damaged WHERE file = ?", [file])?;
        self.write("DELETE FROM chunks WHERE file = ?", [file])?;
        self.write("DELETE FROM files WHERE id = ?", [file])
            .map(drop)
    }

    /// Writes out a file's bytes, and fails if they are not the bytes that were given.
    pub(crate) fn copy_file(&self, file: &StoredFile, out: &mut dyn Write) -> Result<()> {
        let damaged = || Error::DamagedCopy(file.source.clone());
        let mut digest = xxhash_rust::xxh3::Xxh3::new();
        for number in 0.. {
            let query = "SELECT zstd FROM chunks WHERE file = ? AND number = ?";
            let Some(chunk) = self
                .sql()
                .query_row(query, [file.id, number], |row| row.get::<_, Vec<u8>>(0))
                .optional()?
            else {
                break;
            };
            let bytes = blob::decompress(&chunk).map_err(|_| damaged())?;
            digest.update(&bytes);
            out.write_all(&bytes)?;
        }
        (format!("{:032x}", digest.digest128()) == file.digest)
            .then_some(())
            .ok_or_else(damaged)
    }

    /// What SQLite finds wrong with its own pages.
    pub(crate) fn integrity_faults(&self) -> Result<Vec<String>> {
        Ok(self
            .column::<String>("PRAGMA integrity_check", [])?
            .into_iter()
            .filter(|line| line != "ok")
            .collect())
    }
}
