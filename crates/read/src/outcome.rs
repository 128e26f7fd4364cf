//! How a row's match ended. Every column that speaks of the result is read, and they check each other.

use pressbox_core::model::{Date, Ending, Fixture, Keyword, Score, Side, Status, fill};
use pressbox_core::names::{fold, teams};

use super::cells::{Cells, truth};
use super::columns::Column;
use super::omissions::Omission;
use super::results::{self, score};
use super::words::{Said, answer, is_placeholder, said};
use super::written::{Verdict, Written, goals, is_no_score};

/// What a table's figures for extra time are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum ExtraTime {
    /// The score after it.
    #[default]
    Total,
    /// Its own goals, to add to the score.
    Alone,
    /// Its own goals, which the score already has.
    Included,
}

fn is_level([home, away]: Score) -> bool {
    home == away
}

/// The figures with the greater given to the winner.
fn won_by(winner: Side, [a, b]: Score) -> Score {
    from_side(winner, [a.max(b), a.min(b)])
}

/// Figures that have this side's first, put home side first.
fn from_side(first: Side, [a, b]: Score) -> Score {
    if first == Side::Home { [a, b] } else { [b, a] }
}

fn side_named(name: &str, fixture: &Fixture) -> Option<Side> {
    teams::side_of(name, Side::BOTH.map(|side| fixture.team(side)))
}

/// What a note on a match says of its ending. A note may be about anything, so only set phrases count.
#[derive(Default, PartialEq)]
pub(super) struct Note {
    status: Option<Status>,
    has_extra_time: bool,
    has_shootout: bool,
    kicks: Option<Score>,
}

impl Note {
    pub(crate) fn read(text: &str) -> Note {
        let words = format!(" {} ", fold(&text.replace('.', "")));
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        let subject = words
            .strip_prefix(" match")
            .or(words.strip_prefix(" game"))
            .unwrap_or(&words);
        let opens = |phrases: &[&str]| phrases.iter().any(|phrase| subject.starts_with(phrase));
        let status = if says(&[" awarded ", " forfeit", " walkover "])
            && !says(&[" pen", " kick ", " goal ", " of the match "])
        {
            Some(Status::Awarded)
        } else if opens(&[" abandoned ", " suspended "]) {
            Some(Status::Abandoned)
        } else {
            (opens(&[" postponed ", " cancel", " not played "]) && !says(&[" from "]))
                .then_some(Status::Postponed)
        };
        let has_shootout = says(&[
            " on pen",
            " in penalties ",
            " after pen",
            " pens ",
            " pso ",
            " shootout ",
            " shoot out ",
            " penaltis ",
            " penales ",
        ]) || opens(&[" penalties "]);
        let figures = text.replace(" - ", "-");
        let mut scores = figures
            .split([' ', '(', ')', ',', ';'])
            .filter_map(|word| score(word.trim_end_matches('.')))
            .filter(|&kicks| !is_level(kicks));
        Note {
            status,
            has_extra_time: says(&[" aet ", " extra time ", " prorroga", " verlangerung "])
                && !says(&[" no extra"])
                || words == " et ",
            has_shootout,
            kicks: scores
                .next()
                .filter(|_| has_shootout && scores.next().is_none()),
        }
    }
}

/// A row as its result is read.
struct Row<'r, 'a> {
    cells: &'r Cells<'a>,
    club: Option<Side>,
    /// The side whose figure comes first in a half-time score and the like.
    first: Side,
}

