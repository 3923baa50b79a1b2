//! Temporary games folders.

use std::fs;

use muniverse_codegen::{EnvSpec, Files, load_games};
use tempfile::TempDir;

pub fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

/// With the temporary folder's name left out, so that specs from two folders compare.
pub fn load(files: &[(&str, &[u8])]) -> Result<Vec<EnvSpec>, String> {
    let mut specs = load_games(folder(files).path()).map_err(|error| error.to_string())?;
    specs.iter_mut().for_each(|spec| (spec.files, spec.listed_in) = (Files::GamesDir, None));
    Ok(specs)
}

#[track_caller]
pub fn assert_refused(files: &[(&str, &[u8])], parts: &[&str]) {
    let message = load(files).unwrap_err();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
