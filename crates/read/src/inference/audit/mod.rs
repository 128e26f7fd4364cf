//! Holds the matches that a table would give against the columns that were not read.
//!
//! Inference takes the first reading that fits. Whatever led it astray, a wrong reading leaves traces, and each check
//! here looks for one. A check is skipped if `--map` names its field.

mod events;

use std::collections::{BTreeMap, BTreeSet};

use pressbox_core::model::{DateOrder, Fixture, Keyword, Score, Side, Status};

use super::shape::may_be;
use super::{FOR_AND_AGAINST, GOALS, SIDES, TEAMS, is_date, is_of_the_record, is_tally, pairs};
use crate::ReadOptions;
use crate::cells::Cells;
use crate::club::Ground;
use crate::columns::{Column, Columns, RowKind, squeeze};
use crate::headings::{Sense, Span, Whose, senses, speaks_of_goals};
use crate::kinds::kind_named;
use crate::survey::Sample;
use crate::written::{Verdict, Written, is_timed_score};

/// Fewer rows may agree by chance.
const FEWEST_ROWS: usize = 3;
const FEWEST_FOR_PATTERN: usize = 6;
const SCORE_FIELDS: &[Column] = &[
    Column::Score,
    Column::ClubScore,
    Column::WinnerScore,
    Column::HomeScore,
    Column::GoalsFor,
];

type Check<'a> = (&'static [Column], fn(&Audit<'a>) -> Option<String>);

struct Audit<'a> {
    sample: &'a Sample,
    columns: &'a Columns,
    senses: Vec<Sense>,
    unused: Vec<usize>,
    /// Each with its row.
    matches: Vec<(usize, Fixture)>,
}

/// Why the table cannot be trusted as it would be read.
pub(crate) fn audit(sample: &Sample, columns: &Columns, options: &ReadOptions) -> Option<String> {
    let checks: &[Check] = match columns.row_kind() {
        _ if !columns.reading.is_checked => return None,
        RowKind::Event => &[
            (
                &[Column::Home, Column::Fixture, Column::Team],
                Audit::teams_of_no_match,
            ),
            (SCORE_FIELDS, Audit::missing_goals),
            (&[Column::Kind, Column::Outcome], Audit::misses_among_goals),
            (&[Column::Scorer], Audit::counts_of_goals),
        ],
        RowKind::Report if columns.reading.is_fixtures => &[
            (&TEAMS, Audit::team_on_both_sides),
            (&TEAMS, Audit::better_teams),
            (&TEAMS, Audit::unread_grounds),
            (SCORE_FIELDS, Audit::lost_scores),
            (SCORE_FIELDS, Audit::unread_events),
            (SCORE_FIELDS, Audit::better_goals),
            (SCORE_FIELDS, Audit::below_half_time),
            (SCORE_FIELDS, Audit::coded_scores),
            (SCORE_FIELDS, Audit::kick_off_among_scores),
            (SCORE_FIELDS, Audit::away_side_first),
            (SCORE_FIELDS, Audit::other_winners),
            (SCORE_FIELDS, Audit::rival_scores),
            (&[Column::Played, Column::Status], Audit::placeholders),
            (&[Column::Date], Audit::unread_dates),
        ],
        _ => return None,
    };
    let is_given = |field: &Column| {
        options.map.contains_key(field.word()) || options.facts.contains_key(field.word())
    };
    let audit = Audit::of(sample, columns);
    (checks.iter())
        .filter(|(fields, _)| !fields.iter().any(is_given))
        .find_map(|(_, check)| check(&audit))
}

