//! A `Query` against the index, to an `Answer`.

mod coverage;
mod highlight;
mod lexicon;
mod lists;
mod passages;
mod people;
mod profile;
mod reply;
mod reports;
mod row;
mod sentence;
mod sieve;
mod suggest;
mod tables;
mod tally;
pub(crate) mod wording;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use coverage::Scope;
pub(crate) use highlight::Highlighter;
pub use reply::Answer;
pub(crate) use reply::{Bound, Candidate, Cited, Passage, Shape, TableRow};

use crate::error::{Fault, Result};
use crate::index::{Class, Segment, Snapshot};
use crate::model::Match;
use crate::query::{self, Field, Filter, Level, Pick, Query, Show, Subject};
use people::Unsettled;
use row::Row;

/// Which of an answer's rows to list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Page {
    pub skip: usize,
    pub limit: usize,
}

impl Page {
    /// A limit of 0 lists all.
    pub fn first(limit: usize) -> Page {
        Page {
            skip: 0,
            limit: if limit == 0 { usize::MAX } else { limit },
        }
    }

    fn end(self) -> usize {
        self.skip.saturating_add(self.limit)
    }
}

type Cache<K, V> = RefCell<FxHashMap<K, V>>;

/// Answers from one state of the index, and remembers what it has looked up.
pub(crate) struct Engine<'a> {
    snapshot: &'a Snapshot,
    looked_up: Cache<(Class, String, bool), Rc<lexicon::Docs>>,
    label_keys: Cache<&'a str, u64>,
    descriptions: Cache<(u16, Field), tally::Descriptions>,
    games: Cache<(u16, u32), Arc<Match>>,
}

