//! What each call takes and gives.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use bson::spec::BinarySubtype;
use bson::{Binary, Document, doc};
use muniverse::original::{Action, KeyAction, Spec};
use muniverse::{Env, Error, spec_for_name, spec_for_name_in};
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize)]
#[serde(rename_all_fields = "PascalCase")]
pub(crate) enum Call {
    SpecForName {
        name: String,
    },
    KeyForCode {
        code: String,
    },
    NewEnv {
        spec: Spec,
    },
    NewEnvContainer {
        container: String,
        spec: Spec,
    },
    NewEnvChrome {
        host: String,
        game_host: String,
        spec: Spec,
    },
    Reset(Target),
    Observe(Target),
    CloseEnv(Target),
    Step {
        #[serde(rename = "UID")]
        uid: String,
        seconds: f64,
        events: Option<Vec<Action>>,
    },
}

#[derive(Deserialize)]
pub(crate) struct Target {
    #[serde(rename = "UID")]
    pub(crate) uid: String,
}

impl Call {
    pub(crate) fn parse(mut fields: Map<String, Value>) -> Result<Self> {
        // A client written in Go sends every call's field, and all but one as null.
        fields.retain(|_, arguments| !arguments.is_null());
        ensure!(fields.len() == 1, "a message must hold an ID and one call, not {}", fields.len());
        serde_path_to_error::deserialize(Value::from(fields)).map_err(|error| anyhow!("{error}"))
    }
}

pub(crate) fn spec_reply(name: &str, games_dir: Option<&Path>) -> Result<Document> {
    match games_dir.map_or_else(|| spec_for_name(name), |folder| spec_for_name_in(name, folder)) {
        Err(Error::UnknownGame { .. }) => Ok(Document::new()),
        spec => Ok(doc! { "Spec": bson::serialize_to_document(&Spec::from(&spec?))? }),
    }
}

pub(crate) fn key_reply(code: &str) -> Result<Document> {
    let Ok(key) = code.parse() else { return Ok(Document::new()) };
    let fields = bson::serialize_to_document(&KeyAction::for_key(key))?.into_iter();
    let mut event: Document = fields.map(|(name, value)| (name[..1].to_uppercase() + &name[1..], value)).collect();
    event.insert("Timestamp", 0.0);
    Ok(doc! { "KeyEvent": event })
}

pub(crate) fn step(env: &mut Env, seconds: f64, actions: &[Action]) -> Result<Document> {
    let duration = Duration::try_from_secs_f64(seconds).ok();
    let duration = duration.with_context(|| format!("Seconds is {seconds}, but must be a length of time from 0 up"))?;
    let events = actions.iter().filter_map(|action| action.to_event().transpose()).collect::<Result<Vec<_>, _>>()?;
    let step = env.step(duration, &events)?;
    Ok(doc! { "StepResult": { "Reward": step.reward, "Done": step.done } })
}

pub(crate) fn observe(env: &mut Env) -> Result<Document> {
    let obs = env.observe()?;
    let rgb = Binary { subtype: BinarySubtype::Generic, bytes: obs.rgb().to_vec() };
    Ok(doc! { "Observation": { "Width": obs.width(), "Height": obs.height(), "RGB": rgb } })
}
