//! The files that one game can request: its own folders, over its package, with patches applied.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use hyper::body::Bytes;
use muniverse_codegen::is_inner_path;
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::fetch::fetch_package;
use super::registry::{built_in_file, built_in_paths};
use crate::model::limits::MAX_FILE_BYTES;
use crate::model::{EnvSpec, Error, Files, Layout, Options, Patch, Result};

const ADAPTER: &str = "adapter.js";

#[derive(Clone)]
enum Folder {
    BuiltIn(String),
    /// A canonical path.
    Disk(PathBuf),
}

struct Mount {
    /// Empty, or ending in `/`.
    prefix: String,
    folder: Folder,
}

/// A script that runs before the page's own.
#[derive(Serialize)]
pub(crate) struct Adapter {
    path: &'static str,
    source: String,
}

/// A file's path, size and time of change.
type Stamp = (String, u64, Option<SystemTime>);

pub(crate) struct GameFiles {
    /// The game's folders, without its packages.
    own: Vec<Folder>,
    /// How its files on disk stood when it was opened.
    stamps: Vec<Stamp>,
    content_hash: OnceLock<String>,
    mounts: Vec<Mount>,
    patched: HashMap<String, Bytes>,
    /// The family's, then the game's.
    pub(crate) adapters: Vec<Adapter>,
}

impl GameFiles {
    /// Fetches any package that is not in the cache yet.
    pub(crate) fn open(spec: &EnvSpec, options: &Options) -> Result<Self> {
        let broken = |problem: String| Error::Game { game: spec.name.clone(), problem };
        let on_disk = |path: &Path| match path.canonicalize() {
            Ok(canonical) => Ok(Folder::Disk(canonical)),
            Err(error) => Err(broken(format!("cannot open {}: {error}", path.display()))),
        };
        let mut own: Vec<Folder> = match (&spec.files, &options.games_dir) {
            (Files::BuiltIn(names), _) => names.iter().cloned().map(Folder::BuiltIn).collect(),
            (Files::Folders(paths), _) => paths.iter().map(|path| on_disk(path)).collect::<Result<_>>()?,
            (_, Some(games_dir)) => vec![on_disk(games_dir)?],
            _ if options.game_host.is_some() => Vec::new(),
            (_, None) => return Err(Error::Invalid(format!("{} has no files of its own; set `games_dir`", spec.name))),
        };
        let adapters = adapters_in(&own, spec.layout);
        own.extend(spec.source_folder.as_deref().map(on_disk).transpose()?);
        let mounts = own.iter().cloned().map(|folder| Mount { prefix: String::new(), folder }).collect();
        let stamps = stamps(&own, spec);
        let mut files = Self { own, stamps, content_hash: OnceLock::new(), mounts, patched: HashMap::new(), adapters };
        if options.game_host.is_some() {
            // The user's server has the rest.
            return Ok(files);
        }
        let libraries = spec.libraries.iter().map(|library| (format!("packages/{}/", library.package), library));
        for (prefix, package) in libraries.chain(spec.source.iter().map(|source| (String::new(), source))) {
            files.mounts.push(Mount { prefix, folder: on_disk(&fetch_package(package)?)? });
        }
        spec.patches.iter().try_for_each(|patch| files.apply(patch)).map_err(broken)?;
        match files.read(spec.entry_file()) {
            Some(_) => Ok(files),
            None => Err(broken(format!("its page {} does not exist", spec.entry_file()))),
        }
    }

    /// A file, by its decoded path without the leading `/`. No path leads outside the game.
    pub(crate) fn read(&self, path: &str) -> Option<Bytes> {
        let unpatched = || self.mounts.iter().find_map(|mount| mount.folder.read(path.strip_prefix(&mount.prefix)?));
        self.patched.get(path).cloned().or_else(unpatched)
    }

    /// Whether its adapters, patches and content hash may be out of date.
    pub(crate) fn has_changed(&self, spec: &EnvSpec) -> bool {
        self.stamps != stamps(&self.own, spec)
    }

