//! Which files count as a game's content, their hash, and noticing that they have changed.

use std::time::SystemTime;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::folder::Folder;
use crate::model::{EnvSpec, Layout};

/// With `shortcuts = true`, this script runs after the adapter. `check` proves that it changes no episode.
pub(super) const SHORTCUTS: &str = "shortcuts.js";

/// A file's path, size and time of change.
pub(super) type FileVersion = (String, u64, Option<SystemTime>);

/// Recordings and snapshots store this hash, so what goes into it must never change.
pub(super) fn hash(folders: &[Folder], spec: &EnvSpec) -> String {
    let hashes = spec.packages().map(|package| &package.hash).chain(spec.build.iter().map(|build| &build.hash));
    let packages: Vec<_> = hashes.map(ToString::to_string).collect();
    let patches = spec.patches.iter().filter(|patch| !patch.shortcut);
    let patches: Vec<_> = patches.map(|patch| [&patch.file, &patch.find, &patch.replace]).collect();
    let mut hash = Sha256::new_with_prefix(json!([spec.entry, spec.style, packages, patches]).to_string());
    for folder in folders {
        for path in content_paths(folder, spec).into_iter().filter(|path| !(spec.shortcuts && path == SHORTCUTS)) {
            let bytes = folder.read(&path).unwrap_or_default();
            hash.update(format!("{path}\0{}\0", bytes.len()));
            hash.update(bytes);
        }
    }
    hex::encode(hash.finalize())
}

/// The current version of each content file on disk, which is cheaper to compare than the hash.
pub(super) fn file_versions(folders: &[Folder], spec: &EnvSpec) -> Vec<FileVersion> {
    let mut versions = Vec::new();
    for folder in folders {
        let Some(root) = folder.on_disk() else { continue };
        versions.extend(content_paths(folder, spec).into_iter().filter_map(|path| {
            let metadata = root.join(&path).metadata().ok()?;
            Some((path, metadata.len(), metadata.modified().ok()))
        }));
    }
    versions
}

/// In the original's layout, `folder` is the whole games folder. Only the game's own folder in it counts, with the
/// scripts beside that.
fn content_paths(folder: &Folder, spec: &EnvSpec) -> Vec<String> {
    folder.paths(&|path| {
        let top = path.split('/').next();
        let is_shared_script = top == Some(path) && path.ends_with(".js");
        let is_own = spec.layout == Layout::Manifest || top == spec.entry.split('/').next() || is_shared_script;
        is_own && is_content(path, spec.layout)
    })
}

/// Manifests are not content, since a recording stores their settings apart. Nor are the files that tools leave.
fn is_content(path: &str, layout: Layout) -> bool {
    let is_manifest = match layout {
        Layout::Manifest => matches!(path, "game.toml" | "family.toml"),
        _ => path.split_once('/').is_some_and(|(_, inner)| inner == "info.json"),
    };
    let is_recording = |name: &str| {
        name.strip_prefix("recording_").is_some_and(|rest| rest.bytes().all(|each| matches!(each, b'0'..=b'9' | b'_')))
    };
    let is_for_tools = path.ends_with(".d.ts") || path.starts_with("proofs/") && path.ends_with(".snapshot");
    !is_manifest && !is_for_tools && !path.split('/').any(|name| name.starts_with('.') || is_recording(name))
}
