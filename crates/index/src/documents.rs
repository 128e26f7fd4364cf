//! A match as documents, with all that questions filter by worked out in advance.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::io;

use pressbox_core::article::Dossier;
use pressbox_core::model::{
    Detail, Event, Keyword, Kind, Listing, Mark, Match, Period, PlayerId, Section, Side,
};
use pressbox_core::names::{fold, hash, is_single_name, joined_words, person_key};

use super::bits::{PARENT, event, player};
use super::builder::SegmentBuilder;
use super::parent::{add_parent, add_side};
use super::rows::Row;
use super::schema::{Class, Contents, Flag, Partition};
use super::{reports, sentences};

/// Adds one match's documents to a segment.
pub(super) struct Block<'a> {
    pub builder: &'a mut SegmentBuilder,
    parent: u32,
}

impl Block<'_> {
    pub(crate) fn flag(&mut self, flag: Flag) {
        self.builder.rows.contents.add(Contents::of_flag(flag));
        self.builder.add_term(Class::Flag, flag.word());
    }

    /// Starts a document. All but a parent get the parent's number in `link`.
    pub(crate) fn start(&mut self, partition: Partition, facts: u64, link: u64, place: u32) {
        let is_parent = self.builder.rows.count(Partition::Matches) == self.parent;
        self.builder.start(
            partition,
            Row {
                facts,
                link: if is_parent {
                    link
                } else {
                    link | PARENT.put(self.parent)
                },
                place,
            },
        );
    }

    /// Starts a document whose names are kept whole, and can be found by each of their words.
    pub(crate) fn start_labelled(
        &mut self,
        partition: Partition,
        facts: u64,
        link: u64,
        names: &[(Class, &str)],
        blob: &[u8],
    ) -> io::Result<()> {
        let place = self.builder.rows.label(names, blob)?;
        self.start(partition, facts, link, place);
        for &(class, name) in names {
            self.builder.add_words(class, name);
        }
        Ok(())
    }
}

pub(super) fn add(dossier: &Dossier, builder: &mut SegmentBuilder) -> io::Result<()> {
    let mut block = Block {
        parent: builder.rows.count(Partition::Matches),
        builder,
    };
    match &dossier.game {
        Some(game) => {
            add_parent(&mut block, game)?;
            let teams = [
                add_side(&mut block, game, Side::Home)?,
                add_side(&mut block, game, Side::Away)?,
            ];
            add_players(&mut block, game, teams)?;
            add_events(&mut block, game);
            add_unlisted_goals(&mut block, game);
            sentences::add_remarks(&mut block, game);
        }
        None => block.start_labelled(Partition::Matches, 0, 0, &[], &[])?,
    }
    let origins = reports::add(&mut block, dossier)?;
    // Backwards, so that the first of equal origins is kept.
    let places: BTreeMap<_, _> = origins
        .into_iter()
        .enumerate()
        .rev()
        .map(|(place, origin)| (origin, place))
        .collect();
    for article in &dossier.articles {
        let place = places.get(&article.0.origin).copied();
        sentences::add_passages(&mut block, article, place.unwrap_or_default())?;
    }
    Ok(())
}

pub(super) fn sideless_goals(game: &Match) -> usize {
    let goals = game.events.iter().filter(|event| event.kind.is_goal());
    goals.filter(|goal| goal.side.is_none()).count()
}

pub(super) fn listed_goals(game: &Match, side: Side) -> usize {
    game.events
        .iter()
        .filter(|event| event.gainer() == Some(side))
        .count()
}

/// The side that gained by each goal that is in the score, and in no event of known side. Where
/// some events have no side, the goals that are in no event at all follow, with none either.
fn unlisted_goals(game: &Match) -> Vec<Option<Side>> {
    let missing = |side: Side| {
        let scored = usize::from(game.fixture.goals().map_or(0, |score| score[side]));
        std::iter::repeat_n(Some(side), scored.saturating_sub(listed_goals(game, side)))
    };
    let mut gainers: Vec<_> = Side::BOTH.into_iter().flat_map(missing).collect();
    if let sideless @ 1.. = sideless_goals(game) {
        gainers.extend(std::iter::repeat_n(
            None,
            gainers.len().saturating_sub(sideless),
        ));
    }
    gainers
}

