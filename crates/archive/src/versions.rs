//! Which stored file a new one takes the place of.
//!
//! A path is only a hint of that: names are used again, and files are moved. So a file's earlier self is sought among
//! those that had its path and those that have left theirs, and is known by what it holds. All its versions then take
//! the new path. Any other file that had the path is set aside as `PATH.~N~` and stays in force. From then on it is
//! like any file that has left its path, and can be found again in the same way.
//!
//! So each `source` names one file, whose newest version is the one in force.

use std::fs::File;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::import::copy_of;
use crate::sources::path_of;
use crate::store::{Store, StoredFile};
use crate::summary::{Change, Difference};

/// The path that a file had before it was set aside, from which its date or its layout may be read.
pub(crate) fn original_path(mut source: &str) -> &str {
    while let Some((path, number)) = source
        .strip_suffix('~')
        .and_then(|rest| rest.rsplit_once(".~"))
        && number.parse::<u64>().is_ok()
    {
        source = path;
    }
    source
}

/// What lies at a stored file's path now.
#[derive(Clone, Copy, PartialEq)]
enum OnDisk {
    /// The same bytes, or there is no telling.
    Same,
    Changed,
    Nothing,
}

/// The files that were in force before this run.
pub(crate) struct History<'a> {
    store: &'a Store,
    is_empty: bool,
    on_disk: Mutex<FxHashMap<i64, OnDisk>>,
}

fn is_missing(file: &StoredFile) -> bool {
    !file.is_stream()
        && path_of(&file.source)
            .try_exists()
            .is_ok_and(|exists| !exists)
}

impl<'a> History<'a> {
    pub(crate) fn of(store: &'a Store) -> Result<History<'a>> {
        Ok(History {
            store,
            is_empty: store.count_files()? == 0,
            on_disk: Mutex::default(),
        })
    }

    fn on_disk(&self, file: &StoredFile) -> OnDisk {
        let look = || {
            let path = path_of(&file.source);
            // Opening a pipe would wait for ever.
            let now = path.is_file().then(|| File::open(&path).and_then(copy_of));
            match now {
                _ if is_missing(file) => OnDisk::Nothing,
                Some(Ok((_, digest, _))) if digest != file.digest => OnDisk::Changed,
                _ => OnDisk::Same,
            }
        };
        let mut known = self.on_disk.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(file.id).or_insert_with(look)
    }

    /// The likeliest first: the file at this path, those set aside from it, and those with these bytes that have left
    /// another.
    pub(crate) fn by_path_or_bytes(&self, new: &StoredFile) -> Result<Vec<StoredFile>> {
        if self.is_empty || new.is_stream() {
            return Ok(Vec::new());
        }
        let mut found = self.store.set_aside_from(&new.source)?;
        found.sort_by_key(|file| (file.digest != new.digest, -file.id));
        found.splice(..0, self.store.current_file(&new.source)?);
        for file in self
            .store
            .files_where("digest = ? AND current", [&new.digest])?
        {
            if original_path(&file.source) != new.source && self.on_disk(&file) != OnDisk::Same {
                found.push(file);
            }
        }
        Ok(found)
    }

    /// The files that are gone from the disk, are of about this size, and have a match of the same teams.
    pub(crate) fn by_teams(&self, new: &StoredFile) -> Result<Vec<StoredFile>> {
        if self.is_empty || new.is_stream() {
            return Ok(Vec::new());
        }
        let mut found = self.store.files_where(
"id IN (SELECT file FROM accounts WHERE pair IN (SELECT pair FROM accounts WHERE file = ?1))
             AND current AND size BETWEEN ?2 / 2 AND ?2 * 2",
[new.id, new.size],
)?;
        found.retain(|file| {
            file.digest != new.digest
                && original_path(&file.source) != new.source
                && is_missing(file)
        });
        Ok(found)
    }

    /// Other files with the bytes of either version, which are gone from the disk. Each is the same file, copied and
    /// then deleted, and would otherwise outlive a correction.
    pub(crate) fn lost_copies(
        &self,
        old: &StoredFile,
        new: &StoredFile,
    ) -> Result<Vec<StoredFile>> {
        let mut found = self
            .store
            .files_where("digest IN (?, ?) AND current", [&old.digest, &new.digest])?;
        // Files that merely move together stay as many as they were.
        found.retain(|file| old.digest != new.digest && file.id != old.id && is_missing(file));
        Ok(found)
    }
}

/// A file that has been stored and read, and is not yet in force.
pub(crate) struct Arrival {
    pub file: StoredFile,
    pub routes: Vec<String>,
    pub earlier: Vec<Earlier>,
}

/// A file that an arrival takes the place of.
pub(crate) struct Earlier {
    pub file: StoredFile,
    /// `None` where nothing need be said of the contents.
    pub difference: Option<Difference>,
}

pub(crate) fn put_in_force(store: &Store, mut arrivals: Vec<Arrival>) -> Result<Vec<Change>> {
    arrivals.sort_by(|a, b| a.file.source.cmp(&b.file.source));
    // Two pipes with the same bytes are one file.
    let mut sources = FxHashSet::default();
    for repeat in arrivals.extract_if(.., |arrival| !sources.insert(arrival.file.source.clone())) {
        store.remove_file(repeat.file.id)?;
    }
    let replaced = share_out(&mut arrivals);

    // Files may have swapped names, so every old path is given up before any is taken.
    let (mut changes, mut versions) = (Vec::new(), Vec::new());
    for arrival in &arrivals {
        let source = &arrival.file.source;
        if let Some(other) = store
            .current_file(source)?
            .filter(|other| !replaced.contains(&other.id))
        {
            changes.push(Change::SetAside {
                source: source.clone(),
                kept_as: store.set_aside(&other)?,
            });
        }
        for earlier in &arrival.earlier {
            versions.extend(
                store
                    .versions_of(&earlier.file)?
                    .into_iter()
                    .map(|version| (version, &arrival.file)),
            );
            if earlier.file.source != *source {
                store.forget_routes(&earlier.file.source)?;
            }
        }
    }
    for (version, new) in versions {
        if version.digest == new.digest {
            store.remove_file(version.id)?;
        } else {
            store.retire(version.id, &new.source)?;
        }
    }

    for Arrival {
        file,
        routes,
        earlier,
    } in arrivals
    {
        store.make_current(file.id)?;
        match earlier
            .iter()
            .any(|earlier| earlier.file.source == file.source)
        {
            true => store.add_routes(&file.source, &routes)?,
            false => store.set_routes(&file.source, &routes)?,
        }
        for Earlier {
            file: old,
            difference,
        } in earlier
        {
            let source = || file.source.clone();
            changes.extend((old.source != file.source).then(|| Change::Moved {
                source: source(),
                from: old.source,
            }));
            changes.extend(difference.map(|difference| Change::Revised {
                source: source(),
                difference,
            }));
        }
    }
    Ok(changes)
}

/// Leaves each stored file one successor at most, and that at its own path if it has one there. Returns their ids.
fn share_out(arrivals: &mut [Arrival]) -> FxHashSet<i64> {
    let mut replaced = FxHashSet::default();
    for Arrival { file, earlier, .. } in arrivals.iter() {
        let in_place = earlier
            .iter()
            .filter(|earlier| earlier.file.source == file.source);
        replaced.extend(in_place.map(|earlier| earlier.file.id));
    }
    for Arrival { file, earlier, .. } in arrivals {
        earlier.retain(|earlier| {
            earlier.file.source == file.source || replaced.insert(earlier.file.id)
        });
    }
    replaced
}

impl Store {
    /// A file's versions, up to this one.
    fn versions_of(&self, file: &StoredFile) -> Result<Vec<StoredFile>> {
        self.files_where("source = ? AND id <= ?", (&file.source, file.id))
    }

