//! A filter made ready to try on rows: its names looked up and its sub-queries run.

use std::ops::Range;
use std::rc::Rc;

use pressbox_core::model::{Keyword, Kind, Listing, Outcome, Side};
use pressbox_core::plan::{Field, Filter, Level, Span};
use pressbox_index::{EventFacts, Flag, Segment, side_doc};

use super::docset::DocSet;
use super::linked::{Subquery, TableLines};
use super::lookup::Docs;
use super::read::calendar_value;
use super::row::Credit;
use super::{Engine, Gap, Provenance, Row, Truth, Value};

/// Mirrors `Filter`. Whatever needs the index is done once here, and not for each row.
pub enum Predicate {
    All(Vec<Predicate>),
    Any(Vec<Predicate>),
    Not(Box<Predicate>),
    Among(Field, Vec<Span>),
    /// A part of the date, where some dates may be a day late.
    Dated(Field, Vec<Span>),
    Postings(Field, Postings),
    Has(Field),
    Subquery(Box<Subquery>),
    TableLines(TableLines),
    /// A condition that is not looked into.
    Open,
}

/// Where a name or a description is found.
pub struct Postings {
    docs: Rc<Docs>,
    /// For a player, the sides that he may have played for though no report of the match names him. For a team, those
    /// under a name that may be its own.
    unseen: Rc<Docs>,
    /// A long list of documents again, to be tried in one step.
    many: Option<DocSet>,
}

impl Postings {
    const MANY: usize = 256;

    fn new(docs: Rc<Docs>, unseen: Rc<Docs>) -> Postings {
        let many = (docs.iter().map(Vec::len).sum::<usize>() > Postings::MANY).then(|| {
            let mut set = DocSet::default();
            for (segment, docs) in (0..).zip(docs.iter()) {
                docs.iter()
                    .rev()
                    .for_each(|&doc| set.insert((segment, doc)));
            }
            set
        });
        Postings { docs, unseen, many }
    }

    #[inline]
    fn may_have(&self, segment: u16, side: u32) -> bool {
        let unseen = self.unseen.get(usize::from(segment));
        unseen.is_some_and(|sides| sides.binary_search(&side).is_ok())
    }

    #[inline(always)]
    pub(super) fn has(&self, segment: u16, doc: u32) -> bool {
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
    // Every shot was from somewhere, and commentary does not say where a free kick was.
    let must_have = field == Field::From && !facts.is_penalty();
    let has_none = facts.is_penalty() && matches!(field, Field::Situation | Field::Pass);
    (must_have || !facts.is_described() && !has_none)
        && can_have()
        && !field.detail().is_some_and(|detail| facts.has(detail))
}

/// A list of a shoot-out's kicks calls every failure a miss, though it may have been saved or have hit the post.
fn is_unexplained_miss(facts: EventFacts) -> bool {
    facts.kind() == Kind::ShootoutKick
        && facts.outcome() == Some(Outcome::Missed)
        && !facts.is_described()
}

impl Predicate {
    pub fn passes_all(&self) -> bool {
        matches!(self, Predicate::All(parts) if parts.is_empty())
    }

    /// Whether it only counts a player's linked rows, and this player has none by name.
    #[inline]
    pub(super) fn finds_idle(&self, player: Row) -> bool {
        matches!(self, Predicate::Subquery(subquery) if subquery.finds_idle(player))
    }

    /// Whether it asks nothing of an event's match, side or people.
    pub(super) fn is_of_events_alone(&self) -> bool {
        match self {
            Predicate::All(parts) | Predicate::Any(parts) => {
                parts.iter().all(Predicate::is_of_events_alone)
            }
            Predicate::Among(field, _) => field.level() == Level::Event,
            Predicate::Postings(field, _) => field.is_detail() || *field == Field::Text,
            _ => false,
        }
    }

    /// The parents of the only matches of a segment that can pass, if names narrow them down.
    pub(super) fn parents(&self, number: usize, segment: &Segment) -> Option<Vec<u32>> {
        let mut parents: Vec<u32> = match self {
            Predicate::All(parts) => {
                let size = |part: &Predicate| match part {
                    Predicate::Postings(_, postings) => postings.docs[number].len(),
                    _ => usize::MAX,
                };
                let mut parts: Vec<&Predicate> = parts.iter().collect();
                parts.sort_by_key(|part| size(part));
                return parts
                    .into_iter()
                    .find_map(|part| part.parents(number, segment));
            }
            Predicate::Any(parts) => {
                let each = parts.iter().map(|part| part.parents(number, segment));
                each.collect::<Option<Vec<_>>>()?.concat()
            }
            // A description can be unknown in any match.
            Predicate::Postings(field, _) if field.is_detail() => return None,
            Predicate::Postings(field, postings)
                if field.level() == Level::Match && !field.is_team() =>
            {
                postings.docs[number].clone()
            }
            Predicate::Postings(_, postings) => {
                let docs = postings.docs[number]
                    .iter()
                    .chain(postings.unseen.get(number).into_iter().flatten());
                docs.map(|&doc| segment.parent_of(doc)).collect()
            }
            _ => return None,
        };
        // The stable sort merges the runs that are already in order.
        parents.sort();
        parents.dedup();
        Some(parents)
    }
}

impl Engine<'_> {
    pub fn compile(&self, filter: &Filter) -> Predicate {
        self.compile_to(filter, Depth::Whole)
    }

