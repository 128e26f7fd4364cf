//! Takes files into the store.
//!
//! Files are read side by side, each against the store as it was before the run. Only then are they put in force, so
//! the outcome does not depend on which was read first.

use std::io::{self, Read, Seek, Write};
use std::sync::{Mutex, PoisonError};

use crate::settings::Settings;
use pressbox_index::blob;
use pressbox_read::{ReadOptions, Unread};
use tempfile::SpooledTempFile;

use crate::contents::Contents;
use crate::error::{Error, Result};
use crate::filing::Packed;
use crate::flags::Flags;
use crate::parse::{FileReader, HELD_IN_MEMORY, Wanted};
use crate::sources::Source;
use crate::store::{Store, StoredFile};
use crate::team_lists::TeamLists;
use crate::versions::{self, Arrival, Earlier, History, original_path};
use crate::{Progress, Summary, on_all_cores};

const CHUNK: usize = 1 << 20;
/// Runs a job for each item, and adds up their tallies.
fn for_each_file<T: Sync>(
    items: &[T],
    progress: &dyn Progress,
    summary: Summary,
    job: impl Fn(&T) -> Result<Summary> + Sync,
) -> Result<Summary> {
    progress.begin("reading", items.len() as u64);
    let shared = Mutex::new((items.iter(), summary));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    on_all_cores(items.len(), || {
        while let Some(item) = { lock().0.next() } {
            let done = job(item).inspect_err(|_| lock().0 = [].iter())?;
            lock().1.add(done);
            progress.step();
        }
        Ok(())
    })?;
    let mut summary = std::mem::take(&mut lock().1);
    [
        &mut summary.skipped,
        &mut summary.errors,
        &mut summary.notes,
    ]
    .into_iter()
    .for_each(|list| list.sort_by(|a, b| a.0.cmp(&b.0)));
    Ok(summary)
}

pub(super) fn add(
    store: &Store,
    sources: &[Source],
    options: &ReadOptions,
    settings: &Settings,
    progress: &dyn Progress,
    summary: Summary,
) -> Result<Summary> {
    let (history, arrivals) = (History::of(store)?, Mutex::new(Vec::new()));
    let team_lists = TeamLists::among(sources, options);
    let mut summary = for_each_file(sources, progress, summary, |source| {
        let (mut bytes, digest, size) = match source.open().and_then(copy_of) {
            Ok(copy) => copy,
            Err(error) => return Ok(Summary::failed(&source.name, error)),
        };
        let file = StoredFile {
            id: 0,
            source: if source.is_stream {
                format!("stdin:{}", &digest[..16])
            } else {
                source.name.clone()
            },
            options: String::new(),
            digest,
            size,
            current: false,
        };
        let given = team_lists.flags(source, &mut bytes, options);
        let incoming = Incoming {
            store,
            history: &history,
            settings,
            source,
            file,
            bytes,
            given,
            read: None,
        };
        let (summary, arrival) = incoming.take_in()?;
        arrivals
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(arrival);
        Ok(summary)
    })?;
    let arrivals = arrivals
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    summary.changes = versions::put_in_force(store, arrivals)?;
    Ok(summary)
}

/// A file on its way into the store.
struct Incoming<'a> {
    store: &'a Store,
    history: &'a History<'a>,
    settings: &'a Settings,
    source: &'a Source,
    file: StoredFile,
    bytes: SpooledTempFile,
    given: Flags,
    /// The flags that it was last read with, and what came of that. The store holds those accounts.
    read: Option<(Flags, Result<Summary, Unread>)>,
}

