//! One episode: a session to the game's page, with its score, held input and latest frame.

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use muniverse_chrome::{ImageFormat, InputEvent};
use serde_json::Value;

use crate::capture::FrameDecoder;
use crate::model::limits::MAX_STATE_BYTES;
use crate::model::{EnvSpec, Event, Fault, History, Input, Obs, Options, Profile, RecordedStep, Step};
use crate::session::{BrowserEvent, Command, Controls, FrameKind, PageSession, Reply, StepCommand, ticks};

pub(crate) struct Episode {
    session: PageSession,
    input: Input,
    all_canvas: bool,
    screenshot_format: ImageFormat,
    controls: Controls,
    frames: FrameDecoder,
    score: f64,
    spent_on_screenshots: Duration,
    /// The frame after the last step, once it has been asked for.
    frame: Option<Obs>,
    pub(crate) done: bool,
    pub(crate) history: History,
}

impl Episode {
    pub(crate) fn start(
        mut session: PageSession,
        spec: &EnvSpec,
        options: &Options,
        deadline: Instant,
    ) -> Result<Self, Fault> {
        let score = session.call(&Command::Start, deadline)?.score()?;
        session.tab.forget_history(deadline)?;
        Ok(Self {
            score,
            session,
            input: spec.input,
            all_canvas: spec.all_canvas,
            screenshot_format: options.jpeg_quality().map_or(ImageFormat::Png, ImageFormat::Jpeg),
            controls: Controls::default(),
            frames: FrameDecoder::new(spec, options),
            spent_on_screenshots: Duration::ZERO,
            frame: None,
            done: false,
            history: History::new(),
        })
    }

    /// With `observe`, the frame comes back in the same reply if the page can read it.
    pub(crate) fn step(
        &mut self,
        duration: Duration,
        events: Vec<Event>,
        observe: bool,
        deadline: Instant,
    ) -> Result<Step, Fault> {
        let observe = observe && self.all_canvas;
        let command = StepCommand { observe, ..self.prepare(duration, &events, deadline)? };
        let reply = self.session.call(&Command::Step(command), deadline)?;
        if observe {
            self.frame = Some(self.decode(&reply, deadline)?);
        }
        self.conclude(duration, events, reply.score()?, Some(&reply))
    }

    /// Plays steps with no observations, many to a message, and stops early if the game ends.
    pub(crate) fn play(&mut self, steps: &[RecordedStep], timeout: Duration) -> Result<Vec<Step>, Fault> {
        let (mut outcomes, input) = (Vec::new(), self.input);
        // The browser's own events must arrive between steps, so a batch can only start with them.
        for batch in steps.chunk_by(|_, next| input == Input::Page || next.events.is_empty()) {
            let deadline = Instant::now() + timeout;
            let prepared = batch.iter().map(|step| self.prepare(step.duration, &step.events, deadline));
            let commands = prepared.collect::<Result<Vec<_>, _>>()?;
            let mut played = 0;
            while played < batch.len() {
                if self.done {
                    return Ok(outcomes);
                }
                // The page answers well within the timeout, which so still applies to one step.
                let command = Command::Steps { steps: &commands[played..], budget_ms: timeout.as_secs_f64() * 100.0 };
                let reply = self.session.call(&command, Instant::now() + timeout + timeout / 10)?;
                let count = reply.scores.len();
                if !(1..=batch.len() - played).contains(&count) {
                    return Err(Fault::protocol(format!("the page sent {count} scores")));
                }
                for (index, (step, &score)) in batch[played..].iter().zip(&reply.scores).enumerate() {
                    let ending = (index + 1 == count).then_some(&reply);
                    outcomes.push(self.conclude(step.duration, step.events.clone(), score, ending)?);
                }
                played += count;
            }
        }
        Ok(outcomes)
    }

    /// Has the browser deliver the events if that is its job, and otherwise leaves them to the page.
    fn prepare(&mut self, duration: Duration, events: &[Event], deadline: Instant) -> Result<StepCommand, Fault> {
        self.frame = None;
        let mut events = self.translate(events);
        let after_browser_input = self.input == Input::Browser && !events.is_empty();
        if after_browser_input {
            let mut native = Vec::new();
            for (index, event) in events.drain(..).enumerate() {
                // What the pointer hits depends on images and fonts that earlier events asked for, as a hover may.
                if index > 0 && !matches!(event, BrowserEvent::Native(InputEvent::Key(_))) {
                    self.session.dispatch(&std::mem::take(&mut native), deadline)?;
                    self.session.call(&Command::Settle, deadline)?;
                }
                match event {
                    BrowserEvent::Native(event) => native.push(event),
                    event => drop(self.session.call(&Command::Dispatch { event }, deadline)?),
                }
            }
            self.session.dispatch(&native, deadline)?;
        }
        Ok(StepCommand { ticks: ticks(duration), events, after_browser_input, observe: false })
    }

