//! Tries a predicate on many events. Most conditions turn on a few of an event's own facts, which come in few
//! combinations, so each combination is tried once and its outcome is remembered.

use pressbox_core::plan::Field;
use pressbox_index::{EventFacts, Facets, Segment};

use super::predicate::Postings;
use super::{Engine, Gap, Predicate, Row, Truth};

const SLOT_BITS: u32 = 10;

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
        _ => field.is_detail().then_some(Facets::MANNER),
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

    #[inline(always)]
    fn signature(&self, segment: &Segment, row: Row, facts: EventFacts) -> u64 {
        let is_counted = || {
            let game = segment.match_facts(row.parent);
            !game.is_score_firm() && game.score().is_some()
        };
        let spare = self.postings.iter().fold(
            u8::from(self.needs_score && is_counted()),
            |spare, postings| spare << 1 | u8::from(postings.has(row.segment, row.doc)),
        );
        facts.signature(self.facets, spare)
    }
}

pub(super) struct Sifter<'p> {
    predicate: &'p Predicate,
    /// Those of its parts that an event's own facts decide. Where there are others, these can only rule an event out.
    own: Vec<&'p Predicate>,
    is_whole: bool,
    grounds: Grounds<'p>,
    /// The last signature to fall in each slot, and its outcome.
    tried: Vec<(u64, Truth, Option<Gap>)>,
}

impl<'p> Sifter<'p> {
    pub(super) fn new(predicate: &'p Predicate) -> Sifter<'p> {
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
            predicate,
            is_whole: own.len() == parts.len(),
            own,
            grounds,
            tried: Vec::new(),
        }
    }

    /// As [`Engine::filtered`].
    #[inline(always)]
    pub(super) fn sifted(
        &mut self,
        engine: &Engine,
        segment: &Segment,
        row: Row,
        facts: EventFacts,
    ) -> Option<Row> {
        if self.own.is_empty() {
            return if self.is_whole {
                Some(row)
            } else {
                engine.filtered(self.predicate, row)
            };
        }
        let signature = self.grounds.signature(segment, row, facts);
        let slot = (signature.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize;
        let (truth, gap) = match self.tried.get(slot) {
            Some(&(same, truth, gap)) if same == signature => (truth, gap),
            _ => self.try_anew(engine, row, signature, slot),
        };
        match truth {
            Truth::No => None,
            _ if self.is_whole => Some(row.doubted(truth, gap)),
            _ => engine.filtered(self.predicate, row),
        }
    }

    #[inline(never)]
    fn try_anew(
        &mut self,
        engine: &Engine,
        row: Row,
        signature: u64,
        slot: usize,
    ) -> (Truth, Option<Gap>) {
        let mut gap = None;
        let truth = match self.is_whole {
            true => engine.evaluate(self.predicate, row, &mut gap),
            false => self
                .own
                .iter()
                .map(|part| engine.evaluate(part, row, &mut None))
                .fold(Truth::Yes, Truth::min),
        };
        engine.step(1);
        self.tried.resize(1 << SLOT_BITS, (0, Truth::No, None));
        self.tried[slot] = (signature, truth, gap);
        (truth, gap)
    }
}
