//! Rankings, breakdowns, comparisons and league tables.

use std::hash::Hash;

use pressbox_core::names::fold;
use pressbox_core::plan::{Columns, End, Field, Filter, Measure, Output, Plan, Rows, Shown, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use super::drill::Namer;
use super::figures::Overall;
use super::lines::{Line, Lines};
use super::lists::Citing;
use super::pending::MATCHES_HELD;
use super::{Answer, Draft, Figure, Note, Page, Shape, TableRow, caveats, sentence};
use crate::engine::{Doubts, Engine, Entry, Estimate, Row, Tabulation, Truth};
use crate::error::Result;

/// Past this many matches that tie, only their number is of use, and each costs a read.
const MOST_MATCHES_NAMED: usize = 100;

/// Each value's place in an order, from 0, with equals sharing one. `key` is asked once for each different value.
fn ranks<T: Hash + Eq, K: Ord>(values: impl Iterator<Item = T>, key: impl Fn(T) -> K) -> Vec<u32> {
    let mut numbers: FxHashMap<T, u32> = FxHashMap::default();
    let number = |value| {
        let next = numbers.len() as u32;
        *numbers.entry(value).or_insert(next)
    };
    let numbered: Vec<u32> = values.map(number).collect();
    let keyed = numbers
        .into_iter()
        .map(|(value, number)| (key(value), number));
    let mut keyed: Vec<(K, u32)> = keyed.collect();
    keyed.sort_unstable();

    let mut ranks = vec![0; keyed.len()];
    for (rank, equals) in (0..).zip(keyed.chunk_by(|a, b| a.0 == b.0)) {
        (equals.iter()).for_each(|&(_, number)| ranks[number as usize] = rank);
    }
    numbered
        .into_iter()
        .map(|number| ranks[number as usize])
        .collect()
}

/// A table that has been run, being made into an answer.
struct Layout<'l, 'e> {
    engine: &'l Engine<'e>,
    rows: &'l Rows,
    table: &'l Table,
    found: &'l Tabulation,
}

impl<'l> Layout<'l, '_> {
    fn exemplar(&self, entry: &Entry) -> Row {
        self.engine
            .exemplar(&self.found.grouping, self.found.group(entry))
    }

    /// A comparison shows both of its lines, whichever leads, and gives them no rank.
    fn is_comparison(&self) -> bool {
        !self.found.compared.is_empty()
            && self.table.cuts.iter().all(|cut| cut.filter == Filter::ALL)
    }

    /// Whether some of the lines that are shown together were ranked apart.
    fn has_sections(&self) -> bool {
        let mut sections = self.found.shown().map(|entry| entry.section);
        sections
            .next()
            .is_some_and(|first| sections.any(|section| section != first))
    }

    /// Each row's place in the order of a key: names by their letters, and matches by date.
    fn ranks_by(&self, key: Field, rows: &[Row]) -> Vec<u32> {
        let (engine, rows) = (self.engine, rows.iter().copied());
        engine.step(rows.len());
        match key {
            Field::Match => {
                let order = |row| {
                    (
                        engine.number_of(row, Field::Date),
                        engine.key(row, key).ok(),
                    )
                };
                ranks(rows.map(order), |order| order)
            }
            _ if key.is_text() => ranks(rows.map(|row| engine.label(row, key)), |name| fold(&name)),
            _ => ranks(rows.map(|row| engine.number_of(row, key)), |number| number),
        }
    }

    /// The places in `entries` of the lines on a page, in order.
    fn in_order(&self, entries: &[&Entry], page: Page) -> Vec<usize> {
        let table = self.table;
        let is_league = table.columns == Columns::League;
        let end = table
            .rank()
            .filter(|_| !is_league)
            .map_or(End::Top, |(end, _)| end);
        // Minutes, periods and years keep their own order, unless they are ranked.
        let in_own_order =
            table.rank().is_none() && (!table.keys[0].is_text() || table.keys[0] == Field::Season);
        let standing = |entry: &Entry| if in_own_order { 0 } else { entry.standing(end) };

        // Only the head of a long table is put in order.
        let mut head: Vec<usize> = (0..entries.len()).collect();
        if table.each.is_empty() && (1..entries.len()).contains(&page.end()) && !self.has_sections()
        {
            let mut standings: Vec<u128> = entries.iter().map(|entry| standing(entry)).collect();
            let cut = *standings.select_nth_unstable(page.end() - 1).1;
            head.retain(|&place| standing(entries[place]) <= cut);
        }
        let lines = || head.iter().map(|&place| entries[place]);
        let exemplars: Vec<Row> = lines().map(|entry| self.exemplar(entry)).collect();

        // Stable sorts, the last tie-breaker first, so that a line never needs more than one number at a time.
        let mut order: Vec<usize> = (0..head.len()).collect();
        order.sort_by_cached_key(|&line| self.found.group(entries[head[line]]).key);
        let mut sort_by = |ranks: Vec<u32>| order.sort_by_cached_key(|&line| ranks[line]);
        for &key in table.keys.iter().rev() {
            sort_by(self.ranks_by(key, &exemplars));
        }
        let standings = lines().map(|entry| (entry.section, standing(entry)));
        sort_by(ranks(standings, |standing| standing));
        for &key in table.each.iter().rev() {
            sort_by(self.ranks_by(key, &exemplars));
        }
        let listed = order.into_iter().skip(page.skip).take(page.limit);
        listed.map(|line| head[line]).collect()
    }

    fn shown_in_order(&self, page: Page) -> impl Iterator<Item = &'l Entry> {
        let shown: Vec<&Entry> = self.found.shown().collect();
        let order = self.in_order(&shown, page);
        order.into_iter().map(move |place| shown[place])
    }

    /// Gives the answer a page of lines, and returns what the figures of all of them come to.
    fn fill(&self, answer: &mut Answer, doubts: &mut Doubts, page: Page) -> Result<Overall> {
        let (table, found, is_comparison) = (self.table, self.found, self.is_comparison());
        let all: Vec<&Entry> = match is_comparison {
            true => found.compared.iter().collect(),
            false => found.shown().collect(),
        };
        answer.total = all.len();
        let mut overall = Overall::of(all.iter().map(|entry| found.figure(entry)));
        all.iter()
            .filter(|entry| entry.is_unsettled() && table.cuts.is_empty())
            .for_each(|entry| overall.add(found.place(entry)));

        let listed = self.in_order(&all, page);
        let line = |&place: &usize| {
            let entry = all[place];
            let rank = found.place(entry).shown.filter(|_| !is_comparison);
            Line {
                exemplar: self.exemplar(entry),
                figure: found.figure(entry),
                rank: rank.map(|rank| rank as u32),
            }
        };
        let mut lines = Lines::new(self.rows, table, listed.iter().map(line).collect());
        let measures = table.measures();
        if measures.len() > 1 {
            answer.columns = self.headings();
            for measure in &measures {
                let cells = self.engine.cells(found, &all, measure, table.per, doubts);
                cells.iter().for_each(|&cell| overall.add(cell));
                let column = listed.iter().map(|&place| cells[place]);
                lines.columns.push(column.collect());
            }
        }
        self.engine.give_lines(answer, lines)?;
        Ok(overall)
    }

    fn headings(&self) -> Vec<String> {
        match &self.table.columns {
            Columns::League => Measure::league().map(|(name, _)| name.to_string()).into(),
            Columns::Measures(measures) => measures
                .iter()
                .map(|one| sentence::measure_name(one, self.rows))
                .collect(),
        }
    }

    /// The names of the lines that are left, each once.
    fn names(&self, key: Field) -> Result<Vec<String>> {
        let most = if key == Field::Match {
            MOST_MATCHES_NAMED
        } else {
            usize::MAX
        };
        let (mut seen, mut namer) = (FxHashSet::default(), Namer::new(self.engine));
        let entries = self.shown_in_order(Page::first(most));
        let exemplars = entries.map(|entry| self.exemplar(entry));
        let is_new = |row: &Row| {
            self.table.all_keys().len() == 1 || seen.insert(self.engine.key(*row, key).ok())
        };
        exemplars
            .filter(is_new)
            .map(|row| namer.title(row, key))
            .collect()
    }

    /// Attaches the matches of a ranking of matches, or the rows that the lines' figures count.
    fn cite(&self, answer: &mut Answer, page: Page) -> Result<()> {
        let (engine, found) = (self.engine, self.found);
        if self.table.keys == [Field::Match] {
            let entries = self.shown_in_order(page);
            let mut games = entries.map(|entry| found.group(entry).sample);
            let held = games.by_ref().take(MATCHES_HELD);
            answer.matches = held.map(|row| engine.game(row)).collect::<Result<_>>()?;
            answer.pending.matches = games.collect();
            answer.behind = found.shown().count();
            return Ok(());
        }

        let sets: Vec<&[Row]> = found.shown().map(|entry| found.rows_of(entry)).collect();
        let all = sets.concat();
        let mut rows = engine
            .runs_in(&all, &sets, &self.table.ranked_by()[0])
            .map_or(all, |runs| runs.concat());
        rows.sort_by_key(|row| (row.block(), row.doc));
        rows.dedup_by_key(|row| (row.segment, row.doc));
        // A long list would bury the table, so few are shown unless more than usual are asked for.
        let page = match page.limit {
            limit @ ..=20 => Page::first(limit.min(5)),
            _ => page,
        };
        engine.cite(answer, &rows, Citing::of(self.rows), page)
    }

    /// A reader adds up a breakdown, so it must say what is in none of its lines. A ranking need not.
    fn ungrouped_note(&self) -> Option<Note> {
        let (count, keys) = (self.found.grouping.ungrouped, self.table.all_keys());
        // A goal with no assist is still in its scorer's line.
        let is_breakdown = self.table.cuts.is_empty() && !keys.contains(&Field::Involved);
        (is_breakdown && count > 0).then(|| Note::Ungrouped {
            count,
            noun: caveats::row_name(self.rows),
            keys,
        })
    }

    fn leads_alone(&self, name: &str) -> Estimate {
        let named = self
            .engine
            .compile(&Filter::named(self.table.keys[0], name));
        let is_named = |entry| {
            self.engine
                .evaluate(&named, self.found.group(entry).sample, &mut None)
                .is_shown()
        };
        let leads = self.found.sole().is_some_and(is_named);
        Estimate::of_truth(if self.found.is_certain() {
            leads.into()
        } else {
            Truth::seemingly(leads)
        })
    }
}

