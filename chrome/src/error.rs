/// Why Chrome could not do something.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// No browser is installed where we looked.
    #[error("{0}")]
    NotFound(String),
    /// The browser did not start.
    #[error("{0}")]
    Launch(String),
    /// The connection to the browser ended.
    #[error("the browser exited")]
    Disconnected,
    /// The tab's renderer crashed or was killed.
    #[error("the page's renderer crashed or was killed")]
    Crashed,
    /// The deadline passed.
    #[error("no answer to {0} in time")]
    Timeout(String),
    /// The browser refused a command, or answered in a form we cannot read.
    #[error("{method} failed: {message}")]
    Protocol {
        /// The DevTools method.
        method: String,
        /// What went wrong.
        message: String,
    },
}

impl Error {
    pub(crate) fn protocol(method: &str, message: impl ToString) -> Self {
        Self::Protocol { method: method.to_owned(), message: message.to_string() }
    }
}
