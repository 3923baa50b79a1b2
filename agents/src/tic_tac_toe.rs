//! The baseline of Tic-Tac-Toe.

use muniverse::{EnvSpec, Event};
use serde::Deserialize;

use crate::agent::{digit, tap};
use crate::from_state::{FromState, Strategy};

#[derive(Deserialize)]
pub(crate) struct State {
    board: [u8; 9],
}

/// Marks the first empty cell: by its key, or with a click if the game has no keys.
pub type Perfect = FromState<FirstEmpty>;

#[derive(Clone, Debug)]
pub struct FirstEmpty {
    spec: EnvSpec,
}

impl Perfect {
    /// For Tic-Tac-Toe, or a variant of it.
    pub fn new(spec: &EnvSpec) -> Self {
        Self::following(FirstEmpty { spec: spec.clone() })
    }
}

impl Strategy for FirstEmpty {
    type State = State;

    fn next(&mut self, State { board }: State) -> Result<Vec<Event>, String> {
        let cell = board.iter().position(|&mark| mark == 0).ok_or("the board is full")?;
        let middle = |third: usize, side: u32| (2 * third as u32 + 1) * side / 6;
        Ok(match digit(cell + 1).filter(|key| self.spec.key_whitelist.contains(key)) {
            Some(key) => tap(key).into(),
            None => Event::click(middle(cell % 3, self.spec.width), middle(cell / 3, self.spec.height)).into(),
        })
    }
}
