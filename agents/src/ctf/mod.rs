//! Capture the Flag: its state, its files, and policies that order a team's units.

mod commander;
mod files;
mod policy;
mod roomba;
mod state;

pub use self::commander::{Command, Commander};
pub use self::files::{MAX_FILE_BYTES, file_options};
pub use self::policy::{Dice, Policy, PolicyError, order_events};
pub use self::roomba::Roomba;
pub use self::state::{ByTeam, Cell, Kind, State, Team, Unit, Winner};
pub use crate::grid::{Move, Position};
