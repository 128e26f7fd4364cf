//! Faults that were found once, by fuzzing or on real reports.

use crate::support::{Sandbox, fields};

#[test]
fn a_year_that_no_date_can_have_is_a_mistake() {
    Sandbox::with_samples()
        .run(&["search", "date:3296"])
        .fails_with("`3296` is not a value of `date`");
}

#[test]
fn a_delay_can_run_to_more_than_an_hour_of_added_time() {
    let sandbox = Sandbox::holding(&[
        "minute,text\n90'+68',Foul by Al Low (Avon).\n90'+69',Foul by Bo Day (Brent).\n",
    ]);
    assert_eq!(
        fields(&sandbox.export("events"), "minute added"),
        ["90 68", "90 69"]
    );
    assert_eq!(sandbox.ask("clock:>90+68")["total"], 1);
}

#[test]
fn a_new_report_of_a_known_pair_of_teams_is_not_deleted_with_the_old_state() {
    let sandbox = Sandbox::holding(&["Date: 2023-01-10\nAvon 1-0 Brent\n"]);
    sandbox.write("return", "Date: 2023-04-10\nBrent 2-2 Avon\n");
    sandbox.run(&["index", "return"]).succeeds();
    assert_eq!(
        fields(&sandbox.export("matches"), "score"),
        ["[1,0]", "[2,2]"]
    );
}

#[test]
fn a_goal_from_prose_takes_its_place_among_untimed_lines() {
    let game = Sandbox::with_samples().ask("Portugal v Serbia")["matches"][0].take();
    assert_eq!(fields([&game["events"][0]], "kind minute"), ["goal 2"]);
}

#[test]
fn a_comment_above_records_does_not_make_them_prose() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "records",
        "# saved in 2024\n{\"home\":\"Avon\",\"away\":\"Brent\",\"score\":[2.0,\"1\"]}\n",
    );
    sandbox
        .run(&["index", "records"])
        .fails_with("line 1: not valid JSON");
    assert_eq!(
        fields(&sandbox.export("matches"), "home score"),
        ["Avon [2,1]"]
    );
}

