//! The layouts and documents that researchers hold, and the tables that are refused.

use std::io::Write;

use crate::support::{ROOT, Run, Sandbox, fields, items, sample};

fn results(sandbox: &Sandbox) -> Vec<String> {
    fields(&sandbox.export("matches"), "date home score away shootout")
}

fn events(sandbox: &Sandbox) -> Vec<String> {
    fields(&sandbox.export("events"), "kind minute added player team")
}

fn index(text: impl AsRef<[u8]>, flags: &[&str]) -> (Sandbox, Run) {
    let sandbox = Sandbox::new();
    sandbox.write("file", text);
    let run = sandbox.run(&[&["index", "file"], flags].concat());
    (sandbox, run)
}

fn document(name: &str) -> Vec<u8> {
    std::fs::read(format!("{ROOT}/tests/documents/{name}")).unwrap()
}

const FOOTBALL_DATA: &str =
    "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTHG,HTAG,HC,AC,HY,AY,HR,AR,B365H
E1,03/08/24,15:00,Oxley,Brindle,2,1,H,0,1,9,4,1,2,0,1,1.5
E1,01/02/25,19:45,Dunmere,Oxley,0,0,D,0,0,3,6,0,3,0,0,2.5
";

#[test]
fn a_results_file_alone_answers_from_its_totals_and_half_time_scores() {
    let sandbox = Sandbox::holding(&[FOOTBALL_DATA]);
    assert_eq!(
        results(&sandbox),
        [
            "2024-08-03 Oxley [2,1] Brindle null",
            "2025-02-01 Dunmere [0,0] Oxley null"
        ]
    );
    assert_eq!(
        fields(&sandbox.export("matches"), "season half_time")[0],
        "2024-25 [0,1]"
    );
    let asked = [
        "most corners",
        "how many yellow cards did Oxley get",
        "how many matches with a red card",
        "how many first half goals did Brindle score",
        "result@ht:lost result:won show:team",
    ];
    assert_eq!(
        fields(&asked.map(|question| sandbox.ask(question)), "value exact"),
        [
            r#"["Oxley"] true"#,
            "4 true",
            "1 true",
            "1 true",
            r#"["Oxley"] true"#
        ]
    );
}

#[test]
fn each_table_of_results_is_read_with_its_extra_time_and_kicks() {
    let tables = [
        "Date,Season,round,leg,home,visitor,FT,aet,pens,tothgoal,totvgoal,tiewinner,hcountry\n2012-03-07,2011,R16,2,Avon,Brent,1-1,2-2,3-4 ,2,2,Brent,ENG",
        "Date,Season,home,visitor,FT,round,tie,aet,pens,hp,vp,nonmatch\n2012-03-07,2011,Avon,Brent,2-2,s,replay,yes,4-3 Brent,3,4,NA",
        "Year,Datetime,Home Team Name,Home Team Goals,Away Team Goals,Away Team Name,Win conditions\n2012,07 Mar 2012 - 18:00 ,\"rn\"\">Avon\",2.0,2.0,Brent, win on penalties (3 - 4) \n,,,,,,",
        "Wk,Date,Time,Home,Score,Away,Match Report,Notes\n,2012-03-07,20:00,Avon,(3) 2–2 (4),Brent,Match Report,Brent won after extra time",
        "date,time,home,away,score,aet,pens\n2012-03-07,20:00,Avon,Brent,2-2,yes,4-3 Brent",
        "= Cup 2011/12\n\nFinal\n[Wed Mar/7]\n  20.00  Avon   3-4 pen. 2-2 a.e.t. (1-1, 0-0)  Brent  @ The Weir, Avon\n  Oxley  -  Brindle",
        r#"{"name": "Cup", "matches": [{"date": "2012-03-07", "team1": "Avon", "team2": "Brent", "score": {"ft": [1, 1], "et": [2, 2], "p": [3, 4]}}]}"#,
        r#"{"rounds": [{"matches": [{"date": "2012-03-07", "team1": {"name": "Avon"}, "team2": {"name": "Brent"}, "score1": 1, "score2": 1, "score1et": 2, "score2et": 2, "score1p": 3, "score2p": 4}]}]}"#,
    ];
    for table in tables {
        for saved in [
            table.into(),
            format!("\u{feff}{}\r\n", table.replace('\n', "\r\n")),
        ] {
            let found = fields(
                &Sandbox::holding(&[&saved]).export("matches"),
                "date home score away shootout extra_time",
            );
            assert_eq!(found, ["2012-03-07 Avon [2,2] Brent [3,4] true"], "{saved}");
        }
    }
}

