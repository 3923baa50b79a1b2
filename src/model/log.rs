//! What an episode's page and browser report.

use std::collections::VecDeque;
use std::sync::Mutex;

use serde::Deserialize;

use super::limits::{MAX_LOG_LINE_CHARS, MAX_LOG_LINES};

/// Where a game lives.
pub(crate) const ORIGIN: &str = "http://localhost";

/// What a line of the log tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum LogKind {
    /// What the adapter gave to `tools.warn`.
    Warning,
    /// An error that the page did not catch.
    Uncaught,
    /// A request for one of the game's own files failed.
    MissingFile,
    /// The page tried to navigate, download, or open or close a window.
    Leaving,
    /// The page's canvases cannot be read, so its frames need screenshots.
    SlowFrames,
    /// The episode had to leave a shared renderer, and was played again in one of its own.
    OwnRenderer,
    /// Anything else, such as console output.
    Other,
    /// The page could not restart or load a moment, so a new one was loaded.
    NoShortcut,
}

/// A line of the log.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct LogEntry {
    /// What it tells of.
    pub kind: LogKind,
    /// The line as [`Env::log`](crate::Env::log) gives it.
    pub text: String,
}

impl LogEntry {
    /// The URL, if the line tells of a request that failed.
    pub fn failed_url(&self) -> Option<&str> {
        muniverse_chrome::failed_url(&self.text)
    }
}

/// The latest lines of one episode, from the page and from the browser.
#[derive(Default)]
pub(crate) struct Log {
    lines: Mutex<Lines>,
    /// The page's, if it has a port. Lines leave that out, so that they are the same wherever the game runs.
    origin: Option<String>,
}

#[derive(Default)]
struct Lines {
    kept: VecDeque<LogEntry>,
    dropped: u64,
}

impl Log {
    pub(crate) fn of_page_at(origin: String) -> Self {
        Self { origin: Some(origin), ..Self::default() }
    }

    pub(crate) fn clear(&self) {
        *self.lines.lock().unwrap() = Lines::default();
    }

    pub(crate) fn add_from_browser(&self, line: String) {
        let path = muniverse_chrome::failed_url(&line)
            .and_then(|url| url.strip_prefix(self.origin.as_deref().unwrap_or(ORIGIN)));
        self.add(
            if path.is_some_and(|path| path.starts_with('/')) { LogKind::MissingFile } else { LogKind::Other },
            line,
        );
    }

    pub(crate) fn add(&self, kind: LogKind, mut line: String) {
        if let Some(origin) = &self.origin {
            line = line.replace(origin, ORIGIN);
        }
        if let Some((end, _)) = line.char_indices().nth(MAX_LOG_LINE_CHARS) {
            line = format!("{}…", &line[..end]);
        }
        let mut lines = self.lines.lock().unwrap();
        if lines.kept.len() == MAX_LOG_LINES {
            lines.kept.pop_front();
            lines.dropped = lines.dropped.saturating_add(1);
        }
        lines.kept.push_back(LogEntry { kind, text: line });
    }

    /// Counts lines that the page had no room for.
    pub(crate) fn add_dropped(&self, count: u64) {
        let mut lines = self.lines.lock().unwrap();
        lines.dropped = lines.dropped.saturating_add(count);
    }

    pub(crate) fn entries(&self) -> Vec<LogEntry> {
        let lines = self.lines.lock().unwrap();
        let notice = (lines.dropped > 0).then(|| format!("({} earlier lines dropped)", lines.dropped));
        notice
            .map(|text| LogEntry { kind: LogKind::Other, text })
            .into_iter()
            .chain(lines.kept.iter().cloned())
            .collect()
    }
}
