//! The rules by which the appearances under one surname become people.
//!
//! One full name is one person, at any number of teams, unless two who bear it met, played on one day, or lived in
//! different times. A bare surname is the one man of that name at its team. The lists are decided first and by
//! themselves, and prose's people are then fitted to them, so prose never renames, joins or splits those of data.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use pressbox_core::model::Date;
use pressbox_core::names::{Likeness, likeness, person_key, unordered_key};
use rustc_hash::{FxHashMap, FxHashSet};

/// A name that is not seen for longer than this many years, and then is again, is another person's.
pub(super) const LONGEST_ABSENCE: u32 = 15;
/// How many years a bare surname may lie outside the career of the man that it is taken for.
const SLACK: u32 = 2;
/// How many reports in a row must put a man at a team before their guess is believed.
const RUN_AT_A_TEAM: usize = 5;
/// In how many matches prose must give a name before it is more than a misread caption.
const SEVERAL: usize = 3;

/// A segment, and a player's document in it.
pub(super) type Doc = (u16, u32);

/// Appearances by the key of their name.
pub(super) type ByName<'a> = BTreeMap<String, Vec<Appearance<'a>>>;

/// Where an appearance's name is from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// Data or commentary, which give all that a man goes by.
    Data,
    /// A line-up, which may print only his surname.
    Lineup,
    /// Prose alone, so his team is a guess.
    Prose,
}

/// One player in one match.
#[derive(Clone)]
pub(super) struct Appearance<'a> {
    pub doc: Doc,
    pub name: &'a str,
    /// The name is a surname alone, or a mononym.
    pub is_bare: bool,
    /// The name is prose's longer form of the one in the index.
    pub is_renamed: bool,
    /// For a bare name, prose's longer forms of it. For a full one, the lists' other spellings.
    pub other_names: Vec<&'a str>,
    pub source: Source,
    pub identity: u64,
    /// The match's place in time.
    pub order: (u64, u64),
    pub date: Option<Date>,
    pub teams: [u64; 2],
    pub team: Option<u64>,
    pub number: Option<u8>,
}

/// Appearances that are taken to be of one person, oldest first.
#[derive(Default)]
pub(super) struct Career<'a> {
    /// Equal for no two people.
    pub person: u64,
    pub name: &'a str,
    pub appearances: Vec<Appearance<'a>>,
    /// The names that he goes by, as keys. The first is his own.
    keys: Vec<String>,
    /// His own, in whatever order its words are.
    unordered: u64,
    is_bare: bool,
    /// The names that only prose gives him.
    prose_keys: BTreeSet<String>,
    teams: BTreeSet<u64>,
    matches: FxHashSet<u64>,
    days: FxHashMap<Date, u64>,
    years: Option<[u32; 2]>,
}

impl<'a> Career<'a> {
    fn new(key: &str, appearances: Vec<Appearance<'a>>) -> Career<'a> {
        let full = appearances.iter().filter(|own| !own.is_bare);
        let others: BTreeSet<&str> = full
            .flat_map(|own| own.other_names.iter().copied())
            .collect();
        let mut career = Career {
            keys: [key.into()]
                .into_iter()
                .chain(others.into_iter().map(person_key))
                .collect(),
            unordered: unordered_key(key),
            is_bare: appearances.iter().all(|own| own.is_bare),
            matches: FxHashSet::with_capacity_and_hasher(appearances.len(), Default::default()),
            appearances: Vec::with_capacity(appearances.len()),
            ..Career::default()
        };
        appearances
            .into_iter()
            .for_each(|appearance| career.add(appearance));
        career
    }

    pub(super) fn key(&self) -> &str {
        &self.keys[0]
    }

    /// Who he is, for another surname's appearances to join, while his own are left to be recorded with his surname.
    pub(super) fn without_appearances(mut self) -> Career<'a> {
        self.appearances.clear();
        self
    }

    fn add(&mut self, appearance: Appearance<'a>) {
        self.teams.extend(appearance.team);
        self.add_without_team(appearance);
    }

    /// Adds an appearance whose team is not sure enough to draw others to him.
    fn add_without_team(&mut self, appearance: Appearance<'a>) {
        self.matches.insert(appearance.order.1);
        if appearance.source != Source::Prose {
            self.days.extend(appearance.date.zip(appearance.team));
        }
        if appearance.is_bare {
            self.prose_keys
                .extend(appearance.other_names.iter().map(|name| person_key(name)));
        }
        if let Some(year) = appearance.date.map(Date::year) {
            let [first, last] = self.years.unwrap_or([year; 2]);
            self.years = Some([first.min(year), last.max(year)]);
        }
        self.appearances.push(appearance);
    }

