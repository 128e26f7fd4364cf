//! Which appearances are one person's. Rankings, profiles and questions all ask here.
//!
//! It is decided when asked, a surname at a time, so that a new report never rewrites another match. This file finds the
//! appearances in the index and remembers what was decided; `careers` has the rules.

use std::collections::{BTreeMap, BTreeSet};

use pressbox_core::model::{Date, Side};
use pressbox_core::names::{is_single_name, joined_words, person_key, unordered_key};
use pressbox_index::{Class, Flag, side_doc};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Engine;
use super::careers::{self, Appearance, ByName, Career, Doc, LONGEST_ABSENCE, Source, surname};

/// Past this many surnames, it is quicker to find all those that need deciding at once.
const MOST_SINGLY: usize = 32;
/// The same, in an archive with no dates.
const MOST_SINGLY_UNDATED: usize = 2;

#[derive(Default)]
pub(super) struct People {
    /// The appearances whose own name does not say who they are, or is not what he is called.
    moved: FxHashMap<Doc, u64>,
    /// What the people in `moved` are called.
    names: FxHashMap<u64, String>,
    /// The people who share their whole name with another.
    namesakes: FxHashSet<u64>,
    surnames: FxHashSet<String>,
    /// The names, by their hashes, whose surname has been decided.
    decided: FxHashSet<u64>,
    is_whole: bool,
}

/// What a scan of the whole archive has seen of one name.
struct Seen {
    doc: Doc,
    /// The team of its first dated appearance, and its first and last years.
    dated: Option<(Option<u64>, [u32; 2])>,
    has_moved: bool,
}

impl<'a> Engine<'a> {
    /// A number that is equal for all the appearances of one person.
    #[inline(always)]
    pub fn person(&self, number: u16, doc: u32) -> u64 {
        let identity = self.snapshot.segments[usize::from(number)].identity(doc);
        let people = self.people.borrow();
        if people.is_whole || people.decided.contains(&identity) {
            return if people.moved.is_empty() {
                identity
            } else {
                *people.moved.get(&(number, doc)).unwrap_or(&identity)
            };
        }
        drop(people);
        self.person_anew((number, doc), identity)
    }

    #[cold]
    #[inline(never)]
    fn person_anew(&self, doc: Doc, identity: u64) -> u64 {
        self.decide_for(doc, identity);
        self.people
            .borrow()
            .moved
            .get(&doc)
            .copied()
            .unwrap_or(identity)
    }

    /// The same, for one of many who share a word with a name that has been asked about. A list's name needs no more
    /// deciding, but prose's may be a longer form of that one.
    pub(super) fn person_among_bearers(&self, number: u16, doc: u32) -> u64 {
        let segment = &self.snapshot.segments[usize::from(number)];
        if segment.player_facts(doc).is_from_prose() {
            return self.person(number, doc);
        }
        let moved = self.people.borrow().moved.get(&(number, doc)).copied();
        moved.unwrap_or(segment.identity(doc))
    }

    /// A person's name, where an appearance has only a part of it, or another spelling.
    pub(super) fn fuller_name(&self, number: u16, doc: u32) -> Option<String> {
        let person = self.person(number, doc);
        let people = self.people.borrow();
        people
            .moved
            .get(&(number, doc))
            .and(people.names.get(&person))
            .cloned()
    }

    /// What a ranking calls the person whose latest appearance this is.
    pub fn name_of_person(&self, number: u16, doc: u32) -> String {
        self.fuller_name(number, doc)
            .unwrap_or_else(|| self.name_in((number, doc)).into())
    }

    /// Whether someone else has just the same name.
    pub fn has_namesake(&self, person: u64) -> bool {
        self.people.borrow().namesakes.contains(&person)
    }

    /// The appearances of everyone with the surname of this name, and of some who have it as another name.
    pub(super) fn bearers(&self, name: &str) -> Vec<Doc> {
        self.with_word(surname(&person_key(name)))
    }

    fn with_word(&self, word: &str) -> Vec<Doc> {
        let mut docs = Vec::new();
        for (number, segment) in self.segments() {
            let found =
                [Class::Player, Class::Surname].map(|class| segment.with_words(class, &[word]));
            docs.extend(found.into_iter().flatten().map(|doc| (number, doc)));
        }
        // The stable sort merges the runs that are already in order.
        docs.sort();
        docs.dedup();
        docs
    }

