//! Lets only a few slots load a page at once. Were all to share the cores, each might miss its deadline.

use std::sync::{Condvar, Mutex};

pub(super) struct Turns {
    free: Mutex<usize>,
    returned: Condvar,
}

pub(super) struct Turn<'a>(&'a Turns);

impl Turns {
    pub(super) fn new(count: usize) -> Self {
        Self { free: Mutex::new(count), returned: Condvar::new() }
    }

    pub(super) fn take(&self) -> Turn<'_> {
        *self.returned.wait_while(self.free.lock().unwrap(), |free| *free == 0).unwrap() -= 1;
        Turn(self)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.0.free.lock().unwrap() += 1;
        self.0.returned.notify_one();
    }
}
