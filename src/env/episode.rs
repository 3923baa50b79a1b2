//! One episode's exchanges with its page. `episode_state.rs` has what it knows without them.

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use muniverse_chrome::{Deadline, ImageFormat};
use serde_json::Value;

use super::episode_state::{Delivery, EpisodeState};
use super::shortcuts::Shortcuts;
use crate::capture::FrameDecoder;
use crate::game::Game;
use crate::model::limits::MAX_STATE_BYTES;
use crate::model::{Event, Fault, Obs, Profile, RecordedStep, Step};
use crate::session::{Command, FrameKind, PageSession, Reply, StepCommand};

pub(crate) struct Episode {
    pub(super) state: EpisodeState,
    pub(super) session: PageSession,
    pub(super) shortcuts: Shortcuts,
    /// The size that it is drawn at, if that is not the game's.
    pub(super) draw_size: Option<(u32, u32)>,
    all_canvas: bool,
    screenshot_format: ImageFormat,
    frames: FrameDecoder,
    spent_on_screenshots: Duration,
    /// The frame after the last step, once it has been asked for.
    pub(super) frame: Option<Obs>,
}

impl Episode {
    pub(crate) fn start(
        mut session: PageSession,
        game: &Game,
        draw_size: Option<(u32, u32)>,
        deadline: Deadline,
    ) -> Result<Self, Fault> {
        let Game { spec, options, .. } = game;
        let started = session.call(&Command::Start, deadline).and_then(|reply| {
            session.tab.forget_history(deadline)?;
            Ok((reply.score()?, Shortcuts::new(game, &reply)))
        });
        let (score, shortcuts) = started.map_err(|fault| session.diagnose(fault))?;
        Ok(Self {
            state: EpisodeState::new(spec.input, score),
            session,
            shortcuts,
            draw_size,
            all_canvas: spec.all_canvas,
            screenshot_format: options.jpeg_quality().map_or(ImageFormat::Png, ImageFormat::Jpeg),
            frames: FrameDecoder::new(spec, options, draw_size),
            spent_on_screenshots: Duration::ZERO,
            frame: None,
        })
    }

    /// With `observe`, the frame comes back in the same reply if the page can read it.
    pub(crate) fn step(
        &mut self,
        duration: Duration,
        events: &[Event],
        observe: bool,
        deadline: Deadline,
    ) -> Result<Step, Fault> {
        let observe = observe && self.all_canvas;
        let command = StepCommand { observe, ..self.deliver_input(duration, events, deadline)? };
        let reply = self.session.call(&Command::Step(command), deadline)?;
        if observe {
            self.frame = Some(self.decode(&reply, deadline)?);
        }
        self.state.finish_step(duration, events.to_vec(), &reply)
    }

    /// Plays steps with no observations, many to a message, and stops early if the game ends.
    pub(crate) fn play(&mut self, steps: &[RecordedStep], timeout: Duration) -> Result<Vec<Step>, Fault> {
        let mut outcomes = Vec::new();
        for batch in self.state.batches(steps) {
            let deadline = Deadline::after(timeout);
            let delivered = batch.iter().map(|step| self.deliver_input(step.duration, &step.events, deadline));
            let commands = delivered.collect::<Result<Vec<_>, _>>()?;
            let mut played = 0;
            while played < batch.len() {
                if self.state.done {
                    return Ok(outcomes);
                }
                // The page answers after a tenth of the timeout, so the timeout still applies to a single step.
                let command = Command::Steps { steps: &commands[played..], budget_ms: timeout.as_secs_f64() * 100.0 };
                let reply = self.session.call(&command, Deadline::after(timeout + timeout / 10))?;
                outcomes.extend(self.state.finish_steps(&batch[played..], &reply)?);
                played += reply.scores.len();
            }
        }
        Ok(outcomes)
    }

