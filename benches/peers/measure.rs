//! Time and memory of one long run.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Seconds, and peak megabytes of memory (where `/proc` tells).
pub(crate) fn run(command: &mut Command) -> io::Result<(f64, f64)> {
    let (start, mut peak) = (Instant::now(), 0.0);
    let mut child = command.spawn()?;
    while child.try_wait()?.is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?
                .split_whitespace()
                .next()?
                .parse::<f64>()
                .ok()
        });
        peak = kilobytes.map_or(peak, |kilobytes| kilobytes * 1024.0 / 1e6);
        std::thread::sleep(Duration::from_millis(5));
    }
    if child.wait()?.success() {
        Ok((start.elapsed().as_secs_f64(), peak))
    } else {
        Err(io::Error::other(format!("{command:?} failed")))
    }
}

pub(crate) fn index(reports: &Path, archive: &Path) -> io::Result<(f64, f64)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pressbox"));
    command
        .arg("index")
        .arg(reports)
        .arg("--index")
        .arg(archive);
    run(command.stdout(Stdio::null()))
}
