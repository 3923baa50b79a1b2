//! One page, in a browser context of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::browser::{
    BrowserContextId, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams,
};
use chromiumoxide::cdp::browser_protocol::headless_experimental::{
    BeginFrameParams, ScreenshotParams, ScreenshotParamsFormat,
};
use chromiumoxide::cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchMouseEventParams};
use chromiumoxide::cdp::browser_protocol::page::{CaptureScreenshotFormat, CaptureScreenshotParams};
use chromiumoxide::cdp::browser_protocol::{animation, emulation, log, network, page, target};
use chromiumoxide::cdp::js_protocol::runtime;
use chromiumoxide::{Binary, Command};
use parking_lot::{Mutex, MutexGuard};

use crate::connection::{Connection, Pending};
use crate::input::empty_key_event;
use crate::tab_events::{Logger, TabEvents};
use crate::{Browser, Error, InputEvent, MousePhase};

/// How long to wait for held input before releasing it again.
const INPUT_PATIENCE: Duration = Duration::from_micros(300);

/// How to set up a tab.
pub struct TabConfig {
    /// The viewport's width in pixels.
    pub width: u32,
    /// The viewport's height in pixels.
    pub height: u32,
    /// The HTTP proxy, as `host:port`, that gets every request, loopback included.
    pub proxy: String,
    /// A cookie, as name and value, that requests to the page's host carry and its scripts cannot read.
    pub cookie: (String, String),
    /// Runs in every frame before the frame's own scripts.
    pub script: String,
    /// The page to open.
    pub url: String,
    /// Told of failed requests.
    pub logger: Logger,
}

/// The encoding of a screenshot.
#[derive(Clone, Copy, Debug)]
pub enum ImageFormat {
    /// Lossless.
    Png,
    /// With a quality from 0 to 100.
    Jpeg(u8),
}

/// An isolated browser context. Dropping it ends its renderer, even one that is stuck.
struct Context {
    connection: Arc<Connection>,
    id: BrowserContextId,
}

impl Drop for Context {
    fn drop(&mut self) {
        self.connection.send(None, target::DisposeBrowserContextParams::new(self.id.clone()));
    }
}

/// A page with storage, network and renderer of its own.
pub struct Tab {
    context: Context,
    session: String,
    events: Arc<TabEvents>,
    frame_turn: Option<Arc<Mutex<()>>>,
}

