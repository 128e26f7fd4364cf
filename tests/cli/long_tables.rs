//! Tables with more lines than an answer holds, which are spelt as they are written.

use serde_json::Value;

use crate::support::{Sandbox, fields, items};

const BY_MINUTE: &str = "of:events by:player,match,minute";
const MINUTES: usize = 75;
const MATCHES: usize = 30;
/// He is in one line, which is the last.
const LONGEST_NAME: &str = "Zacharias Wolstenholme";

/// A foul in each minute, by men who have a namesake at every other club.
fn fouls() -> Sandbox {
    let mut text = String::from("date,home,away,team,kind,player,minute\n");
    for game in 0..MATCHES as u8 {
        let (day, club) = (1 + game / 10 * 7, char::from(b'a' + game % 10));
        let fixture = format!("1950-01-{day:02},H{club}ton,A{club}wick,H{club}ton");
        for minute in 1..=MINUTES {
            let player = match (game, minute) {
                (0, MINUTES) => LONGEST_NAME,
                _ => ["Tom Bay", "Tom Day", "Tom May"][minute % 3],
            };
            text += &format!("{fixture},foul,{player},{minute}\n");
        }
    }
    Sandbox::holding(&[&text])
}

fn all(sandbox: &Sandbox, format: &str, query: &str) -> String {
    let arguments = ["search", "--limit", "0", "--format", format, query];
    sandbox.run(&arguments).succeeds().out
}

#[test]
fn every_line_comes_once_in_order_with_a_query_that_gives_it() {
    let sandbox = fouls();
    let answer: Value = serde_json::from_str(&all(&sandbox, "json", BY_MINUTE)).unwrap();
    let rows = items(&answer["rows"]);
    assert_eq!(rows.len(), MATCHES * MINUTES);
    let order = |row: &Value| {
        let [player, game, minute] = [0, 1, 2].map(|key| row["keys"][key].as_str().unwrap());
        let (teams, date) = game.split_once(", ").unwrap();
        let place = (player.to_owned(), date.to_owned());
        (place, teams.to_owned(), minute.parse::<u8>().unwrap())
    };
    let keys: Vec<_> = rows.iter().map(order).collect();
    let follows =
        |a: &(_, _, _), b: &(_, _, _)| a.0 < b.0 || a.0 == b.0 && (a.1 != b.1 || a.2 < b.2);
    assert!(keys.is_sorted_by(follows));

    for row in [&rows[0], &rows[2000], &rows[rows.len() - 2]] {
        let events = sandbox.ask(row["query"].as_str().unwrap())["events"].take();
        let ((player, _), _, minute) = order(row);
        let found = fields(items(&events), "player minute");
        assert_eq!(found, [format!("{player} {minute}")]);
    }

    let sheet = all(&sandbox, "csv", BY_MINUTE);
    let mut sheet = csv::Reader::from_reader(sheet.as_bytes());
    let queries = sheet.records().map(|row| row.unwrap()[2].to_owned());
    assert!(queries.eq(fields(rows, "query")));
}

#[test]
fn text_is_aligned_to_the_longest_label_wherever_it_is() {
    let sandbox = fouls();
    let grid = format!("{BY_MINUTE} measure:count(),count(minute:>9)");
    for query in [BY_MINUTE, &grid] {
        let text = all(&sandbox, "text", query);
        let is_line = |line: &&str| line.starts_with("  ") && line.contains("1950-01");
        let lines: Vec<&str> = text.lines().filter(is_line).collect();
        assert_eq!(lines.len(), MATCHES * MINUTES);
        assert!(lines[lines.len() - 1].contains(LONGEST_NAME));
        let width = |line: &str| line.chars().count();
        assert!(
            width(lines[0]) > 48 && width(lines[0]) == width(lines[2100]),
            "{}",
            lines[0]
        );
        assert!(!text.contains("Showing"));
    }
    let markdown = all(&sandbox, "markdown", BY_MINUTE);
    assert_eq!(markdown.matches("\n| Tom ").count(), MATCHES * MINUTES - 1);
}
