//! `muniverse ctf-eval`: two policies play Capture the Flag many times.

mod args;
mod matches;
mod tally;

use std::ffi::OsString;
use std::io::Write;

use anyhow::Result;
use clap::Parser;
use indicatif::ProgressBar;
use muniverse_agents::ctf::{Policy, PolicyError};
use serde_json::Value;

pub(crate) use self::args::Args;
pub use self::matches::OwnPolicies;
use self::tally::Tally;

pub(crate) fn no_own_policies(name: &str, _: u64) -> Result<Box<dyn Policy>, PolicyError> {
    Err(format!("{name:?} is not random or roomba; for your own, as MODULE:NAME, use `python -m muniverse ctf-eval`")
        .into())
}

pub(crate) fn run(args: &Args, own_policies: &OwnPolicies, out: &mut impl Write) -> Result<()> {
    let bar = ProgressBar::new(args.episode);
    let tally = matches::play(args, own_policies, &mut |Tally { episodes, .. }| {
        bar.inc(1);
        // A log file gets a line for each tenth.
        if bar.is_hidden() && episodes.is_multiple_of(args.episode.div_ceil(10)) {
            eprintln!("{episodes} of {} episodes", args.episode);
        }
        Ok(())
    });
    bar.finish_and_clear();
    let tally = tally?;
    let report = if args.json { serde_json::to_string(&tally)? } else { tally.to_string() };
    Ok(writeln!(out, "{report}")?)
}

/// What `ctf-eval --json` prints for these flags. `after_episode` runs on the caller's thread, and can stop it.
pub fn evaluate(
    flags: impl IntoIterator<Item = OsString>,
    own_policies: &OwnPolicies,
    mut after_episode: impl FnMut() -> Result<(), PolicyError>,
) -> Result<Value, PolicyError> {
    let args = Args::try_parse_from(["ctf-eval".into()].into_iter().chain(flags))?;
    let tally = matches::play(&args, own_policies, &mut |_| after_episode());
    Ok(serde_json::to_value(tally.map_err(matches::unwrapped)?)?)
}
