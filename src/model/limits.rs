//! The sizes past which μniverse refuses.

use std::time::Duration;

pub use muniverse_codegen::MAX_SIDE;
pub use muniverse_container::{MAX_MEMORY_BYTES as MAX_CONTAINER_BYTES, MAX_PROCESSES as MAX_CONTAINER_PROCESSES};

/// The most environments in one `VecEnv`.
pub const MAX_SLOTS: usize = 1024;
/// The longest step.
pub const MAX_STEP: Duration = Duration::from_secs(3600);
/// The most events in one step.
pub const MAX_EVENTS: usize = 10_000;
/// The longest text of one key event, in UTF-16 units: what Chrome's own key events hold.
pub const MAX_KEY_TEXT: usize = 3;
/// The most fingers on a touch screen.
pub const MAX_FINGERS: u8 = 10;
/// How many buttons the gamepad has.
pub const PAD_BUTTONS: u8 = 17;
/// How many axes the gamepad has.
pub const PAD_AXES: u8 = 4;
/// The largest JSON text that `state()` may return.
pub const MAX_STATE_BYTES: usize = 16 << 20;
/// The most that a game's options may take as JSON text.
pub const MAX_OPTIONS_BYTES: usize = 16 << 20;
/// How deeply a game's options may nest. Recordings and snapshots hold them, and must stay readable.
pub const MAX_OPTIONS_DEPTH: usize = 100;
/// The most that a game's adapters and style may take together as JSON text.
pub const MAX_SCRIPT_BYTES: usize = 16 << 20;
/// How many of the latest log lines are kept.
pub const MAX_LOG_LINES: usize = 1000;
/// The length at which a log line is cut, in characters.
pub const MAX_LOG_LINE_CHARS: usize = 2000;
/// The most that a package's archive, or any one served file, may hold.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// The most that a package may hold once unpacked.
pub const MAX_UNPACKED_BYTES: u64 = 4 << 30;
/// The most entries in a package.
pub const MAX_PACKAGE_ENTRIES: usize = 200_000;
/// The most that an episode's steps may take, as text, for `save` to work: over a million steps.
pub const MAX_HISTORY_BYTES: usize = 64 << 20;
/// The largest file in a recording.
pub const MAX_RECORDING_BYTES: u64 = 4 << 30;
