//! The words of football and of questions, from `data/vocabulary.txt`.

use super::token::{Class, Token};
use crate::model::keywords;
use crate::names::typo_distance;

keywords!(
    /// A word that shapes the question rather than filters it.
    Cue {
        Who = "who", Which = "which", When = "when", Where = "where", Why = "why", HowMany = "how_many",
        HowOften = "how_often", Did = "did", Was = "was",
        Most = "most", Least = "least", Than = "than", Compare = "compare",
        Earliest = "earliest", Latest = "latest", First = "first", Last = "last",
        By = "by", Each = "each", In = "in", At = "at", Of = "of", For = "for", Under = "under", Same = "same",
        Against = "against", Versus = "versus", And = "and", Or = "or", Between = "between",
        Since = "since", After = "after", Before = "before", Until = "until",
        Not = "not", Except = "except", Times = "times", Years = "years",
        Concede = "concede", Tournament = "tournament", Host = "host", Results = "results", Score = "score",
        Winner = "winner", Sub = "sub", FreeKick = "free_kick", Margin = "margin", Brace = "brace", HatTrick = "hat_trick",
        Profile = "profile", Total = "total", Face = "face",
        All = "all", Both = "both", Only = "only", Including = "including", Sorted = "sorted", Columns = "columns",
    }
);

/// A row of the table: its first word, what follows up to ` = `, and a note for the user.
#[derive(Clone, Copy)]
pub(super) struct Meaning {
    pub kind: &'static str,
    pub spec: &'static str,
    pub note: Option<&'static str>,
}

const TABLE: &str = include_str!("../../../data/vocabulary.txt");

fn row(line: &'static str) -> Option<(Meaning, &'static str)> {
    let (meaning, wordings) = line.split_once(" = ").filter(|_| !line.starts_with('#'))?;
    let (meaning, note) = meaning
        .split_once(" // ")
        .map_or((meaning, None), |(meaning, note)| (meaning, Some(note)));
    let (kind, spec) = meaning.split_once(' ').unwrap_or((meaning, ""));
    Some((Meaning { kind, spec, note }, wordings))
}

fn rows() -> impl Iterator<Item = (Meaning, &'static str)> {
    TABLE.lines().filter_map(row)
}

/// The phrases that start with a word. Searching the table's text for a few words is quicker than loading it.
fn phrases_starting(word: &str) -> Vec<(&'static str, Meaning)> {
    let phrase_at = |at: usize| {
        let (before, after) = (&TABLE[..at], &TABLE[at + word.len()..]);
        if !(before.ends_with(", ") || before.ends_with(" = "))
            || !after.starts_with([' ', ',', '\r', '\n'])
        {
            return None;
        }
        let start = before.rfind('\n')? + 1;
        let line = TABLE[start..].lines().next()?;
        let (meaning, wordings) = row(line)?;
        (at >= start + line.len() - wordings.len())
            .then_some((line[at - start..].split(", ").next()?, meaning))
    };
    memchr::memmem::find_iter(TABLE.as_bytes(), word)
        .filter_map(phrase_at)
        .collect()
}

/// A word, and its singular if it may be a plural.
pub(super) fn forms(word: &str) -> impl Iterator<Item = String> {
    let singulars = [
        word.strip_suffix('s').map(String::from),
        word.strip_suffix("es").map(String::from),
        word.strip_suffix("ies").map(|stem| format!("{stem}y")),
    ];
    [word.to_string()].into_iter().chain(
        singulars
            .into_iter()
            .flatten()
            .filter(|singular| singular.len() > 1),
    )
}

