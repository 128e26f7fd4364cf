//! A search of the text: the sentences and lines that have the words, and then looser matches.

mod quoting;
mod ranking;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pressbox_core::article::SentenceKind;
use pressbox_core::model::Side;
use pressbox_core::plan::{Field, Filter, Layout, Level, Output, Plan, Ranking, Sort, Words};
use pressbox_index::{Partition, Text};
use pressbox_query::{Lexicon, synonyms};
pub(super) use quoting::Excerpt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pending::HELD;
use super::writing::{LeftOut, Sieve, is_of_writing, is_words};
use super::{Answer, Note, Notes, Page, Shape, wording};
use crate::engine::{Engine, Predicate, Row, Truth, respellings};
use crate::error::Result;

/// Past this many, looser matches are more noise than help.
const MOST_LOOSE: usize = 20;
/// A looser match that scores less than this share of the best is not listed.
const WORTH_LISTING: f32 = 0.5;
/// A sentence this long is a copy wherever else it stands. A shorter one is only in its own match.
const UNMISTAKABLE: u32 = 8;

/// A segment, and a document in it.
pub(super) type Address = (u16, u32);

pub(super) const NO_SEARCH: &str =
    "A search needs a word to look for, and OR joins words only with other words.";

/// What a search of the text found.
#[derive(Default)]
struct Hits {
    /// Those with all the words, best first.
    sentences: Vec<Address>,
    lines: Vec<Address>,
    /// Sentences that lack a word or a clue, best first.
    loose: Vec<Address>,
    /// `sentences` with their copies.
    exact: FxHashSet<Address>,
    /// The copy to cite, for a passage whose first report is not one that was asked for.
    copies: FxHashMap<Address, u32>,
}

impl Hits {
    fn total(&self) -> usize {
        self.sentences.len() + self.lines.len()
    }
}

/// Tries matches against a filter, each once.
struct MatchFilter<'e, 'a> {
    engine: &'e Engine<'a>,
    predicate: Predicate,
    tried: FxHashMap<Address, bool>,
}

impl<'e, 'a> MatchFilter<'e, 'a> {
    fn new(engine: &'e Engine<'a>, filter: &Filter) -> MatchFilter<'e, 'a> {
        MatchFilter {
            engine,
            predicate: match filter.level() {
                Level::Match | Level::Side => engine.compile(filter),
                _ => engine.compile_scope(filter),
            },
            tried: FxHashMap::default(),
        }
    }

    /// Whether the match passes, seen from either side.
    fn passes(&mut self, parent: Address) -> bool {
        let fits = |side| {
            let mut gap = None;
            let truth = self
                .engine
                .evaluate(&self.predicate, Row::of_side(parent, side), &mut gap);
            truth.is_shown() || truth == Truth::Maybe && gap.is_none()
        };
        self.predicate.passes_all()
            || *self
                .tried
                .entry(parent)
                .or_insert_with(|| self.engine.is_match(parent) && Side::BOTH.into_iter().any(fits))
    }
}

/// The words as a sentence gives them: `"pizza" without "Ranieri"`.
fn in_words(filter: &Filter) -> String {
    let of = |is_wanted: bool, field: Field| {
        let parts = filter.parts().iter().filter(|part| {
            matches!(part, Filter::Not(_)) != is_wanted && part.fields().contains(&field)
        });
        let choices = |part: &Filter| {
            let leaves = part.leaves().into_iter().filter_map(|leaf| match leaf {
                Filter::Words(_, words) if field == Field::Speaker => Some(words.text().to_owned()),
                Filter::Words(_, words @ Words::Phrase { .. }) => Some(words.to_string()),
                Filter::Words(_, words) => Some(format!("\"{words}\"")),
                _ => None,
            });
            leaves.collect::<Vec<_>>().join(" or ")
        };
        wording::list(&parts.map(choices).collect::<Vec<_>>())
    };
    let parts = [
        ("spoken by", of(true, Field::Speaker)),
        ("not spoken by", of(false, Field::Speaker)),
        ("with", of(true, Field::Text)),
        ("without", of(false, Field::Text)),
    ];
    let said: Vec<String> = parts
        .into_iter()
        .filter(|(_, words)| !words.is_empty())
        .map(|(link, words)| format!("{link} {words}"))
        .collect();
    said.join(" ")
}

