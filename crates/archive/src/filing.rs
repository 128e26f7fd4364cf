//! Where an account is filed: under its pair of teams, with links to any other pair that may hold its match.

use std::collections::BTreeSet;
use std::io;

use pressbox_core::model::{Category, ReportId};
use pressbox_core::names::{Aliases, hash};
use pressbox_extract::Account;
use pressbox_index::blob;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::store::Store;
use crate::error::{Error, Result};
use crate::settings::Settings;

pub(super) struct Filing {
    pub pair: i64,
    /// Accounts that share one are reconciled together.
    pub links: Vec<i64>,
}

/// One report's account, ready to store.
pub(super) struct Packed {
    pub filing: Filing,
    pub report: ReportId,
    /// The marks of its names, by which a changed alias finds it.
    pub names: Vec<u8>,
    pub account: Vec<u8>,
}

fn number(text: &str) -> i64 {
    hash(text) as i64 & i64::MAX
}

impl Filing {
    fn of(mut account: Account, settings: &Settings) -> Filing {
        account.rename(&settings.aliases);
        let feed = account
            .pages
            .as_deref()
            .map(|(pages, _)| number(&pages.feed));
        let mut links = Vec::from_iter(feed);
        links.extend(account.match_id.as_deref().map(number));
        let as_host = settings.corrections.hosts.get(&account.origin.citation.id);
        let joined = account.join.iter().flat_map(|join| &join.reports);
        links.extend(joined.chain(as_host).map(|host| number(&host.to_string())));
        let Some(mut teams) = account.team_keys() else {
            return Filing {
                pair: account.digest as i64 & i64::MAX,
                links,
            };
        };
        teams.sort();

        // A team plays once a day, so its opponents on that day may be one team under two names.
        let fixture = &account.fixture;
        let eve = fixture
            .date
            .filter(|_| fixture.may_be_dated_late())
            .and_then(|date| date.plus_days(-1));
        let category = fixture.category.unwrap_or(Category::Men);
        for date in fixture.date.iter().chain(&eve).chain(&account.misdated) {
            let day = u64::from(date.number()) << 8 | category as u64;
            let link = |team: &String| xxh3_64_with_seed(team.as_bytes(), day) as i64;
            links.extend(teams.iter().map(link));
        }
        Filing {
            pair: number(&teams.join("\n")),
            links,
        }
    }
}

impl Packed {
    pub(crate) fn new(account: Account, settings: &Settings) -> io::Result<Packed> {
        Ok(Packed {
            report: account.origin.citation.id,
            names: account
                .name_marks()
                .into_iter()
                .flat_map(u32::to_le_bytes)
                .collect(),
            account: match account.lines == 0 && !account.sentences.is_empty() {
                true => blob::pack_prose(&account)?,
                false => blob::pack(&account)?,
            },
            filing: Filing::of(account, settings),
        })
    }
}

/// Files these reports again, since others have been joined to them or no longer are.
pub(super) fn refile_reports(
    store: &Store,
    settings: &Settings,
    reports: &BTreeSet<ReportId>,
) -> Result<()> {
    for id in store.accounts_by_report(reports)?.into_values().flatten() {
        store.refile(id, &Filing::of(store.unpacked_account(id)?, settings))?;
    }
    Ok(())
}

/// Puts other aliases in force, for the accounts that have a name whose rule has changed.
pub(super) fn refile(store: &Store, settings: &Settings, derivation: &str) -> Result<()> {
    let aliases = &settings.aliases;
    let earlier = Aliases::parse(&store.aliases()?).map_err(Error::damaged)?;
    let changed = aliases.differences(&earlier).flat_map(Account::marks_of);
    let changed: rustc_hash::FxHashSet<[u8; 4]> = changed.map(u32::to_le_bytes).collect();
    for id in store.accounts_naming(|marks| {
        marks
            .as_chunks()
            .0
            .iter()
            .any(|mark| changed.contains(mark))
    })? {
        store.refile(id, &Filing::of(store.unpacked_account(id)?, settings))?;
    }
    store.find_damage()?;
    store.set_aliases(&aliases.text, derivation)
}
