//! Hashes the tables in `data/` that nearly every question consults.

#[path = "src/names/plain.rs"]
mod plain;

use std::io;

use pressbox_lookup::{data, table_rows, write};

fn main() -> io::Result<()> {
    let competitions = data("competitions.txt")?;
    let by_name = table_rows(&competitions).flat_map(|row| {
        let names = row.split('|').next().unwrap_or_default().split(',');
        names.map(move |name| ([plain::fold(name)], row.into()))
    });
    write("competitions", &by_name.collect())?;

    let english = data("english.txt")?;
    let words = table_rows(&english).flat_map(|row| row.split(' '));
    write(
        "english",
        &words.map(|word| ([word.into()], String::new())).collect(),
    )
}
