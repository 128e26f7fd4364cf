//! Answers which reports are of one match, and which of their mentions are of one event or one player.
//!
//! It never knows how a report was worded, where it is stored, or any match of other teams: it is given the
//! accounts that `pressbox-extract` made of some reports, and gives back matches.
//!
//! - The result depends on the reports' content, and never on the order in which they came.
//! - Sources are taken in order of trust: data, commentary, line-ups, prose. A later one adds to what an earlier one
//!   gave, and once a kind of event is listed in full it adds only quotes and details.
//! - An article changes no name, score or list that data or commentary gave.
//! - Goals never outnumber the score.
//! - What the evidence leaves open is kept on the match as a doubt, with the remedy that would settle it.
//!
//! `grouping` sorts reports into matches on the `evidence` of their facts and their `people`, and `placing` adds those
//! that a user has joined or parted. `merge` then makes each match: its `fixture`, its `squads`, its `timeline` and the
//! `scorers` that prose names, and from those the `roles`, the `result` and the `state`.

mod conflicts;
mod evidence;
mod fixture;
mod grouping;
mod insertion;
mod keepers;
mod mentions;
mod merge;
mod pairing;
mod people;
mod placing;
mod quotes;
mod remedies;
mod result;
mod roles;
mod scorers;
mod squads;
mod state;
mod timeline;

use pressbox_core::article::{Article, Dossier};
use pressbox_core::model::Match;
use pressbox_core::names::Aliases;
use pressbox_extract::{Account, attributions, bind_pages};
use rustc_hash::FxHashMap;

use grouping::Suspicion;

/// Reconciles all the reports of some linked pairs of teams.
pub fn reconcile(accounts: Vec<Account>, aliases: &Aliases) -> Vec<Dossier> {
    let mut accounts = bind_pages(accounts);
    accounts
        .iter_mut()
        .for_each(|account| account.rename(aliases));
    // Every tie from here on is broken by this order, which is the content's.
    accounts.sort_by(|a, b| (a.digest, &a.origin).cmp(&(b.digest, &b.origin)));
    lend_teams(&mut accounts);
    let of_none = accounts
        .extract_if(.., |account| !account.is_match())
        .collect();
    matches(accounts).chain(lone_articles(of_none)).collect()
}

/// The matches that these reports tell of, each with its articles.
fn matches(accounts: Vec<Account>) -> impl Iterator<Item = Dossier> {
    let groups = placing::group(accounts);
    let twins: Vec<_> = groups.iter().map(|group| group.twin).collect();
    let (mut games, articles): (Vec<Match>, Vec<_>) = groups
        .into_iter()
        .map(|group| merge::merge(group.accounts))
        .unzip();
    number_repeated_ids(&mut games);
    let mut by_date: Vec<&mut Match> = games.iter_mut().collect();
    by_date.sort_by_key(|game| (game.fixture.date.is_none(), game.fixture.date));
    result::add_aggregates(by_date.into_iter());
    note_duplicates(&mut games, &twins);
    let both = games.into_iter().zip(articles);
    both.map(|(game, articles)| dossier(Some(game), articles))
}

/// `twins` has, for each match, the place of any that it may repeat.
fn note_duplicates(games: &mut [Match], twins: &[Option<(usize, Suspicion)>]) {
    let is_dated = |game: &&Match| game.fixture.date.is_some();
    let dated: Vec<&Match> = games.iter().filter(is_dated).collect();
    let note = |(place, twin): (usize, &Option<_>)| {
        let (twin, why): (usize, _) = (*twin)?;
        Some((
            place,
            remedies::duplicate(&games[place], &games[twin], why, &dated),
        ))
    };
    let notes: Vec<_> = twins.iter().enumerate().filter_map(note).collect();
    for (place, note) in notes {
        games[place].notes.push(note);
    }
}

/// An id is made of the teams and the day, which two matches can share.
fn number_repeated_ids(games: &mut [Match]) {
    let mut seen = FxHashMap::default();
    for game in games {
        let repeats = seen.entry(game.id.clone()).or_insert(0);
        *repeats += 1;
        if *repeats > 1 {
            game.id = format!("{}-{repeats}", game.id).into();
        }
    }
}

/// Reports of no match are kept, so that they can be listed and their words found. A copy adds no words.
fn lone_articles(accounts: Vec<Account>) -> impl Iterator<Item = Dossier> {
    let mut copies: Vec<(u64, Vec<Article>)> = Vec::new();
    for account in accounts {
        let wordless = |origin| Article {
            origin,
            sentences: Vec::new(),
        };
        let article = wordless(account.origin);
        match copies.last_mut() {
            Some((digest, known)) if *digest == account.digest => known.push(article),
            _ => {
                let sentences = account.sentences;
                copies.push((
                    account.digest,
                    vec![Article {
                        sentences,
                        ..article
                    }],
                ));
            }
        }
    }
    copies.into_iter().map(|(_, copies)| dossier(None, copies))
}

fn dossier(game: Option<Match>, articles: Vec<Article>) -> Dossier {
    let attributed = |article: Article| {
        let attributions = attributions(&article.sentences, game.as_ref());
        (article, attributions)
    };
    let articles = articles.into_iter().map(attributed).collect();
    Dossier { game, articles }
}

/// Line-ups that say only "home" and "away" take their teams from a report with the same id.
fn lend_teams(accounts: &mut [Account]) {
    if !accounts.iter().any(Account::awaits_teams) {
        return;
    }
    let mut by_id = FxHashMap::default();
    for lender in (accounts.iter()).filter(|account| account.home_known && account.is_match()) {
        let teams = || lender.fixture.teams.clone();
        by_id.entry(lender.match_id.clone()).or_insert_with(teams);
    }
    for account in accounts.iter_mut().filter(|account| account.awaits_teams()) {
        let teams = by_id.get(&account.match_id).cloned();
        (account.home_known, account.fixture.teams) = (teams.is_some(), teams.unwrap_or_default());
    }
}

/// Whether both reports give a fact, and give it differently. Silence is no disagreement.
fn clash<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
    a.is_some() && b.is_some() && a != b
}
