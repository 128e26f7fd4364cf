//! Who a name means. People are told apart when asked about, so that a new report never rewrites other matches.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use super::row::{Row, Value, match_order};
use super::sieve::Truth;
use super::tally::{Group, LONGEST_ABSENCE};
use super::{Candidate, Engine, wording};
use crate::index::Class;
use crate::model::{Keyword, Side};
use crate::names::{fold, teams};
use crate::query::{Field, Filter, Level, Lexicon, Query, Show, Span, Subject};

#[derive(Clone, Default)]
pub(super) struct Person {
    pub name: String,
    pub teams: BTreeSet<String>,
    pub years: BTreeSet<i64>,
    played: bool,
    matches: BTreeSet<(u16, u32)>,
    /// Holds a bare surname as well as the full name.
    has_short_form: bool,
}

impl Person {
    fn can_be(&self, other: &Person) -> bool {
        let apart = self
            .span_of_years()
            .zip(other.span_of_years())
            .is_some_and(|(a, b)| (a[0] - b[1]).max(b[0] - a[1]) > LONGEST_ABSENCE);
        !apart && self.matches.is_disjoint(&other.matches)
    }

    fn absorb(&mut self, mut other: Person) {
        self.teams.append(&mut other.teams);
        self.years.append(&mut other.years);
        self.matches.append(&mut other.matches);
        self.played |= other.played;
    }

    pub fn span_of_years(&self) -> Option<[i64; 2]> {
        Some([*self.years.first()?, *self.years.last()?])
    }
}

pub(super) enum Unsettled {
    Nobody(String),
    Several(String, Vec<Candidate>),
}

