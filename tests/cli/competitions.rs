//! Points, tables and champions by each competition's rules.

use serde_json::{Value, json};

use crate::support::{Sandbox, fields, items};

const TEAMS: [&str; 4] = ["Ashby", "Bourne", "Crowle", "Digby"];
const HEADINGS: &str = "date,competition,stage,home,away,score\n";

/// Ashby and Bourne end level. Ashby won their meetings, and Bourne have the better goal difference.
const SCORES: [[&str; 4]; 4] = [
    ["", "1-0", "0-1", "1-0"],
    ["0-0", "", "5-0", "5-0"],
    ["0-1", "0-1", "", "0-0"],
    ["0-1", "0-1", "1-1", ""],
];

/// Twelve matches, one every 18 days from the first of a month.
fn season(competition: &str, (year, month): (u32, u32), teams: [&str; 4]) -> String {
    let pairs = (0..16).map(|at| (at % 4, (at % 4 + at / 4) % 4)).skip(4);
    let row = |(nth, (home, away)): (u32, (usize, usize))| {
        let months = month - 1 + nth * 18 / 30;
        let date = format!(
            "{}-{:02}-{:02}",
            year + months / 12,
            months % 12 + 1,
            1 + nth * 18 % 30
        );
        format!(
            "{date},{competition},,{},{},{}\n",
            teams[home], teams[away], SCORES[home][away]
        )
    };
    (0..).zip(pairs).map(row).collect()
}

fn holding(rows: &str) -> Sandbox {
    Sandbox::holding(&[&format!("{HEADINGS}{rows}")])
}

fn with_rules(sandbox: &Sandbox, rules: &str) {
    sandbox.write("index/rules.txt", rules);
}

#[track_caller]
fn assert_exactly(sandbox: &Sandbox, question: &str, value: Value) {
    let answer = sandbox.ask(question);
    assert_eq!(
        (&answer["value"], &answer["exact"]),
        (&value, &json!(true)),
        "{answer}"
    );
}

#[track_caller]
fn assert_declined(sandbox: &Sandbox, question: &str, why: &str) {
    let answer = sandbox.ask(question);
    assert_eq!(answer["type"], "declined", "{answer}");
    assert!(answer["text"].as_str().unwrap().contains(why), "{answer}");
}

fn notes(sandbox: &Sandbox, question: &str) -> String {
    sandbox.ask(question)["notes"].to_string()
}

#[test]
fn a_win_is_worth_what_it_was_in_that_season() {
    let sandbox = holding(
        &[1980, 1981]
            .map(|year| season("English First Division", (year, 9), TEAMS))
            .concat(),
    );
    let points = |season| sandbox.ask(&format!("how many points did Ashby get in {season}"));
    assert_eq!(
        fields([&points("1980-81"), &points("1981-82")], "value bound"),
        ["9 at_least", "13 at_least"]
    );
    assert!(notes(&sandbox, "team:Ashby season:1980-81 sum:points").contains("2 points for a win"));
    assert_eq!(
        fields(
            items(&sandbox.ask("team:Ashby season:1980-81 show:record")["rows"]),
            "label value"
        ),
        ["won 4", "drawn 1", "lost 1"]
    );
    // That division had 22 teams.
    assert_declined(
        &sandbox,
        "where did Ashby finish in 1980-81",
        "does not hold the whole",
    );
    assert_declined(
        &sandbox,
        "how many points did Ashby finish with in 1980-81",
        "does not hold the whole",
    );
}

#[test]
fn an_unknown_rule_is_named_where_it_matters_and_the_users_file_settles_it() {
    let sandbox = holding(&season("Wold League", (2010, 9), TEAMS));
    assert_exactly(&sandbox, "where did Crowle finish", json!(3));
    assert_declined(&sandbox, "who won the league", "ties: goal difference");
    assert_declined(&sandbox, "who was relegated", "relegated: bottom 3");
    assert_eq!(sandbox.ask("show:table")["exact"], false);
    assert!(notes(&sandbox, "how many points did Ashby get").contains("before any deductions"));

    with_rules(
        &sandbox,
        "[Wold League]\nties: head-to-head\nrelegated: bottom 1",
    );
    assert_exactly(&sandbox, "who won the league", json!(["Ashby"]));
    assert_exactly(&sandbox, "who was relegated", json!(["Digby"]));

    with_rules(
        &sandbox,
        "\u{feff}[wold league]\r\nTies : Goal Difference\r\nwin: 3\r\n2010-11 deducted: 4 from Crowle\r\ndeductions: all listed\r\nrelegated: bottom 1\r\n",
    );
    let questions = [
        "who won the league",
        "Wold League table",
        "where did Crowle finish",
        "who was relegated",
        "how many points did Crowle get",
        "Crowle points at home",
    ];
    insta::assert_snapshot!(
        sandbox.relative(
            &questions
                .map(|question| sandbox.run(&["search", "--limit", "4", question]).out)
                .join("\n")
        )
    );

    with_rules(&sandbox, "[Wold League]\nties: toss of a coin");
    sandbox
        .run(&["search", "show:table"])
        .fails_with("rules.txt: line 2: `toss of a coin` is not a list from goal difference");
}

