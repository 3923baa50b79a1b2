//! The `muniverse` command, as a library so that other programs can offer it too.

mod commands;
mod search;
mod support;
mod web;

use std::ffi::OsString;
use std::io::{self, ErrorKind};

use clap::Parser;

pub use self::commands::ctf_eval;
pub use self::commands::eval::OwnPolicy;
pub use self::commands::mcp::Tools;
use self::commands::{
    bench, check, doctor, eval, export, fetch, find, image, info, list, mcp, new, play, replay, run, soak, view,
};
use self::support::terminal;

/// Real browser games as reinforcement-learning environments.
#[derive(Parser)]
#[command(name = "muniverse", version)]
enum Command {
    /// List every environment
    List(list::Args),
    /// Let an agent play a game
    Run(run::Args),
    /// Score an agent on a suite of games, or check a published score
    Eval(eval::Args),
    /// Play a game yourself, in a local page
    Play(play::Args),
    /// Browse recordings in a local page
    View(view::Args),
    /// Let a language model play, through the Model Context Protocol on standard input and output
    Mcp(mcp::Args),
    /// Let two policies play Capture the Flag many times, and count who wins
    CtfEval(ctf_eval::Args),
    /// Check that a game is fit to train on
    Check(check::Args),
    /// Start a game folder for an existing HTML5 game
    New(new::Args),
    /// Find where a game keeps its score, lives or end, from a recording and what it showed
    Find(find::Args),
    /// Play a game in a local page, and find its score by the numbers that you see
    Inspect(play::InspectArgs),
    /// Describe a recording, and check its files
    Info(info::Args),
    /// Play a recording's inputs again, and check that rewards and frames repeat
    Replay(replay::Args),
    /// Save a recording as a GIF or an MP4
    Export(export::Args),
    /// Measure steps a second, beside the page's own limit
    Bench(bench::Args),
    /// Play for a long time with random kills, and report recovery and memory
    Soak(soak::Args),
    /// Download games into the cache, for machines that will be offline
    Fetch(fetch::Args),
    /// Manage the Docker image
    #[command(subcommand)]
    Image(image::Action),
    /// Check the set-up, and say how to get what is missing
    Doctor(doctor::Args),
}

/// Runs the command whose name and arguments are `args`, and returns its exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    run_with(args, &ctf_eval::no_own_policies)
}

/// As [`run`], in a program that has more policies for `ctf-eval`.
pub fn run_with(args: impl IntoIterator<Item = OsString>, own_policies: &ctf_eval::OwnPolicies) -> u8 {
    run_with_eval(args, own_policies, &eval::no_own_policy)
}

/// As [`run_with`], in a program that also has policies for `eval`.
pub fn run_with_eval(
    args: impl IntoIterator<Item = OsString>,
    own_policies: &ctf_eval::OwnPolicies,
    own_policy: &OwnPolicy,
) -> u8 {
    let command = match Command::try_parse_from(args) {
        Ok(command) => command,
        Err(usage) => {
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let out = &mut io::stdout();
    let outcome = match command {
        Command::List(args) => list::run(&args, out),
        Command::Run(args) => run::run(&args, out),
        Command::Eval(args) => eval::run(&args, own_policy, out),
        Command::Play(args) => play::run(args, out),
        Command::View(args) => view::run(args, out),
        Command::Mcp(args) => mcp::run(args),
        Command::CtfEval(args) => ctf_eval::run(&args, own_policies, out),
        Command::Check(args) => check::run(&args, out),
        Command::New(args) => new::run(&args, out),
        Command::Find(args) => find::run(&args, out),
        Command::Inspect(args) => play::inspect(args, out),
        Command::Info(args) => info::run(&args, out),
        Command::Replay(args) => replay::run(&args, out),
        Command::Export(args) => export::run(&args, out),
        Command::Bench(args) => bench::run(&args, out),
        Command::Soak(args) => soak::run(&args, out),
        Command::Fetch(args) => fetch::run(&args, out),
        Command::Image(action) => image::run(&action, out),
        Command::Doctor(args) => doctor::run(&args, out),
    };
    match outcome {
        Ok(()) => 0,
        // The reader, such as `head`, has all it wants.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) => 0,
        Err(error) => {
            eprintln!("error: {}", terminal::printable(&format!("{error:#}")));
            1
        }
    }
}
