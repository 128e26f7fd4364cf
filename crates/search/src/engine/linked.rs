//! Conditions on other rows: how many are linked to a row, and whether they come before it.

use super::window::Timeline;
use std::cell::{Cell, OnceCell};

use pressbox_core::model::{Coverage, Side};
use pressbox_core::plan::{
    Field, Filter, Level, Link, Output, Plan, Related, Relation, Rows, Span, Subject,
};
use pressbox_index::side_doc;
use rustc_hash::FxHashMap;

use super::docset::DocSet;
use super::key_map::{KeyMap, key_of};
use super::row::credited;
use super::scan::{Parents, Purpose};
use super::{Doubts, Engine, Estimate, Gap, Predicate, Provenance, Row, Truth, Value};

/// What some linked rows come to.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    sure: u32,
    shown: u32,
    /// The largest number stands for any number.
    possible: u32,
    gap: Option<Gap>,
}

impl Tally {
    #[inline]
    fn add(&mut self, row: Row) {
        self.sure += u32::from(row.truth == Truth::Yes);
        self.shown += u32::from(row.is_shown());
        self.possible =
            self.possible
                .saturating_add(if row.provenance == Provenance::Placeholder {
                    u32::MAX
                } else {
                    1
                });
        self.gap = self.gap.or(row.gap.filter(|_| row.truth != Truth::Yes));
    }

    fn plus(self, other: &Tally) -> Tally {
        Tally {
            sure: self.sure + other.sure,
            shown: self.shown + other.shown,
            possible: self.possible.saturating_add(other.possible),
            gap: self.gap.or(other.gap),
        }
    }

    pub(super) fn estimate(self) -> (Estimate, Option<Gap>) {
        let high = if self.possible == u32::MAX {
            f64::INFINITY
        } else {
            self.possible.into()
        };
        (
            Estimate {
                shown: Some(self.shown.into()),
                low: self.sure.into(),
                high,
            },
            self.gap,
        )
    }
}

/// The soonest that some linked rows can have happened. For "before", time runs backwards.
#[derive(Clone, Copy)]
struct Soonest {
    /// A sure row had happened by then.
    sure: u64,
    shown: u64,
    /// No row can have happened before then.
    possible: u64,
    gap: Option<Gap>,
}

impl Default for Soonest {
    fn default() -> Soonest {
        Soonest {
            sure: u64::MAX,
            shown: u64::MAX,
            possible: u64::MAX,
            gap: None,
        }
    }
}

/// The key of one side of a row's match, or of either.
fn side_key(row: Row, side: Option<Side>) -> u64 {
    key_of((
        row.segment,
        side.map_or(row.parent, |side| side_doc(row.parent, side)),
    ))
}

/// Rows gathered by the fields that link them to other rows.
pub(super) struct Linked<T> {
    outer: Vec<Field>,
    /// Rows are linked only inside one match.
    is_local: bool,
    by_key: KeyMap<T>,
    /// Rows whose keys are unknown, where they are linked inside their match.
    keyless: KeyMap<T>,
    /// Rows whose keys are unknown, where they are not.
    anywhere: Option<T>,
    /// For each side, the matches in which it has any row.
    present: [DocSet; 2],
    /// The matches that have a row that the reports leave open.
    open: DocSet,
    /// The lists that some of those matches lack.
    lacking: Coverage,
}

/// Whether the fields pick out a match, or a side or a player in one, which is one document.
#[inline(always)]
fn is_one_document(fields: &[Field]) -> bool {
    match *fields {
        [Field::Match] => true,
        [who, Field::Match] => who.is_person() || who.is_team(),
        _ => false,
    }
}

/// The side that a row's key belongs to, if that is sure.
#[inline(always)]
fn side_in(row: Row, fields: &[Field]) -> Option<Side> {
    let party = match fields {
        [Field::Match] => return None,
        [first, ..] if first.is_person() || first.is_team() => first,
        _ => fields
            .iter()
            .find(|field| field.is_person() || field.is_team())?,
    };
    match party {
        Field::Team => row.side,
        Field::Opponent => row.side.map(Side::other),
        &field if field.is_person() => row.side_of_person(field),
        _ => None,
    }
}

