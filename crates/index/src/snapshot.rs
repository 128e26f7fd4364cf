//! One published state of the index.

use pressbox_core::model::{Keyword, Kind, file_name};
use rustc_hash::FxHashSet;
use tantivy::{Index, IndexMeta, SegmentPlugin};

use super::plugin::RowsPlugin;
use super::schema::{Flag, Partition, Stamp};
use super::{Location, Segment};
use crate::error::{Error, Result};

/// A segment is compacted into a new one if it has at most this many times its groups.
const COMPACTED_AT: usize = 2;
/// A segment of this many documents is large enough, and is left alone, however few its groups.
const LARGE: u32 = 250_000;
/// The most groups that a small addition writes, which bounds its time.
const MOST_COMPACTED: usize = 2_000;

pub struct Snapshot {
    pub stamp: Stamp,
    pub segments: Vec<Segment>,
    index: Index,
    /// The stamp as it was written, with every path whole.
    published: Stamp,
}

fn stamp_of(metas: &IndexMeta) -> Option<Stamp> {
    serde_json::from_str(metas.payload.as_deref()?).ok()
}

impl Stamp {
    /// That of an index of any version, even one that does not open.
    pub fn at(location: &Location) -> Option<Stamp> {
        let metas = location
            .open()
            .ok()?
            .atomic_read("meta.json".as_ref())
            .ok()?;
        let metas: serde_json::Value = serde_json::from_slice(&metas).ok()?;
        serde_json::from_str(metas["payload"].as_str()?).ok()
    }
}

impl Snapshot {
    pub fn open(location: &Location) -> Result<Snapshot> {
        let index = Index::open(location.open()?).map_err(Error::damaged)?;
        let mut last_tried = None;
        loop {
            let metas = index.load_metas().map_err(Error::damaged)?;
            let stamp = stamp_of(&metas).ok_or(Error::Unusable("is not finished".into()))?;
            if metas.persisted_custom_extensions != RowsPlugin.extensions() {
                return Err(Error::Unusable(
                    "is from another version of pressbox".into(),
                ));
            }
            let state: Vec<_> = metas
                .segments
                .iter()
                .map(|meta| (meta.id(), meta.delete_opstamp()))
                .collect();
            match metas
                .segments
                .into_iter()
                .map(|meta| Segment::open(&index.segment(meta)))
                .collect()
            {
                Ok(segments) => {
                    return Ok(Snapshot {
                        published: stamp.clone(),
                        stamp,
                        segments,
                        index,
                    });
                }
                Err(error) if last_tried.as_ref() == Some(&state) => {
                    return Err(Error::damaged(error));
                }
                // A writer may have published, and removed these files, since the list was read.
                Err(_) => last_tried = Some(state),
            }
        }
    }

    /// From now on, gives each report's file by its name alone.
    pub fn hide_folders(&mut self) {
        self.segments
            .iter_mut()
            .for_each(|segment| segment.hides_folders = true);
        self.stamp
            .damaged
            .iter_mut()
            .for_each(|path| *path = file_name(path).into());
    }

    /// Whether a writer has published since this was opened.
    pub fn is_outdated(&self) -> bool {
        self.index
            .load_metas()
            .ok()
            .and_then(|metas| stamp_of(&metas))
            .as_ref()
            != Some(&self.published)
    }

    /// An error if any read of its segments has failed.
    pub fn intact(&self) -> Result<()> {
        self.segments.iter().try_for_each(Segment::intact)
    }

    /// The files whose checksums are wrong.
    pub fn damaged_files(&self) -> Result<Vec<String>> {
        let damaged = self.index.validate_checksum().map_err(Error::damaged)?;
        Ok(damaged
            .iter()
            .map(|path| path.display().to_string())
            .collect())
    }

    pub fn count_documents(&self) -> usize {
        self.segments.iter().map(Segment::size).sum::<u32>() as usize
    }

    pub fn is_without_matches(&self) -> bool {
        !self.segments.iter().any(Segment::has_matches)
    }

    pub fn count_matches(&self) -> usize {
        self.segments
            .iter()
            .map(|segment| segment.parents().len())
            .sum()
    }

    /// Whether any side has totals, or a stated score at half-time.
    pub fn has_box_scores(&self) -> bool {
        self.segments
            .iter()
            .any(|segment| segment.has_flag(Flag::BoxScore))
    }

    pub fn count(&self, partition: Partition) -> usize {
        self.segments
            .iter()
            .map(|segment| segment.alive_in(segment.partition(partition)).count())
            .sum()
    }

    /// The events that reports tell of. A goal that only a score proves has a row, but is no event.
    pub fn count_events(&self) -> usize {
        let rows: usize = Kind::ALL
            .iter()
            .map(|&kind| self.count(Partition::Events(kind)))
            .sum();
        let unlisted = |segment: &Segment| {
            let goals = segment.alive_in(segment.partition(Partition::Events(Kind::Goal)));
            goals
                .filter(|&doc| segment.event_facts(doc).is_unlisted())
                .count()
        };
        rows - self.segments.iter().map(unlisted).sum::<usize>()
    }

    /// The groups to write again so that no file keeps a word of a deleted document, once the `changed` ones are deleted.
    pub fn groups_to_purge(&self, changed: &FxHashSet<i64>) -> Vec<i64> {
        let of_segment = |segment: &Segment| {
            let groups = segment.groups();
            let is_affected =
                segment.reader.has_deletes() || groups.iter().any(|group| changed.contains(group));
            is_affected.then_some(groups)
        };
        self.segments
            .iter()
            .filter_map(of_segment)
            .flatten()
            .collect()
    }

    /// The groups to write again along with `incoming` new ones, which empties the segments that hold them. This
    /// stands in for merging: it keeps small segments few, and frees those that are mostly deleted.
    pub fn groups_to_compact(&self, incoming: usize) -> Vec<i64> {
        let (mostly_deleted, mut whole): (Vec<_>, Vec<_>) = self
            .segments
            .iter()
            .partition(|segment| segment.is_mostly_deleted());
        let mut compacted: Vec<i64> = mostly_deleted
            .into_iter()
            .flat_map(Segment::groups)
            .collect();
        whole.retain(|segment| segment.size() < LARGE);
        whole.sort_by_key(|segment| segment.count_groups());
        for segment in whole {
            let (size, so_far) = (segment.count_groups(), incoming + compacted.len());
            if size > so_far * COMPACTED_AT || size + so_far > MOST_COMPACTED.max(incoming * 8) {
                break;
            }
            compacted.extend(segment.groups());
        }
        compacted
    }
}
