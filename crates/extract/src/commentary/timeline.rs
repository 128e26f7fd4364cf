//! Follows a feed from line to line: the period, the sides, and the lines that are two halves of one event.

use pressbox_core::model::{
    Clock, Coverage, Event, Kind, Listing, Outcome, Period, Player, Section, Side, When, fill,
};

use super::feed::{Entry, Feed};
use super::grammar::Parsed;
use super::play::{Link, Play};
use super::roster::{Roster, parts};
use crate::scoresheet::{Scoresheet, is_reversed};

/// How many events away the other half of an event can stand.
const REACH: usize = 4;

impl Feed<'_> {
    /// The events, with `names` as home and away, and `squads` as the players that its lines refer to.
    pub(crate) fn scoresheet(self, names: [&str; 2], squads: &[Player]) -> Scoresheet {
        let whole = self.is_whole();
        let sides = self.sides(names);
        let roster = Roster::new(squads, &self.entries, &sides);
        let mut timeline = Timeline::new(&self, names, sides, roster);
        for entry in self.entries {
            timeline.take(entry);
        }
        let mut scoresheet = timeline.finish();
        if whole {
            scoresheet.complete =
                Coverage::of([Listing::Goals, Listing::Cards, Listing::Substitutions]);
            // Some feeds run from whistle to whistle with the key events alone.
            let has = |kind| scoresheet.events.iter().any(|event| event.kind == kind);
            let plays = has(Kind::Foul) && has(Kind::Attempt);
            scoresheet.complete.set(Listing::Plays, plays);
        }
        scoresheet
    }
}

struct Timeline<'a> {
    scoresheet: Scoresheet,
    roster: Roster<'a>,
    links: Vec<Link>,
    sides: Vec<(&'a str, Option<Side>)>,
    /// The feed's scores have the away team first.
    reversed: bool,
    period: Option<Period>,
    /// The period has ended and the next has not begun.
    interval: bool,
    extra_time: bool,
    /// In a shuffled feed markers cannot be followed, so a kick is told by this clock.
    shootout_from: Option<Clock>,
    shuffled: bool,
}

impl<'a> Timeline<'a> {
    fn new(
        feed: &Feed<'a>,
        names: [&str; 2],
        sides: Vec<(&'a str, Option<Side>)>,
        roster: Roster<'a>,
    ) -> Timeline<'a> {
        let extra_time = feed.fixture.extra_time == Some(true);
        // A feed that is cut short starts inside the period whose end comes first.
        let first_marker = feed.entries.iter().find_map(|entry| match entry.parsed {
            Some(Parsed::Ends(period, _)) => Some(period),
            Some(Parsed::Begins(..)) => Some(None),
            _ => None,
        });
        let begins_shootout =
            |entry: &&Entry| matches!(entry.parsed, Some(Parsed::Begins(Period::Shootout, _)));
        Timeline {
            scoresheet: Scoresheet {
                events: Vec::with_capacity(feed.entries.len()),
                ..Scoresheet::new(Section::Commentary)
            },
            links: Vec::with_capacity(feed.entries.len()),
            sides,
            roster,
            reversed: is_reversed(&feed.fixture, names),
            period: first_marker.flatten().filter(|_| !feed.shuffled),
            interval: false,
            extra_time,
            shootout_from: feed
                .entries
                .iter()
                .find(begins_shootout)
                .and_then(|entry| entry.clock)
                .filter(|_| feed.shuffled),
            shuffled: feed.shuffled,
        }
    }

    fn take(&mut self, entry: Entry<'a>) {
        if !matches!(entry.parsed, Some(Parsed::Play(_)) | None) {
            self.scoresheet
                .remarks
                .push(pressbox_core::model::Evidence::new(
                    Section::Commentary,
                    entry.text,
                ));
        }
        let (mut event, link) = match entry.parsed {
            Some(Parsed::Play(play)) => self.event(play, entry.clock, entry.people),
            None => (
                Event {
                    when: self.when(entry.clock, Kind::Other),
                    ..Event::new(Kind::Other)
                },
                Link::Alone,
            ),
            Some(Parsed::Begins(period, _)) if !self.shuffled => {
                return (self.period, self.interval) = (Some(period), false);
            }
            Some(Parsed::Ends(Some(period), _)) if !self.shuffled => {
                return (self.period, self.interval) = (Some(period), true);
            }
            Some(_) => return,
        };
        event.cite(Section::Commentary, entry.text);
        self.scoresheet.events.push(event);
        self.links.push(link);
    }

    fn when(&self, clock: Option<Clock>, kind: Kind) -> When {
        let changes_at_interval = self.interval && kind == Kind::Substitution;
        let followed = match self.period {
            Some(Period::FirstHalf) if changes_at_interval => Some(Period::SecondHalf),
            Some(Period::SecondHalf) if changes_at_interval && self.extra_time => {
                Some(Period::ExtraFirst)
            }
            Some(Period::ExtraFirst) if changes_at_interval => Some(Period::ExtraSecond),
            period => period,
        };
        let Some(clock) = clock else {
            return When {
                period: followed,
                ..When::default()
            };
        };
        // A marker can be missing from a feed, so the clock has the last word.
        let fits = |period: &Period| {
            *period == Period::Shootout
                || (period.minutes().0 - 1..=period.minutes().1).contains(&clock.minute)
        };
        let at_half_time =
            (kind == Kind::Substitution && clock == Clock::at(45)).then_some(Period::SecondHalf);
        When {
            period: followed
                .filter(fits)
                .or(at_half_time)
                .or(When::at(clock).period),
            ..When::at(clock)
        }
    }

