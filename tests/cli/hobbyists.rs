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

#[test]
fn a_cell_may_hold_several_fields() {
    for (header, row) in [
        (
            "key;HG (home goals 9;AG (away goals 9",
            "<date>_<home>_<away>;<h>;<a>",
        ),
        ("date,tie,score", "<date>,<home>/<away>,<h>/<a>"),
        ("date,home,away", "<date>,<home> (<h>),<away> (<a>)"),
        (
            "\"date,home,away,hg,ag\"",
            "\"<date>,<home>,<away>,<h>,<a>\"",
        ),
        (
            "date,home,away,result",
            "<date>,<home>,<away>,<home> <h>-<a> <away>",
        ),
        (
            "date,home,away,score",
            "<date>,<home>,<away>,<h>:<a> (0:0; <h>:<a>)",
        ),
    ] {
        gives_them_dated(&table(header, row));
    }
}

#[test]
fn the_columns_of_the_match_are_told_from_their_lookalikes() {
    for (header, row) in [
        (
            "date,home,away,home_name,away_name,score",
            "<date>,AAA,BBB,<home>,<away>,<h>-<a>",
        ),
        ("date,home_id,away_id,score", "<date>,<home>,<away>,<h>-<a>"),
        (
            "date,home,away,hg,ag,hg_1,ag_1,hg_2,ag_2",
            "<date>,<home>,<away>,<h>,<a>,<a>,1,0,<h>",
        ),
        ("date,home,away,score", "<n>,<date>,<home>,<away>,<h>-<a>"),
        (
            "date,home,away,score",
            "<date>,<home>,<away>,<h>-<a>,1.5,3.2,6",
        ),
        (
            "date,rival,at,goals_for,goals_against,goals_low",
            "<date>,<rival>,<at>,<for>,<against>,1",
        ),
    ] {
        gives_them_dated(&table(header, row));
    }
}

#[test]
fn fixtures_beside_results_are_left_out() {
    let row = "<date>,<home>,<away>,<h>-<a>";
    let item = r#"{"date": "<date>", "home": "<home>", "away": "<away>", "score": [<h>, <a>], "events": []}"#;
    for text in [
        table("date,home,away,score,report", &format!("{row},Report"))
            + "2020-06-13,Tarn,Sedge,,Preview",
        table("date,home,away,score,estado", &format!("{row},F")) + "2020-06-13,Tarn,Sedge,0-0,R",
        table("date,home,away,score,is_upcoming", &format!("{row},false"))
            + "2020-06-13,Tarn,Sedge,0-0,true",
        format!(
            r#"{{"past": [{}], "upcoming": [{{"home": "Tarn", "away": "Sedge", "score": "0-0"}}]}}"#,
            written(
                r#"{"date": "<date>", "home": "<home>", "away": "<away>", "score": "<h>-<a>"}"#,
                ","
            )
        ),
        format!(
            r#"[{}, {{"home": "Tarn", "away": "Sedge", "score": null}}]"#,
            written(item, ",")
        ),
    ] {
        assert!(gives_them_dated(&text).contains("as not played"), "{text}");
    }
}

#[test]
fn a_result_may_take_several_lines() {
    for block in [
        "<date>\n<home>\n<h> - <a>\n<away>\n",
        "<date>\nFT\n<home>\n<away>\n<h>\n<a>",
        "<home>\n<h>\n<away>\n<a>\n<date>\nPark Lane",
        "<date>\n<home> <h>\n<away> <a>",
        "Date: <date>\nHome: <home>\nAway: <away>\nScore: <h>-<a>\n",
        "<date> <home> (<h>) - (<a>) <away>",
    ] {
        gives_them_dated(&written(block, "\n"));
    }
    let (sandbox, _) =
        index("Al Low\n9\nBo Ash\n7\nCy Orr\n4\nDi Kerr\n2\nEd Vale\n1\nFy Ince\n0\n");
    assert!(sandbox.export("matches").is_empty());
}

