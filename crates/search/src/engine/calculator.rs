//! Measures groups of rows. Each measure says here, once, what doubt does to it.

use pressbox_core::model::{Coverage, Keyword, Listing};
use pressbox_core::plan::{
    Amount, Field, Filter, Level, Measure, Operator, Rows, Setting, Stretch, Subject,
};
use rustc_hash::FxHashMap;

use super::bias::fair_lists;
use super::linked::{Linked, Tally};
use super::read::MANY;
use super::row::{credited, surest, units};
use super::scan::parents_of;
use super::{Bias, Doubts, Engine, Estimate, Gap, Predicate, Provenance, Row, Truth, Value};

/// An `Amount`, with its names looked up and its sub-queries run.
enum Quantity {
    One,
    Field(Field),
    Passing(Predicate, Omission),
    /// With the lists that a match may fairly be left out for lacking.
    Own(Box<Linked<Tally>>, Coverage),
}

/// Which rows a share may leave out.
#[derive(Clone, Copy, PartialEq)]
enum Omission {
    None,
    Unknown,
    /// Those of a match with no score too. The goals that it lists may prove "over 2.5", but never "under".
    UnknownOrUnscored,
}

impl Omission {
    fn of(filter: &Filter) -> Omission {
        match Bias::of_filter(filter) {
            Bias::Skewed => Omission::None,
            Bias::Fair if Bias::needs_score(filter) => Omission::UnknownOrUnscored,
            Bias::Fair => Omission::Unknown,
        }
    }
}

/// What a row is to a rate, from the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usable {
    Known,
    /// It is unknown, and to leave it out would skew the rate.
    Bounded,
    LeftOut,
}

/// The first sum over the second, times a scale.
struct Rate {
    quantities: [Quantity; 2],
    scale: f64,
    /// Of the rows that may or may not belong.
    bias: Bias,
}

impl Quantity {
    fn is_of_match(&self) -> bool {
        match self {
            Quantity::Field(field) => field.level() == Level::Match,
            quantity => matches!(quantity, Quantity::One),
        }
    }
}

/// A `Measure`, made ready in the same way.
enum Formula {
    Sum(Quantity),
    Distinct(Field),
    Least(Quantity),
    Most(Quantity),
    Rate(Rate),
    Run(Stretch, Predicate),
    Where(Box<Formula>, Predicate),
    Number(f64),
    Combined(Box<Formula>, Operator, Box<Formula>),
}

/// Works out one measure, for any group of the rows that it was made for.
pub(super) struct Calculator<'m, 'e> {
    engine: &'m Engine<'e>,
    formula: Formula,
    /// The lists that some of the rows are missing from.
    lacking: Coverage,
}

/// One row's amount, and why it is not exact.
type Measured = (Estimate, Option<Gap>);

impl<'e> Engine<'e> {
    /// `rows` are all the rows that will be measured, and `bias` is of those that may not belong.
    pub(super) fn calculator(
        &self,
        measure: &Measure,
        rows: &[Row],
        bias: Bias,
    ) -> Calculator<'_, 'e> {
        let lacks = |row: &Row| match (row.provenance, row.gap) {
            (Provenance::Placeholder, Some(Gap::List(listing))) => Some(listing),
            _ => None,
        };
        let rows_of_rates = if measure.has_rate() { rows } else { &[] };
        Calculator {
            engine: self,
            formula: self.formula(measure, rows, bias),
            lacking: Coverage::of(rows_of_rates.iter().filter_map(lacks)),
        }
    }

    fn formula(&self, measure: &Measure, rows: &[Row], bias: Bias) -> Formula {
        let quantity = |amount| self.quantity(amount, rows);
        let inner = |measure, bias| Box::new(self.formula(measure, rows, bias));
        let rate = |quantities, scale| {
            Formula::Rate(Rate {
                quantities,
                scale,
                bias,
            })
        };
        match measure {
            Measure::Sum(amount) => Formula::Sum(quantity(amount)),
            Measure::Distinct(field) => Formula::Distinct(*field),
            Measure::Least(amount) => Formula::Least(quantity(amount)),
            Measure::Most(amount) => Formula::Most(quantity(amount)),
            Measure::Average(amount) => rate([quantity(amount), Quantity::One], 1.0),
            Measure::Per90(amount) => {
                rate([quantity(amount), Quantity::Field(Field::Minutes)], 90.0)
            }
            Measure::Rate(above, below) => rate([quantity(above), quantity(below)], 1.0),
            Measure::Share(filter) => rate([self.passing(filter), Quantity::One], 100.0),
            Measure::Run(stretch, filter) => {
                Formula::Run(*stretch, self.compile(&filter.by_score()))
            }
            Measure::Where(measure, filter) => Formula::Where(
                inner(measure, bias.max(Bias::of_filter(filter))),
                self.compile(filter),
            ),
            Measure::Number(number) => Formula::Number(*number),
            Measure::Combined(left, operator, right) => {
                Formula::Combined(inner(left, bias), *operator, inner(right, bias))
            }
        }
    }

