//! How each reader's time and memory grow with its input, on ordinary and hostile shapes, and how fast prose is read.
//!
//!     cargo bench --bench readers              the shapes
//!     cargo bench --bench readers -- FOLDER    the prose in that folder

#[path = "peers/measure.rs"]
mod measure;

use std::path::Path;
use std::process::Command;

use Matches::{One, Per};

/// How many matches a file makes.
#[derive(Clone, Copy)]
enum Matches {
    One,
    /// One for every so many pieces.
    Per(usize),
}

/// A name, what it makes, how the file starts, and its nth piece.
type Shape = (&'static str, Matches, &'static str, fn(usize) -> String);

const SMALL: usize = 1 << 20;
const LONG: usize = 1500;
const RUNS: usize = 15;

fn count(rows: &str, archive: &Path) -> std::io::Result<usize> {
    let answer = Command::new(env!("CARGO_BIN_EXE_pressbox"))
        .args(["search", &format!("{rows} show:count")])
        .args(["--format", "json", "--index"])
        .arg(archive)
        .output()?;
    let answer: serde_json::Value = serde_json::from_slice(&answer.stdout)?;
    Ok(answer["value"].as_u64().unwrap_or_default() as usize)
}

/// Seconds until the reports are extracted and stored, which is when the search index is begun, and until it is
/// committed. A run that makes no goal of the prose fails.
fn stored_and_indexed(path: &Path) -> std::io::Result<[f64; 2]> {
    let (archive, start) = (tempfile::tempdir()?, std::time::Instant::now());
    let times = std::thread::scope(|scope| {
        let run = scope.spawn(|| measure::index(path, archive.path()));
        while !archive.path().join("pressbox.tantivy").exists() && !run.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let stored = start.elapsed().as_secs_f64();
        std::io::Result::Ok([stored, run.join().expect("a run does not panic")?.0])
    })?;
    match count("kind:goal", archive.path())? {
        1.. => Ok(times),
        _ => Err(std::io::Error::other("no goal was found in the prose")),
    }
}

fn prose(folder: &Path) -> std::io::Result<()> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten();
    let sizes = files.filter_map(|entry| Some(entry.metadata().ok()?.len()));
    let megabytes = sizes.sum::<u64>() as f64 / 1e6;
    let runs = (0..RUNS).map(|_| stored_and_indexed(folder));
    let runs: Vec<[f64; 2]> = runs.collect::<Result<_, _>>()?;
    println!(
        "{megabytes:.1} MB of prose, in MB a second: the median of {RUNS} runs, and their range"
    );
    for (step, name) in ["read, extracted and stored", "to a committed index"]
        .iter()
        .enumerate()
    {
        let mut speeds: Vec<f64> = runs.iter().map(|run| megabytes / run[step]).collect();
        speeds.sort_by(f64::total_cmp);
        let [least, median, most] = [0, RUNS / 2, RUNS - 1].map(|place| speeds[place]);
        println!("{name}: {median:.1} ({least:.1} to {most:.1})");
    }
    Ok(())
}

fn name(number: usize) -> String {
    number.to_string().bytes().fold("Na".into(), |name, digit| {
        format!("{name}{}", char::from(digit + 50))
    })
}

fn day(number: usize) -> String {
    format!(
        "{}-{:02}-{:02}",
        1900 + number / 336 % 120,
        1 + number / 28 % 12,
        1 + number % 28
    )
}

const RESULT: &str = "Avon 2-1 Brent\n";
const RESULTS: &str = "date,home,away,score\n";

