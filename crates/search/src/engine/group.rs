//! Groups rows by the values of fields, and names the groups.

use std::ops::Range;

use pressbox_core::names::hash;
use pressbox_core::plan::{Field, Level};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lookup::class_of;
use super::row::credited;
use super::{Engine, Gap, Provenance, Row, Truth, Value};

/// Work is counted in strides, to keep the loop over rows tight.
const STRIDE: usize = 1024;

#[derive(Clone, Debug)]
pub struct Group {
    pub key: u64,
    /// How surely there is such a group.
    pub truth: Truth,
    /// A row that has the group's keys. In a group of no rows it is one that could have had some.
    pub sample: Row,
    pub(super) rows: Range<usize>,
}

#[derive(Debug, Default)]
pub struct Grouping {
    pub groups: Vec<Group>,
    pub(super) rows: Vec<Row>,
    /// Rows whose keys the reports do not give. Each may belong to any group, or to another.
    pub keyless: Vec<Row>,

    /// How many rows that are shown are in no group, since their key is unknown or they have none.
    pub ungrouped: usize,
    /// Some key is a name, which the rows of a group may spell in several ways.
    is_named: bool,
}

fn mix(a: u64, b: u64) -> u64 {
    (a ^ a >> 29)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .wrapping_add(b)
}

impl Grouping {
    /// Sorts the rows by group, given each one's place among the groups, whose ranges hold only their counts so far.
    fn lay_out(&mut self, rows: Vec<Row>, placed: Vec<u32>) {
        let mut start = 0;
        for group in &mut self.groups {
            let count = group.rows.end;
            group.rows = start..start;
            start += count;
        }
        // Rows that are grouped by match come in the order of their groups, and need no copy.
        if placed.is_sorted() {
            placed
                .iter()
                .for_each(|&place| self.groups[place as usize].rows.end += 1);
            self.rows = rows;
        } else {
            self.rows = rows.clone();
            for (row, place) in rows.iter().zip(placed) {
                let range = &mut self.groups[place as usize].rows;
                self.rows[range.end] = *row;
                range.end += 1;
            }
        }
    }

    pub fn rows_of(&self, group: &Group) -> &[Row] {
        &self.rows[group.rows.clone()]
    }

    pub fn shown(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(|group| group.truth.is_shown())
    }
}

/// Finds each row's group.
struct Sorter<'s, 'e> {
    engine: &'s Engine<'e>,
    keys: &'s [Field],
    /// The sides that may belong in another team's group.
    unsure: FxHashSet<(u16, u32)>,
    places: FxHashMap<u64, u32>,
    last_ungrouped: Option<(u16, u32)>,
    grouping: Grouping,
}

impl Sorter<'_, '_> {
    /// The place of a row's group, and whether that is sure. Where it is not, the row is doubted.
    #[inline(never)]
    fn place_of(&mut self, row: &mut Row) -> Option<(u32, bool)> {
        let (key, is_sure) = match self.engine.likely_key(*row, self.keys) {
            Ok((key, true)) if self.unsure.is_empty() => (key, true),
            key => self.doubtful_key(row, key)?,
        };
        let groups = &mut self.grouping.groups;
        let place = *self.places.entry(key).or_insert_with(|| {
            groups.push(Group {
                key,
                truth: Truth::No,
                sample: *row,
                rows: 0..0,
            });
            groups.len() as u32 - 1
        });
        Some((place, is_sure))
    }

    #[inline(never)]
    fn doubtful_key(
        &mut self,
        row: &mut Row,
        key: Result<(u64, bool), Value>,
    ) -> Option<(u64, bool)> {
        let is_unsure =
            || (self.engine.sides_in(*row, self.keys)).any(|side| self.unsure.contains(&side));
        let key = key.map(|(key, is_sure)| (key, is_sure && !is_unsure()));
        if matches!(key, Ok((_, false)) | Err(Value::Unknown)) {
            let gap = (row.provenance != Provenance::Placeholder).then(|| {
                self.engine
                    .key_gap(*row, self.keys)
                    .unwrap_or(Gap::TeamName)
            });
            self.grouping.keyless.push(row.doubted(Truth::Maybe, gap));
            *row = row.doubted(Truth::Likely, gap);
        }
        let is_counted = key.is_err()
            && row.is_shown()
            && self.last_ungrouped.replace(row.unit()) != Some(row.unit());
        self.grouping.ungrouped += usize::from(is_counted);
        key.ok()
    }
}

