//! Hashes the vocabulary and the weights, which every question in English consults.

use std::collections::BTreeMap;
use std::io;

use pressbox_lookup::{data, table_rows, write};

/// Each row by its number: its sort, its spec, its note and its phrases. And for each word, the phrases that it
/// begins, each with its row's number.
fn vocabulary() -> io::Result<()> {
    let table = data("vocabulary.txt")?;
    let (mut rows, mut words) = (BTreeMap::new(), BTreeMap::<_, String>::new());
    for (number, row) in table_rows(&table).enumerate() {
        let (meaning, phrases) = row
            .rsplit_once(" = ")
            .ok_or_else(|| io::Error::other(format!("no phrases in: {row}")))?;
        let (meaning, note) = meaning.split_once(" // ").unwrap_or((meaning, ""));
        let (sort, spec) = meaning.split_once(' ').unwrap_or((meaning, ""));
        rows.insert([number.to_string()], [sort, spec, note, phrases].join("\t"));
        for phrase in phrases.split(", ") {
            for (place, word) in phrase.split(' ').enumerate() {
                let begun = words.entry([word.to_owned()]).or_default();
                if place == 0 {
                    *begun += &format!("{phrase}\t{number}\n");
                }
            }
        }
    }
    write("rows", &rows)?;
    write("words", &words)
}

fn weights() -> io::Result<()> {
    let table = data("weights.txt")?;
    let by_feature = table_rows(&table).map(|row| {
        let mut cells = row.split('\t').map(String::from);
        let weight = cells.next().unwrap_or_default();
        ([(); 3].map(|()| cells.next().unwrap_or_default()), weight)
    });
    write("weights", &by_feature.collect())
}

fn main() -> io::Result<()> {
    vocabulary().and(weights())
}
