//! Driving one page.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::headless_experimental::{
    BeginFrameParams, ScreenshotParams, ScreenshotParamsFormat,
};
use chromiumoxide::cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchMouseEventParams};
use chromiumoxide::cdp::browser_protocol::page::{CaptureScreenshotFormat, CaptureScreenshotParams};
use chromiumoxide::cdp::browser_protocol::{page, target};
use chromiumoxide::cdp::js_protocol::runtime;
use chromiumoxide::{Binary, Command};
use serde::de::DeserializeOwned;

use super::context::Context;
use super::events::TabEvents;
use crate::connection::Pending;
use crate::deadline::Deadline;
use crate::input::empty_key_event;
use crate::semaphore::{Permit, Semaphore};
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

/// A page. Unless it was opened in a [`Context`] with others, its storage, network and renderer are its own.
pub struct Tab {
    pub(super) context: Arc<Context>,
    pub(super) target: target::TargetId,
    pub(super) session: String,
    pub(super) events: Arc<TabEvents>,
    /// The turn of a frame that we stopped waiting for, and that the browser may still be drawing.
    pub(super) unfinished_frame: Mutex<Option<Permit>>,
    /// The script that the last [`load`](Self::load) added.
    pub(super) page_script: Option<page::ScriptIdentifier>,
}

impl Tab {
    /// Replaces the page, and returns once the navigation has committed. In each of the new page's frames, `script`
    /// runs after the tab's own. `before` is called once the earlier page has reported all that it will.
    pub fn load(&mut self, url: &str, script: String, before: impl FnOnce(), deadline: Deadline) -> Result<(), Error> {
        if let Some(earlier) = self.page_script.take() {
            self.send(page::RemoveScriptToEvaluateOnNewDocumentParams::new(earlier));
        }
        let added = self.call(page::AddScriptToEvaluateOnNewDocumentParams::new(script), deadline)?;
        self.page_script = Some(added.identifier);
        before();
        self.navigate(url, deadline)
    }

    pub(super) fn navigate(&self, url: &str, deadline: Deadline) -> Result<(), Error> {
        // To type the address that a tab is at would reload it, and bring back its scrolling and its history's state.
        let transition_type = Some(page::TransitionType::AutoToplevel);
        match self
            .call(page::NavigateParams { transition_type, ..page::NavigateParams::new(url) }, deadline)?
            .error_text
        {
            Some(why) => Err(Error::protocol(&format!("loading {url}"), why)),
            None => Ok(()),
        }
    }

    /// Leaves `history.back()` nowhere to go. The page must have loaded.
    pub fn forget_history(&self, deadline: impl Into<Deadline>) -> Result<(), Error> {
        let deadline = deadline.into();
        self.call(page::ResetNavigationHistoryParams::default(), deadline).map(drop)
    }

