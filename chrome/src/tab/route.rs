//! How a tab's requests reach their files, and reach nothing else.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::fetch::{self, HeaderEntry, RequestPattern, RequestStage};
use chromiumoxide::cdp::browser_protocol::network::ResourceType;
use chromiumoxide::cdp::browser_protocol::target::CreateBrowserContextParams;
use serde::Deserialize;

use crate::connection::Connection;
use crate::deadline::Deadline;

/// Nothing listens here, so a request that is sent to this proxy fails.
const NO_PROXY_LISTENS: &str = "127.0.0.1:1";
const EVEN_LOOPBACK: &str = "<-loopback>";

const BODY_PATIENCE: Duration = Duration::from_secs(60);

/// Names and values.
pub type Headers = Vec<(&'static str, String)>;

/// An HTTP response.
#[allow(missing_docs)]
pub struct Response {
    pub status: u16,
    pub headers: Headers,
    pub body: Vec<u8>,
}

/// The one place that a tab can reach.
#[derive(Clone)]
pub enum Route {
    /// An HTTP proxy.
    Proxy {
        /// As `host:port`.
        address: String,
        /// A name and value that requests to the page's host carry, and its scripts cannot read.
        cookie: (String, String),
    },
    /// A function of the URL, whose answers travel over DevTools.
    Function(Arc<dyn Fn(&str) -> Response + Send + Sync>),
    /// A web server.
    Server {
        /// As `host:port`.
        address: String,
        /// Added to the documents that it serves.
        headers: Headers,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PausedRequest {
    request_id: String,
    request: Request,
    response_status_code: Option<i64>,
    #[serde(default)]
    response_headers: Vec<HeaderEntry>,
}

#[derive(Deserialize)]
struct Request {
    url: String,
}

impl Route {
    pub(crate) fn context(&self) -> CreateBrowserContextParams {
        let (proxy, bypass) = match self {
            Self::Proxy { address, .. } => (address.as_str(), EVEN_LOOPBACK.to_owned()),
            Self::Function(_) => (NO_PROXY_LISTENS, EVEN_LOOPBACK.to_owned()),
            Self::Server { address, .. } => (NO_PROXY_LISTENS, format!("{EVEN_LOOPBACK};{address}")),
        };
        CreateBrowserContextParams {
            dispose_on_detach: Some(true),
            proxy_server: Some(proxy.to_owned()),
            proxy_bypass_list: Some(bypass),
            ..Default::default()
        }
    }

    /// The requests that Chrome is to pause for us, if any.
    pub(crate) fn interception(&self) -> Option<fetch::EnableParams> {
        let pattern = match self {
            Self::Proxy { .. } => return None,
            Self::Function(_) => RequestPattern::default(),
            Self::Server { .. } => RequestPattern {
                url_pattern: None,
                resource_type: Some(ResourceType::Document),
                request_stage: Some(RequestStage::Response),
            },
        };
        Some(fetch::EnableParams { patterns: Some(vec![pattern]), handle_auth_requests: None })
    }

    /// Answers paused requests on a thread that ends with the sender, so that a slow file holds up no other tab.
    pub(crate) fn answer_in_background(
        &self,
        connection: &Arc<Connection>,
        session: &str,
    ) -> Option<Sender<PausedRequest>> {
        self.interception()?;
        let (sender, requests) = channel();
        let (route, connection, session) = (self.clone(), Arc::clone(connection), session.to_owned());
        std::thread::spawn(move || route.answer_all(&requests, &connection, &session));
        Some(sender)
    }

    fn answer_all(&self, requests: &Receiver<PausedRequest>, connection: &Arc<Connection>, session: &str) {
        let entries =
            |headers: &Headers| headers.iter().map(|(name, value)| HeaderEntry::new(*name, value)).collect::<Vec<_>>();
        for PausedRequest { request_id, request, response_status_code, response_headers } in requests {
            let (status, headers, body) = match (self, response_status_code) {
                (Self::Function(respond), _) => {
                    let Response { status, headers, body } = respond(&request.url);
                    (status.into(), entries(&headers), Some(BASE64_STANDARD.encode(body).into()))
                }
                // Chrome reads new policy headers only in a response that it is given whole.
                (Self::Server { headers, .. }, Some(200))
                    if let Some(body) = read_body(connection, session, &request_id) =>
                {
                    (200, [response_headers, entries(headers)].concat(), Some(body.into()))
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
