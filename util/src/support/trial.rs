//! A seed and a run of input, to be played several times and compared.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use anyhow::Result;
use muniverse::{Env, EnvSpec, Event, Obs, RecordedStep, Step};
use muniverse_agents::{Agent, Random, View};

/// The first frame, then each step with its frame.
pub(crate) type Sample = Vec<(Option<Step>, Obs)>;

pub(crate) fn is_blank(frame: &Obs) -> bool {
    frame.rgb().chunks(3).all(|pixel| pixel == &frame.rgb()[..3])
}

#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) seed: u64,
    pub(crate) steps: Vec<(Duration, Vec<Event>)>,
}

impl Trial {
    pub(crate) fn random(spec: &EnvSpec, seed: u64, steps: usize) -> Self {
        let mut agent = Random::new(spec, seed);
        Self { seed, steps: (0..steps).map(|_| (spec.step_duration(), agent.act(&View::default()))).collect() }
    }

    pub(crate) fn recorded(seed: u64, steps: impl IntoIterator<Item = RecordedStep>) -> Self {
        Self { seed, steps: steps.into_iter().map(|step| (step.duration, step.events)).collect() }
    }

    pub(crate) fn cut(mut self, steps: usize) -> Self {
        self.steps.truncate(steps);
        self
    }

    /// The same time, with no input.
    pub(crate) fn idle(&self) -> Self {
        Self { steps: self.steps.iter().map(|(duration, _)| (*duration, Vec::new())).collect(), ..*self }
    }

    /// The same input, with the next seed.
    pub(crate) fn reseeded(&self) -> Self {
        Self { seed: self.seed.wrapping_add(1), steps: self.steps.clone() }
    }

    /// What the trial shows, unless the same happens with no input.
    pub(crate) fn effect(&self, env: &mut Env) -> Result<Option<Sample>> {
        let played = self.play(env)?;
        Ok((played != self.idle().play(env)?).then_some(played))
    }

    /// After how many steps the input first shows. It keeps no frames, so the trial may be long.
    pub(crate) fn steps_to_effect(&self, env: &mut Env) -> Result<Option<usize>> {
        let hasher = RandomState::new();
        let [played, idle] = [self, &self.idle()].map(|trial| {
            let mut seen = Vec::new();
            trial.run(env, |env, step| {
                seen.push((step, hasher.hash_one(env.observe()?.pixels())));
                Ok(())
            })?;
            anyhow::Ok(seen)
        });
        Ok(played?.iter().zip(&idle?).position(|(played, idle)| played != idle))
    }

    pub(crate) fn play(&self, env: &mut Env) -> Result<Sample> {
        self.play_and(env, |_, _| Ok(()))
    }

    /// `after_each` is given the number of steps so far.
    pub(crate) fn play_and(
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

    /// Plays to the game's end without looking, and calls `after_each` with the reset and each step.
    pub(crate) fn run(
        &self,
        env: &mut Env,
        mut after_each: impl FnMut(&mut Env, Option<Step>) -> Result<()>,
    ) -> Result<()> {
        env.reset(Some(self.seed))?;
        after_each(env, None)?;
        for (duration, events) in &self.steps {
            let step = env.step(*duration, events)?;
            after_each(env, Some(step))?;
            if step.done {
                break;
            }
        }
        Ok(())
    }
}
