//! Workbooks, word processors' files, PDFs, e-mails and zips, opened.
//!
//! Their libraries size their memory by what a file claims, so the command opens each in a process of its own, under
//! limits. Whatever happens there costs only that file.

mod grid;
mod mail;
mod ods;
mod package;
mod pdf;
mod rtf;
mod word;
mod workbook;

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
pub(super) use workbook::Sheet;

use super::body::Body;
use super::parts::Part;
use super::{Bytes, REPORT_LIMIT, Scrutiny, Unread, decode, too_large};

/// The most that a document may hold, packed or unpacked.
pub(super) const DOCUMENT_LIMIT: u64 = 256 << 20;
const MEMORY_LIMIT: u64 = 1 << 30;
const SECONDS_LIMIT: u64 = 60;
/// Set for the process that opens one document.
const APART: &str = "PRESSBOX_OPEN_DOCUMENT";

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

#[derive(Serialize, Deserialize)]
pub(super) enum Document {
    Text(Body),
    Parts(Vec<Part>),
    Sheets(Vec<Sheet>),
}

impl Document {
    fn text(body: Body) -> Result<Document, Refusal> {
        (body.size() <= REPORT_LIMIT)
            .then_some(Document::Text(body))
            .ok_or(Refusal::Because(too_large()))
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Pdf,
    Zip,
    /// Office's files before 2007.
    Compound,
    Rtf,
    Mail,
}

impl Kind {
    /// Enough for a message's headers.
    const HEAD: u64 = 32 << 10;

    fn of(bytes: &[u8]) -> Option<Kind> {
        match bytes {
            [b'%', b'P', b'D', b'F', b'-', ..] => Some(Kind::Pdf),
            [b'P', b'K', 3, 4, ..] => Some(Kind::Zip),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Kind::Compound),
            _ if bytes.trim_ascii_start().starts_with(b"{\\rtf") => Some(Kind::Rtf),
            _ => mail::starts(&bytes[..bytes.len().min(Kind::HEAD as usize)]).then_some(Kind::Mail),
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Refusal {
    OtherKind,
    Because(String),
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        Refusal::Because(format!("the document cannot be read: {error}"))
    }
}

pub(super) fn too_vast() -> String {
    format!(
        "a document may expand to {} MiB at most",
        DOCUMENT_LIMIT >> 20
    )
}

/// Has documents opened by new processes of this program. In such a process, does that work and returns its status.
pub fn open_documents_apart() -> Option<ExitCode> {
    if std::env::var_os(APART).is_none() {
        std::env::current_exe()
            .map(|program| PROGRAM.set(program))
            .ok();
        return None;
    }
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        for (resource, most) in [
            (Resource::Data, MEMORY_LIMIT),
            (Resource::Cpu, SECONDS_LIMIT),
            (Resource::Core, 0),
        ] {
            // This fails only where a lower limit is already in force.
            _ = setrlimit(
                resource,
                Rlimit {
                    current: Some(most),
                    maximum: Some(most),
                },
            );
        }
    }
    let mut bytes = Vec::new();
    let done = io::stdin().read_to_end(&mut bytes).and_then(|_| {
        let reply = postcard::to_stdvec(&convert(&bytes)).map_err(io::Error::other)?;
        // A library may print to standard output, so the reply goes the other way.
        io::stderr().write_all(&reply)
    });
    Some(if done.is_ok() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// `None` for a file that is no document.
pub(super) fn open(bytes: &mut dyn Bytes, scrutiny: Scrutiny) -> Result<Option<Document>, Unread> {
    let (mut input, mut held) = (decode::unpacked(bytes)?, Vec::new());
    input.by_ref().take(Kind::HEAD).read_to_end(&mut held)?;
    let Some(kind) = Kind::of(&held) else {
        return Ok(None);
    };
    input.take(DOCUMENT_LIMIT).read_to_end(&mut held)?;
    if held.len() as u64 > DOCUMENT_LIMIT {
        return Err(Unread::Broken(too_vast()));
    }
    let converted = match PROGRAM.get() {
        Some(program) => convert_apart(program, &held)?,
        None => std::panic::catch_unwind(|| convert(&held)).ok(),
    };
    match converted {
        Some(Ok(document)) => Ok(Some(document)),
        // An archive may hold such a file from when it was read as plain text.
        _ if scrutiny == Scrutiny::Stored && matches!(kind, Kind::Rtf | Kind::Mail) => Ok(None),
        Some(Err(Refusal::OtherKind)) => Err(Unread::NotAReport(
            "it is a binary file, and no document of a kind that is read",
        )),
        Some(Err(Refusal::Because(cause))) => Err(Unread::Broken(cause)),
        None => Err(Unread::Broken(format!(
            "the document is damaged, or takes more than {} MiB of memory or {SECONDS_LIMIT} s to open",
            MEMORY_LIMIT >> 20
        ))),
    }
}

fn convert_apart(program: &PathBuf, bytes: &[u8]) -> io::Result<Option<Result<Document, Refusal>>> {
    let mut child = Command::new(program)
        .env(APART, "1")
        // The allocator would reserve a gigabyte at once, which counts against the limit.
        .env("MIMALLOC_ARENA_RESERVE", "32MiB")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    // It reads all before it writes anything. If it dies first, its status says so.
    child.stdin.take().map(|mut input| input.write_all(bytes));
    let output = child.wait_with_output()?;
    Ok(postcard::from_bytes(&output.stderr)
        .ok()
        .filter(|_| output.status.success()))
}

fn convert(bytes: &[u8]) -> Result<Document, Refusal> {
    match Kind::of(bytes).ok_or(Refusal::OtherKind)? {
        Kind::Pdf => Document::text(Body::of_tabbed(&pdf::text(bytes)?)),
        Kind::Zip => package::open(bytes),
        Kind::Compound => workbook::sheets(bytes).map(Document::Sheets),
        Kind::Rtf => Document::text(rtf::body(bytes)?),
        Kind::Mail => mail::parts(bytes).map(Document::Parts),
    }
}
