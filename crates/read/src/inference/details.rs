//! What else a table of events gives: each one's match, team, minute and outcome.

use std::collections::{BTreeMap, BTreeSet};

use pressbox_core::model::Kind;

use super::Inference;
use crate::cells::{minute, truth, whole_number};
use crate::club::Ground;
use crate::columns::{Column, RowKind, squeeze};
use crate::headings::{Sense, numbers_match};
use crate::kinds::kind_named;
use crate::survey::is_name;

fn is_kick_off(cell: &str) -> bool {
    cell.split_once([':', 'h']).is_some_and(|(hour, rest)| {
        hour.parse::<u8>().is_ok_and(|hour| hour < 24)
            && rest
                .get(..2)
                .is_some_and(|minutes| minutes.ends_with(['0', '5']))
    })
}

impl Inference<'_> {
    /// Commentary has each player's team in brackets. Other words only describe an event that the columns give.
    pub(super) fn doubt_commentary(&mut self) {
        let sample = self.sample;
        let holds = |column, fits: fn(&str) -> bool| {
            (self.columns.place(column)).is_some_and(|place| sample.holds(place, fits))
        };
        let is_listed = holds(Column::Kind, |cell| kind_named(cell).is_some())
            && holds(Column::Player, is_name)
            && holds(Column::Team, is_name);
        self.doubt(Column::Text, |place| {
            is_listed && sample.holds(place, |cell| !cell.contains('('))
        });
    }

    pub(super) fn find_details_of_events(&mut self) {
        let sample = self.sample;
        if self.columns.row_kind() != RowKind::Event || self.columns.has(Column::Text) {
            return;
        }
        self.doubt(Column::Minute, |place| {
            sample.holds(place, |cell| cell.starts_with('{'))
        });
        self.find(Column::Minute, |place, sense| {
            sense.is_plainly(Column::Minute) && sample.holds(place, |cell| minute(cell).is_some())
        });
        self.find_sort_of_goal();
        self.find_outcome_of_shots();
        self.settle_whether_all_are_goals();
    }

    /// Among goals alone, a "penalty" or a "header" is one too.
    fn settle_whether_all_are_goals(&mut self) {
        let is_of_goals = self.columns.has(Column::Scorer) || self.options.is_named_for_goals;
        let is_other = |word: &&str| {
            kind_named(word).is_some_and(|kind| {
                kind.is_card() || [Kind::Substitution, Kind::Attempt].contains(&kind)
            }) || ["card", "miss", "save", "allow", "cancel"]
                .iter()
                .any(|part| squeeze(word).contains(part))
        };
        let kinds = self.columns.place(Column::Kind).filter(|_| is_of_goals);
        if kinds.is_some_and(|place| !self.sample.distinct(place).iter().any(is_other)) {
            self.columns.reading.kind_of_rows = Some(Kind::Goal);
        }
    }

    /// Beside a scorer, a "type" that is never a goal says what sort of goal each was.
    fn find_sort_of_goal(&mut self) {
        let is_sort = |cell: &&str| {
            let is_other = |kind: Kind| {
                !matches!(
                    kind,
                    Kind::OwnGoal | Kind::Attempt | Kind::FreeKick | Kind::Corner
                )
            };
            !(cell.len() > 1 && kind_named(cell).is_some_and(is_other)
                || squeeze(cell).contains("card"))
        };
        let sort = (self.columns.place(Column::Kind)).filter(|&place| {
            self.columns.has(Column::Scorer) && self.sample.column(place).iter().all(is_sort)
        });
        if sort.is_some() && self.columns.is_open(Column::Detail) {
            self.columns.set(Column::Kind, None);
            self.columns.set(Column::Detail, sort);
        }
    }

    /// Where every try at goal is a "shot", another column says which went in.
    fn find_outcome_of_shots(&mut self) {
        let sample = self.sample;
        let has = |place, kind| {
            let mut words = sample.distinct(place).into_iter();
            words.any(|word| word.len() > 2 && kind_named(word) == Some(kind))
        };
        let kinds = self.columns.place(Column::Kind);
        if !kinds.is_some_and(|place| has(place, Kind::Attempt) && !has(place, Kind::Goal)) {
            return;
        }
        self.find(Column::Outcome, |place, _| {
            let heading = squeeze(&sample.headings[place]);
            (heading.contains("result") || heading.contains("outcome")) && has(place, Kind::Goal)
                || ["goal", "isgoal", "gol"].contains(&&*heading)
                    && sample.holds(place, |cell| truth(cell).is_some())
        });
    }

    /// Events that name no match's teams must give its number, and may say which side each is for.
    pub(super) fn find_match_id(&mut self) {
        let sample = self.sample;
        if self.columns.row_kind() != RowKind::Event {
            return;
        }
        self.doubt(Column::Fixture, |place| {
            sample.holds(place, |cell| whole_number(cell).is_some())
        });
        if self.columns.names_teams() {
            return;
        }
        self.find(Column::MatchId, |place, _| {
            numbers_match(&sample.headings[place])
                && sample.holds(place, |cell| cell.contains(|c: char| c.is_ascii_digit()))
        });
        self.find(Column::Team, |place, sense| {
            sense.is_plainly(Column::Team) && sample.has_names(place)
        });
        self.find(Column::Side, |place, sense| {
            sense.may_be_team() && sample.holds(place, |cell| Ground::named(cell).is_some())
        });
        self.find_team_at_last_resort();
        self.find_key_by_cells();
    }

    /// A player's "country" is his team only if no match then has three.
    fn find_team_at_last_resort(&mut self) {
        let sample = self.sample;
        let is_said = |sense: Sense| {
            sense.whose.is_none()
                && (sense.topic == Some(Column::Team)
                    || sense.is_last_resort && sense.topic.is_none())
        };
        let has_codes = |place| sample.holds(place, |cell| !cell.contains(char::is_numeric));
        let mut places =
            self.free(|place, sense| is_said(sense) && sample.has_names(place) && has_codes(place));
        places.extend(
            self.columns
                .place(Column::Country)
                .filter(|&place| sample.has_names(place)),
        );
        let keys: Vec<Option<usize>> = match self.columns.place(Column::MatchId) {
            None => self
                .possible_keys()
                .into_iter()
                .map(Some)
                .chain([None])
                .collect(),
            id => vec![id],
        };
        let fits = |&team: &usize| keys.iter().any(|&key| self.parts_matches(key, team));
        if let Some(team) = places
            .into_iter()
            .find(fits)
            .filter(|_| self.columns.is_open(Column::Team))
        {
            self.doubt(Column::Country, |place| place == team);
            self.columns.set(Column::Team, Some(team));
        }
    }

    /// Columns that a match's rows may share: its id under any name, its page, or its kick-off.
    fn possible_keys(&self) -> Vec<usize> {
        let sample = self.sample;
        let fits = |&place: &usize| {
            let heading = squeeze(&sample.headings[place]);
            let is_key = heading == "id"
                || heading.ends_with("matchid")
                || sample.holds(place, |cell| cell.contains("://"))
                || self.columns.has(Column::Date) && sample.holds(place, is_kick_off);
            is_key
                && sample.column(place).len() == sample.rows.len()
                && sample.distinct(place).len() < sample.rows.len()
        };
        (0..self.senses.len()).filter(fits).collect()
    }

    /// Whether the rows that share this column and a date are of two teams, or at times of one.
    fn parts_matches(&self, key: Option<usize>, team: usize) -> bool {
        let (sample, date) = (self.sample, self.columns.place(Column::Date));
        let mut matches: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
        for row in (0..sample.rows.len()).filter(|&row| !sample.cell(row, team).is_empty()) {
            let of_match = [key, date].map(|place| place.map(|place| sample.cell(row, place)));
            matches
                .entry(of_match)
                .or_default()
                .insert(sample.cell(row, team));
        }
        matches.values().map(BTreeSet::len).max() == Some(2)
    }

    fn find_key_by_cells(&mut self) {
        let Some(team) = self.columns.place(Column::Team) else {
            return;
        };
        let mut keys = self.possible_keys().into_iter();
        let key = keys.find(|&key| {
            self.sample.distinct(key).len() > 1 && self.parts_matches(Some(key), team)
        });
        if self.columns.is_open(Column::MatchId) && !self.columns.has(Column::EspnId) {
            self.columns.set(Column::MatchId, key);
        }
    }
}
