//! A match as documents, with all that questions filter by worked out in advance.

use std::cmp::Ordering;
use std::io;

use rustc_hash::FxHashSet;

use super::bits::{HEAD, event, head, passage, player, side};
use super::blob;
use super::draft::Draft;
use super::rows::Row;
use super::schema::{Class, Zone};
use crate::model::{
    Category, Detail, Event, Keyword, Kind, Listing, Mark, Match, Period, PlayerId, Role, Section,
    Side,
};
use crate::names::{Round, fold, fold_word, hash, teams};
use crate::reconcile::{Article, Dossier};

/// Adds one match's documents to a segment.
struct Block<'a> {
    draft: &'a mut Draft,
    head: u32,
}

impl Block<'_> {
    /// Starts a document. All but a head get the head's number in `link`.
    fn start(&mut self, zone: Zone, facts: u64, link: u64, place: u32) {
        let is_head = self.draft.rows.count(Zone::Heads) == self.head;
        self.draft.start(
            zone,
            Row {
                facts,
                link: if is_head {
                    link
                } else {
                    link | HEAD.put(self.head)
                },
                place,
            },
        );
    }

    /// Starts a document whose names are kept whole, and can be found by each of their words.
    fn start_labelled(
        &mut self,
        zone: Zone,
        facts: u64,
        link: u64,
        names: &[(Class, &str)],
        blob: &[u8],
    ) -> io::Result<()> {
        let place = self.draft.rows.label(names, blob)?;
        self.start(zone, facts, link, place);
        for &(class, name) in names {
            fold(name)
                .split(' ')
                .for_each(|word| self.draft.add_term(class, word));
        }
        Ok(())
    }
}

pub(super) fn add(dossier: &Dossier, draft: &mut Draft) -> io::Result<()> {
    let mut block = Block {
        head: draft.rows.count(Zone::Heads),
        draft,
    };
    match &dossier.game {
        Some(game) => {
            add_head(&mut block, game)?;
            let teams = [
                add_side(&mut block, game, Side::Home)?,
                add_side(&mut block, game, Side::Away)?,
            ];
            add_players(&mut block, game, teams)?;
            add_events(&mut block, game);
        }
        None => block.start_labelled(Zone::Heads, 0, 0, &[], &[])?,
    }
    for (number, article) in dossier.articles.iter().enumerate() {
        add_passages(&mut block, article, number)?;
    }
    Ok(())
}

fn sideless_goals(game: &Match) -> usize {
    let goals = game.events.iter().filter(|event| event.kind.is_goal());
    goals.filter(|goal| goal.side.is_none()).count()
}

fn listed_goals(game: &Match, side: Side) -> usize {
    game.events
        .iter()
        .filter(|event| event.gainer() == Some(side))
        .count()
}

