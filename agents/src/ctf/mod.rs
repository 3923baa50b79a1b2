//! Capture the Flag: its state, its files, and policies that order a team's units.

mod files;
mod roomba;
mod state;

pub use files::{MAX_FILE_BYTES, file_options};
use muniverse::Event;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
pub use roomba::Roomba;
pub use state::{ByTeam, Cell, Kind, State, Team, Unit, Winner};

use crate::from_state::{FromState, Strategy};
pub use crate::grid::{Move, Position};
use crate::tap;

/// Why a policy has no orders.
pub type PolicyError = Box<dyn std::error::Error + Send + Sync>;

/// Plays one team, for one episode.
pub trait Policy: Send {
    /// A move for each of the team's units, in order. Those of the dead are ignored.
    fn orders(&mut self, state: &State, team: Team) -> Result<Vec<Move>, PolicyError>;
}

/// The keys that give a policy's orders for this turn.
pub fn order_events(policy: &mut dyn Policy, state: &State, team: Team) -> Result<Vec<Event>, PolicyError> {
    let (orders, units) = (policy.orders(state, team)?, &state.units[team]);
    if orders.len() != units.len() {
        let (given, needed) = (orders.len(), units.len());
        return Err(format!("a policy gave {given} actions for {needed} units; the dead need one too").into());
    }
    let living = orders.into_iter().zip(units).filter(|(_, unit)| unit.alive);
    Ok(living.flat_map(|(order, _)| tap(order.key())).collect())
}

/// The policy `random`: uniform over the five moves.
#[derive(Clone, Debug)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// The same seed gives the same orders.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }
}

impl Policy for Dice {
    fn orders(&mut self, state: &State, team: Team) -> Result<Vec<Move>, PolicyError> {
        Ok(state.units[team].iter().map(|_| Move::ALL[self.0.random_range(0..Move::ALL.len())]).collect())
    }
}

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
