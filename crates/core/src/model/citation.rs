//! How a report is named: by an id for programs, and as a person would cite it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Date, Name, fill};

/// Crockford's digits, which leave out the letters that look like others.
const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const ID_LENGTH: usize = 10;
const ID_PREFIX: &str = "r-";

/// A report's lasting name, written as `r-` and ten letters and digits. Copies of a report share it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ReportId(u64);

impl ReportId {
    /// Keeps the low 50 bits, so it undoes `number`.
    pub fn from_number(number: u64) -> ReportId {
        ReportId(number & ((1 << (5 * ID_LENGTH)) - 1))
    }

    pub fn number(self) -> u64 {
        self.0
    }

    pub fn parse(text: &str) -> Option<ReportId> {
        let text = text.trim().to_ascii_lowercase();
        let digits = text
            .strip_prefix(ID_PREFIX)
            .filter(|digits| digits.len() == ID_LENGTH)?;
        let append = |number: u64, digit| {
            Some(number << 5 | DIGITS.iter().position(|&known| known == digit)? as u64)
        };
        digits.bytes().try_fold(0, append).map(ReportId)
    }
}

impl fmt::Display for ReportId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digit = |place| char::from(DIGITS[(self.0 >> (5 * place)) as usize % DIGITS.len()]);
        let digits = (0..ID_LENGTH).rev().map(digit);
        f.pad(&ID_PREFIX.chars().chain(digits).collect::<String>())
    }
}

/// What a report says of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Citation {
    pub id: ReportId,
    pub title: Option<Name>,
    pub publisher: Option<Name>,
    pub byline: Option<Name>,
    /// The day of publication, which need not be the match's.
    pub published: Option<Date>,
    pub url: Option<Name>,
}

impl Citation {
    /// Fills the gaps, and keeps what is already known.
    pub fn fill_from(&mut self, other: &Citation) {
        fill(&mut self.title, &other.title);
        fill(&mut self.publisher, &other.publisher);
        fill(&mut self.byline, &other.byline);
        fill(&mut self.published, &other.published);
        fill(&mut self.url, &other.url);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_read_as_it_is_written() {
        let id = ReportId::from_number(u64::MAX - 33);
        assert_eq!(id.to_string(), "r-zzzzzzzzyy");
        assert_eq!(ReportId::parse(" R-ZZZZZZZZYY"), Some(id));
        assert_eq!(ReportId::parse("r-zzzzzzzzy"), None);
        assert_eq!(ReportId::parse("m-zzzzzzzzyy"), None);
    }
}
