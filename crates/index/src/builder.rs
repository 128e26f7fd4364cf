//! A segment in the making. Documents come match by match, and wait here to be written partition by partition.

use std::collections::hash_map::Entry;
use std::io;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use tantivy::indexer::{AddOperation, SegmentWriter};
use tantivy::{SegmentMeta, TantivyDocument};

use super::plugin::{BLOBS, ROWS, file};
use super::rows::{Row, RowWriter};
use super::schema::{Class, Contents, Partition, TAG, TERM, Tag, Text};
use crate::error::Result;

/// A piece of a waiting document. Packed, these take a small part of the room of tantivy's own documents.
#[derive(Serialize, Deserialize)]
enum Piece<'a> {
    /// Opens a document, of the group at this place in `groups`.
    Start(usize),
    IsMatch,
    /// The term at this place in `terms`.
    Term(usize),
    Text(Text, &'a str),
}

#[derive(Default)]
struct Waiting {
    partitions: [Vec<u8>; Partition::COUNT],
    groups: Vec<i64>,
    terms: Vec<SmolStr>,
    term_places: FxHashMap<SmolStr, usize>,
}

impl Waiting {
    fn write(&mut self, partition: usize, writer: &mut SegmentWriter) -> Result<()> {
        let pieces = std::mem::take(&mut self.partitions[partition]);
        let (mut rest, mut document) = (&pieces[..], TantivyDocument::with_capacity(0));
        let mut finish = |document: TantivyDocument| match document.len() {
            0 => Ok(()),
            _ => writer.add_document(AddOperation {
                opstamp: 0,
                document,
            }),
        };
        while !rest.is_empty() {
            let piece;
            (piece, rest) = postcard::take_from_bytes(rest).map_err(io::Error::other)?;
            match piece {
                Piece::Start(group) => {
                    finish(std::mem::replace(
                        &mut document,
                        TantivyDocument::with_capacity(256),
                    ))?;
                    document.add_u64(TAG, Tag::Group(self.groups[group]).number());
                }
                Piece::IsMatch => document.add_u64(TAG, Tag::Match.number()),
                Piece::Term(term) => document.add_text(TERM, &self.terms[term]),
                Piece::Text(field, text) => document.add_text(field.field(), text),
            }
        }
        Ok(finish(document)?)
    }
}

pub(super) struct SegmentBuilder {
    segment: tantivy::Segment,
    writer: SegmentWriter,
    pub rows: RowWriter,
    waiting: Waiting,
    /// The partition of the document that was started last.
    partition: Partition,
}

impl SegmentBuilder {
    pub(crate) fn new(segment: tantivy::Segment) -> Result<SegmentBuilder> {
        let open = |extension| {
            segment
                .open_write(file(extension))
                .map_err(tantivy::TantivyError::from)
        };
        Ok(SegmentBuilder {
            rows: RowWriter::new(open(ROWS)?, open(BLOBS)?),
            // The budget only sizes the first table of terms, which grows as needed.
            writer: SegmentWriter::for_segment(4 << 20, segment.clone())?,
            segment,
            waiting: Waiting::default(),
            partition: Partition::Matches,
        })
    }

    /// The documents that follow are of this group.
    pub(crate) fn enter(&mut self, group: i64) -> Result<()> {
        self.waiting.groups.push(group);
        // Parents come first, so they need not wait.
        self.waiting
            .write(Partition::Matches.number(), &mut self.writer)
    }

    pub(crate) fn start(&mut self, partition: Partition, row: Row) {
        self.partition = partition;
        self.rows.push(partition, row);
        self.add(Piece::Start(self.waiting.groups.len() - 1));
    }

    pub(crate) fn mark_as_match(&mut self) {
        self.add(Piece::IsMatch);
    }

    pub(crate) fn add_text(&mut self, field: Text, text: &str) {
        self.rows.contents.add(Contents::of_text(field));
        self.add(Piece::Text(field, text));
    }

    pub(crate) fn add_term(&mut self, class: Class, word: &str) {
        self.rows.contents.add(Contents::of_class(class));
        let place = match self.waiting.term_places.entry(
            [class.letter().encode_utf8(&mut [0; 4]), word]
                .into_iter()
                .collect(),
        ) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.waiting.terms.push(new.key().clone());
                *new.insert(self.waiting.terms.len() - 1)
            }
        };
        self.add(Piece::Term(place));
    }

    fn add(&mut self, piece: Piece) {
        let bytes = &mut self.waiting.partitions[self.partition.number()];
        *bytes = postcard::to_extend(&piece, std::mem::take(bytes))
            .expect("a piece is plain data, and a Vec grows");
    }

    /// About the most that the segment will take. What waits is in memory twice while it is written.
    pub(crate) fn memory(&self) -> usize {
        let waiting = self.waiting.partitions.iter().map(Vec::len).sum::<usize>()
            + 64 * self.waiting.terms.len();
        self.writer.mem_usage() + self.rows.memory() + 2 * waiting
    }

    pub(crate) fn finish(mut self) -> Result<SegmentMeta> {
        self.rows.finish()?;
        self.waiting.term_places = FxHashMap::default();
        (0..Partition::COUNT)
            .try_for_each(|partition| self.waiting.write(partition, &mut self.writer))?;
        drop(self.waiting);
        let documents = self.writer.max_doc();
        self.writer.finalize()?;
        Ok(self
            .segment
            .index()
            .new_segment_meta(self.segment.id(), documents))
    }
}
