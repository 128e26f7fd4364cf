//! A segment in the making. Documents come match by match, and wait here to be written zone by zone.

use std::io;

use serde::{Deserialize, Serialize};
use tantivy::indexer::{AddOperation, SegmentWriter};
use tantivy::{SegmentMeta, TantivyDocument};

use super::Zone;
use super::plugin::{BLOBS, ROWS, file};
use super::rows::{Row, RowWriter};
use super::schema::{TAG, TERM, TEXT, Tag};
use crate::error::Result;

/// A piece of a waiting document. Packed, these take a small part of the room of tantivy's own documents.
#[derive(Serialize, Deserialize)]
pub(super) enum Piece<'a> {
    /// Opens a document, of the group at this place.
    Start(usize),
    IsMatch,
    Term(&'a str),
    Text(&'a str),
}

pub(super) struct Draft {
    segment: tantivy::Segment,
    writer: SegmentWriter,
    pub rows: RowWriter,
    waiting: [Vec<u8>; Zone::COUNT],
    groups: Vec<i64>,
}

impl Draft {
    pub fn new(segment: tantivy::Segment) -> Result<Draft> {
        let open = |extension| segment.open_write(file(extension)).map_err(tantivy::TantivyError::from);
        Ok(Draft {
            rows: RowWriter::new(open(ROWS)?, open(BLOBS)?),
            // The budget only sizes the first table of terms, which grows as needed.
            writer: SegmentWriter::for_segment(4 << 20, segment.clone())?,
            segment,
            waiting: Default::default(),
            groups: Vec::new(),
        })
    }

    /// The documents that follow are of this group.
    pub fn enter(&mut self, group: i64) -> Result<()> {
        self.groups.push(group);
        // Heads come first, so they need not wait.
        write(std::mem::take(&mut self.waiting[Zone::Heads.number()]), &self.groups, &mut self.writer)
    }

    pub fn start(&mut self, zone: Zone, row: Row) {
        self.rows.push(zone, row);
        self.add(zone, Piece::Start(self.groups.len() - 1));
    }

    pub fn add(&mut self, zone: Zone, piece: Piece) {
        let bytes = &mut self.waiting[zone.number()];
        *bytes = postcard::to_extend(&piece, std::mem::take(bytes)).expect("a piece is plain data, and a Vec grows");
    }

    /// About the most that the segment will take. What waits is in memory twice while it is written.
    pub fn memory(&self) -> usize {
        self.writer.mem_usage() + self.rows.memory() + 2 * self.waiting.iter().map(Vec::len).sum::<usize>()
    }

    pub fn finish(mut self) -> Result<SegmentMeta> {
        self.rows.finish()?;
        for pieces in self.waiting {
            write(pieces, &self.groups, &mut self.writer)?;
        }
        let documents = self.writer.max_doc();
        self.writer.finalize()?;
        Ok(self.segment.index().new_segment_meta(self.segment.id(), documents))
    }
}

fn write(pieces: Vec<u8>, groups: &[i64], writer: &mut SegmentWriter) -> Result<()> {
    let (mut rest, mut document) = (&pieces[..], TantivyDocument::with_capacity(0));
    let mut finish = |document: TantivyDocument| match document.len() {
        0 => Ok(()),
        _ => writer.add_document(AddOperation { opstamp: 0, document }),
    };
    while !rest.is_empty() {
        let piece;
        (piece, rest) = postcard::take_from_bytes(rest).map_err(io::Error::other)?;
        match piece {
            Piece::Start(group) => {
                finish(std::mem::replace(&mut document, TantivyDocument::with_capacity(64)))?;
                document.add_u64(TAG, Tag::Group(groups[group]).number());
            }
            Piece::IsMatch => document.add_u64(TAG, Tag::Match.number()),
            Piece::Term(term) => document.add_text(TERM, term),
            Piece::Text(text) => document.add_text(TEXT, text),
        }
    }
    Ok(finish(document)?)
}
