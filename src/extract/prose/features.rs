//! The words around a name or a score, as hashed features. Names and numbers stand in as their class, so that
//! nothing is learned about any one player or club.

use super::SentenceKind;
use super::entities::Text;
use super::times::Time;
use super::tokens::Class;
use crate::model::{Score, Side};

/// What one judgement rests on: features of the whole, and of each mention with the sign that it counts by.
#[derive(Default)]
pub(super) struct Bag {
    pub whole: Vec<u32>,
    pub mentions: Vec<(f32, Vec<u32>)>,
}

fn mix(parts: &[u32]) -> u32 {
    parts.iter().fold(0x811c_9dc5, |hash, part| {
        (hash ^ part).wrapping_mul(0x9e37_79b1).rotate_left(13)
    })
}

fn magnitude(count: usize) -> u32 {
    if count < 4 {
        count as u32
    } else {
        2 + count.ilog2()
    }
}

/// A token as it is seen from the mention at `from`.
fn shape(text: &Text, at: usize, from: usize) -> u32 {
    let (token, own) = (&text.tokens[at], text.tokens[from].class);
    match token.class {
        Class::Person(_) | Class::Team(_) if token.class == own => 1,
        Class::Person(_) => 2,
        Class::Team(team) => 3 + u32::from(text.teams[team].side.is_none()),
        Class::Score([a, b]) => 5 + u32::from(a == b),
        Class::Place => 7,
        Class::Number(4..) => 8,
        Class::Ordinal(5..) => 9,
        _ => token.shape,
    }
}

/// The features of one mention.
fn context(text: &Text, at: usize) -> Vec<u32> {
    let (span, token) = (text.span_of(at), &text.tokens[at]);
    let near = |offset: isize| {
        at.checked_add_signed(offset)
            .filter(|near| span.contains(near))
            .map_or(0, |near| shape(text, near, at))
    };
    let kind = text.sentence_of(at).kind as u32;
    let mut features = Vec::with_capacity(80);
    features.extend([
        mix(&[10, kind]),
        mix(&[11, token.in_quotes.into()]),
        mix(&[12, magnitude(token.sentence)]),
        mix(&[
            13,
            token.typed.contains(' ').into(),
            token.typed.starts_with(char::is_lowercase).into(),
        ]),
    ]);
    features.extend([-2, -1, 1, 2, 3].map(|offset| mix(&[14, offset as u32, near(offset)])));
    features.extend([
        mix(&[15, near(-2), near(-1)]),
        mix(&[16, near(1), near(2)]),
        mix(&[17, near(-1), near(1)]),
        mix(&[18, near(1), near(2), near(3)]),
        mix(&[19, near(2), near(3)]),
    ]);
    let is_peer = |near: usize| {
        std::mem::discriminant(&text.tokens[near].class) == std::mem::discriminant(&token.class)
            && text.tokens[near].class != token.class
    };
    // The words up to the next name are this name's own. Those past it may still be about this one.
    for (direction, reach) in [(1, 24), (-1, 16)] {
        let (mut names_passed, mut last) = (0u32, 0);
        for near in (1..=reach).map_while(|step| {
            at.checked_add_signed(step * direction)
                .filter(|near| span.contains(near))
        }) {
            let word = shape(text, near, at);
            features.push(mix(&[20, direction as u32, names_passed.min(2), word]));
            if names_passed == 0 && last != 0 {
                features.push(mix(&[21, direction as u32, last, word]));
            }
            (names_passed, last) = (names_passed + u32::from(is_peer(near)), word);
        }
    }
    features
}

fn bag(text: &Text, mentions: &[usize], whole: &[u32]) -> Bag {
    let first = mentions
        .first()
        .map_or(usize::MAX, |&at| text.tokens[at].sentence);
    let general = [
        mix(&[30]),
        mix(&[31, magnitude(mentions.len())]),
        mix(&[32, magnitude(first)]),
        mix(&[33, magnitude(text.sentences.len())]),
    ];
    Bag {
        whole: [&general, whole].concat(),
        mentions: mentions
            .iter()
            .map(|&at| (1.0, context(text, at)))
            .collect(),
    }
}

pub(super) fn person(text: &Text, person: usize) -> Bag {
    let own = &text.people[person];
    let rank = text
        .people
        .iter()
        .filter(|other| other.mentions.len() > own.mentions.len())
        .count();
    bag(
        text,
        &own.mentions,
        &[
            mix(&[34, text.has_ratings.into(), own.side.is_some().into()]),
            mix(&[35, magnitude(rank)]),
            mix(&[36, own.name.contains(' ').into()]),
        ],
    )
}

pub(super) fn team(text: &Text, team: usize) -> Bag {
    let own = &text.teams[team];
    let rank = text
        .teams
        .iter()
        .filter(|other| other.mentions.len() > own.mentions.len())
        .count();
    let order = text
        .teams
        .iter()
        .filter(|other| {
            other
                .mentions
                .first()
                .is_some_and(|first| own.mentions.first().is_none_or(|own| first < own))
        })
        .count();
    bag(
        text,
        &own.mentions,
        &[mix(&[37, magnitude(rank)]), mix(&[38, magnitude(order)])],
    )
}