    /// Has the browser deliver the events if that is its job, and returns the command that plays the step.
    fn deliver_input(
        &mut self,
        duration: Duration,
        events: &[Event],
        deadline: Deadline,
    ) -> Result<StepCommand, Fault> {
        self.frame = None;
        let (deliveries, command) = self.state.plan(duration, events);
        for delivery in deliveries {
            match delivery {
                Delivery::Browser(events) => self.session.dispatch(&events, deadline)?,
                Delivery::Page(event) => drop(self.session.call(&Command::Dispatch { event }, deadline)?),
                Delivery::Settle => drop(self.session.call(&Command::Settle, deadline)?),
            }
        }
        Ok(command)
    }

    pub(crate) fn observe(&mut self, deadline: Deadline) -> Result<Obs, Fault> {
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

    pub(crate) fn screenshot(&mut self, format: ImageFormat, deadline: Deadline) -> Result<Obs, Fault> {
        let image = self.screenshot_file(format, deadline)?;
        self.frames.decode_image(&image)
    }

    pub(crate) fn screenshot_file(&mut self, format: ImageFormat, deadline: Deadline) -> Result<Vec<u8>, Fault> {
        let started = Instant::now();
        if self.draw_size.is_some() {
            self.session.call(&Command::Show, deadline)?;
        }
        let image = self.session.tab.screenshot(format, deadline)?;
        self.spent_on_screenshots += started.elapsed();
        Ok(image)
    }

    /// Where the time has gone since the last call.
    pub(crate) fn profile(&mut self, deadline: Deadline) -> Result<Profile, Fault> {
        let millis = |spent: Duration| spent.as_secs_f64() * 1e3;
        let (waited, screenshot) = (millis(self.session.waited), millis(self.spent_on_screenshots));
        let page = self.session.call(&Command::Profile, deadline)?.profile;
        (self.session.waited, self.spent_on_screenshots) = (Duration::ZERO, Duration::ZERO);
        Ok(Profile { screenshot, transport: waited - page.game - page.drawing - page.readback - page.coding, ..page })
    }

    pub(crate) fn ask_state(
        &mut self,
        expression: Option<&str>,
        for_player: bool,
        deadline: Deadline,
    ) -> Result<Value, Fault> {
        let mut json = Vec::from(self.session.call(&Command::State { expression, for_player }, deadline)?.payload);
        if json.len() > MAX_STATE_BYTES {
            return Err(Fault::Game(format!("state() returned over {} MiB of JSON", MAX_STATE_BYTES >> 20)));
        }
        replace_lone_surrogates(&mut json);
        serde_json::from_slice(&json)
            .map_err(|error| Fault::Game(format!("state() returned JSON that we cannot read: {error}")))
    }

    /// Runs the steps inside the page, and returns how many there were before the game ended.
    pub(crate) fn rehearse(
        &mut self,
        duration: Duration,
        steps: &[Vec<Event>],
        deadline: Deadline,
    ) -> Result<u32, Fault> {
        let steps = steps.iter().map(|events| self.state.page_command(duration, events)).collect();
        self.frame = None;
        self.state.abandon();
        Ok(self.session.call(&Command::Rehearse { steps }, deadline)?.count)
    }

    /// Lets the browser's reports of failed requests arrive.
    pub(crate) fn flush_log(&self, deadline: Deadline) -> Result<(), Fault> {
        Ok(self.session.tab.evaluate("0", deadline)?)
    }

    fn decode(&mut self, reply: &Reply, deadline: Deadline) -> Result<Obs, Fault> {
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

/// `JSON.stringify` escapes a surrogate only if it is half a character, as in a string that is cut inside an emoji.
fn replace_lone_surrogates(mut json: &mut [u8]) {
    while let Some(backslash) = json.iter().position(|&byte| byte == b'\\') {
        json = &mut json[backslash + 1..];
        if let [b'u', b'd', b'8' | b'9' | b'a'..=b'f', _, _, ..] = json {
            json[..5].copy_from_slice(b"ufffd");
        }
        json = json.get_mut(1..).unwrap_or_default();
    }
}
