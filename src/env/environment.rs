//! What wrappers wrap.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::env::Env;
use crate::model::{EnvSpec, Error, Event, Obs, Result, Setup, Snapshot, Step};

/// An [`Env`], or any stack of wrappers around one. Each method is as `Env`'s of the same name.
#[allow(missing_docs)]
pub trait Environment: Send {
    /// The environment under all the wrappers.
    fn base(&self) -> &Env;
    fn setup(&self) -> Result<Setup>;
    fn reset(&mut self, seed: Option<u64>) -> Result<()>;
    fn restore(&mut self, snapshot: &Snapshot) -> Result<()>;
    fn step(&mut self, duration: Duration, events: &[Event]) -> Result<Step>;
    fn observe(&mut self) -> Result<Obs>;
    fn state(&mut self) -> Result<Value>;
    fn close(&mut self) -> Result<()>;

    fn step_and_observe(&mut self, duration: Duration, events: &[Event]) -> Result<(Step, Obs)> {
        Ok((self.step(duration, events)?, self.observe()?))
    }

    fn spec(&self) -> &EnvSpec {
        self.base().spec()
    }

    fn log(&self) -> Vec<String> {
        self.base().log()
    }

    fn save(&self) -> Result<Snapshot> {
        self.base().save()
    }

    /// A wrapper passes this on.
    fn view(&mut self) -> Result<Value> {
        Err(Error::Invalid("a wrapper around this environment does not pass `view` on".into()))
    }

    /// A wrapper passes this on.
    fn picture(&mut self, _size: (u32, u32)) -> Result<Obs> {
        Err(Error::Invalid("a wrapper around this environment does not pass `picture` on".into()))
    }

    /// The folder in which the current episode is being recorded, if it is.
    fn recording_path(&self) -> Option<&Path> {
        None
    }
}

/// Implements the trait's calls by passing each to `$target`'s of the same name.
macro_rules! pass_calls_to {
    ($target:ty) => {
        fn setup(&self) -> Result<Setup> {
            <$target>::setup(self)
        }

        fn reset(&mut self, seed: Option<u64>) -> Result<()> {
            <$target>::reset(self, seed)
        }

        fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
            <$target>::restore(self, snapshot)
        }

        fn step(&mut self, duration: Duration, events: &[Event]) -> Result<Step> {
            <$target>::step(self, duration, events)
        }

        fn step_and_observe(&mut self, duration: Duration, events: &[Event]) -> Result<(Step, Obs)> {
            <$target>::step_and_observe(self, duration, events)
        }

        fn observe(&mut self) -> Result<Obs> {
            <$target>::observe(self)
        }

        fn state(&mut self) -> Result<Value> {
            <$target>::state(self)
        }

        fn view(&mut self) -> Result<Value> {
            <$target>::view(self)
        }

        fn picture(&mut self, size: (u32, u32)) -> Result<Obs> {
            <$target>::picture(self, size)
        }

        fn close(&mut self) -> Result<()> {
            <$target>::close(self)
        }
    };
}

impl Environment for Env {
    fn base(&self) -> &Env {
        self
    }

    pass_calls_to!(Env);
}

impl<E: Environment + ?Sized> Environment for Box<E> {
    fn base(&self) -> &Env {
        E::base(self)
    }

    fn save(&self) -> Result<Snapshot> {
        E::save(self)
    }

    fn log(&self) -> Vec<String> {
        E::log(self)
    }

    fn recording_path(&self) -> Option<&Path> {
        E::recording_path(self)
    }

    pass_calls_to!(E);
}
