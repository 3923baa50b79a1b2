//! Saving a moment, and returning to it in the page or by playing its steps again.

use std::sync::Arc;

use muniverse_chrome::Deadline;
use muniverse_chrome::waiting::is_interrupted;

use super::env::Env;
use crate::browser::SharedBrowser;
use crate::model::{Error, Fault, Result, Snapshot};
use crate::session::check_step;

/// How many of a snapshot's steps are unpacked and sent at a time.
const RESTORE_BATCH: usize = 256;

impl Env {
    /// This moment, as the seed and steps that led to it. It asks nothing of the browser.
    pub fn save(&self) -> Result<Snapshot> {
        self.episode.iter().for_each(|episode| episode.shortcuts.mark_saved());
        self.snapshot()
    }

    pub(super) fn snapshot(&self) -> Result<Snapshot> {
        match (&self.episode, self.seed) {
            (Some(episode), Some(seed)) => episode.state.history.snapshot(self.game_id(), seed, self.browser()?.fonts),
            _ => Err(self.no_episode()),
        }
    }

    /// Returns to a saved moment of the same game with the same options, held keys included. The episode has the
    /// snapshot's fonts, unless the options name others.
    ///
    /// If the game's adapter can `save` and `load`, a moment that this `Env` has lately saved or restored is reached at
    /// once. Otherwise the snapshot's steps are played again without observations, from the latest moment on the way
    /// that is at hand, which may be the current one.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.check_same_game(snapshot)?;
        self.disown_if_inherited();
        // A page that fails here is replaced.
        let _ = self.keep_if_saved();
        let fonts = self.game.options.fonts.unwrap_or(snapshot.fonts());
        let has_fonts = |browser: &Arc<SharedBrowser>| browser.has_fonts(Some(fonts)) && browser.is_alive();
        let episode = self.episode.as_ref().filter(|_| self.browser.iter().any(has_fonts));
        let current = episode
            .filter(|_| self.seed == Some(snapshot.seed()))
            .and_then(|episode| episode.state.history.mark_in(snapshot));
        let kept = episode.and_then(|episode| episode.shortcuts.nearest(snapshot));
        self.check_steps(snapshot, current.max(kept.map(|(mark, _)| mark)).unwrap_or(0))?;
        let reached = match kept {
            Some((mark, index)) if Some(mark) > current => self.go_to_kept(index, snapshot.seed())?.then_some(mark),
            _ => current,
        };
        let mark = match reached {
            Some(mark) => mark,
            None => self.reset_with(snapshot.seed(), Some(fonts)).map(|()| 0)?,
        };
        // The reset may have found changed files.
        self.check_same_game(snapshot).inspect_err(|_| self.episode = None)?;
        self.play_rest_of(snapshot, mark)?;
        self.episode.iter().for_each(|episode| episode.shortcuts.mark_saved());
        Ok(())
    }

    /// Call this before the game leaves a moment.
    pub(super) fn keep_if_saved(&mut self) -> Result<()> {
        let is_saved = self.episode().is_ok_and(|episode| episode.shortcuts.take_saved_mark());
        let Some(seed) = self.seed.filter(|_| is_saved) else { return Ok(()) };
        self.run("`save`", |episode, deadline| {
            // WebGL's pixels cannot be put back.
            let frame = episode.observe(deadline)?;
            episode.shortcuts.keep(&mut episode.session, seed, &episode.state, frame, deadline)
        })
    }

    /// Goes to a kept moment, whose episode had this seed. False if a replay is needed.
    fn go_to_kept(&mut self, index: usize, seed: u64) -> Result<bool> {
        let deadline = Deadline::after(self.game.options.timeout);
        let episode = self.episode()?;
        match episode.shortcuts.go_to(&mut episode.session, index, deadline) {
            Ok(Some((state, frame))) => {
                (episode.state, episode.frame) = (state, Some(frame));
                self.seed = Some(seed);
                Ok(true)
            }
            Ok(None) => Ok(false),
            Err(fault) => {
                let fault = episode.session.diagnose(fault);
                let is_the_adapter_s = matches!(fault, Fault::Game(_));
                let error = self.fail(fault, "`load`");
                if is_the_adapter_s || is_interrupted() { Err(error) } else { Ok(false) }
            }
        }
    }

    /// Plays a snapshot's steps after `mark`, and sees that each has the outcome that it had.
    pub(super) fn play_rest_of(&mut self, snapshot: &Snapshot, mark: usize) -> Result<()> {
        let mut played = snapshot.num_steps_before(mark);
        let (mut rest, timeout) = (snapshot.steps_after(mark).peekable(), self.game.options.timeout);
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
        self.check_same_game(snapshot).and_then(|()| self.check_steps(snapshot, 0))
    }

    fn check_steps(&self, snapshot: &Snapshot, mark: usize) -> Result<()> {
        snapshot.steps_after(mark).try_for_each(|step| check_step(step.duration, &step.events, self.spec()))
    }

    fn check_same_game(&self, snapshot: &Snapshot) -> Result<()> {
        let differences = self.game_id().differences(snapshot.game());
        if !differences.is_empty() {
            return Err(Error::Invalid(format!("cannot restore this snapshot here: {}", differences.join("; "))));
        }
        Ok(())
    }
}
