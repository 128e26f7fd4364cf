//! A map from keys to values that stays small where the keys are documents.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::docset::{DocSet, Ranks};

pub(super) enum KeyMap<T> {
    Hashed(FxHashMap<u64, T>),
    /// Keys that are places in the index, and come match by match. A sorted list is far smaller
    /// than a hash map, and a key's rank in a set of bits says where it is.
    ByDocument {
        entries: Vec<(u64, T)>,
        places: DocSet,
        ranks: OnceCell<Ranks>,
    },
}

pub(super) fn key_of((segment, doc): (u16, u32)) -> u64 {
    u64::from(segment) << 32 | u64::from(doc)
}

fn place_of(key: u64) -> (u16, u32) {
    ((key >> 32) as u16, key as u32)
}

impl<T: Default> KeyMap<T> {
    pub(super) fn hashed() -> KeyMap<T> {
        KeyMap::Hashed(FxHashMap::default())
    }

    pub(super) fn by_document(capacity: usize) -> KeyMap<T> {
        KeyMap::ByDocument {
            entries: Vec::with_capacity(capacity),
            places: DocSet::default(),
            ranks: OnceCell::new(),
        }
    }

    #[inline(always)]
    pub(super) fn entry(&mut self, key: u64) -> &mut T {
        match self {
            KeyMap::Hashed(map) => map.entry(key).or_default(),
            KeyMap::ByDocument {
                entries,
                places,
                ranks,
            } => {
                let earlier = entries.iter().rposition(|(known, _)| *known <= key);
                let at = match earlier {
                    Some(at) if entries[at].0 == key => at,
                    _ => {
                        let at = earlier.map_or(0, |at| at + 1);
                        entries.insert(at, (key, T::default()));
                        places.insert(place_of(key));
                        ranks.take();
                        at
                    }
                };
                &mut entries[at].1
            }
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<&T> {
        match self {
            KeyMap::Hashed(map) => map.get(&key),
            KeyMap::ByDocument {
                entries,
                places,
                ranks,
            } => {
                let at = places.rank(place_of(key), ranks.get_or_init(|| places.ranks()))?;
                Some(&entries[at].1)
            }
        }
    }
}
