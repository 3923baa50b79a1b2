//! Getting a game ready before it is opened.

use super::fetch::{fetch_package, has_build, has_package};
use super::files::GameFiles;
use crate::model::{EnvSpec, Error, Options, Result};

/// Puts a game's packages in the cache, and compiles its C files if it has any. It shows a progress bar if standard
/// error is a terminal, and else says there what it downloads. Opening an environment does this by itself.
pub fn fetch(spec: &EnvSpec) -> Result<()> {
    spec.check().map_err(|bad| Error::Invalid(format!("the spec of {}: {bad}", spec.name)))?;
    spec.packages().try_for_each(|package| fetch_package(package).map(drop))?;
    if is_fetched(spec) { Ok(()) } else { GameFiles::open(spec, &Options::default()).map(drop) }
}

/// Whether a game can be opened without the network.
pub fn is_fetched(spec: &EnvSpec) -> bool {
    spec.packages().all(has_package) && spec.build.iter().all(has_build)
}