    fn event(&mut self, play: Play<'a>, clock: Option<Clock>, people: &[usize]) -> (Event, Link) {
        let named_side = self
            .sides
            .iter()
            .find(|(team, _)| *team == play.team)
            .and_then(|(_, side)| *side);
        let side = self.roster.side_of_scorer(&play, people).or(named_side);
        let mut cast = parts(&play, side)
            .map(|(name, side)| self.roster.enlist(&mut self.scoresheet, name, side, people));

        // A terse line names one player, and leaves the second to the list beside it.
        let second = match play.event.kind {
            _ if play.event.when.clock.is_none() => None,
            Kind::Substitution => Some(1),
            Kind::Goal => Some(2),
            _ => None,
        };
        if let (Some(part), &[_, place]) = (second, people) {
            cast[part] = self.roster.enlist_listed(&mut self.scoresheet, place);
        }

        let mut event = play.event;
        event.when = self.when(clock, event.kind);
        event.side = side;
        [event.player, event.other, event.assist] = cast;
        event.score = play.scoreline.map(|line| {
            if self.reversed {
                [line.score[1], line.score[0]]
            } else {
                line.score
            }
        });
        let in_shootout = self.period == Some(Period::Shootout)
            || play.scoreline.is_some_and(|line| line.shootout.is_some())
            || self
                .shootout_from
                .is_some_and(|from| clock >= Some(from) && event.kind == Kind::Attempt);
        if in_shootout
            && matches!(event.kind, Kind::Goal | Kind::Attempt)
            && (event.penalty || play.scoreline.is_some())
        {
            event.outcome = event.outcome.or(Some(Outcome::Scored));
            (event.kind, event.penalty, event.when.period) =
                (Kind::ShootoutKick, false, Some(Period::Shootout));
        }
        (event, play.link)
    }

    /// The nearest event at the same time that `fits`.
    fn beside(&self, at: usize, fits: impl Fn(usize, &Event) -> bool) -> Option<usize> {
        let events = &self.scoresheet.events;
        let around = (1..=REACH)
            .flat_map(|step| [at.checked_sub(step), Some(at + step)])
            .flatten();
        around.filter(|&near| near < events.len()).find(|&near| {
            let untimed = events[at].when.clock.is_none();
            events[at].when.gap(&events[near].when) <= 1
                && (!untimed || at.abs_diff(near) == 1)
                && fits(near, &events[near])
        })
    }

    fn finish(mut self) -> Scoresheet {
        let mut absorbed = vec![false; self.links.len()];
        for (at, absorbed) in absorbed.iter_mut().enumerate() {
            let (kind, side) = (
                self.scoresheet.events[at].kind,
                self.scoresheet.events[at].side,
            );
            let opposed = |event: &Event| event.side != side && event.other.is_none();
            let host = match self.links[at] {
                Link::DrawsPenalty => self.beside(at, |near, event| {
                    self.links[near] == Link::ConcedesPenalty && opposed(event)
                }),
                Link::Assists => self.beside(at, |_, event| {
                    matches!(event.kind, Kind::Goal | Kind::Attempt)
                        && event.side == side
                        && event.assist.is_none()
                }),
                _ if kind == Kind::FreeKick => self.beside(at, |near, event| {
                    event.kind == Kind::Foul
                        && self.links[near] == Link::Alone
                        && opposed(event)
                        && event.evidence.len() == 1
                }),
                _ if kind == Kind::Save => self.beside(at, |_, event| {
                    event.outcome == Some(Outcome::Saved) && opposed(event)
                }),
                _ => None,
            };
            let Some(host) = host else { continue };
            let Ok([half, host]) = self.scoresheet.events.get_disjoint_mut([at, host]) else {
                continue;
            };
            fill(
                if self.links[at] == Link::Assists {
                    &mut host.assist
                } else {
                    &mut host.other
                },
                &half.player,
            );
            host.evidence.append(&mut half.evidence);
            host.details.append(&mut half.details);
            *absorbed = true;
        }
        let halves = std::mem::take(&mut self.scoresheet.events);
        self.scoresheet.events.reserve(halves.len());
        for ((event, link), _) in halves
            .into_iter()
            .zip(self.links)
            .zip(absorbed)
            .filter(|(_, absorbed)| !absorbed)
        {
            let award = (link == Link::ConcedesPenalty).then(|| Event {
                when: event.when,
                side: event.side.map(Side::other),
                player: event.other,
                other: event.player,
                evidence: event.evidence.clone(),
                ..Event::new(Kind::PenaltyAwarded)
            });
            self.scoresheet
                .events
                .extend([event].into_iter().chain(award));
        }
        self.scoresheet
    }
}
