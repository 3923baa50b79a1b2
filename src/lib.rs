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

// Layers, from the bottom. Each uses only those before it.
mod model;

mod game;
pub mod task;

mod browser;
mod capture;

mod session;

mod env;
pub mod original;

mod recording;

mod wrappers;

mod replay;
mod vector;

pub use browser::{BrowserInfo, docker, fetched_browser, find_browser};
pub use env::{Env, Environment, interruptible};
pub use game::{
    cache_dir, env_specs, env_specs_in, fetch, fetch_problem, games_dir_problems, is_fetched, registry_client,
    spec_for_name, spec_for_name_in, stored_proof, use_python,
};
#[doc(hidden)]
pub use game::{game_file, npm_release};
#[doc(hidden)]
pub use model::Profile;
pub use model::{
    Backend, Build, Census, Checksum, EnvSpec, Error, Event, Files, Fonts, GENRES, GameId, Genre, Held, Input,
    Joystick, Key, KeyEvent, Layout, LogEntry, LogKind, ManifestError, ManifestErrorKind, Modifiers, MouseAction,
    MouseButton, MouseEvent, MouseType, Obs, Options, Package, PadEvent, Patch, RecordedStep, Registry, Result,
    Settings, Setup, Snapshot, Step, TouchEvent, TouchPhase, TurnEvent, limits,
};
pub use recording::Recording;
pub use replay::Replay;
pub use vector::{Autoreset, Batch, Moment, Outcome, VecEnv, VecOptions};
pub use wrappers::{CursorEnv, RecordEnv, Wrappers};

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct RustPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/recordings.md")]
struct RecordingsPage;
