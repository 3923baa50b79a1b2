//! What a game gets for a URL, whether it asks through the game server or through DevTools.
//!
//! Every game lives at `http://localhost`, which is the same on every run and counts as a secure context.
//! Pages that share a renderer each have a port there, so that each has an origin, and so storage, of its own.

use std::io::Read;
use std::sync::LazyLock;

use hyper::Uri;
use muniverse_chrome::{Headers, Response};
use muniverse_codegen::OutsideUrl;
use percent_encoding::percent_decode_str;
use regex::bytes::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::game::GameFiles;
use crate::model::ORIGIN;
use crate::model::limits::MAX_FILE_BYTES;

/// The port of a page that has a renderer to itself.
pub(crate) const USUAL_PORT: u16 = 80;

/// No pop-ups or dialogs. Downloads are refused elsewhere, because here they would not be logged.
const SANDBOX: &str = "sandbox allow-scripts allow-same-origin allow-forms allow-pointer-lock allow-downloads";
/// Blocks nothing, but makes the browser tell the page of every request; see `page/shims/loading.js`.
const REPORT_REQUESTS: &str = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'";

const POLICIES: [(&str, &str); 2] =
    [("content-security-policy", SANDBOX), ("content-security-policy-report-only", REPORT_REQUESTS)];
const ISOLATION: [(&str, &str); 2] =
    [("cross-origin-opener-policy", "same-origin"), ("cross-origin-embedder-policy", "require-corp")];
/// What an outside host must say for the game to read its files.
const ALLOW_THE_GAME: [(&str, &str); 3] = [
    ("access-control-allow-credentials", "true"),
    ("access-control-allow-headers", "*"),
    ("cross-origin-resource-policy", "cross-origin"),
];
const ENCODINGS: [(&str, &str); 2] = [(".gz", "gzip"), (".br", "br")];
/// The runtime must reach every shadow root, or a `<select>` in one would stall screenshots. So these are made open.
static DECLARED_CLOSED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i-u)(shadowrootmode\s*=\s*["']?)closed\b"#).expect("the pattern is valid"));

pub(crate) fn policy_headers(isolated: bool) -> Headers {
    let isolation = ISOLATION.into_iter().filter(|_| isolated);
    POLICIES.into_iter().chain(isolation).map(|(name, value)| (name, value.into())).collect()
}

pub(crate) fn origin_at(port: u16) -> String {
    if port == USUAL_PORT { ORIGIN.into() } else { format!("{ORIGIN}:{port}") }
}

/// `None` if no game could live at the URL's host.
pub(crate) fn game_port(url: &Uri) -> Option<u16> {
    (url.host() == Some("localhost") && url.scheme_str() != Some("https")).then(|| url.port_u16().unwrap_or(USUAL_PORT))
}

pub(crate) fn empty(status: u16) -> Response {
    Response { status, headers: Vec::new(), body: Vec::new() }
}

/// For the page that lives at `port`.
pub(crate) fn respond(files: &GameFiles, port: u16, url: &Uri) -> Response {
    let is_own = game_port(url) == Some(port);
    let Some(path) = (if is_own { Some(file_path(url.path())) } else { stand_in_for(files, url) }) else {
        return empty(403);
    };
    // macOS finds a file however the accents in its name are composed, so a game that was made there may mix them.
    let composed_otherwise =
        || files.read(&path.nfd().collect::<String>()).or_else(|| files.read(&path.nfc().collect::<String>()));
    let Some(body) = files.read(&path).or_else(composed_otherwise) else { return empty(404) };
    files.served.lock().unwrap().insert(path.clone());
    let mut headers = policy_headers(files.serving.isolated);
    let packed = ENCODINGS.into_iter().filter(|_| files.serving.precompressed);
    let packed = packed.filter_map(|(ending, encoding)| Some((path.strip_suffix(ending)?, encoding))).next();
    headers.extend(packed.map(|(_, encoding)| ("content-encoding", encoding.into())));
    let content_type = mime_guess::from_path(packed.map_or(path.as_str(), |(inner, _)| inner)).first_or_octet_stream();
    headers.push(("content-type", content_type.to_string()));
    // An image, font or style sheet that the renderer kept from the episode before would be there at once, and in a fresh
    // page it is not. Code is kept, so that it need not be compiled again.
    let is_code = matches!(content_type.subtype().as_str(), "javascript" | "wasm" | "html");
    headers.push(("cache-control", if port == USUAL_PORT || is_code { "max-age=31536000" } else { "no-cache" }.into()));
    if !is_own {
        headers.push(("access-control-allow-origin", origin_at(port)));
        headers.extend(ALLOW_THE_GAME.map(|(name, value)| (name, value.into())));
    }
    let is_page = content_type == mime_guess::mime::TEXT_HTML && packed.is_none();
    let body = if is_page { DECLARED_CLOSED.replace_all(&body, b"${1}open").into_owned() } else { body.into() };
    Response { status: 200, headers, body }
}

/// For a response that goes through DevTools, where Chrome ignores `content-encoding`.
pub(crate) fn respond_unpacked(files: &GameFiles, port: u16, url: &Uri) -> Response {
    let Response { status, mut headers, body } = respond(files, port, url);
    let encoding = headers.extract_if(.., |(name, _)| *name == "content-encoding").next();
    let reader: Box<dyn Read> = match encoding {
        None => return Response { status, headers, body },
        Some((_, name)) if name == "gzip" => Box::new(flate2::read::GzDecoder::new(&body[..])),
        Some(_) => Box::new(brotli_decompressor::Decompressor::new(&body[..], 1 << 16)),
    };
    let mut unpacked = Vec::new();
    match reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut unpacked) {
        Ok(size) if size as u64 <= MAX_FILE_BYTES => Response { status, headers, body: unpacked },
        _ => empty(500),
    }
}

/// The game's file for an outside URL. The longest entry of `[urls]` that fits wins.
fn stand_in_for(files: &GameFiles, url: &Uri) -> Option<String> {
    let request = OutsideUrl::parse(&url.to_string()).ok()?;
    let fitting = files.serving.urls.iter().filter_map(|(url, path)| Some((url.rest_of(&request)?, path)));
    let (rest, path) = fitting.min_by_key(|(rest, _)| rest.len())?;
    Some(if rest.is_empty() { path.clone() } else { format!("{}/{}", path.trim_end_matches('/'), file_path(rest)) })
}

/// As static servers do, this ignores doubled slashes and gives a folder its `index.html`.
fn file_path(url_path: &str) -> String {
    let decoded = percent_decode_str(url_path).decode_utf8_lossy();
    let index = decoded.ends_with('/').then_some("index.html");
    decoded.split('/').filter(|part| !part.is_empty()).chain(index).collect::<Vec<_>>().join("/")
}
