//! What our benchmarks and tools need of an environment.

use std::time::Duration;

use serde_json::Value;

use super::env::Env;
use super::episode::Episode;
use crate::model::{Event, Profile, Result};
use crate::session::page_config;

#[doc(hidden)]
impl Env {
    /// Whether the current page can restart, and whether it can save and load.
    pub fn shortcuts(&self) -> (bool, bool) {
        self.episode
            .as_ref()
            .map_or((false, false), |episode| (episode.shortcuts.can_restart(&self.game), episode.shortcuts.can_save()))
    }

    /// The page runs these steps and reads its pixels after each, but codes and
    /// sends nothing. Returns how many ran before the game ended. The episode is over afterwards.
    pub fn rehearse(&mut self, duration: Duration, steps: &[Vec<Event>]) -> Result<u32> {
        let steps = steps.iter().map(|events| self.allowed_events(duration, events)).collect::<Result<Vec<_>>>()?;
        self.run("a rehearsal", |episode, deadline| episode.rehearse(duration, &steps, deadline))
    }

    /// Where this episode's time has gone since the last call.
    pub fn profile(&mut self) -> Result<Profile> {
        self.run("a profile", Episode::profile)
    }

    /// A file as the game gets it, with its patches.
    pub fn served_file(&self, path: &str) -> Option<Vec<u8>> {
        self.game.files.read(path).map(Vec::from)
    }

    /// The paths of the files that its pages have loaded, sorted.
    pub fn served_paths(&self) -> Vec<String> {
        self.game.files.served.lock().unwrap().iter().cloned().collect()
    }

    /// The page's path, and the adapters, options and style that it gets.
    pub fn page_parts(&self) -> Value {
        let mut parts = page_config(&self.game, true);
        parts["entry"] = self.spec().entry.as_str().into();
        parts
    }
}
