//! A game as a learning problem: numbered actions, a step limit, and the seeds of its episodes.
//!
//! Nothing here needs a browser. Python, `muniverse run`, the MCP server and [`VecEnv`](crate::VecEnv) all use it.
//!
//! ```
//! use muniverse::task::{Action, Progress, Task};
//! use muniverse::{Env, spec_for_name};
//!
//! let mut env = Env::new(spec_for_name("ProbeCanvas-v0")?)?;
//! let mut task = Task::new(env.spec());
//! task.max_steps = Some(3);
//! let mut progress = Progress::new(7);
//! env.reset(Some(progress.seed))?;
//! while !progress.is_done() {
//!     let events = task.act(&mut progress, Action::Index(1))?;
//!     let step = env.step(task.step_duration, &events)?;
//!     task.count(&mut progress, task.step_duration, &events, step);
//! }
//! assert!(progress.truncated && progress.steps == 3);
//! # Ok::<(), muniverse::Error>(())
//! ```

mod actions;
mod devices;
mod intent;
mod joystick;
mod progress;
mod seeds;
mod task;

pub use self::actions::{Action, ActionSpace, CLICK_GRID, Scheme};
pub use self::devices::{Devices, FULL_TILT, Finger, TURN_PIXELS};
pub use self::intent::{Button, Intent};
pub use self::joystick::JOYSTICK_ACTIONS;
pub use self::progress::Progress;
pub use self::seeds::Seeds;
pub use self::task::{Ending, Task};
