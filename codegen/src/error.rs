//! What is wrong with a game's description, and where.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A game description that cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {problem}", file.display())]
pub struct ManifestError {
    kind: ManifestErrorKind,
    file: PathBuf,
    problem: String,
}

/// The kinds of [`ManifestError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ManifestErrorKind {
    /// The games folder itself cannot be listed.
    UnreadableGamesDir,
    /// The folder describes no games, or is the folder of one game or family.
    NoGames,
    /// A game's or a family's description cannot be read, or is wrong.
    Invalid,
}

impl ManifestError {
    /// What kind of problem this is.
    pub fn kind(&self) -> ManifestErrorKind {
        self.kind
    }

    /// The file or folder at fault.
    pub fn file(&self) -> &Path {
        &self.file
    }

    pub(crate) fn new(kind: ManifestErrorKind, file: &Path, problem: impl Display) -> Self {
        Self { kind, file: file.to_owned(), problem: problem.to_string() }
    }

    pub(crate) fn in_file(file: &Path, problem: impl Display) -> Self {
        Self::new(ManifestErrorKind::Invalid, file, problem)
    }
}

/// Where a game is described.
#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) file: PathBuf,
    /// What errors call the game, if the file is a family's table of many.
    pub(crate) listed_as: Option<String>,
}

impl Origin {
    pub(crate) fn file(file: PathBuf) -> Self {
        Self { file, listed_as: None }
    }
}

/// A wrong value, before we know which file it came from.
#[derive(Debug, thiserror::Error)]
#[error("key `{key}`: {problem}")]
pub struct BadKey {
    pub(crate) key: String,
    problem: String,
}

impl BadKey {
    pub(crate) fn new(key: impl Into<String>, problem: impl Display) -> Self {
        Self { key: key.into(), problem: problem.to_string() }
    }

    pub(crate) fn missing(key: &str) -> Self {
        Self::new(key, "is missing")
    }

    /// The same problem, for a key inside the table `parent`.
    pub(crate) fn under(self, parent: &str) -> Self {
        Self { key: format!("{parent}.{}", self.key), ..self }
    }

    pub(crate) fn in_file(self, file: &Path) -> ManifestError {
        ManifestError::in_file(file, self)
    }

    pub(crate) fn at(self, origin: &Origin) -> ManifestError {
        match &origin.listed_as {
            Some(game) => ManifestError::in_file(&origin.file, format!("game {game}: {self}")),
            None => self.in_file(&origin.file),
        }
    }
}

impl<E: Display> From<serde_path_to_error::Error<E>> for BadKey {
    fn from(error: serde_path_to_error::Error<E>) -> Self {
        Self::new(error.path().to_string(), error.inner())
    }
}
