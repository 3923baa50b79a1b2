//! `muniverse eval`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};
use muniverse::{Env, VecOptions, Wrappers};
use muniverse_agents::benchmark::{Player, Report, play_game, verify};
use serde_json::{Value, json};

use crate::support::flags::{EnvFlags, SuiteFlags};

/// Plays a policy that only the program around this command can load. It takes the keywords of Python's `evaluate`.
pub type OwnPolicy<'a> = dyn Fn(Value) -> Result<Report, String> + Sync + 'a;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// arcade, puzzles, boards, web, or a suite's .toml file
    #[arg(required_unless_present = "verify")]
    suite: Option<String>,
    /// Which of our agents plays
    #[arg(long, value_enum, default_value_t = AgentName::Random)]
    agent: AgentName,
    /// Your own Python policy, as MODULE:NAME or FILE.py:NAME
    #[arg(long, conflicts_with = "agent")]
    policy: Option<String>,
    /// How many episodes are played at once
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=1024))]
    slots: u16,
    /// Play nothing new: replay every episode in this results folder, and check every figure
    #[arg(long, value_name = "DIR", conflicts_with_all = ["suite", "agent", "policy"])]
    verify: Option<PathBuf>,
    /// Print the results as JSON, and not as a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    part: SuiteFlags,
    #[command(flatten)]
    env: EnvFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AgentName {
    /// Each action with the same chance
    Random,
    /// The suite's best constant action for each game
    Constant,
    /// No input
    Noop,
    /// The game's own agent, if it has one
    Baseline,
}

pub(crate) fn no_own_policy(_: Value) -> Result<Report, String> {
    Err("--policy needs Python; use `python -m muniverse eval`".into())
}

pub(crate) fn run(args: &Args, own_policy: &OwnPolicy, out: &mut impl Write) -> Result<()> {
    args.env.check_for_suite()?;
    let suite = args.suite.as_deref().unwrap_or_default();
    let report = match (&args.verify, &args.policy) {
        (Some(folder), _) => verified(args, folder)?,
        (_, Some(policy)) => own_policy(python_keywords(args, suite, policy)?).map_err(anyhow::Error::msg)?,
        _ => played(args, suite)?,
    };
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(&report)?)?);
    }
    writeln!(out, "{report}")?;
    if args.verify.is_some() {
        writeln!(out, "Verified: all {} episodes replay, and every figure follows from them.", report.progress().0)?;
    }
    Ok(())
}

fn played(args: &Args, suite: &str) -> Result<Report> {
    let agent = clap::ValueEnum::to_possible_value(&args.agent).expect("no agent is hidden");
    let mut results = args.part.open(suite, agent.get_name(), &args.env.catalogue)?;
    results.discard_unfinished()?;
    let (suite, (done, all)) = (results.suite().clone(), results.report().progress());
    let bar = ProgressBar::new(all).with_position(done).with_finish(ProgressFinish::AndClear);
    let remaining: Vec<_> = results.remaining().into_iter().map(|(spec, seeds)| (spec.clone(), seeds)).collect();
    for (spec, seeds) in remaining {
        let player = match (args.agent, suite.game(&spec.name).and_then(|game| game.constant.as_ref())) {
            (AgentName::Random, _) => Player::Random,
            (AgentName::Noop, _) => Player::Noop,
            (AgentName::Baseline, _) => Player::Baseline,
            (AgentName::Constant, Some(constant)) => Player::Constant(constant.action.clone()),
            (AgentName::Constant, None) => anyhow::bail!("{} has no `constant` action in {}", spec.name, suite.name),
        };
        let wrappers = Wrappers { record: Some(results.record_folder()), inputs_only: true, ..Wrappers::default() };
        let options = VecOptions { env: args.env.options(), wrappers, ..VecOptions::default() };
        play_game(&suite, &spec, &player, &seeds, args.slots.into(), options, |episodes| {
            bar.inc(episodes.len() as u64);
            results.collect()
        })?;
        let done = bar.position();
        bar.suspend(|| eprintln!("{} is done: {done} of {all} episodes", spec.name));
    }
    results.discard_unfinished()?;
    Ok(results.report())
}

fn verified(args: &Args, folder: &Path) -> Result<Report> {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    let open = |name: &str| -> muniverse::Result<Env> {
        let env = args.env.open(name)?;
        spinner.suspend(|| eprintln!("replaying {name}…"));
        Ok(env)
    };
    let workers = std::thread::available_parallelism().map_or(1, usize::from).min(args.slots.into());
    Ok(verify(folder, workers, open, |game, episode| spinner.set_message(format!("{game}, seed {}", episode.seed)))?)
}

fn python_keywords(args: &Args, suite: &str, policy: &str) -> Result<Value> {
    let (part, options) = (args.part.part_of(suite)?, args.env.options());
    let mut keywords = json!({
        "policy": policy,
        "suite": suite,
        "out": args.part.folder().to_string_lossy(),
        "games": part.games.iter().map(|game| &game.name).collect::<Vec<_>>(),
        "episodes": part.episodes,
        "player": args.part.player.as_deref().unwrap_or(policy),
        "slots": args.slots,
        "games_dir": args.env.catalogue.games_dir.as_deref().map(Path::to_string_lossy),
        "backend": format!("{:?}", options.backend).to_lowercase(),
        "container": options.custom_image,
        "chrome_host": options.devtools_host,
        "game_host": options.game_host,
        "fonts": options.fonts,
        "sandbox": options.sandbox,
        "gpu": options.gpu,
        "isolate": options.isolate,
        "draw_at_size": options.draw_at_size,
        "jpeg_quality": options.compression.then_some(options.compression_quality),
        "timeout": options.timeout.as_secs_f64(),
    });
    // The suite has values of its own for these.
    if let Some(size) = options.size {
        keywords["size"] = json!(size);
    }
    if options.grayscale {
        keywords["grayscale"] = true.into();
    }
    Ok(keywords)
}
