//! A browser context: storage, network and renderers that no other context shares.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use chromiumoxide::cdp::browser_protocol::browser::{
    BrowserContextId, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams,
};
use chromiumoxide::cdp::browser_protocol::target::DisposeBrowserContextParams;

use super::route::Route;
use crate::connection::Connection;
use crate::deadline::Deadline;
use crate::semaphore::{Permit, Semaphore};
use crate::{Browser, Error};

/// Its tabs share one renderer if their pages are of one site. Dropping it ends that, even if it is stuck.
pub struct Context {
    pub(super) connection: Arc<Connection>,
    pub(super) frame_turn: Option<Arc<Semaphore>>,
    pub(super) id: BrowserContextId,
    is_closed: AtomicBool,
}

impl Context {
    /// An empty context whose requests take this route.
    pub fn open(browser: &Browser, route: &Route, deadline: Deadline) -> Result<Arc<Self>, Error> {
        Self::open_on(&browser.connection, browser.frame_turn.clone(), route, deadline)
    }

    pub(super) fn open_on(
        connection: &Arc<Connection>,
        frame_turn: Option<Arc<Semaphore>>,
        route: &Route,
        deadline: Deadline,
    ) -> Result<Arc<Self>, Error> {
        let id = connection.send(None, route.context()).wait(deadline)?.browser_context_id;
        let context = Self { connection: Arc::clone(connection), frame_turn, id, is_closed: false.into() };
        let no_downloads = SetDownloadBehaviorParams {
            browser_context_id: Some(context.id.clone()),
            ..SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::Deny)
        };
        connection.send(None, no_downloads).wait(deadline)?;
        Ok(Arc::new(context))
    }

    /// Ends its renderers now. Its tabs then fail as if those had crashed.
    pub fn close(&self) {
        self.close_and_release(None);
    }

    /// Whether it can still open tabs.
    pub fn is_open(&self) -> bool {
        !self.is_closed.load(Ordering::Relaxed) && !self.connection.is_closed()
    }

    /// `turn` is that of a frame that the browser may still be drawing.
    pub(super) fn close_and_release(&self, turn: Option<Permit>) {
        if !self.is_closed.swap(true, Ordering::Relaxed) {
            let disposed = self.connection.send(None, DisposeBrowserContextParams::new(self.id.clone()));
            if let Some(turn) = turn {
                disposed.release_when_answered(turn);
            }
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.close();
    }
}
