//! The ways in which a report could be lost, and is not.

use rusqlite::Connection;

use crate::support::{Desk, ROOT, fields, table};

const AVON: &str = r#"{"date": "2020-05-01", "home": "Avon", "away": "Brent", "score": [1, 0], "events": [{"kind": "goal", "minute": 9, "team": "Avon", "player": "Al Low"}]}"#;
const OXLEY: &str =
    r#"{"date": "2020-05-08", "home": "Oxley", "away": "Dunmere", "score": [2, 0]}"#;
const CORVE: &str = r#"{"date": "2020-05-15", "home": "Corve", "away": "Elm", "score": [4, 0]}"#;
const STORE: &str = "index/pressbox.sqlite";

fn sql(desk: &Desk, statement: &str) {
    Connection::open(desk.path(STORE))
        .unwrap()
        .execute_batch(statement)
        .unwrap();
}

fn damage(desk: &Desk, name: &str) {
    sql(
        desk,
        &format!(
            "UPDATE chunks SET zstd = x'00' WHERE file IN (SELECT id FROM files WHERE source LIKE '%{name}')"
        ),
    );
}

fn goals(desk: &Desk) -> String {
    fields([&desk.ask("how many goals")], "value exact").concat()
}

#[test]
fn an_emptied_store_replaces_no_index_unless_forced() {
    let desk = Desk::holding(&[AVON, OXLEY]);
    desk.write(STORE, "");
    desk.write("index/aliases.txt", "Al Low = Alan Low");
    for command in [&["rebuild"][..], &["index", "in/0"], &["remove", "in/0"]] {
        desk.run(command).fails_with("rebuild --force");
    }
    assert_eq!(goals(&desk), "3 true");
    assert_eq!(
        (desk.export("matches").len(), desk.run(&["check"]).code),
        (2, 2)
    );
    desk.run(&["rebuild", "--force"]).succeeds();
    assert_eq!(desk.export("matches").len(), 0);
}

#[test]
fn an_index_from_the_first_release_is_guarded_too() {
    let desk = Desk::new();
    desk.copy_in(format!("{ROOT}/tests/archives/format-1").as_ref(), "index");
    let held = std::fs::read(desk.path(STORE)).unwrap();
    desk.write(STORE, "");
    desk.run(&["search", "goals"])
        .fails_with("nothing was changed");
    desk.write(STORE, held);
    desk.run(&["search", "goals"]).succeeds();
}

#[test]
fn a_store_that_is_older_or_from_a_diverged_copy_is_found() {
    for is_diverged in [false, true] {
        let desk = Desk::holding(&[AVON]);
        desk.copy_in(&desk.path("index"), "copy");
        desk.write("oxley", OXLEY);
        desk.write("corve", CORVE);
        desk.run(&["index", "oxley"]).succeeds();
        if is_diverged {
            desk.run(&["index", "--index", "copy", "corve"]).succeeds();
        }
        std::fs::copy(desk.path("copy/pressbox.sqlite"), desk.path(STORE)).unwrap();
        desk.run(&["check"]).fails_with("may not hold");
        desk.run(&["rebuild"]).fails_with("may not hold");
        desk.run(&["rebuild", "--force"]).succeeds();
        assert_eq!(goals(&desk), if is_diverged { "5 true" } else { "1 true" });
    }
}

#[test]
fn a_damaged_file_is_told_of_until_it_is_indexed_again() {
    let desk = Desk::holding(&[AVON, OXLEY]);
    damage(&desk, "1");
    desk.write("index/aliases.txt", "Al Low = Alan Low");
    assert_eq!(goals(&desk), "3 false");
    desk.run(&["rebuild"]).fails_with("is damaged");
    assert_eq!(goals(&desk), "3 false");

    // As after an upgrade, when what was read from it cannot be kept.
    sql(&desk, "UPDATE state SET derivation = '0-0'");
    std::fs::remove_dir_all(desk.path("index/pressbox.tantivy")).unwrap();
    assert_eq!(goals(&desk), "1 false");
    assert!(
        desk.ask("goals")["notes"][0]
            .as_str()
            .unwrap()
            .contains("1 is damaged")
    );

    desk.run(&["index", "in"]).succeeds();
    assert_eq!(goals(&desk), "3 true");
    desk.run(&["check"]).succeeds();
}

#[test]
fn export_saves_every_healthy_file_and_names_the_rest() {
    let desk = Desk::holding(&[AVON, OXLEY, CORVE]);
    damage(&desk, "1");
    desk.run(&["export", "reports", "--to", "out"])
        .fails_with("1 is damaged");
    let saved = |name| std::fs::read_to_string(desk.path(name)).ok();
    assert_eq!(
        ["out/0", "out/1", "out/2"].map(saved),
        [Some(AVON.into()), None, Some(CORVE.into())]
    );
}

#[test]
fn export_parts_paths_that_collide_and_outlives_a_kill() {
    let desk = Desk::holding(&[AVON, OXLEY]);
    std::fs::remove_file(desk.path("in/0")).unwrap();
    desk.write("in/0/corve", CORVE);
    desk.run(&["index", "in"]).succeeds();
    desk.write("out/.pressbox-partial", &AVON[..9]);
    for _ in 0..2 {
        let written = desk
            .run(&["export", "reports", "--to", "out", "--format", "json"])
            .succeeds()
            .json();
        let saved = fields(&written, "path")
            .into_iter()
            .map(|path| std::fs::read_to_string(desk.path(&path)).unwrap());
        assert_eq!(saved.collect::<Vec<_>>(), [AVON, CORVE, OXLEY]);
    }
    assert!(!desk.path("out/.pressbox-partial").exists());
}

