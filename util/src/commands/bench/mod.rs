//! `muniverse bench`. A step is input, one step of game time, the score and an observation.

mod args;
mod recording;
mod single;
mod vector;
mod workload;

use std::io::Write;

pub(crate) use self::args::Args;

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    // Wrong names and downloads come first, outside the timings.
    args.games.iter().try_for_each(|game| args.env.open(game).map(drop))?;
    args.games.iter().try_for_each(|game| match args.envs {
        _ if args.recording => recording::run(game, args, out),
        Some(count) => vector::run(game, count, args, out),
        None => single::run(game, args, out),
    })
}
