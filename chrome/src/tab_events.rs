//! What a tab reports by itself. Events are read into the few fields we need, because the generated
//! event types reject enum values newer than they are.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Instant;

use chromiumoxide::cdp::browser_protocol::page::HandleJavaScriptDialogParams;
use serde::Deserialize;

use crate::Error;
use crate::connection::{Connection, Listener};

/// Receives a line for each failed request or blocked window.
pub type Logger = Arc<dyn Fn(String) + Send + Sync>;

/// Requests that end by themselves. Media and streams may stay open for as long as the page likes.
const AWAITED_TYPES: [&str; 5] = ["Document", "Script", "Stylesheet", "Image", "Font"];
const MAX_TRACKED_REQUESTS: usize = 100_000;
const MAX_URL_CHARS: usize = 500;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    request_id: String,
    loader_id: String,
    r#type: String,
    url: String,
    request: Resource,
    response: Resource,
    error_text: String,
    error_message: String,
    canceled: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Resource {
    url: String,
    status: u16,
}

struct Request {
    url: String,
    awaited: bool,
}

#[derive(Default)]
struct State {
    fault: Option<Error>,
    requests: HashMap<String, Request>,
}

pub(crate) struct TabEvents {
    session: String,
    logger: Logger,
    state: Mutex<State>,
    changed: Condvar,
}

impl TabEvents {
    pub(crate) fn new(session: &str, logger: Logger) -> Self {
        Self { session: session.to_owned(), logger, state: Mutex::default(), changed: Condvar::new() }
    }

    /// Waits until `deadline` for the tab to fail.
    pub(crate) fn fault(&self, deadline: Instant) -> Option<Error> {
        self.wait_while(deadline, |_| true).fault.clone()
    }

    /// Waits until no awaited request is in flight, and says whether there was any.
    pub(crate) fn wait_for_requests(&self, deadline: Instant) -> Result<bool, Error> {
        let in_flight = |state: &State| state.requests.values().find(|each| each.awaited).map(|each| each.url.clone());
        let had_any = in_flight(&self.state.lock().unwrap()).is_some();
        let state = self.wait_while(deadline, |state| in_flight(state).is_some());
        match (&state.fault, in_flight(&state)) {
            (Some(fault), _) => Err(fault.clone()),
            (None, Some(url)) => Err(Error::Timeout(format!("the request for {url}"))),
            (None, None) => Ok(had_any),
        }
    }

    fn wait_while(&self, deadline: Instant, waiting: impl Fn(&State) -> bool) -> std::sync::MutexGuard<'_, State> {
        let patience = deadline.saturating_duration_since(Instant::now());
        let waiting = |state: &mut State| state.fault.is_none() && waiting(state);
        self.changed.wait_timeout_while(self.state.lock().unwrap(), patience, waiting).unwrap().0
    }

    fn fail(&self, fault: Error) {
        self.state.lock().unwrap().fault.get_or_insert(fault);
        self.changed.notify_all();
    }

    fn begin_request(&self, id: String, url: &str, awaited: bool) {
        let requests = &mut self.state.lock().unwrap().requests;
        if requests.len() < MAX_TRACKED_REQUESTS {
            requests.insert(id, Request { url: url.chars().take(MAX_URL_CHARS).collect(), awaited });
        }
    }

    fn end_request(&self, id: &str, failure: Option<&str>) {
        let request = self.state.lock().unwrap().requests.remove(id);
        if let (Some(request), Some(why)) = (request, failure) {
            (self.logger)(format!("request failed: {} ({why})", request.url));
        }
        self.changed.notify_all();
    }

    fn network_event(&self, name: &str, params: Params) {
        let id = params.request_id;
        match name {
            "requestWillBeSent" => {
                // A worker's script has no loader, and its end is reported to the worker.
                let awaited = AWAITED_TYPES.contains(&params.r#type.as_str()) && !params.loader_id.is_empty();
                self.begin_request(id, &params.request.url, awaited);
            }
            "responseReceived" if params.response.status >= 400 && !params.response.url.ends_with("/favicon.ico") => {
                (self.logger)(format!("request failed: {} (status {})", params.response.url, params.response.status));
            }
            "loadingFailed" => self.end_request(&id, (!params.canceled).then_some(&params.error_text)),
            "loadingFinished" | "webSocketClosed" => self.end_request(&id, None),
            "webSocketCreated" => self.begin_request(id, &params.url, false),
            "webSocketFrameError" => self.end_request(&id, Some(&params.error_message)),
            _ => {}
        }
    }
}

impl Listener for TabEvents {
    fn event(&self, connection: &Arc<Connection>, method: &str, params: &str) {
        let params = || serde_json::from_str::<Params>(params).unwrap_or_default();
        match method.split_once('.') {
            Some(("Inspector", "targetCrashed" | "detached")) => {
                self.fail(Error::Crashed);
                connection.end_session(&self.session, &Error::Crashed);
            }
            Some(("Page", "javascriptDialogOpening")) => {
                connection.send(Some(&self.session), HandleJavaScriptDialogParams::new(false));
            }
            Some(("Page", "windowOpen")) => (self.logger)(format!("blocked: a new window for {}", params().url)),
            Some(("Network", name)) => self.network_event(name, params()),
            _ => {}
        }
    }

    fn disconnected(&self) {
        self.fail(Error::Disconnected);
    }
}
