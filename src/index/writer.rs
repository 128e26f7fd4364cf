//! Replaces blocks of documents, and publishes them all in one commit.

use std::sync::Arc;

use tantivy::index::SegmentId;
use tantivy::indexer::{AddOperation, IndexWriterOptions, LogMergePolicy, NoMergePolicy, SegmentWriter};
use tantivy::query::{EmptyScorer, EnableScoring, Explanation, Query, Scorer, TermSetQuery, Weight};
use tantivy::store::Compressor;
use tantivy::{Index, IndexSettings, IndexWriter, SegmentReader, Term};

use super::schema::{self, Stamp, TAG, TOKENIZER, Tag};
use super::{Location, documents};
use crate::error::Result;
use crate::reconcile::Dossier;

/// How much memory one thread's segment may take before it is written out.
const SEGMENT_MEMORY: usize = 60 << 20;
/// Merging larger segments would make some additions slow, and would save a search little.
const LARGEST_MERGED: usize = 100_000;

pub(crate) struct Writer {
    writer: IndexWriter,
}

impl Writer {
    pub fn open(location: &Location) -> Result<Writer> {
        Self::over(Index::open(location.open()?)?)
    }

    /// Starts an empty index in place of whatever is there.
    pub fn create(location: &Location) -> Result<Writer> {
        location.clear()?;
        // Blobs are compressed already; this is for the store's offsets, one for each document.
        let settings = IndexSettings {
            docstore_compression: Compressor::Lz4,
            docstore_compress_dedicated_thread: false,
            docstore_blocksize: 8 << 10,
            ..IndexSettings::default()
        };
        Self::over(Index::create(location.open()?, schema::schema(), settings)?)
    }

    fn over(index: Index) -> Result<Writer> {
        index.tokenizers().register(TOKENIZER, schema::analyzer());
        let writer = index
            .writer_with_options(IndexWriterOptions::builder().num_worker_threads(1).num_merge_threads(1).build())?;
        writer.set_merge_policy(Box::new(NoMergePolicy));
        Ok(Writer { writer })
    }

    pub fn delete_all(&self) -> Result<()> {
        self.writer.delete_all_documents()?;
        Ok(())
    }

    /// Deletes what earlier commits hold of these groups.
    pub fn delete(&self, groups: impl Iterator<Item = i64>) -> Result<()> {
        let terms = TermSetQuery::new(groups.map(|group| Term::from_field_u64(TAG, Tag::Group(group).number())));
        let weight = terms.weight(EnableScoring::disabled_from_schema(&schema::schema()))?.into();
        self.writer
            .delete_query(Box::new(Committed { weight, segments: self.writer.index().searchable_segment_ids()? }))?;
        Ok(())
    }

    pub fn feeder(&self) -> Feeder<'_> {
        Feeder { writer: &self.writer, open: None }
    }

    pub fn commit(mut self, stamp: &Stamp) -> Result<()> {
        let mut policy = LogMergePolicy::default();
        policy.set_min_num_segments(2);
        policy.set_max_docs_before_merge(LARGEST_MERGED);
        policy.set_level_log_size(2.0);
        policy.set_del_docs_ratio_before_merge(0.3);
        self.writer.set_merge_policy(Box::new(policy));
        let mut commit = self.writer.prepare_commit()?;
        commit.set_payload(&serde_json::to_string(stamp).map_err(std::io::Error::other)?);
        commit.commit()?;
        Ok(self.writer.wait_merging_threads()?)
    }
}

/// One thread's way into the index. It writes segments itself, because tantivy's queue of documents holds
/// ten thousand batches, which is more memory than the whole run may take.
pub(crate) struct Feeder<'a> {
    writer: &'a IndexWriter,
    open: Option<(tantivy::Segment, SegmentWriter)>,
}

impl Feeder<'_> {
    pub fn add(&mut self, dossier: &Dossier, group: i64) -> Result<()> {
        let (segment, mut writer) = match self.open.take() {
            Some(open) => open,
            None => {
                let segment = self.writer.new_segment();
                // The budget only sizes the first table of terms, which grows as needed.
                (segment.clone(), SegmentWriter::for_segment(4 << 20, segment)?)
            }
        };
        for document in documents::block(dossier, group)? {
            writer.add_document(AddOperation { opstamp: 0, document })?;
        }
        let is_full = writer.mem_usage() > SEGMENT_MEMORY;
        self.open = Some((segment, writer));
        if is_full { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        let Some((segment, writer)) = self.open.take() else { return Ok(()) };
        let documents = writer.max_doc();
        writer.finalize()?;
        Ok(self.writer.add_segment(self.writer.index().new_segment_meta(segment.id(), documents))?)
    }
}

/// A query over the segments of earlier commits alone. tantivy applies a deletion to every segment that is added
/// whole in the same commit, which would take the new blocks with the old.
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
