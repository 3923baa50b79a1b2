//! `muniverse info`.

use std::io::Write;
use std::path::PathBuf;

use muniverse::Recording;
use serde_json::Value;

use crate::support::describe::facts;
use crate::support::flags::ReadFlags;
use crate::support::terminal::printable;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Recordings' folders, ours or the original's
    #[arg(value_name = "RECORDING", required = true)]
    recordings: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
    /// Do not read the frames to check them
    #[arg(long)]
    quick: bool,
    /// Print one JSON line a recording
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    args.recordings.iter().try_for_each(|folder| describe(&args.read.open(folder)?, args, out))
}

fn describe(recording: &Recording, args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    let facts = facts(recording);
    if args.json {
        writeln!(out, "{}", facts.into_iter().collect::<Value>())?;
    } else {
        for (name, value) in facts.iter().filter(|(_, value)| !value.is_null()) {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            writeln!(out, "{name:14}{}", printable(&text))?;
        }
        if recording.setup().is_none() {
            writeln!(out, "It has no seed, as none of the original μniverse's has, so it cannot be replayed.")?;
        }
    }
    let damaged = if args.quick { 0 } else { recording.num_obs() - args.read.whole_frames(recording)?.len() };
    if damaged > 0 {
        eprintln!("note: {damaged} of the frames are damaged");
    }
    Ok(())
}
