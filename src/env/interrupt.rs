//! Stopping a call that is waiting.

use std::sync::mpsc::{Receiver, RecvTimeoutError};

use muniverse_chrome::Deadline;
use muniverse_chrome::waiting::{receive_by, watched};

use crate::model::{Error, Result, low_limits};

/// Runs `work`, asking `should_stop` ten times a second while it waits for a browser. If that says so, the
/// call fails with [`Error::Interrupted`]. An [`Env`](crate::Env) then needs a reset; a
/// [`VecEnv`](crate::VecEnv)'s steps stay in flight.
pub fn interruptible<T>(should_stop: impl FnMut() -> bool + 'static, work: impl FnOnce() -> Result<T>) -> Result<T> {
    match watched(should_stop, work) {
        (Err(_), true) => Err(Error::Interrupted),
        (outcome, _) => outcome,
    }
}

/// Runs `work` on a thread of its own, so that an interruption need not wait for a download or an image's build.
pub(crate) fn on_own_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let (sender, outcome) = std::sync::mpsc::channel();
    spawn("muniverse-open", move || drop(sender.send(work())))?;
    receive(&outcome)?
}

pub(crate) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<std::thread::JoinHandle<()>> {
    let spawned = std::thread::Builder::new().name(name.into()).spawn(work);
    spawned.map_err(|error| Error::Launch(format!("cannot start a thread: {error}{}", low_limits())))
}

/// Waits for a thread of ours. There is no deadline, since a download or an image's build may take any time.
pub(crate) fn receive<T>(receiver: &Receiver<T>) -> Result<T> {
    receive_by(receiver, Deadline::NEVER).map_err(|error| match error {
        RecvTimeoutError::Timeout => Error::Interrupted,
        RecvTimeoutError::Disconnected => Error::Closed,
    })
}