impl<T: Default> Linked<T> {
    fn new(
        engine: &Engine,
        rows: Vec<Row>,
        [outer, inner]: [Vec<Field>; 2],
        add: impl Fn(&mut T, Row),
    ) -> Linked<T> {
        let mut rows = credited(rows, &inner);
        let is_local = outer.contains(&Field::Match) || outer.contains(&Field::Appearance);
        // Keys that are places are quickest to file in the order of the index.
        if is_local && !rows.is_sorted_by_key(|row| row.block()) {
            rows.sort_by_key(|row| row.block());
        }
        let mut linked = Linked {
            is_local,
            outer,
            by_key: match is_local && is_one_document(&inner) {
                true => KeyMap::by_document(rows.len()),
                false => KeyMap::hashed(),
            },
            keyless: KeyMap::by_document(0),
            anywhere: None,
            present: Default::default(),
            open: DocSet::default(),
            lacking: Coverage::default(),
        };
        let mut rest = rows.iter();
        while let Some(&(mut row)) = rest.next() {
            let key = engine.link_key(row, &inner);
            // The two sides of a match are one match.
            if row.subject == Subject::Matches
                && let Some(&twin) = rest.as_slice().first()
                && twin.block() == row.block()
                && engine.link_key(twin, &inner) == key
            {
                rest.next();
                row = if twin.truth > row.truth { twin } else { row };
            }

            let side = side_in(row, &inner);
            match key {
                Ok(key) => add(linked.by_key.entry(key), row),
                Err(Value::Absent) => continue,
                Err(_) => {
                    let gap = (row.provenance != Provenance::Placeholder)
                        .then(|| engine.key_gap(row, &inner));
                    row = row.doubted(Truth::Maybe, gap.flatten());
                    match linked.is_local {
                        true => add(linked.keyless.entry(side_key(row, side)), row),
                        false => add(linked.anywhere.get_or_insert_default(), row),
                    }
                    linked.open.insert(row.block());
                }
            }
            for own in Side::BOTH {
                if side != Some(own.other()) {
                    linked.present[own].insert(row.block());
                }
            }
            if row.truth == Truth::Maybe {
                linked.open.insert(row.block());
            }
            if let (Provenance::Placeholder, Some(Gap::List(listing))) = (row.provenance, row.gap) {
                linked.lacking.set(listing, true);
            }
        }
        linked
    }

    /// What is or may be linked to a row. The error says why the row has no key.
    #[inline(always)]
    fn find(&self, engine: &Engine, row: Row) -> Result<[Option<&T>; 4], Value> {
        let is_present = |own: Side| {
            side_in(row, &self.outer) != Some(own.other())
                && self.present[own].contains(row.block())
        };

        let own = match engine.link_key(row, &self.outer) {
            Err(Value::Unknown) if self.is_local && !Side::BOTH.into_iter().any(is_present) => None,
            key => self.by_key.get(key?),
        };
        if !self.is_local || !self.open.contains(row.block()) {
            return Ok([own, self.anywhere.as_ref(), None, None]);
        }
        let (side, near) = (side_in(row, &self.outer), |side| {
            self.keyless.get(side_key(row, side))
        });
        let of = |own: Side| {
            if side == Some(own.other()) {
                None
            } else {
                near(Some(own))
            }
        };
        Ok([own, near(None), of(Side::Home), of(Side::Away)])
    }
}

impl Linked<Tally> {
    /// How many rows are linked to a row. `None` for a row that has nothing to be linked by.
    pub(super) fn tally(&self, engine: &Engine, row: Row) -> Option<Tally> {
        match self.find(engine, row) {
            Ok(found) => Some(found.iter().fold(Tally::default(), |all, one| {
                one.map_or(all, |one| all.plus(one))
            })),
            Err(Value::Absent) => None,
            Err(_) => Some(Tally {
                possible: u32::MAX,
                gap: engine.key_gap(row, &self.outer),
                ..Tally::default()
            }),
        }
    }

