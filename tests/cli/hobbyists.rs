//! Tables as fans and students keep them, with the slips and habits that would mislead a plain reading.

use crate::support::{Run, Sandbox, fields};

const RESULT: &str = "home score away";
const MATCHES: [(&str, u8, u8, &str); 7] = [
    ("Avon Rovers", 2, 1, "Brent"),
    ("Oxley", 0, 3, "Avon Rovers"),
    ("Avon Rovers", 1, 1, "Colne"),
    ("Brent", 4, 2, "Avon Rovers"),
    ("Avon Rovers", 1, 2, "Oxley"),
    ("Colne", 2, 2, "Avon Rovers"),
    ("Dunley", 5, 1, "Avon Rovers"),
];

/// Each match as the pattern says. `<for>`, `<against>`, `<rival>` and `<at>` are as Avon Rovers see it.
fn written(pattern: &str, between: &str) -> String {
    let row = |(number, (home, h, a, away)): (u8, (&str, u8, u8, &str))| {
        let points = |own: u8, other: u8| [0, 1, 3][(own.cmp(&other) as i8 + 1) as usize];
        let (rival, at, own, other) = match home {
            "Avon Rovers" => (away, "home", h, a),
            _ => (home, "away", a, h),
        };
        let verdict = ["L", "D", "", "W"][usize::from(points(own, other))];
        let figures = [
            ("<n>", number),
            ("<h>", h),
            ("<a>", a),
            ("<sum>", h + a),
            ("<hp>", points(h, a)),
            ("<ap>", points(a, h)),
            ("<for>", own),
            ("<against>", other),
            ("<points>", points(own, other)),
        ];
        let words = [
            ("<home>", home),
            ("<away>", away),
            ("<rival>", rival),
            ("<at>", at),
            ("<verdict>", verdict),
        ];
        let marks = figures.map(|(mark, figure)| (mark, figure.to_string()));
        let marks = marks
            .into_iter()
            .chain(words.map(|(mark, word)| (mark, word.into())));
        let pattern = pattern.replace("<date>", "2020-05-2<n>");
        marks.fold(pattern, |row, (mark, cell)| row.replace(mark, &cell))
    };
    let rows: Vec<String> = (1..).zip(MATCHES).map(row).collect();
    rows.join(between)
}

fn table(header: &str, row: &str) -> String {
    format!("{header}\n{}\n", written(row, "\n"))
}

fn index(text: &str) -> (Sandbox, Run) {
    let sandbox = Sandbox::new();
    sandbox.write("avon-rovers.csv", text);
    let run = sandbox.run(&["index", "avon-rovers.csv"]);
    (sandbox, run)
}

/// Returns what `index` said.
#[track_caller]
fn gives(text: &str, names: &str, pattern: &str) -> String {
    let (sandbox, run) = index(text);
    assert!(run.err.is_empty(), "{}\n{text}", run.err);
    let mut found = fields(&sandbox.export("matches"), names);
    let mut wanted: Vec<String> = written(pattern, "\n").lines().map(String::from).collect();
    found.sort();
    wanted.sort();
    assert_eq!(found, wanted, "{text}");
    run.succeeds().out
}

#[track_caller]
fn gives_the_results(text: &str) -> String {
    gives(text, RESULT, "<home> [<h>,<a>] <away>")
}

#[track_caller]
fn gives_them_dated(text: &str) -> String {
    gives(
        text,
        "date home score away",
        "<date> <home> [<h>,<a>] <away>",
    )
}

#[test]
fn a_column_that_follows_from_the_score_is_not_the_score() {
    for (header, row) in [
        ("", "<home>;<h>;<hp>;<away>;<a>;<ap>"),
        ("", "<date>,<home>,<away>,<h>,<a>,<sum>"),
        ("", "21-22,<home>,<away>,<h>-<a>"),
        (
            "local,visita,goles_l,goles_v,resultado_l,resultado_v",
            "<home>,<away>,<h>,<a>,<hp>,<ap>",
        ),
    ] {
        gives_the_results(&table(header, row));
    }
}

