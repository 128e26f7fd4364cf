//! Teams: their other names, nicknames and demonyms, from `data/teams.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{fold, table_rows};
use crate::model::Side;

#[derive(Default)]
struct Table {
    /// A folded name, to the name that heads its row.
    names: FxHashMap<String, &'static str>,
    /// A folded nickname or demonym, to every team that goes by it.
    nicknames: FxHashMap<String, Vec<&'static str>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    for row in table_rows(include_str!("../../data/teams.txt")) {
        let (names, nicknames) = row.split_once('|').unwrap_or((row, ""));
        let team = names.split(',').next().unwrap_or_default().trim();
        table.names.extend(names.split(',').map(|name| (plain(name), team)));
        for nickname in nicknames.split_terminator(',') {
            table.nicknames.entry(fold(nickname)).or_default().push(team);
        }
    }
    table
});

/// Folded, and without the words that publishers add or drop at will.
fn plain(name: &str) -> String {
    let folded = fold(name);
    let optional = |word: &str| matches!(word, "fc" | "afc" | "cf" | "and" | "the" | "utd");
    if !folded.split(' ').any(optional) {
        return folded;
    }
    let kept = folded.split(' ').map(|word| if word == "utd" { "united" } else { word }).filter(|word| !optional(word));
    Some(kept.collect::<Vec<_>>().join(" ")).filter(|kept| !kept.is_empty()).unwrap_or(folded)
}

/// The usual name of a team in the table, given any of its names.
pub(crate) fn known(name: &str) -> Option<&'static str> {
    TABLE.names.get(&plain(name)).copied()
}

/// The teams that go by a folded nickname or demonym.
pub(crate) fn nicknamed(nickname: &str) -> &'static [&'static str] {
    TABLE.nicknames.get(nickname).map_or(&[], Vec::as_slice)
}

/// Every one-word name, nickname and demonym, folded.
pub(crate) fn single_words() -> impl Iterator<Item = &'static str> {
    TABLE.names.keys().chain(TABLE.nicknames.keys()).map(String::as_str).filter(|name| !name.contains(' '))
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
