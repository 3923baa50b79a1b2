//! What a policy is, and the one that plays at random.

use muniverse::Event;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::state::{State, Team};
use crate::agent::tap;
use crate::grid::Move;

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
