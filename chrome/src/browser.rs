use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::browser::GetVersionParams;
use chromiumoxide::cdp::browser_protocol::system_info::GetInfoParams;

use crate::connection::Connection;
use crate::deadline::Deadline;
use crate::flags::Launch;
use crate::process::Process;
use crate::semaphore::Semaphore;
use crate::{Error, remote};

/// A running browser, which holds any number of tabs. Dropping it closes them, and ends a browser
/// that we started.
pub struct Browser {
    pub(crate) connection: Arc<Connection>,
    /// Present if the browser draws frames only on request. Chrome's GPU thread crashes if two tabs'
    /// frames overlap, so they take turns.
    pub(crate) frame_turn: Option<Arc<Semaphore>>,
    product: String,
    process: Option<Process>,
}

impl Browser {
    /// Starts `program` with a fresh profile. With `gpu`, the system's driver draws WebGL.
    pub fn launch(program: &Path, gpu: bool, deadline: impl Into<Deadline>) -> Result<Self, Error> {
        Self::launch_with(program, &Launch { gpu, ..Launch::default() }, deadline.into())
    }

    /// Starts `program` with a fresh profile.
    pub fn launch_with(program: &Path, launch: &Launch, deadline: Deadline) -> Result<Self, Error> {
        let failed = |why: String| Error::Launch(format!("{} did not start: {why}", program.display()));
        let (process, pipe) = Process::spawn(program, launch).map_err(|error| failed(error.to_string()))?;
        // The headless shell has no `beginFrame` on macOS.
        let connected = Self::connect(pipe, cfg!(target_os = "linux"), deadline);
        let mut browser = connected.map_err(|error| failed(format!("{error}\n{}", process.last_output())))?;
        browser.process = Some(process);
        Ok(browser)
    }

    /// Takes over the pipe of a Linux browser that was started elsewhere with our [`flags`](crate::flags).
    pub fn adopt(pipe: UnixStream, deadline: impl Into<Deadline>) -> Result<Self, Error> {
        let deadline = deadline.into();
        Self::connect(pipe, true, deadline)
    }

    /// Connects to a Chrome that someone else runs, by the `host:port` of its DevTools server.
    pub fn attach(host: &str, deadline: impl Into<Deadline>) -> Result<Self, Error> {
        let deadline = deadline.into();
        let failed = |why: String| {
            Error::Launch(format!(
                "no Chrome answers at {host} ({why}); start it with `--remote-debugging-port` and `--user-data-dir`"
            ))
        };
        let pipe = remote::open_pipe(host, deadline).map_err(|error| failed(error.to_string()))?;
        Self::connect(pipe, false, deadline).map_err(|error| failed(error.to_string()))
    }

    fn connect(pipe: UnixStream, may_control_frames: bool, deadline: Deadline) -> Result<Self, Error> {
        let connection = Connection::open(pipe).map_err(|error| Error::Launch(error.to_string()))?;
        let mut browser = Self { connection, frame_turn: None, product: String::new(), process: None };
        browser.product = browser.connection.send(None, GetVersionParams::default()).wait(deadline)?.product;
        // Only the headless shell has `beginFrame`.
        browser.frame_turn =
            (may_control_frames && browser.product.starts_with("HeadlessChrome/")).then(|| Semaphore::new(1));
        Ok(browser)
    }

    /// Its name and version, such as `HeadlessChrome/156.0.8078.73`.
    pub fn product(&self) -> &str {
        &self.product
    }

    /// What draws WebGL, as its driver names it. A page cannot be asked: without a driver, it waits for one for ever.
    pub fn gpu(&self, deadline: impl Into<Deadline>) -> Result<Option<String>, Error> {
        let deadline = deadline.into();
        let attributes = self.connection.send(None, GetInfoParams::default()).wait(deadline)?.gpu.aux_attributes;
        Ok(attributes.unwrap_or_default()["glRenderer"].as_str().filter(|name| !name.is_empty()).map(str::to_owned))
    }

    /// Whether it draws frames only on request, which is the fast way to capture a whole page.
    pub fn controls_frames(&self) -> bool {
        self.frame_turn.is_some()
    }

    /// If we started it, the id of the group that holds all its processes.
    pub fn process_group(&self) -> Option<u32> {
        self.process.as_ref().map(Process::group)
    }

    /// Whether it is still connected.
    pub fn is_alive(&self) -> bool {
        !self.connection.is_closed()
    }

    /// Fails every tab, and ends the browser now if we started it.
    pub fn abandon(&self) {
        self.connection.close();
        self.process.iter().for_each(Process::kill);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.connection.close();
    }
}
