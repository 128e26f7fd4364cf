//! Finds the teams and the people in a text, and makes each mention of one a single token.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::names::{Named, PARTICLES};
use super::roll::{Roll, is_place_word};
use super::tokens::{Class, Token};
use super::{Sentence, SentenceKind, gazetteer};
use crate::model::{Fixture, Name, Score, Side};
use crate::names::{fold, tidy};

/// More names than a match report has. Later ones are passed over, which keeps the work in line with the text.
const MOST_PEOPLE: usize = 200;
const MOST_MENTIONS: usize = 60;

pub(super) struct Team {
    pub name: Name,
    pub mentions: Vec<usize>,
    pub side: Option<Side>,
}

pub(super) struct Person {
    pub name: Name,
    /// Places among the tokens, outside any list of ratings.
    pub mentions: Vec<usize>,
    /// From a list of ratings.
    pub side: Option<Side>,
    listed_under: Option<usize>,
}

pub(super) struct Text<'a> {
    pub sentences: &'a [Sentence],
    pub tokens: Vec<Token<'a>>,
    /// The tokens of each sentence.
    spans: Vec<Range<usize>>,
    /// Those that the rest of the report names come first.
    pub teams: Vec<Team>,
    pub people: Vec<Person>,
    pub has_ratings: bool,
}

/// What the start of a run of names is, and how many words that takes.
fn leading_name(words: &[Token], roll: &Roll) -> (Class, usize) {
    if let Some((team, length)) = roll.leading(words) {
        return (Class::Team(team), length);
    }
    let is_nickname =
        |word: &str| gazetteer::listing(word).is_some_and(|listing| !listing.nicknamed.is_empty());
    let first = &*words[0].word;
    let is_demonym = is_nickname(first)
        || ["man", "men", "woman"]
            .iter()
            .any(|ending| first.strip_suffix(ending).is_some_and(is_nickname));
    if let Some(last) = words.iter().rposition(|token| is_place_word(&token.word)) {
        let is_whole = last + 1 == words.len()
            || roll.leading(&words[last + 1..]).is_none() && words.len() - last < 3;
        (Class::Place, if is_whole { words.len() } else { last + 1 })
    } else if words.len() == 2
        && matches!(first, "south" | "north" | "central" | "west" | "east")
        && is_nickname(&words[1].word)
    {
        (Class::Place, 2)
    } else if is_demonym && words.len() != 2
        || words.len() == 3 && is_nickname(&format!("{first}s"))
    {
        (Class::Place, 1)
    } else if words.len() >= 4
        && words.iter().all(Token::is_capitalised)
        && !words.iter().any(|token| PARTICLES.contains(&&*token.word))
    {
        // A caption's last name can run into the next sentence's first.
        (Class::Person(usize::MAX), 2)
    } else {
        let until_team = (2..words.len()).find(|&at| roll.leading(&words[at..]).is_some());
        (Class::Person(usize::MAX), until_team.unwrap_or(words.len()))
    }
}

