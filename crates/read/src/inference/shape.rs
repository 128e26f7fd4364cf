//! Which columns are the teams and the score, by their cells and where they stand, when no heading says.

use std::collections::BTreeSet;

use pressbox_core::model::Score;
use pressbox_core::names::teams;

use super::{GOALS, Inference, SIDES, TEAMS, is_date, is_score, is_tally, is_time_of_day};
use crate::club::{Ground, is_club_like, is_versus};
use crate::columns::{Column, RowKind, squeeze};
use crate::days;
use crate::headings::{Sense, Span, Whose};
use crate::survey::{Sample, is_name};
use crate::written::{Verdict, Written, goals, is_timed_score};

/// Fewer rows have no shape to go by.
const FEWEST_ROWS: usize = 3;
/// A side's goals in a match average less than this. Points, shots and shirt numbers do not.
const MEAN_GOALS_BELOW: usize = 6;
/// A club has played at home within so many.
const ROWS_TO_MEET_CLUB: usize = 10;
/// Each two are compared, so the work is bounded.
const MOST_NAME_COLUMNS: usize = 24;

impl Sample {
    pub(super) fn cell(&self, row: usize, place: usize) -> &str {
        self.rows[row].get(place).map_or("", |cell| cell.trim())
    }

    pub(super) fn distinct(&self, place: usize) -> BTreeSet<&str> {
        self.column(place).into_iter().collect()
    }

    /// Names of teams or people, and not letters, days or sentences.
    pub(super) fn has_names(&self, place: usize) -> bool {
        self.holds(place, |cell| {
            is_name(cell)
                && cell.len() > 1
                && cell.split(' ').count() < 8
                && !cell.contains("://")
                && Ground::named(cell).is_none()
                && !is_versus(cell)
                && !is_score(cell)
                && !is_time_of_day(cell)
                && !is_date(cell)
                && !days::is_bare_day(cell)
        })
    }

    /// Such as `AVO`.
    pub(super) fn has_codes(&self, place: usize) -> bool {
        self.holds(place, |cell| {
            (2..5).contains(&cell.len()) && cell.bytes().all(|byte| byte.is_ascii_uppercase())
        })
    }

    pub(crate) fn has_scores(&self, place: usize) -> bool {
        let cells = self.column(place);
        // `21-22` is a season, and `08-14` a day.
        let is_likely = |cell: &str| {
            let is_padded = cell.starts_with('0')
                && cell[1..].starts_with(char::is_numeric)
                && !cell.contains(':');
            let is_season = |[first, second]: Score| first > 9 && second == first + 1;
            is_score(cell)
                && !is_padded
                && !Written::read(cell)
                    .and_then(|written| written.score)
                    .is_some_and(is_season)
        };
        // No kick-off is at 2:01.
        let are_timed = self.holds(place, is_timed_score)
            && (cells.iter()).any(|cell| {
                !cell.trim_end_matches(":00").ends_with(['0', '5'])
                    && cell.trim_end_matches(":00").contains(':')
            });
        (are_timed || cells.iter().filter(|cell| is_likely(cell)).count() * 2 > cells.len())
            && self.holds(place, |cell| Written::read(cell).is_some())
    }

    /// Small numbers that do not count up or stand still, as a round's would.
    pub(super) fn has_goals(&self, place: usize) -> bool {
        if !self.holds(place, is_tally) {
            return false;
        }
        let cells = self.column(place).into_iter();
        let figures: Vec<usize> = cells
            .filter_map(|cell| Some(goals(cell)?.0.into()))
            .collect();
        let is_ordered = figures.is_sorted() || figures.iter().rev().is_sorted();
        figures.iter().sum::<usize>() < figures.len() * MEAN_GOALS_BELOW
            && figures.iter().any(|&goals| goals < 2)
            && (figures.len() < 7 || !is_ordered)
    }

    /// It has only the `-` between two cells, or an object whose fields have columns of their own.
    fn is_spacer(&self, place: usize) -> bool {
        let is_mark = |cell: &&str| {
            !cell.contains(char::is_alphanumeric) || cell.starts_with('{') || is_versus(cell)
        };
        place < self.headings.len() && self.column(place).iter().all(is_mark)
    }

    /// Whether no name comes twice, as in one round.
    pub(super) fn is_one_round(&self, [a, b]: [usize; 2]) -> bool {
        self.rows.len() > FEWEST_ROWS
            && self.distinct(a).union(&self.distinct(b)).count() == 2 * self.rows.len()
    }

