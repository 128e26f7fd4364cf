//! Which reports of a pair of teams are about one match.

use std::collections::BTreeMap;

use crate::extract::{Account, Trust};
use crate::model::{Kind, Role, Score, Section};
use crate::names::{fold, likeness, teams};

type Group = Vec<Account>;

/// The score with the teams in alphabetical order, so that it compares across reports.
fn score(account: &Account) -> Option<Score> {
    let ([home, away], [a, b]) = (
        account.team_keys()?,
        account
            .fixture
            .score
            .filter(|_| account.score_trust > Trust::Counted)?,
    );
    Some(if home < away { [a, b] } else { [b, a] })
}

fn differ<T: PartialEq>(
    a: &[Account],
    b: &[Account],
    fact: impl Fn(&Account) -> Option<T>,
) -> bool {
    let first = |group: &[Account]| group.iter().take(MOST_COMPARED).find_map(&fact);
    first(a).zip(first(b)).is_some_and(|(a, b)| a != b)
}

fn agree<T: PartialEq>(a: &[Account], b: &[Account], fact: impl Fn(&Account) -> Option<T>) -> bool {
    a.iter()
        .filter_map(&fact)
        .any(|ours| b.iter().filter_map(&fact).any(|theirs| ours == theirs))
}

fn can_be_one(a: &[Account], b: &[Account]) -> bool {
    let publisher = |id: &str| id.split('-').next().map(String::from);
    let ids = |group: &[Account]| {
        group
            .iter()
            .take(MOST_COMPARED)
            .filter_map(|account| account.match_id.clone())
            .collect::<Vec<_>>()
    };
    let two_ids = ids(a).iter().any(|ours| {
        ids(b)
            .iter()
            .any(|theirs| ours != theirs && publisher(ours) == publisher(theirs))
    });
    !two_ids && !differ(a, b, |account| account.fixture.category)
}

/// Whether two reports list clearly different starters or substitutes.
fn squads_differ(a: &[Account], b: &[Account]) -> bool {
    let names = |group: &[Account], role| {
        let firm = group
            .iter()
            .flat_map(|account| &account.tellings)
            .filter(|telling| telling.section != Section::Prose);
        let lists = firm.map(|telling| {
            let came_on = |place| {
                telling.events.iter().any(|event| {
                    event.kind == Kind::Substitution
                        && event.player.is_some_and(|id| id.place() == place)
                })
            };
            let fits = telling
                .players
                .iter()
                .enumerate()
                .filter(|&(place, player)| {
                    player.role == Some(role) || role == Role::Substitute && came_on(place)
                });
            fits.take(40)
                .map(|(_, player)| fold(&player.name))
                .collect::<Vec<_>>()
        });
        lists.max_by_key(Vec::len).unwrap_or_default()
    };
    [Role::Starter, Role::Substitute].into_iter().any(|role| {
        let mut lists = [names(a, role), names(b, role)];
        lists.sort_by_key(Vec::len);
        let strangers = lists[0]
            .iter()
            .filter(|name| lists[1].iter().all(|other| likeness(name, other).is_none()))
            .count();
        // One or two can be a legal name against a known-as name.
        strangers > 2 || strangers > 0 && strangers * 2 > lists[0].len()
    })
}

/// Whether an undated report can be the match in `group`.
fn fits(undated: &[Account], group: &[Account]) -> bool {
    let same_file = undated.iter().any(|ours| {
        group
            .iter()
            .any(|theirs| ours.origin.source == theirs.origin.source)
    });
    !same_file
        && agree(undated, group, score)
        && can_be_one(undated, group)
        && !differ(undated, group, |account| {
            account.fixture.teams[0]
                .as_deref()
                .filter(|_| account.home_known)
                .map(teams::key)
        })
        && !differ(undated, group, |account| account.fixture.season.clone())
        && !squads_differ(undated, group)
}

/// Takes the accounts in an order that depends on their content alone.
pub(super) fn group(accounts: Vec<Account>) -> Vec<Group> {
    if accounts.len() == 1 {
        return vec![accounts];
    }
    let mut by_id: BTreeMap<_, Group> = BTreeMap::new();
    for account in accounts {
        let copy_of = account
            .match_id
            .is_none()
            .then(|| (account.digest, account.origin.record.clone()));
        by_id
            .entry((account.match_id.clone(), copy_of))
            .or_default()
            .push(account);
    }
    let date = |group: &Group| group.iter().find_map(|account| account.fixture.date);
    let (mut dated, undated): (Vec<_>, Vec<_>) =
        by_id.into_values().partition(|group| date(group).is_some());
    dated.sort_by_key(date);

    let mut groups: Vec<Group> = Vec::new();
    for next in dated {
        let days = |group: &Group| {
            date(group)
                .zip(date(&next))
                .map_or(u32::MAX, |(a, b)| a.days_from(b))
        };
        let near = groups
            .iter_mut()
            .rev()
            .take(MOST_COMPARED)
            .take_while(|group| days(group) <= 1);
        match near.into_iter().find(|group| {
            can_be_one(group, &next) && (days(group) == 0 || agree(group, &next, score))
        }) {
            Some(group) => group.extend(next),
            None => groups.push(next),
        }
    }

    // An undated report joins only where it has one choice, and no rival that it cannot itself be one with.
    let dated = groups.len();
    groups.extend(undated);
    if groups.len() > MOST_COMPARED {
        return groups;
    }
    let choices = |at: usize, among: std::ops::Range<usize>| {
        among
            .filter(|&other| other != at && fits(&groups[at], &groups[other]))
            .collect::<Vec<_>>()
    };
    let mut target: Vec<usize> = (0..groups.len()).collect();
    for (at, target) in target.iter_mut().enumerate().skip(dated) {
        let (firm, loose) = (choices(at, 0..dated), choices(at, dated..groups.len()));
        let all_one = |choices: &[usize]| {
            choices.iter().all(|&a| {
                choices
                    .iter()
                    .all(|&b| a == b || fits(&groups[a], &groups[b]))
            })
        };
        match firm[..] {
            [only] => *target = only,
            [] if all_one(&loose)
                && loose
                    .iter()
                    .all(|&other| choices(other, 0..groups.len()).len() == loose.len()) =>
            {
                *target = loose.iter().fold(at, |first, &other| first.min(other));
            }
            _ => {}
        }
    }
    for at in dated..groups.len() {
        if target[at] != at && fits(&groups[at], &groups[target[at]]) {
            let joining = std::mem::take(&mut groups[at]);
            groups[target[at]].extend(joining);
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// Bounds the work on a pair of teams. Among more meetings than this, a bare score cannot single one out anyway.
const MOST_COMPARED: usize = 200;
