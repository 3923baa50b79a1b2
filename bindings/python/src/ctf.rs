//! Capture the Flag's files, and policies that are written in Python.

use std::ffi::OsString;
use std::path::PathBuf;

use muniverse::Error;
use muniverse_agents::ctf::{Move, Policy, PolicyError, State, Team, file_options};
use pyo3::prelude::*;
use serde_json::Value;

use crate::calls::exception;

/// Called with the JSON text of the state and the team.
struct PythonPolicy(Py<PyAny>, Report);

/// Turns an exception into the evaluation's error.
type Report = fn(Python, PyErr) -> PolicyError;

/// For the command, which shows only an error's message.
pub(crate) fn with_traceback(py: Python, error: PyErr) -> PolicyError {
    error.display(py);
    "a policy raised that exception".into()
}

impl Policy for PythonPolicy {
    fn orders(&mut self, state: &State, team: Team) -> Result<Vec<Move>, PolicyError> {
        let text = serde_json::to_string(&(state, team))?;
        let numbers: Vec<usize> = Python::attach(|py| {
            self.0.call1(py, (text,)).and_then(|numbers| numbers.extract(py)).map_err(|error| self.1(py, error))
        })?;
        numbers.into_iter().map(|number| Ok(*Move::ALL.get(number).ok_or("an action is not from 0 to 4")?)).collect()
    }
}

pub(crate) fn policies_from(
    load: &Py<PyAny>,
    report: Report,
) -> impl Fn(&str, u64) -> Result<Box<dyn Policy>, PolicyError> + Sync {
    move |name, seed| {
        let policy = Python::attach(|py| load.call1(py, (name, seed)).map_err(|error| report(py, error)))?;
        Ok(Box::new(PythonPolicy(policy, report)))
    }
}

#[pyfunction]
pub(crate) fn ctf_file_options(custom_board: Option<PathBuf>, config_path: Option<PathBuf>) -> PyResult<String> {
    Ok(Value::from(file_options(custom_board.as_deref(), config_path.as_deref()).map_err(exception)?).to_string())
}

#[pyfunction]
pub(crate) fn ctf_evaluate(py: Python, flags: Vec<OsString>, load_policy: Py<PyAny>) -> PyResult<String> {
    let check_signals = || Ok(Python::attach(|py| py.check_signals())?);
    let policies = policies_from(&load_policy, |_, error| error.into());
    let results = py.detach(|| muniverse_util::ctf_eval::evaluate(flags, &policies, check_signals));
    results.map(|results| results.to_string()).map_err(|error| match error.downcast::<PyErr>() {
        Ok(raised) => *raised,
        Err(other) => exception(other.downcast().map_or_else(|other| Error::Invalid(other.to_string()), |ours| *ours)),
    })
}
