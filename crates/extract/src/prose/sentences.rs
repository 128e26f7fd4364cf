//! Prose as sentences, with captions and lists of ratings told apart from the report itself.

use pressbox_core::article::{BlogEntry, BlogStage, Sentence, SentenceKind};
use unicode_segmentation::UnicodeSegmentation;

use super::blog;

/// Longer than this, a run of words is cut, so that no later step meets an endless sentence.
const LONGEST: usize = 1000;

const OPENERS: [&str; 22] = [
    "The", "But", "And", "It", "After", "However", "There", "They", "He", "That", "This", "With",
    "A", "In", "As", "Despite", "Having", "When", "While", "For", "At", "Watch",
];

/// A line that is searchable, and is not part of any story.
pub(crate) fn lone_line(text: &str) -> Sentence {
    Sentence {
        text: text[..text.floor_char_boundary(LONGEST)].into(),
        kind: SentenceKind::Line,
        runs_on: false,
        starts_paragraph: true,
        entry: None,
    }
}

pub(super) fn says_he(sentence: &Sentence) -> bool {
    sentence
        .text
        .split([' ', '"', '“', ',', '.'])
        .any(|word| matches!(word, "He" | "he" | "His" | "his" | "She" | "she" | "I"))
}

/// The first name in the sentence, unless it speaks of someone as "he" before it names anyone.
pub(super) fn subject(sentence: &Sentence) -> Option<&str> {
    let is_pronoun = |word: &str| matches!(word, "He" | "he" | "His" | "She" | "she" | "I" | "We");
    let is_name = |word: &str| {
        word.len() > 2 && word.starts_with(char::is_uppercase) && !super::tokens::is_common(word)
    };
    let mut words = sentence
        .text
        .unicode_word_indices()
        .skip_while(|(_, word)| !is_name(word) && !is_pronoun(word))
        .take_while(|(_, word)| is_name(word));
    let (start, first) = words.next()?;
    Some(
        &sentence.text[start
            ..words
                .take(2)
                .last()
                .map_or(start + first.len(), |(at, word)| at + word.len())],
    )
}

pub(crate) fn sentences(title: Option<&str>, paragraphs: &[&str]) -> Vec<Sentence> {
    let mut out = Splitter {
        sentences: Vec::new(),
        runs_on: false,
        starts_paragraph: true,
    };
    if let Some(title) = title.filter(|title| paragraphs.first() != Some(&title.trim())) {
        out.split(title, None);
        out.runs_on = false;
    }
    let entries = blog::entries(paragraphs);
    for (place, &paragraph) in paragraphs.iter().enumerate() {
        out.starts_paragraph = true;
        if let Some(entry) = entries.as_ref().map(|entries| entries[place]) {
            let first = out.sentences.len();
            out.runs_on = false;
            out.split(
                paragraph,
                Some(if entry.stage == BlogStage::Sheet {
                    SentenceKind::Ratings
                } else {
                    SentenceKind::Body
                }),
            );
            for (nth, sentence) in out.sentences[first..].iter_mut().enumerate() {
                sentence.entry = Some(BlogEntry {
                    nth: nth.min(4) as u8,
                    ..entry
                });
            }
            continue;
        }
        if paragraph.ends_with("Read more")
            || paragraph.starts_with("Read more")
            || paragraph.starts_with("Media playback is")
            || pressbox_core::report::is_page_furniture(paragraph)
        {
            out.runs_on = false;
            continue;
        }
        let is_caption =
            paragraph.contains("Photograph:") || paragraph.starts_with("Facebook Twitter");
        let (mut rest, ratings) = paragraph.split_at(
            ["Player ratings", "Player Ratings", "PLAYER RATINGS"]
                .iter()
                .filter(|mark| paragraph.contains(*mark))
                .find_map(|mark| paragraph.find(mark))
                .unwrap_or(paragraph.len()),
        );
        while let Some((before, caption, after)) = doubled(rest) {
            out.split(before, None);
            out.split(caption, Some(SentenceKind::Caption));
            (out.runs_on, rest) = (false, after);
        }
        out.split(rest, is_caption.then_some(SentenceKind::Caption));
        out.split(ratings, None);
    }
    out.sentences
}

/// A video's caption is copied from a page twice in a row. Returns the text before, the caption, and the text after.
fn doubled(text: &str) -> Option<(&str, &str, &str)> {
    const OPENING: usize = 20;
    let bytes = text.as_bytes();
    // Spaces fall too irregularly to branch on, so both tests are always made.
    let is_start = |pair: &[u8]| (pair[0] == b' ') & !pair[1].is_ascii_lowercase();
    let pairs = bytes.windows(2).take(8 * LONGEST - 1).enumerate();
    let later = pairs
        .filter(|(_, pair)| is_start(pair))
        .map(|(at, _)| at + 1);
    let mut starts = Vec::from_iter((!bytes.first()?.is_ascii_lowercase()).then_some(0));
    later.for_each(|at| starts.push(at));
    starts.iter().enumerate().find_map(|(place, &start)| {
        let opening = bytes.get(start..start + OPENING)?;
        let later = starts[place + 1..]
            .iter()
            .take_while(|&&again| again - start < 400);
        let again = *later.into_iter().find(|&&again| {
            again - start > OPENING
                && bytes[again..].starts_with(opening)
                && bytes[again..].starts_with(&bytes[start..again - 1])
        })?;
        Some((
            &text[..start],
            &text[start..again],
            &text[2 * again - start - 1..],
        ))
    })
}