    fn passing(&self, filter: &Filter) -> Quantity {
        Quantity::Passing(self.compile(filter), Omission::of(filter))
    }

    fn quantity(&self, amount: &Amount, rows: &[Row]) -> Quantity {
        let Some(level) = rows.first().map(|row| row.level()) else {
            return Quantity::One;
        };
        let own = |inner: &Rows, role| {
            let parents = parents_of(rows, self.snapshot.segments.len());
            Quantity::Own(
                Box::new(self.own_rows(inner, role, level, &parents)),
                fair_lists(inner),
            )
        };
        match amount {
            Amount::Field(field) => Quantity::Field(*field),
            Amount::Passing(filter) if *filter == Filter::ALL => Quantity::One,
            Amount::Passing(filter) if filter.level() <= level => self.passing(filter),
            Amount::Passing(filter) => own(
                &Rows::new(Subject::usual(filter, Setting::APPEARANCES), filter.clone()),
                None,
            ),
            Amount::Own(inner, role) => own(inner, *role),
        }
    }

    #[inline]
    fn amount(&self, quantity: &Quantity, row: Row) -> Measured {
        match quantity {
            Quantity::One => (Estimate::exactly(1.0), None),
            Quantity::Own(linked, _) => {
                let (estimate, gap) = linked.tally(self, row).unwrap_or_default().estimate();
                let shown = estimate
                    .shown
                    .filter(|&shown| shown > 0.0 || estimate.is_exact());
                (
                    Estimate { shown, ..estimate },
                    (!estimate.is_exact()).then(|| gap.unwrap_or(Gap::Order)),
                )
            }
            Quantity::Passing(predicate, _) => {
                let mut gap = None;
                let truth = self.evaluate(predicate, row, &mut gap);
                let gap = (!truth.is_certain()).then(|| gap.unwrap_or(Gap::Order));
                let shown = (truth != Truth::Maybe).then(|| truth.is_shown().into());
                (
                    Estimate {
                        shown,
                        ..Estimate::of_truth(truth)
                    },
                    gap,
                )
            }
            Quantity::Field(field) => {
                let value = self.value(row, *field);
                let (least, most) = field.range().unwrap_or_default();
                let (shown, low, high) = match value {
                    Value::Is(value) => {
                        return (Estimate::exactly(value as f64 / field.scale()), None);
                    }
                    Value::Absent => return (Estimate::NONE, None),
                    Value::Probably(value) => (Some(value), least, most),
                    // The goals that are listed count, though there may have been more.
                    Value::Between(low, high) => {
                        ((low > 0 && high >= MANY / 2).then_some(low), low, high)
                    }
                    Value::Unknown => (None, least, most),
                };
                let edge = |edge: i64| match edge as f64 / field.scale() {
                    edge if edge.abs() >= (MANY / 2) as f64 => edge * f64::INFINITY,
                    edge => edge,
                };
                let estimate = Estimate {
                    shown: shown.map(|shown| shown as f64),
                    low: edge(low),
                    high: edge(high),
                };
                (estimate, Some(self.gap(row, *field, value)))
            }
        }
    }

    /// Whether a unit's amount can go into a rate.
    fn usable(&self, quantity: &Quantity, unit: &[Row], amount: Estimate) -> Usable {
        let facts = || self.segment(unit[0]).match_facts(unit[0].parent);
        let is_fair = match quantity {
            Quantity::Passing(_, Omission::UnknownOrUnscored) if facts().score().is_none() => {
                return Usable::LeftOut;
            }
            _ if amount.is_exact() => return Usable::Known,
            Quantity::One => true,
            Quantity::Field(field) => Bias::of_field(*field) == Bias::Fair,
            Quantity::Passing(_, omission) => *omission != Omission::None,
            Quantity::Own(_, lists) => !facts().complete().includes(*lists),
        };
        // A score that is only counted is not exact, but is all there as far as the reports show.
        let is_stated = |&row: &Row| {
            let (estimate, gap) = self.amount(quantity, row);
            let is_stated = match quantity {
                Quantity::Passing(..) => estimate.shown.is_some(),
                Quantity::Own(..) => estimate.is_exact(),
                _ => gap.is_none_or(|gap| gap == Gap::CountedScore),
            };
            is_stated && (row.truth != Truth::Maybe || quantity.is_of_match())
        };
        match is_fair {
            false => Usable::Bounded,
            true if unit.iter().all(is_stated) => Usable::Known,
            true => Usable::LeftOut,
        }
    }

