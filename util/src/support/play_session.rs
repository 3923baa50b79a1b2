//! A game that a person or a model has open: its environment, running totals and recordings.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use muniverse::task::{Progress, Task};
use muniverse::{Env, EnvSpec, Environment, Event, Obs, RecordEnv, Snapshot};
use serde_json::Value;

use super::flags::RecordFlags;

enum Opened {
    Plain(Box<Env>),
    Recorded(Box<RecordEnv<Env>>),
}

pub(crate) struct PlaySession {
    opened: Opened,
    pub(crate) task: Task,
    pub(crate) progress: Progress,
    /// The latest frame, kept so that looking again adds no frame to a recording, and works once that is finished.
    frame: Option<Obs>,
    /// The latest recording that was finished.
    pub(crate) saved: Option<PathBuf>,
    has_failed_to_write: bool,
}

impl PlaySession {
    pub(crate) fn new(env: Env, flags: &RecordFlags) -> Self {
        let mut task = Task::new(env.spec());
        // People and models play for as long as the game lets them, and say themselves when a key comes up.
        (task.max_steps, task.tap_keys) = (None, false);
        let opened = match &flags.record {
            Some(folder) if flags.inputs_only => Opened::Recorded(RecordEnv::inputs_only(env, folder).into()),
            Some(folder) => Opened::Recorded(RecordEnv::new(env, folder).into()),
            None => Opened::Plain(env.into()),
        };
        Self { opened, task, progress: Progress::default(), frame: None, saved: None, has_failed_to_write: false }
    }

    pub(crate) fn env(&self) -> &Env {
        match &self.opened {
            Opened::Plain(env) => env,
            Opened::Recorded(env) => env.inner(),
        }
    }

    /// None while recording, which must see every call.
    pub(crate) fn bare_env(&mut self) -> Option<&mut Env> {
        let Opened::Plain(env) = &mut self.opened else { return None };
        Some(env)
    }

    pub(crate) fn spec(&self) -> &EnvSpec {
        self.env().spec()
    }

    fn wrapped(&mut self) -> &mut dyn Environment {
        match &mut self.opened {
            Opened::Plain(env) => &mut **env,
            Opened::Recorded(env) => &mut **env,
        }
    }

    pub(crate) fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        let seed = seed.unwrap_or_else(|| self.task.seeds.after(self.progress.seed));
        self.start(seed, |env| env.reset(Some(seed)))
    }

    pub(crate) fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.start(snapshot.seed(), |env| env.restore(snapshot))?;
        snapshot
            .steps()
            .for_each(|step| self.task.count(&mut self.progress, step.duration, &step.events, step.outcome()));
        Ok(())
    }

    fn start(&mut self, seed: u64, how: impl FnOnce(&mut dyn Environment) -> muniverse::Result<()>) -> Result<()> {
        // A recording that could not be written stops the next only if no step has said so.
        let (finished, has_said_so) = (self.finish_recording(), std::mem::take(&mut self.has_failed_to_write));
        finished.or_else(|error| if has_said_so { Ok(()) } else { Err(error) })?;
        (self.progress, self.frame) = (Progress::new(seed), None);
        how(self.wrapped())?;
        self.frame().map(drop)
    }

    /// Returns the reward.
    pub(crate) fn step(&mut self, duration: Duration, events: &[Event]) -> Result<f64> {
        anyhow::ensure!(!self.progress.is_done(), muniverse::Error::EpisodeOver);
        self.frame = None;
        let stepped = self.wrapped().step_and_observe(duration, events);
        self.has_failed_to_write |= matches!(stepped, Err(muniverse::Error::Write { .. }));
        let (step, frame) = stepped?;
        self.frame = Some(frame);
        self.task.count(&mut self.progress, duration, events, step);
        if self.progress.is_done() {
            self.finish_recording()?;
        }
        Ok(step.reward)
    }

    pub(crate) fn frame(&mut self) -> Result<Obs> {
        let frame = self.frame.take().map_or_else(|| self.wrapped().observe(), Ok)?;
        Ok(self.frame.insert(frame).clone())
    }

    pub(crate) fn state(&mut self) -> Result<Value> {
        Ok(self.wrapped().state()?)
    }

    pub(crate) fn view(&mut self) -> Result<Value> {
        Ok(self.wrapped().view()?)
    }

    /// An episode that was only looked at leaves nothing behind.
    fn finish_recording(&mut self) -> Result<()> {
        let Opened::Recorded(env) = &mut self.opened else { return Ok(()) };
        match env.finish().context("the episode's recording is lost")? {
            // A file that is open can still be written to once it has been removed.
            Some(lost) if !lost.path().exists() => {
                anyhow::ensure!(
                    lost.num_steps() == 0,
                    "the episode's recording is lost, since {} has been removed",
                    lost.path().display()
                );
            }
            Some(empty) if empty.num_steps() == 0 => {
                fs::remove_dir_all(empty.path())
                    .with_context(|| format!("cannot remove {}", empty.path().display()))?;
            }
            Some(recording) => self.saved = Some(recording.path().to_owned()),
            None => {}
        }
        Ok(())
    }
}

impl Drop for PlaySession {
    fn drop(&mut self) {
        if let Err(error) = self.finish_recording() {
            eprintln!("a recording was left unfinished: {error:#}");
        }
    }
}
