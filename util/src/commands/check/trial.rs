//! A short run of input that several checks play, and compare.

use std::time::Duration;

use anyhow::Result;
use muniverse::{Env, EnvSpec, Event, Obs, Options, Snapshot, Step};
use muniverse_agents::{Agent, Random, View};

const STEPS: usize = 40;

/// The first frame, then each step with its frame.
pub(super) type Sample = Vec<(Option<Step>, Obs)>;

/// A game being checked, with the trial that the checks play.
pub(super) struct CheckedGame {
    pub(super) env: Env,
    pub(super) options: Options,
    pub(super) trial: Trial,
    /// What is worth knowing, but fails no check.
    pub(super) warnings: Vec<String>,
}

pub(super) struct Trial {
    seed: u64,
    steps: Vec<(Duration, Vec<Event>)>,
}

impl Trial {
    pub(super) fn random(spec: &EnvSpec) -> Self {
        let mut agent = Random::new(spec, 0);
        Self { seed: 0, steps: (0..STEPS).map(|_| (spec.step_duration(), agent.act(&View::default()))).collect() }
    }

    pub(super) fn start_of(proof: &Snapshot) -> Self {
        Self { seed: proof.seed(), steps: proof.steps().take(STEPS).map(|step| (step.duration, step.events)).collect() }
    }

    /// What the trial shows, unless the same happens with no input.
    pub(super) fn effect(&self, env: &mut Env) -> Result<Option<Sample>> {
        let idle = Self { steps: self.steps.iter().map(|(duration, _)| (*duration, Vec::new())).collect(), ..*self };
        let played = self.play(env)?;
        Ok((played != idle.play(env)?).then_some(played))
    }

    /// The same input, with the next seed.
    pub(super) fn reseeded(&self) -> Self {
        Self { seed: self.seed.wrapping_add(1), steps: self.steps.clone() }
    }

    pub(super) fn play(&self, env: &mut Env) -> Result<Sample> {
        self.play_and(env, |_, _| Ok(()))
    }

    /// `after_each` is given the number of steps so far.
    pub(super) fn play_and(
        &self,
        env: &mut Env,
        mut after_each: impl FnMut(&mut Env, usize) -> Result<()>,
    ) -> Result<Sample> {
        env.reset(Some(self.seed))?;
        let mut seen: Sample = vec![(None, env.observe()?)];
        after_each(env, 0)?;
        for (number, (duration, events)) in (1..).zip(&self.steps) {
            let (step, frame) = env.step_and_observe(*duration, events)?;
            seen.push((Some(step), frame));
            after_each(env, number)?;
            if step.done {
                break;
            }
        }
        Ok(seen)
    }
}
