//! The Go μniverse's games folder: a `spec.json` array, and an `info.json` in a game's folder.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::disk::read_text;
use crate::error::{BadKey, ManifestError, Origin};
use crate::key::Key;
use crate::spec::{EnvSpec, Files, MouseType, set, single_key_actions};

/// Keys that only the original's downloader read. They are accepted and ignored.
const DOWNLOAD_KEYS: [&str; 5] = ["resources", "processors", "metadata", "top_injections", "bottom_injections"];

#[derive(Deserialize)]
struct Description {
    name: Option<String>,
    variant_of: Option<String>,
    base: Option<String>,
    width: Option<u32>,
    height: Option<u32>,
    all_canvas: Option<bool>,
    key_whitelist: Option<Vec<Key>>,
    #[serde(rename = "mouseType")]
    mouse_type: Option<MouseType>,
    #[serde(rename = "mouseRequired")]
    mouse_required: Option<bool>,
    options: Option<Map<String, Value>>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

struct Entry {
    file: PathBuf,
    /// The entry's index, if the file is an array.
    index: Option<usize>,
    /// The name of the game's folder, if the file is an `info.json`.
    folder: Option<String>,
    description: Description,
}

/// Each spec, with the file that describes it. An `info.json` wins over `spec.json`.
pub(super) fn load(games_dir: &Path, folders: &[PathBuf]) -> Result<Vec<(EnvSpec, Origin)>, ManifestError> {
    let mut entries = Vec::new();
    for folder in folders.iter().filter(|folder| folder.join("info.json").is_file()) {
        let file = folder.join("info.json");
        let folder = folder.file_name().map(|name| name.to_string_lossy().into_owned());
        entries.push(Entry { description: parse(&file)?, file, index: None, folder });
    }
    let file = games_dir.join("spec.json");
    if file.is_file() {
        let described: Vec<String> = entries.iter().filter_map(|entry| entry.name().map(str::to_owned)).collect();
        for (index, description) in parse::<Vec<Description>>(&file)?.into_iter().enumerate() {
            if !description.name.as_ref().is_some_and(|name| described.contains(name)) {
                entries.push(Entry { description, file: file.clone(), index: Some(index), folder: None });
            }
        }
    }
    // A variant copies its base game, so base games are resolved first.
    entries.sort_by_key(|entry| entry.base().is_some());
    let mut specs: Vec<(EnvSpec, Origin)> = Vec::new();
    for entry in entries {
        let spec = entry.resolve(games_dir, &specs).map_err(|bad| match entry.index {
            Some(index) => bad.under(&format!("[{index}]")).in_file(&entry.file),
            None => bad.in_file(&entry.file),
        })?;
        specs.push((spec, Origin::file(entry.file)));
    }
    Ok(specs)
}

fn parse<T: DeserializeOwned>(file: &Path) -> Result<T, ManifestError> {
    let value: Value = serde_json::from_str(&read_text(file)?).map_err(|error| ManifestError::in_file(file, error))?;
    serde_path_to_error::deserialize(value).map_err(|error| BadKey::from(error).in_file(file))
}

impl Entry {
    fn name(&self) -> Option<&str> {
        self.description.name.as_deref().or(self.folder.as_deref())
    }

    fn base(&self) -> Option<&str> {
        self.description.variant_of.as_deref().filter(|name| !name.is_empty())
    }

    fn resolve(&self, games_dir: &Path, known: &[(EnvSpec, Origin)]) -> Result<EnvSpec, BadKey> {
        let given = &self.description;
        if let Some(key) = given.other.keys().find(|key| !DOWNLOAD_KEYS.contains(&key.as_str())) {
            let expected =
                "name, width, height, all_canvas, key_whitelist, mouseType, mouseRequired, options, variant_of";
            return Err(BadKey::new(key, format!("unknown key, expected one of {expected}")));
        }
        let name = self.name().ok_or(BadKey::missing("name"))?;
        let mut spec = match self.base() {
            Some(base) => {
                let found = known.iter().find(|(spec, _)| spec.name == base && spec.variant_of.is_none());
                let (spec, _) =
                    found.ok_or_else(|| BadKey::new("variant_of", format!("no base game is named {base}")))?;
                EnvSpec { variant_of: Some(base.to_owned()), ..spec.clone() }
            }
            None => {
                given.width.ok_or(BadKey::missing("width"))?;
                given.height.ok_or(BadKey::missing("height"))?;
                let spec = EnvSpec::new(self.folder.as_deref().unwrap_or(name), 0, 0);
                EnvSpec { files: Files::Folders(vec![games_dir.to_owned()]), ..spec }
            }
        };
        spec.name = name.to_owned();
        set(&mut spec.base_url, &given.base);
        set(&mut spec.width, &given.width);
        set(&mut spec.height, &given.height);
        set(&mut spec.all_canvas, &given.all_canvas);
        set(&mut spec.key_whitelist, &given.key_whitelist);
        set(&mut spec.mouse_type, &given.mouse_type);
        set(&mut spec.mouse_required, &given.mouse_required);
        set(&mut spec.options, &given.options);
        spec.actions = single_key_actions(&spec.key_whitelist);
        // The original let a game require the mouse without saying how it is used.
        if spec.mouse_required && spec.mouse_type == MouseType::None {
            spec.mouse_type = MouseType::General;
        }
        spec.check()?;
        Ok(spec)
    }
}
