//! Pages that are opened before a reset asks for them.

use std::sync::{Arc, Mutex, Weak};

use super::pending::PendingPage;
use crate::browser::SharedBrowser;
use crate::game::{Game, GameFiles};

/// Pages that are ready for a game's next episode: one in each browser, shared by the slots of a `VecEnv`.
#[derive(Default)]
pub(crate) struct SparePages(Mutex<Vec<Spare>>);

struct Spare {
    browser: Weak<SharedBrowser>,
    files: Arc<GameFiles>,
    pending: PendingPage,
}

impl SparePages {
    /// The spare in this browser, unless the game's files have changed since it was opened.
    pub(crate) fn take(&self, browser: &Arc<SharedBrowser>, game: &Game) -> Option<PendingPage> {
        let mut spares = self.0.lock().unwrap();
        let spare = spares.extract_if(.., |spare| spare.browser.as_ptr() == Arc::as_ptr(browser)).next()?;
        spare.files.is_same_as(&game.files).then_some(spare.pending)
    }

    pub(crate) fn replenish(&self, browser: &Arc<SharedBrowser>, game: &Game) {
        let mut spares = self.0.lock().unwrap();
        spares.retain(|spare| spare.browser.strong_count() > 0);
        if browser.launched.proxy.is_some() && spares.iter().all(|spare| spare.browser.as_ptr() != Arc::as_ptr(browser))
        {
            let pending = PendingPage::start(browser, game, None);
            spares.push(Spare { browser: Arc::downgrade(browser), files: Arc::clone(&game.files), pending });
        }
    }
}