impl Engine<'_> {
    #[inline]
    fn parent_of(&self, (segment, doc): Address) -> Address {
        (
            segment,
            self.snapshot.segments[usize::from(segment)].parent_of(doc),
        )
    }

    pub(super) fn is_match(&self, (segment, parent): Address) -> bool {
        self.snapshot.segments[usize::from(segment)]
            .match_facts(parent)
            .is_match()
    }

    pub(super) fn addresses(
        &self,
        text: Text,
        filter: &Filter,
    ) -> Option<impl Iterator<Item = Address> + use<>> {
        let found = (0..).zip(self.texts_passing(text, filter)?);
        Some(found.flat_map(|(segment, docs)| docs.into_iter().map(move |doc| (segment, doc))))
    }

    /// Orders matches by date, and never by their place in the index, which an addition changes.
    fn date_order(&self, (segment, parent): Address) -> (u64, u64) {
        let index = &self.snapshot.segments[usize::from(segment)];
        match self.is_match((segment, parent)) {
            true => index.match_order(parent),
            false => (
                0,
                index
                    .passage_facts(index.of_match(parent, Partition::Passages).start)
                    .wording()
                    .into(),
            ),
        }
    }

    /// Equal for the copies of a sentence.
    pub(super) fn copy_key(&self, address: Address) -> (u32, Option<Address>) {
        let facts = self.snapshot.segments[usize::from(address.0)].passage_facts(address.1);
        let place = match facts.kind() {
            Some(SentenceKind::Line) => Some(address),
            _ => (facts.words() < UNMISTAKABLE).then(|| self.parent_of(address)),
        };
        (facts.wording(), place)
    }

    pub(super) fn passages(&self, plan: &mut Plan, page: Page) -> Result<Answer> {
        let mut notes = self.respell_text(&mut plan.rows.filter);
        let Output::Passages(ranking) = &plan.output else {
            return Ok(Answer::new(
                Shape::Declined,
                "That is no search of the text.",
            ));
        };
        let words = plan.rows.filter.keeping(is_words);
        let others = plan.rows.filter.keeping(|part| !is_words(part));
        let scope = others.keeping(|part| !is_of_writing(part));
        if let Some(field) = scope
            .fields()
            .iter()
            .find(|field| field.level() == Level::Event)
        {
            let reason = format!(
                "A passage has no `{field}`. For the events whose quotes have a word, write text:WORD beside it."
            );
            return Ok(Answer::new(Shape::Declined, reason));
        }
        let Some(mut hits) = self.hits(&words, &scope, ranking) else {
            return Ok(Answer::new(Shape::Declined, NO_SEARCH));
        };
        notes.extend(
            self.sift(&mut hits, &others.keeping(is_of_writing))
                .notes("passage"),
        );
        self.drop_copies(&mut hits);
        let all = Filter::and([others].into_iter().chain(ranking.prefer.iter().cloned()));
        let asked = format!(" {}", in_words(&words)).trim_end().to_owned()
            + &self.conditions_on_writing(&all, &mut notes);
        // Only sentences are ranked, and only by words. Anything else goes by date.
        let order = match ranking.sort {
            Sort::Best if hits.sentences.is_empty() || words == Filter::ALL => Sort::Newest,
            sort => sort,
        };
        let mut answer = Answer {
            notes,
            total: hits.total(),
            ..Answer::new(Shape::Passages, "")
        };
        self.quote_page(&mut answer, hits, order, page)?;
        answer.text = match (answer.total, answer.loose) {
            (0, 0) => format!("No passage{asked}; try fewer or other words."),
            (0, _) => format!("No passage{asked}; these are the nearest."),
            (1, _) => format!("1 passage{asked}."),
            (total, _) => format!(
                "{}{asked}, {order} first.",
                wording::counted(total as i64, "passage")
            ),
        };
        Ok(answer)
    }

    /// Leaves the hits whose reports and speakers pass a filter, and counts those that only might.
    fn sift(&self, hits: &mut Hits, filter: &Filter) -> LeftOut {
        let mut left_out = LeftOut::default();
        if *filter == Filter::ALL {
            return left_out;
        }
        let sieve = Sieve::new(self, filter, &[]);
        let mut judge = |address: Address| {
            let mut places = sieve.places_of_passage(address);
            let own = places.first().map(|place| place.report);
            let verdict = sieve.sift(&mut places);
            let copy = places.first().map(|place| place.report);
            hits.copies
                .extend(copy.filter(|_| copy != own).map(|copy| (address, copy)));
            verdict
        };
        // A sentence is left out only if every copy of it is.
        let mut best = FxHashMap::default();
        hits.sentences.retain(|&address| {
            let verdict = judge(address);
            let known = best.entry(self.copy_key(address)).or_insert(verdict);
            *known = verdict.max(*known);
            verdict.0.is_shown()
        });
        best.into_values().for_each(|verdict| left_out.add(verdict));
        hits.lines.retain(|&address| {
            let verdict = judge(address);
            left_out.add(verdict);
            verdict.0.is_shown()
        });
        hits.loose.retain(|&address| judge(address).0.is_shown());
        left_out
    }

    fn drop_copies(&self, hits: &mut Hits) {
        let mut seen = FxHashSet::default();
        for sentences in [&mut hits.sentences, &mut hits.loose] {
            sentences.retain(|&address| seen.insert(self.copy_key(address)));
        }
    }

    /// With no words, every sentence is a hit. `None` if there are words, and none of them is wanted.
    fn hits(&self, words: &Filter, scope: &Filter, ranking: &Ranking) -> Option<Hits> {
        let mut within = MatchFilter::new(self, scope);
        let mut preferred: Vec<MatchFilter> = ranking
            .prefer
            .iter()
            .map(|filter| MatchFilter::new(self, filter))
            .collect();
        let is_unrestricted = ranking.prefer.is_empty() && *scope == Filter::ALL;
        let mut is_meant = |&address: &Address| {
            is_unrestricted || {
                let parent = self.parent_of(address);
                within.passes(parent) && preferred.iter_mut().all(|matches| matches.passes(parent))
            }
        };
        if *words == Filter::ALL {
            let sentences: Vec<Address> = self.all_sentences().filter(&mut is_meant).collect();
            return Some(Hits {
                exact: sentences.iter().copied().collect(),
                sentences,
                ..Hits::default()
            });
        }
        let sentences = self.addresses(Text::Sentence, words)?;
        let exact: FxHashSet<Address> = sentences.filter(&mut is_meant).collect();
        let mut lines = Vec::new();
        for (segment, docs) in (0..).zip(self.texts_passing(Text::Line, words)?) {
            lines.extend(docs.into_iter().map(|doc| (segment, doc)));
        }
        if !is_unrestricted {
            lines.retain(&mut is_meant);
        }

        let ranked = self.rank(words, &mut within, &mut preferred);
        let least = ranked.first().map_or(0.0, |(best, _)| best * WORTH_LISTING);
        let (sentences, loose): (Vec<_>, Vec<_>) = ranked
            .into_iter()
            .partition(|(_, address)| exact.contains(address));
        let takes_loose = ranking.sort == Sort::Best && ranking.layout == Layout::Quotes;
        let loose = loose
            .into_iter()
            .filter(|&(score, _)| takes_loose && score >= least);
        Some(Hits {
            sentences: sentences.into_iter().map(|(_, address)| address).collect(),
            loose: loose.map(|(_, address)| address).collect(),
            lines,
            exact,
            copies: FxHashMap::default(),
        })
    }

    /// Gives the answer its page of the hits, and counts the looser ones that follow them.
    fn quote_page(&self, answer: &mut Answer, hits: Hits, sort: Sort, page: Page) -> Result<()> {
        let total = hits.total();
        let (mut shown, dated) = match sort {
            Sort::Best => (hits.sentences, Vec::new()),
            _ => (Vec::new(), hits.sentences),
        };
        let room = page.end().saturating_sub(shown.len());
        shown.extend(self.in_date_order(dated.into_iter().chain(hits.lines), sort, room));

        let mut quoter = quoting::Quoter::new(self, hits.exact, hits.copies);
        let so_far = shown.into_iter().take(page.end());
        let mut excerpts: Vec<Excerpt> = so_far.map(|address| quoter.take(address)).collect();
        for address in hits.loose.into_iter().filter(|_| total < page.end()) {
            if answer.loose < MOST_LOOSE && !quoter.has_shown(address) {
                excerpts.push(quoter.take_loose(address));
                answer.loose += 1;
            }
        }
        excerpts.truncate(page.end());
        excerpts.drain(..page.skip.min(excerpts.len()));
        answer.pending.passages = excerpts.split_off(excerpts.len().min(HELD));
        answer.passages = self.quote(&excerpts)?;
        Ok(())
    }

    /// The first `count` of some passages, newest first unless the oldest are asked for.
    fn in_date_order(
        &self,
        passages: impl Iterator<Item = Address>,
        sort: Sort,
        count: usize,
    ) -> Vec<Address> {
        // The last of the first so far is on top.
        let (mut first, mut last_match) = (BinaryHeap::<(_, _, Address)>::new(), None);
        for address in passages {
            let parent = self.parent_of(address);
            let order = match last_match {
                Some((same, order)) if same == parent => order,
                _ => match self.date_order(parent) {
                    // An undated match comes last either way.
                    (day @ 1.., id) if sort == Sort::Oldest => Reverse((u64::MAX - day, id)),
                    order => Reverse(order),
                },
            };
            last_match = Some((parent, order));
            if first.len() < count || first.peek().is_some_and(|&(last, ..)| order <= last) {
                let place =
                    self.snapshot.segments[usize::from(address.0)].place_in_match(address.1);
                first.push((order, place, address));
                if first.len() > count {
                    first.pop();
                }
            }
        }
        first
            .into_sorted_vec()
            .into_iter()
            .map(|(.., address)| address)
            .collect()
    }

    /// The other words of the reports that a word may be a slip for, likeliest first.
    fn near_spellings(&self, word: &str) -> Vec<String> {
        let near = respellings(&pressbox_core::names::fold(word), |start, visit| {
            for segment in &self.snapshot.segments {
                [Text::Sentence, Text::Line]
                    .into_iter()
                    .for_each(|text| segment.each_word(text, start, visit));
            }
        });
        near.into_iter()
            .filter(|(slips, _)| *slips > 0)
            .map(|(_, near)| near)
            .collect()
    }

    /// Corrects the words that no report uses.
    pub(super) fn respell_text(&self, filter: &mut Filter) -> Notes {
        let mut notes = Notes::default();
        for part in filter.clone().parts() {
            let Filter::Words(Field::Text, Words::Stem(word)) = part else {
                continue;
            };
            if word.contains('-') || self.in_text(word) || !synonyms(word).is_empty() {
                continue;
            }
            match self.near_spellings(word).first() {
                Some(near) => {
                    notes.push(Note::Respelt {
                        typed: word.clone(),
                        meant: near.clone(),
                    });
                    *filter = filter.replacing(part, &Filter::word(near));
                }
                None => notes.push(Note::UnknownWord(word.clone())),
            }
        }
        notes
    }
}
