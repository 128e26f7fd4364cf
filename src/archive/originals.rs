//! Gives the stored files back, byte for byte.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::folder::Folder;
use super::store::{Store, StoredFile};
use crate::error::{Fault, Result};

/// Writes the files under `to`, laid out as they were below the folder that they share. With `earlier`, replaced
/// versions come too, as `NAME.~N~`. Returns the paths written.
pub(crate) fn export_originals(path: &Path, to: &Path, earlier: bool) -> Result<Vec<PathBuf>> {
    let store = Store::open(&Folder::open(path)?.store_path(), false)?;
    store.steady(|| {
        let files: Vec<StoredFile> = store
            .files()?
            .into_iter()
            .filter(|file| file.current || earlier)
            .collect();
        let folders = files
            .iter()
            .filter_map(|file| Path::new(&file.source).parent())
            .filter(|folder| folder.is_absolute());
        let shared = folders.reduce(|shared, folder| {
            shared
                .ancestors()
                .find(|above| folder.starts_with(above))
                .unwrap_or(Path::new(""))
        });
        let write = |file: &StoredFile| {
            let name = format!(
                "{}{}",
                file.source.replace("stdin:", "stdin-"),
                if file.current {
                    String::new()
                } else {
                    format!(".~{}~", file.id)
                }
            );
            let below = shared
                .and_then(|shared| Path::new(&name).strip_prefix(shared).ok())
                .unwrap_or(Path::new(&name));
            // An archive from elsewhere must not be able to name a place outside `to`.
            let target = to.join(
                below
                    .components()
                    .filter(|part| matches!(part, Component::Normal(_)))
                    .collect::<PathBuf>(),
            );
            write_new(&store, file, &target).map(|()| target)
        };
        files.iter().map(write).collect()
    })
}

fn write_new(store: &Store, file: &StoredFile, target: &Path) -> Result<()> {
    if let Ok(existing) = fs::read(target) {
        let same = format!("{:032x}", xxhash_rust::xxh3::xxh3_128(&existing)) == file.digest;
        return same.then_some(()).ok_or_else(|| {
            Fault::Usage(format!(
                "{} exists with other content; choose an empty folder",
                target.display()
            ))
        });
    }
    let folder = target.parent().unwrap_or(Path::new("."));
    let mut out = fs::create_dir_all(folder)
        .and_then(|()| fs::File::create_new(target))
        .map_err(Fault::file(target))?;
    store
        .copy_file(file, &mut out)
        .inspect_err(|_| _ = fs::remove_file(target))
}
