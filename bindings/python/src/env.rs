//! One environment.

use std::path::PathBuf;
use std::sync::Mutex;

use muniverse::{Environment, Result, Snapshot};
use pyo3::prelude::*;

use crate::calls::{wait, warnings_in};
use crate::frames::{Frame, frame};
use crate::settings::{self, Settings};

/// The mutex only makes it `Sync`; callers take turns in Python.
#[pyclass(module = "muniverse._native")]
pub(crate) struct Env(Mutex<Box<dyn Environment>>);

impl Env {
    fn env(&mut self) -> &mut dyn Environment {
        &mut **self.0.get_mut().expect("it is never locked")
    }

    fn call<T: Send>(
        &mut self,
        py: Python,
        work: impl FnOnce(&mut dyn Environment) -> Result<T> + Send,
    ) -> PyResult<T> {
        wait(py, || work(self.env()))
    }
}

#[pymethods]
impl Env {
    #[new]
    fn new(py: Python, spec: &str, settings: Settings) -> PyResult<Self> {
        let env =
            wait(py, || settings.game(spec).and_then(|(spec, options)| muniverse::Env::with_options(spec, options)))?;
        Ok(Self(settings.wrappers().wrap(env).into()))
    }

    fn reset(&mut self, py: Python, seed: Option<u64>) -> PyResult<()> {
        self.call(py, |env| env.reset(seed))
    }

    fn step(&mut self, py: Python, seconds: f64, events: Vec<String>) -> PyResult<(f64, bool, bool)> {
        let step = self.call(py, |env| env.step(settings::seconds("a step", seconds)?, &settings::events(&events)?))?;
        Ok((step.reward, step.done, step.truncated))
    }

    fn step_and_observe<'py>(
        &mut self,
        py: Python<'py>,
        seconds: f64,
        events: Vec<String>,
    ) -> PyResult<(f64, bool, bool, Frame<'py>)> {
        let (step, obs) = self
            .call(py, |env| env.step_and_observe(settings::seconds("a step", seconds)?, &settings::events(&events)?))?;
        Ok((step.reward, step.done, step.truncated, frame(py, &obs)?))
    }

    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Frame<'py>> {
        frame(py, &self.call(py, |env| env.observe())?)
    }

    fn state(&mut self, py: Python) -> PyResult<String> {
        self.call(py, |env| Ok(env.state()?.to_string()))
    }

    fn view(&mut self, py: Python) -> PyResult<String> {
        self.call(py, |env| Ok(env.view()?.to_string()))
    }

    fn picture<'py>(&mut self, py: Python<'py>, size: (u32, u32)) -> PyResult<Frame<'py>> {
        frame(py, &self.call(py, |env| env.picture(size))?)
    }

    fn lives(&mut self) -> Option<u32> {
        self.env().base().lives()
    }

    fn recording(&mut self) -> Option<PathBuf> {
        self.env().recording_path().map(Into::into)
    }

    fn log(&mut self, py: Python) -> PyResult<Vec<String>> {
        self.call(py, |env| Ok(env.log()))
    }

    fn warnings(&mut self, py: Python) -> PyResult<Vec<String>> {
        self.call(py, |env| Ok(warnings_in(env.base().log_entries())))
    }

    fn seed(&mut self, py: Python) -> PyResult<Option<u64>> {
        self.call(py, |env| Ok(env.base().seed()))
    }

    /// For the benchmark, which gives Playwright the same files.
    fn served_file(&mut self, py: Python, path: &str) -> PyResult<Option<Vec<u8>>> {
        self.call(py, |env| Ok(env.base().served_file(path)))
    }

    fn page_parts(&mut self, py: Python) -> PyResult<String> {
        self.call(py, |env| Ok(env.base().page_parts().to_string()))
    }

    fn save(&mut self, py: Python) -> PyResult<Vec<u8>> {
        self.call(py, |env| Ok(env.save()?.to_bytes()))
    }

    /// Returns whether the moment is one at which a limit ended the episode.
    fn restore(&mut self, py: Python, snapshot: &[u8]) -> PyResult<bool> {
        self.call(py, |env| {
            let snapshot = Snapshot::from_bytes(snapshot)?;
            env.restore(&snapshot).map(|()| snapshot.steps().last().is_some_and(|step| step.truncated))
        })
    }

    fn close(&mut self, py: Python) -> PyResult<()> {
        self.call(py, |env| env.close())
    }
}
