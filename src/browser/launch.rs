//! Where the browser runs: on this machine, in a container, or wherever the user started it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use muniverse_chrome::{Browser, Scratch};
use muniverse_container::{BRIDGE_PORT, Container, Engine};

use super::server::Server;
use crate::game::cache_dir;
use crate::model::{Backend, Error, Options, Result};

/// A short `timeout` is meant for steps; a browser on a busy machine may need this long to start.
const MIN_LAUNCH_PATIENCE: Duration = Duration::from_secs(30);
/// The first version with `Uint8Array.fromBase64`, which the page's runtime calls.
const OLDEST_CHROME: u32 = 140;

/// The browser that μniverse would launch: `MUNIVERSE_CHROME`, else a headless shell on `PATH`, else the
/// [fetched one](fetched_browser), else Chrome or Chromium.
pub fn find_browser() -> Result<PathBuf> {
    muniverse_chrome::find_browser(fetched_browser().ok()).map_err(|error| Error::BrowserNotFound(error.to_string()))
}

/// Where `muniverse doctor --fetch-browser` puts its headless shell.
pub fn fetched_browser() -> Result<PathBuf> {
    Ok(cache_dir()?.join("browser/chrome-headless-shell"))
}

/// What a set of options asks for. Environments with the same location can share a browser.
#[derive(Clone, PartialEq)]
pub(crate) enum Location {
    Local {
        program: PathBuf,
        gpu: bool,
    },
    /// `because` is why no local browser was taken, if one was looked for.
    Docker {
        custom_image: Option<String>,
        because: Option<String>,
    },
    Attached {
        devtools_host: String,
    },
}

/// A browser, and what it needs kept alive. Fields are dropped in this order.
pub(crate) struct Launched {
    pub(crate) browser: Browser,
    pub(crate) docker: Option<InDocker>,
    /// Absent if the browser cannot reach our sockets.
    pub(crate) proxy: Option<Proxy>,
}

pub(crate) struct InDocker {
    pub(crate) container: Container,
    pub(crate) image_id: String,
    _socket_folder: Scratch,
}

pub(crate) struct Proxy {
    pub(crate) server: Server,
    /// The server's address as the browser sees it.
    pub(crate) address: String,
}

impl Location {
    pub(crate) fn choose(options: &Options) -> Result<Self> {
        let docker = |because| Self::Docker { custom_image: options.custom_image.clone(), because };
        let local = |program| Self::Local { program, gpu: options.gpu };
        match (&options.devtools_host, &options.browser, options.backend) {
            (Some(host), ..) => Ok(Self::Attached { devtools_host: host.clone() }),
            (_, Some(program), _) => Ok(local(program.clone())),
            (.., Backend::Docker) => Ok(docker(None)),
            _ if options.custom_image.is_some() => Ok(docker(None)),
            _ if options.backend == Backend::Local || options.gpu => find_browser().map(local),
            _ => match find_browser() {
                // Someone who has named a browser wants to hear that the name is wrong.
                Err(absent) if std::env::var_os("MUNIVERSE_CHROME").is_none_or(|name| name.is_empty()) => {
                    Ok(docker(Some(absent.to_string())))
                }
                found => found.map(local),
            },
        }
    }

    pub(crate) fn launch(&self, timeout: Duration) -> Result<Launched> {
        let (patience, started) = (timeout.max(MIN_LAUNCH_PATIENCE), Instant::now());
        let launched = match self.launch_once(timeout, patience) {
            // Chrome crashes at about one start in a few hundred.
            Err(Error::Launch(_)) if !matches!(self, Self::Attached { .. }) && started.elapsed() < patience => {
                self.launch_once(timeout, patience)
            }
            launched => launched,
        }?;
        check_age(launched.browser.product()).map(|()| launched)
    }

    fn launch_once(&self, timeout: Duration, patience: Duration) -> Result<Launched> {
        match self {
            Self::Local { program, gpu } => {
                let (server, address) = Server::on_loopback().map_err(server_failed)?;
                let browser = Browser::launch(program, *gpu, Instant::now() + patience).map_err(browser_failed)?;
                Ok(Launched { browser, docker: None, proxy: Some(Proxy { server, address: address.to_string() }) })
            }
            Self::Attached { devtools_host } => {
                let browser = Browser::attach(devtools_host, Instant::now() + timeout).map_err(browser_failed)?;
                Ok(Launched { browser, docker: None, proxy: None })
            }
            Self::Docker { custom_image, because } => {
                let engine = Engine::connect().map_err(|error| match because {
                    Some(because) => Error::BrowserNotFound(format!("{because}. Docker would do instead, but {error}")),
                    None => error.into(),
                })?;
                launch_in_docker(&Arc::new(engine), custom_image.as_deref(), patience)
            }
        }
    }
}

fn launch_in_docker(engine: &Arc<Engine>, custom_image: Option<&str>, patience: Duration) -> Result<Launched> {
    let image_id = engine.ensure_image(custom_image)?;
    let socket_folder = Scratch::new().map_err(server_failed)?;
    let socket = socket_folder.path().join("games.sock");
    let server = Server::on_unix_socket(&socket).map_err(server_failed)?;
    // The container is the sandbox, and leaves Chrome no privilege to build its own with.
    let flags = muniverse_chrome::flags("/tmp/profile", false, false);
    let start = |socket| Container::start(engine, &image_id, socket, &flags);
    // An engine in a virtual machine may refuse the mount.
    let mounted = engine.is_local().then(|| start(Some(&socket)).ok()).flatten();
    let (container, pipe) = mounted.map_or_else(|| start(None), Ok)?;
    let browser = Browser::adopt(pipe, Instant::now() + patience).map_err(|error| {
        Error::Launch(format!("the container's browser did not start: {error}\n{}", container.last_words()))
    })?;
    let proxy = container.is_bridged().then(|| Proxy { server, address: format!("127.0.0.1:{BRIDGE_PORT}") });
    Ok(Launched { browser, docker: Some(InDocker { container, image_id, _socket_folder: socket_folder }), proxy })
}

/// In an older browser the runtime would not start, and each reset would only time out.
fn check_age(product: &str) -> Result<()> {
    match product.split(['/', '.']).nth(1).and_then(|major| major.parse::<u32>().ok()) {
        Some(major) if major < OLDEST_CHROME => Err(Error::Launch(format!(
            "the browser is {product}, and μniverse needs version {OLDEST_CHROME} or later; update it"
        ))),
        _ => Ok(()),
    }
}

fn server_failed(error: std::io::Error) -> Error {
    Error::Launch(format!("the game server did not start: {error}"))
}

fn browser_failed(error: muniverse_chrome::Error) -> Error {
    Error::Launch(error.to_string())
}

#[cfg(test)]
mod tests {
    use super::check_age;

    #[test]
    fn a_browser_that_is_too_old_is_named() {
        for product in ["HeadlessChrome/139.0.7258.5", "Chrome/99.0.4844.51"] {
            let message = check_age(product).unwrap_err().to_string();
            assert!(message.contains(product) && message.contains("version 140 or later"), "{message}");
        }
        for product in ["HeadlessChrome/140.0.7339.80", "Edg/1000.0.1.2", "Unnumbered"] {
            assert!(check_age(product).is_ok(), "{product}");
        }
    }
}
