//! One published state of the index, read a segment at a time.

use std::sync::{Arc, OnceLock};

use tantivy::columnar::{ColumnValues, StrColumn};
use tantivy::postings::{Postings, SegmentPostings};
use tantivy::query::{EnableScoring, PhraseQuery, Query};
use tantivy::schema::{IndexRecordOption, Value};
use tantivy::store::StoreReader;
use tantivy::{DocSet, Index, InvertedIndexReader, SegmentReader, TERMINATED, TantivyDocument, Term};

use super::bits::{BACK, passage};
use super::schema::{BLOB, Class, Stamp, TAG, TERM, TEXT, Tag};
use super::Location;
use super::blob::{self, Opened};
use crate::error::{Fault, Result};
use crate::model::{Event, Keyword, Match, Outline};
use crate::reconcile::Article;

/// How many documents are warmed at a time.
pub(crate) const WARMED: usize = 128;

pub(crate) struct Snapshot {
    pub stamp: Stamp,
    pub segments: Vec<Segment>,
    index: Index,
}

impl Snapshot {
    pub fn open(location: &Location) -> Result<Snapshot> {
        let index = Index::open(location.open()?).map_err(Fault::damaged)?;
        let mut last_tried = None;
        loop {
            let metas = index.load_metas().map_err(Fault::damaged)?;
            let stamp = metas.payload.as_deref().and_then(|payload| serde_json::from_str(payload).ok());
            let stamp = stamp.ok_or(Fault::Underived("is not finished".into()))?;
            let state: Vec<_> = metas.segments.iter().map(|meta| (meta.id(), meta.delete_opstamp())).collect();
            match metas.segments.into_iter().map(|meta| Segment::open(&index.segment(meta))).collect() {
                Ok(segments) => return Ok(Snapshot { stamp, segments, index }),
                Err(error) if last_tried.as_ref() == Some(&state) => return Err(Fault::damaged(error)),
                // A writer may have published, and removed these files, since the list was read.
                Err(_) => last_tried = Some(state),
            }
        }
    }

    /// Whether a writer has published since this was opened.
    pub fn is_outdated(&self) -> bool {
        let payload = self.index.load_metas().ok().and_then(|metas| metas.payload);
        payload.and_then(|payload| serde_json::from_str::<Stamp>(&payload).ok()).as_ref() != Some(&self.stamp)
    }

    /// The files whose checksums are wrong.
    pub fn damaged_files(&self) -> Result<Vec<String>> {
        let damaged = self.index.validate_checksum().map_err(Fault::damaged)?;
        Ok(damaged.iter().map(|path| path.display().to_string()).collect())
    }

    /// How many years lie between the first match and the last, at the most.
    pub fn span_of_years(&self) -> i64 {
        let years = || {
            self.segments
                .iter()
                .filter_map(|segment| sound(segment.reader.fast_fields().column_opt::<u64>("year")))
                .filter(|years| years.values.num_vals() > 0)
        };
        let (first, last) =
            (years().map(|years| years.min_value()).min(), years().map(|years| years.max_value()).max());
        last.zip(first).map_or(0, |(last, first)| (last - first) as i64)
    }

    pub fn count(&self, tag: Tag) -> usize {
        let count = |segment: &Segment| {
            if segment.reader.has_deletes() { segment.tagged(tag).len() } else { segment.estimate(tag) }
        };
        self.segments.iter().map(count).sum()
    }
}

/// Reading a term's postings fails only in a damaged index. That is caught where a search starts, and is kept out of
/// the types of every step between.
fn sound<T, E: std::fmt::Display>(read: std::result::Result<T, E>) -> T {
    read.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error.to_string())))
}

pub(crate) struct Segment {
    reader: SegmentReader,
    facts: Arc<dyn ColumnValues<u64>>,
    link: Arc<dyn ColumnValues<u64>>,
    terms: Arc<InvertedIndexReader>,
    columns: [OnceLock<Option<StrColumn>>; Class::COLUMNS],
    store: OnceLock<StoreReader>,
}

impl Segment {
    fn open(segment: &tantivy::Segment) -> tantivy::Result<Segment> {
        let reader = SegmentReader::open(segment)?;
        let column = |name| reader.fast_fields().u64(name).map(|column| column.values);
        let (facts, link, terms) = (column("facts")?, column("link")?, reader.inverted_index(TERM)?);
        Ok(Segment { reader, facts, link, terms, columns: Default::default(), store: OnceLock::new() })
    }

