//! Answers that list rows or name their values. Matches are opened only for the rows shown.

use std::collections::{BTreeSet, BinaryHeap};
use std::sync::Arc;

use pressbox_core::model::Match;
use pressbox_core::names::fold;
use pressbox_core::plan::{Field, Filter, Level, Measure, Output, Plan, Rows, Subject, Verdict};

use super::drill::Namer;
use super::pending::{HELD, MATCHES_HELD};
use super::{Answer, Cited, Draft, Figure, Note, Page, Shape, TableRow};
use crate::engine::{Doubts, Engine, Estimate, Provenance, Row, Value};
use crate::error::Result;

/// The longest list of results that is also spelt out as form.
const LONGEST_FORM: usize = 10;

/// What an answer lists as its proof.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Citing {
    Events,
    Matches,
}

impl Citing {
    /// A side or a player has no quote of its own, so its match stands for it.
    pub(super) fn of(rows: &Rows) -> Citing {
        match rows.subject.level() {
            Level::Event => Citing::Events,
            _ => Citing::Matches,
        }
    }
}

impl Engine<'_> {
    pub(super) fn game(&self, row: Row) -> Result<Arc<Match>> {
        Ok(Arc::new(self.segment(row).game(row.parent)?))
    }

    /// How many matches have a cited row, and the rows of each in order, as far as the page's end.
    fn by_match<'r>(
        &self,
        rows: &'r [Row],
        is_cited: impl Fn(&Row) -> bool,
        page: Page,
    ) -> (usize, Vec<&'r [Row]>) {
        // The last of the first matches so far is on top.
        let (mut first, mut count, mut start) = (BinaryHeap::new(), 0, 0);
        for run in rows.chunk_by(|a, b| a.block() == b.block()) {
            start += run.len();
            if run.iter().any(&is_cited) {
                count += 1;
                let own = (
                    self.segment(run[0]).match_order(run[0].parent),
                    start - run.len(),
                    start,
                );
                if first.len() < page.end() {
                    first.push(own);
                } else if let Some(mut last) = first.peek_mut().filter(|last| own < **last) {
                    *last = own;
                }
            }
        }
        let runs = first.into_sorted_vec().into_iter();
        (
            count,
            runs.map(|(_, start, end)| &rows[start..end]).collect(),
        )
    }

    /// Returns the rows of each match that the answer now holds.
    pub(super) fn cite_matches<'r>(
        &self,
        answer: &mut Answer,
        rows: &'r [Row],
        page: Page,
    ) -> Result<Vec<&'r [Row]>> {
        let (count, runs) = self.by_match(rows, |row| row.is_shown(), page);
        let mut runs = runs.into_iter().skip(page.skip);
        let held: Vec<&[Row]> = runs.by_ref().take(MATCHES_HELD).collect();
        answer.behind = count;
        answer.matches = held
            .iter()
            .map(|run| self.game(run[0]))
            .collect::<Result<_>>()?;
        answer.pending.matches = runs.map(|run| run[0]).collect();
        Ok(held)
    }

    pub(super) fn cite(
        &self,
        answer: &mut Answer,
        rows: &[Row],
        citing: Citing,
        page: Page,
    ) -> Result<()> {
        if citing == Citing::Matches {
            return self.cite_matches(answer, rows, page).map(drop);
        }
        let is_cited = |row: &&Row| row.is_shown() && row.provenance == Provenance::Listed;
        let (_, runs) = self.by_match(rows, |row| is_cited(&row), page);
        let shown = rows.iter().filter(|row| row.is_shown());
        let (all, cited) = shown.fold((0, 0), |(all, cited), row| {
            (all + 1, cited + usize::from(is_cited(&row)))
        });
        answer.behind = cited;
        if let unlisted @ 1.. = all - cited {
            answer.notes.push(Note::KnownFromScore(unlisted));
        }
        let in_order = runs.into_iter().flat_map(|run| {
            let mut run: Vec<Row> = run.iter().filter(is_cited).copied().collect();
            run.sort_by_cached_key(|&row| self.place_of(row));
            run
        });
        let mut shown = in_order.skip(page.skip).take(page.limit);
        let held: Vec<Row> = shown.by_ref().take(HELD).collect();
        answer.pending.events = shown.collect();
        self.cite_events(answer, &held)
    }

    pub(super) fn cite_events(&self, answer: &mut Answer, rows: &[Row]) -> Result<()> {
        rows.chunk_by(|a, b| a.block() == b.block())
            .try_for_each(|run| self.cite_run(answer, run))
    }

    /// Attaches some events of one match, with what its reports disagree on about them.
    fn cite_run(&self, answer: &mut Answer, run: &[Row]) -> Result<()> {
        let places: Vec<usize> = run.iter().map(|&row| self.place_of(row)).collect();
        let (game, events) = self.segment(run[0]).excerpt(run[0].parent, &places)?;
        let game = Arc::new(game);
        for (place, event) in places.into_iter().zip(events) {
            answer.notes.extend(Note::of_event(&game, place));
            if event.other_guessed {
                answer.notes.push(Note::GuessedReplacements);
            }
            answer.events.push(Cited {
                game: game.clone(),
                place,
                event,
            });
        }
        Ok(())
    }

    pub(super) fn list(
        &self,
        plan: &Plan,
        rows: &[Row],
        doubts: &mut Doubts,
        page: Page,
    ) -> Result<Draft> {
        let shape = match plan.output {
            Output::YesNo => Shape::YesNo,
            Output::Record => Shape::Table,
            Output::Matches => Shape::Matches,
            _ => Shape::Events,
        };
        let citing = match shape {
            Shape::Matches => Citing::Matches,
            _ => Citing::of(&plan.rows),
        };
        let mut answer = Answer::new(shape, "");
        self.cite(&mut answer, rows, citing, page)?;

        let is_one_each = citing == Citing::Events || plan.rows.subject == Subject::Matches;
        let counted = if is_one_each {
            Measure::COUNT
        } else {
            Measure::Distinct(Field::Match)
        };
        let mut estimate = self.measure(&plan.rows, rows, &counted, doubts);
        answer.total = estimate.shown.unwrap_or_default() as usize;
        match plan.output {
            Output::YesNo => {
                answer.value = (answer.total > 0).into();
                // One proof is enough for a yes.
                estimate = if estimate.low > 0.0 {
                    Estimate::exactly(1.0)
                } else {
                    estimate
                };
            }
            // A goal that no report describes cannot be listed.
            Output::Events if answer.behind < answer.total => estimate.high = f64::INFINITY,
            Output::Events if plan.rows.window.is_some() => {
                let names = rows
                    .iter()
                    .filter(|row| row.is_shown())
                    .map(|&row| self.label(row, Field::Player));
                let names: BTreeSet<String> = names.filter(|name| !name.is_empty()).collect();
                answer.value = names.into_iter().collect();
                let mut games = Answer::new(shape, "");
                self.cite(&mut games, rows, Citing::Matches, page)?;
                (answer.matches, answer.pending.matches) = (games.matches, games.pending.matches);
            }
            Output::Events => answer.value = answer.total.into(),
            Output::Record => {
                estimate = self.add_record(&mut answer, &plan.rows, rows, doubts);
                answer.total = answer.rows.len();
            }
            Output::Matches if answer.total > 1 && self.is_one_teams(&plan.rows, rows) => {
                self.add_record(&mut answer, &plan.rows, rows, &mut Doubts::default());
            }
            _ => {}
        }
        let disagreements = answer
            .sole_match()
            .map(|game| game.notes.clone())
            .unwrap_or_default();
        answer.notes.extend(
            disagreements
                .into_iter()
                .map(|note| Note::OfMatch(note.text)),
        );
        Ok(Draft::new(answer, estimate))
    }

    /// Whether the rows are the matches of one team or one player, whom the query names.
    fn is_one_teams(&self, of: &Rows, rows: &[Row]) -> bool {
        let is_same = |field: Field| {
            let mut keys = rows
                .iter()
                .filter(|row| row.is_shown())
                .map(|&row| self.key(row, field));
            keys.next()
                .is_some_and(|first| first.is_ok() && keys.all(|key| key == first))
        };
        let mut named = of.conditions().filter_map(Filter::field);
        of.subject.level() != Level::Event
            && named.any(|field| {
                matches!(field, Field::Team | Field::Player | Field::Manager) && is_same(field)
            })
    }

    /// Adds won, drawn and lost as rows, and returns how many matches have a result.
    pub(super) fn add_record(
        &self,
        answer: &mut Answer,
        of: &Rows,
        rows: &[Row],
        doubts: &mut Doubts,
    ) -> Estimate {
        let mut decided = Estimate::ZERO;
        for verdict in [Verdict::Won, Verdict::Drawn, Verdict::Lost] {
            let (label, filter) = (verdict.to_string(), Filter::by_verdict(verdict));
            let passing = Measure::Where(Box::new(Measure::COUNT), filter.clone());
            let estimate = self.measure(of, rows, &passing, doubts);
            let query = super::drill::plan_of(of.passing(filter), &Measure::COUNT, None);
            answer.rows.push(TableRow {
                section: Some("Record"),
                ..TableRow::new(label, estimate, &query)
            });
            decided = decided + estimate;
        }

        let mut shown: Vec<Row> = rows.iter().copied().filter(Row::is_shown).collect();
        shown.dedup_by_key(|row| row.block());
        self.sort_by_time(&mut shown);
        let letter = |&row: &Row| match self.value(row, Field::Margin) {
            Value::Is(margin)
            | Value::Probably(margin)
            | Value::Between(margin @ 1.., _)
            | Value::Between(_, margin @ ..0) => ['L', 'D', 'W'][(margin.signum() + 1) as usize],
            _ => '?',
        };
        let form: String = shown.iter().map(letter).collect();
        if let unknown @ 1.. = form.matches('?').count() {
            answer.notes.push(Note::UnknownResults(unknown));
        }
        answer.form = Some(form).filter(|form| form.len() <= LONGEST_FORM);
        decided
    }

    pub(super) fn names(
        &self,
        plan: &Plan,
        field: Field,
        rows: Vec<Row>,
        doubts: &mut Doubts,
        page: Page,
    ) -> Result<Draft> {
        let estimate = self.measure(&plan.rows, &rows, &Measure::Distinct(field), doubts);
        let grouping = self.group(rows, &[field]);
        let mut exemplars: Vec<Row> = grouping
            .shown()
            .map(|group| self.exemplar(&grouping, group))
            .collect();
        exemplars.sort_by_cached_key(|&row| self.number_of(row, field));
        let mut namer = Namer::new(self);
        let mut names = exemplars
            .iter()
            .map(|&row| namer.title(row, field))
            .collect::<Result<Vec<_>>>()?;
        if field.is_text() {
            names.sort_by_cached_key(|name| (fold(name), name.clone()));
        }

        let mut answer = Answer {
            total: names.len(),
            ..Answer::new(Shape::Names, "")
        };
        answer.value = match exemplars[..] {
            [only]
                if matches!(field, Field::Number | Field::Attendance)
                    || field.total().is_some() =>
            {
                Figure(
                    self.number_of(only, field)
                        .map(|units| units as f64 / field.scale()),
                )
                .into()
            }
            _ => names.into(),
        };
        let mut cited: Vec<Row> = grouping
            .shown()
            .flat_map(|group| grouping.rows_of(group))
            .copied()
            .collect();
        cited.sort_by_key(|row| (row.block(), row.doc));
        cited.dedup_by_key(|row| (row.segment, row.doc));
        self.cite(&mut answer, &cited, Citing::of(&plan.rows), page)?;
        Ok(Draft::new(answer, estimate))
    }

    /// The value of a field that holds a number or a keyword, for putting rows in order.
    pub(crate) fn number_of(&self, row: Row, field: Field) -> Option<i64> {
        match (!field.is_text()).then(|| self.value(row, field))? {
            Value::Is(number) | Value::Probably(number) => Some(number),
            _ => None,
        }
    }
}
