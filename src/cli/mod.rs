//! The command line.

mod args;
mod brief;
mod correct;
mod doubts;
mod dry_run;
mod error;
mod export;
mod index;
mod memory;
mod pager;
mod progress;
mod remove;
mod search;
mod shell;
mod show;
mod spool;
mod status;
mod text;

use std::io::{self, Write};
use std::panic;
use std::process::ExitCode;

use args::{Cli, Command, Common, Format};
use clap::{CommandFactory, Parser};
use error::{Error, Result};
use pressbox_show::{json_line, markdown, printable, sheet};
use serde_json::Value;

const MANUAL: pressbox_mcp::Manual = pressbox_mcp::Manual {
    syntax: include_str!("../../docs/syntax.md"),
    searching: include_str!("../../docs/searching.md"),
};

/// How a command ended, which is its exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Answered = 0,
    Unanswered = 1,
    Failed = 2,
}

/// Runs the `pressbox` command on this process's arguments.
pub fn run_cli() -> ExitCode {
    if let Some(status) = pressbox_read::open_documents_apart() {
        return status;
    }
    // A panic while the index is read comes back as an error, which says whether it was damage or a bug.
    panic::set_hook(Box::new(|panic| {
        if !pressbox_archive::hold_panic(panic) {
            let cause = pressbox_archive::describe_panic(panic);
            warn(&format!(
                "this is a bug: pressbox panicked ({cause}); please report it with the command"
            ));
        }
    }));

    let outcome = panic::catch_unwind(|| {
        let mut out = io::BufWriter::with_capacity(64 << 10, io::stdout());
        run(Cli::parse(), &mut out).and_then(|status| Ok(out.flush().map(|()| status)?))
    })
    .unwrap_or(Ok(Status::Failed));
    ExitCode::from(match outcome {
        Ok(status) => status,
        Err(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => Status::Answered,
        Err(fault) => {
            warn(&fault.to_string());
            Status::Failed
        }
    } as u8)
}

fn warn(message: &str) {
    let lines: Vec<String> = message.lines().map(printable).collect();
    _ = writeln!(io::stderr(), "pressbox: {}", lines.join("\n"));
}

/// Lines for a person, as text or as Markdown.
fn write_lines(lines: &[String], format: Format, out: &mut dyn Write) -> io::Result<()> {
    lines.iter().try_for_each(|line| match format {
        Format::Markdown if line.is_empty() => writeln!(out),
        Format::Markdown => writeln!(out, "- {}", markdown::escaped(line)),
        _ => writeln!(out, "{}", text::wrapped(&printable(line), 2)),
    })
}

/// Prints a command's result as JSON or CSV, or as the lines given.
fn write_result(
    common: &Common,
    result: &Value,
    lines: &[String],
    out: &mut dyn Write,
) -> Result<()> {
    match common.format.unwrap_or_default() {
        Format::Json => writeln!(out, "{}", json_line(result))?,
        Format::Csv => sheet::object(result, out)?,
        format => write_lines(lines, format, out)?,
    }
    Ok(())
}

fn run(cli: Cli, out: &mut dyn Write) -> Result<Status> {
    let common = &cli.common;
    match cli.command {
        Command::Brief {
            home,
            away,
            since,
            competition,
        } => {
            let request = pressbox_search::answer::BriefRequest {
                teams: [&home, &away],
                since: &since.unwrap_or_default(),
                competition: &competition.unwrap_or_default(),
            };
            brief::brief(common, request, out)
        }
        _ if common.format == Some(Format::Html) => {
            Err(Error::Usage("--format html is for `brief`".into()))
        }
        Command::Mcp => {
            pressbox_mcp::serve(&common.index, MANUAL)?;
            Ok(Status::Answered)
        }
        Command::Index {
            paths,
            reading,
            dry_run: true,
        } => dry_run::dry_run(common, &paths, &reading.options()?, out),
        Command::Index { paths, reading, .. } => {
            index::index(common, &paths, &reading.options()?, out)
        }
        Command::Search(search) => search::search(common, &search, out),
        Command::Show { id, mark } => show::show(common, &id, mark.as_deref(), out),
        Command::Export(export) => export::export(common, &export, out),
        Command::Status => status::status(common, out),
        Command::Remove(remove) => remove::remove(common, &remove, out),
        Command::Correct(flags) => correct::correct(common, &flags, out),
        Command::Doubts => doubts::doubts(common, out),
        Command::Rebuild(rebuild) => index::rebuild(common, &rebuild, out),
        Command::Check => status::check(common, out),
        Command::Shell => shell::shell(common, out),
        Command::Serve {
            port,
            host,
            allow_host,
        } => {
            let server = pressbox_web::Server::bind(
                &common.index,
                (host, port).into(),
                allow_host,
                &progress::Bar::default(),
            )?;
            writeln!(out, "Serving http://{}/ (Ctrl-C stops it)", server.address)
                .and_then(|()| out.flush())?;
            server.run()?;
            Ok(Status::Answered)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "pressbox", &mut script);
            out.write_all(&script)?;
            Ok(Status::Answered)
        }
    }
}