#[test]
fn the_json_of_results_services_is_read() {
    for (around, item) in [
        (
            r#"{"count": 7, "matches": [%]}"#,
            r#"{"utcDate": "<date>T14:00:00Z", "status": "FINISHED", "homeTeam": {"name": "<home>"}, "awayTeam": {"name": "<away>"}, "score": {"fullTime": {"home": <h>, "away": <a>}}}"#,
        ),
        (
            r#"{"results": 7, "response": [%]}"#,
            r#"{"fixture": {"date": "<date>", "status": {"short": "FT"}}, "teams": {"home": {"name": "<home>"}, "away": {"name": "<away>"}}, "goals": {"home": <h>, "away": <a>}}"#,
        ),
        (
            "[%]",
            r#"{"matchDateTime": "<date>T15:30:00", "team1": {"teamName": "<home>"}, "team2": {"teamName": "<away>"}, "matchIsFinished": true, "matchResults": [{"resultName": "Halbzeit", "pointsTeam1": 0, "pointsTeam2": 0}, {"resultName": "Endergebnis", "pointsTeam1": <h>, "pointsTeam2": <a>}]}"#,
        ),
        (
            r#"{"events": [%]}"#,
            r#"{"dateEvent": "<date>", "strHomeTeam": "<home>", "strAwayTeam": "<away>", "intHomeScore": "<h>", "intAwayScore": "<a>"}"#,
        ),
        (
            "[%]",
            r#"{"date": "<date>", "team": "<away>", "side": "away", "goals": <a>}, {"date": "<date>", "team": "<home>", "side": "home", "goals": <h>}"#,
        ),
        (
            r#"{"results": {"spring": [%]}}"#,
            r#"{"date": {"$date": "<date>"}, "score": {"<home>": <h>, "<away>": <a>}}"#,
        ),
    ] {
        gives_them_dated(&around.replace('%', &written(item, ",")));
    }
    let (sandbox, run) = index(
        r#"[{"utcDate": "2020-05-01T14:00:00Z", "homeTeam": {"name": "Avon"}, "awayTeam": {"name": "Brent"}, "score":
        {"duration": "PENALTY_SHOOTOUT", "fullTime": {"home": 5, "away": 4}, "penalties": {"home": 4, "away": 3}}}]"#,
    );
    run.succeeds();
    assert_eq!(
        fields(&sandbox.export("matches"), "score shootout"),
        ["[1,1] [4,3]"]
    );
}

/// Two matches' goals, each as the pattern says.
fn goals(header: &str, pattern: &str) -> (Sandbox, Run) {
    let goals = [
        ["1", "Avon", "Brent", "Avon", "h", "Al Low", "12"],
        ["1", "Avon", "Brent", "Brent", "a", "Bo Ash", "50"],
        ["1", "Avon", "Brent", "Avon", "h", "Cy Orr", "77"],
        ["2", "Colne", "Oxley", "Colne", "h", "Di Kerr", "30"],
        ["2", "Colne", "Oxley", "Oxley", "a", "Ed Vale", "61"],
    ];
    let marks = [
        "<n>", "<home>", "<away>", "<team>", "<side>", "<player>", "<minute>",
    ];
    let row = |cells: [&str; 7]| {
        let row = marks
            .into_iter()
            .zip(cells)
            .fold(pattern.to_string(), |row, (mark, cell)| {
                row.replace(mark, cell)
            });
        row + "\n"
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "goals.csv",
        format!("{header}\n{}", goals.map(row).concat()),
    );
    let run = sandbox.run(&["index", "goals.csv"]);
    (sandbox, run)
}

#[test]
fn events_are_read_however_their_details_are_spelt() {
    for (header, row) in [
        (
            "match_id,team_iso,player,type,minute,period",
            "<n>,<team>,<player>,goal,<minute> min,late",
        ),
        (
            "match_id,team,player,type,minute,result",
            "<n>,<team>,<player>,shot,<minute>,goal",
        ),
        (
            "match_id,team,player,type,minute",
            "<n>,<team>,<player>,header,<minute>",
        ),
        (
            "match_id,team,player,type,minute,description",
            "<n>,<team>,<player>,goal,<minute>,A neat finish.",
        ),
        (
            "jogador,pais,data_jogo,hora",
            "<player>,<team>,20/05/2020,1<n>:00",
        ),
        (
            "link,Team,Player,Time",
            "https://example.org/<n>,<team>,<player>,<minute>",
        ),
        ("home,away,minute,team", "<home>,<away>,<minute>,<team>"),
        (
            "home,away,variable,goal",
            "<home>,<away>,<side>_goal,<player> <minute>'\n<home>,<away>,a_goal,",
        ),
    ] {
        let (sandbox, run) = goals(header, row);
        run.succeeds();
        let mut found = fields(&sandbox.export("events"), "kind team");
        found.sort();
        assert_eq!(
            found,
            [
                "goal Avon",
                "goal Avon",
                "goal Brent",
                "goal Colne",
                "goal Oxley"
            ],
            "{header}"
        );
        assert_eq!(sandbox.export("matches").len(), 2, "{header}");
    }
}

