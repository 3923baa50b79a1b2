//! Lets a few threads at a time do something, in the order in which they asked.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex};
use std::thread::ThreadId;

use crate::deadline::Deadline;
use crate::waiting::wait_until;

/// A number of permits. A wait for one has a deadline, and can be interrupted.
pub struct Semaphore {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    free: usize,
    waiting: VecDeque<ThreadId>,
}

/// Dropping it gives it back.
pub struct Permit(Arc<Semaphore>);

impl Semaphore {
    /// With `permits` free.
    pub fn new(permits: usize) -> Arc<Self> {
        Arc::new(Self { state: Mutex::new(State { free: permits, waiting: VecDeque::new() }), changed: Condvar::new() })
    }

    /// `None` if the deadline passes or the thread is interrupted first.
    pub fn acquire(self: &Arc<Self>, deadline: Deadline) -> Option<Permit> {
        let thread = std::thread::current().id();
        self.state.lock().unwrap().waiting.push_back(thread);
        let permit = wait_until(deadline, |patience| {
            let must_wait = |state: &mut State| state.free == 0 || state.waiting.front() != Some(&thread);
            let (mut state, _) =
                self.changed.wait_timeout_while(self.state.lock().unwrap(), patience, must_wait).unwrap();
            (!must_wait(&mut state)).then(|| {
                state.free -= 1;
                Permit(Arc::clone(self))
            })
        });
        self.state.lock().unwrap().waiting.retain(|other| *other != thread);
        self.changed.notify_all();
        permit
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.state.lock().unwrap().free += 1;
        self.0.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::waiting::watched;

    #[test]
    fn a_wait_ends_at_its_deadline_or_an_interruption_and_blocks_nobody_after() {
        let semaphore = Semaphore::new(2);
        let permits = [(); 2].map(|()| semaphore.acquire(Deadline::PASSED).unwrap());
        assert!(semaphore.acquire(Deadline::after(Duration::from_millis(10))).is_none());
        assert_eq!(watched(|| true, || semaphore.acquire(Deadline::NEVER).is_none()), (true, true));
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| semaphore.acquire(Deadline::NEVER).is_some());
            drop(permits);
            assert!(waiter.join().unwrap());
        });
    }
}
