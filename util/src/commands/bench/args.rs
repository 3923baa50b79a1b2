//! The flags of `muniverse bench`.

use std::time::Duration;

use crate::support::flags::{EnvFlags, parse_seconds};

const PROBES: [&str; 3] = ["ProbeCanvas-v0", "ProbeGl-v0", "ProbeDom-v0"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The games to measure
    #[arg(value_name = "GAME", default_values = PROBES)]
    pub(super) games: Vec<String>,
    /// How long to step each game
    #[arg(long, default_value = "3", value_parser = parse_seconds)]
    pub(super) seconds: Duration,
    /// Leave out resets and memory
    #[arg(long)]
    pub(super) steps_only: bool,
    /// Measure the cost of recording and of restoring instead
    #[arg(long)]
    pub(super) recording: bool,
    /// Measure this many environments in one `VecEnv` instead
    #[arg(long, value_name = "COUNT", conflicts_with = "recording")]
    pub(super) envs: Option<usize>,
    /// Measure training instead: random actions in 8 environments at 84x84, resets included
    #[arg(long, conflicts_with = "recording")]
    pub(super) train: bool,
    /// With --envs, how many browsers they share
    #[arg(long, value_name = "COUNT", requires = "envs")]
    pub(super) browsers: Option<usize>,
    /// With --recording, the longer of the two recordings that are written; the other is a tenth as long
    #[arg(long, value_name = "STEPS", default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(10..))]
    pub(super) write_steps: u32,
    /// Print one JSON line a game
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) env: EnvFlags,
}