impl<'a> Audit<'a> {
    fn of(sample: &'a Sample, columns: &'a Columns) -> Audit<'a> {
        let read = |cells: &Cells| Some(cells.report(Some(DateOrder::DayFirst)).ok());
        let rows = sample.each(columns, read).into_iter().enumerate();
        let mut matches: Vec<_> = rows
            .filter_map(|(row, report)| Some((row, report?.fixture)))
            .collect();
        matches.retain(|(_, fixture)| fixture.teams.iter().all(Option::is_some));
        Audit {
            sample,
            columns,
            senses: senses(&sample.headings),
            unused: columns.unused(),
            matches,
        }
    }

    fn heading(&self, place: usize) -> &str {
        &self.sample.headings[place]
    }

    fn unused(&self, fits: impl Fn(usize, Sense) -> bool) -> Vec<usize> {
        let places = self.unused.iter().copied();
        places.filter(|&at| fits(at, self.senses[at])).collect()
    }

    /// The rows that count as played, with their scores.
    fn results(&self) -> impl Iterator<Item = (usize, Score)> {
        (self.matches.iter())
            .filter(|(_, fixture)| fixture.status.is_none_or(|is| is == Status::Finished))
            .filter_map(|(row, fixture)| Some((*row, fixture.score?)))
    }

    fn sided(&self, places: &[usize]) -> Vec<[usize; 2]> {
        let sides = [&SIDES[..], &FOR_AND_AGAINST].concat();
        pairs(&self.senses, &sides, places)
    }

    fn team_on_both_sides(&self) -> Option<String> {
        let mut alone = (self.matches.iter())
            .filter(|(_, fixture)| fixture.score.is_some() && fixture.teams[0] == fixture.teams[1]);
        let (_, first) = alone.next()?;
        (alone.count() * 8 > self.matches.len())
            .then(|| format!("many rows have one team on both sides, as in {first}"))
    }

    /// The columns taken for the teams share no names, and two others do.
    fn better_teams(&self) -> Option<String> {
        let sample = self.sample;
        let taken = [
            self.columns.place(Column::Home)?,
            self.columns.place(Column::Away)?,
        ];
        if taken[0] == taken[1]
            || sample.rows.len() < FEWEST_FOR_PATTERN
            || sample.is_one_round(taken)
            || !sample
                .distinct(taken[0])
                .is_disjoint(&sample.distinct(taken[1]))
        {
            return None;
        }
        let names = self.unused(|at, sense| {
            !sense.is_id
                && sense.topic.is_none_or(|topic| topic == Column::Team)
                && sample.has_names(at)
        });
        let halves = names
            .iter()
            .flat_map(|&at| [[at, taken[1]], [taken[0], at]]);
        let neighbours = names.windows(2).map(|two| [two[0], two[1]]);
        let of_clubs = (self.sided(&names).into_iter().chain(neighbours))
            .filter(|pair| pair.iter().all(|&at| sample.has_clubs(at)));
        let are_clubs = taken.iter().all(|&at| sample.has_clubs(at));
        let pair = (halves.chain(of_clubs.filter(|_| !are_clubs)))
            .find(|&pair| sample.are_opposed(pair) && sample.share_names(pair))?;
        let [one, other] = [taken, pair].map(|pair| sample.flags(TEAMS.into_iter().zip(pair)));
        Some(format!(
            "two pairs of columns could be the teams; choose with {one} or {other}"
        ))
    }

    /// "Team 1" is not always at home if another column says where it played.
    fn unread_grounds(&self) -> Option<String> {
        let first = *self.columns.sources(Column::Home).first()?;
        let is_numbered =
            self.heading(first).contains('1') || self.senses[first].whose == Some(Whose::A);
        let is_ground = |&place: &usize| {
            let is_said = self.senses[place].topic == Some(Column::Venue)
                || ["ha", "homeaway", "where"].contains(&&*squeeze(self.heading(place)));
            let is_away = |cell: &&str| Ground::named(cell) == Some(Ground::Of(Side::Away));
            is_said
                && self
                    .sample
                    .holds(place, |cell| Ground::named(cell).is_some())
                && self.sample.column(place).iter().any(is_away)
        };
        let place = (0..self.senses.len()).find(is_ground)?;
        (is_numbered && !self.columns.reading.is_home_unknown).then(|| {
            format!(
                "`{}` says that `{}` was not always at home; head the teams `team` and `opponent`, and their goals `for` and `against`",
                self.heading(place),
                self.heading(first)
            )
        })
    }

    /// Most matches have no score, and their rows have figures that could be one.
    fn lost_scores(&self) -> Option<String> {
        let sample = self.sample;
        if self.results().count() == self.matches.len() {
            return None;
        }
        let is_lost = |scores: Vec<Option<Score>>| {
            let lost = self.matches.iter().filter(|(row, fixture)| {
                fixture.score.is_none()
                    && !fixture.has_shootout()
                    && scores[*row].is_some_and(|score| score != [0, 0])
            });
            // A column that is filled only where the score is not goes on from it.
            let (lost, is_apart) = (
                lost.count(),
                self.results().all(|(row, _)| scores[row].is_none()),
            );
            lost * 3 > self.matches.len() || lost > 0 && is_apart
        };
        let is_bare = !self.columns.has_scores() && !self.columns.reading.is_goal_log;
        // With no score at all, a heading such as `p1` may only seem to be of something else.
        let is_open = |sense: Sense| {
            may_be(sense, Column::Score)
                || may_be(sense, Column::Team)
                || is_bare && !sense.is_other && !sense.is_id && sense.topic.is_none()
        };
        let written = self.unused(|at, sense| is_open(sense) && sample.has_scores(at));
        let tallies = self.unused(|at, sense| is_open(sense) && sample.has_goals(at));
        let neighbours = tallies.windows(2).map(|two| [two[0], two[1]]);
        let in_one = || {
            let place = written.into_iter().find(|&at| is_lost(sample.scores(at)))?;
            Some(sample.flags([(Column::Score, place)]))
        };
        let flags = (self.sided(&tallies).into_iter())
            .chain(neighbours.filter(|[a, b]| is_bare && a + 1 == *b))
            .find(|&pair| is_lost(sample.tallies(pair)))
            .map(|pair| sample.flags(GOALS.into_iter().zip(pair)))
            .or_else(in_one)?;
        Some(format!(
            "many matches would have no score, though their rows have figures like one; pass {flags} if those are the score, or --map score= if not"
        ))
    }

    /// Rows with no score, and with goals or cards by name, are not matches.
    fn unread_events(&self) -> Option<String> {
        let is_kind = |cell: &str| {
            cell.len() > 2 && kind_named(cell).is_some_and(|kind| kind.is_goal() || kind.is_card())
        };
        let is_of_events = |place, sense: Sense| {
            self.sample.holds(place, is_kind)
                || sense.topic == Some(Column::Scorer)
                    && sense.whose.is_none()
                    && self.sample.has_names(place)
        };
        if self.results().next().is_some() || self.columns.reading.is_goal_log {
            return None;
        }
        Some(format!(
            "no row gives a score, and by `{}` they may be events and not matches",
            self.heading(*self.unused(is_of_events).first()?)
        ))
    }

    /// The columns of the score, unless a heading calls them that.
    fn unvouched_goals(&self, is_vouched: impl Fn(usize) -> bool) -> Option<[usize; 2]> {
        let [home, away] = GOALS.map(|field| self.columns.sources(field).first().copied());
        Some([home?, away?]).filter(|pair| !pair.iter().any(|&place| is_vouched(place)))
    }

    fn better_goals(&self) -> Option<String> {
        let sample = self.sample;
        let taken = self.unvouched_goals(|place| {
            let sense = self.senses[place];
            sense.topic == Some(Column::Score) || sense.span.is_some()
        })?;
        let said = self.unused(|at, sense| {
            may_be(sense, Column::Score)
                && speaks_of_goals(self.heading(at))
                && sample.has_goals(at)
        });
        let pair = (self.sided(&said).into_iter())
            .find(|&pair| sample.tallies(pair) != sample.tallies(taken))?;
        let [one, other] = [taken, pair].map(|pair| sample.flags(GOALS.into_iter().zip(pair)));
        Some(format!(
            "two pairs of columns could be the score; choose with {one} or {other}"
        ))
    }

    /// Figures that no heading calls goals are not the final score if half-time's are higher.
    fn below_half_time(&self) -> Option<String> {
        let taken = self.unvouched_goals(|place| {
            let sense = self.senses[place];
            sense.is_whole && (sense.topic == Some(Column::Score) || sense.span.is_some())
        })?;
        let is_half =
            |&at: &usize| self.senses[at].is_whole && self.senses[at].is_score_of(Span::Half);
        let halves: Vec<usize> = (0..self.senses.len()).filter(is_half).collect();
        let rows = self
            .sample
            .tallies(*self.sided(&halves).first()?)
            .into_iter();
        let below = (rows.zip(self.sample.tallies(taken)))
            .filter_map(|(half, full)| half.zip(full))
            .filter(|(half, full)| half[0] > full[0] || half[1] > full[1])
            .count();
        (below > 1 && below * 10 > self.matches.len()).then(|| {
            format!(
                "`{}` is often below the half-time score; pass {} if it is the final one",
                self.heading(taken[0]),
                self.sample.flags(GOALS.into_iter().zip(taken))
            )
        })
    }

    /// Figures that only ever say who won are points or flags.
    fn coded_scores(&self) -> Option<String> {
        let taken = self.unvouched_goals(|place| speaks_of_goals(self.heading(place)))?;
        let scores: BTreeSet<Score> = self.results().map(|(_, score)| score).collect();
        let is_code = scores.iter().any(|&[home, away]| {
            let codes = [[home, 0], [0, home], [0, 0], [1, 1]];
            away == 0
                && (1..=3).contains(&home)
                && scores.contains(&[0, home])
                && scores.iter().all(|score| codes.contains(score))
        });
        (is_code && scores.len() <= 3 && self.results().count() > FEWEST_FOR_PATTERN).then(|| {
            format!(
                "its figures only say who won, so they may be points; pass {} if they are goals",
                self.sample.flags(GOALS.into_iter().zip(taken))
            )
        })
    }

    /// Among scores like `2-1`, `3:00` is a kick-off.
    fn kick_off_among_scores(&self) -> Option<String> {
        let place = (Column::SCORES.iter()).find_map(|&field| self.columns.place(field))?;
        let cells = self.sample.column(place);
        let time = cells.iter().find(|cell| is_timed_score(cell))?;
        let has_dashes = cells.iter().filter(|cell| !cell.contains(':')).count() * 2 > cells.len();
        (has_dashes && Written::read(time)?.score.is_some()).then(|| {
            format!(
                "`{time}` among its scores may be a kick-off; empty it, or write it like the rest"
            )
        })
    }

    /// Where the away side is given first, so may its goals be. Keys in the order of the alphabet show nothing.
    fn away_side_first(&self) -> Option<String> {
        let [away, score, home] =
            [Column::Away, Column::Score, Column::Home].map(|field| self.columns.place(field));
        let is_confirmed = [Column::Result, Column::Winner, Column::HomeScore]
            .iter()
            .any(|&field| self.columns.has(field));
        let place = score.filter(|&place| place < self.columns.width)?;
        let (away, home, headings) = (away?, home?, &self.sample.headings);
        let is_first = away + 1 == place && place + 1 == home
            || away + 1 == home && !(headings.len() > 3 && headings.is_sorted());
        (is_first && !is_confirmed).then(|| {
            format!(
                "the away side is given first, so its goals may come first in `{}`; pass {} if the home side's do",
                self.heading(place),
                self.sample.flags([(Column::Score, place)])
            )
        })
    }

    /// Who won by a cell such as `H`, `2` or a team's name.
    fn winner_in(&self, place: usize) -> impl Fn(usize, &Fixture) -> Option<Side> {
        let is_pools = self
            .sample
            .holds(place, |cell| ["1", "X", "x", "2"].contains(&cell))
            && !self.sample.holds(place, is_tally);
        move |row, fixture| match self.sample.cell(row, place) {
            "1" if is_pools => Some(Side::Home),
            "2" if is_pools => Some(Side::Away),
            cell => (Verdict::named(cell, None).and_then(Verdict::winner)).or_else(|| {
                Side::BOTH
                    .into_iter()
                    .find(|&side| fixture.team(side) == cell)
            }),
        }
    }

    fn is_contradicted(&self, winner: impl Fn(usize, &Fixture) -> Option<Side>) -> bool {
        let agree = self.matches.iter().filter_map(|(row, fixture)| {
            Some(Verdict::of(fixture.score?).winner()? == winner(*row, fixture)?)
        });
        let agree: Vec<bool> = agree.collect();
        let against = agree.iter().filter(|&&agrees| !agrees).count();
        against >= FEWEST_ROWS && against * 3 > agree.len()
    }

    /// An unread result, winner or pair of points often names the side that lost.
    fn other_winners(&self) -> Option<String> {
        let sample = self.sample;
        let said = self.unused(|at, sense| {
            matches!(sense.topic, Some(Column::Score | Column::Winner))
                // Beside a "B", an "A" is not the away side.
                && !sample.column(at).contains(&"B")
                && !sense.is_other
                && !sense.is_id
                && sense.whose.is_none()
                && sense.span.is_none_or(|span| span == Span::Full)
                && (sense.is_whole || sense.topic == Some(Column::Winner))
        });
        let points = self.unused(|at, sense| sense.is_last_resort && sample.holds(at, is_tally));
        let by_points = || {
            let mut pairs = pairs(&self.senses, &SIDES, &points).into_iter();
            let pair = pairs.find(|&pair| {
                let points = sample.tallies(pair);
                sample.are_points(pair)
                    && self.is_contradicted(|row, _| Verdict::of(points[row]?).winner())
            });
            Some(pair?[0])
        };
        let place = (said.into_iter())
            .find(|&place| self.is_contradicted(self.winner_in(place)))
            .or_else(by_points)?;
        Some(format!(
            "`{}` often gives the match to the side that the score has losing",
            self.heading(place)
        ))
    }

    /// Many scores for one match are guesses, or the score as it stood.
    fn rival_scores(&self) -> Option<String> {
        let mut scores: BTreeMap<_, BTreeSet<Score>> = BTreeMap::new();
        for (_, fixture) in &self.matches {
            if let Some((date, score)) = fixture.date.zip(fixture.score) {
                let key = (date, &fixture.teams, &fixture.competition, &fixture.stage);
                scores.entry(key).or_default().insert(score);
            }
        }
        let others: usize = scores.values().map(|scores| scores.len() - 1).sum();
        let ((date, [home, away], ..), _) = scores.iter().find(|(_, scores)| scores.len() > 1)?;
        let [home, away] = [home, away].map(|team| team.as_deref().unwrap_or_default());
        (others >= FEWEST_ROWS && others * 4 > self.matches.len()).then(|| {
            format!("many matches have several scores, such as {home} v {away} on {date}, so its rows may be guesses or goals")
        })
    }

    /// A column has one value wherever there are goals, and another in several rows of 0-0.
    fn placeholders(&self) -> Option<String> {
        let (goalless, scored): (Vec<_>, Vec<_>) =
            self.results().partition(|(_, score)| *score == [0, 0]);
        let marks_them = |place: usize, sense: Sense| {
            let cell = |(row, _): &(usize, Score)| self.sample.cell(*row, place);
            let usual = cell(&scored[0]);
            let apart = goalless.iter().filter(|row| cell(row) != usual).count();
            // If every 0-0 has it, the column may follow from the score.
            let fewest = FEWEST_ROWS - usize::from(apart < goalless.len());
            !speaks_of_goals(self.heading(place))
                && sense.topic != Some(Column::Score)
                && apart >= fewest
                && scored.iter().all(|row| cell(row) == usual)
        };
        if scored.len() < FEWEST_ROWS {
            return None;
        }
        let place = *self.unused(marks_them).first()?;
        Some(format!(
            "`{}` sets some results of 0-0 apart, so they may not have been played; empty their scores, or pass --map played= if they were",
            self.heading(place)
        ))
    }

    fn unread_dates(&self) -> Option<String> {
        let sample = self.sample;
        let has_days = |place, sense: Sense| {
            !sense.is_id
                && !is_of_the_record(self.heading(place))
                && sample.holds(place, |cell| is_date(cell) && cell.parse::<f64>().is_err())
                && sample.distinct(place).len() >= FEWEST_ROWS
        };
        let is_undated = |(_, fixture): &(usize, Fixture)| fixture.date.is_none();
        if self.matches.is_empty() || !self.matches.iter().all(is_undated) {
            return None;
        }
        let place = *self.unused(has_days).first()?;
        Some(format!(
            "its matches would have no date, though `{}` holds dates; pass {} if they are the matches', or --map date= if not",
            self.heading(place),
            sample.flags([(Column::Date, place)])
        ))
    }
}
