//! Finds the sentence that someone half remembers: first the right match, then BM25 within it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Answer, Page, Passage, Shape, wording};
use crate::engine::{Engine, Row, Test, Truth, has_phrase, respellings};
use crate::error::Result;
use crate::extract::SentenceKind;
use crate::index::{PassageFacts, Zone, stems};
use crate::model::{Section, Side};
use crate::names::hash;
use crate::plan::{Field, Filter, Level, Output, Plan};
use crate::query::{Lexicon, synonyms};

const K1: f32 = 1.2;
const B: f32 = 0.3;
const USUAL_WORDS: f32 = 24.0;
const SYNONYM: f32 = 0.75;
/// What a word is worth in the next sentence, which is shown too, and elsewhere in the match's reports.
const NEIGHBOUR: f32 = 0.5;
const ELSEWHERE: f32 = 0.35;
const CAPTION: f32 = 0.6;
/// What fitting one `prefer()` is worth: about as much as a rare word.
const PREFERRED: f32 = 5.0;
/// Passages that score less than this share of the best are not listed.
const WORTH_LISTING: f32 = 0.5;
const LONGEST_QUOTE: usize = 900;

/// A segment, and a document in it.
type Address = (u16, u32);

/// A word of the query, with how strongly each sentence has it.
struct Wanted {
    rarity: f32,
    sentences: FxHashMap<Address, f32>,
    required: bool,
}

fn text_of(filter: &Filter) -> Option<&str> {
    if let Filter::Named {
        field: Field::Text,
        text,
        ..
    } = filter
    {
        Some(text)
    } else {
        None
    }
}