    fn is_within(&self, years: Option<[u32; 2]>, slack: u32) -> bool {
        self.years
            .zip(years)
            .is_none_or(|(a, b)| a[0] <= b[1] + slack && b[0] <= a[1] + slack)
    }

    /// Whether an appearance is in about his years, and in a match that he is not already in.
    fn has_room_for(&self, appearance: &Appearance, slack: u32) -> bool {
        let year = appearance.date.map(|date| [date.year(); 2]);
        self.is_within(year, slack) && !self.matches.contains(&appearance.order.1)
    }

    /// Whether the appearance has a name that he is known by.
    fn goes_by(&self, key: &str, appearance: &Appearance) -> bool {
        let is_known = self.keys.iter().any(|known| known == key)
            || appearance.source == Source::Prose && self.prose_keys.contains(key);
        is_known && self.has_room_for(appearance, LONGEST_ABSENCE)
    }

    /// Whether its name is another form of his: his surname or, at his team, his name in another order. So is a longer
    /// one from prose, if he has only a surname and no other forename has been put before it.
    fn may_go_by(&self, key: &str, appearance: &Appearance) -> bool {
        let is_his_team = || match appearance.team {
            Some(team) => self.teams.contains(&team),
            None => appearance
                .teams
                .iter()
                .any(|team| self.teams.contains(team)),
        };
        let is_longer = || {
            let lengthens = |longer: &str| ends_with(longer, self.key());
            appearance.source == Source::Prose
                && self.is_bare
                && lengthens(key)
                && !self.prose_keys.iter().any(|other| lengthens(other))
        };
        let fits = match appearance.is_bare {
            true => self.keys.iter().any(|known| ends_with(known, key)),
            false => is_his_team() && (is_longer() || self.unordered == unordered_key(key)),
        };
        fits && self.has_room_for(appearance, SLACK)
    }

    /// A guess gives a man a team only if it is borne out, as by a run of reports after a transfer.
    fn was_lately_at(&self, team: Option<u64>) -> bool {
        let latest = self.appearances.last_chunk::<RUN_AT_A_TEAM>();
        latest.is_some_and(|latest| latest.iter().all(|seen| seen.team == team))
    }

    /// Whether one man can have had both careers: they never met, and were never at two teams on one day.
    fn can_be(&self, other: &Career) -> bool {
        let is_elsewhere =
            |(day, team): (&Date, &u64)| self.days.get(day).is_some_and(|own| own != team);
        self.is_within(other.years, LONGEST_ABSENCE)
            && self.matches.is_disjoint(&other.matches)
            && !other.days.iter().any(is_elsewhere)
    }

    /// Two careers that share a name have one of these in common.
    fn name_hashes(&self) -> impl Iterator<Item = u64> {
        let others = self.keys[1..].iter().map(|key| unordered_key(key));
        [self.unordered].into_iter().chain(others)
    }

    /// Under one name anywhere. At one team, also under two that a match's reports both call him, or under one in two
    /// word orders. That takes a date, since Lee Martin and Martin Lee may both have played there in their times.
    fn shares_name(&self, other: &Career) -> bool {
        let is_also_called = || {
            self.keys.iter().any(|key| other.keys.contains(key))
                && surname(self.key()) == surname(other.key())
        };
        let is_reordered = || {
            self.unordered == other.unordered
                && self.years.or(other.years).is_some()
                && self.is_within(other.years, SLACK)
        };
        self.key() == other.key()
            || (is_reordered() || is_also_called()) && !self.teams.is_disjoint(&other.teams)
    }
}

pub(super) fn surname(key: &str) -> &str {
    key.rsplit(' ').next().unwrap_or_default()
}

/// Whether a key is a longer name that ends with these words.
fn ends_with(key: &str, words: &str) -> bool {
    key.strip_suffix(words)
        .is_some_and(|rest| rest.ends_with(' '))
}

