//! One page, in a browser context of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::browser::BrowserContextId;
use chromiumoxide::cdp::browser_protocol::headless_experimental::{
    BeginFrameParams, ScreenshotParams, ScreenshotParamsFormat,
};
use chromiumoxide::cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchMouseEventParams};
use chromiumoxide::cdp::browser_protocol::page::{CaptureScreenshotFormat, CaptureScreenshotParams};
use chromiumoxide::cdp::browser_protocol::{page, target};
use chromiumoxide::cdp::js_protocol::runtime;
use chromiumoxide::{Binary, Command};
use parking_lot::{Mutex, MutexGuard};
use serde::de::DeserializeOwned;

use super::events::TabEvents;
use crate::connection::{Connection, Pending};
use crate::input::empty_key_event;
use crate::waiting::wait_until;
use crate::{Error, InputEvent, MouseInput, MousePhase};

/// How long to wait for held input before releasing it again.
const INPUT_PATIENCE: Duration = Duration::from_micros(300);

/// The encoding of a screenshot.
#[derive(Clone, Copy, Debug)]
pub enum ImageFormat {
    /// Lossless.
    Png,
    /// With a quality from 0 to 100.
    Jpeg(u8),
}

/// An isolated browser context. Dropping it ends its renderer, even one that is stuck.
pub(crate) struct Context {
    pub(crate) connection: Arc<Connection>,
    pub(crate) id: BrowserContextId,
}

impl Drop for Context {
    fn drop(&mut self) {
        self.connection.send(None, target::DisposeBrowserContextParams::new(self.id.clone()));
    }
}

/// A page with storage, network and renderer of its own.
pub struct Tab {
    pub(crate) context: Context,
    pub(crate) session: String,
    pub(crate) events: Arc<TabEvents>,
    pub(crate) frame_turn: Option<Arc<Mutex<()>>>,
}

impl Tab {
    /// Leaves `history.back()` nowhere to go. The page must have loaded.
    pub fn forget_history(&self, deadline: Instant) -> Result<(), Error> {
        self.call(page::ResetNavigationHistoryParams::default(), deadline).map(drop)
    }

    /// Delivers events in order, as a person's would be, and waits until the page has handled them.
    pub fn dispatch(&self, events: &[InputEvent], deadline: Instant) -> Result<(), Error> {
        let is_key = |event: &InputEvent| matches!(event, InputEvent::Key(_));
        // Keys keep their order, so they can be in flight together. They would overtake the mouse.
        for run in events.chunk_by(|a, b| is_key(a) && is_key(b)) {
            let mut in_flight = Vec::new();
            for event in run {
                match event {
                    InputEvent::Key(key) => in_flight.push(self.send(DispatchKeyEventParams::from(key))),
                    InputEvent::Mouse(mouse) => self.dispatch_mouse(mouse, deadline)?,
                }
            }
            in_flight.iter().try_for_each(|handled| self.wait(handled, deadline).map(drop))?;
        }
        Ok(())
    }

    fn dispatch_mouse(&self, mouse: &MouseInput, deadline: Instant) -> Result<(), Error> {
        let handled = self.send(DispatchMouseEventParams::from(mouse));
        // Chrome holds a move until the next frame or key event.
        while mouse.phase == MousePhase::Move && Instant::now() < deadline {
            self.call(empty_key_event(), deadline)?;
            match handled.wait(Instant::now() + INPUT_PATIENCE) {
                Err(Error::Timeout(_)) => {}
                outcome => return outcome.map(drop),
            }
        }
        self.wait(&handled, deadline).map(drop)
    }

    /// Runs one real frame, for its layout and observers.
    pub fn run_frame(&self, deadline: Instant) -> Result<(), Error> {
        let frame = BeginFrameParams { no_display_updates: Some(true), ..Default::default() };
        match &self.frame_turn {
            Some(turn) => self.begin_frame(turn, frame, deadline).map(drop),
            None => self.screenshot(ImageFormat::Jpeg(0), deadline).map(drop),
        }
    }

    fn begin_frame(
        &self,
        turn: &Mutex<()>,
        frame: BeginFrameParams,
        deadline: Instant,
    ) -> Result<Option<Binary>, Error> {
        let turn = wait_until(deadline, |patience| turn.try_lock_for(patience))
            .ok_or_else(|| Error::Timeout("another tab's frame".into()))?;
        let drawn = self.call(frame, deadline);
        MutexGuard::unlock_fair(turn);
        Ok(drawn?.screenshot_data)
    }

    /// Draws a frame and returns the encoded image.
    pub fn screenshot(&self, format: ImageFormat, deadline: Instant) -> Result<Vec<u8>, Error> {
        let quality = match format {
            ImageFormat::Png => None,
            ImageFormat::Jpeg(quality) => Some(i64::from(quality)),
        };
        let decode =
            |data: Binary| BASE64_STANDARD.decode(&data).map_err(|error| Error::protocol("a screenshot", error));
        let Some(turn) = &self.frame_turn else {
            let format = quality.map(|_| CaptureScreenshotFormat::Jpeg);
            let capture =
                CaptureScreenshotParams { format, quality, optimize_for_speed: Some(true), ..Default::default() };
            return decode(self.call(capture, deadline)?.data);
        };
        let format = quality.map(|_| ScreenshotParamsFormat::Jpeg);
        let screenshot = Some(ScreenshotParams { format, quality, optimize_for_speed: Some(true) });
        loop {
            let frame = BeginFrameParams { screenshot: screenshot.clone(), ..Default::default() };
            // A page's first frames may come before it has a surface to copy.
            if let Some(data) = self.begin_frame(turn, frame, deadline)? {
                return decode(data);
            }
        }
    }

    /// Runs a script in the page. By its end, the logger has had all that the page reported before.
    pub fn evaluate(&self, script: &str, deadline: Instant) -> Result<(), Error> {
        self.call(runtime::EvaluateParams::new(script), deadline).map(drop)
    }

    /// Runs a script in each frame now, and in each later one before the frame's own scripts.
    pub fn add_script(&self, script: String, deadline: Instant) -> Result<(), Error> {
        let script = page::AddScriptToEvaluateOnNewDocumentParams::new(script);
        self.call(page::AddScriptToEvaluateOnNewDocumentParams { run_immediately: Some(true), ..script }, deadline)
            .map(drop)
    }

    /// Starts a script in the page, without waiting for it.
    pub fn post(&self, script: String) {
        self.send(runtime::EvaluateParams::new(script));
    }

    /// Why the tab no longer works, if that is known by `deadline`.
    pub fn fault(&self, deadline: Instant) -> Option<Error> {
        self.events.fault(deadline)
    }

    pub(crate) fn send<C: Command>(&self, command: C) -> Pending<C::Response> {
        self.context.connection.send(Some(&self.session), command)
    }

    pub(crate) fn call<C: Command>(&self, command: C, deadline: Instant) -> Result<C::Response, Error> {
        self.wait(&self.send(command), deadline)
    }

    fn wait<R: DeserializeOwned>(&self, pending: &Pending<R>, deadline: Instant) -> Result<R, Error> {
        // A crashed renderer answers nothing.
        self.fault(Instant::now()).map_or_else(|| pending.wait(deadline), Err)
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.context.connection.end_session(&self.session, &Error::Crashed);
    }
}
