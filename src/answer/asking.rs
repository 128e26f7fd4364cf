//! From a question to its answer, with the passages and the other readings that go with it.

use std::collections::BTreeSet;

use super::{Answer, Candidate, Page, Shape, wording};
use crate::engine::Engine;
use crate::error::Result;
use crate::index::Zone;
use crate::plan::{Field, Filter, Plan};
use crate::query::{self, Offer, Turn};

/// How many passages follow a decline, or an answer that rests on prose.
const PASSAGES_OFFERED: usize = 3;
/// An archive with this many sentences to a match is one of written reports.
const SENTENCES_A_STORY: usize = 5;

/// Past this many, dates are for the list under the sentence.
const DATES_SAID: usize = 4;

fn lead_with_dates(answer: &mut Answer) {
    let of_events = answer.events.iter().map(|cited| cited.game.fixture.date);
    let dates: Option<BTreeSet<_>> = of_events
        .chain(answer.matches.iter().map(|game| game.fixture.date))
        .collect();
    let is_whole = matches!(answer.shape, Shape::Events | Shape::Matches)
        && answer.total == answer.events.len().max(answer.matches.len());
    if let Some(dates) = dates.filter(|dates| is_whole && (1..=DATES_SAID).contains(&dates.len())) {
        let named = dates
            .iter()
            .filter_map(|date| wording::day_name(Field::Date.read(&date.to_string())?.low));
        let rest = dates.iter().fold(answer.text.clone(), |text, date| {
            text.replace(&format!(", {date}"), "")
        });
        answer.text = format!("On {}. {rest}", wording::list(&named.collect::<Vec<_>>()));
    }
}

impl Engine<'_> {
    pub fn ask(&self, question: &str, page: Page) -> Result<Answer> {
        self.ask_after(&mut None, question, page)
    }

    /// Where a conversation stands after some questions, oldest first.
    pub fn turn_after(&self, questions: &[String]) -> Result<Option<Turn>> {
        let next = |turn: Option<Turn>, question: &String| {
            Ok(query::understand(question, turn.as_ref(), self)?.turn)
        };
        self.within_budget(|| questions.iter().try_fold(None, next))
    }

    /// Answers the next question of a conversation, and moves `turn` on.
    pub fn ask_after(&self, turn: &mut Option<Turn>, question: &str, page: Page) -> Result<Answer> {
        self.within_budget(|| self.work_out(turn, question, page))
            .map(|answer| self.with_damage(answer))
    }

    /// The answer to a question's plan, for only those of its rows that pass a filter.
    pub fn narrowed(&self, whole: Answer, filter: Filter, page: Page) -> Result<Answer> {
        let Some(mut plan) = whole.plan.clone().filter(|_| filter != Filter::ALL) else {
            return Ok(whole);
        };
        plan.rows = plan.rows.passing(filter);
        Ok(Answer {
            question: whole.question,
            ..self.ask(&plan.to_string(), page)?
        })
    }

    fn with_damage(&self, mut answer: Answer) -> Answer {
        let damaged: Vec<&str> = self
            .snapshot
            .stamp
            .damaged
            .iter()
            .map(String::as_str)
            .collect();
        if !damaged.is_empty() {
            answer.exact = false;
            answer.rows.iter_mut().for_each(|row| row.exact = false);
            let files = wording::some_of(&damaged);
            answer.notes.insert(0, format!("The stored copy of {files} is damaged, so this may leave something out; index it again or restore a backup."));
        }
        answer
    }

    fn work_out(&self, turn: &mut Option<Turn>, question: &str, page: Page) -> Result<Answer> {
        let understood = query::understand(question, turn.as_ref(), self)?;
        *turn = understood.turn;
        let is_read = understood.plan.is_ok();
        let mut answer = match understood.plan {
            Ok(plan) => self.answer(plan, page)?,
            Err(reason) => Answer::new(Shape::Declined, reason),
        };

        // With nothing to show for it, a corrected spelling is only a guess.
        if let Some(guess) = understood.guess.filter(|_| {
            is_read
                && answer.shape != Shape::Ambiguous
                && answer.shape != Shape::Passages
                && answer.scope.total == 0
        }) {
            answer = Answer::new(
                Shape::Declined,
                format!(
                    "No match fits that, if \"{guess}\" is the name that was meant; check the spelling."
                ),
            );
        }
        if understood.asks_when {
            lead_with_dates(&mut answer);
        }
        if understood.is_all_time && answer.exact {
            answer.exact = false;
            answer.text = format!("{}, in this archive.", answer.text.trim_end_matches('.'));
            answer
                .notes
                .push("The archive may not hold every match that there has been.".into());
        }

        // A reporter can give a reason in any words.
        let asks_why = |plan: &Plan| plan.rows.filter.fields().contains(&Field::Reason);
        let is_unsure = !answer.exact || answer.plan.as_ref().is_some_and(asks_why);
        let knows_nothing =
            answer.shape != Shape::Ambiguous && is_unsure && answer.behind + answer.total == 0;
        // Prose may state outright what can only be pieced together from it.
        let is_pieced = !answer.exact && answer.shape != Shape::Passages
            || answer.behind + answer.total == 0
            || answer
                .events
                .iter()
                .any(|cited| cited.event.rests_on_prose());
        let has_stories = || {
            self.snapshot.count(Zone::Passages) >= SENTENCES_A_STORY * self.snapshot.count_matches()
        };
        let is_wanted = knows_nothing
            || is_pieced
                && answer.behind <= PASSAGES_OFFERED
                && answer.passages.is_empty()
                && has_stories();
        if let Some(plan) = understood.fallback.filter(|_| is_wanted) {
            let found = self.answer(plan, page)?;
            if found.is_answered() && knows_nothing && !understood.is_figure {
                let notes = vec![format!("{} These passages may say more.", answer.text)];
                answer = Answer { notes, ..found };
            } else if found.is_answered() {
                answer.passages = found.passages.into_iter().take(PASSAGES_OFFERED).collect();
                answer
                    .notes
                    .push("These passages may state it in words.".into());
            }
        }
        if answer.shape != Shape::Ambiguous {
            for offer in understood.offers {
                self.offer(&mut answer, offer, is_read)?;
            }
        }
        answer.notes.splice(0..0, understood.notes);
        answer.question = question.into();
        self.snapshot.intact().map(|()| answer)
    }

    /// Adds another reading, if it has an answer and that answer is another.
    fn offer(&self, answer: &mut Answer, offer: Offer, is_read: bool) -> Result<()> {
        let other = self.answer(offer.plan, Page::first(1))?;
        if other.is_answered() && (other.value != answer.value || other.total != answer.total) {
            let (meaning, query) = (offer.meaning, other.reading());
            answer.notes.push(match is_read {
                true => format!("If you meant {meaning}: {} Ask `{query}`.", other.text),
                false => format!("It can answer {meaning}: `{query}`."),
            });
            answer.candidates.push(Candidate {
                name: meaning.into(),
                teams: Vec::new(),
                years: Vec::new(),
                query,
            });
        }
        Ok(())
    }
}
