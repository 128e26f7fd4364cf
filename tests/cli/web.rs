//! The server, over HTTP. `tests/browser.py` tries the page in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{Sandbox, table};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(sandbox: &Sandbox) -> Server {
        Server::run(sandbox.command(&["serve", "--port", "0"]))
    }

    fn run(mut command: Command) -> Server {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        Server {
            address: line.split('/').nth(2).unwrap().into(),
            process,
        }
    }

    /// The timeout only keeps a fault from hanging the tests.
    fn send(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(60)))
            .unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    fn request(&self, method: &str, target: &str, host: &str) -> (u16, String) {
        let mut stream = self.send("");
        write!(
            stream,
            "{method} {target} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).unwrap();
        // A chunk may end inside a letter.
        let reply = String::from_utf8_lossy(&reply);
        (
            reply[9..12].parse().unwrap(),
            reply.split_once("\r\n\r\n").unwrap().1.into(),
        )
    }

    fn get(&self, target: &str) -> (u16, String) {
        self.request("GET", target, &self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn the_api_and_the_csv_are_the_command_lines() {
    let sandbox = Sandbox::with_samples();
    let server = Server::start(&sandbox);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert_eq!(
        server.get("/api/search?q=yellow+cards&limit=3"),
        (
            200,
            sandbox
                .run(&["search", "--format", "json", "--limit", "3", "yellow cards"])
                .out
        )
    );
    assert_eq!(
        server.get("/answer.csv?q=cards").1,
        sandbox.run(&["search", "--format", "csv", "cards"]).out
    );
    assert_eq!(
        server.get("/api/suggest?q=goals+by+Ned+oke").1,
        r#"["goals by Ned O'Keane"]"#
    );
    assert_eq!(
        server.get("/api/suggest?q=kind:yel").1,
        r#"["kind:yellow_card"]"#
    );
    assert_eq!(
        [
            "/api/search?q=minuet:3",
            "/api/search?q=goals&limit=x",
            "/report?match=none",
            "/etc/passwd"
        ]
        .map(|target| server.get(target).0),
        [400, 400, 404, 404]
    );
}

#[test]
fn it_is_read_only_and_answers_only_to_its_own_name() {
    let sandbox = Sandbox::with_samples();
    let server = Server::start(&sandbox);
    assert_eq!(server.request("POST", "/", "localhost").0, 405);
    assert_eq!(
        [
            "localhost:80",
            "[::1]",
            "rebound.example",
            "localhost.rebound.example"
        ]
        .map(|host| server.request("GET", "/page.css", host).0),
        [200, 200, 403, 403]
    );
}

#[test]
fn new_reports_show_without_a_restart_and_stay_text() {
    let sandbox = Sandbox::with_samples();
    let server = Server::start(&sandbox);
    assert!(
        server
            .get("/?q=how+many+matches")
            .1
            .contains("<h1>There were 4 matches.</h1>")
    );
    sandbox.write(
        "new",
        r#"{"home":"<i>Avon","away":"Brent","text":"The \"floodlights\" <script>alert(1)</script> failed."}"#,
    );
    sandbox.run(&["index", "new"]).succeeds();
    assert!(
        server
            .get("/?q=how+many+matches")
            .1
            .contains("<h1>There were 5 matches.</h1>")
    );
    let page = server.get("/?q=floodlights+%22%3E%3Ci%3E").1;
    assert!(
        page.contains("&lt;script&gt;alert(1)")
            && !page.contains("<script>")
            && !page.contains("<i>"),
        "{page}"
    );
}

#[test]
fn a_long_list_has_pages() {
    let sandbox = Sandbox::with_samples();
    let server = Server::start(&sandbox);
    let [first, second] =
        ["/?q=of:events", "/?q=of:events&page=2"].map(|target| server.get(target).1);
    assert!(
        first.contains(r#"rel="next""#)
            && !first.contains(r#"rel="prev""#)
            && second.contains(r#"rel="prev""#)
    );
    assert!(first.contains("MoutinhoBooked") && !second.contains("MoutinhoBooked"));
}

#[test]
fn a_table_is_a_grid_and_a_mistake_has_a_kind_and_a_span() {
    let sandbox = Sandbox::with_league();
    let server = Server::start(&sandbox);
    let page = server.get("/?q=show:table").1;
    let grid = page.split_once(r#"class="grid league""#).expect("a grid").1;
    assert!(grid.contains(">difference</span>") && grid.contains(">Cotterham</a>"));

    let (status, body) = server.get("/api/search?q=team:Oxley+side:hom");
    let error: serde_json::Value = serde_json::from_str(&body).unwrap();
    assert_eq!(status, 400);
    assert_eq!(
        crate::support::fields([&error], "kind span valid"),
        [r#"bad_value [16,19] ["home","away"]"#]
    );
}

/// The status and the body of the next reply on a kept connection.
fn next_reply(stream: &mut BufReader<TcpStream>) -> (String, String) {
    let head: Vec<String> = stream
        .lines()
        .map(Result::unwrap)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = head
        .iter()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    (
        head[0].clone(),
        std::io::read_to_string(stream.take(length.unwrap())).unwrap(),
    )
}

#[test]
fn two_hundred_clients_that_keep_their_connections_get_every_reply() {
    let sandbox = Sandbox::with_league();
    let server = Server::start(&sandbox);
    let all_connected = std::sync::Barrier::new(200);
    let client = || {
        let mut stream = BufReader::new(server.send(""));
        all_connected.wait();
        for _ in 0..10 {
            stream
                .get_mut()
                .write_all(
                    b"GET /api/search?q=how+many+matches HTTP/1.1\r\nHost: localhost\r\n\r\n",
                )
                .unwrap();
            let (status, body) = next_reply(&mut stream);
            assert!(
                status == "HTTP/1.1 200 OK" && body.contains(r#""value":12,"#),
                "{status} {body}"
            );
        }
    };
    std::thread::scope(|scope| (0..200).for_each(|_| _ = scope.spawn(client)));
}

#[cfg(unix)]
#[test]
fn idle_connections_past_the_limit_on_files_shut_nobody_out() {
    let sandbox = Sandbox::with_league();
    let mut command = Command::new("sh");
    command
        .args([
            "-c",
            "ulimit -n 256; exec \"$0\" serve --port 0 --index index",
            crate::support::BINARY,
        ])
        .current_dir(sandbox.path(""));
    let server = Server::run(command);
    let idle: Vec<TcpStream> = (0..300).map(|_| server.send("")).collect();
    assert!(server.get("/?q=how+many+matches").1.contains("12 matches"));
    drop(idle);
}

#[test]
fn stalled_requests_unread_replies_and_a_vast_length_shut_nobody_out() {
    let sandbox = Sandbox::holding(&[&table(1, 0..220)]);
    let server = Server::start(&sandbox);
    let requests = [
        "GET / HTTP/1.1\r\nHost: local",
        "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999999\r\n\r\nx",
        "GET / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999999\r\n\r\nx",
        "GET /api/search?q=of:events&limit=0 HTTP/1.1\r\nHost: localhost\r\n\r\n",
    ];
    let stalled: Vec<TcpStream> = requests
        .iter()
        .flat_map(|request| (0..6).map(|_| server.send(request)))
        .collect();
    assert!(server.get("/?q=how+many+matches").1.contains("220 matches"));
    drop(stalled);

    // A long reply comes in chunks, and ends with an empty one.
    let (status, body) = server.get("/answer.csv?q=of:events");
    assert!(status == 200 && body.ends_with("\r\n0\r\n\r\n") && body.len() > 1 << 20);
}

#[test]
fn a_quick_query_is_answered_while_slow_ones_are_still_open() {
    let sandbox = Sandbox::holding(&[&table(1, 0..220)]);
    let server = Server::start(&sandbox);
    let quick = || server.get("/api/search?q=of:matches+show:count");
    let alone = quick();
    assert!(alone.1.contains(r#""value":220,"#), "{}", alone.1);

    let slow = format!(
        "GET /api/search?q={} HTTP/1.1\r\nHost: localhost\r\n\r\n",
        slow_query(30)
    );
    let cores = std::thread::available_parallelism().unwrap().get();
    let open: Vec<TcpStream> = (0..4 * cores.min(8)).map(|_| server.send(&slow)).collect();
    (0..3).for_each(|_| assert_eq!(quick(), alone));
    for stream in open {
        stream.set_nonblocking(true).unwrap();
        let waiting = stream.peek(&mut [0]).map_err(|error| error.kind());
        assert_eq!(waiting, Err(std::io::ErrorKind::WouldBlock));
    }
}

#[test]
fn slow_queries_that_are_put_off_get_their_whole_answers() {
    let sandbox = Sandbox::holding(&[&table(1, 0..220)]);
    let server = Server::start(&sandbox);
    let target = format!("/api/search?q={}", slow_query(3));
    let alone = server.get(&target);
    assert_eq!(alone.0, 200, "{}", alone.1);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(server.get(&target), alone));
        }
    });
}

/// Each condition is a scan of every event, and a look-up for each.
fn slow_query(conditions: usize) -> String {
    let condition = |count| format!("count(of:events+per:player):%3E{count}+");
    let conditions: String = (0..conditions).map(condition).collect();
    format!("of:events+{conditions}show:count")
}

#[test]
fn a_table_too_long_to_hold_is_sorted_whole() {
    let sandbox = Sandbox::holding(&[&table(1, 0..50)]);
    let server = Server::start(&sandbox);
    let query = "of:events+by:player,match,minute+measure:count(),count(kind:goal)";
    let download = |sort: &str| {
        let target = format!("/answer.csv?q={query}{sort}");
        let reply = server.send(&format!("GET {target} HTTP/1.0\r\nHost: localhost\r\n\r\n"));
        let reply = std::io::read_to_string(reply).unwrap();
        let mut rows = csv::Reader::from_reader(reply.split_once("\r\n\r\n").unwrap().1.as_bytes());
        rows.records().map(Result::unwrap).collect::<Vec<_>>()
    };
    let mut rows = download("");
    assert!(rows.len() > 2500, "{}", rows.len());
    rows.sort_by_key(|row| std::cmp::Reverse(row[7].parse::<u32>().ok()));
    assert!(download("&sort=2") == rows);
    let last_page = server.get(&format!("/?q={query}&sort=2&page=999")).1;
    assert!(last_page.contains(&format!("to {0} of {0}", rows.len())));
}

#[test]
fn a_filter_narrows_the_question_by_as_much_as_it_says() {
    let sandbox = Sandbox::with_all_samples();
    let server = Server::start(&sandbox);
    for question in [
        "yellow+cards",
        "kind:yellow_card+show:matches",
        "matches+with+a+yellow+card",
    ] {
        let page = server.get(&format!("/?q={question}")).1;
        let facets = page.split_once(r#"class="facets""#).unwrap().1;
        let choices: Vec<&str> = facets.split(r#"<a href="/?"#).skip(1).collect();
        assert!(choices.len() > 5 && facets.contains("not stated"));
        for choice in choices {
            let (link, count) = (
                choice.split('"').next().unwrap(),
                choice.split(['<', '>']).nth(5).unwrap(),
            );
            let narrowed = server
                .get(&format!("/api/search?{}", link.replace("&amp;", "&")))
                .1;
            let narrowed: serde_json::Value = serde_json::from_str(&narrowed).unwrap();
            assert_eq!(narrowed["total"].to_string(), count, "{link}");
        }
    }
}

#[test]
fn a_name_is_completed_whole() {
    let names = [
        "Ángel Di María",
        "Henry Martín",
        "Harry Kane",
        "Harry Maguire",
        "Trent Alexander-Arnold",
        "Kylian Mbappé",
    ];
    let players = names.map(|name| serde_json::json!({"name": name, "team": "Avon"}));
    let sandbox = Sandbox::holding(&[
        &serde_json::json!({"home": "Avon", "away": "Brent", "players": players}).to_string(),
    ]);
    let server = Server::start(&sandbox);
    assert_eq!(
        [
            "Mbappe",
            "Harry+K",
            "Alexander-Ar",
            "goals+by+Di+Mar",
            "Di+Hen",
            "Avon+Kan"
        ]
        .map(|typed| server.get(&format!("/api/suggest?q={typed}")).1),
        [
            r#"["Kylian Mbappé"]"#,
            r#"["Harry Kane"]"#,
            r#"["Trent Alexander-Arnold"]"#,
            r#"["goals by Ángel Di María"]"#,
            "[]",
            r#"["Avon Harry Kane"]"#
        ]
    );
}

/// Where the links that start so lead.
fn links(page: &str, start: &str) -> Vec<String> {
    let targets = page
        .split("href=\"")
        .skip(1)
        .map(|rest| rest.split(['"', '#']).next().unwrap());
    targets
        .filter(|target| target.starts_with(start))
        .map(|target| target.replace("&amp;", "&"))
        .collect()
}

#[test]
fn a_quote_opens_its_report_at_its_own_minute() {
    let sandbox = Sandbox::holding(&[
        r#"{"home": "Avon", "away": "Brent", "text": "Avon hold on\n\nIt rained all day.", "commentary": [
        {"minute": 5, "text": "Foul by Al Low (Avon)."},
        {"minute": 20, "text": "Penalty conceded by Bo Day (Brent) after a foul in the penalty area."},
        {"minute": 45, "text": "First Half ends, Avon 0, Brent 0."},
        {"minute": 70, "text": "Foul by Al Low (Avon)."}]}"#,
    ]);
    let server = Server::start(&sandbox);
    let page = server.get("/?q=fouls+by+Low").1;
    assert!(page.contains(">&quot;Avon hold on&quot;</a>"));
    let reports = links(&page, "/report?");
    assert_eq!(reports.len(), 2);
    for (link, minute) in reports.iter().zip([5, 70]) {
        let report = server.get(link).1;
        assert!(
            report.contains(&format!(">{minute}'</span><div><mark id=\"quote\">")),
            "{report}"
        );
        for once in [
            "<mark",
            "Penalty conceded",
            "Half-time",
            "First Half ends",
            "<title>Avon hold on",
            "← Avon",
        ] {
            assert_eq!(report.matches(once).count(), 1, "{once}");
        }
        assert!(!report.contains(sandbox.path("in").to_str().unwrap()));
    }
}

#[test]
fn records_and_line_ups_are_set_apart() {
    let sandbox = Sandbox::with_samples();
    let server = Server::start(&sandbox);
    let shows = |question: &str, words: &str| {
        let page = server.get(&format!("/?q={question}")).1;
        assert!(
            page.replace("<mark>", "")
                .replace("</mark>", "")
                .contains(words),
            "{page}"
        );
    };
    shows(
        "Gudelj+cards",
        "8 Gudelj · Booked at 13mins · Substituted for Mitrovic at 45' · Booked at 90mins",
    );
    shows("Adair+goals", "goal, minute 7, Stanmoor Rovers");
    shows(
        "compare+Harwick+and+Ludlow",
        "Harwick Town (4 points) and Ludlow Bay (no points)",
    );
    shows(
        "compare+Harwick,+Ludlow+and+Stanmoor",
        "Stanmoor Rovers (4 points), Harwick Town (4 points) and Ludlow Bay",
    );
}

#[test]
fn mistakes_and_declines_lead_somewhere() {
    let sandbox = Sandbox::with_samples();
    let server = Server::start(&sandbox);
    assert_eq!(
        links(&server.get("/?q=kind:goal+minuet:7").1, "/?q="),
        ["/?q=kind%3Agoal+minute%3A7"]
    );
    assert!(
        server
            .get("/?q=how+old+is+Adair")
            .1
            .contains("See what you can ask")
    );
}

#[test]
fn what_stands_behind_a_figure_is_all_within_reach() {
    let sandbox = Sandbox::with_samples();
    let server = Server::start(&sandbox);
    let csv = links(
        &server.get("/?q=how+many+goals+did+Adair+score").1,
        "/answer.csv",
    );
    assert_eq!(server.get(&csv[0]).1.lines().count(), 1 + 3);
    let minutes = server.get("/?q=how+many+minutes+did+O%27Keane+play").1;
    assert!(
        minutes.contains("minutes: 90") && minutes.contains("minutes: 120"),
        "{minutes}"
    );
}

#[test]
fn a_long_list_of_names_has_pages() {
    let team = |n: u32| {
        format!(
            "Avon{}{}",
            char::from(b'a' + (n / 26) as u8),
            char::from(b'a' + (n % 26) as u8)
        )
    };
    let rows: String = (0..125)
        .map(|n| {
            format!(
                "{}-01-01,{},{},1,0\n",
                1900 + n,
                team(2 * n),
                team(2 * n + 1)
            )
        })
        .collect();
    let sandbox = Sandbox::holding(&[&format!(
        "date,home_team,away_team,home_score,away_score\n{rows}"
    )]);
    let server = Server::start(&sandbox);
    let last = format!(">{}</a>", team(249));
    let [first, second, fifth] =
        ["", "&page=2", "&behind=5"].map(|page| server.get(&format!("/?q=show:team{page}")).1);
    assert!(!first.contains(&last) && second.contains(&last) && second.contains("Page 2 of 2"));
    assert!(fifth.contains("Page 5 of 5") && fifth.contains("2024-01-01"));
}

#[test]
fn visitors_are_shown_a_files_name_and_never_its_folder() {
    let sandbox = Sandbox::new();
    for (paper, words) in [
        ("courier", "A swan crossed the pitch."),
        ("herald", "The swan would not leave."),
    ] {
        sandbox.write(&format!("confidential/{paper}/cup.json"), format!(r#"{{"date": "2021-09-04", "home": "Avon", "away": "Brent", "text": "{words}", "events": [{{"kind": "goal", "minute": 9, "team": "Avon", "player": "Al Low"}}]}}"#));
    }
    sandbox.write("confidential/essay.txt", "Every swan is a critic.");
    sandbox.run(&["index", "confidential"]).succeeds();
    let server =
        Server::run(sandbox.command(&["serve", "--port", "0", "--allow-host", "desk.example"]));
    for route in ["/", "/api/search", "/answer.csv", "/answer.md"] {
        for question in ["kind:goal", "text:swan", "Avon+v+Brent"] {
            let (status, body) = server.get(&format!("{route}?q={question}"));
            assert!(
                status == 200 && !body.contains("confidential"),
                "{route} {question}: {body}"
            );
        }
    }
    assert!(
        server
            .get("/api/search?q=kind:goal")
            .1
            .contains(r#""source":"cup.json""#)
    );
    let reports = links(&server.get("/?q=text:swan").1, "/report?");
    assert_eq!(reports.len(), 3);
    for link in reports {
        assert!(
            server.get(&link).1.contains("<mark id=\"quote\">"),
            "{link}"
        );
    }

    std::fs::remove_dir_all(sandbox.path("index")).unwrap();
    let (status, body) = server.get("/api/search?q=goals");
    assert!(
        status == 503 && body.contains("has told its owner"),
        "{body}"
    );
}

#[test]
fn a_proxy_cannot_open_the_owners_server_to_others() {
    let sandbox = Sandbox::holding(&["Avon 1-0 Brent\n"]);
    let forwarded = |server: Server| {
        server.request(
            "GET",
            "/api/search?q=team:Avon",
            "localhost\r\nX-Forwarded-Host: desk.example",
        )
    };
    let (status, body) = forwarded(Server::start(&sandbox));
    assert!(status == 403 && body.contains("--allow-host"), "{body}");
    let shared = sandbox.command(&["serve", "--port", "0", "--allow-host", "desk.example"]);
    let (status, body) = forwarded(Server::run(shared));
    assert!(status == 200 && body.contains(r#""source":"0""#), "{body}");
}

#[test]
fn a_removal_that_was_cut_short_shows_without_a_restart() {
    let sandbox = Sandbox::holding(&["Avon 1-0 Brent\n", "Corve 2-2 Elm\n"]);
    let server = Server::start(&sandbox);
    sandbox.cut_short(&["remove", "in/0"]);
    assert!(
        server
            .get("/?q=how+many+matches")
            .1
            .contains("<h1>There was 1 match")
    );
}

#[test]
fn a_conversation_has_a_limit() {
    let sandbox = Sandbox::holding(&["Avon 1-0 Brent\n"]);
    let server = Server::start(&sandbox);
    let ask = |more: &str, times| server.get(&format!("/?q=goals{}", more.repeat(times)));
    assert_eq!(ask("&after=goals", 50).0, 200);
    for (more, times, refusal) in [
        ("&after=goals", 51, "50 earlier questions"),
        ("&after=goals", 3000, "16 KiB"),
        ("&filter=team:Avon", 21, "20 filters"),
    ] {
        let (status, page) = ask(more, times);
        assert!(status == 400 && page.contains(refusal), "{page}");
    }
    sandbox
        .run(&[&["search", "goals"][..], &["--after=goals"; 51]].concat())
        .fails_with("50 earlier questions");
}

/// The labels of a table's lines.
fn labels(page: &str) -> Vec<&str> {
    let lines = page.split(r#"<th scope="row">"#).skip(1);
    lines
        .map(|line| line.split(['<', '>']).nth(2).unwrap())
        .collect()
}

#[test]
fn a_table_is_sorted_whole_and_a_page_past_its_end_leads_back() {
    let rows: String = (1900..2003)
        .map(|year| {
            format!(
                "{year}-01-01,Avon,Brent,{}-0\n",
                if year == 2001 { 9 } else { 1 }
            )
        })
        .collect();
    let sandbox = Sandbox::holding(&[&format!("date,home,away,score\n{rows}")]);
    let server = Server::start(&sandbox);
    let get = |more: &str| server.get(&format!("/?q=by:year+sum:goals{more}"));
    let sorted = get("&sort=1").1;
    assert_eq!(labels(&sorted)[..2], ["2001", "1900"]);
    assert!(sorted.contains(">goals</a></th>"), "{sorted}");
    assert!(
        server
            .get(&links(&sorted, "/answer.csv")[0])
            .1
            .contains("bound\n2001,9,")
    );
    assert_eq!(
        labels(&get("&sort=0&order=descending&page=2").1),
        ["1902", "1901", "1900"]
    );
    let past = get("&page=99999999999").1;
    assert_eq!(labels(&past), ["2000", "2001", "2002"]);
    assert!(past.contains("There is no page 99999999999") && past.contains(r#"rel="prev""#));
    assert_eq!(
        ["&sort=2", "&sort=x", "&sort=1&order=up"].map(|more| get(more).0),
        [400; 3]
    );
}

#[test]
fn every_event_behind_a_ranking_is_on_one_of_its_pages() {
    let sandbox = Sandbox::with_samples();
    let server = Server::start(&sandbox);
    let mut link = Some("/?q=of:events+by:team+top:2".to_string());
    let (mut listed, mut page) = (0, String::new());
    while let Some(target) = link {
        page = server.get(&target).1;
        listed += page.matches(r#"<span class="minute "#).count();
        link = page
            .split_once(r#"rel="next""#)
            .map(|(_, rest)| links(rest, "/?").remove(0));
    }
    assert!(
        listed > 25 && page.contains(&format!("The {listed} events behind")),
        "{page}"
    );
    assert!(labels(&page).contains(&"Harwick Town"));
}

#[test]
fn a_profile_says_how_many_results_it_leaves_out_and_pages_have_titles() {
    let rows: String = (1971..2001)
        .map(|year| format!("{year}-01-01,Avon,Brent,1-0\n"))
        .collect();
    let sandbox = Sandbox::holding(&[&format!("date,home,away,score\n{rows}")]);
    let server = Server::start(&sandbox);
    let page = server.get("/?q=team:Avon+show:profile").1;
    let list = page.split_once("The latest 25 of ").unwrap().1;
    assert!(list.find("2000-01-01") < list.find("1976-01-01") && !list.contains("1975"));
    assert!(
        server
            .get(&links(list, "/?")[0])
            .1
            .contains("1 to 25 of 30")
    );
    for (target, title) in [
        ("/?q=team:Avon+show:profile", "A profile of Avon"),
        ("/teams", "Teams"),
        ("/help", "What you can ask"),
        ("/brief?home=avon&away=brent", "Avon v Brent stat pack"),
    ] {
        let page = server.get(target).1;
        assert!(
            page.contains(&format!("<title>{title} · ")) && !page.contains('`'),
            "{page}"
        );
    }
}

#[test]
fn a_name_in_a_ranking_opens_within_the_rankings_time() {
    let sandbox = Sandbox::with_league();
    let server = Server::start(&sandbox);
    let page = server.get("/?q=kind:goal+year:2024+by:player+top:1").1;
    let line = page.split_once(r#"<th scope="row">"#).unwrap().1;
    let [profile, goals] = [0, 1].map(|place| server.get(&links(line, "/?")[place]).1);
    let scored = goals.matches(r#"class="minute goal""#).count();
    assert!(
        scored > 0 && profile.contains(&format!(" and {scored} goals.</h1>")),
        "{profile}"
    );
    assert!(profile.contains(">in 2024</a>"));
}

#[test]
fn taking_the_team_off_its_clean_sheets_counts_a_goalless_draw_twice() {
    let sandbox = Sandbox::holding(&["Avon 0-0 Brent\n"]);
    let server = Server::start(&sandbox);
    let page = server.get("/?q=how+many+clean+sheets+did+Avon+keep").1;
    let chip = links(page.split_once(r#"class="condition""#).unwrap().1, "/?");
    assert!(
        server
            .get(&chip[0])
            .1
            .contains("<h1>There were 2 clean sheets")
    );
}

#[test]
fn suggestions_leave_english_alone() {
    let players = ["Didier Drogba", "Will Hughes"]
        .map(|name| serde_json::json!({"name": name, "team": "Wigan"}));
    let sandbox = Sandbox::holding(&[
        &serde_json::json!({"home": "Wigan", "away": "Republic of Ireland", "players": players})
            .to_string(),
    ]);
    let server = Server::start(&sandbox);
    for (typed, offered) in [
        ("top+10+score", "[]"),
        ("top+10+sco", "[]"),
        ("who", "[]"),
        ("why+did", "[]"),
        ("Did", "[]"),
        ("goals+of", "[]"),
        ("goals+of+Ire", r#"["goals of Republic of Ireland"]"#),
        ("why+Did", r#"["why Didier Drogba"]"#),
        ("will+hu", r#"["Will Hughes"]"#),
        ("kind:goal+score_", r#"["kind:goal score_basis:"]"#),
        ("oppon", r#"["opponent:","opponent_men:"]"#),
        ("wi&of=team", r#"["Wigan Athletic"]"#),
    ] {
        assert_eq!(
            server.get(&format!("/api/suggest?q={typed}")).1,
            offered,
            "{typed}"
        );
    }
}

#[test]
fn a_download_is_named_after_its_question_and_says_whose_each_row_is() {
    let goals = [9, 19, 29].map(|minute| serde_json::json!({"kind": "goal", "minute": minute, "team": "Avon", "player": "Zoë Sá"}));
    let record = serde_json::json!({"home": "Avon", "away": "Brent", "score": [3, 0], "events": goals, "complete": ["goals"],
        "title": "Sá <runs> riot", "publisher": "Fen Courier", "published": "2018-03-05", "url": "https://fen.example/riot"});
    let sandbox = Sandbox::holding(&[&record.to_string()]);
    let server = Server::start(&sandbox);
    let page = server.get("/?q=How+many+hat-tricks%3F").1;
    assert!(
        page.contains(r#"download="how-many-hat-tricks.csv""#),
        "{page}"
    );
    assert!(page.contains("<b>Zoë Sá</b>"), "{page}");
    let csv = server.get(&links(&page, "/answer.csv")[0]).1;
    assert!(
        csv.starts_with("\u{feff}label,value,query,player,team,match,"),
        "{csv}"
    );
    assert!(
        csv.lines().count() == 2 && csv.contains(",Zoë Sá,Avon,Avon 3-0 Brent,"),
        "{csv}"
    );

    let pack = server.get("/brief.html?home=Avon&away=Brent").1;
    let source = pack.split_once(r#"<li id="source-1">"#).unwrap().1;
    assert!(source.starts_with("Fen Courier, 5 March 2018, &quot;Sá &lt;runs&gt; riot&quot; ["));
    assert!(source.contains("https://fen.example/riot") && pack.contains(r##"href="#source-1""##));
}

#[test]
fn a_quote_is_cited_and_its_report_links_to_the_original() {
    let sandbox = Sandbox::holding(&[
        r#"{"title": "Snow <b>stops</b> play", "publisher": "Fen Courier", "byline": "Ann Vale", "published": "2018-03-05",
        "url": "https://fen.example/snow", "text": "The pitch was under a foot of slush."}"#,
    ]);
    let server = Server::start(&sandbox);
    let page = server.get("/?q=text:slush").1;
    let cited = ">Fen Courier, 5 March 2018, &quot;Snow &lt;b&gt;stops&lt;/b&gt; play&quot;</a>";
    assert!(page.contains(cited), "{page}");
    let report = server.get(&links(&page, "/report?")[0]).1;
    assert!(report.contains("By Ann Vale") && report.contains("href=\"https://fen.example/snow\""));
}

#[test]
fn a_list_of_reports_leads_to_each_one_with_a_match_or_without() {
    let sandbox = Sandbox::holding(&[
        r#"{"title": "On weather", "publisher": "Fen Courier", "text": "A winter of fog has emptied the grounds."}"#,
        r#"{"home": "Sedge", "away": "Holm", "score": [3, 1], "text": "Thick fog hid most of it."}"#,
    ]);
    let server = Server::start(&sandbox);
    let links = links(&server.get("/?q=of:reports").1, "/report?");
    let pages: Vec<String> = links.iter().map(|link| server.get(link).1).collect();
    assert_eq!(pages.len(), 2);
    for words in ["emptied the grounds", "hid most of it"] {
        assert!(pages.iter().any(|page| page.contains(words)), "{words}");
    }
}

#[test]
fn the_page_offers_a_choice_of_teams_for_a_pack_and_keeps_its_span() {
    let sandbox = crate::packs::sandbox();
    let server = Server::start(&sandbox);
    let (_, page) = server.get("/brief?home=Avon&away=Brent&since=2021&competition=Fen+Cup");
    let choices = links(&page, "/brief?");
    assert_eq!(choices.len(), 2, "{page}");
    let (_, pack) = server.get(&choices[1]);
    assert!(
        pack.contains("in Fen Cup, since 1 January 2021") && pack.contains("Avon Town: 1 match"),
        "{pack}"
    );
    assert!(
        server
            .get("/brief?home=Brent&away=Cole&since=soon")
            .1
            .contains("is no date")
    );
}
