//! Many environments.

use std::path::PathBuf;
use std::sync::Mutex;

use muniverse::{Autoreset, Batch, Error, Moment, Result, VecOptions};
use numpy::{IntoPyArray, PyArray3, PyArray4, PyArrayMethods};
use pyo3::prelude::*;

use crate::calls::{exception, wait, warnings_in};
use crate::frames::frame;
use crate::settings::{self, Settings};

/// The attributes of a `muniverse.task.vector.Pool`.
#[derive(FromPyObject)]
struct Pool {
    count: usize,
    browsers: Option<usize>,
    autoreset: String,
    max_steps: Option<u64>,
    truncate_on_fault: bool,
    pixels: bool,
    state: bool,
    view: bool,
    picture_size: Option<(u32, u32)>,
}

#[pyclass(module = "muniverse._native", frozen, get_all)]
pub(crate) struct Outcome {
    slot: usize,
    reward: f64,
    terminated: bool,
    truncated: bool,
    fault: Option<String>,
    is_first: bool,
    seed: u64,
    state: Option<String>,
    lives: Option<u32>,
    picture: Option<Py<PyArray3<u8>>>,
    recording: Option<PathBuf>,
    last: Option<Last>,
    last_lives: Option<u32>,
}

/// A replaced episode's seed, state and frame.
type Last = (u64, Option<String>, Option<Py<PyArray3<u8>>>);
type Received<'py> = (Option<Bound<'py, PyArray4<u8>>>, Vec<Outcome>);

fn state_of(moment: &Moment) -> Option<String> {
    moment.state.as_ref().map(ToString::to_string)
}

impl Outcome {
    fn of(py: Python, outcome: muniverse::Outcome) -> PyResult<Self> {
        let muniverse::Outcome { slot, reward, terminated, truncated, fault, is_first, moment, last, .. } = outcome;
        let last_lives = last.as_ref().and_then(|(moment, _)| moment.lives);
        let last = last.map(|(moment, obs)| {
            let frame = obs.map(|obs| frame(py, &obs).map(Bound::unbind)).transpose();
            frame.map(|frame| (moment.seed, state_of(&moment), frame))
        });
        let (state, last) = (state_of(&moment), last.transpose()?);
        let Moment { seed, lives, picture, recording, .. } = moment;
        let picture = picture.map(|obs| frame(py, &obs).map(Bound::unbind)).transpose()?;
        Ok(Self {
            slot,
            reward,
            terminated,
            truncated,
            fault,
            is_first,
            seed,
            state,
            lives,
            picture,
            recording,
            last,
            last_lives,
        })
    }
}

/// The mutex only makes it `Sync`; callers take turns in Python.
#[pyclass(module = "muniverse._native")]
pub(crate) struct VecEnv(Mutex<muniverse::VecEnv>);

impl VecEnv {
    fn envs(&mut self) -> &mut muniverse::VecEnv {
        self.0.get_mut().expect("it is never locked")
    }

    /// NumPy takes the batch's buffer over, with no copy.
    fn receive<'py>(
        &mut self,
        py: Python<'py>,
        work: impl FnOnce(&mut muniverse::VecEnv) -> Result<Batch> + Send,
    ) -> PyResult<Received<'py>> {
        let Batch { pixels, outcomes, .. } = wait(py, || work(self.envs()))?;
        let [height, width, channels] = self.envs().frame_shape();
        let shape = [outcomes.len(), height, width, channels];
        let frames = (!pixels.is_empty()).then(|| pixels.into_pyarray(py).reshape(shape)).transpose()?;
        Ok((frames, outcomes.into_iter().map(|outcome| Outcome::of(py, outcome)).collect::<PyResult<_>>()?))
    }
}

#[pymethods]
impl VecEnv {
    #[new]
    fn new(py: Python, spec: &str, settings: Settings, pool: Pool) -> PyResult<Self> {
        let Pool { count, browsers, autoreset, max_steps, truncate_on_fault, pixels, state, view, picture_size } = pool;
        wait(py, || {
            let autoreset = match autoreset.as_str() {
                "NextStep" => Autoreset::NextStep,
                "SameStep" => Autoreset::SameStep,
                "Disabled" => Autoreset::Disabled,
                other => return Err(Error::Invalid(format!("there is no autoreset mode {other:?}"))),
            };
            let ((mut spec, env), wrappers) = (settings.game(spec)?, settings.wrappers());
            spec.max_steps = max_steps;
            let options = VecOptions {
                env,
                wrappers,
                browsers,
                autoreset,
                truncate_on_fault,
                pixels,
                state,
                view,
                picture_size,
                ..Default::default()
            };
            Ok(Self(muniverse::VecEnv::with_options(spec, count, options)?.into()))
        })
    }

    fn reset<'py>(&mut self, py: Python<'py>, seeds: Vec<(usize, Option<u64>)>) -> PyResult<Received<'py>> {
        self.receive(py, |envs| envs.reset_slots(&seeds))
    }

    fn set_next_seed(&mut self, slot: usize, seed: u64) -> PyResult<()> {
        self.envs().set_next_seed(slot, seed).map_err(exception)
    }

    fn send(&mut self, py: Python, seconds: f64, steps: Vec<(usize, Vec<String>)>) -> PyResult<()> {
        wait(py, || {
            let steps = steps.iter().map(|(slot, events)| Ok((*slot, settings::events(events)?)));
            self.envs().send(settings::seconds("a step", seconds)?, steps.collect::<Result<_>>()?)
        })
    }

    fn recv<'py>(&mut self, py: Python<'py>, count: Option<usize>) -> PyResult<Received<'py>> {
        self.receive(py, |envs| match count {
            Some(count) => envs.recv(count),
            None => envs.recv_all(),
        })
    }

    fn log(&mut self, py: Python, slot: usize) -> PyResult<Vec<String>> {
        wait(py, || self.envs().log(slot))
    }

    fn warnings(&mut self, py: Python) -> PyResult<Vec<String>> {
        wait(py, || self.envs().log_entries(0).map(warnings_in))
    }

    fn close(&mut self, py: Python) -> PyResult<()> {
        wait(py, || self.envs().close())
    }
}
