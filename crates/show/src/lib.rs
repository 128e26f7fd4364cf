//! How is an answer written as JSON, CSV, Markdown or SQLite?
//!
//! These are the forms that the command line and the servers share. It never knows who reads them, or how the answer
//! was found.
//!
//! - A report's words stay text: no control code reaches a terminal, no cell is a formula, and no value is spliced
//!   into SQL.
//! - JSON keeps a quote exactly as its report has it. Forms for people may space it.
//! - A long list or table is written as its matches are opened, and is never held whole.

mod columns;
mod error;
pub mod json;
pub mod markdown;
mod quote;
pub mod report;
mod safe;
pub mod sheet;
pub mod sqlite;

pub use error::{Error, Result};
pub use quote::legible;
pub use safe::{is_unsafe, json_line, printable};
