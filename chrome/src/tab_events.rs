//! What a tab reports by itself. Events are read into the few fields we need, because the generated
//! event types reject enum values newer than they are.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Instant;

use chromiumoxide::cdp::browser_protocol::page::HandleJavaScriptDialogParams;
use serde::Deserialize;

use crate::Error;
use crate::connection::{Connection, Listener};

/// Receives a line for each failed request or blocked action.
pub type Logger = Arc<dyn Fn(String) + Send + Sync>;

#[derive(Deserialize)]
struct EntryAdded {
    entry: LogEntry,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LogEntry {
    source: String,
    level: String,
    text: String,
    url: String,
}

impl LogEntry {
    /// The line for our log, if the entry tells of something that the game could not do.
    fn line(&self) -> Option<String> {
        let Self { source, level, text, url } = self;
        match source.as_str() {
            _ if level != "error" || url.ends_with("/favicon.ico") => None,
            "network" if text.starts_with("WebSocket") => Some(format!("request failed: {text}")),
            "network" => {
                Some(format!("request failed: {url} ({})", text.trim_start_matches("Failed to load resource: ")))
            }
            _ if text.to_lowercase().replace(' ', "-").contains("report-only") => None,
            _ => Some(format!("blocked: {text}")),
        }
    }
}

pub(crate) struct TabEvents {
    session: String,
    logger: Logger,
    fault: Mutex<Option<Error>>,
    failed: Condvar,
}

impl TabEvents {
    pub(crate) fn new(session: &str, logger: Logger) -> Self {
        Self { session: session.to_owned(), logger, fault: Mutex::default(), failed: Condvar::new() }
    }

    /// Waits until `deadline` for the tab to fail.
    pub(crate) fn fault(&self, deadline: Instant) -> Option<Error> {
        let patience = deadline.saturating_duration_since(Instant::now());
        self.failed.wait_timeout_while(self.fault.lock().unwrap(), patience, |fault| fault.is_none()).unwrap().0.clone()
    }

    fn fail(&self, fault: Error) {
        self.fault.lock().unwrap().get_or_insert(fault);
        self.failed.notify_all();
    }
}

impl Listener for TabEvents {
    fn event(&self, connection: &Arc<Connection>, method: &str, params: &str) {
        match method {
            "Inspector.targetCrashed" | "Inspector.detached" => {
                self.fail(Error::Crashed);
                connection.end_session(&self.session, &Error::Crashed);
            }
            "Page.javascriptDialogOpening" => {
                connection.send(Some(&self.session), HandleJavaScriptDialogParams::new(false));
            }
            "Log.entryAdded" => {
                if let Some(line) = serde_json::from_str::<EntryAdded>(params).ok().and_then(|added| added.entry.line())
                {
                    (self.logger)(line);
                }
            }
            _ => {}
        }
    }

    fn disconnected(&self) {
        self.fail(Error::Disconnected);
    }
}