#[test]
fn each_list_of_goals_gives_an_own_goal_to_its_players_side() {
    let boxed = r#"<html><title>2020 Fen Cup knockout stage - Wikipedia</title><p>Oxley beat Brindle 5-0 in 1990, when Dot Ainsley scored twice.</p><h2>Final</h2>
        <div class="footballbox"><div class="fdate">1 May 2020</div><table><tr><th class="fhome">Avon</th><th class="fscore">2–0</th><th class="faway">Brent</th></tr>
        <tr><td class="fhgoal"><ul><li>Al Low 45+2' (pen.)</li><li>Bo Ash 60' (o.g.)</li></ul></td><td class="fagoal"></td></tr></table></div>"#;
    let lists = [
        "key_id,goal_id,tournament_name,match_name,match_date,home_team,away_team,family_name,given_name,player_team_name,minute_regulation,minute_stoppage,own_goal,penalty
1,G-1,Cup,Avon vs Brent,2020-05-01,1,0,Low,Al,Avon,45,2,0,1\n2,G-2,Cup,Avon\u{a0}vs Brent,2020-05-01,1,0,Bo Ash,not applicable,Brent,60,0,1,0",
        "home_team,away_team,Date,Score,home_goal,away_goal,home_own_goal,home_penalty_goal\nAvon,Brent,2020-05-01,2–0,,,Bo Ash (OG) · 60,Al Low (P) · 45+2",
        "= Cup 2020\nFri May 1\n  Avon  2-0 (1-0)  Brent\n   (Al Low 45+2' (pen.)\n    Bo Ash 60' (o.g.))",
        r#"{"matches": [{"team1": "Avon", "team2": "Brent", "score": {"ft": [2, 0]}, "goals1": [{"name": "Al Low", "minute": 45, "offset": 2, "penalty": true}, {"name": "Bo Ash", "minute": 60, "owngoal": true}]}]}"#,
        boxed,
    ];
    for list in lists {
        let sandbox = Sandbox::holding(&[list]);
        assert_eq!(
            events(&sandbox),
            ["goal 45 2 Al Low Avon", "own_goal 60 null Bo Ash Brent"],
            "{list}"
        );
        assert_eq!(fields(&sandbox.export("matches"), "score"), ["[2,0]"]);
        assert_eq!(sandbox.ask("penalty goals")["value"], 1);
    }
}

#[test]
fn a_shoot_out_in_a_list_of_goal_times_is_not_the_score() {
    let sandbox = Sandbox::holding(&[
        "scoring_player,scoring_team,time,game,date\nAl Low,Avon,9,\"Avon vs. Brent 3:4 i.E.\n(Hinspiel 0:1)\",2012-03-07",
    ]);
    assert_eq!(results(&sandbox), ["2012-03-07 Avon [1,0] Brent [3,4]"]);
}

#[test]
fn a_change_in_two_rows_is_one_event_and_gives_no_score() {
    let row = |name, off| {
        format!(
            "\n1,S,Cup,Avon vs Brent,Avon,{name},not applicable,60,0,{off},{}",
            1 - off
        )
    };
    let header = "key_id,substitution_id,tournament_name,match_name,team_name,family_name,given_name,minute_regulation,minute_stoppage,going_off,coming_on";
    let sandbox = Sandbox::holding(&[&[
        header.into(),
        row("Low", 1),
        row("Ash", 1),
        row("Ince", 0),
        row("Kerr", 0),
    ]
    .concat()]);
    assert_eq!(
        fields(&sandbox.export("events"), "player other"),
        ["Ince Low", "Kerr Ash"]
    );
    assert_eq!(fields(&sandbox.export("matches"), "score"), ["null"]);
}

