use std::collections::VecDeque;
use std::sync::Mutex;

use super::limits::{MAX_LOG_LINE_CHARS, MAX_LOG_LINES};

/// The latest lines of one episode, from the page and from the browser.
#[derive(Default)]
pub(crate) struct Log(Mutex<Lines>);

#[derive(Default)]
struct Lines {
    kept: VecDeque<String>,
    dropped: u64,
}

impl Log {
    pub(crate) fn add(&self, mut line: String) {
        if let Some((end, _)) = line.char_indices().nth(MAX_LOG_LINE_CHARS) {
            line = format!("{}…", &line[..end]);
        }
        let mut lines = self.0.lock().unwrap();
        if lines.kept.len() == MAX_LOG_LINES {
            lines.kept.pop_front();
            lines.dropped = lines.dropped.saturating_add(1);
        }
        lines.kept.push_back(line);
    }

    /// Counts lines that the page had no room for.
    pub(crate) fn add_dropped(&self, count: u64) {
        let mut lines = self.0.lock().unwrap();
        lines.dropped = lines.dropped.saturating_add(count);
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let lines = self.0.lock().unwrap();
        let notice = (lines.dropped > 0).then(|| format!("({} earlier lines dropped)", lines.dropped));
        notice.into_iter().chain(lines.kept.iter().cloned()).collect()
    }
}
