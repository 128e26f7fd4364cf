//! Who a name means. People are told apart when asked about, so that a new report never rewrites other matches.

use std::collections::{BTreeMap, BTreeSet};

use super::{Candidate, wording};
use crate::engine::{Engine, LONGEST_ABSENCE, Row, Truth, Value};
use crate::index::Class;
use crate::model::Side;
use crate::names::{fold, teams};
use crate::plan::{Comparison, Field, Filter, Level, Operand, Output, Plan, Span, Versus};
use crate::query::Lexicon;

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

/// A name in a plan, and the conditions around it that can tell namesakes apart.
struct Mention {
    name: Filter,
    setting: Filter,
}

/// Each name once. One in a query of its own has that query's conditions, and not the outer ones.
fn mentions(plan: &Plan) -> Vec<Mention> {
    fn operand(comparison: &Comparison) -> Option<&Plan> {
        if let Operand::Query(plan) = &comparison.against {
            Some(plan)
        } else {
            None
        }
    }
    let mut plans = Vec::new();
    plan.clone().each_filter(&mut |filter| {
        plans.extend(filter.leaves().into_iter().filter_map(|leaf| match leaf {
            Filter::In(_, plan) => Some(Plan::clone(plan)),
            Filter::Figure(_, comparison) => operand(comparison).cloned(),
            _ => None,
        }));
    });
    plans.extend(match &plan.versus {
        Some(Versus::Minus(other)) => Some(Plan::clone(other)),
        Some(Versus::Is(comparison)) => operand(comparison).cloned(),
        None => None,
    });

    let mut mentions: Vec<Mention> = Vec::new();
    for mut plan in plans.into_iter().chain([plan.clone()]) {
        let is_setting = |part: &&Filter| part.level() < Level::Player && !part.has_subquery();
        let setting = Filter::and(plan.rows.conditions().filter(is_setting).cloned());
        plan.each_filter(&mut |filter| {
            for leaf in filter.leaves() {
                let is_name = matches!(leaf, Filter::Named { field, .. } if *field != Field::Text && !field.is_detail());
                if is_name && mentions.iter().all(|known| known.name != *leaf) {
                    mentions.push(Mention { name: leaf.clone(), setting: setting.clone() });
                }
            }
        });
    }
    mentions
}

/// Whether the answer is a plain list, in which namesakes stand apart by themselves.
fn lists_all(plan: &Plan, name: &Filter) -> bool {
    let rows = &plan.rows;
    let names_other = || {
        rows.filter
            .fields()
            .iter()
            .any(|&field| field.is_person() && field != Field::Player)
    };
    let is_list = match plan.output {
        Output::Events | Output::Passages(_) => true,
        Output::Matches => rows.subject.level() != Level::Player,
        Output::Values(Field::Player) => !names_other(),
        _ => false,
    };
    is_list && rows.window.is_none() && rows.filter.leaves().contains(&name)
}

impl Engine<'_> {
    /// The people behind some appearances.
    pub(super) fn people(&self, rows: &[Row]) -> Vec<Person> {
        // First each spell: one name at one team, spelt as in its latest match.
        let mut spells: BTreeMap<(u64, u64), (Row, Person)> = BTreeMap::new();
        let eras = self.eras(rows, &[Field::Player]);
        let order = |row: Row| self.segment(row).match_order(row.head);
        for &row in rows {
            let person = self.in_era(self.segment(row).identity(row.doc), row, &eras);
            let key = (person, self.key(row, Field::Team).unwrap_or_default());
            let (latest, spell) = spells
                .entry(key)
                .or_insert_with(|| (row, Person::default()));
            if order(row) > order(*latest) {
                *latest = row;
            }
            spell.years.extend(self.number_of(row, Field::Year));
            spell.played |= self.value(row, Field::Played) != Value::Is(0);
            spell.matches.insert(row.block());
        }
        let spells = spells.into_values().map(|(latest, mut spell)| {
            spell.name = self.label(latest, Field::Player);
            spell
                .teams
                .extend(Some(self.label(latest, Field::Team)).filter(|team| !team.is_empty()));
            spell
        });

        let (full, short): (Vec<_>, Vec<_>) = spells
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
        plan: &mut Plan,
        notes: &mut Vec<String>,
    ) -> Result<(), Unsettled> {
        for Mention { name, .. } in mentions(plan) {
            if let Some(respelt) = self.respelt(&name, notes)? {
                *plan = plan.replacing(&name, &respelt);
            }
        }
        for mention in mentions(plan) {
            match mention.name.field() {
                Some(field) if field.is_person() => self.settle_person(plan, &mention, notes)?,
                Some(field) if field.is_team() && !lists_all(plan, &mention.name) => {
                    self.settle_team(plan, &mention, notes)?;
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
        plan: &mut Plan,
        mention: &Mention,
        notes: &mut Vec<String>,
    ) -> Result<(), Unsettled> {
        let leaf @ Filter::Named { field, text, exact } = &mention.name else {
            return Ok(());
        };
        let (test, docs) = (
            self.compile_scope(&mention.setting),
            self.docs(*field, text, *exact),
        );
        let in_scope = |row: &Row| {
            let fits =
                |side| self.test(&test, Row::of_side(row.block(), side), &mut None) != Truth::No;
            let is_own = |side| *field == Field::Other || row.side.is_none_or(|own| own == side);
            Side::BOTH
                .into_iter()
                .any(|side| is_own(side) && fits(side))
        };
        let mut people = self.people(&self.player_rows(&docs).filter(in_scope).collect::<Vec<_>>());
        let fitted = people.len();
        if people.iter().any(|person| person.played) {
            people.retain(|person| person.played);
        }
        if lists_all(plan, leaf) {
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
                *plan = plan.replacing(leaf, &alone(person));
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
                        query: plan.replacing(leaf, &narrowed).to_string(),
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
        plan: &Plan,
        mention: &Mention,
        notes: &mut Vec<String>,
    ) -> Result<(), Unsettled> {
        let leaf @ Filter::Named {
            field,
            text,
            exact: false,
        } = &mention.name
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
        let others = mention
            .setting
            .keeping(|part| !part.leaves().contains(&leaf));
        let mut names = self.values(*field, &Filter::and([others, leaf.clone()]));
        names.dedup();
        let candidate = |name: &String| Candidate {
            name: name.clone(),
            teams: vec![name.clone()],
            years: self
                .values(Field::Year, &Filter::exactly(Field::Team, name))
                .iter()
                .filter_map(|year| year.parse().ok())
                .collect(),
            query: plan
                .replacing(leaf, &Filter::exactly(*field, name))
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
