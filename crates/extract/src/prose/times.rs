//! Match time as people write it. A vague time gives bounds, never a minute.

use std::cell::LazyCell;

use pressbox_core::article::SentenceKind;
use pressbox_core::model::{Clock, Period, When};

use super::entities::Text;
use super::tokens::Class;

/// How a time is worded. The model sees these by number, so their order is fixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wording {
    Ordinal,
    Elapsed,
    FromEnd,
    FromBreak,
    Later,
    Bracketed,
    Stoppage,
    Hour,
    Vague,
    Half,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Time {
    pub at: usize,
    pub when: When,
    pub wording: Wording,
}

const BREAK: [&str; 6] = [
    "break",
    "interval",
    "restart",
    "half time",
    "halftime",
    "re start",
];
const STOPPAGE: [&str; 4] = ["stoppage time", "injury time", "added time", "time added"];

const REMAINING: [&str; 6] = [
    "remaining",
    "left",
    "to go",
    "to play",
    "to spare",
    "of normal time",
];

/// The words after a place, without articles, as one string to match phrases against.
fn following(text: &Text, at: usize) -> String {
    let words = (at + 1..text.span_of(at).end)
        .map(|at| text.word(at))
        .filter(|word| !matches!(*word, "the" | "a"));
    words
        .take(6)
        .fold(String::with_capacity(64), |phrase, word| {
            phrase + word + " "
        })
}

/// What follows the first of the phrases that `text` starts with.
fn past<'a>(text: &'a str, phrases: &[&str]) -> Option<&'a str> {
    phrases
        .iter()
        .find_map(|phrase| text.strip_prefix(phrase)?.strip_prefix(' '))
}

fn starts(text: &str, phrases: &[&str]) -> bool {
    past(text, phrases).is_some()
}

pub(super) fn find(text: &Text) -> Vec<Time> {
    let has_extra_time = LazyCell::new(|| {
        (0..text.tokens.len()).any(|at| text.word(at) == "extra" && text.word(at + 1) == "time")
    });
    let mut times: Vec<Time> = Vec::new();
    for at in 0..text.tokens.len() {
        // "Later" counts from the last minute given, if that was close by.
        let anchor = || {
            times.iter().rev().take(4).find_map(|time| {
                time.when
                    .clock
                    .filter(|_| text.tokens[time.at].sentence + 2 >= text.tokens[at].sentence)
            })
        };
        let is_part = times.last().is_some_and(|last| {
            last.at + 7 > at && text.tokens[last.at].sentence == text.tokens[at].sentence
        });
        let found = match text.tokens[at].class {
            Class::Number(count) | Class::Ordinal(count) if is_listed(text, at) => {
                minute(count.into(), 0, Wording::Bracketed)
            }
            Class::Number(count) => counted(text, at, count.into(), anchor()),
            // "… in the 62nd minute, and Reed equalised in the 85th."
            Class::Ordinal(nth)
                if anchor().is_some_and(|last| i32::from(last.minute) < nth.into())
                    && is_elliptic(text, at) =>
            {
                minute(nth.into(), 0, Wording::Ordinal)
            }
            Class::Ordinal(nth) if text.word(at + 1) == "minute" => ordinal(text, at, nth.into()),
            _ if text.word(at) == "a" && text.word(at + 1) == "minute" => {
                counted(text, at, 1, anchor())
            }
            _ if is_part => None,
            _ => worded(text, at),
        };
        let Some((mut when, wording)) = found else {
            continue;
        };
        if let Some(Clock {
            minute: minute @ 91..=104,
            ..
        }) = when.clock
            && !*has_extra_time
        {
            when = When::at(Clock {
                minute: 90,
                added: minute - 90,
            });
        }
        if wording == Wording::Stoppage && ends_first_half(text, at) {
            when = when.clock.map_or(when, |clock| {
                When::at(Clock {
                    minute: 45,
                    ..clock
                })
            });
        }
        times.push(Time { at, when, wording });
    }
    times
}

/// Either figure of "on 15 and 40 minutes" or "in the 15th and 40th minutes".
fn is_listed(text: &Text, at: usize) -> bool {
    let is_figure = |at: usize| {
        text.tokens
            .get(at)
            .is_some_and(|token| matches!(token.class, Class::Number(_) | Class::Ordinal(_)))
    };
    let starts_pair = |first: usize| {
        matches!(text.word(first.wrapping_sub(1)), "on" | "after" | "the")
            && is_figure(first)
            && text.word(first + 1) == "and"
            && is_figure(first + 2)
            && text.word(first + 3) == "minutes"
    };
    starts_pair(at) || at > 2 && starts_pair(at - 2)
}

