//! Starting a browser in one location.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use muniverse_chrome::{Browser, Deadline, Launch, Scratch};
use muniverse_container::{BRIDGE_PORT, Container, Engine, Extras};

use super::fonts;
use super::server::Server;
use crate::model::{Error, Fonts, Result};

/// A short `timeout` is meant for steps; a browser on a busy machine may need this long to start.
const MIN_LAUNCH_PATIENCE: Duration = Duration::from_secs(30);
/// The first version with `Uint8Array.fromBase64`, which the page's runtime calls.
const OLDEST_CHROME: u32 = 140;

#[derive(Clone, PartialEq)]
pub(super) enum Location {
    Local { program: PathBuf, launch: Launch },
    Docker { custom_image: Option<String> },
    Attached { devtools_host: String },
}

/// A browser, and what it needs kept alive. Fields are dropped in this order.
pub(crate) struct Launched {
    pub(crate) browser: Browser,
    pub(crate) docker: Option<InDocker>,
    /// Absent if the browser cannot reach our sockets.
    pub(crate) proxy: Option<Proxy>,
    pub(crate) fonts: Fonts,
    pub(super) location: Location,
    _font_folder: Option<Scratch>,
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
    /// The pinned fonts, unless the system's are wanted or are all there can be: Chrome finds fonts through
    /// fontconfig only on Linux, and a user's own Chrome has already found them.
    pub(super) fn fonts_for(&self, wanted: Option<Fonts>) -> Fonts {
        let can_pin = matches!(self, Self::Docker { .. }) || self.program().is_some() && cfg!(target_os = "linux");
        if can_pin { wanted.unwrap_or(Fonts::Pinned) } else { Fonts::System }
    }

    pub(super) fn program(&self) -> Option<PathBuf> {
        if let Self::Local { program, .. } = self { Some(program.clone()) } else { None }
    }

    pub(super) fn launch(&self, wanted: Option<Fonts>, timeout: Duration) -> Result<Launched> {
        let (fonts, patience) = (self.fonts_for(wanted), timeout.max(MIN_LAUNCH_PATIENCE));
        let attempt = || match self {
            Self::Local { program, launch } => self.launch_locally(program, launch.clone(), fonts, patience),
            Self::Docker { custom_image } => self.launch_in_docker(custom_image.as_deref(), fonts, patience),
            Self::Attached { devtools_host } => {
                let browser = Browser::attach(devtools_host, Deadline::after(timeout)).map_err(browser_failed)?;
                Ok(Launched { browser, docker: None, proxy: None, fonts, location: self.clone(), _font_folder: None })
            }
        };
        let first_deadline = Deadline::after(patience);
        let launched = match attempt() {
            // Chrome crashes at about one start in a few hundred.
            Err(Error::Launch(_)) if !matches!(self, Self::Attached { .. }) && !first_deadline.has_passed() => {
                attempt()
            }
            launched => launched,
        }?;
        check_age(launched.browser.product()).map(|()| launched)
    }

    fn launch_locally(&self, program: &Path, mut launch: Launch, fonts: Fonts, patience: Duration) -> Result<Launched> {
        let (server, address) = Server::on_loopback().map_err(server_failed)?;
        let font_folder = (fonts == Fonts::Pinned).then(fonts::write_folder).transpose().map_err(|error| {
            let folder = std::env::temp_dir();
            Error::Launch(format!(
                "cannot write the fonts in {}: {error}; TMPDIR chooses another folder",
                folder.display()
            ))
        })?;
        if let Some(folder) = &font_folder {
            launch.environment.extend(fonts::IGNORED_VARIABLES.map(|name| (name, None)));
            launch.environment.extend(fonts::environment(folder.path()).map(|(name, value)| (name, Some(value))));
        }
        let browser = Browser::launch_with(program, &launch, Deadline::after(patience)).map_err(browser_failed)?;
        let proxy = Some(Proxy { server, address: address.to_string() });
        Ok(Launched { browser, docker: None, proxy, fonts, location: self.clone(), _font_folder: font_folder })
    }

    fn launch_in_docker(&self, custom_image: Option<&str>, fonts: Fonts, patience: Duration) -> Result<Launched> {
        let engine = Arc::new(Engine::connect()?);
        let image_id = engine.ensure_image(custom_image)?;
        let socket_folder = Scratch::new().map_err(server_failed)?;
        let socket = socket_folder.path().join("games.sock");
        let server = Server::on_unix_socket(&socket).map_err(server_failed)?;
        // The container is the sandbox, and leaves Chrome no privilege to build its own with.
        let (flags, mut extras) = (muniverse_chrome::flags("/tmp/profile", false, false), Extras::default());
        if fonts == Fonts::Pinned {
            let folder = Path::new("/tmp");
            extras.files = fonts::archive(folder);
            extras.environment =
                fonts::environment(folder).map(|(name, value)| format!("{name}={}", value.display())).into();
        }
        let start = |socket| Container::start_with(&engine, &image_id, socket, &flags, &extras);
        // An engine in a virtual machine may refuse the mount.
        let mounted = engine.is_local().then(|| start(Some(&socket)).ok()).flatten();
        let (container, pipe) = mounted.map_or_else(|| start(None), Ok)?;
        let browser = Browser::adopt(pipe, Deadline::after(patience)).map_err(|error| {
            Error::Launch(format!("the container's browser did not start: {error}\n{}", container.last_words()))
        })?;
        let proxy = container.is_bridged().then(|| Proxy { server, address: format!("127.0.0.1:{BRIDGE_PORT}") });
        let docker = Some(InDocker { container, image_id, _socket_folder: socket_folder });
        Ok(Launched { browser, docker, proxy, fonts, location: self.clone(), _font_folder: None })
    }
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