fn add_players(block: &mut Block, game: &Match, teams: [u64; 2]) -> io::Result<()> {
    let mut took_part = vec![false; game.players.len()];
    let plays = game.events.iter().filter(|event| !event.kind.is_card());
    plays
        .flat_map(Event::people)
        .flatten()
        .for_each(|id| took_part[id.place()] = true);
    let is_booked = |place| {
        game.events
            .iter()
            .any(|event| event.player == PlayerId::new(place))
    };
    let keys: Vec<String> = game
        .players
        .iter()
        .map(|person| person_key(&person.name))
        .collect();
    let hashes: Vec<u64> = keys.iter().map(|key| hash(key)).collect();
    // A feed calls a man by one name only if that is all that he goes by.
    let has_feed = game
        .events
        .iter()
        .any(|event| event.is_told_in(Section::Commentary));
    for (place, person) in game.players.iter().enumerate() {
        let played = match (took_part[place], person.is_off_pitch()) {
            (true, _) => Some(true),
            (false, true) => Some(false),
            (false, false) => person.role.map(|_| true),
        };
        let link = player::SIDE.put_option(person.side.map(|side| side as u8))
            | player::ROLE.put_option(person.role.map(|role| role as u8))
            | player::NUMBER.put_option(person.number)
            | player::POSITION.put_option(person.position.map(|position| position as u8))
            | player::MINUTES
                .put_option(PlayerId::new(place).and_then(|id| game.minutes_played(id)))
            | player::PLAYED.put_option(played)
            | player::FROM_PROSE.put(person.is_from_prose)
            | player::FROM_LINEUP.put(person.is_from_lineup)
            | player::ONLY_NAMED.put(person.is_from_prose && played.is_none() && !is_booked(place));
        // A one-word name is too common to be the same person in another team.
        let key = &keys[place];
        let is_bare = is_single_name(&person.name);
        let team = person
            .side
            .filter(|_| is_bare)
            .map_or(0, |side| teams[side]);
        let names = [&person.name].into_iter().chain(&person.other_names);
        let names = names.map(|name| (Class::Player, name.as_str()));
        let in_prose = person
            .prose_names
            .iter()
            .map(|name| (Class::ProseName, name.as_str()));
        let names: Vec<_> = names.chain(in_prose).collect();
        block.start_labelled(Partition::Players, hashes[place] ^ team, link, &names, &[])?;

        add_other_spellings(block, &person.name, key);
        let has_twin = hashes
            .iter()
            .filter(|&&other| other == hashes[place])
            .count()
            > 1;
        let may_be_short = is_bare && (!has_feed || person.is_from_lineup);
        if has_twin || names.len() > 1 || may_be_short || person.is_from_prose {
            block.flag(Flag::UnsureName);
        }
    }
    Ok(())
}

/// Đ is also written as D and as Dj, and a hyphenated name as one word. A search for any of them must find him.
fn add_other_spellings(block: &mut Block, name: &str, key: &str) {
    let mut add = |class, word: &str| block.builder.add_term(class, word);
    if name.contains(['đ', 'Đ']) {
        key.split(' ').for_each(|word| add(Class::Player, word));
    } else if name.contains(['j', 'J']) && key != fold(name) {
        key.split(' ').for_each(|word| add(Class::Surname, word));
    }
    if name.contains('-') {
        joined_words(name).for_each(|word| add(Class::Player, &word));
    }
}

