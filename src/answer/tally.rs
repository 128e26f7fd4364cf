//! Groups rows by a field, and measures each group exactly.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Engine;
use super::row::{Row, Value, class_of, match_key, match_order};
use crate::model::{Category, Keyword};
use crate::names::{fold, hash};
use crate::query::{Field, Filter, Level, Measure};

/// A name that is not seen for longer than this, and then is again, is another person's.
pub(super) const LONGEST_ABSENCE: i64 = 15;

/// Each description of a field with its documents, the commonest first.
pub(super) type Descriptions = Vec<(std::rc::Rc<str>, Vec<u32>)>;

#[derive(Clone, Copy)]
pub(super) struct Group {
    pub key: u64,
    pub value: i64,
    /// A row of the group, and the field through which it belongs: a goal counts for its assister too. A name's row
    /// is of its latest match, so that its spelling does not depend on the order of the index.
    pub row: Row,
    pub through: Field,
}

#[derive(Default)]
pub(super) struct Tally {
    pub groups: Vec<Group>,
    /// Rows that belong to some group, and the reports do not say which.
    pub unplaced: usize,
}

fn mix(a: u64, b: u64) -> u64 {
    (a ^ a >> 29)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .wrapping_add(b)
}

pub(super) fn sources(field: &Field) -> &[Field] {
    if *field == Field::Involved {
        &[Field::Player, Field::Assist]
    } else {
        std::slice::from_ref(field)
    }
}

