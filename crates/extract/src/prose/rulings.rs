//! Scores that were not made in this match's play, and matches that did not end as they were played: rulings and shoot-outs.

use pressbox_core::model::{Fixture, Score, Status, month_named};

use super::entities::Text;
use super::tokens::Class;

/// A ruling is the news, so it is in the headline or the opening.
const OPENING: usize = 2;
/// How many words can part a score from the day that it belongs to.
const REACH: usize = 14;

fn is_awarded(text: &Text, at: usize) -> bool {
    let before = |back: usize| text.word(at.wrapping_sub(back));
    before(1) == "awarded" || before(1) == "a" && (2..=3).any(|back| before(back) == "awarded")
}

/// Whether the score at this token is not an aggregate, a shoot-out's tally or an awarded one.
pub(super) fn is_of_play(text: &Text, at: usize) -> bool {
    let before = text.word(at.wrapping_sub(1));
    let next = (at + 1..text.span_of(at).end).map(|near| text.word(near));
    let is_filler = |word: &&str| {
        matches!(
            *word,
            "on" | "in" | "a" | "the" | "win" | "victory" | "winners" | "penalty" | "after" | "("
        )
    };
    let unit = next
        .take(5)
        .take_while(|word| *word != "after")
        .find(|word| !is_filler(word));
    let is_level = matches!(text.tokens[at].class, Class::Score([a, b]) if a == b);
    let is_apart = match unit {
        Some("aggregate" | "agg" | "overall") => true,
        Some("penalties" | "pens" | "shootout" | "shoot" | "kicks" | "spot") => !is_level,
        _ => false,
    } || !is_level
        && (matches!(before, "shootout" | "penalties")
            || before == "out" && text.word(at.wrapping_sub(2)) == "shoot");
    !is_apart && !matches!(before, "agg" | "aggregate") && !is_awarded(text, at)
}

/// The mentions of this score, with the higher figure first, that can be of the match's result.
pub(super) fn as_result(text: &Text, score: Score) -> impl Iterator<Item = usize> {
    let is_it = move |class| matches!(class, Class::Score([a, b]) if [a.max(b), a.min(b)] == score);
    (0..text.tokens.len()).filter(move |&at| {
        is_it(text.tokens[at].class)
            && is_of_play(text, at)
            && !is_against_others(text, at)
            && !is_passing(text, at)
            && !looks_back(text, at)
    })
}

/// "A 3-1 win over Cray", where Cray are not playing.
fn is_against_others(text: &Text, at: usize) -> bool {
    let end = text.span_of(at).end;
    let link = (at + 1..end)
        .take(3)
        .find(|&near| matches!(text.word(near), "against" | "over" | "with" | "to" | "by"));
    let team = link
        .filter(|link| link + 1 < end)
        .and_then(|link| text.team_at(link + 1));
    team.is_some_and(|team| text.teams[team].side.is_none())
}

/// Whether the score at this token is one on the way to the result, or only somebody's talk: "made it 2-0", "at 1-1".
fn is_passing(text: &Text, at: usize) -> bool {
    let before = |back: usize| text.word(at.wrapping_sub(back));
    let is_made = before(1) == "it" && matches!(before(2), "make" | "makes" | "made" | "making");
    let is_state = matches!(
        before(1),
        "at" | "from" | "leading" | "trailing" | "led" | "trailed"
    ) || matches!(
        text.word(at + 1),
        "up" | "down" | "ahead" | "behind" | "lead" | "leads" | "advantage" | "cushion" | "deficit"
    ) || before(1) == "was"
        && matches!(before(2), "it" | "score")
        && before(3) != "final";
    text.tokens[at].in_quotes || is_made || is_state
}

/// Whether the words around this token name an earlier time: "in October", "last season", "the reverse fixture".
fn looks_back(text: &Text, at: usize) -> bool {
    let span = text.span_of(at);
    let is_month = |near: usize| month_named(text.word(near)).is_some();
    let is_year = |near: usize| {
        matches!(
            text.tokens.get(near).map(|token| token.class),
            Some(Class::Number(1900..))
        )
    };
    let names_time = |near: usize| {
        let next = text.word(near + 1);
        match text.word(near) {
            "in" | "from" => is_month(near + 1) || is_year(near + 1),
            "last" => {
                is_month(near + 1)
                    || next.ends_with("day")
                    || matches!(next, "week" | "weekend" | "month" | "season" | "year")
            }
            "reverse" => next == "fixture",
            word => matches!(word, "ago" | "previous"),
        }
    };
    // A time belongs to the score only within its clause: "won 2-0, their first win since a run in May".
    let ends_clause = |near: &usize| {
        matches!(
            text.word(*near),
            "," | ";"
                | "-"
                | "("
                | "to"
                | "and"
                | "as"
                | "that"
                | "which"
                | "who"
                | "since"
                | "for"
                | "after"
                | "but"
        )
    };
    let before = (span.start..at)
        .rev()
        .take(REACH)
        .take_while(|near| !ends_clause(near));
    let after = (at + 1..span.end)
        .take(REACH)
        .take_while(|near| !ends_clause(near));
    // One that opens the sentence dates all of it: "Ten years ago, Avon led and went on to win 3-2".
    let opening = span.clone().take(3);
    let follows_since = (span.start..at)
        .rev()
        .take(3)
        .any(|near| text.word(near) == "since");
    follows_since || before.chain(after).chain(opening).any(names_time)
}

