//! The lines of one match's commentary in the order of play, and the result that they give.

use pressbox_core::model::{Clock, Fixture, Period, Side, Status};
use pressbox_core::names::{teams, tidy};
use pressbox_core::report::Line;

use super::grammar::{self, Parsed};
use super::play::{Play, Scoreline};
use crate::account::TeamOrder;

pub(super) struct Entry<'a> {
    pub clock: Option<Clock>,
    pub text: &'a str,
    pub parsed: Option<Parsed<'a>>,
    pub people: &'a [usize],
}

impl<'a> Entry<'a> {
    pub(super) fn scoreline(&self) -> Option<Scoreline<'a>> {
        match self.parsed.as_ref()? {
            Parsed::Play(play) => play.scoreline,
            Parsed::Begins(_, scoreline)
            | Parsed::Ends(_, scoreline)
            | Parsed::Abandoned(scoreline) => *scoreline,
            Parsed::Postponed | Parsed::Notice => None,
        }
    }

    pub(super) fn play(&self) -> Option<&Play<'a>> {
        if let Some(Parsed::Play(play)) = &self.parsed {
            Some(play)
        } else {
            None
        }
    }

    /// How far into the match a marker or a goal shows that we are.
    fn progress(&self) -> (Option<u8>, Option<u8>) {
        let stage = match self.parsed {
            Some(Parsed::Begins(period, _)) => Some(period as u8 * 2),
            Some(Parsed::Ends(period, _)) => {
                Some(period.map_or(u8::MAX, |period| period as u8 * 2 + 1))
            }
            _ => None,
        };
        (
            stage,
            self.scoreline()
                .map(|line| line.score[0].saturating_add(line.score[1])),
        )
    }
}

/// The lines of one match, oldest first.
pub struct Feed<'a> {
    pub(super) entries: Vec<Entry<'a>>,
    /// Lines of the same minute are in no known order.
    pub(super) shuffled: bool,
    pub fixture: Fixture,
    pub(crate) order: TeamOrder,
}

/// How many neighbours rise, and how many fall.
fn trend<T: Ord + Copy>(values: impl Iterator<Item = T>) -> (usize, usize) {
    let values: Vec<T> = values.collect();
    values.windows(2).fold((0, 0), |(up, down), pair| {
        (
            up + usize::from(pair[0] < pair[1]),
            down + usize::from(pair[0] > pair[1]),
        )
    })
}

