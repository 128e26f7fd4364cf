//! Tables and lists whose headings are unknown, wrong or absent, so that their cells decide.

use crate::support::{Run, Sandbox, fields};

const RESULTS: [[&str; 5]; 5] = [
    ["2020-05-01", "Avon", "2", "1", "Brent Town"],
    ["2020-05-08", "Oxley", "0", "3", "Avon"],
    ["2020-05-15", "Brent Town", "4", "4", "Oxley"],
    ["2020-05-22", "Colne 04", "1", "0", "Avon"],
    ["2020-05-29", "Oxley", "2", "5", "Colne 04"],
];

/// The results, each written as the pattern says.
fn written(pattern: &str) -> String {
    let line = |cells: [&str; 5]| {
        let marks = ["{date}", "{home}", "{h}", "{a}", "{away}"]
            .into_iter()
            .zip(cells);
        marks.fold(pattern.to_string(), |line, (mark, cell)| {
            line.replace(mark, cell)
        })
    };
    RESULTS.map(line).join("\n")
}

fn index(name: &str, text: &str) -> (Sandbox, Run) {
    let sandbox = Sandbox::new();
    sandbox.write(name, text);
    let run = sandbox.run(&["index", name]);
    (sandbox, run)
}

#[track_caller]
fn read(name: &str, text: &str, names: &str) -> Vec<String> {
    let (sandbox, run) = index(name, text);
    run.succeeds();
    let mut matches = fields(&sandbox.export("matches"), names);
    matches.sort();
    matches
}

#[track_caller]
fn gives_the_results(text: &str, home_known: &str) {
    let wanted = written(&format!(
        "{{date}} {{home}} [{{h}},{{a}}] {{away}} {home_known}"
    ));
    assert_eq!(
        read("file", text, "date home score away home_known").join("\n"),
        wanted,
        "{text}"
    );
}

