//! What a recording holds, whichever file it is stored in.

use serde::{Deserialize, Serialize};

use crate::model::{RecordedStep, Setup};

/// The latest version of `journal.jsonl`, and of our additions to `info.json`.
pub(super) const FORMAT: u32 = 1;

/// All but the frames' pixels.
#[derive(Debug, Default)]
pub(super) struct Contents {
    pub(super) setup: Option<Setup>,
    pub(super) inputs_only: bool,
    pub(super) steps: Vec<RecordedStep>,
    /// How many frames the original wrote. They come first, and have no entry.
    pub(super) unmarked_frames: usize,
    pub(super) entries: Vec<FrameEntry>,
    pub(super) by_the_original: bool,
    pub(super) finished: bool,
    /// Why the rest could not be read.
    pub(super) damage: Option<String>,
}

/// What we know of a frame besides its pixels.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct FrameEntry {
    /// How many steps came before it.
    pub(super) after: usize,
    pub(super) hash: String,
}

/// A file that cannot be read to its end.
pub(super) struct Damage {
    pub(super) problem: String,
    /// What came before the damage.
    pub(super) readable: Option<Box<Contents>>,
}

impl Contents {
    pub(super) fn num_obs(&self) -> usize {
        self.unmarked_frames + self.entries.len()
    }
}
