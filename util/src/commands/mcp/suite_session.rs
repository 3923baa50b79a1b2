//! A model's way through a suite: each game and seed once, in order, with no way back.

use std::fs;

use anyhow::{Context, Result, ensure};
use muniverse::{Recording, Setup};
use muniverse_agents::benchmark::Results;
use rmcp::model::ContentBlock;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::args::Sent;
use super::reply::{Reply, report};
use super::step::Step;
use crate::support::flags::{EnvFlags, RecordFlags};
use crate::support::play_session::PlaySession;

const NO_EPISODE: &str = "no episode is under way; call `reset` for the next";

/// Starts the test's next episode, and returns its first frame with the game's instructions. After the last episode,
/// it returns the results.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NextEpisode {
    /// True to leave an episode that is not over. It then runs to its end with no further input, and its score counts.
    #[serde(default)]
    give_up: bool,
}

/// Lists the test's games, with the scores so far.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Scores {}

pub(super) struct SuiteSession {
    env: EnvFlags,
    sent: Sent,
    playing: Option<PlaySession>,
    results: Results,
}

impl SuiteSession {
    pub(super) fn new(env: EnvFlags, results: Results, sent: Sent) -> Self {
        Self { env, sent, playing: None, results }
    }

    pub(super) fn scores(&mut self, _: Scores) -> Reply {
        Ok(vec![ContentBlock::text(self.results.report().to_string())])
    }

    pub(super) fn next_episode(&mut self, NextEpisode { give_up }: NextEpisode) -> Reply {
        if self.playing.as_ref().is_some_and(|session| !session.progress.is_done()) {
            ensure!(give_up, "this episode is not over; play on with `step`, or set `give_up` to let it run out");
            self.play(std::iter::repeat(Vec::new()), &|| false)?;
        }
        let next = self.results.remaining().into_iter().next().map(|(spec, seeds)| (spec.clone(), seeds[0]));
        let Some((spec, seed)) = next else {
            self.playing = None;
            self.results.discard_unfinished()?;
            let reply = json!({ "finished": true, "results": self.results.report().to_string() });
            return Ok(vec![ContentBlock::text(reply.to_string())]);
        };
        let mut session = match self.playing.take().filter(|session| session.spec().name == spec.name) {
            Some(session) => session,
            None => {
                let record = RecordFlags { record: Some(self.results.record_folder()), inputs_only: true };
                PlaySession::new(self.env.open(&spec.name)?, &record)
            }
        };
        // An episode that a fault or a restart of the server has cut short goes on, so that neither is a second try.
        let is_this = |setup: &Setup| setup.game.name == spec.name && setup.seed == seed;
        let mut earlier = self.results.unfinished();
        earlier.retain(|recording| recording.setup().is_some_and(is_this));
        session.task.max_steps = Some(self.results.suite().step_limit(&spec));
        session.reset(Some(seed))?;
        self.playing = Some(session);
        let steps = earlier.iter().map(Recording::steps).max_by_key(|steps| steps.len()).unwrap_or_default();
        self.play(steps.iter().map(|step| step.events.clone()), &|| false)?;
        earlier.iter().try_for_each(|recording| fs::remove_dir_all(recording.path()))?;
        self.observe()
    }

    pub(super) fn step(&mut self, request: Step, is_cancelled: &dyn Fn() -> bool) -> Reply {
        let session = self.playing.as_ref().filter(|session| !session.progress.is_done()).context(NO_EPISODE)?;
        let reward = self.play(request.steps(session)?.into_iter().map(|(_, events)| events), is_cancelled)?;
        report(self.playing.as_mut().context(NO_EPISODE)?, reward, self.sent)
    }

    pub(super) fn observe(&mut self) -> Reply {
        report(self.playing.as_mut().context(NO_EPISODE)?, 0.0, self.sent)
    }

    /// Plays whole steps, as any other player of a suite does, and returns their reward. A fault closes the game.
    fn play(
        &mut self,
        steps: impl Iterator<Item = Vec<muniverse::Event>>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<f64> {
        let (mut session, mut reward) = (self.playing.take().context(NO_EPISODE)?, 0.0);
        for events in steps {
            reward += session
                .step(session.task.step_duration, &events)
                .context("the game failed; `reset` goes on from here")?;
            if session.progress.is_done() || is_cancelled() {
                break;
            }
        }
        if self.playing.insert(session).progress.is_done() {
            self.results.collect()?;
        }
        Ok(reward)
    }
}
