//! Suites of games, and scores on them that anyone can check. `docs/benchmark.md` describes the protocol.

mod play;
mod report;
mod results;
mod statistics;
mod suite;
mod verify;

pub use self::play::{Player, play_game};
pub use self::report::{Episode, GameReport, Report, Summary};
pub use self::results::Results;
pub use self::statistics::Spread;
pub use self::suite::{Constant, Split, Suite, SuiteGame, TrainingSettings};
pub use self::verify::verify;
