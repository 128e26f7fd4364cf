//! The short headings and single letters of a club's log, which mean something only together.

use super::{GOALS, Inference, is_tally};
use crate::columns::{Column, squeeze};
use crate::headings::{Sense, Span, Whose, speaks_of_goals};
use crate::survey::Sample;

/// Goals for and against. `GS` is scored in English, and conceded in Italian and Portuguese.
const GOALS_HEADINGS: [[&str; 2]; 7] = [
    ["gf", "gc"],
    ["gp", "gc"],
    ["gs", "gc"],
    ["gf", "gs"],
    ["gm", "gs"],
    ["gp", "gs"],
    ["bp", "bc"],
];
/// Home, away and neutral.
const GROUNDS: [&str; 8] = ["LVN", "CFN", "HBN", "TUN", "DEN", "CTN", "DWN", "HUN"];
const GROUND_HEADINGS: &str =
    "mando mandodecampo campo sede condicion localia localvisitante casafora lv cf hb tu";
/// Won, drawn and lost.
const VERDICTS: [&str; 10] = [
    "VED", "VND", "GEP", "GNP", "SUN", "GBM", "ZRP", "WGV", "VNP", "VPS",
];
const POINTS: &str = "points pts puntos pontos punti punkte punten punkty puan";

/// The letters that a column has for three of English.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Letters {
    own: &'static str,
    english: [&'static str; 3],
}

impl Letters {
    pub(crate) fn in_english(self, cell: &str) -> &str {
        let place = self
            .own
            .find(&cell.to_uppercase())
            .filter(|_| cell.len() == 1);
        place.map_or(cell, |place| self.english[place])
    }
}

