//! What set phrases say outright: a result, a card, a near miss, how a goal was scored.

use super::SentenceKind;
use super::entities::Text;
use super::times::Time;
use super::tokens::Class;
use crate::model::{Body, Event, Kind, Outcome, Score, Section};

pub(super) const BEATS: [&str; 12] = [
    "beat", "beating", "defeated", "edged", "thrashed", "overcame", "downed", "routed", "hammered",
    "stunned", "sank", "won",
];
pub(super) const LOSES_OR_DRAWS: [&str; 3] = ["lost", "drew", "held"];

const OF_PLAY: [&str; 22] = [
    "goal",
    "goals",
    "scored",
    "scoring",
    "minute",
    "minutes",
    "header",
    "headed",
    "half",
    "penalty",
    "shot",
    "keeper",
    "goalkeeper",
    "equaliser",
    "equalised",
    "winner",
    "cross",
    "corner",
    "net",
    "beat",
    "draw",
    "substitute",
];
const OF_OTHER_SPORTS: [&str; 9] = [
    "tries", "scrum", "wicket", "wickets", "innings", "sets", "frames", "puck", "lineout",
];

/// Whether the text tells of play, and does not just mention a result.
pub(super) fn is_about_football(text: &Text) -> bool {
    let count = |words: &[&str]| {
        text.tokens
            .iter()
            .filter(|token| words.contains(&&*token.word))
            .count()
    };
    let of_play = count(&OF_PLAY);
    of_play >= 2
        && of_play * 70 >= text.tokens.len()
        && count(&OF_OTHER_SPORTS) < 2 + text.tokens.len() / 500
}

/// "Avon beat Brent 2-1" or "Avon lost 2-1 to Brent" in the opening sentences, with each team's goals.
pub(super) fn stated_result(text: &Text) -> Option<([usize; 2], Score)> {
    let class = |at: usize| text.tokens.get(at).map(|token| token.class);
    (0..text.tokens.len())
        .take_while(|&at| text.tokens[at].sentence < 2)
        .find_map(|at| {
            let (Some(Class::Team(first)), verb) = (class(at), text.word(at + 1)) else {
                return None;
            };
            let ((Some(Class::Team(second)), Some(Class::Score([a, b])), _)
            | (Some(Class::Score([a, b])), _, Some(Class::Team(second)))) =
                (class(at + 2), class(at + 3), class(at + 4))
            else {
                return None;
            };
            let score = if verb == "lost" {
                [a.min(b), a.max(b)]
            } else {
                [a.max(b), a.min(b)]
            };
            let scored_at = if matches!(class(at + 2), Some(Class::Score(_))) {
                at + 2
            } else {
                at + 3
            };
            (first != second
                && super::rulings::tells_of_play(text, scored_at)
                && (BEATS.contains(&verb) || LOSES_OR_DRAWS.contains(&verb)))
            .then_some(([first, second], score))
        })
}

pub(super) fn is_host(text: &Text, team: usize) -> bool {
    text.teams[team].mentions.iter().any(|&at| {
        text.tokens[at].sentence < 4
            && text.word(at.wrapping_sub(1)) == "hosts"
            && text.word(at.wrapping_sub(2)) != "the"
    })
}

/// The words that belong to a mention, up to the next person on each side, as strings to find phrases in.
fn own_words(text: &Text, at: usize) -> [String; 2] {
    let span = text.span_of(at);
    let is_own = |near: &usize| {
        !matches!(text.tokens[*near].class, Class::Person(_))
            || text.tokens[*near].class == text.tokens[at].class
    };
    let start = (span.start..at)
        .rev()
        .take(8)
        .take_while(is_own)
        .last()
        .unwrap_or(at);
    let end = (at + 1..span.end)
        .take(24)
        .take_while(is_own)
        .last()
        .unwrap_or(at);
    [start..at, at + 1..end + 1].map(|words| {
        words.fold(" ".to_string(), |phrase, near| {
            phrase + text.word(near) + " "
        })
    })
}

fn has(words: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| words.contains(phrase))
}

