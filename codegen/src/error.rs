use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A game description that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", file.display())]
pub struct ManifestError {
    file: PathBuf,
    problem: String,
}

impl ManifestError {
    /// The file or folder at fault.
    pub fn file(&self) -> &Path {
        &self.file
    }

    pub(crate) fn in_file(file: &Path, problem: impl Display) -> Self {
        Self { file: file.to_owned(), problem: problem.to_string() }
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
}

impl<E: Display> From<serde_path_to_error::Error<E>> for BadKey {
    fn from(error: serde_path_to_error::Error<E>) -> Self {
        Self::new(error.path().to_string(), error.inner())
    }
}
