//! Tells apart the clubs of one name that play in different countries.

use std::collections::{BTreeMap, BTreeSet};

use pressbox_core::model::Side;
use pressbox_core::names::hash;
use pressbox_core::plan::Field;
use pressbox_index::{Class, side_doc};
use rustc_hash::FxHashMap;

use super::{Engine, Row};

/// One of the clubs that share a name.
#[derive(Clone, Default)]
pub struct Club {
    pub key: u64,
    pub country: String,
    /// The competitions that are known to be its namesakes', and then those that are its own.
    pub competitions: [BTreeSet<String>; 2],
    /// It has the most matches, and takes those that could be any namesake's.
    pub is_main: bool,
}

/// By the hash of a name that several clubs have.
pub(super) type Clubs = FxHashMap<u64, Vec<Club>>;

impl<'a> Engine<'a> {
    /// A number that is equal for all the sides of one team.
    #[inline]
    pub fn team(&self, number: u16, doc: u32) -> u64 {
        let identity = self.snapshot.segments[usize::from(number)].identity(doc);
        match self.has_namesake_clubs() {
            true => self.club_at(number, doc).map_or(identity, |club| club.key),
            false => identity,
        }
    }

    #[inline]
    pub fn has_namesake_clubs(&self) -> bool {
        !self.clubs.get_or_init(|| self.find_clubs()).is_empty()
    }

    /// The club in a row's field, if it has namesakes.
    pub fn club(&self, row: Row, field: Field) -> Option<&Club> {
        self.club_at(
            row.segment,
            row.holder(self.segment(row), field)
                .ok()
                .filter(|_| field.is_team())?,
        )
    }

    /// Whether a side has the name of several clubs, and its competition does not tell which it is.
    pub(super) fn is_club_guessed(&self, number: u16, doc: u32) -> bool {
        let segment = &self.snapshot.segments[usize::from(number)];
        self.club_at(number, doc).is_some_and(|club| {
            let competition = segment.name(Class::Competition, segment.parent_of(doc));
            !competition.is_some_and(|name| club.competitions[1].contains(name))
        })
    }

    fn club_at(&self, number: u16, doc: u32) -> Option<&Club> {
        let segment = &self.snapshot.segments[usize::from(number)];
        let namesakes = self
            .clubs
            .get_or_init(|| self.find_clubs())
            .get(&segment.identity(doc))?;
        let competition = segment
            .name(Class::Competition, segment.parent_of(doc))
            .unwrap_or_default();
        namesakes
            .iter()
            .find(|club| club.competitions[1].contains(competition))
            .or(namesakes.first())
    }

    fn find_clubs(&self) -> Clubs {
        let mut countries = BTreeSet::new();
        for (_, segment) in self.segments() {
            segment.each_term(Class::Nation, "", &mut |country, _| {
                _ = countries.insert(country.to_owned())
            });
        }
        let mut homes: FxHashMap<u64, BTreeMap<(&'a str, &'a str), usize>> = FxHashMap::default();
        for (_, segment) in self.segments().filter(|_| countries.len() > 1) {
            for parent in segment.matches() {
                let home = segment
                    .name(Class::Nation, parent)
                    .zip(segment.name(Class::Competition, parent));
                for (home, side) in home
                    .into_iter()
                    .flat_map(|home| Side::BOTH.map(|side| (home, side)))
                {
                    *homes
                        .entry(segment.identity(side_doc(parent, side)))
                        .or_default()
                        .entry(home)
                        .or_default() += 1;
                }
            }
        }
        let all = homes
            .into_iter()
            .map(|(name, homes)| (name, clubs_of(name, homes)));
        let (mut split, single): (Clubs, Clubs) = all.partition(|(_, clubs)| clubs.len() > 1);
        if !split.is_empty() {
            self.share_international(&mut split, &single);
        }
        split
    }

    /// Gives an international competition to the one namesake whose compatriots play in it. `single` are the clubs
    /// whose country is in no doubt.
    fn share_international(&self, split: &mut Clubs, single: &Clubs) {
        let mut entrants: BTreeMap<&str, BTreeSet<u64>> = BTreeMap::new();
        for (_, segment) in self.segments() {
            for parent in segment.matches() {
                if segment.name(Class::Nation, parent).is_none()
                    && let Some(competition) = segment.name(Class::Competition, parent)
                {
                    let teams = Side::BOTH.map(|side| segment.identity(side_doc(parent, side)));
                    entrants.entry(competition).or_default().extend(teams);
                }
            }
        }
        for (competition, teams) in entrants {
            let clubs = teams.iter().filter_map(|team| single.get(team)).flatten();
            let countries: BTreeSet<&String> = clubs.map(|club| &club.country).collect();
            for (_, namesakes) in split.iter_mut().filter(|(name, _)| teams.contains(name)) {
                let is_own = |club: &Club| countries.contains(&club.country);
                if namesakes.iter().filter(|club| is_own(club)).count() == 1 {
                    for club in namesakes {
                        club.competitions[usize::from(is_own(club))].insert(competition.into());
                    }
                }
            }
        }
    }
}

/// `homes` counts a name's matches by country and competition. A league may cross a border, so two
/// countries are one club's if they share a competition.
fn clubs_of(name: u64, homes: BTreeMap<(&str, &str), usize>) -> Vec<Club> {
    let mut groups: Vec<Vec<((&str, &str), usize)>> = Vec::new();
    for (home, count) in homes {
        let touches = |group: &Vec<((&str, &str), usize)>| {
            group
                .iter()
                .any(|(other, _)| other.0 == home.0 || other.1 == home.1)
        };
        let (near, far): (Vec<_>, Vec<_>) = groups.into_iter().partition(touches);
        groups = far;
        groups.push(near.into_iter().flatten().chain([(home, count)]).collect());
    }
    groups.sort_by_key(|group| {
        std::cmp::Reverse(group.iter().map(|(_, count)| count).sum::<usize>())
    });

    let club = |(place, group): (usize, &Vec<((&str, _), usize)>)| {
        let country = group
            .iter()
            .max_by_key(|(_, count)| count)
            .map_or("", |((country, _), _)| country);
        let competitions = [false, true].map(|is_own| {
            let homes = groups
                .iter()
                .filter(|other| (*other == group) == is_own)
                .flatten();
            homes
                .map(|((_, competition), _)| competition.to_string())
                .collect()
        });
        let key = if place == 0 {
            name
        } else {
            name ^ hash(country)
        };
        Club {
            key,
            country: country.into(),
            competitions,
            is_main: place == 0,
        }
    };
    groups.iter().enumerate().map(club).collect()
}
