//! A match's words as documents: its reports' sentences, and its lines of commentary.

use std::io;

use pressbox_core::article::{Article, Attribution};
use pressbox_core::model::{Event, Kind, Match, Section};
use pressbox_core::names::hash;

use super::bits::{line, passage};
use super::blob;
use super::documents::Block;
use super::schema::{Class, Partition, Text};
use super::text::speaker_term;

pub(super) fn add_passages(
    block: &mut Block,
    (article, voices): &(Article, Vec<Attribution>),
    report: usize,
) -> io::Result<()> {
    for (place, (sentence, voice)) in article.sentences.iter().zip(voices).enumerate() {
        let facts = passage::SENTENCE.put(place as u64)
            | passage::REPORT.put(report as u64)
            | passage::KIND.put_option(Some(sentence.kind as u8))
            | passage::WORDS.put(sentence.text.split_ascii_whitespace().count() as u64);
        let link = passage::WORDING.put(hash(&pressbox_core::names::fold(&sentence.text)) >> 32);
        let blob = if place == 0 {
            blob::pack_prose(article)?
        } else {
            Vec::new()
        };
        let speaker = voice.speaker.as_deref().map(|name| (Class::Speaker, name));
        block.start_labelled(Partition::Passages, facts, link, speaker.as_slice(), &blob)?;
        if let Some(name) = &voice.speaker {
            block.builder.add_term(Class::Speaker, &speaker_term(name));
        }
        block.builder.add_text(Text::Sentence, &sentence.text);
        for implied in [
            voice.subject.as_deref(),
            voice.speaker.as_deref(),
            voice.is_speech.then_some("said"),
        ]
        .into_iter()
        .flatten()
        {
            block.builder.add_text(Text::Implied, implied);
        }
    }
    Ok(())
}

/// Gives the event that was started last its quotes. One document has one line at most, so that lines can be counted.
pub(super) fn add_quotes(block: &mut Block, event: &Event, game: &Match) {
    let nth = block.builder.rows.count(Partition::Events(event.kind)) - 1;
    // These lines are found as sentences, or with the foul that they tell of.
    let is_foul = |other: &Event| {
        other.kind == Kind::Foul && other.evidence.first() == event.evidence.first()
    };
    let is_elsewhere = event.kind == Kind::Other
        || event.kind == Kind::PenaltyAwarded && game.events.iter().any(is_foul);
    for evidence in &event.evidence {
        if evidence.section == Section::Prose
            || evidence.section == Section::Commentary && is_elsewhere
        {
            block.builder.add_text(Text::Cited, &evidence.quote);
        }
    }
    let mut is_first = true;
    for (place, evidence) in event.evidence.iter().enumerate().filter(|_| !is_elsewhere) {
        let is_new = event.evidence[..place]
            .iter()
            .all(|earlier| earlier.quote != evidence.quote);
        if evidence.section == Section::Commentary && is_new {
            if !std::mem::take(&mut is_first) {
                let facts = line::KIND.put_option(Some(event.kind as u8)) | line::EVENT.put(nth);
                block.start(Partition::Lines, facts, 0, place as u32);
            }
            block.builder.add_text(Text::Line, &evidence.quote);
        }
    }
}

pub(super) fn add_remarks(block: &mut Block, game: &Match) {
    for (place, remark) in (0..).zip(&game.remarks) {
        block.start(Partition::Lines, 0, 0, place);
        block.builder.add_text(Text::Line, &remark.quote);
    }
}
