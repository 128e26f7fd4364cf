//! Finds phrases of `data/vocabulary.txt` in a question, however their words are inflected.

use pressbox_core::names::typo_distance;
use pressbox_lookup::{Lookup, built};

use super::token::{Class, Token};

/// `build.rs` says what these hold.
static ROWS: Lookup = built!("rows");
static WORDS: Lookup = built!("words");

/// Each verb's plain form, and then its irregular pasts.
const IRREGULAR: &str = "do did, shoot shot, win won, lose lost, draw drew drawn, beat beaten, keep kept, take took taken, come came, go went gone, \
    get got gotten, make made, send sent, meet met, lead led, hold held, wear wore worn, give gave given, \
    show shown, bring brought, find found, throw threw thrown, blow blew blown, fall fell fallen, break broke broken, \
    catch caught, see saw seen, strike struck, begin began begun, run ran, stand stood, sit sat, spend spent, \
    overcome overcame, withdraw withdrew withdrawn, undergo underwent, fight fought, leave left, become became, lie lay, deny denied, sky skied";

/// The left of a row: a sort of meaning, what it is given, and a note for the user.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub sort: &'static str,
    pub spec: &'static str,
    pub note: Option<&'static str>,
    /// Its first phrase.
    pub name: &'static str,
}

/// How a word is inflected.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Form {
    #[default]
    Plain,
    /// Or a verb's third person.
    Plural,
    Past,
    Ing,
}

pub(super) struct Found {
    pub length: usize,
    pub phrase: &'static str,
    pub row: Row,
    /// The numbers that stood in its slots.
    pub slots: Vec<f64>,
    pub form: Form,
    /// What must still come, after the object: the "out" of "knock Spain out".
    pub particle: Option<&'static str>,
}

/// Every row, with its phrases.
pub(super) fn rows() -> impl Iterator<Item = (Row, &'static str)> {
    (0..).map_while(|number: u32| row_at(&number.to_string()))
}

fn row_at(number: &str) -> Option<(Row, &'static str)> {
    let mut cells = ROWS.get(&[number])?.splitn(4, '\t');
    let [sort, spec, note, phrases] = [(); 4].map(|()| cells.next().unwrap_or_default());
    let row = Row {
        sort,
        spec,
        note: Some(note).filter(|note| !note.is_empty()),
        name: phrases.split(',').next()?,
    };
    Some((row, phrases))
}

/// The phrases that a word begins, each with its row's number.
fn begun_by(word: &str) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let lines = WORDS.get(&[word]).unwrap_or_default().lines();
    lines.filter_map(|line| line.rsplit_once('\t'))
}

impl Row {
    /// Whether its words may be in this form. A noun is no past, and a small word stands as it is listed.
    fn takes(self, form: Form) -> bool {
        match self.sort {
            "verb" | "deed" | "light" | "outdo" | "means" | "lacking" => true,
            "word" | "case" | "sign" | "pick" | "asked" | "any" | "pronoun" | "they" | "owner"
            | "quantity" => form == Form::Plain,
            _ => matches!(form, Form::Plain | Form::Plural),
        }
    }
}

fn all_words() -> impl Iterator<Item = &'static str> {
    rows()
        .flat_map(|(_, phrases)| phrases.split([',', ' ']))
        .filter(|word| word.len() > 1)
}

/// The plain forms that a word may be an inflection of.
pub(super) fn stems(word: &str) -> Vec<(String, Form)> {
    let mut stems = Vec::new();
    let verbs = Some(IRREGULAR).filter(|verbs| verbs.contains(word));
    let pasts = verbs
        .into_iter()
        .flat_map(|verbs| verbs.split(','))
        .map(|verb| verb.split_ascii_whitespace());
    stems.extend(pasts.filter_map(|mut forms| {
        Some((forms.next()?.to_owned(), Form::Past)).filter(|_| forms.any(|past| past == word))
    }));
    for (ending, plain, form) in [
        ("s", "", Form::Plural),
        ("es", "", Form::Plural),
        ("ies", "y", Form::Plural),
        ("ed", "e", Form::Past),
        ("ed", "", Form::Past),
        ("ied", "y", Form::Past),
        ("ing", "", Form::Ing),
        ("ing", "e", Form::Ing),
    ] {
        let Some(stem) = word
            .strip_suffix(ending)
            .filter(|stem| stem.len() + plain.len() > 2 || matches!(*stem, "go" | "og" | "pk"))
        else {
            continue;
        };
        stems.push((format!("{stem}{plain}"), form));
        if let [.., a, b] = stem.as_bytes()
            && a == b
            && a.is_ascii()
            && form != Form::Plural
        {
            stems.push((stem[..stem.len() - 1].into(), form));
        }
    }
    stems
}

/// Every phrase at the start of `tokens`.
pub(super) fn phrases(tokens: &[Token]) -> Vec<Found> {
    let Some(first) = tokens.first().filter(|token| token.class != Class::Phrase) else {
        return Vec::new();
    };
    let slot = match first.class {
        Class::Number(_) => "#",
        Class::Ordinal(_) => "#th",
        Class::Year(_) => "%",
        Class::Month(_) => "@",
        _ => "",
    };
    let mut starts: Vec<&str> = first
        .stems
        .iter()
        .map(|(stem, _)| stem.as_str())
        .chain([&*first.folded, slot])
        .collect();
    starts.sort_unstable();
    starts.dedup();

    let mut found = Vec::new();
    for (phrase, number) in starts.into_iter().flat_map(begun_by) {
        let Some((row, _)) = may_go_on(phrase, tokens.get(1))
            .then(|| row_at(number))
            .flatten()
        else {
            continue;
        };
        found.extend(fit(phrase, row, tokens).map(|fitted| Found { phrase, ..fitted }));
        if let Some((verb, particle)) = phrase.split_once(" _ ") {
            found.extend(fit(verb, row, tokens).map(|fitted| Found {
                phrase,
                particle: Some(particle),
                ..fitted
            }));
        }
    }
    found
}

