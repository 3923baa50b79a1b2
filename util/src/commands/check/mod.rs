//! `muniverse check`: the conformance suite. `docs/your-own-game.md` describes each check.

mod play;
mod proof;
mod start;
mod trial;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use muniverse::{Env, EnvSpec, Options, Recording};

use self::trial::{CheckedGame, Trial};
use crate::support::flags::EnvFlags;
use crate::support::inspector::with_inspector;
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

type Check = fn(&mut CheckedGame) -> Result<()>;

const CHECKS: [(&str, Check); 6] = [
    ("start", start::is_in_play),
    ("input", play::input_matters),
    ("frames", play::frames_are_true),
    ("repeats", play::repeats),
    ("stays", play::input_cannot_leave),
    ("proof", proof::scores_and_ends),
];

pub(crate) fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let catalogue = &args.env.catalogue;
    let specs = match args.all {
        true => catalogue.own()?,
        false => args.games.iter().map(|name| catalogue.find(name)).collect::<Result<_, _>>()?,
    };
    let mut failed = 0;
    for spec in &specs {
        let mut warnings = Vec::new();
        let failures = failures(spec, args, &mut warnings).unwrap_or_else(|error| vec![("start", error)]);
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

/// An error if the game cannot even be reset, which every check would say again.
fn failures(spec: &EnvSpec, args: &Args, warnings: &mut Vec<String>) -> Result<Vec<(&'static str, anyhow::Error)>> {
    // Observation options would hide what the checks look for.
    let plain = Options { size: None, grayscale: false, compression: false, ..args.env.options() };
    let options = with_inspector(plain);
    let mut game = CheckedGame {
        env: Env::with_options(spec.clone(), options.clone())?,
        options,
        trial: Trial::random(spec),
        warnings: Vec::new(),
    };
    if let Err(error) = game.env.reset(Some(0)) {
        anyhow::bail!(
            std::iter::once(error.to_string()).chain(start::trouble(&game.env)).collect::<Vec<_>>().join("\n")
        );
    }
    let recording = args.from.as_ref().map(Recording::open).transpose()?;
    let unproved = args.prove.then(|| proof::store(&mut game.env, recording.as_ref()).err()).flatten();
    let is_wanted = |name: &str| args.only.is_empty() || args.only.iter().any(|wanted| wanted == name);
    let checks = CHECKS.into_iter().filter(|(name, _)| is_wanted(name) && (unproved.is_none() || *name != "proof"));
    let mut failures: Vec<_> = checks.filter_map(|(name, check)| Some((name, check(&mut game).err()?))).collect();
    failures.extend(unproved.map(|error| ("proof", error)));
    warnings.append(&mut game.warnings);
    Ok(failures)
}
