//! Search football match reports: each event once, and every answer with the words that prove it.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! let archive = pressbox::Archive::at(folder.path());
//! let unread = archive.add(["samples"])?;
//! assert!(unread.is_empty());
//!
//! let answer = archive.ask("who scored the winner in Portugal v Serbia", 10)?;
//! assert_eq!(answer.text(), "Aleksandar Mitrovic scored the winning goal in Portugal v Serbia.");
//! assert!(answer.is_exact());
//! println!("{}", answer.to_json());
//! # Ok(())
//! # }
//! ```

mod answer;
mod archive;
mod cli;
mod engine;
mod error;
mod extract;
mod index;
mod mcp;
mod model;
mod names;
mod plan;
mod query;
mod read;
mod reconcile;
mod show;
mod web;

#[cfg(fuzzing)]
pub mod fuzzing;

use std::path::{Path, PathBuf};

pub use answer::Answer;
pub use cli::run_cli;
pub use error::Error;
#[cfg(feature = "train")]
#[doc(hidden)]
pub use extract::prose::train;

/// An archive of match reports, in a folder.
#[derive(Clone, Debug)]
pub struct Archive(PathBuf);

impl Archive {
    /// The archive in `folder`. Nothing is read or made until it is used.
    pub fn at(folder: impl Into<PathBuf>) -> Archive {
        Archive(folder.into())
    }

    /// Reads files and folders into the archive, and creates it if need be. Waits for any other writer.
    ///
    /// Returns a message for each file or row that could not be read. The rest are kept.
    pub fn add(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Vec<String>, Error> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        let mut keeper = archive::Keeper::open(&self.0, true, &())?;
        let tally = keeper.add(&paths, &read::ReadOptions::default())?;
        keeper.finish()?;
        Ok(tally
            .errors
            .into_iter()
            .map(|(file, cause)| format!("{file}: {cause}"))
            .collect())
    }

    /// Answers a search or a question, in English or the field syntax, listing at most `limit` rows (0 lists all).
    pub fn ask(&self, question: &str, limit: usize) -> Result<Answer, Error> {
        Ok(archive::reading(&self.0, &(), |snapshot| {
            let engine = engine::Engine::new(snapshot);
            engine.in_full(engine.ask(question, answer::Page::first(limit))?)
        })?)
    }

    /// For the benchmark: how long each question takes to read, and its reading unless it is declined.
    #[cfg(feature = "timing")]
    #[doc(hidden)]
    pub fn time_reading(
        &self,
        questions: &[&str],
    ) -> Result<Vec<(std::time::Duration, Option<String>)>, Error> {
        Ok(archive::reading(&self.0, &(), |snapshot| {
            let timed = |question: &&str| {
                let start = std::time::Instant::now();
                let understood = query::understand(question, None, &engine::Engine::new(snapshot));
                let time = start.elapsed();
                (
                    time,
                    understood
                        .ok()
                        .and_then(|understood| understood.plan.ok())
                        .map(|plan| plan.to_string()),
                )
            };
            Ok(questions.iter().map(timed).collect())
        })?)
    }
}
