//! What set phrases say outright: whether a text tells of play, and how a goal was scored.

use std::sync::LazyLock;

use pressbox_core::model::{Body, Event, Side};
use rustc_hash::FxHashSet;

use super::entities::Text;
use super::tokens::Class;

const OF_PLAY: &str = "goal goals scored scoring minute minutes header headed half halftime penalty shot goalkeeper equaliser equalised winner cross corner net beat draw substitute lead opener ahead fired slotted curled tapped volley finish rebound range box stoppage brace interval break";
const OF_FUTURE: [&str; 10] = [
    "will",
    "preview",
    "could",
    "doubt",
    "doubts",
    "prediction",
    "expected",
    "face",
    "host",
    "tomorrow",
];
const OF_OTHER_SPORTS: &str = "try tries scrum wicket wickets innings sets frames puck lineout conversion conversions \
    powerplay netminder overtime touchdown rebounds overs";
const OTHER_SPORTS: [&str; 10] = [
    "hockey",
    "rugby",
    "cricket",
    "netball",
    "basketball",
    "tennis",
    "snooker",
    "baseball",
    "hurling",
    "lacrosse",
];

/// "Penalty" as a place, as a kick that another takes, or as one that was never given or never went in.
const NO_PENALTY_SCORED: &[&str] = &[
    " penalty area ",
    " penalty box ",
    " edge of the penalty ",
    " near the penalty ",
    " on the penalty spot ",
    " around the penalty spot ",
    " won a penalty ",
    " won the penalty ",
    " winning the penalty ",
    " winning a penalty ",
    " conced",
    " for a penalty ",
    " demanded a penalty ",
    " wanted a penalty ",
    " claimed a penalty ",
    " denied a penalty ",
    " had a penalty ",
    " penalty appeal",
    " penalty claim",
    " penalty shout",
    " penalty miss ",
    " penalty shoot",
];

pub(super) fn count_play(text: &Text) -> usize {
    static SHAPES: LazyLock<Vec<u32>> = LazyLock::new(|| {
        OF_PLAY
            .split_whitespace()
            .map(|word| pressbox_core::names::hash(word) as u32)
            .collect()
    });
    text.tokens
        .iter()
        .filter(|token| !token.in_quotes && SHAPES.contains(&token.shape))
        .count()
}

pub(super) fn count_future(text: &Text) -> usize {
    text.tokens
        .iter()
        .filter(|token| !token.in_quotes && OF_FUTURE.contains(&&*token.word))
        .count()
}

pub(super) fn is_other_sport(text: &Text) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| OF_OTHER_SPORTS.split(' ').collect());
    let is_sign = |&at: &usize| {
        matches!(
            (text.word(at), text.word(at + 1)),
            ("power", "play") | ("third" | "final", "period") | ("penalty", "corner")
        ) || WORDS.contains(text.word(at))
            && text.word(at + 1) != "to"
            && text.word(at + 1) != "and"
            && text.word(at + 1) != "up"
    };
    let mut opening = text.tokens.iter().take_while(|token| token.sentence < 2);
    let has_high_score = text.tokens.windows(2).take_while(|pair| pair[0].sentence < 2).any(|pair| {
    let is_joined = pair[1].offset == pair[0].offset + pair[0].typed.len() + 1;
    is_joined && matches!((pair[0].class, pair[1].class), (Class::Number(high @ 20..150), Class::Number(low @ 3..)) if low < high)
});
    has_high_score
        || opening.any(|token| OTHER_SPORTS.iter().any(|sport| token.word.contains(sport)))
        || (0..text.tokens.len()).filter(is_sign).count() >= 2 + text.tokens.len() / 500
}

/// Why what a sentence says of a goal may be no goal of this match.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aside {
    LooksBack,
    Shootout,
    Unreal,
}

