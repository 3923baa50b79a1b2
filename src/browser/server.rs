//! The game server. It is the browser's proxy for everything, so it is all the network a game has.
//! A secret cookie and the port say which page is asking; any other host, port or caller is refused.

use std::collections::HashMap;
use std::convert::Infallible;
use std::mem::MaybeUninit;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, io};

use http_body_util::{Channel, Either, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderMap};
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use socket2::Socket;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::runtime::Runtime;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tungstenite::WebSocket;
use tungstenite::protocol::WebSocketConfig;

use super::responses::{USUAL_PORT, empty, game_port, respond};
use crate::game::GameFiles;
use crate::model::limits::MAX_SIDE;

pub(crate) const COOKIE: &str = "muniverse";

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// A whole frame of the largest viewport, with room to spare for a state or a log.
const MAX_MESSAGE_BYTES: usize = 8 * (MAX_SIDE * MAX_SIDE) as usize;

fn socket_config() -> WebSocketConfig {
    WebSocketConfig::default().max_message_size(Some(MAX_MESSAGE_BYTES)).max_frame_size(Some(MAX_MESSAGE_BYTES))
}

/// One episode's page, as the server knows it.
struct Client {
    files: Arc<GameFiles>,
    /// Taken by the first request, which is for the page.
    is_released: Option<watch::Receiver<bool>>,
    /// Taken by the first socket, which is ours because our script runs first.
    link: Option<SyncSender<WebSocket<Socket>>>,
}

/// By their browser context's secret, and their port.
type Clients = Arc<Mutex<HashMap<(String, u16), Client>>>;

pub(crate) fn new_secret() -> String {
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).expect("the system has randomness");
    hex::encode(secret)
}

trait Stream: AsyncRead + AsyncWrite + AsFd + Send + Unpin + 'static {}
impl<S: AsyncRead + AsyncWrite + AsFd + Send + Unpin + 'static> Stream for S {}

pub(crate) struct Server {
    runtime: Option<Runtime>,
    clients: Clients,
}

/// One episode's right to its game's files and to one link.
pub(crate) struct Registration {
    pub(crate) secret: String,
    pub(crate) port: u16,
    pub(crate) link: Receiver<WebSocket<Socket>>,
    release: watch::Sender<bool>,
    clients: Clients,
}

type Body = Either<Full<Bytes>, Channel<Bytes>>;

impl Server {
    pub(crate) fn on_loopback() -> io::Result<(Self, SocketAddr)> {
        let server = Self::new()?;
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        let listener = server.inside(|| tokio::net::TcpListener::from_std(listener))?;
        let clients = server.clients.clone();
        server.inside(|| {
            tokio::spawn(async move {
                loop {
                    let accepted = listener.accept().await;
                    serve(accepted.and_then(|(stream, _)| stream.set_nodelay(true).map(|()| stream)), &clients).await;
                }
            })
        });
        Ok((server, address))
    }

    /// Any user may connect, as a container's must; the socket's folder is what keeps others out.
    pub(crate) fn on_unix_socket(path: &Path) -> io::Result<Self> {
        let server = Self::new()?;
        // A socket's path may have about 100 bytes, and on Linux an open folder has a short one.
        let folder = fs::File::open(path.parent().unwrap_or(path))?;
        let through_folder =
            Path::new(&format!("/proc/self/fd/{}", folder.as_raw_fd())).join(path.file_name().unwrap_or_default());
        let short = if cfg!(target_os = "linux") { &through_folder } else { path };
        let listener = server.inside(|| tokio::net::UnixListener::bind(short))?;
        fs::set_permissions(path, fs::Permissions::from_mode(0o666))?;
        let clients = server.clients.clone();
        server.inside(|| {
            tokio::spawn(async move {
                loop {
                    serve(listener.accept().await.map(|(stream, _)| stream), &clients).await;
                }
            })
        });
        Ok(server)
    }

    fn new() -> io::Result<Self> {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).thread_name("muniverse-server").enable_all().build()?;
        Ok(Self { runtime: Some(runtime), clients: Clients::default() })
    }

    fn inside<T>(&self, work: impl FnOnce() -> T) -> T {
        let _entered = self.runtime.as_ref().map(Runtime::enter);
        work()
    }

    /// For a page with a browser context of its own.
    pub(crate) fn register(&self, files: Arc<GameFiles>) -> Registration {
        self.register_at(files, new_secret(), USUAL_PORT)
    }

    pub(crate) fn register_at(&self, files: Arc<GameFiles>, secret: String, port: u16) -> Registration {
        let (sender, link) = sync_channel(1);
        let (release, is_released) = watch::channel(false);
        let client = Client { files, is_released: Some(is_released), link: Some(sender) };
        self.clients.lock().unwrap().insert((secret.clone(), port), client);
        Registration { secret, port, link, release, clients: self.clients.clone() }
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

impl Registration {
    /// Sends the page's body. Until now the browser has had only its headers, on which it makes a document and runs our script.
    pub(crate) fn release_page(&self) {
        self.release.send_replace(true);
    }

    /// Lets the next page at the same port open a link too.
    pub(crate) fn renew_link(&mut self) {
        let sender;
        (sender, self.link) = sync_channel(1);
        self.clients.lock().unwrap().entry(self.key()).and_modify(|client| client.link = Some(sender));
    }

    fn key(&self) -> (String, u16) {
        (self.secret.clone(), self.port)
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.clients.lock().unwrap().remove(&self.key());
    }
}

async fn serve<S: Stream>(accepted: io::Result<S>, clients: &Clients) {
    let Ok(stream) = accepted else {
        // Accepting fails when descriptors run out, and trying again at once would spin.
        return tokio::time::sleep(Duration::from_millis(50)).await;
    };
    let clients = clients.clone();
    let service = service_fn(move |request| answer::<S>(request, clients.clone()));
    tokio::spawn(
        hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(stream), service).with_upgrades(),
    );
}