impl Incoming<'_> {
    fn take_in(mut self) -> Result<(Summary, Option<Arrival>)> {
        self.given = self.given.clone().fitted_to(&mut self.bytes);
        let stored = self.store.current_file(&self.file.source)?;
        let Some(same) = stored.filter(|stored| stored.digest == self.file.digest) else {
            self.file.id = self.store.add_file(&self.file)?;
            let earlier = self.find_earlier_selves()?;
            return self.store_as_read(earlier);
        };

        let had = Flags::of(&same)?;
        let flags = self.given.over_unchanged(&had).fitted_to(&mut self.bytes);
        // If the stored copy is damaged, these are the very bytes that it should hold.
        if flags.options == had.options && self.store.copy_file(&same, &mut io::sink()).is_ok() {
            if flags != had {
                self.store.set_options(same.id, &flags.written()?)?;
            }
            self.store.add_routes(&same.source, &self.source.routes)?;
            let kept_flags = self.given.is_overruled_in(&flags).into();
            return Ok((
                Summary {
                    unchanged: 1,
                    kept_flags,
                    ..Summary::default()
                },
                None,
            ));
        }
        self.file.id = self.store.add_file(&self.file)?;
        let is_reflagged = flags.options != had.options;
        self.read_with(flags)?;
        let (mut summary, arrival) = self.store_as_read(vec![Earlier {
            file: same,
            difference: None,
        }])?;
        summary.reflagged = usize::from(is_reflagged && arrival.is_some());
        Ok((summary, arrival))
    }

    /// Whether the file gives anything when read so.
    fn read_with(&mut self, flags: Flags) -> Result<bool> {
        let outcome = match self.read.take() {
            Some((last, outcome)) if last.options == flags.options => outcome,
            last => {
                if last.is_some() {
                    self.store.drop_accounts(self.file.id)?;
                }
                let reader = FileReader {
                    store: self.store,
                    file: &self.file,
                    options: &flags.options,
                    settings: self.settings,
                    wanted: Wanted::All,
                };
                reader.read(&mut self.bytes)?
            }
        };
        let is_read = outcome.as_ref().is_ok_and(Summary::is_worth_storing);
        self.read = Some((flags, outcome));
        Ok(is_read)
    }

    /// The stored files that this one takes the place of. It is left read with their flags, or with none but those given.
    fn find_earlier_selves(&mut self) -> Result<Vec<Earlier>> {
        for candidate in self.history.by_path_or_bytes(&self.file)? {
            if let Some(earlier) = self.succeed(candidate)? {
                return Ok(earlier);
            }
        }
        if self.read_with(self.given.clone())? {
            for candidate in self.history.by_teams(&self.file)? {
                if let Some(earlier) = self.succeed(candidate)? {
                    return Ok(earlier);
                }
            }
            self.read_with(self.given.clone())?;
        }
        Ok(Vec::new())
    }

    /// Reads the file with the candidate's flags, and says what it replaces if that is its earlier self.
    fn succeed(&mut self, candidate: StoredFile) -> Result<Option<Vec<Earlier>>> {
        let flags = self
            .given
            .over(&Flags::of(&candidate)?)
            .fitted_to(&mut self.bytes);
        // A column that `--map` once named may be gone.
        if !self.read_with(flags.clone())?
            && !self.read_with(flags.clone().with_map_of(&self.given))?
        {
            return Ok(None);
        }
        let (old, new) = (
            Contents::of(self.store, candidate.id)?,
            Contents::of(self.store, self.file.id)?,
        );
        let is_same = candidate.digest == self.file.digest;
        let is_earlier_self = if candidate.source == self.file.source {
            new.revises(&old, flags.facts_beyond(&self.given))
        } else if original_path(&candidate.source) == self.file.source {
            // It was set aside, so the name alone no longer speaks for it.
            is_same || !old.is_empty() && new.revises(&old, flags.facts_beyond(&self.given))
        } else {
            // Users may delete what they have indexed, so a file that is gone must lose nothing by a false guess.
            new.has_every_match_of(&old) && (is_same || new.is_nearly(&old))
        };
        if !is_earlier_self {
            return Ok(None);
        }

        let mut earlier = Vec::new();
        for copy in self.history.lost_copies(&candidate, &self.file)? {
            let held = Contents::of(self.store, copy.id)?;
            if new.has_every_match_of(&held) || old.has_every_match_of(&held) {
                earlier.push(Earlier {
                    file: copy,
                    difference: None,
                });
            }
        }
        earlier.push(Earlier {
            difference: (!is_same).then(|| new.difference_from(&old)),
            file: candidate,
        });
        Ok(Some(earlier))
    }

    fn store_as_read(mut self, earlier: Vec<Earlier>) -> Result<(Summary, Option<Arrival>)> {
        let name = &self.source.name;
        let summary = match self.read {
            Some((flags, Ok(mut summary))) if summary.is_worth_storing() => {
                self.store.set_options(self.file.id, &flags.written()?)?;
                store_bytes(self.store, self.file.id, &mut self.bytes)?;
                summary.kept_flags = self.given.is_overruled_in(&flags).into();
                let routes = self.source.routes.clone();
                return Ok((
                    summary,
                    Some(Arrival {
                        file: self.file,
                        routes,
                        earlier,
                    }),
                ));
            }
            Some((_, Ok(summary))) => Summary {
                files: 0,
                ..summary
            },
            Some((_, Err(Unread::NotAReport(why)))) if !self.source.is_named => Summary {
                skipped: vec![(name.clone(), why.into())],
                ..Summary::default()
            },
            Some((_, Err(cause))) => Summary::failed(name, cause),
            None => Summary::default(),
        };
        self.store.remove_file(self.file.id)?;
        Ok((summary, None))
    }
}