    pub fn facts(&self, doc: u32) -> u64 {
        self.facts.get_val(doc)
    }

    pub fn link(&self, doc: u32) -> u64 {
        self.link.get_val(doc)
    }

    /// Brings documents' facts and links into the processor's cache. The rows of a wide query lie far apart, and in
    /// a tight loop the waits for memory overlap, where among the tests of each row they would follow one another.
    pub fn warm(&self, docs: &[u32]) {
        let mut values = [0; WARMED];
        for (docs, column) in docs.chunks(WARMED).flat_map(|docs| [(docs, &self.facts), (docs, &self.link)]) {
            column.get_vals(docs, &mut values[..docs.len()]);
        }
    }

    /// Keeps the documents whose facts pass, reading them in bulk.
    pub fn retain_by_facts(&self, docs: &mut Vec<u32>, passes: impl Fn(u64) -> bool) {
        let (mut facts, mut kept) = ([0; WARMED], 0);
        for start in (0..docs.len()).step_by(WARMED) {
            let length = WARMED.min(docs.len() - start);
            self.facts.get_vals(&docs[start..start + length], &mut facts[..length]);
            for (at, &facts) in (start..).zip(&facts[..length]) {
                docs[kept] = docs[at];
                kept += usize::from(passes(facts));
            }
        }
        docs.truncate(kept);
    }

    /// The documents, each warmed shortly before its turn.
    pub fn warmed<'a>(&'a self, docs: &'a [u32]) -> impl Iterator<Item = u32> + 'a {
        docs.chunks(WARMED).flat_map(|docs| {
            self.warm(docs);
            docs.iter().copied()
        })
    }

    /// The head of the block that holds a side, player or event.
    pub fn head_of(&self, doc: u32) -> u32 {
        doc - BACK.get(self.link(doc)) as u32
    }

    pub fn size(&self) -> u32 {
        self.reader.max_doc()
    }

    fn postings(&self, term: &Term, record: IndexRecordOption) -> Option<SegmentPostings> {
        sound(sound(self.reader.inverted_index(term.field())).read_postings(term, record))
    }

    fn alive(&self, mut docs: impl DocSet) -> impl Iterator<Item = u32> {
        let all =
            std::iter::successors(Some(docs.doc()), move |_| Some(docs.advance())).take_while(|&doc| doc != TERMINATED);
        all.filter(|&doc| !self.reader.is_deleted(doc))
    }

    pub fn tagged(&self, tag: Tag) -> Vec<u32> {
        let index = sound(self.reader.inverted_index(TAG));
        let Some(mut blocks) =
            sound(index.read_block_postings(&Term::from_field_u64(TAG, tag.number()), IndexRecordOption::Basic))
        else {
            return Vec::new();
        };
        let mut docs = Vec::with_capacity(blocks.doc_freq() as usize);
        while !blocks.docs().is_empty() {
            docs.extend(blocks.docs().iter().filter(|&&doc| !self.reader.is_deleted(doc)));
            blocks.advance();
        }
        docs
    }

    /// How many documents have the tag, deleted ones included.
    pub fn estimate(&self, tag: Tag) -> usize {
        sound(sound(self.reader.inverted_index(TAG)).doc_freq(&Term::from_field_u64(TAG, tag.number()))) as usize
    }

