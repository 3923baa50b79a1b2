//! How a tab's requests reach their files, and reach nothing else.

use chromiumoxide::cdp::browser_protocol::target::CreateBrowserContextParams;

use super::response::{Headers, Responder};

/// Nothing listens here, so a request that is sent to this proxy fails.
const NO_PROXY_LISTENS: &str = "127.0.0.1:1";
const EVEN_LOOPBACK: &str = "<-loopback>";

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
    Function(Responder),
    /// A web server.
    Server {
        /// As `host:port`.
        address: String,
        /// Added to the documents that it serves.
        headers: Headers,
    },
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
}