impl Engine<'_> {
    pub(super) fn table(
        &self,
        plan: &Plan,
        table: &Table,
        rows: Vec<Row>,
        doubts: &mut Doubts,
        page: Page,
    ) -> Result<Draft> {
        let found = &self.tabulate(&plan.rows, rows, table, doubts);
        let layout = Layout {
            engine: self,
            rows: &plan.rows,
            table,
            found,
        };
        let mut answer = Answer::new(Shape::Table, "");
        if layout.has_sections() {
            answer.notes.push(Note::RankedApart);
        }
        let overall = layout.fill(&mut answer, doubts, page)?;
        answer.notes.extend(layout.ungrouped_note());
        if !table.cuts.is_empty() {
            answer.value = layout
                .names(plan.named_field().unwrap_or(table.keys[0]))?
                .into();
            layout.cite(&mut answer, page)?;
        }

        let mut answered = |shape, estimate: Estimate| {
            answer.shape = shape;
            answer.value = match shape {
                Shape::YesNo => (estimate.shown == Some(1.0)).into(),
                _ => Figure(estimate.shown).into(),
            };
            estimate
        };
        let estimate = match (&table.shown, found.sole(), found.common_value()) {
            (Shown::Count, ..) => answered(Shape::Count, found.count()),
            (Shown::YesNo, ..) => answered(Shape::YesNo, Estimate::of_truth(found.any())),
            (Shown::Leader(name), ..) => answered(Shape::YesNo, layout.leads_alone(name)),
            (Shown::Rank, Some(entry), _) => answered(Shape::Count, found.place(entry)),
            (Shown::Value, _, Some(value)) => answered(Shape::Count, value),
            (Shown::Values(key), ..) => {
                let names = layout.names(*key)?;
                (answer.shape, answer.total, answer.value) =
                    (Shape::Names, names.len(), names.into());
                found.count()
            }
            _ => {
                let mut draft = overall.draft(answer);
                if !found.is_certain() {
                    // More lines may belong in a plain table, but a ranking could be another altogether.
                    draft.estimate.high += 1.0;
                }
                if !table.cuts.is_empty() && !draft.estimate.is_exact() {
                    draft.estimate = Estimate::about(draft.estimate.shown);
                }
                return Ok(draft);
            }
        };
        let is_blank = found.shown().next().is_none() || estimate.shown.is_none();
        Ok(Draft {
            answer,
            estimate,
            is_blank,
        })
    }

    /// Rows counted by one field, for a profile, a filter or a picture. With `top`, the most first.
    pub fn breakdown(
        &self,
        rows: &Rows,
        by: Field,
        top: Option<u32>,
        limit: usize,
    ) -> Result<Vec<TableRow>> {
        Ok(self.noted_breakdown(rows, by, top, limit)?.0)
    }

    pub(super) fn noted_breakdown(
        &self,
        rows: &Rows,
        by: Field,
        top: Option<u32>,
        limit: usize,
    ) -> Result<(Vec<TableRow>, Option<Note>)> {
        let table = Table::new(by, Measure::COUNT);
        let table = if let Some(count) = top {
            table.top(count)
        } else {
            table
        };
        let (found, mut doubts) = (
            self.select(rows, &Output::Table(table.clone())),
            Doubts::default(),
        );
        let found = &self.tabulate(rows, found, &table, &mut doubts);
        let mut answer = Answer::new(Shape::Table, "");
        let layout = Layout {
            engine: self,
            rows,
            table: &table,
            found,
        };
        layout.fill(&mut answer, &mut doubts, Page::first(limit))?;
        Ok((self.in_full(answer)?.rows, layout.ungrouped_note()))
    }
}
