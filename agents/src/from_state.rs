//! What the baselines share: reading the game's state, and giving up.

use muniverse::Event;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::agent::{Agent, View};

pub(crate) trait Strategy: Send {
    type State: DeserializeOwned;

    /// The events for the next step, or why it gives up.
    fn next(&mut self, state: Self::State) -> Result<Vec<Event>, String>;
}

/// An agent that plays from `state()` alone, until it gives up.
#[derive(Clone, Debug, Default)]
pub struct FromState<S> {
    strategy: S,
    gave_up: Option<String>,
}

impl<S> FromState<S> {
    pub(crate) fn following(strategy: S) -> Self {
        Self { strategy, gave_up: None }
    }
}

fn ask<S: Strategy>(strategy: &mut S, view: &View) -> Result<Vec<Event>, String> {
    let state = view.state.ok_or("it was not shown the game's `state()`")?;
    strategy.next(S::State::deserialize(state).map_err(|error| format!("this is not its game's state: {error}"))?)
}

impl<S: Strategy> Agent for FromState<S> {
    fn act(&mut self, view: &View) -> Vec<Event> {
        if self.gave_up.is_some() {
            return Vec::new();
        }
        ask(&mut self.strategy, view).map_err(|reason| self.gave_up = Some(reason)).unwrap_or_default()
    }

    fn wants_state(&self) -> bool {
        true
    }

    fn gave_up(&self) -> Option<&str> {
        self.gave_up.as_deref()
    }
}