/// Leaves out the names that can only come out as they went in, each as one person. With a common surname, most do.
pub(super) fn in_question(mut all: ByName) -> ByName {
    let each = || all.values().flatten();
    // These may be of anyone, at any team.
    if each().any(|own| {
        own.source == Source::Prose
            || own.team.is_none()
            || own.is_bare && !own.other_names.is_empty()
    }) {
        return all;
    }
    let of_surnames: FxHashSet<_> = each()
        .filter(|own| own.is_bare)
        .map(|own| own.team)
        .collect();
    let also_called: BTreeSet<String> = each()
        .flat_map(|own| &own.other_names)
        .map(|name| person_key(name))
        .collect();
    let orders: Vec<u64> = all.keys().map(|key| unordered_key(key)).collect();
    all.retain(|key, appearances| {
        let matches: FxHashSet<u64> = appearances.iter().map(|own| own.order.1).collect();
        let is_open = |own: &Appearance| {
            own.date.is_some() || !own.other_names.is_empty() || of_surnames.contains(&own.team)
        };
        let order = unordered_key(key);
        matches.len() < appearances.len()
            || appearances.iter().any(is_open)
            || also_called.contains(key)
            || orders.iter().filter(|&&other| other == order).count() > 1
    });
    all
}

/// Those that a list or commentary names, and those that only prose does.
pub(super) fn split_by_source(all: ByName) -> (ByName, ByName) {
    let (mut listed, mut in_prose) = (ByName::new(), ByName::new());
    for (key, mut list) in all {
        let prose: Vec<_> = list
            .extract_if(.., |own| own.source == Source::Prose)
            .collect();
        in_prose.extend((!prose.is_empty()).then(|| (key.clone(), prose)));
        listed.extend((!list.is_empty()).then_some((key, list)));
    }
    (listed, in_prose)
}

/// The people whom data, commentary and line-ups name.
pub(super) fn of_lists(mut listed: ByName) -> Vec<Career> {
    lengthen_surnames(&mut listed);
    let (mut spells, mut unsure) = (Vec::new(), Vec::new());
    for (key, mut sure) in by_team(listed) {
        let rest: Vec<_> = sure
            .extract_if(.., |own| own.is_bare || own.team.is_none())
            .collect();
        spells.extend(spells_at_team(&key, sure));
        unsure.extend((!rest.is_empty()).then_some((key, rest)));
    }
    let mut careers = join_spells(spells);
    // Full names go first, since they may begin the careers that bare surnames then join.
    unsure.sort_by_key(|(_, all)| (all[0].is_bare, all[0].team.is_none(), Reverse(all.len())));
    for (key, appearances) in unsure {
        attach(&key, appearances, &mut careers);
    }
    identify(&mut careers, 0);
    careers
}

/// Fits prose's people to the careers that there are, or gives them their own.
pub(super) fn add_prose<'a>(in_prose: ByName<'a>, careers: &mut Vec<Career<'a>>) {
    let is_usual = |(key, all): (&String, &Vec<_>)| (all.len() >= SEVERAL).then(|| key.clone());
    let usual: BTreeSet<String> = in_prose.iter().filter_map(is_usual).collect();
    let mut groups = by_team(in_prose);
    // A career is called by the name that begins it, so one that several matches agree on goes first, even if it is bare.
    groups.sort_by_key(|(key, all)| {
        let (first, count) = (&all[0], all.len());
        let is_agreed = match first.is_bare {
            true => count >= SEVERAL && first.team.is_some(),
            false => usual.contains(key),
        };
        (
            !is_agreed,
            first.is_bare,
            first.team.is_none(),
            Reverse(count),
        )
    });
    let known = careers.len();
    for (key, appearances) in groups {
        attach(&key, appearances, careers);
    }
    identify(careers, known);
}

/// Each name's appearances at each team, oldest first.
fn by_team(names: ByName) -> Vec<(String, Vec<Appearance>)> {
    let mut groups = Vec::new();
    for (key, mut appearances) in names {
        appearances.sort_by_cached_key(|own| (own.team, own.order, own.number));
        let at_teams = appearances.chunk_by(|a, b| a.team == b.team);
        groups.extend(at_teams.map(|at_team| (key.clone(), at_team.to_vec())));
    }
    groups
}

