//! What our benchmarks need of an environment.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::episode::Episode;
use crate::script::page_config;
use crate::{Env, Event, Result};

/// Milliseconds of real time. What it leaves of a step is the host's own.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Profile {
    /// The game's scripts with the clock that runs them, and any layout.
    pub game: f64,
    /// Turning its drawing calls into pixels.
    pub drawing: f64,
    /// Copying those out of the canvas.
    pub readback: f64,
    /// Finding what has changed.
    pub coding: f64,
    /// For a page that is not all canvas: drawing, readback and coding, which the browser does in one call.
    pub screenshot: f64,
    /// Messages on their way, the browser's own input events among them.
    pub transport: f64,
}

#[doc(hidden)]
impl Env {
    /// The page runs these steps and reads its pixels after each, but codes and
    /// sends nothing. Returns how many ran before the game ended. The episode is over afterwards.
    pub fn rehearse(&mut self, duration: Duration, steps: &[Vec<Event>]) -> Result<u32> {
        let steps = steps.iter().map(|events| self.admit(duration, events)).collect::<Result<Vec<_>>>()?;
        self.run("a rehearsal", |episode, deadline| episode.rehearse(duration, &steps, deadline))
    }

    /// Where this episode's time has gone since the last call.
    pub fn profile(&mut self) -> Result<Profile> {
        self.run("a profile", Episode::profile)
    }

    /// A file as the game gets it, with its patches.
    pub fn served_file(&self, path: &str) -> Option<Vec<u8>> {
        self.game.site.read(path).map(Vec::from)
    }

    /// The page's path, and the adapters, options and style that it gets.
    pub fn page_parts(&self) -> Value {
        let mut parts = page_config(&self.game, true);
        parts["entry"] = self.spec().entry.as_str().into();
        parts
    }
}