#[test]
fn a_goal_table_marks_penalties_and_goals_that_did_not_stand() {
    for (row, wanted) in [
        ("penalty,", "goal true"),
        ("penalty,yes", "disallowed_goal"),
    ] {
        let (sandbox, run) = goals(
            "match_id,team,player,minute,type,disallowed",
            &format!("<n>,<team>,<player>,<minute>,{row}"),
        );
        run.succeeds();
        let found = fields(&sandbox.export("events"), "kind penalty");
        assert!(
            found.len() == 5 && found.iter().all(|event| event.starts_with(wanted)),
            "{found:?}"
        );
    }
}

#[test]
fn rows_that_only_repeat_their_match_are_refused() {
    let (_, run) = goals("home,away,what", "<home>,<away>,<player>");
    run.fails_with("repeat the match above");
}

#[test]
fn a_round_within_one_week_shows_the_order_of_its_dates() {
    let rows = table(
        "date,home,away,score",
        "04/05/2020,<home> <n>,<away> <n>,<h>-<a>",
    );
    let (sandbox, run) = index(&(rows + "05/05/2020,Tarn,Sedge,1-0\n"));
    run.succeeds();
    assert!(fields(&sandbox.export("matches"), "date").contains(&"2020-05-04".to_string()));
}

#[test]
fn a_table_with_no_header_is_dated_by_a_spreadsheets_weekends() {
    let row = |(week, (home, h, a, away)): (u32, (&str, u8, u8, &str))| {
        format!("{},{home},{away},{h},{a}\n", 44422 + 7 * week)
    };
    let (sandbox, run) = index(&(0..).zip(MATCHES).map(row).collect::<String>());
    run.succeeds();
    let found = fields(&sandbox.export("matches"), "date score");
    assert!(found.contains(&"2021-08-14 [2,1]".to_string()), "{found:?}");
}

#[test]
fn a_lone_home_beside_two_numbered_teams_is_the_host() {
    gives(
        &table("team1,team2,goals,home", "<home>,<away>,<h>-<a>,Fenland"),
        RESULT,
        "<home> [<h>,<a>] <away>",
    );
}

#[test]
fn two_rows_are_one_match_by_its_number_in_its_year() {
    let rows = "201<n>,<home>,<h>,1\n201<n>,<away>,<a>,1";
    gives(
        &table("year,team,score,yearly_game_id", rows),
        RESULT,
        "<home> [<h>,<a>] <away>",
    );
}

#[test]
fn rounds_of_matches_with_the_day_first_are_dated_as_a_column_is() {
    let game = r#"{"date": "1<n>-05-2020", "team1": {"name": "<home>"}, "team2": {"name": "<away>"}, "score1": <h>, "score2": <a>}"#;
    let text = format!(
        r#"{{"name": "Fen League", "rounds": [{{"name": "1", "matches": [{}]}}]}}"#,
        written(game, ",")
    );
    gives(
        &text,
        "date home score away",
        "2020-05-1<n> <home> [<h>,<a>] <away>",
    );
}

#[test]
fn a_placeholder_for_a_score_is_no_score() {
    let text =
        table("home,away,home_goals,away_goals", "<home>,<away>,<h>,<a>") + "Brent,Colne,99,99\n";
    gives(&text, RESULT, "<home> [<h>,<a>] <away>");
}

