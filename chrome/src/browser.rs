use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use chromiumoxide::cdp::browser_protocol::browser::GetVersionParams;
use parking_lot::Mutex;

use crate::Error;
use crate::connection::Connection;
use crate::process::Process;

/// A running browser, which holds any number of tabs. Dropping it ends the browser.
pub struct Browser {
    pub(crate) connection: Arc<Connection>,
    /// Present if it draws frames only on request. Chrome's GPU thread crashes if two tabs'
    /// frames overlap, so they take turns.
    pub(crate) frame_turn: Option<Arc<Mutex<()>>>,
    product: String,
    process: Process,
}

impl Browser {
    /// Starts `program` with a fresh profile.
    pub fn launch(program: &Path, deadline: Instant) -> Result<Self, Error> {
        let failed = |why: String| Error::Launch(format!("{} did not start: {why}", program.display()));
        let (process, pipe) = Process::spawn(program).map_err(|error| failed(error.to_string()))?;
        let connection = Connection::open(pipe).map_err(|error| failed(error.to_string()))?;
        let mut browser = Self { connection, frame_turn: None, product: String::new(), process };
        let version = browser.connection.send(None, GetVersionParams::default()).wait(deadline);
        let version = version.map_err(|error| failed(format!("{error}\n{}", browser.process.last_words())))?;
        // `beginFrame` exists only in the headless shell, and there not on macOS.
        let controls_frames = version.product.starts_with("HeadlessChrome/") && cfg!(target_os = "linux");
        browser.frame_turn = controls_frames.then(Arc::default);
        browser.product = version.product;
        Ok(browser)
    }

    /// Its name and version, such as `HeadlessChrome/156.0.8078.73`.
    pub fn product(&self) -> &str {
        &self.product
    }

    /// Whether it draws frames only on request, which is the fast way to capture a whole page.
    pub fn controls_frames(&self) -> bool {
        self.frame_turn.is_some()
    }

    /// The id of the process that we started, which leads the group of all the browser's processes.
    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// Whether it is still connected.
    pub fn is_alive(&self) -> bool {
        !self.connection.is_closed()
    }

    /// Ends it now, failing every tab.
    pub fn kill(&self) {
        self.connection.close();
        self.process.kill();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.connection.close();
    }
}