impl<'a> Text<'a> {
    /// `found` are teams that no table knows.
    pub fn read(named: &Named<'a>, known: &Fixture, found: &[Name]) -> Text<'a> {
        let (sentences, words) = (named.sentences, &named.tokens);
        let roll = Roll::gather(named, known, found);
        let mut tokens: Vec<Token> = Vec::with_capacity(words.len());
        let mut done = 0;
        for run in &named.runs {
            tokens.extend_from_slice(&words[done..run.start]);
            done = run.end;
            let mut rest = &words[run.clone()];
            while let [first, ..] = rest {
                let (class, length) = leading_name(rest, &roll);
                let typed = named.spelling(&rest[..length]);
                let word = if length == 1 {
                    first.word.clone()
                } else {
                    fold(typed).into()
                };
                tokens.push(Token {
                    typed,
                    word,
                    class,
                    family: 0,
                    ..first.clone()
                });
                rest = &rest[length..];
            }
        }
        tokens.extend_from_slice(&words[done..]);
        // "Avon 4, Brent 0".
        for at in 3..tokens.len() {
            let first = at - 3 - usize::from(at > 3 && tokens[at - 2].word == ",");
            if let [
                Class::Team(_),
                Class::Number(home @ 0..15),
                Class::Team(_),
                Class::Number(away @ 0..15),
            ] = [first, first + 1, at - 1, at].map(|at| tokens[at].class)
                && tokens[at].typed.len() < 3
                && tokens[first].sentence == tokens[at].sentence
            {
                tokens[first + 1].class = Class::Score([home as u8, away as u8]);
            }
        }
        let mut spans = vec![0..0; sentences.len()];
        for (at, token) in tokens.iter().enumerate() {
            let span = &mut spans[token.sentence];
            *span = if span.end == 0 { at } else { span.start }..at + 1;
        }
        let has_ratings = sentences
            .iter()
            .any(|sentence| sentence.kind == SentenceKind::Ratings);
        let mut text = Text {
            sentences,
            tokens,
            spans,
            teams: roll.teams,
            people: Vec::new(),
            has_ratings,
        };
        text.gather_people();
        text.list_mentions();
        text
    }

    /// Decides which names are one person: "Diouf" is the "Mame Biram Diouf" who is named most.
    fn gather_people(&mut self) {
        let mut forms: Vec<(Name, &str, usize)> = Vec::new();
        let mut places: FxHashMap<Name, usize> = FxHashMap::default();
        for token in self
            .tokens
            .iter()
            .filter(|token| matches!(token.class, Class::Person(_)))
        {
            if let Some(&place) = places.get(&token.word) {
                forms[place].2 += 1;
                // A name is kept as it is written outside a shout.
                if !forms[place].1.contains(char::is_lowercase) {
                    forms[place].1 = token.typed;
                }
            } else if forms.len() < 2 * MOST_PEOPLE {
                places.insert(token.word.clone(), forms.len());
                forms.push((token.word.clone(), token.typed, 1));
            }
        }
        let is_full = |typed: &str| {
            typed
                .split(' ')
                .filter(|word| !PARTICLES.contains(&&*word.to_lowercase()))
                .count()
                > 1
        };
        forms.sort_by_key(|(word, typed, count)| {
            (
                !typed.contains(char::is_lowercase),
                !is_full(typed),
                std::cmp::Reverse(*count),
                word.len(),
            )
        });
        let mut folded: Vec<Name> = Vec::new();
        places.clear();
        for (word, typed, count) in forms {
            let ends = |long: &str, short: &str| {
                long.strip_suffix(short)
                    .is_some_and(|rest| rest.ends_with(' '))
            };
            let same = folded
                .iter()
                .position(|known| ends(known, &word) || is_full(typed) && ends(&word, known));
            let first_name = || {
                folded.iter().position(|known| {
                    !is_full(typed)
                        && known
                            .strip_prefix(&*word)
                            .is_some_and(|rest| rest.starts_with(' '))
                })
            };
            let mistyped = || {
                let is_near = |known: &Name| {
                    known.rsplit(' ').next().is_some_and(|surname| {
                        surname.get(..1) == word.get(..1)
                            && strsim::osa_distance(surname, &word) == 1
                    })
                };
                (count == 1 && word.len() > 6 && !is_full(typed))
                    .then(|| folded.iter().position(is_near))?
            };
            let person = same
                .or_else(first_name)
                .or_else(mistyped)
                .unwrap_or(folded.len());
            if person == folded.len() && person < MOST_PEOPLE {
                folded.push(word.clone());
                self.people.push(Person {
                    name: tidy(typed).unwrap_or_default(),
                    mentions: Vec::new(),
                    side: None,
                    listed_under: None,
                });
            }
            places.extend((person < MOST_PEOPLE).then_some((word, person)));
        }
        for token in self
            .tokens
            .iter_mut()
            .filter(|token| matches!(token.class, Class::Person(_)))
        {
            token.class = places
                .get(&token.word)
                .map_or(Class::Place, |&person| Class::Person(person));
        }
    }

    fn list_mentions(&mut self) {
        let (mut heading, mut subject) = (None, None);
        for at in 0..self.tokens.len() {
            let token = &self.tokens[at];
            let (is_rating, opens) = (
                self.sentences[token.sentence].kind == SentenceKind::Ratings,
                self.spans[token.sentence].start,
            );
            // A blog's team sheet is its own paragraph, and the one before it may be the other team's.
            let is_sheet = self.sentences[token.sentence].entry.is_some();
            heading = heading.filter(|_| {
                !is_sheet || at != opens || !self.sentences[token.sentence].starts_paragraph
            });
            let is_first = || {
                !self.tokens[opens..at]
                    .iter()
                    .any(|before| matches!(before.class, Class::Person(_)))
            };
            let stands_for_subject = || {
                let is_role = matches!(
                    &*token.word,
                    "striker" | "midfielder" | "winger" | "forward" | "defender"
                ) && at - opens < 5
                    && self.word(opens) == "the";
                (matches!(&*token.word, "he" | "she")
                    || is_role
                        && !matches!(
                            self.tokens.get(at + 1).map(|next| next.class),
                            Some(Class::Person(_))
                        ))
                    && !token.in_quotes
                    && is_first()
            };
            match token.class {
                Class::Team(team) if is_rating => heading = Some(team),
                Class::Person(person) if is_rating => {
                    self.people[person].listed_under = self.people[person]
                        .listed_under
                        .or(heading.filter(|_| self.word(at + 1) == "(" || is_sheet))
                }
                Class::Team(team) => self.teams[team].mentions.push(at),
                Class::Person(person) => {
                    subject = if is_first() {
                        Some((person, token.sentence))
                    } else {
                        subject
                    };
                    self.people[person].mentions.push(at);
                }
                Class::Word if stands_for_subject() => {
                    if let Some((person, _)) =
                        subject.filter(|&(_, sentence)| sentence + 1 == token.sentence)
                    {
                        self.tokens[at].class = Class::Person(person);
                        self.people[person].mentions.push(at);
                    }
                }
                _ => {}
            }
        }
        self.people
            .iter_mut()
            .for_each(|person| person.mentions.truncate(MOST_MENTIONS));
        self.teams
            .iter_mut()
            .for_each(|team| team.mentions.truncate(2 * MOST_MENTIONS));
    }

    /// Says which two teams played. If the first was at home, "the hosts" and "the visitors" name them too.
    pub fn fix_sides(&mut self, teams: [usize; 2], home_known: bool) {
        Side::BOTH
            .into_iter()
            .for_each(|side| self.teams[teams[side]].side = Some(side));
        for person in &mut self.people {
            person.side = person.listed_under.and_then(|team| self.teams[team].side);
        }
        for at in (0..self.tokens.len()).filter(|_| home_known) {
            let side = match (self.word(at), self.word(at + 1)) {
                ("hosts", _) | ("home", "side" | "team") => Side::Home,
                ("visitors", _) | ("away", "side" | "team") => Side::Away,
                _ => continue,
            };
            if self.teams[teams[side]].mentions.len() < 3 * MOST_MENTIONS {
                self.tokens[at].class = Class::Team(teams[side]);
                self.teams[teams[side]].mentions.push(at);
            }
        }
    }

    /// Whether the text calls this person a manager or a referee, who neither score nor are booked as players are.
    pub fn is_official(&self, person: usize) -> bool {
        let is_office = |at: usize| {
            matches!(self.word(at), "manager" | "boss" | "coach" | "referee")
                && self.word(at.wrapping_sub(1)) != "player"
        };
        let own = &self.people[person];
        own.side.is_none()
            && own.mentions.iter().any(|&at| {
                is_office(at.wrapping_sub(1))
                    && self.tokens[at - 1].sentence == self.tokens[at].sentence
                    && self.tokens[at].typed.contains(' ')
                    || [self.word(at.wrapping_sub(1)), self.word(at + 1)] == [",", ","]
                        && is_office(at.wrapping_sub(2))
                    || self.word(at + 1) == ","
                        && self.word(at + 2) == "the"
                        && (at + 3..at + 5)
                            .any(|role| is_office(role) && self.word(role + 1) == ",")
            })
    }

    pub fn fixture(&self, teams: [usize; 2]) -> Fixture {
        Fixture {
            teams: teams.map(|team| Some(self.teams[team].name.clone())),
            ..Fixture::default()
        }
    }

    pub fn team_at(&self, at: usize) -> Option<usize> {
        match self.tokens.get(at)?.class {
            Class::Team(team) => Some(team),
            _ => None,
        }
    }

    pub fn person_at(&self, at: usize) -> Option<usize> {
        match self.tokens.get(at)?.class {
            Class::Person(person) => Some(person),
            _ => None,
        }
    }

    pub fn sentence_span(&self, sentence: usize) -> Range<usize> {
        self.spans[sentence].clone()
    }

    /// The folded word at a place, or nothing past either end.
    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.word)
    }

    pub fn span_of(&self, at: usize) -> Range<usize> {
        self.spans[self.tokens[at].sentence].clone()
    }

    pub fn sentence_of(&self, at: usize) -> &Sentence {
        &self.sentences[self.tokens[at].sentence]
    }

    /// The sentence or two that hold both places, and before them the one that names a "he".
    pub fn quote(&self, a: usize, b: usize) -> String {
        let (mut first, last) = (
            self.tokens[a.min(b)].sentence,
            self.tokens[a.max(b)].sentence,
        );
        if matches!(
            self.word(a),
            "he" | "she" | "striker" | "midfielder" | "winger" | "forward" | "defender"
        ) && first == self.tokens[a].sentence
            && self.sentences[first].runs_on
        {
            first = first.saturating_sub(1);
        }
        self.sentences[first..=last]
            .iter()
            .map(|sentence| sentence.text.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Each score that the text gives, with the higher figure first.
    pub fn scores(&self) -> Vec<Score> {
        let scores = self.tokens.iter().filter_map(|token| {
            if let Class::Score([a, b]) = token.class {
                Some([a.max(b), a.min(b)])
            } else {
                None
            }
        });
        scores
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}