impl Engine<'_> {
    /// A number that is equal for equal values of a field, in every segment. The error is a value
    /// that is not certain.
    #[inline]
    pub fn key(&self, row: Row, field: Field) -> Result<u64, Value> {
        if field.is_person() || field.is_team() {
            return self.key_of_party(row, field);
        }
        if !row.has(field) {
            return Err(Value::Absent);
        }
        if !field.is_text() {
            return match self.value(row, field) {
                Value::Is(value) => Ok(value as u64),
                uncertain => Err(uncertain),
            };
        }

        let segment = self.segment(row);
        let holder = row.holder(segment, field)?;
        match field {
            Field::Match => Ok(segment.match_key(row.parent)),
            Field::Appearance => Ok(u64::from(row.segment) << 32 | u64::from(holder)),

            _ if field.is_detail() => match self.description(row, field) {
                Some(words) => Ok(hash(&words)),
                None if self.lacks_description(row, field) => Err(Value::Unknown),
                None => Err(Value::Absent),
            },
            _ => {
                let name = segment
                    .name(class_of(field), holder)
                    .ok_or(Value::Unknown)?;
                // Accents stay: Estádio Nacional and Estadio Nacional are two grounds.
                let mut keys = self.label_keys.borrow_mut();
                Ok(*keys
                    .entry(name)
                    .or_insert_with(|| hash(&name.to_lowercase())))
            }
        }
    }

    /// One key for several fields. A row that lacks one of them has none, whatever is unknown.
    pub(super) fn joint_key(&self, row: Row, fields: &[Field]) -> Result<u64, Value> {
        match self.likely_key(row, fields)? {
            (key, true) => Ok(key),
            (_, false) => Err(Value::Unknown),
        }
    }

    /// The key by what the reports show, and whether it is certain.
    #[inline(always)]
    pub(super) fn likely_key(&self, row: Row, fields: &[Field]) -> Result<(u64, bool), Value> {
        // Each of the commonest has its own copy, in which all that depends on the field is worked out beforehand.
        let sure = |key| (key, true);
        match *fields {
            [Field::Player] => self.key_of_party(row, Field::Player).map(sure),
            [Field::Team] => self.key_of_party(row, Field::Team).map(sure),
            [Field::Assist] => self.key_of_party(row, Field::Assist).map(sure),
            [field] if field.is_person() || field.is_team() => self.key(row, field).map(sure),
            [Field::Match] => Ok(sure(self.segment(row).match_key(row.parent))),
            [field] if !field.is_text() && row.has(field) => match self.value(row, field) {
                Value::Is(value) => Ok(sure(value as u64)),
                Value::Probably(value) => Ok((value as u64, false)),
                Value::Absent => Err(Value::Absent),
                _ => Err(Value::Unknown),
            },
            _ => self.likely_joint_key(row, fields),
        }
    }

    /// The key of the person or the team in a field.
    #[inline(always)]
    fn key_of_party(&self, row: Row, field: Field) -> Result<u64, Value> {
        if !row.has(field) {
            return Err(Value::Absent);
        }
        let holder = row.holder(self.segment(row), field)?;
        Ok(if field.is_person() {
            self.person(row.segment, holder)
        } else {
            self.team(row.segment, holder)
        })
    }

    fn likely_joint_key(&self, row: Row, fields: &[Field]) -> Result<(u64, bool), Value> {
        let mut joint = Ok((0, true));
        for &field in fields {
            let (key, is_sure) = match self.key(row, field) {
                Ok(key) => (key, true),
                Err(Value::Probably(value)) => (value as u64, false),
                Err(Value::Absent) => return Err(Value::Absent),
                Err(_) => {
                    joint = Err(Value::Unknown);
                    continue;
                }
            };
            joint = joint.map(|(joint, all_sure)| (mix(joint, key), all_sure && is_sure));
        }
        joint
    }

    /// Why a row's key is not certain.
    pub(super) fn key_gap(&self, row: Row, fields: &[Field]) -> Option<Gap> {
        fields.iter().find_map(|&field| {
            let value = self.key(row, field).err()?;
            let is_assist = field == Field::Involved && row.credit == super::row::Credit::Assister;
            Some(self.gap(row, if is_assist { Field::Assist } else { field }, value))
        })
    }

    /// The rows of each group stay in their order.
    pub fn group(&self, rows: Vec<Row>, keys: &[Field]) -> Grouping {
        let mut rows = credited(rows, keys);
        let mut sorter = Sorter {
            engine: self,
            keys,
            unsure: self.unsure_sides(&rows, keys),
            places: FxHashMap::default(),
            last_ungrouped: None,
            grouping: Grouping {
                is_named: keys.iter().any(|key| key.is_text()),
                ..Grouping::default()
            },
        };
        let level = keys
            .iter()
            .map(|key| key.level())
            .max()
            .unwrap_or(Level::Match);
        let mut placed: Vec<u32> = Vec::with_capacity(rows.len());
        // The group of the last row of each side, which the next of that match will share.
        let mut last: [Option<((u16, u32), u32)>; 3] = [None; 3];
        for at in 0..rows.len() {
            if at % STRIDE == 0 {
                let stride = &rows[at..rows.len().min(at + STRIDE)];
                self.step(stride.len());
                self.fetch_people(stride, keys);
            }
            let row = &mut rows[at];
            let last = &mut last[row
                .side
                .filter(|_| level == Level::Side)
                .map_or(2, |side| side as usize)];
            let place = match *last {
                Some((block, place)) if block == row.block() => place,
                _ => {
                    let Some((place, is_sure)) = sorter.place_of(row) else {
                        continue;
                    };
                    *last = (is_sure && level < Level::Player).then_some((row.block(), place));
                    place
                }
            };
            let group = &mut sorter.grouping.groups[place as usize];
            (group.rows.end, group.truth) = (group.rows.end + 1, group.truth.max(row.truth));
            if placed.len() < at {
                rows[placed.len()] = rows[at];
            }
            placed.push(place);
        }
        rows.truncate(placed.len());
        sorter.grouping.lay_out(rows, placed);
        sorter.grouping
    }

    /// Brings the rows of some events' people into the processor's cache. Read one by one as they are needed, each is
    /// waited for; read together, the waits overlap.
    fn fetch_people(&self, rows: &[Row], keys: &[Field]) {
        let role = match keys {
            [Field::Player, ..] => 0,
            [Field::Assist, ..] => 2,
            _ => return,
        };
        let events = rows
            .iter()
            .filter(|row| row.provenance == Provenance::Listed && row.level() == Level::Event);
        let identities = events.filter_map(|&row| {
            let segment = self.segment(row);
            let place = segment.event_facts(row.doc).people()[role]?;
            Some(segment.identity(segment.players_of(row.parent).start + place))
        });
        std::hint::black_box(identities.fold(0, |all, one| all ^ one));
    }

    /// The row that a group is named from: that of its latest match, so that a spelling does not
    /// depend on the order of the index.
    pub fn exemplar(&self, grouping: &Grouping, group: &Group) -> Row {
        if !grouping.is_named {
            return group.sample;
        }
        let rows = grouping.rows_of(group).iter().copied();
        let latest = rows.max_by_key(|&row| {
            (
                row.provenance != Provenance::Placeholder,
                self.segment(row).match_order(row.parent),
            )
        });
        latest.unwrap_or(group.sample)
    }

    /// A row's value of a field, in words. For a match, its id.
    pub fn label(&self, row: Row, field: Field) -> String {
        let segment = self.segment(row);
        let label = match field {
            Field::Match => segment
                .excerpt(row.parent, &[])
                .ok()
                .map(|(game, _)| game.id.into()),
            _ if field.is_detail() => self.description(row, field).map(|words| words.to_string()),
            _ if field.is_text() => {
                let holder = row.holder(segment, field).ok();
                let fuller = holder
                    .filter(|_| field.is_person())
                    .and_then(|doc| self.fuller_name(row.segment, doc));
                fuller.or_else(|| segment.name(class_of(field), holder?).map(String::from))
            }
            _ => match self.value(row, field) {
                Value::Is(value) | Value::Probably(value) => Some(field.write(value)),
                _ => None,
            },
        };
        label.unwrap_or_default()
    }
}