/// Gives a line-up's bare surname the longer name that its match's prose has for it, where that is borne out: by a list,
/// or by several matches at a team whose lists have no fuller name.
fn lengthen_surnames(listed: &mut ByName) {
    let is_open = |own: &Appearance| {
        own.is_bare && own.source == Source::Lineup && !own.other_names.is_empty()
    };
    let mut votes: BTreeMap<(Option<u64>, String), (usize, &str)> = BTreeMap::new();
    let mut open = Vec::new();
    for (key, appearances) in listed.iter_mut() {
        for appearance in appearances.extract_if(.., |own| is_open(own)) {
            let forms = appearance
                .other_names
                .iter()
                .map(|&name| (person_key(name), name));
            let forms: BTreeMap<_, _> = forms.filter(|(form, _)| ends_with(form, key)).collect();
            for (form, &name) in &forms {
                let (count, spelling) = votes
                    .entry((appearance.team, form.clone()))
                    .or_insert((0, name));
                (*count, *spelling) = (*count + 1, name.max(*spelling));
            }
            open.push((key.clone(), appearance, forms));
        }
    }
    let full = listed.values().flatten().filter(|own| !own.is_bare);
    let teams_with_full: BTreeSet<_> = full.map(|own| own.team).collect();

    let mut decided = Vec::new();
    for (key, mut appearance, forms) in open {
        let borne_out = |form: &String| {
            if let Some(all) = listed.get(form) {
                return Some((form.clone(), all.iter().max_by_key(|own| own.order)?.name));
            }
            // "Josh" and "Joshua" are one man, who takes the commoner.
            let alike = votes.iter().filter(|((team, other), _)| {
                *team == appearance.team
                    && likeness(form, other).is_some_and(|fit| fit <= Likeness::Respelt)
            });
            let ((_, commonest), &(count, name)) = alike.max_by_key(|(_, (count, _))| *count)?;
            (count >= SEVERAL && !teams_with_full.contains(&appearance.team))
                .then(|| (commonest.clone(), name))
        };
        let mut forms: BTreeMap<String, &str> = forms.keys().filter_map(borne_out).collect();
        match forms.pop_first().filter(|_| forms.is_empty()) {
            Some((form, name)) => {
                appearance.other_names.clear();
                (appearance.name, appearance.is_bare, appearance.is_renamed) = (name, false, true);
                decided.push((form, appearance));
            }
            None => decided.push((key, appearance)),
        }
    }
    for (key, appearance) in decided {
        listed.entry(key).or_default().push(appearance);
    }
}

/// One name's appearances at one team, apart where they are of team-mates or of different times.
fn spells_at_team<'a>(key: &str, mut appearances: Vec<Appearance<'a>>) -> Vec<Career<'a>> {
    let has_namesakes = appearances
        .windows(2)
        .any(|pair| pair[0].order == pair[1].order);
    let shirt = |appearance: &Appearance| appearance.number.filter(|_| has_namesakes);
    appearances.sort_by_key(shirt);
    let goes_on = |a: &Appearance, b: &Appearance| {
        let years = a
            .date
            .zip(b.date)
            .map_or(0, |(a, b)| a.year().abs_diff(b.year()));
        shirt(a) == shirt(b) && years <= LONGEST_ABSENCE
    };
    let spells = appearances.chunk_by(goes_on);
    spells
        .map(|spell| Career::new(key, spell.to_vec()))
        .collect()
}

/// Places in a list of careers, by their names, so that each is compared only with those who may be him.
#[derive(Default)]
struct NameIndex(FxHashMap<u64, BTreeSet<usize>>);

impl NameIndex {
    fn add(&mut self, career: &Career, place: usize) {
        for hash in career.name_hashes() {
            self.0.entry(hash).or_default().insert(place);
        }
    }

    /// A place may come more than once.
    fn near(&self, career: &Career) -> impl Iterator<Item = usize> {
        let places = career.name_hashes().filter_map(|hash| self.0.get(&hash));
        places.flatten().copied()
    }
}