const SHAPES: &[Shape] = &[
    ("prose", One, RESULT, |n| {
        format!(
            "Tom Reed scored for Avon in the {}th minute, and Brent hit the post.\n",
            n % 90
        )
    }),
    ("prose, one endless sentence", One, RESULT, |_| {
        "and Reed scored after ten minutes ".into()
    }),
    ("prose, thousands of names", One, RESULT, |n| {
        format!(
            "{} {} scored for {} United. ",
            name(n),
            name(n + 7),
            name(n)
        )
    }),
    ("prose, only full stops", One, RESULT, |_| ". ".into()),
    (
        "line-ups",
        One,
        "Line-ups\nAvon\nFormation 4-4-2\n1ASubstitutes\n2BoBrent\nFormation 4-4-2\n1CSubstitutes\n",
        |n| format!("{}{}Booked at 9mins", n % 99, name(n)),
    ),
    (
        "team sheet",
        One,
        "Avon 2-1 Brent\nAvon: Aa, Bb, Cc, Dd, Ee, Ff, Gg, Hh, Ii, Jj, Kk. Booked: ",
        |n| format!("{} 5, ", name(n)),
    ),
    (
        "commentary, thousands of names and goals a match",
        Per(2000),
        "match_id,minute,text\n",
        |n| {
            let id = n / 2000;
            format!(
                "{id},,\"Goal! Avon 1, Brent 0. {} (Avon) header.\"\n{id},,Foul by {} (Brent).\n",
                name(n),
                name(n)
            )
        },
    ),
    ("HTML", One, "<html><title>Avon 2-1 Brent</title>", |n| {
        format!(
            "<div class=a><ul><li><a href=b>More</a> from {}</li></ul></div>",
            name(n)
        )
    }),
    ("CSV", Per(100), "match_id,minute,text\n", |n| {
        format!(
            "{},{},Foul by {} ({}).\n",
            n / 100,
            n % 90,
            name(n % 20),
            name(n / 100 + n % 2)
        )
    }),
    (
        "CSV of results, a known layout",
        Per(1),
        "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HTHG,HTAG,HC,AC\n",
        |n| {
            format!(
                "E0,{},{},{},2,1,1,0,5,4\n",
                day(n),
                name(n % 997),
                name(1000 + n % 991)
            )
        },
    ),
    (
        "CSV of events, a known layout",
        Per(3),
        "key_id,goal_id,tournament_name,match_name,match_date,family_name,given_name,player_team_name,minute_regulation\n",
        |n| {
            let home = name(n / 3 % 997);
            format!(
                "{n},G,Cup,{home} vs {},{},{},Al,{home},{}\n",
                name(1000 + n / 3 % 991),
                day(n / 3),
                name(n % 50),
                n % 90
            )
        },
    ),
    ("football.txt", Per(1), "= League\n", |n| {
        format!(
            "{}\n  {}  1-0 (1-0)  {}\n  [Al Low 9']\n",
            day(n),
            name(n % 997),
            name(1000 + n % 991)
        )
    }),
    ("openfootball's JSON", Per(1), "", |n| {
        format!(
            "{{\"matches\":[{{\"date\":\"{}\",\"team1\":\"{}\",\"team2\":\"{}\",\"score\":{{\"ft\":[1,0]}}}}]}}\n",
            day(n),
            name(n % 997),
            name(1000 + n % 991)
        )
    }),
    (
        "Wikipedia's boxes",
        Per(1),
        "<html><title>Cup</title>",
        |n| {
            format!(
                "<div class=footballbox><div class=fdate>{}</div><table><tr><th class=fhome>{}<th class=fscore>1–0<th class=faway>{}</table></div>",
                day(n),
                name(n % 997),
                name(1000 + n % 991)
            )
        },
    ),
    ("a news export", Per(1), "", |n| {
        format!(
            "Report\n{}\nBody\n{} United beat {} Town 1-0. Al Low scored the winner.\nEnd of Document\n",
            day(n),
            name(n % 997),
            name(1000 + n % 991)
        )
    }),
    ("JSON Lines", Per(1), "", |n| {
        format!(
            "{{\"home\":\"{}\",\"away\":\"{}\",\"events\":[{{\"kind\":\"goal\",\"minute\":5,\"player\":\"A\"}}]}}\n",
            name(n),
            name(n + 1)
        )
    }),
    ("JSON Lines, one pair of teams", One, "", |n| {
        format!(
            "{{\"id\":{n},\"date\":\"2020-01-01\",\"home\":\"Avon\",\"away\":\"Brent\",\"text\":\"{} scored the winner.\"}}\n",
            name(n)
        )
    }),
    ("results, one team on one day", Per(1), RESULTS, |n| {
        format!("2023-03-04,Avon,{},{}-1\n", name(n), n % 5)
    }),
    (
        "results, a chain of teams on one day",
        Per(1),
        RESULTS,
        |n| format!("2023-03-04,{},{},{}-1\n", name(n), name(n + 1), n % 5),
    ),
    ("results, one row again and again", One, RESULTS, |_| {
        "2023-03-04,Avon,Brent,2-1\n".into()
    }),
    (
        "results, one pair with no dates",
        Per(1),
        "home,away,score\n",
        |n| format!("Avon,Brent,{}-{}\n", n % 5, n / 5 % 4),
    ),
    (
        "results, one pair on one day under many ids",
        Per(1),
        "eventId,date,home,away,score\n",
        |n| format!("{n},2023-03-04,Avon,Brent,2-1\n"),
    ),
    (
        "results, many teams under one id",
        One,
        "eventId,date,home,away,score\n",
        |n| format!("7,{},{},{},2-1\n", day(n), name(n), name(n + 1)),
    ),
];

