//! The files that one game can request: its own folders, over its package, with patches applied.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use hyper::body::Bytes;
use muniverse_codegen::OutsideUrl;
use serde::Serialize;

use super::content::{self, FileVersion, SHORTCUTS};
use super::fetch::{fetch_build, fetch_package};
use super::folder::Folder;
use crate::model::{EnvSpec, Error, Files, Layout, Options, Patch, Result};

const ADAPTER: &str = "adapter.js";

/// A folder, served under a path prefix.
struct Mount {
    /// Empty, or ending in `/`.
    prefix: String,
    folder: Folder,
}

/// A script that runs before the page's own.
#[derive(Serialize)]
pub(crate) struct Adapter {
    /// What stack traces call it.
    path: String,
    source: String,
}

/// What the manifest says of how files are served.
pub(crate) struct Serving {
    pub(crate) precompressed: bool,
    pub(crate) isolated: bool,
    pub(crate) urls: Vec<(OutsideUrl, String)>,
}

pub(crate) struct GameFiles {
    pub(crate) serving: Serving,
    /// The game's folders, without its packages.
    own: Vec<Folder>,
    /// The versions of the files on disk when the game was opened.
    versions: Vec<FileVersion>,
    content_hash: OnceLock<String>,
    mounts: Vec<Mount>,
    patched: HashMap<String, Bytes>,
    /// The paths that pages have asked for and got.
    pub(crate) served: Mutex<BTreeSet<String>>,
    /// The family's adapter, then the game's.
    pub(crate) adapters: Vec<Adapter>,
    /// The same for the scripts that only make the game quicker, and so are no part of its content.
    pub(crate) shortcuts: Vec<Adapter>,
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
        let adapters = scripts_in(&own, spec, ADAPTER);
        let shortcuts = if spec.shortcuts { scripts_in(&own, spec, SHORTCUTS) } else { Vec::new() };
        if spec.shortcuts && shortcuts.is_empty() && options.game_host.is_none() {
            return Err(broken(format!("`shortcuts` is set, but there is no {SHORTCUTS} beside its adapter")));
        }
        own.extend(spec.source_folder.as_deref().map(on_disk).transpose()?.map(|folder| match &spec.source_files {
            Some(names) => Folder::Part(folder.into(), names.clone()),
            None => folder,
        }));
        let mounts = own.iter().cloned().map(|folder| Mount { prefix: String::new(), folder }).collect();
        let versions = content::file_versions(&own, spec);
        let urls = spec.urls.iter().filter_map(|(url, path)| Some((OutsideUrl::parse(url).ok()?, path.clone())));
        let serving = Serving { precompressed: spec.precompressed, isolated: spec.isolated, urls: urls.collect() };
        let mut files = Self {
            serving,
            own,
            versions,
            content_hash: OnceLock::new(),
            mounts,
            patched: HashMap::new(),
            served: Mutex::default(),
            adapters,
            shortcuts,
        };
        if options.game_host.is_some() {
            // The user's server supplies the page and its packages.
            return Ok(files);
        }
        let libraries = spec.libraries.iter().map(|library| (format!("packages/{}/", library.package), library));
        for (prefix, package) in libraries.chain(spec.source.iter().map(|source| (String::new(), source))) {
            files.mounts.push(Mount { prefix, folder: on_disk(&fetch_package(package)?)? });
        }
        // `check` compares with an isolated page, which proves that a shortcut's patch changes nothing.
        let mut patches = spec.patches.iter().filter(|patch| !(patch.shortcut && options.isolate));
        patches.try_for_each(|patch| files.apply(patch)).map_err(broken)?;
        if let Some(build) = &spec.build {
            let folder = on_disk(&fetch_build(build, || files.c_files())?)?;
            files.mounts.insert(0, Mount { prefix: String::new(), folder });
        }
        if let Some((url, path)) =
            spec.urls.iter().find(|(url, path)| !url.ends_with('/') && files.read(path).is_none())
        {
            return Err(broken(format!("[urls] answers {url} with {path}, which does not exist")));
        }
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

    /// Whether the adapters, patches and content hash may be out of date.
    pub(crate) fn has_changed(&self, spec: &EnvSpec) -> bool {
        self.versions != content::file_versions(&self.own, spec)
    }

