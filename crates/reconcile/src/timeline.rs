//! A match's events in the order of play, into which each scoresheet's mentions are merged.

use pressbox_core::model::{
    Clock, Coverage, Event, Kind, Listing, Period, PlayerId, Score, Section, Side, When,
};
use pressbox_extract::Scoresheet;
use rustc_hash::FxHashMap;

use super::clash;
use super::conflicts::Conflict;
use super::insertion::insert;
use super::mentions::{self, family, misfit};
use super::squads::Squads;

/// No match has more events of one kind. Past this, mentions are not compared.
const MOST_OF_A_KIND: usize = 500;

/// The events of a match so far, in the order of play.
#[derive(Default)]
pub(super) struct Timeline {
    pub events: Vec<Event>,
    pub complete: Coverage,
    pub conflicts: Vec<Conflict>,
    /// The lists that something better than a line-up gives in full.
    complete_above_lineups: Coverage,
}

/// How many more goals the score allows.
struct Room {
    in_all: usize,
    by_side: [usize; 2],
}

impl Room {
    fn left_by(events: &[Event], score: Option<Score>) -> Room {
        let by_side = score.unwrap_or([99, 99]).map(usize::from);
        let mut room = Room {
            in_all: by_side.iter().sum(),
            by_side,
        };
        events.iter().for_each(|event| room.take(event));
        room
    }

    fn take(&mut self, event: &Event) {
        self.in_all = self.in_all.saturating_sub(event.kind.is_goal().into());
        if let Some(side) = event.gainer() {
            self.by_side[side] = self.by_side[side].saturating_sub(1);
        }
    }

    fn is_left_for(&self, gainer: Option<Side>) -> bool {
        self.in_all > 0 && gainer.is_none_or(|side| self.by_side[side] > 0)
    }
}

impl Timeline {
    /// Adds a scoresheet that is trusted no more than any before it.
    pub(crate) fn merge(&mut self, scoresheet: Scoresheet, squads: &Squads, score: Option<Score>) {
        let (section, complete) = (scoresheet.section, scoresheet.complete);
        // An empty list that is complete says that nothing happened, so it is not a blank to start afresh from.
        let is_blank =
            self.events.is_empty() && Coverage::of([Listing::Lineups]).includes(self.complete);
        if is_blank && (section != Section::Prose || complete != Coverage::default()) {
            self.start_with(scoresheet.events, section);
            self.drop_surplus_goals(score, squads);
        } else {
            self.add_mentions(scoresheet.events, section, squads, score);
        }
        self.complete = self.complete.union(complete);
        if section < Section::Lineup {
            self.complete_above_lineups = self.complete;
        }
    }

    /// Takes the first list whole. Commentary's own order is finer than its clock, and is kept.
    fn start_with(&mut self, events: Vec<Event>, section: Section) {
        self.events = events;
        if section != Section::Commentary
            && self.events.iter().all(|event| event.when.clock.is_some())
        {
            self.events
                .sort_by_key(|event| (event.when.period, event.when.clock));
        } else if section == Section::Lineup {
            // A team sheet lists one side's events, and then the other's.
            let events = std::mem::take(&mut self.events);
            insert(&mut self.events, events);
        }
    }

    /// Each mention becomes evidence for the event that it fits or, where there is room, an event of its own.
    fn add_mentions(
        &mut self,
        mentions: Vec<Event>,
        section: Section,
        squads: &Squads,
        score: Option<Score>,
    ) {
        let is_first_feed = section == Section::Commentary
            && !self.events.iter().any(|event| event.is_told_in(section));
        let places = self.pair(&mentions, section);
        let mut unpaired = Vec::new();
        for (mention, &place) in mentions.into_iter().zip(&places) {
            match place {
                Some(place) => self.add_mention(place, mention, squads),
                None => unpaired.push(mention),
            }
        }
        if is_first_feed {
            return self.follow_feed(&places, unpaired, squads, score);
        }
        let mut room = Room::left_by(&self.events, score);
        unpaired.retain(|mention| self.accepts(mention, section, squads, &mut room));
        insert(&mut self.events, unpaired);
    }

    /// The place of the event that each mention is of. The best fits are paired first, and an event takes one mention.
    fn pair(&self, mentions: &[Event], section: Section) -> Vec<Option<usize>> {
        let mut by_family: FxHashMap<Kind, Vec<usize>> = FxHashMap::default();
        self.events
            .iter()
            .enumerate()
            .for_each(|(at, event)| by_family.entry(family(event.kind)).or_default().push(at));
        let mut fits = Vec::new();
        for (at, mention) in mentions.iter().enumerate() {
            let events = by_family
                .get(&family(mention.kind))
                .into_iter()
                .flatten()
                .take(MOST_OF_A_KIND);
            let own: Vec<_> = events
                .filter_map(|&place| {
                    Some((misfit(mention, &self.events[place], section)?, at, place))
                })
                .take(20)
                .collect();
            // Prose that could mean either of two shots is evidence for neither.
            if section != Section::Prose || mention.kind != Kind::Attempt || own.len() == 1 {
                fits.extend(own);
            }
        }
        fits.sort_unstable();
        let (mut places, mut taken) = (vec![None; mentions.len()], vec![false; self.events.len()]);
        for (_, at, place) in fits {
            if places[at].is_none() && !std::mem::replace(&mut taken[place], true) {
                places[at] = Some(place);
            }
        }
        places
    }

