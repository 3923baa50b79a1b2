//! Lets only a few slots load a page at once. Were all to share the cores, each might miss its deadline.

use std::sync::{Condvar, Mutex};

pub(super) struct Semaphore {
    free: Mutex<usize>,
    returned: Condvar,
}

pub(super) struct Permit<'a>(&'a Semaphore);

impl Semaphore {
    pub(super) fn new(count: usize) -> Self {
        Self { free: Mutex::new(count), returned: Condvar::new() }
    }

    pub(super) fn acquire(&self) -> Permit<'_> {
        *self.returned.wait_while(self.free.lock().unwrap(), |free| *free == 0).unwrap() -= 1;
        Permit(self)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        *self.0.free.lock().unwrap() += 1;
        self.0.returned.notify_one();
    }
}
