//! Other ways that reports say a word, which give looser matches.

use std::sync::OnceLock;

use pressbox_core::names::{fold, stem, table_rows};
use rustc_hash::FxHashMap;

use super::token::{self, Class};
use super::vocabulary::{self, Form};

type Synonyms = FxHashMap<String, Vec<&'static str>>;

/// The words that a search for a folded one may also find. Stemming is slow, so only those with its initial are tabled.
fn listed(word: &str) -> &'static [&'static str] {
    static BY_INITIAL: [OnceLock<Synonyms>; 32] = [const { OnceLock::new() }; 32];
    let initial =
        |word: &str| usize::from(word.bytes().next().unwrap_or_default()) % BY_INITIAL.len();
    let table = BY_INITIAL[initial(word)].get_or_init(|| {
        let mut table = Synonyms::default();
        for row in table_rows(include_str!("../../data/synonyms.txt")) {
            let (alike, sorts) = row.split_once(" > ").unwrap_or((row, ""));
            for own in alike
                .split(", ")
                .filter(|own| initial(own) == initial(word))
            {
                let others = alike.split(", ").chain(sorts.split_terminator(", "));
                table
                    .entry(key(own))
                    .or_default()
                    .extend(others.filter(|other| *other != own));
            }
        }
        table
    });
    table.get(&key(word)).map_or(&[], Vec::as_slice)
}

fn key(words: &str) -> String {
    fold(words)
        .split(' ')
        .map(stem)
        .collect::<Vec<_>>()
        .join(" ")
}

/// A number as a count and as a place, in figures and in words.
fn numerals(word: &str) -> Vec<String> {
    let number = match (word, token::tokens(word).first().map(|token| &token.class)) {
        ("thousand" | "thousandth", _) => 1000,
        (_, Some(&Class::Number(number))) if number > 2.0 => number as u32,
        (_, Some(&Class::Ordinal(place))) if place > 2 => place,
        _ => return Vec::new(),
    };
    let ending = match (number % 100 / 10, number % 10) {
        (1, _) | (_, 0 | 4..) => "th",
        (_, last) => ["st", "nd", "rd"][last as usize - 1],
    };
    let spelt = [token::spelt(number, false), token::spelt(number, true)]
        .into_iter()
        .flatten()
        .map(String::from);
    spelt
        .chain([number.to_string(), format!("{number}{ending}")])
        .collect()
}

pub fn synonyms(words: &str) -> Vec<String> {
    let words = fold(words);
    let pasts = vocabulary::stems(&words)
        .into_iter()
        .filter(|(_, form)| *form == Form::Past && !words.ends_with("ed"));
    let forms = pasts.map(|(plain, _)| plain).chain([words.clone()]);
    let listed = forms
        .flat_map(|form| listed(&form))
        .map(|other| other.to_string());
    let mut found: Vec<String> = listed
        .chain(
            numerals(&words)
                .into_iter()
                .filter(|_| !words.contains(' ')),
        )
        .filter(|other| *other != words)
        .collect();
    found.sort_unstable();
    found.dedup();
    found
}
