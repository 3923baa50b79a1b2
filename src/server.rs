//! The game server. It is the browser's proxy for everything, so it is all the network a game has.
//!
//! Every game lives at `http://localhost`, which is the same on every run and counts as a secure
//! context. A secret cookie says which episode is asking; any other host, port or caller is refused.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderMap};
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
use tokio::runtime::Runtime;
use tokio::task::spawn_blocking;
use tungstenite::WebSocket;

use crate::link::socket_config;
use crate::site::Site;

pub(crate) const ORIGIN: &str = "http://localhost";
pub(crate) const LINK_URL: &str = "ws://localhost/";
pub(crate) const COOKIE: &str = "muniverse";

/// No pop-ups or dialogs. Downloads are refused elsewhere, because here they would not be logged.
const SANDBOX: &str = "sandbox allow-scripts allow-same-origin allow-forms allow-pointer-lock allow-downloads";
/// Blocks nothing, but makes the browser tell the page of every request; see `page/loading.js`.
const REPORT_REQUESTS: &str = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'";
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

struct Guest {
    site: Arc<Site>,
    /// Taken by the first socket, which is ours because our script runs first.
    link: Option<SyncSender<WebSocket<TcpStream>>>,
}

type Guests = Arc<Mutex<HashMap<String, Guest>>>;

pub(crate) struct Server {
    runtime: Option<Runtime>,
    address: SocketAddr,
    guests: Guests,
}

/// One episode's right to its game's files and to one link.
pub(crate) struct Pass {
    pub(crate) secret: String,
    pub(crate) link: Receiver<WebSocket<TcpStream>>,
    guests: Guests,
}

impl Server {
    pub(crate) fn start() -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).thread_name("muniverse-server").enable_all().build()?;
        let guests = Guests::default();
        let address = listener.local_addr()?;
        let listener = {
            let _inside = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        runtime.spawn(accept_all(listener, guests.clone()));
        Ok(Self { runtime: Some(runtime), address, guests })
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    pub(crate) fn admit(&self, site: Arc<Site>) -> Pass {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).expect("the system has randomness");
        let secret = hex::encode(secret);
        let (sender, link) = sync_channel(1);
        self.guests.lock().unwrap().insert(secret.clone(), Guest { site, link: Some(sender) });
        Pass { secret, link, guests: self.guests.clone() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // A plain drop would block, and so panic inside the caller's own runtime.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.guests.lock().unwrap().remove(&self.secret);
    }
}

async fn accept_all(listener: tokio::net::TcpListener, guests: Guests) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of descriptors, most likely.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let guests = guests.clone();
        let service = service_fn(move |request| respond(request, guests.clone()));
        tokio::spawn(
            hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(stream), service).with_upgrades(),
        );
    }
}

async fn respond(request: Request<Incoming>, guests: Guests) -> Result<Response<Full<Bytes>>, Infallible> {
    let empty = |status| Ok(Response::builder().status(status).body(Full::default()).expect("it has no headers"));
    if request.uri().host() != Some("localhost") || request.uri().port_u16().unwrap_or(80) != 80 {
        return empty(StatusCode::FORBIDDEN);
    }
    if request.method() == Method::CONNECT {
        tokio::spawn(accept_link(request, guests));
        return empty(StatusCode::OK);
    }
    let Some(site) = with_guest(&guests, request.headers(), |guest| Some(Arc::clone(&guest.site))) else {
        return empty(StatusCode::FORBIDDEN);
    };
    let path = file_path(request.uri().path());
    let content_type = mime_guess::from_path(&path).first_or_octet_stream();
    let Ok(Some(body)) = spawn_blocking(move || site.read(&path)).await else { return empty(StatusCode::NOT_FOUND) };
    let response = Response::builder()
        .header(header::CONTENT_TYPE, content_type.as_ref())
        .header(header::CACHE_CONTROL, "max-age=31536000")
        .header(header::CONTENT_SECURITY_POLICY, SANDBOX)
        .header(header::CONTENT_SECURITY_POLICY_REPORT_ONLY, REPORT_REQUESTS);
    Ok(response.body(Full::new(body)).expect("the headers are valid"))
}

/// As static servers do, this ignores doubled slashes and gives a folder its `index.html`.
fn file_path(url_path: &str) -> String {
    let decoded = percent_decode_str(url_path).decode_utf8_lossy();
    let index = decoded.ends_with('/').then_some("index.html");
    decoded.split('/').filter(|part| !part.is_empty()).chain(index).collect::<Vec<_>>().join("/")
}

fn with_guest<T>(guests: &Guests, headers: &HeaderMap, take: impl FnOnce(&mut Guest) -> Option<T>) -> Option<T> {
    let cookies = headers.get_all(header::COOKIE).iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    let mut secrets =
        cookies.filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().strip_prefix(COOKIE)?.strip_prefix('='));
    let mut guests = guests.lock().unwrap();
    let secret = secrets.find(|secret| guests.contains_key(*secret))?;
    take(guests.get_mut(secret)?)
}

/// Takes the tunnel out of the async world: a step then costs one write and one read on the
/// caller's own thread.
async fn accept_link(request: Request<Incoming>, guests: Guests) -> Option<()> {
    let tunnel = hyper::upgrade::on(request).await.ok()?.downcast::<TokioIo<tokio::net::TcpStream>>().ok()?;
    let stream = tunnel.io.into_inner().into_std().ok()?;
    stream.set_nonblocking(false).and(stream.set_read_timeout(Some(HANDSHAKE_TIMEOUT))).ok()?;
    let handshake = move || {
        let mut link = None;
        #[expect(clippy::result_large_err, reason = "tungstenite chooses the type")]
        let check = |request: &Request<()>, response| {
            link = with_guest(&guests, request.headers(), |guest| guest.link.take());
            let refusal = || Response::builder().status(StatusCode::FORBIDDEN).body(None).expect("it has no headers");
            link.as_ref().map(|_| response).ok_or_else(refusal)
        };
        let socket = tungstenite::accept_hdr_with_config(stream, check, Some(socket_config())).ok()?;
        link?.send(socket).ok()
    };
    spawn_blocking(handshake).await.ok()?
}
