//! Whom a name means, among the people that the engine tells apart.

use crate::engine::Matching;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use pressbox_core::model::Side;
use pressbox_core::names::{is_single_name, person_key};
use pressbox_core::plan::{Field, Filter, Output, Plan, Rows, Span, Subject};
use rustc_hash::FxHashMap;

use super::names::{Mention, Resolution, Unresolved, lists_all};
use super::{Candidate, Note, wording};
use crate::engine::{Engine, Row, Truth, Value};

/// A man is plainly the one meant if he is in this many matches, and in this many times as many as any other.
const PLAIN_MATCHES: usize = 10;
const PLAIN_LEAD: usize = 5;

#[derive(Clone, Default)]
pub(super) struct Person {
    pub key: u64,
    pub name: String,
    pub teams: BTreeSet<String>,
    pub years: BTreeSet<i64>,
    numbers: BTreeSet<i64>,
    /// In how many matches he may have played.
    matches: usize,
    /// Prose names him, and he is in no list and no event: a manager, perhaps, or two names run together.
    is_only_named: bool,
}

impl Person {
    fn span_of_years(&self) -> Option<Span> {
        Some(Span {
            low: *self.years.first()?,
            high: *self.years.last()?,
        })
    }

    /// The filter that picks him out from those of `all` who have his name.
    fn filter(&self, field: Field, subject: Subject, all: &Bearers) -> Filter {
        let own_name = person_key(&self.name);
        let is_rival = |other: &&Person| {
            other.key != self.key
                && (other.name == self.name || person_key(&other.name) == own_name)
        };
        let mut everywhere = all.people.iter().filter(is_rival);
        let mut parts = Vec::new();
        let mut rivals: Vec<&Person> = if self.teams.is_empty() {
            everywhere.collect()
        } else {
            let teams = self.teams.iter();
            let filters = teams.clone().map(|team| Filter::exactly(Field::Team, team));
            parts.extend(everywhere.next().map(|_| Filter::or(filters)));
            teams
                .flat_map(|team| all.at(team))
                .filter(is_rival)
                .collect()
        };
        if let Some(own) = self.span_of_years() {
            let before = rivals.len();
            rivals.retain(|other| {
                other
                    .span_of_years()
                    .is_none_or(|theirs| theirs.low <= own.high && own.low <= theirs.high)
            });
            parts.extend((rivals.len() < before).then(|| Filter::Among(Field::Year, vec![own])));
        }
        let is_by_shirt = !rivals.is_empty() && !self.numbers.is_empty();
        if is_by_shirt {
            parts.push(Filter::Among(
                Field::Number,
                self.numbers
                    .iter()
                    .map(|&number| Span::only(number))
                    .collect(),
            ));
        }

        // A row's team and shirt are its own player's, so anyone else is found through the squads.
        let is_own = field != Field::Other
            && subject != Subject::Goals
            && (field == Field::Player || !is_by_shirt);
        if is_own || parts.is_empty() {
            return Filter::and(
                [Filter::exactly(field, &self.name)]
                    .into_iter()
                    .chain(parts),
            );
        }
        let squad = Rows::new(
            Subject::Players,
            Filter::and(
                [Filter::exactly(Field::Player, &self.name)]
                    .into_iter()
                    .chain(parts),
            ),
        );
        Filter::In(
            field,
            Box::new(Plan::new(squad, Output::Values(Field::Player))),
        )
    }
}

/// The people whom one name fits.
struct Bearers {
    people: Vec<Person>,
    by_key: FxHashMap<u64, usize>,
    by_team: FxHashMap<String, Vec<usize>>,
}

impl Bearers {
    fn new(people: Vec<Person>) -> Bearers {
        let mut by_team: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (place, person) in people.iter().enumerate() {
            for team in &person.teams {
                by_team.entry(team.clone()).or_default().push(place);
            }
        }
        Bearers {
            by_key: people.iter().map(|person| person.key).zip(0..).collect(),
            by_team,
            people,
        }
    }

    fn at(&self, team: &str) -> impl Iterator<Item = &Person> {
        let places = self.by_team.get(team).into_iter().flatten();
        places.map(|&place| &self.people[place])
    }
}