    pub(super) fn has_clubs(&self, place: usize) -> bool {
        let names = self.distinct(place);
        names.iter().filter(|name| is_club_like(name)).count() * 3 >= names.len()
    }

    /// Whether each row has both or neither, and never the same twice.
    pub(super) fn are_opposed(&self, [a, b]: [usize; 2]) -> bool {
        let pairs = (0..self.rows.len()).map(|row| (self.cell(row, a), self.cell(row, b)));
        let odd = pairs.filter(|(a, b)| a.is_empty() != b.is_empty() || !a.is_empty() && a == b);
        odd.count() * 50 <= self.rows.len()
    }

    pub(crate) fn share_names(&self, pair: [usize; 2]) -> bool {
        let [a, b] = pair.map(|place| self.distinct(place));
        let shared = a.intersection(&b).count();
        shared > 1 && shared * 5 >= a.len().min(b.len())
            || shared == 1 && self.has_one_in_every_row(pair)
    }

    /// Whether one name is in most rows, and on both sides.
    fn has_main_team(&self, pair: [usize; 2]) -> bool {
        let [home, away] = pair.map(|place| self.column(place));
        let count = |names: &[&str], name| names.iter().filter(|&&other| other == name).count();
        home.iter().take(ROWS_TO_MEET_CLUB).any(|&name| {
            count(&away, name) > 0 && (count(&home, name) + count(&away, name)) * 4 > home.len() * 3
        })
    }

    fn has_one_in_every_row(&self, pair: [usize; 2]) -> bool {
        let row = |row| pair.map(|place| self.cell(row, place));
        row(0)
            .iter()
            .any(|name| (1..self.rows.len()).all(|other| row(other).contains(name)))
    }

    pub(super) fn scores(&self, place: usize) -> Vec<Option<Score>> {
        (0..self.rows.len())
            .map(|row| Written::read(self.cell(row, place))?.score)
            .collect()
    }

    pub(super) fn tallies(&self, pair: [usize; 2]) -> Vec<Option<Score>> {
        let tally = |row, place| Some(goals(self.cell(row, place))?.0);
        (0..self.rows.len())
            .map(|row| Some([tally(row, pair[0])?, tally(row, pair[1])?]))
            .collect()
    }
}

impl Sample {
    /// Whether a column follows from a score: its sum, its margin, or a code for who won, such as points.
    fn follows_from(&self, place: usize, pair: [usize; 2]) -> bool {
        let figures = (0..self.rows.len()).map(|row| Some(goals(self.cell(row, place))?.0));
        let rows = self.tallies(pair).into_iter().zip(figures);
        let rows: Vec<(Score, u8)> = rows.filter_map(|(score, own)| score.zip(own)).collect();
        let codes: BTreeSet<_> = rows.iter().map(|([a, b], own)| (a.cmp(b), own)).collect();
        let outcomes: BTreeSet<_> = codes.iter().map(|code| code.0).collect();
        let is_code = codes.len() == outcomes.len() && rows.len() >= codes.len() + FEWEST_ROWS;
        let is_sum = rows
            .iter()
            .all(|([a, b], own)| a.checked_add(*b) == Some(*own));
        let is_margin =
            rows.iter().all(|([a, b], own)| a.abs_diff(*b) == *own) && outcomes.len() > 2;
        outcomes.len() > 1 && (is_code || is_sum || is_margin)
    }

    /// The one pair from which the other pairs' columns all follow.
    pub(super) fn source_of(&self, pairs: &[[usize; 2]]) -> Option<[usize; 2]> {
        let mut sources = pairs.iter().copied().filter(|&pair| {
            let mut others = pairs.iter().flatten().filter(|place| !pair.contains(place));
            others.all(|&place| self.follows_from(place, pair))
        });
        sources.next().filter(|_| sources.next().is_none())
    }

    /// Whether two columns give three or two points for a win, and one each for a draw.
    pub(super) fn are_points(&self, pair: [usize; 2]) -> bool {
        let mut rows = self.tallies(pair).into_iter().flatten();
        rows.all(|points| matches!(points, [1, 1] | [2 | 3, 0] | [0, 2 | 3]))
    }
}

/// Which of two is the final score, if the other could be the one at half-time.
fn later([one, other]: [Vec<Option<Score>>; 2]) -> Option<usize> {
    let follows = |late: &[Option<Score>], early: &[Option<Score>]| {
        late.iter().zip(early).all(|pair| match pair {
            (Some(late), Some(early)) => late[0] >= early[0] && late[1] >= early[1],
            (late, early) => late.is_some() || early.is_none(),
        })
    };
    [follows(&one, &other), follows(&other, &one)]
        .iter()
        .position(|&follows| follows)
}

