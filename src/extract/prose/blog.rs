//! A live blog in free wording, as a timeline: which entries tell of play, when, and which call a goal.

use super::Sentence;
use crate::extract::commentary::is_commentary;
use crate::extract::page::timed_line;
use crate::model::Clock;

/// With fewer entries, a text is a report or a few notes.
const FEWEST_ENTRIES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    /// Written after the final whistle.
    Verdict,
    FullTime,
    HalfTime,
    Goal,
    Play,
    Sheet,
    Welcome,
    /// Form and history, which tell of other matches.
    BuildUp,
}

/// The entry that a sentence is in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// Counted from the newest.
    pub place: usize,
    pub stage: Stage,
    pub clock: Option<Clock>,
    /// How many of its sentences come before this one.
    pub nth: u8,
}

fn opening(text: &str, length: usize) -> String {
    text[..text.floor_char_boundary(length)]
        .to_lowercase()
        .replace('-', " ")
}

/// The exclamations that an entry opens with, as far as they are in capitals.
fn shout(text: &str) -> &str {
    let end = text.find(char::is_lowercase).unwrap_or(text.len());
    text[..end].rfind('!').map_or("", |at| &text[..at])
}

fn calls_goal(text: &str) -> bool {
    let cry = if shout(text).is_empty() {
        text.split_once('!').map_or("", |(cry, _)| cry)
    } else {
        shout(text)
    };
    let is_plain = shout(text).is_empty();
    let cry = cry[..cry.floor_char_boundary(200)].to_lowercase();
    let words: Vec<&str> = cry
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .filter(|word| !word.is_empty())
        .collect();
    let is_goal = |word: &str| {
        let mut letters = word.as_bytes().to_vec();
        letters.dedup();
        letters.starts_with(b"goal") && letters.len() < 6 && word != "goals"
    };
    let is_score = |word: &str| matches!(word.as_bytes(), [b'0'..=b'9', b'-', b'0'..=b'9']);
    let tells = |word: &&str| {
        is_goal(word)
            || !is_plain
                && (is_score(word)
                    || word.starts_with("equali")
                    || matches!(
                        *word,
                        "scores" | "score" | "converts" | "nets" | "hat-trick"
                    ))
    };
    const DENIALS: [&str; 15] = [
        "disallowed",
        "no",
        "not",
        "ruled",
        "offside",
        "wait",
        "nearly",
        "almost",
        "should",
        "miss",
        "save",
        "line",
        "chance",
        "close",
        "full-time",
    ];
    (!is_plain || words.len() < 6)
        && words.iter().any(tells)
        && !words.iter().any(|word| DENIALS.contains(word))
}

fn stage_of(text: &str) -> Stage {
    let start = opening(text, 24);
    let is_list = text.split_once(':').is_some_and(|(label, list)| {
        let items = list.split([',', ';']);
        label.len() < 60
            && items.clone().count() > 4
            && items
                .clone()
                .all(|item| item.split_whitespace().count() < 6)
    });
    if start.contains("full time") || start.starts_with("ft") && !start.starts_with("ft.") {
        Stage::FullTime
    } else if start.starts_with("half time") || start.starts_with("ht") {
        Stage::HalfTime
    } else if is_list {
        Stage::Sheet
    } else if calls_goal(text) {
        Stage::Goal
    } else if opening(text, 60).contains("welcome")
        && ["live", "coverage", "commentary"]
            .iter()
            .any(|word| opening(text, 200).contains(word))
    {
        Stage::Welcome
    } else {
        Stage::Play
    }
}

/// Each paragraph's entry, if the text is a live blog and not a feed in the set wording of commentary.
pub(crate) fn entries(paragraphs: &[&str]) -> Option<Vec<Entry>> {
    let lines = || {
        paragraphs
            .iter()
            .map(|&line| timed_line(line).map_or((None, line), |(clock, rest)| (Some(clock), rest)))
    };
    let signs = lines()
        .filter(|(clock, text)| clock.is_some() || !shout(text).is_empty())
        .count();
    let is_greeting =
        |line: Option<&&str>| line.is_some_and(|line| stage_of(line) == Stage::Welcome);
    let is_greeted = is_greeting(paragraphs.first()) || is_greeting(paragraphs.last());
    if paragraphs.len() < FEWEST_ENTRIES
        || signs < 5 && !is_greeted
        || lines().filter(|(_, text)| is_commentary(text)).count() * 4 > paragraphs.len()
    {
        return None;
    }
    let entry = |(clock, text)| Entry {
        place: 0,
        stage: stage_of(text),
        clock,
        nth: 0,
    };
    let mut entries: Vec<Entry> = lines().map(entry).collect();
    let has = |stage| entries.iter().any(|entry| entry.stage == stage);
    if !is_greeted && !has(Stage::FullTime) && !has(Stage::HalfTime) {
        return None;
    }

    let is_oldest_first = is_oldest_first(&entries);
    if is_oldest_first {
        entries.reverse();
    }
    let whistle = entries
        .iter()
        .take(entries.len() / 3)
        .position(|entry| entry.stage == Stage::FullTime);
    let last_timed = entries.iter().rposition(|entry| entry.clock.is_some());
    let sheet = entries
        .iter()
        .skip(entries.len() / 2)
        .position(|entry| entry.stage == Stage::Sheet);
    let kick_off = last_timed
        .map(|at| at + 1)
        .or(sheet.map(|at| at + entries.len() / 2));
    for (place, entry) in entries.iter_mut().enumerate() {
        entry.place = place;
        if entry.stage == Stage::Play && place < whistle.unwrap_or(2) && entry.clock.is_none() {
            entry.stage = Stage::Verdict;
        } else if kick_off.is_some_and(|at| place >= at)
            && !matches!(entry.stage, Stage::Sheet | Stage::Welcome)
        {
            entry.stage = Stage::BuildUp;
        }
    }
    if is_oldest_first {
        entries.reverse();
    }
    Some(entries)
}

fn is_oldest_first(entries: &[Entry]) -> bool {
    let moments = entries.iter().filter_map(|entry| match entry.stage {
        Stage::Welcome => Some(0),
        Stage::Sheet => Some(1),
        Stage::HalfTime => Some(47),
        Stage::FullTime => Some(200),
        _ => entry.clock.map(|clock| i32::from(clock.minute) + 2),
    });
    let moments: Vec<i32> = moments.collect();
    moments
        .windows(2)
        .map(|pair| (pair[1] - pair[0]).signum())
        .sum::<i32>()
        > 0
}

/// A blog's sentences on its own match, newest entry first, so that it opens with its result as a report does.
pub(super) fn of_play(sentences: &[Sentence]) -> Option<Vec<Sentence>> {
    sentences.last()?.entry?;
    let is_kept = |sentence: &&Sentence| {
        sentence
            .entry
            .is_none_or(|entry| entry.stage != Stage::BuildUp)
    };
    let mut kept: Vec<Sentence> = sentences.iter().filter(is_kept).cloned().collect();
    kept.sort_by_key(|sentence| {
        sentence.entry.map(|entry| {
            (
                !matches!(entry.stage, Stage::FullTime | Stage::Welcome),
                entry.place,
            )
        })
    });
    Some(kept)
}
