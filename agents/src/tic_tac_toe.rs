//! The baseline of Tic-Tac-Toe.

use muniverse::{EnvSpec, Event};
use serde::Deserialize;

use crate::{Agent, View, digit, tap};

#[derive(Deserialize)]
struct State {
    board: [u8; 9],
}

/// Marks the first empty cell: by its key, or with a click if the game has no keys.
#[derive(Clone, Debug)]
pub struct Perfect {
    spec: EnvSpec,
    gave_up: Option<String>,
}

impl Perfect {
    /// For Tic-Tac-Toe, or a variant of it.
    pub fn new(spec: &EnvSpec) -> Self {
        Self { spec: spec.clone(), gave_up: None }
    }

    fn next(&self, State { board }: State) -> Result<Vec<Event>, String> {
        let cell = board.iter().position(|&mark| mark == 0).ok_or("the board is full")?;
        let middle = |third: usize, side: u32| (2 * third as u32 + 1) * side / 6;
        Ok(match digit(cell + 1).filter(|key| self.spec.key_whitelist.contains(key)) {
            Some(key) => tap(key).into(),
            None => Event::click(middle(cell % 3, self.spec.width), middle(cell / 3, self.spec.height)).into(),
        })
    }
}

impl Agent for Perfect {
    fn act(&mut self, view: &View) -> Vec<Event> {
        let events = self.gave_up.take().map_or_else(|| self.next(view.state_as()?), Err);
        events.map_err(|reason| self.gave_up = Some(reason)).unwrap_or_default()
    }

    fn wants_state(&self) -> bool {
        true
    }

    fn gave_up(&self) -> Option<&str> {
        self.gave_up.as_deref()
    }
}
