//! The local web server of `play` and `view`. Every path starts with a secret, and the pages are in the binary.

use std::io::Write;
use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use base64::prelude::{BASE64_STANDARD, Engine};
use include_dir::{Dir, include_dir};
use tokio::net::TcpListener;

use crate::support::shutdown::until_stopped;

static PAGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");

/// Long work is done a slice of time a request, so that the page can show its progress, and drop it for something else.
pub(crate) const SLICE: Duration = Duration::from_millis(200);

const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 3] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    // A link to a game's home page must not give the secret away.
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

#[derive(clap::Args)]
pub(crate) struct WebFlags {
    /// The loopback port to listen on [default: a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the page's address, and open no browser
    #[arg(long)]
    no_open: bool,
}

impl WebFlags {
    /// Serves our pages and `routes` until a signal comes.
    pub(crate) fn serve(&self, routes: Router, first_page: &str, out: &mut impl Write) -> Result<()> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret)?;
        let prefix = format!("/{}", hex::encode(secret));
        let app = Router::new()
            .nest(&prefix, routes.route("/{*file}", get(async |Path(name): Path<String>| embedded(&PAGES, &name))))
            .fallback(async || (StatusCode::NOT_FOUND, "Use the whole address that muniverse printed."))
            .layer(axum::middleware::map_response(with_headers));
        until_stopped(async {
            let port = self.port.unwrap_or(0);
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
            let listener = listener.with_context(|| format!("cannot listen on port {port}; try another `--port`"))?;
            let address = format!("http://{}{prefix}/{first_page}", listener.local_addr()?);
            writeln!(out, "{address}")?;
            eprintln!("Open that address in a browser. Ctrl-C stops the server.");
            if !self.no_open {
                // Without a desktop there is only the printed address.
                let _ = open::that_detached(address);
            }
            Ok(axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), app).await?)
        })
    }
}

async fn with_headers(mut response: Response) -> Response {
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

pub(crate) fn embedded(folder: &'static Dir, name: &str) -> Response {
    let kind = mime_guess::from_path(name).first_or_octet_stream().to_string();
    let file = folder.get_file(name).map(|file| ([(header::CONTENT_TYPE, kind)], file.contents()));
    file.ok_or(StatusCode::NOT_FOUND).into_response()
}

pub(crate) fn data_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}

/// Does `work` where it may block. A failure's message becomes the reply, for the page to show.
pub(crate) async fn answer<T: serde::Serialize>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Response {
    let reply = move || match work() {
        Ok(value) => axum::Json(value).into_response(),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}")).into_response(),
    };
    tokio::task::spawn_blocking(reply).await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}
