//! From a question to its answer, with the passages and the other readings that go with it.

use pressbox_core::plan::{Field, Filter, Keep, Measure, Output, Plan};
use pressbox_index::Partition;
use pressbox_query::{Fallback, Turn};

use super::{Answer, Note, Page, Shape, wording};
use crate::engine::Engine;
use crate::error::{Error, Result};

/// How many passages follow an answer that found nothing.
const PASSAGES_OFFERED: usize = 3;
/// The most earlier questions, each of which is read again for every follow-up.
const LONGEST_CONVERSATION: usize = 50;
/// An archive with this many sentences to a match is one of written reports.
const SENTENCES_A_STORY: usize = 5;

/// Passages can stand in for a list that the events do not give, and never for a figure.
#[derive(Clone, Copy, PartialEq)]
enum Asked {
    Figure,
    Anything,
}

impl Answer {
    /// A list and a count of the same rows are one answer.
    fn agrees_with(&self, other: &Answer) -> bool {
        let size = |answer: &Answer| {
            answer
                .value
                .as_f64()
                .or(answer.value.is_null().then_some(answer.total as f64))
        };
        match (size(self), size(other)) {
            (Some(one), Some(other)) => one == other,
            _ => self.value == other.value,
        }
    }

    /// It is a first, a last, an nth or a run, which depends on matches that the archive may lack.
    fn is_of_a_sequence(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| {
            let is_run = matches!(&plan.output, Output::Figures(measures) if matches!(measures[0], Measure::Run(..)));
            is_run || plan.rows.window.as_ref().is_some_and(|window| !matches!(window.keep, Keep::Places(order, _) if order.is_by_clock()))
        })
    }

    /// What it shows does not prove it, and a reporter may well have said it outright: a sequence
    /// with gaps, or a count of the few events that prose happens to mention.
    fn is_only_a_guess(&self) -> bool {
        let counts_mentions = self.shape == Shape::Count && self.scope.covered == 0;
        let is_from_prose = self.events.iter().all(|cited| cited.event.rests_on_prose());
        !self.exact && is_from_prose && (counts_mentions || self.is_of_a_sequence())
    }
}

