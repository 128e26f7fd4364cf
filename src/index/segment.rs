//! Reads one segment.

use std::ops::Range;
use std::sync::Arc;

use tantivy::postings::{Postings, SegmentPostings, TermInfo};
use tantivy::query::{EnableScoring, PhraseQuery, Query};
use tantivy::schema::IndexRecordOption;
use tantivy::{DocSet, InvertedIndexReader, SegmentReader, TERMINATED, Term};

use super::bits::{HEAD, head, passage};
use super::blob;
use super::plugin::{BLOBS, ROWS, file};
use super::rows::Rows;
use super::schema::{Class, TAG, TERM, TEXT, Tag, Zone};
use crate::model::{Event, Match, Outline};
use crate::reconcile::Article;

/// Reading a term's postings fails only in a damaged index. That is caught where a search starts, and is kept out of
/// the types of every step between.
fn sound<T, E: std::fmt::Display>(read: std::result::Result<T, E>) -> T {
    read.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error.to_string())))
}

/// The first of `docs` that is not before the goal, found by steps that double away from `guess`.
fn gallop(docs: Range<u32>, guess: u32, is_before: impl Fn(u32) -> bool) -> u32 {
    let (mut low, mut high, mut step) = (guess, guess, 1);
    while low > docs.start && !is_before(low - 1) {
        (low, high, step) = (low.saturating_sub(step).max(docs.start), low - 1, step * 2);
    }
    while high < docs.end && is_before(high) {
        (low, high, step) = (high + 1, docs.end.min(high + step), step * 2);
    }
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if is_before(middle) {
            (middle + 1, high)
        } else {
            (low, middle)
        };
    }
    low
}

pub(crate) struct Segment {
    reader: SegmentReader,
    terms: Arc<InvertedIndexReader>,
    rows: Rows,
}

impl Segment {
    pub(super) fn open(segment: &tantivy::Segment) -> tantivy::Result<Segment> {
        let reader = SegmentReader::open(segment)?;
        Ok(Segment {
            terms: reader.inverted_index(TERM)?,
            rows: Rows::open(
                segment.open_read(file(ROWS))?,
                segment.open_read(file(BLOBS))?,
            )?,
            reader,
        })
    }

    #[inline]
    pub fn facts(&self, doc: u32) -> u64 {
        self.rows.get(doc).facts
    }

    #[inline]
    pub fn link(&self, doc: u32) -> u64 {
        self.rows.get(doc).link
    }

    /// An event's place in its match.
    pub fn place(&self, doc: u32) -> usize {
        self.rows.get(doc).place as usize
    }

    pub fn living(&self, docs: Range<u32>) -> impl Iterator<Item = u32> {
        docs.filter(|&doc| !self.reader.is_deleted(doc))
    }

    /// The head of the match that a side, player, event or passage is of.
    pub fn head_of(&self, doc: u32) -> u32 {
        HEAD.get(self.link(doc)) as u32
    }

    pub fn zone(&self, zone: Zone) -> Range<u32> {
        self.rows.zone(zone)
    }

    pub fn players_of(&self, head: u32) -> Range<u32> {
        let link = self.link(head);
        let start = self.zone(Zone::Players).start + head::FIRST_PLAYER.get(link) as u32;
        start..start + head::PLAYERS.get(link) as u32
    }

    /// The events or passages of one match.
    pub fn of_match(&self, head: u32, zone: Zone) -> Range<u32> {
        let docs = self.zone(zone);
        // Matches are spread through a zone about evenly, and a search that starts near its goal touches few pages.
        let guess = docs.start
            + (docs.len() as u64 * u64::from(head) / self.zone(Zone::Heads).len() as u64) as u32;
        let start = gallop(docs.clone(), guess, |doc| self.head_of(doc) < head);
        start..gallop(start..docs.end, start, |doc| self.head_of(doc) == head)
    }

    fn postings(&self, term: &Term, record: IndexRecordOption) -> Option<SegmentPostings> {
        sound(sound(self.reader.inverted_index(term.field())).read_postings(term, record))
    }

    fn alive(&self, mut docs: impl DocSet) -> impl Iterator<Item = u32> {
        let all = std::iter::successors(Some(docs.doc()), move |_| Some(docs.advance()))
            .take_while(|&doc| doc != TERMINATED);
        all.filter(|&doc| !self.reader.is_deleted(doc))
    }

    fn tagged(&self, tag: Tag) -> impl Iterator<Item = u32> {
        let postings = self.postings(
            &Term::from_field_u64(TAG, tag.number()),
            IndexRecordOption::Basic,
        );
        postings
            .into_iter()
            .flat_map(|postings| self.alive(Box::new(postings)))
    }

    /// The head of every match.
    pub fn matches(&self) -> impl Iterator<Item = u32> {
        self.tagged(Tag::Match)
    }

    pub(super) fn size(&self) -> u32 {
        self.reader.max_doc()
    }

    pub(super) fn is_mostly_deleted(&self) -> bool {
        self.reader.num_deleted_docs() > self.reader.num_docs()
    }

