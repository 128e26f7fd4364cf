//! Columns whose cells each hold several fields.

use std::collections::BTreeSet;

use pressbox_core::names::tidy;

use super::{GOALS, Inference, TEAMS, is_date};
use crate::cells::{minute, whole_number};
use crate::club::{Ground, is_club_like};
use crate::columns::{Column, RowKind};
use crate::headings::speaks_of_goals;
use crate::pieces::{Piece, name_and_figure};
use crate::remarks::Remark;
use crate::results;
use crate::survey::{Sample, is_name};

const MARKS: [char; 4] = ['_', '/', ':', '|'];
const MOST_PIECES: usize = 5;

impl Sample {
    fn pieces(&self, place: usize, piece: Piece) -> Vec<&str> {
        let cells = self.column(place).into_iter();
        cells.map(|cell| piece.of(cell)).collect()
    }

    /// The first of two pieces that stand together and are teams, where every cell has as many.
    fn first_team(&self, place: usize, mark: char) -> Option<usize> {
        let cells = self.column(place);
        let marks = cells.first()?.matches(mark).count();
        let is_regular = |cell: &&str| cell.matches(mark).count() == marks && !cell.contains("://");
        if marks >= MOST_PIECES || !cells.iter().all(is_regular) {
            return None;
        }
        let mut fitting = (0..marks).filter(|&at| {
            let [home, away] =
                [at, at + 1].map(|at| self.pieces(place, Piece::Parted { mark, at }));
            let are_opposed =
                (home.iter().zip(&away)).all(|(a, b)| a != b && is_name(a) && is_name(b));
            let [home, away] = [home, away].map(BTreeSet::from_iter);
            let are_clubs = |names: &BTreeSet<&str>| {
                names.len() > 2
                    && names.iter().filter(|name| is_club_like(name)).count() * 2 > names.len()
            };
            are_opposed
                && (home.intersection(&away).count() > 1 || are_clubs(&home) && are_clubs(&away))
        });
        fitting.next().filter(|_| fitting.next().is_none())
    }
}

impl Inference<'_> {
    /// `Avon_Brent`, perhaps with the date.
    pub(super) fn find_teams_in_key(&mut self) -> bool {
        let sample = self.sample;
        let places = self.free(|_, sense| sense.may_be_team() && !sense.is_other);
        let mut keys = places.iter().flat_map(|&place| {
            (MARKS.into_iter())
                .filter_map(move |mark| Some((place, mark, sample.first_team(place, mark)?)))
        });
        let Some((place, mark, first)) = keys.next() else {
            return false;
        };
        for (field, at) in TEAMS.into_iter().zip(first..) {
            self.columns
                .set_piece(field, place, Piece::Parted { mark, at });
        }
        let mut pieces = (0..MOST_PIECES).map(|at| Piece::Parted { mark, at });
        let is_dated = |cell: &str| cell.len() > 5 && is_date(cell);
        let day = pieces.find(|&piece| sample.pieces(place, piece).into_iter().all(is_dated));
        if let Some(day) = day.filter(|_| self.columns.is_open(Column::Date)) {
            self.columns.set_piece(Column::Date, place, day);
        }
        self.columns.reading.question = None;
        self.columns.names_teams()
    }

    /// `Avon 2` beside `Brent (1)`. A place in the league is never 0.
    pub(super) fn find_goals_in_names(&mut self) {
        let sample = self.sample;
        let [Some(home), Some(away)] = TEAMS.map(|field| self.columns.place(field)) else {
            return;
        };
        let figures = [home, away]
            .map(|place| sample.pieces(place, Piece::Figure))
            .concat();
        let goals: Option<Vec<u32>> = figures.into_iter().map(whole_number).collect();
        let fits = |goals: Vec<u32>| {
            goals.len() > 4 && goals.contains(&0) && goals.iter().all(|&goals| goals < 15)
        };
        if self.columns.has_scores() || !goals.is_some_and(fits) {
            return;
        }
        for (side, place) in [home, away].into_iter().enumerate() {
            self.columns.set_piece(TEAMS[side], place, Piece::Name);
            self.columns.set_piece(GOALS[side], place, Piece::Figure);
        }
    }

    /// `Avon 2-1 Brent`, beside columns that name the same teams in that order.
    pub(super) fn find_score_in_fixture(&mut self) {
        let sample = self.sample;
        let [Some(home), Some(away)] = TEAMS.map(|field| self.columns.place(field)) else {
            return;
        };
        let fits = |row, place| {
            let teams = [home, away].map(|side| tidy(sample.cell(row, side)));
            results::fixture(sample.cell(row, place))
                .is_some_and(|named| named.score.is_some() && named.teams == teams)
        };
        if !self.columns.has_scores() {
            self.find(Column::Fixture, |place, sense| {
                !sense.is_other
                    && !sample.rows.is_empty()
                    && (0..sample.rows.len()).all(|row| fits(row, place))
            });
        }
    }

    /// `Al Low 34'`, in a table of goals.
    pub(super) fn find_timed_scorers(&mut self) {
        let sample = self.sample;
        let has = |column| self.columns.has(column);
        if has(Column::Text)
            || has(Column::Minute)
            || has(Column::Kind)
            || self.has_figures_of_goals()
        {
            return;
        }
        let is_timed = |cell: &str| {
            name_and_figure(cell).is_some_and(|(name, figure)| {
                is_name(name)
                    && !name.contains(char::is_numeric)
                    && minute(Remark::split_minute(figure).0).is_some()
            })
        };
        let is_late = |figure: &str| minute(figure).is_some_and(|clock| clock.minute > 45);
        let place = (0..self.senses.len()).find(|&place| {
            self.senses[place].whose.is_none()
                && self.senses[place].topic != Some(Column::Scorers)
                && speaks_of_goals(&sample.headings[place])
                && sample.holds(place, is_timed)
                && sample.pieces(place, Piece::Figure).into_iter().any(is_late)
        });
        if let Some(place) = place {
            self.columns.set_piece(Column::Scorer, place, Piece::Name);
            self.columns.set_piece(Column::Minute, place, Piece::Figure);
        }
    }

    /// `h_goal1` and `a_goal1`, which is what melting a table's columns into rows leaves.
    pub(super) fn find_side_in_label(&mut self) {
        let (sample, piece) = (self.sample, Piece::Parted { mark: '_', at: 0 });
        let is_placed = self.columns.has(Column::Team) || self.columns.has(Column::Side);
        if self.columns.row_kind() != RowKind::Event || is_placed {
            return;
        }
        let is_label = |cell: &str| cell.contains('_') && Ground::named(piece.of(cell)).is_some();
        if let [place] = self.free(|place, _| sample.holds(place, is_label))[..] {
            self.columns.set_piece(Column::Side, place, piece);
        }
    }
}
