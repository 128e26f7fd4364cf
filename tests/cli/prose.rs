//! Events and lookups from written reports.

use serde_json::json;

use crate::support::{Desk, fields};

const REPORT: &str = "Kit Marlow scored twice as Avon United beat Brent Town 3-1 on Saturday.\n\
    Avon, who lost 4-0 at Chelsea last week, took the lead in the 12th minute when Marlow headed home Ollie Venn's cross.\n\
    Dario Sant equalised for Brent from the penalty spot three minutes after the break, and Rex Howe should have scored but shot wide.\n\
    Marlow restored the lead on the hour, slotting home his second goal. Jude Farrow was sent off in the 70th minute.\n\
    Ollie Venn sealed the win five minutes from time, firing home from 20 yards.\n\
    Player ratings Avon: Marlow (9), Venn (8), Hale (6), Birch (6), Nash (7) Brent: Sant (7), Howe (5), Farrow (3), Dunn (5), Cray (6)";

#[test]
fn the_result_the_goals_and_a_sending_off_from_words_alone() {
    let desk = Desk::holding(&[REPORT]);
    assert_eq!(
        fields(&desk.export("matches"), "home away score home_known"),
        ["Avon United Brent Town [3,1] false"]
    );
    let expected = [
        "goal Kit Marlow Avon United 12 head false Ollie Venn",
        "goal Dario Sant Brent Town 48 null true null",
        "goal Kit Marlow Avon United 60 null false null",
        "red_card Jude Farrow Brent Town 70 null false null",
        "goal Ollie Venn Avon United 85 null false null",
    ];
    assert_eq!(
        fields(
            &desk.export("events"),
            "kind player team minute body penalty assist"
        ),
        expected
    );
    assert!(
        desk.run(&["search", "Venn goals"])
            .out
            .contains("prose only")
    );
}

#[test]
fn a_second_paper_adds_quotes_and_no_goals() {
    let other = "Avon United beat Brent Town 3-1, with Kit Marlow scoring twice. Dario Sant scored a penalty for Brent before Ollie Venn scored the third goal.";
    let desk = Desk::holding(&[REPORT, other]);
    assert_eq!(
        (desk.export("matches").len(), &desk.ask("goals")["total"]),
        (1, &json!(4))
    );
}

#[test]
fn a_vague_time_gives_bounds_and_a_teams_total_comes_from_the_score() {
    let text = "Kit Marlow opened the scoring midway through the first half, firing home from close range. The rest is a blur.";
    let desk = Desk::holding(&[
        &json!({"home": "Avon", "away": "Brent", "score": [3, 0], "text": text}).to_string(),
    ]);
    assert_eq!(
        fields(&desk.export("events"), "minute earliest latest"),
        ["null 15 32"]
    );
    assert_eq!(
        fields(
            &[
                "how many goals did Avon score",
                "how many goals did Marlow score"
            ]
            .map(|question| desk.ask(question)),
            "value bound"
        ),
        ["3 null", "1 at_least"]
    );
}

#[test]
fn a_lookup_finds_the_match_first_and_knows_synonyms() {
    let report = |date: &str, away: &str, text: &str| {
        json!({"date": date, "home": "Avon", "away": away, "text": text}).to_string()
    };
    let desk = Desk::holding(&[
        &report(
            "2016-12-26",
            "Brent",
            "The manager was jeered by the supporters at the end.",
        ),
        &report(
            "2016-10-01",
            "Corve",
            "The boss was booed by the fans, and booed again.",
        ),
    ]);
    for question in [
        "why was the boss booed on Boxing Day 2016",
        "fans booed against Brent",
        "suporters jeered Brent",
    ] {
        assert_eq!(
            desk.ask(question)["passages"][0]["match"]["away"],
            "Brent",
            "{question}"
        );
    }
}
