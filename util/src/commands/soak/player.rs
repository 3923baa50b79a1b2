//! What a soak plays: one environment, or many slots.

use muniverse::{Autoreset, BrowserInfo, Env, Error, Result, VecEnv, VecOptions};
use muniverse_agents::{Agent, Random, View};
use xxhash_rust::xxh3::Xxh3;

use crate::support::flags::EnvFlags;

const BUSY_STEPS: u64 = 100;

pub(super) enum Player {
    Lone(Box<Env>),
    Slots(Box<VecEnv>),
}

impl Player {
    pub(super) fn open(game: &str, slots: Option<usize>, flags: &EnvFlags) -> Result<Self> {
        let Some(count) = slots else { return Ok(Self::Lone(flags.open(game)?.into())) };
        let options = VecOptions {
            env: flags.options(),
            browsers: Some(1),
            autoreset: Autoreset::SameStep,
            ..VecOptions::default()
        };
        Ok(Self::Slots(VecEnv::with_options(flags.catalogue.find(game)?, count, options)?.into()))
    }

    pub(super) fn browser(&self) -> Result<BrowserInfo> {
        match self {
            Self::Lone(env) => env.browser(),
            Self::Slots(envs) => envs.browser(0),
        }
    }

    pub(super) fn reset(&mut self, seed: u64) -> Result<()> {
        match self {
            Self::Lone(env) => env.reset(Some(seed)),
            Self::Slots(envs) => envs.reset(Some(seed)).map(drop),
        }
    }

    /// Plays a freshly reset game, and returns a hash of its rewards and frames.
    pub(super) fn play(&mut self, seed: u64, length: u64, steps: &mut u64) -> Result<u128> {
        let spec = match self {
            Self::Lone(env) => env.spec().clone(),
            Self::Slots(envs) => envs.spec().clone(),
        };
        let (mut agent, mut digest) = (Random::new(&spec, seed), Xxh3::new());
        for _ in 0..length {
            let events = agent.act(&View::default());
            match self {
                Self::Lone(env) => {
                    let (step, obs) = env.step_and_observe(spec.step_duration(), &events)?;
                    *steps += 1;
                    digest.update(&step.reward.to_le_bytes());
                    digest.update(obs.pixels());
                    if step.done {
                        break;
                    }
                }
                Self::Slots(envs) => {
                    let batch = envs.step(spec.step_duration(), &vec![events; envs.num_envs()])?;
                    *steps += batch.outcomes.len() as u64;
                    batch.outcomes.iter().for_each(|outcome| digest.update(&outcome.reward.to_le_bytes()));
                    digest.update(&batch.pixels);
                }
            }
        }
        Ok(digest.digest128())
    }

    /// Makes some calls that need the page, even if its episode is over.
    pub(super) fn keep_busy(&mut self, seed: u64, steps: &mut u64) -> Result<()> {
        match (self.play(seed, BUSY_STEPS, steps), self) {
            (Err(Error::EpisodeOver), Self::Lone(env)) => env.state().map(drop),
            (outcome, _) => outcome.map(drop),
        }
    }
}
