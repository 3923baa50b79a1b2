//! Loading a games folder: games, families of games and the original's layout, in any mix.

mod disk;
mod family;
mod game;
mod manifest;
mod original;
mod scan;
mod source;

use std::path::Path;

use self::manifest::{FAMILY_FILE, GAME_FILE};
use self::scan::Lost;
pub use self::scan::Scan;
use crate::error::{ManifestError, ManifestErrorKind, Origin};
use crate::spec::EnvSpec;

/// Every environment that `games_dir` describes, sorted by name. It fails if any one is broken.
pub fn load_games(games_dir: &Path) -> Result<Vec<EnvSpec>, ManifestError> {
    Ok(load_with_origins(games_dir)?.into_iter().map(|(spec, _)| spec).collect())
}

/// [`load_games`], with the place where each environment is described.
pub(crate) fn load_with_origins(games_dir: &Path) -> Result<Vec<(EnvSpec, Origin)>, ManifestError> {
    let scan = scan_games(games_dir)?;
    scan.errors.into_iter().next().map_or(Ok(scan.specs), |(error, _)| Err(error))
}

/// As [`load_games`], but a broken game costs only itself. It fails if no game can be used.
pub fn scan_games(games_dir: &Path) -> Result<Scan, ManifestError> {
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

    let mut scan = Scan::default();
    original::load(&root, &others, &mut scan);
    for folder in &games {
        let file = folder.join(GAME_FILE);
        let loaded = if family::is_family_folder(folder) {
            let problem = "is in a family's folder; give the game a folder of its own there, or list it in [[games]]";
            Err(ManifestError::in_file(&file, problem))
        } else {
            game::load_top_level(&root, folder)
        };
        scan.add(loaded, Lost::DescribedIn(vec![file]));
    }
    for folder in others.iter().filter(|folder| folder.join(FAMILY_FILE).is_file()) {
        family::load(folder, &mut scan);
    }
    scan.sort_by_unique_name();
    if scan.specs.is_empty() && !scan.errors.is_empty() {
        return Err(scan.errors.remove(0).0);
    }
    if scan.specs.is_empty() {
        return Err(no_games(if root.join(GAME_FILE).is_file() {
            "this is one game's folder; give the folder above it"
        } else {
            "no games here: expected folders that hold a game.toml, a family.toml and its games, or an info.json; \
             or a spec.json"
        }));
    }
    Ok(scan)
}