impl Cells<'_> {
    pub(crate) fn read_result(
        &self,
        fixture: &mut Fixture,
        club: Option<Side>,
    ) -> Result<(), String> {
        let first = club
            .filter(|_| self.columns.is_club_first())
            .unwrap_or(Side::Home);
        let row = Row {
            cells: self,
            club,
            first,
        };
        let written = row.written()?;
        let verdict = row.verdict(&written, fixture);
        let stated = row.stated(&written, verdict);
        let apart = row.apart([Column::HomeScore, Column::AwayScore], Side::Home, fixture)?;
        let for_and_against =
            club.map(|club| row.apart([Column::GoalsFor, Column::GoalsAgainst], club, fixture));
        let scores: Vec<Score> = [stated, apart, for_and_against.transpose()?.flatten()]
            .into_iter()
            .flatten()
            .collect();
        fixture.score = scores.first().copied().or(fixture.score);

        row.read_status(&written, fixture);
        row.read_extra_time(fixture);
        row.read_shootout(verdict, fixture);
        let by_kicks = written
            .kicks_won
            .and_then(|figures| Verdict::of(from_side(first, figures)).winner());
        fill(&mut fixture.shootout_winner, &by_kicks);
        row.read_half_time(fixture);
        if self.columns.reading.is_checked {
            row.check(&scores, verdict, fixture);
        }
        row.settle_whether_played(verdict, fixture);
        Ok(())
    }

    /// Whether the row stands among results with no team and no score, as a round's name or a total does.
    pub(crate) fn is_aside(&self) -> bool {
        let teams = [
            Column::Home,
            Column::Away,
            Column::Opponent,
            Column::Fixture,
        ];
        self.columns.reading.is_results
            && teams.iter().all(|&field| self.get(field).is_none())
            && (Column::SCORES.iter()).all(|&field| self.get(field).and_then(score).is_none())
            && self
                .get(Column::HomeScore)
                .and(self.get(Column::Date))
                .is_none()
    }

    pub(crate) fn has_result(&self) -> bool {
        let has = |fields: &[Column]| fields.iter().any(|&field| self.get(field).is_some());
        has(&[Column::Away, Column::Opponent])
            && (has(&Column::SCORES) || has(&[Column::AwayScore, Column::GoalsAgainst]))
    }

    /// Two figures, from one cell or from two.
    pub(crate) fn figures(&self, both: Column, apart: [Column; 2]) -> Option<Score> {
        let [home, away] = apart.map(|column| Some(goals(self.get(column)?)?.0));
        let together = self
            .get(both)
            .and_then(|cell| score(cell.trim_matches(['(', ')'])));
        together.or(home.zip(away).map(Score::from))
    }
}

