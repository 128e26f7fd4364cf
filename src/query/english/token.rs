//! A question as words and numbers.

use crate::model::{Clock, Date, month_named};
use crate::names::{season_name, words};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Class {
    Word,
    Number(i64),
    /// "second", "78th".
    Ordinal(i64),
    Year(i64),
    Month(i64),
    /// A piece of the field syntax: `2-1`, `2015-16` and `2022-12-18` each have just one meaning.
    Syntax(String),
    /// In double quotes.
    Phrase,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub folded: String,
    pub typed: String,
    pub class: Class,
    /// Capitalised, where the rest of the question shows that this means something.
    pub is_proper: bool,
    pub opens_clause: bool,
}

const NUMBERS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];
const ORDINALS: [&str; 10] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
];

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (place, part) in text.split('"').enumerate() {
        let folded = words(part)
            .map(|(_, word)| word)
            .collect::<Vec<_>>()
            .join(" ");
        if place % 2 == 1 && folded.contains(' ') {
            tokens.push(Token {
                folded,
                typed: part.trim().into(),
                class: Class::Phrase,
                is_proper: false,
                opens_clause: false,
            });
        } else {
            let mut opens = tokens.is_empty();
            for chunk in part.split_whitespace() {
                let first = tokens.len();
                read_chunk(chunk, &mut tokens);
                tokens
                    .get_mut(first)
                    .into_iter()
                    .for_each(|token| token.opens_clause = opens);
                opens = chunk.ends_with(['.', '?', '!', ';', ',']);
            }
        }
    }
    let has_case = text.contains(char::is_lowercase)
        && tokens
            .iter()
            .any(|token| token.typed.starts_with(char::is_lowercase));
    tokens.iter_mut().skip(1).for_each(|token| {
        token.is_proper = has_case && token.typed.starts_with(char::is_uppercase)
    });
    tokens.retain(|token| token.folded != "the");
    // "While they were losing" is "while losing".
    for at in (1..tokens.len().saturating_sub(2)).rev() {
        if let [before, _, be, ..] = &tokens[at - 1..]
            && matches!(&*before.folded, "while" | "when" | "whilst")
            && matches!(&*be.folded, "were" | "was")
            && matches!(&*tokens[at].folded, "they" | "he" | "she" | "it" | "we")
        {
            tokens.drain(at..at + 2);
        }
    }
    tokens
}

fn read_chunk(chunk: &str, tokens: &mut Vec<Token>) {
    let bare = chunk
        .trim_matches([',', '.', '?', '!', ';', ':', '(', ')'])
        .replace('–', "-");
    let mut push = |folded: &str, typed: &str, class| {
        tokens.push(Token {
            folded: folded.into(),
            typed: typed.into(),
            class,
            is_proper: false,
            opens_clause: false,
        })
    };
    let number = |text: &str| {
        text.parse::<u32>()
            .ok()
            .filter(|_| !text.starts_with('+'))
            .map(i64::from)
    };
    if let Some(sign) = [">=", "<=", ">", "<"]
        .iter()
        .position(|sign| bare.starts_with(sign))
    {
        ["at least", "at most", "more than", "fewer than"][sign]
            .split(' ')
            .for_each(|word| push(word, word, Class::Word));
        return read_chunk(bare.trim_start_matches(['<', '>', '=']), tokens);
    }
    let pair = bare
        .split_once('-')
        .and_then(|(a, b)| number(a).zip(number(b.trim_end_matches(['\'', '’']))));
    let is_season = bare.contains('/')
        || pair.is_some_and(|(start, _)| start > 1800 || start > 12 && bare.len() == 5);
    if let Some(season) = season_name(&bare).filter(|_| is_season) {
        push(&bare, &bare, Class::Syntax(format!("season:{season}")));
    } else if let Some(date) = Date::parse(&bare).filter(|_| bare.len() >= 8) {
        push(&bare, &bare, Class::Syntax(format!("date:{date}")));
    } else if let Some((a, b)) = pair.filter(|&(a, b)| a < 13 && b < 10) {
        push(&bare, &bare, Class::Syntax(format!("score:{a}-{b}")));
    } else if let Some((a, b)) = pair {
        [
            format!("between {a} and {b}"),
            if bare.ends_with(['\'', '’']) {
                "minutes"
            } else {
                ""
            }
            .into(),
        ]
        .join(" ")
        .split_whitespace()
        .for_each(|word| read_chunk(word, tokens));
    } else if let Some(clock) = Clock::parse(&bare).filter(|clock| clock.added > 0) {
        push(&bare, &bare, Class::Syntax(format!("clock:{clock}")));
    } else if let Some(count) = bare
        .strip_suffix('+')
        .filter(|count| number(count).is_some())
    {
        [count, "or", "more"]
            .into_iter()
            .for_each(|word| read_chunk(word, tokens));
    } else if let Some(shirt) = bare
        .strip_prefix('#')
        .filter(|shirt| number(shirt).is_some())
    {
        ["number", shirt]
            .into_iter()
            .for_each(|word| read_chunk(word, tokens));
    } else if bare.split('-').count() > 2 && bare.split('-').all(|line| line.len() == 1) {
        push(&bare, &bare, Class::Phrase);
    } else {
        let marked = bare
            .strip_suffix(['\'', '’', '′'])
            .filter(|minute| number(minute).is_some());
        for (range, word) in words(marked.unwrap_or(&bare)) {
            let (digits, suffix) =
                word.split_at(word.bytes().take_while(u8::is_ascii_digit).count());
            let typed = &bare[range];
            match (number(digits), suffix) {
                (Some(year @ 1850..=2100), "") => push(&word, typed, Class::Year(year)),
                (Some(decade @ 1850..=2100), "s") => push(
                    &word,
                    typed,
                    Class::Syntax(format!("year:{decade}..{}", decade + 9)),
                ),
                (Some(value), "") => push(&word, typed, Class::Number(value)),
                (Some(value), "st" | "nd" | "rd" | "th") => push(
                    ORDINALS
                        .get((value as usize).wrapping_sub(1))
                        .unwrap_or(&&*word),
                    typed,
                    Class::Ordinal(value),
                ),
                (Some(value), "min" | "mins") => {
                    [(digits, Class::Number(value)), ("minute", Class::Word)]
                        .into_iter()
                        .for_each(|(word, class)| push(word, word, class))
                }
                _ => push(&word, typed, class_of(&word)),
            }
        }
        if marked.is_some() {
            push("minute", "", Class::Word);
        }
    }
}

fn class_of(word: &str) -> Class {
    let place = |list: &[&str]| {
        list.iter()
            .position(|listed| *listed == word)
            .map(|place| place as i64)
    };
    let month = month_named(word)
        .filter(|_| word != "jan" && word != "mar")
        .map(|month| Class::Month(month.into()));
    place(&NUMBERS)
        .map(Class::Number)
        .or(place(&ORDINALS).map(|place| Class::Ordinal(place + 1)))
        .or(month)
        .unwrap_or(Class::Word)
}