/// The people who share a name, and the filter for each, found once however many lines name them.
#[derive(Default)]
pub(super) struct Namesakes {
    by_name: FxHashMap<String, Bearers>,
    filters: FxHashMap<(u64, String, Field, Subject), Filter>,
}

impl Namesakes {
    /// The filter that picks out the person in a row's field, and none of his namesakes.
    pub(super) fn filter(&mut self, engine: &Engine, row: Row, field: Field) -> Filter {
        let name = engine.label(row, field);
        let is_shared = |&key: &u64| engine.has_namesake(key) || is_single_name(&name);
        let Some(key) = engine.key(row, field).ok().filter(is_shared) else {
            return Filter::exactly(field, name);
        };
        let filter = self.filters.entry((key, name, field, row.subject));
        let filter = filter.or_insert_with_key(|(_, name, ..)| {
            let all = self.by_name.entry(name.clone()).or_insert_with(|| {
                let docs = engine.docs(field, name, Matching::Whole);
                Bearers::new(engine.people(&engine.player_rows(&docs).collect::<Vec<_>>()))
            });
            let own = all.by_key.get(&key).map(|&place| &all.people[place]);
            own.map_or(Filter::exactly(field, name), |person| {
                person.filter(field, row.subject, all)
            })
        });
        filter.clone()
    }
}

/// Of those whom a name fits, the ones who may have played, else those on a bench, else those who are only named.
fn likeliest_meant(all: &[Person]) -> Vec<&Person> {
    let remoteness = |person: &Person| (person.is_only_named, person.matches == 0);
    let nearest = all.iter().map(remoteness).min();
    all.iter()
        .filter(|person| Some(remoteness(person)) == nearest)
        .collect()
}

