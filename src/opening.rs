//! A game's page on its way. With a game server, all that needs no seed can be done before a reset asks for it:
//! the browser context, the renderer, our runtime and the link. The server holds the game's own page back till then.

use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use muniverse_chrome::waiting::{is_interrupted, receive_by};
use muniverse_chrome::{Route, Tab, TabConfig};

use crate::error::Fault;
use crate::game::Game;
use crate::host::Host;
use crate::link::{BINDING, Link};
use crate::log::Log;
use crate::responses::{ORIGIN, empty, policy_headers, respond};
use crate::script::{WORKER_SCRIPT, page_script, seed_script};
use crate::server::{COOKIE, Pass};
use crate::site::Site;
use crate::visit::Visit;

const CRASH_CHECK_INTERVAL: Duration = Duration::from_millis(50);

pub(crate) struct Opening {
    tab: Receiver<Result<Tab, muniverse_chrome::Error>>,
    pass: Option<Pass>,
    /// The page's messages, if it has no pass.
    calls: Receiver<String>,
    pub(crate) log: Arc<Log>,
}

impl Opening {
    /// Returns at once. A browser that cannot reach our server needs the seed now.
    pub(crate) fn start(host: &Host, game: &Game, seed: Option<u64>) -> Self {
        let Game { spec, options, site } = game;
        let admitted = host.launched.proxy.as_ref().map(|proxy| (proxy, proxy.server.admit(Arc::clone(site))));
        let own_url = format!("{ORIGIN}/{}", spec.entry);
        let (route, url) = match (&admitted, &options.game_host) {
            (Some((proxy, pass)), _) => {
                (Route::Proxy { address: proxy.address.clone(), cookie: (COOKIE.into(), pass.secret.clone()) }, own_url)
            }
            (None, Some(address)) => {
                let url = format!("http://{address}/{}", spec.variant_of.as_ref().unwrap_or(&spec.name));
                (Route::Server { address: address.clone(), headers: policy_headers() }, url)
            }
            (None, None) => {
                let site = Arc::clone(site);
                let answer = move |url: &str| url.parse().map_or_else(|_| empty(400), |url| respond(&site, &url));
                (Route::Function(Arc::new(answer)), own_url)
            }
        };
        let (pass, log) = (admitted.map(|(_, pass)| pass), Arc::<Log>::default());
        let ((sender, calls), browser_log) = (sync_channel(1), Arc::clone(&log));
        let early_seed = seed.filter(|_| pass.is_none()).map(seed_script);
        let config = TabConfig {
            width: spec.width,
            height: spec.height,
            route,
            script: page_script(game, pass.is_some()) + &early_seed.unwrap_or_default(),
            worker_script: WORKER_SCRIPT,
            binding: pass.is_none().then_some((BINDING, sender)),
            url,
            logger: Arc::new(move |line| browser_log.add(line)),
        };
        let tab = Tab::open_aside(&host.launched.browser, config, Instant::now() + options.timeout);
        Self { tab, pass, calls, log }
    }

    /// Gives the page its seed, and lets the game load.
    pub(crate) fn finish(self, seed: u64, deadline: Instant) -> Result<Visit, Fault> {
        let tab = receive_by(&self.tab, deadline).map_err(|error| match error {
            RecvTimeoutError::Timeout => Fault::Timeout,
            RecvTimeoutError::Disconnected => Fault::protocol("no thread could open the page"),
        })??;
        let link = match &self.pass {
            Some(pass) => {
                tab.add_script(seed_script(seed), deadline)?;
                pass.release_page();
                Link::Socket(wait_for(&tab, &pass.link, deadline)?.into())
            }
            // The page's first call says only that it is listening.
            None => wait_for(&tab, &self.calls, deadline).map(|_| Link::DevTools(self.calls))?,
        };
        Ok(Visit::new(tab, link, self.log, self.pass))
    }
}

/// Looks out for a crash meanwhile.
fn wait_for<T>(tab: &Tab, arrivals: &Receiver<T>, deadline: Instant) -> Result<T, Fault> {
    while Instant::now() < deadline && !is_interrupted() {
        if let Ok(arrived) = arrivals.recv_timeout(CRASH_CHECK_INTERVAL) {
            return Ok(arrived);
        }
        if let Some(fault) = tab.fault(Instant::now()) {
            return Err(fault.into());
        }
    }
    Err(Fault::Timeout)
}

/// Pages that are ready for a game's next episode: one in each browser, shared by the slots of a `VecEnv`.
#[derive(Default)]
pub(crate) struct Spares(Mutex<Vec<Spare>>);

struct Spare {
    host: Weak<Host>,
    site: Arc<Site>,
    opening: Opening,
}

impl Spares {
    /// `None` too if the game's files have changed since.
    pub(crate) fn take(&self, host: &Arc<Host>, game: &Game) -> Option<Opening> {
        let mut spares = self.0.lock().unwrap();
        let spare = spares.extract_if(.., |spare| spare.host.as_ptr() == Arc::as_ptr(host)).next()?;
        spare.site.is_same_as(&game.site).then_some(spare.opening)
    }

    pub(crate) fn replenish(&self, host: &Arc<Host>, game: &Game) {
        let mut spares = self.0.lock().unwrap();
        spares.retain(|spare| spare.host.strong_count() > 0);
        if host.launched.proxy.is_some() && spares.iter().all(|spare| spare.host.as_ptr() != Arc::as_ptr(host)) {
            let opening = Opening::start(host, game, None);
            spares.push(Spare { host: Arc::downgrade(host), site: Arc::clone(&game.site), opening });
        }
    }
}
