//! A step's outcome, and the form in which recordings and snapshots keep a step.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::{Error, Result};
use super::event::Event;
use super::limits::MAX_STEP;

/// The outcome of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The change in the game's score.
    pub reward: f64,
    /// Whether the episode ended, for any reason.
    pub done: bool,
    /// Whether a limit of the game's ended it, and not a win or a loss.
    pub truncated: bool,
}

impl Step {
    /// Whether a win or a loss ended the episode.
    pub(crate) fn is_terminal(self) -> bool {
        self.done && !self.truncated
    }
}

/// One step's inputs and outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RecordedStep {
    /// How far the game advanced.
    #[serde(rename = "ns", serialize_with = "write_nanos", deserialize_with = "read_nanos")]
    pub duration: Duration,
    /// What was sent first.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "super::notation")]
    pub events: Vec<Event>,
    /// The change in the game's score.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reward: f64,
    /// Whether the episode ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub done: bool,
    /// Whether a limit of the game's ended it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub truncated: bool,
}

impl RecordedStep {
    /// A step that no limit truncated.
    pub fn new(duration: Duration, events: &[Event], reward: f64, done: bool) -> Self {
        Self { duration, events: events.to_vec(), reward, done, truncated: false }
    }

    pub(crate) fn of(duration: Duration, events: Vec<Event>, Step { reward, done, truncated }: Step) -> Self {
        Self { duration, events, reward, done, truncated }
    }

    /// What the step gave.
    pub fn outcome(&self) -> Step {
        Step { reward: self.reward, done: self.done, truncated: self.truncated }
    }

    /// Fails with [`Error::Diverged`] unless the game has just done the same, in the step with this number.
    pub fn expect(&self, number: usize, outcome: Step) -> Result<()> {
        let ending = |done, truncated| match (done, truncated) {
            (false, _) => "goes on",
            (true, false) => "ends",
            (true, true) => "reaches its limit",
        };
        let (was, is) = (ending(self.done, self.truncated), ending(outcome.done, outcome.truncated));
        let problem = if outcome.reward != self.reward {
            format!("the reward is {}, but {} was recorded", outcome.reward, self.reward)
        } else if is != was {
            format!("the game {is}, but in the record it {was}")
        } else {
            return Ok(());
        };
        Err(Error::Diverged { step: number, problem })
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn write_nanos<S: Serializer>(duration: &Duration, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_u64(duration.as_nanos() as u64)
}

fn read_nanos<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    step_length(u64::deserialize(from)?).map_err(serde::de::Error::custom)
}

pub(crate) fn step_length(nanos: u64) -> Result<Duration> {
    let too_long = || Error::Invalid(format!("a step of {nanos} ns is over the limit of {MAX_STEP:?}"));
    Some(Duration::from_nanos(nanos)).filter(|length| *length <= MAX_STEP).ok_or_else(too_long)
}
