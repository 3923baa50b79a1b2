//! A browser that many environments share, and its health.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, Weak};
use std::time::Duration;

use muniverse_chrome::waiting::is_interrupted;
use muniverse_chrome::{Browser, Deadline, ImageFormat, Route, Semaphore, Tab, TabConfig};

use super::backend::Request;
use super::launch::Launched;
use super::responses::empty;
use crate::model::{Error, Fonts, Options, Result};

/// Replacing a browser ends its other episodes, so one that is merely busy gets this long.
const MIN_CHECK_PATIENCE: Duration = Duration::from_secs(10);
/// A script that needs the GPU thread, which one page's endless shader takes from all.
const USE_THE_GPU: &str =
    "document.createElement('canvas').getContext('webgl')?.readPixels(0, 0, 1, 1, 0x1908, 0x1401, new Uint8Array(4))";

/// One process's shared browsers, each by its request and its number.
#[derive(Default)]
struct Pool {
    browsers: Mutex<Vec<Arc<PoolEntry>>>,
    owner: OnceLock<u32>,
    /// A forked child starts its own, since a thread that it lacks may hold the lock.
    child: OnceLock<Box<Pool>>,
}

struct PoolEntry {
    request: Request,
    number: usize,
    /// Held during a launch, so that only those who want the same browser wait for it.
    launching: Arc<Semaphore>,
    browser: Mutex<Weak<SharedBrowser>>,
}

impl Pool {
    fn entry(&self, request: &Request, number: usize) -> Arc<PoolEntry> {
        let mut entries = self.browsers.lock().unwrap();
        entries.retain(|entry| Arc::strong_count(entry) > 1 || entry.browser.lock().unwrap().strong_count() > 0);
        let known = entries.iter().find(|entry| (&entry.request, entry.number) == (request, number)).cloned();
        known.unwrap_or_else(|| {
            let (request, launching) = (request.clone(), Semaphore::new(1));
            entries.push(Arc::new(PoolEntry { request, number, launching, browser: Mutex::default() }));
            Arc::clone(&entries[entries.len() - 1])
        })
    }

    fn of(process: u32) -> &'static Self {
        static FIRST: LazyLock<Pool> = LazyLock::new(Pool::default);
        let mut shared = &*FIRST;
        while *shared.owner.get_or_init(|| process) != process {
            shared = shared.child.get_or_init(Box::default);
        }
        shared
    }
}

/// The browser that runs an environment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BrowserInfo {
    /// Its name and version, such as `HeadlessChrome/156.0.8078.73`.
    pub version: String,
    /// Whether whole pages are captured the fast way, which needs a headless shell on Linux.
    pub fast_screenshots: bool,
    /// Whether steps travel over a socket of their own, and not the slower way, over DevTools.
    pub direct_link: bool,
    /// With `Options::gpu`, what draws WebGL, as the driver names it.
    pub gpu: Option<String>,
    /// Which fonts it sees.
    pub fonts: Fonts,
    /// On the local backend, its program.
    pub program: Option<PathBuf>,
    /// On the local backend, the id of the group that holds all its processes.
    pub process_group: Option<u32>,
    /// On the Docker backend, its container's id.
    pub container_id: Option<String>,
    /// On the Docker backend, its image's id.
    pub image_id: Option<String>,
}

impl BrowserInfo {
    /// The parts that bear on pixels.
    pub(crate) fn description(&self) -> String {
        self.gpu.as_ref().map_or_else(|| self.version.clone(), |gpu| format!("{} with {gpu}", self.version))
    }
}

pub(crate) struct SharedBrowser {
    pub(crate) launched: Launched,
    gpu: Option<String>,
    owner: u32,
    stalled: AtomicBool,
}

