//! What a games folder holds, with its broken games kept apart from the rest.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{BadKey, ManifestError, Origin};
use crate::spec::EnvSpec;

/// How much of a broken description is searched for a game's name.
const SEARCHED_BYTES: u64 = 16 << 20;

/// The games of a folder that can be used, and what is wrong with the others.
#[derive(Default)]
pub struct Scan {
    pub(super) specs: Vec<(EnvSpec, Origin)>,
    pub(super) errors: Vec<(ManifestError, Lost)>,
    pub(super) warnings: Vec<ManifestError>,
}

/// The games that an error cost.
pub(super) enum Lost {
    Named(String),
    /// All that these files describe.
    DescribedIn(Vec<PathBuf>),
}

impl Lost {
    /// The game of this name if it has one, and otherwise whichever its file describes.
    pub(super) fn one(name: Option<&str>, file: &Path) -> Self {
        name.map_or_else(|| Self::DescribedIn(vec![file.to_owned()]), |name| Self::Named(name.to_owned()))
    }

    /// A broken file cannot be parsed, so its text is searched for a `name` key with this value.
    fn includes(&self, name: &str) -> bool {
        let describes = |file: &PathBuf| {
            let mut bytes = Vec::new();
            let _ = File::open(file).and_then(|opened| opened.take(SEARCHED_BYTES).read_to_end(&mut bytes));
            let text = String::from_utf8_lossy(&bytes);
            let words = text
                .split(|each: char| !each.is_alphanumeric() && !"-_.".contains(each))
                .filter(|word| !word.is_empty());
            let is_in_its_folder = file.ends_with(Path::new(name).join("info.json"));
            is_in_its_folder || words.clone().zip(words.skip(1)).any(|pair| pair == ("name", name))
        };
        match self {
            Self::Named(lost) => lost == name,
            Self::DescribedIn(files) => files.iter().any(describes),
        }
    }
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

    /// The error that cost the folder a game of this name, if one did.
    pub fn error_for(&self, name: &str) -> Option<&ManifestError> {
        let is_lost = self.specs().all(|spec| spec.name != name);
        self.errors.iter().find(|(_, lost)| is_lost && lost.includes(name)).map(|(error, _)| error)
    }

    /// Takes the outcome of loading some games, which are `lost` if it is an error.
    pub(super) fn add(&mut self, loaded: Result<Vec<(EnvSpec, Origin)>, ManifestError>, lost: Lost) {
        match loaded {
            Ok(specs) => self.specs.extend(specs),
            Err(error) => self.errors.push((error, lost)),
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
                    self.errors.push((BadKey::new("name", problem).at(second), Lost::Named(name)));
                }
                _ => self.specs.extend(found),
            }
        }
    }
}
