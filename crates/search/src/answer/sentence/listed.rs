//! A condition as the tables of wording list it.

use std::sync::OnceLock;

use pressbox_core::plan::{Field, Filter};

/// A sentence needs few of a table's lines, so each is parsed only if it may be wanted.
pub struct Listed {
    text: &'static str,
    /// The field of its first part, where that is plain.
    opening: Option<Field>,
    filter: OnceLock<Option<Filter>>,
}

impl Listed {
    pub fn new(text: &'static str) -> Listed {
        let name = text
            .split_once(':')
            .map(|(name, _)| name.trim_start_matches("NOT "));
        Listed {
            text,
            opening: name.and_then(Field::named),
            filter: OnceLock::new(),
        }
    }

    /// The condition, unless it plainly needs a field that is not among these.
    pub fn among(&self, fields: &[Field]) -> Option<&Filter> {
        self.opening
            .is_none_or(|own| fields.contains(&own))
            .then(|| self.filter())?
    }

    pub fn filter(&self) -> Option<&Filter> {
        self.filter
            .get_or_init(|| pressbox_query::filter(self.text))
            .as_ref()
    }

    /// Whether it can be parsed, and would be wanted for its own fields.
    #[cfg(test)]
    pub fn is_sound(&self) -> bool {
        self.filter()
            .is_some_and(|own| self.among(&own.fields()).is_some())
    }
}
