//! Replaces the documents of matches, and publishes them all in one commit.

use std::sync::Arc;

use pressbox_core::article::Dossier;
use tantivy::index::SegmentId;
use tantivy::indexer::{IndexWriterOptions, NoMergePolicy};
use tantivy::query::{
    EmptyScorer, EnableScoring, Explanation, Query, Scorer, TermSetQuery, Weight,
};
use tantivy::{Index, IndexWriter, SegmentReader, Term};

use super::builder::SegmentBuilder;
use super::plugin::RowsPlugin;
use super::schema::{self, Stamp, TAG, Tag};
use super::{Location, documents};
use crate::error::Result;

/// How much memory one thread's segment may take before it is written out.
const SEGMENT_MEMORY: usize = 64 << 20;

pub struct Writer {
    writer: IndexWriter,
}

impl Writer {
    pub fn open(location: &Location) -> Result<Writer> {
        let mut index = Index::open(location.open()?)?;
        index.register_plugin(Arc::new(RowsPlugin));
        Self::over(index)
    }

    /// Starts an empty index in place of whatever is there.
    pub fn create(location: &Location) -> Result<Writer> {
        location.clear()?;
        let builder = Index::builder()
            .schema(schema::schema())
            .register_plugin(Arc::new(RowsPlugin));
        Self::over(builder.open_or_create(location.open()?)?)
    }

    fn over(index: Index) -> Result<Writer> {
        let writer = index.writer_with_options(
            IndexWriterOptions::builder()
                .num_worker_threads(1)
                .num_merge_threads(1)
                .build(),
        )?;
        // `Snapshot::groups_to_compact` stands in for merging.
        writer.set_merge_policy(Box::new(NoMergePolicy));
        Ok(Writer { writer })
    }

    pub fn delete_all(&self) -> Result<()> {
        self.writer.delete_all_documents()?;
        Ok(())
    }

    /// Deletes what earlier commits hold of these groups.
    pub fn delete(&self, groups: impl Iterator<Item = i64>) -> Result<()> {
        let terms = TermSetQuery::new(
            groups.map(|group| Term::from_field_u64(TAG, Tag::Group(group).number())),
        );
        let weight = terms
            .weight(EnableScoring::disabled_from_schema(&schema::schema()))?
            .into();
        self.writer.delete_query(Box::new(Committed {
            weight,
            segments: self.writer.index().searchable_segment_ids()?,
        }))?;
        Ok(())
    }

    pub fn for_thread(&self) -> ThreadWriter<'_> {
        ThreadWriter {
            writer: &self.writer,
            builder: None,
        }
    }

    pub fn commit(mut self, stamp: &Stamp) -> Result<()> {
        let mut commit = self.writer.prepare_commit()?;
        commit.set_payload(&serde_json::to_string(stamp).map_err(std::io::Error::other)?);
        commit.commit()?;
        Ok(self.writer.wait_merging_threads()?)
    }
}

/// One thread's way into the index. It writes segments itself, because tantivy's queue of documents holds
/// ten thousand batches, which is more memory than the whole run may take.
pub struct ThreadWriter<'a> {
    writer: &'a IndexWriter,
    builder: Option<SegmentBuilder>,
}

impl ThreadWriter<'_> {
    pub fn add(&mut self, dossier: &Dossier, group: i64) -> Result<()> {
        let builder = match &mut self.builder {
            Some(builder) => builder,
            none => none.insert(SegmentBuilder::new(self.writer.new_segment())?),
        };
        builder.enter(group);
        documents::add(dossier, builder)?;
        if builder.memory() > SEGMENT_MEMORY {
            self.flush()
        } else {
            Ok(())
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        let Some(builder) = self.builder.take() else {
            return Ok(());
        };
        Ok(self.writer.add_segment(builder.finish()?)?)
    }
}

/// A query over the segments of earlier commits alone. tantivy applies a deletion to every segment that is added
/// whole in the same commit, which would take the new documents with the old.
#[derive(Clone)]
struct Committed {
    weight: Arc<dyn Weight>,
    segments: Vec<SegmentId>,
}

impl std::fmt::Debug for Committed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.segments.fmt(f)
    }
}

impl Query for Committed {
    fn weight(&self, _: EnableScoring<'_>) -> tantivy::Result<Box<dyn Weight>> {
        Ok(Box::new(self.clone()))
    }
}

impl Weight for Committed {
    fn scorer(&self, reader: &SegmentReader, boost: f32) -> tantivy::Result<Box<dyn Scorer>> {
        if self.segments.contains(&reader.segment_id()) {
            self.weight.scorer(reader, boost)
        } else {
            Ok(Box::new(EmptyScorer))
        }
    }

    fn explain(&self, reader: &SegmentReader, doc: u32) -> tantivy::Result<Explanation> {
        self.weight.explain(reader, doc)
    }
}
