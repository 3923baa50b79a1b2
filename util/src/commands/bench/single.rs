//! `muniverse bench` on one environment. Resets between episodes are timed apart.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::{Duration, Instant};

use muniverse::{Env, Profile, Result};
use serde::Serialize;

use super::args::Args;
use super::workload::{WARM_UP_STEPS, inputs, timed};
use crate::support::processes;

const RESETS: usize = 9;
/// The longest that an episode before a timed reset is played.
const EPISODE: Duration = Duration::from_millis(500);
const EXTRA_ENVS: u32 = 4;
const MAX_REHEARSAL: Duration = Duration::from_secs(2);

#[derive(Serialize)]
struct Figures {
    game: String,
    browser: String,
    steps_per_second: f64,
    /// The page stepping and reading its pixels in a loop, with nothing coded or sent.
    page_limit: f64,
    /// The mean milliseconds of a step, by part.
    step_ms: BTreeMap<String, f64>,
    /// From nothing to the first frame, the browser's launch included.
    startup_ms: f64,
    #[serde(flatten)]
    costs: Option<Costs>,
}

#[derive(Serialize)]
struct Costs {
    /// The median, each after an episode.
    reset_ms: f64,
    /// The median, each straight after another, so that no page is ready.
    hurried_reset_ms: f64,
    /// The whole browser, with one environment.
    memory_mb: Option<f64>,
    memory_per_added_env_mb: Option<f64>,
}

pub(super) fn run(game: &str, args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    let figures = measure(game, args)?;
    Ok(writeln!(out, "{}", if args.json { serde_json::to_string(&figures)? } else { describe(&figures) })?)
}

fn describe(Figures { game, steps_per_second, page_limit, step_ms, startup_ms, costs, .. }: &Figures) -> String {
    let parts = step_ms.iter().filter(|(_, millis)| **millis > 0.0).map(|(part, millis)| format!("{part} {millis:.2}"));
    let mut text = format!(
        "{game}: {steps_per_second:.0} steps/s; the page's limit is {page_limit:.0}\n  ms of a step: {}\n  start-up {startup_ms:.0} ms",
        parts.collect::<Vec<_>>().join(", ")
    );
    if let Some(Costs { reset_ms, hurried_reset_ms, memory_mb, memory_per_added_env_mb }) = costs {
        text += &format!("; reset {reset_ms:.0} ms after an episode, and {hurried_reset_ms:.0} ms after a reset");
        if let (Some(alone), Some(added)) = (memory_mb, memory_per_added_env_mb) {
            text += &format!("\n  memory {alone:.0} MB, and {added:.0} MB for each added environment");
        }
    }
    text
}

fn measure(game: &str, args: &Args) -> Result<Figures> {
    let launched = Instant::now();
    let mut env = args.env.open(game)?;
    env.reset(Some(0))?;
    env.observe()?;
    let startup_ms = launched.elapsed().as_secs_f64() * 1e3;
    let (steps_per_second, step_ms) = step_rate(&mut env, args.seconds)?;
    Ok(Figures {
        game: game.to_owned(),
        browser: env.browser()?.version,
        steps_per_second,
        page_limit: page_limit(&mut env, args.seconds, steps_per_second)?,
        step_ms,
        startup_ms,
        costs: (!args.steps_only).then(|| costs(&mut env, args)).transpose()?,
    })
}

fn costs(env: &mut Env, args: &Args) -> Result<Costs> {
    let (reset_ms, hurried_reset_ms) = (reset_ms(env, EPISODE.min(args.seconds))?, reset_ms(env, Duration::ZERO)?);
    let (memory_mb, memory_per_added_env_mb) = memory(env, args)?.unzip();
    Ok(Costs { reset_ms, hurried_reset_ms, memory_mb, memory_per_added_env_mb })
}

/// Each reset has a seed that the environment has not seen.
fn reset_ms(env: &mut Env, episode: Duration) -> Result<f64> {
    env.reset(None)?;
    let mut times = Vec::new();
    for _ in 0..RESETS {
        let (duration, mut script, started) = (env.spec().step_duration(), inputs(env.spec()), Instant::now());
        while started.elapsed() < episode
            && !env.step_and_observe(duration, &script.next().expect("it is endless"))?.0.done
        {}
        times.push(timed(|| env.reset(None))?.1);
    }
    times.sort();
    Ok(times[RESETS / 2].as_secs_f64() * 1e3)
}

/// Steps a second, and the parts of one. Resets between episodes are not counted.
fn step_rate(env: &mut Env, length: Duration) -> Result<(f64, BTreeMap<String, f64>)> {
    let (duration, mut script) = (env.spec().step_duration(), inputs(env.spec()));
    let (mut steps, mut spent, mut parts) = (0, Duration::ZERO, BTreeMap::new());
    let mut warm_up = 0..WARM_UP_STEPS;
    while spent < length {
        let events = script.next().expect("it is endless");
        let ((step, _), took) = timed(|| env.step_and_observe(duration, &events))?;
        if warm_up.next().is_some() {
            env.profile()?;
        } else {
            (steps, spent) = (steps + 1, spent + took);
        }
        if step.done || spent >= length {
            add_parts(&mut parts, env.profile()?);
        }
        if step.done {
            env.reset(Some(0))?;
            env.profile()?;
            script = inputs(env.spec());
        }
    }
    parts.insert("host".into(), spent.as_secs_f64() * 1e3 - parts.values().sum::<f64>());
    parts.values_mut().for_each(|millis| *millis /= f64::from(steps));
    Ok((f64::from(steps) / spent.as_secs_f64(), parts))
}

fn add_parts(parts: &mut BTreeMap<String, f64>, profile: Profile) {
    for (name, millis) in serde_json::json!(profile).as_object().into_iter().flatten() {
        *parts.entry(name.clone()).or_default() += millis.as_f64().unwrap_or_default();
    }
}

fn page_limit(env: &mut Env, length: Duration, known_rate: f64) -> Result<f64> {
    let batch = (known_rate * length.min(MAX_REHEARSAL).as_secs_f64()).ceil() as usize;
    let script: Vec<_> = inputs(env.spec()).take(batch).collect();
    let duration = env.spec().step_duration();
    let (mut steps, mut spent) = (0, Duration::ZERO);
    while spent < length {
        env.reset(Some(0))?;
        let (count, took) = timed(|| env.rehearse(duration, &script))?;
        steps += count;
        spent += took;
    }
    Ok(f64::from(steps) / spent.as_secs_f64())
}

/// With one environment, and for each one added; every one has been stepped and observed.
fn memory(env: &mut Env, args: &Args) -> Result<Option<(f64, f64)>> {
    let group = env.browser()?.process_group;
    let megabytes = || processes::megabytes(&processes::members(group?));
    let warm_up = |env: &mut Env| {
        env.reset(Some(0))?;
        step_rate(env, Duration::from_nanos(1)).map(drop)
    };
    warm_up(env)?;
    let alone = megabytes();
    let mut others = (0..EXTRA_ENVS).map(|_| args.env.open(&env.spec().name)).collect::<Result<Vec<_>>>()?;
    others.iter_mut().try_for_each(warm_up)?;
    Ok(alone.zip(megabytes()).map(|(alone, together)| (alone, (together - alone) / f64::from(EXTRA_ENVS))))
}
