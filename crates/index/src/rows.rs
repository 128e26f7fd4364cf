//! pressbox's own files in each segment: a row of fixed width for each document, and the blobs that rows point to.
//!
//! ```text
//! labels | rows | one more word for each parent and side | where the rows start, where each partition does, and the contents
//! ```
//!
//! tantivy's fast fields would hold the same, but it chooses their codec, and for rows in partitions it chooses one that
//! reads a table as long as the segment before the first value.

use std::io::{self, Write};
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tantivy::HasLen;
use tantivy::directory::{FileSlice, OwnedBytes, TerminatingWrite, WritePtr};
use xxhash_rust::xxh3::xxh3_64;

use super::schema::{Class, Contents, Partition};

const WIDTH: usize = 20;
const FOOTER: usize = 8 * (3 + Partition::COUNT);

/// [`bits`](super::bits) says what `facts` and `link` hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub facts: u64,
    pub link: u64,
    /// An event's place in its match. For any other document, where its labels are.
    pub place: u32,
}

impl Row {
    fn to_bytes(self) -> [u8; WIDTH] {
        let mut bytes = [0; WIDTH];
        bytes[..16]
            .copy_from_slice(&(u128::from(self.link) << 64 | u128::from(self.facts)).to_le_bytes());
        bytes[16..].copy_from_slice(&self.place.to_le_bytes());
        bytes
    }

    #[inline]
    fn from_bytes(bytes: &[u8; WIDTH]) -> Row {
        let [words @ .., a, b, c, d] = *bytes;
        let words = u128::from_le_bytes(words);
        Row {
            facts: words as u64,
            link: (words >> 64) as u64,
            place: u32::from_le_bytes([a, b, c, d]),
        }
    }
}

/// A document's names in full, and where its blob is.
#[derive(Serialize)]
struct Labels<'l> {
    blob: Range<usize>,
    names: &'l [(Class, &'l str)],
}

/// The names in a document's labels that are still to be read.
pub(super) struct Names<'l> {
    rest: &'l [u8],
    pub count: usize,
}

