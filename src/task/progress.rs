//! An episode so far.

use std::time::Duration;

use super::intent::Intent;
use crate::model::{Event, Held, Step};

/// Running totals, and what the next action's events depend on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The episode's seed.
    pub seed: u64,
    /// How many steps it has had.
    pub steps: u64,
    /// How much game time has passed.
    pub time: Duration,
    /// The sum of its rewards.
    pub score: f64,
    /// Whether the game was won or lost.
    pub terminated: bool,
    /// Whether a limit was reached. The last step may do both.
    pub truncated: bool,
    /// What its events have left held.
    pub held: Held,
    /// What the latest action asked for, which a sticky one repeats.
    pub intent: Intent,
}

impl Progress {
    /// Before the first step.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Whether the episode ended, for any reason.
    pub fn is_done(&self) -> bool {
        self.terminated || self.truncated
    }

    /// Adds a step that has been played. Only the game ends the episode here; [`Task::count`](super::Task::count)
    /// also applies a step limit.
    pub fn add(&mut self, duration: Duration, events: &[Event], step: Step) {
        (self.steps, self.time, self.score) = (self.steps + 1, self.time + duration, self.score + step.reward);
        (self.terminated, self.truncated) = (step.is_terminal(), step.truncated);
        events.iter().for_each(|event| self.held.apply(event));
    }
}
