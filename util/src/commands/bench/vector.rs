//! `muniverse bench --envs`: many environments at once. Resets between episodes are counted.

use std::collections::BTreeSet;
use std::io::Write;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use super::args::Args;
use super::workload::{WARM_UP_STEPS, inputs};
use crate::support::processes;

pub(crate) fn run(game: &str, count: usize, args: &Args, out: &mut impl Write) -> Result<()> {
    let mut envs = args.env.open_many(game, count, args.browsers)?;
    let (duration, mut script) = (envs.spec().step_duration(), inputs(envs.spec()));
    envs.reset(Some(0))?;
    let mut step = || envs.step(duration, &vec![script.next().expect("it is endless"); count]).map(drop);
    (0..WARM_UP_STEPS).try_for_each(|_| step())?;
    let (started, mut steps) = (Instant::now(), 0);
    while started.elapsed() < args.seconds {
        step()?;
        steps += count;
    }
    let rate = steps as f64 / started.elapsed().as_secs_f64();

    let groups = (0..count).map(|slot| Ok(envs.browser(slot)?.process_group)).collect::<Result<BTreeSet<_>>>()?;
    let members: Vec<_> = groups.iter().flatten().flat_map(|&group| processes::members(group)).collect();
    let memory = processes::megabytes(&members).zip(processes::megabytes(&[std::process::id()]));
    let memory = memory.map(|(browsers, own)| browsers + own);
    if args.json {
        return Ok(writeln!(
            out,
            "{}",
            json!({ "game": game, "envs": count, "steps_per_second": rate, "memory_mb": memory })
        )?);
    }
    let memory = memory.map(|megabytes| format!(", {megabytes:.0} MB")).unwrap_or_default();
    Ok(writeln!(out, "{game}: {count} environments, {rate:.0} steps/s{memory}")?)
}
