//! What the words of a heading say, from `data/headings.txt`, whose head gives the format.

use std::sync::LazyLock;

use pressbox_core::model::{Keyword, keywords};
use pressbox_core::names::{fold, is_english, table_rows};
use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::{Column, squeeze};

const LONGEST_HEADING: usize = 60;
const LONGEST_WORD: usize = 30;
/// The keys of a name in several languages. The first that it has is read.
pub(super) const LANGUAGES: [&str; 16] = [
    "en", "es", "fr", "de", "it", "pt", "nl", "ca", "pl", "tr", "sv", "ru", "ar", "ja", "zh", "ko",
];

keywords!(Whose {
    Home = "home",
    Away = "away",
    A = "a",
    B = "b",
    For = "for",
    Against = "against",
    Beaten = "beaten",
});

keywords!(Span {
    Full = "full",
    Ninety = "ninety",
    Half = "half",
    Extra = "extra",
    Kicks = "kicks",
    Aggregate = "aggregate",
});

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Whose(Whose),
    Span(Span),
    Topic(Column),
    Filler,
    Weak,
    Other,
}

/// Every word with its meanings, in the order of the file.
static WORDS: LazyLock<FxHashMap<String, Vec<Word>>> = LazyLock::new(|| {
    let mut words: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let rows = table_rows(include_str!("../data/headings.txt"));
    for (key, spellings) in rows.filter_map(|row| row.split_once(':')) {
        for spelling in spellings.split_whitespace() {
            words
                .entry(squeeze(spelling))
                .or_default()
                .extend(meaning(key));
        }
    }
    words
});

fn meaning(key: &str) -> Option<Word> {
    match key.split_once(' ') {
        Some(("whose", side)) => Whose::named(side).map(Word::Whose),
        Some((_, span)) => Span::named(span).map(Word::Span),
        None if key == "filler" => Some(Word::Filler),
        None if key == "weak" => Some(Word::Weak),
        None if key == "other" => Some(Word::Other),
        None => Column::named(key).map(Word::Topic),
    }
}

/// The side that one folded word names, such as "thuis".
pub(super) fn side_named(word: &str) -> Option<Whose> {
    match WORDS.get(word)?.first()? {
        Word::Whose(whose) if word.len() > 2 && !["one", "two"].contains(&word) => Some(*whose),
        _ => None,
    }
}

/// Whether a file's name or a heading has a word for goals or those who score them.
pub(super) fn speaks_of_goals(name: &str) -> bool {
    const GOALS: &str = "goal goals gol gols goles gole golos tore but buts reti doelpunten bramki goller goly mal голы 得点 进球";
    fold(name).split(|c: char| !c.is_alphabetic()).any(|word| {
        GOALS.split(' ').any(|goals| goals == word)
            || matches!(
                Sense::of(word).topic,
                Some(Column::Scorer | Column::Scorers)
            )
    })
}

/// Whether a heading is that of a match's id or number.
pub(super) fn numbers_match(heading: &str) -> bool {
    const MATCHES: &str =
        "match game fixture partido partida partita jogo spiel wedstrijd mecz rencontre";
    const NUMBERS: [&str; 8] = ["", "id", "no", "nr", "num", "number", "key", "code"];
    let heading = squeeze(heading);
    let rest = |word| heading.strip_prefix(word).or(heading.strip_suffix(word));
    MATCHES
        .split(' ')
        .filter_map(rest)
        .any(|rest| NUMBERS.contains(&rest))
}

/// Beside `home_goals`, `home_goals_1` and `home_goals_2` are those of other matches, or of parts of this one.
fn is_of_series(heading: &str, all: &FxHashSet<&str>) -> bool {
    let stem = heading.trim_end_matches(|c: char| c.is_ascii_digit());
    let first = stem.trim_end_matches(['_', '.', ' ']);
    stem.len() < heading.len()
        && all.contains(first)
        && ["1", "2"]
            .iter()
            .all(|number| all.contains(&*format!("{stem}{number}")))
        && Sense::of(first).whose.is_some()
}

