//! Finds the sentence that someone half remembers: first the right match, then BM25 within it.

use rustc_hash::{FxHashMap, FxHashSet};
use tantivy::fieldnorm::FieldNormReader;
use tantivy::query::Bm25Weight;

use super::{Address, Sieve};
use crate::engine::Engine;
use crate::extract::SentenceKind;
use crate::index::{Class, Text, Zone};
use crate::plan::{Field, Filter, Words};
use crate::query::synonyms;

fn w(name: &str, usual: f32) -> f32 {
    std::env::var(name)
        .ok()
        .and_then(|v| v.parse().ok())
        .unwrap_or(usual)
}

const USUAL_WORDS: u32 = 24;

/// A word of the query, with what it is worth in each sentence that has it or its like.
struct Wanted {
    rarity: f32,
    sentences: FxHashMap<Address, f32>,
    /// What it is worth to each match whose reports have it.
    matches: FxHashMap<Address, f32>,
}

impl Engine<'_> {
    fn wanted(&self, part: &Filter, all: usize) -> Wanted {
        let found = |text, filter: &Filter| self.addresses(text, filter).into_iter().flatten();
        let rarity = |count: usize| {
            Bm25Weight::for_one_term_without_explain(
                count.min(all) as u64,
                all as u64,
                USUAL_WORDS as f32,
            )
            .score(USUAL_WORDS as u8, 1)
        };
        let mut sentences: FxHashMap<Address, f32> = found(Text::Sentence, part)
            .map(|address| (address, 1.0))
            .collect();
        let own = sentences.len();
        let mut add = |addresses: Vec<Address>, worth: f32| {
            for address in addresses {
                let known = sentences.entry(address).or_default();
                *known = known.max(worth);
            }
        };
        match part {
            Filter::Words(Field::Text, Words::Stem(word)) => {
                add(found(Text::Implied, part).collect(), w("IMPLIED", 0.9));
                for other in synonyms(word) {
                    let alike: Vec<Address> = found(Text::Sentence, &Filter::word(other)).collect();
                    // A common word is weak evidence of a rare one.
                    let worth = w("SYN", 0.75)
                        * (rarity(alike.len()) / rarity(own.max(20)))
                            .min(1.0)
                            .powf(w("SYNPOW", 1.0));
                    add(alike, worth);
                }
            }
            Filter::Words(Field::Speaker, name) => add(
                found(
                    Text::Sentence,
                    &Filter::word(name.text().rsplit(' ').next().unwrap_or_default()),
                )
                .collect(),
                w("NAMED", 0.6),
            ),
            _ => {}
        }
        let mut matches: FxHashMap<Address, (f32, f32)> = FxHashMap::default();
        for (&address, &worth) in &sentences {
            let (best, count) = matches.entry(self.head_of(address)).or_default();
            (*best, *count) = (best.max(worth), *count + 1.0);
        }
        let (k, mix) = (w("MK", 0.5), w("MIX", 0.5));
        let matches = matches
            .into_iter()
            .map(|(head, (best, count))| (head, best * count / (count + k)))
            .collect();
        Wanted {
            rarity: rarity((own as f32 * (1.0 - mix) + mix * sentences.len() as f32) as usize)
                .powf(w("POW", 1.0)),
            sentences,
            matches,
        }
    }

    /// The sentences that have any of the words, best first. Each has what was quoted, and nothing that was ruled out.
    pub(super) fn rank(
        &self,
        words: &Filter,
        within: &mut Sieve,
        preferred: &mut [Sieve],
    ) -> Vec<(f32, Address)> {
        let all = self.snapshot.count(Zone::Passages);
        let (unwanted, asked): (Vec<&Filter>, Vec<&Filter>) = words
            .parts()
            .iter()
            .partition(|part| matches!(part, Filter::Not(_)));
        let found = |part: &Filter| self.addresses(Text::Sentence, part).into_iter().flatten();
        let unwanted: FxHashSet<Address> = unwanted
            .into_iter()
            .flat_map(|part| found(&part.clone().not()))
            .collect();
        let wanted: Vec<Wanted> = asked.iter().map(|part| self.wanted(part, all)).collect();
        let mut blocks: FxHashMap<Address, Vec<u32>> = FxHashMap::default();
        for &address in wanted.iter().flat_map(|word| word.sentences.keys()) {
            blocks
                .entry(self.head_of(address))
                .or_default()
                .push(address.1);
        }
        let bm25 = Bm25Weight::for_one_term_without_explain(1, 2, USUAL_WORDS as f32);
        let (elsewhere, prefer, neighbour, second, caption, length) = (
            w("ELSE", 0.5),
            w("PREF", 5.0),
            w("NEAR", 0.5),
            w("NEAR2", 0.2),
            w("CAP", 0.6),
            w("LEN", 0.4),
        );
        let mut ranked = Vec::new();
        for (head, mut docs) in blocks {
            if !within.passes(head) {
                continue;
            }
            let index = &self.snapshot.segments[usize::from(head.0)];
            let has: f32 = wanted
                .iter()
                .filter_map(|word| Some(word.rarity * word.matches.get(&head)?))
                .sum();
            let fits = preferred
                .iter_mut()
                .map(|sieve| sieve.passes(head))
                .filter(|&fits| fits)
                .count();
            let of_match = elsewhere * has + prefer * fits as f32;
            let (own, tie) = (
                index.of_match(head.1, Zone::Passages),
                self.date_order(head),
            );
            docs.sort_unstable();
            docs.dedup();
            for doc in docs {
                let worth = |word: &Wanted, doc: u32| {
                    word.sentences
                        .get(&(head.0, doc))
                        .copied()
                        .filter(|_| own.contains(&doc))
                        .unwrap_or_default()
                };
                let lacks = |(part, word): (&&Filter, &Wanted)| match part {
                    Filter::Words(Field::Speaker, _) => {
                        worth(word, doc) < 1.0
                            && (asked.len() == 1
                                || !index.names(Class::Speaker, doc).is_empty()
                                || !word.matches.contains_key(&head))
                    }
                    Filter::Words(_, Words::Stem(_)) => false,
                    _ => worth(word, doc) == 0.0,
                };
                if unwanted.contains(&(head.0, doc)) || asked.iter().zip(&wanted).any(lacks) {
                    continue;
                }
                let facts = index.passage_facts(doc);
                let norm = FieldNormReader::fieldnorm_to_id(
                    (USUAL_WORDS as f32 * (1.0 - length) + length * facts.words() as f32) as u32,
                );
                let brevity = bm25.score(norm, 1) / bm25.score(USUAL_WORDS as u8, 1);
                let beside = |word: &Wanted, step: u32| {
                    worth(word, doc.wrapping_sub(step)).max(worth(word, doc + step))
                };
                let of_word = |word: &Wanted| {
                    word.rarity
                        * (worth(word, doc) * brevity)
                            .max(neighbour * beside(word, 1))
                            .max(second * beside(word, 2))
                };
                let score = wanted.iter().map(of_word).sum::<f32>()
                    * if facts.kind() == Some(SentenceKind::Body) {
                        1.0
                    } else {
                        caption
                    };
                ranked.push((
                    of_match + score,
                    (std::cmp::Reverse(tie), doc - own.start),
                    (head.0, doc),
                ));
            }
        }
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        ranked
            .into_iter()
            .map(|(score, _, address)| (score, address))
            .collect()
    }
}
