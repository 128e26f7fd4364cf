//! Which reports are one match, and which mentions one event.

use serde_json::{Value, json};

use crate::support::{Sandbox, fields, items};

fn record(more: Value) -> String {
    let mut record = json!({"home": "Avon", "away": "Brent", "score": [1, 0]});
    more.as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| record[key] = value.clone());
    record.to_string()
}

#[test]
fn a_page_and_a_wire_report_tell_each_event_once() {
    let answer = Sandbox::with_samples().ask("Portugal v Serbia");
    let events = items(&answer["matches"][0]["events"]);
    let of_kind =
        |kind: &str, names| fields(events.iter().filter(|event| event["kind"] == kind), names);
    assert_eq!(
        of_kind("goal", "player minute prose_only"),
        [
            "Renato Sanches 2 true",
            "Dusan Tadic null true",
            "Aleksandar Mitrovic 90 false"
        ]
    );
    assert_eq!(
        of_kind("yellow_card", "minute"),
        ["8", "13", "61", "66", "67", "70", "90"]
    );
    assert_eq!(
        of_kind("yellow_card", "player")[6],
        "Aleksandar Mitrovic",
        "a booking after a change is the substitute's"
    );
    assert!(
        of_kind("substitution", "player minute").contains(&"João Félix 83".into()),
        "Sequeira is João Félix"
    );
    assert_eq!(
        (
            of_kind("substitution", "id").len(),
            of_kind("attempt", "latest")[0].as_str()
        ),
        (9, "83")
    );
    assert!(
        answer["notes"][0]
            .as_str()
            .unwrap()
            .contains("another report puts it at 85'")
    );
}

#[test]
fn which_reports_are_one_match() {
    let dated = |date: &str| record(json!({"date": date}));
    let cases = [
        (
            "one day",
            vec![
                dated("2023-01-10"),
                record(json!({"date": "2023-01-10", "score": [2, 0]})),
            ],
            1,
        ),
        (
            "a day apart, one score",
            vec![dated("2023-01-10"), dated("2023-01-11")],
            1,
        ),
        (
            "a day apart, two scores",
            vec![
                dated("2023-01-10"),
                record(json!({"date": "2023-01-11", "score": [2, 0]})),
            ],
            2,
        ),
        (
            "undated, the same score and no people",
            vec![dated("2023-01-10"), record(json!({}))],
            2,
        ),
        (
            "undated never bridges",
            vec![dated("2023-01-10"), dated("2024-01-10"), record(json!({}))],
            3,
        ),
        (
            "undated, other home side",
            vec![
                dated("2023-01-10"),
                record(json!({"home": "Brent", "away": "Avon", "score": [0, 1]})),
            ],
            2,
        ),
        (
            "records of one file",
            vec![format!(
                "{}\n{}",
                record(json!({"id": 1})),
                record(json!({"id": 2}))
            )],
            2,
        ),
        (
            "categories",
            vec![
                record(json!({"date": "2023-01-10", "category": "men"})),
                record(json!({"date": "2023-01-10", "category": "women"})),
            ],
            2,
        ),
        (
            "two ids",
            vec![
                "eventId,date,home,away\n1,2023-01-10,Avon,Brent\n2,2023-01-10,Avon,Brent\n".into(),
            ],
            2,
        ),
        (
            "one id, two spellings",
            vec![
                "eventId,home,away\n1,Avon,Brent\n".into(),
                "eventId,home,away\n1,Avon Utd,Brent\n".into(),
            ],
            1,
        ),
    ];
    for (name, files, matches) in cases {
        assert_eq!(
            Sandbox::holding(&files.iter().map(String::as_str).collect::<Vec<_>>())
                .export("matches")
                .len(),
            matches,
            "{name}"
        );
    }
}