/// Adds what the words say of how a goal was scored. Returns the person who set it up.
pub(super) fn describe_goal(text: &Text, at: usize, goal: &mut Event) -> Option<usize> {
    let [before, mut after] = own_words(text, at);
    // After "Tadic's", only the next few words are about what Tadic did.
    if let Some((end, _)) = after
        .match_indices(' ')
        .nth(5)
        .filter(|_| after.starts_with(" 's "))
    {
        after.truncate(end + 1);
    }
    let leads_in = |nouns: &[&str]| {
        nouns.iter().any(|noun| {
            ["from", "by"]
                .iter()
                .any(|link| before.ends_with(&format!(" {noun} {link} ")))
        })
    };
    let is_miss = has(
        &after,
        &[
            " wide ",
            " over ",
            " saved ",
            " post ",
            " bar ",
            " crossbar ",
            " missed ",
            " blocked ",
        ],
    ) && !has(&after, &[" home ", " past ", " net "]);
    if !is_miss
        && (has(
            &after,
            &[
                " header ",
                " headed ",
                " nodded ",
                " to head ",
                " to nod ",
                " heading ",
                " nodding ",
            ],
        ) || leads_in(&["header"]))
    {
        goal.body = Some(Body::Head);
    }
    let is_area = has(
        &after,
        &[
            " penalty area ",
            " penalty box ",
            " near the penalty spot ",
            " won a penalty ",
            " won the penalty ",
        ],
    );
    goal.penalty = !is_miss
        && !is_area
        && (has(&after, &[" penalty ", " from the spot ", " spot kick "])
            || leads_in(&["penalty"]));
    goal.state.opener = has(
        &after,
        &[
            " opener ",
            " opened the scoring ",
            " open the scoring ",
            " the deadlock ",
        ],
    )
    .then_some(true);
    goal.state.equaliser = (has(
        &after,
        &[
            " equaliser ",
            " equalised ",
            " equalise ",
            " levelled ",
            " equalizer ",
        ],
    ) && goal.state.opener.is_none())
    .then_some(true);
    goal.state.winner = (has(&after, &[" winner ", " winning goal "])
        && goal.state.equaliser.is_none())
    .then_some(true);

    // "headed in Tadic's cross", "from a pass by Tadic", "set up by Tadic".
    let next = (at + 1..text.span_of(at).end).take(24).find(|&near| {
        matches!(text.tokens[near].class, Class::Person(_))
            && text.tokens[near].class != text.tokens[at].class
    })?;
    let is_pass = |near: usize| {
        matches!(
            text.word(near),
            "cross" | "pass" | "corner" | "centre" | "cutback" | "delivery" | "ball" | "assist"
        )
    };
    let gave_pass = text.word(next + 1) == "'s"
        && (next + 2..next + 5).any(is_pass)
        && !has(&after, &[" but ", " before ", " and then "]);
    let Class::Person(assister) = text.tokens[next].class else {
        return None;
    };
    (!is_miss
        && !goal.penalty
        && (gave_pass
            || has(&after, &[" set up by ", " teed up by ", " assisted by "])
                && after.ends_with(" by ")))
    .then_some(assister)
}

