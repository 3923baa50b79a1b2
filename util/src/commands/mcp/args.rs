//! The flags of `muniverse mcp`.

use crate::support::flags::{EnvFlags, RecordFlags, SuiteFlags};

#[derive(clap::Parser)]
pub(crate) struct Args {
    /// Test the model on this suite's games and seeds, with its step limits, and write the results
    #[arg(long, value_name = "NAME", conflicts_with = "record")]
    pub(super) suite: Option<String>,
    /// What a reply shows of the game
    #[arg(long, value_enum, default_value_t = Sent::Both)]
    pub(super) send: Sent,
    #[command(flatten)]
    pub(super) part: SuiteFlags,
    #[command(flatten)]
    pub(super) record: RecordFlags,
    #[command(flatten)]
    pub(super) env: EnvFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Sent {
    /// The frame, and what a player may know of the state
    Both,
    /// Only the frame
    Pictures,
    /// Only the state
    Text,
}
