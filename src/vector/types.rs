//! What a `VecEnv` takes and gives.

use std::path::PathBuf;

use serde_json::Value;

use crate::model::{Obs, Options};
use crate::wrappers::Wrappers;

/// What a slot does when its episode ends. These are Gymnasium's three modes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Autoreset {
    /// It gives the last frame. Its next step ignores its events, and gives the new episode's first frame.
    #[default]
    NextStep,
    /// It gives the new episode's first frame, and the old one's last in [`Outcome::last`].
    SameStep,
    /// It gives the last frame, and the caller resets it.
    Disabled,
}

/// How to open a [`VecEnv`](crate::VecEnv). Set what you need and take the rest from the default.
#[derive(Clone, Debug)]
pub struct VecOptions {
    /// Each slot's options.
    pub env: Options,
    /// Each slot's wrappers.
    pub wrappers: Wrappers,
    /// How many browsers share the slots. By default one a core, or for a game that is all canvas, one for four cores.
    pub browsers: Option<usize>,
    /// How many renderers share the slots of a game that allows it. By default one a core. There is at least one for each
    /// browser, and for every 16 slots.
    pub renderers: Option<usize>,
    /// What a slot does when its episode ends.
    pub autoreset: Autoreset,
    /// Whether a fault truncates its episode, with [`Outcome::fault`] set. Otherwise it is an error.
    pub truncate_on_fault: bool,
    /// Whether batches have frames.
    pub pixels: bool,
    /// Whether outcomes have the game's `state()`.
    pub state: bool,
    /// Whether they have what a player may know, its [`view`](crate::Env::view), in that place.
    pub view: bool,
    /// The size of a colour [`picture`](crate::Env::picture) in each outcome, for videos.
    pub picture_size: Option<(u32, u32)>,
    #[doc(hidden)]
    pub use_default_for_the_rest: (),
}

impl Default for VecOptions {
    fn default() -> Self {
        Self {
            env: Options::default(),
            wrappers: Wrappers::default(),
            browsers: None,
            renderers: None,
            autoreset: Autoreset::default(),
            truncate_on_fault: false,
            pixels: true,
            state: false,
            view: false,
            picture_size: None,
            use_default_for_the_rest: (),
        }
    }
}

/// Where an episode stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// The episode's seed.
    pub seed: u64,
    /// How many steps it has had.
    pub steps: u64,
    /// The game's `state()`, with [`VecOptions::state`]; or its view, with [`VecOptions::view`].
    pub state: Option<Value>,
    /// How many lives are left, if the game says.
    pub lives: Option<u32>,
    /// With [`VecOptions::picture_size`].
    pub picture: Option<Obs>,
    /// Before the first step of an episode that is being recorded, the recording's folder.
    pub recording: Option<PathBuf>,
}

/// One slot's part of a batch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Which slot.
    pub slot: usize,
    /// The change in the game's score.
    pub reward: f64,
    /// Whether the game was won or lost.
    pub terminated: bool,
    /// Whether the spec's `max_steps`, a limit of the game's or a fault ended the episode.
    pub truncated: bool,
    /// The fault that truncated it, with the end of the log. Its last frame is then the one from before this step.
    pub fault: Option<String>,
    /// Whether this call began the episode that the frame shows.
    pub is_first: bool,
    /// The moment that the batch's frame shows.
    pub moment: Moment,
    /// With [`Autoreset::SameStep`], the end of the episode that has just been replaced.
    pub last: Option<(Moment, Option<Obs>)>,
}

impl Outcome {
    /// Whether the episode ended, for any reason.
    pub fn done(&self) -> bool {
        self.terminated || self.truncated
    }
}

/// The outcomes of several slots, with their frames in one buffer.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Batch {
    /// Outcomes × height × width × channels bytes, or none without [`VecOptions::pixels`].
    pub pixels: Vec<u8>,
    /// In the order of the frames.
    pub outcomes: Vec<Outcome>,
}

impl Batch {
    /// The pixels that go with `outcomes[index]`.
    pub fn frame(&self, index: usize) -> &[u8] {
        let length = self.pixels.len() / self.outcomes.len();
        &self.pixels[index * length..][..length]
    }
}

impl std::fmt::Debug for Batch {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Batch").field("outcomes", &self.outcomes).finish_non_exhaustive()
    }
}
