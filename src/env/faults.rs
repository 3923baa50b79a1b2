//! What a fault does to an episode. In a shared renderer it may be a neighbour's, so the episode is first played again
//! in a renderer of its own. An episode that cannot be drawn small is played again too.

use muniverse_chrome::Deadline;
use muniverse_chrome::waiting::is_interrupted;

use super::env::Env;
use super::episode::Episode;
use crate::model::{Error, Fault, LogKind, Result};

impl Env {
    /// `work` is called a second time only on an episode that has been brought back to where it stood.
    pub(crate) fn run<T>(
        &mut self,
        doing: &str,
        mut work: impl FnMut(&mut Episode, Deadline) -> Result<T, Fault>,
    ) -> Result<T> {
        let deadline = Deadline::after(self.game.options.timeout);
        let episode = self.episode()?;
        let before = episode.state.history.mark();
        let fault = match work(episode, deadline) {
            Ok(outcome) => return Ok(outcome),
            Err(fault) => episode.session.diagnose(fault),
        };
        episode.state.history.go_back_to(before);
        let may_pass = episode.session.shares_renderer() || matches!(fault, Fault::NeedsFullSize(_));
        let Some(moment) = may_pass.then(|| self.snapshot().ok()).flatten() else {
            return Err(self.fail(fault, doing));
        };
        self.start_again(fault, doing)?;
        self.explain_full_size();
        self.play_rest_of(&moment, 0)?;
        self.run(doing, work)
    }

    /// Starts the episode again where the fault may not happen: at full size, or else in a renderer of its own.
    pub(super) fn start_again(&mut self, fault: Fault, doing: &str) -> Result<()> {
        let browser = self.browser.clone().filter(|browser| browser.is_alive() && !is_interrupted());
        let Some(browser) = browser else { return Err(self.fail(fault, doing)) };
        let why = match fault {
            // The page is not trusted to say this only once.
            Fault::NeedsFullSize(_) if self.draw_size().is_none() => return Err(self.fail(fault, doing)),
            Fault::NeedsFullSize(does) => {
                self.needs_full_size = Some(does);
                return self.load_page(&browser);
            }
            Fault::CannotShare(what) => {
                self.renderer = None;
                format!("the game uses {what}")
            }
            fault => format!("of a fault in the shared one ({})", self.fail(fault, doing)),
        };
        self.episode = None;
        self.start_in_own_renderer(&browser)?;
        self.log
            .add(LogKind::OwnRenderer, format!("slow: this episode has moved to a renderer of its own, because {why}"));
        Ok(())
    }

    pub(super) fn fail(&mut self, fault: Fault, doing: &str) -> Error {
        self.episode = None;
        self.suspects_browser = matches!(fault, Fault::Timeout | Fault::Stalled(_) | Fault::Protocol(_));
        let fault = match fault {
            Fault::BrowserExited if self.browser.iter().any(|browser| browser.lost_its_container()) => {
                Fault::ContainerStopped
            }
            other => other,
        };
        fault.into_error(&self.game.spec.name, doing, self.game.options.timeout)
    }
}
