//! Puts the words of some set patterns into the order that the grammar reads.

use super::sense::{Op, Prep, Sense, Word};
use crate::plan::Field;

pub(super) fn regularise(words: &mut Vec<Word>) {
    short_names(words);
    scorelines(words);
    than_anyone(words);
    // "Over 1.5 first-half goals".
    for at in 2..words.len() {
        if let [Sense::Number(line), Sense::Filter(_), Sense::Deed(deed)] =
            [2, 1, 0].map(|back| &words[at - back].sense)
            && line.fract() == 0.5
            && deed.is_plain_goal()
        {
            words.swap(at - 1, at);
        }
    }
}

fn is_team(word: &Word) -> bool {
    matches!(&word.sense, Sense::Name(_, fields) if fields[0] == Field::Team)
}

/// "For City" names a club.
fn short_names(words: &mut [Word]) {
    for at in 1..words.len() {
        let has_part = matches!(
            words[at - 1].sense,
            Sense::Prep(Prep::For | Prep::Against | Prep::Versus) | Sense::Op(Op::Do)
        );
        if has_part && words[at].typed.eq_ignore_ascii_case("city") {
            words[at].sense = Sense::Name(vec!["City".into()], vec![Field::Team]);
        }
    }
}

/// "Avon 5 Brent 3" is "Avon 5-3 Brent".
fn scorelines(words: &mut Vec<Word>) {
    let goals = |word: &Word| match word.sense {
        Sense::Number(goals) if goals < 32.0 && goals.fract() == 0.0 => Some(goals as u8),
        _ => None,
    };
    let score = |(at, four): (usize, &[Word])| {
        (is_team(&four[0]) && is_team(&four[2]))
            .then_some((at, [goals(&four[1])?, goals(&four[3])?]))
    };
    if let Some((at, score)) = words.windows(4).enumerate().find_map(score) {
        words[at + 1].sense = Sense::Score(score);
        words.remove(at + 3);
    }
}

/// "More than anyone else" is "the most".
fn than_anyone(words: &mut Vec<Word>) {
    let is_rest = |word: &&Word| {
        matches!(
            word.sense,
            Sense::Op(Op::Anyone | Op::Other | Op::Every | Op::Country)
                | Sense::Noun(Field::Team | Field::Player | Field::Manager)
        )
    };
    let Some(than) = words
        .iter()
        .position(|word| word.sense == Sense::Op(Op::Than))
    else {
        return;
    };
    let rest = words[than + 1..].iter().take_while(is_rest).count();
    let comparative = words[..than]
        .iter_mut()
        .rfind(|word| matches!(word.sense, Sense::Op(Op::More | Op::Fewer)));
    if let Some(word) = comparative.filter(|_| rest > 0) {
        word.sense = Sense::Op(if word.sense == Sense::Op(Op::More) {
            Op::Most
        } else {
            Op::Fewest
        });
        if !matches!(
            words.get(than + rest + 1).map(|word| &word.sense),
            Some(Sense::Name(..) | Sense::Op(Op::That))
        ) || rest > 1
        {
            words.drain(than..=than + rest);
        }
    }
}
