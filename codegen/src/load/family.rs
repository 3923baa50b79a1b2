//! A family's folder: its `family.toml`, the files in `shared/`, and its games, in folders or in `[[games]]`.

use std::path::{Path, PathBuf};

use super::manifest::{FAMILY_FILE, FAMILY_FORMAT, GAME_FILE, Manifest, format_of, read_table};
use super::scan::{Lost, Scan};
use super::{disk, game};
use crate::error::{BadKey, ManifestError, Origin};
use crate::spec::{EnvSpec, Files, PROOFS};

/// The only part of a family's folder that all its games are served, so that none can read another's files.
const SHARED: &str = "shared";

struct Family<'a> {
    name: String,
    folder: &'a Path,
    defaults: Manifest,
    /// The `shared/` folder, if there is one.
    shared: Option<PathBuf>,
}

/// Whether `folder` has a `family.toml` in the format that makes it a family's folder.
pub(super) fn is_family_folder(folder: &Path) -> bool {
    let file = folder.join(FAMILY_FILE);
    file.is_file() && read_table(&file).is_ok_and(|table| format_of(&table) >= FAMILY_FORMAT)
}

/// Every game and variant of the family in `folder`.
pub(super) fn load(folder: &Path, scan: &mut Scan) {
    let mut game_folders = disk::sorted_paths(folder).unwrap_or_default();
    game_folders.retain(|path| path.join(GAME_FILE).is_file());
    if let Err(error) = load_games(folder, &game_folders, scan) {
        let game_files = game_folders.iter().map(|folder| folder.join(GAME_FILE));
        scan.add(Err(error), Lost::DescribedIn(game_files.chain([folder.join(FAMILY_FILE)]).collect()));
    }
}

/// Fails only for what is wrong with the whole family.
fn load_games(folder: &Path, game_folders: &[PathBuf], scan: &mut Scan) -> Result<(), ManifestError> {
    let file = folder.join(FAMILY_FILE);
    let table = read_table(&file)?;
    if format_of(&table) < FAMILY_FORMAT {
        // Format 1 gave a family.toml no meaning here, so a stray one must not stop an older folder from loading.
        if game_folders.is_empty() && !table.contains_key("games") {
            return Ok(());
        }
        let problem = format!("must be {FAMILY_FORMAT}, without quotes, in a family that holds or lists its games");
        return Err(BadKey::new("format", problem).in_file(&file));
    }
    let defaults = Manifest::from_table(table, folder).map_err(|bad| bad.in_file(&file))?;
    defaults.refuse(&["name", "family", "variants"]).map_err(|bad| bad.in_file(&file))?;
    if folder.join("adapter.js").exists() {
        let problem = format!("would never run; a family's files belong in its {SHARED}/ folder");
        return Err(ManifestError::in_file(&folder.join("adapter.js"), problem));
    }
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let family = Family { name, folder, defaults, shared: Some(folder.join(SHARED)).filter(|path| path.is_dir()) };

    for (index, table) in family.defaults.games.iter().flatten().enumerate() {
        scan.add(family.load_listed(index, table), Lost::one(table.get("name").and_then(toml::Value::as_str), &file));
    }
    for game_folder in game_folders {
        scan.add(family.load_folder(game_folder), Lost::DescribedIn(vec![game_folder.join(GAME_FILE)]));
    }
    Ok(())
}

impl Family<'_> {
    fn load_listed(&self, index: usize, table: &toml::Table) -> Result<Vec<(EnvSpec, Origin)>, ManifestError> {
        let name = table.get("name").and_then(toml::Value::as_str).filter(|name| !name.trim().is_empty());
        let listed_as = name.map_or_else(|| format!("number {} in [[games]]", index + 1), str::to_owned);
        let origin = Origin { file: self.folder.join(FAMILY_FILE), listed_as: Some(listed_as) };
        let game = Manifest::from_table(table.clone(), self.folder).map_err(|bad| bad.at(&origin))?;
        game.refuse(&["format", "family"]).map_err(|bad| bad.at(&origin))?;
        let spec = EnvSpec { listed_in: Some(self.folder.to_owned()), ..self.base_spec(None) };
        game::resolve(spec, &self.defaults, &game, &origin)
    }

    fn load_folder(&self, folder: &Path) -> Result<Vec<(EnvSpec, Origin)>, ManifestError> {
        let origin = Origin::file(folder.join(GAME_FILE));
        if let Some(reserved) = [SHARED, PROOFS].into_iter().find(|name| folder.ends_with(name)) {
            let problem = format!("{reserved}/ belongs to the family; give this game's folder another name");
            return Err(ManifestError::in_file(&origin.file, problem));
        }
        let game = Manifest::read(&origin.file)?;
        if let Some(other) = game.family.as_ref().filter(|name| **name != self.name) {
            let problem = format!("is {other}, but the game is in the folder of {}; leave the key out", self.name);
            return Err(BadKey::new("family", problem).at(&origin));
        }
        game::resolve(self.base_spec(Some(folder)), &self.defaults, &game, &origin)
    }

    fn base_spec(&self, game_folder: Option<&Path>) -> EnvSpec {
        let folders = game_folder.map(Path::to_owned).into_iter().chain(self.shared.clone()).collect();
        EnvSpec { family: Some(self.name.clone()), ..game::default_spec(Files::Folders(folders)) }
    }
}