    /// The documents that have every one of the words.
    pub fn with_words<'a>(&'a self, class: Class, words: &[&str]) -> impl Iterator<Item = u32> + use<'a> {
        let term = |word: &&str| Term::from_field_text(TERM, &format!("{}{word}", class.letter()));
        let lists: Option<Vec<_>> =
            words.iter().map(|word| sound(self.terms.read_postings(&term(word), IndexRecordOption::Basic))).collect();
        let mut lists = lists.unwrap_or_default();
        lists.sort_by_key(|list| std::cmp::Reverse(list.doc_freq()));
        let rarest = lists.pop().into_iter().flat_map(|rarest| self.alive(rarest));
        rarest.filter(move |&doc| lists.iter_mut().all(|list| list.doc() <= doc && list.seek(doc) == doc))
    }

    /// Visits the terms of a class that start with `prefix`, each with its number of documents.
    pub fn each_term(&self, class: Class, prefix: &str, visit: &mut dyn FnMut(&str, u32)) {
        Self::stream(&self.terms, &format!("{}{prefix}", class.letter()), &mut |term, count| visit(&term[1..], count));
    }

    /// Visits the stems of the passages that start with `prefix`.
    pub fn each_stem(&self, prefix: &str, visit: &mut dyn FnMut(&str, u32)) {
        let index: Arc<InvertedIndexReader> = sound(self.reader.inverted_index(TEXT));
        Self::stream(&index, prefix, visit);
    }

    fn stream(index: &InvertedIndexReader, prefix: &str, visit: &mut dyn FnMut(&str, u32)) {
        let mut terms = sound(index.terms().range().ge(prefix).lt([prefix.as_bytes(), &[0xff]].concat()).into_stream());
        while terms.advance() {
            visit(sound(std::str::from_utf8(terms.key())), terms.value().doc_freq);
        }
    }

    /// The passages that have a stem, and how often.
    pub fn passages_with(&self, stem: &str) -> Vec<(u32, u32)> {
        let Some(mut postings) = self.postings(&Term::from_field_text(TEXT, stem), IndexRecordOption::WithFreqs) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        while postings.doc() != TERMINATED {
            if !self.reader.is_deleted(postings.doc()) {
                found.push((postings.doc(), postings.term_freq()));
            }
            postings.advance();
        }
        found
    }

    /// The passages that have these stems in a row.
    pub fn passages_with_phrase(&self, stems: &[String]) -> Vec<(u32, u32)> {
        match stems {
            [] => Vec::new(),
            [stem] => self.passages_with(stem),
            _ => {
                let phrase = PhraseQuery::new(stems.iter().map(|stem| Term::from_field_text(TEXT, stem)).collect());
                let weight = sound(phrase.weight(EnableScoring::disabled_from_schema(self.reader.schema())));
                self.alive(sound(weight.scorer(&self.reader, 1.0))).map(|doc| (doc, 1)).collect()
            }
        }
    }

    fn column(&self, class: Class) -> Option<&StrColumn> {
        self.columns.get(class as usize)?.get_or_init(|| sound(self.reader.fast_fields().str(class.word()))).as_ref()
    }

    /// A document's name, as a number that means something in this segment only.
    pub fn ordinal(&self, class: Class, doc: u32) -> Option<u64> {
        self.column(class)?.ords().first(doc)
    }

    /// The names that ordinals stand for, in the same order.
    pub fn names(&self, class: Class, ordinals: &[u64]) -> Vec<String> {
        let mut sorted = ordinals.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        let mut names = Vec::with_capacity(sorted.len());
        if let Some(column) = self.column(class) {
            sound(
                column
                    .dictionary()
                    .sorted_ords_to_term_cb(&sorted, |name| names.push(String::from_utf8_lossy(name).into_owned())),
            );
        }
        ordinals
            .iter()
            .map(|ordinal| sorted.binary_search(ordinal).ok().and_then(|at| names.get(at).cloned()).unwrap_or_default())
            .collect()
    }

    pub fn name(&self, class: Class, doc: u32) -> Option<String> {
        self.names(class, &[self.ordinal(class, doc)?]).pop()
    }

    fn stored<T>(&self, doc: u32, unpack: impl Fn(&[u8]) -> std::io::Result<T>) -> T {
        let document: TantivyDocument =
            sound(self.store.get_or_init(|| sound(self.reader.get_store_reader(1))).get(doc));
        sound(unpack(document.get_first(BLOB).and_then(|value| value.as_bytes()).unwrap_or_default()))
    }

    pub fn game(&self, head: u32) -> Match {
        let opened = self.stored(head, Opened::new);
        let events = opened.places().map(|place| sound(opened.event(place))).collect();
        opened.outline.with_events(events)
    }

    /// A match's outline, and its events at these places.
    pub fn excerpt(&self, head: u32, places: impl IntoIterator<Item = usize>) -> (Outline, Vec<Event>) {
        let opened = self.stored(head, Opened::new);
        let events = places.into_iter().map(|place| sound(opened.event(place))).collect();
        (opened.outline, events)
    }

    /// The article that a passage is from, and its place there.
    pub fn article(&self, doc: u32) -> (Article, usize) {
        let place = passage::SENTENCE.get(self.facts(doc)) as u32;
        (self.stored(doc - place, blob::unpack), place as usize)
    }
}