#[test]
fn a_reading_that_the_other_columns_belie_is_refused_with_the_cause() {
    for (header, row, cause) in [
        (
            "home,away,venue,mabao_home,mabao_away",
            "<home>,<away>,Park,<h>,<a>",
            "--map home_score=mabao_home",
        ),
        (
            "home,away,home_result,away_result",
            "<home>,<away>,<hp>,<ap>",
            "may be points",
        ),
        (
            "home,away,zz,yy,venue,home_goals_xq,away_goals_xq",
            "<home>,<away>,<a>,<h>,Park,<h>,<a>",
            "--map home_score=home_goals_xq",
        ),
        (
            "home,away,score,home_pts,away_pts",
            "<home>,<away>,<a>-<h>,<hp>,<ap>",
            "the score has losing",
        ),
        (
            "home,visitor,zz,score",
            "Wales,<away>,<home>,<h>-<a>",
            "--map home=zz",
        ),
        ("home,away,score", "<home>,<home>,<h>-<a>", "on both sides"),
        (
            "away,score,home",
            "<away>,<a>-<h>,<home>",
            "its goals may come first",
        ),
        (
            "last_day,home,away,score",
            "<date>,<home>,<away>,<h>-<a>",
            "--map date=last_day",
        ),
        (
            "date,home,away,score",
            "<date>,<home>,<away>,<h>-<a>\n<date>,<home>,<away>,9-0",
            "several scores",
        ),
        (
            "home,away,score,zz",
            "<home>,<away>,<h>-<a>,ok\n<away>,<home>,0-0,later",
            "may not have been played",
        ),
        (
            "home,away,score",
            "<home>,<away>,<h>-<a>\n<away>,<home>,<a>-<h>\nTarn,<home>,3:00",
            "kick-off",
        ),
        (
            "home,away,who,what",
            "<home>,<away>,Al Low,goal",
            "may be events",
        ),
        (
            "date,home,away,team,scorer,minute,final_score",
            "<date>,<home>,<away>,<home>,Al Low,5<n>,<h>-<a>",
            "do not add up",
        ),
        (
            "date,home,away,team,scorer,minute,is_goal",
            "<date>,<home>,<away>,<home>,Al Low,5<n>,0",
            "would be goals are not",
        ),
        (
            "date,home,away,team,scorer,goals",
            "<date>,<home>,<away>,<home>,Al Low,<sum>",
            "each scorer's goals",
        ),
    ] {
        index(&table(header, row)).1.fails_with(cause);
    }
}

#[test]
fn a_flag_answers_the_doubt() {
    let (sandbox, _) = index(&table("away,score,home", "<away>,<h>-<a>,<home>"));
    sandbox
        .run(&["index", "--map", "score=score", "avon-rovers.csv"])
        .succeeds();
    assert!(
        fields(&sandbox.export("matches"), RESULT).contains(&"Dunley [5,1] Avon Rovers".into())
    );
}

#[test]
fn a_score_may_be_under_an_unknown_word_or_turned_into_a_time() {
    for (header, row) in [
        (
            "home,away,venue,status,zz_home,zz_away,et_home,et_away",
            "<home>,<away>,Park,finished,<h>,<a>,,",
        ),
        ("home,away,result", "<home>,<away>,<h>:0<a>"),
        ("home,away,result", "<home>,<away>,<h>:0<a>:00"),
    ] {
        gives_the_results(&table(header, row));
    }
}

#[test]
fn rows_may_be_in_another_notation() {
    gives_the_results(&written("<home> (<h>) vs <away> (<a>)", "\n"));
    gives_the_results(&written(r#"played("<home>", "<away>", <h>, <a>)."#, "\n"));
    gives_them_dated(&written(
        "INSERT INTO games VALUES ('<date>', '<home>', '<away>', <h>, <a>);",
        "\n",
    ));
    index(&written("<date> <home> (<h>) vs <away> (<a>)", "\n"))
        .1
        .fails_with("list of results");
}

#[test]
fn json_may_list_the_teams_that_it_gives_by_id() {
    let (sandbox, run) = index(
        r#"{"clubs": [{"club_id": 4, "name": "Avon"}, {"club_id": 9, "name": "Brent"}],
            "games": [{"home_id": 9, "away_id": 4, "home_goals": 2, "away_goals": 0}]}"#,
    );
    run.succeeds();
    assert_eq!(
        fields(&sandbox.export("matches"), RESULT),
        ["Brent [2,0] Avon"]
    );
}

fn index_as(name: &str, text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, text);
    sandbox.run(&["index", name]).succeeds();
    sandbox
}

