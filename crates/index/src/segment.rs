//! Reads one segment.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pressbox_core::article::Article;
use pressbox_core::model::{
    DoubtKind, Event, Keyword, Match, Origin, Outline, Section, Side, Total, Totals,
};
use tantivy::postings::{SegmentPostings, TermInfo};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocSet, InvertedIndexReader, SegmentReader, TERMINATED, Term};

use super::bits::{PARENT, line, parent, side};
use super::blob;
use super::facts::{
    EventFacts, MatchFacts, Particulars, PassageFacts, PlayerFacts, SideFacts, side_doc,
};
use super::plugin::{BLOBS, ROWS, file};
use super::rows::{Names, Row, Rows};
use super::schema::{Class, Contents, Flag, Partition, TAG, TERM, Tag};
use crate::error::{Error, Result};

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

pub struct Segment {
    pub(super) reader: SegmentReader,
    terms: Arc<InvertedIndexReader>,
    rows: Rows,
    /// Why a read failed. Rows and terms are read in the tightest loops, so there a failure gives
    /// nothing and is kept here, for `intact` to return before any answer is given.
    damage: OnceLock<String>,
    parents: OnceLock<Vec<u32>>,
    /// Reports are named without their folders.
    pub(super) hides_folders: bool,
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
            damage: OnceLock::new(),
            parents: OnceLock::new(),
            hides_folders: false,
        })
    }

    /// An error if any read of this segment has failed.
    pub(super) fn intact(&self) -> Result<()> {
        self.damage
            .get()
            .map_or(Ok(()), |cause| Err(Error::damaged(cause)))
    }

    pub(super) fn ok_or_damaged<T, E: std::fmt::Display>(
        &self,
        read: std::result::Result<T, E>,
    ) -> Option<T> {
        read.map_err(|cause| self.damage.get_or_init(|| cause.to_string()))
            .ok()
    }

    #[cold]
    fn out_of_bounds<T: Default>(&self) -> T {
        self.ok_or_damaged(Err("a row points outside its segment"))
            .unwrap_or_default()
    }

    #[inline]
    pub(super) fn row(&self, doc: u32) -> Row {
        self.rows.get(doc).unwrap_or_else(|| self.out_of_bounds())
    }

    #[inline]
    pub fn match_facts(&self, parent: u32) -> MatchFacts {
        MatchFacts(self.row(parent))
    }

    #[inline]
    pub fn particulars(&self, parent: u32) -> Particulars {
        Particulars(
            self.rows
                .more(parent)
                .unwrap_or_else(|| self.out_of_bounds()),
        )
    }

    pub fn count_doubts(&self, parent: u32, kind: DoubtKind) -> usize {
        match kind {
            DoubtKind::Duplicate => self.match_facts(parent).is_suspect().into(),
            DoubtKind::Conflict => parent::CONFLICTS.get(self.particulars(parent).0) as usize,
            DoubtKind::Spelling => parent::SPELLINGS.get(self.particulars(parent).0) as usize,
        }
    }

    /// A figure of a side's box score, in the units of its scale.
    pub fn total(&self, parent: u32, side: Side, total: Total) -> Option<u16> {
        let packed = self
            .ok_or_damaged(self.rows.blob(side_doc(parent, side)))
            .filter(|packed| !packed.is_empty())?;
        self.ok_or_damaged(postcard::from_bytes::<Totals>(&packed))?
            .get(total)
    }

    #[inline]
    pub fn side_facts(&self, parent: u32, side: Side) -> SideFacts {
        SideFacts(
            self.rows
                .more(side_doc(parent, side))
                .unwrap_or_else(|| self.out_of_bounds()),
        )
    }

    #[inline]
    pub fn player_facts(&self, doc: u32) -> PlayerFacts {
        PlayerFacts(self.row(doc).link)
    }

    #[inline]
    pub fn event_facts(&self, doc: u32) -> EventFacts {
        EventFacts(self.row(doc))
    }

    /// The events of a part of a partition, each with its parent.
    #[inline]
    pub fn events(&self, docs: Range<u32>) -> impl Iterator<Item = (u32, EventFacts)> {
        self.rows
            .stretch(docs)
            .map(|row| (PARENT.get(row.link) as u32, EventFacts(row)))
    }

    pub fn passage_facts(&self, doc: u32) -> PassageFacts {
        PassageFacts(self.row(doc))
    }

    /// A hash of a side's team, or of a player, that is the same in every segment.
    #[inline]
    pub fn identity(&self, doc: u32) -> u64 {
        self.row(doc).facts
    }

    /// A hash of a match's id.
    #[inline]
    pub fn match_key(&self, parent: u32) -> u64 {
        let half = |of| side::HALF_KEY.get(self.row(side_doc(parent, of)).link);
        half(Side::Home) | half(Side::Away) << 32
    }

    /// Orders matches by date, kick-off and id: never by their place in the index, which an addition changes.
    #[inline]
    pub fn match_order(&self, parent: u32) -> (u64, u64) {
        let kick_off = self.particulars(parent).kick_off().unwrap_or_default();
        (
            parent::DATE.get(self.row(parent).facts) << 13 | kick_off,
            self.match_key(parent),
        )
    }

    pub fn alive_in(&self, docs: Range<u32>) -> impl Iterator<Item = u32> {
        docs.filter(|&doc| !self.reader.is_deleted(doc))
    }

    /// The parent of the match that a side, player, event or passage is of.
    #[inline]
    pub fn parent_of(&self, doc: u32) -> u32 {
        PARENT.get(self.row(doc).link) as u32
    }

    #[inline]
    pub fn partition(&self, partition: Partition) -> Range<u32> {
        self.rows.partition(partition)
    }

    #[inline]
    pub fn players_of(&self, parent: u32) -> Range<u32> {
        let link = self.row(parent).link;
        let start =
            self.partition(Partition::Players).start + parent::FIRST_PLAYER.get(link) as u32;
        start..start + parent::PLAYERS.get(link) as u32
    }

    /// The events or passages of one match.
    pub fn of_match(&self, parent: u32, partition: Partition) -> Range<u32> {
        let docs = self.partition(partition);
        // Matches are spread through a partition about evenly, and a search that starts near its goal touches few pages.
        let guess = docs.start
            + (docs.len() as u64 * u64::from(parent)
                / self.partition(Partition::Matches).len().max(1) as u64) as u32;
        let start = gallop(docs.clone(), guess, |doc| self.parent_of(doc) < parent);
        start..gallop(start..docs.end, start, |doc| self.parent_of(doc) == parent)
    }

    fn postings(&self, term: &Term, record: IndexRecordOption) -> Option<SegmentPostings> {
        let index = self.ok_or_damaged(self.reader.inverted_index(term.field()))?;
        self.ok_or_damaged(index.read_postings(term, record))?
    }

    pub(super) fn alive(&self, mut docs: impl DocSet) -> impl Iterator<Item = u32> {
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

    /// The parent of every match.
    pub fn matches(&self) -> impl Iterator<Item = u32> {
        self.parents().iter().copied()
    }

    pub fn parents(&self) -> &[u32] {
        self.parents.get_or_init(|| {
            // A match has its two sides after it, and an article that is about none has nothing.
            let (mut parents, mut doc) = (
                Vec::with_capacity(self.partition(Partition::Matches).len() / 3),
                0,
            );
            while doc < self.partition(Partition::Matches).end {
                let is_match = self.match_facts(doc).is_match();
                if is_match && !self.reader.is_deleted(doc) {
                    parents.push(doc);
                }
                doc = if is_match {
                    side_doc(doc, Side::Away)
                } else {
                    doc
                } + 1;
            }
            parents
        })
    }

    pub(super) fn has_matches(&self) -> bool {
        let mut docs = self.alive_in(self.partition(Partition::Matches));
        docs.any(|parent| self.match_facts(parent).is_match())
    }

    pub(super) fn size(&self) -> u32 {
        self.reader.max_doc()
    }

    pub(super) fn is_mostly_deleted(&self) -> bool {
        self.reader.num_deleted_docs() > self.reader.num_docs()
    }

    /// How many groups were written here, deleted ones included.
    pub(super) fn count_groups(&self) -> usize {
        let tags = self
            .ok_or_damaged(self.reader.inverted_index(TAG))
            .map_or(0, |index| index.terms().num_terms());
        tags.saturating_sub(self.matches().next().is_some().into())
    }

    /// The groups that still live here.
    pub(super) fn groups(&self) -> Vec<i64> {
        let mut groups = Vec::new();
        self.stream(TAG, "", &mut |term, _| {
            let group = self
                .ok_or_damaged(term.try_into())
                .map(u64::from_be_bytes)
                .and_then(Tag::group);
            groups.extend(group.filter(|&group| self.tagged(Tag::Group(group)).next().is_some()));
        });
        groups
    }

    /// Where each word's postings are, rarest last, if the segment has them all.
    fn term_infos(&self, class: Class, words: &[&str]) -> Option<Vec<TermInfo>> {
        self.has_class(class).then_some(())?;
        let info = |word: &&str| {
            let term = [&[class.letter() as u8], word.as_bytes()].concat();
            self.ok_or_damaged(self.terms.terms().get(term))?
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
            let postings = self
                .terms
                .read_postings_from_terminfo(info, IndexRecordOption::Basic);
            self.ok_or_damaged(postings).map(Box::new)
        };
        let infos = self.term_infos(class, words).unwrap_or_default();
        let mut lists: Vec<Box<SegmentPostings>> = infos.iter().filter_map(open).collect();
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

    /// Whether any document, living or deleted, has a term or a name of this class.
    #[inline]
    pub fn has_class(&self, class: Class) -> bool {
        self.holds(Contents::of_class(class))
    }

    #[inline]
    pub(super) fn holds(&self, part: Contents) -> bool {
        self.rows.contents.has(part)
    }

    pub fn flagged(&self, flag: Flag) -> impl Iterator<Item = u32> {
        let docs = self
            .holds(Contents::of_flag(flag))
            .then(|| self.with_words(Class::Flag, &[flag.word()]));
        docs.into_iter().flatten()
    }

    pub fn has_flag(&self, flag: Flag) -> bool {
        self.holds(Contents::of_flag(flag))
            && (!self.reader.has_deletes() || self.flagged(flag).next().is_some())
    }

    pub fn has_words(&self, class: Class, words: &[&str]) -> bool {
        match words {
            [_] if !self.reader.has_deletes() => self.term_infos(class, words).is_some(),
            _ => self.with_words(class, words).next().is_some(),
        }
    }

    /// Visits the terms of a class that start with `prefix`, each with its number of documents.
    pub fn each_term(&self, class: Class, prefix: &str, visit: &mut dyn FnMut(&str, u32)) {
        if !self.has_class(class) {
            return;
        }
        self.stream(
            TERM,
            &format!("{}{prefix}", class.letter()),
            &mut |term, count| {
                if let Some(term) =
                    self.ok_or_damaged(std::str::from_utf8(term.get(1..).unwrap_or_default()))
                {
                    visit(term, count);
                }
            },
        );
    }

    pub(super) fn stream(
        &self,
        field: Field,
        prefix: &str,
        visit: &mut dyn FnMut(&[u8], u32),
    ) -> Option<()> {
        let index = self.ok_or_damaged(self.reader.inverted_index(field))?;
        let end = [prefix.as_bytes(), &[0xff]].concat();
        let mut terms =
            self.ok_or_damaged(index.terms().range().ge(prefix).lt(end).into_stream())?;
        while terms.advance() {
            visit(terms.key(), terms.value().doc_freq);
        }
        Some(())
    }

    #[inline]
    pub fn name(&self, class: Class, doc: u32) -> Option<&str> {
        if !self.has_class(class) || doc >= self.partition(Partition::Passages).start {
            return None;
        }
        let name = self
            .rows
            .names(doc)
            .and_then(|mut names| names.next_of(class));
        name.unwrap_or_else(|| self.out_of_bounds())
    }

    /// Equal for those of a segment's players who have the same names.
    #[inline]
    pub fn naming(&self, player: u32) -> u32 {
        self.row(player).place
    }

    /// Most documents have one name, and this is the quick way to tell.
    #[inline]
    pub fn has_several_names(&self, doc: u32) -> bool {
        self.rows.names(doc).is_none_or(|names| names.count > 1)
    }

    /// All of a document's names of a class. The first is its own.
    pub fn names<'s>(&'s self, class: Class, doc: u32) -> Vec<&'s str> {
        let all = |mut names: Names<'s>| {
            std::iter::from_fn(|| {
                names
                    .next_of(class)
                    .map_or(Some(None), |name| name.map(Some))
            })
            .collect()
        };
        self.rows
            .names(doc)
            .and_then(all)
            .unwrap_or_else(|| self.out_of_bounds())
    }

    pub(super) fn stored<T>(
        &self,
        doc: u32,
        unpack: impl Fn(&[u8]) -> std::io::Result<T>,
    ) -> Result<T> {
        let stored = self.rows.blob(doc).and_then(|packed| unpack(&packed));
        stored.map_err(|cause| self.damaged(cause))
    }

    pub(super) fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::damaged(self.damage.get_or_init(|| cause.to_string()))
    }

    /// Every match is opened here, so no format can show a path that is hidden here.
    fn unpack_match(&self, parent: u32, places: Option<&[usize]>) -> Result<(Outline, Vec<Event>)> {
        let (mut outline, events) =
            self.stored(parent, |packed| blob::unpack_match(packed, places))?;
        if self.hides_folders {
            outline.reports.iter_mut().for_each(Origin::hide_folder);
        }
        Ok((outline, events))
    }

    pub fn game(&self, parent: u32) -> Result<Match> {
        let (outline, events) = self.unpack_match(parent, None)?;
        Ok(outline.with_events(events))
    }

    /// A match's outline, and its events at these places.
    pub fn excerpt(&self, parent: u32, places: &[usize]) -> Result<(Outline, Vec<Event>)> {
        self.unpack_match(parent, Some(places))
    }

    /// The event that a line of commentary tells of, which may be the same document.
    #[inline]
    pub fn event_of_line(&self, doc: u32) -> Option<u32> {
        if doc < self.partition(Partition::Lines).start {
            return Some(doc);
        }
        let facts = self.row(doc).facts;
        Some(
            self.partition(Partition::Events(line::KIND.keyword(facts)?))
                .start
                + line::EVENT.get(facts) as u32,
        )
    }

    /// Orders the sentences and lines of one match.
    pub fn place_in_match(&self, doc: u32) -> (u32, u32) {
        match self.event_of_line(doc) {
            _ if self.partition(Partition::Passages).contains(&doc) => (0, doc),
            Some(event) => (1 + self.row(event).place, doc),
            None => (u32::MAX, doc),
        }
    }

    /// Lines of commentary from one match, each with its report.
    pub fn lines(&self, parent: u32, docs: &[u32]) -> Result<(Outline, Vec<(Origin, String)>)> {
        let told = docs.iter().filter_map(|&doc| self.event_of_line(doc));
        let places: Vec<usize> = told.map(|event| self.event_facts(event).place()).collect();
        let (game, events) = self.excerpt(parent, &places)?;
        let mut events = events.iter();
        let line = |&doc: &u32| {
            let place = self.row(doc).place as usize;
            let evidence = match self.event_of_line(doc) {
                Some(event) if event == doc => (events.next()?.evidence.iter())
                    .find(|evidence| evidence.section == Section::Commentary),
                Some(_) => events.next()?.evidence.get(place),
                None => game.remarks.get(place),
            }?;
            Some((
                game.reports.get(evidence.report as usize)?.clone(),
                evidence.quote.clone(),
            ))
        };
        let lines = docs.iter().map(line).collect::<Option<_>>();
        Ok((
            game,
            lines.ok_or_else(|| self.damaged("a line is not in its match"))?,
        ))
    }

    /// The article that a passage is from, and its place there.
    pub fn article(&self, doc: u32) -> Result<(Article, usize)> {
        let place = self.passage_facts(doc).sentence();
        let mut article: Article = self.stored(doc.saturating_sub(place), blob::unpack)?;
        if self.hides_folders {
            article.origin.hide_folder();
        }
        match (place as usize) < article.sentences.len() {
            true => Ok((article, place as usize)),
            false => Err(self.damaged("a passage is not in its article")),
        }
    }
}
