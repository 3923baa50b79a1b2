//! `muniverse bench --envs` and `--train`: many environments at once. Resets between episodes are counted.

use std::collections::BTreeSet;
use std::io::Write;
use std::time::Instant;

use anyhow::Result;
use muniverse::{Event, Options, VecEnv, VecOptions};
use muniverse_agents::{Agent, Random, View};
use serde_json::json;

use super::args::Args;
use super::workload::{WARM_UP_STEPS, inputs};
use crate::support::processes;

const TRAINING_SLOTS: usize = 8;
const TRAINING_SIZE: (u32, u32) = (84, 84);

pub(crate) fn run(game: &str, count: usize, args: &Args, out: &mut impl Write) -> Result<()> {
    let envs = args.env.open_many(game, count, args.browsers)?;
    let mut script = inputs(envs.spec());
    measure(envs, game, |_| vec![script.next().expect("it is endless"); count], args, out)
}

pub(crate) fn training_options(args: &Args) -> Options {
    let options = args.env.options();
    Options { size: options.size.or(Some(TRAINING_SIZE)), ..options }
}

pub(crate) fn train(game: &str, count: Option<usize>, args: &Args, out: &mut impl Write) -> Result<()> {
    let (spec, count) = (args.env.catalogue.find(game)?, count.unwrap_or(TRAINING_SLOTS));
    let options = VecOptions { env: training_options(args), browsers: args.browsers, ..VecOptions::default() };
    let envs = VecEnv::with_options(spec.clone(), count, options)?;
    let mut seeds = 0..;
    let mut new_agent = || Random::new(&spec, seeds.next().expect("it is endless"));
    let mut agents: Vec<_> = (0..count).map(|_| new_agent()).collect();
    let act = |begun: &[usize]| {
        // An agent remembers what it holds, and a new episode holds nothing.
        begun.iter().for_each(|&slot| agents[slot] = new_agent());
        agents.iter_mut().map(|agent| agent.act(&View::default())).collect()
    };
    measure(envs, game, act, args, out)
}

/// `act` is told which slots have just begun an episode.
fn measure(
    mut envs: VecEnv,
    game: &str,
    mut act: impl FnMut(&[usize]) -> Vec<Vec<Event>>,
    args: &Args,
    out: &mut impl Write,
) -> Result<()> {
    let (duration, count) = (envs.spec().step_duration(), envs.num_envs());
    envs.reset(Some(0))?;
    let mut begun = Vec::new();
    let mut step = |envs: &mut VecEnv| {
        let batch = envs.step(duration, &act(&begun))?;
        begun = batch.outcomes.iter().filter(|outcome| outcome.is_first).map(|outcome| outcome.slot).collect();
        anyhow::Ok(begun.len())
    };
    (0..WARM_UP_STEPS).try_for_each(|_| step(&mut envs).map(drop))?;
    let used_before = processes::processor_seconds(&all_processes(&envs)?);
    let (started, mut steps, mut resets) = (Instant::now(), 0, 0);
    while started.elapsed() < args.seconds {
        resets += step(&mut envs)?;
        steps += count;
    }
    let (rate, ids) = (steps as f64 / started.elapsed().as_secs_f64(), all_processes(&envs)?);
    let used = processes::processor_seconds(&ids) - used_before;
    let (for_processor, memory) = ((used > 0.0).then(|| steps as f64 / used), processes::megabytes(&ids));
    if args.json {
        let figures = json!({
            "game": game, "envs": count, "steps_per_second": rate, "steps_per_processor_second": for_processor,
            "steps": steps, "resets": resets, "memory_mb": memory,
        });
        return Ok(writeln!(out, "{figures}")?);
    }
    let memory = memory.map(|megabytes| format!(", {megabytes:.0} MB")).unwrap_or_default();
    write!(out, "{game}: {count} environments, {rate:.0} steps/s{memory}")?;
    if let Some(for_processor) = for_processor.filter(|_| args.train) {
        write!(out, "; {for_processor:.0} steps for each second of processor time; {resets} resets in {steps} steps")?;
    }
    Ok(writeln!(out)?)
}

/// Ours and the browsers'; or none, if the browsers' cannot be seen.
fn all_processes(envs: &VecEnv) -> Result<Vec<u32>> {
    let groups =
        (0..envs.num_envs()).map(|slot| Ok(envs.browser(slot)?.process_group)).collect::<Result<BTreeSet<_>>>()?;
    let mut ids: Vec<_> = groups.iter().flatten().flat_map(|&group| processes::members(group)).collect();
    ids.extend(ids.first().map(|_| std::process::id()));
    Ok(ids)
}
