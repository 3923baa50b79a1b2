//! What `replay`, `export` and `view` all do with a recording.

use std::borrow::Borrow;
use std::io::Write;

use anyhow::bail;
use muniverse::{Error, Options, Recording, Replay};

use super::terminal::printable;

/// Says first how the game or the browser has changed.
pub(crate) fn open_replay<'a>(
    recording: &'a Recording,
    options: Options,
    out: &mut impl Write,
) -> anyhow::Result<Replay<'a>> {
    let replay = open_replay_quietly(recording, options)?;
    replay.differences().iter().try_for_each(|difference| writeln!(out, "note: {}", printable(difference)))?;
    Ok(replay)
}

pub(crate) fn open_replay_quietly<'a>(
    recording: impl Borrow<Recording> + Send + 'a,
    options: Options,
) -> anyhow::Result<Replay<'a>> {
    match Replay::open(recording, options) {
        Err(Error::UnknownGame { name, .. }) => {
            bail!("there is no game named {name:?}; if it is your own, give its `--games-dir`")
        }
        opened => Ok(opened?),
    }
}

pub(crate) fn note_if_unfinished(recording: &Recording, out: &mut impl Write) -> std::io::Result<()> {
    if recording.is_finished() {
        return Ok(());
    }
    writeln!(out, "note: the recording is unfinished, so the episode may have gone on")
}

/// The original did not record when a frame was observed, so its frames are spread over its steps. If steps have been
/// lost, their number is not known, and each frame is taken to follow one.
pub(crate) fn steps_before_frame(recording: &Recording, index: usize) -> usize {
    let spread = index * (recording.num_steps() + 1) / recording.num_obs();
    recording.steps_before_obs(index).unwrap_or(if recording.damage().is_some() { index } else { spread })
}