    #[inline(never)]
    fn holds(&self, engine: &Engine, row: Row, span: Span, gap: &mut Option<Gap>) -> Truth {
        let Some(tally) = self.tally(engine, row) else {
            return Truth::No;
        };
        let most = if tally.possible == u32::MAX {
            i64::MAX
        } else {
            tally.possible.into()
        };
        let truth = Value::Between(tally.sure.into(), most).among(&[span]);
        if truth.is_certain() {
            return truth;
        }

        // "Never" is said over the matches that list the thing in full, and only from one of those.
        *gap = tally.gap;
        let is_listed = engine
            .segment(row)
            .match_facts(row.parent)
            .complete()
            .includes(self.lacking);
        match !is_listed
            || self.open.contains(row.block())
            || engine.link_key(row, &self.outer).is_err()
        {
            true => Truth::Maybe,
            false => Truth::seemingly(span.holds(tally.shown.into())),
        }
    }
}

/// The lines that are left in a table, to test rows against.
pub struct TableLines {
    fields: Vec<Field>,
    truths: FxHashMap<u64, Truth>,
    otherwise: Truth,
}

/// A sub-query that has been run, to test rows against.
pub struct Subquery {
    relation: Relation,
    link: Link,
    level: Level,
    rows: Cell<Vec<Row>>,
    /// The link depends on the rows that are tested, so these wait for the first of them.
    counts: OnceCell<Linked<Tally>>,
    times: OnceCell<Linked<Soonest>>,
}

impl Subquery {
    #[inline]
    pub(super) fn finds_idle(&self, player: Row) -> bool {
        self.counts.get().is_some_and(|counts| {
            matches!(counts.outer[..], [Field::Player, Field::Match])
                && counts.by_key.get(key_of(player.unit())).is_none()
        })
    }

    fn new(relation: Relation, link: Link, level: Level, rows: Vec<Row>) -> Subquery {
        Subquery {
            relation,
            link,
            level,
            rows: rows.into(),
            counts: OnceCell::new(),
            times: OnceCell::new(),
        }
    }
}

