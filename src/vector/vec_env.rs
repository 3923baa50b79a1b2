//! The caller's side of a `VecEnv`: which slots may step, and gathering their frames.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use muniverse_chrome::Semaphore;

use super::placing::{cores, open_envs};
use super::slot::Slot;
use super::types::{Autoreset, Batch, VecOptions};
use super::worker::{Answer, Worker};
use crate::browser::BrowserInfo;
use crate::env::{on_own_thread, receive};
use crate::model::limits::MAX_SLOTS;
use crate::model::{EnvSpec, Error, Event, LogEntry, Result};
use crate::session::check_step;

/// How many pages may load at once. Were all slots to share the cores, each might miss its deadline. A page that is
/// loading spends about half its time waiting.
const RESETS_PER_CORE: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    NeedsReset,
    Ready,
    InFlight,
    /// Ended, with [`Autoreset::Disabled`].
    Over,
}

/// Environments of one game, called slots, over a pool of browsers. Each slot gives exactly what a lone
/// [`Env`](crate::Env) gives for the same seed and events, but is truncated at the spec's `max_steps`.
///
/// If a slot fails, the call fails with [`Error::Slot`]. [`recv_all`](Self::recv_all) then gives
/// the others' outcomes, and that slot needs a reset.
///
/// ```
/// use muniverse::{VecEnv, spec_for_name};
///
/// let mut envs = VecEnv::new(spec_for_name("ProbeCanvas-v0")?, 4)?;
/// envs.reset(Some(7))?;
/// let batch = envs.step(envs.spec().step_duration(), &vec![Vec::new(); 4])?;
/// assert_eq!((batch.outcomes[3].moment.seed, batch.pixels.len()), (10, 4 * 480 * 320 * 3));
/// # Ok::<(), muniverse::Error>(())
/// ```
pub struct VecEnv {
    spec: EnvSpec,
    options: Arc<VecOptions>,
    /// Empty once closed.
    workers: Vec<Worker>,
    statuses: Vec<Status>,
    next_seeds: Vec<Option<u64>>,
    answers: Receiver<Answer>,
    /// Taken from the channel, but not yet handed over.
    arrived: Vec<Answer>,
    owner: u32,
}

impl VecEnv {
    /// Opens `count` environments with the default options.
    pub fn new(spec: EnvSpec, count: usize) -> Result<Self> {
        Self::with_options(spec, count, VecOptions::default())
    }

    /// Fetches the game if it is not cached, and starts the browsers.
    pub fn with_options(spec: EnvSpec, count: usize, options: VecOptions) -> Result<Self> {
        if !(1..=MAX_SLOTS).contains(&count) {
            return Err(Error::Invalid(format!("cannot open {count} environments; use from 1 to {MAX_SLOTS}")));
        }
        let options = Arc::new(options);
        let own_options = Arc::clone(&options);
        let envs = on_own_thread(move || open_envs(spec, count, &own_options))?;
        let spec = envs[0].spec().clone();
        let (resets, (sender, answers)) = (Semaphore::new(RESETS_PER_CORE * cores()), channel());
        let workers = envs.into_iter().enumerate().map(|(index, env)| {
            let slot = Slot::new(options.wrappers.wrap(env), index, Arc::clone(&options), Arc::clone(&resets));
            Worker::start(slot, index, sender.clone())
        });
        Ok(Self {
            workers: workers.collect::<Result<_>>()?,
            statuses: vec![Status::NeedsReset; count],
            next_seeds: vec![None; count],
            arrived: Vec::new(),
            owner: std::process::id(),
            spec,
            options,
            answers,
        })
    }

    /// The game's description.
    pub fn spec(&self) -> &EnvSpec {
        &self.spec
    }

    /// How many slots there are.
    pub fn num_envs(&self) -> usize {
        self.statuses.len()
    }

    /// The height, width and channels of one frame.
    pub fn frame_shape(&self) -> [usize; 3] {
        let (width, height) = self.options.env.size.unwrap_or((self.spec.width, self.spec.height));
        [height as usize, width as usize, if self.options.env.grayscale { 1 } else { 3 }]
    }

