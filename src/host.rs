//! A browser and its game server, which many environments share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use muniverse_chrome::Browser;

use crate::server::Server;
use crate::{Error, Options, Result};

/// A short `timeout` is meant for steps; a browser on a busy machine may need this long to start.
const MIN_LAUNCH_PATIENCE: Duration = Duration::from_secs(30);

static SHARED: Mutex<Vec<Weak<Host>>> = Mutex::new(Vec::new());

/// The browser that runs an environment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BrowserInfo {
    /// Its name and version, such as `HeadlessChrome/156.0.8078.73`.
    pub version: String,
    /// Whether whole pages are captured the fast way, which needs a headless shell on Linux.
    pub fast_screenshots: bool,
    /// The id of its process group, if it runs on this machine.
    pub process_id: Option<u32>,
}

/// The browser that μniverse would launch: `MUNIVERSE_CHROME`, else a headless shell on `PATH`, else
/// Chrome or Chromium.
pub fn find_browser() -> Result<PathBuf> {
    muniverse_chrome::find_browser().map_err(|error| Error::BrowserNotFound(error.to_string()))
}

pub(crate) struct Host {
    pub(crate) browser: Browser,
    pub(crate) server: Server,
    program: PathBuf,
}

impl Host {
    /// A live host for these options: the shared one if there is one, or else a new one.
    pub(crate) fn get(options: &Options) -> Result<Arc<Self>> {
        let program = options.browser.clone().map_or_else(find_browser, Ok)?;
        if !options.share_browser {
            return Self::launch(&program, options.timeout);
        }
        let mut shared = SHARED.lock().unwrap();
        shared.retain(|host| host.strong_count() > 0);
        if let Some(host) =
            shared.iter().filter_map(Weak::upgrade).find(|host| host.program == program && host.browser.is_alive())
        {
            return Ok(host);
        }
        let host = Self::launch(&program, options.timeout)?;
        shared.push(Arc::downgrade(&host));
        Ok(host)
    }

    fn launch(program: &Path, timeout: Duration) -> Result<Arc<Self>> {
        let server =
            Server::start().map_err(|error| Error::Launch(format!("the game server did not start: {error}")))?;
        let deadline = Instant::now() + timeout.max(MIN_LAUNCH_PATIENCE);
        let browser = Browser::launch(program, deadline).map_err(|error| Error::Launch(error.to_string()))?;
        Ok(Arc::new(Self { browser, server, program: program.to_owned() }))
    }

    pub(crate) fn info(&self) -> BrowserInfo {
        BrowserInfo {
            version: self.browser.product().to_owned(),
            fast_screenshots: self.browser.controls_frames(),
            process_id: Some(self.browser.process_id()),
        }
    }
}