pub(super) fn read_again(
    store: &Store,
    derivation: &str,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Summary> {
    store.mend_flags()?;
    // What was read from a file that is now damaged is all that is left of it, and is kept while the rules are the same.
    let mut remains = Vec::new();
    let has_same_rules = super::is_current(&store.state()?.derivation);
    for file in store.find_damage()?.into_iter().filter(|_| has_same_rules) {
        let accounts = store.accounts_of_file(file).unwrap_or_default();
        let accounts = accounts
            .iter()
            .filter_map(|packed| Packed::new(blob::unpack(packed).ok()?, settings).ok());
        remains.push((file, accounts.collect::<Vec<_>>()));
    }
    store.forget_all_accounts()?;
    // Earlier releases left what was removed in the file.
    store.note_erasure()?;
    store.set_aliases(&settings.aliases.text, derivation)?;
    let mut links = Vec::new();
    for (file, accounts) in &remains {
        store.add_accounts(*file, accounts, &mut links)?;
    }
    store.add_links(links)?;
    let files: Vec<StoredFile> = store
        .files()?
        .into_iter()
        .filter(|file| file.current)
        .collect();
    for_each_file(&files, progress, Summary::default(), |file| {
        let mut bytes = SpooledTempFile::new(HELD_IN_MEMORY);
        match store.copy_file(file, &mut bytes) {
            Err(damage @ Error::DamagedCopy(_)) => {
                return Ok(Summary::failed(&file.source, damage));
            }
            copied => copied?,
        }
        let reader = FileReader {
            store,
            file,
            options: &Flags::of(file)?.options,
            settings,
            wanted: Wanted::All,
        };
        reader.read(&mut bytes)?.or_else(|cause| {
            store
                .note_damage(file.id)
                .map(|()| Summary::failed(&file.source, cause))
        })
    })
}

/// A private copy, so that what is stored is what was read. With it, its digest and size.
pub(super) fn copy_of(mut input: impl Read) -> io::Result<(SpooledTempFile, String, i64)> {
    let (mut copy, mut digest, mut size) = (
        SpooledTempFile::new(HELD_IN_MEMORY),
        xxhash_rust::xxh3::Xxh3::new(),
        0,
    );
    let mut chunk = Vec::new();
    while input.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)? > 0 {
        digest.update(&chunk);
        copy.write_all(&chunk)?;
        size += chunk.len() as i64;
        chunk.clear();
    }
    Ok((copy, format!("{:032x}", digest.digest128()), size))
}

fn store_bytes(store: &Store, file: i64, bytes: &mut SpooledTempFile) -> Result<()> {
    bytes.rewind()?;
    let mut chunk = Vec::new();
    for number in 0.. {
        chunk.clear();
        if Read::take(&mut *bytes, CHUNK as u64).read_to_end(&mut chunk)? == 0 {
            break;
        }
        store.add_chunk(file, number, &chunk)?;
    }
    Ok(())
}
