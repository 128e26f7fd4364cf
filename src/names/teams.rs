//! Teams: their other names, nicknames and demonyms, from `data/teams.txt`.

use std::sync::LazyLock;

use super::fold::fold_into;
use super::{fold, hash, table_rows};
use crate::model::Side;

/// Each name in the table with the name that heads its row, and whether it is only a nickname or demonym.
fn entries() -> impl Iterator<Item = (&'static str, &'static str, bool)> {
    table_rows(include_str!("../../data/teams.txt")).flat_map(|row| {
        let bar = row.bytes().position(|byte| byte == b'|').unwrap_or(row.len());
        let listed =
            |list: &'static str| list.split_terminator([',', '|']).map(str::trim_ascii).filter(|name| !name.is_empty());
        let team = listed(row).next().unwrap_or_default();
        listed(&row[..bar])
            .map(move |name| (name, team, false))
            .chain(listed(&row[bar..]).map(move |name| (name, team, true)))
    })
}

/// The hash of each folded name, then of each nickname, with its team. Most questions load this, so it holds no text.
static TABLES: LazyLock<[Vec<(u64, &'static str)>; 2]> = LazyLock::new(|| {
    let (mut tables, mut folded) = ([Vec::new(), Vec::new()], String::new());
    for (name, team, is_nickname) in entries() {
        folded.clear();
        fold_into(name, &mut folded);
        if !is_nickname {
            make_plain(&mut folded);
        }
        tables[usize::from(is_nickname)].push((hash(&folded), team));
    }
    tables.iter_mut().for_each(|table| table.sort_by_key(|(key, _)| *key));
    tables
});

fn teams_under(table: &'static [(u64, &'static str)], folded: &str) -> impl Iterator<Item = &'static str> + use<> {
    let wanted = hash(folded);
    let from = &table[table.partition_point(|(key, _)| *key < wanted)..];
    from.iter().take_while(move |(key, _)| *key == wanted).map(|(_, team)| *team)
}

/// Takes from a folded name the words that publishers add or drop at will.
fn make_plain(folded: &mut String) {
    let optional = |word: &[u8]| matches!(word, b"fc" | b"afc" | b"cf" | b"and" | b"the" | b"utd");
    if folded.as_bytes().split(|&byte| byte == b' ').any(optional) {
        let words = folded.split(' ').map(|word| if word == "utd" { "united" } else { word });
        let kept = words.filter(|word| !optional(word.as_bytes())).collect::<Vec<_>>().join(" ");
        if !kept.is_empty() {
            *folded = kept;
        }
    }
}

fn plain(name: &str) -> String {
    let mut folded = fold(name);
    make_plain(&mut folded);
    folded
}

/// The usual name of a team in the table, given any of its names.
pub(crate) fn known(name: &str) -> Option<&'static str> {
    teams_under(&TABLES[0], &plain(name)).last()
}

/// The teams that go by a folded nickname or demonym.
pub(crate) fn nicknamed(nickname: &str) -> impl Iterator<Item = &'static str> + use<> {
    teams_under(&TABLES[1], nickname)
}

/// Every one-word name, nickname and demonym, folded.
pub(crate) fn single_words() -> impl Iterator<Item = String> {
    entries().map(|(name, ..)| plain(name)).filter(|name| !name.contains(' '))
}

/// Equal for all the names of one team.
pub(crate) fn key(name: &str) -> String {
    plain(known(name).unwrap_or(name))
}

/// Which of a match's two teams a name means, if it clearly means one. With only two to choose from, a part of
/// the name will do: "Leeds", "Man Utd", "Bayern Mun".
pub(crate) fn side_of(name: &str, teams: [&str; 2]) -> Option<Side> {
    if let Some(side) = Side::BOTH.into_iter().find(|&side| teams[side] == name) {
        return Some(side);
    }
    let wanted = key(name);
    let fit = teams.map(|team| {
        let team = key(team);
        let alike = |a: &str, b: &str| a == b || a.len().min(b.len()) > 2 && (a.starts_with(b) || b.starts_with(a));
        let shared = wanted.split(' ').filter(|word| team.split(' ').any(|other| alike(word, other)));
        if team == wanted { usize::MAX } else { shared.map(str::len).sum() }
    });
    Side::BOTH.into_iter().find(|&side| fit[side] > fit[side.other()].max(2))
}
