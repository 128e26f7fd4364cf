//! What a cell of one word says in any language, from `data/cells.txt`.

use std::sync::LazyLock;

use pressbox_core::model::{Keyword, keywords};
use pressbox_core::names::table_rows;
use rustc_hash::FxHashMap;

use super::cells::truth;
use super::columns::squeeze;

const LONGEST: usize = 30;

keywords!(Said {
    Yes = "yes",
    No = "no",
    Won = "won",
    Lost = "lost",
    Drawn = "drawn",
    Unplayed = "unplayed",
    Bye = "bye",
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
