//! Pages of one game in one renderer. Each is a tab with an origin of its own, and a reset loads it again in place, so
//! that no process starts and no code is compiled twice.

use std::sync::{Arc, Mutex, Weak};

use muniverse_chrome::{Context, Deadline, Route, Semaphore, Tab};

use super::link::Link;
use super::page::{PageSession, SharedTab};
use super::pending::wait_for;
use super::script::PageSeed;
use super::tab_config::tab_config;
use crate::browser::{COOKIE, Registration, SharedBrowser, new_secret, origin_at};
use crate::game::Game;
use crate::model::{Fault, Log};

/// Chrome refuses some lower ports.
const PORTS: std::ops::Range<u16> = 20_000..60_000;

/// The renderer that some slots share. It is replaced once it has been closed.
pub(crate) struct SharedRenderer {
    /// Held while a tab opens. Two that loaded their first pages at once would each keep a process.
    opening: Arc<Semaphore>,
    current: Mutex<Current>,
}

#[derive(Default)]
struct Current {
    context: Weak<Context>,
    browser: Weak<SharedBrowser>,
    secret: String,
    tabs_opened: usize,
}

impl SharedRenderer {
    pub(crate) fn new() -> Arc<Self> {
        Arc::new(Self { opening: Semaphore::new(1), current: Mutex::default() })
    }

    /// Whether this browser could share a renderer among the game's pages.
    pub(crate) fn suits(browser: &SharedBrowser, game: &Game) -> bool {
        // To go to the same address again would only scroll to its fragment.
        browser.launched.proxy.is_some() && !game.spec.entry.contains('#')
    }

    /// Loads the game in the `earlier` page's tab if that is still fit, and otherwise in a new one.
    pub(crate) fn load(
        &self,
        browser: &Arc<SharedBrowser>,
        game: &Game,
        earlier: Option<PageSession>,
        seed: PageSeed,
        deadline: Deadline,
    ) -> Result<PageSession, Fault> {
        let is_fit = |shared: &SharedTab| shared.context.is_open() && shared.files.is_same_as(&game.files);
        if let Some(PageSession { tab, log, registration: Some(registration), shared: Some(shared), .. }) = earlier
            && is_fit(&shared)
        {
            return load_in(tab, log, registration, shared, game, seed, deadline);
        }
        let _opening = self.opening.acquire(deadline).ok_or(Fault::Timeout)?;
        let proxy = browser.launched.proxy.as_ref().expect("the browser suits");
        let route =
            |secret: &str| Route::Proxy { address: proxy.address.clone(), cookie: (COOKIE.into(), secret.into()) };
        let mut current = self.current.lock().unwrap();
        let is_ours = current.browser.as_ptr() == Arc::as_ptr(browser) && current.tabs_opened < PORTS.len();
        let context = match current.context.upgrade().filter(|context| is_ours && context.is_open()) {
            Some(context) => context,
            None => {
                let secret = new_secret();
                let context = Context::open(&browser.launched.browser, &route(&secret), deadline)?;
                let browser = Arc::downgrade(browser);
                *current = Current { context: Arc::downgrade(&context), browser, secret, tabs_opened: 0 };
                context
            }
        };
        let port = PORTS.start + current.tabs_opened as u16;
        current.tabs_opened += 1;
        let registration = proxy.server.register_at(Arc::clone(&game.files), current.secret.clone(), port);
        registration.release_page();
        let log = Arc::new(Log::of_page_at(origin_at(port)));
        let (config, extras) = tab_config(game, route(&current.secret), port, &log);
        let tab = Tab::open_blank(Arc::clone(&context), config, &extras, deadline).inspect_err(|_| context.close())?;
        load_in(tab, log, registration, SharedTab { context, files: Arc::clone(&game.files) }, game, seed, deadline)
    }
}

fn load_in(
    mut tab: Tab,
    log: Arc<Log>,
    mut registration: Registration,
    shared: SharedTab,
    game: &Game,
    seed: PageSeed,
    deadline: Deadline,
) -> Result<PageSession, Fault> {
    registration.renew_link();
    let url = format!("{}/{}", origin_at(registration.port), game.spec.entry);
    let loaded = tab.load(&url, seed.script(), || log.clear(), deadline).map_err(Fault::from);
    let socket = loaded.and_then(|()| wait_for(&tab, &registration.link, deadline));
    let link = Link::Socket(socket.inspect_err(|_| shared.context.close())?.into());
    Ok(PageSession::new(tab, link, log, Some(registration), Some(shared)))
}
