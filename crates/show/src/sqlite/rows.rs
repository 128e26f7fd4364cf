//! The rows of the export's tables.

use std::collections::{BTreeMap, BTreeSet};

use pressbox_core::article::Article;
use pressbox_core::model::{Keyword, Match, Name, Origin, PlayerId, ReportId, Side};
use pressbox_index::{Class, Partition, Segment};
use pressbox_search::answer::best_copy_first;
use pressbox_search::engine::Engine;
use serde::Serialize;
use serde_json::json;

use super::tables::Tables;

/// Why rows could not be written.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Index(#[from] pressbox_index::Error),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
}

type Result<T> = std::result::Result<T, Fault>;

/// A player or an event, with the keys that join it to other tables.
#[derive(Serialize)]
struct OfMatch<'a, T> {
    match_id: &'a str,
    person: Option<u64>,
    other_person: Option<u64>,
    assist_person: Option<u64>,
    #[serde(flatten)]
    own: T,
}

impl<T> OfMatch<'_, T> {
    fn new(game: &Match, people: [Option<u64>; 3], own: T) -> OfMatch<'_, T> {
        let [person, other_person, assist_person] = people;
        OfMatch {
            match_id: &game.id,
            person,
            other_person,
            assist_person,
            own,
        }
    }
}

#[derive(Serialize)]
struct OfEvent<Id, T> {
    event_id: Id,
    #[serde(flatten)]
    own: T,
}

/// Writes a match at a time. People and reports run across matches, and wait for the end.
struct RowWriter<'a, 'e, 's> {
    engine: &'a Engine<'e>,
    tables: &'a Tables<'s>,
    /// Each person's latest appearance, from which a ranking names him.
    people: BTreeMap<u64, (u16, u32)>,
    reports: BTreeMap<ReportId, Origin>,
    /// The reports whose sentences are written, each with the match that those are about.
    told: BTreeSet<(ReportId, Option<Name>)>,
}

/// Writes at most `limit` matches, oldest first, and returns how many. Reports of no match go only in a whole export.
pub(super) fn write(engine: &Engine, tables: &Tables, limit: usize) -> Result<usize> {
    let segments = || (0..).zip(&engine.snapshot.segments);
    let matches = segments().flat_map(|(number, segment)| {
        segment
            .matches()
            .map(move |parent| (number, segment, parent))
    });
    let mut matches: Vec<_> = matches.collect();
    matches.sort_by_cached_key(|(_, segment, parent)| segment.match_order(*parent));

    let mut writer = RowWriter {
        engine,
        tables,
        people: BTreeMap::new(),
        reports: BTreeMap::new(),
        told: BTreeSet::new(),
    };
    for &(number, segment, parent) in matches.iter().take(limit) {
        writer.add_match(number, segment, parent)?;
    }
    if matches.len() <= limit {
        segments().try_for_each(|(_, segment)| writer.add_reports_of_no_match(segment))?;
    }
    writer.finish()?;
    Ok(matches.len().min(limit))
}

impl RowWriter<'_, '_, '_> {
    fn add_match(&mut self, number: u16, segment: &Segment, parent: u32) -> Result<()> {
        let game = segment.game(parent)?;
        self.add_result(&game)?;
        let people = segment.players_of(parent).map(|doc| {
            // R and pandas hold a column with gaps as doubles, which have 53 bits.
            let person = self.engine.person(number, doc) >> 11;
            self.people.insert(person, (number, doc));
            person
        });
        let people: Vec<u64> = people.collect();
        self.add_play(&game, &people)?;

        let reports = game.reports.iter().map(|origin| self.note_report(origin));
        for report in reports.collect::<BTreeSet<_>>() {
            let row = json!({"match_id": game.id, "report_id": report.to_string()});
            self.tables.match_reports.add(&row)?;
        }
        self.add_articles(segment, parent, Some(&game))
    }

    fn add_result(&self, game: &Match) -> Result<()> {
        let (summary, fixture) = (game.summary_json(), &game.fixture);
        self.tables.matches.add(&summary)?;
        for side in Side::BOTH {
            let goals = |side: Side| fixture.score.map(|score| score[side]);
            self.tables.sides.add(&json!({
                "match_id": game.id, "side": side, "team": fixture.team(side), "opponent": fixture.team(side.other()),
                "scored": goals(side), "conceded": goals(side.other()), "manager": fixture.managers[side],
                "formation": fixture.formations[side], "totals": summary["totals"][side.word()],
            }))?;
        }
        Ok(())
    }

    /// `people` has a number for each of the match's players.
    fn add_play(&self, game: &Match, people: &[u64]) -> Result<()> {
        for place in 0..game.players.len() {
            let people = [people.get(place).copied(), None, None];
            (self.tables.players).add(&OfMatch::new(game, people, game.player_json(place)))?;
        }
        let person = |player: Option<PlayerId>| people.get(player?.place()).copied();
        for (place, event) in game.events.iter().enumerate() {
            let json = game.event_json(place, event);
            (self.tables.events).add(&OfMatch::new(game, event.people().map(person), &json))?;
            for own in &json.evidence {
                let event_id = json.id();
                self.tables.evidence.add(&OfEvent { event_id, own })?;
            }
        }
        Ok(())
    }

    fn add_reports_of_no_match(&mut self, segment: &Segment) -> Result<()> {
        let mut last = None;
        for doc in segment.reports() {
            let parent = segment.parent_of(doc);
            if segment.match_facts(parent).is_match() {
                continue;
            }
            self.note_report(&segment.origin(doc)?);
            if last.replace(parent) != Some(parent) {
                self.add_articles(segment, parent, None)?;
            }
        }
        Ok(())
    }

    /// The same words saved twice, perhaps in two formats, are one report.
    fn add_articles(&mut self, segment: &Segment, parent: u32, game: Option<&Match>) -> Result<()> {
        let passages = segment.of_match(parent, Partition::Passages);
        for first in passages.filter(|&doc| segment.passage_facts(doc).sentence() == 0) {
            let (article, _) = segment.article(first)?;
            let report = self.note_report(&article.origin);
            if self.told.insert((report, game.map(|game| game.id.clone()))) {
                self.add_sentences(segment, first, &article, game)?;
            }
        }
        Ok(())
    }

    fn add_sentences(
        &self,
        segment: &Segment,
        first: u32,
        article: &Article,
        game: Option<&Match>,
    ) -> Result<()> {
        let (report, mut paragraph) = (article.origin.citation.id.to_string(), 0);
        for (place, sentence) in (0..).zip(&article.sentences) {
            paragraph += u32::from(place == 0 || sentence.starts_paragraph);
            self.tables.passages.add(&json!({
                "report_id": report, "match_id": game.map(|game| &game.id), "paragraph": paragraph, "sentence": place + 1,
                "speaker": segment.names(Class::Speaker, first + place).pop(), "quote": sentence.text,
            }))?;
        }
        Ok(())
    }

    fn note_report(&mut self, origin: &Origin) -> ReportId {
        let id = origin.citation.id;
        let known = self.reports.entry(id).or_insert_with(|| origin.clone());
        if best_copy_first(origin) < best_copy_first(known) {
            known.clone_from(origin);
        }
        id
    }

    fn finish(self) -> Result<()> {
        for (person, (number, doc)) in self.people {
            let name = self.engine.name_of_person(number, doc);
            self.tables
                .people
                .add(&json!({"person": person, "name": name}))?;
        }
        for origin in self.reports.values() {
            self.tables.reports.add(&origin.json())?;
        }
        Ok(())
    }
}