/// "Awarded 3-0 to Avon", "Avon were awarded a 3-0 win", "the league awarded Avon a 3-0 win".
fn award(text: &Text, at: usize) -> Option<Score> {
    let Class::Score([a, b]) = text.tokens[at].class else {
        return None;
    };
    let side = |near: usize| match text.tokens.get(near)?.class {
        Class::Team(team) => text.teams[team].side,
        _ => None,
    };
    let winner = match text.word(at + 1) {
        "to" => side(at + 2),
        _ => (2..=5).find_map(|back| side(at.checked_sub(back)?)),
    };
    let mut score = [a.min(b); 2];
    score[winner.filter(|_| is_awarded(text, at))?] = a.max(b);
    Some(score)
}

fn is_abandonment(text: &Text, at: usize) -> bool {
    let is_match = |near: usize| matches!(text.word(near), "match" | "game" | "fixture" | "tie");
    let sentence = text.span_of(at);
    // "The replay of the game that was abandoned" is another match.
    let looks_back = sentence.clone().any(|near| {
        matches!(
            text.word(near),
            "original" | "rearranged" | "replayed" | "last" | "previous"
        )
    });
    !looks_back
        && match text.word(at) {
            "abandon" => is_match(at + 2),
            "abandoned" => {
                matches!(text.word(at.wrapping_sub(1)), "was" | "is" | "be")
                    && (sentence.start..at).any(is_match)
                    || is_match(at.wrapping_sub(1))
            }
            _ => false,
        }
}

/// Whether this token is the last word of "on penalties", or part of "shoot-out", and of this match.
fn tells_of_shootout(text: &Text, at: usize) -> bool {
    let is_said = matches!(
        (text.word(at.wrapping_sub(1)), text.word(at)),
        ("on", "penalties" | "pens") | (_, "shootout") | ("shoot", "out")
    );
    is_said && !text.tokens[at].in_quotes && !looks_back(text, at)
}

/// "Avon won 4-3 on penalties", "Avon held Brent but lost 4-3 on penalties", "Brent, who won the shoot-out 4-3".
fn kicks(text: &Text, at: usize) -> Option<Score> {
    let (sentence, side) = (text.span_of(at), |near| {
        text.teams[text.team_at(near)?].side
    });
    let (figures, [a, b]) = (at.saturating_sub(4).max(sentence.start)..sentence.end.min(at + 3))
        .find_map(|near| match text.tokens[near].class {
            Class::Score([a, b]) if a != b && !is_of_play(text, near) => Some((near, [a, b])),
            _ => None,
        })?;
    let is_passive =
        |verb: usize| matches!(text.word(verb.wrapping_sub(1)), "were" | "was" | "being");
    let (verb, has_won) =
        (sentence.start..figures)
            .rev()
            .find_map(|verb| match text.word(verb) {
                "won" | "win" | "winning" | "prevailed" | "triumphed" | "through" => {
                    Some((verb, true))
                }
                "beat" | "beating" | "beaten" | "defeated" | "edged" | "knocked" | "eliminated" => {
                    Some((verb, !is_passive(verb)))
                }
                "lost" | "lose" | "losing" => Some((verb, false)),
                _ => None,
            })?;
    // With no team just before it, a verb goes on from the sentence's subject.
    let near = (sentence.start..verb)
        .rev()
        .take(3)
        .take_while(|&near| !matches!(text.word(near), "and" | "but" | "before" | "to"));
    let own = near
        .filter(|_| !text.word(verb).ends_with("ing"))
        .find_map(side);
    let subject = own.or_else(|| (sentence.start..verb).find_map(side))?;
    let mut kicks = [a.min(b); 2];
    kicks[if has_won { subject } else { subject.other() }] = a.max(b);
    Some(kicks)
}

/// Gives a level match the shoot-out that the text tells of. Returns whether it tells of one that cannot be read.
pub(super) fn add_shootout(text: &Text, fixture: &mut Fixture) -> bool {
    let is_decided = fixture.score.is_some_and(|[home, away]| home != away);
    let mut told = (0..text.tokens.len()).filter(|&at| !is_decided && tells_of_shootout(text, at));
    let mut opening = told
        .clone()
        .take_while(|&at| text.tokens[at].sentence <= OPENING);
    fixture.shootout = opening
        .find_map(|at| kicks(text, at))
        .filter(|_| fixture.score.is_some());
    fixture.shootout.is_none() && told.next().is_some()
}

/// Gives the fixture the status, and any awarded score, that the opening of the text states.
pub(super) fn apply(text: &Text, fixture: &mut Fixture) {
    let mut opening = (0..text.tokens.len())
        .take_while(|&at| text.tokens[at].sentence < OPENING && !text.tokens[at].in_quotes);
    if let Some(awarded) = opening.clone().find_map(|at| award(text, at)) {
        fixture.status = Some(Status::Awarded);
        fixture.on_pitch = fixture.score.replace(awarded);
    } else if opening.any(|at| is_abandonment(text, at)) {
        fixture.status = Some(Status::Abandoned);
    }
}