/// The first such sign in the clause of a mention.
pub(super) fn aside(text: &Text, at: usize) -> Option<Aside> {
    let span = text.span_of(at);
    let is_break = |near: &usize| {
        matches!(
            text.word(*near),
            "but" | "before" | "while" | ";" | "-" | "as" | "when" | "and"
        )
    };
    let start = (span.start..at).rfind(is_break).unwrap_or(span.start);
    let end = (at + 2..span.end)
        .find(|near| is_break(near) || matches!(text.word(*near), "," | "since" | "after"))
        .unwrap_or(span.end);
    (start.max(at.saturating_sub(6))..end).find_map(|near| {
        match (text.word(near), text.word(near + 1)) {
            (
                "last",
                "week" | "weekend" | "season" | "year" | "month" | "time" | "saturday" | "sunday",
            )
            | ("corresponding" | "reverse", "fixture")
            | ("first", "leg")
            | ("in", "midweek") => Some(Aside::LooksBack),
            ("in", _)
                if matches!(
                    text.tokens.get(near + 1).map(|next| next.class),
                    Some(Class::Number(1900..))
                ) =>
            {
                Some(Aside::LooksBack)
            }
            ("shootout", _) | ("shoot", "out") | ("winning" | "decisive", "spot") => {
                Some(Aside::Shootout)
            }
            ("should" | "could" | "might" | "would", "have")
            | ("disallowed" | "saved", _)
            | ("ruled", "out")
            | ("chalked", "off") => Some(Aside::Unreal),
            _ => None,
        }
    })
}

/// Whether set words give an own goal to this mention: "Reed's own goal", "an own goal from Avon defender Reed",
/// "Reed turned it into his own net". `first` is where the phrase of the name starts.
pub(super) fn owns_goal(text: &Text, at: usize, first: usize) -> bool {
    let back = |steps: usize| text.word(first.wrapping_sub(steps));
    let is_own = |near: usize| {
        text.word(near) == "own"
            && matches!(
                text.word(near + 1),
                "goal" | "net" | "goalkeeper" | "keeper"
            )
    };
    let led = [back(3), back(2)] == ["own", "goal"] && matches!(back(1), "from" | "by");
    let mut after = (at + 1..text.span_of(at).end)
        .take(16)
        .take_while(|&near| text.person_at(near).is_none());
    let follows = after.find(|&near| is_own(near)).is_some_and(|own| {
        let is_anothers = matches!(text.word(own + 2), "from" | "by")
            || (at + 1..own).any(|near| {
                matches!(text.word(near), "and" | "before" | "after") && text.word(own - 1) == "an"
            });
        let is_clearance = (at + 1..own).any(|near| {
            matches!(
                text.word(near),
                "towards" | "over" | "almost" | "nearly" | "of" | "wide"
            )
        }) || matches!(text.word(own + 2), "line");
        !is_anothers
            && !is_clearance
            && (own - at < 5
                || matches!(text.word(own - 1), "his" | "her")
                || text.word(at + 1) == "scored")
    });
    (led || follows) && aside(text, at).is_none()
}

/// The words that belong to a mention, up to the next person on each side, as strings to find phrases in.
pub(super) fn own_words(text: &Text, at: usize) -> [String; 2] {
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
        words.fold(String::with_capacity(160) + " ", |phrase, near| {
            phrase + text.word(near) + " "
        })
    })
}

/// The side in "Reed gave Avon the lead", "Reed headed Avon level" or "Reed scored twice for Avon".
pub(super) fn side_served(text: &Text, person: usize) -> Option<Side> {
    let served = |at: usize| {
        let is_said = matches!(
            [1, 3, 4].map(|ahead| text.word(at + ahead)),
            ["gave", "the", "lead" | "win"]
                | ["gave", "victory", _]
                | [_, "ahead" | "level", _]
                | [_, "in", "front"]
        );
        let deed = match [1, 2, 3].map(|ahead| text.word(at + ahead)) {
            _ if is_said => return text.team_at(at + 2),
            ["pulled" | "got", "one", "back"] => 3,
            [
                "scored" | "struck" | "netted",
                "twice" | "again" | "first",
                _,
            ]
            | ["sealed" | "won", "it", _] => 2,
            [
                "scored" | "struck" | "netted" | "equalised" | "levelled" | "replied",
                ..,
            ] => 1,
            _ => return None,
        };
        let next = at + deed + 1;
        let named = next + 1 + usize::from(text.word(next + 1) == "the");
        text.team_at(named).filter(|_| text.word(next) == "for")
    };
    let mut mentions = text.people[person].mentions.iter();
    mentions.find_map(|&at| text.teams[served(at)?].side)
}