impl Sample {
    /// The alphabet that has every cell of a column, which has the alphabet's first letter and another.
    fn alphabet(&self, place: usize, alphabets: &[&'static str]) -> Option<&'static str> {
        let cells: Vec<String> = self
            .distinct(place)
            .into_iter()
            .map(str::to_uppercase)
            .collect();
        alphabets.iter().copied().find(|letters| {
            cells.len() > 1
                && cells
                    .iter()
                    .all(|cell| cell.len() == 1 && letters.contains(cell))
                && cells.iter().any(|cell| letters.starts_with(cell))
        })
    }
}

impl Inference<'_> {
    pub(super) fn find_lettered_ground(&mut self) {
        // Under another heading, C and F may be a cup tie and a friendly.
        let mut places = self.free(|place, sense| {
            sense.is_plainly(Column::Venue)
                || sense.is_whole && sense.whose == Some(Whose::Home) && sense.may_be_team()
                || GROUND_HEADINGS
                    .split(' ')
                    .any(|word| word == squeeze(&self.sample.headings[place]))
        });
        places.extend(self.columns.sources(Column::Venue));
        let found = self.find_lettered(Column::Side, &places, &GROUNDS);
        if found.is_some() && self.columns.place(Column::Venue) == self.columns.place(Column::Side)
        {
            self.columns.set(Column::Venue, None);
        }
        let english = ["H", "A", "N"];
        self.columns.reading.grounds = found.map(|own| Letters { own, english });
    }

    pub(super) fn find_lettered_result(&mut self) {
        if self.columns.has(Column::Opponent) {
            let places = self.free(|_, sense| sense.is_plainly(Column::Score));
            let found = self.find_lettered(Column::Result, &places, &VERDICTS);
            let english = ["W", "D", "L"];
            self.columns.reading.verdicts = found.map(|own| Letters { own, english });
        }
    }

    /// Where nothing else says who won, a club's points do.
    pub(super) fn find_points(&mut self) {
        let has = |column| self.columns.has(column);
        if has(Column::Opponent)
            && has(Column::Score)
            && !has(Column::Result)
            && !has(Column::GoalsFor)
        {
            let is_points = |place: usize| {
                POINTS
                    .split(' ')
                    .any(|word| word == squeeze(&self.sample.headings[place]))
            };
            let places = self.free(|place, _| is_points(place));
            let found = self.find_lettered(Column::Result, &places, &["310"]);
            let english = ["W", "D", "L"];
            self.columns.reading.verdicts = found.map(|own| Letters { own, english });
        }
    }

    fn find_lettered(
        &mut self,
        column: Column,
        places: &[usize],
        alphabets: &[&'static str],
    ) -> Option<&'static str> {
        let lettered = |&place: &usize| Some((place, self.sample.alphabet(place, alphabets)?));
        let (place, letters) = places
            .iter()
            .find_map(lettered)
            .filter(|_| self.columns.is_open(column))?;
        self.columns.set(column, Some(place));
        Some(letters)
    }

    /// The one unused column of small numbers that fits.
    fn only_tally(&self, fits: impl Fn(&str, Sense) -> bool) -> Option<usize> {
        let sample = self.sample;
        match self.free(|place, sense| {
            fits(&sample.headings[place], sense) && sample.holds(place, is_tally)
        })[..]
        {
            [place] => Some(place),
            _ => None,
        }
    }

    fn goals_of(&self, whose: Option<Whose>) -> Option<usize> {
        self.only_tally(|heading, sense| {
            // A "result" in figures is points, or a code.
            sense.is_whole
                && sense.whose == whose
                && (sense.is_score_of(Span::Full)
                    || whose == Some(Whose::Against)
                        && (sense.topic, sense.span, sense.is_id) == (None, None, false))
                && !["res", "outcome"]
                    .iter()
                    .any(|word| squeeze(heading).contains(word))
        })
    }

    /// Beside the opponent's goals, plain "goals" are the club's.
    pub(super) fn find_goals_of_log(&mut self) -> bool {
        let headed = |word: &str| self.only_tally(|heading, _| squeeze(heading) == word);
        let pair = GOALS_HEADINGS
            .iter()
            .find_map(|[scored, conceded]| headed(scored).zip(headed(conceded)))
            .or_else(|| self.goals_of(None).zip(self.goals_of(Some(Whose::Against))))
            .or_else(|| self.goals_beside_opponents())
            .filter(|_| self.columns.has(Column::Opponent) || self.columns.reading.club.is_some());
        pair.is_some_and(|pair| {
            self.set_pair([Column::GoalsFor, Column::GoalsAgainst], pair.into())
        })
    }

    /// The club's goals may be headed by any form of its name, as in `gols_avo`, if they stand next to the opponent's.
    fn goals_beside_opponents(&self) -> Option<(usize, usize)> {
        let against = self.goals_of(Some(Whose::Against))?;
        let club = squeeze(self.columns.reading.club.as_deref().unwrap_or_default());
        let places = self.free(|place, sense| {
            let heading = &self.sample.headings[place];
            let is_said =
                sense.is_score_of(Span::Full) && !sense.is_whole && speaks_of_goals(heading)
                    || heading.len() > 2 && club.contains(&squeeze(heading));
            place.abs_diff(against) == 1
                && is_said
                && !sense.is_other
                && self.sample.has_goals(place)
        });
        Some((*places.first().filter(|_| places.len() == 1)?, against))
    }

    /// Where the teams are given as winner and loser, so may their goals be.
    pub(super) fn find_goals_of_winner(&mut self) -> bool {
        let winners = self.only_tally(|heading, _| {
            let heading = squeeze(heading);
            let rest = ["winners", "winner", "winning"]
                .iter()
                .find_map(|word| heading.strip_prefix(word));
            rest.is_some_and(|rest| Sense::of(rest).is_plainly(Column::Score))
        });
        let winner = self.columns.place(Column::Winner);
        let is_first = winner.is_some() && winner == self.columns.place(Column::Home);
        let pair = winners
            .zip(self.goals_of(Some(Whose::Beaten)))
            .filter(|_| is_first);
        pair.is_some_and(|pair| self.set_pair(GOALS, pair.into()))
    }
}