async fn answer<S: Stream>(request: Request<Incoming>, clients: Clients) -> Result<Response<Body>, Infallible> {
    let (url, mut is_released) = (request.uri().clone(), None);
    let answer = if request.method() == Method::CONNECT
        && let Some(port) = game_port(&url).filter(|port| clients.lock().unwrap().keys().any(|key| key.1 == *port))
    {
        tokio::spawn(accept_link::<S>(request, port, clients));
        empty(200)
    } else if let Some(port) = game_port(&url)
        && let Some(files) = with_client(&clients, port, request.headers(), |client| {
            is_released = client.is_released.take();
            Some(Arc::clone(&client.files))
        })
    {
        let range = request.headers().get(header::RANGE).cloned();
        spawn_blocking(move || {
            respond(&files, port, &url).in_range(range.as_ref().and_then(|range| range.to_str().ok()))
        })
        .await
        .unwrap_or_else(|_| empty(500))
    } else {
        empty(403)
    };
    let head = answer
        .headers
        .into_iter()
        .fold(Response::builder().status(answer.status), |head, (name, value)| head.header(name, value));
    let response = match is_released {
        // Without `nosniff`, the browser would wait for the body to guess its type.
        Some(gate) => head.header(header::X_CONTENT_TYPE_OPTIONS, "nosniff").body(held_back(answer.body.into(), gate)),
        None => head.body(Either::Left(answer.body.into())),
    };
    Ok(response.expect("the headers are ours"))
}

fn held_back(bytes: Bytes, mut is_released: watch::Receiver<bool>) -> Body {
    let (mut sender, body) = Channel::new(1);
    tokio::spawn(async move {
        if is_released.wait_for(|is_released| *is_released).await.is_ok() {
            let _ = sender.send_data(bytes).await;
        }
    });
    Either::Right(body)
}

fn with_client<T>(
    clients: &Clients,
    port: u16,
    headers: &HeaderMap,
    take: impl FnOnce(&mut Client) -> Option<T>,
) -> Option<T> {
    let cookies = headers.get_all(header::COOKIE).iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    let secrets =
        cookies.filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().strip_prefix(COOKIE)?.strip_prefix('='));
    let mut clients = clients.lock().unwrap();
    let key = secrets.map(|secret| (secret.to_owned(), port)).find(|key| clients.contains_key(key))?;
    take(clients.get_mut(&key)?)
}

/// Takes the tunnel out of the async world: a step then costs one write and one read on the
/// caller's own thread.
async fn accept_link<S: Stream>(request: Request<Incoming>, port: u16, clients: Clients) -> Option<()> {
    let tunnel = hyper::upgrade::on(request).await.ok()?.downcast::<TokioIo<S>>().ok()?;
    let stream = Socket::from(tunnel.io.inner().as_fd().try_clone_to_owned().ok()?);
    drop(tunnel);
    stream.set_nonblocking(false).and(stream.set_read_timeout(Some(HANDSHAKE_TIMEOUT))).ok()?;
    let handshake = move || {
        // A stop and a resume interrupt a read, at which the handshake would give up.
        while stream.peek(&mut [MaybeUninit::uninit()]).is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {
        }
        let mut link = None;
        let check = |request: &Request<()>, response| {
            link = with_client(&clients, port, request.headers(), |client| client.link.take());
            let refusal = || Response::builder().status(StatusCode::FORBIDDEN).body(None).expect("it has no headers");
            link.as_ref().map(|_| response).ok_or_else(refusal)
        };
        let socket = tungstenite::accept_hdr_with_config(stream, check, Some(socket_config())).ok()?;
        link?.send(socket).ok()
    };
    spawn_blocking(handshake).await.ok()?
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpStream;

    use tungstenite::client::IntoClientRequest;

    use super::*;
    use crate::game::spec_for_name;
    use crate::model::Options;

    #[test]
    fn only_the_first_socket_with_an_episode_s_secret_becomes_its_link() {
        let (server, address) = Server::on_loopback().unwrap();
        let files = GameFiles::open(&spec_for_name("ProbeCanvas-v0").unwrap(), &Options::default()).unwrap();
        let registration = server.register(files.into());
        let opens = |secret: &str| {
            let mut tunnel = TcpStream::connect(address).unwrap();
            tunnel.write_all(b"CONNECT localhost:80 HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
            let mut head = Vec::new();
            while !head.ends_with(b"\r\n\r\n") {
                let mut byte = [0];
                tunnel.read_exact(&mut byte).unwrap();
                head.extend(byte);
            }
            let mut request = "ws://localhost/".into_client_request().unwrap();
            request.headers_mut().insert(header::COOKIE, format!("{COOKIE}={secret}").parse().unwrap());
            tungstenite::client(request, tunnel).is_ok()
        };
        assert_eq!(["guess", &registration.secret, &registration.secret].map(opens), [false, true, false]);
    }
}
