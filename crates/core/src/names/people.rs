//! Whether two names can be one person.

use super::{fold, typo_distance};

/// Equal for the spellings of one name. Đ is written as D and as Dj, so here the two are one.
pub fn person_key(name: &str) -> String {
    let folded = fold(name);
    if folded.contains("dj") {
        folded.replace("dj", "d")
    } else {
        folded
    }
}

/// A hash that is equal for a `person_key` with its family name first or last, and with or without its hyphens.
pub fn unordered_key(key: &str) -> u64 {
    let letters = || key.bytes().filter(|&letter| letter != b' ');
    let twice: Vec<u8> = letters().chain(letters()).collect();
    let rotations = twice.windows((twice.len() / 2).max(1));
    xxhash_rust::xxh3::xxh3_64(
        rotations
            .min_by_key(|&turned| (turned[0], turned))
            .unwrap_or_default(),
    )
}

/// The hyphenated parts of a name, each as the one word that other publishers make of it.
pub fn joined_words(name: &str) -> impl Iterator<Item = String> {
    let hyphenated = name.split(' ').filter(|part| part.contains('-'));
    hyphenated.map(|part| person_key(part).replace(' ', ""))
}

/// Whether a name is a surname alone, or all that a player goes by: "Pike", "Pike-Reed" or "van der Pike".
pub fn is_single_name(name: &str) -> bool {
    const PARTICLES: [&str; 12] = [
        "da", "de", "del", "den", "der", "di", "dos", "el", "la", "le", "van", "von",
    ];
    let is_particle = |part: &str| PARTICLES.iter().any(|own| own.eq_ignore_ascii_case(part));
    // An initial may be written without a space after it.
    let parts = name.split([' ', '.']).filter(|part| !part.is_empty());
    parts.rev().skip(1).all(is_particle)
}

/// How well two names agree, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// "Jota" and "Diogo Jota"; "D Jota"; the same words in another order.
    ShortForm,
    /// "Josh King" and "Joshua King"; one letter astray.
    Respelt,
    /// "Tavares Mendes" and "Nuno Mendes": a line-up's legal name beside the usual one.
    SharedName,
}

/// Whether a folded word of a name is another with one letter astray or, if it is long, with its letters out of order.
pub fn is_misspelt(typed: &str, word: &str) -> bool {
    let letters = |word: &str| {
        let mut letters = word.as_bytes().to_vec();
        letters.sort_unstable();
        letters
    };
    let is_jumbled = || {
        typed.len() > 6
            && typed.len() == word.len()
            && typed.as_bytes().last() == word.as_bytes().last()
            && letters(typed) == letters(word)
    };
    typed.len() > 4
        && typed.as_bytes().first() == word.as_bytes().first()
        && (typo_distance(typed, word) == Some(1) || is_jumbled())
}

/// Compares two folded names.
pub fn likeness(a: &str, b: &str) -> Option<Likeness> {
    let letters = |name| str::bytes(name).filter(|&b| b != b' ');
    if letters(a).eq(letters(b)) {
        return Some(Likeness::Same);
    }
    let (mut short, mut long): (Vec<&str>, Vec<&str>) =
        (a.split(' ').collect(), b.split(' ').collect());
    if short.len() > long.len() {
        std::mem::swap(&mut short, &mut long);
    }
    let all_fit =
        |fits: &dyn Fn(&str, &str) -> bool| short.iter().all(|s| long.iter().any(|l| fits(s, l)));
    let shared = |word: &&str| word.len() > 1 && long.contains(word);
    let initial = |s: &str, l: &str| {
        s.len().min(l.len()) == 1 && s.as_bytes().first() == l.as_bytes().first()
    };
    if short.iter().any(shared) && all_fit(&|s, l| s == l || initial(s, l)) {
        return Some(Likeness::ShortForm);
    }
    if short.len() > 1 && short.iter().any(shared) && unordered_key(a) == unordered_key(b) {
        return Some(Likeness::ShortForm);
    }
    let cut_short =
        |s: &str, l: &str| s.len().min(l.len()) > 2 && (s.starts_with(l) || l.starts_with(s));
    if all_fit(&|s, l| s == l || is_misspelt(s, l) || short.len() > 1 && cut_short(s, l)) {
        return Some(Likeness::Respelt);
    }
    let only_first_names = |word: &&str| short[0] == *word && long[0] == *word;
    short
        .iter()
        .any(|word| word.len() > 3 && shared(word) && !only_first_names(word))
        .then_some(Likeness::SharedName)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_the_same_in_either_order_and_without_its_hyphen() {
        let key = |name| unordered_key(&person_key(name));
        for other in ["Bae Jun-seo", "Bae Junseo", "Junseo Bae", "JUN SEO BAE"] {
            assert_eq!(key("Jun-Seo Bae"), key(other), "{other}");
            let fit = likeness(&fold("Jun-Seo Bae"), &fold(other));
            assert!(fit.is_some_and(|fit| fit <= Likeness::ShortForm), "{other}");
        }
        assert_ne!(key("Jun-Seo Bae"), key("Seo-Jun Bae"));
        assert_ne!(key(""), key("a"));
    }

    #[test]
    fn a_surname_of_several_words_is_a_single_name() {
        let names = [
            "Pike",
            "Pike-Reed",
            "van der Pike",
            "Al Pike",
            "A.Pike",
            "Sam de Pike",
        ];
        assert_eq!(
            names.map(is_single_name),
            [true, true, true, false, false, false]
        );
    }
}
