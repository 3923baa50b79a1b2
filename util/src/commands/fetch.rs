//! `muniverse fetch`.

use std::io::Write;

use crate::support::flags::Catalogue;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The games to download
    #[arg(value_name = "GAME", required_unless_present = "all", conflicts_with = "all")]
    games: Vec<String>,
    /// Download every game
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    catalogue: Catalogue,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    let specs = match args.all {
        true => args.catalogue.all()?,
        false => args.games.iter().map(|name| args.catalogue.find(name)).collect::<Result<_, _>>()?,
    };
    let mut failures = 0;
    for spec in &specs {
        let status = if muniverse::is_fetched(spec) { "ready" } else { "fetched" };
        match muniverse::fetch(spec) {
            Ok(()) => writeln!(out, "{}: {status}", spec.name)?,
            // One registry being out of reach should not keep the others' games away.
            Err(error) => {
                eprintln!("{}: {error}", spec.name);
                failures += 1;
            }
        }
    }
    anyhow::ensure!(failures == 0, "{failures} of {} games could not be fetched", specs.len());
    Ok(writeln!(out, "The cache is {}", muniverse::cache_dir()?.display())?)
}