impl Engine<'_> {
    /// Like `joint_key`, but a document's place will do where there is one.
    #[inline(always)]
    fn link_key(&self, row: Row, fields: &[Field]) -> Result<u64, Value> {
        let placed = |doc: u32| key_of((row.segment, doc));
        match *fields {
            [Field::Match] => Ok(placed(row.parent)),
            [Field::Player, Field::Match] if row.has(Field::Player) => {
                row.holder(self.segment(row), Field::Player).map(placed)
            }
            [who, _] if is_one_document(fields) && row.has(who) => {
                row.holder(self.segment(row), who).map(placed)
            }
            _ => self.joint_key(row, fields),
        }
    }

    fn linked_rows(&self, rows: &Rows, link: &Link, parents: Option<&Parents>) -> Vec<Row> {
        let [_, fields] = link.fields(Level::Side, rows.subject.level());
        self.select_for(
            rows,
            Purpose {
                fields: &fields,
                counted: None,
                parents,
            },
        )
    }

    /// The rows of `rows` that are each outer row's own.
    pub(super) fn own_rows(
        &self,
        rows: &Rows,
        role: Option<Field>,
        outer: Level,
        parents: &Parents,
    ) -> Linked<Tally> {
        let fields = Link {
            per: Vec::new(),
            role,
        }
        .fields(outer, rows.subject.level());
        let found = self.select_for(
            rows,
            Purpose {
                fields: &fields[1],
                counted: None,
                parents: Some(parents),
            },
        );
        Linked::new(self, found, fields, Tally::add)
    }

    pub(super) fn compile_related(&self, related: &Related) -> Predicate {
        let Related {
            relation,
            rows,
            link,
        } = related;
        let subquery = |relation, rows: &Rows| {
            let found = self.linked_rows(rows, link, None);
            Predicate::Subquery(Box::new(Subquery::new(
                relation,
                link.clone(),
                rows.subject.level(),
                found,
            )))
        };
        match (relation, &rows.within) {
            (Relation::Every, Some(all)) => {
                let failing = all.passing(Filter::negated(rows.filter.clone()));
                let none = Relation::Count(Span::only(0));
                Predicate::All(vec![
                    subquery(Relation::With, all),
                    subquery(none, &failing),
                ])
            }
            _ => subquery(*relation, rows),
        }
    }

    /// Tests whether a row's `field` is one that a plan names.
    pub(super) fn members(&self, field: Field, plan: &Plan) -> Predicate {
        let named = plan.named_field().unwrap_or(field);
        let rows = self.select(&plan.rows, &plan.output);
        let Output::Table(table) = &plan.output else {
            let subquery = Subquery::new(
                Relation::With,
                Link::default(),
                plan.rows.subject.level(),
                Vec::new(),
            );
            subquery
                .counts
                .get_or_init(|| Linked::new(self, rows, [vec![field], vec![named]], Tally::add));
            return Predicate::Subquery(Box::new(subquery));
        };

        // The bottom three of each season are matched season by season.
        let mut shared = table.all_keys();
        shared.retain(|&key| key != named);
        let [fields, keys] = [field, named].map(|first| [&[first], &shared[..]].concat());
        let mut lines = TableLines {
            fields,
            truths: FxHashMap::default(),
            otherwise: Truth::No,
        };
        for (sample, truth) in self
            .tabulate(&plan.rows, rows, table, &mut Doubts::default())
            .members()
        {
            match sample.and_then(|row| self.likely_key(row, &keys).ok()) {
                Some((key, _)) => {
                    let known = lines.truths.entry(key).or_insert(truth);
                    *known = truth.max(*known);
                }
                None => lines.otherwise = Truth::Unlikely,
            }
        }
        Predicate::TableLines(lines)
    }

    pub(super) fn evaluate_lines(
        &self,
        lines: &TableLines,
        row: Row,
        gap: &mut Option<Gap>,
    ) -> Truth {
        let one = |row: Row| match self.joint_key(row, &lines.fields) {
            Ok(key) => lines.truths.get(&key).copied().unwrap_or(lines.otherwise),
            Err(Value::Absent) => Truth::No,
            Err(_) => Truth::Maybe,
        };
        let truth = credited(vec![row], &lines.fields)
            .into_iter()
            .map(one)
            .max()
            .unwrap_or(Truth::No);
        if !truth.is_certain() {
            *gap = self.key_gap(row, &lines.fields).or(Some(Gap::Order));
        }
        truth
    }

    #[inline]
    pub(super) fn evaluate_subquery(
        &self,
        subquery: &Subquery,
        row: Row,
        gap: &mut Option<Gap>,
    ) -> Truth {
        let fields = || subquery.link.fields(row.level(), subquery.level);
        let span = match subquery.relation {
            Relation::Before | Relation::After => return self.evaluate_order(subquery, row, gap),
            Relation::Count(span) => span,
            Relation::With | Relation::Every => Span::at_least(1),
        };
        let counts = || Linked::new(self, subquery.rows.take(), fields(), Tally::add);
        let counts = subquery.counts.get_or_init(counts);

        if !counts.outer.contains(&Field::Involved) {
            return counts.holds(self, row, span, gap);
        }
        let each = credited(vec![row], &counts.outer)
            .into_iter()
            .map(|row| counts.holds(self, row, span, gap));
        each.max().unwrap_or(Truth::No)
    }

    #[inline(never)]
    fn evaluate_order(&self, subquery: &Subquery, row: Row, gap: &mut Option<Gap>) -> Truth {
        let level = row.level().min(subquery.level);
        let time = |row: Row, is_local: bool| {
            let timeline = if is_local {
                Timeline::Match
            } else {
                Timeline::Calendar
            };
            let (low, high) = self.time_of(row, timeline, level);
            if subquery.relation == Relation::After {
                (low, high)
            } else {
                (u64::MAX - 1 - high, u64::MAX - 1 - low)
            }
        };
        let times = subquery.times.get_or_init(|| {
            let fields = subquery.link.fields(row.level(), subquery.level);
            let is_local =
                fields[0].contains(&Field::Match) || fields[0].contains(&Field::Appearance);
            Linked::new(
                self,
                subquery.rows.take(),
                fields,
                |soonest: &mut Soonest, row| {
                    let (low, high) = time(row, is_local);
                    soonest.sure = soonest.sure.min(if row.truth == Truth::Yes {
                        high
                    } else {
                        u64::MAX
                    });
                    soonest.shown = soonest
                        .shown
                        .min(if row.is_shown() { high } else { u64::MAX });
                    soonest.possible = soonest.possible.min(low);
                    soonest.gap = soonest.gap.or(row.gap.filter(|_| row.truth != Truth::Yes));
                },
            )
        });

        let (low, high) = time(row, times.is_local);
        let truth_of = |soonest: &Soonest| match () {
            () if soonest.sure < low => (Truth::Yes, None),
            () if soonest.possible >= high => (Truth::No, None),
            () if soonest.shown < low => (Truth::Likely, soonest.gap),
            () => (Truth::Maybe, soonest.gap.or(Some(Gap::Order))),
        };
        let (truth, cause) = match times.find(self, row) {
            Ok(found) => found
                .into_iter()
                .flatten()
                .map(truth_of)
                .max()
                .unwrap_or((Truth::No, None)),
            Err(Value::Absent) => (Truth::No, None),
            Err(_) => (Truth::Maybe, self.key_gap(row, &times.outer)),
        };
        *gap = cause.or(*gap);
        truth
    }

    /// Those of `rows` that lie inside one of `earlier`, or hold one, or are one.
    pub(super) fn belonging(&self, rows: Vec<Row>, earlier: Vec<Row>) -> Vec<Row> {
        let levels = rows
            .first()
            .zip(earlier.first())
            .map(|(a, b)| a.level().min(b.level()));
        let shared = match levels {
            Some(Level::Event) => return self.same_events(rows, &earlier),
            Some(Level::Player) => vec![Field::Player, Field::Match],
            _ => vec![Field::Team, Field::Match],
        };
        let linked = Linked::new(self, earlier, [shared.clone(), shared], Tally::add);
        let belongs = |row: Row| {
            let mut gap = None;
            let mut as_of = |side| {
                linked.holds(
                    self,
                    Row {
                        side: Some(side),
                        ..row
                    },
                    Span::at_least(1),
                    &mut gap,
                )
            };
            let truth = match row.side {
                Some(side) => as_of(side),
                None => match Side::BOTH.map(as_of) {
                    [home, away] if home == away => home,
                    _ => Truth::Maybe,
                },
            };
            (truth != Truth::No).then(|| row.doubted(truth, gap.or(Some(Gap::Field(Field::Team)))))
        };
        rows.into_iter().filter_map(belongs).collect()
    }

    /// Between events and scoreboard goals, which see an own goal from opposite sides.
    fn same_events(&self, rows: Vec<Row>, earlier: &[Row]) -> Vec<Row> {
        let (listed, others): (Vec<Row>, Vec<Row>) = earlier
            .iter()
            .partition(|row| row.provenance == Provenance::Listed);
        let listed: FxHashMap<_, Row> = listed.into_iter().map(|row| (row.unit(), row)).collect();
        let others: FxHashMap<_, Row> = others.into_iter().map(|row| (row.block(), row)).collect();
        let same = |row: Row| match row.provenance {
            Provenance::Listed => listed
                .get(&row.unit())
                .map(|same| row.doubted(same.truth, same.gap)),
            _ => others
                .get(&row.block())
                .map(|like| row.doubted(Truth::Maybe, like.gap)),
        };
        rows.into_iter().filter_map(same).collect()
    }
}