impl SharedBrowser {
    /// A live browser for these options: the shared one with this number if there is one, or else a new one.
    pub(crate) fn get(options: &Options, fonts: Option<Fonts>, number: usize) -> Result<Arc<Self>> {
        let (request, owner) = (Request::new(options, fonts)?, std::process::id());
        let launch = || {
            let launched = request.launch(options.timeout)?;
            let gpu = options.gpu.then(|| gpu_of(&launched.browser, options.timeout)).transpose()?;
            Ok(Arc::new(Self { launched, gpu, owner, stalled: false.into() }))
        };
        if !options.share_browser {
            return launch();
        }
        let entry = Pool::of(owner).entry(&request, number);
        let _launching = entry.launching.acquire(Deadline::NEVER).ok_or(Error::Interrupted)?;
        let running = entry.browser.lock().unwrap().upgrade();
        match running.filter(|browser| browser.is_alive()) {
            Some(browser) => Ok(browser),
            None => launch().inspect(|browser| *entry.browser.lock().unwrap() = Arc::downgrade(browser)),
        }
    }

    /// Whether a new browser for `wanted` would have the same fonts as this one.
    pub(crate) fn has_fonts(&self, wanted: Option<Fonts>) -> bool {
        self.launched.location.fonts_for(wanted) == self.launched.fonts
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.launched.browser.is_alive()
    }

    /// Whether we are a forked child of the process that it belongs to.
    pub(crate) fn is_inherited(&self) -> bool {
        self.owner != std::process::id()
    }

    /// Whether its container ended under it.
    pub(crate) fn lost_its_container(&self) -> bool {
        let ended_by_us = self.stalled.load(Ordering::Relaxed);
        !ended_by_us && self.launched.docker.as_ref().is_some_and(|docker| !docker.container.browser_exited())
    }

    /// Ends the browser unless it can still open a page and draw.
    pub(crate) fn end_if_stalled(&self, timeout: Duration) {
        let Launched { browser, docker, .. } = &self.launched;
        let deadline = Deadline::after(timeout.max(MIN_CHECK_PATIENCE));
        let checked = blank_tab(browser, deadline).and_then(|tab| {
            tab.evaluate(USE_THE_GPU, deadline)?;
            tab.screenshot(ImageFormat::Png, deadline)
        });
        if checked.is_err() && !is_interrupted() {
            self.stalled.store(true, Ordering::Relaxed);
            browser.abandon();
            docker.iter().for_each(|docker| docker.container.remove());
        }
    }

    pub(crate) fn info(&self) -> BrowserInfo {
        let Launched { browser, docker, proxy, fonts, location, .. } = &self.launched;
        BrowserInfo {
            version: browser.product().to_owned(),
            fast_screenshots: browser.controls_frames(),
            direct_link: proxy.is_some(),
            gpu: self.gpu.clone(),
            fonts: *fonts,
            program: location.program(),
            process_group: browser.process_group(),
            container_id: docker.as_ref().map(|docker| docker.container.id().to_owned()),
            image_id: docker.as_ref().map(|docker| docker.image_id.clone()),
        }
    }
}

fn blank_tab(browser: &Browser, deadline: Deadline) -> Result<Tab, muniverse_chrome::Error> {
    let config = TabConfig {
        width: 8,
        height: 8,
        route: Route::Function(Arc::new(|_| empty(404))),
        script: String::new(),
        worker_script: "",
        binding: None,
        url: "about:blank".into(),
        logger: Arc::new(drop),
    };
    Tab::open(browser, config, deadline)
}

/// Chrome falls back on software without a word, and whoever asked for a GPU would only find it slow.
fn gpu_of(browser: &Browser, timeout: Duration) -> Result<String> {
    let name = browser.gpu(Deadline::after(timeout.max(MIN_CHECK_PATIENCE)));
    name.map_err(|error| Error::Launch(error.to_string()))?.filter(|name| !name.contains("SwiftShader")).ok_or_else(
        || {
            Error::Launch(
                "the browser found no driver for a GPU; install your GPU's EGL driver, or leave `gpu` out".into(),
            )
        },
    )
}
