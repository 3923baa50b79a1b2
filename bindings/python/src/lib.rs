//! `muniverse._native`: conversions only. `muniverse/_native.pyi` describes it.

mod benchmark;
mod calls;
mod ctf;
mod env;
mod frames;
mod recording;
mod settings;
mod specs;
mod task;
mod vector;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::benchmark::{Results, Tools, suite, verify};
    #[pymodule_export]
    use crate::ctf::{ctf_evaluate, ctf_file_options};
    #[pymodule_export]
    use crate::env::Env;
    #[pymodule_export]
    use crate::recording::{Recording, Replay};
    #[pymodule_export]
    use crate::settings::check;
    #[pymodule_export]
    use crate::specs::{key, notation, spec, specs};
    #[pymodule_export]
    use crate::task::{ActionSpace, Task, default_scheme, devices_after, events_between};
    #[pymodule_export]
    use crate::vector::{Outcome, VecEnv};

    #[pymodule_export]
    const CLICK_GRID: (u32, u32) = muniverse::task::CLICK_GRID;
    #[pymodule_export]
    const JOYSTICK_ACTIONS: [&str; 18] = muniverse::task::JOYSTICK_ACTIONS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn use_python(program: std::path::PathBuf) {
        muniverse::use_python(program);
    }

    #[pyfunction]
    fn command(py: Python, args: Vec<OsString>, load_policy: Py<PyAny>) -> u8 {
        let policies = crate::ctf::policies_from(&load_policy, crate::ctf::with_traceback);
        py.detach(|| muniverse_util::run_with_eval(args, &policies, &crate::benchmark::evaluate_in_python))
    }
}