impl<'a> Row<'_, 'a> {
    fn written(&self) -> Result<Written<'a>, String> {
        let cell = Column::SCORES
            .iter()
            .find_map(|&column| self.cells.get(column));
        let read = |cell: &'a str| {
            let loose = || {
                Some(Written::of(score(&str::replacen(
                    &cell.replace(" vs ", "-"),
                    [' ', '_', '/'],
                    "-",
                    1,
                ))?))
            };
            Written::read(cell)
                .or_else(loose)
                .ok_or_else(|| format!("score `{cell}` is not a score, such as 2-1"))
        };
        Ok(cell.map(read).transpose()?.unwrap_or_default())
    }

    fn stated(&self, written: &Written, verdict: Option<Verdict>) -> Option<Score> {
        let (score, has) = (written.score?, |column| self.cells.columns.has(column));
        if has(Column::ClubScore) {
            Some(from_side(self.club?, score))
        } else if has(Column::WinnerScore) && !is_level(score) {
            Some(won_by(verdict?.winner()?, score))
        } else {
            Some(score)
        }
    }

    fn apart(
        &self,
        columns: [Column; 2],
        first: Side,
        fixture: &mut Fixture,
    ) -> Result<Option<Score>, String> {
        let [a, b] =
            columns.map(
                |column| match self.cells.get(column).map(|cell| (cell, goals(cell))) {
                    Some((cell, None)) if !is_no_score(cell) => {
                        Err(format!("{column} `{cell}` is not a whole number in range"))
                    }
                    read => Ok(read.and_then(|(_, goals)| goals)),
                },
            );
        // A program that must have a number writes 99 for none.
        let Some((a, b)) = a?.zip(b?).filter(|(a, b)| [a.0, b.0] != [99, 99]) else {
            return Ok(None);
        };
        fill(
            &mut fixture.shootout,
            &a.1.zip(b.1).map(|kicks| from_side(first, kicks.into())),
        );
        Ok(Some(from_side(first, [a.0, b.0])))
    }

    fn verdict(&self, written: &Written, fixture: &Fixture) -> Option<Verdict> {
        let by_winner = || {
            let cell = self.cells.get(Column::Winner)?;
            Verdict::named(cell, None).or_else(|| side_named(cell, fixture).map(Verdict::Won))
        };
        let letters = self.cells.columns.reading.verdicts;
        let by_result = self
            .cells
            .get(Column::Result)
            .map(|cell| letters.map_or(cell, |own| own.in_english(cell)))
            .and_then(|cell| Verdict::named(cell, self.club));
        by_result
            .or_else(|| Verdict::named(written.verdict, self.club))
            .or_else(by_winner)
    }

    fn note(&self) -> (&'a str, Note) {
        let text = self.cells.get(Column::Ending);
        text.map(|text| (text, Note::read(text)))
            .unwrap_or_default()
    }

    fn read_status(&self, written: &Written, fixture: &mut Fixture) {
        let status = self.cells.get(Column::Status).unwrap_or_default();
        let mut ending = written.ending;
        for figures in [
            &mut ending.shootout,
            &mut ending.aggregate,
            &mut ending.half_time,
        ] {
            *figures = figures.map(|figures| from_side(self.first, figures));
        }
        let note = self.note().1;
        // A match that was put off and has a score was played in the end.
        let noted = note.status.filter(|&status| {
            status != Status::Postponed || fixture.score.is_none_or(|score| score == [0, 0])
        });
        fixture.status = noted.or(Status::named(status));
        [Ending::read(status), ending]
            .into_iter()
            .for_each(|ending| fixture.end_with(ending));
        fill(
            &mut fixture.extra_time,
            &note.has_extra_time.then_some(true),
        );
        let aggregate = self.cells.get(Column::Aggregate).and_then(score);
        fill(
            &mut fixture.aggregate,
            &aggregate.map(|figures| from_side(self.first, figures)),
        );
    }

    fn read_half_time(&self, fixture: &mut Fixture) {
        let figures = self.cells.figures(
            Column::HalfTime,
            [Column::HomeHalfTime, Column::AwayHalfTime],
        );
        fixture.half_time = figures
            .map(|figures| from_side(self.first, figures))
            .or(fixture.half_time);
        let exceeds = |(half, full): (Score, Score)| half[0] > full[0] || half[1] > full[1];
        if self.cells.columns.has(Column::WinnerScore) {
            fixture.half_time = None;
        } else if self.cells.columns.reading.is_checked
            && fixture.status != Some(Status::Awarded)
            && fixture.half_time.zip(fixture.score).is_some_and(exceeds)
        {
            self.cells.omit(Omission::HalfTime, fixture.to_string());
            fixture.half_time = None;
        }
    }

    fn read_extra_time(&self, fixture: &mut Fixture) {
        let reading = &self.cells.columns.reading;
        let figures = self.cells.figures(
            Column::ExtraTime,
            [Column::HomeExtraTime, Column::AwayExtraTime],
        );
        let Some(given) = figures.map(|figures| from_side(self.first, figures)) else {
            let cell = self.cells.get(Column::ExtraTime);
            let said = cell.and_then(|cell| truth(cell).or(Ending::read(cell).extra_time));
            return fill(&mut fixture.extra_time, &said);
        };
        let is_padding = given == [0, 0]
            || Some(given) == fixture.score && reading.extra_time == ExtraTime::Total;
        if reading.pads_extra_time && is_padding {
            return;
        }
        fill(&mut fixture.extra_time, &Some(true));
        fixture.score = match (reading.extra_time, fixture.score) {
            (ExtraTime::Included, score) => score,
            (ExtraTime::Alone, Some([home, away])) => {
                Some([home.saturating_add(given[0]), away.saturating_add(given[1])])
            }
            (_, score) => Some(results::after_extra_time(score, given)),
        };
    }

    /// The winner that a note names: "Avon won on penalties", or for a club "lost 4-3 on pens".
    fn noted_winner(&self, text: &str, fixture: &Fixture) -> Option<Side> {
        let folded = fold(text);
        let words: Vec<&str> = folded.split(' ').collect();
        let verb = words
            .iter()
            .position(|word| matches!(*word, "won" | "win" | "wins" | "lost" | "lose"))?;
        let subject = side_named(&words[..verb].join(" "), fixture).or(self.club)?;
        Some(if words[verb].starts_with('w') {
            subject
        } else {
            subject.other()
        })
    }

    fn read_shootout(&self, verdict: Option<Verdict>, fixture: &mut Fixture) {
        let (cells, (text, note)) = (self.cells, self.note());
        let cell = cells.get(Column::Shootout);
        let is_drawn = fixture.score.is_some_and(is_level);
        let figures = cells.figures(
            Column::Shootout,
            [Column::HomeShootout, Column::AwayShootout],
        );
        let noted_winner = self.noted_winner(text, fixture).filter(|_| {
            note.has_shootout && (is_drawn || !text.contains(';') || fixture.score.is_none())
        });
        let kicks = figures
            .or(note.kicks.filter(|_| is_drawn || noted_winner.is_some()))
            .filter(|&kicks| !is_level(kicks));
        let kicks = kicks.map(|kicks| from_side(self.first, kicks));
        let kicks = kicks.or_else(|| results::shootout(cell?, fixture));
        fill(&mut fixture.shootout, &kicks);

        // A table that names winners and gives no scores is one of shoot-outs.
        let is_of_shootouts = cells.columns.has_shootouts && !cells.columns.has_scores();
        let is_said =
            note.has_shootout || cell.and_then(truth) == Some(true) || fixture.shootout.is_some();
        let by_verdict = verdict
            .and_then(Verdict::winner)
            .filter(|_| is_of_shootouts || is_drawn && is_said);
        let named = cells
            .get(Column::ShootoutWinner)
            .and_then(|name| side_named(name, fixture));
        let in_cell = cell.and_then(|cell| self.noted_winner(cell, fixture));
        let winner = named.or(noted_winner).or(in_cell).or(by_verdict);
        let unread = || {
            Note::read(&format!("pens {}", cell?))
                .kicks
                .filter(|_| in_cell.is_some())
        };
        // Kicks are often written with the winner's first.
        match (fixture.shootout.or_else(unread), winner) {
            (Some(kicks), Some(winner)) => fixture.shootout = Some(won_by(winner, kicks)),
            _ => fixture.shootout_winner = winner,
        }
        if is_drawn && is_said && !fixture.has_shootout() {
            cells.omit(
                Omission::Decider,
                format!("{fixture} went to penalties, and no winner is given"),
            );
        }
    }

    /// Leaves the result unknown where the columns disagree, or where one that could change it is not understood.
    fn check(&self, scores: &[Score], verdict: Option<Verdict>, fixture: &mut Fixture) {
        let Some(mut result) = fixture.score else {
            return;
        };
        if fixture.extra_time == Some(true) {
            // One column may stop at 90 minutes.
            let goes_on =
                |later: &&Score| is_level(result) && later[0] >= result[0] && later[1] >= result[1];
            result = scores
                .iter()
                .filter(goes_on)
                .max()
                .copied()
                .unwrap_or(result);
            fixture.score = Some(result);
        }
        let is_at_ninety = |score: Score| {
            fixture.extra_time == Some(true)
                && (is_level(score) || score == scores[0])
                && score[0] <= result[0]
                && score[1] <= result[1]
        };
        let other = scores
            .iter()
            .find(|&&score| score != result && !is_at_ninety(score));
        let is_of_this_match = fixture.leg.is_none()
            && fixture.aggregate.is_none()
            && fixture
                .status
                .is_none_or(|status| status == Status::Finished);
        let verdict = verdict.filter(|&verdict| {
            is_of_this_match && verdict != Verdict::of(result) && !fixture.has_shootout()
        });
        let verdict = verdict
            .filter(|&verdict| verdict != Verdict::Drawn || fixture.extra_time != Some(true));
        let is_unread = |cell: &&str| {
            cell.contains(|c: char| c.is_ascii_digit())
                && truth(cell).is_none()
                && score(cell.trim_matches(['(', ')'])).is_none()
        };
        let unread_kicks = self
            .cells
            .get(Column::Shootout)
            .filter(|_| !fixture.has_shootout());
        let unread = [self.cells.get(Column::ExtraTime), unread_kicks]
            .into_iter()
            .flatten()
            .find(is_unread);

        let (omission, what) = match (other, unread, verdict) {
            (Some([home, away]), ..) => (
                Omission::Clash,
                format!("{fixture} is also given as {home}-{away}"),
            ),
            (_, Some(cell), _) if is_level(result) => (Omission::Ending, format!("`{cell:.40}`")),
            (.., Some(Verdict::Won(side))) if is_level(result) => {
                return self.cells.omit(
                    Omission::Decider,
                    format!("{fixture} is given to {}", fixture.team(side)),
                );
            }
            (.., Some(Verdict::Won(side))) => (
                Omission::Clash,
                format!("{fixture} is given to {}", fixture.team(side)),
            ),
            (.., Some(Verdict::Drawn)) => (Omission::Clash, format!("{fixture} is called a draw")),
            _ => return,
        };
        self.cells.omit(omission, what);
        (fixture.score, fixture.half_time) = (None, None);
    }

    /// A fixture that is still to come is often given as 0-0, or with no score.
    fn settle_whether_played(&self, verdict: Option<Verdict>, fixture: &mut Fixture) {
        let cells = self.cells;
        let is_to_come = |status: &str| {
            said(status) == Some(Said::Unplayed)
                || answer(status) == Some(false)
                    && (status.len() > 1 || cells.columns.reading.idle_statuses.is_empty())
                || (cells.columns.reading.idle_statuses.iter()).any(|idle| idle == status)
        };
        let is_not_over = cells.get(Column::Played).and_then(answer) == Some(false)
            || cells.get(Column::Status).is_some_and(is_to_come);
        let is_bye = |team: &str| said(team) == Some(Said::Bye);
        if cells.columns.reading.is_checked
            && fixture.teams.iter().flatten().any(|team| is_bye(team))
        {
            return fixture.status = Some(Status::Postponed);
        }
        let is_goalless = fixture.score.is_none_or(|score| score == [0, 0]);
        let shows_play = || {
            fixture.status.is_some()
                || verdict.is_some()
                || fixture.has_shootout()
                || fixture.attendance.is_some_and(|crowd| crowd > 0)
                || cells.get(Column::Played).is_some()
                || cells.has_lost_result()
        };
        let is_results = cells.columns.reading.is_results;
        let is_blank = is_results && fixture.score.is_none() && !shows_play();
        if is_not_over
            && fixture
                .status
                .is_none_or(|status| status == Status::Finished)
        {
            fixture.status = Some(if is_goalless {
                Status::Postponed
            } else {
                Status::Unfinished
            });
        } else if is_blank
            || is_goalless && cells.get(Column::Unplayed).and_then(answer) == Some(true)
            || is_goalless
                && cells.columns.reading.is_checked
                && cells.columns.reading.is_fixtures
                && fixture
                    .teams
                    .iter()
                    .flatten()
                    .any(|team| is_placeholder(team))
            || is_goalless
                && cells.columns.reading.is_fixtures
                && fixture.date.is_some_and(|date| date > Date::today())
        {
            fixture.status = Some(Status::Postponed);
        }
    }
}
