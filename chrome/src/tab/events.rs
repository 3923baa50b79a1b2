//! What a tab reports by itself. Events are read into the few fields we need, because the generated
//! event types reject enum values newer than they are.

use std::sync::mpsc::{Sender, SyncSender};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::HandleJavaScriptDialogParams;
use serde::Deserialize;

use super::config::{Logger, TabConfig};
use super::interception::PausedRequest;
use super::workers::Workers;
use crate::Error;
use crate::connection::{Connection, Listener};
use crate::deadline::Deadline;
use crate::waiting::wait_until;

const REQUEST_FAILED: &str = "request failed: ";

/// The URL, if a line that a [`Logger`] was given tells of a failed request.
pub fn failed_url(line: &str) -> Option<&str> {
    line.strip_prefix(REQUEST_FAILED)?.split(' ').next()
}

#[derive(Deserialize)]
struct BindingCalled {
    payload: String,
}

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
            // Our script in each worker logs the worker's own errors.
            "worker" => None,
            _ if level != "error" || url.ends_with("/favicon.ico") => None,
            "network" if text.starts_with("WebSocket") => Some(format!("{REQUEST_FAILED}{text}")),
            "network" => {
                Some(format!("{REQUEST_FAILED}{url} ({})", text.trim_start_matches("Failed to load resource: ")))
            }
            _ if text.to_lowercase().replace(' ', "-").contains("report-only") => None,
            _ => Some(format!("blocked: {text}")),
        }
    }
}

pub(crate) struct TabEvents {
    logger: Logger,
    workers: Workers,
    paused_requests: Option<Sender<PausedRequest>>,
    binding_calls: Mutex<Option<SyncSender<String>>>,
    fault: Mutex<Option<Error>>,
    failed: Condvar,
}

impl TabEvents {
    pub(crate) fn new(
        session: &str,
        config: &TabConfig,
        paused_requests: Option<Sender<PausedRequest>>,
        binding_calls: Option<SyncSender<String>>,
    ) -> Self {
        Self {
            logger: Arc::clone(&config.logger),
            workers: Workers { script: config.worker_script, page: session.to_owned() },
            paused_requests,
            binding_calls: Mutex::new(binding_calls),
            fault: Mutex::default(),
            failed: Condvar::new(),
        }
    }

    /// Waits until `deadline` for the tab to fail.
    pub(crate) fn fault(&self, deadline: Deadline) -> Option<Error> {
        let within = |patience| {
            let fault = self.fault.lock().unwrap();
            self.failed.wait_timeout_while(fault, patience, |fault| fault.is_none()).unwrap().0.clone()
        };
        within(Duration::ZERO).or_else(|| wait_until(deadline, within))
    }

    fn fail(&self, fault: Error) {
        self.fault.lock().unwrap().get_or_insert(fault);
        self.binding_calls.lock().unwrap().take();
        self.failed.notify_all();
    }
}

impl Listener for TabEvents {
    fn event(&self, connection: &Arc<Connection>, session: &str, method: &str, params: &str) {
        match method {
            "Inspector.targetCrashed" | "Inspector.detached" => {
                self.fail(Error::Crashed);
                connection.end_session(session, &Error::Crashed);
            }
            "Page.javascriptDialogOpening" => {
                connection.send(Some(session), HandleJavaScriptDialogParams::new(false));
            }
            "Log.entryAdded" => {
                if let Some(line) = serde_json::from_str::<EntryAdded>(params).ok().and_then(|added| added.entry.line())
                {
                    (self.logger)(line);
                }
            }
            "Runtime.bindingCalled" => {
                if let (Some(calls), Ok(BindingCalled { payload })) =
                    (&*self.binding_calls.lock().unwrap(), serde_json::from_str(params))
                {
                    // A page that calls faster than it is listened to loses the excess.
                    let _ = calls.try_send(payload);
                }
            }
            "Fetch.requestPaused" => {
                if let (Some(requests), Ok(request)) = (&self.paused_requests, serde_json::from_str(params)) {
                    let _ = requests.send(request);
                }
            }
            _ => self.workers.event(connection, session, method, params),
        }
    }

    fn page(&self) -> &str {
        &self.workers.page
    }

    fn disconnected(&self) {
        self.fail(Error::Disconnected);
    }
}
