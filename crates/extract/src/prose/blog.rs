//! A live blog in free wording, as a timeline: which entries tell of play, when, and which call a goal.

use pressbox_core::article::{BlogEntry, BlogStage, Sentence};

use crate::commentary::{is_commentary, timed_line};

/// With fewer entries, a welcome is no sign of a blog.
const FEWEST_ENTRIES: usize = 12;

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
    let is_sign = |word: &&str| {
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
        && words.iter().any(is_sign)
        && !words.iter().any(|word| DENIALS.contains(word))
}

fn stage_of(text: &str) -> BlogStage {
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
        BlogStage::FullTime
    } else if start.starts_with("half time") || start.starts_with("ht") {
        BlogStage::HalfTime
    } else if is_list {
        BlogStage::Sheet
    } else if calls_goal(text) {
        BlogStage::Goal
    } else if opening(text, 60).contains("welcome")
        && ["live", "coverage", "commentary"]
            .iter()
            .any(|word| opening(text, 200).contains(word))
    {
        BlogStage::Welcome
    } else {
        BlogStage::Play
    }
}

/// Each paragraph's entry, if the text is a live blog and not a feed in the set wording of commentary.
pub(crate) fn entries(paragraphs: &[&str]) -> Option<Vec<BlogEntry>> {
    let lines = || {
        paragraphs
            .iter()
            .map(|&line| timed_line(line).map_or((None, line), |(clock, rest)| (Some(clock), rest)))
    };
    let signs = lines()
        .filter(|(clock, text)| clock.is_some() || !shout(text).is_empty())
        .count();
    let is_greeting =
        |line: Option<&&str>| line.is_some_and(|line| stage_of(line) == BlogStage::Welcome);
    let is_greeted = paragraphs.len() >= FEWEST_ENTRIES
        && (is_greeting(paragraphs.first()) || is_greeting(paragraphs.last()));
    if signs < 5 && !is_greeted
        || lines().filter(|(_, text)| is_commentary(text)).count() * 4 > paragraphs.len()
    {
        return None;
    }
    let entry = |(clock, text)| BlogEntry {
        place: 0,
        stage: stage_of(text),
        clock,
        nth: 0,
    };
    let mut entries: Vec<BlogEntry> = lines().map(entry).collect();
    let has = |stage| entries.iter().any(|entry| entry.stage == stage);
    if !is_greeted && !has(BlogStage::FullTime) && !has(BlogStage::HalfTime) {
        return None;
    }

    let is_oldest_first = is_oldest_first(&entries);
    if is_oldest_first {
        entries.reverse();
    }
    let whistle = entries
        .iter()
        .take(entries.len() / 3)
        .position(|entry| entry.stage == BlogStage::FullTime);
    let last_timed = entries.iter().rposition(|entry| entry.clock.is_some());
    let sheet = entries
        .iter()
        .skip(entries.len() / 2)
        .position(|entry| entry.stage == BlogStage::Sheet);
    let kick_off = last_timed
        .map(|at| at + 1)
        .or(sheet.map(|at| at + entries.len() / 2));
    for (place, entry) in entries.iter_mut().enumerate() {
        entry.place = place;
        if entry.stage == BlogStage::Play && place < whistle.unwrap_or(2) && entry.clock.is_none() {
            entry.stage = BlogStage::Verdict;
        } else if kick_off.is_some_and(|at| place >= at)
            && !matches!(entry.stage, BlogStage::Sheet | BlogStage::Welcome)
        {
            entry.stage = BlogStage::BuildUp;
        }
    }
    if is_oldest_first {
        entries.reverse();
    }
    Some(entries)
}

fn is_oldest_first(entries: &[BlogEntry]) -> bool {
    let moments = entries.iter().filter_map(|entry| match entry.stage {
        BlogStage::Welcome => Some(0),
        BlogStage::Sheet => Some(1),
        BlogStage::HalfTime => Some(47),
        BlogStage::FullTime => Some(200),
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
            .is_none_or(|entry| entry.stage != BlogStage::BuildUp)
    };
    let mut kept: Vec<Sentence> = sentences.iter().filter(is_kept).cloned().collect();
    kept.sort_by_key(|sentence| {
        sentence.entry.map(|entry| {
            (
                !matches!(entry.stage, BlogStage::FullTime | BlogStage::Welcome),
                entry.place,
            )
        })
    });
    Some(kept)
}
