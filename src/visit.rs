//! One load of a game's page: its tab, its link, and the exchange of commands and replies.

use std::sync::Arc;
use std::sync::mpsc::sync_channel;
use std::time::{Duration, Instant};

use muniverse_chrome::waiting::is_interrupted;
use muniverse_chrome::{ImageFormat, Route, Tab, TabConfig};

use crate::error::Fault;
use crate::game::Game;
use crate::host::Host;
use crate::link::{BINDING, Link, LinkError};
use crate::log::Log;
use crate::protocol::{Command, Need, Reply};
use crate::responses::{ORIGIN, empty, policy_headers, respond};
use crate::script::{WORKER_SCRIPT, page_script};
use crate::server::{COOKIE, Pass};

/// The link breaks a moment before the browser, or Docker, says why.
const DIAGNOSIS_PATIENCE: Duration = Duration::from_secs(5);
const CRASH_CHECK_INTERVAL: Duration = Duration::from_millis(50);

pub(crate) struct Visit {
    pub(crate) tab: Tab,
    link: Link,
    log: Arc<Log>,
    _pass: Option<Pass>,
}

impl Visit {
    pub(crate) fn open(host: &Host, game: &Game, seed: u64, log: &Arc<Log>, deadline: Instant) -> Result<Self, Fault> {
        let Game { spec, options, site } = game;
        let admitted = host.launched.proxy.as_ref().map(|proxy| (proxy, proxy.server.admit(Arc::clone(site))));
        let own_url = format!("{ORIGIN}/{}", spec.entry);
        let (route, url) = match (&admitted, &options.game_host) {
            (Some((proxy, pass)), _) => {
                (Route::Proxy { address: proxy.address.clone(), cookie: (COOKIE.into(), pass.secret.clone()) }, own_url)
            }
            (None, Some(address)) => {
                let url = format!("http://{address}/{}", spec.variant_of.as_ref().unwrap_or(&spec.name));
                (Route::Server { address: address.clone(), headers: policy_headers() }, url)
            }
            (None, None) => {
                let site = Arc::clone(site);
                (
                    Route::Function(Arc::new(move |url| {
                        url.parse().map_or_else(|_| empty(400), |url| respond(&site, &url))
                    })),
                    own_url,
                )
            }
        };
        let pass = admitted.map(|(_, pass)| pass);
        let (sender, calls) = sync_channel(1);
        let browser_log = Arc::clone(log);
        let config = TabConfig {
            width: spec.width,
            height: spec.height,
            route,
            script: page_script(game, seed, pass.is_some()),
            worker_script: WORKER_SCRIPT,
            binding: pass.is_none().then_some((BINDING, sender)),
            url,
            logger: Arc::new(move |line| browser_log.add(line)),
        };
        let tab = Tab::open(&host.launched.browser, config, deadline)?;
        let link = match &pass {
            Some(pass) => wait_for(&tab, deadline, || {
                Some(Link::Socket(pass.link.recv_timeout(CRASH_CHECK_INTERVAL).ok()?.into()))
            })?,
            // The page's first call says only that it is listening.
            None => wait_for(&tab, deadline, || calls.recv_timeout(CRASH_CHECK_INTERVAL).ok())
                .map(|_| Link::DevTools(calls))?,
        };
        Ok(Self { tab, link, log: Arc::clone(log), _pass: pass })
    }

    /// Sends a command, does whatever the page needs on the way, and returns its reply.
    pub(crate) fn call(&mut self, command: &Command, deadline: Instant) -> Result<Reply, Fault> {
        let mut reply = self.exchange(command, deadline)?;
        while let Some(need) = reply.need {
            match need {
                Need::Frame => self.tab.run_frame(deadline)?,
                Need::Screenshot => drop(self.tab.screenshot(ImageFormat::Png, deadline)?),
            }
            reply = self.exchange(&Command::Resume, deadline)?;
        }
        self.log.add_dropped(reply.log.dropped);
        reply.log.lines.drain(..).for_each(|line| self.log.add(line));
        reply.error.take().map_or(Ok(reply), |problem| Err(Fault::Game(problem)))
    }

    fn exchange(&mut self, command: &Command, deadline: Instant) -> Result<Reply, Fault> {
        let json = serde_json::to_string(command).expect("commands are plain data");
        match self.link.send(&self.tab, json, deadline).and_then(|()| self.link.receive(deadline)) {
            Ok(message) => Reply::parse(&message),
            Err(LinkError::Timeout) => Err(self.tab.fault(Instant::now()).map_or(Fault::Timeout, Fault::from)),
            Err(LinkError::Broken(why)) => Err(match self.tab.fault(Instant::now() + DIAGNOSIS_PATIENCE) {
                Some(fault) => fault.into(),
                None => Fault::protocol(format!("the link to the page broke ({why})")),
            }),
        }
    }
}

/// Repeats a short wait, looking out for a crash in between.
fn wait_for<T>(tab: &Tab, deadline: Instant, short_wait: impl Fn() -> Option<T>) -> Result<T, Fault> {
    while Instant::now() < deadline && !is_interrupted() {
        if let Some(arrived) = short_wait() {
            return Ok(arrived);
        }
        if let Some(fault) = tab.fault(Instant::now()) {
            return Err(fault.into());
        }
    }
    Err(Fault::Timeout)
}