/// Whether the rows have names beside scores, whatever else they hold.
pub(crate) fn looks_like_results(sample: &Sample) -> bool {
    let places: Vec<usize> = (0..sample.headings.len())
        .filter(|&place| !sample.is_spacer(place))
        .collect();
    let names = places
        .iter()
        .filter(|&&place| sample.has_names(place))
        .count();
    let are_goals = |run: &[usize]| match *run {
        [a, b] => sample.has_goals(a) && sample.has_goals(b),
        [a, name, b] => sample.has_goals(a) && sample.has_goals(b) && sample.has_names(name),
        _ => false,
    };
    sample.rows.len() >= FEWEST_ROWS
        && (names > 0 && places.iter().any(|&place| sample.has_scores(place))
            || names > 1 && places.windows(2).chain(places.windows(3)).any(are_goals))
}

/// Whether a heading leaves it open that its column is this.
pub(super) fn may_be(sense: Sense, topic: Column) -> bool {
    !sense.is_other
        && !sense.is_id
        && sense.span.is_none()
        && sense.topic.is_none_or(|said| said == topic)
}

impl Inference<'_> {
    pub(super) fn find_teams_by_cells(&mut self) -> bool {
        if self.columns.row_kind() != RowKind::Report {
            return false;
        }
        let Some(pair) = self
            .winners_and_losers()
            .or_else(|| looks_like_results(self.sample).then(|| self.opposed_names())?)
            .or_else(|| self.named_side_and_other())
        else {
            return false;
        };
        self.set_unordered_teams(pair)
    }

    /// One heading that names its side is enough to place both.
    pub(super) fn set_unordered_teams(&mut self, mut pair: [usize; 2]) -> bool {
        let is = |place: usize, whose| {
            self.senses[place].is_whole && self.senses[place].whose == Some(whose)
        };
        let home = self.columns.place(Column::Home);
        let away = self.columns.place(Column::Away);
        let is_placed = |[first, second]: [usize; 2]| {
            home == Some(first)
                || away == Some(second)
                || is(first, Whose::Home)
                || is(second, Whose::Away)
        };
        if is_placed([pair[1], pair[0]]) {
            pair.reverse();
        } else if !is_placed(pair) {
            let reading = &mut self.columns.reading;
            reading.is_home_unknown = true;
            reading
                .notes
                .push("no heading says which team was at home; --map home=COLUMN does".into());
        }
        self.set_pair(TEAMS, pair)
    }

    /// Where headings give one team and the goals of both, the only other column of names is the other team.
    fn named_side_and_other(&self) -> Option<[usize; 2]> {
        let sample = self.sample;
        let pair: [usize; 2] = self.name_columns().try_into().ok()?;
        let has_goals = |whose| {
            self.senses.iter().enumerate().any(|(place, sense)| {
                sense.is_whole
                    && sense.whose == Some(whose)
                    && sense.is_score_of(Span::Full)
                    && sample.holds(place, is_tally)
            })
        };
        let is_side = |&place: &usize| {
            let sense = self.senses[place];
            sense.is_whole && matches!(sense.whose, Some(Whose::Home | Whose::Away))
        };
        let is_pair = pair.iter().any(is_side)
            && pair.iter().any(|&place| {
                self.senses[place].whose.is_none() && self.senses[place].topic.is_none()
            })
            && sample.are_opposed(pair);
        (is_pair && has_goals(Whose::Home) && has_goals(Whose::Away)).then_some(pair)
    }

    /// The winner's column goes on saying who won, which checks the score.
    fn winners_and_losers(&mut self) -> Option<[usize; 2]> {
        let first = |fits: &dyn Fn(Sense) -> bool| {
            (0..self.senses.len())
                .find(|&place| fits(self.senses[place]) && self.sample.has_names(place))
        };
        let winner = first(&|sense| sense.is_plainly(Column::Winner))?;
        let loser = first(&|sense| {
            sense.is_whole && sense.whose == Some(Whose::Beaten) && sense.may_be_team()
        })?;
        self.columns.set(Column::Winner, Some(winner));
        Some([winner, loser])
    }

    /// The columns of names that no heading gives another meaning.
    pub(super) fn name_columns(&self) -> Vec<usize> {
        let mut places = self.free(|_, sense| may_be(sense, Column::Team));
        places.extend(TEAMS.iter().filter_map(|&field| self.columns.place(field)));
        places.extend(self.columns.place(Column::Team));
        places.sort_unstable();
        places.dedup();
        places.retain(|&place| self.sample.has_names(place));
        places.truncate(MOST_NAME_COLUMNS);
        places
    }

    /// Two columns that draw on one pool of names, or else of clubs, and never agree in a row.
    pub(super) fn opposed_names(&mut self) -> Option<[usize; 2]> {
        let (sample, places) = (self.sample, self.name_columns());
        let all = places
            .iter()
            .enumerate()
            .flat_map(|(at, &b)| places[..at].iter().map(move |&a| [a, b]));
        let opposed: Vec<[usize; 2]> = all.filter(|&pair| sample.are_opposed(pair)).collect();
        let are_clubs = |pair: &[usize; 2]| pair.iter().all(|&place| sample.has_clubs(place));
        let is_figure = |place| sample.has_scores(place) || sample.has_goals(place);
        let are_near = |&[a, b]: &[usize; 2]| {
            (a + 1..b).all(|place| is_figure(place) || sample.is_spacer(place))
        };
        let mut pairs = opposed.clone();
        pairs.retain(|&pair| sample.share_names(pair));
        if pairs.is_empty() {
            // In one round no name comes twice. A ground may be named like a club, so they must also stand together.
            pairs = opposed;
            pairs.retain(|&[a, b]| {
                let is_parted = (a + 1..b).any(is_figure) && are_near(&[a, b]);
                are_near(&[a, b]) && sample.distinct(b).len() > 1 && are_clubs(&[a, b])
                    || is_parted && sample.is_one_round([a, b])
            });
        }
        if pairs.len() > 1 && pairs.iter().any(are_clubs) {
            pairs.retain(are_clubs);
        }
        // The host country is one of the teams too, and stands apart with the ground.
        if pairs.len() > 1 && pairs.iter().any(are_near) {
            pairs.retain(are_near);
        }
        if let [one, other, ..] = pairs[..] {
            let [one, other] = [one, other].map(|pair| sample.flags(TEAMS.into_iter().zip(pair)));
            self.columns.reading.question = Some(format!(
                "two pairs of columns could be the teams; choose with {one} or {other}"
            ));
            return None;
        }
        pairs.pop()
    }

    /// One name in every row is the club, if it reads like one, heads its own column or stands just before the opponent.
    pub(super) fn find_club_by_cells(&mut self) -> bool {
        let (sample, opponent) = (self.sample, self.columns.place(Column::Opponent));
        let mut places = self.name_columns();
        places.retain(|&place| {
            sample.distinct(place).len() == 1 && sample.column(place).len() >= FEWEST_ROWS
        });
        places.retain(|&place| {
            sample.has_clubs(place)
                || Some(place + 1) == opponent
                || squeeze(&sample.headings[place]) == squeeze(sample.cell(0, place))
        });
        self.find(Column::Team, |place, _| places == [place])
    }

    /// In a file that is a club's, the only names beside `H` and `A` are its opponents.
    pub(super) fn find_opponent_by_cells(&mut self) -> bool {
        let sample = self.sample;
        let in_name = self
            .options
            .club_in_name
            .as_deref()
            .filter(|club| is_club_like(club));
        let Some(club) = self
            .options
            .facts
            .get("club")
            .map(String::as_str)
            .or(in_name)
        else {
            return false;
        };
        let has_grounds = (0..self.senses.len()).any(|place| {
            sample.holds(place, |cell| Ground::named(cell).is_some())
                && sample.distinct(place).len() > 1
        });
        let mut places = self.name_columns();
        places.retain(|&place| sample.distinct(place).len() >= FEWEST_ROWS);
        let is_club = |name: &&str| teams::key(name) == teams::key(club);
        match places[..] {
            [place] if has_grounds && !sample.distinct(place).iter().any(is_club) => {
                self.doubt(Column::Team, |team| team == place);
                self.senses[place] = Sense::default();
                self.columns.set(Column::Opponent, Some(place));
                self.find_club();
                true
            }
            _ => false,
        }
    }

    /// Of two columns of scores, the final one is never behind the other.
    pub(super) fn choose_final_score(&mut self, places: [usize; 2]) {
        let last = later(places.map(|place| self.sample.scores(place)));
        self.columns.set(Column::Score, last.map(|at| places[at]));
        if last.is_none() {
            let [one, other] = places.map(|place| self.sample.flags([(Column::Score, place)]));
            self.columns.reading.question = Some(format!(
                "two columns could be the score; choose with {one} or {other}"
            ));
        }
    }

    /// Headings such as `home_total_goals` or `home_points`.
    pub(super) fn find_goals_at_last_resort(&mut self) {
        let sample = self.sample;
        let places = self.free(|place, sense| {
            sense.is_last_resort
                && sense.span.is_none()
                && matches!(sense.topic, None | Some(Column::Score | Column::Team))
                && sample.has_goals(place)
        });
        if let [pair] = self.pairs(&SIDES, &places)[..]
            && sample.rows.len() > FEWEST_ROWS
            && sample
                .tallies(pair)
                .iter()
                .flatten()
                .all(|score| score[0].max(score[1]) < 12)
            && !sample.are_points(pair)
        {
            self.set_pair(GOALS, pair);
        }
    }

    /// The only pair of small numbers under the sides' names and an unknown word, where other columns tell of play.
    pub(super) fn find_goals_of_sides(&mut self) {
        let sample = self.sample;
        let places = self.free(|place, sense| {
            (may_be(sense, Column::Score) || may_be(sense, Column::Team)) && sample.has_goals(place)
        });
        let tells_of_play = |sense: &Sense| {
            let topics = [
                Column::Status,
                Column::Played,
                Column::Winner,
                Column::Attendance,
            ];
            sense.is_whole
                && (sense.span.is_some()
                    || sense.topic.is_some_and(|topic| topics.contains(&topic)))
        };
        if let [pair] = self.pairs(&SIDES, &places)[..]
            && places.len() == 2
            && pair
                .iter()
                .any(|&place| sample.column(place).contains(&"0"))
            && self.senses.iter().any(tells_of_play)
            && sample
                .tallies(pair)
                .iter()
                .flatten()
                .any(|score| score.contains(&2))
            && !sample.are_points(pair)
        {
            self.set_pair(GOALS, pair);
        }
    }

    /// Two columns of small numbers between the teams, after them, or one beside each.
    pub(super) fn find_goals_by_cells(&mut self) {
        let sample = self.sample;
        let [Some(home), Some(away)] = TEAMS.map(|field| self.columns.place(field)) else {
            return;
        };
        let (left, right) = (home.min(away), home.max(away));
        // Where one team plays throughout, "for" is for that team, wherever it played.
        let is_clubs = |sense: Sense| {
            matches!(sense.whose, Some(Whose::For | Whose::Against))
                && sample.has_main_team([home, away])
        };
        let free = self.free(|place, sense| {
            (may_be(sense, Column::Score) || may_be(sense, Column::Team))
                && !is_clubs(sense)
                && sample.has_goals(place)
        });
        let run = |from: usize| {
            (from..)
                .filter(|&place| !sample.is_spacer(place))
                .skip_while(|&place| {
                    sample.holds(place, |cell| Verdict::named(cell, None).is_some())
                })
                .take_while(|place| free.contains(place))
                .collect::<Vec<_>>()
        };
        let between: Vec<usize> = free
            .iter()
            .copied()
            .filter(|place| (left..right).contains(place))
            .collect();
        let mut pairs = match (&between[..], &run(right + 1)[..]) {
            _ if sample.rows.len() < FEWEST_ROWS => return,
            (&[a, b], &[c, d]) => vec![[a, c], [b, d], [a, b]],
            (&[a, b], _) | (&[a], &[b]) | ([], &[a, b]) => vec![[a, b]],
            ([], &[a, b, c]) => vec![[a, b], [b, c]],
            ([], &[a, b, c, d, ..]) => vec![[a, b], [c, d]],
            _ => return,
        };
        if let Some(pair) = sample.source_of(&pairs) {
            pairs = vec![pair];
        }
        if let [one, other] = pairs[..]
            && one[1] != other[0]
            && let Some(last) = later([one, other].map(|pair| sample.tallies(pair)))
        {
            pairs = vec![pairs[last]];
        }
        if home > away {
            pairs.iter_mut().for_each(|pair| pair.reverse());
        }
        self.set_pair(GOALS, pairs[0]);
        if pairs.len() > 1 {
            let flags: Vec<String> = pairs
                .iter()
                .map(|&pair| sample.flags(GOALS.into_iter().zip(pair)))
                .collect();
            self.columns.reading.question = Some(format!(
                "several pairs of columns could be the score; choose with {}",
                flags.join(" or ")
            ));
        }
    }
}
