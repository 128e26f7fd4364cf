//! Names and descriptions, looked up in the index's term dictionary. Nothing is loaded ahead of time.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::LazyLock;

use pressbox_core::model::{Date, Keyword, Listing};
use pressbox_core::names::{
    Aliases, Competition, CompetitionKind, fold, is_single_name, person_key, teams, typo_distance,
};
use pressbox_core::plan::{Field, Holds};
use pressbox_index::{Class, Segment, side_doc};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Engine, Row};

/// Sorted documents, for each segment.
pub(super) type Docs = Vec<Vec<u32>>;

/// A field's descriptions, and for each event that has one, its place among them.
pub(super) type Descriptions = (Vec<Rc<str>>, FxHashMap<u32, u32>);

/// How much of a name the words that are looked up must be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Matching {
    Whole,
    /// A part will do, where nothing has just that name: "Mitrovic".
    Part,
}

/// From the `exact` of a filter.
impl From<bool> for Matching {
    fn from(exact: bool) -> Matching {
        if exact {
            Matching::Whole
        } else {
            Matching::Part
        }
    }
}

/// The class of words that a text field is searched and labelled by.
#[inline]
pub fn class_of(field: Field) -> Class {
    static BY_WORD: LazyLock<Vec<(Field, Class)>> = LazyLock::new(|| {
        let named = |&class: &Class| Some((Field::named(class.word())?, class));
        Class::ALL.iter().filter_map(named).collect()
    });
    match field.holds() {
        Holds::Person => Class::Player,
        Holds::Team => Class::Team,
        _ if field == Field::Appearance => Class::Player,
        _ => BY_WORD
            .iter()
            .find(|(own, _)| *own == field)
            .map_or(Class::MatchId, |&(_, class)| class),
    }
}

