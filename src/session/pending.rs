//! A game's page on its way. With a game server, all that needs no seed can be done before a reset asks for it:
//! the browser context, the renderer, our runtime and the link. The server holds the game's own page back till then.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use muniverse_chrome::waiting::{is_interrupted, receive_by};
use muniverse_chrome::{Deadline, Route, Tab};

use super::link::{BINDING, Link};
use super::page::PageSession;
use super::script::PageSeed;
use super::tab_config::{responder, tab_config};
use crate::browser::{COOKIE, Registration, SharedBrowser, USUAL_PORT, policy_headers};
use crate::game::Game;
use crate::model::{Fault, Log};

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
    pub(crate) fn start(browser: &SharedBrowser, game: &Game, seed: Option<PageSeed>) -> Self {
        let Game { spec, options, files } = game;
        let registered = browser.launched.proxy.as_ref().map(|proxy| (proxy, proxy.server.register(Arc::clone(files))));
        let route = match (&registered, &options.game_host) {
            (Some((proxy, registration)), _) => {
                Route::Proxy { address: proxy.address.clone(), cookie: (COOKIE.into(), registration.secret.clone()) }
            }
            (None, Some(address)) => Route::Server { address: address.clone(), headers: policy_headers(spec.isolated) },
            (None, None) => Route::Function(responder(game, USUAL_PORT)),
        };
        let (registration, log) = (registered.map(|(_, registration)| registration), Arc::<Log>::default());
        let ((mut config, extras), (sender, calls)) = (tab_config(game, route, USUAL_PORT, &log), sync_channel(1));
        if let Route::Server { address, .. } = &config.route {
            config.url = format!("http://{address}/{}", spec.variant_of.as_ref().unwrap_or(&spec.name));
        }
        if registration.is_none() {
            config.script += &seed.map(PageSeed::script).unwrap_or_default();
            config.binding = Some((BINDING, sender));
        }
        let tab = Tab::open_aside_with(&browser.launched.browser, config, extras, Deadline::after(options.timeout));
        Self { tab, registration, calls, log }
    }

    /// Gives the page its seed, and lets the game load.
    pub(crate) fn finish(self, seed: PageSeed, deadline: Deadline) -> Result<PageSession, Fault> {
        let tab = receive_by(&self.tab, deadline).map_err(|error| match error {
            RecvTimeoutError::Timeout => Fault::Timeout,
            RecvTimeoutError::Disconnected => Fault::protocol("no thread could open the page"),
        })??;
        let link = match &self.registration {
            Some(registration) => {
                tab.add_script(seed.script(), deadline)?;
                registration.release_page();
                Link::Socket(wait_for(&tab, &registration.link, deadline)?.into())
            }
            // The page's first call says only that it is listening.
            None => wait_for(&tab, &self.calls, deadline).map(|_| Link::DevTools(self.calls))?,
        };
        Ok(PageSession::new(tab, link, self.log, self.registration, None))
    }
}

/// Waits for an arrival, and fails early if the tab crashes.
pub(super) fn wait_for<T>(tab: &Tab, arrivals: &Receiver<T>, deadline: Deadline) -> Result<T, Fault> {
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
