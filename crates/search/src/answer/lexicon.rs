//! What the archive knows by name, for reading a question.

use std::collections::BTreeMap;

use pressbox_core::model::Side;
use pressbox_core::names::{Competition, fold, teams, typo_distance};
use pressbox_core::plan::{Field, Filter, Holds, Level, Output, Plan, Rows, Subject, Words};
use pressbox_index::{Class, Text, side_doc};
use pressbox_query::Lexicon;

use super::Page;
use crate::engine::{Engine, class_of, respellings};

const NAMES: [Class; 6] = [
    Class::Player,
    Class::Team,
    Class::Manager,
    Class::Referee,
    Class::Venue,
    Class::City,
];

impl Lexicon for Engine<'_> {
    fn knows(&self, field: Field, words: &[&str]) -> bool {
        let has = |class, words: &[&str]| {
            self.snapshot
                .segments
                .iter()
                .any(|segment| segment.has_words(class, words))
        };
        let name = words.join(" ");
        let is_competition = || {
            Competition::is_whole_name(words)
                && has(Class::CompetitionKey, &[&Competition::named(&name).key()])
        };
        let is_aliased =
            |meant: &str| has(class_of(field), &fold(meant).split(' ').collect::<Vec<_>>());
        has(class_of(field), words)
            || field.is_person() && words.len() > 1 && has(Class::ProseName, words)
            || field == Field::Competition && is_competition()
            || self.alias(field, &name).is_some_and(is_aliased)
    }

    fn is_team(&self, name: &str) -> bool {
        let name = self.alias(Field::Team, name).unwrap_or(name);
        let (key, mut segments) = (teams::key(name), self.snapshot.segments.iter());
        segments.any(|segment| segment.has_words(Class::TeamKey, &[&key]))
    }

    fn respell(&self, word: &str) -> Vec<(usize, String)> {
        self.check_time();
        let is_held = |name: &String| {
            self.is_team(name) || teams::nicknamed(name).iter().any(|team| self.is_team(team))
        };
        respellings(word, |start, visit| {
            teams::single_words()
                .filter(|name| name.starts_with(start) && typo_distance(word, name).is_some())
                .filter(is_held)
                .for_each(|name| visit(&name, 1));
            for segment in &self.snapshot.segments {
                NAMES
                    .into_iter()
                    .for_each(|class| segment.each_term(class, start, visit));
            }
        })
    }

    fn in_text(&self, word: &str) -> bool {
        [Text::Sentence, Text::Line]
            .into_iter()
            .any(|text| self.has_text(text, &Words::of(word)))
    }

    fn host_of(&self, ground: &Words) -> Option<String> {
        let mut teams: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
        for segment in &self.snapshot.segments {
            let mut parents: Vec<u32> = segment
                .with_text(Text::Sentence, ground)
                .map(|doc| segment.parent_of(doc))
                .collect();
            parents.dedup();
            for parent in parents
                .into_iter()
                .filter(|&parent| segment.match_facts(parent).is_home_known())
            {
                for side in Side::BOTH {
                    if let Some(team) = segment.name(Class::Team, side_doc(parent, side)) {
                        teams.entry(team).or_default()[side] += 1;
                    }
                }
            }
        }
        let all: usize = teams.values().map(|[home, _]| home).sum();
        let (host, [home, away]) = teams.into_iter().max_by_key(|(_, [home, _])| *home)?;
        // A player or a manager is named about as often away as at home.
        (home >= 8 && home * 3 >= all && home * 2 >= away * 5).then(|| host.into())
    }

    fn relegation_places(&self, filter: &Filter) -> Option<u32> {
        self.places_relegated(
            &self.select(&Rows::new(Subject::Matches, filter.clone()), &Output::YesNo),
        )
    }

    fn total(&self, plan: &Plan) -> usize {
        self.answer(plan.clone(), Page::first(1))
            .map_or(0, |answer| answer.total)
    }

    fn figure(&self, plan: &Plan) -> Option<f64> {
        self.answer(plan.clone(), Page::first(1))
            .ok()
            .filter(|answer| answer.exact)?
            .value
            .as_f64()
    }

    fn values(&self, field: Field, filter: &Filter) -> Vec<String> {
        let rows = match field.holds() {
            Holds::Label if field != Field::Match && !self.may_have(class_of(field)) => {
                return Vec::new();
            }
            Holds::Keyword(_) if *filter == Filter::ALL && field.level() == Level::Match => {
                self.one_match_each(field)
            }
            _ => self.select(&Rows::new(Subject::Matches, filter.clone()), &Output::YesNo),
        };
        let grouping = self.group(rows, &[field]);
        let label = |group| self.label(self.exemplar(&grouping, group), field);
        let mut labels: Vec<String> = grouping.shown().map(label).collect();
        labels.sort();
        labels
    }

    fn names(&self, plan: &Plan) -> Vec<String> {
        let answer = self.answer(plan.clone(), Page::first(1));
        answer
            .map(|answer| answer.names().into_iter().map(String::from).collect())
            .unwrap_or_default()
    }
}