impl Engine<'_> {
    fn head_of_passage(&self, (segment, doc): Address) -> Row {
        Row::of_side(
            (
                segment,
                self.snapshot.segments[usize::from(segment)].head_of(doc),
            ),
            Side::Home,
        )
    }

    fn passage_facts(&self, (segment, doc): Address) -> PassageFacts {
        self.snapshot.segments[usize::from(segment)].passage_facts(doc)
    }

    fn sentences_with(&self, text: &str) -> Vec<(Address, u32)> {
        let stems: Vec<String> = stems(text).into_iter().map(|(_, stem)| stem).collect();
        let segments = self.snapshot.segments.iter().enumerate();
        segments
            .flat_map(|(place, segment)| {
                segment
                    .passages_with_phrase(&stems)
                    .into_iter()
                    .map(move |(doc, count)| ((place as u16, doc), count))
            })
            .collect()
    }

    fn wanted(&self, texts: &[&str], all: usize) -> Wanted {
        let mut sentences: FxHashMap<Address, f32> = FxHashMap::default();
        let mut own = 0;
        let is_phrase = texts.iter().all(|text| text.contains(' '));
        let alike = texts
            .iter()
            .filter(|_| !is_phrase)
            .flat_map(|text| synonyms(text))
            .map(|synonym| (synonym, SYNONYM));
        for (text, worth) in texts.iter().map(|text| (*text, 1.0)).chain(alike) {
            for (address, count) in self.sentences_with(text) {
                let length = self.passage_facts(address).words() as f32 / USUAL_WORDS;
                let strength = worth * count as f32 * (K1 + 1.0)
                    / (count as f32 + K1 * (1.0 - B + B * length));
                let known = sentences.entry(address).or_default();
                *known = known.max(strength);
                own += usize::from(worth == 1.0);
            }
        }
        let found = (own + sentences.len()) as f32 / 2.0;
        Wanted {
            rarity: (1.0 + (all as f32 - found + 0.5).max(0.5) / (found + 0.5)).ln(),
            sentences,
            required: is_phrase,
        }
    }

    /// Whether the match of a row passes a test, seen from either side.
    fn match_fits(&self, test: &Test, row: Row) -> bool {
        let fits = |side| {
            let mut gap = None;
            let truth = self.test(test, Row::of_side(row.block(), side), &mut gap);
            truth.is_shown() || truth == Truth::Maybe && gap.is_none()
        };
        test.passes_all() || self.is_of_match(row) && Side::BOTH.into_iter().any(fits)
    }

    fn is_of_match(&self, row: Row) -> bool {
        self.segment(row).match_facts(row.head).is_match()
    }

    pub(super) fn passages(&self, plan: &mut Plan, page: Page) -> Result<Answer> {
        let notes = self.respell_text(&mut plan.rows.filter);
        let (textual, others): (Vec<&Filter>, Vec<&Filter>) = plan
            .rows
            .filter
            .parts()
            .iter()
            .partition(|part| part.fields().contains(&Field::Text));
        let texts = |part: &'_ Filter| {
            part.leaves()
                .into_iter()
                .filter_map(text_of)
                .map(String::from)
                .collect::<Vec<_>>()
        };
        let (excluded, asked): (Vec<&Filter>, Vec<&Filter>) = textual
            .into_iter()
            .partition(|part| matches!(part, Filter::Not(_)));
        let excluded: FxHashSet<Address> = excluded
            .into_iter()
            .flat_map(texts)
            .flat_map(|text| self.sentences_with(&text))
            .map(|(address, _)| address)
            .collect();
        let asked: Vec<Vec<String>> = asked.into_iter().map(texts).collect();
        let all = self.snapshot.count(Zone::Passages);
        let wanted: Vec<Wanted> = asked
            .iter()
            .map(|texts| self.wanted(&texts.iter().map(String::as_str).collect::<Vec<_>>(), all))
            .collect();
        let within = self.compile_scope(&Filter::and(others.into_iter().cloned()));
        let preferred: Vec<Test> = match &plan.output {
            Output::Passages(preferred) => preferred
                .iter()
                .map(|filter| self.compile_scope(filter))
                .collect(),
            _ => Vec::new(),
        };

        let mut ranked = self.rank(&wanted, &within, &preferred);
        ranked.retain(|(_, address)| !excluded.contains(address));
        let mut answer = Answer {
            notes,
            ..Answer::new(Shape::Passages, "")
        };
        let (mut taken, best) = (
            FxHashSet::default(),
            ranked.first().map_or(0.0, |(score, _)| *score),
        );
        for (_, (segment, doc)) in ranked
            .into_iter()
            .take_while(|(score, _)| *score >= best * WORTH_LISTING)
        {
            if taken.contains(&(segment, doc)) {
                continue;
            }
            let index = &self.snapshot.segments[usize::from(segment)];
            let own = index.of_match(index.head_of(doc), Zone::Passages);
            let around = [doc - 1, doc + 1].map(|near| {
                own.contains(&near)
                    && taken.insert((segment, near))
                    && !excluded.contains(&(segment, near))
            });
            taken.insert((segment, doc));
            if (page.skip..page.end()).contains(&answer.total) {
                answer.passages.push(self.passage((segment, doc), around)?);
            }
            answer.total += 1;
        }
        let words = asked.concat();
        answer.text = match answer.total {
            0 => self.commentary_lines(&words, &within, page, &mut answer),
            total => {
                format!(
                    "{} about {}, best first.",
                    wording::counted(total as i64, "passage"),
                    wording::quoted(&words)
                )
            }
        };
        Ok(answer)
    }

    /// Corrects the words that no report uses.
    fn respell_text(&self, filter: &mut Filter) -> Vec<String> {
        let mut notes = Vec::new();
        for leaf in filter.clone().leaves() {
            let Some(word) = text_of(leaf).filter(|word| {
                !word.contains(' ') && !self.in_text(word) && synonyms(word).is_empty()
            }) else {
                continue;
            };
            let stem = stems(word).pop().map(|(_, stem)| stem).unwrap_or_default();
            let near = respellings(&stem, |start, visit| {
                self.snapshot
                    .segments
                    .iter()
                    .for_each(|segment| segment.each_stem(start, visit))
            });
            match near.first() {
                Some((_, near)) => {
                    notes.push(format!("Read \"{word}\" as \"{near}\"."));
                    *filter = filter.replacing(leaf, &Filter::named(Field::Text, near));
                }
                None => notes.push(format!("No report has the word \"{word}\".")),
            }
        }
        notes
    }

    fn rank(&self, wanted: &[Wanted], within: &Test, preferred: &[Test]) -> Vec<(f32, Address)> {
        let mut blocks: FxHashMap<Address, (Vec<bool>, FxHashSet<u32>)> = FxHashMap::default();
        for (place, word) in wanted.iter().enumerate() {
            for &address in word.sentences.keys() {
                let (has, docs) = blocks
                    .entry(self.head_of_passage(address).block())
                    .or_insert_with(|| (vec![false; wanted.len()], FxHashSet::default()));
                has[place] = true;
                docs.insert(address.1);
            }
        }
        let mut ranked = Vec::new();
        for ((segment, head), (has, docs)) in blocks {
            let (row, index) = (
                Row::of_side((segment, head), Side::Home),
                &self.snapshot.segments[usize::from(segment)],
            );
            if !self.match_fits(within, row) {
                continue;
            }
            let elsewhere: f32 = wanted
                .iter()
                .zip(has)
                .filter(|(_, has)| *has)
                .map(|(word, _)| word.rarity * ELSEWHERE)
                .sum();
            let of_match = elsewhere
                + PREFERRED
                    * preferred
                        .iter()
                        .filter(|test| self.match_fits(test, row))
                        .count() as f32;
            let own = index.of_match(head, Zone::Passages);
            // Ties must not fall to a document's address, which an addition changes.
            let tie = match self.is_of_match(row) {
                true => index.match_order(head),
                false => (
                    0,
                    index
                        .article(own.start)
                        .map_or(0, |(article, place)| hash(&article.sentences[place].text)),
                ),
            };
            for doc in docs {
                let strength = |word: &Wanted, doc| {
                    word.sentences
                        .get(&(segment, doc))
                        .copied()
                        .unwrap_or_default()
                };
                if wanted
                    .iter()
                    .any(|word| word.required && strength(word, doc) == 0.0)
                {
                    continue;
                }
                let beside = || {
                    [doc - 1, doc + 1]
                        .into_iter()
                        .filter(|near| own.contains(near))
                };
                let near = |word| {
                    NEIGHBOUR
                        * beside()
                            .map(|near| strength(word, near))
                            .fold(0.0, f32::max)
                };
                let score: f32 = wanted
                    .iter()
                    .map(|word| word.rarity * strength(word, doc).max(near(word)))
                    .sum();
                let is_body = index.passage_facts(doc).kind() == Some(SentenceKind::Body);
                ranked.push((
                    of_match + score * if is_body { 1.0 } else { CAPTION },
                    (tie, doc - own.start),
                    (segment, doc),
                ));
            }
        }
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        ranked
            .into_iter()
            .map(|(score, _, address)| (score, address))
            .collect()
    }

    /// A sentence, with the one before and the one after where `around` allows and the text runs on.
    fn passage(&self, address: Address, around: [bool; 2]) -> Result<Passage> {
        let row = self.head_of_passage(address);
        let (article, place) = self.segment(row).article(address.1)?;
        let sentences = &article.sentences;
        let mut quote = sentences[place].text.clone();
        let fits = |quote: &str, at: usize| {
            sentences[at].kind == SentenceKind::Body
                && sentences[place].kind == SentenceKind::Body
                && quote.len() + sentences[at].text.len() < LONGEST_QUOTE
        };
        if around[1]
            && sentences.get(place + 1).is_some_and(|next| next.runs_on)
            && fits(&quote, place + 1)
        {
            quote = format!("{quote} {}", sentences[place + 1].text);
        }
        if around[0] && place > 0 && sentences[place].runs_on && fits(&quote, place - 1) {
            quote = format!("{} {quote}", sentences[place - 1].text);
        }
        let game = self
            .is_of_match(row)
            .then(|| self.segment(row).excerpt(row.head, &[]));
        Ok(Passage {
            origin: article.origin,
            quote,
            game: game.transpose()?.map(|(game, _)| game.into()),
        })
    }

    /// Where no prose has the words, lines of commentary that have them all: one from each match, newest first.
    fn commentary_lines(
        &self,
        words: &[String],
        within: &Test,
        page: Page,
        answer: &mut Answer,
    ) -> String {
        /// Each match must be opened to find its line, so the search stops at this many.
        const MOST: usize = 20;
        let heads = (0..self.snapshot.segments.len()).flat_map(|place| {
            self.heads_quoting(place, &words.join(" "))
                .into_iter()
                .map(move |head| Row::of_side((place as u16, head), Side::Home))
        });
        let mut rows: Vec<Row> = heads.filter(|&row| self.match_fits(within, row)).collect();
        rows.sort_by_cached_key(|&row| std::cmp::Reverse(self.segment(row).match_order(row.head)));
        let line = |&row: &Row| {
            let game = self.segment(row).game(row.head).ok()?;
            let quotes = game
                .events
                .iter()
                .flat_map(|event| &event.evidence)
                .filter(|evidence| evidence.section == Section::Commentary);
            let evidence = quotes
                .into_iter()
                .find(|evidence| words.iter().all(|word| has_phrase(&evidence.quote, word)))?;
            Some(Passage {
                origin: game.reports.get(evidence.report as usize)?.clone(),
                quote: evidence.quote.clone(),
                game: Some(game.with_events(()).into()),
            })
        };
        let lines: Vec<Passage> = rows
            .iter()
            .take(50 * MOST)
            .filter_map(line)
            .take(MOST)
            .collect();
        answer.total = lines.len();
        answer.passages = lines.into_iter().skip(page.skip).take(page.limit).collect();
        if answer.total == 0 {
            return format!(
                "No report has {}; try fewer or other words.",
                wording::quoted(words)
            );
        }
        let every: Vec<String> = words
            .iter()
            .map(|word| Filter::named(Field::Text, word).to_string())
            .collect();
        answer.notes.push(format!(
            "This is one line from each of up to {MOST} matches; `of:events {}` lists them all.",
            every.join(" ")
        ));
        format!(
            "{} of commentary with {}.",
            wording::counted(answer.total as i64, "line"),
            wording::quoted(words)
        )
    }

    /// The newest sentences that name a player, one from each of that player's matches.
    pub(super) fn latest_passages(&self, name: &str, appearances: &[Row]) -> Result<Vec<Passage>> {
        debug_assert!(appearances.iter().all(|row| row.level() == Level::Player));
        let matches: FxHashSet<Address> = appearances.iter().map(|row| row.block()).collect();
        let mut found = self.sentences_with(name.rsplit(' ').next().unwrap_or(name));
        found.retain(|&(address, _)| {
            self.passage_facts(address).kind() == Some(SentenceKind::Body)
                && matches.contains(&self.head_of_passage(address).block())
        });
        found.dedup_by_key(|(address, _)| self.head_of_passage(*address).block());
        found.sort_by_cached_key(|&(address, _)| {
            let row = self.head_of_passage(address);
            std::cmp::Reverse(self.segment(row).match_order(row.head))
        });
        found
            .into_iter()
            .take(3)
            .map(|(address, _)| self.passage(address, [false, false]))
            .collect()
    }
}
