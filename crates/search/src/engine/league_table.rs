//! Ranks the lines of a league table as their competition did.

use std::collections::BTreeMap;

use pressbox_core::plan::Field;
use pressbox_core::rules::TieBreaker;

use super::{Engine, Entry, Estimate, Grouping, Row};

impl Engine<'_> {
    /// Lines that take several seasons or competitions together are left to points, goal difference and goals.
    pub(super) fn rank_by_rules(&self, entries: &mut [Entry], grouping: &Grouping, each: &[Field]) {
        let rows_of = |entry: &Entry| {
            entry
                .group
                .map_or(&[][..], |group| grouping.rows_of(&grouping.groups[group]))
        };
        let mut rankings: BTreeMap<Option<u64>, Vec<&mut Entry>> = BTreeMap::new();
        for entry in entries {
            if let Some(&row) = rows_of(entry).first() {
                let key = self.likely_key(row, each).ok().map(|(key, _)| key);
                rankings.entry(key).or_default().push(entry);
            }
        }
        for ranking in rankings.into_values() {
            let sides: Vec<&[Row]> = ranking.iter().map(|entry| rows_of(entry)).collect();
            let mut tables: BTreeMap<usize, Vec<&mut Entry>> = BTreeMap::new();
            for (entry, table) in ranking.into_iter().zip(self.tables_of(&sides)) {
                tables.entry(table).or_default().push(entry);
            }
            let mut tables: Vec<_> = tables.into_values().collect();
            tables.sort_by_cached_key(|lines| {
                let title = |entry: &&mut Entry| {
                    [Field::Competition, Field::Stage, Field::Team]
                        .map(|field| self.label(rows_of(entry)[0], field))
                };
                lines.iter().map(title).min()
            });
            for (section, mut lines) in (0..=u16::MAX).zip(tables) {
                lines.iter_mut().for_each(|entry| entry.section = section);
                let sides: Vec<&[Row]> = lines.iter().map(|entry| rows_of(entry)).collect();
                if self.is_one_league(&sides) {
                    self.rank_league(&mut lines, &sides, grouping);
                }
            }
        }
    }

    fn rank_league(&self, lines: &mut [&mut Entry], sides: &[&[Row]], grouping: &Grouping) {
        if let Some(places) = grouping
            .keyless
            .is_empty()
            .then(|| self.places_by(sides))
            .flatten()
        {
            lines
                .iter_mut()
                .zip(places)
                .for_each(|(entry, place)| entry.by_rules = Some(place));
            return;
        }
        // With a score in doubt only the figures' bounds can rank, and they follow only the commonest rule.
        let commonest = [[TieBreaker::GoalDifference, TieBreaker::Goals]];
        if self
            .edition(sides[0][0])
            .is_some_and(|edition| edition.possible.ties != commonest)
        {
            let tie_breakers = lines
                .iter_mut()
                .filter_map(|entry| entry.tie_breakers.as_deref_mut());
            for figure in tie_breakers.flatten() {
                *figure = Estimate::about(figure.shown);
            }
        }
    }
}
