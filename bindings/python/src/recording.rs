//! Recordings and their replay.

use std::path::PathBuf;
use std::sync::Mutex;

use muniverse::{Obs, RecordedStep};
use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;
use serde_json::json;

use crate::calls::{exception, wait};
use crate::frames::{Frame, frame};
use crate::settings::{self, Settings};

/// Seconds, events, reward, done and truncated.
type Step = (f64, Vec<String>, f64, bool, bool);

fn open(path: PathBuf, salvage: bool) -> muniverse::Result<muniverse::Recording> {
    if salvage { muniverse::Recording::salvage(path) } else { muniverse::Recording::open(path) }
}

#[pyclass(module = "muniverse._native")]
pub(crate) struct Recording(muniverse::Recording);

#[pymethods]
impl Recording {
    #[new]
    fn new(py: Python, path: PathBuf, salvage: bool) -> PyResult<Self> {
        wait(py, || open(path, salvage).map(Self))
    }

    #[staticmethod]
    fn create(path: PathBuf) -> PyResult<Self> {
        muniverse::Recording::create(path).map(Self).map_err(exception)
    }

    fn setup(&self) -> String {
        json!(self.0.setup()).to_string()
    }

    fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    fn num_obs(&self) -> usize {
        self.0.num_obs()
    }

    fn num_steps(&self) -> usize {
        self.0.num_steps()
    }

    fn steps_before_obs(&self, index: usize) -> Option<usize> {
        self.0.steps_before_obs(index)
    }

    fn read_obs<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Frame<'py>> {
        frame(py, &wait(py, || self.0.read_obs(index))?)
    }

    fn read_step(&self, index: usize) -> PyResult<Step> {
        let RecordedStep { duration, events, reward, done, truncated, .. } =
            self.0.read_step(index).map_err(exception)?;
        Ok((duration.as_secs_f64(), events.iter().map(ToString::to_string).collect(), reward, done, truncated))
    }

    fn write_obs(&mut self, py: Python, frame: PyReadonlyArray3<u8>) -> PyResult<()> {
        let [height, width] = [0, 1].map(|axis| frame.shape()[axis].try_into().unwrap_or(u32::MAX));
        let pixels = frame.as_array().iter().copied().collect();
        wait(py, || self.0.write_obs(&Obs::from_pixels(width, height, pixels)?))
    }

    fn write_step(&mut self, py: Python, step: Step) -> PyResult<()> {
        let (seconds, events, reward, done, truncated) = step;
        wait(py, || {
            let mut step =
                RecordedStep::new(settings::seconds("a step", seconds)?, &settings::events(&events)?, reward, done);
            step.truncated = truncated;
            self.0.write_step(step)
        })
    }

    fn finish(&mut self, py: Python) -> PyResult<()> {
        wait(py, || self.0.finish())
    }
}

/// The mutex only makes it `Sync`.
#[pyclass(module = "muniverse._native")]
pub(crate) struct Replay(Mutex<muniverse::Replay<'static>>);

impl Replay {
    fn replay(&mut self) -> &mut muniverse::Replay<'static> {
        self.0.get_mut().expect("it is never locked")
    }
}

#[pymethods]
impl Replay {
    #[new]
    fn new(py: Python, path: PathBuf, salvage: bool, settings: Settings) -> PyResult<Self> {
        wait(py, || Ok(Self(muniverse::Replay::open(open(path, salvage)?, settings.options()?)?.into())))
    }

    fn differences(&mut self) -> Vec<String> {
        self.replay().differences().to_vec()
    }

    fn verify(&mut self, py: Python) -> PyResult<()> {
        wait(py, || self.replay().verify())
    }

    fn next_frame<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Frame<'py>>> {
        wait(py, || self.replay().next_frame())?.map(|obs| frame(py, &obs)).transpose()
    }

    fn view(&mut self, py: Python) -> PyResult<String> {
        wait(py, || Ok(self.replay().env().view()?.to_string()))
    }

    fn close(&mut self, py: Python) -> PyResult<()> {
        wait(py, || self.replay().env().close())
    }
}
