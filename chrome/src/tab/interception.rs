//! The requests that Chrome pauses for us to answer over DevTools.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::fetch::{self, HeaderEntry, RequestPattern, RequestStage};
use chromiumoxide::cdp::browser_protocol::network::ResourceType;
use serde::Deserialize;

use super::config::TabExtras;
use super::response::{Headers, Responder, Response};
use super::route::Route;
use crate::connection::Connection;
use crate::deadline::Deadline;

const BODY_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PausedRequest {
    request_id: String,
    request: Request,
    response_status_code: Option<i64>,
    response_error_reason: Option<String>,
    #[serde(default)]
    response_headers: Vec<HeaderEntry>,
}

#[derive(Deserialize)]
struct Request {
    url: String,
    #[serde(default)]
    headers: HashMap<String, String>,
}

#[derive(Clone, Default)]
pub(crate) struct Interception {
    patterns: Vec<RequestPattern>,
    /// For requests that are paused before they are sent.
    responder: Option<Responder>,
    /// For documents that are paused when their response has come.
    added_headers: Headers,
}

impl Interception {
    /// `None` if no request needs to be paused.
    pub(crate) fn of(route: &Route, extras: &TabExtras) -> Option<Self> {
        let mut interception = Self::default();
        if let Some((hosts, responder)) = &extras.stand_in {
            let pattern = |host| RequestPattern { url_pattern: Some(format!("*://{host}/*")), ..Default::default() };
            (interception.patterns, interception.responder) =
                (hosts.iter().map(pattern).collect(), Some(Arc::clone(responder)));
        }
        match route {
            Route::Proxy { .. } => {}
            Route::Function(responder) => {
                (interception.patterns, interception.responder) =
                    (vec![RequestPattern::default()], Some(Arc::clone(responder)));
            }
            Route::Server { headers, .. } => {
                interception.added_headers.clone_from(headers);
                interception.patterns.push(RequestPattern {
                    url_pattern: None,
                    resource_type: Some(ResourceType::Document),
                    request_stage: Some(RequestStage::Response),
                });
            }
        }
        (!interception.patterns.is_empty()).then_some(interception)
    }

    pub(crate) fn command(&self) -> fetch::EnableParams {
        fetch::EnableParams { patterns: Some(self.patterns.clone()), handle_auth_requests: None }
    }

    /// Answers paused requests on a thread that ends with the sender, so that a slow file holds up no other tab.
    pub(crate) fn answer_in_background(self, connection: &Arc<Connection>, session: &str) -> Sender<PausedRequest> {
        let (sender, requests) = channel();
        let (connection, session) = (Arc::clone(connection), session.to_owned());
        std::thread::spawn(move || self.answer_all(&requests, &connection, &session));
        sender
    }

    fn answer_all(&self, requests: &Receiver<PausedRequest>, connection: &Arc<Connection>, session: &str) {
        let entries =
            |headers: &Headers| headers.iter().map(|(name, value)| HeaderEntry::new(*name, value)).collect::<Vec<_>>();
        for paused in requests {
            let PausedRequest { request_id, request, response_headers, .. } = paused;
            let (status, headers, body) = match (&self.responder, paused.response_status_code) {
                (Some(respond), None) if paused.response_error_reason.is_none() => {
                    let range = request.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("range"));
                    let Response { status, headers, body } =
                        respond(&request.url).in_range(range.map(|(_, range)| range.as_str()));
                    (status.into(), entries(&headers), Some(BASE64_STANDARD.encode(body).into()))
                }
                // Chrome reads new policy headers only in a response that it is given whole.
                (_, Some(200)) if let Some(body) = read_body(connection, session, &request_id) => {
                    (200, [response_headers, entries(&self.added_headers)].concat(), Some(body.into()))
                }
                _ => {
                    connection.send(Some(session), fetch::ContinueRequestParams::new(request_id));
                    continue;
                }
            };
            let fulfil = fetch::FulfillRequestParams::new(request_id, status);
            connection
                .send(Some(session), fetch::FulfillRequestParams { response_headers: Some(headers), body, ..fulfil });
        }
    }
}

/// In base64.
fn read_body(connection: &Arc<Connection>, session: &str, request_id: &str) -> Option<String> {
    let request = fetch::GetResponseBodyParams::new(request_id.to_owned());
    let read = connection.send(Some(session), request).wait(Deadline::after(BODY_PATIENCE)).ok()?;
    Some(if read.base64_encoded { read.body } else { BASE64_STANDARD.encode(read.body) })
}
