//! The baseline of Jocly's board games.

use muniverse::Event;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

use crate::from_state::{FromState, Strategy};

#[derive(Deserialize)]
pub(crate) struct State {
    moves: Vec<Move>,
}

#[derive(Deserialize)]
struct Move {
    clicks: Vec<[u32; 2]>,
}

/// Plays a whole move each step, any legal one as likely as another.
pub type RandomMover = FromState<AnyMove>;

#[derive(Clone, Debug)]
pub struct AnyMove {
    dice: ChaCha8Rng,
}

impl RandomMover {
    /// For any game of the `jocly` family.
    pub fn new(seed: u64) -> Self {
        Self::following(AnyMove { dice: ChaCha8Rng::seed_from_u64(seed) })
    }
}

impl Strategy for AnyMove {
    type State = State;

    fn next(&mut self, State { moves }: State) -> Result<Vec<Event>, String> {
        let chosen = moves.choose(&mut self.dice).ok_or("there is no legal move")?;
        Ok(chosen.clicks.iter().flat_map(|&[x, y]| Event::click(x, y)).collect())
    }
}
