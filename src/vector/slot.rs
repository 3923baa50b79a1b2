//! One environment of a `VecEnv`, from episode to episode.

use std::sync::Arc;
use std::time::Duration;

use muniverse_chrome::waiting::is_interrupted;
use muniverse_chrome::{Deadline, Semaphore};

use super::types::{Autoreset, Moment, Outcome, VecOptions};
use crate::env::Environment;
use crate::model::{Error, Event, LogEntry, Obs, Result, Step};
use crate::task::{Ending, Seeds, Task};

/// With `truncate_on_fault`, how many other seeds an automatic reset tries if its own fails twice.
const SPARE_SEEDS: usize = 3;
/// How much of the log goes with a fault, since a fresh page is about to replace it.
const FAULT_LOG_LINES: usize = 10;

type View = (Moment, Option<Obs>);

pub(super) struct Reply {
    pub(super) outcome: Outcome,
    pub(super) obs: Option<Obs>,
    /// Whether the episode that it shows has ended.
    pub(super) is_over: bool,
}

pub(super) struct Slot {
    pub(super) env: Box<dyn Environment>,
    task: Task,
    index: usize,
    options: Arc<VecOptions>,
    resets: Arc<Semaphore>,
    /// What the caller saw last, unless the slot needs a reset.
    shown: Option<View>,
    is_over: bool,
    next_seed: u64,
    prefetched: Option<Prefetched>,
}

/// An episode that was begun before it was asked for.
struct Prefetched {
    seed: u64,
    start: Result<View>,
    earlier_log: Vec<LogEntry>,
}

impl Slot {
    pub(super) fn new(
        env: Box<dyn Environment>,
        index: usize,
        options: Arc<VecOptions>,
        resets: Arc<Semaphore>,
    ) -> Self {
        let next_seed = getrandom::u64().expect("the system has randomness");
        let task = Task { seeds: Seeds::Hashed, ..Task::new(env.spec()) };
        Self { env, task, index, options, resets, shown: None, is_over: false, next_seed, prefetched: None }
    }

    pub(super) fn set_next_seed(&mut self, seed: Option<u64>) {
        self.next_seed = seed.unwrap_or(self.next_seed);
    }

    pub(super) fn reset(&mut self) -> Result<Reply> {
        self.next_episode(0)
    }

    /// The log of the episode that the caller saw last.
    pub(super) fn log(&self) -> Vec<LogEntry> {
        self.prefetched
            .as_ref()
            .map_or_else(|| self.env.base().log_entries(), |prefetched| prefetched.earlier_log.clone())
    }

    fn next_episode(&mut self, spare_seeds: usize) -> Result<Reply> {
        let seed = self.next_seed;
        (self.shown, self.is_over, self.next_seed) = (None, false, self.task.seeds.after(seed));
        let start = match self.prefetched.take() {
            Some(prefetched) if prefetched.seed == seed => prefetched.start,
            _ => self.begin(seed),
        };
        if spare_seeds > 0 && start.as_ref().is_err_and(|fault| self.forgives(fault)) {
            return self.next_episode(spare_seeds - 1);
        }
        self.shown = Some(start?);
        self.show().map(|reply| Reply { outcome: Outcome { is_first: true, ..reply.outcome }, ..reply })
    }

    /// The latest moment again.
    pub(super) fn show(&self) -> Result<Reply> {
        let (moment, obs) = self.shown.clone().ok_or(Error::NotReset)?;
        let outcome = Outcome {
            slot: self.index,
            reward: 0.0,
            terminated: false,
            truncated: false,
            fault: None,
            is_first: false,
            moment,
            last: None,
        };
        Ok(Reply { outcome, obs, is_over: self.is_over })
    }

    pub(super) fn step(&mut self, duration: Duration, events: &[Event]) -> Result<Reply> {
        if self.is_over {
            return self.next_episode(SPARE_SEEDS);
        }
        let (before, frame) = self.shown.take().ok_or(Error::NotReset)?;
        // Only a fault needs the earlier frame, and holding it makes the decoder copy its buffer.
        let frame = frame.filter(|_| self.options.truncate_on_fault);
        let (reward, terminated, truncated, fault, view) = match self.advance(&before, duration, events) {
            Ok((step, view)) => {
                let Ending { terminated, truncated } = self.task.ending(view.0.steps, step);
                (step.reward, terminated, truncated, None, view)
            }
            Err(fault) if self.forgives(&fault) => (0.0, false, true, Some(self.describe(&fault)), (before, frame)),
            Err(error) => return Err(error),
        };
        (self.shown, self.is_over) = (Some(view), terminated || truncated);
        let last = self.shown.take_if(|_| self.is_over && self.options.autoreset == Autoreset::SameStep);
        let reply = if last.is_some() { self.next_episode(SPARE_SEEDS) } else { self.show() }?;
        Ok(Reply { outcome: Outcome { reward, terminated, truncated, fault, last, ..reply.outcome }, ..reply })
    }

    /// Begins the next episode while the caller thinks. Not when recording, since it may never be played.
    pub(super) fn prefetch(&mut self) {
        let is_wanted = self.options.autoreset == Autoreset::NextStep && self.options.wrappers.record.is_none();
        if is_wanted && self.is_over && self.prefetched.is_none() {
            let (seed, earlier_log) = (self.next_seed, self.env.base().log_entries());
            let start = self.begin(seed);
            // A load that a reset has cut short says nothing of the game.
            self.prefetched = (start.is_ok() || !is_interrupted()).then_some(Prefetched { seed, start, earlier_log });
        }
    }

    fn advance(&mut self, before: &Moment, duration: Duration, events: &[Event]) -> Result<(Step, View)> {
        let (step, obs) = match self.options.pixels {
            true => self.env.step_and_observe(duration, events).map(|(step, obs)| (step, Some(obs)))?,
            false => (self.env.step(duration, events)?, None),
        };
        Ok((step, (self.moment(before.seed, before.steps + 1)?, obs)))
    }

    fn begin(&mut self, seed: u64) -> Result<View> {
        // Each holder's own waits have deadlines.
        let _permit = self.resets.acquire(Deadline::NEVER).ok_or(Error::Interrupted)?;
        match self.try_to_begin(seed) {
            Err(fault) if self.forgives(&fault) => self.try_to_begin(seed),
            start => start,
        }
    }

    fn describe(&self, fault: &Error) -> String {
        let log = self.env.log();
        let latest = log[log.len().saturating_sub(FAULT_LOG_LINES)..].iter().map(|line| format!("\nlog: {line}"));
        std::iter::once(fault.to_string()).chain(latest).collect()
    }

    fn try_to_begin(&mut self, seed: u64) -> Result<View> {
        self.env.reset(Some(seed))?;
        let obs = self.options.pixels.then(|| self.env.observe()).transpose()?;
        Ok((self.moment(seed, 0)?, obs))
    }

    fn moment(&mut self, seed: u64, steps: u64) -> Result<Moment> {
        let VecOptions { state, view, picture_size, .. } = *self.options;
        Ok(Moment {
            seed,
            steps,
            state: if view { Some(self.env.view()?) } else { state.then(|| self.env.state()).transpose()? },
            lives: self.env.base().lives(),
            picture: picture_size.map(|size| self.env.picture(size)).transpose()?,
            recording: self.env.recording_path().filter(|_| steps == 0).map(Into::into),
        })
    }

    fn forgives(&self, error: &Error) -> bool {
        self.options.truncate_on_fault && error.is_fault() && !is_interrupted()
    }
}
