//! Which reports are one match, and which mentions are one event.

mod cast;
mod events;
mod grouping;
mod scorers;
mod state;

use cast::Cast;

use crate::extract::{Account, Sentence, Telling, Trust};
use crate::model::{
    Coverage, Kind, Listing, Match, Origin, Period, Role, ScoreBasis, Section, Side,
};
use crate::names::{fold, hash};

/// How many reports of one match are set beside each other.
const MOST_HEARD: usize = 100;

/// The sentences of one report.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Article {
    pub origin: Origin,
    pub sentences: Vec<Sentence>,
}

/// A match with its reports' prose, or an article that is about no match.
pub(crate) struct Dossier {
    pub game: Option<Match>,
    pub articles: Vec<Article>,
}

/// Reconciles all the reports of one pair of teams. The result does not depend on their order.
pub(crate) fn reconcile(mut accounts: Vec<Account>) -> Vec<Dossier> {
    accounts.sort_by(|a, b| (a.digest, &a.origin).cmp(&(b.digest, &b.origin)));
    let (matches, mut articles): (Vec<_>, Vec<_>) =
        accounts.into_iter().partition(Account::is_match);
    articles.dedup_by_key(|account| account.digest);
    let mut dossiers: Vec<Dossier> = grouping::group(matches).into_iter().map(merge).collect();
    let mut seen = rustc_hash::FxHashMap::default();
    for game in dossiers
        .iter_mut()
        .filter_map(|dossier| dossier.game.as_mut())
    {
        let repeats = seen
            .entry(game.id.clone())
            .and_modify(|repeats| *repeats += 1)
            .or_insert(1);
        if *repeats > 1 {
            game.id = format!("{}-{repeats}", game.id).into();
        }
    }
    let alone = |account: Account| Dossier {
        game: None,
        articles: vec![Article {
            origin: account.origin,
            sentences: account.sentences,
        }],
    };
    dossiers.extend(
        articles
            .into_iter()
            .filter(|account| !account.sentences.is_empty())
            .map(alone),
    );
    dossiers
}

fn rank(account: &Account) -> Section {
    account
        .tellings
        .iter()
        .filter(|telling| !telling.events.is_empty())
        .map(|telling| telling.section)
        .min()
        .unwrap_or(Section::Prose)
}

/// Makes one match of its reports.
fn merge(mut accounts: Vec<Account>) -> Dossier {
    let fullness = |account: &Account| {
        account
            .tellings
            .iter()
            .map(|telling| telling.events.len())
            .sum::<usize>()
    };
    accounts.sort_by_key(|account| (rank(account), std::cmp::Reverse(fullness(account))));
    let mut game = Match::default();
    settle_fixture(&mut game, &mut accounts);
    let (mut tellings, mut articles, mut digests) =
        (Vec::new(), Vec::new(), rustc_hash::FxHashSet::default());
    for account in accounts {
        let report = game.reports.len() as u32;
        game.reports.push(account.origin.clone());
        // A copy under another name is listed, and adds nothing.
        if !digests.insert(account.digest) {
            continue;
        }
        if digests.len() == MOST_HEARD + 1 {
            game.notes.push((
                None,
                format!("Events are taken from the {MOST_HEARD} most trusted reports alone."),
            ));
        }
        for mut telling in account
            .tellings
            .into_iter()
            .filter(|_| digests.len() <= MOST_HEARD)
        {
            let mentions = telling
                .scorers
                .iter_mut()
                .flat_map(|scorer| &mut scorer.mentions)
                .map(|(_, goal)| goal);
            telling
                .events
                .iter_mut()
                .chain(mentions)
                .flat_map(|event| &mut event.evidence)
                .for_each(|evidence| evidence.report = report);
            tellings.push(telling);
        }
        if !account.sentences.is_empty() {
            articles.push(Article {
                origin: account.origin,
                sentences: account.sentences,
            });
        }
    }
    tellings.sort_by_key(|telling| telling.section);
    tell(&mut game, tellings);
    Dossier {
        game: Some(game),
        articles,
    }
}

/// Turns every report to one order of teams, and takes each fact from the most trusted that has it.
fn settle_fixture(game: &mut Match, accounts: &mut [Account]) {
    let leader = accounts
        .iter()
        .position(|account| account.home_known)
        .unwrap_or(0);
    let teams = accounts[leader]
        .fixture
        .teams
        .clone()
        .map(Option::unwrap_or_default);
    game.home_known = accounts[leader].home_known;
    for account in accounts.iter_mut() {
        let side =
            |side| crate::names::teams::side_of(account.fixture.team(side), [&teams[0], &teams[1]]);
        if side(Side::Home).or(side(Side::Away).map(Side::other)) == Some(Side::Away) {
            if account.home_known {
                game.notes
                    .push((None, "Reports differ on which team was at home.".into()));
            }
            account.swap_sides();
        }
        game.fixture.fill_from(&account.fixture);
        game.extra_time = game.extra_time.or(account.extra_time);
        for side in Side::BOTH {
            if account.fixture.team(side).len() > game.fixture.team(side).len() {
                game.fixture.teams[side].clone_from(&account.fixture.teams[side]);
            }
        }
    }
    let scored = accounts
        .iter()
        .filter(|account| account.fixture.score.is_some() && account.score_trust > Trust::Counted);
    let best = scored.clone().reduce(|best, next| {
        if next.score_trust > best.score_trust {
            next
        } else {
            best
        }
    });
    game.fixture.score = best.and_then(|account| account.fixture.score);
    game.score_basis = best.map(|_| ScoreBasis::Stated);
    if let Some(other) = scored
        .filter(|account| account.score_trust >= Trust::Stated)
        .find(|account| account.fixture.score != game.fixture.score)
    {
        game.notes.push((
            None,
            format!(
                "Reports differ on the score: {}, or {}.",
                game.fixture, other.fixture
            ),
        ));
    }
    if let Some(other) = accounts
        .iter()
        .filter_map(|account| account.fixture.date)
        .find(|&date| Some(date) != game.fixture.date)
    {
        game.notes.push((
            None,
            format!("Reports differ on the date: one gives {other}."),
        ));
    }
    let named = accounts
        .iter()
        .filter_map(|account| account.match_id.clone())
        .min();
    game.id = named
        .or_else(|| {
            accounts
                .iter()
                .filter_map(|account| account.exported_id.clone())
                .min()
        })
        .unwrap_or_else(|| {
            let mut keys = accounts[0].team_keys().unwrap_or_default();
            keys.sort();
            let content = accounts
                .iter()
                .map(|account| account.digest)
                .min()
                .unwrap_or_default();
            let day = game
                .fixture
                .date
                .map_or(content.to_string(), |date| date.to_string());
            format!(
                "m-{:012x}",
                hash(&format!("{} {} {day}", keys[0], keys[1])) >> 16
            )
            .into()
        });
}

