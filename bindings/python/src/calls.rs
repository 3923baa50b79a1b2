//! Waiting without the GIL, and turning errors into exceptions and warnings.

use std::cell::Cell;
use std::rc::Rc;

use muniverse::{Error, LogEntry, LogKind, Result, interruptible};
use pyo3::prelude::*;

/// Lets other threads run, and signal handlers too; one that raises stops the work, and so does closing.
pub(crate) fn wait<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    let (outcome, raised) = py.detach(|| {
        let raised = Rc::new(Cell::new(None));
        let noted = Rc::clone(&raised);
        let should_stop = move || {
            let exception =
                Python::try_attach(|py| py.check_signals().and_then(|()| check_not_closed(py)).err()).flatten();
            exception.map(|exception| noted.set(Some(exception))).is_some()
        };
        (interruptible(should_stop, work), raised.take())
    });
    raised.map_or_else(|| outcome.map_err(exception), Err)
}

fn check_not_closed(py: Python) -> PyResult<()> {
    py.import("muniverse.support.handle")?.call_method0("check_not_closed").map(drop)
}

pub(crate) fn exception(error: Error) -> PyErr {
    let (slot, cause) = match &error {
        Error::Slot { slot, error } => (Some(*slot), &**error),
        other => (None, other),
    };
    let made = Python::attach(|py| {
        let instance = py.import("muniverse.errors")?.call_method1(class_name(cause), (error.to_string(),))?;
        if let Some(refusal) = cause.refusal() {
            instance.setattr("refusal", refusal)?;
        }
        instance.setattr("slot", slot).map(|()| PyErr::from_value(instance))
    });
    made.unwrap_or_else(|other| other)
}

pub(crate) fn warnings_in(log: Vec<LogEntry>) -> Vec<String> {
    log.into_iter().filter(|entry| entry.kind == LogKind::Warning).map(|entry| entry.text).collect()
}

fn class_name(error: &Error) -> &'static str {
    match error {
        Error::UnknownGame { .. } => "UnknownGameError",
        Error::Manifest(_) => "ManifestError",
        Error::Invalid(_) => "InvalidError",
        Error::NotReset | Error::EpisodeOver => "ResetNeededError",
        Error::Closed => "ClosedError",
        Error::BrowserNotFound(_) | Error::Launch(_) | Error::Docker(_) => "BrowserLaunchError",
        Error::Fetch { .. } | Error::WrongHash { .. } => "FetchError",
        Error::Game { .. } => "GameError",
        Error::Timeout { .. } => "GameTimeoutError",
        Error::RendererCrashed { .. } | Error::BrowserExited { .. } | Error::ContainerStopped { .. } => "CrashError",
        Error::Protocol { .. } => "LinkError",
        Error::Damaged { .. } | Error::Write { .. } => "RecordingError",
        Error::Diverged { .. } => "DivergedError",
        _ => "CallError",
    }
}
