//! Events and lookups from written reports.

use serde_json::json;

use crate::support::{Sandbox, fields};

const REPORT: &str = "Kit Marlow scored twice as Avon United beat Brent Town 3-1 on Saturday.\n\
    Avon, who lost 4-0 at Chelsea last week, took the lead in the 12th minute when Marlow headed home Ollie Venn's cross.\n\
    Dario Sant equalised for Brent from the penalty spot three minutes after the break, and Rex Howe should have scored but shot wide.\n\
    Marlow restored the lead on the hour, slotting home his second goal. Jude Farrow was sent off in the 70th minute.\n\
    Ollie Venn sealed the win five minutes from time, firing home from 20 yards.\n\
    Player ratings Avon: Marlow (9), Venn (8), Hale (6), Birch (6), Nash (7) Brent: Sant (7), Howe (5), Farrow (3), Dunn (5), Cray (6)";

#[test]
fn the_result_the_goals_and_a_sending_off_from_words_alone() {
    let sandbox = Sandbox::holding(&[REPORT]);
    assert_eq!(
        fields(&sandbox.export("matches"), "home away score home_known"),
        ["Avon United Brent Town [3,1] false"]
    );
    let expected = [
        "goal Kit Marlow Avon United 12 head false Ollie Venn",
        "goal Dario Sant Brent Town 48 null true null",
        "goal Kit Marlow Avon United 60 null null null",
        "red_card Jude Farrow Brent Town 70 null false null",
        "goal Ollie Venn Avon United 85 null null null",
    ];
    assert_eq!(
        fields(
            &sandbox.export("events"),
            "kind player team minute body penalty assist"
        ),
        expected
    );
    assert!(
        sandbox
            .run(&["search", "Venn goals"])
            .out
            .contains("prose only")
    );
}

#[test]
fn a_second_paper_adds_quotes_and_no_goals() {
    let other = "Avon United beat Brent Town 3-1, with Kit Marlow scoring twice. Dario Sant scored a penalty for Brent before Ollie Venn scored the third goal.";
    let sandbox = Sandbox::holding(&[REPORT, other]);
    assert_eq!(
        (
            sandbox.export("matches").len(),
            &sandbox.ask("goals")["total"]
        ),
        (1, &json!(4))
    );
}

