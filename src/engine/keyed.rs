//! A value for each key, laid out for the order in which a scan asks for them.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::doubt::DocSet;

/// More keys than a match has people.
const NEARBY: usize = 64;

pub(super) enum Keyed<T> {
    Scattered(FxHashMap<u64, T>),
    /// Keys that are places in the index. They come and are asked for match by match, so a sorted
    /// list stays in the cache where a large hash map would not.
    Placed {
        entries: Vec<(u64, T)>,
        has: DocSet,
        last_found: Cell<usize>,
    },
}

pub(super) fn key_of((segment, doc): (u16, u32)) -> u64 {
    u64::from(segment) << 32 | u64::from(doc)
}

fn place_of(key: u64) -> (u16, u32) {
    ((key >> 32) as u16, key as u32)
}

impl<T: Default> Keyed<T> {
    pub fn new(is_placed: bool, most: usize) -> Keyed<T> {
        match is_placed {
            true => Keyed::Placed {
                entries: Vec::with_capacity(most),
                has: DocSet::default(),
                last_found: Cell::new(0),
            },
            false => Keyed::Scattered(FxHashMap::default()),
        }
    }

    #[inline]
    pub fn entry(&mut self, key: u64) -> &mut T {
        match self {
            Keyed::Scattered(map) => map.entry(key).or_default(),
            Keyed::Placed { entries, has, .. } => {
                has.insert(place_of(key));
                let earlier = entries.iter().rposition(|(known, _)| *known <= key);
                let place = match earlier {
                    Some(place) if entries[place].0 == key => place,
                    _ => {
                        let place = earlier.map_or(0, |place| place + 1);
                        entries.insert(place, (key, T::default()));
                        place
                    }
                };
                &mut entries[place].1
            }
        }
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<&T> {
        let (entries, last_found) = match self {
            Keyed::Scattered(map) => return map.get(&key),
            Keyed::Placed { has, .. } if !has.contains(place_of(key)) => return None,
            Keyed::Placed {
                entries,
                last_found,
                ..
            } => (entries, last_found),
        };
        let is_before = |(known, _): &(u64, T)| *known < key;
        let start = last_found.get().saturating_sub(NEARBY / 2);
        let near = &entries[start..entries.len().min(start + NEARBY)];
        let place = match near.partition_point(is_before) {
            place if 0 < place && place < near.len() => start + place,
            _ => entries.partition_point(is_before),
        };
        last_found.set(place);
        entries.get(place).map(|(_, value)| value)
    }
}
