//! Which columns name the teams, or the opponent of a club.

use super::{GOALS, Inference, SIDES, TEAMS, is_fixture, is_score, is_tally, is_time_of_day};
use crate::cells::truth;
use crate::club::{self, Ground};
use crate::columns::{Column, RowKind, squeeze};
use crate::headings::{Sense, Span, Whose, speaks_of_goals};
use crate::results;
use crate::survey::is_name;
use crate::words::answer;
use pressbox_core::model::{Name, Side};
use pressbox_core::names::{fold, tidy};
use std::collections::BTreeSet;

impl Inference<'_> {
    pub(super) fn find_teams(&mut self) {
        let (sample, usual) = (self.sample, self.columns.clone());
        let has_names =
            |place| sample.holds(place, |cell| is_name(cell) && Ground::named(cell).is_none());
        let holds_no_names = |place| {
            !sample.is_empty(place) && !sample.holds(place, is_name)
                || sample.holds(place, |cell| Ground::named(cell).is_some())
                    && sample.rows.len() > 2
        };
        TEAMS
            .into_iter()
            .for_each(|field| self.doubt(field, holds_no_names));
        // They are found again, unless other columns have the names.
        if TEAMS.iter().all(|&field| {
            self.columns
                .place(field)
                .is_some_and(|place| sample.has_codes(place))
        }) {
            self.set_aside(TEAMS);
        }
        self.doubt(Column::HalfTime, |place| {
            sample.holds(place, |cell| is_name(cell) && !is_score(cell))
        });
        let is_team = |place, sense: Sense| sense.may_be_team() && !sense.is_id && has_names(place);
        // Beside `team1` and `team2`, a lone `home` is something else, such as the host.
        let is_lone = TEAMS
            .iter()
            .filter(|&&field| self.columns.has(field))
            .count()
            == 1;
        let others = self.free(|place, sense| sense.is_whole && is_team(place, sense));
        if is_lone && !self.pairs_of_teams(&others).is_empty() {
            self.set_aside(TEAMS);
        }
        let at = |heading| {
            sample
                .headings
                .iter()
                .position(|own| squeeze(own) == heading)
                .filter(|&place| has_names(place))
        };
        let is_found = self.find_pair(TEAMS, &SIDES, |place, sense| {
            sense.is_whole && is_team(place, sense)
        }) || at("ht")
            .zip(at("at"))
            .is_some_and(|pair| self.set_pair(TEAMS, pair.into()))
            || self.find_pair(TEAMS, &SIDES, |place, sense| {
                !sense.is_other && is_team(place, sense)
            })
            || self.find_teams_by_id()
            // An id in letters is a name of sorts.
            || self.find_pair(TEAMS, &SIDES, |place, sense| {
                sense.is_whole
                    && sense.may_be_team()
                    && has_names(place)
                    && sample.holds(place, |cell| !cell.contains(char::is_numeric))
            });
        let is_found = is_found && !self.find_club_listed_first();
        let is_opponent = |place, sense: Sense| {
            sense.is_whole
                && sense.whose == Some(Whose::Against)
                && is_team(place, sense)
                && !sample.holds(place, |cell| {
                    club::marked_side(cell).1.is_empty() || club::is_versus(cell)
                })
        };
        let is_of_matches = self.columns.row_kind() == RowKind::Report
            || self.columns.has(Column::Scorer)
                && !self.columns.has(Column::Minute)
                && (!self.options.is_named_for_goals || self.has_figures_of_goals());
        if is_of_matches && self.find(Column::Opponent, is_opponent) {
            self.find_club();
            // Reports name their own teams.
            if self.columns.has(Column::Text) && self.columns.reading.question.is_some() {
                return *self.columns = usual;
            }
        } else if is_found {
            self.columns.reading.club = self.team_of_every_row();
        }
        // A column that is headed so outranks one whose cells only look like "A - B".
        let has_opponents = !self.free(is_opponent).is_empty();
        if !(self.columns.names_teams()
            || self.columns.has(Column::Text)
            || self.find_fixture(|sense| sense.is_whole)
            || self.find_teams_by_cells()
            || !has_opponents && self.find_fixture(|_| true)
            || self.find_teams_in_key()
            || self.find_pair(TEAMS, &SIDES, |place, sense| {
                sense.is_last_resort && sense.may_be_team() && has_names(place)
            })
            || self.columns.row_kind() == RowKind::Report && self.find_opponent_by_cells())
        {
            let question = self.columns.reading.question.take();
            *self.columns = usual;
            self.columns.reading.question = question;
        }
        if self.columns.has(Column::Fixture)
            && !self.columns.has(Column::Home)
            && self.columns.reading.club.is_none()
        {
            self.columns.reading.club = self.team_of_every_row();
        }
    }

    /// "Team 1" is not the home side if it is the same in every row. Returns whether a column says where it played.
    fn find_club_listed_first(&mut self) -> bool {
        let sample = self.sample;
        let [Some(first), Some(second)] = TEAMS.map(|field| self.columns.place(field)) else {
            return false;
        };
        let is_constant = sample.distinct(first).len() == 1 && sample.distinct(second).len() > 2;
        let is_mapped = self.options.map.contains_key("home") || first >= self.columns.width;
        if !is_constant || is_mapped || self.columns.row_kind() != RowKind::Report {
            return false;
        }
        let has_grounds = self.senses.iter().enumerate().any(|(place, sense)| {
            !matches!(sense.topic, Some(Column::Score | Column::Winner))
                && sample.distinct(place).len() > 1
                && sample.holds(place, |cell| Ground::named(cell).is_some())
        });
        if !has_grounds {
            let is_numbered = sample.headings[first].ends_with(['1', 'A']);
            self.columns.reading.is_home_unknown |= is_numbered;
            return false;
        }
        let (own, other) = (self.senses[first].whose, self.senses[second].whose);
        for sense in self.senses.iter_mut().filter(|sense| sense.whose.is_some()) {
            if sense.whose == own {
                sense.whose = Some(Whose::For);
            } else if sense.whose == other {
                sense.whose = Some(Whose::Against);
            }
        }
        self.set_aside(TEAMS.into_iter().chain(GOALS));
        self.columns.set(Column::Team, Some(first));
        true
    }

    /// One column that names both teams.
    fn find_fixture(&mut self, fits: impl Fn(Sense) -> bool) -> bool {
        let sample = self.sample;
        // With only a hyphen, the two halves must draw on one pool of names.
        let has_joined = |place| {
            let halves: Vec<_> = (sample.column(place).iter())
                .filter_map(|cell| Some(results::fixture_in_cell(cell)?.teams))
                .collect();
            let [home, away] =
                [0, 1].map(|side| BTreeSet::from_iter(halves.iter().map(|teams| &teams[side])));
            halves.len() == sample.column(place).len() && home.intersection(&away).count() > 1
        };
        self.doubt(Column::Title, |place| sample.holds(place, is_fixture));
        let is_found = self.find(Column::Fixture, |place, sense| {
            fits(sense)
                && (sense.may_be_team() || sense.is_plainly(Column::Score))
                && !sense.is_other
                && (sample.holds(place, is_fixture) || has_joined(place))
        });
        if is_found {
            self.columns.reading.question = None;
        }
        is_found
    }

    pub(super) fn find_country_codes(&mut self) {
        let [home, away] = TEAMS.map(|field| {
            (self.columns.place(field)).map_or(Vec::new(), |place| self.sample.column(place))
        });
        let codes = club::country_codes(&home, &away).into_iter();
        self.columns.reading.country_codes = codes.map(String::from).collect();
    }

    fn find_teams_by_id(&mut self) -> bool {
        let (sample, names) = (self.sample, &self.options.teams);
        let is_listed = |cell: &str| names.contains_key(cell.trim_end_matches(".0"));
        let is_found = self.find_pair(TEAMS, &SIDES, |place, sense| {
            sense.is_whole && sense.may_be_team() && sample.holds(place, is_listed)
        });
        if is_found {
            self.columns.reading.team_names = names.clone();
        }
        is_found
    }

    fn team_of_every_row(&self) -> Option<Name> {
        let rows = self.sample.each(self.columns, |cells| {
            let [home, away] = match cells
                .get(Column::Fixture)
                .filter(|_| !self.columns.has(Column::Home))
            {
                Some(fixture) => results::fixture_in_cell(fixture)?.teams,
                None => TEAMS.map(|field| cells.get(field).and_then(tidy)),
            };
            Some([home?, away?])
        });
        let mut always = rows
            .first()?
            .iter()
            .filter(|team| rows.iter().all(|row| row.contains(team)));
        always.next().filter(|_| always.next().is_none()).cloned()
    }

    /// A club's own sheet names the opponent, and says apart whether the club was at home.
    pub(super) fn find_club(&mut self) {
        let sample = self.sample;
        let is_ground = |place| {
            // Whole words leave no doubt, even if some matches have no ground yet.
            let cells = sample.column(place);
            let worded = cells
                .iter()
                .filter(|cell| cell.len() > 2 && Ground::named(cell).is_some());
            worded.count() * 2 > cells.len()
                || sample.holds(place, |cell| Ground::named(cell).is_some())
        };
        self.doubt(Column::Venue, is_ground);
        self.doubt(Column::Side, |_| true);
        self.find_away_marks();
        if !self.find(Column::Side, |place, sense| {
            sense.topic != Some(Column::Score)
                && is_ground(place)
                && !sample.holds(place, |cell| truth(cell).is_some())
        }) {
            self.find(Column::AtHome, |place, sense| {
                sense.is_whole
                    && sense.whose == Some(Whose::Home)
                    && sense.may_be_team()
                    && sample.holds(place, |cell| answer(cell).is_some())
            });
        }
        self.find_lettered_ground();
        if let Some(place) = self.columns.place(Column::Scorer) {
            self.columns.set(Column::Scorer, None);
            self.columns.set(Column::Scorers, Some(place));
        }
        if TEAMS.iter().all(|&field| self.columns.has(field)) {
            return;
        }
        self.doubt(Column::Team, |place| !sample.holds(place, is_name));
        let has_column = self.find(Column::Team, |place, sense| {
            sense.is_plainly(Column::Team)
                && sample.holds(place, |cell| is_name(cell) && !is_time_of_day(cell))
        });
        let has_column = has_column || self.find_club_by_cells();
        // One name throughout may be the club's own word for its side, such as "First XI".
        if self.options.facts.contains_key("club") {
            self.doubt(Column::Team, |place| {
                sample.column(place).windows(2).all(|two| two[0] == two[1])
            });
        }
        let in_heading = self.find_goals_under_clubs_name();
        let reading = &mut self.columns.reading;
        reading.club = self.options.facts.get("club").and_then(|name| tidy(name));
        if reading.club.is_some() || has_column {
            return;
        }
        // A heading may have any word for "ours".
        let in_name = self.options.club_in_name.as_ref();
        if let Some(club) = in_heading
            .filter(|club| in_name.is_none_or(|name| name == club) || club::is_club_like(club))
        {
            reading.notes.push(format!(
                "the club is {club}, by a heading; --club names another"
            ));
            return reading.club = Some(club);
        }
        reading.club = self.options.club_in_name.clone();
        match &reading.club {
            Some(club) => reading.notes.push(format!(
                "the club is {club}, by the file's name; --club names another"
            )),
            None => {
                reading.question =
                    Some("it names each opponent and not the club; name that with --club".into())
            }
        }
    }

    /// `@` or `at` for an away match, in a column of its own or before the opponent.
    fn find_away_marks(&mut self) {
        let sample = self.sample;
        let has_away = |place| {
            let mut cells = sample.column(place).into_iter();
            cells.any(|cell| club::marked_side(cell).0 == Some(Side::Away))
        };
        let is_mark = |cell: &&str| {
            club::marked_side(cell).1.is_empty() || Ground::named(cell) == Some(Ground::Neutral)
        };
        let has_marks = |place| has_away(place) && sample.column(place).iter().all(is_mark);
        self.doubt(Column::Venue, has_marks);
        if self.find(Column::Side, |place, _| has_marks(place)) {
            self.columns.reading.marks_away = self
                .columns
                .place(Column::Side)
                .filter(|&place| has_marks(place))
                .map(|_| Column::Side);
        } else if self.columns.place(Column::Opponent).is_some_and(has_away) {
            self.columns.reading.marks_away = Some(Column::Opponent);
        }
    }

    /// The club's name, where a flag gives it or a column has it throughout.
    fn named_club(&self) -> Option<String> {
        let in_column = || {
            let names = self.sample.distinct(self.columns.place(Column::Team)?);
            names
                .first()
                .filter(|_| names.len() == 1)
                .map(|name| fold(name))
        };
        self.options
            .facts
            .get("club")
            .map(|club| fold(club))
            .or_else(in_column)
    }

    /// Beside the opponent's goals, the club's may be headed by its name: `avon_goals`. Returns that name.
    fn find_goals_under_clubs_name(&mut self) -> Option<Name> {
        let sample = self.sample;
        let is_against = |place, sense: Sense| {
            sense.is_whole
                && sense.whose == Some(Whose::Against)
                && sense.is_score_of(Span::Full)
                && sample.holds(place, is_tally)
        };
        let [against] = self.free(is_against)[..] else {
            return None;
        };
        let is_for = |place, sense: Sense| {
            sense.is_whole
                && sense.whose == Some(Whose::For)
                && sense.is_score_of(Span::Full)
                && sample.holds(place, is_tally)
        };
        if !self.free(is_for).is_empty() {
            return None;
        }
        let given = self.named_club();
        let club_of = |place: usize| {
            let mut heading = fold(&club::with_words_parted(&sample.headings[place]));
            // The name may be joined to the word for goals.
            let mut words = given.iter().flat_map(|club| club.split(' '));
            if let Some(word) = words.find(|word| {
                word.len() > 3
                    && speaks_of_goals(&heading.replace(word, " "))
                    && heading.contains(word)
            }) {
                heading = heading.replace(word, &format!(" {word} "));
            }
            let (goals, name): (Vec<&str>, Vec<&str>) = heading
                .split_whitespace()
                .partition(|word| Sense::of(word).is_plainly(Column::Score));
            let name = Some(name.join(" ")).filter(|name| {
                goals.len() == 1 && !name.is_empty() && sample.holds(place, is_tally)
            })?;
            match &given {
                Some(given) => tidy(&name).filter(|_| given.contains(&name)),
                None => club::named_by(&name),
            }
        };
        let [place] = self
            .free(|place, sense| !sense.is_whole && !sense.is_other && club_of(place).is_some())[..]
        else {
            return None;
        };
        self.set_pair([Column::GoalsFor, Column::GoalsAgainst], [place, against]);
        club_of(place)
    }
}
