//! The files that one game can request: its own folders, over its package, with patches applied.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use hyper::body::Bytes;
use muniverse_codegen::is_inner_path;
use serde::Serialize;

use crate::fetch::fetch_package;
use crate::limits::MAX_FILE_BYTES;
use crate::registry::built_in_file;
use crate::{EnvSpec, Error, Files, Layout, Options, Patch, Result};

const ADAPTER: &str = "adapter.js";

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

pub(crate) struct Site {
    mounts: Vec<Mount>,
    patched: HashMap<String, Bytes>,
    /// The family's, then the game's.
    pub(crate) adapters: Vec<Adapter>,
}

impl Site {
    /// Fetches any package that is not in the cache yet.
    pub(crate) fn open(spec: &EnvSpec, options: &Options) -> Result<Self> {
        let broken = |problem: String| Error::Game { game: spec.name.clone(), problem };
        let on_disk = |path: &Path| match path.canonicalize() {
            Ok(canonical) => Ok(Folder::Disk(canonical)),
            Err(error) => Err(broken(format!("cannot open {}: {error}", path.display()))),
        };
        let own: Vec<Folder> = match (&spec.files, &options.games_dir) {
            (Files::BuiltIn(names), _) => names.iter().cloned().map(Folder::BuiltIn).collect(),
            (Files::Folders(paths), _) => paths.iter().map(|path| on_disk(path)).collect::<Result<_>>()?,
            (_, Some(games_dir)) => vec![on_disk(games_dir)?],
            _ if options.game_host.is_some() => Vec::new(),
            (_, None) => return Err(Error::Invalid(format!("{} has no files of its own; set `games_dir`", spec.name))),
        };
        let adapters = adapters_in(&own, spec.layout);
        if options.game_host.is_some() {
            // The user's server has the rest.
            return Ok(Self { mounts: Vec::new(), patched: HashMap::new(), adapters });
        }
        let mut mounts: Vec<_> = own.into_iter().map(|folder| Mount { prefix: String::new(), folder }).collect();
        let libraries = spec.libraries.iter().map(|library| (format!("packages/{}/", library.package), library));
        for (prefix, package) in libraries.chain(spec.source.iter().map(|source| (String::new(), source))) {
            mounts.push(Mount { prefix, folder: on_disk(&fetch_package(package)?)? });
        }

        let mut site = Self { mounts, patched: HashMap::new(), adapters };
        spec.patches.iter().try_for_each(|patch| site.apply(patch)).map_err(broken)?;
        match site.read(spec.entry_file()) {
            Some(_) => Ok(site),
            None => Err(broken(format!("its page {} does not exist", spec.entry_file()))),
        }
    }

    /// A file, by its decoded path without the leading `/`. No path leads outside the game.
    pub(crate) fn read(&self, path: &str) -> Option<Bytes> {
        let unpatched = || self.mounts.iter().find_map(|mount| mount.folder.read(path.strip_prefix(&mount.prefix)?));
        self.patched.get(path).cloned().or_else(unpatched)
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

impl Folder {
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
