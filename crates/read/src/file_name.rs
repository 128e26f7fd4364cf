//! What a file's name says of the events in it.

use pressbox_core::model::Kind;
use pressbox_core::names::fold;

use super::club::with_words_parted;
use super::headings::speaks_of_goals;
use super::kinds::kind_named;

/// Beside a word for goals, these pick some out.
const SORTS_OF_GOAL: &str = "own penalty penalties header headed freekick kick late early fastest \
    winning best greatest hattrick";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Subject {
    #[default]
    Unsaid,
    /// Such as `penalty_goals.csv`.
    SomeGoals,
    /// Such as `red_cards.csv` or `own_goals.csv`.
    Only(Kind),
}

impl Subject {
    pub(crate) fn by(file: &str) -> Subject {
        let name = fold(&with_words_parted(file));
        let words: Vec<&str> = name.split(|c: char| !c.is_alphabetic()).collect();
        let kind = |word: &str| kind_named(word).or_else(|| kind_named(word.strip_suffix('s')?));
        // A colour alone may be a club's.
        let phrases = words.windows(2).map(|two| two.concat());
        let named = (phrases.chain(words.iter().map(|word| word.to_string())))
            .filter(|phrase| phrase.len() > 6)
            .filter_map(|phrase| kind(&phrase).filter(|_| !phrase.starts_with("book")))
            .find(|kind| [Kind::RedCard, Kind::YellowCard, Kind::OwnGoal].contains(kind));
        let is_rival = |word: &&str| {
            word.len() > 2 && kind(word).is_some_and(|own| own.is_card() && Some(own) != named)
        };
        let is_sort = |word: &&str| SORTS_OF_GOAL.split(' ').any(|sort| sort == *word);
        match named {
            Some(Kind::OwnGoal) => Subject::Only(Kind::OwnGoal),
            _ if speaks_of_goals(file) && words.iter().any(is_sort) => Subject::SomeGoals,
            _ if speaks_of_goals(file) => Subject::Unsaid,
            Some(kind) if !words.iter().any(is_rival) => Subject::Only(kind),
            _ => Subject::Unsaid,
        }
    }
}
