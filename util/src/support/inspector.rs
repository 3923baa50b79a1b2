//! Asking `inspector.js` about a game's page.

use muniverse::{Env, Options};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) fn with_inspector(options: Options) -> Options {
    Options { tool_script: include_str!("inspector.js"), ..options }
}

pub(crate) fn ask<T: DeserializeOwned>(env: &mut Env, question: &str, argument: Value) -> anyhow::Result<T> {
    Ok(serde_json::from_value(env.evaluate(&format!("muniverseInspector.{question}({argument})"))?)?)
}
