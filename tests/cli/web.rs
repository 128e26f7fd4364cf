//! The server, over HTTP. `tests/browser.py` tries the page in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::support::Desk;

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(desk: &Desk) -> Server {
        let mut process = desk
            .command(&["serve", "--port", "0"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        Server {
            address: line.split('/').nth(2).unwrap().into(),
            process,
        }
    }

    fn request(&self, method: &str, target: &str, host: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(
            stream,
            "{method} {target} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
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
    let desk = Desk::with_samples();
    let server = Server::start(&desk);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert_eq!(
        server.get("/api/search?q=yellow+cards&limit=3"),
        (
            200,
            desk.run(&["search", "--format", "json", "--limit", "3", "yellow cards"])
                .out
        )
    );
    assert_eq!(
        server.get("/answer.csv?q=cards").1,
        desk.run(&["search", "--format", "csv", "cards"]).out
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
    let desk = Desk::with_samples();
    let server = Server::start(&desk);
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
    let desk = Desk::with_samples();
    let server = Server::start(&desk);
    assert!(
        server
            .get("/?q=how+many+matches")
            .1
            .contains("<h1>4 matches.</h1>")
    );
    desk.write(
        "new",
        r#"{"home":"<i>Avon","away":"Brent","text":"The \"floodlights\" <script>alert(1)</script> failed."}"#,
    );
    desk.run(&["index", "new"]).succeeds();
    assert!(
        server
            .get("/?q=how+many+matches")
            .1
            .contains("<h1>5 matches.</h1>")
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
    let desk = Desk::with_samples();
    let server = Server::start(&desk);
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
    let desk = Desk::with_league();
    let server = Server::start(&desk);
    let page = server.get("/?q=show:table").1;
    let grid = page.split_once(r#"class="grid""#).expect("a grid").1;
    assert!(grid.contains(">difference</th>") && grid.contains(">Cotterham</a>"));

    let (status, body) = server.get("/api/search?q=team:Oxley+side:hom");
    let error: serde_json::Value = serde_json::from_str(&body).unwrap();
    assert_eq!(status, 400);
    assert_eq!(
        crate::support::fields([&error], "kind span valid"),
        [r#"bad_value [16,19] ["home","away"]"#]
    );
}
