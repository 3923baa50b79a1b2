use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::numbers::{flag, whole};
use crate::game::spec_like;
use crate::model::{EnvSpec, Error, Key, MouseType, Result};

/// A spec as the original's clients hold it, and may have written or changed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Spec {
    name: String,
    #[serde(default, rename = "BaseURL")]
    base_url: String,
    #[serde(default, deserialize_with = "some_whole")]
    width: Option<u32>,
    #[serde(default, deserialize_with = "some_whole")]
    height: Option<u32>,
    #[serde(default, deserialize_with = "some_flag")]
    all_canvas: Option<bool>,
    /// JSON text.
    options: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key_whitelist: Option<Vec<Key>>,
    mouse_type: Option<String>,
    #[serde(default, deserialize_with = "some_flag")]
    mouse_required: Option<bool>,
    variant_of: Option<String>,
}

fn some_whole<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    whole(from).map(Some)
}

fn some_flag<'de, D: Deserializer<'de>>(from: D) -> Result<Option<bool>, D::Error> {
    flag(from).map(Some)
}

impl From<&EnvSpec> for Spec {
    fn from(spec: &EnvSpec) -> Self {
        Self {
            name: spec.name.clone(),
            base_url: spec.base_url.clone(),
            width: Some(spec.width),
            height: Some(spec.height),
            all_canvas: Some(spec.all_canvas),
            options: Some(Value::from(spec.options.clone()).to_string()),
            key_whitelist: Some(spec.key_whitelist.clone()).filter(|keys| !keys.is_empty()),
            mouse_type: Some(spec.mouse_type.to_string()),
            mouse_required: Some(spec.mouse_required),
            variant_of: Some(spec.variant_of.clone().unwrap_or_default()),
        }
    }
}

impl Spec {
    /// The game of this name, or else its base game, from `games_dir` or the built-in ones, with these
    /// fields over its own. With `on_own_server`, an unknown game is taken to be on the caller's web server.
    pub fn resolve(&self, games_dir: Option<&Path>, on_own_server: bool) -> Result<EnvSpec> {
        let bad = |problem: String| Error::Invalid(format!("the spec of {}: {problem}", self.name));
        let variant_of = self.variant_of.as_deref().filter(|base| !base.is_empty());
        let mut spec = spec_like(&self.name, variant_of, games_dir, on_own_server)?;
        spec.width = self.width.unwrap_or(spec.width);
        spec.height = self.height.unwrap_or(spec.height);
        spec.all_canvas = self.all_canvas.unwrap_or(spec.all_canvas);
        if let Some(keys) = &self.key_whitelist {
            spec.set_keys(keys.clone());
        }
        if let Some(name) = self.mouse_type.as_deref().filter(|name| !name.is_empty()) {
            spec.mouse_type =
                name.parse().map_err(|_| bad(format!("MouseType is {name:?}; use none, tap or general")))?;
        }
        spec.mouse_required = self.mouse_required.unwrap_or(spec.mouse_required);
        if spec.mouse_required && spec.mouse_type == MouseType::None {
            spec.mouse_type = MouseType::General;
        }
        if let Some(json) = self.options.as_deref().filter(|json| !json.trim().is_empty()) {
            let options: Option<Map<String, Value>> =
                serde_json::from_str(json).map_err(|error| bad(format!("Options is not a JSON object ({error})")))?;
            spec.options = options.unwrap_or_default();
        }
        spec.check().map_err(|problem| bad(problem.to_string()))?;
        Ok(spec)
    }
}
