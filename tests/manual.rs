//! Runs the manual, so that it cannot go stale.
//!
//! Each page gets a fresh folder with `samples/`, `queries/` and the contents of `docs/examples/`, and runs in order.
//!
//! | in a page | is checked by |
//! | --- | --- |
//! | a `console` block | running each `$` line, and comparing what it prints. `…` stands for any text |
//! | an `sh` block | running each line |
//! | a `query` block, or a table's column in `QUERY_COLUMNS` | asking each query, which must be answered |
//! | a `json` block | parsing it |
//! | a link, or a path under `crates/` | finding its file and its heading |
//!
//! A command must exit 0, unless it ends in a comment such as `# exits 1`. Any other kind of block is a failure.

#![cfg(unix)]

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, thread};

use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// These take minutes, or need the test corpus.
const NOT_RUN: [&str; 5] = [
    "cargo test",
    "cargo install --locked --path .",
    "cargo bench --bench ",
    "cargo build --release ",
    "python3 crates/extract/examples/prose_model.py ",
];

/// These wait for a user or a client, so only their arguments are checked.
const ONLY_PARSED: [&str; 3] = ["pressbox serve", "pressbox shell", "pressbox mcp"];

const ENGLISH: &str = "ask";
const SYNTAX: &str = "in the field syntax";
const FOLLOW_UP: &str = "follow-up";
const QUERY_COLUMNS: [&str; 3] = [ENGLISH, SYNTAX, "example"];

/// What went wrong, for whoever mends the page.
type Checked<T = ()> = Result<T, String>;

struct Block<'a> {
    language: &'a str,
    lines: Vec<&'a str>,
}

/// A table's row: the code spans of each cell, by its column's heading.
type Row<'a> = HashMap<&'a str, Vec<String>>;

struct Page<'a> {
    blocks: Vec<Block<'a>>,
    /// The lines outside the blocks.
    prose: Vec<&'a str>,
}

impl<'a> Page<'a> {
    fn parse(text: &'a str) -> Page<'a> {
        let (mut blocks, mut prose) = (Vec::new(), Vec::new());
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            match line.trim_start().strip_prefix("```") {
                Some(language) => {
                    let inside = lines.by_ref().take_while(|line| line.trim() != "```");
                    let lines = inside.collect();
                    blocks.push(Block { language, lines });
                }
                None => prose.push(line),
            }
        }
        Page { blocks, prose }
    }

    fn rows(&self) -> Vec<Row<'a>> {
        let cells = |line: &'a str| line.trim_matches('|').split(" | ").map(str::trim);
        let tables = self.prose.split(|line| !line.starts_with('|'));
        let mut rows = Vec::new();
        for table in tables.filter(|table| table.len() > 2) {
            for &line in &table[2..] {
                let spans = cells(line).map(code_spans);
                rows.push(cells(table[0]).zip(spans).collect());
            }
        }
        rows
    }

    fn queries(&self) -> Vec<String> {
        let blocks = self.blocks.iter().filter(|block| block.language == "query");
        let lines = blocks.flat_map(|block| &block.lines);
        let mut queries: Vec<String> = lines.map(|line| uncommented(line).into()).collect();
        for row in self.rows() {
            let cells = QUERY_COLUMNS.iter().filter_map(|column| row.get(column));
            queries.extend(cells.flatten().cloned());
        }
        queries.retain(|query| !query.is_empty());
        queries
    }

    /// As GitHub makes them from the headings.
    fn anchors(&self) -> Vec<String> {
        let anchor = |heading: &str| {
            let words = heading.trim_start_matches('#').trim().to_lowercase();
            let kept = words.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
            kept.replace(' ', "-")
        };
        let headings = self.prose.iter().filter(|line| line.starts_with('#'));
        headings.map(|heading| anchor(heading)).collect()
    }
}

fn code_spans(text: &str) -> Vec<String> {
    let spans = text.split('`').skip(1).step_by(2);
    spans.map(|span| span.replace("\\|", "|")).collect()
}

fn uncommented(line: &str) -> &str {
    line.split(" # ").next().unwrap_or_default().trim()
}

/// Whether the output is what the page shows, however its lines are wrapped.
fn fits(shown: &str, output: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let parts: Vec<String> = shown.split('…').map(squeezed).collect();
    let output = squeezed(output);
    let [first, middle @ .., last] = parts.as_slice() else {
        return parts[0] == output;
    };
    let rest = output.strip_prefix(first.as_str());
    let rest = rest.and_then(|rest| {
        middle.iter().try_fold(rest, |rest, part| {
            rest.split_once(part.as_str()).map(|(_, after)| after)
        })
    });
    rest.is_some_and(|rest| rest.ends_with(last.as_str()))
}