#[test]
fn espn_tables_repeat_no_event_and_line_ups_join_by_id() {
    let goal = "7.0,1,\"Goal! Avon 1, Brent 0. Al Low (Avon) header.\",9'";
    let plays = format!(
        "eventId,playOrder,text,clockDisplayValue\n{goal}\n7,2,Foul by Bo Ash (Brent).,12'\n{goal}"
    );
    let squads = "eventId,homeAway,starter,jersey,athleteDisplayName,subbedIn\n7,home,1,9,Al Low,0\n7,away,0,14,Cy Ince,0";
    let sandbox = Sandbox::holding(&[squads]);
    assert_eq!(
        fields([&sandbox.ask("how many matches")], "type exact"),
        ["declined false"]
    );
    sandbox.write("plays", plays);
    sandbox.run(&["index", "plays"]).succeeds();
    assert_eq!(
        events(&sandbox),
        ["goal 9 null Al Low Avon", "foul 12 null Bo Ash Brent"]
    );
    let players = fields(&sandbox.export("players"), "name team number role");
    assert!(
        players.contains(&"Al Low Avon 9 starter".into())
            && players.contains(&"Cy Ince Brent 14 unused".into()),
        "{players:?}"
    );
}

#[test]
fn statsbomb_events_and_line_ups_are_one_match() {
    let event = |period, minute, kind, team, rest| {
        format!(
            r#"{{"period": {period}, "minute": {minute}, "type": {{"name": "{kind}"}}, "team": {{"name": "{team}"}}, "possession_team": {{}}, "play_pattern": {{}}{rest}}}"#
        )
    };
    let all = [
        event(
            1,
            0,
            "Starting XI",
            "Avon",
            r#", "tactics": {"lineup": [{"player": {"name": "Alan Bruno Low"}, "jersey_number": 9}]}"#,
        ),
        event(
            1,
            0,
            "Starting XI",
            "Brent",
            r#", "tactics": {"lineup": [{"player": {"name": "Bo Ash"}, "jersey_number": 4}]}"#,
        ),
        event(
            1,
            46,
            "Shot",
            "Avon",
            r#", "player": {"name": "Alan Bruno Low"}, "shot": {"outcome": {"name": "Goal"}}"#,
        ),
        event(
            2,
            52,
            "Own Goal Against",
            "Brent",
            r#", "player": {"name": "Bo Ash"}"#,
        ),
        event(2, 52, "Own Goal For", "Avon", ""),
        event(2, 93, "Half End", "Avon", ""),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("in/events/7001.json", format!("[{}]", all.join(",\n")));
    let squad = |team, name, number| {
        format!(
            r#"{{"team_id": 1, "team_name": "{team}", "lineup": [{{"player_name": "{name}", "player_nickname": "Zico{number}", "jersey_number": {number}}}]}}"#
        )
    };
    sandbox.write(
        "in/lineups/7001.json",
        format!(
            "[{},\n{}]",
            squad("Brent", "Bo Ash", 4),
            squad("Avon", "Alan Bruno Low", 9)
        ),
    );
    sandbox.write("in/matches.json", r#"[{"match_id": 7001, "match_date": "2021-06-11", "home_score": 2, "away_score": 0, "home_team": {"home_team_name": "Avon"}, "away_team": {"away_team_name": "Brent"}}]"#);
    sandbox.run(&["index", "in"]).succeeds();
    assert_eq!(results(&sandbox), ["2021-06-11 Avon [2,0] Brent null"]);
    assert_eq!(
        events(&sandbox),
        [
            "goal 45 2 Alan Bruno Low Avon",
            "own_goal 53 null Bo Ash Brent"
        ]
    );
    assert_eq!(
        fields(
            [&sandbox.ask("kind:goal player:Zico9 show:count")],
            "value exact"
        ),
        ["1 true"]
    );
}

#[test]
fn every_sheet_of_a_workbook_is_read() {
    for name in ["fen.xlsx", "fen.xls", "fen.ods"] {
        let (sandbox, run) = index(document(name), &[]);
        run.succeeds();
        let wanted = [
            "2024-09-01 Oxley [2,1] Brindle null",
            "2024-09-08 Dunmère [0,0] Oxley null",
            "2024-10-03 Brindle [3,2] Dunmère null",
        ];
        assert_eq!(results(&sandbox), wanted, "{name}");
    }
}

#[test]
fn a_word_file_and_a_pdf_give_the_events_of_their_text() {
    let told = |bytes: Vec<u8>| index(bytes, &[]).0.facts()[0]["events"].take();
    let wanted = told(sample("portugal-serbia-page.txt").into());
    assert_eq!(items(&wanted).len(), 23);
    for name in ["portugal-serbia-page.docx", "portugal-serbia-page.pdf"] {
        assert_eq!(told(document(name)), wanted, "{name}");
    }
}

pub fn zipped(parts: &[(&str, &[u8], usize)]) -> Vec<u8> {
    let mut package = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes, times) in parts {
        let quickly = zip::write::SimpleFileOptions::default().compression_level(Some(1));
        package.start_file(*name, quickly).unwrap();
        (0..*times).for_each(|_| package.write_all(bytes).unwrap());
    }
    package.finish().unwrap().into_inner()
}

pub fn pdf(page: &str, content: &str) -> String {
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".into(),
        format!("<</Type/Page/Parent 2 0 R/Contents 4 0 R{page}>>"),
        format!(
            "<</Length {}>>\nstream\n{content}\nendstream",
            content.len()
        ),
    ];
    let (mut file, mut places) = ("%PDF-1.4\n".to_string(), String::new());
    for (number, object) in (1..).zip(objects) {
        places += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!(
        "{file}xref\n0 5\n0000000000 65535 f \n{places}trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{}\n%%EOF",
        file.len()
    )
}

#[test]
fn a_document_that_is_a_scan_or_a_bomb_or_panics_costs_only_itself() {
    let mut workbook = zip::ZipArchive::new(std::io::Cursor::new(document("fen.xlsx"))).unwrap();
    let mut parts = Vec::new();
    for at in 0..workbook.len() {
        let mut part = workbook.by_index(at).unwrap();
        // A last cell in the far corner, so that the sheet has 17 billion.
        let corner = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>"#;
        let text = std::io::read_to_string(&mut part)
            .unwrap()
            .replace("</sheetData>", corner);
        parts.push((part.name().unwrap().to_string(), text));
    }
    let parts: Vec<_> = parts
        .iter()
        .map(|(name, text)| (name.as_str(), text.as_bytes(), 1))
        .collect();

    let sandbox = Sandbox::new();
    sandbox.write("in/good", FOOTBALL_DATA);
    sandbox.write("in/scan", pdf("/MediaBox[0 0 600 800]", "0 0 9 9 re f"));
    sandbox.write("in/panics", pdf("", "BT /F9 9 Tf (x) Tj ET"));
    sandbox.write(
        "in/vast",
        zipped(&[("word/document.xml", &[b' '; 1 << 20], 257)]),
    );
    sandbox.write("in/sparse", zipped(&parts));
    sandbox.write("in/photos", zipped(&[("a.jpg", b"\0", 1)]));
    let run = sandbox.run(&["index", "in"]);
    for cause in [
        "scan: the PDF holds no text, so it is probably a scan",
        "panics: the document is damaged",
        "vast: a document may expand to 256 MiB",
    ] {
        assert!(run.err.contains(cause), "{cause}: {}", run.err);
    }
    assert!(
        run.code == 2 && run.out.contains("photos: nothing in it is a report"),
        "{}",
        run.out
    );
    assert_eq!(results(&sandbox).len(), 5);
}

#[test]
fn a_news_export_is_a_report_for_each_article_with_its_date() {
    let stories = [
        (
            "Portugal 1-2 Serbia",
            "November 15, 2021",
            "Serbia beat Portugal 2-1 on Sunday. Dusan Tadic scored the equaliser.",
        ),
        (
            "Spain 1-0 Sweden",
            "November 17, 2021",
            "Spain beat Sweden 1-0. Alvaro Morata scored the winner.",
        ),
    ];
    let exports: [fn(&str, &str, &str) -> String; 3] = [
        |title, day, text| {
            format!(
                "{title}\nThe Fen Courier\n{day}\n\nCopyright 2021\nLength: 20 words\nBody\n\n{text}\n\nLoad-Date: March 3, 2022\n\nEnd of Document\n"
            )
        },
        |title, day, text| {
            format!(
                "{title}\n20 words\n{day}\nThe Fen Courier\nEnglish\n(c) 2021\n{text}\nDocument FENCOU0020211115ehbf00001\n"
            )
        },
        |title, day, text| {
            format!(
                "{}\n{title}\n\nFull text: {text}\n\nSubject: Soccer\n\nPublication date: {day}\n",
                "_".repeat(60)
            )
        },
    ];
    for export in exports {
        let text = stories
            .map(|(title, day, text)| export(title, day, text))
            .concat();
        let wanted = [
            "2021-11-14 Portugal [1,2] Serbia null",
            "2021-11-17 Spain [1,0] Sweden null",
        ];
        assert_eq!(results(&Sandbox::holding(&[&text])), wanted, "{text}");
    }
}

#[test]
fn a_day_of_publication_is_not_given_as_the_day_of_play() {
    let article = "Oxley 2-1 Brindle\nThe Fen Courier\nAugust 4, 2024\n\nLength: 9 words\nBody\n\n\
        Oxley beat Brindle 2-1. Al Low scored the winner.\n\nEnd of Document\n";
    let dates = |sandbox: &Sandbox| fields(&sandbox.export("matches"), "date date_published");
    let alone = Sandbox::holding(&[article]);
    assert_eq!(dates(&alone), ["2024-08-04 true"]);
    for day in ["2024-08-03", "2024-08-04"] {
        let answer = alone.ask(&format!("of:matches date:{day} show:count"));
        assert_eq!(answer["exact"], false, "{answer}");
        assert!(
            answer.to_string().contains("day of publication"),
            "{answer}"
        );
    }
    let exported = alone.export("matches")[0].to_string();
    assert_eq!(dates(&Sandbox::holding(&[&exported])), dates(&alone));

    let both = Sandbox::holding(&[article, FOOTBALL_DATA]);
    assert_eq!(dates(&both), ["2024-08-03 false", "2025-02-01 false"]);
    let notes = both.export("matches")[0]["notes"].to_string();
    assert!(!notes.contains("date"), "{notes}");
}

#[test]
fn a_kick_that_a_list_calls_missed_may_have_been_saved() {
    let kicks = r#"{"date": "2024-05-18", "home": "Oxley", "away": "Brindle", "score": [0, 0], "shootout": [1, 0], "events": [
        {"kind": "shootout_kick", "team": "Oxley", "player": "Al Low", "outcome": "scored"},
        {"kind": "shootout_kick", "team": "Brindle", "player": "Bo Tate", "outcome": "missed"}]}"#;
    let commentary = r#"{"date": "2024-05-18", "home": "Oxley", "away": "Brindle", "commentary": [
        {"minute": "120", "text": "Penalty Shootout begins Oxley 0, Brindle 0."},
        {"minute": "120", "text": "Goal! Oxley 0(1), Brindle 0. Al Low (Oxley) converts the penalty with a right footed shot to the top left corner."},
        {"minute": "120", "text": "Penalty saved. Bo Tate (Brindle) right footed shot saved in the bottom left corner."}]}"#;
    let count = |sandbox: &Sandbox, outcome: &str| {
        let answer = sandbox.ask(&format!("kind:shootout_kick outcome:{outcome} show:count"));
        fields([&answer], "value exact").concat()
    };
    let listed = Sandbox::holding(&[kicks]);
    assert_eq!(count(&listed, "saved,missed,woodwork"), "1 true");
    assert_eq!(count(&listed, "scored"), "1 true");
    assert_eq!(count(&listed, "saved"), "null false");
    let described = Sandbox::holding(&[kicks, commentary]);
    let outcomes = fields(&described.export("events"), "player outcome");
    assert_eq!(outcomes, ["Al Low scored", "Bo Tate saved"]);
}

