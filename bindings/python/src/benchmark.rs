//! Suites, their results, and the tools for language models. All data crosses as JSON text.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Mutex;

use muniverse::{Env, Error, Result};
use muniverse_agents::benchmark::{self, Report, Suite};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::calls::{exception, wait};
use crate::settings::{Settings, invalid};
use crate::specs;

#[pyfunction]
pub(crate) fn suite(name: &str, games: Vec<String>, split: Option<&str>, episodes: Option<u64>) -> PyResult<String> {
    let split = serde_json::from_value(json!(split)).map_err(invalid("`split`"));
    let part = split.and_then(|split| Suite::find(name)?.part(&games, split, episodes));
    Ok(json!(part.map_err(exception)?).to_string())
}

#[pyfunction]
pub(crate) fn verify(py: Python, folder: PathBuf, settings: Settings) -> PyResult<(String, String)> {
    wait(py, || {
        let options = settings.options()?;
        let open = |name: &str| {
            let spec = specs::find(name, options.games_dir.as_deref())?;
            Env::with_options(spec, muniverse::Options { games_dir: None, ..options.clone() })
        };
        let workers = std::thread::available_parallelism().map_or(1, usize::from);
        benchmark::verify(&folder, workers, open, |_, _| {}).map(|report| json_and_table(&report))
    })
}

fn json_and_table(report: &Report) -> (String, String) {
    (json!(report).to_string(), report.to_string())
}

/// For `muniverse eval --policy`.
pub(crate) fn evaluate_in_python(keywords: Value) -> Result<Report, String> {
    Python::attach(|py| {
        let module = py.import("muniverse.benchmark.evaluation");
        let report = module.and_then(|module| module.call_method1("evaluate_for_command", (keywords.to_string(),)));
        let report: String = report.and_then(|report| report.extract()).map_err(|error| error.value(py).to_string())?;
        serde_json::from_str(&report).map_err(|error| error.to_string())
    })
}

#[pyclass(module = "muniverse._native")]
pub(crate) struct Results(Option<benchmark::Results>);

impl Results {
    fn open(&mut self) -> PyResult<&mut benchmark::Results> {
        self.0.as_mut().ok_or_else(|| exception(Error::Closed))
    }
}

#[pymethods]
impl Results {
    #[new]
    fn new(folder: PathBuf, suite: &str, player: &str, games_dir: Option<PathBuf>) -> PyResult<Self> {
        let suite = serde_json::from_str(suite).map_err(invalid("the suite"));
        let find = |name: &str| specs::find(name, games_dir.as_deref());
        Ok(Self(Some(
            suite.and_then(|suite| benchmark::Results::open(&folder, suite, player, find)).map_err(exception)?,
        )))
    }

    fn remaining(&mut self) -> PyResult<Vec<(String, Vec<u64>)>> {
        Ok(self.open()?.remaining().into_iter().map(|(spec, seeds)| (spec.name.clone(), seeds)).collect())
    }

    fn record_folder(&mut self) -> PyResult<PathBuf> {
        Ok(self.open()?.record_folder())
    }

    fn collect(&mut self) -> PyResult<()> {
        self.open()?.collect().map_err(exception)
    }

    fn discard_unfinished(&mut self) -> PyResult<()> {
        self.open()?.discard_unfinished().map_err(exception)
    }

    fn report(&mut self) -> PyResult<(String, String)> {
        Ok(json_and_table(&self.open()?.report()))
    }

    fn close(&mut self) {
        self.0 = None;
    }
}

/// The mutex only makes it `Sync`.
#[pyclass(module = "muniverse._native")]
pub(crate) struct Tools(Mutex<Option<muniverse_util::Tools>>);

impl Tools {
    fn open(&mut self) -> Result<&mut muniverse_util::Tools> {
        self.0.get_mut().expect("it is never locked").as_mut().ok_or(Error::Closed)
    }
}

#[pymethods]
impl Tools {
    #[new]
    fn new(flags: Vec<OsString>) -> PyResult<Self> {
        let tools =
            muniverse_util::Tools::open(flags).map_err(|error| exception(Error::Invalid(format!("{error:#}"))))?;
        Ok(Self(Some(tools).into()))
    }

    fn describe(&mut self) -> PyResult<(String, String)> {
        self.open().map(|tools| (tools.instructions().to_owned(), tools.list().to_string())).map_err(exception)
    }

    fn call(&mut self, py: Python, name: &str, arguments: &str) -> PyResult<String> {
        wait(py, || {
            let arguments = serde_json::from_str(arguments).map_err(invalid("the arguments"))?;
            Ok(self.open()?.call(name, arguments).to_string())
        })
    }

    fn close(&mut self, py: Python) {
        py.detach(|| self.0 = None.into());
    }
}