/// The longest phrase at the start of `tokens`: its length, its meaning, and the numbers in its slots.
pub(super) fn longest(tokens: &[Token]) -> Option<(usize, Meaning, Vec<i64>)> {
    let slot = match tokens.first()?.class {
        Class::Number(_) | Class::Ordinal(_) => Some("#"),
        Class::Year(_) => Some("%"),
        Class::Month(_) => Some("@"),
        _ => None,
    };
    let starts = forms(&tokens[0].folded).chain(slot.map(String::from));
    let fitting = starts
        .flat_map(|start| phrases_starting(&start))
        .filter_map(|(phrase, meaning)| {
            let (mut slots, mut length, mut exact) = (Vec::new(), 0, 0);
            for word in phrase.split(' ') {
                let token = tokens
                    .get(length)
                    .filter(|token| token.class != Class::Phrase)?;
                match (word, &token.class) {
                    ("#", Class::Number(n) | Class::Ordinal(n))
                    | ("%", Class::Year(n))
                    | ("@", Class::Month(n)) => slots.push(*n),
                    _ if word == token.folded => exact += 2,
                    _ if forms(&token.folded).any(|form| form == word) => exact += 1,
                    _ => return None,
                }
                length += 1;
            }
            Some(((length, exact), meaning, slots))
        });
    fitting
        .min_by_key(|(fit, ..)| std::cmp::Reverse(*fit))
        .map(|((length, _), meaning, slots)| (length, meaning, slots))
}

/// Puts numbers into a row's `$1`, `$2`, `$3`, or `{91-$1}`.
pub(super) fn fill_slots(spec: &str, slots: &[i64]) -> String {
    let mut text = slots
        .iter()
        .enumerate()
        .fold(spec.to_string(), |text, (place, value)| {
            text.replace(&format!("${}", place + 1), &value.to_string())
        });
    while let Some((sum, (a, b))) = text
        .split_once('{')
        .and_then(|(_, rest)| rest.split_once('}'))
        .and_then(|(sum, _)| Some((sum, sum.split_once('-')?)))
    {
        let difference =
            a.parse::<i64>().unwrap_or_default() - b.parse::<i64>().unwrap_or_default();
        text = text.replace(&format!("{{{sum}}}"), &difference.max(0).to_string());
    }
    text
}

fn all_words() -> impl Iterator<Item = &'static str> {
    rows()
        .flat_map(|(_, wordings)| wordings.split([',', ' ']))
        .filter(|word| word.len() > 1)
}

pub(super) fn has_word(word: &str) -> bool {
    all_words().any(|known| known == word)
}

/// The word that a slip may be for, with the number of slips. A word that is listed earlier wins a tie.
pub(super) fn respell(word: &str) -> Option<(usize, String)> {
    let near = |known: &'static str| {
        let plural = word.ends_with('s').then(|| format!("{known}s"));
        let same_start = known.len() > 2
            && (known.as_bytes().first() == word.as_bytes().first()
                || word.len() > 4
                || known.ends_with(word));
        [Some(known.to_string()), plural]
            .into_iter()
            .flatten()
            .filter(|_| same_start)
            .filter_map(|form| Some((typo_distance(word, &form)?, form)))
            .min()
    };
    all_words().filter_map(near).min_by_key(|(slips, _)| *slips)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A row that does not parse would make its words unknown, with no other sign.
    #[test]
    fn every_row_has_a_meaning() {
        for (meaning, wordings) in rows().filter(|(meaning, _)| meaning.kind != "competition") {
            let slots: &[i64] = match wordings.split(", ").next().unwrap_or_default() {
                phrase if phrase.contains(['%', '@']) => &phrase
                    .split(' ')
                    .filter_map(|word| {
                        [("#", 3), ("@", 4), ("%", 2020)]
                            .into_iter()
                            .find(|slot| slot.0 == word)
                    })
                    .map(|slot| slot.1)
                    .collect::<Vec<_>>(),
                _ => &[3, 4],
            };
            let tags = super::super::tag::meaning_of(meaning, slots);
            assert!(
                tags.is_some_and(|tags| !tags.contains(&super::super::tag::Tag::Unknown)),
                "{} {}",
                meaning.kind,
                meaning.spec
            );
        }
    }
}