/// The side that gained by each goal that is in the score, and in no event of known side. Where
/// some events have no side, the goals that are in no event at all follow, with none either.
fn unlisted_goals(game: &Match) -> Vec<Option<Side>> {
    let missing = |side: Side| {
        let scored = usize::from(game.fixture.score.map_or(0, |score| score[side]));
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

fn add_head(block: &mut Block, game: &Match) -> io::Result<()> {
    let fixture = &game.fixture;
    let has = |kind| game.events.iter().any(|event| event.kind == kind);
    let shootout_winner = fixture.shootout.and_then(|kicks| {
        Side::BOTH
            .into_iter()
            .find(|&side| kicks[side] > kicks[side.other()])
    });
    let facts = head::IS_MATCH.put(true)
        | head::DATE.put(fixture.date.map_or(0, |date| date.number()))
        | head::HOME_GOALS.put_option(fixture.score.map(|score| score[0]))
        | head::AWAY_GOALS.put_option(fixture.score.map(|score| score[1]))
        | head::COMPLETE.put(game.complete.0)
        | head::SCORE_BASIS.put_option(game.score_basis.map(|basis| basis as u8))
        | head::LACKS_KICKS.put(fixture.shootout.is_some() && !has(Kind::ShootoutKick))
        | head::SIDELESS_GOALS.put(sideless_goals(game) > 0)
        | head::HOME_KNOWN.put(game.home_known)
        | head::EXTRA_TIME.put_option(game.extra_time)
        | head::SHOOTOUT.put(fixture.shootout.is_some())
        | head::SHOOTOUT_WINNER.put_option(shootout_winner.map(|side| side as u8))
        | head::CATEGORY.put_option(fixture.category.map(|category| category as u8))
        | head::ROUND.put_option(
            fixture
                .stage
                .as_deref()
                .and_then(Round::of)
                .map(|round| round as u8),
        );
    let link = head::PLAYERS.put(game.players.len() as u64)
        | head::FIRST_PLAYER.put(block.draft.rows.count(Zone::Players))
        | head::ATTENDANCE.put_option(fixture.attendance);
    let season = fixture
        .season
        .clone()
        .or_else(|| Some(fixture.date?.season().into()));
    let labels = [
        (Class::Competition, &fixture.competition),
        (Class::Season, &season),
        (Class::Stage, &fixture.stage),
        (Class::Venue, &fixture.venue),
        (Class::City, &fixture.city),
        (Class::Country, &fixture.country),
        (Class::Referee, &fixture.referee),
    ];
    let labels: Vec<_> = labels
        .into_iter()
        .filter_map(|(class, label)| Some((class, label.as_deref()?)))
        .collect();
    block.start_labelled(Zone::Heads, facts, link, &labels, &blob::pack_match(game)?)?;
    block.draft.mark_as_match();
    block.draft.add_term(Class::MatchId, &fold(&game.id));

    // A match repeats its few hundred words thousands of times, so they are thinned out before they are folded.
    let quotes = game
        .events
        .iter()
        .flat_map(|event| &event.evidence)
        .filter(|evidence| evidence.section == Section::Commentary);
    let mut pieces = FxHashSet::with_capacity_and_hasher(256, Default::default());
    pieces.extend(quotes.flat_map(|evidence| evidence.quote.split_ascii_whitespace()));
    let mut word = String::new();
    for piece in pieces
        .into_iter()
        .flat_map(|piece| piece.split(['-', '.', ',', '(', ')']))
        .filter(|piece| !piece.is_empty())
    {
        fold_word(piece, &mut word);
        block.draft.add_term(Class::Quoted, &word);
    }
    Ok(())
}

/// Returns the team's hash.
fn add_side(block: &mut Block, game: &Match, of: Side) -> io::Result<u64> {
    let goals = || game.events.iter().filter(|event| event.kind.is_goal());
    let all_known = game.fixture.score.is_some_and(|[a, b]| {
        goals().filter(|goal| goal.score.is_some()).count() == usize::from(a) + usize::from(b)
    });
    let scores = goals()
        .filter_map(|goal| goal.score)
        .chain(game.fixture.score);
    let leads = scores.map(|score| score[of].saturating_sub(score[of.other()]));
    let lead = leads.max().unwrap_or_default();
    let most_lead = if all_known {
        Some(lead)
    } else {
        game.fixture.score.map(|score| score[of].max(lead))
    };
    let scored_first = match game
        .fixture
        .score
        .map(|score| (score[of], score[of.other()]))
    {
        Some((0, _)) => Some(false),
        Some((_, 0)) => Some(true),
        _ => goals()
            .find(|goal| goal.state.opener == Some(true))
            .and_then(Event::gainer)
            .map(|gainer| gainer == of),
    };
    let half_key = hash(&game.id) >> (32 * of as u8) & u64::from(u32::MAX);
    let link = side::HALF_KEY.put(half_key);
    let more = side::LEAD_AT_LEAST.put(lead)
        | side::LEAD_AT_MOST.put_option(most_lead)
        | side::SCORED_FIRST.put_option(scored_first)
        | side::LISTED_GOALS.put(listed_goals(game, of) as u64);
    let name = game.fixture.team(of);
    let key = teams::key(name);
    let team = hash(&key) ^ game.fixture.category.unwrap_or(Category::Men) as u64;
    let manager = game.fixture.managers[of]
        .as_deref()
        .map(|manager| (Class::Manager, manager));
    let names: Vec<_> = [(Class::Team, name)].into_iter().chain(manager).collect();
    block.start_labelled(Zone::Heads, team, link, &names, &[])?;
    block.draft.rows.widen(more);
    block.draft.add_term(Class::TeamKey, &key);
    Ok(team)
}

fn add_players(block: &mut Block, game: &Match, teams: [u64; 2]) -> io::Result<()> {
    let mut took_part = vec![false; game.players.len()];
    let plays = game.events.iter().filter(|event| !event.kind.is_card());
    plays
        .flat_map(Event::people)
        .flatten()
        .for_each(|id| took_part[id.place()] = true);
    for (place, person) in game.players.iter().enumerate() {
        let played = if took_part[place] {
            Some(true)
        } else {
            person.role.map(|role| role != Role::Unused)
        };
        let link = player::SIDE.put_option(person.side.map(|side| side as u8))
            | player::ROLE.put_option(person.role.map(|role| role as u8))
            | player::NUMBER.put_option(person.number)
            | player::POSITION.put_option(person.position.map(|position| position as u8))
            | player::MINUTES
                .put_option(PlayerId::new(place).and_then(|id| game.minutes_played(id)))
            | player::PLAYED.put_option(played);
        // A one-word name is too common to be the same person in another team.
        let folded = fold(&person.name);
        let team = person
            .side
            .filter(|_| !folded.contains(' '))
            .map_or(0, |side| teams[side]);
        block.start_labelled(
            Zone::Players,
            hash(&folded) ^ team,
            link,
            &[(Class::Player, &person.name)],
            &[],
        )?;
    }
    Ok(())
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
    for (place, happening) in (0..).zip(&game.events) {
        let (earliest, latest) = happening.when.bounds();
        let lead = happening
            .score_before()
            .map(|[home, away]| match home.cmp(&away) {
                Ordering::Less => 0u8,
                Ordering::Equal => 1,
                Ordering::Greater => 2,
            });
        let in_play = happening.when.period != Some(Period::Shootout);
        let clock = happening.when.clock.filter(|_| in_play);
        let facts = event::KIND.put_option(Some(happening.kind as u8))
            | event::SIDE.put_option(happening.side.map(|side| side as u8))
            | event::EARLIEST.put(earliest)
            | event::LATEST.put(latest)
            | event::TIMED.put(clock.is_some())
            | event::ADDED.put(clock.map_or(0, |clock| clock.added))
            | event::PERIOD.put_option(happening.when.period.map(|period| period as u8))
            | event::BODY.put_option(happening.body.map(|body| body as u8))
            | event::OUTCOME.put_option(happening.outcome.map(|outcome| outcome as u8))
            | event::PENALTY.put(happening.penalty)
            | event::LEAD.put_option(lead)
            | event::OPENER.put_option(happening.state.opener)
            | event::EQUALISER.put_option(happening.state.equaliser)
            | event::WINNER.put_option(happening.state.winner)
            | event::HOME_SENT_OFF.put_option(sent_off[Side::Home])
            | event::AWAY_SENT_OFF.put_option(sent_off[Side::Away])
            | event::PROSE_ONLY.put(happening.rests_on_prose())
            | event::HALF_TIME.put(happening.is_half_time_change());
        let people = [event::PLAYER, event::OTHER, event::ASSIST]
            .into_iter()
            .zip(happening.people());
        let link = people.fold(0, |link, (bits, id)| {
            link | bits.put_option(id.map(|id| id.place() as u64))
        });
        let has_plays = game.complete.has(Listing::Plays);
        let settled = Mark::ALL
            .iter()
            .filter(|&&mark| has_plays || happening.settles(mark));
        let link = link
            | event::MARKS.put(settled.fold(0u8, |marks, &mark| marks | 1 << mark as u8))
            | event::DETAILS.put(
                happening
                    .details
                    .iter()
                    .fold(0u8, |has, (detail, _)| has | 1 << *detail as u8),
            )
            | event::DESCRIBED.put(has_plays || happening.is_described());
        block.start(Zone::Events(happening.kind), facts, link, place);
        for (detail, words) in &happening.details {
            let class = Class::ALL[Class::From as usize + *detail as usize - Detail::From as usize];
            block.draft.add_term(class, &fold(words));
        }
        if happening.kind == Kind::Substitution && gone.len() < 100 {
            gone.push(happening.other);
        }
        // A card on the bench leaves eleven on the pitch.
        let benched = |id: PlayerId| {
            gone.contains(&Some(id)) || game.players[id.place()].role == Some(Role::Unused)
        };
        if let Some(side) = happening
            .side
            .filter(|_| happening.kind.is_sending_off() && !happening.player.is_some_and(benched))
        {
            sent_off[side] = sent_off[side].map(|count| count.saturating_add(1));
        }
    }
    for (place, gainer) in (game.events.len() as u32..).zip(unlisted_goals(game)) {
        let facts = event::KIND.put_option(Some(Kind::Goal as u8))
            | event::SIDE.put_option(gainer.map(|side| side as u8))
            | event::LATEST.put(crate::model::Clock::LAST_MINUTE)
            | event::UNLISTED.put(true);
        block.start(Zone::Events(Kind::Goal), facts, 0, place);
    }
}

fn add_passages(block: &mut Block, article: &Article, number: usize) -> io::Result<()> {
    let mut subject = "";
    for (place, sentence) in article.sentences.iter().enumerate() {
        let facts = passage::SENTENCE.put(place as u64)
            | passage::ARTICLE.put(number as u64)
            | passage::KIND.put_option(Some(sentence.kind as u8))
            | passage::WORDS.put(sentence.text.split_ascii_whitespace().count() as u64);
        let blob = if place == 0 {
            blob::pack(article)?
        } else {
            Vec::new()
        };
        block.start_labelled(Zone::Passages, facts, 0, &[], &blob)?;
        block.draft.add_text(&sentence.text);
        // A sentence that says only "he" is found under the name that it carries on from.
        match sentence.subject() {
            Some(named) => subject = named,
            None if sentence.says_he() => block.draft.add_text(subject),
            None => {}
        }
    }
    Ok(())
}
