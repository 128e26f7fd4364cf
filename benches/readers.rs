//! How each reader's time and memory grow with its input, on ordinary and hostile shapes, and how fast prose is read.
//!
//!     cargo bench --bench readers -- [FOLDER OF PROSE]

#[path = "peers/measure.rs"]
mod measure;

use std::error::Error;
use std::path::Path;

/// A name, how the file starts, and its nth piece.
type Shape = (&'static str, &'static str, fn(usize) -> String);

const SMALL: usize = 1 << 20;

fn index(path: &Path) -> std::io::Result<(f64, f64)> {
    measure::index(path, tempfile::tempdir()?.path())
}

/// Seconds until the reports are extracted and stored, which is when the search index is begun.
fn read_and_stored(path: &Path) -> std::io::Result<f64> {
    let (archive, start) = (tempfile::tempdir()?, std::time::Instant::now());
    std::thread::scope(|scope| {
        let run = scope.spawn(|| measure::index(path, archive.path()));
        while !archive.path().join("pressbox.tantivy").exists() && !run.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        Ok(start.elapsed().as_secs_f64())
    })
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

fn main() -> Result<(), Box<dyn Error>> {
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
    if let Some(folder) = std::env::args()
        .skip(1)
        .find(|argument| argument != "--bench")
    {
        let files = walkdir::WalkDir::new(&folder)
            .into_iter()
            .flatten()
            .filter_map(|entry| entry.metadata().ok());
        let (megabytes, (seconds, _)) = (
            files.map(|file| file.len()).sum::<u64>() as f64 / 1e6,
            index(folder.as_ref())?,
        );
        let reading = read_and_stored(folder.as_ref())?;
        println!(
            "\n{megabytes:.1} MB of prose: read, extracted and stored at {:.1} MB a second",
            megabytes / reading
        );
        println!(
            "to a committed index at {:.1} MB a second",
            megabytes / seconds
        );
    }
    Ok(())
}