#[test]
fn a_flipped_flag_is_found_and_mended() {
    let desk = Desk::holding(&[AVON, OXLEY]);
    sql(&desk, "UPDATE files SET current = 0 WHERE source LIKE '%1'");
    desk.run(&["check"]).fails_with("is marked as current");
    desk.run(&["rebuild"]).succeeds();
    assert_eq!(goals(&desk), "3 true");
    desk.run(&["check"]).succeeds();
}

#[test]
fn a_bad_alias_is_named_with_its_line() {
    let desk = Desk::holding(&[AVON]);
    for rules in [&b"# mine\nAl Low"[..], b"# mine\nM\xfcller = Al Low"] {
        desk.write("index/aliases.txt", rules);
        desk.run(&["search", "goals"])
            .fails_with("aliases.txt: line 2");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_apart_and_come_back() {
    use std::os::unix::ffi::OsStrExt;

    let desk = Desk::holding(&[CORVE]);
    let files = [(b"M\xfcller.json", AVON), (b"M\xf6ller.json", OXLEY)]
        .map(|(name, text)| (std::ffi::OsStr::from_bytes(name), text));
    files
        .iter()
        .for_each(|(name, text)| std::fs::write(desk.path("in").join(name), text).unwrap());
    desk.run(&["index", "in"]).succeeds();
    assert_eq!(goals(&desk), "7 true");
    desk.run(&["export", "reports", "--to", "out"]).succeeds();
    for (name, text) in files {
        assert_eq!(
            std::fs::read_to_string(desk.path("out").join(name)).unwrap(),
            text
        );
    }
}

#[cfg(unix)]
#[test]
fn each_pipe_is_a_report_of_its_own() {
    let desk = Desk::new();
    let script = r#"for report in "$1" "$2"; do echo "$report" | "$0" index --index index /dev/stdin || exit; done"#;
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", script, crate::support::BINARY, AVON, OXLEY])
        .current_dir(desk.path(""));
    crate::support::Run::from(shell.output().unwrap()).succeeds();
    assert_eq!(goals(&desk), "3 true");
}

#[cfg(unix)]
#[test]
fn removing_a_folder_removes_what_its_links_led_to() {
    let desk = Desk::holding(&[AVON]);
    desk.write("elsewhere/oxley", OXLEY);
    desk.write("corve", CORVE);
    std::os::unix::fs::symlink(desk.path("elsewhere"), desk.path("in/link")).unwrap();
    desk.run(&["index", "in", "corve"]).succeeds();
    std::fs::remove_dir_all(desk.path("in")).unwrap();
    desk.run(&["remove", "in"]).succeeds();
    assert_eq!(goals(&desk), "4 true");
}

#[test]
fn a_long_list_is_whole_in_every_format() {
    let desk = Desk::holding(&[&table(1, 0..220)]);
    let events = fields(&desk.export("events"), "id");
    assert!(events.len() > 4000);
    let run = |format, query| {
        desk.run(&["search", "--limit", "0", "--format", format, query])
            .succeeds()
    };
    assert_eq!(
        fields(
            run("json", "of:events").json()[0]["events"]
                .as_array()
                .unwrap(),
            "id"
        ),
        events
    );
    assert_eq!(
        run("csv", "of:events").out.lines().count(),
        events.len() + 1
    );
    for format in ["text", "markdown"] {
        assert_eq!(
            run(format, "of:events")
                .out
                .lines()
                .filter(|line| line.contains('“'))
                .count(),
            events.len()
        );
    }
    assert_eq!(run("csv", "of:matches").out.lines().count(), 221);
    let lines = desk.ask("text:by show:passages");
    assert!(
        lines["total"].as_u64() > Some(2000)
            && lines["passages"].as_array().unwrap().len() == lines["total"]
    );
}

#[test]
fn csv_says_what_it_leaves_out() {
    let run = Desk::with_samples()
        .run(&[
            "search",
            "--format",
            "csv",
            "--limit",
            "1",
            "Mitrovic header",
        ])
        .succeeds();
    assert_eq!(run.out.lines().count(), 2);
    insta::assert_snapshot!(run.err);
}

#[test]
fn a_query_past_its_budget_is_refused() {
    let desk = Desk::holding(&[&table(1, 0..900)]);
    let parts: Vec<String> = (0..145)
        .map(|least| format!("with(minute:>-{least} per:team)"))
        .collect();
    desk.run(&["search", &parts.join(" ")])
        .fails_with("over its budget of 8 million rows");
}

#[test]
fn prefixes_that_stand_for_too_many_words_are_refused() {
    let lines: String = (0..900)
        .map(|n| format!("9',Foul by Al Low (Avon) zq{n}.\n"))
        .collect();
    let desk = Desk::holding(&[&format!("minute,text\n{lines}8',Foul by Bo Day (Brent).\n")]);
    assert_eq!(desk.ask("text:zq*")["total"], 900);
    let choices: Vec<String> = (0..150).map(|n| format!("(text:zq* text:zq{n})")).collect();
    desk.run(&["search", &choices.join(" OR ")])
        .fails_with("over its budget");
}
