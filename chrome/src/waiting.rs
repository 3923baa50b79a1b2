//! Waits that the caller can cut short, as Python must for Ctrl-C.

use std::cell::RefCell;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::deadline::{Deadline, LONGEST_GAP};

/// How often a long wait asks whether to stop. Shorter work is never interrupted.
const CHECK_INTERVAL: Duration = LONGEST_GAP.checked_div(2).unwrap();

struct Watch {
    should_stop: Box<dyn FnMut() -> bool>,
    next_check: Instant,
    stopped: bool,
}

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

/// Runs `work`, and says whether `should_stop` stopped it: every wait on this thread then times out at once.
pub fn watched<T>(should_stop: impl FnMut() -> bool + 'static, work: impl FnOnce() -> T) -> (T, bool) {
    let next_check = Instant::now() + CHECK_INTERVAL;
    let outer = WATCH.replace(Some(Watch { should_stop: Box::new(should_stop), next_check, stopped: false }));
    let outcome = work();
    (outcome, WATCH.replace(outer).is_some_and(|watch| watch.stopped))
}

/// Whether this thread has been told to stop waiting.
pub fn is_interrupted() -> bool {
    // The watch is taken out, because the check may run a signal handler that calls us again.
    let Some(mut watch) = WATCH.take() else { return false };
    if !watch.stopped && Instant::now() >= watch.next_check {
        watch.stopped = (watch.should_stop)();
        watch.next_check = Instant::now() + CHECK_INTERVAL;
    }
    let stopped = watch.stopped;
    WATCH.set(Some(watch));
    stopped
}

/// Repeats an attempt, which may wait as long as it is told, until it succeeds, the deadline passes or
/// the thread is interrupted.
pub fn wait_until<T>(deadline: impl Into<Deadline>, mut attempt: impl FnMut(Duration) -> Option<T>) -> Option<T> {
    let deadline = deadline.into();
    while !is_interrupted() {
        let outcome = attempt(deadline.time_left().min(CHECK_INTERVAL));
        if outcome.is_some() || deadline.has_passed() {
            return outcome;
        }
    }
    None
}

/// As `Receiver::recv_timeout`, but an interruption is a timeout too.
pub fn receive_by<T>(receiver: &Receiver<T>, deadline: impl Into<Deadline>) -> Result<T, RecvTimeoutError> {
    let is_final = |received: &Result<T, _>| !matches!(received, Err(RecvTimeoutError::Timeout));
    wait_until(deadline, |patience| Some(receiver.recv_timeout(patience)).filter(is_final))
        .unwrap_or(Err(RecvTimeoutError::Timeout))
}
