//! Starting an episode: finding a browser that is fit, and a page in it.

use std::sync::Arc;

use muniverse_chrome::Deadline;
use muniverse_chrome::waiting::is_interrupted;

use super::env::Env;
use super::episode::Episode;
use super::episode_state::EpisodeState;
use crate::browser::SharedBrowser;
use crate::model::{Error, Fault, Fonts, Result};
use crate::session::{PageSeed, PendingPage, SharedRenderer};

const STARTING: &str = "loading and `init`";

enum LoadFault {
    /// Before any of the game's own code ran.
    Opening(Fault),
    Starting(Fault),
}

impl Env {
    pub(super) fn reset_with(&mut self, seed: u64, fonts: Option<Fonts>) -> Result<()> {
        let is_first = self.seed.is_none();
        self.dropped_keys.clear();
        // A page that fails here is replaced, and the moment can still be reached by replay.
        let _ = self.keep_if_saved();
        self.choose_draw_size(fonts).inspect_err(|_| self.seed = Some(seed))?;
        self.start_with_retry(seed, fonts)?;
        // A spare page costs memory, so only a caller who has reset twice gets one.
        let needs_pages =
            self.renderer.is_none() && self.episode.iter().all(|episode| !episode.shortcuts.can_restart(&self.game));
        if let Some(browser) =
            self.browser.as_ref().filter(|_| !is_first && self.game.options.spare_page && needs_pages)
        {
            self.spares.replenish(browser, &self.game);
        }
        Ok(())
    }

    pub(super) fn start_with_retry(&mut self, seed: u64, fonts: Option<Fonts>) -> Result<()> {
        self.seed = Some(seed);
        match self.start_episode(fonts) {
            // The browser may have failed while we were not looking.
            Err(error) if error.is_fault() && !self.check_browser() => self.start_episode(fonts),
            outcome => outcome,
        }
    }

    fn start_episode(&mut self, fonts: Option<Fonts>) -> Result<()> {
        self.disown_if_inherited();
        // The earlier page closes after the next has started, since closing it keeps the browser busy.
        let mut earlier = self.episode.take();
        let is_fit = self.check_browser() && self.browser.iter().any(|browser| browser.has_fonts(fonts));
        let browser = match self.browser.clone().filter(|_| is_fit) {
            _ if self.closed => return Err(Error::Closed),
            Some(browser) => browser,
            None => self.browser.insert(SharedBrowser::get(&self.game.options, fonts, self.browser_number)?).clone(),
        };
        self.game.reload_changed_files()?;
        self.episode = earlier.take_if(|_| is_fit);
        if !self.restart()? {
            self.load_page(&browser)?;
        }
        self.explain_full_size();
        Ok(())
    }

    /// Starts the episode in the earlier one's page. False if it needs a new one.
    fn restart(&mut self) -> Result<bool> {
        let (seed, draw_size, deadline) =
            (self.page_seed(), self.draw_size(), Deadline::after(self.game.options.timeout));
        let can_restart =
            |episode: &&mut Episode| episode.shortcuts.can_restart(&self.game) && episode.draw_size == draw_size;
        let Some(episode) = self.episode.as_mut().filter(can_restart) else { return Ok(false) };
        match episode.shortcuts.restart(&mut episode.session, seed, deadline) {
            Ok(Some(score)) => {
                (episode.state, episode.frame) = (EpisodeState::new(self.game.spec.input, score), None);
                return Ok(true);
            }
            Ok(None) => {}
            Err(fault @ (Fault::Game(_) | Fault::Refused(_))) => return Err(self.fail(fault, "`restart`")),
            // The page may have been killed while it waited. A fault of the game's own happens again in the new one.
            Err(fault) => {
                let fault = episode.session.diagnose(fault);
                let error = self.fail(fault, "`restart`");
                if is_interrupted() || !self.check_browser() {
                    return Err(error);
                }
            }
        }
        Ok(false)
    }

    /// Starts the episode in a new page, which takes the place of the current one.
    pub(super) fn load_page(&mut self, browser: &Arc<SharedBrowser>) -> Result<()> {
        let earlier = self.episode.take();
        let Some(renderer) = self.renderer.clone().filter(|_| SharedRenderer::suits(browser, &self.game)) else {
            return self.start_in_own_renderer(browser);
        };
        let (earlier, deadline) = (earlier.map(|episode| episode.session), Deadline::after(self.game.options.timeout));
        let started = renderer.load(browser, &self.game, earlier, self.page_seed(), deadline).and_then(|session| {
            self.log = Arc::clone(&session.log);
            Episode::start(session, &self.game, self.draw_size(), deadline)
        });
        match started {
            Ok(episode) => self.episode = Some(episode),
            Err(fault) => self.start_again(fault, STARTING)?,
        }
        Ok(())
    }

    pub(super) fn start_in_own_renderer(&mut self, browser: &Arc<SharedBrowser>) -> Result<()> {
        let loaded = match self.spares.take(browser, &self.game).map(|spare| self.load(spare)) {
            // A spare may have been killed, stalled or cut off while it waited. Any other fault is the game's own,
            // and would only happen again.
            None | Some(Err(LoadFault::Opening(_) | LoadFault::Starting(Fault::Protocol(_)))) if !is_interrupted() => {
                self.load(PendingPage::start(browser, &self.game, Some(self.page_seed())))
            }
            loaded => loaded.unwrap_or(Err(LoadFault::Opening(Fault::Timeout))),
        };
        match loaded {
            Ok(episode) => self.episode = Some(episode),
            Err(LoadFault::Starting(fault @ Fault::NeedsFullSize(_))) => self.start_again(fault, STARTING)?,
            Err(LoadFault::Opening(fault) | LoadFault::Starting(fault)) => return Err(self.fail(fault, STARTING)),
        }
        Ok(())
    }

    fn load(&mut self, pending: PendingPage) -> Result<Episode, LoadFault> {
        let deadline = Deadline::after(self.game.options.timeout);
        self.log = Arc::clone(&pending.log);
        let session = pending.finish(self.page_seed(), deadline).map_err(LoadFault::Opening)?;
        Episode::start(session, &self.game, self.draw_size(), deadline).map_err(LoadFault::Starting)
    }

    fn page_seed(&self) -> PageSeed {
        PageSeed::new(self.seed.expect("a reset has set it"), self.draw_size())
    }

    /// Whether the browser is fit for use.
    fn check_browser(&mut self) -> bool {
        let Some(browser) = &self.browser else { return false };
        if std::mem::take(&mut self.suspects_browser) {
            browser.end_if_stalled(self.game.options.timeout);
        }
        browser.is_alive()
    }
}
