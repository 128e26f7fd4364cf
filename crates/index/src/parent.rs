//! A match's own document, and those of its two sides.

use std::io;

use pressbox_core::model::{
    Category, DoubtKind, Event, Fixture, Kind, Match, Name, Outcome, Score, Side, Status,
};
use pressbox_core::names::{Competition, CompetitionKind, Round, fold, hash, teams};

use super::bits::{Bits, parent, side};
use super::blob;
use super::documents::{Block, listed_goals, sideless_goals};
use super::schema::{Class, Flag, Partition};

pub(super) fn add_parent(block: &mut Block, game: &Match) -> io::Result<()> {
    let fixture = &game.fixture;
    let competition = fixture.competition.as_deref().map(Competition::named);
    let is_suspect = count_doubts(game, DoubtKind::Duplicate) > 0;
    let link = parent::PLAYERS.put(game.players.len() as u64)
        | parent::FIRST_PLAYER.put(block.builder.rows.count(Partition::Players))
        | parent::ATTENDANCE.put_option(fixture.attendance)
        | parent::MAYBE_LATE.put(fixture.may_be_dated_late())
        | parent::IS_SUSPECT.put(is_suspect);
    let season = season(fixture, competition.as_ref());
    let nation = competition
        .as_ref()
        .and_then(|competition| nation(fixture, competition));
    let labels = [
        (
            Class::Competition,
            competition
                .as_ref()
                .map(|competition| competition.name.as_str()),
        ),
        (Class::Season, season.as_deref()),
        (Class::Stage, fixture.stage.as_deref()),
        (Class::Venue, fixture.venue.as_deref()),
        (Class::City, fixture.city.as_deref()),
        (Class::Country, fixture.country.as_deref()),
        (Class::Referee, fixture.referee.as_deref()),
        (Class::Nation, nation),
    ];
    let labels: Vec<_> = labels
        .into_iter()
        .filter_map(|(class, label)| Some((class, label?)))
        .collect();
    block.start_labelled(
        Partition::Matches,
        facts(game),
        link,
        &labels,
        &blob::pack_match(game)?,
    )?;
    block
        .builder
        .rows
        .set_more(particulars(game, competition.as_ref()));
    block.builder.mark_as_match();
    block.builder.add_term(Class::MatchId, &fold(&game.id));

    if let (Some(competition), Some(stated)) = (competition, &fixture.competition) {
        block
            .builder
            .add_term(Class::CompetitionKey, &competition.key());
        block.builder.add_words(Class::Competition, stated);
    }
    let flags = [
        (
            Flag::Doubt,
            game.notes.iter().any(|note| note.doubt.is_some()),
        ),
        (Flag::Suspect, is_suspect),
        (
            Flag::BoxScore,
            fixture.half_time.is_some() || fixture.totals.iter().any(|totals| !totals.is_empty()),
        ),
        (Flag::MaybeLate, fixture.may_be_dated_late()),
        (Flag::Neutral, fixture.neutral == Some(true)),
    ];
    flags
        .into_iter()
        .filter(|(_, is_set)| *is_set)
        .for_each(|(flag, _)| block.flag(flag));

    Ok(())
}

fn count_doubts(game: &Match, kind: DoubtKind) -> u64 {
    game.notes.iter().filter(|note| note.is(kind)).count() as u64
}

/// The stated season, else the one that the date falls in, so that a dated match always has one.
fn season(fixture: &Fixture, competition: Option<&Competition>) -> Option<Name> {
    fixture.season.clone().or_else(|| {
        let date = fixture.date?;
        Some(competition.map_or_else(
            || date.season().into(),
            |competition| competition.edition_on(date),
        ))
    })
}

/// The country of a domestic competition. Only a league is sure to be played in its own.
fn nation<'a>(fixture: &'a Fixture, competition: &Competition) -> Option<&'a str> {
    let ground = fixture
        .country
        .as_deref()
        .filter(|_| competition.kind == CompetitionKind::League);
    competition
        .country()
        .or(ground.map(|country| teams::known(country).unwrap_or(country)))
}

fn particulars(game: &Match, competition: Option<&Competition>) -> u64 {
    let fixture = &game.fixture;
    let both = |score: Option<Score>, [home, away]: [Bits; 2]| {
        home.put_option(score.map(|score| score[0])) | away.put_option(score.map(|score| score[1]))
    };
    both(fixture.goals(), [parent::HOME_PLAYED, parent::AWAY_PLAYED])
        | both(
            fixture.aggregate,
            [parent::HOME_AGGREGATE, parent::AWAY_AGGREGATE],
        )
        | parent::LEG.put_option(fixture.leg)
        | parent::KIND.put_option(competition.map(|competition| competition.kind as u8))
        | parent::KICK_OFF.put_option(
            fixture
                .kick_off
                .zip(fixture.date)
                .map(|(time, date)| time.minutes_into(date)),
        )
        | parent::GOLDEN_GOAL.put_option(game.had_golden_goal())
        | parent::SHOOTOUT_KNOWN.put(fixture.went_to_shootout().is_some())
        | parent::ONLY_FOR_GOALS.put(!fixture.marks_goalless)
        | parent::CONFLICTS.put(count_doubts(game, DoubtKind::Conflict))
        | parent::SPELLINGS.put(count_doubts(game, DoubtKind::Spelling))
}

