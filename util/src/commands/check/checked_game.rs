//! A game that is being checked, and the input that the checks play.

use anyhow::Result;
use muniverse::{Env, EnvSpec, Options, stored_proof};

use crate::support::inspector::with_inspector;
use crate::support::trial::Trial;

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

    pub(super) fn trial(&mut self) -> Result<Trial> {
        if self.trial.is_none() {
            self.trial = Some(choose_trial(&mut self.env)?);
        }
        Ok(self.trial.clone().expect("it has just been set"))
    }
}

/// Random play. Its clicks can miss the few places that answer, so next comes the proof's start, and then longer play.
fn choose_trial(env: &mut Env) -> Result<Trial> {
    let random = Trial::random(env.spec(), 0, STEPS);
    if random.effect(env)?.is_some() {
        return Ok(random);
    }
    if let Some(proof) = stored_proof(env.spec()).ok().flatten() {
        return Ok(Trial::recorded(proof.seed(), proof.steps().take(STEPS)));
    }
    for seed in 0..LONGER_SEEDS {
        let longer = Trial::random(env.spec(), seed, LONGER_STEPS);
        if let Some(steps) = longer.steps_to_effect(env)? {
            return Ok(longer.cut(steps));
        }
    }
    Ok(random)
}