impl Engine<'_> {
    /// The people behind some appearances, the most seen first.
    pub(super) fn people(&self, rows: &[Row]) -> Vec<Person> {
        let mut careers: BTreeMap<u64, Vec<Row>> = BTreeMap::new();
        rows.iter().for_each(|&row| {
            careers
                .entry(self.person(row.segment, row.doc))
                .or_default()
                .push(row)
        });
        let mut people: Vec<Person> = careers
            .into_iter()
            .map(|(key, rows)| self.described_by(key, &rows))
            .collect();
        people.sort_by_cached_key(|person| {
            (
                Reverse(person.matches),
                person.name.clone(),
                person.teams.clone(),
                person.numbers.clone(),
            )
        });
        people
    }

    /// What tells a person from his namesakes, from the rows of his appearances.
    fn described_by(&self, key: u64, rows: &[Row]) -> Person {
        let order = |row: &&Row| self.segment(**row).match_order(row.parent);
        let mut spells: BTreeMap<u64, Vec<&Row>> = BTreeMap::new();
        for row in rows {
            self.key(*row, Field::Team)
                .into_iter()
                .for_each(|team| spells.entry(team).or_default().push(row));
        }

        // Prose's guess at his side counts only where nothing better is known, and much of it agrees.
        let is_listed = |row: &&Row| !self.segment(**row).player_facts(row.doc).is_from_prose();
        let is_ever_listed = spells.values().flatten().any(is_listed);
        let sided = spells.values().map(Vec::len).sum::<usize>();
        spells.retain(|_, rows| {
            if is_ever_listed {
                rows.iter().any(is_listed)
            } else {
                rows.len() * 4 > sided
            }
        });
        let latest = spells
            .into_values()
            .filter_map(|rows| rows.into_iter().max_by_key(order));
        let numbers = |field| {
            rows.iter()
                .filter_map(|&row| self.number_of(row, field))
                .collect()
        };
        Person {
            key,
            name: rows
                .iter()
                .max_by_key(order)
                .map(|&row| self.label(row, Field::Player))
                .unwrap_or_default(),
            teams: latest.map(|&row| self.label(row, Field::Team)).collect(),
            years: numbers(Field::Year),
            numbers: numbers(Field::Number),
            is_only_named: rows
                .iter()
                .all(|&row| self.segment(row).player_facts(row.doc).is_only_named()),
            matches: rows
                .iter()
                .filter(|&&row| self.value(row, Field::Played) != Value::Is(0))
                .count(),
        }
    }

    /// Everyone whom a name fits, in the matches and the shirts that the rest of its query allows.
    fn people_meant(&self, mention: &Mention) -> Vec<Person> {
        let Filter::Named { field, text, exact } = &mention.name else {
            return Vec::new();
        };
        let predicate = self.compile_scope(&mention.setting);
        let docs = self.docs(*field, text, (*exact).into());
        let shirts = mention
            .shirts
            .as_deref()
            .filter(|_| *field == Field::Player);
        let in_scope = |row: &Row| {
            let fits = |side| {
                self.evaluate(&predicate, Row::of_side(row.block(), side), &mut None) != Truth::No
            };
            let is_own = |side| *field == Field::Other || row.side.is_none_or(|own| own == side);
            let wears = |shirts: &[Span]| {
                self.number_of(*row, Field::Number)
                    .is_none_or(|own| shirts.iter().any(|span| span.holds(own)))
            };
            Side::BOTH
                .into_iter()
                .any(|side| is_own(side) && fits(side))
                && shirts.is_none_or(wears)
        };
        self.people(&self.player_rows(&docs).filter(in_scope).collect::<Vec<_>>())
    }

    /// Everyone with a person's name, where he was asked for by a longer one that they do not have.
    fn namesakes_not_asked_for(&self, person: &Person, mention: &Mention) -> Option<Vec<Person>> {
        let Filter::Named { field, text, .. } = &mention.name else {
            return None;
        };
        (is_single_name(&person.name) && !is_single_name(text)).then(|| {
            self.people_meant(&Mention {
                name: Filter::exactly(*field, &person.name),
                setting: mention.setting.clone(),
                shirts: mention.shirts.clone(),
            })
        })
    }

    /// Narrows a name in the plan to the one person whom it means, or offers those whom it might.
    pub(super) fn resolve_person(
        &self,
        plan: &mut Plan,
        mention: &Mention,
        resolution: &mut Resolution,
    ) -> Result<(), Unresolved> {
        let leaf @ Filter::Named { field, text, .. } = &mention.name else {
            return Ok(());
        };
        let all = Bearers::new(self.people_meant(mention));
        let people = likeliest_meant(&all.people);
        let names: Vec<&str> = people.iter().map(|person| person.name.as_str()).collect();
        let (typed, count) = (text.clone(), people.len());
        if lists_all(plan, leaf) {
            let names = wording::some_of(&names);
            resolution
                .notes
                .extend((count > 1).then_some(Note::Namesakes {
                    typed,
                    count,
                    names,
                }));
            return Ok(());
        }
        let about = |person: &Person| {
            let rivals = self
                .namesakes_not_asked_for(person, mention)
                .map(Bearers::new);
            let rivals = rivals.as_ref().unwrap_or(&all);
            plan.replacing(leaf, &person.filter(*field, plan.rows.subject, rivals))
        };
        let candidate = |person: &&Person| Candidate {
            name: person.name.clone(),
            teams: person.teams.iter().cloned().collect(),
            years: person.years.iter().copied().collect(),
            query: about(person).to_string(),
        };
        let person = match people[..] {
            [] => return Ok(()),
            [only] => {
                let name = only.name.clone();
                let has_rival = all
                    .people
                    .iter()
                    .filter(|other| !other.is_only_named)
                    .count()
                    > 1;
                resolution
                    .notes
                    .extend(has_rival.then_some(Note::OnlyOneWhoPlayed { typed, name }));
                only
            }
            [first, second, ..]
                if first.matches >= PLAIN_MATCHES.max(second.matches * PLAIN_LEAD) =>
            {
                resolution.notes.push(Note::BestKnown {
                    typed,
                    name: first.name.clone(),
                    matches: first.matches,
                    others: wording::some_of(&names[1..]),
                });
                resolution
                    .others
                    .extend(people[1..].iter().take(20).map(candidate));
                first
            }
            _ => {
                let text = format!("\"{text}\" fits {count} players.");
                return Err(Unresolved::Several(
                    text,
                    people.iter().map(candidate).collect(),
                ));
            }
        };
        if person.teams.len() > 1 {
            let teams = wording::list(&person.teams.iter().collect::<Vec<_>>());
            resolution.notes.push(Note::OneCareer {
                name: person.name.clone(),
                teams,
            });
        }
        *plan = about(person);
        Ok(())
    }
}
