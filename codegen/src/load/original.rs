//! The Go μniverse's games folder: a `spec.json` array, and an `info.json` in a game's folder.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::disk::read_text;
use super::scan::{Lost, Scan};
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
    /// The entry's index, if the file is an array.
    index: Option<usize>,
    /// The name of the game's folder, if the file is an `info.json`.
    folder: Option<String>,
    description: Description,
}

/// An `info.json` wins over `spec.json`.
pub(super) fn load(games_dir: &Path, folders: &[PathBuf], scan: &mut Scan) {
    let (mut entries, mut described) = (Vec::new(), Vec::new());
    for folder in folders.iter().filter(|folder| folder.join("info.json").is_file()) {
        let (file, name) =
            (folder.join("info.json"), folder.file_name().map(|name| name.to_string_lossy().into_owned()));
        let entry = read(&file).and_then(|value| Entry::parse(value, &file, None, name.clone()));
        described.extend(entry.as_ref().map_or(name, |entry| entry.name().map(str::to_owned)));
        entries.push((entry, None, file));
    }
    let file = games_dir.join("spec.json");
    match file.is_file().then(|| read::<Vec<Value>>(&file)).transpose() {
        Err(error) => entries.push((Err(error), None, file)),
        Ok(values) => {
            let is_new = |value: &Value| !described.iter().any(|name| value["name"] == **name);
            let listed = values.into_iter().flatten().enumerate().filter(|(_, value)| is_new(value));
            for (index, value) in listed {
                let name = value["name"].as_str().map(str::to_owned);
                entries.push((Entry::parse(value, &file, Some(index), None), name, file.clone()));
            }
        }
    }
    // A variant copies its base game, so base games are resolved first.
    entries.sort_by_key(|(entry, ..)| entry.as_ref().is_ok_and(|entry| entry.base().is_some()));
    for (entry, name, file) in entries {
        let loaded = entry.and_then(|entry| {
            scan.warnings.extend(entry.unknown_keys().map(|bad| locate(bad, &file, entry.index)));
            let spec = entry.resolve(games_dir, &scan.specs).map_err(|bad| locate(bad, &file, entry.index))?;
            Ok(vec![(spec, Origin::file(file.clone()))])
        });
        scan.add(loaded, Lost::one(name.as_deref(), &file));
    }
}

fn read<T: DeserializeOwned>(file: &Path) -> Result<T, ManifestError> {
    serde_json::from_str(&read_text(file)?).map_err(|error| ManifestError::in_file(file, error))
}

fn locate(bad: BadKey, file: &Path, index: Option<usize>) -> ManifestError {
    match index {
        Some(index) => bad.under(&format!("[{index}]")).in_file(file),
        None => bad.in_file(file),
    }
}

impl Entry {
    fn parse(value: Value, file: &Path, index: Option<usize>, folder: Option<String>) -> Result<Self, ManifestError> {
        let description = serde_path_to_error::deserialize(value).map_err(|error| locate(error.into(), file, index))?;
        Ok(Self { index, folder, description })
    }

    /// The original ignored them, and a misspelt one is still worth a word.
    fn unknown_keys(&self) -> impl Iterator<Item = BadKey> {
        let known = "name, width, height, all_canvas, key_whitelist, mouseType, mouseRequired, options, variant_of";
        let unknown = self.description.other.keys().filter(|key| !DOWNLOAD_KEYS.contains(&key.as_str()));
        unknown.map(move |key| BadKey::new(key, format!("is unknown, and ignored; the keys are {known}")))
    }

    fn name(&self) -> Option<&str> {
        self.description.name.as_deref().or(self.folder.as_deref())
    }

    fn base(&self) -> Option<&str> {
        self.description.variant_of.as_deref().filter(|name| !name.is_empty())
    }

    fn resolve(&self, games_dir: &Path, known: &[(EnvSpec, Origin)]) -> Result<EnvSpec, BadKey> {
        let given = &self.description;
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
