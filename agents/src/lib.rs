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

mod agent;
mod baseline;
pub mod benchmark;
mod buttons;
pub mod ctf;
mod from_state;
mod grid;
pub mod htn;
mod jocly;
mod random;
mod rings;
pub mod sa1;
mod tic_tac_toe;

pub use agent::{Agent, Noop, View};
pub use baseline::baseline;
pub use buttons::ButtonPresser;
pub use from_state::FromState;
pub use jocly::RandomMover;
pub use random::Random;
pub use rings::RingMover;
pub use tic_tac_toe::Perfect;
