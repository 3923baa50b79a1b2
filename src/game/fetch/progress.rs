//! What the user sees of a download or a build: a bar on a terminal, and else one line.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{DecimalBytes, ProgressBar, ProgressBarIter, ProgressFinish, ProgressStyle};
use walkdir::WalkDir;

const TICK: Duration = Duration::from_millis(100);

pub(super) struct Progress(ProgressBar);

impl Progress {
    pub(super) fn spinner(label: &str, message: &'static str) -> Self {
        let bar = ProgressBar::no_length().with_style(style("{prefix}: {msg} {spinner} {elapsed}"));
        let bar = bar.with_prefix(label.to_owned()).with_message(message).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(TICK);
        Self(bar)
    }

    /// A spinner, for work that takes long enough to be worth a line in a log or a notebook.
    pub(super) fn announced(label: &str, message: &'static str, size: Option<u64>) -> Self {
        if !io::stderr().is_terminal() {
            let size = size.map_or(String::new(), |size| format!(" ({})", DecimalBytes(size)));
            let _ = writeln!(io::stderr(), "muniverse: {message} {label}{size}");
        }
        let progress = Self::spinner(label, message);
        size.into_iter().for_each(|size| progress.start_bar(message, size));
        progress
    }

    pub(super) fn start_bar(&self, message: &'static str, size: u64) {
        self.0.set_style(style("{prefix}: {msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}"));
        self.0.set_message(message);
        self.0.set_length(size);
        self.0.reset();
    }

    pub(super) fn reading<R: Read>(&self, reader: R) -> ProgressBarIter<R> {
        self.0.wrap_read(reader)
    }

    /// The registries' clients do not say how far they have got, so the bar follows the largest file in `folder`.
    pub(super) fn following<T>(&self, folder: &Path, download: impl FnOnce() -> T) -> T {
        let (running, finished) = channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    // apt's lists of packages may be larger than the package.
                    let files = WalkDir::new(folder).into_iter().filter_entry(|entry| !entry.path().ends_with("apt"));
                    let sizes = files.flatten().filter_map(|entry| Some(entry.metadata().ok()?.len()));
                    self.0.set_position(sizes.max().unwrap_or(0).max(self.0.position()));
                }
            });
            let _running = running;
            download()
        })
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}
