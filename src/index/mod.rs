//! The tantivy index, which is derived from the stored reports.
//!
//! A segment keeps each sort of document together, in a zone, with the matches in the same order in every zone:
//!
//! ```text
//! head home away, head home away... | players... | passages... | goals... | own goals... | ... | lines...
//! ```
//!
//! So a question about corners reads one short stretch of rows. Every document holds the number of its
//! match's head, and an event reaches its side and player by arithmetic: no join needs a look-up.

mod bits;
pub(crate) mod blob;
mod directory;
mod documents;
mod draft;
mod facts;
mod head;
mod plugin;
mod prose;
mod rows;
mod schema;
mod segment;
mod snapshot;
mod text;
mod writer;

pub(crate) use directory::Location;
pub(crate) use facts::{EventFacts, MatchFacts, side_doc};
pub(crate) use schema::{Class, Flag, Stamp, Text, Zone};
pub(crate) use segment::Segment;
pub(crate) use snapshot::Snapshot;
pub(crate) use text::Search;
pub(crate) use writer::Writer;
