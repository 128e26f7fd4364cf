//! Whether two spellings are one word, one player or one team.

mod aliases;
mod competitions;
mod fold;
mod memo;
mod people;
mod plain;
mod stages;
pub mod teams;
mod time_zones;

pub use aliases::Aliases;
pub use competitions::{Competition, CompetitionKind};
pub use fold::{
    clean, differs_by_doubling, fold_word, hash, stem, tidy, typo_distance, word_indices, words,
};
pub use people::{
    Likeness, is_misspelt, is_single_name, joined_words, likeness, person_key, unordered_key,
};
pub use plain::fold;
pub use pressbox_lookup::table_rows;
use pressbox_lookup::{Lookup, built};
pub use stages::{Round, category_of, edition_name, season_name, split_season};
pub use time_zones::local_date;

/// Whether a folded word is an everyday one, as the dictionary heads it.
pub fn is_english(word: &str) -> bool {
    static WORDS: Lookup = built!("english");
    WORDS.get(&[word]).is_some()
}