#[test]
fn some_of_a_matchs_goals_never_give_its_score() {
    let header = "date,home,away,team,player,minute";
    let rows = table(header, "<date>,<home>,<away>,Avon Rovers,Al Low,5<n>");
    for (name, kind) in [("low_goals.csv", "goal"), ("red_cards.csv", "red_card")] {
        let sandbox = index_as(name, &rows);
        assert_eq!(fields(&sandbox.export("matches"), "score"), ["null"; 7]);
        assert_eq!(
            fields(&sandbox.export("events"), "kind player"),
            vec![format!("{kind} Al Low"); 7]
        );
    }
    let nameless = "date,team,opponent,is_home\n2020-05-01,Avon,Brent,0\n2020-05-01,Avon,Brent,0\n2020-05-08,Avon,Oxley,1\n";
    let mut matches = fields(
        &index_as("low_goals.csv", nameless).export("matches"),
        RESULT,
    );
    matches.sort();
    assert_eq!(matches, ["Avon null Oxley", "Brent null Avon"]);
}

#[test]
fn an_undated_log_of_goals_gives_each_match_once() {
    let log = "season,venue,club,opponent,result,minute,at_score,type
2019,H,Avon,Brent,2:00,12,1:00,Header\n2019,H,Avon,Brent,2:00,70,2:00,Solo run\n2019,A,Avon,Oxley,1:03,55,0:01,Tap-in\n";
    let mut matches = fields(&index_as("low_goals.csv", log).export("matches"), RESULT);
    matches.sort();
    assert_eq!(matches, ["Avon [2,0] Brent", "Oxley [1,3] Avon"]);
}

#[test]
fn goals_that_add_up_to_the_scores_beside_them_are_read() {
    let rows = "<date>,<home>,<away>,Al Low,<home>,1-1\n<date>,<home>,<away>,Bo Ash,<away>,1-1";
    let goals = table("fecha,local,visitante,goleador,equipo,resultado", rows);
    gives(&goals, RESULT, "<home> [1,1] <away>");
}

#[test]
fn two_parts_of_the_pitch_are_not_two_teams() {
    let rows = "2020-05-2<n>,Dunmere,<n>0,Al Low,Far post - Left\n2020-05-2<n>,Dunmere,<n>5,Bo Day,Near post - Right";
    let (sandbox, run) = index(&table("date,team,minute,scorer,struck from", rows));
    assert!(sandbox.export("matches").is_empty(), "{}", run.out);
    run.fails_with("never names a team of its row's match");
}

fn sorted(sandbox: &Sandbox, what: &str, names: &str) -> Vec<String> {
    let mut rows = fields(&sandbox.export(what), names);
    rows.sort();
    rows
}

#[test]
fn json_in_a_script_is_read() {
    let day = "{date: '<date>', matches: [{homeTeam: '<home>', awayTeam: \"<away>\", score: '<h>-<a>'},]}";
    let days = written(day, ", // next\n");
    for (before, after) in [
        (
            "// Results\nconst results = ",
            ";\nmodule.exports = { results };",
        ),
        ("export default ", ""),
        ("module.exports = ", ";"),
        ("show(", ");"),
    ] {
        gives_them_dated(&format!("{before}[{days}]{after}\n"));
    }
}

#[test]
fn cells_may_hold_dicts() {
    let python = r#"<date>,"{'name': '<home>', 'big': True}","{'name': '<away>', 'big': None}","{'home': <h>, 'away': <a>}""#;
    let json = python.replace('\'', "\"\"").replace("True", "true");
    for row in [python, &json.replace("None", "null")] {
        gives_them_dated(&table("date,homeTeam,awayTeam,score", row));
    }
}

#[test]
fn a_players_log_with_running_scores_gives_no_final_score() {
    let log = "player,date,club,opponent,venue,minute,scoreAfterGoal
Al Low,2020-05-01,Avon,Brent,Away,12,0-1\nAl Low,2020-05-01,Avon,Brent,Away,70,1-3\nAl Low,2020-05-08,Avon,Oxley,Home,55,1-0\n";
    let sandbox = index_as("data.csv", log);
    let matches = sorted(&sandbox, "matches", RESULT);
    assert_eq!(matches, ["Avon null Oxley", "Brent null Avon"]);
    assert_eq!(
        sorted(&sandbox, "events", "kind player"),
        ["goal Al Low"; 3]
    );
}

#[test]
fn a_terse_key_tells_two_meetings_apart() {
    let goals = "min,who,m,team,opp\n12,Al Low,701,Avon,Brent\n70,Bo Ash,701,Brent,Avon\n55,Al Low,702,Avon,Brent\n";
    let sandbox = index_as("goals.csv", goals);
    assert_eq!(sandbox.export("matches").len(), 2);
    let scorers = sorted(&sandbox, "events", "player");
    assert_eq!(scorers, ["Al Low", "Al Low", "Bo Ash"]);
}