impl Engine<'_> {
    /// The people behind some appearances.
    pub(super) fn people(&self, rows: &[Row]) -> Vec<Person> {
        // First each spell: one name at one team, spelt as in its latest match.
        let mut spells: BTreeMap<(u64, u64), (Group, Person)> = BTreeMap::new();
        let namesakes = self.namesakes(rows, Field::Player);
        for &row in rows {
            let segment = self.segment(row);
            let key = (
                self.in_era(segment.facts(row.doc), row, &namesakes),
                self.key(row, Field::Team).unwrap_or_default(),
            );
            let (latest, spell) = spells.entry(key).or_insert_with(|| {
                (
                    Group {
                        key: 0,
                        value: 0,
                        row,
                        through: Field::Player,
                    },
                    Person::default(),
                )
            });
            if match_order(segment, row.head)
                > match_order(self.segment(latest.row), latest.row.head)
            {
                latest.row = row;
            }
            spell
                .years
                .extend(self.key(row, Field::Year).map(|year| year as i64));
            spell.played |= row.value(segment, Field::Played) != Value::Is(0);
            spell.matches.insert(row.block());
        }
        let (groups, mut spells): (Vec<Group>, Vec<Person>) = spells.into_values().unzip();
        let teams = self.labels(
            Field::Team,
            &groups
                .iter()
                .map(|&group| Group {
                    through: Field::Team,
                    ..group
                })
                .collect::<Vec<_>>(),
        );
        for ((spell, name), team) in spells
            .iter_mut()
            .zip(self.labels(Field::Player, &groups))
            .zip(teams)
        {
            spell.name = name;
            spell
                .teams
                .extend(Some(team).filter(|team| !team.is_empty()));
        }
        let (full, short): (Vec<_>, Vec<_>) = spells
            .into_iter()
            .map(|spell| (fold(&spell.name), spell))
            .partition(|(name, _)| name.contains(' '));
        let mut people: Vec<(String, Person)> = Vec::new();
        for (name, spell) in full {
            // Spells of one name are neighbours, since they share a hash.
            match people
                .iter_mut()
                .rev()
                .take_while(|(known, _)| *known == name)
                .find(|(_, person)| person.can_be(&spell))
            {
                Some((_, person)) => person.absorb(spell),
                None => people.push((name, spell)),
            }
        }
        let (with_team, without): (Vec<_>, Vec<_>) = short
            .into_iter()
            .partition(|(_, spell)| !spell.teams.is_empty());
        for (name, spell) in with_team.into_iter().chain(without) {
            let same_years = |person: &Person| {
                person
                    .span_of_years()
                    .zip(spell.span_of_years())
                    .is_none_or(|(a, b)| a[0] <= b[1] + 2 && b[0] <= a[1] + 2)
            };
            let mut bearers = people.iter_mut().filter(|(known, person)| {
                known.rsplit(' ').next() == Some(&name)
                    && spell.teams.is_subset(&person.teams)
                    && person.can_be(&spell)
                    && same_years(person)
            });
            if let (Some((_, person)), None) = (bearers.next(), bearers.next()) {
                person.has_short_form = true;
                person.absorb(spell);
            } else {
                people.push((name, spell));
            }
        }
        let mut people: Vec<Person> = people.into_iter().map(|(_, person)| person).collect();
        people.sort_by(|a, b| {
            (b.matches.len(), &a.name, &a.teams).cmp(&(a.matches.len(), &b.name, &b.teams))
        });
        people
    }

    /// Corrects misspelt names, and makes each name of a question about one person or team mean just one.
    pub(super) fn settle_names(
        &self,
        query: &mut Query,
        notes: &mut Vec<String>,
    ) -> Result<(), Unsettled> {
        let inner = query.filter.leaves().into_iter().flat_map(|leaf| {
            if let Filter::Count(condition) = leaf {
                condition.filter.leaves()
            } else {
                vec![leaf]
            }
        });
        let mut leaves: Vec<Filter> = inner
            .filter(|leaf| {
                leaf.field().is_some_and(|field| {
                    field.is_text() && field != Field::Text && !field.is_detail()
                })
            })
            .cloned()
            .collect();
        leaves.dedup();
        let lists_all = matches!(
            query.show,
            Show::Events | Show::Matches | Show::Passages | Show::Values(Field::Player)
        ) && query.pick.is_none()
            && (query.subject, query.show) != (Subject::Players, Show::Matches)
            && (query.show != Show::Values(Field::Player)
                || !query
                    .filter
                    .fields()
                    .iter()
                    .any(|&field| field.is_person() && field != Field::Player));
        for mut leaf in leaves {
            if let Some(respelt) = self.respelt(&leaf, notes)? {
                query.filter = query.filter.replacing(&leaf, &respelt);
                leaf = respelt;
            }
            match leaf.field() {
                Some(field) if field.is_person() => {
                    self.settle_person(query, &leaf, lists_all, notes)?
                }
                Some(field) if field.is_team() && !lists_all => {
                    self.settle_team(query, &leaf, notes)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn respelt(&self, leaf: &Filter, notes: &mut Vec<String>) -> Result<Option<Filter>, Unsettled> {
        let Filter::Named { field, text, exact } = leaf else {
            return Ok(None);
        };
        let is_known = |text: &str| {
            self.docs(*field, text, *exact)
                .iter()
                .any(|docs| !docs.is_empty())
        };
        if is_known(text) {
            return Ok(None);
        }
        let mend = |word: &str| match self.knows(*field, &[word])
            || word.contains(|c: char| c.is_ascii_digit())
        {
            true => word.into(),
            false => self
                .respell(word)
                .into_iter()
                .map(|(_, word)| word)
                .find(|word| self.knows(*field, &[word]))
                .unwrap_or(word.into()),
        };
        let mended = fold(text)
            .split(' ')
            .map(mend)
            .collect::<Vec<String>>()
            .join(" ");
        if !is_known(&mended) {
            let noun = if field.is_person() {
                "player"
            } else if field.is_team() {
                "team"
            } else {
                field.word()
            };
            return Err(Unsettled::Nobody(format!(
                "The archive has no {noun} called \"{text}\"."
            )));
        }
        notes.push(format!("Read \"{text}\" as \"{mended}\"."));
        Ok(Some(Filter::Named {
            field: *field,
            text: mended,
            exact: *exact,
        }))
    }

    fn settle_person(
        &self,
        query: &mut Query,
        leaf: &Filter,
        lists_all: bool,
        notes: &mut Vec<String>,
    ) -> Result<(), Unsettled> {
        let Filter::Named { field, text, exact } = leaf else {
            return Ok(());
        };
        let rest = Filter::and(
            query
                .filter
                .parts()
                .iter()
                .filter(|part| part.level() < Level::Player)
                .cloned(),
        );
        let (test, docs) = (self.compile(&rest, false), self.docs(*field, text, *exact));
        let in_scope = |row: &Row| {
            let fits = |side| {
                self.test(
                    &test,
                    Row::of_side(row.segment, row.head, side),
                    &Cell::new(None),
                ) != Truth::No
            };
            Side::BOTH.into_iter().any(|side| {
                (*field == Field::Other || row.side.is_none_or(|own| own == side)) && fits(side)
            })
        };
        let mut people = self.people(&self.player_rows(&docs).filter(in_scope).collect::<Vec<_>>());
        let fitted = people.len();
        if people.iter().any(|person| person.played) {
            people.retain(|person| person.played);
        }
        if lists_all {
            let names: Vec<&str> = people.iter().map(|person| person.name.as_str()).collect();
            notes.extend((names.len() > 1).then(|| {
                format!(
                    "\"{text}\" fits {} players: {}.",
                    names.len(),
                    wording::some_of(&names)
                )
            }));
            return Ok(());
        }
        let alone = |person: &Person| {
            if person.has_short_form {
                leaf.clone()
            } else {
                Filter::exactly(*field, &person.name)
            }
        };
        match &people[..] {
            [] => {}
            [person] => {
                if fitted > 1 {
                    notes.push(format!(
                        "Took \"{text}\" as {}, the only one of that name who played.",
                        person.name
                    ));
                }
                if person.teams.len() > 1 {
                    notes.push(format!(
                        "{} is taken as one person at {}.",
                        person.name,
                        wording::list(&person.teams.iter().collect::<Vec<_>>())
                    ));
                }
                query.filter = query.filter.replacing(leaf, &alone(person));
            }
            _ => {
                let candidate = |person: &Person| {
                    let needs_team = person.has_short_form
                        || people
                            .iter()
                            .filter(|other| fold(&other.name) == fold(&person.name))
                            .count()
                            > 1;
                    let teams = Filter::or(
                        person
                            .teams
                            .iter()
                            .map(|team| Filter::exactly(Field::Team, team)),
                    );
                    let narrowed = if needs_team && !person.teams.is_empty() {
                        Filter::and([alone(person), teams])
                    } else {
                        alone(person)
                    };
                    let shares_team = people
                        .iter()
                        .filter(|other| {
                            other.name == person.name && !other.teams.is_disjoint(&person.teams)
                        })
                        .count()
                        > 1;
                    let era = person
                        .span_of_years()
                        .filter(|_| shares_team)
                        .map(|[low, high]| Filter::Among(Field::Year, vec![Span { low, high }]));
                    let narrowed = Filter::and([narrowed].into_iter().chain(era));
                    Candidate {
                        name: person.name.clone(),
                        teams: person.teams.iter().cloned().collect(),
                        years: person.years.iter().copied().collect(),
                        query: Query {
                            filter: query.filter.replacing(leaf, &narrowed),
                            ..query.clone()
                        }
                        .to_string(),
                    }
                };
                return Err(Unsettled::Several(
                    format!("\"{text}\" fits {} players.", people.len()),
                    people.iter().map(candidate).collect(),
                ));
            }
        }
        Ok(())
    }

    fn settle_team(
        &self,
        query: &Query,
        leaf: &Filter,
        notes: &mut Vec<String>,
    ) -> Result<(), Unsettled> {
        let Filter::Named {
            field,
            text,
            exact: false,
        } = leaf
        else {
            return Ok(());
        };
        if self.is_team(text) {
            // Germany and West Germany, Ireland and Northern Ireland.
            let (key, ending) = (teams::key(text), format!(" {}", fold(text)));
            let words: Vec<&str> = ending.split_whitespace().collect();
            let named = self.snapshot.segments.iter().flat_map(|segment| {
                segment
                    .with_words(Class::Team, &words)
                    .filter_map(|doc| segment.name(Class::Team, doc))
            });
            let mut kin: Vec<&str> = BTreeSet::from_iter(named).into_iter().collect();
            kin.retain(|name| fold(name).ends_with(&ending) && teams::key(name) != key);
            notes.extend(
                (!kin.is_empty())
                    .then(|| format!("{text} does not include {}.", wording::some_of(&kin))),
            );
            return Ok(());
        }
        let others = query.filter.parts().iter().filter(|part| {
            part.level() < Level::Player
                && !part.leaves().contains(&leaf)
                && !matches!(part, Filter::Count(_))
        });
        let rows = self
            .select(
                Subject::Matches,
                &Filter::and(others.cloned().chain([leaf.clone()])),
                false,
            )
            .rows;
        let mut names = self.labels(*field, &self.groups(&rows, *field));
        names.sort();
        names.dedup();
        let candidate = |name: &String| Candidate {
            name: name.clone(),
            teams: vec![name.clone()],
            years: self
                .values(Field::Year, &Filter::exactly(Field::Team, name))
                .iter()
                .filter_map(|year| year.parse().ok())
                .collect(),
            query: Query {
                filter: query.filter.replacing(leaf, &Filter::exactly(*field, name)),
                ..query.clone()
            }
            .to_string(),
        };
        if names.len() > 1 {
            Err(Unsettled::Several(
                format!("\"{text}\" fits {} teams.", names.len()),
                names.iter().map(candidate).collect(),
            ))
        } else {
            Ok(())
        }
    }
}
