//! Finds the sentences, lines, events and matches that have some words.

use std::collections::BTreeSet;

use pressbox_core::names::fold;
use pressbox_core::plan::{Field, Filter, Words};
use pressbox_index::{Class, Search, Segment, Text};

use super::Engine;
use super::lookup::Docs;

/// An open list of postings takes about as much memory as this many rows.
const ROWS_A_TERM: usize = 80;

/// `None` unless the filter is of words alone, and asks for some.
fn search(segment: &Segment, text: Text, filter: &Filter) -> Option<Search> {
    let each = |parts: Vec<&Filter>| {
        parts
            .into_iter()
            .map(|part| search(segment, text, part))
            .collect::<Option<Vec<_>>>()
    };
    match filter {
        Filter::Words(Field::Speaker, _) if matches!(text, Text::Line) => Some(Search::any([])),
        Filter::Words(Field::Speaker, name) => Some(segment.spoken_by(name.text())),
        Filter::Words(Field::Text, words) => Some(segment.search_for(text, words)),
        Filter::Or(choices) => each(choices.iter().collect()).map(Search::any),
        Filter::And(parts) => {
            let wanted = each(
                parts
                    .iter()
                    .filter(|part| !matches!(part, Filter::Not(_)))
                    .collect(),
            )?;
            let unwanted = parts.iter().filter_map(|part| {
                if let Filter::Not(inner) = part {
                    Some(&**inner)
                } else {
                    None
                }
            });
            let unwanted = each(unwanted.collect())?;
            (!wanted.is_empty()).then(|| Search::all_but(wanted, unwanted))
        }
        _ => None,
    }
}

impl Engine<'_> {
    /// The surname of a speaker's whole name, if he is quoted by that name and nobody else by that surname.
    fn sole_surname(&self, name: &str) -> Option<String> {
        let surname = fold(name).rsplit_once(' ')?.1.to_owned();
        let (mut spellings, mut is_quoted) = (BTreeSet::new(), false);
        for segment in &self.snapshot.segments {
            let docs = segment
                .with_words(Class::Speaker, &[&surname])
                .inspect(|_| self.step(1));
            spellings.extend(docs.filter_map(|doc| segment.names(Class::Speaker, doc).pop()));
            is_quoted |= segment.spoken_by(name).terms > 0;
        }
        let spellings: Vec<String> = spellings
            .iter()
            .map(|name| format!(" {}", fold(name)))
            .collect();
        let fullest = spellings.iter().max_by_key(|name| name.len())?;
        (is_quoted && spellings.iter().all(|name| fullest.ends_with(name))).then_some(surname)
    }

    /// A speaker with no namesake is also meant where a report gives just his surname.
    fn with_sole_surnames(&self, filter: &Filter) -> Filter {
        let widen = |wider: Filter, leaf: &Filter| match leaf {
            Filter::Words(Field::Speaker, name)
                if let Some(surname) = self.sole_surname(name.text()) =>
            {
                wider.replacing(leaf, &Filter::Words(Field::Speaker, Words::of(&surname)))
            }
            _ => wider,
        };
        filter.leaves().into_iter().fold(filter.clone(), widen)
    }

    /// The sentences or the lines that pass a filter. `None` unless it is of words alone, and asks for some.
    pub fn texts_passing(&self, text: Text, filter: &Filter) -> Option<Docs> {
        let filter = &self.with_sole_surnames(filter);
        let in_segment = |segment: &Segment| {
            let search = search(segment, text, filter)?;
            self.hold(search.terms * ROWS_A_TERM);
            let mut found = Vec::new();
            segment.each_found(&search, &mut |docs| {
                self.step(docs.len());
                found.extend_from_slice(docs);
            });
            Some(found)
        };
        self.snapshot.segments.iter().map(in_segment).collect()
    }

    /// For `text:`, the events whose quotes have the words. For `mentions:`, the matches whose reports do.
    pub(super) fn with_text(&self, field: Field, words: &Words) -> Docs {
        let in_segment = |segment: &Segment| {
            let lines = segment.with_text(Text::Line, words);
            let mut docs: Vec<u32> = match field {
                Field::Mentions => {
                    let parents = lines
                        .chain(segment.with_text(Text::Sentence, words))
                        .map(|doc| segment.parent_of(doc));
                    parents
                        .filter(|&parent| segment.match_facts(parent).is_match())
                        .collect()
                }
                Field::Text => lines
                    .filter_map(|doc| segment.event_of_line(doc))
                    .chain(segment.with_text(Text::Cited, words))
                    .collect(),
                _ => Vec::new(),
            };
            // The stable sort merges the runs that are already in order.
            docs.sort();
            docs.dedup();
            docs.shrink_to_fit();
            self.hold(docs.len() / 4);
            docs
        };
        self.snapshot.segments.iter().map(in_segment).collect()
    }

    pub fn has_text(&self, text: Text, words: &Words) -> bool {
        self.snapshot
            .segments
            .iter()
            .any(|segment| segment.with_text(text, words).next().is_some())
    }
}