/// Joins spells, each of one name at one team, into careers. One that could be either of two people is neither.
fn join_spells(spells: Vec<Career>) -> Vec<Career> {
    let mut index = NameIndex::default();
    for (place, spell) in spells.iter().enumerate() {
        index.add(spell, place);
    }
    let is_rivalled = |spell: &Career| {
        index.near(spell).map(|at| &spells[at]).any(|other| {
            !std::ptr::eq(spell, other) && spell.shares_name(other) && !spell.can_be(other)
        })
    };
    let rivalled: Vec<bool> = spells.iter().map(is_rivalled).collect();
    let mut spells: Vec<_> = spells.into_iter().zip(rivalled).collect();
    spells.sort_by_key(|(spell, is_rivalled)| Reverse((*is_rivalled, spell.appearances.len())));

    let (mut careers, mut index) = (Vec::<Career>::new(), NameIndex::default());
    for (spell, _) in spells {
        let only = {
            let fits = |&at: &usize| careers[at].shares_name(&spell) && careers[at].can_be(&spell);
            let mut fitting = index.near(&spell).filter(fits);
            (fitting.next()).filter(|&first| fitting.all(|other| other == first))
        };
        index.add(&spell, only.unwrap_or(careers.len()));
        match only.map(|at| &mut careers[at]) {
            Some(career) => {
                let more = spell.keys.into_iter().filter(|key| *key != career.keys[0]);
                career.keys.append(&mut more.collect());
                spell
                    .appearances
                    .into_iter()
                    .for_each(|appearance| career.add(appearance));
            }
            None => careers.push(spell),
        }
    }
    careers
}

/// Gives each appearance with a bare surname or an unsure team to the one career that it fits, or else to one of its own.
fn attach<'a>(key: &str, appearances: Vec<Appearance<'a>>, careers: &mut Vec<Career<'a>>) {
    // The career that these appearances began, for want of another.
    let mut own: Option<usize> = None;
    for appearance in appearances {
        let possible = possible(key, &appearance, careers);
        let mut choices = likeliest(&appearance, &possible, careers);
        if choices.len() > 1 {
            choices.retain(|&at| Some(at) != own);
        }
        let chosen = match (&choices[..], own.filter(|own| possible.contains(own))) {
            (&[only], _) | (_, Some(only)) => &mut careers[only],
            _ => {
                own = Some(careers.len());
                careers.push(Career::new(key, vec![appearance]));
                continue;
            }
        };
        if appearance.source == Source::Prose && !appearance.is_bare {
            chosen.prose_keys.insert(key.into());
        }
        match choices.len() == 1 && chosen.was_lately_at(appearance.team) {
            true => chosen.add(appearance),
            false => chosen.add_without_team(appearance),
        }
    }
}

/// The careers that an appearance can be of. A full name is taken for another form only if nobody goes by it.
fn possible(key: &str, appearance: &Appearance, careers: &[Career]) -> Vec<usize> {
    let is_known =
        !appearance.is_bare && careers.iter().any(|career| career.goes_by(key, appearance));
    let fits = |career: &Career| {
        career.goes_by(key, appearance) || !is_known && career.may_go_by(key, appearance)
    };
    (0..careers.len())
        .filter(|&at| fits(&careers[at]))
        .collect()
}

/// Of the `possible` careers: those at the appearance's team; else, if that is unsure, those at either team of its match;
/// else all of them, unless it is a bare surname at a team where none of them played.
fn likeliest(appearance: &Appearance, possible: &[usize], careers: &[Career]) -> Vec<usize> {
    let at_one_of = |teams: &[u64]| -> Vec<usize> {
        let has_one = |&at: &usize| teams.iter().any(|team| careers[at].teams.contains(team));
        possible.iter().copied().filter(has_one).collect()
    };
    let mut choices = at_one_of(appearance.team.as_slice());
    if choices.is_empty() && (appearance.source == Source::Prose || appearance.team.is_none()) {
        choices = at_one_of(&appearance.teams);
    }
    if choices.is_empty() && (!appearance.is_bare || appearance.team.is_none()) {
        choices = possible.to_vec();
    }
    choices
}

/// Gives each career after the `known` ones its latest spelling, and its first name's hash unless a namesake has that.
fn identify(careers: &mut [Career], known: usize) {
    let mut taken: FxHashSet<u64> = careers[..known]
        .iter()
        .map(|career| career.person)
        .collect();
    // Each namesake goes on from where the last one stopped.
    let mut steps: FxHashMap<u64, std::ops::RangeFrom<u64>> = FxHashMap::default();
    for career in &mut careers[known..] {
        let first = &career.appearances[0];
        let steps = steps.entry(first.identity).or_insert(0..);
        let mut free = steps.map(|step| first.identity.wrapping_add(step));
        career.person = free
            .find(|&key| taken.insert(key))
            .unwrap_or(first.identity);
        let alike = career
            .appearances
            .iter()
            .filter(|own| (own.identity, own.is_renamed) == (first.identity, first.is_renamed));
        career.name = alike.max_by_key(|own| own.order).unwrap_or(first).name;
    }
}
