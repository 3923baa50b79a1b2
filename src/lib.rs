//! Real browser games as reinforcement-learning environments.
//!
//! Headless Chrome runs a game under a virtual clock. A step sends keys and mouse events, advances
//! exact game time, and returns the reward read from the game's own JavaScript. The same game, seed
//! and inputs always give the same rewards and pixels.
//!
//! ```
//! use muniverse::{Env, Event, Key, spec_for_name};
//! use std::time::Duration;
//!
//! let mut env = Env::new(spec_for_name("ProbeCanvas-v0")?)?;
//! env.reset(Some(7))?;
//! let step = env.step(Duration::from_secs(1) / 15, &[Event::key_down(Key::ArrowLeft)])?;
//! assert!(!step.done);
//! assert_eq!(env.observe()?.rgb().len(), 320 * 480 * 3);
//! # Ok::<(), muniverse::Error>(())
//! ```

mod backend;
mod controls;
mod cursor;
mod delta;
pub mod docker;
mod env;
mod environment;
mod episode;
mod error;
mod event;
mod fetch;
mod frames;
mod game;
mod host;
mod interrupt;
pub mod limits;
mod link;
mod log;
mod measuring;
mod notation;
mod obs;
mod opening;
mod options;
pub mod original;
mod polling;
mod protocol;
mod recorded_step;
mod recording;
mod registry;
mod responses;
mod script;
mod server;
mod setup;
mod site;
mod snapshot;
mod vector;
mod visit;
mod wrappers;

pub use backend::{fetched_browser, find_browser};
pub use cursor::CursorEnv;
pub use env::{Env, Step};
pub use environment::Environment;
pub use error::{Error, Result};
pub use event::{Event, KeyEvent, Modifiers, MouseAction, MouseButton, MouseEvent};
pub use fetch::{cache_dir, fetch, is_fetched, registry_client};
pub use host::BrowserInfo;
pub use interrupt::interruptible;
#[doc(hidden)]
pub use measuring::Profile;
pub use muniverse_codegen::{
    Census, Checksum, EnvSpec, Files, Input, Key, Layout, ManifestError, MouseType, Package, Patch, Registry,
};
pub use obs::Obs;
pub use options::{Backend, Options};
pub use recorded_step::RecordedStep;
pub use recording::{RecordEnv, Recording, Replay};
pub use registry::{env_specs, env_specs_in, spec_for_name, spec_for_name_in, stored_proof};
pub use setup::{GameId, Settings, Setup};
pub use snapshot::Snapshot;
pub use vector::{Autoreset, Batch, Moment, Outcome, VecEnv, VecOptions};
pub use wrappers::Wrappers;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/recordings.md")]
struct RecordingsPage;
