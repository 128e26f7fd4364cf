//! Teams: their other names, nicknames and demonyms, from `data/teams.txt`.

use super::memo::Memo;
use super::{fold, table_rows};
use crate::model::{Name, Side};

const TABLE: &str = include_str!("../../data/teams.txt");
static LOWER_CASE: [u8; TABLE.len()] = {
    let mut bytes = *TABLE.as_bytes().first_chunk().unwrap();
    <[u8]>::make_ascii_lowercase(&mut bytes);
    bytes
};

/// A name in the table.
struct Entry {
    name: &'static str,
    /// The name that heads its row.
    team: &'static str,
    is_nickname: bool,
}

/// The entries that can be a folded name: those with its first word. Searching the table's text for a few names is
/// quicker than loading it.
fn entries_like(folded: &str) -> impl Iterator<Item = Entry> {
    let word = folded.split_ascii_whitespace().next();
    let is_edge = |at: usize| !LOWER_CASE.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let places = word.into_iter().flat_map(move |word| {
        let is_whole = move |&at: &usize| is_edge(at.wrapping_sub(1)) && is_edge(at + word.len());
        memchr::memmem::find_iter(&LOWER_CASE, word).filter(is_whole)
    });
    places.filter_map(|at| {
        let row = memchr::memrchr(b'\n', &LOWER_CASE[..at])? + 1;
        let around = |at: usize| {
            let start = memchr::memrchr3(b',', b'|', b'\n', &LOWER_CASE[..at])
                .map_or(0, |before| before + 1);
            TABLE[start..]
                .split([',', '|', '\n'])
                .next()
                .unwrap_or_default()
                .trim()
        };
        let entry = Entry {
            name: around(at),
            team: around(row),
            is_nickname: LOWER_CASE[row..at].contains(&b'|'),
        };
        (LOWER_CASE[row] != b'#').then_some(entry)
    })
}

/// Folded, and without the words that publishers add or drop at will.
fn plain(name: &str) -> String {
    let mut folded = fold(name);
    if name.contains('.') {
        let spaced = format!(" {folded} ")
            .replace(" a f c ", " afc ")
            .replace(" f c ", " fc ");
        folded = spaced.replace(" c f ", " cf ").trim().into();
    }
    if let Some(rest) = folded.strip_prefix("saint ") {
        folded = format!("st {rest}");
    }
    if let Some(club) = folded
        .strip_suffix(" ladies")
        .or(folded.strip_suffix(" womens"))
    {
        folded = format!("{club} women");
    }
    let optional = |word: &str| matches!(word, "fc" | "afc" | "cf" | "and" | "the" | "utd");
    if !folded.split(' ').any(optional) {
        return folded;
    }
    let kept = folded
        .split(' ')
        .map(|word| if word == "utd" { "united" } else { word })
        .filter(|word| !optional(word));
    Some(kept.collect::<Vec<_>>().join(" "))
        .filter(|kept| !kept.is_empty())
        .unwrap_or(folded)
}

thread_local! {
    static KNOWN: Memo<Option<&'static str>> = Memo::new();
    static KEYS: Memo<Name> = Memo::new();
}

/// The usual name of a team in the table, given any of its names.
pub fn known(name: &str) -> Option<&'static str> {
    KNOWN.with(|memo| memo.get(name, look_up))
}

fn look_up(name: &str) -> Option<&'static str> {
    let name = plain(name);
    entries_like(&name)
        .find(|entry| !entry.is_nickname && plain(entry.name) == name)
        .map(|entry| entry.team)
}

/// The teams that go by a folded nickname or demonym.
pub fn nicknamed(nickname: &str) -> Vec<&'static str> {
    let entries =
        entries_like(nickname).filter(|entry| entry.is_nickname && fold(entry.name) == nickname);
    entries.map(|entry| entry.team).collect()
}

