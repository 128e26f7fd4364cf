//! A report, a match or an event, by its id.

use pressbox_core::article::Article;
use pressbox_core::model::{Match, Origin, ReportId};
use pressbox_index::Partition;

use super::{Answer, Cited, Note, Shape, wording};
use crate::engine::Engine;
use crate::error::Result;

/// A report as the index has it.
pub struct HeldReport {
    /// Of its copies, the one that says most of itself.
    pub origin: Origin,
    pub other_copies: Vec<Origin>,
    pub matches: Vec<Match>,
    /// A round-up has one for each of its matches.
    pub articles: Vec<Article>,
}

/// Orders the copies of a report by how much they say of themselves.
pub fn best_copy_first(origin: &Origin) -> (usize, &Origin) {
    let citation = &origin.citation;
    let names = [
        &citation.title,
        &citation.publisher,
        &citation.byline,
        &citation.url,
    ];
    let gaps = names.iter().filter(|name| name.is_none()).count();
    (gaps + usize::from(citation.published.is_none()), origin)
}

impl Engine<'_> {
    pub fn report_by_id(&self, id: ReportId) -> Result<Option<HeldReport>> {
        let (mut matches, mut articles, mut copies) = (Vec::new(), Vec::new(), Vec::new());
        for (number, segment) in (0..).zip(&self.snapshot.segments) {
            for parent in segment.holders_of(id) {
                if self.is_match((number, parent)) {
                    matches.push(segment.game(parent)?);
                }
                let reports = segment.of_match(parent, Partition::Reports);
                for own in reports.filter(|&doc| segment.report_id(doc) == id) {
                    copies.push(segment.origin(own)?);
                }
                let sentences = segment.of_match(parent, Partition::Passages);
                for first in sentences.filter(|&doc| segment.passage_facts(doc).sentence() == 0) {
                    articles.push(segment.article(first)?.0);
                }
            }
        }
        self.intact()?;
        matches.sort_by(|a, b| (a.fixture.date, &a.id).cmp(&(b.fixture.date, &b.id)));
        articles.retain(|article| article.origin.citation.id == id);
        copies.sort_by(|a, b| best_copy_first(a).cmp(&best_copy_first(b)));
        copies.dedup();
        let mut copies = copies.into_iter();
        Ok(copies.next().map(|origin| HeldReport {
            origin,
            other_copies: copies.collect(),
            matches,
            articles,
        }))
    }

    /// A match or an event, as the answer that lists just that one.
    pub fn answer_by_id(&self, id: &str) -> Option<Answer> {
        let game = |id: &str| {
            self.match_by_id(id)
                .filter(|game| game.id.eq_ignore_ascii_case(id))
        };
        if let Some(game) = game(id) {
            return Some(of_match(game));
        }
        let (match_id, number) = id.rsplit_once('.')?;
        of_event(
            &game(match_id)?,
            number.parse::<usize>().ok()?.checked_sub(1)?,
        )
    }
}

fn of_match(game: Match) -> Answer {
    let mut answer = Answer::new(Shape::Matches, wording::match_title(&game));
    answer.notes.extend(
        game.notes
            .iter()
            .map(|note| Note::OfMatch(note.text.clone())),
    );
    Answer {
        total: 1,
        matches: vec![game.into()],
        ..answer
    }
}

fn of_event(game: &Match, place: usize) -> Option<Answer> {
    let cited = Cited {
        event: game.events.get(place)?.clone(),
        game: game.outline().into(),
        place,
    };
    let title = format!("An event of {} ({}).", wording::match_title(game), game.id);
    let mut answer = Answer::new(Shape::Events, title);
    answer.notes.extend(Note::of_event(game, place));
    Some(Answer {
        total: 1,
        events: vec![cited],
        ..answer
    })
}