#[test]
fn a_record_corrects_the_commentary() {
    let feed = "Date: 2023-01-10\nFirst Half begins.\n30' Goal! Avon 1, Brent 0. Tom Reed (Avon) header to the top left corner.\nMatch ends, Avon 1, Brent 0.";
    let correction = record(
        json!({"date": "2023-01-10", "events": [{"kind": "own_goal", "minute": 30, "team": "Brent", "player": "Sam Pike"}]}),
    );
    let answer = Sandbox::holding(&[feed, &correction]).ask("goals");
    assert_eq!(
        fields(items(&answer["events"]), "kind player"),
        ["own_goal Sam Pike"]
    );
    assert!(
        answer["notes"][0]
            .as_str()
            .unwrap()
            .contains("another report credits Tom Reed")
    );
}

#[test]
fn goals_never_outnumber_the_score() {
    let feed = "10' Goal! Avon 1, Brent 0. Al Low (Avon) header.\n50' Goal! Avon 1, Brent 0. Tom Reed (Avon) header.\nMatch ends, Avon 1, Brent 0.";
    assert_eq!(
        Sandbox::holding(&[feed]).ask("who scored")["value"],
        json!(["Tom Reed"])
    );
}

#[test]
fn the_winner_gave_a_lead_that_was_never_lost() {
    let goals: Vec<Value> = [("Avon", "A"), ("Brent", "B"), ("Avon", "C"), ("Avon", "D"), ("Brent", "E")]
        .iter()
        .zip(1..)
        .map(|((team, player), minute)| json!({"kind": "goal", "minute": minute, "team": team, "player": player}))
        .collect();
    let events =
        Sandbox::holding(&[&record(json!({"score": [3, 2], "events": goals}))]).export("events");
    assert_eq!(
        fields(&events, "opener equaliser winner"),
        [
            "true false false",
            "false true false",
            "false false true",
            "false false false",
            "false false false"
        ]
    );
}

#[test]
fn a_card_on_the_bench_does_not_change_minutes_or_men() {
    let players = json!([{"name": "Al Low", "team": "Avon", "role": "starter"}, {"name": "Tom Reed", "team": "Avon", "role": "substitute"}]);
    let event = |kind, minute, player, other: Option<&str>| json!({"kind": kind, "minute": minute, "team": "Avon", "player": player, "other": other});
    let events = [
        event("substitution", 60, "Tom Reed", Some("Al Low")),
        event("red_card", 70, "Al Low", None),
        event("goal", 80, "Tom Reed", None),
    ];
    let sandbox = Sandbox::holding(&[&record(
        json!({"players": players, "events": events, "complete": ["cards", "substitutions"]}),
    )]);
    assert_eq!(
        fields(&sandbox.export("players"), "name minutes"),
        ["Al Low 60", "Tom Reed 30"]
    );
    assert_eq!(sandbox.ask("how many goals with ten men")["value"], 0);
}

#[test]
fn aliases_join_and_split_names() {
    let goal = |date: &str, team: &str, player: &str| {
        record(
            json!({"date": date, "home": team, "events": [{"kind": "goal", "minute": 5, "team": team, "player": player}]}),
        )
    };
    let sandbox = Sandbox::holding(&[
        &goal("2023-01-10", "Avon", "Tom Reed"),
        &goal("2023-02-10", "Avon", "Tommy R"),
        &goal("2023-03-10", "Corve", "Tom Reed"),
    ]);
    sandbox.write(
        "index/aliases.txt",
        "# ours\nTommy R = Tom Reed\nTom Reed @ Corve = Thomas Reed\n",
    );
    assert_eq!(
        fields(
            items(&sandbox.ask("goals by player")["rows"]),
            "label value"
        ),
        ["Tom Reed 2", "Thomas Reed 1"]
    );
    sandbox.write("index/aliases.txt", "nonsense\n");
    sandbox
        .run(&["search", "goals"])
        .fails_with("aliases.txt: line 1");
}

#[test]
fn a_match_that_one_table_enters_twice_a_day_apart_is_suspected() {
    let goals = |id, day| {
        format!(
            "{id},2022-03-{day},Avon,Brent,9,Avon,Al Low\n{id},2022-03-{day},Avon,Brent,70,Brent,Cy Roke\n"
        )
    };
    let sandbox = Sandbox::holding(&[&format!(
        "match_id,date,home,away,minute,team,scorer\n{}{}",
        goals("a", 12),
        goals("b", 13)
    )]);
    let answer = sandbox.ask("kind:goal player:Low show:count");
    assert_eq!(answer["exact"], false);
    assert!(
        answer["notes"]
            .to_string()
            .contains("may be the same match"),
        "{answer}"
    );
}