    /// Delivers events in order, as a person's would be, and waits until the page has handled them.
    pub fn dispatch(&self, events: &[InputEvent], deadline: impl Into<Deadline>) -> Result<(), Error> {
        let deadline = deadline.into();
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

    fn dispatch_mouse(&self, mouse: &MouseInput, deadline: Deadline) -> Result<(), Error> {
        let handled = self.send(DispatchMouseEventParams::from(mouse));
        // Chrome holds a move until the next frame or key event.
        while mouse.phase == MousePhase::Move && !deadline.has_passed() {
            self.call(empty_key_event(), deadline)?;
            match handled.wait(Deadline::after(INPUT_PATIENCE)) {
                Err(Error::Timeout(_)) => {}
                outcome => return outcome.map(drop),
            }
        }
        self.wait(&handled, deadline).map(drop)
    }

    /// Runs one real frame, for its layout and observers.
    pub fn run_frame(&self, deadline: impl Into<Deadline>) -> Result<(), Error> {
        let deadline = deadline.into();
        let frame = BeginFrameParams { no_display_updates: Some(true), ..Default::default() };
        match &self.context.frame_turn {
            Some(turn) => self.begin_frame(turn, frame, deadline).map(drop),
            None => self.screenshot(ImageFormat::Jpeg(0), deadline).map(drop),
        }
    }

    fn begin_frame(
        &self,
        turn: &Arc<Semaphore>,
        frame: BeginFrameParams,
        deadline: Deadline,
    ) -> Result<Option<Binary>, Error> {
        let kept = self.unfinished_frame.lock().unwrap().take();
        let turn =
            kept.or_else(|| turn.acquire(deadline)).ok_or_else(|| Error::Timeout("another tab's frame".into()))?;
        let drawn = self.call(frame, deadline);
        if let Err(Error::Timeout(_)) = drawn {
            *self.unfinished_frame.lock().unwrap() = Some(turn);
        }
        Ok(drawn?.screenshot_data)
    }

    /// Draws a frame and returns the encoded image.
    pub fn screenshot(&self, format: ImageFormat, deadline: impl Into<Deadline>) -> Result<Vec<u8>, Error> {
        let deadline = deadline.into();
        let quality = match format {
            ImageFormat::Png => None,
            ImageFormat::Jpeg(quality) => Some(i64::from(quality)),
        };
        let decode =
            |data: Binary| BASE64_STANDARD.decode(&data).map_err(|error| Error::protocol("a screenshot", error));
        let Some(turn) = &self.context.frame_turn else {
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
    pub fn evaluate(&self, script: &str, deadline: impl Into<Deadline>) -> Result<(), Error> {
        let deadline = deadline.into();
        self.call(runtime::EvaluateParams::new(script), deadline).map(drop)
    }

    /// The text that an expression gives in the page, if it gives text.
    pub fn text_of(&self, expression: &str, deadline: Deadline) -> Result<Option<String>, Error> {
        let value = self.call(runtime::EvaluateParams::new(expression), deadline)?.result.value;
        Ok(value.and_then(|value| value.as_str().map(str::to_owned)))
    }

    /// Ends the script that is running in the page, even one that would never return.
    pub fn stop_script(&self, deadline: Deadline) -> Result<(), Error> {
        self.call(runtime::TerminateExecutionParams::default(), deadline).map(drop)
    }

    /// Runs a script in each frame now, and in each later one before the frame's own scripts.
    pub fn add_script(&self, script: String, deadline: impl Into<Deadline>) -> Result<(), Error> {
        let deadline = deadline.into();
        let script = page::AddScriptToEvaluateOnNewDocumentParams::new(script);
        self.call(page::AddScriptToEvaluateOnNewDocumentParams { run_immediately: Some(true), ..script }, deadline)
            .map(drop)
    }

    /// Starts a script in the page, without waiting for it.
    pub fn post(&self, script: String) {
        self.send(runtime::EvaluateParams::new(script));
    }

    /// Why the tab no longer works, if that is known by `deadline`.
    pub fn fault(&self, deadline: impl Into<Deadline>) -> Option<Error> {
        let deadline = deadline.into();
        self.events.fault(deadline)
    }

    pub(crate) fn send<C: Command>(&self, command: C) -> Pending<C::Response> {
        self.context.connection.send(Some(&self.session), command)
    }

    pub(crate) fn call<C: Command>(&self, command: C, deadline: Deadline) -> Result<C::Response, Error> {
        self.wait(&self.send(command), deadline)
    }

    fn wait<R: DeserializeOwned>(&self, pending: &Pending<R>, deadline: Deadline) -> Result<R, Error> {
        // A crashed renderer answers nothing.
        self.fault(Deadline::PASSED).map_or_else(|| pending.wait(deadline), Err)
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        let connection = &self.context.connection;
        connection.end_session(&self.session, &Error::Crashed);
        let turn = self.unfinished_frame.get_mut().unwrap().take();
        if turn.is_some() || Arc::strong_count(&self.context) == 1 {
            self.context.close_and_release(turn);
        } else {
            connection.send(None, target::CloseTargetParams::new(self.target.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::waiting::watched;
    use crate::{Browser, Response, Route, TabConfig, find_browser};

    #[test]
    fn a_frame_that_is_given_up_keeps_its_turn_until_its_tab_has_closed() {
        let patient = Deadline::after(Duration::from_secs(60));
        let browser = Browser::launch(&find_browser(None).unwrap(), false, patient).unwrap();
        let open = || {
            let route = Route::Function(Arc::new(|_| Response { status: 404, headers: vec![], body: vec![] }));
            let (url, script, logger) = ("about:blank".into(), String::new(), Arc::new(drop));
            let config =
                TabConfig { width: 8, height: 8, route, script, worker_script: "", binding: None, url, logger };
            Tab::open(&browser, config, patient).unwrap()
        };
        let (hanging, other) = (open(), open());
        hanging.screenshot(ImageFormat::Png, patient).unwrap();
        hanging.evaluate("requestAnimationFrame(() => { for (;;); })", patient).unwrap();
        let (drawn, _) = watched(|| true, || hanging.screenshot(ImageFormat::Png, patient));
        assert!(matches!(drawn, Err(Error::Timeout(_))));
        assert_eq!(
            browser.frame_turn.iter().any(|turn| turn.acquire(Deadline::PASSED).is_none()),
            browser.controls_frames()
        );
        drop(hanging);
        assert!(other.screenshot(ImageFormat::Png, patient).unwrap().starts_with(b"\x89PNG"));
    }
}
