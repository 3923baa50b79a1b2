//! A game's page on its way. With a game server, all that needs no seed can be done before a reset asks for it:
//! the browser context, the renderer, our runtime and the link. The server holds the game's own page back till then.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use muniverse_chrome::waiting::{is_interrupted, receive_by};
use muniverse_chrome::{Deadline, Responder, Route, Tab, TabConfig, TabExtras, failed_url};

use super::link::{BINDING, Link};
use super::page::PageSession;
use super::script::{WORKER_SCRIPT, page_script, seed_script};
use crate::browser::{COOKIE, ORIGIN, Registration, SharedBrowser, empty, policy_headers, respond_unpacked};
use crate::game::Game;
use crate::model::{Fault, Log, LogKind};

const CRASH_CHECK_INTERVAL: Duration = Duration::from_millis(50);

pub(crate) struct PendingPage {
    tab: Receiver<Result<Tab, muniverse_chrome::Error>>,
    registration: Option<Registration>,
    /// The page's messages, if it cannot reach our server.
    calls: Receiver<String>,
    pub(crate) log: Arc<Log>,
}

impl PendingPage {
    /// Returns at once. A browser that cannot reach our server needs the seed now.
    pub(crate) fn start(browser: &SharedBrowser, game: &Game, seed: Option<u64>) -> Self {
        let Game { spec, options, files } = game;
        let registered = browser.launched.proxy.as_ref().map(|proxy| (proxy, proxy.server.register(Arc::clone(files))));
        let own_url = format!("{ORIGIN}/{}", spec.entry);
        let served = Arc::clone(files);
        let responder: Responder =
            Arc::new(move |url| url.parse().map_or_else(|_| empty(400), |url| respond_unpacked(&served, &url)));
        let mut extras = TabExtras::default();
        extras.touch = spec.touch;
        let outside_hosts: Vec<_> = files.serving.urls.iter().map(|(url, _)| url.host().to_owned()).collect();
        extras.stand_in = Some((outside_hosts, Arc::clone(&responder)));
        let (route, url) = match (&registered, &options.game_host) {
            (Some((proxy, registration)), _) => (
                Route::Proxy { address: proxy.address.clone(), cookie: (COOKIE.into(), registration.secret.clone()) },
                own_url,
            ),
            (None, Some(address)) => {
                let url = format!("http://{address}/{}", spec.variant_of.as_ref().unwrap_or(&spec.name));
                (Route::Server { address: address.clone(), headers: policy_headers(spec.isolated) }, url)
            }
            (None, None) => (Route::Function(responder), own_url),
        };
        let (registration, log) = (registered.map(|(_, registration)| registration), Arc::<Log>::default());
        let ((sender, calls), browser_log) = (sync_channel(1), Arc::clone(&log));
        let early_seed = seed.filter(|_| registration.is_none()).map(seed_script);
        let config = TabConfig {
            width: spec.width,
            height: spec.height,
            route,
            script: page_script(game, registration.is_some()) + &early_seed.unwrap_or_default(),
            worker_script: WORKER_SCRIPT,
            binding: registration.is_none().then_some((BINDING, sender)),
            url,
            logger: Arc::new(move |line| browser_log.add(kind_of(&line), line)),
        };
        let tab = Tab::open_aside_with(&browser.launched.browser, config, extras, Deadline::after(options.timeout));
        Self { tab, registration, calls, log }
    }

    /// Gives the page its seed, and lets the game load.
    pub(crate) fn finish(self, seed: u64, deadline: Deadline) -> Result<PageSession, Fault> {
        let tab = receive_by(&self.tab, deadline).map_err(|error| match error {
            RecvTimeoutError::Timeout => Fault::Timeout,
            RecvTimeoutError::Disconnected => Fault::protocol("no thread could open the page"),
        })??;
        let link = match &self.registration {
            Some(registration) => {
                tab.add_script(seed_script(seed), deadline)?;
                registration.release_page();
                Link::Socket(wait_for(&tab, &registration.link, deadline)?.into())
            }
            // The page's first call says only that it is listening.
            None => wait_for(&tab, &self.calls, deadline).map(|_| Link::DevTools(self.calls))?,
        };
        Ok(PageSession::new(tab, link, self.log, self.registration))
    }
}

fn kind_of(browser_line: &str) -> LogKind {
    let path = failed_url(browser_line).and_then(|url| url.strip_prefix(ORIGIN));
    if path.is_some_and(|path| path.starts_with('/')) { LogKind::MissingFile } else { LogKind::Other }
}

/// Waits for an arrival, and fails early if the tab crashes.
fn wait_for<T>(tab: &Tab, arrivals: &Receiver<T>, deadline: Deadline) -> Result<T, Fault> {
    while !deadline.has_passed() && !is_interrupted() {
        if let Ok(arrived) = arrivals.recv_timeout(CRASH_CHECK_INTERVAL) {
            return Ok(arrived);
        }
        if let Some(fault) = tab.fault(Deadline::PASSED) {
            return Err(fault.into());
        }
    }
    Err(Fault::Timeout)
}
