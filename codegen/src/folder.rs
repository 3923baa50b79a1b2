//! A folder of games, in our layout, the original's, or both.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{BadKey, ManifestError};
use crate::{EnvSpec, manifest, original};

const MAX_FILE_BYTES: u64 = 16 << 20;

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

pub(crate) fn read_text(file: &Path) -> Result<String, ManifestError> {
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| ManifestError::in_file(file, error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(ManifestError::in_file(file, format!("is over the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(ManifestError::in_file(file, "is not UTF-8 text; save it as UTF-8")),
    }
}