    /// The amount of a unit, given that it is among the rows. Where both sides of a match are, a
    /// fact of the match counts once, and the sides' own figures are added.
    #[inline]
    fn unit_amount(&self, quantity: &Quantity, unit: &[Row]) -> Measured {
        let &[home, away] = unit else {
            return self.amount(quantity, unit[0]);
        };
        if quantity.is_of_match() {
            return self.amount(quantity, home);
        }

        let [(a, a_gap), (b, b_gap)] = [home, away].map(|row| {
            let (estimate, gap) = self.amount(quantity, row);
            let estimate = if estimate.is_none() {
                Estimate::ZERO
            } else {
                estimate
            };
            (
                estimate.weighed(row.truth),
                gap.or(row.gap.filter(|_| row.truth != Truth::Yes)),
            )
        });
        let estimate = match quantity {
            Quantity::Passing(..) => Estimate {
                shown: if [a, b].iter().any(|one| one.shown == Some(1.0)) {
                    Some(1.0)
                } else {
                    (a + b).shown
                },
                low: a.low.max(b.low),
                high: a.high.max(b.high),
            },
            _ => a + b,
        };
        (estimate, a_gap.or(b_gap).filter(|_| !estimate.is_exact()))
    }
}

impl Calculator<'_, '_> {
    /// The rows of a match must be together.
    pub(super) fn read(&self, rows: &[Row], doubts: &mut Doubts) -> Estimate {
        self.engine.step(1 + rows.len());
        self.calculate(&self.formula, rows, doubts)
    }

    /// What rows that may belong to any group can do to a group's figure.
    pub(super) fn leeway(&self, keyless: &[Row], doubts: &mut Doubts) -> Estimate {
        let leeway = match &self.formula {
            _ if keyless.is_empty() => Estimate::ZERO,
            Formula::Sum(_) | Formula::Distinct(..) => self.read(keyless, doubts),
            _ => Estimate::UNKNOWN,
        };
        Estimate {
            shown: Some(0.0),
            ..leeway
        }
    }

    /// The rows that make the figure, where that is not all of them: those of a run.
    pub(super) fn evidence(&self, rows: &[Row]) -> Option<Vec<Row>> {
        let mut rows = rows.to_vec();
        let mut formula = &self.formula;
        while let Formula::Where(inner, predicate) = formula {
            rows = rows
                .into_iter()
                .filter_map(|row| self.engine.filtered(predicate, row))
                .collect();
            formula = inner;
        }
        let Formula::Run(stretch, predicate) = formula else {
            return None;
        };
        Some(
            self.engine
                .run(&rows, *stretch, predicate, &mut Doubts::default())
                .1,
        )
    }

    fn calculate(&self, formula: &Formula, rows: &[Row], doubts: &mut Doubts) -> Estimate {
        match formula {
            Formula::Sum(Quantity::One) => count(rows),
            Formula::Sum(points @ Quantity::Field(Field::Points)) => {
                self.sum(points, rows, doubts) - self.engine.deducted(rows)
            }
            Formula::Sum(quantity) => self.sum(quantity, rows, doubts),
            Formula::Distinct(field) => self.distinct(*field, rows, doubts),
            Formula::Most(quantity) => self.most(quantity, rows, doubts, |estimate| estimate),
            Formula::Least(quantity) => self
                .most(quantity, rows, doubts, Estimate::negated)
                .negated(),
            Formula::Rate(rate) => self.rate(rate, rows, doubts),
            Formula::Run(stretch, predicate) => {
                self.engine.run(rows, *stretch, predicate, doubts).0
            }
            Formula::Number(number) => Estimate::exactly(*number),
            Formula::Where(inner, predicate) => {
                let rows: Vec<Row> = rows
                    .iter()
                    .filter_map(|&row| self.engine.filtered(predicate, row))
                    .collect();
                for &row in rows.iter().filter(|row| row.truth != Truth::Yes) {
                    doubts.add(row, row.gap.unwrap_or(Gap::Order));
                }
                self.calculate(inner, &rows, doubts)
            }
            Formula::Combined(left, operator, right) => {
                let (left, right) = (
                    self.calculate(left, rows, doubts),
                    self.calculate(right, rows, doubts),
                );
                match operator {
                    Operator::Plus => left + right,
                    Operator::Minus => left - right,
                    Operator::Times => left * right,
                    Operator::Over => left / right,
                }
            }
        }
    }

