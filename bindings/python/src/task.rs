//! Action spaces and tasks.

use std::time::Duration;

use muniverse::task::{self, Action, Button, Devices, Progress, Scheme};
use muniverse::{EnvSpec, Error, Event, Joystick, Key, MouseType, RecordedStep, Result};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use serde::Deserialize;

use crate::calls::exception;
use crate::settings::invalid;

/// A `muniverse.task.intent.Intent`: keys, point and the button's number. Other devices are among the keys, as events.
type Intent<Keys> = (Keys, Option<(u32, u32)>, usize);
type NewIntent<'py> = Intent<Bound<'py, PyTuple>>;

/// The keys of a spec's dict that decide its actions.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Controls {
    width: u32,
    height: u32,
    #[serde(default)]
    key_whitelist: Vec<Key>,
    mouse_type: MouseType,
    mouse_required: bool,
    #[serde(default)]
    touch: bool,
    #[serde(default)]
    gamepad: bool,
    #[serde(default)]
    relative_mouse: bool,
    joystick: Option<Joystick>,
}

fn spec_of(json: &str) -> Result<EnvSpec> {
    let controls: Controls = serde_json::from_str(json).map_err(invalid("the spec"))?;
    let mut spec = EnvSpec::new("", controls.width, controls.height);
    spec.set_keys(controls.key_whitelist);
    (spec.mouse_type, spec.mouse_required) = (controls.mouse_type, controls.mouse_required);
    (spec.touch, spec.gamepad, spec.relative_mouse) = (controls.touch, controls.gamepad, controls.relative_mouse);
    spec.joystick = controls.joystick;
    Ok(spec)
}

fn keys(codes: &[String]) -> Result<Vec<Key>> {
    codes.iter().map(|code| code.parse().map_err(|_| Error::Invalid(format!("there is no key {code:?}")))).collect()
}

fn from_python((codes, point, button): Intent<Vec<String>>) -> PyResult<task::Intent> {
    let (events, codes): (Vec<_>, Vec<_>) = codes.into_iter().partition(|code| code.contains(' '));
    let mut intent = task::Intent::of_keys(keys(&codes).map_err(exception)?);
    intent.devices = Devices::default().after(&parse(&events)?);
    let unknown = || exception(Error::Invalid(format!("there is no button {button}")));
    (intent.point, intent.button) = (point, *Button::ALL.get(button).ok_or_else(unknown)?);
    Ok(intent)
}

fn to_python<'py>(py: Python<'py>, intent: &task::Intent) -> PyResult<NewIntent<'py>> {
    let mut codes: Vec<_> = intent.keys.iter().map(|key| key.code().to_owned()).collect();
    codes.extend(notations(&intent.devices.events_after(&Devices::default())));
    Ok((PyTuple::new(py, codes)?, intent.point, intent.button as usize))
}

fn parse(notations: &[String]) -> PyResult<Vec<Event>> {
    notations.iter().map(|notation| notation.parse().map_err(exception)).collect()
}

fn notations(events: &[Event]) -> Vec<String> {
    events.iter().map(Event::to_string).collect()
}

fn decode(space: &task::ActionSpace, action: &Bound<PyAny>) -> PyResult<task::Intent> {
    match space.scheme() {
        Scheme::Discrete | Scheme::Joystick => space.decode(Action::Index(action.extract()?)),
        Scheme::Box => space.decode(Action::Axes(&action.extract::<Vec<_>>()?)),
        _ => space.decode(Action::Parts(&action.extract::<Vec<_>>()?)),
    }
    .map_err(exception)
}

#[pyfunction]
pub(crate) fn default_scheme(spec: &str) -> PyResult<&'static str> {
    let default = Scheme::default_for(&spec_of(spec).map_err(exception)?);
    Ok(Scheme::NAMES.iter().find(|(_, scheme)| *scheme == default).expect("every scheme is listed").0)
}

#[pyfunction]
pub(crate) fn events_between(
    before: Intent<Vec<String>>,
    wanted: Intent<Vec<String>>,
    tap_keys: bool,
) -> PyResult<Vec<String>> {
    Ok(notations(&from_python(wanted)?.events_after(&from_python(before)?, tap_keys)))
}

#[pyfunction]
pub(crate) fn devices_after(before: Intent<Vec<String>>, events: Vec<String>) -> PyResult<Vec<String>> {
    let devices = from_python(before)?.devices.after(&parse(&events)?);
    Ok(notations(&devices.events_after(&Devices::default())))
}

#[pyclass(module = "muniverse._native", frozen)]
pub(crate) struct ActionSpace {
    spec: EnvSpec,
    space: task::ActionSpace,
}

#[pymethods]
impl ActionSpace {
    #[new]
    fn new(spec: &str, scheme: &str, combinations: Vec<Vec<String>>, grid: Option<(u32, u32)>) -> PyResult<Self> {
        let make = || {
            let mut spec = spec_of(spec)?;
            spec.actions = combinations.iter().map(|codes| keys(codes)).collect::<Result<_>>()?;
            Ok(Self { space: task::ActionSpace::new(&spec, Scheme::named(scheme)?, grid)?, spec })
        };
        make().map_err(exception)
    }

    fn sizes(&self) -> Vec<usize> {
        self.space.sizes().to_vec()
    }

    fn switches(&self) -> Vec<String> {
        notations(&Devices::switches(&self.spec))
    }

    fn decode<'py>(&self, action: &Bound<'py, PyAny>) -> PyResult<NewIntent<'py>> {
        to_python(action.py(), &decode(&self.space, action)?)
    }
}

#[pyclass(module = "muniverse._native", frozen)]
pub(crate) struct Task(task::Task);

#[pymethods]
impl Task {
    #[new]
    fn new(actions: &ActionSpace, tap_keys: bool, sticky_actions: f64, max_steps: Option<u64>) -> Self {
        let mut task = task::Task::new(&actions.spec);
        (task.actions, task.tap_keys) = (actions.space.clone(), tap_keys);
        (task.sticky_actions, task.max_steps) = (sticky_actions, max_steps);
        Self(task)
    }

    fn act<'py>(
        &self,
        progress: (u64, u64, Intent<Vec<String>>),
        action: &Bound<'py, PyAny>,
    ) -> PyResult<(Vec<String>, NewIntent<'py>)> {
        let (seed, steps, before) = progress;
        let mut progress = Progress::new(seed);
        (progress.steps, progress.intent) = (steps, from_python(before)?);
        let events = self.0.hold(&mut progress, decode(&self.0.actions, action)?);
        Ok((notations(&events), to_python(action.py(), &progress.intent)?))
    }

    fn ending(&self, steps: u64, done: bool, truncated: bool) -> (bool, bool) {
        let mut step = RecordedStep::new(Duration::ZERO, &[], 0.0, done);
        step.truncated = truncated;
        let ending = self.0.ending(steps, step.outcome());
        (ending.terminated, ending.truncated)
    }
}
