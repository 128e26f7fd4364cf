//! Gives each stretch of a question its meaning: from the vocabulary, or as a name in the archive.

use super::thing::Thing;
use super::token::{self, Class, Token};
use super::vocabulary::{self, Cue, Meaning};
use crate::model::Keyword;
use crate::names::{differs_by_doubling, table_rows, teams};
use crate::plan::{Field, Filter, Span};
use crate::query::{Lexicon, syntax};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Tag {
    Thing(Thing),
    Filter(Filter),
    /// A filter that was typed in the field syntax.
    Given(Filter),
    Field(Field),
    Cue(Cue),
    /// A name, with each field that knows it, likeliest first.
    Name(String, Vec<Field>),
    Number(i64),
    Threshold(Span),
    /// Something that reports do not hold.
    Lacking(&'static str),
    /// Something that a query cannot say.
    Beyond(&'static str),
    /// Words that carry no meaning in a question.
    Filler,
    Phrase,
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct Tagged {
    pub tag: Tag,
    /// The words, as corrected. Empty for the later tags of one phrase.
    pub typed: String,
}

/// Each correction reads the whole question again and searches the dictionary.
const MOST_CORRECTIONS: usize = 6;
const LONGEST_NAME: usize = 6;

pub(super) fn tag(tokens: &[Token], lexicon: &dyn Lexicon, notes: &mut Vec<String>) -> Vec<Tagged> {
    let mut tokens = tokens.to_vec();
    number_groups(&mut tokens, lexicon, notes);
    let mut tried = Vec::new();
    loop {
        let mut own_notes = Vec::new();
        let (tagged, unknown) = tag_once(&tokens, Some(lexicon), &mut own_notes);
        let doubtful = unknown
            .into_iter()
            .filter(|&at| tokens[at].class == Class::Word);
        let mended = doubtful.filter(|&at| {
            tried.len() < MOST_CORRECTIONS && !tried.contains(&tokens[at].folded) && {
                tried.push(tokens[at].folded.clone());
                true
            }
        });
        let Some((at, words)) = mended
            .into_iter()
            .find_map(|at| Some((at, mend(&tokens, at, lexicon)?)))
        else {
            notes.append(&mut own_notes);
            return tagged;
        };
        notes.push(format!("Read \"{}\" as \"{words}\".", tokens[at].typed));
        tokens.splice(at..=at, token::tokens(&words));
    }
}

/// Some publishers number the groups that everyone else letters.
fn number_groups(tokens: &mut [Token], lexicon: &dyn Lexicon, notes: &mut Vec<String>) {
    for at in 1..tokens.len() {
        let (true, &[letter @ b'a'..=b'l']) = (
            tokens[at - 1].folded == "group",
            tokens[at].folded.as_bytes(),
        ) else {
            continue;
        };
        let number = (letter - b'a' + 1).to_string();
        if !lexicon.knows(Field::Stage, &["group", &tokens[at].folded])
            && lexicon.knows(Field::Stage, &["group", &number])
        {
            notes.push(format!(
                "Read Group {} as Group {number}, which is what the reports have.",
                tokens[at].typed
            ));
            tokens[at] = Token {
                folded: number.clone(),
                typed: number,
                ..tokens[at].clone()
            };
        }
    }
}

/// What an unknown word may be a slip for. A word that the reports use is no slip.
fn mend(tokens: &[Token], at: usize, lexicon: &dyn Lexicon) -> Option<String> {
    let (token, word) = (&tokens[at], tokens[at].folded.as_str());
    if word.len() < 4 || vocabulary::has_word(word) || is_plain(token) {
        return None;
    }
    let common = vocabulary::respell(word);
    let is_real = lexicon.in_text(word) || !super::synonyms(word).is_empty();
    let names = if is_real {
        Vec::new()
    } else {
        lexicon.respell(word)
    };
    // A spelling that makes one name with the word beside it is the best kind.
    let beside = [at.checked_sub(1), Some(at + 1)]
        .into_iter()
        .flatten()
        .filter_map(|near| tokens.get(near));
    let completes = |name: &&(usize, String)| {
        beside.clone().any(|near| {
            [Field::Player, Field::Team]
                .iter()
                .any(|&field| lexicon.knows(field, &[&near.folded, &name.1]))
        })
    };
    let name = names.iter().take(20).find(completes).or(names
        .first()
        .filter(|(slips, _)| word.len() > 4 || token.is_proper && *slips == 1));
    let best = match (
        common.filter(|(_, common)| !is_real || differs_by_doubling(word, common)),
        name,
    ) {
        (Some(common), Some(name))
            if name.0 < common.0 || token.is_proper && name.0 == common.0 =>
        {
            Some(name.1.clone())
        }
        (Some(common), _) => Some(common.1),
        (None, name) => name.map(|(_, name)| titled(name)),
    };
    let is_known = |part: &str| {
        part == "the"
            || vocabulary::forms(part).any(|form| vocabulary::has_word(&form))
            || lexicon.is_team(part)
    };
    let glued = || {
        (3..word.len() - 1)
            .filter(|&at| word.is_char_boundary(at) && !is_real)
            .map(|at| word.split_at(at))
            .find(|(a, b)| is_known(a) && is_known(b))
    };
    best.or_else(|| glued().map(|(a, b)| format!("{a} {b}")))
}

/// An everyday word that pressbox has no meaning for. It is neither a slip nor, without a capital, a name.
fn is_plain(token: &Token) -> bool {
    let mut words =
        table_rows(include_str!("../../../data/plain-words.txt")).flat_map(|row| row.split(' '));
    let forms: Vec<String> = vocabulary::forms(&token.folded).collect();
    !token.is_proper
        && (token.folded.len() == 1 || words.any(|word| forms.iter().any(|form| form == word)))
}

fn titled(word: &str) -> String {
    word.chars()
        .take(1)
        .flat_map(char::to_uppercase)
        .chain(word.chars().skip(1))
        .collect()
}

/// The tags, and the places of the tokens that have no meaning.
fn tag_once(
    tokens: &[Token],
    lexicon: Option<&dyn Lexicon>,
    notes: &mut Vec<String>,
) -> (Vec<Tagged>, Vec<usize>) {
    let (mut tagged, mut unknown, mut at) = (Vec::new(), Vec::new(), 0);
    while at < tokens.len() {
        let rest = &tokens[at..];
        let word = vocabulary::longest(rest).and_then(|(length, meaning, slots)| {
            let tags = match meaning.kind {
                "competition" => {
                    let known = |name: &&str| {
                        lexicon.is_some_and(|lexicon| {
                            lexicon.knows(
                                Field::Competition,
                                &crate::names::fold(name).split(' ').collect::<Vec<_>>(),
                            )
                        })
                    };
                    vec![Tag::Name(
                        meaning.spec.split(" / ").find(known)?.into(),
                        vec![Field::Competition],
                    )]
                }
                // "On his return" asks for no columns.
                "cue"
                    if Cue::named(meaning.spec) == Some(Cue::Columns) && !rest[0].opens_clause =>
                {
                    return None;
                }
                _ => meaning_of(meaning, &slots)?,
            };
            Some((length, tags, meaning.note))
        });
        // A name wins if it is longer, or is a capitalised "Will", "Son" or "Long" that only looks like a word.
        let shortest_name = word.as_ref().map_or(1, |(length, tags, _)| {
            length + usize::from(!(rest[0].is_proper && tags[0] == Tag::Filler))
        });
        let (length, tags) = match (
            lexicon.and_then(|lexicon| name(rest, shortest_name, lexicon)),
            word,
            &rest[0].class,
        ) {
            (Some((length, name)), ..) => (length, vec![name]),
            // The letter of a group that the archive does not know must not be dropped as an article or an initial.
            _ if at > 0
                && tokens[at - 1].folded == "group"
                && rest[0].folded.len() == 1
                && (rest[0].is_proper || rest[0].folded != "a") =>
            {
                (1, vec![Tag::Beyond("a group that the reports do not name")])
            }
            (_, Some((length, tags, note)), _) => {
                notes.extend(note.map(String::from));
                (length, tags)
            }
            (_, _, Class::Phrase) => (1, vec![Tag::Phrase]),
            (_, _, Class::Number(number)) => (1, vec![Tag::Number(*number)]),
            (_, _, Class::Year(year)) => (1, vec![Tag::Filter(Filter::is(Field::Year, *year))]),
            (_, _, Class::Month(month)) => (1, vec![Tag::Filter(Filter::is(Field::Month, *month))]),
            (_, _, Class::Syntax(syntax)) => (
                1,
                vec![syntax::snippet(syntax).map_or(Tag::Unknown, Tag::Filter)],
            ),
            _ if rest[0].folded.len() == 1 && rest[0].class == Class::Word => {
                (1, vec![Tag::Filler])
            }
            _ => {
                unknown.push(at);
                (1, vec![Tag::Unknown])
            }
        };
        let mut typed = spelling(&rest[..length]);
        tagged.extend(tags.into_iter().map(|tag| Tagged {
            tag,
            typed: std::mem::take(&mut typed),
        }));
        at += length;
    }
    (tagged, unknown)
}

fn spelling(tokens: &[Token]) -> String {
    let words = tokens
        .iter()
        .map(|token| token.typed.trim_end_matches("'s").trim_end_matches("’s"));
    words.collect::<Vec<_>>().join(" ").trim().into()
}

pub(super) fn meaning_of(meaning: Meaning, slots: &[i64]) -> Option<Vec<Tag>> {
    let spec = vocabulary::fill_slots(meaning.spec, slots);
    Some(vec![match meaning.kind {
        "thing" => Tag::Thing(Thing::read(&spec)?),
        "filter" => Tag::Filter(syntax::snippet(&spec)?),
        "field" => Tag::Field(Field::named(&spec)?),
        "cue" => Tag::Cue(Cue::named(&spec)?),
        "threshold" => match syntax::snippet(&format!("goals:{spec}"))? {
            Filter::Among(_, spans) => Tag::Threshold(*spans.first()?),
            _ => return None,
        },
        "lacking" => Tag::Lacking(meaning.spec),
        "beyond" => Tag::Beyond(meaning.spec),
        "filler" => Tag::Filler,
        "means" => {
            let parts = spec
                .split(" + ")
                .flat_map(|part| tag_once(&token::tokens(part), None, &mut Vec::new()).0);
            return Some(parts.map(|span| span.tag).collect());
        }
        _ => return None,
    }])
}

/// The longest name at the start of `tokens`, if it has at least `shortest` words.
fn name(tokens: &[Token], shortest: usize, lexicon: &dyn Lexicon) -> Option<(usize, Tag)> {
    const FIELDS: [Field; 9] = [
        Field::Player,
        Field::Team,
        Field::Manager,
        Field::Referee,
        Field::Competition,
        Field::Venue,
        Field::City,
        Field::Country,
        Field::Stage,
    ];
    let is_phrase = tokens[0].class == Class::Phrase;
    let usable = if is_phrase {
        1
    } else {
        tokens
            .iter()
            .take(LONGEST_NAME)
            .take_while(|token| {
                matches!(
                    token.class,
                    Class::Word | Class::Month(_) | Class::Number(_) | Class::Year(_)
                )
            })
            .count()
    };
    // A word is common if it could not be a name by itself.
    let is_common = |token: &Token| {
        !token.is_proper
            && (token.class != Class::Word
                || token.folded.len() == 1
                || vocabulary::longest(std::slice::from_ref(token)).is_some()
                || tokens.len() > 2 && is_plain(token))
    };
    let first_uncommon = tokens[..usable]
        .iter()
        .position(|token| token.folded == "group" || !is_common(token));
    (shortest.max(first_uncommon.or(is_phrase.then_some(0))? + 1)..=usable)
        .rev()
        .find_map(|length| {
            let span = &tokens[..length];
            let words: Vec<&str> = span
                .iter()
                .flat_map(|token| token.folded.split(' '))
                .collect();
            // "and" is optional in a team's name, and must not be swallowed from either end of one.
            if !is_phrase && [words[0], words[words.len() - 1]].contains(&"and") {
                return None;
            }
            let (mut text, folded) = (spelling(span), words.join(" "));
            let mut fields: Vec<Field> = FIELDS
                .into_iter()
                .filter(|&field| {
                    (!is_phrase || field <= Field::Player && field != Field::Competition)
                        && (field == Field::Team
                            || span
                                .iter()
                                .all(|token| !matches!(token.class, Class::Year(_))))
                        && lexicon.knows(field, &words)
                })
                .collect();
            let nicknamed: Vec<&str> = vocabulary::forms(&folded)
                .flat_map(|form| teams::nicknamed(&form))
                .filter(|team| lexicon.is_team(team))
                .collect();
            let by_name = lexicon.is_team(&folded);
            if by_name || !nicknamed.is_empty() {
                fields.retain(|&field| field != Field::Team);
                fields.insert(0, Field::Team);
                text = if by_name {
                    teams::known(&folded).map_or(text, String::from)
                } else {
                    nicknamed.join(" / ")
                };
                let as_country = crate::names::fold(&text);
                if !fields.contains(&Field::Country)
                    && lexicon.knows(Field::Country, &as_country.split(' ').collect::<Vec<_>>())
                {
                    fields.push(Field::Country);
                }
            }
            (!fields.is_empty()).then(|| {
                (
                    length,
                    Tag::Name(
                        if text.contains(char::is_uppercase) {
                            text
                        } else {
                            text.split(' ').map(titled).collect::<Vec<_>>().join(" ")
                        },
                        fields,
                    ),
                )
            })
        })
}