/// Every name in the table, with its team and whether it is a nickname.
pub fn entries() -> impl Iterator<Item = (&'static str, &'static str, bool)> {
    table_rows(TABLE).flat_map(|row| {
        let (names, nicknames) = row.split_once('|').unwrap_or((row, ""));
        let team = names.split(',').next().unwrap_or_default().trim();
        let each = move |list: &'static str, is_nickname| {
            list.split_terminator(',')
                .map(move |name| (name.trim(), team, is_nickname))
        };
        each(names, false).chain(each(nicknames, true))
    })
}

/// The usual name of every national team.
pub fn nations() -> impl Iterator<Item = &'static str> {
    let nations = TABLE.split("# Clubs").next().unwrap_or_default();
    table_rows(nations).filter_map(|row| Some(row.split([',', '|']).next()?.trim()))
}

/// Every one-word name, nickname and demonym, folded.
pub fn single_words() -> impl Iterator<Item = String> {
    let names = table_rows(TABLE).flat_map(|row| row.split_terminator([',', '|']));
    names.map(plain).filter(|name| !name.contains(' '))
}

/// Equal for all the names of one team.
pub fn key(name: &str) -> String {
    shared_key(name).as_str().into()
}

fn shared_key(name: &str) -> Name {
    KEYS.with(|memo| memo.get(name, |name| plain(known(name).unwrap_or(name)).into()))
}

/// Whether two names have one key.
pub fn are_one(a: &str, b: &str) -> bool {
    shared_key(a) == shared_key(b)
}

/// Whether two keys have a word in common that could be a team's own name.
pub fn look_alike(a: &str, b: &str) -> bool {
    const COMMON: [&str; 12] = [
        "united", "city", "town", "rovers", "athletic", "county", "real", "club", "sporting",
        "republic", "north", "south",
    ];
    let is_own = |word: &&str| word.len() > 3 && !COMMON.contains(word);
    a.split(' ')
        .filter(is_own)
        .any(|word| b.split(' ').any(|other| other == word))
}

/// Whether one key is the other with words left out or cut short: "avon" or "avon wdrs" for "avon wanderers". Two teams
/// of the table are two teams, however alike.
pub fn is_short_form(a: &str, b: &str) -> bool {
    let abbreviates = |short: &str, long: &str| {
        let mut letters = long.chars();
        short.chars().next() == long.chars().next()
            && short.chars().all(|letter| letters.any(|own| own == letter))
    };
    let shortens = |short: &str, long: &str| {
        let is_there = |word| long.split(' ').any(|own| abbreviates(word, own));
        short.split(' ').all(is_there)
    };
    look_alike(a, b)
        && (shortens(a, b) || shortens(b, a))
        && (known(a).is_none() || known(b).is_none())
}

/// Which of a match's two teams a name means, if it clearly means one. With only two to choose from, a part of
/// the name will do: "Leeds", "Man Utd", "Bayern Mun".
pub fn side_of(name: &str, teams: [&str; 2]) -> Option<Side> {
    if let Some(side) = Side::BOTH.into_iter().find(|&side| teams[side] == name) {
        return Some(side);
    }
    let wanted = key(name);
    let fit = teams.map(|team| {
        let team = key(team);
        let alike = |a: &str, b: &str| {
            a == b || a.len().min(b.len()) > 2 && (a.starts_with(b) || b.starts_with(a))
        };
        let shared = wanted
            .split(' ')
            .filter(|word| team.split(' ').any(|other| alike(word, other)));
        if team == wanted {
            usize::MAX
        } else {
            shared.map(str::len).sum()
        }
    });
    Side::BOTH
        .into_iter()
        .find(|&side| fit[side] > fit[side.other()].max(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A name whose first word is not plain letters would never be found, with no other sign.
    #[test]
    fn every_name_in_the_table_finds_its_team() {
        for row in table_rows(TABLE) {
            let (names, nicknames) = row.split_once('|').unwrap_or((row, ""));
            let team = names.split(',').next().unwrap().trim();
            names
                .split(',')
                .for_each(|name| assert_eq!(known(name), Some(team), "{name}"));
            nicknames
                .split_terminator(',')
                .for_each(|name| assert!(nicknamed(&fold(name)).contains(&team), "{name}"));
        }
    }
}
