//! How each reader's time and memory grow with its input, on ordinary and hostile shapes, and how fast prose is read.
//!
//!     cargo bench --bench readers              the shapes
//!     cargo bench --bench readers -- FOLDER    the prose in that folder

#[path = "peers/measure.rs"]
mod measure;

use std::path::Path;
use std::process::Command;

/// A name, how the file starts, and its nth piece.
type Shape = (&'static str, &'static str, fn(usize) -> String);

const SMALL: usize = 1 << 20;
const RUNS: usize = 15;

fn index(path: &Path) -> std::io::Result<(f64, f64)> {
    measure::index(path, tempfile::tempdir()?.path())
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
    let answer = Command::new(env!("CARGO_BIN_EXE_pressbox"))
        .args(["search", "kind:goal", "--format", "json", "--index"])
        .arg(archive.path())
        .output()?;
    let answer: serde_json::Value = serde_json::from_slice(&answer.stdout)?;
    match answer["total"].as_u64() {
        Some(1..) => Ok(times),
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

fn shapes() -> std::io::Result<()> {
    let result = "Avon 2-1 Brent\n";
    let shapes: [Shape; 17] = [
        ("prose", result, |n| {
            format!(
                "Tom Reed scored for Avon in the {}th minute, and Brent hit the post.\n",
                n % 90
            )
        }),
        ("prose, one endless sentence", result, |_| {
            "and Reed scored after ten minutes ".into()
        }),
        ("prose, thousands of names", result, |n| {
            format!(
                "{} {} scored for {} United. ",
                name(n),
                name(n + 7),
                name(n)
            )
        }),
        ("prose, only full stops", result, |_| ". ".into()),
        (
            "line-ups",
            "Line-ups\nAvon\nFormation 4-4-2\n1ASubstitutes\n2BBrent\nFormation 4-4-2\n1CSubstitutes\n",
            |n| format!("{}{}Booked at 9mins", n % 99, name(n)),
        ),
        (
            "team sheet",
            "Avon 2-1 Brent\nAvon: Aa, Bb, Cc, Dd, Ee, Ff, Gg, Hh, Ii, Jj, Kk. Booked: ",
            |n| format!("{} 5, ", name(n)),
        ),
        (
            "commentary, thousands of names and goals a match",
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
        ("HTML", "<html><title>Avon 2-1 Brent</title>", |n| {
            format!(
                "<div class=a><ul><li><a href=b>More</a> from {}</li></ul></div>",
                name(n)
            )
        }),
        ("CSV", "match_id,minute,text\n", |n| {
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
        ("football.txt", "= League\n", |n| {
            format!(
                "{}\n  {}  1-0 (1-0)  {}\n  [Al Low 9']\n",
                day(n),
                name(n % 997),
                name(1000 + n % 991)
            )
        }),
        ("openfootball's JSON", "", |n| {
            format!(
                "{{\"matches\":[{{\"date\":\"{}\",\"team1\":\"{}\",\"team2\":\"{}\",\"score\":{{\"ft\":[1,0]}}}}]}}\n",
                day(n),
                name(n % 997),
                name(1000 + n % 991)
            )
        }),
        ("Wikipedia's boxes", "<html><title>Cup</title>", |n| {
            format!(
                "<div class=footballbox><div class=fdate>{}</div><table><tr><th class=fhome>{}<th class=fscore>1–0<th class=faway>{}</table></div>",
                day(n),
                name(n % 997),
                name(1000 + n % 991)
            )
        }),
        ("a news export", "", |n| {
            format!(
                "Report\n{}\nBody\n{} United beat {} Town 1-0. Al Low scored the winner.\nEnd of Document\n",
                day(n),
                name(n % 997),
                name(1000 + n % 991)
            )
        }),
        ("JSON Lines", "", |n| {
            format!(
                "{{\"home\":\"{}\",\"away\":\"{}\",\"events\":[{{\"kind\":\"goal\",\"minute\":5,\"player\":\"A\"}}]}}\n",
                name(n),
                name(n + 1)
            )
        }),
        ("JSON Lines, one pair of teams", "", |n| {
            format!(
                "{{\"id\":{n},\"date\":\"2020-01-01\",\"home\":\"Avon\",\"away\":\"Brent\",\"text\":\"{} scored the winner.\"}}\n",
                name(n)
            )
        }),
    ];
    println!(
        "| shape | 1 MB | 10 MB | time grows | memory at 10 MB |\n| --- | ---: | ---: | ---: | ---: |"
    );
    for (shape, start, piece) in shapes {
        let measure = |size: usize| {
            let mut text = start.to_string();
            (0..).try_for_each(|number| (text.len() < size).then(|| text += &piece(number)));
            let file = tempfile::NamedTempFile::new()?;
            std::fs::write(&file, text)?;
            index(file.path())
        };
        let (small, large) = (measure(SMALL)?, measure(10 * SMALL)?);
        println!(
            "| {shape} | {:.2} s | {:.2} s | {:.0} times | {:.0} MB |",
            small.0,
            large.0,
            large.0 / small.0,
            large.1
        );
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    let mut arguments = std::env::args().skip(1);
    match arguments.find(|argument| argument != "--bench") {
        Some(folder) => prose(folder.as_ref()),
        None => shapes(),
    }
}