fn copy(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry.unwrap();
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(target).unwrap();
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// Where one page's commands run.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = tempfile::tempdir().unwrap();
        copy(&Path::new(ROOT).join("docs/examples"), folder.path());
        for name in ["samples", "queries"] {
            copy(&Path::new(ROOT).join(name), &folder.path().join(name));
        }
        Folder(folder)
    }

    /// Standard output and standard error together, as a terminal shows them.
    fn shell(&self, command: &str, status: i32) -> Checked<String> {
        let script = format!("pressbox() {{ \"$BINARY\" \"$@\"; }}; exec 2>&1; {command}");
        let output = Command::new("sh")
            .args(["-c", &script])
            .current_dir(self.0.path())
            .env("BINARY", env!("CARGO_BIN_EXE_pressbox"))
            .env("HOME", self.0.path())
            .env("COLUMNS", "100")
            .env("NO_COLOR", "1")
            .env_remove("PRESSBOX_INDEX")
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        if output.status.code() == Some(status) {
            Ok(printed)
        } else {
            Err(format!("`{command}` gave {}:\n{printed}", output.status))
        }
    }

    /// What `sqlite3 FILE "QUERY"` prints, since that program may not be installed.
    fn sqlite(&self, arguments: &str) -> rusqlite::Result<String> {
        use rusqlite::types::Value::{Integer, Text};
        let (file, query) = arguments.split_once(' ').unwrap_or_default();
        let database = rusqlite::Connection::open(self.0.path().join(file))?;
        let mut statement = database.prepare(query.trim_matches('"'))?;
        let columns = statement.column_count();
        let lines = statement.query_map([], |row| {
            let cell = |column| match row.get_unwrap(column) {
                Integer(number) => number.to_string(),
                Text(text) => text,
                other => format!("{other:?}"),
            };
            Ok((0..columns).map(cell).collect::<Vec<_>>().join("|") + "\n")
        })?;
        lines.collect()
    }

    fn run(&self, line: &str) -> Checked<String> {
        let status = line.split_once("# exits ");
        let status = status.map_or(0, |(_, status)| status[..1].parse().unwrap());
        let command = uncommented(line).replace("cargo run --", "pressbox");
        let is_among = |starts: &[&str]| starts.iter().any(|start| command.starts_with(start));
        if is_among(&NOT_RUN) {
            Ok(String::new())
        } else if is_among(&ONLY_PARSED) {
            self.shell(&format!("{command} --help"), 0)
        } else if let Some(arguments) = command.strip_prefix("sqlite3 ") {
            self.sqlite(arguments)
                .map_err(|error| format!("`{command}`: {error}"))
        } else {
            self.shell(&command, status)
        }
    }

    /// Runs a `$` line, and compares its output with the lines under it.
    fn replay(&self, lines: &[&str]) -> Checked {
        let command = lines[0].strip_prefix("$ ");
        let command = command.ok_or(format!("`{}` follows no command", lines[0]))?;
        let (shown, output) = (lines[1..].join("\n"), self.run(command)?);
        if fits(&shown, &output) {
            return Ok(());
        }
        Err(format!(
            "`{command}` is shown as:\n{shown}\nbut printed:\n{output}"
        ))
    }

    fn check(&self, block: &Block) -> Vec<Checked> {
        let lines = &block.lines;
        match block.language {
            "console" => {
                let commands = lines.chunk_by(|_, next| !next.starts_with("$ "));
                commands.map(|lines| self.replay(lines)).collect()
            }
            "sh" => lines.iter().map(|line| self.run(line).map(drop)).collect(),
            "json" => {
                let parsed = serde_json::from_str::<Value>(&lines.join("\n"));
                vec![parsed.map(drop).map_err(|error| error.to_string())]
            }
            // `ask_all` takes these together with the tables' queries.
            "query" => Vec::new(),
            other => vec![Err(format!(
                "a `{other}` block cannot be checked; show a file with `$ cat` in a `console` block"
            ))],
        }
    }

    fn search(&self, arguments: &[&str]) -> Checked<String> {
        let quoted = |word: &&str| format!(" '{}'", word.replace('\'', r"'\''"));
        let arguments: String = arguments.iter().map(quoted).collect();
        self.shell(&format!("pressbox search --limit 1{arguments}"), 0)
    }

    /// Each query's reading. One process asks them all, and only a failure is looked into one by one.
    fn readings<'a>(&self, queries: &'a [String]) -> Checked<HashMap<&'a String, Value>> {
        fs::write(self.0.path().join("asked.txt"), queries.join("\n")).unwrap();
        let answers = self.search(&["--format", "json", "--file", "asked.txt"]);
        let answers = answers.map_err(|together| {
            let failures = queries.iter().filter_map(|one| self.search(&[one]).err());
            failures.reduce(|all, one| all + &one).unwrap_or(together)
        })?;
        let reading = |line: &str| serde_json::from_str::<Value>(line).unwrap()["reading"].take();
        assert_eq!(answers.lines().count(), queries.len());
        Ok(queries.iter().zip(answers.lines().map(reading)).collect())
    }

    /// A row's English must mean what its field syntax does, and its follow-ups must be answered.
    fn check_row(&self, row: &Row, readings: &HashMap<&String, Value>) -> Vec<Checked> {
        let cell = |column: &str| row.get(column).into_iter().flatten();
        let mut checks = Vec::new();
        for (english, syntax) in cell(ENGLISH).zip(cell(SYNTAX)) {
            let reading = &readings[english];
            if *reading != readings[syntax] {
                checks.push(Err(format!("`{english}` is {reading}, not `{syntax}`")));
            }
        }
        for first in cell(ENGLISH) {
            let follow = |next: &String| self.search(&["--after", first, next]).map(drop);
            checks.extend(cell(FOLLOW_UP).map(follow));
        }
        checks
    }
}

