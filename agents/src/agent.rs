//! What every agent is, and the simplest one.

use muniverse::{Event, Key, Obs};
use serde_json::Value;

/// What an agent is shown before a step.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct View<'a> {
    /// The current frame, if the caller observes.
    pub obs: Option<&'a Obs>,
    /// The game's `state()`, if the agent [wants it](Agent::wants_state).
    pub state: Option<&'a Value>,
}

impl<'a> View<'a> {
    /// A view of a game's `state()` alone, which is all that a [`baseline`](crate::baseline) needs.
    pub fn of_state(state: &'a Value) -> Self {
        Self { obs: None, state: Some(state) }
    }
}

/// A player for one episode, which acts only through input events.
pub trait Agent: Send {
    /// The events for the next step.
    fn act(&mut self, view: &View) -> Vec<Event>;

    /// Whether it needs [`View::state`], which costs a round trip each step.
    fn wants_state(&self) -> bool {
        false
    }

    /// Why it can play no further, once [`act`](Self::act) has found that. It then gives no more events.
    fn gave_up(&self) -> Option<&str> {
        None
    }
}

/// Never touches the controls.
#[derive(Clone, Copy, Debug, Default)]
pub struct Noop;

impl Agent for Noop {
    fn act(&mut self, _: &View) -> Vec<Event> {
        Vec::new()
    }
}

pub(crate) fn tap(key: Key) -> [Event; 2] {
    [Event::key_down(key), Event::key_up(key)]
}

/// The key of a digit from 1 to 9.
pub(crate) fn digit(number: usize) -> Option<Key> {
    format!("Digit{number}").parse().ok()
}
