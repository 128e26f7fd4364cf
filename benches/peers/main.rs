//! pressbox beside SQLite and DuckDB, as whole processes. `sqlite3` and `duckdb` must be on the PATH.
//!
//!     cargo bench --bench peers -- FOLDER          a folder of ESPN's commentary tables
//!     cargo bench --bench peers -- MATCHES         that many generated matches
//!     cargo bench --bench peers -- scale MATCHES   pressbox alone, on that many and on ten times as many
//!     cargo bench --bench peers -- seasons FILE    pressbox alone, on a table for each season of these results

#[allow(dead_code, reason = "the tests read the rest")]
mod generate;
mod measure;
mod outputs;
mod queries;
mod seasons;
mod tables;

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use flate2::write::GzEncoder;
use measure::index;
use queries::{Case, Cast};
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SEED: u64 = 7;
/// How often each program indexes the reports, in turn.
const BUILDS: usize = 5;
const ADDITIONS: u64 = 500;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let scratch = tempfile::tempdir()?;
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["scale", matches] => scale(matches.parse()?, scratch.path()),
        ["seasons", results] => seasons::time(results.as_ref(), scratch.path()),
        [folder] if Path::new(folder).is_dir() => compare(folder.as_ref(), scratch.path()),
        [matches] => compare(
            &generated(matches.parse()?, scratch.path())?,
            scratch.path(),
        ),
        _ => compare(&generated(22_000, scratch.path())?, scratch.path()),
    }
}

/// Gzipped tables of 100 matches each, two thirds of them terse.
fn generated(matches: u64, scratch: &Path) -> Result<PathBuf> {
    let folder = scratch.join(format!("reports-{matches}"));
    fs::create_dir(&folder)?;
    for first in (0..matches).step_by(100) {
        let mut file = GzEncoder::new(
            File::create(folder.join(format!("{first}.csv.gz")))?,
            flate2::Compression::default(),
        );
        generate::write_table(
            (first..matches.min(first + 100)).map(|id| generate::game(SEED, id, id % 3 > 0)),
            &mut file,
        )?;
        file.finish()?;
    }
    Ok(folder)
}

fn pressbox(archive: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pressbox"));
    command.args(arguments).arg("--index").arg(archive);
    command
}

fn peer(program: &str, database: &Path, sql: &str) -> Command {
    let mut command = Command::new(program);
    command
        .args(["-list", "-noheader"])
        .args(database.exists().then_some("-readonly"))
        .arg(database)
        .arg(sql);
    command
}

fn output(command: &mut Command) -> Result<String> {
    let done = command
        .output()
        .map_err(|error| format!("{:?}: {error}", command.get_program()))?;
    if done.status.code().is_none_or(|code| code > 1) || !done.stderr.is_empty() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&done.stderr)).into());
    }
    Ok(String::from_utf8(done.stdout)?)
}

fn milliseconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    command.stdout(Stdio::null()).status()?;
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The median time of each command, over at least seven runs and a second. They take turns, so that a busy moment
/// falls on all alike.
fn race<const N: usize>(mut commands: [Command; N]) -> Result<[f64; N]> {
    let mut times = [(); N].map(|()| Vec::new());
    let start = Instant::now();
    while times[0].len() < 7 || start.elapsed().as_secs() < 1 {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            times.push(milliseconds(command)?);
        }
    }
    Ok(times.map(median))
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect()
}

fn ask(archive: &Path, question: &str) -> Result<Value> {
    Ok(serde_json::from_str(&output(&mut pressbox(
        archive,
        &["search", "--format", "json", question],
    ))?)?)
}

fn cases(archive: &Path) -> Result<Vec<Case>> {
    let leader = |question| {
        Ok::<_, Box<dyn Error>>(
            ask(archive, question)?["value"][0]
                .as_str()
                .ok_or("the reports have no shots")?
                .to_string(),
        )
    };
    let player = leader("kind:goal,attempt body:head by:player top:1")?;
    Ok(queries::cases(&Cast {
        player,
        team: leader("kind:attempt by:team top:1")?,
    }))
}

/// The lines, unparsed, into SQLite with a full-text index. Returns the seconds taken.
fn import_lines(reports: &Path, database: &Path) -> Result<f64> {
    let script = r#"database=$1; shift; zcat -f "$@" | sqlite3 "$database" ".import --csv /dev/stdin raw" &&
        column=$(sqlite3 "$database" "SELECT name FROM pragma_table_info('raw') ORDER BY name LIKE '%text%' DESC LIMIT 1") &&
        sqlite3 "$database" "CREATE VIRTUAL TABLE lines USING fts5(line); INSERT INTO lines SELECT \"$column\" FROM raw""#;
    Ok(milliseconds(
        Command::new("sh")
            .args(["-c", script, "sh"])
            .arg(database)
            .args(files_in(reports))
            .stderr(Stdio::null()),
    )? / 1000.0)
}

