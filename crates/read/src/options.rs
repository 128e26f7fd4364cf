//! What a user says about files that they leave unsaid themselves.

use std::collections::BTreeMap;

use encoding_rs::Encoding;
use pressbox_core::model::{Category, Date, DateOrder, Fixture, Keyword, Name};
use pressbox_core::names::tidy;
use serde::{Deserialize, Serialize};

use super::columns::Column;
use super::{credits, dates, days};

const PLACEHOLDERS: [&str; 8] = [
    "date",
    "competition",
    "season",
    "stage",
    "category",
    "home",
    "away",
    "publisher",
];

/// Stored with each file as JSON, so this is part of the archive's format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// By the names in `PLACEHOLDERS`, and `club`.
    pub facts: BTreeMap<String, String>,
    pub path_pattern: Option<String>,
    /// A field, to the column that holds it.
    pub map: BTreeMap<String, String>,
    pub encoding: Option<String>,
    pub date_order: Option<DateOrder>,
    /// Teams' names by id, from a list that was indexed with the file.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub teams: BTreeMap<String, String>,
    /// The club that the file is named after.
    #[serde(skip)]
    pub club_in_name: Option<Name>,
    /// The file's name says that it lists goals.
    #[serde(skip)]
    pub is_named_for_goals: bool,
}

impl ReadOptions {
    /// Finds mistakes in the options themselves, before any file is touched.
    pub fn validate(&self) -> Result<(), String> {
        self.encoding()?;
        self.facts
            .iter()
            .try_for_each(|(name, value)| self.set(&mut Fixture::default(), name, value))?;
        if let Some(field) = self.map.keys().find(|field| Column::named(field).is_none()) {
            return Err(format!(
                "--map: there is no field `{field}`; the fields are {}",
                Column::choices()
            ));
        }
        let mut placeholders = self
            .path_pattern
            .iter()
            .flat_map(|pattern| pattern.split('{').skip(1));
        match placeholders.find(|rest| {
            !rest
                .split_once('}')
                .is_some_and(|(name, _)| PLACEHOLDERS.contains(&name))
        }) {
            Some(rest) => Err(format!(
                "--path-pattern: `{{{rest}` is none of {{{}}}",
                PLACEHOLDERS.join("}, {")
            )),
            None => Ok(()),
        }
    }

    pub(super) fn for_file(&self, source: &str) -> ReadOptions {
        let file = source.rsplit(['/', '\\']).next().unwrap_or_default();
        ReadOptions {
            club_in_name: super::club::named_by(file),
            is_named_for_goals: super::headings::speaks_of_goals(file),
            ..self.clone()
        }
    }

    pub(super) fn encoding(&self) -> Result<&'static Encoding, String> {
        let label = self.encoding.as_deref().unwrap_or("utf-8");
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or(format!("--encoding: `{label}` is not a known encoding"))
    }

    /// These options for text that a library has already decoded.
    pub(super) fn decoded(&self) -> ReadOptions {
        ReadOptions {
            encoding: None,
            ..self.clone()
        }
    }

    /// Reads a date, or says why not.
    pub(super) fn date(text: &str, order: Option<DateOrder>) -> Result<Date, String> {
        let Some(written) = days::read(text) else {
            return dates::serial(text)
                .or_else(|| dates::timestamp(text))
                .ok_or_else(|| format!("`{text}` is not a date; write it as 2021-11-14"));
        };
        written.settle(order).ok_or_else(|| {
            let (parts, advice) = match written.may_start_with_year() {
                true => ("day, month and year", "dmy, mdy or ymd"),
                false if written.in_order(DateOrder::DayFirst).is_none() => ("day and year", "ymd"),
                false => ("day and month", "dmy or --date-order mdy"),
            };
            format!("{parts} cannot be told apart in `{text}`; pass --date-order {advice}")
        })
    }

    /// The facts that the path pattern and flags give, with the more trusted later.
    fn stated(&self, source: &str) -> Vec<(&str, String)> {
        let mut stated = Vec::new();
        if let Some(pattern) = &self.path_pattern {
            let source = source.replace('\\', "/");
            let depth = pattern.matches('/').count();
            let tail = source
                .rmatch_indices('/')
                .nth(depth)
                .map_or(&*source, |(at, _)| &source[at + 1..]);
            let captured = capture(pattern, tail).unwrap_or_default();
            stated.extend(captured.into_iter().map(|(name, value)| match name {
                "home" | "away" | "publisher" => (name, value.replace('_', " ")),
                _ => (name, value.into()),
            }));
        }
        stated.extend(
            self.facts
                .iter()
                .map(|(name, value)| (&**name, value.clone())),
        );
        stated
    }

    pub(super) fn supplied(&self, source: &str) -> Result<Fixture, String> {
        let mut fixture = Fixture::default();
        for (name, value) in self.stated(source) {
            self.set(&mut fixture, name, &value)?;
        }
        Ok(fixture)
    }

    pub(super) fn publisher(&self, source: &str) -> Option<Name> {
        let stated = self.stated(source);
        let (_, name) = stated.iter().rfind(|(fact, _)| *fact == "publisher")?;
        credits::line(name)
    }

    fn set(&self, fixture: &mut Fixture, name: &str, value: &str) -> Result<(), String> {
        match name {
            "date" => fixture.date = Some(Self::date(value, self.date_order)?),
            "category" => {
                let category = Category::named(value).ok_or(format!(
                    "`{value}` is not a category: {}",
                    Category::choices()
                ));
                fixture.category = Some(category?);
            }
            "competition" => fixture.competition = tidy(value),
            "season" => fixture.season = tidy(value),
            "stage" => fixture.stage = tidy(value),
            "home" => fixture.teams[0] = tidy(value),
            "away" => fixture.teams[1] = tidy(value),
            _ => {}
        }
        Ok(())
    }
}

/// Matches `text` against a pattern of `{name}`, `*` and plain text. Each takes as little as it can.
fn capture<'p, 't>(pattern: &'p str, text: &'t str) -> Option<Vec<(&'p str, &'t str)>> {
    let Some(open) = pattern.find(['{', '*']) else {
        return (pattern == text).then(Vec::new);
    };
    let text = text.strip_prefix(&pattern[..open])?;
    let (name, rest) = match pattern[open..].strip_prefix('{') {
        Some(placeholder) => placeholder.split_once('}')?,
        None => ("", &pattern[open + 1..]),
    };
    let longest = text.find('/').unwrap_or(text.len());
    (usize::from(!name.is_empty())..=longest)
        .filter(|&end| text.is_char_boundary(end))
        .find_map(|end| {
            let mut captured = capture(rest, &text[end..])
                .filter(|_| name != "date" || Date::read(&text[..end]).is_some())?;
            captured.push((name, &text[..end]));
            Some(captured)
        })
}

/// A full date in a file's name. It must have a four-digit year, and stand apart from other letters and digits.
pub(super) fn date_in_name(path: &str) -> Option<Date> {
    let name = path.rsplit(['/', '\\']).next()?;
    let parts: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).collect();
    let digits =
        |part: &&str, count| part.len() == count && part.bytes().all(|b| b.is_ascii_digit());
    let spelt_out = parts.windows(3).filter(|three| {
        (digits(&three[0], 4) || digits(&three[2], 4))
            && three
                .iter()
                .all(|part| part.len() <= 4 || part.bytes().all(|b| b.is_ascii_alphabetic()))
    });
    let mut written = spelt_out.map(|three| three.join("-")).chain(
        parts
            .iter()
            .filter(|part| digits(part, 8))
            .map(|part| part.to_string()),
    );
    written.find_map(|text| Date::parse(&text))
}