impl Tab {
    /// Opens `config.url`, and returns once the navigation has committed.
    pub fn open(browser: &Browser, config: TabConfig, deadline: Instant) -> Result<Self, Error> {
        let connection = &browser.connection;
        let context = target::CreateBrowserContextParams {
            dispose_on_detach: Some(true),
            proxy_server: Some(config.proxy.clone()),
            proxy_bypass_list: Some("<-loopback>".into()),
            ..Default::default()
        };
        let id = connection.send(None, context).wait(deadline)?.browser_context_id;
        let context = Context { connection: Arc::clone(connection), id };
        let no_downloads = SetDownloadBehaviorParams {
            browser_context_id: Some(context.id.clone()),
            ..SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::Deny)
        };
        let no_downloads = connection.send(None, no_downloads);
        let window = target::CreateTargetParams {
            // Chrome imagines the pointer at the screen's corner, and would send the page a move there.
            left: Some(50),
            top: Some(50),
            width: Some(config.width.into()),
            height: Some(config.height.into()),
            new_window: Some(true),
            browser_context_id: Some(context.id.clone()),
            enable_begin_frame_control: Some(browser.controls_frames()),
            ..target::CreateTargetParams::new("about:blank")
        };
        let target_id = connection.send(None, window).wait(deadline)?.target_id;
        no_downloads.wait(deadline)?;
        let attach = target::AttachToTargetParams { target_id, flatten: Some(true) };
        let session: String = connection.send(None, attach).wait(deadline)?.session_id.into();
        let events = Arc::new(TabEvents::new(&session, Arc::clone(&config.logger)));
        connection.listen(&session, events.clone());
        let tab = Self { context, session, events, frame_turn: browser.frame_turn.clone() };
        tab.load(config, deadline)?;
        Ok(tab)
    }

    fn load(&self, config: TabConfig, deadline: Instant) -> Result<(), Error> {
        let (width, height) = (i64::from(config.width), i64::from(config.height));
        let setup = [
            self.start(page::EnableParams::default()),
            // Without this, a page that has no script of its own would not run ours.
            self.start(runtime::EnableParams::default()),
            self.start(page::AddScriptToEvaluateOnNewDocumentParams::new(config.script)),
            // Not the Network domain: it would copy every frame on the page's socket to us again, in base64.
            self.start(log::EnableParams::default()),
            self.start(network::SetCookieParams {
                url: Some(config.url.clone()),
                path: Some("/".into()),
                http_only: Some(true),
                ..network::SetCookieParams::new(config.cookie.0, config.cookie.1)
            }),
            self.start(emulation::SetDeviceMetricsOverrideParams {
                screen_width: Some(width),
                screen_height: Some(height),
                ..emulation::SetDeviceMetricsOverrideParams::new(width, height, 1.0, false)
            }),
            self.start(emulation::SetFocusEmulationEnabledParams::new(true)),
            self.start(emulation::SetTimezoneOverrideParams::new("UTC")),
            self.start(emulation::SetLocaleOverrideParams { locale: Some("en-US".into()) }),
            // Stops every document's timeline, so that animations move only when the page's clock moves them.
            self.start(animation::EnableParams::default()),
            self.start(animation::SetPlaybackRateParams::new(0.0)),
        ];
        setup.into_iter().try_for_each(|finish| finish(deadline))?;
        let failure = self.call(page::NavigateParams::new(config.url), deadline)?.error_text;
        failure.map_or(Ok(()), |why| Err(Error::protocol(page::NavigateParams::IDENTIFIER, why)))
    }

    /// Leaves `history.back()` nowhere to go. The page must have loaded.
    pub fn forget_history(&self, deadline: Instant) -> Result<(), Error> {
        self.call(page::ResetNavigationHistoryParams::default(), deadline).map(drop)
    }

    /// Delivers an event as a person's would be, and waits until the page has handled it.
    pub fn dispatch(&self, event: &InputEvent, deadline: Instant) -> Result<(), Error> {
        let mouse = match event {
            InputEvent::Key(key) => return self.call(DispatchKeyEventParams::from(key), deadline).map(drop),
            InputEvent::Mouse(mouse) => mouse,
        };
        let handled = self.send(DispatchMouseEventParams::from(mouse));
        // Chrome holds a move until the next frame or key event.
        while mouse.phase == MousePhase::Move && Instant::now() < deadline {
            self.call(empty_key_event(), deadline)?;
            match handled.wait(Instant::now() + INPUT_PATIENCE) {
                Err(Error::Timeout(_)) => {}
                outcome => return outcome.map(drop),
            }
        }
        handled.wait(deadline).map(drop)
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
        let turn = turn.try_lock_until(deadline).ok_or_else(|| Error::Timeout("another tab's frame".into()))?;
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

    /// Returns once the logger has had everything that the page has reported so far.
    pub fn flush_log(&self, deadline: Instant) -> Result<(), Error> {
        self.call(runtime::EvaluateParams::new("0"), deadline).map(drop)
    }

    /// Why the tab no longer works, if that is known by `deadline`.
    pub fn fault(&self, deadline: Instant) -> Option<Error> {
        self.events.fault(deadline)
    }

    fn send<C: Command>(&self, command: C) -> Pending<C::Response> {
        self.context.connection.send(Some(&self.session), command)
    }

    fn call<C: Command>(&self, command: C, deadline: Instant) -> Result<C::Response, Error> {
        let pending = self.send(command);
        // A crashed renderer answers nothing.
        self.fault(Instant::now()).map_or_else(|| pending.wait(deadline), Err)
    }

    /// Sends a command whose reply matters only if it is a refusal.
    fn start<C: Command + 'static>(&self, command: C) -> Box<dyn FnOnce(Instant) -> Result<(), Error>> {
        let pending = self.send(command);
        Box::new(move |deadline| pending.wait(deadline).map(drop))
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.context.connection.end_session(&self.session, &Error::Crashed);
    }
}
