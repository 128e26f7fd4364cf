//! Tries a predicate on many events. Most conditions turn on a few of an event's own facts, which come in few
//! combinations, so each combination is tried once and its outcome is remembered.

use std::ops::Range;

use pressbox_core::plan::{Field, Subject};
use pressbox_index::{Facets, Segment};

use super::predicate::Postings;
use super::{Engine, Gap, Predicate, Provenance, Row, Truth};

const SLOT_BITS: u32 = 12;

/// The facts that a field of an event is read from, unless it needs more than the event's own.
fn facets_of(field: Field) -> Option<Facets> {
    use Field::*;
    match field {
        Kind | ProseOnly | Text => Some(Facets::default()),
        Minute | Clock | Added | Interval | Earliest | Latest | Period | HalfTime => {
            Some(Facets::TIME)
        }
        Body | Outcome | Penalty => Some(Facets::MANNER),
        Opener | Equaliser | Winner => Some(Facets::EFFECT),
        _ => field.is_detail().then_some(Facets::DESCRIPTIONS),
    }
}

/// All that decides some conditions.
#[derive(Clone, Default)]
struct Grounds<'p> {
    facets: Facets,
    postings: Vec<&'p Postings>,
    /// Whether the match's score is firm.
    needs_score: bool,
}

impl<'p> Grounds<'p> {
    fn with(mut self, predicate: &'p Predicate) -> Option<Grounds<'p>> {
        let field = match predicate {
            Predicate::All(parts) | Predicate::Any(parts) => {
                return parts.iter().try_fold(self, Grounds::with);
            }
            Predicate::Not(inner) => return self.with(inner),
            Predicate::Among(field, _) => *field,
            Predicate::Postings(field, postings) => {
                self.postings.push(postings);
                *field
            }
            _ => return None,
        };
        self.facets = self.facets.with(facets_of(field)?);
        self.needs_score |= matches!(field, Field::Opener | Field::Equaliser | Field::Winner);
        (self.postings.len() < Facets::SPARE).then_some(self)
    }

    /// What decides besides the event's own facts, as bits.
    #[inline(always)]
    fn spare(&self, segment: &Segment, (number, parent): (u16, u32), doc: u32) -> u8 {
        let is_counted = || {
            let game = segment.match_facts(parent);
            !game.is_score_firm() && game.score().is_some()
        };
        let first = u8::from(self.needs_score && is_counted());
        self.postings.iter().fold(first, |spare, postings| {
            spare << 1 | u8::from(postings.has(number, doc))
        })
    }
}

/// A signature, and how its events fare.
type Tried = (u64, Truth, Option<Gap>);

pub(super) struct Sifter<'p> {
    subject: Subject,
    predicate: &'p Predicate,
    /// Those of its parts that an event's own facts decide. Where there are others, these can only rule an event out.
    own: Vec<&'p Predicate>,
    is_whole: bool,
    grounds: Grounds<'p>,
    /// The last to fall in each slot.
    tried: Vec<Tried>,
}

impl<'p> Sifter<'p> {
    pub(super) fn new(subject: Subject, predicate: &'p Predicate) -> Sifter<'p> {
        let parts = match predicate {
            Predicate::All(parts) => parts,
            one => std::slice::from_ref(one),
        };
        let (mut own, mut grounds) = (Vec::new(), Grounds::default());
        for part in parts {
            if let Some(wider) = grounds.clone().with(part) {
                grounds = wider;
                own.push(part);
            }
        }
        Sifter {
            subject,
            predicate,
            is_whole: own.len() == parts.len(),
            own,
            grounds,
            tried: Vec::new(),
        }
    }

    /// Takes a match's events from the front of `docs`, and keeps those that their own facts do not rule out.
    /// Returns the parent of the next event.
    #[inline(always)]
    pub(super) fn sift(
        &mut self,
        engine: &Engine,
        block: (u16, u32),
        docs: &mut Range<u32>,
        kept: &mut Vec<Row>,
    ) -> u32 {
        match self.grounds.postings.is_empty() && !self.grounds.needs_score {
            true => self.sift_with(engine, block, docs, kept, |_, _, _| 0),
            false => self.sift_with(engine, block, docs, kept, |grounds, segment, doc| {
                grounds.spare(segment, block, doc)
            }),
        }
    }

    #[inline(never)]
    fn sift_with(
        &mut self,
        engine: &Engine,
        block: (u16, u32),
        docs: &mut Range<u32>,
        kept: &mut Vec<Row>,
        spare: impl Fn(&Grounds, &Segment, u32) -> u8,
    ) -> u32 {
        let (segment, facets, subject) = (
            &engine.snapshot.segments[usize::from(block.0)],
            self.grounds.facets,
            self.subject,
        );
        for (doc, (parent, facts)) in (docs.start..).zip(segment.events(docs.clone())) {
            if parent > block.1 {
                docs.start = doc;
                return parent;
            }
            if parent < block.1 {
                continue;
            }
            let signature = facts.signature(facets, spare(&self.grounds, segment, doc));
            let slot = (signature.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize;
            let (_, truth, gap) = match self.tried.get(slot) {
                Some(&tried) if tried.0 == signature => tried,
                _ => self.try_anew(engine, block, doc, signature, slot),
            };
            if truth != Truth::No {
                kept.push(Row {
                    truth,
                    gap,
                    ..Row::of_event(subject, block, doc, facts)
                });
            }
        }
        docs.start = docs.end;
        u32::MAX
    }

    /// Whether the events that it keeps need not be tried again.
    pub(super) fn is_whole(&self) -> bool {
        self.is_whole
    }

    #[cold]
    #[inline(never)]
    fn try_anew(
        &mut self,
        engine: &Engine,
        block: (u16, u32),
        doc: u32,
        signature: u64,
        slot: usize,
    ) -> Tried {
        let facts = engine.snapshot.segments[usize::from(block.0)].event_facts(doc);
        let row = Row::of_event(self.subject, block, doc, facts);
        let fails = |part: &&Predicate| engine.evaluate(part, row, &mut None) == Truth::No;
        let passed = match self.is_whole {
            // A goal that only the score proves is no event.
            _ if self.subject == Subject::Events && row.provenance == Provenance::Unlisted => None,
            true => engine.filtered(self.predicate, row),
            false => Some(row).filter(|_| !self.own.iter().any(fails)),
        };
        self.tried.resize(1 << SLOT_BITS, (0, Truth::No, None));
        self.tried[slot] = passed.map_or((signature, Truth::No, None), |row| {
            (signature, row.truth, row.gap)
        });
        self.tried[slot]
    }
}
