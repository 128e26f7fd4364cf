//! A filter made ready to try on rows: its names looked up and its sub-queries run.

use std::ops::Range;
use std::rc::Rc;

use super::docset::DocSet;
use super::linked::{Lines, Relative};
use super::lookup::Docs;
use super::read::{calendar_value, listed_value};
use super::row::Credit;
use super::{Engine, Form, Gap, Row, Truth, Value};
use crate::index::{EventFacts, Flag, Segment, side_doc};
use crate::model::{Keyword, Kind, Listing, Side};
use crate::plan::{Field, Filter, Level, Span};

pub(crate) enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    Among(Field, Vec<Span>),
    /// A part of the date, where some dates are by UTC.
    Dated(Field, Vec<Span>),
    Held(Field, Held),
    Has(Field),
    Relative(Box<Relative>),
    Lines(Lines),
    /// A condition that is not looked into.
    Open,
}

/// Where a name or a description is found.
pub(crate) struct Held {
    docs: Rc<Docs>,
    /// For a player, the sides that he may have played for though no report of the match names him.
    unseen: Rc<Docs>,
    /// A long list of documents again, to be tried in one step.
    many: Option<DocSet>,
}

impl Held {
    const MANY: usize = 256;

    fn new(docs: Rc<Docs>, unseen: Rc<Docs>) -> Held {
        let many = (docs.iter().map(Vec::len).sum::<usize>() > Held::MANY).then(|| {
            let mut set = DocSet::default();
            for (segment, docs) in (0..).zip(docs.iter()) {
                docs.iter()
                    .rev()
                    .for_each(|&doc| set.insert((segment, doc)));
            }
            set
        });
        Held { docs, unseen, many }
    }

    #[inline]
    fn has(&self, segment: u16, doc: u32) -> bool {
        match &self.many {
            Some(set) => set.contains((segment, doc)),
            None => self.docs[usize::from(segment)].binary_search(&doc).is_ok(),
        }
    }
}

/// How far a filter is looked into.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Whole,
    /// Only far enough to tell which matches it is about.
    Scope,
}

fn within(docs: &[u32], range: Range<u32>) -> &[u32] {
    let [start, end] = [range.start, range.end].map(|edge| docs.partition_point(|&doc| doc < edge));
    &docs[start..end]
}

/// Whether the event could have a description of this sort that no report gives.
#[inline]
fn lacks_description(facts: EventFacts, field: Field) -> bool {
    let can_have = || match facts.kind() {
        Kind::Goal | Kind::Attempt => field != Field::Reason,
        kind => field == Field::Reason && (kind.is_card() || kind == Kind::Substitution),
    };
    !facts.is_described() && can_have() && !field.detail().is_some_and(|detail| facts.has(detail))
}

impl Test {
    pub fn passes_all(&self) -> bool {
        matches!(self, Test::All(parts) if parts.is_empty())
    }

    /// Whether it asks nothing of an event's match, side or people.
    pub(super) fn is_of_events_alone(&self) -> bool {
        match self {
            Test::All(parts) | Test::Any(parts) => parts.iter().all(Test::is_of_events_alone),
            Test::Among(field, _) => field.level() == Level::Event,
            Test::Held(field, _) => field.is_detail() || *field == Field::Text,
            _ => false,
        }
    }

    /// Whether a listed event passes, if its own facts settle that. They mostly do, and this is the
    /// short way to tell.
    #[inline]
    pub(super) fn at_sight(&self, segment: &Segment, row: Row, facts: EventFacts) -> Option<bool> {
        let parts = match self {
            Test::All(parts) => parts,
            one => std::slice::from_ref(one),
        };
        let mut is_sure = true;
        for part in parts {
            let truth = match part {
                Test::Among(field, spans) if field.level() == Level::Event => {
                    listed_value(segment, row, facts, *field).among(spans)
                }
                Test::Held(Field::Text, held) => held.has(row.segment, row.doc).into(),
                Test::Held(field, held) if field.is_detail() => {
                    match held.has(row.segment, row.doc) {
                        false if lacks_description(facts, *field) => Truth::Maybe,
                        has => has.into(),
                    }
                }
                _ => Truth::Maybe,
            };
            if truth == Truth::No {
                return Some(false);
            }
            is_sure &= truth == Truth::Yes;
        }
        is_sure.then_some(true)
    }

