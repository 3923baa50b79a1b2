//! What a game gets for a URL, whether it asks through the game server or through DevTools.
//!
//! Every game lives at `http://localhost`, which is the same on every run and counts as a secure context.

use hyper::Uri;
use muniverse_chrome::{Headers, Response};
use percent_encoding::percent_decode_str;

use crate::game::GameFiles;

pub(crate) const ORIGIN: &str = "http://localhost";

/// No pop-ups or dialogs. Downloads are refused elsewhere, because here they would not be logged.
const SANDBOX: &str = "sandbox allow-scripts allow-same-origin allow-forms allow-pointer-lock allow-downloads";
/// Blocks nothing, but makes the browser tell the page of every request; see `page/shims/loading.js`.
const REPORT_REQUESTS: &str = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'";

pub(crate) fn policy_headers() -> Headers {
    vec![("content-security-policy", SANDBOX.into()), ("content-security-policy-report-only", REPORT_REQUESTS.into())]
}

pub(crate) fn is_game_host(url: &Uri) -> bool {
    url.host() == Some("localhost") && url.port_u16().unwrap_or(80) == 80 && url.scheme_str() != Some("https")
}

pub(crate) fn empty(status: u16) -> Response {
    Response { status, headers: Vec::new(), body: Vec::new() }
}

pub(crate) fn respond(files: &GameFiles, url: &Uri) -> Response {
    if !is_game_host(url) {
        return empty(403);
    }
    let path = file_path(url.path());
    let Some(body) = files.read(&path) else { return empty(404) };
    let mut headers = policy_headers();
    headers.push(("content-type", mime_guess::from_path(&path).first_or_octet_stream().to_string()));
    headers.push(("cache-control", "max-age=31536000".into()));
    Response { status: 200, headers, body: body.into() }
}

/// As static servers do, this ignores doubled slashes and gives a folder its `index.html`.
fn file_path(url_path: &str) -> String {
    let decoded = percent_decode_str(url_path).decode_utf8_lossy();
    let index = decoded.ends_with('/').then_some("index.html");
    decoded.split('/').filter(|part| !part.is_empty()).chain(index).collect::<Vec<_>>().join("/")
}
