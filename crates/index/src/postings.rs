//! Turns one field's words, which come document by document, into tantivy's lists of documents by word.
//!
//! tantivy's own writer takes documents only in their final order, and cuts, folds and looks up every word anew. Reports
//! repeat themselves, so here each spelling is folded once, and what waits is four bytes a word.

use std::io;
use std::ops::Range;

use pressbox_core::names::{fold_word, word_indices};
use rustc_hash::FxHashMap;
use tantivy::postings::{FieldSerializer, InvertedIndexSerializer};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::tokenizer::MAX_TOKEN_LEN;

use super::schema::Partition;

/// In a stream, opens a document. The other bits are its place in its partition.
const DOCUMENT: u32 = 1 << 31;
/// In a stream, ends a text, so that no phrase runs on into the next.
const GAP: u32 = DOCUMENT - 1;
/// A word of running text that has this many bytes is no word.
const TOO_LONG: usize = 100;
/// About what an entry of a map takes, beside its key's bytes.
const ENTRY: usize = 80;

/// A document whose number is not known until its segment is full.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub partition: Partition,
    pub nth: u32,
}

/// A partition's terms in the order that they came.
#[derive(Default)]
struct Stream {
    items: Vec<u32>,
    open: Option<u32>,
}

impl Stream {
    fn of_document(&mut self, nth: u32) -> &mut Vec<u32> {
        if self.open.replace(nth) != Some(nth) {
            self.items.push(DOCUMENT | nth);
        }
        &mut self.items
    }
}

/// Numbers the terms, and remembers which of them each spelling comes to.
#[derive(Default)]
struct Terms {
    numbers: FxHashMap<Box<[u8]>, u32>,
    /// Spellings that fit in a number, which is quicker to look up. Each has a stretch of `spelt`.
    short: FxHashMap<u128, Range<u32>>,
    long: FxHashMap<Box<str>, Range<u32>>,
    spelt: Vec<u32>,
    memory: usize,
}

impl Terms {
    fn number(&mut self, term: &[u8]) -> Option<u32> {
        if let Some(&number) = self.numbers.get(term) {
            return Some(number);
        }
        let number = (term.len() <= MAX_TOKEN_LEN).then_some(self.numbers.len() as u32)?;
        self.numbers.insert(term.into(), number);
        self.memory += ENTRY + term.len();
        Some(number)
    }

    fn spell(&mut self, terms: Vec<String>) -> Range<u32> {
        let start = self.spelt.len() as u32;
        for term in terms {
            let number = self.number(term.as_bytes());
            self.spelt.extend(number);
        }
        self.memory += ENTRY;
        start..self.spelt.len() as u32
    }

    fn of_long(&mut self, spelling: &str, terms: impl FnOnce() -> Vec<String>) -> Range<u32> {
        if let Some(known) = self.long.get(spelling) {
            return known.clone();
        }
        let spelt = self.spell(terms());
        self.long.insert(spelling.into(), spelt.clone());
        self.memory += spelling.len();
        spelt
    }

    /// Of what stands between two spaces. `packed` is a 1 and then its bytes, or the last of them.
    #[inline]
    fn of_run(&mut self, text: &str, run: Range<usize>, packed: u128) -> Range<u32> {
        if run.len() >= size_of::<u128>() {
            return self.of_long(&text[run.clone()], || folded_words(&text[run]));
        }
        if let Some(known) = self.short.get(&packed) {
            return known.clone();
        }
        let spelt = self.spell(folded_words(&text[run]));
        self.short.insert(packed, spelt.clone());
        spelt
    }

    #[inline]
    fn copy(&self, spelt: Range<u32>, items: &mut Vec<u32>) {
        match &self.spelt[spelt.start as usize..spelt.end as usize] {
            &[only] => items.push(only),
            several => items.extend(several),
        }
    }
}

/// Folded, and not stemmed.
fn folded_words(text: &str) -> Vec<String> {
    let words = word_indices(text).filter(|(_, word)| word.len() < TOO_LONG);
    let folded = |(_, word)| {
        let mut folded = String::new();
        fold_word(word, &mut folded);
        folded
    };
    words.map(folded).collect()
}

#[derive(Clone, Copy, Default)]
struct Occurrence {
    doc: u32,
    position: u32,
}

#[derive(Default)]
pub(super) struct Postings {
    terms: Terms,
    streams: [Stream; Partition::COUNT],
}

impl Postings {
    pub(crate) fn add_term(&mut self, place: Place, term: &[u8]) {
        let number = self.number(term);
        self.add_numbered(place, number);
    }

    /// For a term that many documents in a row have. `None` if it is too long to index.
    pub(crate) fn number(&mut self, term: &[u8]) -> Option<u32> {
        self.terms.number(term)
    }

    pub(crate) fn add_numbered(&mut self, place: Place, term: Option<u32>) {
        let items = self.streams[place.partition.number()].of_document(place.nth);
        items.extend(term);
    }

