//! Whether an episode is drawn at the observation's size. That may depend only on the game, the seed and the steps, or
//! frames would not repeat.

use super::env::Env;
use crate::model::{Error, Fonts, LogKind, Result};

/// A game that needs its full size within this many idle steps of seed 0 is never drawn small. Any other episode that
/// turns out to need it is played again.
const TRIAL_STEPS: usize = 15;

impl Env {
    /// Sets `needs_full_size` for the next episode.
    pub(super) fn choose_draw_size(&mut self, fonts: Option<Fonts>) -> Result<()> {
        self.needs_full_size = self.always_needs_full_size.get().cloned().flatten();
        if self.game.draw_size().is_none() || self.always_needs_full_size.get().is_some() {
            return Ok(());
        }
        let duration = self.spec().step_duration();
        let trial = self
            .start_with_retry(0, fonts)
            .and_then(|()| (0..TRIAL_STEPS).try_for_each(|_| self.step(duration, &[]).map(drop)));
        if let Err(error) = trial
            && !matches!(error, Error::EpisodeOver | Error::Game { .. })
        {
            return Err(error);
        }
        self.always_needs_full_size.get_or_init(|| self.needs_full_size.clone());
        Ok(())
    }

    pub(super) fn draw_size(&self) -> Option<(u32, u32)> {
        self.game.draw_size().filter(|_| self.needs_full_size.is_none())
    }

    pub(super) fn explain_full_size(&self) {
        if let Some(does) = &self.needs_full_size {
            self.log.add(LogKind::Other, format!("slow: the game is drawn at its full size, because it {does}"));
        }
    }
}
