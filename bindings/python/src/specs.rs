//! Specs and keys in the original's forms, as JSON text.

use std::path::{Path, PathBuf};

use muniverse::EnvSpec;
use muniverse::original::{Action, KeyAction, Spec};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::calls::exception;
use crate::settings::invalid;

fn describe(spec: &EnvSpec) -> Value {
    let mut fields = json!(Spec::from(spec));
    for (name, value) in [
        ("Description", json!(spec.description)),
        ("Genre", json!(spec.genre)),
        ("EvaluationOnly", json!(spec.evaluation_only)),
        ("Instructions", json!({ "controls": spec.controls, "reward": spec.reward, "ending": spec.ending })),
        ("Joystick", json!(spec.joystick)),
        ("Author", json!(spec.author)),
        ("License", json!(spec.license)),
        ("Source", json!(spec.source.as_ref().map(ToString::to_string))),
        ("Actions", json!(spec.actions)),
        ("TapKeys", json!(spec.tap_keys)),
        ("Touch", json!(spec.touch)),
        ("Gamepad", json!(spec.gamepad)),
        ("RelativeMouse", json!(spec.relative_mouse)),
        ("FrameRate", json!(spec.frame_rate)),
        ("StepRate", json!(spec.step_rate)),
        ("MaxSteps", json!(spec.max_steps)),
    ] {
        fields[name] = value;
    }
    fields
}

pub(crate) fn find(name: &str, games_dir: Option<&Path>) -> muniverse::Result<EnvSpec> {
    games_dir.map_or_else(|| muniverse::spec_for_name(name), |dir| muniverse::spec_for_name_in(name, dir))
}

#[pyfunction]
pub(crate) fn spec(name: &str, games_dir: Option<PathBuf>) -> PyResult<String> {
    Ok(describe(&find(name, games_dir.as_deref()).map_err(exception)?).to_string())
}

#[pyfunction]
pub(crate) fn specs(games_dir: Option<PathBuf>) -> PyResult<String> {
    let all = games_dir.map_or_else(|| Ok(muniverse::env_specs().to_vec()), muniverse::env_specs_in);
    Ok(all.map_err(exception)?.iter().map(describe).collect::<Value>().to_string())
}

#[pyfunction]
pub(crate) fn key(code: &str) -> Option<String> {
    Some(json!(KeyAction::for_key(code.parse().ok()?)).to_string())
}

#[pyfunction]
pub(crate) fn notation(action: &str) -> PyResult<Option<String>> {
    let event = serde_json::from_str::<Action>(action).map_err(invalid("an action")).and_then(|each| each.to_event());
    Ok(event.map_err(exception)?.map(|event| event.to_string()))
}