#[test]
fn a_vague_time_gives_bounds_and_a_teams_total_comes_from_the_score() {
    let text = "Kit Marlow opened the scoring midway through the first half, firing home from close range. The rest is a blur.";
    let sandbox = Sandbox::holding(&[
        &json!({"home": "Avon", "away": "Brent", "score": [3, 0], "text": text}).to_string(),
    ]);
    assert_eq!(
        fields(&sandbox.export("events"), "minute earliest latest"),
        ["null 15 32"]
    );
    assert_eq!(
        fields(
            &[
                "how many goals did Avon score",
                "how many goals did Marlow score"
            ]
            .map(|question| sandbox.ask(question)),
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
    let sandbox = Sandbox::holding(&[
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
            sandbox.ask(question)["passages"][0]["match"]["away"],
            "Brent",
            "{question}"
        );
    }
}

#[test]
fn a_round_up_is_split_into_its_matches() {
    let sandbox = Sandbox::holding(&[
        "Arsenal stayed top with a 2-0 win over Burnley on Saturday.\n\
        Kit Marlow headed Arsenal in front after 20 minutes and Ollie Venn scored the second from close range. Burnley seldom threatened.\n\
        Elsewhere, Everton beat Fulham 1-0. Dario Sant scored the winner for Everton in the 70th minute.\n\
        In the day's other game, Brentford drew 0-0 with Wolves.\n\
        Southampton won 3-1 at Watford in the late kick-off.",
    ]);
    let mut matches = fields(&sandbox.export("matches"), "home away score");
    matches.sort();
    assert_eq!(
        matches,
        [
            "Arsenal Burnley [2,0]",
            "Brentford Wolverhampton Wanderers [0,0]",
            "Everton Fulham [1,0]",
            "Southampton Watford [3,1]"
        ]
    );
    let mut goals = fields(&sandbox.export("events"), "player team");
    goals.sort();
    assert_eq!(
        goals,
        [
            "Dario Sant Everton",
            "Kit Marlow Arsenal",
            "Ollie Venn Arsenal"
        ]
    );
}

#[test]
fn a_live_blog_is_a_timeline_newest_first() {
    let play = "Brent Town keep the ball for a while and get nowhere with it.\n".repeat(4);
    let blog = format!(
        "FULL-TIME: Avon United 2-0 Brent Town\n{play}\
        78' GOAL! Ollie Venn drives the ball into the bottom corner to make it two!\n\
        66' CHANCE! Rex Howe gets in behind and shoots wide.\n{play}\
        HALF-TIME: Avon United 1-0 Brent Town\n\
        23' GOAL! Kit Marlow heads home from six yards and the hosts lead!\n\
        9' SAVE! Dario Sant is denied by the goalkeeper.\n\
        1' KICK-OFF! We are under way.\n\
        Jude Farrow scored twice when these sides last met.\n\
        Hello and welcome to our live coverage of Avon United against Brent Town."
    );
    let sandbox = Sandbox::holding(&[&blog]);
    assert_eq!(
        fields(&sandbox.export("matches"), "home away score"),
        ["Avon United Brent Town [2,0]"]
    );
    assert_eq!(
        fields(&sandbox.export("events"), "player minute"),
        ["Kit Marlow 23", "Ollie Venn 78"]
    );
}

#[test]
fn results_in_other_words_and_teams_that_no_table_has() {
    let play = "Kit Marlow opened the scoring in the 12th minute with a header. Dario Sant equalised with a low shot before half-time.";
    let cases = [
        (
            format!("Dalheim beat Ostervik 2-1 on Sunday. {play} Ollie Venn scored the winner."),
            "Dalheim Ostervik [2,1]",
        ),
        (
            format!("Fulham slumped to a 4-1 loss at Everton on Sunday. {play}"),
            "Everton Fulham [4,1]",
        ),
        (
            format!("Ghana beat Mali 5-4 on penalties after a 1-1 draw on Sunday. {play}"),
            "Ghana Mali [1,1]",
        ),
        (
            format!(
                "Arsenal midfielder Kit Marlow scored as Spain earned a 3-1 win over Chile. {play}"
            ),
            "Chile Spain [1,3]",
        ),
    ];
    for (text, expected) in cases {
        let mut game = Sandbox::holding(&[&text])
            .export("matches")
            .pop()
            .expect(&text);
        if game["home"].as_str() > game["away"].as_str() {
            game = json!({"home": game["away"], "away": game["home"], "score": [game["score"][1], game["score"][0]]});
        }
        assert_eq!(fields([&game], "home away score"), [expected]);
    }
}

#[test]
fn officials_victims_and_opponents_are_given_nothing() {
    let text = "Avon beat Brent 2-0. An own goal from Brent defender Tom Reed put Avon ahead in the 9th minute. \
        Kit Marlow went close after 30 minutes. Marlow scored the second, picking up Rex Howe's sloppy pass and firing home.\n\
        The referee, Alan Birch, booked Jude Farrow. Appeals for a penalty after a challenge on Ollie Venn were dismissed.\n\
        Brent have not won since Walter Okoro's dismissal.";
    let sandbox = desk_of(text);
    let events = sandbox.export("events");
    assert_eq!(
        fields(&events, "kind player team assist"),
        ["own_goal Tom Reed Brent null", "goal Kit Marlow Avon null"]
    );
    assert!(
        events[1]["evidence"][0]["quote"]
            .as_str()
            .unwrap()
            .contains("Marlow scored the second")
    );
}

fn events_of(text: &str) -> Vec<String> {
    fields(&desk_of(text).export("events"), "kind player")
}

#[test]
fn a_card_goes_to_the_player_who_is_shown_it() {
    let text = "Avon and Brent drew 0-0. Walter Okoro dismissed rumours of a rift. Ida Kestrel had booked rooms for the night. \
        It ended with Alan Birch booking Dunn. A claim for handball by Rex Howe dismissed at once did not help. \
        Jude Farrow, playing in place of the injured Ollie Venn, was sent off. \
        When he tripped Kit Marlow, a second booking looked certain. They were trying to get Dario Sant sent off. \
        Tomas Verity was dismissed from the touchline. Leo Nash: Wasn't sent off for an elbow.\n\
        The captain, Tom Reed, was sent off for a lunge. Avon had Sam Hale booked late on, and Ned Cray booked twice. \
        Reed had been tripped by Abe Moss who was booked.";
    let mut cards = events_of(text);
    cards.sort();
    let expected = [
        "red_card Tom Reed",
        "yellow_card Abe Moss",
        "yellow_card Ned Cray",
        "yellow_card Sam Hale",
    ];
    assert_eq!(cards, expected);
}

#[test]
fn a_name_is_parted_from_the_words_around_it() {
    for (sentence, name) in [
        ("Hurricane Kit Marlow was sent off.", "Kit Marlow"),
        ("Strikers Kit Marlow was sent off.", "Kit Marlow"),
        (
            "Fans queue at the Wharf Kit Marlow was sent off.",
            "Kit Marlow",
        ),
        ("Then Sam Best was sent off.", "Sam Best"),
        (
            "Then Marlow was sent off. They crowd round Marlow Avon held on.",
            "Marlow",
        ),
        ("So were Rex Howe & Marlow sent off.", "Marlow"),
        (
            "Rex Howe shot wide. They crowd round Rex Howe Marlow was sent off.",
            "Marlow",
        ),
        (
            "They crowd round Kit Harrowby Haworrby was sent off.",
            "Kit Harrowby",
        ),
        (
            "The roar of the Marlow Insurance grew. Then Marlow was sent off.",
            "Marlow",
        ),
        (
            "Then Ana Funes Ruiz was sent off, and Funes fumed.",
            "Ana Funes Ruiz",
        ),
    ] {
        let text = format!("Avon and Brent drew 0-0 on a wet night.\n{sentence}");
        assert_eq!(events_of(&text), [format!("red_card {name}")], "{sentence}");
    }
}

#[test]
fn a_sheets_own_words_are_no_names() {
    let text = "Avon beat Brent 1-0.\n\
        Avon: Ash, Bell, Cole, Dunn, Eady (sub Lamb 66), Ford, Gale, Hart, Ince, Judd, Kerr. Subs not used Moss, Nash Booked Ford\n\
        Letters Received (15)";
    assert_eq!(events_of(text), ["substitution Lamb", "yellow_card Ford"]);
}

#[test]
fn a_team_sheet_needs_no_colons() {
    let text = "Avon Rovers Athletic Wanderers drew with Brent.\n\
        Avon Rovers Athletic Wanderers 4-1-2-3 Ash; Bell, Cole, Dunn, Eady (Lamb, 66); Ford; Gale, Hart; Ince, Judd, Kerr. Subs not used Moss, Nash.\n\
        Brent Oake; Pike, Quin, Reed, Sant, Tull, Upson, Venn, Webb, Yeo, Zane. Booked Reed.";
    let sandbox = Sandbox::holding(&[
        &json!({"home": "Avon Rovers Athletic Wanderers", "away": "Brent", "text": text})
            .to_string(),
    ]);
    let players = fields(&sandbox.export("players"), "name role");
    for expected in [
        "Ash starter",
        "Kerr starter",
        "Lamb substitute",
        "Moss unused",
        "Oake starter",
        "Zane starter",
    ] {
        assert!(
            players.contains(&expected.to_string()),
            "{expected}: {players:?}"
        );
    }
    assert_eq!(
        fields(&sandbox.export("events"), "kind player")[..],
        ["substitution Lamb", "yellow_card Reed"]
    );
}

fn desk_of(text: &str) -> Sandbox {
    Sandbox::holding(&[&json!({"home": "Avon", "away": "Brent", "text": text}).to_string()])
}

#[test]
fn a_report_that_never_gives_its_result_has_no_score() {
    let opening = "It rained all day. The manager had asked for patience. The crowd had little. Avon pressed. Brent sat deep.";
    let score = |last: &str| {
        fields(
            &desk_of(&format!("{opening} {last}")).export("matches"),
            "score",
        )
    };
    for last in [
        "Avon should have made it 3-0 before the end.",
        "Brent had the better chances at 1-1.",
        "“We could have won 2-0,” the manager said.",
        "Avon had a 3-1 win over Chelsea to thank for their place.",
        "Avon had managed a 2-0 win at Brent in October.",
        "Avon have not been so poor since a 2-0 win over Brent.",
        "Ten years ago, Avon beat Brent 4-0.",
        "Avon could not repeat their 5-0 victory over Brent from May 1999.",
        "Brent faced a 1-0 deficit.",
        "Soon it was 2-0.",
    ] {
        assert_eq!(score(last), ["null"], "{last}");
    }
    assert_eq!(score("In the end Avon beat Brent 2-0."), ["[2,0]"]);
}

#[test]
fn a_penalty_is_not_the_spot_a_claim_or_a_miss() {
    for (sentence, penalty) in [
        ("Kit Marlow scored a penalty in the 70th minute.", true),
        (
            "Kit Marlow met a cross on the penalty spot and scored in the 70th minute.",
            false,
        ),
        (
            "Kit Marlow demanded a penalty, got up and scored in the 70th minute.",
            false,
        ),
        (
            "Kit Marlow made up for his penalty miss by scoring in the 70th minute.",
            false,
        ),
    ] {
        let sandbox = desk_of(&format!(
            "Avon beat Brent 1-0 with a goal from Kit Marlow. {sentence}"
        ));
        let expected = format!("Kit Marlow {}", if penalty { "true" } else { "null" });
        assert_eq!(
            fields(&sandbox.export("events"), "player penalty"),
            [expected],
            "{sentence}"
        );
    }
}

#[test]
fn two_teams_ratings_are_never_one_teams() {
    let rated = |names: &str| names.replace(' ', " (6), ") + " (6)";
    let avon = rated("Ash Bell Cole Dunn Eady Ford Gale Hart Ince Judd Kerr");
    let brent = rated("Oake Pike Quin Reed Sant Tull Upson Venn Webb Yeo Zane");
    let team_of_venn = |heading: &str| {
        let sandbox = desk_of(&format!(
            "Avon and Brent drew 0-0. Venn was sent off.\nPlayer ratings Avon: {avon} Subs: Moss {heading} {brent}"
        ));
        fields(&sandbox.export("events"), "player team")
    };
    assert_eq!(team_of_venn("Brent:"), ["Venn Brent"]);
    assert_eq!(team_of_venn("(5) Avon:"), ["Venn null"]);
    assert_eq!(team_of_venn("(5),"), ["Venn null"]);
}

#[test]
fn a_sure_yes_does_not_make_its_count_sure() {
    let sandbox = Sandbox::holding(&[REPORT]);
    for (question, text) in [
        (
            "was Jude Farrow sent off",
            "Yes. Jude Farrow received a red card at 70' in Avon United 3-1 Brent Town.",
        ),
        (
            "kind:red_card by:player | value:>0 show:yes_no",
            "Yes. Only Jude Farrow received more than 0 straight red cards: 1, as far as the reports show.",
        ),
        (
            "did Kit Marlow score",
            "Yes. Kit Marlow scored 2 goals, at 12' and 60' in Avon United 3-1 Brent Town.",
        ),
    ] {
        let answer = sandbox.ask(question);
        assert_eq!(answer["text"], text);
        assert_eq!(fields([&answer], "value exact bound"), ["true true null"]);
    }
}

const GOALS: &str = "Kit Marlow opened the scoring for Avon in the 12th minute with a header. \
    Ollie Venn scored Avon's second goal on the hour, firing home from 20 yards.";

#[test]
fn goals_in_prose_are_never_counted_into_a_score() {
    let sandbox = desk_of(&format!(
        "Avon beat Brent with ease, and deserved the win. {GOALS}"
    ));
    assert_eq!(
        fields(&sandbox.export("matches"), "score score_basis"),
        ["null null"]
    );
    assert_eq!(
        fields(&sandbox.export("events"), "player minute"),
        ["Kit Marlow 12", "Ollie Venn 60"]
    );
    let goals = sandbox.ask("how many goals did Marlow score");
    assert_eq!(fields([&goals], "value bound"), ["1 at_least"]);
    assert_eq!(sandbox.ask("did Avon beat Brent")["type"], "declined");
}

#[test]
fn a_line_up_or_a_scrap_of_commentary_makes_no_score_of_prose() {
    let sheet = "Avon: Ash, Bell, Cole, Dunn, Eady (Lamb 66), Ford, Gale, Hart, Ince, Marlow, Venn. Booked: Ford.";
    let foul = json!([{"minute": "5", "text": "Foul by Tom Reed (Brent)."}]);
    for (mut record, goals) in [
        (json!({"text": format!("It rained all day.\n{sheet}")}), 0),
        (json!({"text": format!("{GOALS}\n{sheet}")}), 2),
        (json!({"text": GOALS, "commentary": foul}), 2),
    ] {
        (record["home"], record["away"]) = (json!("Avon"), json!("Brent"));
        let sandbox = Sandbox::holding(&[&record.to_string()]);
        assert_eq!(
            fields(&sandbox.export("matches"), "score"),
            ["null"],
            "{record}"
        );
        let kinds = fields(&sandbox.export("events"), "kind");
        assert_eq!(
            kinds.iter().filter(|kind| *kind == "goal").count(),
            goals,
            "{record}"
        );
    }
}

#[test]
fn a_score_whose_winner_is_unclear_is_unknown_and_its_goals_stay() {
    let sandbox = desk_of(
        "The final score was 2-1. Kit Marlow opened the scoring in the 12th minute with a header. \
        Dario Sant equalised with a low shot before half-time.",
    );
    assert_eq!(
        fields(&sandbox.export("matches"), "home away score"),
        ["Avon Brent null"]
    );
    assert_eq!(
        fields(&sandbox.export("events"), "player"),
        ["Kit Marlow", "Dario Sant"]
    );
}

const ELSEWHERE: &str = "Elsewhere, Everton beat Fulham 1-0. Dario Sant scored the winner for Everton in the 70th minute.\n\
    In the day's other game, Brentford drew 0-0 with Wolves.\n\
    Southampton won 3-1 at Watford in the late kick-off.";

fn results_of(text: &str) -> Vec<String> {
    let mut results = fields(
        &Sandbox::holding(&[text]).export("matches"),
        "home away score",
    );
    results.sort();
    results
}

#[test]
fn two_teams_that_a_round_up_only_names_together_make_no_match() {
    let text = format!(
        "Arsenal stayed ahead of Liverpool with a late win on Saturday.\n\
        Kit Marlow headed Arsenal in front after 20 minutes and Ollie Venn scored the second from close range. \
        Liverpool kept pace with Arsenal, as Rex Howe scored for Liverpool in the 60th minute.\n{ELSEWHERE}"
    );
    assert_eq!(
        results_of(&text),
        [
            "Brentford Wolverhampton Wanderers [0,0]",
            "Everton Fulham [1,0]",
            "Southampton Watford [3,1]"
        ]
    );
}

#[test]
fn a_town_is_no_nations_opponent() {
    let text = format!(
        "Arsenal stayed top with a 2-0 win over Burnley on Saturday.\n\
        Kit Marlow headed Arsenal in front after 20 minutes and Ollie Venn scored the second from close range.\n\
        {ELSEWHERE}\nIn the day's other match, Ghana won 2-1 at Sunderland."
    );
    let results = results_of(&text);
    assert_eq!(results.len(), 4, "{results:?}");
    assert!(!results.concat().contains("Ghana"), "{results:?}");
}

#[test]
fn the_mark_of_full_time_is_no_part_of_a_team() {
    assert_eq!(
        results_of(&format!(
            "FT Hull 2 - 0 Stoke as the hosts ease home\n{}",
            GOALS.replace("Avon", "Hull")
        )),
        ["Hull City Stoke City [2,0]"]
    );
}

#[test]
fn a_manager_whom_the_record_names_is_shown_no_players_card() {
    let text = "Avon and Brent drew 0-0. Okoro was sent off for dissent. Tom Reed was sent off for a lunge.";
    let record = json!({"home": "Avon", "away": "Brent", "managers": {"home": "Walter Okoro"}, "text": text});
    let events = Sandbox::holding(&[&record.to_string()]).export("events");
    assert_eq!(fields(&events, "kind player"), ["red_card Tom Reed"]);
}

#[test]
fn a_name_that_is_misspelt_again_and_again_is_one_player() {
    for typo in ["Farringdon", "Kit Farringdon"] {
        let sandbox = desk_of(&format!(
            "Avon and Brent drew 0-0. Kit Farrington had the best chance, and Kit Farrington was booked for diving. \
            {typo} was booked for that dive late on. {typo} left the pitch angry."
        ));
        let cards = fields(&sandbox.export("events"), "kind player");
        assert_eq!(cards, ["yellow_card Kit Farrington"], "{typo}");
    }
}

#[test]
fn a_dateline_gives_way_to_the_day_that_the_article_names() {
    // 12 March 2024 was a Tuesday.
    for (credit, day, expected) in [
        ("", "on Saturday", "2024-03-09 false"),
        ("", "last night", "2024-03-11 false"),
        ("", "on Friday", "2024-03-12 true"),
        ("By Ann Vale\n", "at home", "2024-03-12 true"),
        ("", "at home", "2024-03-12 false"),
    ] {
        let text = format!(
            "{credit}12 March 2024\n{}",
            REPORT.replace("on Saturday", day)
        );
        let matches = Sandbox::holding(&[&text]).export("matches");
        assert_eq!(
            fields(&matches, "date date_published"),
            [expected],
            "{text}"
        );
    }
}

#[test]
fn a_date_beside_other_words_is_the_matchs_only_by_a_competition_or_the_day_named() {
    for (line, day, expected) in [
        (
            "The Fen Echo, Monday 11 March 2024",
            "on Saturday",
            "2024-03-09 null",
        ),
        ("The Fen Echo, Monday 11 March 2024", "at home", "null null"),
        (
            "We use cookies to make this site work better for you.\nPublished 9 March 2024, 17:42",
            "this afternoon",
            "2024-03-09 null",
        ),
        (
            "Fen League | Saturday 9th March 2024 | Att: 1,204",
            "at home",
            "2024-03-09 1204",
        ),
    ] {
        let text = format!("{line}\n{}", REPORT.replace("on Saturday", day));
        let matches = Sandbox::holding(&[&text]).export("matches");
        assert_eq!(fields(&matches, "date attendance"), [expected], "{text}");
    }
}

const CUP_TIE: &str = "Avon United 2-2 Brent Town\n<lead>\n\
    Kit Marlow scored twice in the first half, on 15 and 40 minutes, to put Avon in control. \
    Dario Sant pulled one back in the 62nd minute and Rex Howe equalised in the 85th.";

#[test]
fn a_shootout_in_an_article_is_read_or_left_unknown() {
    for (lead, expected) in [
        (
            "Brent Town knocked Avon United out of the cup, winning 4-3 on penalties after a 2-2 draw.",
            "[3,4]",
        ),
        (
            "Brent Town held Avon United to a 2-2 draw but lost 4-3 on penalties.",
            "[4,3]",
        ),
        (
            "Avon United were beaten 5-4 on penalties by Brent Town after a 2-2 draw.",
            "[4,5]",
        ),
        (
            "Avon United drew 2-2 with Brent Town, who won the shoot-out 4-2.",
            "[2,4]",
        ),
    ] {
        let matches = Sandbox::holding(&[&CUP_TIE.replace("<lead>", lead)]).export("matches");
        assert_eq!(fields(&matches, "shootout"), [expected], "{lead}");
    }
    let lead = "Avon United and Brent Town drew 2-2, and the tie was settled on penalties.";
    let sandbox = Sandbox::holding(&[&CUP_TIE.replace("<lead>", lead)]);
    let run = sandbox.run(&["search", "shootout:true show:count"]);
    assert!(run.out.contains("cannot"), "{}", run.out);
}

#[test]
fn two_minutes_may_share_a_word() {
    let lead = "Avon United and Brent Town drew 2-2 on Saturday.";
    let sandbox = Sandbox::holding(&[&CUP_TIE.replace("<lead>", lead)]);
    assert_eq!(
        fields(&sandbox.export("events"), "player minute"),
        [
            "Kit Marlow 15",
            "Kit Marlow 40",
            "Dario Sant 62",
            "Rex Howe 85"
        ]
    );
}

#[test]
fn an_article_says_which_kind_of_red_a_team_sheet_lists() {
    let text = REPORT.replace(
        "was sent off in the 70th minute",
        "was sent off for a second bookable offence",
    );
    let sheet = "Brent Town: Hale, Farrow, Sant, Howe, Dunn, Cray, Ames, Bell, Cole, Dow, Eve.\nSent off: Farrow 70";
    let sandbox = Sandbox::holding(&[&format!("Avon United 3-1 Brent Town\n{text}\n{sheet}")]);
    let events = fields(&sandbox.export("events"), "kind minute");
    assert!(events.contains(&"second_yellow 70".into()), "{events:?}");
}

#[test]
fn the_man_of_the_match_is_not_everyone_who_played() {
    let run =
        Sandbox::holding(&[REPORT]).run(&["search", "who was man of the match in Avon v Brent"]);
    assert!(run.out.contains("awards"), "{}", run.out);
}

#[test]
fn a_line_of_scorers_is_read_only_if_it_adds_up() {
    let goals = |text: &str| {
        fields(
            &Sandbox::holding(&[text]).export("events"),
            "player minute team",
        )
    };
    assert_eq!(
        goals("Avon 0 Brent 3 (HT 0-2)\n\nScorers: Day 9, 44 (pen), Orr 63\n"),
        ["Day 9 Brent", "Day 44 Brent", "Orr 63 Brent"]
    );
    assert_eq!(
        goals("Avon 1-1 Brent\n\nGoals: Brent: Day 9; Avon: Low 70\n"),
        ["Day 9 Brent", "Low 70 Avon"]
    );
    let two_lists = goals(
        "Avon 0-2 Brent\n\nThe reserves drew.\n\nScorers: Fox 5, Ash 8\n\nFirst team.\n\nScorers: Day 9, Orr 63\n",
    );
    assert!(
        !two_lists
            .iter()
            .any(|goal| goal.starts_with("Fox") && goal.ends_with("Brent")),
        "{two_lists:?}"
    );
    // Day scored twice, and not in the second minute.
    assert!(!goals("Avon 0-3 Brent\n\nScorers: Day 2, Orr 1\n").contains(&"Day 2 Brent".into()));
    assert!(
        Sandbox::holding(&["Round 3 Game 2\n\nScorers: Day 9\n"])
            .export("matches")
            .is_empty()
    );
}

#[test]
fn a_short_live_blog_makes_a_dated_match() {
    let sandbox = Sandbox::holding(&[
        "LIVE: Avon Rovers v Brent Athletic\n9 March 2024\n\n1' Off we go.\n\
        20' GOAL! Avon 1-0 Brent. Al Low scores from close in.\n45' Half-time: Avon 1-0 Brent\n\
        60' Brent are on top.\n90' Full-time: Avon Rovers 1-0 Brent Athletic\n",
    ]);
    assert_eq!(
        fields(&sandbox.export("matches"), "home score date"),
        ["Avon Rovers [1,0] 2024-03-09"]
    );
}

#[test]
fn two_goals_in_a_sentence_do_not_share_their_details() {
    let sandbox = Sandbox::holding(&[
        "Avon 2-0 Brent\n\nAvon beat Brent 2-0 at home. Al Low scored twice for the hosts, in the 8th and 35th minutes, \
         the second from the penalty spot after Bo Day had handled on the line.\n",
        "Colne 2-0 Dunley\n\nCy Orr scored twice as Colne beat Dunley 2-0. Orr opened the scoring in the fifth minute and \
         doubled the lead on 27 minutes from Ed Fox's cross.\n",
    ]);
    let goals = fields(&sandbox.export("events"), "player minute assist");
    for goal in ["Al Low 8 null", "Al Low 35 null", "Cy Orr 5 null"] {
        assert!(goals.contains(&goal.into()), "{goal} in {goals:?}");
    }
    assert_eq!(sandbox.ask("penalty:true minute:8")["total"], 0);
}

#[test]
fn a_scorer_is_of_the_side_that_he_scored_for() {
    let sandbox = Sandbox::holding(&[
        "Avon Town slumped to a 2-1 defeat at Brent United this afternoon.\n\n\
         Al Low hit the bar, before substitute Cy Orr sealed it for Brent in the 82nd minute.\n",
    ]);
    assert_eq!(
        fields(&sandbox.export("events"), "player team"),
        ["Cy Orr Brent United"]
    );
    let text = sandbox.ask("goals")["text"].take();
    assert!(
        text.as_str().unwrap().contains("one for Avon Town"),
        "{text}"
    );
}
