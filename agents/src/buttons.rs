//! The baseline of Buttons and Doors: its memory of the maze, as a world for the solver.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use muniverse::Event;
use serde::Deserialize;

use crate::agent::tap;
use crate::from_state::{FromState, Strategy};
use crate::grid::{Move, Position};
use crate::sa1::{Decision, Policy, Solver, World};

#[derive(Deserialize)]
pub(crate) struct State {
    pos: Position,
    target: char,
    cells: Vec<(i32, i32, char)>,
    entities: Vec<Entity>,
}

#[derive(Deserialize)]
struct Entity {
    id: char,
    pos: Position,
    /// Only a door has it.
    open: Option<bool>,
}

#[derive(Default)]
struct Maze {
    agent: Position,
    /// Whether each cell that has been seen can be entered.
    is_passable: HashMap<Position, bool>,
    entities: BTreeMap<char, Entity>,
    in_view: Vec<char>,
}

impl Maze {
    fn observe(&mut self, State { pos, cells, entities, .. }: State) {
        self.agent = pos;
        self.is_passable.extend(cells.into_iter().map(|(row, column, cell)| ([row, column], cell != '#')));
        // A neighbour that is not in view is off the grid.
        for direction in Move::DIRECTIONS {
            self.is_passable.entry(direction.applied_to(pos)).or_insert(false);
        }
        self.in_view = entities.iter().map(|entity| entity.id).collect();
        for entity in entities {
            self.is_passable.insert(entity.pos, entity.open != Some(false));
            self.entities.insert(entity.id, entity);
        }
    }

    /// The first move of a shortest known way to a goal.
    fn way_to(&self, is_goal: impl Fn(Position) -> bool) -> Option<Move> {
        let (mut queue, mut reached) = (VecDeque::from([(self.agent, Move::Stay)]), HashSet::from([self.agent]));
        while let Some((position, first)) = queue.pop_front() {
            if is_goal(position) {
                return Some(first);
            }
            for direction in Move::DIRECTIONS {
                let next = direction.applied_to(position);
                if self.is_passable.get(&next) == Some(&true) && reached.insert(next) {
                    queue.push_back((next, if first == Move::Stay { direction } else { first }));
                }
            }
        }
        None
    }

    fn way_onto(&self, id: &char) -> Option<Move> {
        let place = self.entities.get(id)?.pos;
        self.way_to(|position| position == place)
    }
}

fn manhattan(one: Position, other: Position) -> u32 {
    one[0].abs_diff(other[0]) + one[1].abs_diff(other[1])
}

impl World for Maze {
    type Id = char;
    /// Staying is a press.
    type Action = Move;

    fn entities(&self) -> Vec<char> {
        self.entities.keys().copied().collect()
    }

    fn is_reachable(&self, id: &char) -> bool {
        self.way_onto(id).is_some()
    }

    fn distance_to(&self, id: &char) -> u32 {
        manhattan(self.agent, self.entities[id].pos)
    }

    fn distance_between(&self, one: &char, other: &char) -> Option<u32> {
        Some(manhattan(self.entities.get(one)?.pos, self.entities.get(other)?.pos))
    }

    fn refresh(&mut self, id: &char) -> Option<Move> {
        if self.in_view.contains(id) {
            return None;
        }
        let place = self.entities.get(id).map(|entity| entity.pos);
        place.and_then(|place| self.way_to(|position| manhattan(position, place) == 1)).or_else(|| self.explore())
    }

    fn interact(&mut self, id: &char) -> Option<(Move, bool)> {
        let next = self.way_onto(id)?;
        if next == Move::Stay {
            // The press may open any of them, out of sight.
            for door in self.entities.values().filter(|entity| entity.open == Some(false)) {
                self.is_passable.remove(&door.pos);
            }
        }
        Some((next, next == Move::Stay))
    }

    fn explore(&mut self) -> Option<Move> {
        self.way_to(|position| {
            Move::DIRECTIONS.iter().any(|direction| !self.is_passable.contains_key(&direction.applied_to(position)))
        })
    }
}

/// Plays Buttons and Doors with the [`sa1`](crate::sa1) solver: it presses buttons until the target is open.
pub type ButtonPresser = FromState<Pressing>;

pub struct Pressing {
    policy: Policy,
    seed: u64,
    maze: Maze,
    /// Made once the target is known.
    solver: Option<Solver<Maze>>,
}

impl ButtonPresser {
    /// Only [`Policy::Random`] uses the seed.
    pub fn new(policy: Policy, seed: u64) -> Self {
        Self::following(Pressing { policy, seed, maze: Maze::default(), solver: None })
    }
}

impl Strategy for Pressing {
    type State = State;

    fn next(&mut self, state: State) -> Result<Vec<Event>, String> {
        let target = state.target;
        self.maze.observe(state);
        let is_button = |maze: &Maze, id: &char| maze.entities[id].open.is_none();
        let is_open = |maze: &Maze, id: &char| maze.entities.get(id).is_some_and(|door| door.open == Some(true));
        let solver = self.solver.get_or_insert_with(|| Solver::new(target, is_button, is_open, self.policy, self.seed));
        match solver.decide(&mut self.maze) {
            Decision::Act(next) => Ok(tap(next.key()).into()),
            Decision::Succeed => Ok(Vec::new()),
            Decision::Fail => Err(format!("it pressed each button that it could reach, and door {target} is not open")),
        }
    }
}