impl<'a> Feed<'a> {
    pub fn read(lines: &'a [Line]) -> Feed<'a> {
        let entries = lines
            .iter()
            .filter(|line| !line.text.trim().is_empty())
            .map(|line| {
                let parsed = grammar::parse(&line.text);
                let own_clock = if let Some(Parsed::Play(play)) = &parsed {
                    play.event.when.clock
                } else {
                    None
                };
                Entry {
                    clock: line.clock.or(own_clock),
                    text: line.text.trim(),
                    parsed,
                    people: &line.people,
                }
            });
        let mut feed = Feed {
            entries: Vec::with_capacity(lines.len()),
            shuffled: false,
            fixture: Fixture::default(),
            order: TeamOrder::Arbitrary,
        };
        feed.entries.extend(entries);
        feed.put_in_order();
        feed.find_result();
        feed
    }

    /// Feeds come newest first as often as oldest first. Clocks, periods and scores vote on which this is.
    fn put_in_order(&mut self) {
        let entries = &mut self.entries;
        let trends = [
            trend(
                entries
                    .iter()
                    .filter(|entry| entry.play().is_some())
                    .filter_map(|entry| entry.clock),
            ),
            trend(entries.iter().filter_map(|entry| entry.progress().0)),
            trend(entries.iter().filter_map(|entry| entry.progress().1)),
        ];
        let (up, down) = trends
            .iter()
            .fold((0, 0), |(up, down), trend| (up + trend.0, down + trend.1));
        let ends_first = entries.len() > 1 && matches!(entries[0].parsed, Some(Parsed::Ends(..)));
        if down > up || down == up && ends_first {
            entries.reverse();
        }
        // A clock goes back a little at each interval. A long way back means that the lines were sorted some other way.
        let minutes: Vec<u8> = entries
            .iter()
            .filter(|entry| entry.play().is_some())
            .filter_map(|entry| Some(entry.clock?.minute))
            .collect();
        self.shuffled = minutes
            .windows(2)
            .filter(|pair| pair[0] > pair[1].saturating_add(9))
            .count()
            > 2;
        if self.shuffled {
            entries.sort_by_key(|entry| {
                entry
                    .clock
                    .unwrap_or(Clock::at(if entry.scoreline().is_some() {
                        u8::MAX
                    } else {
                        0
                    }))
            });
        }
    }

    fn has(&self, wanted: impl Fn(&Parsed) -> bool) -> bool {
        self.entries
            .iter()
            .filter_map(|entry| entry.parsed.as_ref())
            .any(wanted)
    }

    fn find_result(&mut self) {
        let is_postponed = self.has(|parsed| matches!(parsed, Parsed::Postponed))
            && !self.has(|parsed| matches!(parsed, Parsed::Play(_)));
        let abandonment = self
            .entries
            .iter()
            .find(|entry| matches!(entry.parsed, Some(Parsed::Abandoned(_))));
        let ends = |wanted: Option<Period>| {
            self.entries
                .iter()
                .rev()
                .filter(
                    |entry| matches!(entry.parsed, Some(Parsed::Ends(period, _)) if period == wanted),
                )
                .find_map(Entry::scoreline)
        };
        let extra = self.has(|parsed| {
            matches!(
                parsed,
                Parsed::Begins(Period::ExtraFirst | Period::ExtraSecond, _)
                    | Parsed::Ends(Some(Period::ExtraFirst | Period::ExtraSecond), _)
            )
        });
        let shootout = self.has(|parsed| matches!(parsed, Parsed::Begins(Period::Shootout, _)));
        let last_period = if extra {
            Period::ExtraSecond
        } else {
            Period::SecondHalf
        };
        let result = ends(None)
            .or(ends(Some(Period::Shootout)))
            .or(ends(Some(last_period)).filter(|_| !shootout))
            .or(abandonment.and_then(Entry::scoreline));
        // Extra time that ends with a goal, and no whistle, ended by that goal.
        let last_play = self.entries.iter().rev().find_map(Entry::play);
        self.fixture.golden_goal = extra
            && !shootout
            && ends(None).is_some_and(|end| end.score[0].abs_diff(end.score[1]) == 1)
            && !self.has(|parsed| matches!(parsed, Parsed::Ends(Some(Period::ExtraSecond), _)))
            && last_play.is_some_and(|play| play.event.kind.is_goal());
        self.fixture.status = abandonment
            .map(|_| Status::Abandoned)
            .or(is_postponed.then_some(Status::Postponed));
        self.fixture.extra_time = if extra {
            Some(true)
        } else {
            ends(None)
                .and(ends(Some(Period::SecondHalf)))
                .map(|_| false)
        };
        self.fixture.score = result.map(|result| result.score);
        self.fixture.shootout = result.and_then(|result| result.shootout);
        match result.or_else(|| self.entries.iter().find_map(Entry::scoreline)) {
            Some(scoreline) => {
                self.fixture.teams = scoreline.teams.map(tidy);
                self.order = TeamOrder::HomeFirst;
            }
            None => self.find_teams(),
        }
    }

    /// With no score to go by, the teams are the two that the lines name most, in an order that says nothing.
    fn find_teams(&mut self) {
        let mut spellings = self.spellings();
        spellings.sort_by_key(|&(team, lines)| (std::cmp::Reverse(lines), team));
        let first = spellings.first().map(|(team, _)| *team);
        let second = spellings
            .iter()
            .map(|(team, _)| *team)
            .find(|team| first.is_some_and(|first| teams::key(first) != teams::key(team)));
        self.fixture.teams = [first, second].map(|team| team.and_then(tidy));
        self.fixture
            .teams
            .sort_by_key(|team| (team.is_none(), team.clone()));
    }

    /// Each spelling of a team, with the number of lines that use it.
    fn spellings(&self) -> Vec<(&'a str, usize)> {
        let mut spellings: Vec<(&str, usize)> = Vec::new();
        for play in self
            .entries
            .iter()
            .filter_map(Entry::play)
            .filter(|play| !play.team.is_empty())
        {
            match spellings.iter().position(|(team, _)| *team == play.team) {
                Some(at) => spellings[at].1 += 1,
                None if spellings.len() < 32 => spellings.push((play.team, 1)),
                None => {}
            }
        }
        spellings
    }

    /// The side that each spelling means: by the name, else by a player it shares, else as the one left over.
    pub(super) fn sides(&self, names: [&str; 2]) -> Vec<(&'a str, Option<Side>)> {
        let mut sides: Vec<_> = self
            .spellings()
            .into_iter()
            .map(|(team, _)| (team, teams::side_of(team, names)))
            .collect();
        let plays = || {
            self.entries
                .iter()
                .filter_map(Entry::play)
                .filter(|play| !play.player.is_empty())
        };
        for at in 0..sides.len() {
            if sides[at].1.is_none() {
                let players: Vec<&str> = plays()
                    .filter(|play| play.team == sides[at].0)
                    .map(|play| play.player)
                    .take(30)
                    .collect();
                let side_of = |team: &str| {
                    sides
                        .iter()
                        .find(|(spelling, _)| *spelling == team)
                        .and_then(|(_, side)| *side)
                };
                sides[at].1 = plays()
                    .filter(|play| players.contains(&play.player))
                    .find_map(|play| side_of(play.team));
            }
        }
        let unnamed: Vec<Side> = Side::BOTH
            .into_iter()
            .filter(|&side| sides.iter().all(|(_, fit)| *fit != Some(side)))
            .collect();
        if let [side] = unnamed[..] {
            sides
                .iter_mut()
                .for_each(|(_, fit)| *fit = fit.or(Some(side)));
        }
        sides
    }

    /// It runs from the first whistle to the last.
    pub(crate) fn is_whole(&self) -> bool {
        self.fixture.score.is_some()
            && self.has(|parsed| matches!(parsed, Parsed::Begins(Period::FirstHalf, _)))
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &'a str> {
        self.entries.iter().map(|entry| entry.text)
    }

    /// How many lines the grammar does not know.
    pub(crate) fn count_unread(&self) -> u32 {
        self.entries
            .iter()
            .filter(|entry| entry.parsed.is_none())
            .count() as u32
    }
}