    /// Tests sides for whether the filter could hold of anything in their match.
    pub fn compile_scope(&self, filter: &Filter) -> Predicate {
        self.compile_to(filter, Depth::Scope)
    }

    fn compile_to(&self, filter: &Filter, depth: Depth) -> Predicate {
        let each = |parts: &[Filter]| {
            parts
                .iter()
                .map(|part| self.compile_to(part, depth))
                .collect()
        };

        match filter {
            Filter::And(parts) => Predicate::All(each(parts)),
            Filter::Or(parts) => Predicate::Any(each(parts)),
            Filter::Not(inner) => Predicate::Not(Box::new(self.compile_to(inner, depth))),
            Filter::Among(field, spans)
                if field.is_calendar() && self.has_flag(Flag::MaybeLate) =>
            {
                Predicate::Dated(*field, spans.clone())
            }
            Filter::Among(field, spans) => Predicate::Among(*field, spans.clone()),
            Filter::Has(field) => Predicate::Has(*field),
            Filter::Named { field, .. } if depth == Depth::Scope && field.is_detail() => {
                Predicate::Open
            }
            Filter::Words(field, _) if depth == Depth::Scope && field.is_of_passages() => {
                Predicate::Open
            }
            Filter::Words(field, words) => Predicate::Postings(
                *field,
                Postings::new(Rc::new(self.with_text(*field, words)), Rc::default()),
            ),
            Filter::Named { field, text, exact } => {
                let docs = self.docs(*field, text, (*exact).into());
                let unseen = if field.is_person() {
                    self.unseen_sides(&docs)
                } else if field.is_team() {
                    self.sides_under_other_names(&docs)
                } else {
                    Rc::default()
                };
                Predicate::Postings(*field, Postings::new(docs, unseen))
            }
            Filter::In(field, plan) if depth == Depth::Whole => self.members(*field, plan),
            Filter::Related(related) if depth == Depth::Whole => self.compile_related(related),
            Filter::In(..) | Filter::Related(_) | Filter::Figure(..) => Predicate::Open,
        }
    }

    /// The row, no surer than the predicate leaves it, unless it fails.
    #[inline]
    pub fn filtered(&self, predicate: &Predicate, row: Row) -> Option<Row> {
        self.step(1);
        let mut gap = None;
        match self.evaluate(predicate, row, &mut gap) {
            Truth::No => None,
            truth => Some(row.doubted(truth, gap)),
        }
    }

    /// A field finer than the row is left open. `gap` gets what keeps the result from being sure.
    #[inline]
    pub fn evaluate(&self, predicate: &Predicate, row: Row, gap: &mut Option<Gap>) -> Truth {
        match predicate {
            Predicate::Among(field, spans) if row.has(*field) && *field != Field::Complete => {
                let value = self.value(row, *field);
                let truth = match value.among(spans) {
                    Truth::No if *field == Field::Outcome && self.may_have_failed(row, spans) => {
                        Truth::Maybe
                    }
                    truth => truth,
                };
                if !truth.is_certain() && row.provenance != Provenance::Placeholder {
                    *gap = Some(self.gap(row, *field, value));
                }
                truth
            }
            _ => self.evaluate_further(predicate, row, gap),
        }
    }

    /// Whether the row is a kick that may have failed in one of these ways, though no report says how.
    fn may_have_failed(&self, row: Row, ways: &[Span]) -> bool {
        let is_asked = |way: Outcome| ways.iter().any(|span| span.holds(way as i64));
        row.provenance == Provenance::Listed
            && is_unexplained_miss(self.segment(row).event_facts(row.doc))
            && (is_asked(Outcome::Saved) || is_asked(Outcome::Woodwork))
    }

