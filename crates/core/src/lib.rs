//! What is a match, an event, a report or a plan, and are two spellings one name?
//!
//! These are the types that every other crate shares. It never knows of file formats, English questions, SQLite or
//! tantivy, and it reads nothing but the tables in `data/`, which are compiled in.
//!
//! - `None` is "the reports do not say", and never "no".
//! - A pair is home, then away, and is indexed by [`model::Side`].
//! - A keyword's word is the same in JSON and in the field syntax.
//! - A plan prints as field syntax that parses back to the same plan.
//! - [`report::Report::digest`] of the same content never changes, since ids are made from it.

pub mod article;
pub mod correction;
pub mod dateline;
pub mod headline;
pub mod model;
pub mod names;
pub mod plan;
pub mod report;
pub mod rules;
