//! One load of a game's page: its tab, its link, and the exchange of commands and replies.

use std::sync::Arc;
use std::time::{Duration, Instant};

use muniverse_chrome::{ImageFormat, Tab, TabConfig};

use crate::EnvSpec;
use crate::error::Fault;
use crate::host::Host;
use crate::link::{Link, LinkError};
use crate::log::Log;
use crate::protocol::{Command, Need, Reply};
use crate::server::{COOKIE, ORIGIN, Pass};
use crate::site::Site;

/// The link breaks a moment before the browser says why.
const DIAGNOSIS_PATIENCE: Duration = Duration::from_secs(2);
const CRASH_CHECK_INTERVAL: Duration = Duration::from_millis(50);

pub(crate) struct Visit {
    pub(crate) tab: Tab,
    link: Link,
    log: Arc<Log>,
    _pass: Pass,
}

impl Visit {
    pub(crate) fn open(
        host: &Host,
        spec: &EnvSpec,
        site: &Arc<Site>,
        script: String,
        log: &Arc<Log>,
        deadline: Instant,
    ) -> Result<Self, Fault> {
        let pass = host.server.admit(Arc::clone(site));
        let browser_log = Arc::clone(log);
        let config = TabConfig {
            width: spec.width,
            height: spec.height,
            proxy: host.server.address().to_string(),
            cookie: (COOKIE.into(), pass.secret.clone()),
            script,
            url: format!("{ORIGIN}/{}", spec.entry),
            logger: Arc::new(move |line| browser_log.add(line)),
        };
        let tab = Tab::open(&host.browser, config, deadline)?;
        while Instant::now() < deadline {
            if let Ok(socket) = pass.link.recv_timeout(CRASH_CHECK_INTERVAL) {
                return Ok(Self { tab, link: Link(socket), log: Arc::clone(log), _pass: pass });
            }
            if let Some(fault) = tab.fault(Instant::now()) {
                return Err(fault.into());
            }
        }
        Err(Fault::Timeout)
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
        match self.link.send(json, deadline).and_then(|()| self.link.receive(deadline)) {
            Ok(message) => Reply::parse(&message),
            Err(LinkError::Timeout) => Err(self.tab.fault(Instant::now()).map_or(Fault::Timeout, Fault::from)),
            Err(LinkError::Broken(why)) => Err(match self.tab.fault(Instant::now() + DIAGNOSIS_PATIENCE) {
                Some(fault) => fault.into(),
                None => Fault::protocol(format!("the link to the page broke ({why})")),
            }),
        }
    }
}
