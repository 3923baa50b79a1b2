//! Agents that play μniverse environments.
//!
//! ```
//! use muniverse::{Env, spec_for_name};
//! use muniverse_agents::{Agent, Random, View};
//!
//! let mut env = Env::new(spec_for_name("ProbeCanvasShort-v0")?)?;
//! let mut agent = Random::new(env.spec(), 7);
//! env.reset(Some(7))?;
//! let duration = env.spec().step_duration();
//! while !env.step(duration, &agent.act(&View::default()))?.done {}
//! # Ok::<(), muniverse::Error>(())
//! ```

mod random;

use muniverse::{Event, Obs};
pub use random::Random;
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

/// A player for one episode, which acts only through key and mouse events.
pub trait Agent: Send {
    /// The events for the next step.
    fn act(&mut self, view: &View) -> Vec<Event>;

    /// Whether it needs [`View::state`], which costs a round trip each step.
    fn wants_state(&self) -> bool {
        false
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
