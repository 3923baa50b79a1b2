//! A manifest's `[build]`: C files that are compiled to WebAssembly on first use.

use serde::{Deserialize, Serialize};

use crate::error::BadKey;
use crate::package::Checksum;

/// C files of the game, and the WebAssembly module that they must compile to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Build {
    /// The names of the C files, which lie at the root of the game's own folders or of its source.
    pub sources: Vec<String>,
    /// Macros that are defined for all of them.
    #[serde(default)]
    pub defines: Vec<String>,
    /// The name under which the page gets the module.
    pub output: String,
    /// The module's hash.
    pub hash: Checksum,
}

impl Build {
    /// The names reach the compiler's command line, where they must not read as a flag or a path.
    pub(crate) fn check(&self) -> Result<(), BadKey> {
        let is_name = |name: &str, marks: &str| {
            name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.chars().all(|each| each.is_ascii_alphanumeric() || marks.contains(each))
        };
        let has_form = |name: &str, end: &str| name.strip_suffix(end).is_some_and(|stem| is_name(stem, "_-"));
        if self.sources.is_empty() {
            return Err(BadKey::new("sources", "is empty"));
        }
        if let Some(name) = self.sources.iter().find(|name| !has_form(name, ".c")) {
            return Err(BadKey::new("sources", format!("{name:?} is not a file's name such as main.c")));
        }
        if let Some(name) = self.defines.iter().find(|name| !is_name(name, "_")) {
            return Err(BadKey::new("defines", format!("{name:?} is not a macro's name")));
        }
        if !has_form(&self.output, ".wasm") {
            return Err(BadKey::new("output", format!("{:?} is not a file's name such as game.wasm", self.output)));
        }
        match self.hash {
            Checksum::Commit(_) => Err(BadKey::new("hash", "must be the hash of the module")),
            _ => Ok(()),
        }
    }
}