#[test]
fn what_would_be_misread_is_refused_by_name() {
    let refused = [
        (
            "home,away,score\nAvon,,2-1",
            "line 2: it has a score, and does not name both teams",
        ),
        (
            "match_id,type,player,team\n1,Goal,Al Low,Avon\n1,Penalty Won,Al Low,Avon",
            "not known: Penalty Won",
        ),
        (
            "type,player,team\ngoal,Al,Avon\ngoal,Bo,Brent\ngoal,Cy,Oxley",
            "several matches",
        ),
        (
            "date,venue,result,gf,ga,opponent,team\n2020-05-01,Home,W,2,1,Brent,Avon\n2020-05-01,Away,L,1,2,Avon,Brent Town\n2020-05-08,Away,L,1,2,Avon,Oxley",
            "match log",
        ),
        (
            r#"[{"home": "Avon", "away": "Brent", "score": {"whole": [2, 1], "part": [3, 0]}}]"#,
            "score",
        ),
        (
            r#"{"content": {"matchFacts": {"teams": ["Avon", "Brent"]}}}"#,
            "FotMob's JSON",
        ),
        (
            "<?xml version=\"1.0\"?><SoccerFeed><Player/></SoccerFeed>",
            "Opta's XML",
        ),
        (
            &"[Aug 20]\nAvon        2-0 Brent\n".repeat(12),
            "list of results",
        ),
    ];
    for (text, cause) in refused {
        index(text, &[]).1.fails_with(cause);
    }
}

