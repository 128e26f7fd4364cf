//! A report as a document: its citation, and which sentences and lines are its own.

use std::io;

use pressbox_core::article::{Dossier, Made};
use pressbox_core::model::{Date, Match, Origin, ReportId, Section};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bits::{passage, report};
use super::documents::Block;
use super::schema::{Class, Partition};
use super::{Segment, Snapshot, blob};
use crate::error::Result;

/// The places of the reports that have commentary.
fn with_lines(game: &Match) -> FxHashSet<u32> {
    let quotes = game.events.iter().flat_map(|event| &event.evidence);
    let lines = quotes.filter(|quote| quote.section == Section::Commentary);
    lines.chain(&game.remarks).map(|line| line.report).collect()
}

/// Returns the reports in the order of their documents.
pub(super) fn add<'d>(block: &mut Block, dossier: &'d Dossier) -> io::Result<Vec<&'d Origin>> {
    let lone = dossier.articles.iter().map(|(article, _)| &article.origin);
    let origins: Vec<&Origin> = match &dossier.game {
        Some(game) => game.reports.iter().collect(),
        None => lone.collect(),
    };
    let feeds = dossier.game.as_ref().map(with_lines).unwrap_or_default();
    for (place, origin) in (0..).zip(&origins) {
        let citation = &origin.citation;
        let names = [
            (Class::Publisher, &citation.publisher),
            (Class::Byline, &citation.byline),
            (Class::Title, &citation.title),
            (Class::Url, &citation.url),
        ];
        let names: Vec<_> = (names.into_iter())
            .filter_map(|(class, name)| Some((class, name.as_deref()?)))
            .collect();
        // A match holds its own reports' origins.
        let blob = match dossier.game {
            Some(_) => Vec::new(),
            None => blob::pack(origin)?,
        };
        let labels = block.builder.rows.label(&names, &blob)?;
        let link = report::PUBLISHED.put(citation.published.map_or(0, Date::number))
            | report::HAS_LINES.put(feeds.contains(&place));
        block.start(Partition::Reports, citation.id.number(), link, labels);
        for (class, name) in names {
            if matches!(class, Class::Publisher | Class::Byline) {
                block.builder.add_words(class, name);
            }
        }
    }
    Ok(origins)
}

impl Segment {
    /// A report has a document for each copy of it, in each match that it tells of.
    pub fn reports(&self) -> impl Iterator<Item = u32> {
        self.alive_in(self.partition(Partition::Reports))
    }

    pub fn report_id(&self, doc: u32) -> ReportId {
        ReportId::from_number(self.row(doc).facts)
    }

    /// The parents that have a report. It is seldom asked, so it scans, and indexing pays for no term.
    pub fn holders_of(&self, id: ReportId) -> Vec<u32> {
        let copies = self.reports().filter(|&doc| self.report_id(doc) == id);
        let mut parents: Vec<u32> = copies.map(|doc| self.parent_of(doc)).collect();
        parents.dedup();
        parents
    }

    pub fn published(&self, doc: u32) -> Option<Date> {
        Date::from_number(report::PUBLISHED.get(self.row(doc).link) as u32)
    }

    /// What this one document of a report made.
    pub fn made(&self, doc: u32) -> Made {
        let facts = self.match_facts(self.parent_of(doc));
        match facts.is_match() {
            true => Made::of_match(facts.date(), facts.score()),
            false => Made::NoMatch,
        }
    }

    pub fn origin(&self, doc: u32) -> Result<Origin> {
        let parent = self.parent_of(doc);
        if self.match_facts(parent).is_match() {
            let place = doc.wrapping_sub(self.of_match(parent, Partition::Reports).start);
            let mut origins = self.excerpt(parent, &[])?.0.reports.into_iter();
            let origin = origins.nth(place as usize);
            return origin.ok_or_else(|| self.damaged("a report is not in its match"));
        }
        let mut origin: Origin = self.stored(doc, blob::unpack)?;
        if self.hides_folders {
            origin.hide_folder();
        }
        Ok(origin)
    }

    /// The reports that have a sentence or a line: first the one that it is quoted from, and then any others.
    pub fn reports_of(&self, doc: u32) -> Vec<u32> {
        let all = self.of_match(self.parent_of(doc), Partition::Reports);
        if all.len() == 1 {
            return vec![all.start];
        }
        let mut own: Vec<u32> = match self.partition(Partition::Passages).contains(&doc) {
            true => vec![all.start + passage::REPORT.get(self.row(doc).facts) as u32],
            false => self.feeds_with(doc, all.clone()),
        };
        let ids: Vec<ReportId> = own.iter().map(|&doc| self.report_id(doc)).collect();
        for copy in all.filter(|&doc| ids.contains(&self.report_id(doc))) {
            own.extend((!own.contains(&copy)).then_some(copy));
        }
        own
    }

    /// The match is opened only if several of its reports have commentary.
    fn feeds_with(&self, line: u32, reports: std::ops::Range<u32>) -> Vec<u32> {
        let has_lines = |&doc: &u32| report::HAS_LINES.is_set(self.row(doc).link);
        let feeds: Vec<u32> = reports.clone().filter(has_lines).collect();
        if feeds.len() < 2 {
            return feeds;
        }
        let place = (self.event_of_line(line)).map(|event| self.event_facts(event).place());
        let parent = self.parent_of(line);
        let opened = self.excerpt(parent, place.as_slice());
        let (Ok((game, events)), Ok((_, own))) = (opened, self.lines(parent, &[line])) else {
            return Vec::new();
        };
        let lines = events
            .first()
            .map_or(&game.remarks[..], |told| &told.evidence);
        let same = lines.iter().filter(|line| line.quote == own[0].1);
        same.map(|line| reports.start + line.report).collect()
    }
}

impl Snapshot {
    /// What was made of each report.
    pub fn made(&self) -> FxHashMap<ReportId, Made> {
        let mut best = FxHashMap::default();
        for segment in &self.segments {
            for doc in segment.reports() {
                let made = segment.made(doc);
                let known = best.entry(segment.report_id(doc)).or_insert(made);
                *known = made.min(*known);
            }
        }
        best
    }
}
