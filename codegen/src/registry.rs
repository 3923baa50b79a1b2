//! Turns a games folder into the registry of built-in games, for a build script.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{BadKey, ManifestError};
use crate::load::load_with_origins;
use crate::spec::{EnvSpec, Files, PROOFS};

/// Writes the checked specs to `specs.json` in `out_dir`, for a crate that embeds the whole of `games_dir`.
/// The specs name their folders by paths below `games_dir`.
pub fn write_specs(games_dir: &Path, out_dir: &Path) -> Result<(), Box<dyn Error>> {
    let specs = built_in_specs(games_dir)?;
    // An embedded copy would follow such a link and a folder on disk would not, so their content hashes would differ.
    for entry in entries_of(&specs, games_dir) {
        let entry = entry?;
        if entry.path_is_symlink() && !entry.path().is_file() {
            return Err(ManifestError::in_file(entry.path(), "a link in a built-in game must lead to a file").into());
        }
    }
    Ok(fs::write(out_dir.join("specs.json"), serde_json::to_vec(&specs)?)?)
}

/// Writes two files to `out_dir`: `specs.json`, the checked specs, and `files.rs`, an expression
/// of type `&[(&str, &[u8])]` that lists each game file by its path below `games_dir`.
///
/// A crate that embeds the folder with a library needs only [`write_specs`].
pub fn write_registry(games_dir: &Path, out_dir: &Path) -> Result<(), Box<dyn Error>> {
    let games_dir = std::path::absolute(games_dir)?;
    let specs = built_in_specs(&games_dir)?;
    let mut table = String::from("&[\n");
    for entry in entries_of(&specs, &games_dir) {
        let path = entry?.into_path();
        if path.is_file() {
            writeln!(table, "({:?}, include_bytes!({path:?})),", path.strip_prefix(&games_dir)?)?;
        }
    }
    fs::write(out_dir.join("files.rs"), table + "]\n")?;
    Ok(fs::write(out_dir.join("specs.json"), serde_json::to_vec(&specs)?)?)
}

fn built_in_specs(games_dir: &Path) -> Result<Vec<EnvSpec>, Box<dyn Error>> {
    let games_dir = std::path::absolute(games_dir)?;
    let below = |folder: &PathBuf| folder.strip_prefix(&games_dir).map(|path| path.display().to_string());
    let mut specs = Vec::new();
    for (mut spec, origin) in load_with_origins(&games_dir)? {
        if let Files::Folders(folders) = &spec.files {
            check_embeddable(&spec, folders).map_err(|bad| bad.at(&origin))?;
            spec.files = Files::BuiltIn(folders.iter().map(below).collect::<Result<_, _>>()?);
            spec.listed_in = spec.listed_in.as_ref().map(below).transpose()?.map(PathBuf::from);
        }
        specs.push(spec);
    }
    Ok(specs)
}

fn check_embeddable(spec: &EnvSpec, folders: &[PathBuf]) -> Result<(), BadKey> {
    if spec.source_folder.is_some() {
        return Err(BadKey::new("source.folder", "a built-in game cannot use a folder of this machine"));
    }
    if spec.source.is_none() && !folders.iter().any(|folder| folder.join(spec.entry_file()).is_file()) {
        return Err(BadKey::new("entry", format!("there is no file {}", spec.entry_file())));
    }
    Ok(())
}

/// Everything in the folders that hold the games' files and proofs.
fn entries_of(specs: &[EnvSpec], games_dir: &Path) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> {
    let mut folders = BTreeSet::new();
    for spec in specs {
        if let Files::BuiltIn(names) = &spec.files {
            folders.extend(names.iter().map(|name| games_dir.join(name)));
        }
        let proofs = spec.listed_in.as_ref().map(|family| games_dir.join(family).join(PROOFS));
        folders.extend(proofs.filter(|folder| folder.is_dir()));
    }
    folders.into_iter().flat_map(|folder| WalkDir::new(folder).min_depth(1).sort_by_file_name())
}
