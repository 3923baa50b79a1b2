//! A slot's thread, and the caller's end of it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use super::slot::{Reply, Slot};
use crate::env::{interruptible, receive, spawn};
use crate::model::{Error, Result};

/// Given to work that only closing should interrupt.
const UNTIL_CLOSED: u64 = u64::MAX - 1;

type Job = Box<dyn FnOnce(&mut Slot) + Send>;

pub(super) struct Answer {
    pub(super) slot: usize,
    pub(super) ticket: u64,
    pub(super) reply: Result<Reply>,
}

pub(super) struct Worker {
    index: usize,
    jobs: Sender<(u64, Job)>,
    thread: JoinHandle<()>,
    answers: Sender<Answer>,
    /// The latest request's. Answers to earlier ones are no longer wanted.
    pub(super) ticket: u64,
    /// A job with an earlier ticket stops waiting for its page.
    earliest_wanted: Arc<AtomicU64>,
}

impl Worker {
    pub(super) fn start(mut slot: Slot, index: usize, answers: Sender<Answer>) -> Result<Self> {
        let (jobs, queue) = channel::<(u64, Job)>();
        let earliest_wanted = Arc::<AtomicU64>::default();
        let earliest = Arc::clone(&earliest_wanted);
        let thread = spawn("muniverse-slot", move || {
            let mut run = |ticket: u64, job: Job| {
                let earliest = Arc::clone(&earliest);
                let _ = interruptible(
                    move || ticket < earliest.load(Ordering::Relaxed),
                    || {
                        // The thread must live on, or the caller would wait for ever for its next answer.
                        let _ = catch_unwind(AssertUnwindSafe(|| job(&mut slot)));
                        Ok(())
                    },
                );
            };
            for (ticket, job) in queue {
                run(ticket, job);
                // Loading ahead belongs to the request that ended the episode, and is abandoned with it.
                if ticket != UNTIL_CLOSED && ticket >= earliest.load(Ordering::Relaxed) {
                    run(ticket, Box::new(Slot::prefetch));
                }
            }
        })?;
        Ok(Self { index, jobs, thread, answers, ticket: 0, earliest_wanted })
    }

    /// The reply goes to the channel that all slots share.
    pub(super) fn request(&mut self, work: impl FnOnce(&mut Slot) -> Result<Reply> + Send + 'static) {
        self.ticket += 1;
        let (slot, ticket, answers) = (self.index, self.ticket, self.answers.clone());
        let job = move |own: &mut Slot| {
            // Without an answer, the caller would wait for ever.
            let reply = catch_unwind(AssertUnwindSafe(|| work(own))).unwrap_or_else(|_| {
                Err(Error::Protocol { game: own.env.spec().name.clone(), problem: "μniverse itself panicked".into() })
            });
            drop(answers.send(Answer { slot, ticket, reply }));
        };
        self.jobs.send((ticket, Box::new(job))).expect("a slot's thread lasts as long as its jobs");
    }

    /// Runs `work` after the slot's earlier jobs.
    pub(super) fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Slot) -> Result<T> + Send + 'static,
    ) -> Receiver<Result<T>> {
        let (sender, outcome) = channel();
        let _ = self.jobs.send((UNTIL_CLOSED, Box::new(move |slot| drop(sender.send(work(slot))))));
        outcome
    }

    /// Stops the requests so far from waiting any longer for a page that may have hung.
    pub(super) fn abandon_requests(&self) {
        self.earliest_wanted.store(self.ticket + 1, Ordering::Relaxed);
    }

    /// Starts closing, and returns the wait for it, so that all slots can close at once.
    pub(super) fn close(self) -> impl FnOnce() -> Result<()> {
        self.earliest_wanted.store(u64::MAX, Ordering::Relaxed);
        let closed = self.ask(|slot| slot.env.close());
        let thread = self.thread;
        move || receive(&closed)?.inspect(|()| drop(thread.join()))
    }
}

#[cfg(test)]
mod tests {
    use muniverse_chrome::Semaphore;

    use super::*;
    use crate::env::Env;
    use crate::game::spec_for_name;

    #[test]
    fn a_panic_is_answered_and_the_slot_goes_on() {
        let env = Box::new(Env::new(spec_for_name("ProbeCanvas-v0").unwrap()).unwrap());
        let (sender, answers) = channel();
        let mut worker = Worker::start(Slot::new(env, 0, Arc::default(), Semaphore::new(1)), 0, sender).unwrap();
        worker.request(|_| panic!("on purpose"));
        assert!(receive(&worker.ask(|_| -> Result<()> { panic!("on purpose") })).is_err());
        worker.request(Slot::reset);
        assert_eq!([(); 2].map(|()| answers.recv().unwrap().reply.is_ok()), [false, true]);
        worker.close()().unwrap();
    }
}