/// Asks a page's queries of the samples and the example cuttings.
fn ask_all(page: &Page) -> Checked<Vec<Checked>> {
    let queries = page.queries();
    if queries.is_empty() {
        return Ok(Vec::new());
    }
    let folder = Folder::new();
    folder.run("pressbox index samples cuttings")?;
    let readings = folder.readings(&queries)?;
    let check = |row: Row| folder.check_row(&row, &readings);
    Ok(page.rows().into_iter().flat_map(check).collect())
}

fn run_page(path: &Path) -> Vec<String> {
    let text = fs::read_to_string(path).unwrap();
    let (page, folder) = (Page::parse(&text), Folder::new());
    let blocks = page.blocks.iter().flat_map(|block| folder.check(block));
    let queries = ask_all(&page).unwrap_or_else(|failure| vec![Err(failure)]);
    let failures = blocks.chain(queries).filter_map(Result::err);
    failures
        .map(|failure| format!("{}: {failure}", path.display()))
        .collect()
}

fn leads_somewhere(from: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => from.to_owned(),
        _ => from.with_file_name(file),
    };
    let has_anchor = |text: String| Page::parse(&text).anchors().iter().any(|one| one == anchor);
    target.exists() && (anchor.is_empty() || fs::read_to_string(target).is_ok_and(has_anchor))
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(ROOT);
    let docs = fs::read_dir(root.join("docs")).unwrap();
    let docs = docs.map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain(["README.md", "index/README.md"].map(|name| root.join(name)))
        .collect()
}

#[test]
fn every_example_does_what_its_page_shows() {
    let start = |path: PathBuf| thread::spawn(move || run_page(&path));
    let running: Vec<_> = pages().into_iter().map(start).collect();
    let failures = running.into_iter().flat_map(|page| page.join().unwrap());
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_link_and_path_leads_somewhere() {
    let root = Path::new(ROOT);
    let others = ["ARCHITECTURE.md", "CHANGELOG.md"].map(|name| root.join(name));
    let mut broken = Vec::new();
    for path in pages().into_iter().chain(others) {
        let text = fs::read_to_string(&path).unwrap();
        let prose = Page::parse(&text).prose.join("\n");
        let links = prose.split("](").skip(1);
        let links = links.filter_map(|rest| rest.split(')').next());
        let links = links.filter(|link| !link.contains("://") && !leads_somewhere(&path, link));
        let mut lost = code_spans(&prose);
        lost.retain(|span| span.starts_with("crates/") && !root.join(span).exists());
        lost.extend(links.map(String::from));
        broken.extend(lost.iter().map(|one| format!("{}: {one}", path.display())));
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn output_may_differ_only_where_a_page_leaves_text_out() {
    assert!(fits("Oxley won\n  4 matches.", "Oxley won 4 matches.\n"));
    assert!(fits("Oxley …\n…\nRead as: …", "Oxley won.\nRead as: x"));
    assert!(!fits("Oxley won 4 matches.", "Oxley won 5 matches."));
    assert!(!fits("Oxley won.", "Oxley won.\nNote: or not."));
    assert!(!fits("Oxley … Brindle …", "Brindle beat Oxley"));
    assert!(!fits("… won", "Oxley won 4"));
}