#[test]
fn a_goal_whose_date_has_no_year_is_kept() {
    let row = "<date>,<home>,<away>,Al Low,<home>,5<n>";
    let goals = table("date,home,away,scorer,team,minute", row).replace("2020-05-21", "21/may");
    let dates = sorted(&index_as("data.csv", &goals), "matches", "date");
    assert_eq!((dates.len(), &*dates[6]), (7, "null"));
}

#[test]
fn the_lengths_of_two_lists_of_goals_are_the_score() {
    let matches = r#"[{"local": "Avon", "visitante": "Brent",
        "goles_local": [{"minuto": "9", "jugador": "Al Low", "nota": "Penalti"}, {"minuto": "90+2", "jugador": "Al Low"}],
        "goles_visitante": [{"minuto": 30, "jugador": "Bo Ash"}]},
        {"local": "Oxley", "visitante": "Colne", "goles_local": [], "goles_visitante": []}]"#;
    let sandbox = index_as("data.json", matches);
    assert_eq!(sorted(&sandbox, "matches", RESULT), ["Avon [2,1] Brent"]);
    assert_eq!(
        sorted(&sandbox, "events", "player team penalty"),
        [
            "Al Low Avon false",
            "Al Low Avon true",
            "Bo Ash Brent false"
        ]
    );
}

#[test]
fn translated_names_are_read_in_english_with_the_scorers_beside_them() {
    let matches = r#"[{"data": "2020-05-01", "casa": {"it": "Svezia", "en": "Sweden", "de": "Schweden"},
        "ospite": {"it": "Spagna", "en": "Spain", "de": "Spanien"}, "risultato": "2-1", "marcatori": [
        {"squadra": "SWE", "giocatore": "Al Low", "minuto": 7}, {"squadra": "SPA", "giocatore": "Bo Ash", "minuto": null},
        {"squadra": "SWE", "giocatore": "Cy Orr", "minuto": null}]}]"#;
    let sandbox = index_as("data.json", matches);
    assert_eq!(sorted(&sandbox, "matches", RESULT), ["Sweden [2,1] Spain"]);
    assert_eq!(
        sorted(&sandbox, "events", "player team"),
        ["Al Low Sweden", "Bo Ash Spain", "Cy Orr Sweden"]
    );
}

#[test]
fn own_goal_is_no_scorers_name() {
    let goals = "date,home,away,team,scorer,minute\n2020-05-01,Avon,Brent,Avon,Gol Contra,12\n";
    let events = sorted(&index_as("data.csv", goals), "events", "kind player team");
    assert_eq!(events, ["own_goal null Brent"]);
}

#[test]
fn what_differs_between_the_two_rows_of_a_match_is_read_for_each_side() {
    let (sandbox, run) = index(
        "match_id,date,team,side,goals,penalties\n\
         1,2020-01-04,Oxley,home,1,4\n1,2020-01-04,Avon,away,1,3\n\
         2,2020-01-11,Colne,home,2,\n2,2020-01-11,Oxley,away,0,\n",
    );
    run.succeeds();
    let mut matches = fields(&sandbox.export("matches"), "home score shootout");
    matches.sort();
    assert_eq!(matches, ["Colne [2,0] null", "Oxley [1,1] [4,3]"]);
}

#[test]
fn the_lists_in_a_match_are_read_or_named() {
    let (sandbox, run) = index(
        r#"[{"utcDate": "2020-01-04T15:00:00Z", "homeTeam": {"name": "Oxley"}, "awayTeam": {"name": "Avon"},
        "score": {"duration": "REGULAR", "fullTime": {"home": 1, "away": 0}},
        "goals": [{"minute": 90, "injuryTime": 2, "scorer": {"name": "Al Low"}, "team": {"name": "Oxley"}}],
        "officials": [{"name": "Bo Ray"}]}]"#,
    );
    let run = run.succeeds();
    assert_eq!(
        fields(&sandbox.export("events"), "kind player team minute added"),
        ["goal Al Low Oxley 90 2"]
    );
    assert!(
        run.out
            .contains("what is listed under `officials` was not read")
    );
}

#[test]
fn a_goalless_match_of_teams_to_be_decided_is_not_played() {
    for teams in ["Winner Group A,Runner-up Group B", "W49,W50", "Avon,TBD"] {
        let played = table("date,home,away,score", "<date>,<home>,<away>,<h>-<a>");
        gives_them_dated(&format!("{played}2020-06-01,{teams},0-0\n"));
    }
}

