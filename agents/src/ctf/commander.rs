//! The agent that plays two policies' orders through the keyboard.

use muniverse::Event;

use super::policy::{Policy, order_events};
use super::state::{ByTeam, State, Team};
use crate::agent::tap;
use crate::from_state::{FromState, Strategy};
use crate::grid::Move;

/// Gives a whole team's orders in each step: blue's, and red's when the game waits for them.
pub type Commander = FromState<Command>;

/// What a [`Commander`] keeps between steps.
pub struct Command {
    policies: ByTeam<Box<dyn Policy>>,
    /// The last turn for which it has given orders.
    ordered: Option<u64>,
    /// Red's, for that turn, that have not been sent.
    held_back: Vec<Event>,
}

impl Commander {
    /// `red` plays only with `CONTROL_ALL`.
    pub fn new(blue: impl Policy + 'static, red: impl Policy + 'static) -> Self {
        Self::following(Command {
            policies: ByTeam { blue: Box::new(blue), red: Box::new(red) },
            ordered: None,
            held_back: Vec::new(),
        })
    }
}

impl Strategy for Command {
    type State = State;

    fn next(&mut self, state: State) -> Result<Vec<Event>, String> {
        if self.ordered.replace(state.step) == Some(state.step) {
            return Ok(std::mem::take(&mut self.held_back));
        }
        let orders =
            |policy: &mut dyn Policy, team| order_events(policy, &state, team).map_err(|error| error.to_string());
        let blue = orders(&mut *self.policies.blue, Team::Blue)?;
        self.held_back = orders(&mut *self.policies.red, Team::Red)?;
        // With no blue unit left, the first key either orders a red one or ends the turn.
        Ok(match (blue.is_empty(), self.held_back.is_empty()) {
            (false, _) => blue,
            (true, false) => self.held_back.drain(..2).collect(),
            (true, true) => tap(Move::Stay.key()).into(),
        })
    }
}