#[test]
fn a_player_is_spelt_as_in_the_latest_match_whichever_was_read_first() {
    let goal = |year, away, player| {
        let events = format!(r#"[{{"kind":"goal","team":"Avon","player":"{player}"}}]"#);
        format!(
            r#"{{"date":"{year}-01-10","home":"Avon","away":"{away}","score":[1,0],"events":{events}}}"#
        )
    };
    let (early, late) = (
        goal(2020, "Brent", "Rene Low"),
        goal(2021, "Corve", "René Low"),
    );
    for records in [format!("{early}\n{late}"), format!("{late}\n{early}")] {
        assert_eq!(
            Sandbox::holding(&[&records]).ask("Rene Low")["value"][0],
            "René Low"
        );
    }
}

#[test]
fn assists_are_not_all_the_goals() {
    let sandbox = Sandbox::with_league();
    // Of Oxley's nine goals, one was a penalty and one more had no assist.
    assert_eq!(sandbox.ask("how many assists did Oxley have")["value"], 7);
    assert_eq!(sandbox.ask("Oxley goals with an assist")["total"], 7);
}

#[test]
fn an_undated_match_keeps_the_id_that_the_first_release_gave_it() {
    let sandbox = Sandbox::holding(&[
        r#"{"home":"Avon","away":"Brent","score":[1,0],"events":[{"kind":"goal","player":"Al Low","team":"Avon","minute":9}]}"#,
    ]);
    assert_eq!(fields(&sandbox.export("matches"), "id"), ["m-afe02e1892e1"]);
}

#[test]
fn two_names_alone_are_compared_on_the_usual_figures() {
    let sandbox = Sandbox::with_league();
    let cells = |question| {
        crate::support::fields(
            sandbox.ask(question)["rows"].as_array().unwrap(),
            "label cells",
        )
    };
    assert_eq!(
        cells("compare Oxley and Brindle"),
        ["Oxley [6,4,1,1,9,5,4,13]", "Brindle [6,4,0,2,10,6,4,12]"]
    );
    assert!(cells("compare Roke and Nock")[0].starts_with("Tansy Roke [6,2,"));
}

#[test]
fn a_share_of_a_clubs_goals_is_not_one_of_appearances() {
    assert_eq!(
        Sandbox::with_league().ask("who scored the largest share of his club's goals")["type"],
        "declined"
    );
}

#[test]
fn a_line_with_two_keys_is_named_by_both() {
    let sandbox = Sandbox::with_league();
    let text = |query| sandbox.ask(query)["text"].as_str().unwrap().to_string();
    assert!(
        text("kind:goal team:Oxley by:assist,player top:1")
            .ends_with("by assist and player: Wren Ashby, Tansy Roke came top, with 2.")
    );
    assert!(text("kind:goal by:assist,player | show:count").contains("combinations of"));
}

#[test]
fn a_team_sheet_may_say_that_a_sending_off_was_a_second_yellow() {
    for remark in ["(69, second yellow)", "(two bookings) 69"] {
        let sandbox = Sandbox::holding(&[&format!(
            "Oxley 0-0 Brindle\n\nOxley: Ash, Bell, Cox, Dean, Eve, Fay, Gray, Hart, Ince, Jay, Kerr. Booked: Cox. Sent off: Cox {remark}."
        )]);
        let mut cards = fields(&sandbox.export("events"), "kind player");
        cards.sort();
        assert_eq!(cards, ["second_yellow Cox", "yellow_card Cox"]);
    }
}

#[test]
fn a_later_goal_in_the_sentence_does_not_make_the_first_a_header() {
    let sandbox = Sandbox::holding(&[
        "Tarn 2-0 Quarley\n\nTarn beat Quarley 2-0 on Saturday. Nell Pryor scored in the 12th minute, and Pryor added a \
         second goal with a header in the 80th minute.\n",
    ]);
    let goals = fields(&sandbox.export("events"), "minute body");
    assert!(goals.contains(&"12 null".into()), "{goals:?}");
}

#[test]
fn a_count_of_matches_is_not_called_a_count_of_clean_sheets() {
    let sandbox = Sandbox::holding(&[
        "date,home,away,score\n2023-03-04,Avon,Brent,0-0\n2023-03-11,Brent,Avon,1-0\n",
    ]);
    let said = |question| {
        let text = fields([&sandbox.ask(question)], "text").concat();
        text.split(':').next().unwrap().to_owned()
    };
    assert_eq!(
        said("of:matches conceded:0 show:count"),
        "There were 2 matches with a clean sheet"
    );
    assert_eq!(
        said("how many clean sheets"),
        "There were 3 clean sheets, counting each side apart"
    );
}

#[test]
fn a_cups_year_is_not_the_season_before_a_leagues() {
    let sandbox = Sandbox::holding(&["date,competition,season,home,away,score\n\
         2023-10-07,Fen League,2023-24,Avon,Brent,1-0\n\
         2024-06-01,Estuary Cup,2024,Avon,Brent,2-0\n\
         2024-10-05,Fen League,2024-25,Avon,Brent,3-0\n"]);
    assert_eq!(sandbox.ask("how many goals last season")["value"], 1);
}

#[test]
fn a_page_pasted_with_its_menus_is_still_a_report() {
    let sandbox = Sandbox::holding(&[
        "Skip to content\nHome | News | Sport | Jobs\nWe use cookies to improve the site. Accept\n\n\
         Avon 2-1 Brent: Late Low goal settles derby\nBy Ann Vale, Sports Reporter\nPublished 17:42, 3 March 2018\n\
         Share on Facebook Share on X\n\nAl Low scored an 88th-minute winner as Avon beat Brent 2-1 on Saturday.\n\n\
         READ MORE: Colne 4-0 Oxley: Day hits hat-trick\n",
    ]);
    assert_eq!(
        fields(&sandbox.export("matches"), "home score away"),
        ["Avon [2,1] Brent"]
    );
    assert_eq!(sandbox.ask("of:reports title:derby")["total"], 1);
    assert_eq!(sandbox.ask("text:Colne")["total"], 0);
}

#[test]
fn a_date_after_the_competition_and_a_referee_after_the_story_are_read() {
    let sandbox = Sandbox::holding(&["Avon 1-0 Brent\nFen League, 3 March 2018\n\n\
         Al Low scored the only goal as Avon beat Brent 1-0. Referee: Jo Reed. Attendance: 412.\n"]);
    assert_eq!(
        fields(&sandbox.export("matches"), "date referee attendance"),
        ["2018-03-03 Jo Reed 412"]
    );
}

#[test]
fn a_goal_of_unknown_side_is_still_in_its_match() {
    let record = r#"{"home": "Avon", "away": "Brent", "score": [1, 1], "events": [{"kind": "goal", "player": "Al Low"}, {"kind": "goal", "player": "Bo Day"}]}"#;
    let sandbox = Sandbox::holding(&[record]);
    assert_eq!(
        sandbox.ask("who scored in Avon v Brent")["value"],
        serde_json::json!(["Al Low", "Bo Day"])
    );
    assert_eq!(sandbox.ask("how many goals in Avon v Brent")["value"], 2);
    assert_eq!(sandbox.ask("who scored for Avon")["type"], "declined");
}
