//! Opening a tab.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};

use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::{animation, emulation, log, network, page, target};
use chromiumoxide::cdp::js_protocol::runtime;

use super::config::{TabConfig, TabExtras};
use super::context::Context;
use super::events::TabEvents;
use super::interception::Interception;
use super::route::Route;
use super::tab::Tab;
use super::workers::pause_new_workers;
use crate::connection::Connection;
use crate::deadline::Deadline;
use crate::semaphore::Semaphore;
use crate::{Browser, Error};

const MIN_WINDOW_SIDE: u32 = 200;
const MAX_FINGERS: i64 = 10;

type Started = Box<dyn FnOnce(Deadline) -> Result<(), Error>>;

impl Tab {
    /// Opens `config.url`, and returns once the navigation has committed.
    pub fn open(browser: &Browser, config: TabConfig, deadline: impl Into<Deadline>) -> Result<Self, Error> {
        let deadline = deadline.into();
        Self::open_on(&browser.connection, browser.frame_turn.clone(), config, &TabExtras::default(), deadline)
    }

    /// Opens the tab on a thread that does not keep the browser alive. Dropping the receiver closes the tab.
    pub fn open_aside(
        browser: &Browser,
        config: TabConfig,
        deadline: impl Into<Deadline>,
    ) -> Receiver<Result<Self, Error>> {
        Self::open_aside_with(browser, config, TabExtras::default(), deadline.into())
    }

    /// As [`open_aside`](Self::open_aside), with extras.
    pub fn open_aside_with(
        browser: &Browser,
        config: TabConfig,
        extras: TabExtras,
        deadline: Deadline,
    ) -> Receiver<Result<Self, Error>> {
        let (connection, frame_turn) = (Arc::clone(&browser.connection), browser.frame_turn.clone());
        let (sender, tab) = sync_channel(1);
        let open = move || drop(sender.send(Self::open_on(&connection, frame_turn, config, &extras, deadline)));
        // Without a thread, the receiver finds its sender gone.
        let _ = std::thread::Builder::new().name("muniverse-tab".into()).spawn(open);
        tab
    }

    fn open_on(
        connection: &Arc<Connection>,
        frame_turn: Option<Arc<Semaphore>>,
        config: TabConfig,
        extras: &TabExtras,
        deadline: Deadline,
    ) -> Result<Self, Error> {
        let (context, url) = (Context::open_on(connection, frame_turn, &config.route, deadline)?, config.url.clone());
        let tab = Self::open_blank(context, config, extras, deadline)?;
        tab.navigate(&url, deadline).map(|()| tab)
    }

    /// An empty tab that is ready to [`load`](Self::load) `config.url`. The context must have the same route.
    pub fn open_blank(
        context: Arc<Context>,
        mut config: TabConfig,
        extras: &TabExtras,
        deadline: Deadline,
    ) -> Result<Self, Error> {
        let Context { connection, frame_turn, .. } = &*context;
        // The viewport is set apart from its window, and a tiny window may never draw.
        let side = |side: u32| if frame_turn.is_some() { side } else { side.max(MIN_WINDOW_SIDE) };
        let window = target::CreateTargetParams {
            // Chrome imagines the pointer at the screen's corner, and would send the page a move there.
            left: Some(50),
            top: Some(50),
            width: Some(side(config.width).into()),
            height: Some(side(config.height).into()),
            new_window: Some(true),
            browser_context_id: Some(context.id.clone()),
            enable_begin_frame_control: Some(frame_turn.is_some()),
            ..target::CreateTargetParams::new("about:blank")
        };
        let target = connection.send(None, window).wait(deadline)?.target_id;
        let attach = target::AttachToTargetParams { target_id: target.clone(), flatten: Some(true) };
        let session: String = connection.send(None, attach).wait(deadline)?.session_id.into();

        let (binding, calls) = config.binding.take().unzip();
        let interception = Interception::of(&config.route, extras);
        let paused_requests = interception.clone().map(|each| each.answer_in_background(connection, &session));
        let events = Arc::new(TabEvents::new(&session, &config, paused_requests, calls));
        connection.listen(&session, events.clone());
        let tab = Self { context, target, session, events, unfinished_frame: None.into(), page_script: None };
        let mut started = tab.prepare(&config, binding);
        started.extend(interception.map(|interception| tab.start(interception.command())));
        let touch_screen =
            emulation::SetTouchEmulationEnabledParams { enabled: true, max_touch_points: Some(MAX_FINGERS) };
        started.extend(extras.touch.then(|| tab.start(touch_screen)));
        started.into_iter().try_for_each(|finish| finish(deadline)).map(|()| tab)
    }

    fn prepare(&self, config: &TabConfig, binding: Option<&str>) -> Vec<Started> {
        let (width, height) = (i64::from(config.width), i64::from(config.height));
        let mut started = vec![
            self.start(page::EnableParams::default()),
            // Without this, a page that has no script of its own would not run ours.
            self.start(runtime::EnableParams::default()),
            self.start(page::AddScriptToEvaluateOnNewDocumentParams::new(&config.script)),
            self.start(pause_new_workers()),
            // Not the Network domain: it would copy every frame on the page's socket to us again, in base64.
            self.start(log::EnableParams::default()),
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
        started.extend(binding.map(|name| self.start(runtime::AddBindingParams::new(name))));
        if let Route::Proxy { cookie: (name, value), .. } = &config.route {
            started.push(self.start(network::SetCookieParams {
                url: Some(config.url.clone()),
                path: Some("/".into()),
                http_only: Some(true),
                ..network::SetCookieParams::new(name, value)
            }));
        }
        started
    }

    /// Sends a command whose reply matters only if it is a refusal.
    fn start<C: Command + 'static>(&self, command: C) -> Started {
        let pending = self.send(command);
        Box::new(move |deadline| pending.wait(deadline).map(drop))
    }
}