/// Merges the tellings, most trusted first, and derives what follows from them all.
fn tell(game: &mut Match, tellings: Vec<Telling>) {
    let mut cast = Cast::default();
    let mut ledger = events::Ledger::default();
    let mut claims = Vec::new();
    let mut prose_reports = 0;
    for mut telling in tellings {
        cast.admit(&mut telling, &ledger.events);
        if telling.section == Section::Prose {
            ledger.bound_by_neighbours();
            prose_reports += 1;
        }
        claims.append(&mut telling.scorers);
        ledger.merge(telling, &cast, game.fixture.score);
    }
    ledger.bound_by_neighbours();
    scorers::place(
        claims,
        prose_reports,
        &mut ledger,
        &mut cast,
        game.fixture.score,
    );
    game.complete = ledger.complete;
    (game.events, game.players) = (ledger.events, cast.players);
    settle_players(game);
    settle_result(game);
    state::derive(game);
    game.notes
        .extend(ledger.notes.into_iter().map(|(quote, note)| {
            (
                game.events
                    .iter()
                    .position(|event| {
                        event
                            .evidence
                            .first()
                            .is_some_and(|first| first.quote == quote)
                    })
                    .map(|at| at as u32),
                note,
            )
        }));
    game.notes.dedup();
}

/// Gives roles from substitutions, and drops people whom prose names but no event involves.
fn settle_players(game: &mut Match) {
    let mut involved = vec![false; game.players.len()];
    for event in &mut game.events {
        event
            .people()
            .into_iter()
            .flatten()
            .for_each(|id| involved[id.place()] = true);
        let Some(player) = event.player.map(|id| &mut game.players[id.place()]) else {
            continue;
        };
        event.side = event.side.or(player.side);
        if event.kind == Kind::Substitution && player.role != Some(Role::Starter) {
            player.role = Some(Role::Substitute);
        }
    }
    // When every change is known, whoever took part in play without coming on must have started. A card proves
    // nothing, since coaches and unused substitutes get them too.
    if game.complete.has(Listing::Substitutions) {
        for id in game
            .events
            .iter()
            .filter(|event| !event.kind.is_card() && event.kind != Kind::Var)
            .flat_map(|event| event.people())
            .flatten()
        {
            game.players[id.place()].role.get_or_insert(Role::Starter);
        }
    }
    let kept: Vec<bool> = game
        .players
        .iter()
        .zip(involved)
        .map(|(player, involved)| {
            involved || player.side.is_some() && !fold(&player.name).is_empty()
        })
        .collect();
    if kept.contains(&false) {
        let renumbered: Vec<usize> = kept
            .iter()
            .scan(0, |next, &keep| {
                Some(std::mem::replace(next, *next + usize::from(keep)))
            })
            .collect();
        for id in game.events.iter_mut().flat_map(|event| event.people_mut()) {
            *id = id.and_then(|id| crate::model::PlayerId::new(renumbered[id.place()]));
        }
        let mut kept = kept.into_iter();
        game.players.retain(|_| kept.next().unwrap_or_default());
    }
}

/// Counts a score where none is stated, and works out whether the goals are all there.
fn settle_result(game: &mut Match) {
    let goals = || game.events.iter().filter(|event| event.kind.is_goal());
    let counted = Side::BOTH.map(|side| {
        goals()
            .filter(|goal| goal.gainer() == Some(side))
            .count()
            .min(99) as u8
    });
    match game.fixture.score {
        Some(score) => game.complete.set(
            Listing::Goals,
            goals().count() == usize::from(score[0]) + usize::from(score[1]),
        ),
        // Prose may pass over goals, so counting its goals would be a guess.
        None if game.complete != Coverage::default() && game.complete.has(Listing::Goals)
            || game.events.iter().any(|event| !event.rests_on_prose()) =>
        {
            game.fixture.score = Some(counted);
            game.score_basis = Some(ScoreBasis::Counted);
        }
        None => {}
    }
    if game.events.iter().any(|event| {
        matches!(
            event.when.period,
            Some(Period::ExtraFirst | Period::ExtraSecond)
        )
    }) {
        game.extra_time = Some(true);
    }
}