fn compare(reports: &Path, scratch: &Path) -> Result<()> {
    let [archive, grown, sqlite, duckdb] =
        ["archive", "grown", "lines.sqlite", "events.duckdb"].map(|name| scratch.join(name));
    let (mut own, mut baselines, mut peak) = (Vec::new(), Vec::new(), 0.0);
    for round in 0..BUILDS {
        if round > 0 {
            fs::remove_dir_all(&archive)?;
            fs::remove_file(&sqlite)?;
        }
        let (seconds, memory) = index(reports, &archive)?;
        own.push(seconds);
        peak = memory.max(peak);
        baselines.push(import_lines(reports, &sqlite)?);
    }
    let (seconds, baseline) = (median(own), median(baselines));
    let size = files_in(&archive)
        .iter()
        .filter_map(|file| file.metadata().ok())
        .map(|file| file.len())
        .sum::<u64>() as f64
        / 1e6;
    println!(
        "index: {seconds:.1} s, {:.2} times sqlite3's {baseline:.1} s; peak memory {peak:.0} MB; on disk {size:.0} MB\n",
        seconds / baseline
    );
    outputs::time(&archive, scratch)?;
    println!();
    tables::load(&archive, &sqlite, &duckdb, scratch)?;

    println!(
        "| query | figure | pressbox ms | SQLite ms | DuckDB ms |\n| --- | ---: | ---: | ---: | ---: |"
    );
    let (cases, mut ratios, mut disagreements) =
        (cases(&archive)?, [Vec::new(), Vec::new()], Vec::new());
    for Case {
        question,
        check,
        sqlite: sqlite_sql,
        duckdb: duckdb_sql,
    } in &cases
    {
        let peers = || {
            [
                peer("sqlite3", &sqlite, sqlite_sql),
                peer("duckdb", &duckdb, duckdb_sql),
            ]
        };
        let (answer, mut figure) = (ask(&archive, question)?, String::new());
        for mut command in peers() {
            let printed = output(&mut command)?;
            let agrees;
            let line = printed.lines().next().unwrap_or_default();
            (figure, agrees) = check.apply(&answer, line);
            if !agrees {
                let (text, peer) = (&answer["text"], command.get_program());
                disagreements.push(format!("{question}: {text}, but {peer:?} says {line}"));
            }
        }
        let [lite, duck] = peers();
        // DuckDB runs apart, because it leaves the processor's caches cold for whichever program follows it.
        let ([own, lite], [duck]) = (
            race([pressbox(&archive, &["search", question]), lite])?,
            race([duck])?,
        );
        println!("| {question} | {figure} | {own:.1} | {lite:.1} | {duck:.1} |");
        ratios[0].push(own / lite);
        ratios[1].push(own / duck);
    }
    for (name, ratios) in ["SQLite", "DuckDB"].iter().zip(&ratios) {
        println!(
            "against {name}: geometric mean {:.3}, worst {:.2}",
            geometric_mean(ratios),
            ratios.iter().copied().fold(0.0, f64::max)
        );
    }

    let is_search = |(case, _): &(&Case, &f64)| case.question.contains("text:");
    let searches: Vec<f64> = cases
        .iter()
        .zip(&ratios[0])
        .filter(is_search)
        .map(|(_, ratio)| *ratio)
        .collect();
    println!(
        "searches of the text against FTS5: geometric mean {:.3}",
        geometric_mean(&searches)
    );
    index(reports, &grown)?;
    let add = |id: u64| {
        let file = scratch.join(format!("added-{id}.csv"));
        generate::write_table(
            [generate::game(SEED, 90_000_000 + id, false)].into_iter(),
            File::create(&file)?,
        )?;
        milliseconds(pressbox(&grown, &["index"]).arg(file))
    };
    let additions = (0..ADDITIONS).map(add).collect::<Result<Vec<_>>>()?;
    let slowed = cases.iter().map(|case| {
        race([&archive, &grown].map(|archive| pressbox(archive, &["search", &case.question])))
            .map(|[fresh, grown]| grown / fresh)
    });
    let slowed = slowed.collect::<Result<Vec<_>>>()?;
    let (slowest, worst) = (
        additions.iter().copied().fold(0.0, f64::max),
        slowed.iter().copied().fold(0.0, f64::max),
    );
    let slow = additions.iter().filter(|&&time| time > 100.0).count();
    println!(
        "adding a match: median {:.0} ms, slowest {slowest:.0} ms, {slow} over 100 ms",
        median(additions)
    );
    println!(
        "after {ADDITIONS} additions: queries take {:.2} times as long, worst {worst:.2}",
        geometric_mean(&slowed)
    );
    if disagreements.is_empty() {
        Ok(())
    } else {
        Err(format!("the figures disagree: {disagreements:#?}").into())
    }
}

fn scale(matches: u64, scratch: &Path) -> Result<()> {
    let archives = ["small", "large"].map(|name| scratch.join(name));
    let (small, large) = (
        index(&generated(matches, scratch)?, &archives[0])?,
        index(&generated(matches * 10, scratch)?, &archives[1])?,
    );
    let narrow = &cases(&archives[0])?[0].question;
    let [before, after] = race(
        archives
            .each_ref()
            .map(|archive| pressbox(archive, &["search", narrow])),
    )?;
    for (what, small, large) in [
        ("index, s", small.0, large.0),
        ("peak memory, MB", small.1, large.1),
        ("narrow query, ms", before, after),
    ] {
        println!(
            "{what}: {small:.1} to {large:.1}, {:.2} times",
            large / small
        );
    }
    Ok(())
}
