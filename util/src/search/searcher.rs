//! A game that is open with probes in its scripts, and the search in its page.

use std::time::Duration;

use anyhow::Result;
use muniverse::{Env, EnvSpec, Obs, Options};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::history::History;
use super::place::{Kind, Place};
use super::probes::Probes;
use super::scripts::SEARCH_SCRIPT;
use crate::support::inspector::{served_texts, stop_drawing, with_inspector};
use crate::support::progress::Progress;
use crate::support::trial::Trial;

/// One pass over a large memory takes longer than any step.
const MIN_TIMEOUT: Duration = Duration::from_secs(300);
const LOADING_STEPS: usize = 30;

pub(crate) struct Searcher {
    pub(crate) env: Env,
    pub(crate) probes: Probes,
    /// The last frame of the trial that it was opened with, in the game as it is.
    pub(crate) last_frame: Obs,
    options: Options,
}

/// Random play in which a game loads most of its scripts, to open it with when there is no recording.
pub(crate) fn loading_trial(spec: &EnvSpec) -> Trial {
    Trial::random(spec, 0, LOADING_STEPS)
}

/// Asks one of the questions in `page/main.js`.
pub(crate) fn ask_search<T: DeserializeOwned>(env: &mut Env, question: &str, argument: Value) -> Result<T> {
    Ok(serde_json::from_value(env.evaluate(&format!("muniverseSearch.{question}({argument})"))?)?)
}

impl Searcher {
    /// Plays `trial`, to learn which scripts the game loads and to see that probes in them change nothing.
    pub(crate) fn open(spec: &EnvSpec, options: &Options, trial: &Trial, progress: &Progress) -> Result<Self> {
        progress.say("putting probes into the game's scripts");
        let options = Options {
            tool_script: &SEARCH_SCRIPT,
            timeout: options.timeout.max(MIN_TIMEOUT),
            ..with_inspector(options.clone())
        };
        let mut plain = Env::with_options(spec.clone(), options.clone())?;
        let last_frame = final_frame(&mut plain, trial)?;
        let (mut probes, mut probed) = (Probes::default(), spec.clone());
        probed.patches.extend(served_texts(&plain).into_iter().filter_map(|(path, text)| probes.add(&path, text)));
        let mut env = Env::with_options(probed, options.clone())?;
        if final_frame(&mut env, trial).is_ok_and(|frame| frame == last_frame) {
            return Ok(Self { env, probes, last_frame, options });
        }
        progress
            .warn("the game plays differently with probes in its scripts, so closures and modules are not searched");
        Ok(Self { env: plain, probes: Probes::default(), last_frame, options })
    }

    /// With the same probes.
    pub(crate) fn another_env(&self) -> Result<Env> {
        Ok(Env::with_options(self.env.spec().clone(), self.options.clone())?)
    }

    pub(super) fn ask<T: DeserializeOwned>(&mut self, question: &str, argument: Value) -> Result<T> {
        ask_search(&mut self.env, question, argument)
    }

    /// Plays a trial past any end. `after` is given 0 and then each step's number, and returns whether to go on.
    pub(super) fn play(&mut self, trial: &Trial, after: impl FnMut(&mut Env, usize) -> Result<bool>) -> Result<()> {
        play_on(&mut self.env, trial, after)
    }

    /// What each place holds through a trial. Only `limit` changes of each are kept.
    pub(super) fn histories(
        &mut self,
        trial: &Trial,
        places: &[Place],
        limit: usize,
        stops_at_end: bool,
    ) -> Result<Vec<History>> {
        let expressions: Vec<_> = places.iter().map(|place| &place.expression).collect();
        self.play(trial, |env, step| {
            if step == 0 {
                if places.iter().all(|place| place.kind != Kind::Picture) {
                    stop_drawing(env)?;
                }
                ask_search::<()>(env, "watch", json!({ "expressions": expressions, "limit": limit }))?;
            }
            Ok(!(ask_search::<bool>(env, "sample", json!(step))? && stops_at_end))
        })?;
        let histories: Vec<History> = self.ask("histories", Value::Null)?;
        anyhow::ensure!(histories.len() == places.len(), "the game has disturbed the search");
        Ok(histories)
    }
}

fn play_on(env: &mut Env, trial: &Trial, mut after: impl FnMut(&mut Env, usize) -> Result<bool>) -> Result<()> {
    env.reset(Some(trial.seed))?;
    ask_search::<()>(env, "ignoreAdapter", Value::Null)?;
    for (number, (duration, events)) in trial.steps.iter().enumerate() {
        if !after(env, number)? {
            return Ok(());
        }
        env.step(*duration, events)?;
    }
    after(env, trial.steps.len()).map(drop)
}

fn final_frame(env: &mut Env, trial: &Trial) -> Result<Obs> {
    play_on(env, trial, |_, _| Ok(true))?;
    Ok(env.observe()?)
}
