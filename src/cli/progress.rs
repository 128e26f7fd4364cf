//! A progress bar, which is drawn only on a terminal.

use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};
use pressbox_archive::Progress;

use super::memory::Thrift;

/// It is the first to hear that a long job has begun, and so also keeps that job's memory down.
#[derive(Default)]
pub(super) struct Bar(OnceLock<ProgressBar>, OnceLock<Thrift>);

impl Progress for Bar {
    fn begin(&self, task: &'static str, steps: u64) {
        self.1.get_or_init(Thrift::begin);
        let style = || {
            ProgressStyle::with_template("{msg:9} {wide_bar} {pos}/{len}")
                .unwrap_or(ProgressStyle::default_bar())
        };
        let bar = self
            .0
            .get_or_init(|| ProgressBar::new(0).with_style(style()));
        bar.set_message(task);
        bar.set_length(steps);
        bar.set_position(0);
    }

    fn step(&self) {
        self.0.get().inspect(|bar| bar.inc(1));
    }

    fn tell(&self, message: &str) {
        match self.0.get() {
            Some(bar) => bar.suspend(|| super::warn(message)),
            None => super::warn(message),
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.get().inspect(|bar| bar.finish_and_clear());
    }
}