#[test]
fn points_from_the_years_of_change_depend_on_the_rule() {
    let sandbox = holding(&season("Wold League", (1988, 9), TEAMS));
    let answer = sandbox.ask("team:Ashby sum:points");
    assert_eq!(answer["exact"], false);
    assert!(
        answer["notes"].to_string().contains("two points or three"),
        "{answer}"
    );
    assert_exactly(&sandbox, "where did Digby finish", json!(4));
}

#[test]
fn points_that_a_score_does_not_show_are_never_exact() {
    let sandbox = holding(&season("Major League Soccer", (1997, 3), TEAMS));
    let question = "team:Ashby measure:sum(points)";
    assert_eq!(sandbox.ask(question)["exact"], false);
    assert!(notes(&sandbox, question).contains("such as shoot-outs"));
    with_rules(
        &sandbox,
        "[Major League Soccer]\npoints: unknown\ntitle: other\n",
    );
    assert_exactly(&sandbox, question, json!(13));
    assert!(notes(&sandbox, question).contains("points that the results earned"));
}

#[test]
fn play_offs_are_in_no_table_and_decide_the_title_only_by_rule() {
    let sandbox = holding(
        &(season("Wold League", (2010, 9), TEAMS)
            + "2011-05-20,Wold League,Final,Crowle,Bourne,2-0\n"),
    );
    assert_exactly(&sandbox, "how many points did Crowle get", json!(5));
    assert_exactly(&sandbox, "who won the final", json!(["Crowle"]));
    assert_declined(&sandbox, "finish:1 show:team", "title: play-offs");
    with_rules(
        &sandbox,
        "[Wold League]\nties: goal difference\ntitle: table",
    );
    assert_exactly(&sandbox, "finish:1 show:team", json!(["Bourne"]));
    with_rules(&sandbox, "[Wold League]\ntitle: play-offs");
    assert_exactly(&sandbox, "finish:1 show:team", json!(["Crowle"]));
}

#[test]
fn a_final_is_won_over_all_its_legs_or_its_replay() {
    let sandbox = holding(
        "1979-05-02,UEFA Cup,Final,Ashby,Bourne,2-1\n1979-05-16,UEFA Cup,Final,Bourne,Ashby,1-0\n\
         1985-05-02,UEFA Cup,Final,Crowle,Digby,3-0\n\
         1972-05-06,FA Cup,Final,Ashby,Digby,1-1\n1972-05-11,FA Cup,Final replay,Ashby,Digby,0-1\n\
         1973-05-05,FA Cup,Final,Ashby,Crowle,2-2\n",
    );
    assert_exactly(
        &sandbox,
        "who won the UEFA Cup in 1978-79",
        json!(["Bourne"]),
    );
    assert_exactly(&sandbox, "who won the FA Cup in 1971-72", json!(["Digby"]));
    assert_declined(&sandbox, "who won the UEFA Cup in 1984-85", "lacks a leg");
    assert_declined(
        &sandbox,
        "who won the FA Cup in 1972-73",
        "lacks a leg, a replay",
    );
}

#[test]
fn the_gaps_between_fixtures_give_the_seasons() {
    let seasons = |sandbox: &Sandbox| {
        fields(
            items(&sandbox.ask("of:matches by:season")["rows"]),
            "label value",
        )
    };
    let summers = holding(
        &[2010, 2011]
            .map(|year| season("Wold League", (year, 4), TEAMS))
            .concat(),
    );
    assert_eq!(seasons(&summers), ["2010 12", "2011 12"]);
    assert_exactly(&summers, "where did Crowle finish in 2011", json!(3));
    with_rules(&summers, "[Wold League]\nruns: from March");
    assert_eq!(seasons(&summers), ["2010-11 12", "2011-12 12"]);

    let late = holding(
        &(season("Wold League", (2010, 12), TEAMS).replace("2011-06-19", "2011-07-09")
            + &season("Wold League", (2011, 10), TEAMS)),
    );
    assert_eq!(seasons(&late), ["2010-11 12", "2011-12 12"]);
}