#[test]
fn a_heading_that_only_sounds_like_a_side_is_not_taken_for_one() {
    for (header, row) in [
        (
            "local,mandante,visitante,placar",
            "Campo <n>,<home>,<away>,<h>x<a>",
        ),
        (
            "host,team1,team2,score1,score2",
            "Wales,<home>,<away>,<h>,<a>",
        ),
        ("Team,Score,Team.1,Score.1", "<home>,<h>,<away>,<a>"),
        ("Visitor,G,Home,G", "<away>,<a>,<home>,<h>"),
        (
            "Team 1,Team 2,Venue,Goals 1,Goals 2",
            "Avon Rovers,<rival>,<at>,<for>,<against>",
        ),
        (
            "Home,Away,Avon goals,Opponent goals",
            "<home>,<away>,<for>,<against>",
        ),
        ("Match,Result", "<home> vs <away>,<verdict> <for>-<against>"),
    ] {
        gives_the_results(&table(header, row));
    }
}

#[test]
fn names_and_scores_are_read_through_their_wrapping() {
    for (header, row) in [
        ("home,away,score", "🇮🇹 <home>,(12.) <away>,FT <h>-<a>"),
        ("home,away,score", "'<home>','<away>','<h>-<a>"),
        ("partita,risultato", "<home>-<away>,<h>-<a>"),
        (
            "home_country,away_country,home_total_goals,away_total_goals",
            "<home>,<away>,<h>,<a>",
        ),
        ("home,away,score,minute", "<home>,<away>,<h>-<a>,90"),
        ("", "<home>#<h>#<away>#<a>"),
        ("heim,gast,gh,ga\n ", "<home>,<away>,<h>,<a>"),
        ("", "<home> <h> <a> <away>"),
    ] {
        gives_the_results(&table(header, row));
    }
    let juniors = table("", "<home> U14-2 | <h> | <a> | <away> U14-2");
    gives(&juniors, RESULT, "<home> U14-2 [<h>,<a>] <away> U14-2");
}

#[test]
fn a_clubs_goals_are_found_by_their_neighbour_or_its_points() {
    for (header, row) in [
        (
            "adversario,mando,gols_avo,gols_adv",
            "<rival>,<at>,<for>,<against>",
        ),
        (
            "opponent,venue,score,points",
            "<rival>,<at>,<for>-<against>,<points>",
        ),
        ("", "<rival>,<at>,<verdict> <for>-<against>"),
    ] {
        gives_the_results(&table(header, row));
    }
}

#[test]
fn byes_fixtures_and_headings_among_results_are_no_matches() {
    let results = table(
        "local,visitante,gl,gv,estado",
        "<home>,<away>,<h>,<a>,listo",
    );
    for (more, said) in [
        ("Oxley,Descansa,3,0,listo", "left out 1 row as not played"),
        ("Oxley,Brent,0,0,programado", "left out 1 row as not played"),
        (
            "Oxley,Brent,0,0,luego\nBrent,Colne,0,0,luego\nColne,Oxley,0,0,luego",
            "left out 3 rows as not played",
        ),
        (",,15,12,", "passed over 1 row with no result"),
    ] {
        let out = gives_the_results(&format!("{results}{more}"));
        assert!(out.contains(said), "{out}");
    }
    let results = table("home,away,score", "<home>,<away>,<h>-<a>");
    let blanks = written("<away>,<home>,0-0", "\n");
    index(&(results + &blanks))
        .1
        .fails_with("its last 7 results are 0-0");
}

#[test]
fn a_date_that_is_none_costs_no_match() {
    for date in ["<n>", "TBC"] {
        let text = table(
            "date,home,away,score",
            &format!("{date},<home>,<away>,<h>-<a>"),
        );
        gives(&text, "date home score", "null <home> [<h>,<a>]");
    }
    let (sandbox, _) = index("date,home,away,score\n1588341600,Avon,Brent,2-1");
    assert_eq!(fields(&sandbox.export("matches"), "date"), ["2020-05-01"]);
}

#[test]
fn two_rows_make_a_match() {
    gives_them_dated(&table(
        "date,team,venue,goals",
        "<date>,<away>,away,<a>\n<date>,<home>,home,<h>",
    ));
    let numbered = table("game,team,score", "<n>,<home>,<h>\n<n>,<away>,<a>");
    gives(&numbered, "home score home_known", "<home> [<h>,<a>] false");
    let more = written("1<n>,<home>,<h>\n1<n>,<away>,<a>", "\n");
    index(&format!("{numbered}99,Oxley,2\n{more}"))
        .1
        .fails_with("line 16: it has a score, and does not name both teams");
}

