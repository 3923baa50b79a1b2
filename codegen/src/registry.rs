//! Turns a games folder into the registry that the `muniverse` crate embeds.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::error::BadKey;
use crate::load::{load_games, manifest};
use crate::spec::Files;

/// Writes two files to `out_dir`: `specs.json`, the checked specs, and `files.rs`, an expression
/// of type `&[(&str, &[u8])]` that lists each game file by its path below `games_dir`.
pub fn write_registry(games_dir: &Path, out_dir: &Path) -> Result<(), Box<dyn Error>> {
    let games_dir = std::path::absolute(games_dir)?;
    let mut specs = load_games(&games_dir)?;
    let mut embedded = BTreeSet::new();
    for spec in &mut specs {
        let Files::Folders(folders) = &spec.files else { continue };
        if spec.source_folder.is_some() {
            let bad = BadKey::new("source.folder", "a built-in game cannot use a folder of this machine");
            return Err(bad.in_file(&folders[0].join(manifest::FILE_NAME)).into());
        }
        let has_entry = folders.iter().any(|folder| folder.join(spec.entry_file()).is_file());
        if spec.source.is_none() && !has_entry {
            let bad = BadKey::new("entry", format!("there is no file {}", spec.entry_file()));
            return Err(bad.in_file(&folders[0].join(manifest::FILE_NAME)).into());
        }
        let names = folders.iter().map(|folder| Ok(folder.strip_prefix(&games_dir)?.display().to_string()));
        let names = names.collect::<Result<Vec<_>, Box<dyn Error>>>()?;
        embedded.extend(folders.iter().cloned());
        spec.files = Files::BuiltIn(names);
    }
    let mut table = String::from("&[\n");
    for entry in embedded.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()) {
        let path = entry?.into_path();
        if path.is_file() {
            writeln!(table, "({:?}, include_bytes!({path:?})),", path.strip_prefix(&games_dir)?)?;
        }
    }
    fs::write(out_dir.join("files.rs"), table + "]\n")?;
    fs::write(out_dir.join("specs.json"), serde_json::to_vec(&specs)?)?;
    Ok(())
}