struct Splitter {
    sentences: Vec<Sentence>,
    runs_on: bool,
    starts_paragraph: bool,
}

impl Splitter {
    fn split(&mut self, mut text: &str, kind: Option<SentenceKind>) {
        while !text.is_empty() {
            // The segmenter looks ahead without limit, so it is shown a window at a time.
            let window = &text[..text.floor_char_boundary(LONGEST)];
            let end = sentence_ends(window)
                .find(|&end| !ends_in_abbreviation(&window[..end]))
                .unwrap_or(window.len());
            let end = if end == window.len() && end < text.len() {
                window.rfind(' ').map_or(end, |space| space + 1)
            } else {
                end
            };
            let (sentence, rest) = text.split_at(seam(&text[..end]).unwrap_or(end));
            self.push(sentence.trim(), kind);
            text = rest;
        }
    }

    fn push(&mut self, text: &str, kind: Option<SentenceKind>) {
        if !text.contains(char::is_alphanumeric) {
            return;
        }
        let marks = memchr::memchr_iter(b'(', text.as_bytes())
            .filter(|&at| matches!(text.as_bytes()[at + 1..], [b'0'..=b'9', b')', ..]))
            .count();
        let is_finished = text
            .trim_end_matches(['"', '”', '’', '\'', ')'])
            .ends_with(['.', '!', '?']);
        let is_only = self.sentences.is_empty() && text.len() > 80;
        let kind = if marks > 4 {
            SentenceKind::Ratings
        } else {
            kind.unwrap_or(if is_finished || is_only {
                SentenceKind::Body
            } else {
                SentenceKind::Caption
            })
        };
        let (runs_on, starts_paragraph) = (
            std::mem::replace(&mut self.runs_on, true),
            std::mem::take(&mut self.starts_paragraph),
        );
        self.sentences.push(Sentence {
            text: text.into(),
            kind,
            runs_on,
            starts_paragraph,
            entry: None,
        });
    }
}

/// Where Unicode ends sentences. Its rules are slow, and look back no further than the word before a stop, so they
/// are started at that word.
fn sentence_ends(text: &str) -> impl Iterator<Item = usize> {
    let may_stop = |c: char| match c {
        '\n' | '\r' => true,
        '‘' | '’' | '“' | '”' | '–' | '£' => false,
        _ => !c.is_ascii() && !c.is_alphabetic(),
    };
    let dot = memchr::memchr3(b'.', b'!', b'?', text.as_bytes()).unwrap_or(text.len());
    let stop = match &text[..dot] {
        plain if plain.is_ascii() => memchr::memchr2(b'\n', b'\r', plain.as_bytes()),
        other => other.find(may_stop),
    };
    let stop = stop.unwrap_or(dot);
    let start = text[..stop].rfind(' ').unwrap_or(0);
    let bounds = text[start..].split_sentence_bound_indices();
    bounds.map(move |(at, sentence)| start + at + sentence.len())
}

fn ends_in_abbreviation(text: &str) -> bool {
    let word = text
        .trim_end()
        .strip_suffix('.')
        .and_then(|text| text.rsplit([' ', '.']).next());
    word.is_some_and(|word| {
        matches!(word, "St" | "Mr" | "Dr" | "No" | "Jr")
            || word.len() == 1 && word.starts_with(char::is_uppercase)
    })
}

/// Where a caption is glued to the sentence after it: "next year.Fulham striker", "his header The visitors".
fn seam(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    (12..bytes.len().saturating_sub(12)).find(|&at| {
        bytes[at].is_ascii_uppercase()
            && match bytes[at - 3..at] {
                [_, a, b'.'] => a.is_ascii_lowercase() && bytes[at + 1].is_ascii_lowercase(),
                [_, a, b' '] if a.is_ascii_alphabetic() => {
                    let (word, rest) = text[at..].split_once(' ').unwrap_or_default();
                    OPENERS.contains(&word) && word != "A" && rest.starts_with(char::is_lowercase)
                }
                [a, b, c] => {
                    [a, b, c].iter().all(u8::is_ascii_lowercase)
                        && bytes[at + 1].is_ascii_lowercase()
                        && bytes[at - 4].is_ascii_alphabetic()
                }
                _ => false,
            }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipping_to_the_first_stop_moves_no_end() {
        let pieces: Vec<&str> = "a|Reed|U|é|Ø|3| | | |.|.|!|?|…|。|”|’|\"|(|)|,|;|–|£|\n|\r|\u{301}|\u{2029}|\u{85}|\u{200d}"
            .split('|')
            .collect();
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(1..14))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            let bounds = text.split_sentence_bound_indices();
            let ends: Vec<usize> = bounds.map(|(at, sentence)| at + sentence.len()).collect();
            assert_eq!(sentence_ends(&text).collect::<Vec<_>>(), ends, "{text:?}");
        }
    }
}