    /// How many groups were written here, deleted ones included.
    pub(super) fn count_groups(&self) -> usize {
        sound(self.reader.inverted_index(TAG)).terms().num_terms()
            - usize::from(self.matches().next().is_some())
    }

    /// The groups that still live here.
    pub(super) fn groups(&self) -> Vec<i64> {
        let index = sound(self.reader.inverted_index(TAG));
        let (mut terms, mut groups) = (sound(index.terms().stream()), Vec::new());
        while terms.advance() {
            let group = Tag::group(u64::from_be_bytes(sound(terms.key().try_into())));
            groups.extend(group.filter(|&group| self.tagged(Tag::Group(group)).next().is_some()));
        }
        groups
    }

    /// Where each word's postings are, rarest last, if the segment has them all.
    fn term_infos(&self, class: Class, words: &[&str]) -> Option<Vec<TermInfo>> {
        let info = |word: &&str| {
            sound(
                self.terms
                    .terms()
                    .get([&[class.letter() as u8], word.as_bytes()].concat()),
            )
        };
        let mut infos: Vec<TermInfo> = words.iter().map(info).collect::<Option<_>>()?;
        infos.sort_by_key(|info| std::cmp::Reverse(info.doc_freq));
        Some(infos)
    }

    /// The documents that have every one of the words.
    pub fn with_words<'a>(
        &'a self,
        class: Class,
        words: &[&str],
    ) -> impl Iterator<Item = u32> + use<'a> {
        // Boxed, because each is a kilobyte that every adapter would copy.
        let open = |info| {
            Box::new(sound(
                self.terms
                    .read_postings_from_terminfo(info, IndexRecordOption::Basic),
            ))
        };
        let infos = self.term_infos(class, words).unwrap_or_default();
        let mut lists: Vec<Box<SegmentPostings>> = infos.iter().map(open).collect();
        let rarest = lists
            .pop()
            .into_iter()
            .flat_map(|rarest| self.alive(rarest));
        rarest.filter(move |&doc| {
            lists
                .iter_mut()
                .all(|list| list.doc() <= doc && list.seek(doc) == doc)
        })
    }

    pub fn has_words(&self, class: Class, words: &[&str]) -> bool {
        match words {
            [_] if !self.reader.has_deletes() => self.term_infos(class, words).is_some(),
            _ => self.with_words(class, words).next().is_some(),
        }
    }

    /// Visits the terms of a class that start with `prefix`, each with its number of documents.
    pub fn each_term(&self, class: Class, prefix: &str, visit: &mut dyn FnMut(&str, u32)) {
        Self::stream(
            &self.terms,
            &format!("{}{prefix}", class.letter()),
            &mut |term, count| visit(&term[1..], count),
        );
    }

    /// Visits the stems of the passages that start with `prefix`.
    pub fn each_stem(&self, prefix: &str, visit: &mut dyn FnMut(&str, u32)) {
        let index: Arc<InvertedIndexReader> = sound(self.reader.inverted_index(TEXT));
        Self::stream(&index, prefix, visit);
    }

    fn stream(index: &InvertedIndexReader, prefix: &str, visit: &mut dyn FnMut(&str, u32)) {
        let mut terms = sound(
            index
                .terms()
                .range()
                .ge(prefix)
                .lt([prefix.as_bytes(), &[0xff]].concat())
                .into_stream(),
        );
        while terms.advance() {
            visit(
                sound(std::str::from_utf8(terms.key())),
                terms.value().doc_freq,
            );
        }
    }

    /// The passages that have a stem, and how often.
    pub fn passages_with(&self, stem: &str) -> Vec<(u32, u32)> {
        let Some(mut postings) = self.postings(
            &Term::from_field_text(TEXT, stem),
            IndexRecordOption::WithFreqs,
        ) else {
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
                let phrase = PhraseQuery::new(
                    stems
                        .iter()
                        .map(|stem| Term::from_field_text(TEXT, stem))
                        .collect(),
                );
                let weight =
                    sound(phrase.weight(EnableScoring::disabled_from_schema(self.reader.schema())));
                self.alive(sound(weight.scorer(&self.reader, 1.0)))
                    .map(|doc| (doc, 1))
                    .collect()
            }
        }
    }

    pub fn name(&self, class: Class, doc: u32) -> Option<&str> {
        sound(self.rows.name(class, doc))
    }

    fn stored<T>(&self, doc: u32, unpack: impl Fn(&[u8]) -> std::io::Result<T>) -> T {
        sound(unpack(&sound(self.rows.blob(doc))))
    }

    pub fn game(&self, head: u32) -> Match {
        let (outline, events) = self.stored(head, |packed| blob::unpack_match(packed, None));
        outline.with_events(events)
    }

    /// A match's outline, and its events at these places.
    pub fn excerpt(&self, head: u32, places: &[usize]) -> (Outline, Vec<Event>) {
        self.stored(head, |packed| blob::unpack_match(packed, Some(places)))
    }

    /// The article that a passage is from, and its place there.
    pub fn article(&self, doc: u32) -> (Article, usize) {
        let place = passage::SENTENCE.get(self.facts(doc)) as u32;
        (self.stored(doc - place, blob::unpack), place as usize)
    }
}
