//! One episode: a visit to the game's page, with its score, held input and latest frame.

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use muniverse_chrome::ImageFormat;
use serde_json::Value;

use crate::controls::{Controls, Detailed};
use crate::error::Fault;
use crate::frames::Frames;
use crate::limits::MAX_STATE_BYTES;
use crate::protocol::{Command, FrameKind, Reply, StepCommand, ticks};
use crate::visit::Visit;
use crate::{EnvSpec, Event, Input, Obs, Options, Step};

pub(crate) struct Episode {
    visit: Visit,
    input: Input,
    all_canvas: bool,
    screenshot_format: ImageFormat,
    controls: Controls,
    frames: Frames,
    score: f64,
    /// The frame after the last step, once it has been asked for.
    frame: Option<Obs>,
    pub(crate) done: bool,
}

impl Episode {
    pub(crate) fn start(mut visit: Visit, spec: &EnvSpec, options: &Options, deadline: Instant) -> Result<Self, Fault> {
        let score = visit.call(&Command::Start, deadline)?.score()?;
        visit.tab.forget_history(deadline)?;
        Ok(Self {
            score,
            visit,
            input: spec.input,
            all_canvas: spec.all_canvas,
            screenshot_format: options.jpeg_quality().map_or(ImageFormat::Png, ImageFormat::Jpeg),
            controls: Controls::default(),
            frames: Frames::new(spec, options),
            frame: None,
            done: false,
        })
    }

    /// With `observe`, the frame comes back in the same reply if the page can read it.
    pub(crate) fn step(
        &mut self,
        duration: Duration,
        events: &[&Event],
        observe: bool,
        deadline: Instant,
    ) -> Result<Step, Fault> {
        self.frame = None;
        let mut events = self.translate(events);
        let after_browser_input = self.input == Input::Browser && !events.is_empty();
        if after_browser_input {
            for event in events.drain(..) {
                match event {
                    Detailed::Native(event) => self.visit.tab.dispatch(&event, deadline)?,
                    event => drop(self.visit.call(&Command::Dispatch { event }, deadline)?),
                }
            }
        }
        let observe = observe && self.all_canvas;
        let command = Command::Step(StepCommand { ticks: ticks(duration), events, after_browser_input, observe });
        let reply = self.visit.call(&command, deadline)?;
        if observe {
            self.frame = Some(self.decode(&reply, deadline)?);
        }
        let (before, after) = (self.score, reply.score()?);
        if !(after - before).is_finite() {
            return Err(Fault::Game(format!("the score went from {before:e} to {after:e}, which is no finite reward")));
        }
        (self.score, self.done) = (after, reply.done);
        Ok(Step { reward: after - before, done: reply.done, truncated: reply.truncated })
    }

    pub(crate) fn observe(&mut self, deadline: Instant) -> Result<Obs, Fault> {
        let frame = match self.frame.take() {
            Some(frame) => frame,
            None if self.all_canvas => {
                let reply = self.visit.call(&Command::Observe, deadline)?;
                self.decode(&reply, deadline)?
            }
            None => self.screenshot(self.screenshot_format, deadline)?,
        };
        Ok(self.frame.insert(frame).clone())
    }

    pub(crate) fn screenshot(&mut self, format: ImageFormat, deadline: Instant) -> Result<Obs, Fault> {
        self.frames.decode_image(&self.visit.tab.screenshot(format, deadline)?)
    }

    pub(crate) fn state(&mut self, deadline: Instant) -> Result<Value, Fault> {
        let json = self.visit.call(&Command::State, deadline)?.payload;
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
        steps: &[Vec<&Event>],
        deadline: Instant,
    ) -> Result<u32, Fault> {
        let step = |events| StepCommand { ticks: ticks(duration), events, after_browser_input: false, observe: false };
        let steps = steps.iter().map(|events| step(self.translate(events))).collect();
        (self.frame, self.done) = (None, true);
        Ok(self.visit.call(&Command::Rehearse { steps }, deadline)?.count)
    }

    /// Lets the browser's reports of failed requests arrive.
    pub(crate) fn flush_log(&self, deadline: Instant) -> Result<(), Fault> {
        Ok(self.visit.tab.evaluate("0", deadline)?)
    }

    fn translate(&mut self, events: &[&Event]) -> Vec<Detailed> {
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
