//! `muniverse run`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use muniverse::task::{Progress, Seeds, Task};
use muniverse::{Environment, Obs, Wrappers};
use muniverse_agents::{Agent, Noop, Random, View, baseline};
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use crate::support::flags::{EnvFlags, RecordFlags, parse_seconds};
use crate::support::terminal::{printable, show_warnings};
use crate::support::video::{Format, Video};

/// A GIF's frames wait in memory, so that coding them does not count against the game's speed.
const MAX_GIF_LENGTH: Duration = Duration::from_secs(20);
const MAX_GIF_BYTES: usize = 1 << 30;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A name from `muniverse list`
    game: String,
    /// Who plays
    #[arg(long, value_enum, default_value_t = AgentName::Random)]
    agent: AgentName,
    /// Which of the baseline's policies, if not its first
    #[arg(long, value_name = "NAME")]
    policy: Option<String>,
    /// Seeds the game and the agent; each further episode adds 1 [default: random]
    #[arg(long)]
    seed: Option<u64>,
    /// How many episodes to play
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    episodes: u64,
    /// End each episode after this many steps, if the game's own limit has not
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// Wait this long before each step, as a slow agent would; the episode stays the same
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    sleep: Option<Duration>,
    /// Save the first episode, or its first 20 seconds, as an animated GIF
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    #[command(flatten)]
    record: RecordFlags,
    /// Draw the mouse pointer on each frame, starting at the centre
    #[arg(long)]
    cursor: bool,
    /// Print each episode's log to standard error
    #[arg(long)]
    log: bool,
    /// Print one JSON line an episode, with no timings
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    env: EnvFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AgentName {
    /// Random keys and clicks
    Random,
    /// No input
    Noop,
    /// The game's own agent, if it has one
    Baseline,
}

#[derive(Serialize)]
struct Outcome {
    game: String,
    seed: u64,
    steps: u64,
    reward: f64,
    done: bool,
    truncated: bool,
    /// XXH3-128 of the first frame, then each step's reward and frame.
    digest: String,
    #[serde(skip)]
    elapsed: Duration,
    #[serde(skip)]
    gave_up: bool,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    let is_baseline = matches!(args.agent, AgentName::Baseline);
    anyhow::ensure!(is_baseline || args.policy.is_none(), "--policy needs --agent baseline");
    let mut env = open(args)?;
    let mut task = Task::new(env.spec());
    (task.max_steps, task.seeds) = (args.steps.into_iter().chain(task.max_steps).min(), Seeds::Counting);
    let step_duration = task.step_duration;
    let mut gif = args.gif.as_deref().map(|path| Video::create(path, Format::Gif)).transpose()?;
    let mut seed = args.seed.unwrap_or_else(Seeds::draw);
    for number in 0..args.episodes {
        let mut frames = Vec::new();
        let outcome = play(&mut *env, &task, args, seed, number == 0, |obs| {
            let has_room = step_duration * (frames.len() as u32) < MAX_GIF_LENGTH
                && frames.len() * obs.pixels().len() < MAX_GIF_BYTES;
            frames.extend((gif.is_some() && has_room).then(|| obs.clone()));
        });
        if args.log || outcome.is_err() {
            env.log().iter().for_each(|line| eprintln!("log: {}", printable(line)));
        }
        let outcome = outcome?;
        if args.json {
            writeln!(out, "{}", serde_json::to_string(&outcome)?)?;
        } else {
            writeln!(out, "{}", summary(&outcome, step_duration))?;
        }
        if let Some(gif) = gif.take() {
            gif.save(&vec![step_duration; frames.len()], frames.into_iter().map(Ok))?;
        }
        seed = task.seeds.after(seed);
    }
    Ok(env.close()?)
}

fn open(args: &Args) -> muniverse::Result<Box<dyn Environment>> {
    let env = args.env.open(&args.game)?;
    let centre = (f64::from(env.spec().width / 2), f64::from(env.spec().height / 2));
    let (cursor, record) = (args.cursor.then_some(centre), args.record.record.clone());
    Ok(Wrappers { cursor, record, inputs_only: args.record.inputs_only, ..Wrappers::default() }.wrap(env))
}

fn play(
    env: &mut dyn Environment,
    task: &Task,
    args: &Args,
    seed: u64,
    is_first: bool,
    mut show: impl FnMut(&Obs),
) -> muniverse::Result<Outcome> {
    let spec = env.spec().clone();
    let mut agent: Box<dyn Agent> = match args.agent {
        AgentName::Random => Box::new(Random::new(&spec, seed)),
        AgentName::Noop => Box::new(Noop),
        AgentName::Baseline => baseline(&spec, args.policy.as_deref(), seed)?,
    };
    env.reset(Some(seed))?;
    if is_first {
        show_warnings(env.base());
    }
    let started = Instant::now();
    let mut obs = env.observe()?;
    let mut digest = Xxh3::new();
    let mut progress = Progress::new(seed);
    loop {
        digest.update(obs.pixels());
        show(&obs);
        if progress.is_done() {
            break;
        }
        let state = agent.wants_state().then(|| env.state()).transpose()?;
        let mut view = View::default();
        (view.obs, view.state) = (Some(&obs), state.as_ref());
        let events = agent.act(&view);
        if let Some(reason) = agent.gave_up() {
            eprintln!("the agent gave up: {}", printable(reason));
            break;
        }
        // The decoder would have to copy its buffer if this frame were still held.
        drop(obs);
        args.sleep.into_iter().for_each(std::thread::sleep);
        let step;
        (step, obs) = env.step_and_observe(task.step_duration, &events)?;
        digest.update(&step.reward.to_le_bytes());
        task.count(&mut progress, task.step_duration, &events, step);
    }
    Ok(Outcome {
        game: spec.name,
        seed,
        steps: progress.steps,
        reward: progress.score,
        done: true,
        // A win or a loss at the step limit counts as the game's own end.
        truncated: !progress.terminated,
        digest: format!("{:032x}", digest.digest128()),
        elapsed: started.elapsed(),
        gave_up: agent.gave_up().is_some(),
    })
}

fn summary(outcome: &Outcome, step_duration: Duration) -> String {
    let Outcome { game, seed, steps, reward, truncated, elapsed, gave_up, .. } = outcome;
    let ending = match (gave_up, truncated) {
        (true, _) => "the agent gave up",
        (_, true) => "reached the limit",
        _ => "game over",
    };
    let rate = *steps as f64 / elapsed.as_secs_f64();
    let speed = rate * step_duration.as_secs_f64();
    format!(
        "{game}, seed {seed}: reward {reward} in {steps} steps ({ending}); {rate:.0} steps/s, {speed:.1}× real time"
    )
}
