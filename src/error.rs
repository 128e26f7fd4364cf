//! What can go wrong, in words that name the cause.

use std::path::{Path, PathBuf};

/// An error. Its `Display` is a sentence for the user.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] pub(crate) Fault);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("{0}")]
    Syntax(#[from] Box<crate::query::SyntaxError>),
    /// A mistake in an option.
    #[error("{0}")]
    Usage(String),
    #[error(
        "there is no archive in {0}; make one with `pressbox index PATH`, or search files with --from PATH"
    )]
    NoArchive(PathBuf),
    #[error(
        "the archive in {path} has format {found}, and this pressbox reads up to format {known}; upgrade pressbox"
    )]
    NewerFormat {
        path: PathBuf,
        found: u32,
        known: u32,
    },
    #[error("another pressbox is writing to the archive in {0}; try again when it has finished")]
    Busy(PathBuf),
    /// The index may be the last copy of some matches.
    #[error(
        "the search index was made from reports that pressbox.sqlite may not hold, as after a restore that failed or a copy from another archive, so nothing was changed. Restore the right pressbox.sqlite; or save what the index holds with `pressbox export matches`, and run `pressbox rebuild --force`"
    )]
    Estranged,
    #[error("{0}")]
    OverBudget(String),
    #[error("The archive does not hold that {0}.")]
    NotHeld(&'static str),
    /// The derived index cannot be used. Nothing is lost.
    #[error("the search index {0}; `pressbox rebuild` derives it again from the stored reports")]
    Underived(String),
    #[error(
        "the search index is damaged ({0}); `pressbox rebuild` derives it again from the stored reports"
    )]
    Damaged(String),
    #[error(
        "the index is whole, so this is a bug in pressbox ({0}); please report it with the command"
    )]
    Bug(String),
    #[error("{0}: {1}")]
    File(PathBuf, std::io::Error),
    #[error("the stored reports: {0}")]
    Store(#[from] rusqlite::Error),
    #[error("the search index could not be written: {0}")]
    Index(#[from] tantivy::TantivyError),
    #[error("{0}")]
    Io(#[from] std::io::Error),
}

pub(crate) type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    pub fn file(path: &Path) -> impl FnOnce(std::io::Error) -> Fault {
        move |error| Fault::File(path.into(), error)
    }

    pub fn damaged(cause: impl std::fmt::Display) -> Fault {
        Fault::Damaged(cause.to_string())
    }
}