pub(super) fn has(words: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| words.contains(phrase))
}

fn is_miss(words: &str) -> bool {
    let stopped = [
        " wide ",
        " over ",
        " saved ",
        " post ",
        " bar ",
        " crossbar ",
        " missed ",
        " blocked ",
    ];
    has(words, &stopped) && !has(words, &[" home ", " past ", " net "])
}

/// Whether the words after a mention may be of a shot that did not go in.
pub(super) fn describes_miss(text: &Text, at: usize) -> bool {
    is_miss(&own_words(text, at)[1])
}

pub(super) fn scores_twice(text: &Text, at: usize) -> bool {
    has(
        &own_words(text, at)[1],
        &[" twice ", " brace ", " two goals ", " both "],
    )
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
    let is_miss = is_miss(&after);
    goal.penalty = !is_miss && is_penalty(&before, &after);
    goal.body = (!is_miss && !goal.penalty && is_header(&before, &after)).then_some(Body::Head);
    describe_state(&after, goal);
    assister(text, at, &after).filter(|_| !is_miss && !goal.penalty)
}

/// The words up to where they turn to another moment or another player.
fn first_clause(words: &str) -> &str {
    const BREAKS: [&str; 13] = [
        " minute and ",
        " minute , and ",
        " but ",
        " before ",
        " after ",
        " when ",
        " while ",
        " which ",
        " that ",
        " and then ",
        " and was ",
        " despite ",
        " having ",
    ];
    // `contains` is far quicker than `find` on strings this short.
    let found = BREAKS.iter().filter(|word| words.contains(*word));
    let end = found.filter_map(|word| words.find(word)).min();
    &words[..end.map_or(words.len(), |end| end + 1)]
}

fn is_header(before: &str, after: &str) -> bool {
    const HEADING: [&str; 7] = [
        " header ",
        " headed ",
        " nodded ",
        " to head ",
        " to nod ",
        " heading ",
        " nodding ",
    ];
    has(first_clause(after), &HEADING)
        || before.ends_with(" header from ")
        || before.ends_with(" header by ")
}

fn is_penalty(before: &str, after: &str) -> bool {
    !has(after, NO_PENALTY_SCORED)
        && (has(
            first_clause(after),
            &[" penalty ", " from the spot ", " spot kick "],
        ) || before.ends_with(" penalty from ")
            || before.ends_with(" penalty by "))
}

/// Marks the goal as the opener, an equaliser or the winner.
fn describe_state(after: &str, goal: &mut Event) {
    goal.state.opener = has(
        after,
        &[
            " opener ",
            " opened the scoring ",
            " open the scoring ",
            " the deadlock ",
        ],
    )
    .then_some(true);
    goal.state.equaliser = (has(
        after,
        &[
            " equaliser ",
            " equalised ",
            " equalise ",
            " levelled ",
            " equalizer ",
        ],
    ) && goal.state.opener.is_none())
    .then_some(true);
    goal.state.winner = (has(after, &[" winner ", " winning goal "])
        && goal.state.equaliser.is_none())
    .then_some(true);
}

/// The next person after a scorer, if he made the goal: "headed in Reed's cross", "set up by Reed".
fn assister(text: &Text, at: usize, after: &str) -> Option<usize> {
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
        && !(next + 2..next + 4).any(|near| {
            matches!(
                text.word(near),
                "top"
                    | "bottom"
                    | "far"
                    | "near"
                    | "sloppy"
                    | "loose"
                    | "poor"
                    | "stray"
                    | "misplaced"
                    | "back"
            )
        })
        && !has(after, &[" but ", " before ", " and then ", " when "])
        && !(next + 2..next + 7).any(|near| {
            matches!(
                text.word(near),
                "cleared" | "blocked" | "saved" | "parried" | "deflected" | "rebound"
            )
        });
    let is_credited =
        has(after, &[" set up by ", " teed up by ", " assisted by "]) && after.ends_with(" by ");
    text.person_at(next).filter(|_| gave_pass || is_credited)
}