impl Engine<'_> {
    fn with_words(&self, class: Class, words: &[&str]) -> Docs {
        self.segments()
            .map(|(_, segment)| segment.with_words(class, words).collect())
            .collect()
    }

    /// The documents that hold the name or description.
    pub fn docs(&self, field: Field, text: &str, matching: Matching) -> Rc<Docs> {
        let key = (class_of(field), text.to_string(), matching);
        if let Some(docs) = self.looked_up.borrow().get(&key) {
            return docs.clone();
        }
        let docs = Rc::new(self.look_up(field, text, matching));
        self.hold(docs.iter().map(Vec::len).sum::<usize>() / 4);
        self.check_time();
        self.looked_up.borrow_mut().insert(key, docs.clone());
        docs
    }

    fn look_up(&self, field: Field, text: &str, matching: Matching) -> Docs {
        let exact = matching == Matching::Whole;
        let (class, folded) = (class_of(field), fold(text));
        let is_empty = |docs: &Docs| docs.iter().all(Vec::is_empty);
        match class {
            Class::MatchId => return self.with_words(class, &[&folded]),

            _ if field.is_detail() => return self.described(class, &folded, matching),
            Class::Team => {
                let docs = self.with_words(Class::TeamKey, &[&teams::key(text)]);
                if exact || !is_empty(&docs) {
                    return docs;
                }
            }
            Class::Competition => return self.competition(text, matching),
            _ => {}
        }

        let words: Vec<&str> = folded.split(' ').collect();
        let mut docs = self.with_words(class, &words);
        // One word of a longer name from prose finds nobody, since it may be no part of his name.
        if class == Class::Player && words.len() > 1 {
            for (docs, more) in docs
                .iter_mut()
                .zip(self.with_words(Class::ProseName, &words))
            {
                docs.extend(more);
                docs.sort_unstable();
                docs.dedup();
            }
        }
        // "Ronaldo" is one player's whole name and another's surname, so a single name prefers neither.
        let is_single = || {
            let is_it = |name: &str| is_single_name(name) && fold(name) == folded;
            words.len() == 1 || !is_empty(&self.named(class, &docs, is_it))
        };
        if !exact && (class == Class::Team || class == Class::Player && is_single()) {
            return docs;
        }
        if class == Class::Player {
            let whole = self.called(text, &docs);
            return if is_empty(&whole) && !exact {
                docs
            } else {
                whole
            };
        }
        let whole = self.named(class, &docs, |name| fold(name) == folded);
        if is_empty(&whole) {
            return if exact { whole } else { docs };
        }

        // Two grounds that differ by an accent are two rows of a table, and each row finds its own.
        let lower = text.to_lowercase();
        let spelt = exact.then(|| self.named(class, &whole, |name| name.to_lowercase() == lower));
        spelt.filter(|spelt| !is_empty(spelt)).unwrap_or(whole)
    }

    /// Every appearance of the people who, in one of `docs`, go by just this name.
    fn called(&self, name: &str, docs: &Docs) -> Docs {
        let key = person_key(name);
        let mut tried = FxHashMap::default();
        let (mut people, mut spellings) = (FxHashSet::default(), BTreeSet::new());
        for row in self.player_rows(docs) {
            let mut names = self.segment(row).names(Class::Player, row.doc);
            names.extend(self.segment(row).names(Class::ProseName, row.doc));
            if names.iter().any(|&known| {
                *tried
                    .entry(known)
                    .or_insert_with(|| person_key(known) == key)
            }) {
                people.insert(self.person(row.segment, row.doc));
                spellings.insert(names[0]);
            }
        }

        let mut found = vec![Vec::new(); docs.len()];
        let bearers: BTreeSet<(u16, u32)> = spellings
            .into_iter()
            .flat_map(|name| self.bearers(name))
            .collect();
        let is_theirs =
            |&(number, doc): &(u16, u32)| people.contains(&self.person_among_bearers(number, doc));
        bearers
            .into_iter()
            .filter(is_theirs)
            .for_each(|(number, doc)| found[usize::from(number)].push(doc));
        found
    }

    /// A competition's name means that one alone. A part of a name means those that have its words, but
    /// not their qualifiers.
    fn competition(&self, text: &str, matching: Matching) -> Docs {
        let exact = matching == Matching::Whole;
        let (asked, is_empty) = (Competition::named(text), |docs: &Docs| {
            docs.iter().all(Vec::is_empty)
        });
        let mut docs = self.with_words(Class::CompetitionKey, &[&asked.key()]);
        if is_empty(&docs) && !exact && asked.is_listed() {
            let of_women = Competition::named(&format!("Women's {}", asked.name));
            docs = self.with_words(Class::CompetitionKey, &[&of_women.key()]);
        } else if is_empty(&docs) && !exact {
            let all = self.with_words(
                Class::Competition,
                &fold(text).split(' ').collect::<Vec<_>>(),
            );
            let proper = self.named(Class::Competition, &all, |name| {
                Competition::named(name).kind != CompetitionKind::Qualifying
            });
            return if is_empty(&proper) { all } else { proper };
        }
        match asked.edition {
            Some(edition) => self.named(Class::Season, &docs, |season| season == edition),
            None => docs,
        }
    }

    /// What the user's aliases call a player or a team, if they say.
    pub fn alias(&self, field: Field, name: &str) -> Option<&str> {
        let aliases = self
            .aliases
            .get_or_init(|| Aliases::parse(&self.snapshot.stamp.aliases).unwrap_or_default());
        let meant = match field.holds() {
            _ if aliases.is_empty() => None,
            Holds::Person => aliases.player(name, None),
            Holds::Team => aliases.team(name),
            _ => None,
        };
        meant.map(|name| name.as_str())
    }

    /// Those of the documents whose name fits.
    fn named(&self, class: Class, docs: &Docs, fits: impl Fn(&str) -> bool) -> Docs {
        let mut tried = FxHashMap::default();
        let in_segment = |(segment, docs): (&Segment, &Vec<u32>)| {
            let is_named = |&doc: &u32| {
                let name = segment.name(class, doc);
                name.is_some_and(|name| *tried.entry(name.as_ptr()).or_insert_with(|| fits(name)))
            };
            docs.iter().copied().filter(is_named).collect()
        };
        self.snapshot
            .segments
            .iter()
            .zip(docs)
            .map(in_segment)
            .collect()
    }

    /// A description is one term, and there are few of them, so each is tried.
    fn described(&self, class: Class, folded: &str, matching: Matching) -> Docs {
        let exact = matching == Matching::Whole;
        let phrase = format!(" {folded} ");
        let in_segment = |segment: &Segment| {
            let mut docs = Vec::new();
            segment.each_term(class, "", &mut |term, _| {
                if term == folded || !exact && format!(" {term} ").contains(&phrase) {
                    docs.extend(segment.with_words(class, &[term]));
                }
            });
            docs.sort();
            docs
        };
        self.snapshot.segments.iter().map(in_segment).collect()
    }

    /// Descriptions have no column, so the postings of a field's few are turned round once.
    pub(super) fn description(&self, row: Row, field: Field) -> Option<Rc<str>> {
        let mut all = self.descriptions.borrow_mut();
        let (words, places) = all.entry((row.segment, field)).or_insert_with(|| {
            let (segment, class) = (self.segment(row), class_of(field));
            let (mut words, mut places) = Descriptions::default();
            segment.each_term(class, "", &mut |term, _| {
                places.extend(
                    segment
                        .with_words(class, &[term])
                        .map(|doc| (doc, words.len() as u32)),
                );
                words.push(term.into());
            });
            (words, places)
        });
        places
            .get(&row.doc)
            .map(|&place| words[place as usize].clone())
    }

    pub fn player_rows<'r>(&'r self, docs: &'r Docs) -> impl Iterator<Item = Row> + 'r {
        self.segments()
            .zip(docs)
            .flat_map(|((number, segment), docs)| {
                docs.iter()
                    .map(move |&doc| Row::of_player(number, segment, doc))
            })
    }

    /// The sides of a player's teams, in his years with them, whose reports neither name him nor
    /// list who played.
    pub(super) fn unseen_sides(&self, player: &Rc<Docs>) -> Rc<Docs> {
        let mut known = self.unseen.borrow_mut();
        let unseen = known.entry(Rc::as_ptr(player).addr());
        unseen
            .or_insert_with(|| Rc::new(self.find_unseen_sides(player)))
            .clone()
    }

    fn find_unseen_sides(&self, player: &Docs) -> Docs {
        let mut spells: BTreeMap<u64, (Option<&str>, BTreeSet<Option<u32>>)> = BTreeMap::new();
        for row in self.player_rows(player) {
            let segment = self.segment(row);
            let Some(team) = row.side.map(|side| side_doc(row.parent, side)) else {
                continue;
            };
            let spell = spells.entry(segment.identity(team));
            let (_, years) =
                spell.or_insert_with(|| (segment.name(Class::Team, team), BTreeSet::new()));
            years.insert(segment.match_facts(row.parent).date().map(Date::year));
        }

        let mut unseen = vec![Vec::new(); player.len()];
        for (team, (name, years)) in spells {
            let sides = self.docs(Field::Team, name.unwrap_or_default(), Matching::Whole);
            for ((number, segment), sides) in self.segments().zip(sides.iter()) {
                let named = &player[usize::from(number)];
                let is_unseen = |&side: &u32| {
                    let parent = segment.parent_of(side);
                    let (facts, players) =
                        (segment.match_facts(parent), segment.players_of(parent));
                    let year = facts.date().map(Date::year);
                    let next_named = named.get(named.partition_point(|&doc| doc < players.start));
                    segment.identity(side) == team
                        && !facts.complete().has(Listing::Lineups)
                        && (year.is_none() || years.contains(&year) || years.contains(&None))
                        && !next_named.is_some_and(|doc| players.contains(doc))
                };
                unseen[usize::from(number)].extend(sides.iter().copied().filter(is_unseen));
            }
        }
        unseen.iter_mut().for_each(|sides| sides.sort_unstable());
        unseen
    }
}

/// A slip is rarely in the first letter, so only the words that start with it, or with the second,
/// are compared.
pub fn respellings(
    word: &str,
    each_starting: impl Fn(&str, &mut dyn FnMut(&str, u32)),
) -> Vec<(usize, String)> {
    let mut found: BTreeMap<String, (usize, u32)> = BTreeMap::new();
    let letters: Vec<char> = word.chars().take(2).collect();
    for start in [
        letters.iter().take(1).collect::<String>(),
        letters.iter().rev().collect(),
    ] {
        each_starting(&start, &mut |term, count| {
            if let Some(slips) = typo_distance(word, term) {
                found.entry(term.into()).or_insert((slips, 0)).1 += count;
            }
        });
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_key(|(_, (slips, count))| (*slips, std::cmp::Reverse(*count)));
    found
        .into_iter()
        .map(|(term, (slips, _))| (slips, term))
        .collect()
}