    /// Adds a feed's unpaired mentions, and puts the events in its order, which is finer than the clock's.
    fn follow_feed(
        &mut self,
        places: &[Option<usize>],
        unpaired: Vec<Event>,
        squads: &Squads,
        score: Option<Score>,
    ) {
        let (known, mut unpaired) = (self.events.len(), unpaired.into_iter());
        let (mut order, mut room) = (Vec::new(), Room::left_by(&self.events, score));
        for &place in places {
            let new = place.is_none().then(|| unpaired.next()).flatten();
            if let Some(mention) =
                new.filter(|mention| self.accepts(mention, Section::Commentary, squads, &mut room))
            {
                order.push(self.events.len());
                self.events.push(mention);
            }
            order.extend(place);
        }

        let mut events: Vec<Option<Event>> = std::mem::take(&mut self.events)
            .into_iter()
            .map(Some)
            .collect();
        // A correction may have moved an event from where the feed has it.
        let is_moved = |event: &Event| {
            let first = event.evidence.first().map(|first| &first.quote);
            self.conflicts
                .iter()
                .any(|conflict| conflict.quote.as_ref() == first)
        };
        order.retain(|&at| at >= known || !events[at].as_ref().is_some_and(is_moved));
        self.events = order
            .into_iter()
            .filter_map(|at| events[at].take())
            .collect();
        insert(&mut self.events, events.into_iter().flatten().collect());
    }

    /// Whether a mention that fits no event can be one more. If it cannot, a note may say so.
    fn accepts(
        &mut self,
        mention: &Event,
        section: Section,
        squads: &Squads,
        room: &mut Room,
    ) -> bool {
        // A line-up may leave out sendings-off, and prose's shots are too loosely told to count.
        let full = if mention.kind.is_sending_off() {
            self.complete_above_lineups
        } else {
            self.complete
        };
        let is_closed = full.has(mention.kind.listing()) && mention.kind != Kind::ShootoutKick;
        let is_overfull = mention.kind.is_goal() && !room.is_left_for(mention.gainer());
        if !is_closed && !is_overfull {
            room.take(mention);
            return section != Section::Prose || mention.kind != Kind::Attempt;
        }
        if section != Section::Prose && (mention.kind.is_goal() || mention.kind.is_card()) {
            self.conflicts.push(Conflict::left_out(mention, squads));
        }
        false
    }

    /// The places of a player's goals.
    pub(crate) fn goals_of(&self, player: PlayerId) -> Vec<usize> {
        let is_his = |event: &Event| event.kind.is_goal() && event.player == Some(player);
        let places = 0..self.events.len();
        places.filter(|&at| is_his(&self.events[at])).collect()
    }

    /// Whether the score allows one more goal for that side.
    pub(crate) fn has_room(&self, gainer: Option<Side>, score: Option<Score>) -> bool {
        Room::left_by(&self.events, score).is_left_for(gainer)
    }

    /// A feed can keep a goal that was later ruled out. Goals never outnumber the score.
    fn drop_surplus_goals(&mut self, score: Option<Score>, squads: &Squads) {
        for (side, allowed) in Side::BOTH.into_iter().zip(score.into_iter().flatten()) {
            let goals: Vec<usize> = (0..self.events.len())
                .filter(|&at| self.events[at].gainer() == Some(side))
                .collect();
            let tally = |at: usize| self.events[at].score.map(|score| score[side]);
            // The one to go is one whose score the next goal repeats, else the last.
            let repeated = goals
                .windows(2)
                .filter(|pair| tally(pair[0]).is_some() && tally(pair[0]) == tally(pair[1]))
                .map(|pair| pair[0]);
            let mut surplus: Vec<usize> = repeated.collect();
            surplus.extend(
                goals
                    .iter()
                    .rev()
                    .take(MOST_OF_A_KIND)
                    .filter(|at| !surplus.contains(at))
                    .collect::<Vec<_>>(),
            );
            for at in surplus
                .into_iter()
                .take(goals.len().saturating_sub(allowed.into()))
            {
                self.conflicts
                    .push(Conflict::left_out(&self.events[at], squads));
                (self.events[at].kind, self.events[at].score) = (Kind::Other, None);
            }
        }
    }

    /// Makes a mention evidence for the event at `place`, and notes where the two disagree.
    pub(crate) fn add_mention(&mut self, place: usize, mut mention: Event, squads: &Squads) {
        let event = &mut self.events[place];
        if mention.rests_on_prose() && !event.rests_on_prose() {
            let is_opponent =
                |id: &mut PlayerId| clash(&squads.players[id.place()].side, &event.side);
            mention.assist.take_if(is_opponent);
        }
        self.conflicts
            .extend(Conflict::between(event, &mention, squads));
        mentions::combine(event, mention);
    }

    /// Gives each untimed line of live text the bounds that its timed neighbours set.
    pub(crate) fn bound_by_neighbours(&mut self) {
        let mut lines: Vec<&mut Event> = self
            .events
            .iter_mut()
            .filter(|event| event.is_told_in(Section::Commentary))
            .collect();
        let mut last = None;
        for event in lines.iter_mut() {
            match event.when.clock {
                Some(clock) => last = Some(clock.minute),
                None => event.when.earliest = event.when.earliest.max(last),
            }
        }
        // Backwards, for the upper bounds. Bounds that meet give the minute, and ones that cross give nothing.
        last = None;
        for event in lines.into_iter().rev() {
            let when = &mut event.when;
            if let Some(clock) = when.clock {
                last = Some(clock.minute);
                continue;
            }
            when.latest = last.or(when.latest);
            match when.bounds() {
                _ if when.period == Some(Period::Shootout) => {
                    (when.earliest, when.latest) = (None, None)
                }
                (earliest, latest) if earliest == latest => {
                    *when = When {
                        period: when.period,
                        ..When::at(Clock::at(latest))
                    }
                }
                (earliest, latest) if earliest > latest => {
                    (when.earliest, when.latest) = (None, None)
                }
                _ => {}
            }
        }
    }
}