/// `home.de` beside `home.en` only repeats `home`.
fn is_translation(heading: &str, all: &FxHashSet<&str>) -> bool {
    heading.rsplit_once('.').is_some_and(|(name, language)| {
        let is_given =
            |other: &&str| *other != language && all.contains(&*format!("{name}.{other}"));
        LANGUAGES.contains(&language) && all.contains(name) && LANGUAGES.iter().any(is_given)
    })
}

/// The sense of each heading. pandas writes a repeated one as `Team.1`, which says nothing of its side.
pub(super) fn senses(headings: &[String]) -> Vec<Sense> {
    let all: FxHashSet<&str> = headings.iter().map(String::as_str).collect();
    let sense = |heading: &String| {
        if is_of_series(heading, &all) || is_translation(heading, &all) {
            return Sense {
                is_other: true,
                ..Sense::default()
            };
        }
        let repeated = heading.strip_suffix(".1").or(heading.strip_suffix("_1"));
        let is_repeat = |first: &&str| {
            headings.iter().any(|other| other == first)
                && !headings.contains(&format!("{}2", &heading[..heading.len() - 1]))
        };
        Sense::of(repeated.filter(is_repeat).unwrap_or(heading))
    };
    headings.iter().map(sense).collect()
}

/// Cuts letters into the fewest known words, if they are nothing else.
fn cut(letters: &str) -> Option<Vec<&str>> {
    let mut best: Vec<Option<Vec<&str>>> = vec![None; letters.len() + 1];
    best[0] = Some(Vec::new());
    for end in 1..=letters.len() {
        let ending_here = |start: usize| {
            let before = best[start].as_ref()?;
            let word = letters
                .get(start..end)
                .filter(|word| WORDS.contains_key(*word))?;
            Some([before, &[word][..]].concat())
        };
        best[end] = (end.saturating_sub(LONGEST_WORD)..end)
            .filter_map(ending_here)
            .min_by_key(Vec::len);
    }
    best.pop()?
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sense {
    pub whose: Option<Whose>,
    pub span: Option<Span>,
    pub topic: Option<Column>,
    pub is_id: bool,
    /// No word of it is unknown, and none is at odds with another.
    pub is_whole: bool,
    /// It is about something else, such as odds or a forecast.
    pub is_other: bool,
    /// It would be whole but for a word such as "country" or "total", so it serves where no other column does.
    pub is_last_resort: bool,
}

impl Sense {
    pub(crate) fn of(heading: &str) -> Sense {
        if heading.len() > LONGEST_HEADING {
            return Sense::default();
        }
        let sense = Sense::of_all(heading);
        let explained = heading.split_once('(').filter(|_| !sense.is_whole);
        let Some((short, long)) = explained.filter(|_| !sense.is_other) else {
            return sense;
        };
        // Brackets may only spell the heading out: "FTHG (goals by the home side)".
        let is_initials = short.trim().len() < 6 && !short.contains(char::is_lowercase);
        let (short, long) = (Sense::of_all(short), Sense::of_all(long));
        let says_the_same = short.is_whole
            && (long.whose, long.span.or(short.span)) == (short.whose, short.span)
            && [None, Some(Column::Team), short.topic].contains(&long.topic);
        match long.whose {
            Some(_) if says_the_same => short,
            Some(_) if is_initials && long.is_whole && long.topic.is_some() => long,
            _ => sense,
        }
    }

    fn of_all(heading: &str) -> Sense {
        let (squeezed, folded) = (squeeze(heading), fold(heading));
        // "Gap" is no goals against on penalties.
        let is_everyday = |word: &str| {
            word.len() > 2
                && !WORDS.contains_key(word)
                && is_english(word)
                && cut(word).is_some_and(|parts| parts.iter().any(|part| part.len() < 2))
        };
        match cut(&squeezed).filter(|_| !folded.split(' ').any(is_everyday)) {
            Some(words) => Sense::of_words(&words),
            None => {
                // In a word that is partly unknown, a single letter means nothing.
                let parts = |word| {
                    cut(word)
                        .filter(|parts| parts.len() == 1 || parts.iter().all(|part| part.len() > 2))
                };
                let words: Vec<&str> = folded.split(' ').filter_map(parts).flatten().collect();
                Sense {
                    is_whole: false,
                    is_last_resort: false,
                    ..Sense::of_words(&words)
                }
            }
        }
    }

    fn of_words(words: &[&str]) -> Sense {
        fn take<T: PartialEq + Copy>(slot: &mut Option<T>, value: T) -> bool {
            *slot.get_or_insert(value) == value
        }
        let mut sense = Sense {
            is_whole: !words.is_empty(),
            ..Sense::default()
        };
        let (mut names_team, mut is_weak) = (false, false);
        for word in words {
            let meanings = &WORDS[*word];
            sense.is_other |= meanings.contains(&Word::Other);
            match meanings.first() {
                Some(&Word::Whose(whose)) => sense.is_whole &= take(&mut sense.whose, whose),
                Some(&Word::Span(span)) => sense.is_whole &= take(&mut sense.span, span),
                Some(Word::Topic(Column::Team)) => names_team = true,
                Some(Word::Topic(Column::Id)) => sense.is_id = true,
                // "Opponent's goals" are goals against.
                Some(Word::Topic(Column::Opponent)) => {
                    sense.is_whole &= take(&mut sense.whose, Whose::Against)
                }
                Some(&Word::Topic(topic)) => sense.is_whole &= take(&mut sense.topic, topic),
                Some(Word::Filler) => {}
                Some(Word::Weak) => is_weak = true,
                Some(Word::Other) | None => sense.is_whole = false,
            }
        }
        if is_weak {
            sense.is_last_resort = sense.is_whole && !sense.is_other;
            (sense.is_whole, sense.is_other) = (false, true);
        }
        sense.topic = sense.topic.or(names_team.then_some(Column::Team));
        // "Team goals" are goals for.
        if names_team && sense.whose.is_none() && sense.topic == Some(Column::Score) {
            sense.whose = Some(Whose::For);
        }
        sense
    }

    /// Whether it names a team, or a side and nothing more.
    pub(crate) fn may_be_team(self) -> bool {
        self.span.is_none() && matches!(self.topic, None | Some(Column::Team))
    }

    /// Whether it says just this, of no side and no part of the match.
    pub(crate) fn is_plainly(self, topic: Column) -> bool {
        self.is_whole
            && !self.is_id
            && (self.whose, self.span, self.topic) == (None, None, Some(topic))
    }

    /// Whether it speaks of goals or a result in this part of the match.
    pub(crate) fn is_score_of(self, span: Span) -> bool {
        let is_said = match self.span {
            None => span == Span::Full && self.topic == Some(Column::Score),
            said => {
                said == Some(span)
                    && matches!(self.topic, None | Some(Column::Score | Column::Team))
            }
        };
        is_said && !self.is_id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_words_has_a_meaning() {
        assert!(
            WORDS
                .iter()
                .all(|(word, meanings)| !meanings.is_empty() && word.len() <= LONGEST_WORD)
        );
    }

    #[test]
    fn a_heading_means_the_same_however_it_is_joined() {
        for heading in [
            "home_team_goal_count_half_time",
            "HTHG",
            "Halbzeit Tore Heim",
            "score.halfTime.home",
        ] {
            let sense = Sense::of(heading);
            assert!(sense.is_whole && sense.is_score_of(Span::Half), "{heading}");
            assert_eq!(sense.whose, Some(Whose::Home));
        }
        for heading in [
            "proj_score1",
            "home_team_score_margin",
            "AvgH",
            "home_xg",
            "gap",
        ] {
            assert!(!Sense::of(heading).is_whole, "{heading}");
        }
    }
}
