//! Which columns give the result, and whose goals come first in them.

use super::{FOR_AND_AGAINST, GOALS, Inference, SIDES, is_score, is_tally};
use crate::cells::{Cells, truth};
use crate::columns::{Column, Columns};
use crate::headings::{Sense, Span, Whose};
use crate::omissions::Omission;
use crate::outcome::{ExtraTime, Note};
use crate::results;
use crate::survey::{Sample, is_name};
use crate::written::{Verdict, Written, is_timed_score};
use pressbox_core::model::{DateOrder, Keyword, Kind, Listing, Score, Side};
use pressbox_core::names::teams;
use std::collections::BTreeMap;

/// Fewer may agree with any figures by chance.
const FEWEST_VERDICTS: usize = 5;

/// One number in every row counts the penalties of play.
fn counts_penalties(sample: &Sample, place: usize) -> bool {
    let cells = sample.column(place);
    cells.len() == sample.rows.len()
        && cells.len() > 2
        && cells.iter().all(|cell| cell.len() == 1 && is_tally(cell))
        && cells.iter().any(|cell| truth(cell).is_none())
}

impl Inference<'_> {
    pub(super) fn find_result(&mut self) {
        let sample = self.sample;
        let is_verdict = |cell: &str| Verdict::named(cell, Some(Side::Home)).is_some();
        self.doubt(Column::Score, |place| {
            sample.holds(place, |cell| {
                is_verdict(cell) || is_tally(cell) || cell.starts_with('{')
            })
        });
        for field in GOALS {
            self.doubt(field, |place| {
                sample.holds(place, |cell| cell.starts_with('{'))
            });
        }
        self.doubt(Column::Shootout, |place| counts_penalties(sample, place));
        self.find_lettered_result();
        self.find_score();
        self.find(Column::Result, |place, sense| {
            sense.is_whole
                && sense.whose.is_none()
                && sense.is_score_of(Span::Full)
                && sample.holds(place, is_verdict)
        });
        self.find(Column::Winner, |_, sense| {
            sense.is_whole
                && !sense.is_id
                && (sense.whose, sense.span, sense.topic) == (None, None, Some(Column::Winner))
        });
        // Beside a "B", an "A" is not the away side.
        self.doubt(Column::Winner, |place| sample.column(place).contains(&"B"));
        self.find(Column::ShootoutWinner, |_, sense| {
            sense.is_whole && (sense.span, sense.topic) == (Some(Span::Kicks), Some(Column::Winner))
        });
        self.find_goals_by_verdict();
        self.find_points();
        self.find_whether_played();
        let tells_ending = |place| {
            sample
                .column(place)
                .iter()
                .any(|cell| Note::read(cell) != Note::default())
        };
        let is_by_cells = self.columns.reading.is_home_unknown;
        let _ = self.find(Column::Ending, |place, sense| {
            !sense.is_other
                && sense.span.is_none()
                && sense.topic.map_or(is_by_cells, |topic| {
                    matches!(topic, Column::Ending | Column::Score)
                })
                && tells_ending(place)
        }) || self.find(Column::Ending, |_, sense| sense.is_plainly(Column::Ending));
        let is_list = |place, sense: Sense| {
            sense.is_whole
                && sense.span.is_none()
                && matches!(sense.topic, Some(Column::Scorers | Column::Scorer))
                && sample.may_hold(place, |cell| {
                    cell.contains(char::is_alphabetic) && !cell.starts_with(['[', '{'])
                })
        };
        self.find_pair([Column::HomeScorers, Column::AwayScorers], &SIDES, is_list);
        if self.columns.has(Column::Opponent) {
            self.find(Column::Scorers, |place, sense| {
                matches!(sense.whose, None | Some(Whose::For)) && is_list(place, sense)
            });
        }
        self.settle_order_of_score();
        self.find_other_spans();
        self.settle_extra_time();
        self.doubt_half_time();
        self.note_unread_endings();
    }

    fn find_score(&mut self) {
        let sample = self.sample;
        let fields = Column::SCORES
            .into_iter()
            .chain(GOALS)
            .chain([Column::GoalsFor, Column::GoalsAgainst]);
        let is_mapped = |field: &Column| {
            self.options
                .map
                .get(field.word())
                .is_some_and(|name| !name.is_empty())
        };
        if fields.clone().any(|field| is_mapped(&field)) {
            return fields.for_each(|field| self.columns.set(field, None));
        }
        let has_scores = |place| {
            let cells = sample.column(place);
            (cells.is_empty()
                || cells.iter().any(|cell| is_score(cell))
                || sample.holds(place, is_timed_score))
                && sample.may_hold(place, |cell| Written::read(cell).is_some())
        };
        for span in [Span::Full, Span::Ninety] {
            let is_goals = |place, sense: Sense| {
                sense.is_whole && sense.is_score_of(span) && sample.may_hold(place, is_tally)
            };
            self.find_pair(GOALS, &SIDES, is_goals);
            self.find(Column::Score, |place, sense| {
                sense.is_whole
                    && sense.whose.is_none()
                    && sense.is_score_of(span)
                    && has_scores(place)
            });
            if self.columns.has(Column::Opponent) || self.columns.reading.club.is_some() {
                let is_bare = |place, sense: Sense| {
                    sense.is_whole
                        && !sense.is_id
                        && (sense.topic, sense.span) == (None, None)
                        && sample.holds(place, is_tally)
                };
                self.find_pair(
                    [Column::GoalsFor, Column::GoalsAgainst],
                    &FOR_AND_AGAINST,
                    |place, sense| is_goals(place, sense) || is_bare(place, sense),
                );
                if !self.columns.has(Column::Score) {
                    self.find(Column::ClubScore, |place, sense| {
                        sense.is_plainly(Column::ClubScore) && has_scores(place)
                    });
                }
            }
            if self.columns.has_scores()
                || self.find_goals_of_log()
                || self.find_goals_of_winner()
                || self.find_twins(GOALS, is_goals)
            {
                return;
            }
        }
        // With no heading for the score, one column of scores is it, or else figures under "home" and "away".
        let is_unsaid = |sense: Sense| {
            !sense.is_other
                && !sense.is_id
                && sense.span.is_none()
                && matches!(sense.topic, None | Some(Column::Score))
        };
        let ends_in_score = |place: usize, sense: Sense| {
            let key = sample.headings[place]
                .rsplit('.')
                .next()
                .unwrap_or_default();
            sense.topic == Some(Column::Status) && Sense::of(key).is_plainly(Column::Score)
        };
        match self.free(|place, sense| {
            (is_unsaid(sense) || ends_in_score(place, sense)) && sample.has_scores(place)
        })[..]
        {
            [place] => self.columns.set(Column::Score, Some(place)),
            [one, other] => self.choose_final_score([one, other]),
            _ => {
                let is_goals = |place| {
                    sample.holds(place, is_tally)
                        && sample.column(place).contains(&"0")
                        && !sample.holds(place, |cell| truth(cell).is_some())
                };
                if !self.find_pair(GOALS, &SIDES[..1], |place, sense| {
                    sense.is_whole && is_unsaid(sense) && is_goals(place)
                }) {
                    self.find_goals_by_cells();
                }
                if !self.columns.has_scores() {
                    self.find_goals_at_last_resort();
                }
                if !self.columns.has_scores() {
                    self.find_goals_of_sides();
                }
            }
        }
    }

    /// Whatever their headings, two neighbouring columns of small numbers are the goals if they always show who won.
    fn find_goals_by_verdict(&mut self) {
        let (sample, has) = (self.sample, |column| self.columns.has(column));
        if self.columns.has_scores()
            || has(Column::Opponent)
            || !has(Column::Winner) && !has(Column::Result)
        {
            return;
        }
        let places =
            self.free(|place, sense| !sense.is_other && !sense.is_id && sample.has_goals(place));
        let is_away_first = self.columns.place(Column::Home) > self.columns.place(Column::Away);
        let fitting = places
            .windows(2)
            .filter(|two| two[0] + 1 == two[1])
            .filter_map(|two| {
                let pair = if is_away_first {
                    [two[1], two[0]]
                } else {
                    [two[0], two[1]]
                };
                let mut columns = self.columns.clone();
                (0..2).for_each(|side| columns.set(GOALS[side], Some(pair[side])));
                let (scores, remarks) = self.tried(&columns);
                // A shoot-out is never level.
                let (level, won): (Vec<Score>, Vec<Score>) = scores
                    .into_iter()
                    .flatten()
                    .partition(|[home, away]| home == away);
                (remarks == 0
                    && !level.is_empty()
                    && won.len() >= FEWEST_VERDICTS
                    && !sample.are_points(pair))
                .then_some(pair)
            });
        if let [pair] = fitting.collect::<Vec<_>>()[..] {
            self.set_pair(GOALS, pair);
        }
    }

    /// The scores that these columns give, and how much of the rows they leave out.
    fn tried(&self, columns: &Columns) -> (Vec<Option<Score>>, usize) {
        let rows = self.sample.each(columns, |cells| {
            Some((
                cells.report(Some(DateOrder::DayFirst)).ok()?.fixture.score,
                cells.omissions().len(),
            ))
        });
        (
            rows.iter().map(|row| row.0).collect(),
            rows.iter().map(|row| row.1).sum::<usize>()
                + self.clashes_between_rows(columns)
                + self.matches_short_of_goals(columns),
        )
    }

    /// A match that is listed for each of its teams has one score in both rows.
    fn clashes_between_rows(&self, columns: &Columns) -> usize {
        let mut rows = self.sample.each(columns, |cells| {
            let fixture = cells.report(Some(DateOrder::DayFirst)).ok()?.fixture;
            let score = fixture.score?;
            let mut sides = Side::BOTH.map(|side| (teams::key(fixture.team(side)), score[side]));
            sides.sort();
            let [(one, first), (other, second)] = sides;
            Some(((fixture.date?, one, other), [first, second]))
        });
        rows.sort();
        rows.windows(2)
            .filter(|two| two[0].0 == two[1].0 && two[0].1 != two[1].1)
            .count()
    }

    /// A score may have the home side's goals first, or the club's, or the winner's.
    fn settle_order_of_score(&mut self) {
        let Some(place) = self
            .columns
            .place(Column::Score)
            .filter(|_| !self.options.map.contains_key("score"))
        else {
            return;
        };
        if self.is_transfermarkts_log() {
            return;
        }
        let has = |column| self.columns.has(column);
        let is_club_sheet = has(Column::Opponent) && !has(Column::Home);
        let is_greater_first = |cell: &&str| {
            Written::read(cell)
                .and_then(|written| written.score)
                .is_none_or(|[first, second]| first >= second)
        };
        let mut fields = vec![Column::Score];
        if has(Column::Opponent) || self.columns.reading.club.is_some() {
            fields.insert(usize::from(!is_club_sheet), Column::ClubScore);
        }
        if (has(Column::Result) || has(Column::Winner))
            && self.sample.column(place).iter().all(is_greater_first)
        {
            fields.push(Column::WinnerScore);
        }
        if fields.len() == 1 {
            return;
        }
        let trial = |field| {
            let mut columns = self.columns.clone();
            columns.forget(Column::Score);
            columns.set(field, Some(place));
            let (scores, remarks) = self.tried(&columns);
            (remarks, scores, columns)
        };
        let mut trials: Vec<_> = fields.into_iter().map(trial).collect();
        trials.sort_by_key(|trial| trial.0);
        let is_open = is_club_sheet && trials[0].0 == trials[1].0 && trials[0].1 != trials[1].1;
        *self.columns = trials.swap_remove(0).2;
        if is_open {
            let [club, home] =
                [Column::ClubScore, Column::Score].map(|field| self.sample.flags([(field, place)]));
            let question = format!(
                "nothing shows whose goals come first in `{}`; pass {club} if they are the club's, or {home} if the home side's",
                self.sample.headings[place]
            );
            self.columns.reading.question.get_or_insert(question);
        }
    }

    /// Half-time, extra time and the shoot-out, each in one column or in two.
    fn find_other_spans(&mut self) {
        let sample = self.sample;
        let sides: &[_] = if self.columns.is_club_first() {
            &FOR_AND_AGAINST
        } else {
            &SIDES
        };
        let spans = [
            (
                Span::Half,
                Column::HalfTime,
                [Column::HomeHalfTime, Column::AwayHalfTime],
            ),
            (
                Span::Extra,
                Column::ExtraTime,
                [Column::HomeExtraTime, Column::AwayExtraTime],
            ),
            (
                Span::Kicks,
                Column::Shootout,
                [Column::HomeShootout, Column::AwayShootout],
            ),
        ];
        for (span, both, apart) in spans {
            let is_said = |sense: Sense| sense.is_whole && sense.is_score_of(span);
            let has_scores = |place| {
                sample
                    .column(place)
                    .iter()
                    .any(|cell| cell.split([' ', '(', ')']).any(is_score) || is_score(cell))
            };
            // "P" may be points, and "pens" those given in play.
            let is_flag = |place: usize| {
                span != Span::Half
                    && sample.headings[place].len() > 1
                    && !counts_penalties(sample, place)
                    && sample.holds(place, |cell| truth(cell).is_some() || is_name(cell))
            };
            let is_both = |sense: Sense| is_said(sense) && sense.whose.is_none();
            if let Some(&place) = self
                .free(|place, sense| is_both(sense) && has_scores(place))
                .first()
            {
                self.doubt(both, |held| !has_scores(held));
                self.find(both, |other, _| other == place);
            }
            self.find(both, |place, sense| {
                is_both(sense) && (is_flag(place) || sample.is_empty(place))
            });
            self.find_pair(apart, sides, |place, sense| {
                is_said(sense) && sample.may_hold(place, is_tally)
            });
        }
        if !self.are_kicks_a_shootout() {
            self.set_aside([Column::HomeShootout, Column::AwayShootout]);
        }
        let repeats_score = |cells: &Cells| {
            Some(
                results::score(cells.get(Column::Aggregate)?)
                    == cells.figures(Column::Score, GOALS),
            )
        };
        let repeats = sample.each(self.columns, repeats_score);
        if repeats.len() * 2 > sample.rows.len()
            && repeats.iter().filter(|&&same| same).count() * 10 > repeats.len() * 9
        {
            self.set_aside([Column::Aggregate]);
        }
    }

    pub(super) fn set_aside(&mut self, fields: impl IntoIterator<Item = Column>) {
        fields
            .into_iter()
            .for_each(|field| self.columns.set(field, None));
    }

    /// Each side's "penalties" may be those of play. A shoot-out's follow a level match or tie, and are seldom 1-0.
    fn are_kicks_a_shootout(&self) -> bool {
        let rows = self.sample.each(self.columns, |cells| {
            let kicks = cells
                .figures(
                    Column::Shootout,
                    [Column::HomeShootout, Column::AwayShootout],
                )
                .filter(|&kicks| kicks != [0, 0])?;
            Some(kicks[0] != kicks[1] && kicks[0].saturating_add(kicks[1]) > 1)
        });
        rows.iter().filter(|&&fits| fits).count() * 5 >= rows.len() * 4
    }

    fn settle_extra_time(&mut self) {
        let rows = self.sample.each(self.columns, |cells| {
            let score = cells.figures(Column::Score, GOALS).or_else(|| {
                cells.figures(Column::ClubScore, [Column::GoalsFor, Column::GoalsAgainst])
            })?;
            Some((
                score,
                cells.figures(
                    Column::ExtraTime,
                    [Column::HomeExtraTime, Column::AwayExtraTime],
                ),
            ))
        });
        let given: Vec<(Score, Score)> = rows
            .iter()
            .filter_map(|&(score, extra)| Some((score, extra?)))
            .collect();
        let is_level = |[home, away]: Score| home == away;
        let is_padded = given.len() == rows.len()
            && given
                .iter()
                .any(|&(score, extra)| !is_level(score) && (extra == [0, 0] || extra == score));
        let played: Vec<_> = given
            .into_iter()
            .filter(|&(_, extra)| !is_padded || extra != [0, 0])
            .collect();
        let decisive: Vec<_> = played
            .iter()
            .filter(|(_, extra)| !is_level(*extra))
            .collect();
        let was_level_before = |&&(score, extra): &&(Score, Score)| {
            score[0]
                .checked_sub(extra[0])
                .is_some_and(|before| Some(before) == score[1].checked_sub(extra[1]))
        };
        let reading = &mut self.columns.reading;
        reading.pads_extra_time = is_padded;
        let is_less = played
            .iter()
            .any(|(score, extra)| extra[0] < score[0] || extra[1] < score[1]);
        reading.extra_time = match is_less {
            false => ExtraTime::Total,
            true if decisive.iter().filter(|row| was_level_before(row)).count() * 2
                > decisive.len() =>
            {
                ExtraTime::Included
            }
            true => ExtraTime::Alone,
        };
    }

    /// Half-time scores that are often above the final ones are something else, in the other rows too.
    fn doubt_half_time(&mut self) {
        let lost = self.sample.each(self.columns, |cells| {
            cells.report(Some(DateOrder::DayFirst)).ok()?;
            cells
                .omissions()
                .into_iter()
                .find(|(omission, _)| *omission == Omission::HalfTime)
        });
        if lost.len() > 2 && lost.len() * 20 > self.sample.rows.len() {
            self.set_aside([Column::HalfTime, Column::HomeHalfTime, Column::AwayHalfTime]);
            self.columns.reading.notes.push(
                "the half-time scores are not read, since many are above the final ones".into(),
            );
        }
    }

    /// Names each column that speaks of extra time or a shoot-out, where none that does was read.
    fn note_unread_endings(&mut self) {
        let spans = [
            (
                Span::Extra,
                "extra time",
                [Column::ExtraTime, Column::HomeExtraTime],
            ),
            (
                Span::Kicks,
                "shoot-outs",
                [Column::Shootout, Column::HomeShootout],
            ),
        ];
        for (span, what, fields) in spans {
            let is_unread = |place: usize, sense: Sense| {
                sense.is_score_of(span)
                    && !sense.is_other
                    && self.sample.headings[place].len() > 3
                    && !self.sample.is_empty(place)
                    // `P>2.5` is a bookmaker's price.
                    && !self.sample.holds(place, |cell| cell.parse::<f64>().is_ok() && !is_tally(cell))
            };
            if let Some(&place) = self
                .free(is_unread)
                .first()
                .filter(|_| !fields.iter().any(|&field| self.columns.has(field)))
            {
                let note = format!(
                    "`{}` was not read, so what it may say of {what} is unknown; --map {}=COLUMN reads it",
                    self.sample.headings[place], fields[0]
                );
                self.columns.reading.notes.push(note);
            }
        }
    }

    /// A score that stays the same through a match's goals is its final one.
    pub(super) fn settle_final_score(&mut self) {
        let sample = self.sample;
        let before = self.columns.clone();
        if self.columns.reading.is_checked {
            self.find_pair(GOALS, &SIDES, |place, sense| {
                sense.is_whole && sense.is_score_of(Span::Full) && sample.holds(place, is_tally)
            });
        }
        let mut matches: BTreeMap<_, Vec<(Score, Kind)>> = BTreeMap::new();
        let rows = sample.each(self.columns, |cells| {
            let key = [
                Column::MatchId,
                Column::Date,
                Column::Home,
                Column::Away,
                Column::Fixture,
            ]
            .map(|field| cells.get(field).map(teams::key));
            Some((
                key,
                (
                    cells.figures(Column::Score, GOALS)?,
                    cells.event().ok()?.event.kind,
                ),
            ))
        });
        rows.into_iter()
            .for_each(|(key, row)| matches.entry(key).or_default().push(row));
        let is_steady = matches
            .values()
            .all(|rows| rows.iter().all(|row| row.0 == rows[0].0));
        let has_two_goals = |rows: &Vec<(Score, Kind)>| {
            rows.iter()
                .filter(|row| row.1.listing() == Listing::Goals)
                .count()
                > 1
        };
        let is_vouched_for =
            !self.columns.reading.is_checked && self.columns.has(Column::HomeScore);
        if is_steady && (is_vouched_for || matches.values().any(has_two_goals)) {
            self.columns.reading.is_score_final = true;
        } else {
            *self.columns = before;
            // With no minute to show it, the score at the first goal would pass for the final one.
            if !is_steady && !self.columns.reading.is_team_by_score {
                self.set_aside([Column::Score, Column::HomeScore, Column::AwayScore]);
            }
        }
    }
}
