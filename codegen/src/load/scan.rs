//! What a games folder holds, with its broken games kept apart from the rest.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use crate::error::{BadKey, ManifestError, Origin};
use crate::spec::EnvSpec;

/// How much of a broken description is searched for a game's name.
const SEARCHED_BYTES: u64 = 16 << 20;

/// The games of a folder that can be used, and what is wrong with the others.
#[derive(Default)]
pub struct Scan {
    pub(super) specs: Vec<(EnvSpec, Origin)>,
    /// Each with the files whose games it cost.
    pub(super) errors: Vec<(ManifestError, Vec<PathBuf>)>,
    pub(super) warnings: Vec<ManifestError>,
}

impl Scan {
    /// The usable games, sorted by name.
    pub fn specs(&self) -> impl Iterator<Item = &EnvSpec> {
        self.specs.iter().map(|(spec, _)| spec)
    }

    /// Why the other games cannot be used.
    pub fn errors(&self) -> impl Iterator<Item = &ManifestError> {
        self.errors.iter().map(|(error, _)| error)
    }

    /// What was ignored in games that can be used.
    pub fn warnings(&self) -> &[ManifestError] {
        &self.warnings
    }

    /// The error that cost the folder a game of this name, if one did. A broken file may have no name that can be
    /// read, so it counts if the name is anywhere in it, or is that of its folder.
    pub fn error_for(&self, name: &str) -> Option<&ManifestError> {
        let mentions = |file: &PathBuf| {
            let mut bytes = Vec::new();
            let _ = File::open(file).and_then(|opened| opened.take(SEARCHED_BYTES).read_to_end(&mut bytes));
            file.parent().is_some_and(|folder| folder.ends_with(name)) || String::from_utf8_lossy(&bytes).contains(name)
        };
        let is_lost = self.specs().all(|spec| spec.name != name);
        self.errors.iter().find(|(_, files)| is_lost && files.iter().any(mentions)).map(|(error, _)| error)
    }

    /// Takes the outcome of loading the games that `files` describe.
    pub(super) fn add(&mut self, loaded: Result<Vec<(EnvSpec, Origin)>, ManifestError>, files: Vec<PathBuf>) {
        match loaded {
            Ok(specs) => self.specs.extend(specs),
            Err(error) => self.errors.push((error, files)),
        }
    }

    /// Sorts the games. Of two with one name neither is kept, since either may be the one that was meant.
    pub(super) fn sort_by_unique_name(&mut self) {
        let mut by_name: BTreeMap<String, Vec<(EnvSpec, Origin)>> = BTreeMap::new();
        self.specs.drain(..).for_each(|found| by_name.entry(found.0.name.clone()).or_default().push(found));
        for (name, found) in by_name {
            match &found[..] {
                [(_, first), (_, second), ..] => {
                    let problem = format!("{name} is already defined in {}", first.file.display());
                    self.errors.push((BadKey::new("name", problem).at(second), vec![second.file.clone()]));
                }
                _ => self.specs.extend(found),
            }
        }
    }
}