/// A person's cards, each once, and the misses that are timed closely enough to be matched with commentary.
pub(super) fn cards_and_misses(text: &Text, person: usize, times: &[Time]) -> Vec<Event> {
    const UNREAL: [&str; 16] = [
        " should ",
        " could ",
        " might ",
        " would ",
        " not ",
        " lucky ",
        " fortunate ",
        " escape",
        " avoid",
        " last ",
        " season ",
        " suspen",
        " week",
        " if ",
        " ban ",
        " against ",
    ];
    let mut events: Vec<Event> = Vec::new();
    for &at in text.people[person].mentions.iter().filter(|&&at| {
        !text.tokens[at].in_quotes && text.sentence_of(at).kind == SentenceKind::Body
    }) {
        let span = text.span_of(at);
        let has_cue = |near: usize| {
            matches!(
                text.word(near),
                "sent"
                    | "red"
                    | "dismissed"
                    | "dismissal"
                    | "booked"
                    | "booking"
                    | "yellow"
                    | "cautioned"
                    | "sending"
                    | "wide"
                    | "over"
            )
        };
        if !(at.saturating_sub(4).max(span.start)..span.end.min(at + 12)).any(has_cue) {
            continue;
        }
        let [before, after] = own_words(text, at);
        let mut opening = after.as_str();
        while let Some(rest) = [
            " 's",
            " was",
            " who",
            " ,",
            " then",
            " also",
            " later",
            " had",
            " been",
            " being",
            " got",
            " is",
            " duly",
            " promptly",
        ]
        .iter()
        .find_map(|word| {
            opening
                .strip_prefix(word)
                .filter(|rest| rest.starts_with(' '))
        }) {
            opening = rest;
        }
        let is_active = opening.len() == after.len()
            && (opening.starts_with(" booked ")
                || opening.starts_with(" sent off ")
                || opening.starts_with(" dismissed "))
            && !opening.contains(" for ");
        let given = [
            "shown",
            "received",
            "picked up",
            "given",
            "saw",
            "earned",
            "collected",
        ]
        .iter()
        .find_map(|verb| opening.strip_prefix(' ')?.strip_prefix(verb))
        .unwrap_or(opening);
        let given = [" a", " his", " the"]
            .iter()
            .find_map(|article| {
                given
                    .strip_prefix(article)
                    .filter(|rest| rest.starts_with(' '))
            })
            .unwrap_or(given);
        let opens =
            |phrases: &[&str]| !is_active && phrases.iter().any(|phrase| given.starts_with(phrase));
        let follows = |phrases: &[&str]| phrases.iter().any(|phrase| before.ends_with(phrase));
        let from = times.partition_point(|time| time.at < span.start);
        let mut timed = times[from..]
            .iter()
            .take_while(|time| time.at < span.end)
            .filter(|time| time.at > at && time.at <= at + after.split(' ').count());
        let when = timed.next().map(|time| time.when).unwrap_or_default();
        let kind = if opens(&[
            " sent off ",
            " dismissed ",
            " red ",
            " straight red ",
            " dismissal ",
            " sending off ",
            " second yellow ",
            " second booking ",
        ]) || follows(&[
            " dismissal of ",
            " sending off of ",
            " red card for ",
            " to send off ",
        ]) {
            if has(
                &after,
                &[
                    " second yellow ",
                    " second book",
                    " two yellow ",
                    " second caution ",
                ],
            ) {
                Kind::SecondYellow
            } else {
                Kind::RedCard
            }
        } else if opens(&[" booked ", " cautioned ", " yellow card ", " booking "])
            || follows(&[" booking for ", " yellow card for "])
        {
            Kind::YellowCard
        } else if when.clock.is_some()
            && opens(&[" headed ", " fired ", " shot ", " volleyed ", " curled "])
            && has(
                &after[..after.floor_char_boundary(30)],
                &[" wide ", " over "],
            )
        {
            Kind::Attempt
        } else {
            continue;
        };
        let clause = format!("{before}{}", &after[..after.floor_char_boundary(60)]);
        if kind != Kind::Attempt && has(&clause, &UNREAL) {
            continue;
        }
        let mut event = Event {
            when,
            ..Event::new(kind)
        };
        if kind == Kind::Attempt {
            (event.outcome, event.body) = (
                Some(Outcome::Missed),
                given.starts_with(" headed ").then_some(Body::Head),
            );
        }
        event.cite(Section::Prose, text.quote(at, at));
        match events.iter_mut().find(|known| {
            kind.is_card()
                && known.kind.is_card()
                && known.kind.is_sending_off() == kind.is_sending_off()
        }) {
            Some(known) => {
                known.kind = known.kind.min(kind);
                known.when = if known.when.clock.is_none() && when != Default::default() {
                    when
                } else {
                    known.when
                };
                known.evidence.extend(
                    event
                        .evidence
                        .into_iter()
                        .take(3usize.saturating_sub(known.evidence.len())),
                );
            }
            None => events.push(event),
        }
    }
    events
}