impl Engine<'_> {
    /// A number that is equal for equal values of a field, in every segment.
    pub(super) fn key(&self, row: Row, field: Field) -> Result<u64, Value> {
        if field.level() > row.level {
            return Err(Value::Absent);
        }
        let segment = self.segment(row);
        if !field.is_text() {
            return match row.value(segment, field) {
                Value::Is(value) => Ok(value as u64),
                Value::Between(..) => Err(Value::Unknown),
                none => Err(none),
            };
        }
        let holder = row.holder(segment, field)?;
        match field {
            Field::Match => Ok(match_key(segment, row.head)),
            Field::Appearance => Ok(u64::from(row.segment) << 32 | u64::from(holder)),
            _ if field.is_person() || field.is_team() => Ok(segment.facts(holder)),
            _ if field.is_detail() => self
                .description(row, field)
                .map(|words| hash(&words))
                .ok_or(Value::Absent),
            _ => {
                let name = segment
                    .name(class_of(field), holder)
                    .ok_or(Value::Unknown)?;
                // Accents stay: Estádio Nacional and Estadio Nacional are two grounds.
                Ok(*self
                    .label_keys
                    .borrow_mut()
                    .entry(name)
                    .or_insert_with(|| hash(&name.to_lowercase())))
            }
        }
    }

    /// Descriptions have no column, but a field has few of them, so each one's documents are searched.
    fn description(&self, row: Row, field: Field) -> Option<std::rc::Rc<str>> {
        let mut all = self.descriptions.borrow_mut();
        let described = all.entry((row.segment, field)).or_insert_with(|| {
            let (segment, class, mut described) =
                (self.segment(row), class_of(field), Descriptions::new());
            segment.each_term(class, "", &mut |term, _| {
                described.push((term.into(), segment.with_words(class, &[term]).collect()))
            });
            described.sort_by_key(|(_, docs)| std::cmp::Reverse(docs.len()));
            described
        });
        described
            .iter()
            .find(|(_, docs)| docs.binary_search(&row.doc).is_ok())
            .map(|(words, _)| words.clone())
    }

    /// A key for several fields together. A person is the same person whichever field names them.
    pub(super) fn joint_key(&self, row: Row, fields: &[Field]) -> Option<u64> {
        // A player in a match is one document, so its place will do.
        if let (&[person, Field::Match], true) = (fields, row.level >= Level::Player)
            && person.is_person()
        {
            return row
                .holder(self.segment(row), person)
                .ok()
                .map(|doc| u64::from(row.segment) << 32 | u64::from(doc));
        }
        let as_seen = |field: Field| {
            if field.is_person() && row.level == Level::Player {
                Field::Player
            } else {
                field
            }
        };
        fields
            .iter()
            .map(|&field| as_seen(field))
            .try_fold(0, |joint, field| {
                Some(mix(joint, self.key(row, field).ok()?))
            })
    }

    pub(super) fn count_by(&self, rows: &[Row], fields: &[Field]) -> FxHashMap<u64, i64> {
        let mut counts = FxHashMap::default();
        let credits: Vec<Vec<Field>> = match fields.contains(&Field::Involved) {
            true => sources(&Field::Involved)
                .iter()
                .map(|&source| {
                    fields
                        .iter()
                        .map(|&field| {
                            if field == Field::Involved {
                                source
                            } else {
                                field
                            }
                        })
                        .collect()
                })
                .collect(),
            false => vec![fields.into()],
        };
        for fields in &credits {
            let mut last = None;
            for &row in rows {
                let Some(key) = self.joint_key(row, fields) else {
                    continue;
                };
                // The two sides of a match are one match.
                if row.level != Level::Side
                    || last.replace((key, row.block())) != Some((key, row.block()))
                {
                    *counts.entry(key).or_default() += 1;
                }
            }
        }
        counts
    }

    /// For each name that several people have borne, the years in which a new one starts.
    pub(super) fn namesakes(&self, rows: &[Row], by: Field) -> FxHashMap<u64, Vec<u64>> {
        let dated = || {
            rows.iter()
                .filter_map(|&row| Some((row, self.key(row, Field::Year).ok()?)))
        };
        let span_of_years = || {
            let years = rows
                .chunk_by(|a, b| a.block() == b.block())
                .filter_map(|run| self.key(run[0], Field::Year).ok());
            let (first, last) = years.fold((u64::MAX, 0), |(first, last), year| {
                (first.min(year), last.max(year))
            });
            last.saturating_sub(first) as i64
        };
        let mut starts: FxHashMap<u64, Vec<u64>> = FxHashMap::default();
        if by.is_person() && span_of_years() > LONGEST_ABSENCE {
            let seen = dated().flat_map(|(row, year)| {
                sources(&by)
                    .iter()
                    .filter_map(move |&through| Some((self.key(row, through).ok()?, year)))
            });
            let mut seen: Vec<(u64, u64)> = seen.collect();
            seen.sort_unstable();
            for pair in seen.windows(2).filter(|pair| {
                pair[0].0 == pair[1].0 && (pair[1].1 - pair[0].1) as i64 > LONGEST_ABSENCE
            }) {
                starts.entry(pair[1].0).or_default().push(pair[1].1);
            }
        }
        starts
    }

    pub(super) fn in_era(&self, key: u64, row: Row, namesakes: &FxHashMap<u64, Vec<u64>>) -> u64 {
        let era = |starts: &Vec<u64>| {
            starts.partition_point(|&start| {
                self.key(row, Field::Year).is_ok_and(|year| start <= year)
            })
        };
        key ^ namesakes.get(&key).map_or(0, era) as u64
    }

    pub(super) fn tally(
        &self,
        rows: &[Row],
        by: Field,
        measure: Measure,
        per: Option<Field>,
    ) -> Tally {
        let mut tally = Tally::default();
        let mut places: FxHashMap<u64, usize> = FxHashMap::default();
        let mut seen: FxHashSet<(u64, u64)> = FxHashSet::default();
        let mut within: FxHashMap<(u64, u64), i64> = FxHashMap::default();
        let mut latest: Vec<(u64, u64)> = Vec::new();
        let mut last: Option<(u64, usize, Row)> = None;
        let is_spelt = by.is_text() && by != Field::Match;
        let namesakes = self.namesakes(rows, by);
        for (row, &through) in rows
            .iter()
            .flat_map(|&row| sources(&by).iter().map(move |through| (row, through)))
        {
            let same_match = last.filter(|(.., before)| before.block() == row.block());
            let key = same_match
                .filter(|_| by.level() == Level::Match)
                .map_or_else(|| self.key(row, through), |(key, ..)| Ok(key));
            let key = match key {
                Ok(key) => self.in_era(key, row, &namesakes),
                Err(none) => {
                    tally.unplaced += usize::from(none == Value::Unknown);
                    continue;
                }
            };
            let repeats = same_match.filter(|(before, ..)| *before == key);
            let place = repeats
                .map(|(_, place, _)| place)
                .or_else(|| places.get(&key).copied());
            let place = place.unwrap_or_else(|| {
                tally.groups.push(Group {
                    key,
                    value: if per.is_some() { i64::MIN } else { 0 },
                    row,
                    through,
                });
                *places.entry(key).or_insert(tally.groups.len() - 1)
            });
            last = Some((key, place, row));
            if is_spelt && repeats.is_none() {
                let order = match_order(self.segment(row), row.head);
                match latest.get_mut(place) {
                    Some(known) if *known >= order => {}
                    Some(known) => {
                        (*known, tally.groups[place].row, tally.groups[place].through) =
                            (order, row, through)
                    }
                    None => latest.push(order),
                }
            }
            let Ok(unit) = per.map_or(Ok(0), |per| self.key(row, per)) else {
                continue;
            };
            let other_side = row.level == Level::Side
                && repeats.is_some()
                && per.is_none_or(|per| per.level() == Level::Match);
            let amount = match measure {
                Measure::Rows => i64::from(!other_side),
                Measure::Distinct(field) => i64::from(
                    self.key(row, field)
                        .is_ok_and(|value| seen.insert((mix(key, unit), value))),
                ),
                Measure::Sum(field) if other_side && field.level() == Level::Match => 0,
                Measure::Sum(field) => self
                    .key(row, field)
                    .map(|value| value as i64)
                    .unwrap_or_else(|_| {
                        tally.unplaced += 1;
                        0
                    }),
            };
            let group = &mut tally.groups[place];
            group.value = match per {
                Some(_) => group.value.max(
                    *within
                        .entry((key, unit))
                        .and_modify(|sum| *sum += amount)
                        .or_insert(amount),
                ),
                None => group.value + amount,
            };
        }
        tally.groups.retain(|group| group.value != i64::MIN);
        tally
    }

    /// The different values of a field among the rows.
    pub(super) fn groups(&self, rows: &[Row], by: Field) -> Vec<Group> {
        self.tally(rows, by, Measure::Rows, None).groups
    }

    /// The measure of all the rows together, and how many rows lack the field that it needs.
    pub(super) fn measure(&self, rows: &[Row], measure: Measure) -> (i64, usize) {
        let once_a_match = rows.first().is_some_and(|row| row.level == Level::Side);
        let matches = || {
            rows.chunk_by(|a, b| a.block() == b.block())
                .map(|run| run[0])
        };
        match measure {
            Measure::Rows => (
                if once_a_match {
                    matches().count()
                } else {
                    rows.len()
                } as i64,
                0,
            ),
            Measure::Distinct(field) => {
                let tally = self.tally(rows, field, Measure::Rows, None);
                (tally.groups.len() as i64, tally.unplaced)
            }
            Measure::Sum(field) => {
                let summed: Vec<Row> = if field.level() == Level::Match {
                    matches().collect()
                } else {
                    rows.into()
                };
                let values: Vec<i64> = summed
                    .iter()
                    .filter_map(|&row| self.key(row, field).ok())
                    .map(|value| value as i64)
                    .collect();
                (values.iter().sum(), summed.len() - values.len())
            }
        }
    }

    /// What each group is called.
    pub(super) fn labels(&self, by: Field, groups: &[Group]) -> Vec<String> {
        if !by.is_text() || by.is_detail() || by == Field::Match {
            let label = |group: &Group| match by {
                Field::Match => super::wording::match_title(&self.game(group.row)),
                _ if by.is_detail() => self
                    .description(group.row, by)
                    .as_deref()
                    .unwrap_or_default()
                    .into(),
                _ => by.write(group.key as i64),
            };
            return groups.iter().map(label).collect();
        }
        let label = |group: &Group| {
            let segment = self.segment(group.row);
            segment.name(class_of(by), group.row.holder(segment, group.through).ok()?)
        };
        groups
            .iter()
            .map(|group| label(group).unwrap_or_default().into())
            .collect()
    }

    /// The category of a team's group, where it is not the men's.
    pub(super) fn category(&self, by: Field, group: &Group) -> Option<Category> {
        let category = Category::ALL.get(
            self.key(group.row, Field::Category)
                .ok()
                .filter(|_| by.is_team())? as usize,
        )?;
        Some(*category).filter(|&category| category != Category::Men)
    }

    /// The filter that picks out one group's rows.
    pub(super) fn filter_of(&self, by: Field, group: &Group, label: &str) -> Filter {
        let of_match = || Filter::named(Field::Match, self.game(group.row).id.as_str());
        match by {
            Field::Match => of_match(),
            Field::Appearance => Filter::and([Filter::exactly(Field::Player, label), of_match()]),
            // A one-word name is a different person in each team.
            Field::Player | Field::Assist | Field::Involved if !fold(label).contains(' ') => {
                let team = self
                    .labels(
                        Field::Team,
                        &[Group {
                            through: Field::Team,
                            ..*group
                        }],
                    )
                    .pop()
                    .filter(|team| !team.is_empty());
                Filter::and(
                    [Filter::exactly(by, label)]
                        .into_iter()
                        .chain(team.map(|team| Filter::exactly(Field::Team, team))),
                )
            }
            _ if by.is_text() => {
                let category = self
                    .category(by, group)
                    .map(|category| Filter::is(Field::Category, category as i64));
                Filter::and([Filter::exactly(by, label)].into_iter().chain(category))
            }
            _ => Filter::is(by, group.key as i64),
        }
    }
}