/// A name, and the nth line of each report.
type LongReport = (&'static str, fn(usize, usize) -> String);

const LONG_REPORTS: &[LongReport] = &[
    ("prose", |report, n| {
        format!("Tom Reed scored for Avon in the 12th minute after move {report} {n}.\n")
    }),
    ("a live text", |report, n| {
        format!(
            "{}' Tom Reed shoots wide after move {report} {n}.\n",
            n % 90 + 1
        )
    }),
    ("commentary", |report, n| match n % 2 {
        0 => format!(
            "{}' Al {} (Avon) is shown the yellow card.\n",
            n / 20 + 1,
            name((n + report) % 300)
        ),
        _ => format!(
            "{}' Goal! Avon 1, Brent 0. Bo {} (Avon) header.\n",
            n / 20 + 1,
            name(n * report % 200)
        ),
    }),
];

/// Seconds and megabytes. A run fails unless it makes that many matches, of which the last may be cut short.
fn index(path: &Path, matches: usize) -> std::io::Result<(f64, f64)> {
    let archive = tempfile::tempdir()?;
    let measured = measure::index(path, archive.path())?;
    match count("of:matches", archive.path())? {
        made if made > 0 && (made..=made + 1).contains(&matches) => Ok(measured),
        made => Err(std::io::Error::other(format!(
            "{made} matches were made, and not {matches}"
        ))),
    }
}

fn print_row(shape: &str, small: (f64, f64), large: (f64, f64)) {
    println!(
        "| {shape} | {:.2} s | {:.2} s | {:.0} times | {:.0} MB |",
        small.0,
        large.0,
        large.0 / small.0,
        large.1
    );
}

fn shapes() -> std::io::Result<()> {
    println!(
        "| shape | 1 MB | 10 MB | time grows | memory at 10 MB |\n| --- | ---: | ---: | ---: | ---: |"
    );
    for &(shape, matches, start, piece) in SHAPES {
        let measure = |size: usize| {
            let (mut text, mut pieces) = (start.to_string(), 0);
            while text.len() < size {
                text += &piece(pieces);
                pieces += 1;
            }
            let file = tempfile::NamedTempFile::new()?;
            std::fs::write(&file, text)?;
            match matches {
                One => index(file.path(), 1),
                Per(each) => index(file.path(), pieces.div_ceil(each)),
            }
        };
        print_row(shape, measure(SMALL)?, measure(10 * SMALL)?);
    }
    Ok(())
}

fn long_reports() -> std::io::Result<()> {
    println!(
        "\n| reports of one match, {LONG} lines each | 5 | 50 | time grows | memory at 50 |\n| --- | ---: | ---: | ---: | ---: |"
    );
    for &(shape, line) in LONG_REPORTS {
        let measure = |reports: usize| {
            let folder = tempfile::tempdir()?;
            for report in 0..reports {
                let lines: String = (0..LONG).map(|n| line(report, n)).collect();
                let path = folder.path().join(format!("2020-01-01-{report}.txt"));
                std::fs::write(path, format!("{RESULT}{lines}"))?;
            }
            index(folder.path(), 1)
        };
        print_row(shape, measure(5)?, measure(50)?);
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    let mut arguments = std::env::args().skip(1);
    match arguments.find(|argument| argument != "--bench") {
        Some(folder) => prose(folder.as_ref()),
        None => shapes().and_then(|()| long_reports()),
    }
}
