//! Frames that a recording lacks, drawn by playing it again. A game runs only forwards, so they are kept.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use muniverse::{Recording, Replay};

use super::SLICE;
use crate::flags::EnvFlags;

const MAX_KEPT_BYTES: usize = 256 << 20;
/// About one for each place that a pointer can reach on the scrubber.
const LANDMARKS: usize = 500;

/// Every step that is a multiple of this is drawn in passing, so dragging back over them is immediate.
pub(super) fn landmark_gap(recording: &Recording) -> usize {
    recording.num_steps().div_ceil(LANDMARKS).max(1)
}

pub(super) enum Drawn {
    /// A PNG.
    Frame(Vec<u8>),
    /// The step at which the slice of time ran out.
    Reached(usize),
}

pub(super) struct Drawing {
    recording: Arc<Recording>,
    replay: Option<Replay<'static>>,
    /// How the game or the browser has changed since the recording.
    pub(super) differences: Vec<String>,
    kept: BTreeMap<usize, Vec<u8>>,
    kept_bytes: usize,
}

impl Drawing {
    pub(super) fn new(recording: Arc<Recording>) -> Self {
        Self { recording, replay: None, differences: Vec::new(), kept: BTreeMap::new(), kept_bytes: 0 }
    }

    pub(super) fn work_towards(&mut self, wanted: usize, flags: &EnvFlags) -> Result<Drawn> {
        if let Some(png) = self.kept.get(&wanted) {
            return Ok(Drawn::Frame(png.clone()));
        }
        // After a failure it stays taken, and the next try starts afresh.
        let (mut replay, mut next) = match self.replay.take() {
            Some(replay) => {
                let next = Some(replay.step_number() + 1).filter(|next| *next <= wanted);
                (replay, next.unwrap_or(0))
            }
            None => (crate::replay::open_quietly(Arc::clone(&self.recording), flags.options_with_folder())?, 0),
        };
        self.differences = replay.differences().to_vec();
        // Stepping back a little is common, and would otherwise cost the whole way from the start.
        let lead_in = wanted.saturating_sub(15 + (wanted / 50).min(500));
        let (gap, deadline) = (landmark_gap(&self.recording), Instant::now() + SLICE);
        let drawn = loop {
            replay.seek(next).map_err(|error| self.explain(error))?;
            if (next >= lead_in || next % gap == 0) && !self.kept.contains_key(&next) {
                let png = replay.env().observe()?.png();
                self.keep(next, png.clone());
                if next == wanted {
                    break Drawn::Frame(png);
                }
            }
            if Instant::now() > deadline {
                break Drawn::Reached(next);
            }
            next += 1;
        };
        self.replay = Some(replay);
        Ok(drawn)
    }

    fn explain(&self, error: muniverse::Error) -> anyhow::Error {
        anyhow::anyhow!("{}", [&[error.to_string()], &self.differences[..]].concat().join("; "))
    }

    /// Past the limit, the frame that is farthest from this one goes, and landmarks go last.
    fn keep(&mut self, step: usize, png: Vec<u8>) {
        self.kept_bytes += png.len();
        self.kept.insert(step, png);
        let gap = landmark_gap(&self.recording);
        while self.kept_bytes > MAX_KEPT_BYTES {
            let least_useful = self.kept.keys().copied().max_by_key(|kept| (kept % gap != 0, kept.abs_diff(step)));
            self.kept_bytes -= least_useful.and_then(|step| self.kept.remove(&step)).map_or(0, |png| png.len());
        }
    }
}
