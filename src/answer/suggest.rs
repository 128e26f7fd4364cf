//! Completes a name or a field as it is typed.

use std::collections::BTreeSet;

use crate::engine::{Engine, class_of};
use crate::names::fold;
use crate::plan::Field;
use crate::query::DIRECTIVES;

const MOST: usize = 12;

impl Engine<'_> {
    /// Where the last word of `line` starts, and what can stand in its place.
    pub fn suggest(&self, line: &str) -> (usize, Vec<String>) {
        let start = line.rfind([' ', '(']).map_or(0, |at| at + 1);
        let word = &line[start..];
        if let Some((field, typed)) = word
            .split_once(':')
            .and_then(|(name, typed)| Some((Field::named(name)?, typed)))
        {
            let quoted = |name: String| {
                if name.contains(' ') {
                    format!("\"{name}\"")
                } else {
                    name
                }
            };
            let keywords = field
                .keywords()
                .into_iter()
                .filter(|keyword| keyword.starts_with(typed))
                .map(String::from);
            let names = if field.is_text() {
                self.complete(&[field], typed, MOST)
            } else {
                Vec::new()
            };
            return (
                line.len() - typed.len(),
                keywords.chain(names.into_iter().map(quoted)).collect(),
            );
        }
        if word.len() < 2 {
            return (start, Vec::new());
        }
        let mut names = self.complete(&[Field::Team, Field::Player], word, MOST);
        // "Lionel Mes" is to become "Lionel Messi", with the first name once.
        let before = line[..start].trim_end().rfind(' ').map_or(0, |at| at + 1);
        let carries_on =
            |name: &String| before < start && fold(name).starts_with(&fold(&line[before..]));
        if names.iter().any(carries_on) {
            names.retain(carries_on);
            return (before, names);
        }
        let fields = Field::ALL
            .iter()
            .map(|field| field.word())
            .chain(DIRECTIVES.iter().copied());
        let fields = fields
            .filter(|name| name.starts_with(word))
            .map(|name| format!("{name}:"));
        (start, fields.chain(names).collect())
    }

    /// Names of the fields that have a word starting with `typed`, the most frequent first.
    fn complete(&self, fields: &[Field], typed: &str, most: usize) -> Vec<String> {
        let start = fold(typed);
        let mut terms = Vec::new();
        for (segment, &field) in self
            .snapshot
            .segments
            .iter()
            .flat_map(|segment| fields.iter().map(move |field| (segment, field)))
        {
            segment.each_term(class_of(field), &start, &mut |term, count| {
                terms.push((
                    std::cmp::Reverse(count),
                    term.to_string(),
                    class_of(field),
                    segment,
                ))
            });
        }
        terms.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        let mut names = Vec::new();
        for (_, term, class, segment) in terms.into_iter().take(most) {
            let own: BTreeSet<&str> = segment
                .with_words(class, &[&term])
                .take(200)
                .filter_map(|doc| segment.name(class, doc))
                .collect();
            for name in own.into_iter().map(String::from) {
                if names.len() < most && !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        names
    }
}
