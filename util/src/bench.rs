//! `muniverse bench`. A step is input, one step of game time, the score and an observation.

use std::io::Write;
use std::time::{Duration, Instant};

use muniverse::{Env, EnvSpec, Event, Result};
use muniverse_agents::{Agent, Random, View};
use serde::Serialize;

use crate::flags::{EnvFlags, parse_seconds};
use crate::{bench_recording, bench_vector, processes};

const PROBES: [&str; 3] = ["ProbeCanvas-v0", "ProbeGl-v0", "ProbeDom-v0"];
pub(crate) const WARM_UP_STEPS: usize = 100;
const RESETS: usize = 9;
const EXTRA_ENVS: u32 = 4;
const MAX_REHEARSAL: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The games to measure
    #[arg(value_name = "GAME", default_values = PROBES)]
    games: Vec<String>,
    /// How long to step each game
    #[arg(long, default_value = "3", value_parser = parse_seconds)]
    pub(crate) seconds: Duration,
    /// Measure the cost of recording and of restoring instead
    #[arg(long)]
    recording: bool,
    /// Measure this many environments in one `VecEnv` instead
    #[arg(long, value_name = "COUNT", conflicts_with = "recording")]
    envs: Option<usize>,
    /// With --envs, how many browsers they share
    #[arg(long, value_name = "COUNT", requires = "envs")]
    pub(crate) browsers: Option<usize>,
    /// With --recording, the longer of the two recordings that are written; the other is a tenth as long
    #[arg(long, value_name = "STEPS", default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(10..))]
    pub(crate) write_steps: u32,
    /// Print one JSON line a game
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) env: EnvFlags,
}

#[derive(Serialize)]
struct Figures {
    game: String,
    browser: String,
    steps_per_second: f64,
    /// The page stepping and reading its pixels in a loop, with nothing coded or sent.
    page_limit: f64,
    /// The median.
    reset_ms: f64,
    /// From nothing to the first frame, the browser's launch included.
    startup_ms: f64,
    /// The whole browser, with one environment.
    memory_mb: Option<f64>,
    memory_per_added_env_mb: Option<f64>,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    // Wrong names and downloads come first, outside the timings.
    args.games.iter().try_for_each(|game| args.env.open(game).map(drop))?;
    if args.recording {
        return args.games.iter().try_for_each(|game| bench_recording::run(game, args, out));
    }
    if let Some(count) = args.envs {
        return args.games.iter().try_for_each(|game| bench_vector::run(game, count, args, out));
    }
    if !args.json {
        writeln!(
            out,
            "{:24} {:>8} {:>11} {:>9} {:>12} {:>10} {:>14}",
            "GAME", "STEPS/S", "PAGE LIMIT", "RESET MS", "START-UP MS", "MEMORY MB", "MB/ADDED ENV"
        )?;
    }
    for game in &args.games {
        let figures = measure(game, args)?;
        if args.json {
            writeln!(out, "{}", serde_json::to_string(&figures)?)?;
            continue;
        }
        let Figures { steps_per_second, page_limit, reset_ms, startup_ms, .. } = figures;
        let [memory, added] = [figures.memory_mb, figures.memory_per_added_env_mb]
            .map(|mb| mb.map_or("-".into(), |mb| format!("{mb:.0}")));
        writeln!(
            out,
            "{game:24} {steps_per_second:8.0} {page_limit:11.0} {reset_ms:9.0} {startup_ms:12.0} {memory:>10} {added:>14}"
        )?;
    }
    Ok(())
}

fn measure(game: &str, args: &Args) -> Result<Figures> {
    let launched = Instant::now();
    let mut env = args.env.open(game)?;
    env.reset(Some(0))?;
    env.observe()?;
    let startup = launched.elapsed();

    let mut resets =
        (0..RESETS).map(|_| timed(|| env.reset(Some(0))).map(|((), took)| took)).collect::<Result<Vec<_>>>()?;
    resets.sort();
    let steps_per_second = step_rate(&mut env, args.seconds)?;
    let page_limit = page_limit(&mut env, args.seconds, steps_per_second)?;
    let (memory_mb, memory_per_added_env_mb) = memory(&mut env, args)?.unzip();
    Ok(Figures {
        game: game.to_owned(),
        browser: env.browser()?.version,
        steps_per_second,
        page_limit,
        reset_ms: resets[RESETS / 2].as_secs_f64() * 1e3,
        startup_ms: startup.as_secs_f64() * 1e3,
        memory_mb,
        memory_per_added_env_mb,
    })
}

pub(crate) fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Duration)> {
    let started = Instant::now();
    Ok((work()?, started.elapsed()))
}

/// One key event a step, pressing and releasing each key in turn; random play for a mouse game.
pub(crate) fn inputs(spec: &EnvSpec) -> Box<dyn Iterator<Item = Vec<Event>>> {
    if spec.mouse_required || spec.key_whitelist.is_empty() {
        let mut agent = Random::new(spec, 0);
        return Box::new(std::iter::repeat_with(move || agent.act(&View::default())));
    }
    let keys = spec.key_whitelist.clone().into_iter().cycle();
    Box::new(keys.flat_map(|key| [vec![Event::key_down(key)], vec![Event::key_up(key)]]))
}

/// Resets between episodes are not counted.
fn step_rate(env: &mut Env, length: Duration) -> Result<f64> {
    let duration = env.spec().step_duration();
    let (mut steps, mut spent) = (0, Duration::ZERO);
    let mut script = inputs(env.spec());
    let mut warm_up = 0..WARM_UP_STEPS;
    while spent < length {
        let events = script.next().expect("it is endless");
        let ((step, _), took) = timed(|| env.step_and_observe(duration, &events))?;
        if warm_up.next().is_none() {
            steps += 1;
            spent += took;
        }
        if step.done {
            env.reset(Some(0))?;
            script = inputs(env.spec());
        }
    }
    Ok(f64::from(steps) / spent.as_secs_f64())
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