    /// Each unit that has the amount, with how surely it is among the rows.
    fn amounts<'r>(
        &'r self,
        quantity: &'r Quantity,
        rows: &'r [Row],
        doubts: &'r mut Doubts,
    ) -> impl Iterator<Item = (Row, Truth, Estimate)> {
        units(rows).filter_map(move |unit| {
            let (estimate, gap) = self.engine.unit_amount(quantity, unit);
            gap.into_iter()
                .for_each(|gap| doubts.add(unit[0], unit[0].own_gap(gap)));
            (!estimate.is_none()).then(|| (unit[0], surest(unit), estimate))
        })
    }

    /// Unknown if no row's amount is known, and otherwise the sum of those that are.
    fn sum(&self, quantity: &Quantity, rows: &[Row], doubts: &mut Doubts) -> Estimate {
        let (mut sum, mut has_known, mut has_unknown) = (Estimate::ZERO, false, false);
        for (row, truth, estimate) in self.amounts(quantity, rows, doubts) {
            if truth.is_shown() {
                has_known |= estimate.shown.is_some();
                has_unknown |= estimate.shown.is_none();
            }
            let added = weighed(row, truth, estimate);
            sum = sum
                + Estimate {
                    shown: added.shown.or(Some(0.0)),
                    ..added
                };
        }
        Estimate {
            shown: sum.shown.filter(|_| has_known || !has_unknown),
            ..sum
        }
    }

    fn most(
        &self,
        quantity: &Quantity,
        rows: &[Row],
        doubts: &mut Doubts,
        turn: fn(Estimate) -> Estimate,
    ) -> Estimate {
        let amounts = self.amounts(quantity, rows, doubts);
        best(amounts.map(|(_, truth, estimate)| (truth, turn(estimate))))
    }

    /// Where only rows that may fairly be left out are unknown, this is the rate of the rest, and can
    /// err either way. Otherwise it is the least that the rate of all the rows can be.
    fn rate(&self, rate: &Rate, rows: &[Row], doubts: &mut Doubts) -> Estimate {
        let (mut known, mut all) = ([0.0; 2], [Estimate::ZERO; 2]);
        let (mut is_exact, mut is_skewed) = (true, false);
        for unit in units(rows) {
            let measured = rate
                .quantities
                .each_ref()
                .map(|quantity| self.engine.unit_amount(quantity, unit));
            let amounts = measured.map(|(amount, _)| amount);
            if amounts.iter().any(|amount| amount.is_none()) {
                continue;
            }
            for gap in measured.into_iter().filter_map(|(_, gap)| gap) {
                doubts.add(unit[0], unit[0].own_gap(gap));
            }
            let truth = surest(unit);
            is_exact &= truth == Truth::Yes && amounts.iter().all(|amount| amount.is_exact());
            all = [0, 1].map(|at| all[at] + weighed(unit[0], truth, amounts[at]));
            // A list with a part missing has only what was worth a mention: the goals, of all the shots.
            if let Some(listing) = self.list_lacking(unit[0]) {
                doubts.add(unit[0], Gap::List(listing));
                continue;
            }
            match self.usable(rate, unit, amounts) {
                Usable::Known => {
                    known = [0, 1].map(|at| known[at] + amounts[at].shown.unwrap_or_default())
                }
                Usable::Bounded => is_skewed = true,
                Usable::LeftOut => {}
            }
        }
        let quotient =
            |[above, below]: [Estimate; 2]| above * Estimate::exactly(rate.scale) / below;
        match (is_exact, is_skewed) {
            (true, _) => quotient(all),
            (false, true) => quotient(all).at_least(),
            (false, false) => Estimate::about(quotient(known.map(Estimate::exactly)).shown),
        }
    }

    /// One of the lists that some rows are missing from, if this row's match lacks it too.
    fn list_lacking(&self, row: Row) -> Option<Listing> {
        let lacks = |&listing: &Listing| {
            self.lacking.has(listing)
                && !self
                    .engine
                    .segment(row)
                    .match_facts(row.parent)
                    .complete()
                    .has(listing)
        };
        Listing::ALL.iter().copied().find(lacks)
    }

    fn usable(&self, rate: &Rate, unit: &[Row], amounts: [Estimate; 2]) -> Usable {
        let engine = self.engine;
        let belongs = match surest(unit) {
            _ if unit[0].provenance == Provenance::Placeholder => return Usable::LeftOut,
            Truth::Yes | Truth::Likely => Usable::Known,
            Truth::Maybe if rate.bias == Bias::Skewed => Usable::Bounded,
            _ => Usable::LeftOut,
        };
        let each = rate.quantities.iter().zip(amounts);
        each.map(|(quantity, amount)| engine.usable(quantity, unit, amount))
            .fold(belongs, Usable::max)
    }

    fn distinct(&self, field: Field, rows: &[Row], doubts: &mut Doubts) -> Estimate {
        let mut values: FxHashMap<u64, Truth> = FxHashMap::default();
        let (mut others, mut is_unknown) = (0.0, false);
        let rows = match field {
            Field::Involved => &credited(rows.to_vec(), &[field]),
            _ => rows,
        };
        for &row in rows {
            let key = self.engine.likely_key(row, &[field]);
            if let Ok((key, is_sure)) = key {
                let truth = values.entry(key).or_insert(Truth::No);
                *truth = row
                    .truth
                    .min(if is_sure { Truth::Yes } else { Truth::Likely })
                    .max(*truth);
            }
            if matches!(key, Ok((_, false)) | Err(Value::Unknown)) {
                others += if row.provenance == Provenance::Placeholder {
                    f64::INFINITY
                } else {
                    1.0
                };
                is_unknown |= row.is_shown();
                let gap = match row.provenance {
                    Provenance::Placeholder => row.gap,
                    _ => self.engine.key_gap(row, &[field]),
                };
                gap.into_iter().for_each(|gap| doubts.add(row, gap));
            }
        }
        let known = values
            .into_values()
            .map(Estimate::of_truth)
            .fold(Estimate::ZERO, std::ops::Add::add);
        let shown = known.shown.filter(|&shown| shown > 0.0 || !is_unknown);
        Estimate {
            shown,
            high: known.high + others,
            ..known
        }
    }
}

