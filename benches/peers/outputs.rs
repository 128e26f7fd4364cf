//! The longest outputs, each written to a file and checked against a count.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;

use crate::{Result, ask, measure, pressbox};

const TABLE: &str = "of:events by:player,match,minute";

pub(crate) fn time(archive: &Path, scratch: &Path) -> Result<()> {
    let outputs: [(&str, &[&str], &str); 2] = [
        ("every event", &["export", "events"], "of:events"),
        (
            "every event by player, match and minute",
            &["search", "--limit", "0", TABLE],
            TABLE,
        ),
    ];
    let file = scratch.join("output.csv");
    for (name, arguments, counted) in outputs {
        let mut command = pressbox(archive, arguments);
        command.args(["--format", "csv"]).stderr(Stdio::null());
        let (seconds, peak) = measure::run(command.stdout(File::create(&file)?))?;
        let mut records = csv::Reader::from_path(&file)?.into_byte_records();
        let rows = records.try_fold(0u64, |rows, record| record.map(|_| rows + 1))?;
        let count = ask(archive, &format!("{counted} | show:count"))?["value"].take();
        if count != rows {
            return Err(format!("{name}: {rows} rows, but the count is {count}").into());
        }
        println!("{name}, as CSV: {rows} rows in {seconds:.1} s; peak memory {peak:.0} MB");
    }
    Ok(())
}