/// Most phrases fail at their second word, and then their rows need not be read.
fn may_go_on(phrase: &str, next: Option<&Token>) -> bool {
    let second = phrase.bytes().skip_while(|&letter| letter != b' ').nth(1);
    second.filter(u8::is_ascii_alphabetic).is_none_or(|letter| {
        let begins = |word: &str| word.as_bytes().first() == Some(&letter);
        next.is_some_and(|next| {
            begins(&next.folded) || next.stems.iter().any(|(stem, _)| begins(stem))
        })
    })
}

fn fit(phrase: &'static str, row: Row, tokens: &[Token]) -> Option<Found> {
    let mut found = Found {
        length: 0,
        phrase,
        row,
        slots: Vec::new(),
        form: Form::Plain,
        particle: None,
    };
    for word in phrase.split(' ').filter(|word| *word != "_") {
        let token = tokens.get(found.length)?;
        match (word, &token.class) {
            (_, Class::Phrase) => return None,
            ("#", &Class::Number(number)) => found.slots.push(number),
            ("#th", &Class::Ordinal(place)) => found.slots.push(place.into()),
            ("%", &Class::Year(number)) | ("@", &Class::Month(number)) => {
                found.slots.push(number as f64)
            }
            _ if word == token.folded => {}
            _ => {
                let &(_, form) = token
                    .stems
                    .iter()
                    .find(|(stem, form)| stem == word && row.takes(*form))?;
                found.form = if found.form == Form::Plain {
                    form
                } else {
                    found.form
                };
            }
        }
        found.length += 1;
    }
    // The 1 of "after 1 February" is no minute, and nor is the 15 of "between 10 and 15 goals".
    let is_counted = |next: &Token| {
        matches!(next.class, Class::Month(_))
            || ["goals", "points", "games", "matches", "times", "wins"].contains(&&*next.folded)
    };
    let is_other = row.sort == "filter"
        && phrase.ends_with('#')
        && !phrase.contains(['@'])
        && !row.spec.starts_with("number")
        && tokens.get(found.length).is_some_and(is_counted);
    (!is_other).then_some(found)
}

/// Puts numbers into a row's `$1`, `$2`, `$3`, or `{91-$1}`.
pub(super) fn fill_slots(spec: &str, slots: &[f64]) -> String {
    let fill = |text: String, (place, value): (usize, &f64)| {
        text.replace(&format!("${}", place + 1), &value.to_string())
    };
    let mut text = slots.iter().enumerate().fold(spec.to_string(), fill);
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

pub(super) fn has_word(word: &str) -> bool {
    let is_listed = |word: &str| word.len() > 1 && WORDS.get(&[word]).is_some();
    is_listed(word) || stems(word).iter().any(|(stem, _)| is_listed(stem))
}

/// The word that a slip may be for, with the number of slips. A word that is listed earlier wins a tie.
pub(super) fn respell(word: &str) -> Option<(usize, String)> {
    let endings = ["", "s", "d", "ed", "ing"]
        .into_iter()
        .filter(|ending| word.ends_with(ending));
    let endings: Vec<&str> = endings.collect();
    let near = |known: &'static str| {
        let same_start = known.len() > 2
            && (known.as_bytes().first() == word.as_bytes().first() || known.ends_with(word));
        let inflected = |ending: &&str| match *ending {
            "ing" => Some(format!("{}ing", known.trim_end_matches('e'))),
            "d" if !known.ends_with('e') => None,
            ending => Some(format!("{known}{ending}")),
        };
        let forms = endings.iter().filter(|_| same_start).filter_map(inflected);
        forms
            .filter_map(|form| Some((typo_distance(word, &form)?, form)))
            .min()
    };
    let is_whole = |word: &str| begun_by(word).any(|(phrase, _)| phrase == word);
    all_words()
        .filter_map(near)
        .min_by_key(|(slips, word)| (*slips, !is_whole(word)))
}

#[cfg(test)]
mod tests {
    use super::super::corpus::Corpus;
    use super::super::lattice::Lattice;
    use super::super::token::tokens;
    use super::*;

    #[test]
    fn every_row_gives_its_first_phrase_a_sense() {
        let corpora = Corpus::all();
        let has_sense = |row: &Row| {
            let word = |(at, word): (usize, &str)| match word {
                "#" => (at + 2).to_string(),
                "#th" => "2nd".into(),
                "%" => "2016".into(),
                "@" => "may".into(),
                "_" => String::new(),
                word => word.to_owned(),
            };
            let words: Vec<String> = row.name.split(' ').enumerate().map(word).collect();
            corpora.iter().any(|corpus| {
                let lattice = Lattice::of(
                    tokens(&format!("kane {}", words.join(" ")).replace(" 's", "'s")),
                    corpus,
                );
                let is_own = |feature: &[&str; 3]| {
                    feature[1] == row.name && [row.sort, "passive"].contains(&feature[0])
                };
                lattice
                    .edges
                    .iter()
                    .flatten()
                    .any(|edge| edge.features.iter().any(is_own))
            })
        };
        let senseless: Vec<&str> = rows()
            .filter(|(row, _)| !has_sense(row))
            .map(|(row, _)| row.name)
            .collect();
        assert_eq!(senseless, [""; 0]);
    }
}