pub(super) fn score(text: &Text, [high, low]: Score) -> Bag {
    let is_it = |class| class == Class::Score([high, low]) || class == Class::Score([low, high]);
    let mentions: Vec<usize> = (0..text.tokens.len())
        .filter(|&at| is_it(text.tokens[at].class))
        .take(20)
        .collect();
    let order = text
        .tokens
        .iter()
        .take_while(|token| !is_it(token.class))
        .filter(|token| matches!(token.class, Class::Score(_)))
        .count();
    // The final score is one that the match's other scores can have led up to.
    let beyond = text
        .scores()
        .iter()
        .filter(|[a, b]| *a > high || *b > low)
        .count();
    bag(
        text,
        &mentions,
        &[
            mix(&[39, magnitude(order)]),
            mix(&[40, magnitude(beyond)]),
            mix(&[41, u32::from(high + low).min(5), (high == low).into()]),
        ],
    )
}

fn sign(side: Side) -> f32 {
    if side == Side::Home { 1.0 } else { -1.0 }
}

pub(super) fn winner(text: &Text) -> Bag {
    let mut mentions = Vec::new();
    for (team, side) in text
        .teams
        .iter()
        .filter_map(|team| Some((team, team.side?)))
    {
        for &at in &team.mentions {
            // How a report opens says more of the result than how it tells the play.
            let mut features = context(text, at);
            if text.tokens[at].sentence < 4
                || text.tokens[text.span_of(at)]
                    .iter()
                    .any(|token| matches!(token.class, Class::Score(_)))
            {
                features.extend_from_within(..);
                let half = features.len() / 2;
                features[half..]
                    .iter_mut()
                    .for_each(|feature| *feature = mix(&[42, *feature]));
            }
            mentions.push((sign(side), features));
        }
    }
    Bag {
        whole: Vec::new(),
        mentions,
    }
}

/// How two places in a sentence stand to each other.
fn relation(text: &Text, from: usize, to: usize) -> Vec<u32> {
    let (direction, between) = (u32::from(to > from), from.min(to) + 1..from.max(to));
    let words: Vec<u32> = between.clone().map(|at| shape(text, at, from)).collect();
    let names = between
        .filter(|&at| {
            matches!(text.tokens[at].class, Class::Person(_))
                && text.tokens[at].class != text.tokens[from].class
        })
        .count();
    let beside = |at: usize, offset: isize| {
        at.checked_add_signed(offset)
            .filter(|&near| near < text.tokens.len())
            .map_or(0, |near| shape(text, near, from))
    };
    let apart = mix(&[direction, names.min(2) as u32]);
    let mut features = vec![mix(&[50, apart]), mix(&[51, apart, magnitude(words.len())])];
    features
        .extend([-2, -1, 1, 2].map(|offset| mix(&[52, apart, offset as u32, beside(to, offset)])));
    features.extend([-1, 1].map(|offset| mix(&[53, apart, offset as u32, beside(from, offset)])));
    features.extend((words.len() <= 3).then(|| mix(&[54, direction, mix(&words)])));
    features.extend(words.iter().take(20).map(|&word| mix(&[55, apart, word])));
    features
}

pub(super) fn side(text: &Text, person: usize) -> Bag {
    let pairs = text.people[person].mentions.iter().flat_map(|&at| {
        let side_at = |near: usize| {
            if let Class::Team(team) = text.tokens[near].class {
                text.teams[team].side
            } else {
                None
            }
        };
        text.span_of(at)
            .filter_map(move |near| Some((sign(side_at(near)?), relation(text, at, near))))
            .take(4)
    });
    Bag {
        whole: Vec::new(),
        mentions: pairs.collect(),
    }
}

/// The times in a mention's sentence, and in those beside it.
pub(super) fn times_near<'a>(
    text: &'a Text,
    at: usize,
    times: &'a [Time],
) -> impl Iterator<Item = &'a Time> {
    let sentence = text.tokens[at].sentence;
    let from = times.partition_point(|time| text.tokens[time.at].sentence + 1 < sentence);
    let near = times[from..]
        .iter()
        .take(12)
        .take_while(move |time| text.tokens[time.at].sentence <= sentence + 1);
    near.filter(move |time| {
        let other = text.tokens[time.at].sentence;
        other == sentence
            || time.when.clock.is_some()
                && text.sentence_of(at).kind == SentenceKind::Body
                && text.sentences[other.max(sentence)].runs_on
                && text.sentences[other].kind == SentenceKind::Body
    })
}

/// Whether a time is that of the goal that a mention tells of. `weight` is how strongly it tells of one.
pub(super) fn time(text: &Text, at: usize, time: &Time, weight: f32) -> Bag {
    let apart = (text.tokens[time.at].sentence + 1 - text.tokens[at].sentence) as u32;
    let strength = (weight * 2.0).min(8.0) as u32;
    let mut whole = relation(text, at, time.at);
    whole
        .iter_mut()
        .for_each(|feature| *feature = mix(&[60, (apart == 1).into(), *feature]));
    whole.extend([
        mix(&[61, apart, strength]),
        mix(&[62, time.form as u32]),
        mix(&[63, apart, time.form as u32]),
        mix(&[64, strength]),
    ]);
    whole.extend(
        text.span_of(time.at)
            .take(50)
            .map(|near| mix(&[65, apart, shape(text, near, at)])),
    );
    whole.extend(
        context(text, at)
            .into_iter()
            .take(14)
            .map(|feature| mix(&[66, feature])),
    );
    Bag {
        whole,
        mentions: Vec::new(),
    }
}
