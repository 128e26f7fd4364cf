//! What does a table of words say of this key?
//!
//! A question takes a few milliseconds, and parsing the tables in `data/` would take longer than that. So a build script
//! hashes each with [`write`], and the program reads it where it lies with [`built!`]. Nothing is loaded, and a
//! look-up touches two pages.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

/// A slot holds where a record starts and ends. An empty one holds zeros.
const SLOT: usize = 8;

/// The rows of a data table, without blank lines and `#` comments.
pub fn table_rows(table: &str) -> impl Iterator<Item = &str> {
    table
        .lines()
        .map(str::trim)
        .filter(|row| !row.is_empty() && !row.starts_with('#'))
}

/// A hash table with open addressing. A record is each part of its key and a tab, and then its value.
pub struct Lookup<'t> {
    pub slots: &'t [u8],
    pub records: &'t str,
}

/// The table that this crate's build script wrote under a name.
#[macro_export]
macro_rules! built {
    ($name:literal) => {
        $crate::Lookup {
            slots: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".slots")),
            records: include_str!(concat!(env!("OUT_DIR"), "/", $name, ".records")),
        }
    };
}

/// The slots that a key may be in, in order. The hash is FNV-1a, which is the same on every machine.
fn probes<K: AsRef<str>>(key: &[K], slots: usize) -> impl Iterator<Item = usize> + use<K> {
    let bytes = key.iter().flat_map(|part| part.as_ref().bytes());
    let hash = bytes.fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    let first = hash as usize % slots;
    (first..slots).chain(0..first)
}

impl<'t> Lookup<'t> {
    /// All the keys of a table have the same number of parts.
    pub fn get(&self, key: &[&str]) -> Option<&'t str> {
        let slots = self.slots.as_chunks::<SLOT>().0;
        let places = probes(key, slots.len()).map(|slot| u64::from_le_bytes(slots[slot]));
        places.take_while(|&place| place != 0).find_map(|place| {
            let record = &self.records[(place >> 32) as usize..place as u32 as usize];
            key.iter().try_fold(record, |rest, part| {
                rest.strip_prefix(part)?.strip_prefix('\t')
            })
        })
    }
}

/// The slots and the records of a table.
fn lay_out<const PARTS: usize>(table: &BTreeMap<[String; PARTS], String>) -> (Vec<u8>, String) {
    let (mut slots, mut records) = (vec![[0; SLOT]; 2 * table.len() + 1], String::new());
    for (key, value) in table {
        let start = records.len() as u64;
        records.extend([&key.join("\t"), "\t", value]);
        if let Some(free) = probes(key, slots.len()).find(|&slot| slots[slot] == [0; SLOT]) {
            slots[free] = (start << 32 | records.len() as u64).to_le_bytes();
        }
    }
    (slots.into_flattened(), records)
}

/// For a build script: writes a table where [`built!`] finds it.
pub fn write<const PARTS: usize>(
    name: &str,
    table: &BTreeMap<[String; PARTS], String>,
) -> io::Result<()> {
    let folder = std::env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    let (slots, records) = lay_out(table);
    std::fs::write(Path::new(&folder).join(format!("{name}.slots")), slots)?;
    std::fs::write(Path::new(&folder).join(format!("{name}.records")), records)
}

/// For a build script: the text of a file in `data/`, a change to which builds the crate again.
pub fn data(file: &str) -> io::Result<String> {
    println!("cargo::rerun-if-changed=data/{file}");
    std::fs::read_to_string(Path::new("data").join(file))
}

#[test]
fn a_table_gives_each_key_its_value_and_no_other_key_any() {
    for size in [0, 1, 500] {
        let entry = |n: u32| {
            (
                [(n % 25).to_string(), (n / 25).to_string()],
                "é".repeat(n as usize % 3),
            )
        };
        let table: BTreeMap<_, _> = (0..size).map(entry).collect();
        let (slots, records) = &lay_out(&table);
        let lookup = Lookup { slots, records };
        for (key, _) in (0..1000).map(entry) {
            let found = lookup.get(&[&key[0], &key[1]]);
            assert_eq!(found, table.get(&key).map(String::as_str));
        }
    }
}
