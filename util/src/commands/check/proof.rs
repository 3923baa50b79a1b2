//! A game's proof: a stored episode that earns a reward and reaches the end.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use muniverse::{Env, EnvSpec, Files, Fonts, Options, RecordedStep, Recording, Snapshot};
use muniverse_agents::{Agent, Random, View};

use super::checked_game::CheckedGame;
use super::start::{assert_is_known, assert_no_trouble};
use crate::support::trial::Trial;

const MAX_STEPS: usize = 9000;
/// How long random play looks: so many seeds, within so many steps in all.
const SEEDS: u64 = 50;
const SEARCH_STEPS: usize = 30_000;

fn step_limit(spec: &EnvSpec) -> usize {
    spec.max_steps.map_or(MAX_STEPS, |limit| MAX_STEPS.min(limit as usize))
}

pub(super) fn scores_and_ends(CheckedGame { env, options, minds_trouble, .. }: &mut CheckedGame) -> Result<()> {
    let name = env.spec().name.clone();
    let proof = muniverse::stored_proof(env.spec())?.with_context(|| {
        format!("there is no {}; `muniverse check {name} --prove --games-dir DIR` makes it", env.spec().proof_path())
    })?;
    let steps: Vec<_> = proof.steps().collect();
    let advice = "if the game is not yet released, make a new proof with `--prove`; a released one needs a new version";
    // A proof has the fonts that it was made with. Built-in games must pass with the usual ones, wherever they run.
    let is_built_in = matches!(env.spec().files, Files::BuiltIn(_));
    let fonts = options.fonts.or((!is_built_in && proof.fonts() == Fonts::System).then_some(Fonts::System));
    let env = &mut Env::with_options(env.spec().clone(), Options { fonts, ..options.clone() })?;
    play_again(env, proof.seed(), &steps).with_context(|| format!("the proof no longer repeats ({advice})"))?;
    if *minds_trouble {
        assert_no_trouble(env)?;
    }
    judge(env.spec(), &steps)
}

fn play_again(env: &mut Env, seed: u64, steps: &[RecordedStep]) -> Result<()> {
    env.reset(Some(seed))?;
    for (number, step) in (1..).zip(steps) {
        step.expect(number, env.step(step.duration, &step.events)?)?;
    }
    Ok(())
}

fn judge(spec: &EnvSpec, steps: &[RecordedStep]) -> Result<()> {
    let (total, limit) = (steps.iter().map(|step| step.reward).sum::<f64>(), step_limit(spec));
    let ends = steps.last().is_some_and(|step| step.done && !step.truncated);
    ensure!(steps.len() <= limit, "the episode has {} steps, and may have {limit}; use a shorter one", steps.len());
    ensure!(total > 0.0, "the episode earns {}; `score()` must rise with good play", total + 0.0);
    ensure!(!(ends && spec.endless), "the episode ends, so take `endless` out of the manifest");
    ensure!(
        ends || spec.endless,
        "the episode does not end; `done()` must turn true at a win or a loss. If the game has neither, set `endless = true`"
    );
    Ok(())
}

pub(super) fn store(env: &mut Env, recording: Option<&Recording>) -> Result<()> {
    let (Files::Folders(_), Some(path)) = (&env.spec().files, env.spec().proof_file()) else {
        bail!("it is built in; give the `--games-dir` that holds its folder");
    };
    assert_is_known(env)?;
    let proof = match recording {
        Some(recording) => demonstrated(env, recording)?,
        None => search(env)?,
    };
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, proof.to_bytes()));
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn demonstrated(env: &mut Env, recording: &Recording) -> Result<Snapshot> {
    let setup = recording.setup().context("the recording has no seed")?;
    ensure!(setup.game.name == env.spec().name, "the recording is of {}", setup.game.name);
    if setup.game.content == env.game_id().content {
        play_again(env, setup.seed, recording.steps()).context("the recording does not repeat")?;
    } else {
        // It may have been made before the score and the end were known, so only its input counts.
        Trial::recorded(setup.seed, recording.steps().to_vec()).run(env, |_, _| Ok(()))?;
    }
    let episode = env.save()?;
    judge(env.spec(), &episode.steps().collect::<Vec<_>>()).map(|()| episode)
}

fn search(env: &mut Env) -> Result<Snapshot> {
    let (spec, mut steps_left) = (env.spec().clone(), SEARCH_STEPS);
    let (mut seed, mut best) = (0, (f64::MIN, anyhow::anyhow!("no episode was played")));
    while seed < SEEDS && steps_left > 0 {
        let (mut agent, mut total) = (Random::new(&spec, seed), 0.0);
        env.reset(Some(seed))?;
        for _ in 0..step_limit(&spec) {
            let step = env.step(spec.step_duration(), &agent.act(&View::default()))?;
            (total, steps_left) = (total + step.reward, steps_left.saturating_sub(1));
            if step.done || spec.endless && total > 0.0 {
                break;
            }
        }
        let episode = env.save()?;
        match judge(&spec, &episode.steps().collect::<Vec<_>>()) {
            Ok(()) => return Ok(episode),
            Err(lack) if total > best.0 => best = (total, lack),
            Err(_) => {}
        }
        seed += 1;
    }
    bail!(
        "in the best of {seed} random episodes, {}. If the game needs skill, record a better one and give it with `--from`",
        best.1
    )
}
