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
    let options = if args.train { vector::training_options(args) } else { args.env.options() };
    for game in &args.games {
        muniverse::Env::with_options(args.env.catalogue.find(game)?, options.clone())?;
    }
    args.games.iter().try_for_each(|game| match args.envs {
        _ if args.recording => recording::run(game, args, out),
        count if args.train => vector::train(game, count, args, out),
        Some(count) => vector::run(game, count, args, out),
        None => single::run(game, args, out),
    })
}