#[inline]
fn varint(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0;
    for shift in (0..usize::BITS).step_by(7) {
        let &byte = bytes.split_off_first()?;
        number |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

impl<'l> Names<'l> {
    /// The next name of a class, if there is one. `None` if the labels are damaged.
    #[inline]
    pub(super) fn next_of(&mut self, class: Class) -> Option<Option<&'l str>> {
        while self.count > 0 {
            self.count -= 1;
            let (of, length) = (varint(&mut self.rest)?, varint(&mut self.rest)?);
            let name = self.rest.split_off(..length)?;
            if of == class as usize {
                return std::str::from_utf8(name).ok().map(Some);
            }
        }
        Some(None)
    }
}

pub(super) struct RowWriter {
    file: WritePtr,
    blobs: WritePtr,
    written: usize,
    labels: Vec<u8>,
    /// Where labels are, by their hash: a player's name is kept once, however many matches have it.
    known: FxHashMap<u64, u32>,
    partitions: [Vec<[u8; WIDTH]>; Partition::COUNT],
    more: Vec<[u8; 8]>,
    pub contents: Contents,
}

impl RowWriter {
    pub(crate) fn new(file: WritePtr, blobs: WritePtr) -> RowWriter {
        RowWriter {
            file,
            blobs,
            written: 0,
            labels: Vec::new(),
            known: FxHashMap::default(),
            partitions: Default::default(),
            more: Vec::new(),
            contents: Contents::default(),
        }
    }

    /// Keeps a document's names and blob, and returns its `place`.
    pub(crate) fn label(&mut self, names: &[(Class, &str)], blob: &[u8]) -> io::Result<u32> {
        names
            .iter()
            .for_each(|&(class, _)| self.contents.add(Contents::of_class(class)));
        let start = if blob.is_empty() { 0 } else { self.written };
        self.blobs.write_all(blob)?;
        self.written += blob.len();
        let (end, blob) = (self.labels.len(), start..start + blob.len());
        // Labels that point to a blob are like no others.
        let is_unique = !blob.is_empty();
        self.labels =
            postcard::to_extend(&Labels { blob, names }, std::mem::take(&mut self.labels))
                .map_err(io::Error::other)?;
        if is_unique {
            return Ok(end as u32);
        }
        let (earlier, labels) = self.labels.split_at(end);
        let place = self.known.entry(xxh3_64(labels)).or_insert(end as u32);
        match earlier[*place as usize..].starts_with(labels) {
            true => self.labels.truncate(end),
            false => *place = end as u32,
        }
        Ok(*place)
    }

    pub(crate) fn push(&mut self, partition: Partition, row: Row) {
        self.partitions[partition.number()].push(row.to_bytes());
        self.more
            .resize(self.count(Partition::Matches) as usize, [0; 8]);
    }

    /// Gives the latest parent or side its third word.
    pub(crate) fn set_more(&mut self, more: u64) {
        self.more
            .last_mut()
            .into_iter()
            .for_each(|word| *word = more.to_le_bytes());
    }

    pub(crate) fn count(&self, partition: Partition) -> u32 {
        self.partitions[partition.number()].len() as u32
    }

    pub(crate) fn memory(&self) -> usize {
        self.partitions
            .iter()
            .map(|rows| rows.len() * WIDTH)
            .sum::<usize>()
            + self.labels.len()
            + 24 * self.known.len()
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        let mut starts = vec![self.labels.len() as u64, 0];
        for rows in &self.partitions {
            starts.push(starts[starts.len() - 1] + rows.len() as u64);
        }
        let footer: Vec<_> = starts
            .into_iter()
            .chain([self.contents.0])
            .map(u64::to_le_bytes)
            .collect();
        let rows = self.partitions.iter().map(|rows| rows.as_flattened());
        let mut parts = [&self.labels[..]]
            .into_iter()
            .chain(rows)
            .chain([self.more.as_flattened(), footer.as_flattened()]);
        parts.try_for_each(|part| self.file.write_all(part))?;
        self.blobs.terminate()?;
        self.file.terminate()
    }
}

pub(super) struct Rows {
    blobs: FileSlice,
    labels: OwnedBytes,
    rows: OwnedBytes,
    more: OwnedBytes,
    partitions: [u32; Partition::COUNT + 1],
    pub contents: Contents,
}

impl Rows {
    pub(crate) fn open(file: FileSlice, blobs: FileSlice) -> io::Result<Rows> {
        let end = file
            .len()
            .checked_sub(FOOTER)
            .ok_or(io::ErrorKind::UnexpectedEof)?;
        let (body, footer) = file.read_bytes()?.split(end);
        let start = |number: usize| u64::from_le_bytes(footer.as_chunks().0[number]) as usize;
        let starts: [usize; Partition::COUNT + 1] =
            std::array::from_fn(|partition| start(1 + partition));
        let [rows, parents] =
            [starts[Partition::COUNT], starts[1]].map(|count| count as u32 as usize);
        if !starts.is_sorted() || end.checked_sub(start(0)) != Some(rows * WIDTH + parents * 8) {
            return Err(io::ErrorKind::InvalidData.into());
        }

        let (labels, rest) = body.split(start(0));
        let (rows, more) = rest.split(rows * WIDTH);
        Ok(Rows {
            blobs,
            labels,
            rows,
            more,
            partitions: starts.map(|start| start as u32),
            contents: Contents(start(2 + Partition::COUNT) as u64),
        })
    }

    /// `None` where a damaged row has pointed outside the segment.
    #[inline]
    pub(crate) fn get(&self, doc: u32) -> Option<Row> {
        self.rows
            .as_chunks()
            .0
            .get(doc as usize)
            .map(Row::from_bytes)
    }

    /// Partitions are checked on opening, so a part of one is all there.
    #[inline]
    pub(crate) fn stretch(&self, docs: Range<u32>) -> impl Iterator<Item = Row> {
        let rows = self
            .rows
            .as_chunks()
            .0
            .get(docs.start as usize..docs.end as usize);
        rows.unwrap_or_default().iter().map(Row::from_bytes)
    }

    #[inline]
    pub(crate) fn more(&self, doc: u32) -> Option<u64> {
        self.more
            .as_chunks()
            .0
            .get(doc as usize)
            .copied()
            .map(u64::from_le_bytes)
    }

    #[inline]
    pub(crate) fn partition(&self, partition: Partition) -> Range<u32> {
        self.partitions[partition.number()]..self.partitions[partition.number() + 1]
    }

    /// A document's labels, as postcard wrote them. They are read by hand, since its decoder takes ten times as long.
    #[inline]
    fn labels(&self, doc: u32) -> Option<(Range<usize>, Names<'_>)> {
        let mut rest = self.labels.get(self.get(doc)?.place as usize..)?;
        let blob = varint(&mut rest)?..varint(&mut rest)?;
        let count = varint(&mut rest)?;
        Some((blob, Names { rest, count }))
    }

    /// A document's names, or `None` if its labels are damaged.
    #[inline]
    pub(crate) fn names(&self, doc: u32) -> Option<Names<'_>> {
        self.labels(doc).map(|(_, names)| names)
    }

    pub(crate) fn blob(&self, doc: u32) -> io::Result<OwnedBytes> {
        let (range, _) = self.labels(doc).ok_or(io::ErrorKind::InvalidData)?;
        if range.start > range.end || range.end > self.blobs.len() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        // A file handle refuses to read nothing.
        if range.is_empty() {
            return Ok(OwnedBytes::empty());
        }
        self.blobs.read_bytes_slice(range)
    }
}