#[test]
fn teams_that_never_meet_are_ranked_apart() {
    let others = ["Elston", "Fulbeck", "Glinton", "Hale"];
    let sandbox = holding(
        &[TEAMS, others]
            .map(|teams| season("Wold League", (2010, 9), teams))
            .concat(),
    );
    assert_exactly(&sandbox, "where did Hale finish", json!(4));
    assert_eq!(
        fields(items(&sandbox.ask("show:table")["rows"]), "rank"),
        ["1", "2", "3", "4", "1", "2", "3", "4"]
    );
}

#[test]
fn a_tier_takes_its_country_from_its_file_and_a_code_its_meaning_from_its_publisher() {
    let sandbox = Sandbox::new();
    let tier = |year, home| {
        format!(
            "Date,Season,home,visitor,FT,hgoal,vgoal,tier\n{year}-09-09,{year},{home},Digby,1-0,1,0,1\n"
        )
    };
    sandbox.write("in/england.csv", tier(1950, "Ashby"));
    sandbox.write("in/england-new.csv", tier(2000, "Bourne"));
    sandbox.write("in/holland.csv", tier(2000, "Crowle"));
    sandbox.write(
        "in/EC.csv",
        "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nEC,13/09/10,Elston,Hale,1,0\n",
    );
    sandbox.run(&["index", "in"]).succeeds();
    let mut competitions = fields(&sandbox.export("matches"), "competition");
    competitions.sort();
    assert_eq!(
        competitions,
        [
            "English First Division",
            "Eredivisie",
            "National League",
            "Premier League"
        ]
    );
}

#[test]
fn ladies_are_women_and_are_not_the_men() {
    let sandbox = holding(
        "2020-01-05,,,Ashby Ladies,Hale Ladies,2-0\n2020-01-12,,,Ashby Women,Digby Women,1-0\n2020-01-11,,,Ashby,Digby,4-0\n",
    );
    assert_eq!(
        sandbox.ask("of:sides team:\"Ashby Women\" sum:scored")["value"],
        3
    );
    assert_eq!(
        sandbox.ask("how many goals did Ashby Ladies score")["value"],
        3
    );
    assert_eq!(sandbox.ask("how many goals did Ashby score")["value"], 4);
}

#[test]
fn a_few_fixtures_that_run_on_into_july_are_one_season_and_the_next_autumns_are_not() {
    let sandbox = holding(
        "2019-09-07,Wold League,,Ashby,Bourne,1-0\n2020-02-08,Wold League,,Crowle,Digby,1-0\n2020-06-24,Wold League,,Digby,Ashby,1-0\n\
         2020-07-08,Wold League,,Bourne,Crowle,1-0\n2020-09-05,Wold League,,Ashby,Crowle,1-0\n",
    );
    assert_exactly(&sandbox, "of:matches season:2019-20 show:count", json!(4));
}

#[test]
fn a_match_that_was_awarded_with_no_score_is_counted_and_has_no_result() {
    let sandbox = Sandbox::holding(&[
        "date,home,away,score,status\n2020-02-01,Ashby,Bourne,0-0,awarded\n2020-02-08,Crowle,Ashby,1-1,\n",
    ]);
    assert_exactly(&sandbox, "of:matches show:count", json!(2));
    assert_exactly(&sandbox, "result:drawn show:count", json!(1));
    assert!(notes(&sandbox, "result:drawn show:count").contains("no score for 1 match"));
}

#[test]
fn a_cup_and_a_match_of_no_known_competition_stay_out_of_the_league() {
    let league = "date,home,away,score,competition\n2024-03-02,Avon,Brent,2-0,Fen League\n2024-03-09,Brent,Colne,1-1,Fen League\n";
    let sandbox = Sandbox::holding(&[league, "Date: 2024-03-20\nColne 5-0 Avon\n"]);
    assert!(
        sandbox.ask("league table")["text"]
            .as_str()
            .unwrap()
            .starts_with("Avon")
    );

    let sandbox = Sandbox::holding(&[&format!("{league}2024-03-20,Colne,Avon,5-0,Fen Cup\n")]);
    for question in ["how many goals in the cup", "how many cup goals"] {
        assert_eq!(sandbox.ask(question)["value"], 5, "{question}");
    }
}