#[test]
fn cells_show_the_teams_and_the_score_and_not_who_was_at_home() {
    for (above, row) in [
        ("", "{date},{home},{away},{h},{a}"),
        ("", "{date}:Tanyard Lane:{home}:{away}:{h}:{a}::Estuary Cup"),
        ("Our spring\n\n", "{home};{h};{away};{a};{date}"),
        (
            "Spring\nsiku|mwenyeji|matokeo|mgeni\n",
            "{date}|{home}|{h} - {a}|{away}",
        ),
        (
            "club,year,pts,won,drawn,lost,gd\n",
            "{home},{away},{h},{a},{date}",
        ),
        ("", "{date};{home};-;{away};{h};:;{a}"),
        ("", "{date},{home},{away},0-0,{h}-{a}"),
        ("Round 1\n", "{date}\t{home}\t{away}\t{h} : {a}\t\t"),
    ] {
        gives_the_results(&format!("{above}{}", written(row)), "false");
    }
    let rows = written(r#"{"siku": "{date}", "x": "{home}", "y": "{away}", "m": {h}, "n": {a}}"#)
        .replace('\n', ",");
    gives_the_results(&format!(r#"{{"msimu": 2020, "mechi": [{rows}]}}"#), "false");
    let told = index("file", &written("{date},{home},{away},{h},{a}"))
        .1
        .succeeds()
        .out;
    assert!(
        told.contains("home=column2, away=column3, home_score=column4"),
        "{told}"
    );
}

#[test]
fn headings_are_read_in_many_languages() {
    for header in [
        "Datum,Thuisploeg,Uitslag,Uitploeg",
        "Data meczu,Gospodarze,Wynik,Goście",
        "Дата,Хозяева,Счёт,Гости",
        "試合日,ホーム,スコア,アウェイ",
        "日期,主队,比分,客队",
        "Tanggal,Tuan Rumah,Skor,Tamu",
    ] {
        gives_the_results(
            &format!("{header}\n{}", written("{date},{home},{h}:{a},{away}")),
            "true",
        );
    }
}

#[test]
fn a_list_of_results_is_read_line_by_line() {
    for line in [
        "{date} {home} {h} - {a} {away}",
        "Fri {date} 19:30 {home} - {away} {h}:{a} (0:0)",
        "{date}: {home} {h}, {away} {a}",
        "{home} {h}-{a} {away} ({date})",
        "{date} {home} {h}, {away} {a}.",
        "{date} {home} {h}-{a} {away} (0-0)",
        "{date}\n{home} {h}-{a} {away}",
    ] {
        gives_the_results(&format!("spring\n{}", written(line)), "true");
    }
}

#[test]
fn results_that_cannot_be_read_are_never_kept_as_prose() {
    let odd = written("{date} {home} {h}-{a} {away}") + "\nAvon 1-0 2-2 Oxley";
    let (sandbox, run) = index("file", &odd);
    run.fails_with("line 6: `Avon 1-0 2-2 Oxley` has a score");
    assert_eq!(sandbox.export("matches").len(), 5);
    for (line, cause) in [
        ("{home} {h}-{a} 1-1 {away}", "list of results"),
        ("{home} {away} {h} {a}", "list of results"),
        ("{date},{away},{h}-{a}", "which two columns are the teams"),
        ("{date},{home},{away},{h},{a},{h}", "could be the score"),
    ] {
        let (sandbox, run) = index("file", &written(line));
        run.fails_with(cause);
        assert!(!sandbox.run(&["export", "matches"]).out.contains("Avon"));
    }
}

#[test]
fn a_date_may_be_foreign_or_in_parts_and_needs_its_year() {
    for (headings, cells, wanted) in [
        ("data", "\"sobota, 9 sierpnia 1997\"", "1997-08-09"),
        ("year,month,day", "1997,8,9", "1997-08-09"),
        ("jaar,datum", "1997,9-okt", "1997-10-09"),
        ("date", "14.05. 20:00", "null"),
    ] {
        let table = format!("{headings},home,away,score\n{cells},Avon,Brent,2-1");
        assert_eq!(read("file", &table, "date"), [wanted], "{table}");
    }
}

#[test]
fn a_shootout_is_read_in_any_languages_marks() {
    for score in ["1-1(PK4-3)", "1-1 (4-3 t.a.b.)", "1:1 (k. 4:3)"] {
        let table = format!("home,away,score\nAvon,Brent,{score}");
        assert_eq!(
            read("file", &table, "score shootout"),
            ["[1,1] [4,3]"],
            "{score}"
        );
    }
}

#[test]
fn a_minute_and_a_person_are_a_goal_only_if_something_says_so() {
    let rows = "player,team,opponent,minute,date
Al Low,Avon,Brent,12,2020-05-01\nBo Ash,Brent,Avon,50,2020-05-01\nAl Low,Avon,Brent,77,2020-05-01";
    assert_eq!(
        read("goals.csv", rows, "home score away home_known"),
        ["Avon [2,1] Brent false"]
    );
    index("file.csv", rows).1.fails_with("no kind of event");
    let one_sided = rows.replace("Brent,Avon", "Avon,Brent");
    assert_eq!(
        read("goals.csv", &one_sided, "home score away"),
        ["Avon null Brent"]
    );

    let running =
        "player,team,opponent,minute,stand\nAl Low,Avon,Brent,12,1:0\nBo Ash,Brent,Avon,50,1:1";
    assert_eq!(read("file.csv", running, "score"), ["[1,1]"]);
    index("file.csv", &running.replace("1:1", "2:1"))
        .1
        .fails_with("do not add up");

    let cards =
        "match_id,team,minute,colour,player\n1,Avon,23,yellow,Al Low\n1,Brent,70,red,Bo Ash";
    let events = index("goals.csv", cards).0.export("events");
    assert_eq!(
        fields(&events, "kind player"),
        ["yellow_card Al Low", "red_card Bo Ash"]
    );
}

#[test]
fn one_name_in_every_row_is_the_club_and_a_winner_need_not_be_at_home() {
    let sheet = "AVN,rywal,wynik\nAvon,Brent,2-1\nAvon,Oxley,0-3\nAvon,Colne,1-1";
    assert_eq!(
        read("file", sheet, "home score away home_known")[0],
        "Avon [0,3] Oxley false"
    );
    let finals = "winners,score,runners-up,how\nAvon,3-2,Brent,extra time";
    assert_eq!(
        read("file", finals, "home score extra_time home_known"),
        ["Avon [3,2] true false"]
    );
}

const RESULT: &str = "home score away home_known";

#[test]
fn a_grid_gives_each_match_once() {
    let both_ways = "Home \\ Away,AVO,BRE,OXL\nAvon,-,2x1,\nBrent,3x0,-,1x1\nOxley,0x4,,-\n";
    assert_eq!(
        read("file", both_ways, RESULT),
        [
            "Avon [2,1] Brent true",
            "Brent [1,1] Oxley true",
            "Brent [3,0] Avon true",
            "Oxley [0,4] Avon true"
        ]
    );
    let mirrored = ",Avon,Brent,Oxley\nAvon,,2-1,0-3\nBrent,1-2,,1-1\nOxley,3-0,1-1,\n";
    assert_eq!(
        read("file", mirrored, RESULT),
        [
            "Avon [0,3] Oxley false",
            "Avon [2,1] Brent false",
            "Brent [1,1] Oxley false"
        ]
    );
}

#[test]
fn json_may_be_rows_or_columns_without_objects() {
    let header = r#"["date","home","away","hg","ag"]"#;
    let rows = written(r#"["{date}","{home}","{away}",{h},{a}]"#).replace('\n', ",");
    gives_the_results(&format!("[{header},{rows}]"), "true");
    gives_the_results(&format!("[{rows}]"), "false");
    gives_the_results(
        &format!(r#"{{"columns":{header},"data":[{rows}]}}"#),
        "true",
    );
    let columns = r#"{"home":{"0":"Avon","1":"Oxley"},"away":{"0":"Brent","1":"Avon"},"score":{"0":"2-1","1":"0-3"}}"#;
    assert_eq!(
        read("file", columns, RESULT),
        ["Avon [2,1] Brent true", "Oxley [0,3] Avon true"]
    );
}

#[test]
fn a_log_may_mark_its_away_matches_and_count_its_penalties() {
    for log in [
        "Team,Venue,Opp,GF,GA,Pens\nAvon,,Brent,2,1,2\nAvon,@,Oxley,3,0,0\nAvon,,Colne,1,1,1\n",
        "Team,Opponent,Result\nAvon,vs Brent,W (2-1)\nAvon,at Oxley,W 3-0\nAvon,vs. Colne,D 1-1\n",
    ] {
        assert_eq!(
            read("file", log, RESULT),
            [
                "Avon [1,1] Colne true",
                "Avon [2,1] Brent true",
                "Oxley [0,3] Avon true"
            ]
        );
    }
}

#[test]
fn a_match_in_the_rows_of_both_teams_shows_whose_goals_come_first() {
    for second in ["1×2", "2×1"] {
        let log = format!(
            "date,team,where,opponent,score\n2020-05-01,Avon,home,Brent,2×1 🏆 Champions\n2020-05-01,Brent,away,Avon,{second}\n"
        );
        assert_eq!(read("file", &log, RESULT), ["Avon [2,1] Brent true"]);
    }
}

#[test]
fn a_team_may_lack_a_known_heading() {
    let pair = "home,home_goals,Wageni,away_goals\nReds,9,Bibs,12\nReds,11,Bibs,7\n";
    assert_eq!(
        read("file", pair, RESULT),
        ["Reds [11,7] Bibs true", "Reds [9,12] Bibs true"]
    );
    let club = "Tanyard,GoalsTanyard,vs,GoalsOpp,Opp\nTanyard,2,vs,1,Brent\nTanyard,0,vs,3,Oxley\nTanyard,1,vs,1,Colne\n";
    assert_eq!(
        read("file", club, RESULT),
        [
            "Tanyard [0,3] Oxley false",
            "Tanyard [1,1] Colne false",
            "Tanyard [2,1] Brent false"
        ]
    );
    gives_the_results(
        &format!(
            "date,fixture\n{}",
            written("{date},{home} {h} x {a} {away}")
        ),
        "true",
    );
}

#[test]
fn the_rows_or_the_language_may_settle_day_and_month() {
    let table = |heading: &str, days: &str| {
        let row = |(number, day)| format!("{day}/2021,Avon,Brent,{number}-0\n");
        let rows: String = days.split(' ').enumerate().map(row).collect();
        format!("{heading},home,away,score\n{rows}")
    };
    for (heading, days) in [
        ("date", "02/03 09/03 12/03 01/04 08/04 03/05"),
        ("date", "03/02 03/09 03/12 04/01 04/08 05/03"),
        ("fecha", "02/03 06/03 09/03"),
    ] {
        assert_eq!(read("file", &table(heading, days), "date")[0], "2021-03-02");
    }
    for (heading, days) in [
        ("date", "02/03 06/03 09/03"),
        ("fecha", "03/02 03/06 03/09"),
    ] {
        index("file", &table(heading, days))
            .1
            .fails_with("--date-order");
    }
}

#[test]
fn a_log_may_have_the_letters_and_short_headings_of_its_language() {
    for log in [
        "Time,Adversário,Mando,Resultado,Placar\nAvon,Brent,C,V,2 a 1\nAvon,Oxley,F,D,0 a 3\n",
        "Equipo,Rival,Sede,Resultado,GF,GC\nAvon,Brent,L,G,2,1\nAvon,Oxley,V,P,0,3\n",
        "team,opponent,is_home,score,opponent_score\nAvon,Brent,1,2,1\nAvon,Oxley,0,0,3\n",
    ] {
        assert_eq!(
            read("file", log, RESULT),
            ["Avon [2,1] Brent true", "Oxley [3,0] Avon true"],
            "{log}"
        );
    }
    let finals = "Winner,Loser,Loser Goals,Winner Goals\nAvon,Brent,1,2\nOxley,Avon,0,3\n";
    assert_eq!(
        read("file", finals, RESULT),
        ["Avon [2,1] Brent false", "Oxley [3,0] Avon false"]
    );
}
