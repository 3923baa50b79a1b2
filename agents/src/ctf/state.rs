//! The game's `state()`, typed.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::grid::Position;

/// One side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Team {
    Blue,
    Red,
}

/// A value for each side, which a [`Team`] indexes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct ByTeam<T> {
    pub blue: T,
    pub red: T,
}

impl<T> Index<Team> for ByTeam<T> {
    type Output = T;

    fn index(&self, team: Team) -> &T {
        match team {
            Team::Blue => &self.blue,
            Team::Red => &self.red,
        }
    }
}

/// How a unit moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Kind {
    Air,
    Ground,
}

/// The dead keep their last position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Unit {
    pub kind: Kind,
    pub pos: Position,
    pub alive: bool,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Winner {
    Blue,
    Red,
    Draw,
}

/// Visibility (0 seen, 1 unseen, -1 remembered), territory, flag, obstacle, ground unit and air unit.
/// What is the team's own is 1, and the enemy's -1.
pub type Cell = [i8; 6];

/// The whole game between two turns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct State {
    /// How many turns have been played.
    pub step: u64,
    /// By row: 0 and 1 are blue's and red's territory, 6 and 7 their flags, and 8 an obstacle.
    pub terrain: Vec<Vec<u8>>,
    /// Air units first.
    pub units: ByTeam<Vec<Unit>>,
    /// What each team sees, by row.
    pub views: ByTeam<Vec<Vec<Cell>>>,
    /// How often each team has taken the other's flag.
    pub captures: ByTeam<u64>,
    /// Nothing, until the end.
    pub winner: Option<Winner>,
}
