//! Playing a game's seeds in many slots, with one of our own agents.

use muniverse::task::{Action, Progress, Scheme, Task};
use muniverse::{Autoreset, EnvSpec, Error, Event, Outcome, Result, VecEnv, VecOptions};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::report::Episode;
use super::suite::Suite;
use crate::agent::{Agent, View};
use crate::baseline::baseline;

/// Who plays. An episode's seed also seeds its player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Player {
    /// Each of the suite's actions with the same chance.
    Random,
    /// Always this action: its number, or a number for each of its parts.
    Constant(Vec<usize>),
    /// No input.
    Noop,
    /// The game's own [`baseline`].
    Baseline,
}

/// An episode under way.
struct Playing {
    progress: Progress,
    rng: ChaCha8Rng,
    baseline: Option<Box<dyn Agent>>,
}

/// Plays `spec` once on each seed, by the suite's rules and in up to `slots` slots. `on_episodes` hears of episodes
/// once their recordings, if `options` asks for any, are finished.
pub fn play_game(
    suite: &Suite,
    spec: &EnvSpec,
    player: &Player,
    seeds: &[u64],
    slots: usize,
    options: VecOptions,
    mut on_episodes: impl FnMut(&[Episode]) -> Result<()>,
) -> Result<()> {
    let (task, mut spec) = (suite.task(spec)?, spec.clone());
    spec.max_steps = task.max_steps;
    let begin = |seed| -> Result<Playing> {
        let baseline = (*player == Player::Baseline).then(|| baseline(&spec, None, seed)).transpose()?;
        Ok(Playing { progress: Progress::new(seed), rng: ChaCha8Rng::seed_from_u64(seed), baseline })
    };
    let options =
        VecOptions { autoreset: Autoreset::Disabled, pixels: false, view: *player == Player::Baseline, ..options };
    let mut envs = VecEnv::with_options(spec.clone(), slots.min(seeds.len()), options)?;
    let mut playing: Vec<Option<Playing>> = (0..envs.num_envs()).map(|_| None).collect();
    let (mut seeds, mut outcomes, mut ended) = (seeds.iter().copied(), Vec::<Outcome>::new(), Vec::new());
    loop {
        let idle = (0..playing.len()).filter(|&slot| playing[slot].is_none());
        let starts: Vec<_> = idle.zip(seeds.by_ref().map(Some)).collect();
        if !starts.is_empty() {
            for &(slot, seed) in &starts {
                playing[slot] = seed.map(begin).transpose()?;
            }
            outcomes = envs.reset_slots(&starts)?.outcomes;
            on_episodes(&std::mem::take(&mut ended))?;
        }
        let mut steps = Vec::new();
        for outcome in &outcomes {
            if let Some(episode) = &mut playing[outcome.slot] {
                steps.push((outcome.slot, episode.act(&task, player, outcome)?));
            }
        }
        if steps.is_empty() {
            return envs.close().and_then(|()| on_episodes(&ended));
        }
        envs.send(task.step_duration, steps)?;
        outcomes = envs.recv_all()?.outcomes;
        for outcome in &outcomes {
            let Progress { seed, score, steps, .. } =
                &mut playing[outcome.slot].as_mut().expect("it has just stepped").progress;
            (*score, *steps) = (*score + outcome.reward, *steps + 1);
            if outcome.done() {
                ended.push(Episode { seed: *seed, score: *score, steps: *steps });
                playing[outcome.slot] = None;
            }
        }
    }
}

impl Playing {
    fn act(&mut self, task: &Task, player: &Player, outcome: &Outcome) -> Result<Vec<Event>> {
        let parts = match (player, &mut self.baseline, &outcome.moment.state) {
            (Player::Random, ..) => task.actions.sizes().iter().map(|&size| self.rng.random_range(0..size)).collect(),
            (Player::Constant(action), ..) => action.clone(),
            (_, Some(agent), Some(view)) => return Ok(agent.act(&View::of_state(view))),
            _ => return Ok(Vec::new()),
        };
        match (task.actions.scheme(), &parts[..]) {
            (Scheme::Box, _) => Err(Error::Invalid("our own agents cannot play with actions = \"box\"".into())),
            (Scheme::Discrete | Scheme::Joystick, &[index]) => task.act(&mut self.progress, Action::Index(index)),
            _ => task.act(&mut self.progress, Action::Parts(&parts)),
        }
    }
}
