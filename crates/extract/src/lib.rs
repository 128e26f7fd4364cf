//! What does one report say about its match? [`extract`] answers with an [`Account`]: the fixture, and a [`Scoresheet`]
//! of players and events for each section of the report (data, commentary, line-ups, prose).
//!
//! It never knows the format of the file that a report came in, nor what any other report says.
//!
//! Invariants:
//!
//! - An account depends on its report and that report's correction alone, so it can be stored and reconciled again
//!   without being read again.
//! - Every event that is read from words carries those words as its quote.
//! - All the scoresheets of an account have their sides in the order of its fixture.
//! - Prose gives odds that a player scored, never a goal. Goals are decided when all reports are weighed together.
//! - A score from prose is one that the text writes, never a count of its goals. A result in doubt is left unknown.
//! - No input panics, and the work grows in line with the text.

mod account;
pub mod commentary;
mod correcting;
mod data;
mod extraction;
mod headings;
pub mod lineup;
mod page;
mod pages;
mod prose;
mod renaming;
mod scoresheet;
mod teamsheet;
mod timed_lists;

pub use account::{Account, Trust};
pub use correcting::extract_corrected;
pub use extraction::extract;
pub use pages::bind_pages;
pub use prose::attributions;
#[cfg(feature = "train")]
pub use prose::train;
pub use scoresheet::{GoalMention, Scorer, Scoresheet, settled_side};
