//! Loading a games folder: games, families of games and the original's layout, in any mix.

mod disk;
mod family;
mod game;
mod manifest;
mod original;
mod source;

use std::collections::BTreeMap;
use std::path::Path;

use self::manifest::{FAMILY_FILE, GAME_FILE};
use crate::error::{BadKey, ManifestError, ManifestErrorKind, Origin};
use crate::spec::EnvSpec;

/// Every environment that `games_dir` describes, sorted by name.
pub fn load_games(games_dir: &Path) -> Result<Vec<EnvSpec>, ManifestError> {
    Ok(load_with_origins(games_dir)?.into_iter().map(|(spec, _)| spec).collect())
}

/// [`load_games`], with the place where each environment is described.
pub(crate) fn load_with_origins(games_dir: &Path) -> Result<Vec<(EnvSpec, Origin)>, ManifestError> {
    let unreadable = |error| {
        let problem = format!("cannot read this games folder: {error}");
        ManifestError::new(ManifestErrorKind::UnreadableGamesDir, games_dir, problem)
    };
    let no_games = |problem| ManifestError::new(ManifestErrorKind::NoGames, games_dir, problem);
    let root = std::path::absolute(games_dir).map_err(unreadable)?;
    let paths = disk::sorted_paths(&root).map_err(unreadable)?;
    // The games inside would otherwise load, without their family's defaults and files.
    if family::is_family_folder(&root) {
        return Err(no_games("this is one family's folder; give the folder above it"));
    }
    let (games, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.join(GAME_FILE).is_file());

    let mut found = original::load(&root, &others)?;
    for folder in &games {
        if family::is_family_folder(folder) {
            let problem = "is in a family's folder; give the game a folder of its own there, or list it in [[games]]";
            return Err(ManifestError::in_file(&folder.join(GAME_FILE), problem));
        }
        found.extend(game::load_top_level(&root, folder)?);
    }
    for folder in others.iter().filter(|folder| folder.join(FAMILY_FILE).is_file()) {
        found.extend(family::load(folder)?);
    }
    if found.is_empty() {
        return Err(no_games(if root.join(GAME_FILE).is_file() {
            "this is one game's folder; give the folder above it"
        } else {
            "no games here: expected folders that hold a game.toml, a family.toml and its games, or an info.json; \
             or a spec.json"
        }));
    }
    sorted_by_unique_name(found)
}

fn sorted_by_unique_name(found: Vec<(EnvSpec, Origin)>) -> Result<Vec<(EnvSpec, Origin)>, ManifestError> {
    let mut by_name: BTreeMap<String, (EnvSpec, Origin)> = BTreeMap::new();
    for (spec, origin) in found {
        if let Some((_, first)) = by_name.get(&spec.name) {
            let problem = format!("{} is already defined in {}", spec.name, first.file.display());
            return Err(BadKey::new("name", problem).at(&origin));
        }
        by_name.insert(spec.name.clone(), (spec, origin));
    }
    Ok(by_name.into_values().collect())
}
