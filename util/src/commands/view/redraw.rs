//! Frames that a recording lacks, drawn by playing it again. A game runs only forwards, so they are kept.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use muniverse::{Obs, Recording, Replay};

use super::frame_cache::FrameCache;
use crate::support::flags::EnvFlags;
use crate::support::recordings::open_replay_quietly;
use crate::web::SLICE;

/// Past this, only frames that are likely to be asked for are drawn.
const ROOM_FOR_ALL_BYTES: u64 = 1 << 30;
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

pub(super) struct Redraw {
    recording: Arc<Recording>,
    replay: Option<Replay<'static>>,
    /// How the game or the browser has changed since the recording.
    pub(super) differences: Vec<String>,
    kept: FrameCache,
}

impl Redraw {
    pub(super) fn new(recording: Arc<Recording>) -> Self {
        Self { recording, replay: None, differences: Vec::new(), kept: FrameCache::default() }
    }

    pub(super) fn work_towards(&mut self, wanted: usize, flags: &EnvFlags) -> Result<Drawn> {
        if let Some(png) = self.kept.get(wanted)? {
            return Ok(Drawn::Frame(png));
        }
        // After a failure the replay is not put back, so the next try starts afresh.
        let (mut replay, mut next) = match self.replay.take() {
            Some(replay) => {
                let next = Some(replay.step_number() + 1).filter(|next| *next <= wanted);
                (replay, next.unwrap_or(0))
            }
            None => (open_replay_quietly(Arc::clone(&self.recording), flags.options_with_folder())?, 0),
        };
        self.differences = replay.differences().to_vec();
        // Stepping back a little is common, and would otherwise cost the whole way from the start.
        let lead_in = wanted.saturating_sub(15 + (wanted / 50).min(500));
        let (gap, deadline) = (landmark_gap(&self.recording), Instant::now() + SLICE);
        // A screenshot takes several times as long as a step, so only canvases are all drawn.
        let draws_all = replay.env().spec().all_canvas && self.kept.bytes() < ROOM_FOR_ALL_BYTES;
        let drawn = loop {
            if (draws_all || next >= lead_in || next % gap == 0) && !self.kept.has(next) {
                let png = frame_at(&mut replay, next)?.png();
                self.kept.add(next, &png)?;
                if next == wanted {
                    break Drawn::Frame(png);
                }
            } else {
                replay.seek(next)?;
            }
            if Instant::now() > deadline {
                break Drawn::Reached(next);
            }
            next += 1;
        };
        self.replay = Some(replay);
        Ok(drawn)
    }
}

fn frame_at(replay: &mut Replay, step: usize) -> muniverse::Result<Obs> {
    if step == 0 {
        replay.seek(0)?;
        return replay.env().observe();
    }
    replay.seek(step - 1)?;
    Ok(replay.next_frame()?.expect("the recording has this step"))
}