    /// The heads of the only matches of a segment that can pass, if names narrow them down.
    pub(super) fn heads(&self, number: usize, segment: &Segment) -> Option<Vec<u32>> {
        let mut heads: Vec<u32> = match self {
            Test::All(parts) => {
                let size = |part: &Test| match part {
                    Test::Held(_, held) => held.docs[number].len(),
                    _ => usize::MAX,
                };
                let mut parts: Vec<&Test> = parts.iter().collect();
                parts.sort_by_key(|part| size(part));
                return parts
                    .into_iter()
                    .find_map(|part| part.heads(number, segment));
            }
            Test::Any(parts) => {
                let each = parts.iter().map(|part| part.heads(number, segment));
                each.collect::<Option<Vec<_>>>()?.concat()
            }
            // A description can be unknown in any match.
            Test::Held(field, _) if field.is_detail() => return None,
            Test::Held(field, held) if field.level() == Level::Match && !field.is_team() => {
                held.docs[number].clone()
            }
            Test::Held(_, held) => {
                let docs = held.docs[number]
                    .iter()
                    .chain(held.unseen.get(number).into_iter().flatten());
                docs.map(|&doc| segment.head_of(doc)).collect()
            }
            _ => return None,
        };
        // The stable sort merges the runs that are already in order.
        heads.sort();
        heads.dedup();
        Some(heads)
    }
}