fn is_elliptic(text: &Text, at: usize) -> bool {
    let is_last = at + 1 == text.span_of(at).end || matches!(text.word(at + 1), "." | ",");
    is_last && [2, 1].map(|back| text.word(at.wrapping_sub(back))) == ["in", "the"]
}

/// "In stoppage time at the end of the first half", "in the final minute of the half".
fn ends_first_half(text: &Text, at: usize) -> bool {
    let says = |near: usize| {
        matches!(
            (text.word(near), text.word(near + 1)),
            ("first" | "opening", "half" | "period") | ("the", "half" | "break" | "interval")
        )
    };
    (at..text.span_of(at).end).take(14).any(says)
}

fn minute(minute: i32, added: i32, wording: Wording) -> Option<(When, Wording)> {
    let clock = Clock::new(
        minute
            .try_into()
            .ok()
            .filter(|minute| (1..=120).contains(minute))?,
        added.try_into().ok().filter(|&added| added < 20)?,
    )?;
    Some((When::at(clock), wording))
}

/// The minute that a stoppage time is added to, if the phrase starts with one.
fn stoppage(phrase: &str) -> Option<i32> {
    match past(phrase, &["first half"]) {
        Some(rest) => starts(rest, &STOPPAGE).then_some(45),
        None => past(past(phrase, &["second half"]).unwrap_or(phrase), &STOPPAGE).map(|_| 90),
    }
}

fn ordinal(text: &Text, at: usize, nth: i32) -> Option<(When, Wording)> {
    let after = following(text, at + 1);
    match past(&after, &["of"]) {
        Some(rest) if stoppage(rest).is_some() => minute(stoppage(rest)?, nth, Wording::Stoppage),
        Some(rest) if starts(rest, &["second half", "second period"]) => {
            minute(45 + nth, 0, Wording::FromBreak)
        }
        Some(rest) if starts(rest, &["extra time"]) => minute(90 + nth, 0, Wording::FromBreak),
        _ => minute(nth, 0, Wording::Ordinal),
    }
}

/// A time that starts with a number. `anchor` is the minute that "later" counts from.
fn counted(text: &Text, at: usize, count: i32, anchor: Option<Clock>) -> Option<(When, Wording)> {
    let count = match text.word(at + 1) {
        "minutes" | "minute" | "mins" => count,
        "seconds" => count / 60 + 1,
        _ => return bracketed(text, at, count),
    };
    let after = following(text, at + 1);
    if let Some(rest) = past(&after, &["after", "into", "of"]) {
        let is_into = starts(&after, &["into"]);
        if let Some(end) = stoppage(rest) {
            return minute(end, count, Wording::Stoppage).filter(|_| is_into);
        }
        if starts(rest, &BREAK)
            || starts(rest, &["second half", "second period"])
                && !starts(&after, &["of second half remaining"])
        {
            return minute(45 + count, 0, Wording::FromBreak);
        }
        if is_into
            && starts(
                rest,
                &["game", "match", "contest", "first half", "his debut"],
            )
        {
            return minute(count, 0, Wording::Elapsed);
        }
    }
    match past(&after, &["before", "from"]) {
        Some(rest) if starts(rest, &BREAK) => minute(45 - count, 0, Wording::FromBreak),
        Some(rest) if starts(rest, &["time", "end", "full time", "final whistle"]) => {
            minute(90 - count, 0, Wording::FromEnd)
        }
        _ if starts(&after, &REMAINING) => {
            let end = if after.contains("first half") { 45 } else { 90 };
            minute(end - count, 0, Wording::FromEnd)
        }
        _ if starts(&after, &["later", "after that"]) => {
            minute(i32::from(anchor?.minute) + count, 0, Wording::Later)
        }
        _ => elapsed(text, at, count, &after),
    }
}

/// "Reed (12, 45+2)", as lists of scorers have it.
fn bracketed(text: &Text, at: usize, count: i32) -> Option<(When, Wording)> {
    let before = |back: usize| text.word(at.wrapping_sub(back));
    let number = |at: usize| match text.tokens.get(at)?.class {
        Class::Number(number) => Some(number),
        _ => None,
    };
    let opens = (1..8).find(|&back| {
        !matches!(before(back), "," | "and" | "+" | "pen")
            && number(at.wrapping_sub(back)).is_none()
    });
    let in_brackets = opens.is_some_and(|back| before(back) == "(")
        && before(1) != "+"
        && matches!(text.word(at + 1), ")" | "," | "+" | "and" | "pen" | "og");
    let added = number(at + 2).filter(|_| text.word(at + 1) == "+");
    // In a list of ratings, a number in brackets is a mark out of ten.
    minute(count, added.unwrap_or(0).into(), Wording::Bracketed)
        .filter(|_| in_brackets && text.sentence_of(at).kind == SentenceKind::Body)
}

