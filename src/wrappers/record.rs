//! The wrapper that records.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use crate::env::{Env, Environment};
use crate::model::{Event, Obs, RecordedStep, Result, Setup, Snapshot, Step};
use crate::recording::Recording;

/// Saves each episode as a [`Recording`], in a folder of its own.
///
/// The next reset, closing or dropping finishes a recording. Once a write has failed, stepping fails
/// too, until the next reset.
#[derive(Debug)]
pub struct RecordEnv<E> {
    recording: Option<Recording>,
    inner: E,
    folder: PathBuf,
    inputs_only: bool,
}

impl<E: Environment> RecordEnv<E> {
    /// Records steps, and each frame that is observed. `folder` is made at the first reset.
    pub fn new(inner: E, folder: impl Into<PathBuf>) -> Self {
        Self { recording: None, inner, folder: folder.into(), inputs_only: false }
    }

    /// Records steps alone. A [`Replay`](crate::Replay) draws the frames again, at any size.
    pub fn inputs_only(inner: E, folder: impl Into<PathBuf>) -> Self {
        Self { inputs_only: true, ..Self::new(inner, folder) }
    }

    /// The current episode's recording.
    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    /// Finishes the current episode's recording and hands it over. Stepping then needs a reset.
    pub fn finish(&mut self) -> Result<Option<Recording>> {
        let recording = self.recording.take().filter(|recording| !recording.is_inherited());
        recording.map(|mut recording| recording.finish().map(|()| recording)).transpose()
    }

    /// The wrapped environment.
    pub fn inner(&self) -> &E {
        &self.inner
    }

    /// A failure that an earlier call has reported need not stop the next episode.
    fn end_episode(&mut self) -> Result<()> {
        self.recording.take_if(|recording| recording.has_failed());
        self.finish().map(drop)
    }

    fn begin_episode(&mut self) -> Result<&mut Recording> {
        Ok(self.recording.insert(Recording::create_in(&self.folder, self.inner.setup()?, self.inputs_only)?))
    }

    /// Fails before the game moves, if what it does could not be recorded.
    fn parts(&mut self) -> Result<(&mut E, &mut Recording)> {
        match self.recording.as_mut().filter(|recording| !recording.is_inherited()) {
            Some(recording) => recording.check_writable().map(|()| (&mut self.inner, recording)),
            None => Err(self.inner.base().no_episode()),
        }
    }
}

fn keep(recording: &mut Recording, obs: Obs) -> Result<Obs> {
    if !recording.is_inputs_only() {
        recording.write_obs(&obs)?;
    }
    Ok(obs)
}

impl<E: Environment> Environment for RecordEnv<E> {
    fn base(&self) -> &Env {
        self.inner.base()
    }

    fn setup(&self) -> Result<Setup> {
        self.inner.setup()
    }

    fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        self.end_episode()?;
        self.inner.reset(seed)?;
        self.begin_episode().map(drop)
    }

    /// Starts a new recording with the snapshot's steps, so that it replays from the episode's start.
    fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.base().check_restorable(snapshot)?;
        self.end_episode()?;
        self.inner.restore(snapshot)?;
        let recording = self.begin_episode()?;
        snapshot.steps().try_for_each(|step| recording.write_step(step))
    }

    fn step(&mut self, duration: Duration, events: &[Event]) -> Result<Step> {
        let (inner, recording) = self.parts()?;
        let step = inner.step(duration, events)?;
        recording.write_step(RecordedStep::of(duration, events.to_vec(), step)).map(|()| step)
    }

    fn step_and_observe(&mut self, duration: Duration, events: &[Event]) -> Result<(Step, Obs)> {
        let (inner, recording) = self.parts()?;
        let (step, obs) = inner.step_and_observe(duration, events)?;
        recording.write_step(RecordedStep::of(duration, events.to_vec(), step))?;
        Ok((step, keep(recording, obs)?))
    }

    fn observe(&mut self) -> Result<Obs> {
        let (inner, recording) = self.parts()?;
        keep(recording, inner.observe()?)
    }

    fn state(&mut self) -> Result<Value> {
        self.inner.state()
    }

    fn view(&mut self) -> Result<Value> {
        self.inner.view()
    }

    fn picture(&mut self, size: (u32, u32)) -> Result<Obs> {
        self.inner.picture(size)
    }

    fn recording_path(&self) -> Option<&Path> {
        self.recording().map(Recording::path)
    }

    fn close(&mut self) -> Result<()> {
        self.end_episode().and(self.inner.close())
    }
}
