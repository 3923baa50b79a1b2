//! One environment: the order of calls, the episode, and recovery from faults.

mod draw_size;
mod env;
mod environment;
mod episode;
mod episode_state;
mod faults;
mod interrupt;
mod measuring;
mod restore;
mod shortcuts;
mod start;

pub use self::env::Env;
pub use self::environment::Environment;
pub use self::interrupt::interruptible;
pub(crate) use self::interrupt::{on_own_thread, receive, spawn};
