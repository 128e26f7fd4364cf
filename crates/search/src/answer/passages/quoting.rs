//! The words of a passage: a line of commentary, or a sentence with those around it.

use std::cmp::Reverse;
use std::sync::Arc;

use pressbox_core::article::SentenceKind;
use pressbox_core::plan::Filter;
use pressbox_index::{Class, Partition, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Address;
use crate::answer::Passage;
use crate::engine::{Engine, Row};
use crate::error::Result;

const LONGEST_QUOTE: usize = 900;

/// A passage that is still to be opened.
#[derive(Clone, Copy, Debug)]
pub(in crate::answer) struct Excerpt {
    address: Address,
    /// For a sentence, whether the one before and the one after may come with it.
    around: Option<[bool; 2]>,
    is_loose: bool,
    /// The report to cite, if not the one that the words are kept with.
    copy: Option<u32>,
}

/// Quotes passages in turn, and no sentence twice.
pub(super) struct Quoter<'e, 'a> {
    engine: &'e Engine<'a>,
    /// The sentences that have been shown, or will be by themselves.
    taken: FxHashSet<Address>,
    copies: FxHashMap<Address, u32>,
}

impl<'e, 'a> Quoter<'e, 'a> {
    pub(super) fn new(
        engine: &'e Engine<'a>,
        taken: FxHashSet<Address>,
        copies: FxHashMap<Address, u32>,
    ) -> Quoter<'e, 'a> {
        Quoter {
            engine,
            taken,
            copies,
        }
    }

    pub(super) fn has_shown(&self, address: Address) -> bool {
        self.taken.contains(&address)
    }

    /// Claims a passage and its neighbours, so that no later passage repeats them. That goes for a
    /// passage of an earlier page too, which is not shown.
    pub(super) fn take(&mut self, (segment, doc): Address) -> Excerpt {
        let index = &self.engine.snapshot.segments[usize::from(segment)];
        let around = index
            .partition(Partition::Passages)
            .contains(&doc)
            .then(|| {
                let own = index.of_match(index.parent_of(doc), Partition::Passages);
                self.taken.insert((segment, doc));
                [doc - 1, doc + 1]
                    .map(|near| own.contains(&near) && self.taken.insert((segment, near)))
            });
        Excerpt {
            address: (segment, doc),
            around,
            is_loose: false,
            copy: self.copies.get(&(segment, doc)).copied(),
        }
    }

    pub(super) fn take_loose(&mut self, address: Address) -> Excerpt {
        Excerpt {
            is_loose: true,
            ..self.take(address)
        }
    }
}

impl Engine<'_> {
    pub(in crate::answer) fn quote(&self, excerpts: &[Excerpt]) -> Result<Vec<Passage>> {
        // Lines of one match are opened together.
        let are_together = |a: &Excerpt, b: &Excerpt| {
            a.around.or(b.around).is_none()
                && self.parent_of(a.address) == self.parent_of(b.address)
        };
        let mut passages = Vec::with_capacity(excerpts.len());
        for run in excerpts.chunk_by(are_together) {
            match run[0].around {
                Some(around) => passages.push(self.sentence(run[0].address, around)?),
                None => passages.extend(self.lines(run)?),
            }
        }
        for (passage, excerpt) in passages.iter_mut().zip(excerpts) {
            passage.is_loose = excerpt.is_loose;
            if let Some(copy) = excerpt.copy {
                passage.origin =
                    self.snapshot.segments[usize::from(excerpt.address.0)].origin(copy)?;
            }
        }
        Ok(passages)
    }

    fn lines(&self, of_match: &[Excerpt]) -> Result<impl Iterator<Item = Passage> + use<>> {
        let (segment, parent) = self.parent_of(of_match[0].address);
        let docs: Vec<u32> = of_match.iter().map(|line| line.address.1).collect();
        let (game, lines) = self.snapshot.segments[usize::from(segment)].lines(parent, &docs)?;
        let game = Arc::new(game);
        Ok(lines.into_iter().map(move |(origin, quote)| Passage {
            origin,
            found: 0..quote.len(),
            quote,
            game: Some(game.clone()),
            speaker: None,
            is_loose: false,
        }))
    }

    /// A sentence, with the one before and the one after where `around` allows and the text runs on.
    fn sentence(&self, address: Address, around: [bool; 2]) -> Result<Passage> {
        let (index, parent) = (
            &self.snapshot.segments[usize::from(address.0)],
            self.parent_of(address),
        );
        let (article, place) = index.article(address.1)?;
        let (sentences, speaker) = (
            &article.sentences,
            index.names(Class::Speaker, address.1).pop(),
        );
        let mut quote = sentences[place].text.clone();
        let mut start = 0;
        let fits = |quote: &str, at: usize, doc: u32| {
            // Neither another's words nor the reporter's may pass for the speaker's.
            let is_other = speaker.is_some() && index.names(Class::Speaker, doc).pop() != speaker;
            let is_body = [at, place]
                .iter()
                .all(|&at| sentences[at].kind == SentenceKind::Body);
            is_body && !is_other && quote.len() + sentences[at].text.len() < LONGEST_QUOTE
        };
        if around[1]
            && sentences.get(place + 1).is_some_and(|next| next.runs_on)
            && fits(&quote, place + 1, address.1 + 1)
        {
            quote = format!("{quote} {}", sentences[place + 1].text);
        }
        if around[0]
            && place > 0
            && sentences[place].runs_on
            && fits(&quote, place - 1, address.1 - 1)
        {
            quote = format!("{} {quote}", sentences[place - 1].text);
            start = sentences[place - 1].text.len() + 1;
        }
        let game = self
            .is_match(parent)
            .then(|| index.excerpt(parent.1, &[]))
            .transpose()?;
        Ok(Passage {
            found: start..start + sentences[place].text.len(),
            origin: article.origin,
            quote,
            game: game.map(|(game, _)| game.into()),
            speaker: speaker.map(String::from),
            is_loose: false,
        })
    }

    /// The newest sentences that name a player, one from each of that player's matches.
    pub(in crate::answer) fn latest_passages(
        &self,
        name: &str,
        appearances: &[Row],
    ) -> Result<Vec<Passage>> {
        let matches: FxHashSet<Address> = appearances.iter().map(|row| row.block()).collect();
        let is_body = |(segment, doc): Address| {
            self.snapshot.segments[usize::from(segment)]
                .passage_facts(doc)
                .kind()
                == Some(SentenceKind::Body)
        };
        let naming = self
            .addresses(
                Text::Sentence,
                &Filter::word(name.rsplit(' ').next().unwrap_or(name)),
            )
            .into_iter()
            .flatten();
        let mut found: Vec<Address> = naming
            .filter(|&address| is_body(address) && matches.contains(&self.parent_of(address)))
            .collect();
        found.dedup_by_key(|address| self.parent_of(*address));
        found.sort_by_cached_key(|&address| Reverse(self.date_order(self.parent_of(address))));
        found
            .into_iter()
            .take(3)
            .map(|address| self.sentence(address, [false, false]))
            .collect()
    }
}
