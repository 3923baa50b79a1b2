//! The rules that every caller plays by.

use std::time::Duration;

use rand_mt::Mt;

use super::actions::{Action, ActionSpace, Scheme};
use super::intent::Intent;
use super::progress::Progress;
use super::seeds::Seeds;
use crate::model::{EnvSpec, Event, Result, Step};

/// Turns actions into events, and says when an episode ends and which seed follows. Change the fields that you need.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Task {
    /// What each action means.
    pub actions: ActionSpace,
    /// The game time of one step.
    pub step_duration: Duration,
    /// Whether a key that stays held is released and pressed again at each step.
    pub tap_keys: bool,
    /// The chance that a step repeats the action before it. It follows from the episode's seed.
    pub sticky_actions: f64,
    /// The step at which an episode is truncated.
    pub max_steps: Option<u64>,
    /// How episodes' seeds follow one another.
    pub seeds: Seeds,
}

/// Whether and how a step ended its episode. A win or a loss at the step limit is both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The game was won or lost.
    pub terminated: bool,
    /// The task's limit, or the game's own, was reached.
    pub truncated: bool,
}

impl Task {
    /// The game as its manifest describes it, with no sticky actions.
    pub fn new(spec: &EnvSpec) -> Self {
        Self {
            actions: ActionSpace::unchecked(spec, Scheme::default_for(spec), None),
            step_duration: spec.step_duration(),
            tap_keys: spec.tap_keys,
            sticky_actions: 0.0,
            max_steps: spec.max_steps,
            seeds: Seeds::default(),
        }
    }

    /// The events of the next step. An action that is not in the space changes nothing.
    pub fn act(&self, progress: &mut Progress, action: Action) -> Result<Vec<Event>> {
        Ok(self.hold(progress, self.actions.decode(action)?))
    }

    /// As [`act`](Self::act), for a caller who says directly what to hold.
    pub fn hold(&self, progress: &mut Progress, wanted: Intent) -> Vec<Event> {
        let sticks = self.sticky_actions > 0.0 && chance(progress.seed, progress.steps) < self.sticky_actions;
        let wanted = if sticks { progress.intent.clone() } else { self.actions.slid(wanted, progress.intent.point) };
        let events = wanted.events_after(&progress.intent, self.tap_keys);
        progress.intent = wanted;
        events
    }

    /// Adds a step that has been played to `progress`, and ends the episode at the step limit.
    pub fn count(&self, progress: &mut Progress, duration: Duration, events: &[Event], step: Step) {
        progress.add(duration, events, step);
        progress.truncated = self.ending(progress.steps, step).truncated;
    }

    /// How an episode stands after `step`, which brought it to `steps` steps.
    pub fn ending(&self, steps: u64, step: Step) -> Ending {
        let is_at_limit = self.max_steps.is_some_and(|limit| steps >= limit);
        Ending { terminated: step.is_terminal(), truncated: step.truncated || is_at_limit }
    }
}

/// From 0 to 1. Released episodes depend on this being Python's `random.Random(steps << 64 | seed).random()`.
fn chance(seed: u64, steps: u64) -> f64 {
    let key = u128::from(steps) << 64 | u128::from(seed);
    let words = (u128::BITS - key.leading_zeros()).div_ceil(32).max(1);
    let mut generator = Mt::new_with_key((0..words).map(|word| (key >> (32 * word)) as u32));
    let (high, low) = (generator.next_u32() >> 5, generator.next_u32() >> 6);
    (u64::from(high) << 26 | u64::from(low)) as f64 / (1_u64 << 53) as f64
}

#[cfg(test)]
mod tests {
    use super::chance;

    #[test]
    fn chances_are_those_that_python_draws() {
        for (seed, steps, expected) in [
            (0, 0, 0.8444218515250481),
            (7, 0, 0.32383276483316237),
            (1099511627776, 0, 0.1036394562812375),
            (0, 1, 0.9776462743838505),
            (18446744073709551615, 9000, 0.35791502449888657),
            (3, 8589934592, 0.7867012479582515),
        ] {
            assert_eq!(chance(seed, steps), expected, "{seed}, {steps}");
        }
    }
}
