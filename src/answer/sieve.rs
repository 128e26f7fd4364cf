//! Finds the rows that pass a filter. Logic has three values, so what the reports leave open is never guessed.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Engine;
use super::coverage::{self, Need};
use super::lexicon::Docs;
use super::row::{Row, Value, event_value, score};
use crate::index::bits::{FIRST_SIDE, event, head};
use crate::index::{Segment, Zone};
use crate::model::{Keyword, Kind, Side};
use crate::query::{Field, Filter, Level, Span, Subject};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Truth {
        if holds { Truth::Yes } else { Truth::No }
    }
}

/// A filter with its names looked up and its conditions counted.
pub(super) enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    Among(Field, Vec<Span>),
    Held(Field, Rc<Docs>),
    Count {
        per: Vec<Field>,
        counts: FxHashMap<u64, i64>,
        span: Span,
        need: Need,
    },
    /// A condition, where only the scope is wanted.
    Open,
}

impl Test {
    /// The only events of a segment that can pass, if the test asks for a description.
    fn described(&self, segment: usize) -> Option<&[u32]> {
        match self {
            Test::All(parts) => parts
                .iter()
                .filter_map(|part| part.described(segment))
                .min_by_key(|docs| docs.len()),
            Test::Held(field, docs) if field.is_detail() || *field == Field::Text => {
                Some(&docs[segment])
            }
            _ => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Selection {
    /// The rows of a match are together, and matches are in the order of the index.
    pub rows: Vec<Row>,
    /// How many rows might pass or not, by the field that is not known.
    pub doubts: BTreeMap<Field, usize>,
}

/// Whether one of the documents is the match's head, or one of its sides or players.
pub(super) fn is_named_in(docs: &[u32], segment: &Segment, head: u32) -> bool {
    let has_one = |own: Range<u32>| {
        docs.get(docs.partition_point(|&doc| doc < own.start))
            .is_some_and(|doc| own.contains(doc))
    };
    has_one(head..head + FIRST_SIDE + 2) || has_one(segment.players_of(head))
}

impl Engine<'_> {
    pub(super) fn compile(&self, filter: &Filter, with_conditions: bool) -> Test {
        let each = |parts: &[Filter]| {
            parts
                .iter()
                .map(|part| self.compile(part, with_conditions))
                .collect()
        };
        match filter {
            Filter::And(parts) => Test::All(each(parts)),
            Filter::Or(parts) => Test::Any(each(parts)),
            Filter::Not(inner) => Test::Not(Box::new(self.compile(inner, with_conditions))),
            Filter::Among(field, spans) => Test::Among(*field, spans.clone()),
            Filter::Named { field, .. }
                if !with_conditions && (field.is_detail() || *field == Field::Text) =>
            {
                Test::Open
            }
            Filter::Named { field, text, exact } => {
                Test::Held(*field, self.docs(*field, text, *exact))
            }
            Filter::Count(condition) if with_conditions => {
                let need = coverage::need(condition.subject, &condition.filter, &condition.per);
                let rows = self
                    .select(condition.subject, &condition.filter, need.is_scoreboard())
                    .rows;
                Test::Count {
                    per: condition.per.clone(),
                    counts: self.count_by(&rows, &condition.per),
                    span: condition.span,
                    need,
                }
            }
            Filter::Count(_) => Test::Open,
        }
    }

    /// A field finer than the row is left open. `doubt` gets a field whose unknown value left the test open.
    pub(super) fn test(&self, test: &Test, row: Row, doubt: &Cell<Option<Field>>) -> Truth {
        let segment = self.segment(row);
        let unknown = |field| {
            doubt.set(Some(field));
            Truth::Maybe
        };
        match test {
            Test::All(parts) | Test::Any(parts) => {
                let decisive = Truth::from(matches!(test, Test::Any(_)));
                let mut truth = Truth::from(decisive == Truth::No);
                for part in parts {
                    match self.test(part, row, doubt) {
                        Truth::Maybe => truth = Truth::Maybe,
                        settled if settled == decisive => return settled,
                        _ => {}
                    }
                }
                truth
            }
            Test::Not(inner) => {
                [Truth::Yes, Truth::Maybe, Truth::No][self.test(inner, row, doubt) as usize]
            }
            Test::Open => Truth::Maybe,
            Test::Among(field, _) if field.level() > row.level => Truth::Maybe,
            Test::Among(Field::Complete, spans) => spans
                .iter()
                .any(|span| head::COMPLETE.get(segment.facts(row.head)) >> span.low & 1 == 1)
                .into(),
            Test::Among(field, spans) => match row.value(segment, *field) {
                Value::Is(value) => spans.iter().any(|span| span.holds(value)).into(),
                Value::Between(low, high)
                    if spans.iter().any(|span| span.holds(low) && span.holds(high)) =>
                {
                    Truth::Yes
                }
                Value::Between(low, high)
                    if spans.iter().all(|span| span.high < low || high < span.low) =>
                {
                    Truth::No
                }
                Value::Between(..) | Value::Unknown => unknown(*field),
                Value::Absent => Truth::No,
            },
            Test::Held(field, docs) => {
                let docs = &docs[usize::from(row.segment)];
                let in_match = || is_named_in(docs, segment, row.head);
                let holds = |field| match row.holder(segment, field) {
                    Ok(doc) => docs.binary_search(&doc).is_ok().into(),
                    Err(Value::Unknown) if in_match() => unknown(field),
                    Err(_) => Truth::No,
                };
                match field {
                    _ if field.level() > row.level => {
                        [Truth::No, Truth::Maybe][usize::from(in_match())]
                    }
                    Field::Involved => holds(Field::Player).max(holds(Field::Assist)),
                    field => holds(*field),
                }
            }
            Test::Count {
                per,
                counts,
                span,
                need,
            } => {
                let Some(key) = self.joint_key(row, per) else {
                    return Truth::No;
                };
                let count = counts.get(&key).copied().unwrap_or_default();
                // "None" and "at most" can be said only of a match that lists the thing in full.
                if span.holds(count) && span.high < i64::MAX && !need.is_met(segment, row.head) {
                    unknown(Field::Complete)
                } else {
                    span.holds(count).into()
                }
            }
        }
    }

    /// The heads of the only matches that can pass, if names narrow them down.
    pub(super) fn narrowed_heads(&self, test: &Test, place: usize) -> Option<Vec<u32>> {
        let segment = &self.snapshot.segments[place];
        match test {
            Test::All(parts) => {
                let size = |part: &Test| {
                    if let Test::Held(_, docs) = part {
                        docs[place].len()
                    } else {
                        usize::MAX
                    }
                };
                let mut parts: Vec<&Test> = parts.iter().collect();
                parts.sort_by_key(|part| size(part));
                parts
                    .into_iter()
                    .find_map(|part| self.narrowed_heads(part, place))
            }
            Test::Any(parts) => {
                let mut heads = parts
                    .iter()
                    .map(|part| self.narrowed_heads(part, place))
                    .collect::<Option<Vec<_>>>()?
                    .concat();
                heads.sort_unstable();
                heads.dedup();
                Some(heads)
            }
            Test::Held(field, docs) => {
                let is_head = field.level() == Level::Match && !field.is_team();
                let mut heads: Vec<u32> = docs[place]
                    .iter()
                    .map(|&doc| if is_head { doc } else { segment.head_of(doc) })
                    .collect();
                // The stable sort merges the runs that are already in order: one for each kind of event.
                heads.sort();
                heads.dedup();
                Some(heads)
            }
            _ => None,
        }
    }

    /// With `scoreboard`, goals are made up to the score, with rows that have a side and nothing else.
    pub(super) fn select(&self, subject: Subject, filter: &Filter, scoreboard: bool) -> Selection {
        // Only the zones of the wanted kinds are read, so the test need not check the kind.
        let rest = filter
            .parts()
            .iter()
            .filter(|part| subject.level() != Level::Event || part.field() != Some(Field::Kind));
        let test = self.compile(&Filter::and(rest.cloned()), true);
        let goals = 1 << Kind::Goal as u32 | 1 << Kind::OwnGoal as u32;
        let kinds = filter.possible_kinds()
            & if subject == Subject::Goals {
                goals
            } else {
                u32::MAX
            };
        let own_tests = filter.parts().iter().filter_map(|part| match part {
            Filter::Among(field, spans) if *field > Field::Kind => Some((*field, spans.as_slice())),
            _ => None,
        });
        let own_tests: Vec<(Field, &[Span])> = own_tests.collect();
        let mut selection = Selection::default();
        let doubt = Cell::new(None);
        let passes_all = matches!(&test, Test::All(parts) if parts.is_empty());
        let mut offer = |row: Row| match if passes_all {
            Truth::Yes
        } else {
            self.test(&test, row, &doubt)
        } {
            Truth::Yes => selection.rows.push(row),
            Truth::Maybe => {
                *selection
                    .doubts
                    .entry(doubt.get().unwrap_or(Field::Complete))
                    .or_default() += 1
            }
            Truth::No => {}
        };
        for (place, segment) in self.snapshot.segments.iter().enumerate() {
            let (number, heads, described) = (
                place as u16,
                self.narrowed_heads(&test, place),
                test.described(place),
            );
            if heads.as_ref().is_some_and(Vec::is_empty) {
                continue;
            }
            if subject.level() != Level::Event {
                for head in heads.unwrap_or_else(|| segment.matches().collect()) {
                    match subject {
                        Subject::Players => segment
                            .players_of(head)
                            .for_each(|doc| offer(Row::of_player(number, segment, doc))),
                        _ => Side::BOTH
                            .into_iter()
                            .for_each(|side| offer(Row::of_side(number, head, side))),
                    }
                }
                continue;
            }
            for &kind in Kind::ALL
                .iter()
                .filter(|&&kind| kinds >> kind as u32 & 1 == 1)
            {
                let turned = subject == Subject::Goals && kind == Kind::OwnGoal;
                scan_events(segment, kind, heads.as_deref(), described, |doc| {
                    let facts = segment.facts(doc);
                    let unlisted = event::UNLISTED.is_set(facts);
                    // What an event's own facts rule out is dropped before anything else about it is read.
                    if unlisted && !scoreboard
                        || !own_tests
                            .iter()
                            .all(|(field, spans)| may_hold(event_value(facts, None, *field), spans))
                    {
                        return;
                    }
                    let side = event::SIDE
                        .keyword(facts)
                        .map(|side: Side| if turned { side.other() } else { side });
                    let head = segment.head_of(doc);
                    // An unlisted goal already stands in for a goal of unknown side.
                    if !scoreboard || side.is_some() || score(segment.facts(head)).is_none() {
                        offer(Row {
                            segment: number,
                            level: Level::Event,
                            side,
                            unlisted,
                            head,
                            doc,
                        });
                    }
                });
            }
        }
        // The stable sort merges the runs of the kinds.
        selection.rows.sort_by_key(|row| row.block());
        selection
    }
}

fn may_hold(value: Value, spans: &[Span]) -> bool {
    match value {
        Value::Is(value) => spans.iter().any(|span| span.holds(value)),
        Value::Absent => false,
        Value::Between(..) | Value::Unknown => true,
    }
}

/// Visits the events of a kind that can pass, by the shortest way: a list of them, their matches, or the whole zone.
fn scan_events(
    segment: &Segment,
    kind: Kind,
    heads: Option<&[u32]>,
    described: Option<&[u32]>,
    visit: impl FnMut(u32),
) {
    const EVENTS_A_SEEK: usize = 16;
    let zone = segment.zone(Zone::Events(kind));
    if let Some(docs) =
        described.filter(|docs| heads.is_none_or(|heads| docs.len() < heads.len() * EVENTS_A_SEEK))
    {
        let [start, end] =
            [zone.start, zone.end].map(|edge| docs.partition_point(|&doc| doc < edge));
        return docs[start..end].iter().copied().for_each(visit);
    }
    let Some(heads) = heads.filter(|heads| heads.len() * EVENTS_A_SEEK < zone.len()) else {
        return segment.living(zone).for_each(visit);
    };
    heads
        .iter()
        .flat_map(|&head| segment.of_match(head, Zone::Events(kind)))
        .for_each(visit);
}
