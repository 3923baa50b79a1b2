use std::path::{Path, PathBuf};
use std::time::Duration;

use super::ManifestError;
use super::messages::{low_limits, quoted};

/// The result of a μniverse call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Marks a refusal. Released programs match on `Error::Game` and its two fields, so it cannot have a variant or a
/// field of its own.
const REFUSED: &str = "init() failed: ";

/// Why a call failed.
///
/// A fault (see [`Error::is_fault`]) ends the episode, and the next `reset` starts afresh. So does a
/// restore that diverges. After any other error the environment is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// No game has this name.
    #[error("there is no game named {}; {}`muniverse list` shows them all", quoted(name), did_you_mean(suggestions))]
    UnknownGame { name: String, suggestions: Vec<String> },
    /// A game's description cannot be used.
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    /// An option, a spec or an argument is out of range.
    #[error("{0}")]
    Invalid(String),
    /// There is no episode: none has started, or a fault ended it.
    #[error("no episode is running; call `reset` first")]
    NotReset,
    /// The episode is over.
    #[error("the episode is over; call `reset` to start another")]
    EpisodeOver,
    /// The environment was closed.
    #[error("this environment is closed; open a new one")]
    Closed,
    /// No browser is installed.
    #[error("{0}")]
    BrowserNotFound(String),
    /// The browser did not start.
    #[error("{0}\n`muniverse doctor` checks the set-up")]
    Launch(String),
    /// Docker is out of reach, or could not build, pull or start something.
    #[error("{0}")]
    Docker(String),
    /// A package could not be downloaded or unpacked.
    #[error("cannot fetch {package}: {problem}")]
    Fetch { package: String, problem: String },
    /// A package is not the one that its manifest names.
    #[error(
        "{package} has the hash {actual}, but its manifest expects {expected}; nothing was cached. \
         Try again in case the download was damaged. If it was not, check your registry mirror, \
         and change the manifest's `hash` only if you trust the new file"
    )]
    WrongHash { package: String, expected: String, actual: String },
    /// The game's files or adapter are broken.
    #[error("{game}: {problem}")]
    Game { game: String, problem: String },
    /// The page did not answer within `Options::timeout`. Any lines of `doing` after its first say what the clock
    /// was waiting for, and what the page logged last.
    #[error("{}", timeout_message(game, doing, *after))]
    Timeout { game: String, doing: String, after: Duration },
    /// The process that ran the page crashed, ran out of memory or was killed.
    #[error("{game}: the page's renderer crashed or was killed; call `reset` to recover{}", low_limits())]
    RendererCrashed { game: String },
    /// The whole browser ended.
    #[error("{game}: the browser exited or was killed; call `reset` to start another{}", low_limits())]
    BrowserExited { game: String },
    /// The container ended, and the browser with it.
    #[error("{game}: the container was stopped or killed; call `reset` to start another")]
    ContainerStopped { game: String },
    /// The browser or the page said something that we cannot use.
    #[error("{game}: {problem}; call `reset` to recover{}", low_limits())]
    Protocol { game: String, problem: String },
    /// A recording's file cannot be read.
    #[error("{} is damaged: {problem}", file.display())]
    Damaged { file: PathBuf, problem: String },
    /// A recording cannot be written, as on a full disk. What was written before stays whole.
    #[error("cannot write {}: {problem}", path.display())]
    Write { path: PathBuf, problem: String },
    /// A replay or a restore did not repeat the episode. Steps count from 1, and 0 is the reset.
    #[error("step {step} differs: {problem}")]
    Diverged { step: usize, problem: String },
    /// One of a `VecEnv`'s environments failed.
    #[error("slot {slot}: {error}")]
    Slot { slot: usize, error: Box<Error> },
    /// The check given to [`interruptible`](crate::interruptible) stopped the call.
    #[error("the call was interrupted")]
    Interrupted,
}

impl Error {
    pub(crate) fn cannot_write(path: &Path, problem: impl ToString) -> Self {
        Self::Write { path: path.to_owned(), problem: problem.to_string() }
    }

    pub(crate) fn in_slot(self, slot: usize) -> Self {
        Self::Slot { slot, error: Box::new(self) }
    }

    /// A divergence with what may explain it. Any other error stays as it is.
    pub(crate) fn explained_by(self, differences: &[String]) -> Self {
        match self {
            Self::Diverged { step, problem } => {
                Self::Diverged { step, problem: [&[problem], differences].concat().join("; ") }
            }
            other => other,
        }
    }

    /// What the adapter's `init` threw, as it does to refuse an option.
    pub fn refusal(&self) -> Option<&str> {
        let Self::Game { problem, .. } = self else { return None };
        problem.strip_prefix(REFUSED)
    }

    /// Whether the game or the browser failed, and not the caller.
    pub fn is_fault(&self) -> bool {
        if let Self::Slot { error, .. } = self {
            return error.is_fault();
        }
        matches!(
            self,
            Self::Game { .. }
                | Self::Timeout { .. }
                | Self::RendererCrashed { .. }
                | Self::BrowserExited { .. }
                | Self::ContainerStopped { .. }
                | Self::Protocol { .. }
        )
    }
}

impl From<muniverse_container::Error> for Error {
    fn from(error: muniverse_container::Error) -> Self {
        Self::Docker(error.to_string())
    }
}

fn timeout_message(game: &str, doing: &str, after: Duration) -> String {
    let (doing, explanation) = doing.split_at(doing.find('\n').unwrap_or(doing.len()));
    let advice = "call `reset` to recover, and raise `timeout` if it is just slow";
    format!("{game} did not finish {doing} within {after:?}; {advice}{explanation}{}", low_limits())
}

fn did_you_mean(names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!("did you mean {}? ", names.join(" or ")) }
}

/// A fault, before we know in which game and during which call.
#[derive(Debug)]
pub(crate) enum Fault {
    Game(String),
    /// What the adapter's `init` threw.
    Refused(String),
    Timeout,
    /// A timeout, with lines that explain it.
    Stalled(String),
    RendererCrashed,
    BrowserExited,
    ContainerStopped,
    Protocol(String),
    /// What the page has used that needs a renderer of its own.
    CannotShare(String),
    /// What the game has done that cannot be drawn at the observation's size.
    NeedsFullSize(String),
}

impl Fault {
    pub(crate) fn protocol(problem: impl ToString) -> Self {
        Self::Protocol(problem.to_string())
    }

    pub(crate) fn into_error(self, game: &str, doing: &str, timeout: Duration) -> Error {
        let game = game.to_owned();
        match self {
            Self::Game(problem) => Error::Game { game, problem },
            Self::Refused(thrown) => Error::Game { game, problem: format!("{REFUSED}{thrown}") },
            Self::Timeout => Error::Timeout { game, doing: doing.to_owned(), after: timeout },
            Self::Stalled(why) => Error::Timeout { game, doing: format!("{doing}\n{why}"), after: timeout },
            Self::RendererCrashed => Error::RendererCrashed { game },
            Self::BrowserExited => Error::BrowserExited { game },
            Self::ContainerStopped => Error::ContainerStopped { game },
            Self::Protocol(problem) | Self::CannotShare(problem) | Self::NeedsFullSize(problem) => {
                Error::Protocol { game, problem }
            }
        }
    }
}

impl From<muniverse_chrome::Error> for Fault {
    fn from(error: muniverse_chrome::Error) -> Self {
        use muniverse_chrome::Error::{Crashed, Disconnected, Timeout};
        match error {
            Timeout(_) => Self::Timeout,
            Crashed => Self::RendererCrashed,
            Disconnected => Self::BrowserExited,
            other => Self::protocol(other),
        }
    }
}
