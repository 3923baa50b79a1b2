//! Plain data that every layer shares: events, steps, observations, options, snapshots and errors.

mod devices;
mod error;
mod event;
mod format;
mod held;
pub mod limits;
mod log;
mod messages;
pub(crate) mod notation;
mod obs;
mod options;
mod profile;
mod setup;
mod snapshot;
mod step;

pub use muniverse_codegen::{
    Build, Census, Checksum, EnvSpec, Files, GENRES, Genre, Input, Joystick, Key, Layout, ManifestError,
    ManifestErrorKind, MouseType, Package, Patch, Registry,
};

pub use self::devices::{PadEvent, TouchEvent, TouchPhase, TurnEvent};
pub(crate) use self::error::Fault;
pub use self::error::{Error, Result};
pub use self::event::{Event, KeyEvent, Modifiers, MouseAction, MouseButton, MouseEvent};
pub(crate) use self::format::{Format, Versioned};
pub use self::held::Held;
pub(crate) use self::log::{Log, ORIGIN};
pub use self::log::{LogEntry, LogKind};
pub(crate) use self::messages::{low_limits, quoted, warn_once};
pub(crate) use self::notation::{button_name, button_named};
pub use self::obs::Obs;
pub use self::options::{Backend, Fonts, Options};
pub(crate) use self::options::{check_game_options, fits_as_json};
pub use self::profile::Profile;
pub use self::setup::{GameId, Settings, Setup};
pub(crate) use self::snapshot::History;
pub use self::snapshot::Snapshot;
pub use self::step::{RecordedStep, Step};
pub(crate) use self::step::{is_default, step_length};
