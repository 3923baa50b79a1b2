//! Saving a moment, and returning to it by playing its steps again.

use std::sync::Arc;

use super::env::Env;
use crate::browser::SharedBrowser;
use crate::model::{Error, Result, Snapshot};
use crate::session::check_step;

/// How many of a snapshot's steps are unpacked and sent at a time.
const RESTORE_BATCH: usize = 256;

impl Env {
    /// This moment, as the seed and steps that led to it. It asks nothing of the browser.
    pub fn save(&self) -> Result<Snapshot> {
        match (&self.episode, self.seed) {
            (Some(episode), Some(seed)) => episode.state.history.snapshot(self.game_id(), seed, self.browser()?.fonts),
            _ => Err(self.no_episode()),
        }
    }

    /// Returns to a saved moment of the same game with the same options, held keys included. The episode has the
    /// snapshot's fonts, unless the options name others.
    ///
    /// It plays the snapshot's steps again without observations, so it takes longer the later the moment
    /// is. If the current episode is on the way there, only the rest is played.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.check_restorable(snapshot)?;
        self.disown_if_inherited();
        let fonts = self.game.options.fonts.unwrap_or(snapshot.fonts());
        let has_fonts = |browser: &Arc<SharedBrowser>| browser.has_fonts(Some(fonts)) && browser.is_alive();
        let on_the_way =
            self.episode.as_ref().filter(|_| self.seed == Some(snapshot.seed()) && self.browser.iter().any(has_fonts));
        let mut played = match on_the_way.and_then(|episode| episode.state.history.steps_shared_with(snapshot)) {
            Some(count) => count,
            None => self.reset_with(snapshot.seed(), Some(fonts)).map(|()| 0)?,
        };
        // The reset may have found changed files.
        self.check_same_game(snapshot).inspect_err(|_| self.episode = None)?;
        let (mut rest, timeout) = (snapshot.steps().skip(played).peekable(), self.game.options.timeout);
        while rest.peek().is_some() {
            let batch: Vec<_> = rest.by_ref().take(RESTORE_BATCH).collect();
            let outcomes = self.run("a restore", |episode, _| episode.play(&batch, timeout))?;
            for (step, outcome) in batch.iter().zip(outcomes) {
                played += 1;
                if let Err(error) = step.expect(played, outcome) {
                    self.episode = None;
                    return Err(error.explained_by(self.browser()?.fonts.difference(snapshot.fonts()).as_slice()));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn check_restorable(&self, snapshot: &Snapshot) -> Result<()> {
        self.check_same_game(snapshot)?;
        snapshot.steps().try_for_each(|step| check_step(step.duration, &step.events, self.spec()))
    }

    fn check_same_game(&self, snapshot: &Snapshot) -> Result<()> {
        let differences = self.game_id().differences(snapshot.game());
        if !differences.is_empty() {
            return Err(Error::Invalid(format!("cannot restore this snapshot here: {}", differences.join("; "))));
        }
        Ok(())
    }
}
