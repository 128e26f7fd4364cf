//! Which plan do these words ask for? They may be English, the field syntax, or a mix.
//!
//! It never knows of tantivy or of any report: it sees an archive through [`Lexicon`] alone.
//!
//! - Every word of a question has a place in its plan, or the question is declined with the reason.
//! - A plan stands alone, though it came from a follow-up, and prints as field syntax that parses back to itself.
//! - No input panics, and the work for a question is bounded.

mod english;
mod stage;
mod syntax;

pub use english::{Fallback, Turn, is_question_word, synonyms};
use pressbox_core::plan::{Field, Filter, Plan, Words};
pub use syntax::{DIRECTIVES, SyntaxError, uses_syntax};

/// The longest query, in bytes.
pub const LONGEST: usize = 4096;

/// What the archive knows by name. The query layer sees the index through this alone.
pub trait Lexicon {
    /// Whether some value of the field has all of these folded words.
    fn knows(&self, field: Field, words: &[&str]) -> bool;
    /// Whether a team goes by exactly this name, or another of its names.
    fn is_team(&self, name: &str) -> bool;
    /// The words of names that a folded word may be a slip for, each with its number of slips. Best first.
    fn respell(&self, _word: &str) -> Vec<(usize, String)> {
        Vec::new()
    }

    /// Whether any report's text uses the word.
    fn in_text(&self, _word: &str) -> bool {
        false
    }

    /// The club whose ground this is, by the matches whose reports name it.
    fn host_of(&self, _ground: &Words) -> Option<String> {
        None
    }

    /// The different values that a field has in the matches that pass a filter, in order.
    fn values(&self, _field: Field, _filter: &Filter) -> Vec<String> {
        Vec::new()
    }

    /// The names that answer a plan.
    fn names(&self, _plan: &Plan) -> Vec<String> {
        Vec::new()
    }

    /// How many places at the bottom went down, if that is the same for all the matches that pass a filter.
    fn relegation_places(&self, _filter: &Filter) -> Option<u32> {
        None
    }

    /// How many rows a plan lists.
    fn total(&self, _plan: &Plan) -> usize {
        0
    }

    fn figure(&self, _plan: &Plan) -> Option<f64> {
        None
    }
}

/// What a question was taken to mean.
pub struct Understanding {
    /// The plan, or why there is none.
    pub plan: Result<Plan, String>,
    /// A search of the prose, to use if the plan finds nothing and the reports cover too little
    /// to say "none".
    pub fallback: Option<Fallback>,
    /// It asks for a figure, which passages cannot stand in for.
    pub is_figure: bool,
    /// It is about all of history, which no archive can show that it holds.
    pub is_all_time: bool,

    /// A name that a misspelt word was taken for.
    pub guess: Option<String>,
    /// Other readings that are nearly as likely or, after a decline, the nearest that can be asked.
    pub offers: Vec<Plan>,
    /// Plans that are as likely. If one answers otherwise, only the asker can choose.
    pub rivals: Vec<Plan>,
    pub notes: Vec<String>,
    /// What a follow-up builds on.
    pub turn: Option<Turn>,
    pub sources: Vec<Source>,
}

/// A stretch of the question as typed, and the condition that it gave.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub words: String,
    pub filter: Filter,
}

impl Understanding {
    fn of(plan: Result<Plan, String>) -> Understanding {
        Understanding {
            plan,
            fallback: None,
            is_figure: false,
            is_all_time: false,

            guess: None,
            offers: Vec::new(),
            rivals: Vec::new(),
            notes: Vec::new(),
            turn: None,
            sources: Vec::new(),
        }
    }
}

pub fn understand(
    text: &str,
    earlier: Option<&Turn>,
    lexicon: &dyn Lexicon,
) -> Result<Understanding, Box<SyntaxError>> {
    let text = pressbox_core::names::clean(text).replace(['“', '”', '„'], "\"");
    syntax::understand(&text, earlier, lexicon)
}

/// A filter from a piece of the field syntax.
pub fn filter(text: &str) -> Option<Filter> {
    syntax::snippet(text).filter(|_| text.len() <= LONGEST)
}

/// Reads the field syntax alone.
pub use syntax::parse;