    /// Whether two openings of one game found the same files.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.stamps == other.stamps
    }

    /// Recordings and snapshots store this, so what goes into it must never change.
    pub(crate) fn content_hash(&self, spec: &EnvSpec) -> &str {
        self.content_hash.get_or_init(|| {
            let packages: Vec<_> = spec.packages().map(|package| package.hash.to_string()).collect();
            let patches: Vec<_> = spec.patches.iter().map(|patch| [&patch.file, &patch.find, &patch.replace]).collect();
            let mut hash = Sha256::new_with_prefix(json!([spec.entry, spec.style, packages, patches]).to_string());
            for folder in &self.own {
                for path in folder.content_paths(spec) {
                    let bytes = folder.read(&path).unwrap_or_default();
                    hash.update(format!("{path}\0{}\0", bytes.len()));
                    hash.update(bytes);
                }
            }
            hex::encode(hash.finalize())
        })
    }

    fn apply(&mut self, Patch { file, find, replace, .. }: &Patch) -> Result<(), String> {
        let bytes = self.read(file).ok_or_else(|| format!("a patch names {file}, which does not exist"))?;
        let text = str::from_utf8(&bytes).map_err(|_| format!("a patch names {file}, which is not UTF-8 text"))?;
        if !text.contains(find) {
            return Err(format!(
                "a patch looks for {find:?}, which is not in {file}; it must match exactly, line ends included"
            ));
        }
        self.patched.insert(file.clone(), text.replace(find, replace).into());
        Ok(())
    }
}

/// Pages in the original's layout load their own adapters.
fn adapters_in(folders: &[Folder], layout: Layout) -> Vec<Adapter> {
    let found = folders.iter().zip([ADAPTER, "family/adapter.js"]).filter(|_| layout == Layout::Manifest).rev();
    found
        .filter_map(|(folder, path)| {
            Some(Adapter { path, source: String::from_utf8_lossy(&folder.read(ADAPTER)?).into_owned() })
        })
        .collect()
}

fn stamps(folders: &[Folder], spec: &EnvSpec) -> Vec<Stamp> {
    let mut stamps = Vec::new();
    for folder in folders {
        let Folder::Disk(root) = folder else { continue };
        stamps.extend(folder.content_paths(spec).into_iter().filter_map(|path| {
            let metadata = root.join(&path).metadata().ok()?;
            Some((path, metadata.len(), metadata.modified().ok()))
        }));
    }
    stamps
}

/// Not manifests, whose part in play is recorded apart, and not what tools leave in a game's folder.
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

impl Folder {
    /// Sorted. In the original's layout, only the game's own folder and the scripts beside it count.
    fn content_paths(&self, spec: &EnvSpec) -> Vec<String> {
        let counts = |path: &str| {
            let top = path.split('/').next();
            let is_shared_script = top == Some(path) && path.ends_with(".js");
            let is_own = spec.layout == Layout::Manifest || top == spec.entry.split('/').next() || is_shared_script;
            is_own && is_content(path, spec.layout)
        };
        let mut paths: Vec<String> = match self {
            Self::BuiltIn(name) => built_in_paths(name).filter(|path| counts(path)).map(str::to_owned).collect(),
            Self::Disk(root) => {
                let inner = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
                let entries =
                    WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| counts(&inner(entry.path())));
                entries.flatten().filter(|entry| entry.path().is_file()).map(|entry| inner(entry.path())).collect()
            }
        };
        paths.sort();
        paths
    }

    fn read(&self, path: &str) -> Option<Bytes> {
        match self {
            _ if !is_inner_path(path) => None,
            Self::BuiltIn(name) => built_in_file(&format!("{name}/{path}")).map(Bytes::from_static),
            Self::Disk(root) => {
                // A symbolic link must not lead out either.
                let file =
                    File::open(root.join(path).canonicalize().ok().filter(|real| real.starts_with(root))?).ok()?;
                let size = Some(file.metadata().ok()?.len()).filter(|size| *size <= MAX_FILE_BYTES)?;
                let mut bytes = Vec::with_capacity(size as usize);
                file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
                Some(bytes.into())
            }
        }
    }
}
