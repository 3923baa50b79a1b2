//! The policy `roomba`. The page has the same in `opponents.js`, for playing red.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Move, Policy, PolicyError, Position, State, Team};

const OBSTACLE: u8 = 8;
const FLAG_CHANNEL: usize = 2;
const GROUND_UNIT_CHANNEL: usize = 4;
const FLAG_DISTANCE: i32 = 5;
const ENEMY_DISTANCE: i32 = 4;
const WHIM: f64 = 0.05;

/// Each unit keeps its heading until something turns it: a wall, a whim, the enemy's flag or an enemy.
#[derive(Clone, Debug)]
pub struct Roomba {
    rng: ChaCha8Rng,
    headings: Vec<Move>,
}

fn at<T: Copy>(grid: &[Vec<T>], [row, column]: Position) -> Option<T> {
    grid.get(usize::try_from(row).ok()?)?.get(usize::try_from(column).ok()?).copied()
}

/// How far an offset lies ahead of a heading, and how far to its side.
fn bearing([rows, columns]: Position, heading: Move) -> (i32, i32) {
    let [down, right] = heading.applied_to([0, 0]);
    (rows * down + columns * right, (rows * right + columns * down).abs())
}

impl Roomba {
    /// The same seed and states give the same orders.
    pub fn new(seed: u64) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(seed), headings: Vec::new() }
    }

    fn pick(&mut self, moves: &[Move], is_wanted: impl Fn(Move) -> bool) -> Move {
        let wanted: Vec<_> = moves.iter().copied().filter(|&each| is_wanted(each)).collect();
        wanted.choose(&mut self.rng).copied().unwrap_or(Move::Stay)
    }

    fn steer(&mut self, state: &State, team: Team, position: Position, mut heading: Move) -> Move {
        let view = &state.views[team];
        // The offsets, in reading order, at which a channel shows the enemy.
        let enemies = |channel: usize, distance: i32| {
            let square =
                (-distance..=distance).flat_map(move |rows| (-distance..=distance).map(move |columns| [rows, columns]));
            square.filter(move |&[rows, columns]| {
                let cell = at(view, [position[0] + rows, position[1] + columns]);
                rows.pow(2) + columns.pow(2) <= distance.pow(2) && cell.is_some_and(|cell| cell[channel] == -1)
            })
        };
        if let Some(flag) = enemies(FLAG_CHANNEL, FLAG_DISTANCE).next() {
            heading = self.pick(&Move::DIRECTIONS, |direction| bearing(flag, direction).0 > 0);
        }
        let is_at_home = at(&state.terrain, position) == Some(team as u8);
        for enemy in enemies(GROUND_UNIT_CHANNEL, ENEMY_DISTANCE) {
            heading = match (is_at_home, enemy.map(i32::signum), bearing(enemy, heading)) {
                (false, _, (1.., 0 | 1)) => heading.reversed(),
                (true, [_, -1], _) => Move::Left,
                (true, [_, 1], _) => Move::Right,
                (true, [1, 0], _) => Move::Down,
                _ => heading,
            };
        }
        if heading == Move::Stay || self.rng.random_bool(WHIM) {
            heading = self.pick(&Move::DIRECTIONS, |_| true);
        }
        let is_open = |direction: Move| {
            let next = direction.applied_to(position);
            at(&state.terrain, next) != Some(OBSTACLE)
                && at(view, next).is_some_and(|cell| cell[GROUND_UNIT_CHANNEL] == 0)
        };
        if !is_open(heading) {
            heading = self.pick(&Move::DIRECTIONS, is_open);
        }
        if self.rng.random_bool(WHIM) { self.pick(&Move::ALL, |_| true) } else { heading }
    }
}

impl Policy for Roomba {
    fn orders(&mut self, state: &State, team: Team) -> Result<Vec<Move>, PolicyError> {
        for (index, unit) in state.units[team].iter().enumerate() {
            if index == self.headings.len() {
                let first = self.pick(&Move::ALL, |_| true);
                self.headings.push(first);
            }
            self.headings[index] = self.steer(state, team, unit.pos, self.headings[index]);
        }
        Ok(self.headings.clone())
    }
}