impl<'a> Engine<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Engine<'a> {
        Engine {
            snapshot,
            looked_up: Cache::default(),
            label_keys: Cache::default(),
            descriptions: Cache::default(),
            games: Cache::default(),
        }
    }

    fn segment(&self, row: Row) -> &'a Segment {
        &self.snapshot.segments[usize::from(row.segment)]
    }

    fn game(&self, row: Row) -> Arc<Match> {
        self.games
            .borrow_mut()
            .entry(row.block())
            .or_insert_with(|| Arc::new(self.segment(row).game(row.head)))
            .clone()
    }

    pub fn ask(&self, question: &str, page: Page) -> Result<Answer> {
        let understood = query::understand(question, self).map_err(Fault::Usage)?;
        let mut answer = match understood.query {
            Ok(query) => self.run(query, page),
            Err(reason) => Answer::new(Shape::Declined, reason),
        };
        let knows_nothing = answer.shape != Shape::Ambiguous
            && !answer.exact
            && answer.behind == 0
            && answer.total == 0;
        if let Some(found) = understood
            .fallback
            .filter(|_| knows_nothing)
            .map(|query| self.run(query, page))
            .filter(Answer::is_answered)
        {
            answer = Answer {
                notes: vec![format!("{} These passages may say more.", answer.text)],
                ..found
            };
        }
        answer.notes.splice(0..0, understood.notes);
        answer.question = question.into();
        Ok(answer)
    }

    pub fn run(&self, mut query: Query, page: Page) -> Answer {
        let mut notes = Vec::new();
        let mut answer = match (self.settle_names(&mut query, &mut notes), query.show) {
            (Err(Unsettled::Nobody(reason)), _) => Answer::new(Shape::Declined, reason),
            (Err(Unsettled::Several(text, mut candidates)), _) => {
                let total = candidates.len();
                candidates.truncate(page.limit.max(20));
                Answer {
                    total,
                    candidates,
                    ..Answer::new(Shape::Ambiguous, text)
                }
            }
            (Ok(()), Show::Passages) => self.passages(&mut query, page),
            (Ok(()), Show::Profile) => self.profile(&query, page),
            (Ok(()), _) => self.answer_from_rows(&query, page),
        };
        // Each team of a fixture is settled twice, once from each side.
        let mut told = FxHashSet::default();
        notes.retain(|note| told.insert(note.clone()));
        answer.notes.splice(0..0, notes);
        answer.query = Some(query);
        answer
    }

    fn answer_from_rows(&self, query: &Query, page: Page) -> Answer {
        let mut need = coverage::need(query.subject, &query.filter, &query.shaping_fields());
        if query.show == Show::Events
            || matches!(
                query.pick,
                Some((Pick::First | Pick::Last | Pick::Oldest | Pick::Newest, _))
            )
        {
            need = need.listed();
        }
        let mut found = self.select(query.subject, &query.filter, need.is_scoreboard());
        self.pick(query, &mut found);
        let scope = self.scope(&query.filter, need);
        let is_in_squad = query.subject == Subject::Players
            && query.filter.fields().contains(&Field::Player)
            && found.doubts.is_empty();
        if found.rows.is_empty()
            && (scope.total == 0 && query.subject.level() == Level::Event
                || scope.covered == 0 && scope.total > 0 && !is_in_squad)
        {
            let (things, matches) = (
                sentence::things(query),
                wording::counted(scope.total as i64, "match"),
            );
            let text = match scope.total {
                0 => {
                    format!("No match in the archive fits that, so there are no {things} to find.")
                }
                _ => format!(
                    "The reports cannot say: they show no {things}, but they give {} for 0 of {matches} in scope.",
                    need.in_words()
                ),
            };
            return Answer {
                scope,
                notes: undated_note(scope).into_iter().collect(),
                ..Answer::new(Shape::Declined, text)
            };
        }
        let mut answer = match query.show {
            Show::Table(by) => {
                let (mut answer, leaders) = self.table(query, by, &mut found, need, page);
                self.cite_leaders(&mut answer, by, &leaders, &found, page);
                answer
            }
            Show::Values(field) => self.names(query, field, &mut found, page),
            _ => self.list(query, &mut found, page),
        };
        answer.scope = scope;
        if scope.covered < scope.total {
            answer.notes.push(format!(
                "The reports give {} for {} of {} in scope.",
                need.in_words(),
                scope.covered,
                wording::counted(scope.total as i64, "match")
            ));
        }
        answer.notes.extend(undated_note(scope));
        let worth_telling = found.doubts.iter().filter(|(field, _)| {
            !matches!(
                field,
                Field::Complete | Field::Date | Field::Year | Field::Month | Field::Day
            )
        });
        answer.notes.extend(worth_telling.map(|(field, &count)| {
            let field = match field {
                Field::Clock | Field::Added | Field::Interval => "minute".into(),
                Field::Other => "second player".into(),
                field => wording::noun(*field),
            };
            let count =
                wording::counted(count as i64, if query.subject.level() == Level::Event { "event" } else { "entry" });
            format!("Left out {count} that might or might not fit: the reports do not settle their {field}.")
        }));
        if scope.mixes_categories {
            answer.notes.push(
                "This takes men's, women's or youth teams of one name together; category: keeps them apart.".into(),
            );
        }
        answer.exact = answer.shape != Shape::Declined
            && scope.covered == scope.total
            && scope.undated == 0
            && found.doubts.is_empty();
        // One proof is enough for a yes.
        answer.exact |= answer.value == true
            && query.leader.is_none()
            && found
                .rows
                .iter()
                .any(|&row| need.is_met(self.segment(row), row.head) || row.level == Level::Event);
        let may_be_fewer = query.pick.is_some()
            || query.leader.is_some()
            || need.listed() != need && query.show != Show::Count
            || query.subject.level() < Level::Player
                && need != coverage::Need::default()
                && scope.covered < scope.total
            || query.filter.leaves().iter().any(
                |leaf| matches!(leaf, Filter::Count(condition) if condition.span.high < i64::MAX),
            );
        answer.bound = (!answer.exact && !may_be_fewer && answer.shape != Shape::Declined)
            .then_some(Bound::AtLeast);
        if answer.shape != Shape::Declined {
            answer.text = sentence::sentence(query, &answer);
        }
        answer
    }

    /// The first rows of a table alone, for a profile, a filter or a picture. A limit of 0 gives all.
    pub fn rows(&self, query: &Query, limit: usize) -> Vec<TableRow> {
        let Show::Table(by) = query.show else {
            return Vec::new();
        };
        let need = coverage::need(query.subject, &query.filter, &[by]).listed();
        self.table(
            query,
            by,
            &mut self.select(query.subject, &query.filter, false),
            need,
            Page::first(limit),
        )
        .0
        .rows
    }

    /// A measure alone, for a profile.
    fn count(&self, query: &Query) -> i64 {
        let scoreboard = coverage::need(query.subject, &query.filter, &[]).is_scoreboard();
        self.measure(
            &self.select(query.subject, &query.filter, scoreboard).rows,
            query.measure,
        )
        .0
    }
}

fn undated_note(scope: Scope) -> Option<String> {
    (scope.undated > 0).then(|| {
        format!(
            "Left out {}, which the date filter cannot place.",
            wording::counted(scope.undated as i64, "undated match")
        )
    })
}
