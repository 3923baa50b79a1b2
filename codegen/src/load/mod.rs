//! A folder of games, in our layout, the original's, or both.

pub(crate) mod manifest;
mod original;
mod source;
mod text;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{BadKey, ManifestError};
use crate::spec::EnvSpec;

/// Every environment that `games_dir` describes, sorted by name.
pub fn load_games(games_dir: &Path) -> Result<Vec<EnvSpec>, ManifestError> {
    let unreadable = |error| ManifestError::in_file(games_dir, format!("cannot read this games folder: {error}"));
    let root = std::path::absolute(games_dir).map_err(unreadable)?;
    let entries = fs::read_dir(&root).map_err(unreadable)?;
    let mut folders: Vec<PathBuf> =
        entries.map(|entry| Ok(entry?.path())).collect::<Result<_, _>>().map_err(unreadable)?;
    folders.sort();
    let (ours, others): (Vec<_>, Vec<_>) =
        folders.into_iter().partition(|folder| folder.join(manifest::FILE_NAME).is_file());

    let mut found = original::load(&root, &others)?;
    for folder in ours {
        let specs = manifest::load(&root, &folder)?;
        found.extend(specs.into_iter().map(|spec| (spec, folder.join(manifest::FILE_NAME))));
    }
    if found.is_empty() {
        let problem = if root.join(manifest::FILE_NAME).is_file() {
            "this is one game's folder; give the folder above it"
        } else {
            "no games here: expected folders that hold a game.toml or info.json, or a spec.json"
        };
        return Err(ManifestError::in_file(games_dir, problem));
    }
    let mut by_name: BTreeMap<String, (EnvSpec, PathBuf)> = BTreeMap::new();
    for (spec, file) in found {
        if let Some((_, first)) = by_name.get(&spec.name) {
            let problem = format!("{} is already defined in {}", spec.name, first.display());
            return Err(BadKey::new("name", problem).in_file(&file));
        }
        by_name.insert(spec.name.clone(), (spec, file));
    }
    Ok(by_name.into_values().map(|(spec, _)| spec).collect())
}
