//! A segment in the making. Documents come match by match, and wait here to be written partition by partition.

use pressbox_core::names::fold;
use tantivy::directory::{TerminatingWrite, WritePtr};
use tantivy::fastfield::FastFieldsWriter;
use tantivy::fieldnorm::FieldNormsSerializer;
use tantivy::index::SegmentComponent;
use tantivy::postings::InvertedIndexSerializer;
use tantivy::schema::Field;
use tantivy::store::{Compressor, StoreWriter};
use tantivy::tokenizer::TokenizerManager;
use tantivy::{Segment, SegmentMeta, TantivyError};

use super::plugin::{BLOBS, ROWS, file};
use super::postings::{Place, Postings};
use super::rows::{Row, RowWriter};
use super::schema::{Class, Contents, Partition, TAG, TERM, Tag, Text};
use crate::error::Result;

pub(super) struct SegmentBuilder {
    segment: Segment,
    pub rows: RowWriter,
    /// By the number of the field.
    fields: Vec<Postings>,
    /// How many documents each partition has.
    sizes: [u32; Partition::COUNT],
    /// The number of the current group's tag.
    group: Option<u32>,
    /// The document that was started last.
    place: Place,
    /// Room to spell a term in.
    spelling: String,
}

fn create(segment: &Segment, component: SegmentComponent) -> tantivy::Result<WritePtr> {
    segment.open_write(component).map_err(TantivyError::from)
}

impl SegmentBuilder {
    pub(crate) fn new(segment: Segment) -> Result<SegmentBuilder> {
        let schema = segment.schema();
        Ok(SegmentBuilder {
            rows: RowWriter::new(
                create(&segment, file(ROWS))?,
                create(&segment, file(BLOBS))?,
            ),
            fields: schema.fields().map(|_| Postings::default()).collect(),
            sizes: [0; Partition::COUNT],
            segment,
            group: None,
            place: Place {
                partition: Partition::Matches,
                nth: 0,
            },
            spelling: String::new(),
        })
    }

    /// The documents that follow are of this group.
    pub(crate) fn enter(&mut self, group: i64) {
        self.group = self.fields[number(TAG)].number(&Tag::Group(group).number().to_be_bytes());
    }

    pub(crate) fn start(&mut self, partition: Partition, row: Row) {
        let size = &mut self.sizes[partition.number()];
        self.place = Place {
            partition,
            nth: *size,
        };
        *size += 1;
        self.rows.push(partition, row);
        self.fields[number(TAG)].add_numbered(self.place, self.group);
    }

    pub(crate) fn mark_as_match(&mut self) {
        self.fields[number(TAG)].add_term(self.place, &Tag::Match.number().to_be_bytes());
    }

    pub(crate) fn add_text(&mut self, field: Text, text: &str) {
        self.rows.contents.add(Contents::of_text(field));
        self.fields[number(field.field())].add_text(self.place, text);
    }

    pub(crate) fn add_term(&mut self, class: Class, word: &str) {
        self.spell(class, word);
        self.fields[number(TERM)].add_term(self.place, self.spelling.as_bytes());
    }

    /// Adds each folded word of a name.
    pub(crate) fn add_words(&mut self, class: Class, name: &str) {
        self.spell(class, name);
        let term = |word: &str| format!("{}{word}", class.letter());
        self.fields[number(TERM)].add_spelling(self.place, &self.spelling, || {
            fold(name).split(' ').map(term).collect()
        });
    }

    /// Adds a description, folded, as one term. No class has both descriptions and names.
    pub(crate) fn add_description(&mut self, class: Class, words: &str) {
        self.spell(class, words);
        self.fields[number(TERM)].add_spelling(self.place, &self.spelling, || {
            vec![format!("{}{}", class.letter(), fold(words))]
        });
    }

    fn spell(&mut self, class: Class, words: &str) {
        self.rows.contents.add(Contents::of_class(class));
        self.spelling.clear();
        self.spelling.push(class.letter());
        self.spelling.push_str(words);
    }

    /// About the most that the segment will take. Its fields are written one at a time.
    pub(crate) fn memory(&self) -> usize {
        let held: usize = self.fields.iter().map(Postings::memory).sum();
        let to_write = self.fields.iter().map(Postings::memory_to_write).max();
        held + self.rows.memory().max(to_write.unwrap_or_default())
    }

    pub(crate) fn finish(self) -> Result<SegmentMeta> {
        self.rows.finish()?;
        let mut documents = 0;
        let starts = self.sizes.map(|size| {
            documents += size;
            documents - size
        });
        let mut out = InvertedIndexSerializer::open(&self.segment)?;
        for ((field, entry), postings) in self.segment.schema().fields().zip(self.fields) {
            let record = entry.field_type().index_record_option();
            postings.write((field, record.unwrap_or_default()), &starts, &mut out)?;
        }
        out.close()?;
        write_unused_files(&self.segment)?;
        let index = self.segment.index();
        Ok(index.new_segment_meta(self.segment.id(), documents))
    }
}

fn number(field: Field) -> usize {
    field.field_id() as usize
}

/// No field is stored, fast or scored, but tantivy opens no segment without the files for them.
fn write_unused_files(segment: &Segment) -> tantivy::Result<()> {
    FieldNormsSerializer::from_write(create(segment, SegmentComponent::FieldNorms)?)?.close()?;
    let store = create(segment, SegmentComponent::Store)?;
    StoreWriter::new(store, Compressor::None, 0, false)?.close()?;
    let mut fast = create(segment, SegmentComponent::FastFields)?;
    FastFieldsWriter::from_schema_and_tokenizer_manager(
        &segment.schema(),
        TokenizerManager::new(),
    )?
    .serialize(&mut fast, None)?;
    Ok(fast.terminate()?)
}