    /// Takes note of a step that has been played. `ending` is the reply that says whether it was the last.
    fn conclude(
        &mut self,
        duration: Duration,
        events: Vec<Event>,
        score: f64,
        ending: Option<&Reply>,
    ) -> Result<Step, Fault> {
        let (before, reward) = (self.score, score - self.score);
        if !reward.is_finite() {
            return Err(Fault::Game(format!("the score went from {before:e} to {score:e}, which is no finite reward")));
        }
        let (done, truncated) = ending.map_or((false, false), |reply| (reply.done, reply.truncated));
        (self.score, self.done) = (score, done);
        let step = Step { reward, done, truncated };
        self.history.push(&RecordedStep::of(duration, events, step));
        Ok(step)
    }

    pub(crate) fn observe(&mut self, deadline: Instant) -> Result<Obs, Fault> {
        let frame = match self.frame.take() {
            Some(frame) => frame,
            None if self.all_canvas => {
                let reply = self.session.call(&Command::Observe, deadline)?;
                self.decode(&reply, deadline)?
            }
            None => self.screenshot(self.screenshot_format, deadline)?,
        };
        Ok(self.frame.insert(frame).clone())
    }

    pub(crate) fn screenshot(&mut self, format: ImageFormat, deadline: Instant) -> Result<Obs, Fault> {
        let started = Instant::now();
        let image = self.session.tab.screenshot(format, deadline)?;
        self.spent_on_screenshots += started.elapsed();
        self.frames.decode_image(&image)
    }

    /// Since the last call.
    pub(crate) fn profile(&mut self, deadline: Instant) -> Result<Profile, Fault> {
        let millis = |spent: Duration| spent.as_secs_f64() * 1e3;
        let (waited, screenshot) = (millis(self.session.waited), millis(self.spent_on_screenshots));
        let page = self.session.call(&Command::Profile, deadline)?.profile;
        (self.session.waited, self.spent_on_screenshots) = (Duration::ZERO, Duration::ZERO);
        Ok(Profile { screenshot, transport: waited - page.game - page.drawing - page.readback - page.coding, ..page })
    }

    pub(crate) fn state(&mut self, expression: Option<&str>, deadline: Instant) -> Result<Value, Fault> {
        let json = self.session.call(&Command::State { expression }, deadline)?.payload;
        if json.len() > MAX_STATE_BYTES {
            return Err(Fault::Game(format!("state() returned over {} MiB of JSON", MAX_STATE_BYTES >> 20)));
        }
        serde_json::from_slice(&json)
            .map_err(|error| Fault::Game(format!("state() returned JSON that we cannot read: {error}")))
    }

    /// Runs the steps inside the page, and returns how many there were before the game ended.
    pub(crate) fn rehearse(
        &mut self,
        duration: Duration,
        steps: &[Vec<Event>],
        deadline: Instant,
    ) -> Result<u32, Fault> {
        let step = |events| StepCommand { ticks: ticks(duration), events, after_browser_input: false, observe: false };
        let steps = steps.iter().map(|events| step(self.translate(events))).collect();
        (self.frame, self.done, self.history) = (None, true, History::lost());
        Ok(self.session.call(&Command::Rehearse { steps }, deadline)?.count)
    }

    /// Lets the browser's reports of failed requests arrive.
    pub(crate) fn flush_log(&self, deadline: Instant) -> Result<(), Fault> {
        Ok(self.session.tab.evaluate("0", deadline)?)
    }

    fn translate(&mut self, events: &[Event]) -> Vec<BrowserEvent> {
        events.iter().map(|event| self.controls.apply(event)).collect()
    }

    fn decode(&mut self, reply: &Reply, deadline: Instant) -> Result<Obs, Fault> {
        match reply.frame.ok_or_else(|| Fault::protocol("the page sent no frame"))? {
            FrameKind::Delta => self.frames.decode_delta(&reply.payload, false),
            FrameKind::BottomUpDelta => self.frames.decode_delta(&reply.payload, true),
            FrameKind::Jpeg => {
                self.frames.decode_image(&BASE64_STANDARD.decode(&reply.payload).map_err(Fault::protocol)?)
            }
            FrameKind::Screenshot => self.screenshot(self.screenshot_format, deadline),
        }
    }
}