    /// Starts an episode in every slot; slot `i` takes `seed + i`. Each later episode's seed follows from
    /// the one before, as it does here with `None`.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<Batch> {
        let seeds = (0..self.num_envs()).map(|slot| (slot, seed.map(|seed| seed.wrapping_add(slot as u64))));
        self.reset_slots(&seeds.collect::<Vec<_>>())
    }

    /// Resets these slots with these seeds, dropping any steps that they have in flight, and returns where
    /// all slots stand. The other slots' steps must have been received.
    pub fn reset_slots(&mut self, seeds: &[(usize, Option<u64>)]) -> Result<Batch> {
        let chosen = self.choose(seeds.iter().map(|(slot, _)| *slot))?;
        for slot in (0..chosen.len()).filter(|&slot| !chosen[slot]) {
            self.check_received(slot).map_err(|error| error.in_slot(slot))?;
        }
        seeds.iter().for_each(|&(slot, seed)| self.next_seeds[slot] = seed.or(self.next_seeds[slot]));
        self.arrived.clear();
        for (slot, worker) in self.workers.iter_mut().enumerate() {
            if chosen[slot] {
                let seed = self.next_seeds[slot].take();
                worker.abandon_requests();
                worker.request(move |slot| {
                    slot.set_next_seed(seed);
                    slot.reset()
                });
            } else {
                worker.request(|slot| slot.show());
            }
        }
        self.statuses.fill(Status::InFlight);
        self.recv_all()
    }

    /// Chooses the seed of a slot's next episode.
    pub fn set_next_seed(&mut self, slot: usize, seed: u64) -> Result<()> {
        self.worker(slot)?;
        self.next_seeds[slot] = Some(seed);
        Ok(())
    }

    /// Steps every slot with its own events, and waits for all.
    pub fn step(&mut self, duration: Duration, events: &[Vec<Event>]) -> Result<Batch> {
        if events.len() != self.num_envs() {
            let (given, count) = (events.len(), self.num_envs());
            return Err(Error::Invalid(format!("there are {count} environments, but events for {given}")));
        }
        self.send(duration, events.iter().cloned().enumerate().collect())?;
        self.recv_all()
    }

    /// Starts a step in each of these slots, and returns at once. If any cannot step, none does.
    pub fn send(&mut self, duration: Duration, steps: Vec<(usize, Vec<Event>)>) -> Result<()> {
        self.choose(steps.iter().map(|(slot, _)| *slot))?;
        for (slot, events) in &steps {
            let checked = match self.statuses[*slot] {
                Status::Over => Err(Error::EpisodeOver),
                _ => self.check_received(*slot).and_then(|()| check_step(duration, events, &self.spec)),
            };
            checked.map_err(|error| error.in_slot(*slot))?;
        }
        for (slot, events) in steps {
            let seed = self.next_seeds[slot].take();
            self.statuses[slot] = Status::InFlight;
            self.workers[slot].request(move |slot| {
                slot.set_next_seed(seed);
                slot.step(duration, &events)
            });
        }
        Ok(())
    }

    /// Waits for the first `count` slots to finish their steps, and gives them in that order.
    pub fn recv(&mut self, count: usize) -> Result<Batch> {
        self.gather(count, |arrival, _| arrival)
    }

    /// Waits for every step that is in flight, and gives them in the order of their slots.
    pub fn recv_all(&mut self) -> Result<Batch> {
        let slots: Vec<_> = self.in_flight().collect();
        self.gather(slots.len(), |_, slot| slots.partition_point(|&other| other < slot))
    }

    /// The log of the episode that a slot showed last, as [`Env::log`](crate::Env::log).
    pub fn log(&self, slot: usize) -> Result<Vec<String>> {
        Ok(self.log_entries(slot)?.into_iter().map(|entry| entry.text).collect())
    }

    /// A slot's [`log`](Self::log), with the kind of each line.
    pub fn log_entries(&self, slot: usize) -> Result<Vec<LogEntry>> {
        receive(&self.worker(slot)?.ask(|slot| Ok(slot.log())))?
    }

    /// The browser that runs a slot.
    pub fn browser(&self, slot: usize) -> Result<BrowserInfo> {
        receive(&self.worker(slot)?.ask(|slot| slot.env.base().browser()))?
    }

    /// Closes every slot, without waiting for steps in flight. Dropping does this too.
    pub fn close(&mut self) -> Result<()> {
        let workers = std::mem::take(&mut self.workers);
        if self.is_inherited() {
            std::mem::forget((workers, std::mem::replace(&mut self.answers, channel().1)));
            return Ok(());
        }
        let waits: Vec<_> = workers.into_iter().map(Worker::close).collect();
        let outcomes: Vec<_> = waits.into_iter().map(|wait| wait()).collect();
        outcomes.into_iter().enumerate().try_for_each(|(slot, closed)| closed.map_err(|error| error.in_slot(slot)))
    }

    /// Copies each frame to its `place`, by arrival and slot, while later ones are still being drawn.
    fn gather(&mut self, count: usize, place: impl Fn(usize, usize) -> usize) -> Result<Batch> {
        self.worker(0)?;
        let in_flight = self.in_flight().count();
        if !(1..=in_flight).contains(&count) {
            return Err(Error::Invalid(format!("cannot receive {count} steps, with {in_flight} in flight")));
        }
        let length = if self.options.pixels { self.frame_shape().iter().product() } else { 0 };
        let mut pixels = vec![0; count * length];
        for arrival in 0..count {
            while self.arrived.len() == arrival {
                let answer = receive(&self.answers)?;
                let is_wanted = answer.ticket == self.workers[answer.slot].ticket;
                self.arrived.extend(is_wanted.then_some(answer));
            }
            let Answer { slot, reply, .. } = &self.arrived[arrival];
            if let Some(obs) = reply.as_ref().ok().and_then(|reply| reply.obs.as_ref()) {
                pixels[place(arrival, *slot) * length..][..length].copy_from_slice(obs.pixels());
            }
        }
        let failed = self.arrived[..count].iter().position(|answer| answer.reply.is_err());
        let mut outcomes = vec![None; count];
        for (arrival, Answer { slot, reply, .. }) in
            self.arrived.drain(failed.map_or(0..count, |at| at..at + 1)).enumerate()
        {
            self.statuses[slot] = Status::NeedsReset;
            let reply = reply.map_err(|error| error.in_slot(slot))?;
            let waits_for_reset = reply.is_over && self.options.autoreset == Autoreset::Disabled;
            self.statuses[slot] = if waits_for_reset { Status::Over } else { Status::Ready };
            outcomes[place(arrival, slot)] = Some(reply.outcome);
        }
        Ok(Batch { pixels, outcomes: outcomes.into_iter().flatten().collect() })
    }

    fn check_received(&self, slot: usize) -> Result<()> {
        match self.statuses[slot] {
            Status::NeedsReset => Err(Error::NotReset),
            Status::InFlight => {
                Err(Error::Invalid("its last step has not been received; `recv` it, or reset it too".into()))
            }
            Status::Ready | Status::Over => Ok(()),
        }
    }

    fn in_flight(&self) -> impl Iterator<Item = usize> {
        (0..self.num_envs()).filter(|&slot| self.statuses[slot] == Status::InFlight)
    }

    /// For each slot, whether it is among these.
    fn choose(&self, slots: impl Iterator<Item = usize>) -> Result<Vec<bool>> {
        let mut chosen = vec![false; self.num_envs()];
        self.worker(0)?;
        for slot in slots {
            if std::mem::replace(chosen.get_mut(slot).ok_or_else(|| self.no_such_slot(slot))?, true) {
                return Err(Error::Invalid(format!("slot {slot} is named twice")));
            }
        }
        Ok(chosen)
    }

    fn worker(&self, slot: usize) -> Result<&Worker> {
        match self.workers.get(slot) {
            _ if self.workers.is_empty() => Err(Error::Closed),
            _ if self.is_inherited() => {
                Err(Error::Invalid("this VecEnv is the parent process's; open a new one".into()))
            }
            found => found.ok_or_else(|| self.no_such_slot(slot)),
        }
    }

    fn no_such_slot(&self, slot: usize) -> Error {
        Error::Invalid(format!("there are {} slots, counted from 0, so no slot {slot}", self.num_envs()))
    }

    /// After a fork, its threads are gone and its pages are the parent's.
    fn is_inherited(&self) -> bool {
        self.owner != std::process::id()
    }
}

impl Drop for VecEnv {
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            eprintln!("muniverse: {error}");
        }
    }
}

impl std::fmt::Debug for VecEnv {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "VecEnv({}, {} slots)", self.spec.name, self.num_envs())
    }
}
