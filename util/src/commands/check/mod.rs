//! `muniverse check`: the conformance suite. `docs/your-own-game.md` describes each check.

mod checked_game;
mod play;
mod proof;
mod rewards;
mod sharing;
mod shortcuts;
mod start;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use muniverse::{EnvSpec, Options, Recording};

use self::checked_game::CheckedGame;
use crate::support::flags::EnvFlags;
use crate::support::progress::Progress;
use crate::support::terminal::printable;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The games to check
    #[arg(value_name = "GAME", required_unless_present = "all", conflicts_with = "all")]
    games: Vec<String>,
    /// Check every game, or with --games-dir, every game in that folder
    #[arg(long)]
    all: bool,
    /// Run only these checks
    #[arg(long, value_name = "CHECKS", value_delimiter = ',', value_parser = CHECKS.map(|(name, _)| name))]
    only: Vec<String>,
    /// First look for an episode that scores and ends, by random play, and store it as the game's proof
    #[arg(long, requires = "games_dir")]
    prove: bool,
    /// With --prove, take this recording's episode instead
    #[arg(long, value_name = "RECORDING", requires = "prove", conflicts_with = "all")]
    from: Option<PathBuf>,
    #[command(flatten)]
    env: EnvFlags,
}

impl Args {
    fn wants(&self, check: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|wanted| wanted == check)
    }
}

type Check = fn(&mut CheckedGame) -> Result<()>;

const CHECKS: [(&str, Check); 8] = [
    ("start", start::is_in_play),
    ("input", play::input_matters),
    ("frames", play::frames_are_true),
    ("repeats", play::repeats),
    ("stays", play::input_cannot_leave),
    ("shares", sharing::shares_a_renderer),
    ("shortcuts", shortcuts::equal_a_fresh_page),
    ("proof", proof::scores_and_ends),
];

pub(crate) fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let first_check = CHECKS.into_iter().map(|(name, _)| name).find(|name| args.wants(name)).unwrap_or_default();
    let catalogue = &args.env.catalogue;
    let specs = match args.all {
        true => catalogue.own()?,
        false => args.games.iter().map(|name| catalogue.find(name)).collect::<Result<_, _>>()?,
    };
    let mut failed = 0;
    for spec in &specs {
        let mut warnings = Vec::new();
        let failures = failures(spec, args, &mut warnings).unwrap_or_else(|error| vec![(first_check, error)]);
        writeln!(out, "{}: {}", spec.name, if failures.is_empty() { "ok" } else { "FAILED" })?;
        for (check, error) in &failures {
            writeln!(out, "  {check}: {}", printable(&format!("{error:#}")).replace('\n', "\n    "))?;
        }
        // Warnings go to standard error, since programs read the verdicts.
        warnings.iter().for_each(|warning| eprintln!("  warning: {warning}"));
        failed += usize::from(!failures.is_empty());
    }
    ensure!(failed == 0, "{failed} of {} environments failed", specs.len());
    match catalogue.problems()?.first().filter(|_| args.all) {
        Some(problem) => anyhow::bail!("not every game could be loaded: {problem}"),
        None => Ok(()),
    }
}

/// One check by its name, for `muniverse new`.
pub(crate) fn run_one(name: &str, spec: EnvSpec, options: Options) -> Result<()> {
    let (_, check) = CHECKS.into_iter().find(|(each, _)| *each == name).expect("the caller knows the checks");
    check(&mut CheckedGame::open(spec, options, false)?)
}

/// An error if the game cannot even be reset, which every check would say again.
fn failures(spec: &EnvSpec, args: &Args, warnings: &mut Vec<String>) -> Result<Vec<(&'static str, anyhow::Error)>> {
    let progress = Progress::of(&spec.name);
    progress.say("loading");
    let mut game = CheckedGame::open(spec.clone(), args.env.options(), args.wants("start"))?;
    if let Err(error) = game.env.reset(Some(0)) {
        // A script that failed is the likely cause of whatever the reset says.
        anyhow::bail!([start::trouble(&game.env), vec![error.to_string()]].concat().join("\n"));
    }
    let recording = args.from.as_ref().map(Recording::open).transpose()?;
    let prove = || {
        progress.say("making a proof");
        proof::store(&mut game.env, recording.as_ref()).err()
    };
    let unproved = args.prove.then(prove).flatten();
    let mut failures = Vec::new();
    for (name, check) in
        CHECKS.into_iter().filter(|(name, _)| args.wants(name) && (unproved.is_none() || *name != "proof"))
    {
        progress.say(format!("checking {name}"));
        failures.extend(check(&mut game).err().map(|error| (name, error)));
    }
    failures.extend(unproved.map(|error| ("proof", error)));
    if args.wants("proof") {
        // A fault in these episodes is for the checks to report.
        warnings.extend(rewards::warnings(&mut game.env).unwrap_or_default());
    }
    warnings.append(&mut game.warnings);
    Ok(failures)
}