impl Engine<'_> {
    pub fn ask(&self, question: &str, page: Page) -> Result<Answer> {
        self.ask_after(&mut None, question, page)
    }

    /// Where a conversation stands after some questions, oldest first.
    pub fn turn_after(&self, questions: &[String]) -> Result<Option<Turn>> {
        if questions.len() > LONGEST_CONVERSATION {
            return Err(Error::LongConversation(LONGEST_CONVERSATION));
        }
        let next = |turn: Option<Turn>, question: &String| {
            self.check_time();
            Ok(pressbox_query::understand(question, turn.as_ref(), self)?.turn)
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
        let mut part = self.ask(&plan.to_string(), page)?;
        let of_words = whole
            .notes
            .iter()
            .filter(|note| matches!(note, Note::Reading(_)));
        part.notes.lead_with(of_words.cloned());
        part.question = whole.question;
        Ok(part)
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
            answer.unbound_lines();
            let files = wording::some_of(&damaged);
            answer.notes.lead_with([Note::DamagedCopies(files)]);
        }
        answer
    }

    fn work_out(&self, turn: &mut Option<Turn>, question: &str, page: Page) -> Result<Answer> {
        let understood = pressbox_query::understand(question, turn.as_ref(), self)?;
        *turn = understood.turn;
        let is_read = understood.plan.is_ok();
        let asked = understood.plan.clone().ok();
        let mut answer = match understood.plan {
            Ok(plan) => self.answer(plan, page)?,
            Err(reason) => Answer::new(Shape::Declined, reason),
        };

        if answer.is_answered() {
            answer = self.unless_rivalled(answer, understood.rivals)?;
            if !answer.is_answered() {
                *turn = Some(Turn::lost(turn.as_ref()));
            }
        }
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
        if understood.is_all_time && answer.exact {
            answer.exact = false;
            answer.text = format!("{}, in this archive.", answer.text.trim_end_matches('.'));
            answer.notes.push(Note::NotAllOfHistory);
        }

        if let Some(search) = understood.fallback {
            let asked = if understood.is_figure {
                Asked::Figure
            } else {
                Asked::Anything
            };
            answer = self.with_passages(answer, search, asked, page)?;
        }
        if answer.shape != Shape::Ambiguous {
            for offer in understood.offers {
                self.offer(&mut answer, offer)?;
            }
        }
        answer
            .notes
            .lead_with(understood.notes.into_iter().map(Note::Reading));
        answer.question = question.into();
        if let Some(asked) = asked.filter(|_| self.lists_conditions) {
            answer.understood = self.understood(&asked, &understood.sources, &answer);
        }
        self.intact().map(|()| answer)
    }

    /// Looks in the reports' words for what their events do not give. An answer that has its proof gets none.
    fn with_passages(
        &self,
        mut answer: Answer,
        search: Fallback,
        asked: Asked,
        page: Page,
    ) -> Result<Answer> {
        let is_empty = answer.behind + answer.total == 0;
        if !answer.passages.is_empty() || !is_empty && !answer.is_only_a_guess() {
            return Ok(answer);
        }
        // A reporter can give a reason in any words.
        let asks_why = |plan: &Plan| plan.rows.filter.fields().contains(&Field::Reason);
        let knows_nothing = is_empty
            && answer.shape != Shape::Ambiguous
            && (!answer.exact || answer.plan.as_ref().is_some_and(asks_why));
        // A sure "no" is an answer, but a 500th game may be in a report though the archive has only 50.
        let is_open = !answer.exact || answer.is_of_a_sequence();
        let has_stories = || {
            let sentences = self.snapshot.count(Partition::Passages);
            sentences > 0 && sentences >= SENTENCES_A_STORY * self.snapshot.count_matches()
        };
        let is_wanted = knows_nothing || is_open && has_stories();
        let Some(search) = is_wanted.then(|| search.plan(self)).flatten() else {
            return Ok(answer);
        };
        let mut found = self.answer(search, page)?;
        // Nobody asked for the question's own words.
        found
            .notes
            .retain(|note| !matches!(note, Note::UnknownWord(_)));
        // Of a competition or a time that the archive lacks, only a passage with every word can tell.
        let is_elsewhere = (answer.plan.iter()).any(|plan| !self.knows_setting(&plan.rows));
        let stands_in = knows_nothing
            && asked == Asked::Anything
            && answer.possible_players.is_none()
            && !is_elsewhere;
        if found.is_answered() && stands_in {
            return Ok(Answer {
                text: answer.text,
                is_fallback: true,
                ..found
            });
        }
        let passages = found
            .passages
            .into_iter()
            .filter(|passage| answer.may_be_in(passage) && !(is_elsewhere && passage.is_loose));
        answer.passages = passages.take(PASSAGES_OFFERED).collect();
        // The first few of many events would only bury the passages.
        let has_more = answer
            .notes
            .iter()
            .any(|note| matches!(note, Note::LeftOut { .. }));
        if has_more && !answer.passages.is_empty() {
            answer.might_fit.clear();
        }
        Ok(answer)
    }

    /// Where readings that are as likely answer otherwise, only the asker can choose.
    fn unless_rivalled(&self, answer: Answer, rivals: Vec<Plan>) -> Result<Answer> {
        let mut others = Vec::new();
        for plan in rivals {
            let other = self.answer(plan, Page::first(1))?;
            others.extend((other.is_answered() && !other.agrees_with(&answer)).then_some(other));
        }
        if others.is_empty() {
            return Ok(answer);
        }
        let choices = [&answer].into_iter().chain(&others);
        let candidates: Vec<_> = choices.map(|answer| self.as_candidate(answer)).collect();
        Ok(Answer {
            total: candidates.len(),
            candidates,
            ..Answer::new(
                Shape::Ambiguous,
                "That can be read in more than one way. Which do you mean?",
            )
        })
    }
}
