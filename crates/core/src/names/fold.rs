//! Folding: accents, case, apostrophes and hyphens do not matter.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_segmentation::UnicodeSegmentation;

use super::plain::{APOSTROPHES, fold_into};
use crate::model::Name;

/// Folds one word of running text into `folded`, without a possessive ending.
pub fn fold_word(word: &str, folded: &mut String) {
    let stem = word
        .strip_suffix(['s', 'S'])
        .and_then(|stem| stem.strip_suffix(APOSTROPHES));
    folded.clear();
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        folded.push_str(word);
        return folded.make_ascii_lowercase();
    }
    fold_into(stem.unwrap_or(word), folded);
    folded.retain(|c| c != ' ');
}

/// Unicode's words, cut again where a full stop has no space after it: "ball.Goal", and not "F.C" or "2.5".
pub fn word_indices(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.unicode_word_indices().flat_map(|(at, word)| {
        let is_word = |part: &str| {
            part.chars()
                .take(2)
                .filter(|letter| letter.is_alphabetic())
                .count()
                == 2
        };
        match word
            .split_once('.')
            .filter(|&(before, after)| is_word(before) && is_word(after))
        {
            Some((before, after)) => [Some((at, before)), Some((at + before.len() + 1, after))],
            None => [Some((at, word)), None],
        }
        .into_iter()
        .flatten()
    })
}

/// The folded words of running text, each with the bytes that it stands on.
pub fn words(text: &str) -> impl Iterator<Item = (std::ops::Range<usize>, String)> {
    word_indices(text).filter_map(|(at, word)| {
        let mut folded = String::new();
        fold_word(word, &mut folded);
        (!folded.is_empty()).then_some((at..at + word.len(), folded))
    })
}

/// Text with composed accents, ordinary spaces and Unix line ends.
pub fn clean(text: &str) -> Cow<'_, str> {
    let odd = |c: char| {
        matches!(
            c,
            '\r' | '\u{a0}' | '\u{202f}' | '\u{200b}' | '\u{feff}' | '\u{ad}'
        )
    };
    let plain = match text.is_ascii() {
        true => memchr::memchr(b'\r', text.as_bytes()).is_none(),
        false => !text.contains(odd) && is_nfc_quick(text.chars()) == IsNormalized::Yes,
    };
    if plain {
        return text.into();
    }
    let ordinary = |c| match c {
        '\r' => Some('\n'),
        '\u{a0}' | '\u{202f}' => Some(' '),
        _ => (!odd(c)).then_some(c),
    };
    text.replace("\r\n", "\n")
        .nfc()
        .filter_map(ordinary)
        .collect::<String>()
        .into()
}

/// A name as it is kept: single spaces, straight apostrophes and a sane length. `None` if nothing is left.
pub fn tidy(name: &str) -> Option<Name> {
    let name = name.trim();
    let name = &name[..name.floor_char_boundary(200)];
    if name.bytes().all(|b| b.is_ascii_graphic() || b == b' ') && !name.contains("  ") {
        return (!name.is_empty()).then(|| name.into());
    }
    let name = clean(name)
        .split(|c: char| c.is_whitespace() || c == '\0')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
        .replace(APOSTROPHES, "'");
    (!name.is_empty()).then(|| name.into())
}

/// A hash that is the same on every machine and in every release.
pub fn hash(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

/// How many slips turn `typed` into `word`, if few enough for its length to be a typing mistake.
pub fn typo_distance(typed: &str, word: &str) -> Option<usize> {
    let allowed = match typed.len() {
        ..=3 => return None,
        4..=7 => 1,
        _ => 2,
    };
    // A slip takes away one letter and brings one, at the most. This is far quicker than the distance.
    let letters = |word: &str| word.chars().fold(0u64, |set, c| set | 1 << (c as u32 % 64));
    if typed.len().abs_diff(word.len()) > allowed
        || (letters(typed) ^ letters(word)).count_ones() as usize > 2 * allowed
    {
        return None;
    }
    let slips = strsim::osa_distance(typed, word);
    Some(if slips > 1 && differs_by_doubling(typed, word) {
        1
    } else {
        slips
    })
    .filter(|&slips| slips <= allowed)
}

/// "Morroco" and "Morocco": however many letters are wrongly doubled, it is one kind of slip.
pub fn differs_by_doubling(a: &str, b: &str) -> bool {
    let runs = |word| str::as_bytes(word).chunk_by(u8::eq).map(|run| run[0]);
    runs(a).eq(runs(b))
}

/// The stem of a folded word. tantivy's own stemmer brings 17 more languages, whose tables every start would relocate.
pub fn stem(word: &str) -> Cow<'_, str> {
    frostem::Stemmer::new(frostem::Algorithm::English).stem(word)
}
