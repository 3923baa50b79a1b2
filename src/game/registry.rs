//! The built-in games, and finding a game by name.

use std::path::Path;
use std::sync::LazyLock;

use muniverse_codegen::{is_inner_path, scan_games};

use super::embedded;
use crate::model::{EnvSpec, Error, Files, ManifestError, ManifestErrorKind, Result, Snapshot, warn_once};

static SPECS: LazyLock<Vec<EnvSpec>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/specs.json"))).expect("the build wrote it")
});

const MIN_SIMILARITY: f64 = 0.8;
const MAX_COMPARED_CHARS: usize = 200;
const MAX_SUGGESTIONS: usize = 3;

/// Every built-in environment, sorted by name.
pub fn env_specs() -> &'static [EnvSpec] {
    &SPECS
}

/// Every usable environment in `games_dir`, and the built-in ones whose names it does not use, sorted by name.
///
/// What is wrong with the folder's other games goes to standard error, once.
pub fn env_specs_in(games_dir: impl AsRef<Path>) -> Result<Vec<EnvSpec>> {
    specs_for(&[], games_dir.as_ref())
}

/// Why each broken game in `games_dir` cannot be used.
pub fn games_dir_problems(games_dir: impl AsRef<Path>) -> Result<Vec<ManifestError>> {
    Ok(scan_games(games_dir.as_ref())?.errors().cloned().collect())
}

/// Fails if one of the `wanted` games is broken, so that no built-in game of its name is taken for it.
fn specs_for(wanted: &[&str], games_dir: &Path) -> Result<Vec<EnvSpec>> {
    let scan = scan_games(games_dir)?;
    if let Some(error) = wanted.iter().find_map(|name| scan.error_for(name)) {
        return Err(error.clone().into());
    }
    scan.errors().for_each(|error| warn_once(format!("a game is left out: {error}")));
    scan.warnings().iter().for_each(|warning| warn_once(warning.to_string()));
    let mut specs: Vec<_> = scan.specs().cloned().collect();
    specs.extend_from_slice(env_specs());
    // The sort is stable, so the folder's spec comes first and is the one kept.
    specs.sort_by(|a, b| a.name.cmp(&b.name));
    specs.dedup_by(|a, b| a.name == b.name);
    Ok(specs)
}

/// A built-in environment. The error for a wrong name suggests near ones.
pub fn spec_for_name(name: &str) -> Result<EnvSpec> {
    find(name, env_specs())
}

/// An environment in `games_dir`, or else a built-in one.
pub fn spec_for_name_in(name: &str, games_dir: impl AsRef<Path>) -> Result<EnvSpec> {
    find(name, &specs_for(&[name], games_dir.as_ref())?)
}

/// A spec for a name that may not be registered. It is the named game's spec, or else its base game's.
///
/// Failing both, it is a spec in the original's layout, with no size yet, provided that `games_dir` has a folder of
/// that name or the caller has a web server.
pub(crate) fn spec_like(
    name: &str,
    variant_of: Option<&str>,
    games_dir: Option<&Path>,
    on_own_server: bool,
) -> Result<EnvSpec> {
    let base = variant_of.unwrap_or(name);
    let mut bare = EnvSpec::new(base, 0, 0);
    let folder = games_dir.filter(|folder| is_inner_path(base) && folder.join(&bare.entry).is_file());
    let specs = match games_dir.map(|games_dir| specs_for(&[name, base], games_dir)) {
        // A folder of pages needs no description, since the caller has given one.
        Some(Err(Error::Manifest(error))) if folder.is_some() && describes_no_games(error.kind()) => {
            env_specs().to_vec()
        }
        Some(specs) => specs?,
        None => env_specs().to_vec(),
    };
    let mut spec = match (find(name, &specs).or_else(|_| find(base, &specs)), folder) {
        (Err(_), Some(folder)) => {
            bare.files = Files::Folders(vec![folder.to_owned()]);
            bare
        }
        (Err(_), None) if on_own_server => bare,
        (found, _) => found?,
    };
    if spec.name != name {
        spec.variant_of = Some(spec.variant_of.unwrap_or(spec.name));
        spec.name = name.to_owned();
    }
    Ok(spec)
}

/// Whether the games folder gave no descriptions at all, as opposed to a wrong one.
fn describes_no_games(kind: ManifestErrorKind) -> bool {
    matches!(kind, ManifestErrorKind::NoGames | ManifestErrorKind::UnreadableGamesDir)
}

/// The episode that a game keeps to show that it can be scored in and ended, if it has one.
pub fn stored_proof(spec: &EnvSpec) -> Result<Option<Snapshot>> {
    let bytes = spec.proof_file().and_then(|file| match spec.files {
        Files::BuiltIn(_) => embedded::read(file.to_str()?).map(<[u8]>::to_vec),
        _ => std::fs::read(file).ok(),
    });
    let read = bytes.map(|bytes| Snapshot::from_bytes(&bytes)).transpose();
    read.map_err(|error| Error::Invalid(format!("{}: {error}", spec.proof_path())))
}

fn find(name: &str, specs: &[EnvSpec]) -> Result<EnvSpec> {
    let found = specs.iter().find(|spec| spec.name == name).cloned();
    found.ok_or_else(|| Error::UnknownGame { name: name.to_owned(), suggestions: suggest(name, specs) })
}

fn suggest(name: &str, specs: &[EnvSpec]) -> Vec<String> {
    let wanted = name.trim().chars().take(MAX_COMPARED_CHARS).collect::<String>().to_lowercase();
    let similarity = |candidate: String| {
        let score = strsim::jaro_winkler(&wanted, &candidate);
        if wanted.len() > 2 && candidate.contains(&wanted) { score.max(MIN_SIMILARITY) } else { score }
    };
    let mut scored: Vec<_> = specs.iter().map(|spec| (similarity(spec.name.to_lowercase()), &spec.name)).collect();
    scored.retain(|(score, _)| *score >= MIN_SIMILARITY);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(MAX_SUGGESTIONS).map(|(_, name)| name.clone()).collect()
}
