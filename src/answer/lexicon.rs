//! Names, looked up in the index's term dictionary. Nothing is loaded ahead of time.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Engine;
use super::row::{Row, class_of};
use crate::index::{Class, Zone, stems};
use crate::model::{Event, Keyword, Kind};
use crate::names::{fold, teams, typo_distance, words};
use crate::query::{Field, Filter, Lexicon, Subject};

/// Sorted documents, for each segment.
pub(super) type Docs = Vec<Vec<u32>>;

impl Engine<'_> {
    fn with_words(&self, class: Class, words: &[&str]) -> Docs {
        self.snapshot
            .segments
            .iter()
            .map(|segment| segment.with_words(class, words).collect())
            .collect()
    }

    /// The documents that hold the name or description.
    pub(super) fn docs(&self, field: Field, text: &str, exact: bool) -> Rc<Docs> {
        let key = (class_of(field), text.to_string(), exact);
        if let Some(docs) = self.looked_up.borrow().get(&key) {
            return docs.clone();
        }
        let docs = Rc::new(self.look_up(field, text, exact));
        self.looked_up.borrow_mut().insert(key, docs.clone());
        docs
    }

    fn look_up(&self, field: Field, text: &str, exact: bool) -> Docs {
        let (class, folded) = (class_of(field), fold(text));
        let is_empty = |docs: &Docs| docs.iter().all(Vec::is_empty);
        match class {
            Class::MatchId => return self.with_words(class, &[&folded]),
            Class::Quoted => return self.quoting(text),
            _ if field.is_detail() => return self.described(class, &folded, exact),
            Class::Team => {
                let docs = self.with_words(Class::TeamKey, &[&teams::key(text)]);
                if exact || !is_empty(&docs) {
                    return docs;
                }
            }
            _ => {}
        }
        let docs = self.with_words(class, &folded.split(' ').collect::<Vec<_>>());
        // "Ronaldo" is one player's whole name and another's surname, so a single word prefers neither.
        if !exact && (class == Class::Team || class == Class::Player && !folded.contains(' ')) {
            return docs;
        }
        let whole = self
            .snapshot
            .segments
            .iter()
            .zip(&docs)
            .map(|(segment, docs)| {
                let mut is_whole = FxHashMap::default();
                let is_named = |&doc: &u32| {
                    segment.name(class, doc).is_some_and(|name| {
                        *is_whole.entry(name).or_insert_with(|| fold(name) == folded)
                    })
                };
                docs.iter().copied().filter(is_named).collect()
            });
        let whole: Docs = whole.collect();
        if exact || !is_empty(&whole) {
            whole
        } else {
            docs
        }
    }

    /// A description is one term, and there are few of them, so each is tried.
    fn described(&self, class: Class, folded: &str, exact: bool) -> Docs {
        let phrase = format!(" {folded} ");
        let in_segment = |segment: &crate::index::Segment| {
            let mut docs = Vec::new();
            segment.each_term(class, "", &mut |term, _| {
                if term == folded || !exact && format!(" {term} ").contains(&phrase) {
                    docs.extend(segment.with_words(class, &[term]));
                }
            });
            docs.sort();
            docs
        };
        self.snapshot.segments.iter().map(in_segment).collect()
    }

    /// The events with the phrase in a quote. Only the matches that have all of its words are opened.
    fn quoting(&self, text: &str) -> Docs {
        let in_segment = |(place, segment): (usize, &crate::index::Segment)| {
            let mut heads = self.heads_quoting(place, text);
            let stems: Vec<String> = stems(text).into_iter().map(|(_, stem)| stem).collect();
            heads.extend(
                segment
                    .passages_with_phrase(&stems)
                    .into_iter()
                    .map(|(doc, _)| segment.head_of(doc)),
            );
            heads.sort_unstable();
            heads.dedup();
            heads.retain(|&head| crate::index::bits::head::IS_MATCH.is_set(segment.facts(head)));
            let quoted = |head| {
                let events = segment.game(head).events;
                let says = |event: &Event| {
                    event
                        .evidence
                        .iter()
                        .any(|evidence| has_phrase(&evidence.quote, text))
                };
                let docs = Kind::ALL
                    .iter()
                    .flat_map(move |&kind| segment.of_match(head, Zone::Events(kind)));
                docs.filter(move |&doc| events.get(segment.place(doc)).is_some_and(says))
            };
            let mut docs: Vec<u32> = heads.into_iter().flat_map(quoted).collect();
            docs.sort_unstable();
            docs
        };
        self.snapshot
            .segments
            .iter()
            .enumerate()
            .map(in_segment)
            .collect()
    }

    /// The matches whose commentary has all the words of `text`.
    pub(super) fn heads_quoting(&self, segment: usize, text: &str) -> Vec<u32> {
        let words: Vec<String> = words(text).map(|(_, word)| word).collect();
        self.snapshot.segments[segment]
            .with_words(
                Class::Quoted,
                &words.iter().map(String::as_str).collect::<Vec<_>>(),
            )
            .collect()
    }

    pub(super) fn player_rows<'a>(&'a self, docs: &'a Docs) -> impl Iterator<Item = Row> + 'a {
        let segments = self.snapshot.segments.iter().zip(docs).enumerate();
        segments.flat_map(|(place, (segment, docs))| {
            docs.iter()
                .map(move |&doc| Row::of_player(place as u16, segment, doc))
        })
    }
}