impl Engine<'_> {
    pub fn compile(&self, filter: &Filter) -> Test {
        self.compile_to(filter, Depth::Whole)
    }

    /// A test of sides for whether the filter could hold of anything in their match.
    pub fn compile_scope(&self, filter: &Filter) -> Test {
        self.compile_to(filter, Depth::Scope)
    }

    fn compile_to(&self, filter: &Filter, depth: Depth) -> Test {
        let each = |parts: &[Filter]| {
            parts
                .iter()
                .map(|part| self.compile_to(part, depth))
                .collect()
        };

        match filter {
            Filter::And(parts) => Test::All(each(parts)),
            Filter::Or(parts) => Test::Any(each(parts)),
            Filter::Not(inner) => Test::Not(Box::new(self.compile_to(inner, depth))),
            Filter::Among(field, spans) if field.is_calendar() && self.has_flag(Flag::Utc) => {
                Test::Dated(*field, spans.clone())
            }
            Filter::Among(field, spans) => Test::Among(*field, spans.clone()),
            Filter::Has(field) => Test::Has(*field),
            Filter::Named { field, .. } if depth == Depth::Scope && field.is_detail() => Test::Open,
            Filter::Words(field, _) if depth == Depth::Scope && field.is_of_passages() => {
                Test::Open
            }
            Filter::Words(field, words) => Test::Held(
                *field,
                Held::new(Rc::new(self.with_text(*field, words)), Rc::default()),
            ),
            Filter::Named { field, text, exact } => {
                let docs = self.docs(*field, text, *exact);
                let unseen = if field.is_person() {
                    self.unseen_sides(&docs)
                } else {
                    Rc::default()
                };
                Test::Held(*field, Held::new(docs, unseen))
            }
            Filter::In(field, plan) if depth == Depth::Whole => self.members(*field, plan),
            Filter::Related(related) if depth == Depth::Whole => self.compile_related(related),
            Filter::In(..) | Filter::Related(_) | Filter::Figure(..) => Test::Open,
        }
    }

    /// The row, no surer than the test leaves it, unless it fails.
    #[inline]
    pub fn sift(&self, test: &Test, row: Row) -> Option<Row> {
        self.step(1);
        let mut gap = None;
        match self.test(test, row, &mut gap) {
            Truth::No => None,
            truth => Some(row.doubted(truth, gap)),
        }
    }

    /// A field finer than the row is left open. `gap` gets what keeps the result from being sure.
    #[inline]
    pub fn test(&self, test: &Test, row: Row, gap: &mut Option<Gap>) -> Truth {
        match test {
            Test::Among(field, spans) if row.has(*field) && *field != Field::Complete => {
                let value = self.value(row, *field);
                let truth = value.among(spans);
                if !truth.is_settled() && row.form != Form::Ghost {
                    *gap = Some(self.gap(row, *field, value));
                }
                truth
            }
            _ => self.test_further(test, row, gap),
        }
    }

    fn test_further(&self, test: &Test, row: Row, gap: &mut Option<Gap>) -> Truth {
        match test {
            Test::All(parts) => self.test_each(parts, row, gap, |truth| truth),
            Test::Any(parts) => self.test_each(parts, row, gap, Truth::not).not(),
            Test::Not(inner) => self.test(inner, row, gap).not(),
            Test::Open => Truth::Maybe,
            Test::Dated(field, spans) => {
                let facts = self.segment(row).match_facts(row.head);
                let eve = facts
                    .date()
                    .filter(|_| facts.is_dated_by_utc())
                    .and_then(|date| date.plus_days(-1));
                let [own, local] = [facts.date(), eve.or(facts.date())]
                    .map(|date| calendar_value(date, *field).among(spans));
                match own {
                    Truth::Maybe => *gap = Some(Gap::of(*field)),
                    _ if own != local => *gap = Some(Gap::LocalDate),
                    _ => {}
                }
                if own == local { own } else { own.softened() }
            }
            Test::Among(field, _) | Test::Has(field) if !row.has(*field) => Truth::Maybe,
            Test::Among(_, spans) => {
                let complete = self.segment(row).match_facts(row.head).complete();
                let is_asked =
                    |listing: &&Listing| spans.iter().any(|span| span.holds(**listing as i64));
                Listing::ALL
                    .iter()
                    .filter(is_asked)
                    .any(|&listing| complete.has(listing))
                    .into()
            }
            Test::Has(field) => match self.key(row, *field) {
                Ok(_) | Err(Value::Probably(_)) => Truth::Yes,
                Err(Value::Between(..)) if field.is_optional() => Truth::Yes,
                Err(value @ Value::Unknown) if field.is_optional() => {
                    *gap = Some(self.gap(row, *field, value));
                    Truth::Maybe
                }
                Err(_) => Truth::No,
            },
            Test::Held(Field::Involved, held) if row.credit == Credit::Either => {
                let scorer = self.test_held(Field::Player, held, row, gap);
                scorer.max(self.test_held(Field::Assist, held, row, gap))
            }
            Test::Held(field, held) => self.test_held(*field, held, row, gap),
            Test::Lines(lines) => self.test_lines(lines, row, gap),
            Test::Relative(relative) => self.test_relative(relative, row, gap),
        }
    }

    /// The least of the parts' truths, each as `turn` gives it.
    #[inline]
    fn test_each(
        &self,
        parts: &[Test],
        row: Row,
        gap: &mut Option<Gap>,
        turn: impl Fn(Truth) -> Truth,
    ) -> Truth {
        let (mut least, mut cause) = (Truth::Yes, None);
        for part in parts {
            let mut own = None;
            match turn(self.test(part, row, &mut own)) {
                Truth::No => return Truth::No,
                truth if truth < least => (least, cause) = (truth, own),
                // An undated match is out of scope, whatever else is unknown of it.
                _ if own == Some(Gap::Field(Field::Date)) => cause = own,
                _ => cause = cause.or(own),
            }
        }
        *gap = cause.or(*gap);
        least
    }

    fn test_held(&self, field: Field, held: &Held, row: Row, gap: &mut Option<Gap>) -> Truth {
        let (segment, docs) = (self.segment(row), &held.docs[usize::from(row.segment)]);
        if !row.has(field) {
            let is_near = !field.is_person() || self.may_be(held, row, None);
            return if is_near { Truth::Maybe } else { Truth::No };
        }

        let is_open = match row.holder(segment, field) {
            Ok(doc) if held.has(row.segment, doc) => return Truth::Yes,
            Ok(_) => field.is_detail() && self.lacks_description(row, field),
            Err(Value::Unknown) if field.is_person() => {
                self.may_be(held, row, row.side_of_person(field))
            }
            Err(Value::Unknown) if field.is_team() || field == Field::Manager => {
                !within(docs, row.head..side_doc(row.head, Side::Away) + 1).is_empty()
            }
            Err(Value::Unknown) => !field.is_of_passages(),
            Err(_) => false,
        };
        if !is_open {
            return Truth::No;
        }
        *gap = Some(self.gap(row, field, Value::Unknown));
        Truth::Maybe
    }

    pub(super) fn lacks_description(&self, row: Row, field: Field) -> bool {
        lacks_description(self.segment(row).event_facts(row.doc), field)
    }

    /// Whether a person whom the row does not name can be the one that was looked up.
    fn may_be(&self, held: &Held, row: Row, side: Option<Side>) -> bool {
        let (segment, number) = (self.segment(row), usize::from(row.segment));
        let fits = |own: Option<Side>| side.is_none() || own.is_none() || own == side;
        let is_unseen = |own: Side| {
            fits(Some(own))
                && held.unseen[number]
                    .binary_search(&side_doc(row.head, own))
                    .is_ok()
        };
        // Whoever a line-up leaves out, it is not someone that it names.
        let is_left_out = row.form == Form::Ghost && row.level() == Level::Player;
        let named = within(&held.docs[number], segment.players_of(row.head));
        !is_left_out
            && named
                .iter()
                .any(|&doc| fits(segment.player_facts(doc).side()))
            || Side::BOTH.into_iter().any(is_unseen)
    }
}