    fn name_in(&self, (number, doc): Doc) -> &'a str {
        self.snapshot.segments[usize::from(number)]
            .name(Class::Player, doc)
            .unwrap_or_default()
    }

    /// Decides one appearance's surname or, once a question has asked about many, every surname that is in doubt.
    #[cold]
    fn decide_for(&self, doc: Doc, identity: u64) {
        // A dated match always has a season.
        let is_dated = || {
            self.may_have(Class::Season)
                && self.segments().any(|(_, segment)| {
                    segment
                        .matches()
                        .any(|parent| segment.match_facts(parent).date().is_some())
                })
        };
        let so_far = self.people.borrow().surnames.len();
        // With no dates few names are in doubt, so a wide question soon finds them all at once.
        if so_far < MOST_SINGLY_UNDATED
            || so_far < MOST_SINGLY && (so_far > MOST_SINGLY_UNDATED || is_dated())
        {
            self.decide(self.name_in(doc));
            self.people.borrow_mut().decided.insert(identity);
            return;
        }

        let flagged = self.segments().flat_map(|(number, segment)| {
            segment
                .flagged(Flag::UnsureName)
                .map(move |doc| (number, doc))
        });
        let mut doubtful: Vec<Doc> = flagged.collect();
        if is_dated() {
            doubtful.extend(self.names_in_doubt());
        }
        let names: BTreeSet<&str> = doubtful.into_iter().map(|doc| self.name_in(doc)).collect();
        names.into_iter().for_each(|name| self.decide(name));
        self.people.borrow_mut().is_whole = true;
    }

    /// An appearance for each name that is seen at two teams, over more years than a career has, or in two word orders.
    fn names_in_doubt(&self) -> Vec<Doc> {
        let mut docs = Vec::new();
        let mut orders = FxHashSet::default();
        for seen in self.scan_names() {
            let key = person_key(self.name_in(seen.doc));
            let is_reordered = key.contains(' ') && !orders.insert(unordered_key(&key));
            let is_long = seen
                .dated
                .is_some_and(|(_, [first, last])| last - first > LONGEST_ABSENCE);
            docs.extend((is_reordered || is_long || seen.has_moved).then_some(seen.doc));
        }
        docs
    }

    fn scan_names(&self) -> impl Iterator<Item = Seen> {
        let mut names: FxHashMap<u64, Seen> = FxHashMap::default();
        for (number, segment) in self.segments() {
            for parent in segment.matches() {
                let year = segment.match_facts(parent).date().map(Date::year);
                for doc in segment.players_of(parent) {
                    let seen = names.entry(segment.identity(doc)).or_insert(Seen {
                        doc: (number, doc),
                        dated: None,
                        has_moved: false,
                    });
                    let Some(year) = year else { continue };
                    let side = segment.player_facts(doc).side();
                    let team = side.map(|side| segment.identity(side_doc(parent, side)));
                    let (first_team, years) = seen.dated.get_or_insert((team, [year; 2]));
                    *years = [years[0].min(year), years[1].max(year)];
                    seen.has_moved |= *first_team != team;
                }
            }
        }
        names.into_values()
    }

    /// The appearances of one spelling of a name.
    fn appearances(
        &self,
        mut docs: Vec<Doc>,
        name: &'a str,
    ) -> impl Iterator<Item = Appearance<'a>> {
        let is_bare = is_single_name(name);
        docs.sort();
        docs.into_iter().map(move |(number, doc)| {
            let segment = &self.snapshot.segments[usize::from(number)];
            let (parent, facts) = (segment.parent_of(doc), segment.player_facts(doc));
            let teams = Side::BOTH.map(|side| segment.identity(side_doc(parent, side)));
            Appearance {
                doc: (number, doc),
                name,
                is_bare,
                is_renamed: false,
                other_names: match is_bare {
                    _ if !segment.has_several_names(doc) => Vec::new(),
                    true => segment.names(Class::ProseName, doc),
                    false => segment
                        .names(Class::Player, doc)
                        .into_iter()
                        .skip(1)
                        .collect(),
                },
                source: match (facts.is_from_prose(), facts.is_from_lineup()) {
                    (true, _) => Source::Prose,
                    (_, true) => Source::Lineup,
                    _ => Source::Data,
                },
                identity: segment.identity(doc),
                order: segment.match_order(parent),
                date: segment.match_facts(parent).date(),
                teams,
                team: facts.side().map(|side| teams[side]),
                number: facts.number(),
            }
        })
    }

    /// Decides who is who among those with the surname of this name.
    fn decide(&self, name: &str) {
        self.step(100);
        let key = person_key(name);
        if self.people.borrow().surnames.contains(surname(&key)) {
            return;
        }
        let (surnames, all) = self.family(surname(&key));
        let (listed, in_prose) = careers::split_by_source(careers::in_question(all));
        let mut careers = careers::of_lists(listed);
        careers.extend(self.careers_called(in_prose.keys(), &surnames));
        careers::add_prose(in_prose, &mut careers);

        let mut people = self.people.borrow_mut();
        people.surnames.extend(surnames);
        people.record(&careers);
    }

    /// The appearances of those with a surname, and with any other that ends one of their names in another word order.
    /// It is the same from whichever of those surnames it starts, so an answer does not depend on what was asked first.
    fn family(&self, first: &str) -> (BTreeSet<String>, ByName<'a>) {
        let (mut surnames, mut pending) =
            (BTreeSet::from([first.to_owned()]), vec![first.to_owned()]);
        let mut by_name = ByName::new();
        while let Some(wanted) = pending.pop() {
            // Folding is slow, so it is done once for each spelling.
            let mut by_naming: FxHashMap<(u16, u32), Vec<Doc>> = FxHashMap::default();
            let docs = self.with_word(&wanted);
            // In a pass of their own, the reads of scattered rows overlap.
            let naming = |&(number, doc): &Doc| {
                (
                    number,
                    self.snapshot.segments[usize::from(number)].naming(doc),
                )
            };
            let namings: Vec<_> = docs.iter().map(naming).collect();
            for (doc, naming) in docs.into_iter().zip(namings) {
                by_naming.entry(naming).or_default().push(doc);
            }
            let mut by_spelling: BTreeMap<&str, Vec<Doc>> = BTreeMap::new();
            for docs in by_naming.into_values() {
                by_spelling
                    .entry(self.name_in(docs[0]))
                    .or_default()
                    .extend(docs);
            }
            let (own, others): (Vec<_>, Vec<_>) = by_spelling
                .into_iter()
                .map(|(spelling, docs)| (spelling, person_key(spelling), docs))
                .partition(|(_, key, _)| surname(key) == wanted);
            let letters = |key: &str| {
                key.bytes()
                    .filter(|&byte| byte != b' ')
                    .map(u32::from)
                    .sum::<u32>()
            };
            let sums: Vec<u32> = own.iter().map(|(_, key, _)| letters(key)).collect();
            for (spelling, key, _) in others {
                // The sum of its letters is a quick first test.
                let sum = letters(&key);
                let is_reordered = own.iter().zip(&sums).any(|((name, own, _), &own_sum)| {
                    own_sum == sum
                        && unordered_key(own) == unordered_key(&key)
                        && has_word(name, surname(&key))
                        && has_word(spelling, &wanted)
                });
                if is_reordered && surnames.insert(surname(&key).into()) {
                    pending.push(surname(&key).into());
                }
            }
            for (spelling, key, docs) in own {
                by_name
                    .entry(key)
                    .or_default()
                    .extend(self.appearances(docs, spelling));
            }
        }
        (surnames, by_name)
    }

    /// The players of other surnames to whom prose gives one of these names, as a list's "Nuno" is its "Nuno Reis".
    fn careers_called<'k>(
        &self,
        keys: impl Iterator<Item = &'k String>,
        decided: &BTreeSet<String>,
    ) -> Vec<Career<'a>> {
        let mut names = BTreeSet::new();
        for key in keys.filter(|key| key.contains(' ')) {
            let words: Vec<&str> = key.split(' ').collect();
            for (number, segment) in self.segments() {
                let docs = segment.with_words(Class::ProseName, &words);
                names.extend(docs.map(|doc| self.name_in((number, doc))));
            }
        }
        let (mut found, mut done) = (Vec::new(), decided.clone());
        for key in names.into_iter().map(person_key) {
            if !done.contains(surname(&key)) {
                let (surnames, all) = self.family(surname(&key));
                done.extend(surnames);
                let careers = careers::of_lists(careers::split_by_source(all).0);
                found.extend(careers.into_iter().map(Career::without_appearances));
            }
        }
        found
    }
}

/// Whether the index finds this name under this word.
fn has_word(name: &str, word: &str) -> bool {
    person_key(name).split(' ').any(|own| own == word) || joined_words(name).any(|own| own == word)
}

impl People {
    fn record(&mut self, careers: &[Career]) {
        let mut bearers: FxHashMap<&str, usize> = FxHashMap::default();
        for career in careers {
            *bearers.entry(career.key()).or_default() += 1;
        }
        for career in careers {
            for appearance in &career.appearances {
                self.decided.insert(appearance.identity);
                // Prose spells him as it likes, and a surname is shown in full. Lists' own spellings stay as they are.
                let may_differ = appearance.source == Source::Prose
                    || appearance.is_bare && !is_single_name(career.name);
                let is_respelt =
                    appearance.is_renamed || may_differ && appearance.name != career.name;
                if appearance.identity != career.person || is_respelt {
                    self.moved.insert(appearance.doc, career.person);
                    self.names
                        .entry(career.person)
                        .or_insert_with(|| career.name.into());
                }
            }
            if bearers[career.key()] > 1 {
                self.namesakes.insert(career.person);
            }
        }
    }
}
