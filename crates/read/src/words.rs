//! What a cell of one word says in any language, from `data/cells.txt`.

use std::sync::LazyLock;

use pressbox_core::model::{Keyword, keywords};
use pressbox_core::names::{fold, table_rows};
use rustc_hash::FxHashMap;

use super::cells::truth;
use super::columns::{Column, squeeze};
use super::headings::{Sense, Whose};

const LONGEST: usize = 30;

keywords!(Said {
    Yes = "yes",
    No = "no",
    Won = "won",
    Lost = "lost",
    Drawn = "drawn",
    Unplayed = "unplayed",
    Bye = "bye",
    Miss = "miss",
    Cheer = "cheer",
    Undecided = "undecided",
});

static WORDS: LazyLock<FxHashMap<String, Said>> = LazyLock::new(|| {
    let rows = table_rows(include_str!("../data/cells.txt")).filter_map(|row| row.split_once(':'));
    rows.flat_map(|(key, words)| {
        let said = Said::named(key);
        (words.split_whitespace()).filter_map(move |word| Some((squeeze(word), said?)))
    })
    .collect()
});

pub(super) fn said(cell: &str) -> Option<Said> {
    let is_word = cell.len() <= LONGEST && cell.contains(char::is_alphabetic);
    WORDS.get(&is_word.then(|| squeeze(cell))?).copied()
}

/// Yes or no, under a heading that asks for one. Elsewhere such a word may be a name.
pub(super) fn answer(cell: &str) -> Option<bool> {
    truth(cell).or_else(|| match said(cell)? {
        Said::Yes => Some(true),
        Said::No => Some(false),
        _ => None,
    })
}

/// Whether a cell only holds a place for a team: `TBD`, `Winner Group A`, `W49`, `2B`.
pub(super) fn is_placeholder(team: &str) -> bool {
    let folded = fold(team);
    let is_mark = |word: &&str| {
        word.chars().filter(|c| c.is_alphabetic()).count() < 2
            || said(word) == Some(Said::Undecided)
    };
    let name: String = folded.split(' ').filter(|word| !is_mark(word)).collect();
    let sense = Sense::of(&name);
    name.is_empty() && folded.contains(|c: char| c.is_ascii_digit())
        || said(&name) == Some(Said::Unplayed)
        || sense.is_plainly(Column::Winner)
        || sense.is_whole && sense.whose == Some(Whose::Beaten)
}