#[test]
fn a_stored_file_that_would_now_be_refused_still_answers() {
    let (sandbox, run) = index(
        "date,home,away,goals_x,goals_y\n2020-05-01,Avon,Brent,2,1",
        &["--map", "home_score=goals_x", "--map", "away_score=goals_y"],
    );
    run.succeeds();
    let store = rusqlite::Connection::open(sandbox.path("index/pressbox.sqlite")).unwrap();
    store
        .execute("UPDATE files SET options = '{}'", [])
        .unwrap();
    sandbox.run(&["rebuild"]).succeeds();
    assert_eq!(results(&sandbox), ["2020-05-01 Avon null Brent null"]);
}

#[test]
fn an_open_quote_costs_one_row_whose_line_is_named() {
    let (sandbox, run) = index(
        "home,away,score\r\nAvon,Brent,1-0\r\n\"Oxley,Avon,2-2\r\nBrent,Oxley,3-0\r\n",
        &[],
    );
    run.fails_with("line 3: a quote is opened and never closed");
    assert_eq!(results(&sandbox).len(), 2);
}

#[test]
fn the_date_in_a_sites_header_is_not_the_matchs() {
    let page = r#"<html><header><time datetime="2026-01-05">Today</time></header><article><h1>Avon 2-1 Brent</h1><time datetime="2020-05-01"></time></article>"#;
    assert_eq!(
        results(&Sandbox::holding(&[page])),
        ["2020-05-01 Avon [2,1] Brent null"]
    );
}

#[test]
fn a_dry_run_shows_the_reading_and_makes_no_archive() {
    let (sandbox, run) = index(FOOTBALL_DATA, &["--dry-run"]);
    insta::assert_snapshot!(run.succeeds().out.split_once('\n').unwrap().1);
    assert!(!sandbox.path("index").exists());
}
