//! One load of a game's page: its tab, its link, and the exchange of commands and replies.

use std::sync::Arc;
use std::time::{Duration, Instant};

use muniverse_chrome::waiting::is_interrupted;
use muniverse_chrome::{Context, Deadline, ImageFormat, InputEvent, Tab};

use super::link::{Link, LinkError};
use super::protocol::{Command, Need, Reply};
use super::stall;
use crate::browser::Registration;
use crate::game::GameFiles;
use crate::model::{Fault, Log};

/// The link breaks a moment before the browser, or Docker, says why.
const DIAGNOSIS_PATIENCE: Duration = Duration::from_secs(5);

pub(crate) struct PageSession {
    pub(crate) tab: Tab,
    /// How long calls have taken.
    pub(crate) waited: Duration,
    /// What the adapter's `lives()` said last.
    pub(crate) lives: Option<u32>,
    link: Link,
    pub(crate) log: Arc<Log>,
    pub(super) registration: Option<Registration>,
    pub(super) shared: Option<SharedTab>,
}

/// What a page in a shared renderer needs to be loaded again.
pub(super) struct SharedTab {
    pub(super) context: Arc<Context>,
    pub(super) files: Arc<GameFiles>,
}

impl PageSession {
    pub(super) fn new(
        tab: Tab,
        link: Link,
        log: Arc<Log>,
        registration: Option<Registration>,
        shared: Option<SharedTab>,
    ) -> Self {
        Self { tab, waited: Duration::ZERO, lives: None, link, log, registration, shared }
    }

    pub(crate) fn shares_renderer(&self) -> bool {
        self.shared.is_some()
    }

    /// Sends a command, does whatever the page needs on the way, and returns its reply.
    pub(crate) fn call(&mut self, command: &Command, deadline: Deadline) -> Result<Reply, Fault> {
        let started = Instant::now();
        let mut reply = self.exchange(command, deadline)?;
        while let Some(need) = reply.need {
            match need {
                Need::Frame => self.tab.run_frame(deadline)?,
                Need::Screenshot => drop(self.tab.screenshot(ImageFormat::Png, deadline)?),
            }
            reply = self.exchange(&Command::Resume, deadline)?;
        }
        self.waited += started.elapsed();
        self.lives = reply.lives.or(self.lives);
        reply.log.move_to(&self.log);
        reply.take_fault().map_or(Ok(reply), Err)
    }

    /// Has the browser deliver the events.
    pub(crate) fn dispatch(&mut self, events: &[InputEvent], deadline: Deadline) -> Result<(), Fault> {
        let started = Instant::now();
        self.tab.dispatch(events, deadline)?;
        self.waited += started.elapsed();
        Ok(())
    }

    /// Adds the cause to a timeout. In a shared renderer the cause may be any page, so a fault that the page did not
    /// report itself closes the renderer for all.
    pub(crate) fn diagnose(&self, fault: Fault) -> Fault {
        match (fault, &self.shared) {
            (fault @ (Fault::Game(_) | Fault::Refused(_) | Fault::CannotShare(_) | Fault::NeedsFullSize(_)), _) => {
                fault
            }
            (fault, Some(shared)) => {
                shared.context.close();
                fault
            }
            (Fault::Timeout, None) if !is_interrupted() => Fault::Stalled(stall::explain(&self.tab, &self.log)),
            (fault, None) => fault,
        }
    }

    fn exchange(&mut self, command: &Command, deadline: Deadline) -> Result<Reply, Fault> {
        let json = serde_json::to_string(command).expect("commands are plain data");
        match self.link.send(&self.tab, json, deadline).and_then(|()| self.link.receive(deadline)) {
            Ok(message) => Reply::parse(&message),
            Err(LinkError::Timeout) => Err(self.tab.fault(Deadline::PASSED).map_or(Fault::Timeout, Fault::from)),
            Err(LinkError::Broken(why)) => Err(match self.tab.fault(Deadline::after(DIAGNOSIS_PATIENCE)) {
                Some(fault) => fault.into(),
                None => Fault::protocol(format!("the link to the page broke ({why})")),
            }),
        }
    }
}
