//! The files that paths stand for, and the names that the archive knows them by.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Tally;
use super::folder::Folder;

pub(super) enum Source {
    Stdin,
    File {
        name: String,
        path: PathBuf,
        /// Named by the user, not just found in a folder, so it is an error if it is no report.
        named: bool,
    },
}

/// A path's absolute form, with links resolved as far as it still exists.
pub(super) fn name_of(path: &Path) -> String {
    if path.to_str().is_some_and(|name| name.starts_with("stdin:")) {
        return path.display().to_string();
    }
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let real = absolute.ancestors().find_map(|ancestor| {
        Some(
            ancestor
                .canonicalize()
                .ok()?
                .join(absolute.strip_prefix(ancestor).ok()?),
        )
    });
    real.unwrap_or(absolute)
        .components()
        .collect::<PathBuf>()
        .display()
        .to_string()
}

pub(super) fn find(paths: &[PathBuf], archive: Option<&Folder>, tally: &mut Tally) -> Vec<Source> {
    let own_files = archive.map(Folder::own_files).unwrap_or_default();
    let mut sources = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for root in paths {
        if root.as_os_str() == "-" {
            sources.extend(seen.insert(root.clone()).then_some(Source::Stdin));
            continue;
        }
        let mut walk = WalkDir::new(root)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(root).display().to_string();
                    match error.io_error() {
                        Some(cause) => tally.errors.push((path, cause.to_string())),
                        None => tally
                            .skipped
                            .push((path, "it is a link back to a folder above it".into())),
                    }
                    continue;
                }
            };
            let path = entry
                .path()
                .canonicalize()
                .unwrap_or_else(|_| entry.path().into());
            let named = entry.depth() == 0;
            let hidden = !named && entry.file_name().as_encoded_bytes().starts_with(b".");
            let passed_over = hidden || own_files.contains(&path) || !seen.insert(path.clone());
            match entry.file_type() {
                kind if kind.is_dir() && passed_over => walk.skip_current_dir(),
                kind if kind.is_dir() || passed_over => {}
                kind if kind.is_file() || named => sources.push(Source::File {
                    name: path.display().to_string(),
                    path: entry.into_path(),
                    named,
                }),
                _ => tally.skipped.push((
                    path.display().to_string(),
                    "it is not a regular file".into(),
                )),
            }
        }
    }
    sources
}
