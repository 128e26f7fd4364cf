//! How does a match lie in tantivy?
//!
//! It never knows of questions, or of the reports that it is derived from. A segment keeps each sort of document
//! together, in a partition, with the matches in the same order in every partition:
//!
//! ```text
//! parent home away, parent home away... | players... | reports... | passages... | goals... | own goals... | ... | lines...
//! ```
//!
//! So a question about corners reads one short stretch of rows. Every document holds the number of its match's own
//! document, its parent, and an event reaches its side and player by arithmetic: no join needs a look-up.
//!
//! - All the documents of a match are in one segment, and are deleted together, by the tag of their group.
//! - Segments are never merged, which would break up the partitions. Small ones are written again instead.
//! - One commit publishes the documents and the [`Stamp`] that says what they were derived from.
//! - A read that fails gives nothing and is remembered, so [`Snapshot::intact`] must be asked before any answer.

mod bits;
pub mod blob;
mod builder;
mod directory;
mod documents;
mod error;
mod excluded;
mod facts;
mod huge_pages;
mod parent;
mod plugin;
mod postings;
mod reports;
mod rows;
mod schema;
mod segment;
mod sentences;
mod signature;
mod snapshot;
mod text;
mod writer;

pub use directory::Location;
pub use error::{Error, Result};
pub use facts::{EventFacts, MatchFacts, side_doc};
pub use schema::{Class, Flag, Partition, Stamp, Text};
pub use segment::Segment;
pub use signature::Facets;
pub use snapshot::Snapshot;
pub use text::Search;
pub use writer::Writer;