    /// `terms` is called only for a spelling that is new.
    pub(crate) fn add_spelling(
        &mut self,
        place: Place,
        spelling: &str,
        terms: impl FnOnce() -> Vec<String>,
    ) {
        let items = self.streams[place.partition.number()].of_document(place.nth);
        let spelt = self.terms.of_long(spelling, terms);
        self.terms.copy(spelt, items);
    }

    /// No word has a space in it, so what stands between two spaces always gives the same words.
    pub(crate) fn add_text(&mut self, place: Place, text: &str) {
        let stream = &mut self.streams[place.partition.number()];
        if stream.open == Some(place.nth) {
            stream.items.push(GAP);
        }
        let items = stream.of_document(place.nth);
        let (mut start, mut packed) = (0, 1);
        for (at, &byte) in text.as_bytes().iter().enumerate() {
            if byte == b' ' {
                let spelt = self.terms.of_run(text, start..at, packed);
                self.terms.copy(spelt, items);
                (start, packed) = (at + 1, 1);
            } else {
                packed = packed << 8 | u128::from(byte);
            }
        }
        let spelt = self.terms.of_run(text, start..text.len(), packed);
        self.terms.copy(spelt, items);
    }

    fn count_items(&self) -> usize {
        self.streams.iter().map(|stream| stream.items.len()).sum()
    }

    pub(crate) fn memory(&self) -> usize {
        self.terms.memory + self.count_items() * size_of::<u32>()
    }

    /// What it takes besides while it is written.
    pub(crate) fn memory_to_write(&self) -> usize {
        self.count_items() * size_of::<Occurrence>()
    }

    /// `starts` has the number of each partition's first document.
    pub(crate) fn write(
        self,
        (field, record): (Field, IndexRecordOption),
        starts: &[u32],
        out: &mut InvertedIndexSerializer,
    ) -> io::Result<()> {
        let mut terms: Vec<_> = { self.terms }.numbers.into_iter().collect();
        if terms.is_empty() {
            return Ok(());
        }
        terms.sort_unstable();
        let (occurrences, bounds) = by_term(self.streams, starts, terms.len());
        let mut out = out.new_field(field, occurrences.len() as u64, None)?;
        let mut steps = Vec::new();
        for (term, number) in terms {
            let own = &occurrences[bounds[number as usize]..bounds[number as usize + 1]];
            // The count of documents only serves scores, which nothing asks for.
            out.new_term(&term, 0, record.has_freq())?;
            write_documents(own, &mut steps, &mut out);
            out.close_term()?;
        }
        out.close()
    }
}

/// A counting sort: every occurrence by its term's number and then in order, and the bounds of each term's.
fn by_term(
    streams: [Stream; Partition::COUNT],
    starts: &[u32],
    terms: usize,
) -> (Vec<Occurrence>, Vec<usize>) {
    let mut bounds = vec![0; terms + 1];
    for stream in &streams {
        for &term in stream.items.iter().filter(|&&item| item < GAP) {
            bounds[term as usize + 1] += 1;
        }
    }
    // Each term's start is kept one place on, where filling it leaves its end.
    let mut total = 0;
    for bound in &mut bounds[1..] {
        total += std::mem::replace(bound, total);
    }
    let mut occurrences = vec![Occurrence::default(); total];
    for (stream, start) in streams.into_iter().zip(starts) {
        let mut next = Occurrence::default();
        for item in stream.items {
            if item >= DOCUMENT {
                (next.doc, next.position) = (start + (item - DOCUMENT), 0);
                continue;
            }
            if item != GAP {
                let end = &mut bounds[item as usize + 1];
                occurrences[*end] = next;
                *end += 1;
            }
            next.position += 1;
        }
    }
    (occurrences, bounds)
}

/// `steps` is room for the distances between a term's positions in one document.
fn write_documents(occurrences: &[Occurrence], steps: &mut Vec<u32>, out: &mut FieldSerializer) {
    for in_document in occurrences.chunk_by(|a, b| a.doc == b.doc) {
        let first = in_document[0];
        steps.clear();
        steps.push(first.position);
        let later = in_document.windows(2);
        steps.extend(later.map(|pair| pair[1].position - pair[0].position));
        out.write_doc(first.doc, steps.len() as u32, steps);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_gives_the_same_words_in_runs_as_it_does_whole() {
        let text = "Đorđe O’Neill's  shot.Goal! F.C. Avon 2.5,\tBrent-on-Sea (1) \0a a a\0 \
            sixteen-letters-a sixteen-letters-b Xfifteen-letters Yfifteen-letters e\u{301}  ";
        let place = Place {
            partition: Partition::Matches,
            nth: 0,
        };
        let mut postings = Postings::default();
        postings.add_text(place, text);
        postings.add_text(place, text);

        let number = |word: &String| postings.terms.numbers[word.as_bytes()];
        let whole: Vec<u32> = folded_words(text).iter().map(number).collect();
        assert_eq!(
            postings.streams[0].items,
            [&[DOCUMENT], &whole[..], &[GAP], &whole[..]].concat()
        );
    }
}
