//! Says on standard error what a long command is doing.

use std::fmt::Display;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};

use super::terminal::printable;

/// One line that changes, on a terminal; and a line for each stage in a log.
pub(crate) struct Progress {
    subject: String,
    spinner: ProgressBar,
}

impl Progress {
    pub(crate) fn of(subject: &str) -> Self {
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(Duration::from_millis(100));
        Self { subject: subject.to_owned(), spinner }
    }

    pub(crate) fn say(&self, stage: impl Display) {
        let line = format!("{}: {stage}…", self.subject);
        if self.spinner.is_hidden() { eprintln!("{line}") } else { self.spinner.set_message(line) }
    }

    pub(crate) fn warn(&self, warning: impl Display) {
        self.spinner.suspend(|| eprintln!("warning: {}", printable(&warning.to_string())));
    }
}