/// A table in which Avon play so many teams on one day.
fn crowded_day(heading: &str, matches: u32) -> String {
    let row = |n: u32| {
        let letters = [n % 26, n / 26 % 26, n / 676].map(|place| char::from(b'a' + place as u8));
        format!(
            "2023-03-04,Avon,T{}wick,{}-1,x\n",
            String::from_iter(letters),
            n % 5
        )
    };
    format!("date,home,away,score,{heading}\n") + &(0..matches).map(row).collect::<String>()
}

#[test]
fn two_tables_of_one_crowded_day_give_each_match_once() {
    let sandbox = Sandbox::holding(&[&crowded_day("venue", 700), &crowded_day("referee", 700)]);
    assert_eq!(sandbox.ask("of:matches show:count")["value"], 700);
}

#[test]
fn a_small_addition_to_a_large_archive_finds_its_match_under_another_name() {
    let row = |day| {
        format!(
            "2023-{:02}-{:02},Avon,Brent Wanderers,1-0\n",
            1 + day / 5,
            1 + day % 5 * 5
        )
    };
    let table = "date,home,away,score\n".to_string() + &(0..60).map(row).collect::<String>();
    let sandbox = Sandbox::holding(&[&table]);
    let count = |query: &str| sandbox.ask(&format!("{query} show:count"))["value"].clone();
    let goal = json!({"kind": "goal", "team": "Avon", "player": "Tom Reed"});
    let late = json!({"away": "Brent", "date": "2023-02-06", "events": [goal]});
    sandbox.write("late.json", record(late));
    sandbox.run(&["index", "late.json"]).succeeds();
    assert_eq!([count("of:matches"), count("of:reports")], [60, 61]);
    sandbox.run(&["remove", "late.json"]).succeeds();
    assert_eq!([count("of:matches"), count("of:reports")], [60, 60]);
}

#[test]
fn disagreements_past_a_thousand_are_counted() {
    let goal =
        |minute| json!({"kind": "goal", "team": "Brent", "minute": minute, "player": "Al Low"});
    let events: Vec<Value> = (0..400).map(|n| goal(1 + n % 90)).collect();
    let report = |venue| record(json!({"date": "2023-03-04", "venue": venue, "events": events}));
    let sandbox = Sandbox::holding(&[&report("A"), &report("B"), &report("C")]);
    let game = sandbox.export("matches")[0].to_string();
    assert!(game.contains("Reports differ on 200 more points"));
}

#[test]
fn the_score_tells_which_team_an_own_goal_stands_under() {
    let sandbox = Sandbox::new();
    sandbox.write("goals.csv", "date,home,away,scorer,team,minute,notes\n\
        2024-03-09,Avon,Brent,Al Low,Avon,20,\n2024-03-09,Avon,Brent,Bo Day,Brent,55,\n2024-03-09,Avon,Brent,Al Low,Avon,81,og\n");
    let run = sandbox.run(&["index", "goals.csv"]).succeeds();
    assert!((run.out + &run.err).contains("an own goal counts for the team beside it"));
    sandbox.write(
        "report.txt",
        "Date: 2024-03-09\nAvon 1-2 Brent\n\nBrent beat Avon 2-1 in the rain.\n",
    );
    sandbox.run(&["index", "report.txt"]).succeeds();
    let goals = fields(&sandbox.export("events"), "kind team");
    assert!(
        !goals.contains(&"own_goal Avon".into()),
        "an article moved it: {goals:?}"
    );
    for (score, scorers_team) in [("1-2", "Avon"), ("2-1", "Brent")] {
        sandbox.write(
            "results.csv",
            format!("date,home,away,score\n2024-03-09,Avon,Brent,{score}\n"),
        );
        sandbox.run(&["index", "results.csv"]).succeeds();
        assert_eq!(
            fields(&sandbox.export("events")[2..], "kind team"),
            [format!("own_goal {scorers_team}")]
        );
    }
}
