//! The tantivy index, which is derived from the stored reports.
//!
//! The documents of a match lie side by side in one segment, as a block:
//!
//! ```text
//! match | home | away | player... | event... | passage...
//! ```
//!
//! Each holds its distance from the block's head, so an event reaches its player, side and match by arithmetic.
//! Nothing about a match is repeated on its events, and no join needs a look-up.

pub(crate) mod bits;
pub(crate) mod blob;
mod directory;
mod documents;
mod reader;
mod schema;
mod writer;

pub(crate) use directory::Location;
pub(crate) use reader::{Segment, Snapshot, WARMED};
pub(crate) use schema::{Class, Stamp, Tag, stems};
pub(crate) use writer::Writer;
