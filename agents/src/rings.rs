//! The baseline of Rings and Poles: its task network, and an agent that carries out the plan.

use std::collections::{BTreeMap, VecDeque};

use muniverse::{Event, Key};
use serde::Deserialize;

use crate::agent::{digit, tap};
use crate::from_state::{FromState, Strategy};
use crate::htn::{self, Domain, Method, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
enum Pole {
    A,
    B,
    C,
}

#[derive(Clone, Copy)]
enum Task {
    Play(usize),
    Setup(usize),
    Transfer { rings: usize, from: Pole, to: Pole, spare: Pole },
}

/// Places a ring that is on no pole, or moves one.
#[derive(Clone, Copy, Debug)]
struct Action {
    ring: usize,
    from: Option<Pole>,
    to: Pole,
}

/// Which pole each ring is on.
#[derive(Clone)]
struct Facts(BTreeMap<usize, Pole>);

impl Domain for Facts {
    type Task = Task;
    type Action = Action;

    fn methods(&self, task: &Task) -> Vec<Method<Task, Action>> {
        let method = |guard, steps| Method { guard, steps };
        let transfer = |rings, from, to, spare| Step::Task(Task::Transfer { rings, from, to, spare });
        match *task {
            Task::Play(rings) => {
                vec![method(true, vec![Step::Task(Task::Setup(rings)), transfer(rings, Pole::A, Pole::C, Pole::B)])]
            }
            Task::Setup(0) | Task::Transfer { rings: 0, .. } => vec![method(true, vec![])],
            Task::Setup(ring) => {
                let (is_placed, rest) = (self.0.contains_key(&ring), Step::Task(Task::Setup(ring - 1)));
                let place = Step::Action(Action { ring, from: None, to: Pole::A });
                vec![method(is_placed, vec![rest.clone()]), method(!is_placed, vec![place, rest])]
            }
            Task::Transfer { rings, from, to, spare } => {
                let largest = Step::Action(Action { ring: rings, from: Some(from), to });
                let steps = vec![transfer(rings - 1, from, spare, to), largest, transfer(rings - 1, spare, to, from)];
                vec![method(self.0.get(&rings) == Some(&from), steps)]
            }
        }
    }

    fn after(&self, &Action { ring, from, to }: &Action) -> Option<Self> {
        let is_blocked = self.0.range(..ring).any(|(_, &pole)| pole == to || Some(pole) == from);
        let mut next = self.clone();
        (next.0.insert(ring, to) == from && !is_blocked).then_some(next)
    }
}

#[derive(Deserialize)]
pub(crate) struct State {
    rings: usize,
    poles: BTreeMap<Pole, Vec<usize>>,
    actions: u64,
    last_event: GameEvent,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum GameEvent {
    PlayGame,
    RingPlaced,
    RingMoved,
    RingFailedToPlace { ring: usize },
    RingFailedToMove { ring: usize },
}

/// Plans Rings and Poles with [`htn`], then issues one action at a time and awaits its event.
pub type RingMover = FromState<Planning>;

#[derive(Debug, Default)]
pub struct Planning {
    plan: VecDeque<Action>,
    /// The game's count of actions when the last was issued.
    issued_at: Option<u64>,
}

impl Strategy for Planning {
    type State = State;

    fn next(&mut self, State { rings, poles, actions, last_event }: State) -> Result<Vec<Event>, String> {
        if self.issued_at == Some(actions) {
            return Ok(Vec::new());
        }
        match last_event {
            GameEvent::PlayGame => {
                let on = poles.into_iter().flat_map(|(pole, rings)| rings.into_iter().map(move |ring| (ring, pole)));
                let plan = htn::plan(Facts(on.collect()), Task::Play(rings));
                self.plan = plan.map_err(|why| format!("it found no plan ({why:?})"))?.into();
            }
            GameEvent::RingPlaced | GameEvent::RingMoved => {}
            GameEvent::RingFailedToPlace { ring } | GameEvent::RingFailedToMove { ring } => {
                return Err(format!("an action on ring {ring} failed, so it abandoned its plan"));
            }
        }
        let Action { ring, to, .. } = self.plan.pop_front().ok_or("it has no plan left")?;
        self.issued_at = Some(actions);
        let keys = [digit(ring).ok_or("a ring has no key")?, [Key::KeyA, Key::KeyB, Key::KeyC][to as usize]];
        Ok(keys.into_iter().flat_map(tap).collect())
    }
}