    fn evaluate_further(&self, predicate: &Predicate, row: Row, gap: &mut Option<Gap>) -> Truth {
        match predicate {
            Predicate::All(parts) => self.evaluate_each(parts, row, gap, |truth| truth),
            // An event of unknown side is between its match's two teams, whichever it was of.
            Predicate::Any(_)
                if row.side.is_none()
                    && Side::BOTH.into_iter().all(|side| {
                        self.evaluate(
                            predicate,
                            Row {
                                side: Some(side),
                                ..row
                            },
                            &mut None,
                        ) == Truth::Yes
                    }) =>
            {
                Truth::Yes
            }
            Predicate::Any(parts) => self
                .evaluate_each(parts, row, gap, Truth::negated)
                .negated(),
            Predicate::Not(inner) => self.evaluate(inner, row, gap).negated(),
            Predicate::Open => Truth::Maybe,
            Predicate::Dated(field, spans) => {
                let facts = self.segment(row).match_facts(row.parent);
                let eve = facts
                    .date()
                    .filter(|_| facts.may_be_dated_late())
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
            Predicate::Among(field, _) | Predicate::Has(field) if !row.has(*field) => Truth::Maybe,
            Predicate::Among(_, spans) => {
                let complete = self.segment(row).match_facts(row.parent).complete();
                let is_asked =
                    |listing: &&Listing| spans.iter().any(|span| span.holds(**listing as i64));
                Listing::ALL
                    .iter()
                    .filter(is_asked)
                    .any(|&listing| complete.has(listing))
                    .into()
            }
            Predicate::Has(field) => match self.key(row, *field) {
                Ok(_) | Err(Value::Probably(_)) => Truth::Yes,
                Err(Value::Between(..)) if field.is_optional() => Truth::Yes,
                Err(value @ Value::Unknown) if field.is_optional() => {
                    *gap = Some(self.gap(row, *field, value));
                    Truth::Maybe
                }
                Err(_) => Truth::No,
            },
            Predicate::Postings(Field::Involved, postings) if row.credit == Credit::Either => {
                let scorer = self.evaluate_postings(Field::Player, postings, row, gap);
                scorer.max(self.evaluate_postings(Field::Assist, postings, row, gap))
            }
            Predicate::Postings(field, postings) => {
                self.evaluate_postings(*field, postings, row, gap)
            }
            Predicate::TableLines(lines) => self.evaluate_lines(lines, row, gap),
            Predicate::Subquery(subquery) => self.evaluate_subquery(subquery, row, gap),
        }
    }

    /// The least of the parts' truths, each as `turn` gives it.
    #[inline(never)]
    fn evaluate_each(
        &self,
        parts: &[Predicate],
        row: Row,
        gap: &mut Option<Gap>,
        turn: impl Fn(Truth) -> Truth,
    ) -> Truth {
        let (mut least, mut cause) = (Truth::Yes, None);
        for part in parts {
            let mut own = None;
            match turn(self.evaluate(part, row, &mut own)) {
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

    #[inline(never)]
    fn evaluate_postings(
        &self,
        field: Field,
        postings: &Postings,
        row: Row,
        gap: &mut Option<Gap>,
    ) -> Truth {
        let (segment, docs) = (self.segment(row), &postings.docs[usize::from(row.segment)]);
        if !row.has(field) {
            let is_near = !field.is_person() || self.may_be(postings, row, None);
            return if is_near { Truth::Maybe } else { Truth::No };
        }

        let is_open = match row.holder(segment, field) {
            Ok(doc) if postings.has(row.segment, doc) => return Truth::Yes,
            Ok(doc) if field.is_team() && postings.may_have(row.segment, doc) => {
                *gap = Some(Gap::TeamName);
                return Truth::Maybe;
            }
            Ok(_) => field.is_detail() && self.lacks_description(row, field),
            Err(Value::Unknown) if field.is_person() => {
                self.may_be(postings, row, row.side_of_person(field))
            }
            Err(Value::Unknown) if field.is_team() || field == Field::Manager => {
                !within(docs, row.parent..side_doc(row.parent, Side::Away) + 1).is_empty()
                    || Side::BOTH
                        .into_iter()
                        .any(|side| postings.may_have(row.segment, side_doc(row.parent, side)))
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
    fn may_be(&self, postings: &Postings, row: Row, side: Option<Side>) -> bool {
        let (segment, number) = (self.segment(row), usize::from(row.segment));
        let fits = |own: Option<Side>| side.is_none() || own.is_none() || own == side;
        let is_unseen = |own: Side| {
            fits(Some(own))
                && postings.unseen[number]
                    .binary_search(&side_doc(row.parent, own))
                    .is_ok()
        };
        // Whoever a line-up leaves out, it is not someone that it names.
        let is_left_out = row.provenance == Provenance::Placeholder && row.level() == Level::Player;
        let named = within(&postings.docs[number], segment.players_of(row.parent));
        !is_left_out
            && named
                .iter()
                .any(|&doc| fits(segment.player_facts(doc).side()))
            || Side::BOTH.into_iter().any(is_unseen)
    }
}
