//! What a table calls an event or its period, in any language. The kinds are in `data/kinds.txt`.

use std::sync::LazyLock;

use pressbox_core::model::{Keyword, Kind, Period};
use pressbox_core::names::table_rows;
use rustc_hash::FxHashMap;

use super::cells::whole_number;
use super::columns::squeeze;
use super::remarks::{self, Change};

const PENALTY: &str = "penalty";

/// Each word with the key of its row.
static WORDS: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
    let rows = table_rows(include_str!("../data/kinds.txt")).filter_map(|row| row.split_once(':'));
    let own = Kind::ALL.iter().map(|kind| (kind.word(), kind.word()));
    rows.chain(own)
        .flat_map(|(key, words)| (words.split_whitespace()).map(move |word| (squeeze(word), key)))
        .collect()
});

pub(super) fn kind_named(word: &str) -> Option<Kind> {
    match WORDS.get(&squeeze(word)).copied() {
        Some(PENALTY) => Some(Kind::Goal),
        Some(key) => Kind::named(key),
        None => Change::named(word).map(|_| Kind::Substitution),
    }
}

pub(super) fn is_penalty_goal(word: &str) -> bool {
    word.len() > 4 && WORDS.get(&squeeze(word)) == Some(&PENALTY)
}

/// Whether the folded words for how a goal or a shot came about say that it was a penalty.
pub(super) fn tells_of_penalty(detail: &str) -> bool {
    let is_denied = detail.starts_with("non") || detail.starts_with("no ");
    let words = ["penal", "elfmeter", "rigore", "strafschop"];
    (detail == "pen" || words.iter().any(|word| detail.contains(word))) && !is_denied
}

/// Reads `2`, `2H`, `2nd half`, `ET1` or `PSO`.
pub(super) fn period_named(word: &str) -> Option<Period> {
    let numbered = |number: u32| Period::ALL.get(number.checked_sub(1)? as usize).copied();
    let spelt = || {
        let word = squeeze(word).replace("first", "1").replace("second", "2");
        let (before, after) = word.split_once(['1', '2'])?;
        let number = if word.contains('1') { 1 } else { 2 };
        let after = ["st", "nd"]
            .iter()
            .find_map(|end| after.strip_prefix(end))
            .unwrap_or(after);
        match &*[before, after].concat() {
            "" | "h" | "t" | "p" | "half" | "hz" | "halbzeit" | "tempo" | "tiempo" | "period" => {
                numbered(number)
            }
            "et" | "e" | "ot" | "extra" | "extratime" => numbered(number + 2),
            _ => None,
        }
    };
    (whole_number(word).and_then(numbered))
        .or(remarks::tells_of_shootout(word).then_some(Period::Shootout))
        .or_else(|| Period::named(word))
        .or_else(spelt)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_has_a_kind() {
        assert!(WORDS.keys().all(|word| kind_named(word).is_some()));
    }
}