    pub(crate) fn set_aside_from(&self, source: &str) -> Result<Vec<StoredFile>> {
        let mut found = self.files_where(
            "source > ?1 || '.~' AND source < ?1 || '.~~' AND current",
            [source],
        )?;
        found.retain(|file| original_path(&file.source) == source);
        Ok(found)
    }

    /// Frees a file's path for another, and returns its new name.
    fn set_aside(&self, file: &StoredFile) -> Result<String> {
        let mut name = file.source.clone();
        while !self.files_where("source = ?", [&name])?.is_empty() {
            name += &format!(".~{}~", file.id);
        }
        self.write(
            "UPDATE files SET source = ? WHERE source = ? AND id <= ?",
            (&name, &file.source, file.id),
        )?;
        self.rename_routes(&file.source, &name)?;
        self.rename_accounts(file.id, &name)?;
        Ok(name)
    }

    /// Takes a version out of force, and keeps its bytes as an earlier one of the file at `source`.
    fn retire(&self, file: i64, source: &str) -> Result<()> {
        self.forget_accounts(file)?;
        self.write(
            "UPDATE files SET current = false, source = ? WHERE id = ?",
            (source, file),
        )
        .map(drop)
    }

    fn make_current(&self, file: i64) -> Result<()> {
        self.write("UPDATE files SET current = true WHERE id = ?", [file])?;
        self.touch_arrival(file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_set_aside_knows_its_path() {
        let paths = [
            "/a/E0.csv.~3~",
            "/a/E0.csv.~3~.~12~",
            "/a/E0.csv~",
            "/a/E0.~x~",
            "/a.~1~/E0.csv",
        ];
        assert_eq!(
            paths.map(original_path),
            ["/a/E0.csv", "/a/E0.csv", paths[2], paths[3], paths[4]]
        );
    }
}
