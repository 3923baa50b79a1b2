//! A game that a person or a model has open: its environment, running totals and recordings.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use muniverse::{Env, EnvSpec, Environment, Event, Obs, RecordEnv, Snapshot};
use serde::Serialize;
use serde_json::Value;

use crate::flags::RecordFlags;

/// The episode so far.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Tally {
    pub(crate) steps: u64,
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub(crate) time: Duration,
    /// The sum of its rewards.
    pub(crate) score: f64,
    pub(crate) done: bool,
    pub(crate) truncated: bool,
}

impl Tally {
    pub(crate) fn add(&mut self, duration: Duration, reward: f64, done: bool, truncated: bool) {
        *self = Self { steps: self.steps + 1, time: self.time + duration, score: self.score + reward, done, truncated };
    }
}

fn as_seconds<S: serde::Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_f64((time.as_secs_f64() * 1e3).round() / 1e3)
}

enum Opened {
    Plain(Box<Env>),
    Recorded(Box<RecordEnv<Env>>),
}

pub(crate) struct Sitting {
    opened: Opened,
    pub(crate) tally: Tally,
    /// Kept so that looking again adds no frame to a recording, and works once that is finished.
    frame: Option<Obs>,
    /// The latest recording that was finished.
    pub(crate) saved: Option<PathBuf>,
}

impl Sitting {
    pub(crate) fn new(env: Env, flags: &RecordFlags) -> Self {
        let opened = match &flags.record {
            Some(folder) if flags.inputs_only => Opened::Recorded(RecordEnv::inputs_only(env, folder).into()),
            Some(folder) => Opened::Recorded(RecordEnv::new(env, folder).into()),
            None => Opened::Plain(env.into()),
        };
        Self { opened, tally: Tally::default(), frame: None, saved: None }
    }

    pub(crate) fn env(&self) -> &Env {
        match &self.opened {
            Opened::Plain(env) => env,
            Opened::Recorded(env) => env.inner(),
        }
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
        let seed = seed.map_or_else(crate::flags::short_seed, Ok)?;
        self.start(|env| env.reset(Some(seed)))
    }

    pub(crate) fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.start(|env| env.restore(snapshot))?;
        snapshot.steps().for_each(|step| self.tally.add(step.duration, step.reward, step.done, step.truncated));
        Ok(())
    }

    fn start(&mut self, how: impl FnOnce(&mut dyn Environment) -> muniverse::Result<()>) -> Result<()> {
        // A recording that could not be written has said so, and need not stop the next.
        let _ = self.finish_recording();
        (self.tally, self.frame) = (Tally::default(), None);
        how(self.wrapped())?;
        self.frame().map(drop)
    }

    /// Returns the reward.
    pub(crate) fn step(&mut self, duration: Duration, events: &[Event]) -> Result<f64> {
        anyhow::ensure!(!self.tally.done, muniverse::Error::EpisodeOver);
        self.frame = None;
        let (step, frame) = self.wrapped().step_and_observe(duration, events)?;
        self.frame = Some(frame);
        self.tally.add(duration, step.reward, step.done, step.truncated);
        if step.done {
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

    /// An episode that was only looked at leaves nothing behind.
    fn finish_recording(&mut self) -> Result<()> {
        let Opened::Recorded(env) = &mut self.opened else { return Ok(()) };
        match env.finish()? {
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

impl Drop for Sitting {
    fn drop(&mut self) {
        if let Err(error) = self.finish_recording() {
            eprintln!("a recording was left unfinished: {error:#}");
        }
    }
}