#[test]
fn a_log_of_goals_gives_the_final_scores() {
    let nameless = table(
        "date,venue,opponent,result,minute,at_score",
        "<date>,<at>,<rival>,<h>:<a>,5<n>,0:1",
    );
    let out = gives_them_dated(&nameless);
    assert!(out.contains("only the results"), "{out}");

    let named = "date,opponent,result,scorer,minute\n2020-05-01,Brent,W 2-1,Al Low,12\n2020-05-01,Brent,W 2-1,Cy Orr,70\n";
    let (sandbox, _) = index(named);
    assert_eq!(
        fields(&sandbox.export("matches"), RESULT),
        ["Avon Rovers [2,1] Brent"]
    );
    assert_eq!(
        fields(&sandbox.export("events"), "minute player team")[..2],
        ["12 Al Low Avon Rovers", "70 Cy Orr Avon Rovers"]
    );
}

#[test]
fn events_find_their_sides_by_a_mark_or_the_running_score() {
    for events in [
        "Club,H/A,Timestamp,Event,Player Event,Match No\nBrent,Away,9',Goal,Bo Ash,7\nAvon,Home,50',Goal,Al Low,7\nAvon,Home,77',Goal,Al Low,7",
        "home,away,scorer,score\nAvon,Brent,Bo Ash,0-1\nAvon,Brent,Al Low,1-1\nAvon,Brent,Cy Orr,2-1",
    ] {
        let (sandbox, run) = index(events);
        run.succeeds();
        let found = fields(&sandbox.export("matches"), "home score away home_known");
        assert_eq!(found, ["Avon [2,1] Brent true"], "{events}");
    }
}

#[test]
fn json_gives_its_matches_however_they_are_nested() {
    let sides = r#""home": "<home>", "away": "<away>", "score": "<h>-<a>""#;
    for (around, item) in [
        ("[%]", r#"{"date": "<date>", "teams": ["<home>", "<away>"], "score": [<h>, <a>]}"#.to_string()),
        ("[%]", r#"{"date": "<date>", "teams": [{"name": "<away>", "at": "away", "score": <a>}, {"name": "<home>", "at": "home", "score": <h>}]}"#.into()),
        ("[%]", format!(r#"{{"date": "<date>", "games": [{{{sides}}}]}}"#)),
        ("{%}", format!(r#""<date>": [{{{sides}}}]"#)),
        (r#"{"fixtures": [], "played": [%]}"#, format!(r#"{{"date": "<date>", {sides}}}"#)),
        (r#"{"matches": [%]}"#, r#"{"date": "<date>", "team1": "<home>", "team2": "<away>", "goals1": <h>, "goals2": <a>, "players": ["Al"]}"#.into()),
        (r#"{"club": "Avon Rovers", "log": [%]}"#, r#"{"date": "<date>", "rival": "<rival>", "at": "<at>", "gf": <for>, "gc": <against>}"#.into()),
    ] {
        gives_them_dated(&around.replace('%', &written(&item, ",")));
    }
    gives_the_results(&format!(
        "{{{}}}",
        written(r#""<home> v <away>": "<h>-<a>""#, ",")
    ));
    let saved = format!(
        r#"{{"date": "2021-01-01", "games": [{}]}}"#,
        written(&format!("{{{sides}}}"), ",")
    );
    gives(&saved, "date home", "null <home>");
}

#[test]
fn football_txt_says_when_its_days_have_no_year() {
    let (_, run) = index("= Estuary Cup\n\n[Sat May/2]\n  Avon  2-1  Brent\n");
    assert!(run.succeeds().out.contains("its days have no year"));
}

#[test]
fn one_clubs_reports_part_at_their_titles() {
    let reports = "Low the hero again\n\nAvon Rovers beat Brent 2-1 at Tanyard Lane on Saturday. Al Low scored twice.\n\n\
        A day to forget\n\nAvon Rovers lost 3-0 to Oxley on Tuesday night. Cy Orr scored all three.\n";
    assert!(index(reports).1.succeeds().out.contains("with 2 reports"));
}
