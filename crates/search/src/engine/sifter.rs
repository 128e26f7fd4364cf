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
    fn spare(&self, segment: &Segment, number: u16, parent: u32, doc: u32) -> u8 {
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

    /// Takes events from the front of `docs`, up to the first that its own facts do not rule out.
    #[inline(always)]
    pub(super) fn next(
        &mut self,
        engine: &Engine,
        number: u16,
        docs: &mut Range<u32>,
    ) -> Option<Row> {
        let (segment, facets) = (
            &engine.snapshot.segments[usize::from(number)],
            self.grounds.facets,
        );
        let is_plain = self.grounds.postings.is_empty() && !self.grounds.needs_score;
        for (doc, (parent, facts)) in (docs.start..).zip(segment.events(docs.clone())) {
            let spare = if is_plain {
                0
            } else {
                self.grounds.spare(segment, number, parent, doc)
            };
            let signature = facts.signature(facets, spare);
            let slot = (signature.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize;
            let subject = self.subject;
            let row = || Row::of_event(subject, (number, parent), doc, facts);
            let (_, truth, gap) = match self.tried.get(slot) {
                Some(&tried) if tried.0 == signature => tried,
                _ => self.try_anew(engine, row(), signature, slot),
            };
            if truth != Truth::No {
                docs.start = doc + 1;
                return Some(Row {
                    truth,
                    gap,
                    ..row()
                });
            }
        }
        docs.start = docs.end;
        None
    }

    /// A row that `next` gave, no surer than the whole predicate leaves it, unless it fails.
    #[inline(always)]
    pub(super) fn confirmed(&self, engine: &Engine, row: Row) -> Option<Row> {
        if self.is_whole {
            Some(row)
        } else {
            engine.filtered(self.predicate, row)
        }
    }

    #[cold]
    fn try_anew(&mut self, engine: &Engine, row: Row, signature: u64, slot: usize) -> Tried {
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
