//! A game that is being checked, and the input that the checks play.

use anyhow::Result;
use muniverse::{Env, EnvSpec, Options, stored_proof};

use crate::support::inspector::with_inspector;
use crate::support::trial::{Sample, Trial};

const STEPS: usize = 40;
const LONGER_STEPS: usize = 300;
const LONGER_SEEDS: u64 = 2;

pub(super) struct CheckedGame {
    pub(super) env: Env,
    pub(super) options: Options,
    /// What is worth knowing, but fails no check.
    pub(super) warnings: Vec<String>,
    /// Errors and missing files belong to `start`, whichever check meets them.
    pub(super) minds_trouble: bool,
    trial: Option<Trial>,
}

impl CheckedGame {
    pub(super) fn open(spec: EnvSpec, options: Options, minds_trouble: bool) -> Result<Self> {
        let options = with_inspector(options);
        Ok(Self {
            env: Env::with_options(spec, options.clone())?,
            options,
            warnings: Vec::new(),
            minds_trouble,
            trial: None,
        })
    }

    /// The options without the inspector, which keeps a page from restarting.
    pub(super) fn plain_options(&self) -> Options {
        Options { tool_script: "", isolate: false, ..self.options.clone() }
    }

    /// Random play; or the start of the proof, since random clicks can miss the few places that answer.
    pub(super) fn trial(&mut self) -> Result<Trial> {
        if self.trial.is_none() {
            let random = Trial::random(self.env.spec(), 0, STEPS);
            self.trial = Some(match stored_proof(self.env.spec()).ok().flatten() {
                Some(proof) if random.effect(&mut self.env)?.is_none() => {
                    Trial::recorded(proof.seed(), proof.steps().take(STEPS))
                }
                _ => random,
            });
        }
        Ok(self.trial.clone().expect("it has just been set"))
    }

    /// What the trial shows, unless its input changes nothing. Longer random play then takes its place, if that does.
    pub(super) fn effect(&mut self) -> Result<Option<Sample>> {
        if let Some(played) = self.trial()?.effect(&mut self.env)? {
            return Ok(Some(played));
        }
        for seed in 0..LONGER_SEEDS {
            let longer = Trial::random(self.env.spec(), seed, LONGER_STEPS);
            if let Some(steps) = longer.steps_to_effect(&mut self.env)? {
                return self.trial.insert(longer.cut(steps)).effect(&mut self.env);
            }
        }
        Ok(None)
    }
}
