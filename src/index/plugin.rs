//! Makes the file of rows a part of each segment, so that tantivy checks its sum and removes it with the rest.

use std::any::Any;

use tantivy::index::SegmentComponent;
use tantivy::indexer::DocIdMapping;
use tantivy::{PluginMergeContext, PluginWriter, PluginWriterContext, SegmentPlugin, TantivyError};

pub(super) const ROWS: &str = "rows";

pub(super) fn rows_file() -> SegmentComponent {
    SegmentComponent::Custom(ROWS.into())
}

/// It writes nothing itself: `RowWriter` has the rows before tantivy has their documents.
pub(super) struct RowsPlugin;

impl SegmentPlugin for RowsPlugin {
    fn extensions(&self) -> &[&str] {
        &[ROWS]
    }

    fn create_writer(&self, _: &PluginWriterContext) -> tantivy::Result<Box<dyn PluginWriter>> {
        Ok(Box::new(RowsPlugin))
    }

    fn merge(&self, _: PluginMergeContext) -> tantivy::Result<()> {
        Err(TantivyError::InvalidArgument("a merge would put one segment's zones after another's".into()))
    }
}

impl PluginWriter for RowsPlugin {
    fn serialize(self: Box<Self>, _: &tantivy::Segment, _: Option<&DocIdMapping>) -> tantivy::Result<()> {
        Ok(())
    }

    fn mem_usage(&self) -> usize {
        0
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
}