    /// Whether two openings of one game found the same files.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.versions == other.versions
    }

    pub(crate) fn content_hash(&self, spec: &EnvSpec) -> &str {
        self.content_hash.get_or_init(|| content::hash(&self.own, spec))
    }

    /// The C files and headers at the game's root, with their patches.
    fn c_files(&self) -> Vec<(String, Bytes)> {
        let is_c = |path: &str| !path.contains('/') && (path.ends_with(".c") || path.ends_with(".h"));
        let at_root = self.mounts.iter().filter(|mount| mount.prefix.is_empty());
        let names = at_root.flat_map(|mount| mount.folder.paths(&is_c));
        names.filter_map(|name| self.read(&name).map(|text| (name, text))).collect()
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

/// The scripts of this name in a game's `folders`, in the order they run. Pages in the original's layout load their own.
fn scripts_in(folders: &[Folder], spec: &EnvSpec, name: &str) -> Vec<Adapter> {
    let prefixes: &[&str] = match spec.layout {
        // A game in its family's table has only the family's folder.
        Layout::Manifest if spec.listed_in.is_some() => &["family/"],
        Layout::Manifest => &["", "family/"],
        _ => &[],
    };
    let found = folders.iter().zip(prefixes).rev().filter_map(|(folder, prefix)| {
        Some(Adapter {
            path: format!("{prefix}{name}"),
            source: String::from_utf8_lossy(&folder.read(name)?).into_owned(),
        })
    });
    found.collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use muniverse_codegen::load_games;
    use tempfile::TempDir;

    use super::super::registry::{env_specs, stored_proof};
    use super::*;

    /// Opens `Listed-v0` and `Own-v0`, which are in one family.
    fn open_family(games_dir: &Path) -> [(GameFiles, EnvSpec); 2] {
        let specs = load_games(games_dir).unwrap();
        [0, 1].map(|index| (GameFiles::open(&specs[index], &Options::default()).unwrap(), specs[index].clone()))
    }

    fn write(games_dir: &Path, name: &str, text: &str) {
        let path = games_dir.join("f").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn family() -> TempDir {
        let games = TempDir::new().unwrap();
        write(games.path(), "family.toml", "format = 2\nwidth = 3\nheight = 2\n[[games]]\nname = 'Listed-v0'");
        write(games.path(), "own/game.toml", "name = 'Own-v0'");
        for name in ["shared/index.html", "shared/adapter.js", "own/adapter.js", "own/own.js", "proofs/X.snapshot"] {
            write(games.path(), name, name);
        }
        games
    }

    #[test]
    fn a_family_s_adapter_runs_first_under_its_own_name() {
        let games = family();
        let [listed, own] = open_family(games.path()).map(|(files, _)| {
            files.adapters.iter().map(|each| format!("{} is {}", each.path, each.source)).collect::<Vec<_>>()
        });
        assert_eq!(listed, ["family/adapter.js is shared/adapter.js"]);
        assert_eq!(own, ["family/adapter.js is shared/adapter.js", "adapter.js is own/adapter.js"]);
    }

    #[test]
    fn a_game_is_neither_served_nor_hashed_with_a_sibling_s_files() {
        let games = family();
        let [(listed, _), _] = open_family(games.path());
        for path in ["own.js", "own/own.js", "../own/own.js", "family.toml", "proofs/X.snapshot"] {
            assert_eq!(listed.read(path), None, "{path}");
        }
        let hashes = || open_family(games.path()).map(|(files, spec)| files.content_hash(&spec).to_owned());
        for (file, expected) in [("own/own.js", [false, true]), ("shared/new.js", [true, true])] {
            let before = hashes();
            write(games.path(), file, "changed");
            let after = hashes();
            assert_eq!([0, 1].map(|index| before[index] != after[index]), expected, "{file}");
        }
    }

    #[test]
    fn each_game_has_its_proof_s_hash_both_built_in_and_on_disk() {
        // With a server of the user's, no package is fetched.
        let options = Options { game_host: Some("localhost:1".into()), ..Options::default() };
        let on_disk = load_games(&Path::new(env!("CARGO_MANIFEST_DIR")).join("games")).unwrap();
        assert_eq!(on_disk.len(), env_specs().len());
        for spec in env_specs().iter().chain(&on_disk) {
            let (files, proof) = (GameFiles::open(spec, &options).unwrap(), stored_proof(spec).unwrap().unwrap());
            assert_eq!(files.content_hash(spec), proof.game().content, "{} in {:?}", spec.name, spec.files);
        }
    }
}