/// Minutes from the kick-off: "after just 12 minutes", "inside the first 20 minutes".
fn elapsed(text: &Text, at: usize, count: i32, after: &str) -> Option<(When, Wording)> {
    const HEDGES: [&str; 10] = [
        "just", "only", "barely", "the", "first", "opening", "than", "less", "a", "mere",
    ];
    let before = |back: usize| text.word(at.wrapping_sub(back));
    // "Ten minutes of pressure" and "a ten-minute spell" are lengths of time, not moments.
    let is_length = starts(after, &["of", "after", "earlier"])
        && !starts(after, &["of play", "of kick off", "of start"])
        || text.word(at + 1) == "minute" && !matches!(text.word(at), "a" | "one");
    if is_length {
        return None;
    }
    let lead = (1..4)
        .map(before)
        .find(|word| !HEDGES.contains(word))
        .unwrap_or_default();
    let is_rough = matches!(before(1), "first" | "opening" | "than");
    if is_rough && matches!(lead, "in" | "inside" | "within") {
        let count = u8::try_from(count)
            .ok()
            .filter(|count| (1..=90).contains(count))?;
        return Some((When::between(1, count), Wording::Vague));
    }
    let is_elapsed = matches!(
        lead,
        "after" | "on" | "inside" | "within" | "took" | "needed"
    ) || starts(after, &["played", "gone", "on clock", "in ,", "old"]);
    minute(count, 0, Wording::Elapsed).filter(|_| is_elapsed)
}

/// A time with no number: "on the hour", "in stoppage time". Most words start none, and are passed over cheaply.
fn worded(text: &Text, at: usize) -> Option<(When, Wording)> {
    if !matches!(
        text.word(at),
        "on" | "before"
            | "after"
            | "midway"
            | "halfway"
            | "stroke"
            | "early"
            | "late"
            | "in"
            | "into"
            | "deep"
            | "first"
            | "second"
            | "stoppage"
            | "injury"
            | "last"
            | "final"
            | "opening"
    ) {
        return None;
    }
    let after = following(text, at);
    match text.word(at) {
        word @ ("first" | "second" | "stoppage" | "injury")
            if let Some(end) = stoppage(&[word, " ", &after].concat()) =>
        {
            minute(end, 0, Wording::Stoppage)
        }
        "in" | "into" | "deep" if stoppage(&after).is_some() => {
            minute(stoppage(&after)?, 0, Wording::Stoppage)
        }
        "last" | "final" if starts(&after, &["minute"]) => minute(90, 0, Wording::Stoppage),
        "opening" if starts(&after, &["minute"]) => minute(1, 0, Wording::Ordinal),
        "on" if starts(&after, &["hour"]) => minute(60, 0, Wording::Hour),
        "on" if starts(&after, &["half hour"]) => minute(30, 0, Wording::Hour),
        "on" if starts(&after, &["quarter hour"]) => minute(15, 0, Wording::Hour),
        _ => approximate(text, at, &after),
    }
}

/// A stretch of the match: "just before the break", "midway through the second half".
fn approximate(text: &Text, at: usize, after: &str) -> Option<(When, Wording)> {
    let vague = |earliest, latest| Some((When::between(earliest, latest), Wording::Vague));
    let is_close = matches!(
        text.word(at.wrapping_sub(1)),
        "just" | "shortly" | "moments" | "seconds" | "soon" | "immediately" | "straight" | "right"
    );
    match text.word(at) {
        "stroke" if past(after, &["of"]).is_some_and(|rest| starts(rest, &BREAK)) => vague(43, 45),
        "before" if starts(after, &BREAK) => {
            if is_close {
                vague(38, 45)
            } else {
                Some((When::between(1, 45), Wording::Half))
            }
        }
        "after" if starts(after, &BREAK) => {
            if is_close {
                vague(46, 56)
            } else {
                Some((When::between(46, 90), Wording::Half))
            }
        }
        "before" | "after" if is_close && starts(after, &["hour", "half hour"]) => {
            let mark = if starts(after, &["hour"]) { 60 } else { 30 };
            if text.word(at) == "before" {
                vague(mark - 6, mark)
            } else {
                vague(mark, mark + 6)
            }
        }
        "midway" | "halfway" if starts(after, &["through first"]) => vague(15, 32),
        "midway" | "halfway" if starts(after, &["through second"]) => vague(60, 77),
        "early" if starts(after, &["in second"]) => vague(46, 60),
        "late" if starts(after, &["in first"]) => vague(33, 45),
        "first" | "second" if starts(after, &["half"]) => {
            let period = if text.word(at) == "first" {
                Period::FirstHalf
            } else {
                Period::SecondHalf
            };
            Some((
                When::between(period.minutes().0, period.minutes().1),
                Wording::Half,
            ))
        }
        _ => None,
    }
}