/// What a row adds to a sum, when it belongs there as surely as `truth`.
#[inline]
fn weighed(row: Row, truth: Truth, amount: Estimate) -> Estimate {
    match row.provenance {
        Provenance::Placeholder => amount.repeated(),
        _ => amount.weighed(truth),
    }
}

fn count(rows: &[Row]) -> Estimate {
    let (mut sure, mut shown, mut possible, mut is_open) = (0u32, 0u32, 0u32, false);
    let mut add = |row: &Row, truth: Truth| {
        sure += u32::from(truth == Truth::Yes);
        shown += u32::from(truth.is_shown());
        possible += 1;
        is_open |= row.provenance == Provenance::Placeholder;
    };
    match rows
        .first()
        .is_some_and(|row| row.subject == Subject::Matches)
    {
        true => units(rows).for_each(|unit| add(&unit[0], surest(unit))),
        false => rows.iter().for_each(|row| add(row, row.truth)),
    }
    let high = if is_open {
        f64::INFINITY
    } else {
        possible.into()
    };
    Estimate {
        shown: Some(shown.into()),
        low: sure.into(),
        high,
    }
}

/// The greatest of some figures, each of which is there only as surely as its truth.
pub(super) fn best(cells: impl Iterator<Item = (Truth, Estimate)>) -> Estimate {
    let mut best = Estimate {
        shown: None,
        low: f64::NEG_INFINITY,
        high: f64::NEG_INFINITY,
    };
    let mut is_empty = true;
    for (truth, estimate) in cells.filter(|(_, estimate)| !estimate.is_none()) {
        is_empty = false;
        best.high = best.high.max(estimate.high);
        if truth == Truth::Yes {
            best.low = best.low.max(estimate.low);
        }
        if let Some(shown) = estimate.shown.filter(|_| truth.is_shown()) {
            best.shown = Some(best.shown.map_or(shown, |best| best.max(shown)));
        }
    }
    if is_empty { Estimate::NONE } else { best }
}