fn add_events(block: &mut Block, game: &Match) {
    // Per side, or `None` once a sending-off of unknown time makes it uncertain.
    let sendings_off = || {
        game.events
            .iter()
            .filter(|event| event.kind.is_sending_off())
    };
    let mut sent_off = Side::BOTH.map(|side| {
        (!sendings_off().any(|card| card.side == Some(side) && card.when.clock.is_none()))
            .then_some(0u8)
    });
    let mut gone = Vec::new();
    for (place, incident) in (0..).zip(&game.events) {
        let (facts, link) = (
            event_facts(incident, game, sent_off),
            event_link(incident, game),
        );
        block.start(Partition::Events(incident.kind), facts, link, place);
        for (detail, words) in &incident.details {
            let class = Class::ALL[Class::From as usize + *detail as usize - Detail::From as usize];
            block.builder.add_description(class, words);
        }
        if !incident.knows(Mark::OwnGoal) {
            block.flag(Flag::MaybeOwnGoal);
        }
        sentences::add_quotes(block, incident, game);
        if incident.kind == Kind::Substitution && gone.len() < 100 {
            gone.push(incident.other);
        }
        // A card on the bench leaves eleven on the pitch.
        let benched =
            |id: PlayerId| gone.contains(&Some(id)) || game.players[id.place()].is_off_pitch();
        if let Some(side) = incident
            .side
            .filter(|_| incident.kind.is_sending_off() && !incident.player.is_some_and(benched))
        {
            sent_off[side] = sent_off[side].map(|count| count.saturating_add(1));
        }
    }
}

/// `sent_off` is how many each side had lost before it.
fn event_facts(incident: &Event, game: &Match, sent_off: [Option<u8>; 2]) -> u64 {
    let has_plays = game.complete.has(Listing::Plays);
    let known = Mark::OF_EVENTS
        .iter()
        .filter(|&&mark| has_plays || incident.knows(mark));
    let (earliest, latest) = incident.when.bounds();
    let lead = incident
        .score_before()
        .map(|[home, away]| match home.cmp(&away) {
            Ordering::Less => 0u8,
            Ordering::Equal => 1,
            Ordering::Greater => 2,
        });
    let in_play = incident.when.period != Some(Period::Shootout);
    let clock = incident.when.clock.filter(|_| in_play);
    event::KIND.put_option(Some(incident.kind as u8))
        | event::SIDE.put_option(incident.side.map(|side| side as u8))
        | event::EARLIEST.put(earliest)
        | event::LATEST.put(latest)
        | event::TIMED.put(clock.is_some())
        | event::ADDED.put(clock.map_or(0, |clock| clock.added))
        | event::PERIOD.put_option(incident.when.period.map(|period| period as u8))
        | event::BODY.put_option(incident.body.map(|body| body as u8))
        | event::OUTCOME.put_option(incident.outcome.map(|outcome| outcome as u8))
        | event::PENALTY.put(incident.penalty)
        | event::LEAD.put_option(lead)
        | event::OPENER.put_option(incident.state.opener)
        | event::EQUALISER.put_option(incident.state.equaliser)
        | event::WINNER.put_option(incident.state.winner)
        | event::HOME_SENT_OFF.put_option(sent_off[Side::Home])
        | event::AWAY_SENT_OFF.put_option(sent_off[Side::Away])
        | event::PROSE_ONLY.put(incident.rests_on_prose())
        | event::HALF_TIME.put(incident.is_half_time_change())
        | event::MARKS.put(known.fold(0u8, |marks, &mark| marks | 1 << mark as u8))
}

/// Its people, and which descriptions it has.
fn event_link(incident: &Event, game: &Match) -> u64 {
    let people = [event::PLAYER, event::OTHER, event::ASSIST]
        .into_iter()
        .zip(incident.people());
    let link = people.fold(0, |link, (bits, id)| {
        link | bits.put_option(id.map(|id| id.place() as u64))
    });
    let has_plays = game.complete.has(Listing::Plays);
    link | event::DETAILS.put(
        incident
            .details
            .iter()
            .fold(0u8, |has, (detail, _)| has | 1 << *detail as u8),
    ) | event::DESCRIBED.put(has_plays || incident.is_described())
}

/// A row for each goal that only the score proves, so that counts of goals agree with scores.
fn add_unlisted_goals(block: &mut Block, game: &Match) {
    for (place, gainer) in (game.events.len() as u32..).zip(unlisted_goals(game)) {
        let facts = event::KIND.put_option(Some(Kind::Goal as u8))
            | event::SIDE.put_option(gainer.map(|side| side as u8))
            | event::LATEST.put(pressbox_core::model::Clock::LAST_MINUTE)
            | event::UNLISTED.put(true);
        block.start(Partition::Events(Kind::Goal), facts, 0, place);
    }
}