#[test]
fn a_score_after_the_away_side_and_the_home_side_may_be_in_either_order() {
    let (_, run) = index(&table(
        "date,away,home,score",
        "<date>,<away>,<home>,<a>-<h>",
    ));
    assert!(run.err.contains("its goals may come first in `score`"));
    gives_them_dated(&table(
        "away,date,home,score",
        "<away>,<date>,<home>,<h>-<a>",
    ));
}

#[test]
fn figures_that_always_show_the_winner_are_the_goals() {
    let winner = |row: &str| match row.split(',').collect::<Vec<_>>()[..] {
        [_, home, _, _, h, a] if h > a => row.replace('?', home),
        [_, _, away, _, h, a] if h < a => row.replace('?', away),
        _ => row.replace('?', "-"),
    };
    let text = table(
        "date,home,away,winner,p1,p2",
        "<date>,<home>,<away>,?,<h>,<a>",
    );
    gives_them_dated(&text.lines().map(winner).collect::<Vec<_>>().join("\n"));

    let (_, run) = index(&table(
        "date,home,away,attendance,p1,p2",
        "<date>,<home>,<away>,90,<h>,<a>",
    ));
    assert_eq!(run.code, 2, "{}", run.out);
}

#[test]
fn a_match_may_lie_in_a_string_of_json() {
    let row = r#"{"day": "<date>", "more": "{\"homeTeam\": \"<home>\", \"awayTeam\": \"<away>\", \"result\": \"<h>-<a>\"}"}"#;
    gives_them_dated(&format!("[{}]", written(row, ",")));
}

#[test]
fn a_list_of_results_may_have_scorers_under_each() {
    let (sandbox, run) = index(
        "Round 1 - 22-23 July\nAvon\t2-0\tBrent\nAl Low 12, 80\nOxley\t1-1\tColne\nBo Ash 7 - Cy Orr 55 (pen)\n\
         Dunley\t0-1\tTarn\nEd Vale 30 (s)\nSedge\t0-2\tQuarley\nDi Kerr 3, Jo Ray 6\n",
    );
    assert!(run.succeeds().out.contains("passed over 2 rows"));
    let mut goals = fields(&sandbox.export("events"), "player team minute");
    goals.sort();
    assert_eq!(
        goals,
        [
            "Al Low Avon 12",
            "Al Low Avon 80",
            "Bo Ash Oxley 7",
            "Cy Orr Colne 55",
            "Di Kerr Quarley 3",
            "Jo Ray Quarley 6"
        ]
    );
}

#[test]
fn events_of_a_match_with_one_known_team_are_named_and_can_be_found() {
    let (sandbox, run) = index(
        "match_id,team,scorer,minute\n1,Avon,Al Low,9\n1,Brent,Bo Ash,50\n2,Colne,Cy Orrell,12\n2,Colne,Di Kerr,70\n",
    );
    assert!(
        run.succeeds()
            .out
            .contains("2 events left out of all counts")
    );
    let found = sandbox.run(&["search", "text:Orrell"]).succeeds();
    assert!(found.out.contains("2,Colne,Cy Orrell,12"));
}

#[test]
fn codes_of_countries_are_no_part_of_names_in_capitals() {
    let (sandbox, _) =
        index("HOME,SCORE,AWAY\nAVONENG,1-0,PTBRENT\nBRENTPT,2-2,DEOXLEY\nOXLEYDE,0-3,ENGAVON\n");
    let mut matches = fields(&sandbox.export("matches"), RESULT);
    matches.sort();
    assert_eq!(
        matches.join(", ").to_lowercase(),
        "avon [1,0] brent, brent [2,2] oxley, oxley [0,3] avon"
    );
}

#[test]
fn a_note_of_one_word_describes_a_goal() {
    let (sandbox, _) = index(
        "date,home,away,team,scorer,minute,notes\n2020-01-04,Avon,Brent,Avon,Al Low,9,pen\n\
         2020-01-04,Avon,Brent,Avon,Bo Ash,30,header\n2020-01-04,Avon,Brent,Avon,Cy Orr,70,\n",
    );
    assert_eq!(
        fields(&sandbox.export("events"), "penalty body"),
        ["true null", "false head", "false null"]
    );
}