/// Prose tells of the few kicks that mattered, and so may a list that falls short of the shoot-out's score.
fn lists_all_kicks(game: &Match) -> bool {
    let kicks = || {
        game.events
            .iter()
            .filter(|event| event.kind == Kind::ShootoutKick)
    };
    let may_have_scored = kicks().filter(|kick| {
        kick.outcome
            .is_none_or(|outcome| outcome == Outcome::Scored)
    });
    let [home, away] = game.fixture.shootout.unwrap_or_default().map(usize::from);
    kicks().any(|kick| !kick.rests_on_prose()) && may_have_scored.count() >= home + away
}

fn facts(game: &Match) -> u64 {
    let Fixture {
        score,
        shootout_winner,
        ..
    } = game.fixture;
    let fixture = &game.fixture;
    let has_shootout = fixture.has_shootout();
    parent::IS_MATCH.put(true)
        | parent::DATE.put(fixture.date.map_or(0, |date| date.number()))
        | parent::HOME_GOALS.put_option(score.map(|score| score[0]))
        | parent::AWAY_GOALS.put_option(score.map(|score| score[1]))
        | parent::COMPLETE.put(game.complete.0)
        | parent::SCORE_BASIS.put_option(game.score_basis.map(|basis| basis as u8))
        | parent::LACKS_KICKS.put(has_shootout && !lists_all_kicks(game))
        | parent::SIDELESS_GOALS.put(sideless_goals(game) > 0)
        | parent::HOME_KNOWN.put(game.home_known)
        | parent::EXTRA_TIME.put_option(fixture.extra_time)
        | parent::SHOOTOUT.put(has_shootout)
        | parent::SHOOTOUT_WINNER.put_option(shootout_winner.map(|side| side as u8))
        | parent::CATEGORY.put_option(fixture.category.map(|category| category as u8))
        | parent::ROUND.put_option(
            fixture
                .stage
                .as_deref()
                .and_then(Round::of)
                .map(|round| round as u8),
        )
        | parent::STATUS.put(fixture.status.unwrap_or(Status::Finished) as u8)
        | parent::NEUTRAL.put(fixture.neutral == Some(true))
}

/// Returns the team's hash.
pub(super) fn add_side(block: &mut Block, game: &Match, of: Side) -> io::Result<u64> {
    let goals = || game.events.iter().filter(|event| event.kind.is_goal());
    let all_known = game.fixture.goals().is_some_and(|[a, b]| {
        goals().filter(|goal| goal.score.is_some()).count() == usize::from(a) + usize::from(b)
    });
    let scores = goals()
        .filter_map(|goal| goal.score)
        .chain(game.fixture.goals());
    let leads = scores.map(|score| score[of].saturating_sub(score[of.other()]));
    let lead = leads.max().unwrap_or_default();
    let most_lead = if all_known {
        Some(lead)
    } else {
        game.fixture.goals().map(|score| score[of].max(lead))
    };
    let scored_first = match game
        .fixture
        .goals()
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
        | side::HALF_TIME.put_option(game.fixture.half_time.map(|score| score[of]))
        | side::LISTED_GOALS.put(listed_goals(game, of) as u64);
    let name = game.fixture.team(of);
    let key = teams::key(name);
    let team = hash(&key) ^ game.fixture.category.unwrap_or(Category::Men) as u64;
    let manager = game.fixture.managers[of]
        .as_deref()
        .map(|manager| (Class::Manager, manager));
    let others = game.other_names[of]
        .iter()
        .map(|other| (Class::Team, other.as_str()));
    let names: Vec<_> = [(Class::Team, name)]
        .into_iter()
        .chain(others)
        .chain(manager)
        .collect();
    let totals = Some(&game.fixture.totals[of]).filter(|totals| !totals.is_empty());
    let totals = totals
        .map(postcard::to_stdvec)
        .transpose()
        .map_err(io::Error::other)?;
    block.start_labelled(
        Partition::Matches,
        team,
        link,
        &names,
        &totals.unwrap_or_default(),
    )?;
    block.builder.rows.set_more(more);
    block.builder.add_term(Class::TeamKey, &key);
    game.other_names[of]
        .iter()
        .for_each(|other| block.builder.add_term(Class::TeamKey, &teams::key(other)));
    Ok(team)
}