pub(super) fn has_phrase(text: &str, phrase: &str) -> bool {
    let spaced = |text| words(text).fold(" ".to_string(), |spaced, (_, word)| spaced + &word + " ");
    spaced(text).contains(&spaced(phrase))
}

/// A slip is rarely in the first letter, so only the words that start with it, or with the second, are compared.
pub(super) fn respellings(
    word: &str,
    each_starting: impl Fn(&str, &mut dyn FnMut(&str, u32)),
) -> Vec<(usize, String)> {
    let mut found: BTreeMap<String, (usize, u32)> = BTreeMap::new();
    let letters: Vec<char> = word.chars().take(2).collect();
    for start in [
        letters.iter().take(1).collect::<String>(),
        letters.iter().rev().collect(),
    ] {
        each_starting(&start, &mut |term, count| {
            if let Some(slips) = typo_distance(word, term) {
                found.entry(term.into()).or_insert((slips, 0)).1 += count;
            }
        });
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_key(|(_, (slips, count))| (*slips, std::cmp::Reverse(*count)));
    found
        .into_iter()
        .map(|(term, (slips, _))| (slips, term))
        .collect()
}

impl Lexicon for Engine<'_> {
    fn knows(&self, field: Field, words: &[&str]) -> bool {
        self.snapshot
            .segments
            .iter()
            .any(|segment| segment.has_words(class_of(field), words))
    }

    fn is_team(&self, name: &str) -> bool {
        let key = teams::key(name);
        self.snapshot
            .segments
            .iter()
            .any(|segment| segment.has_words(Class::TeamKey, &[&key]))
    }

    fn respell(&self, word: &str) -> Vec<(usize, String)> {
        respellings(word, |start, visit| {
            let is_held = |name: &String| {
                self.is_team(name) || teams::nicknamed(name).iter().any(|team| self.is_team(team))
            };
            teams::single_words()
                .filter(|name| name.starts_with(start) && typo_distance(word, name).is_some())
                .filter(is_held)
                .for_each(|name| visit(&name, 1));
            for segment in &self.snapshot.segments {
                for class in [
                    Class::Player,
                    Class::Team,
                    Class::Manager,
                    Class::Referee,
                    Class::Venue,
                    Class::City,
                ] {
                    segment.each_term(class, start, visit);
                }
            }
        })
    }

    fn in_text(&self, word: &str) -> bool {
        let in_prose = |stem: &str| {
            self.snapshot
                .segments
                .iter()
                .any(|segment| !segment.passages_with(stem).is_empty())
        };
        stems(word).iter().all(|(_, stem)| in_prose(stem)) || self.knows(Field::Text, &[word])
    }

    fn values(&self, field: Field, filter: &Filter) -> Vec<String> {
        let rows = self.select(Subject::Matches, filter, false).rows;
        let groups = self.groups(&rows, field);
        let mut labels = self.labels(field, &groups);
        labels.sort();
        labels
    }
}
