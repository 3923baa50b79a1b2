//! One folder of a game's files, built in or on disk.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use hyper::body::Bytes;
use muniverse_codegen::is_inner_path;
use walkdir::WalkDir;

use super::embedded;
use crate::model::limits::MAX_FILE_BYTES;

#[derive(Clone)]
pub(super) enum Folder {
    /// A path below `games/`.
    BuiltIn(String),
    /// A canonical path.
    Disk(PathBuf),
    /// Only these files and folders of another.
    Part(Box<Folder>, Vec<String>),
}

fn is_among(path: &str, parts: &[String]) -> bool {
    parts.iter().any(|part| Path::new(path).starts_with(part))
}

impl Folder {
    pub(super) fn on_disk(&self) -> Option<&Path> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Disk(root) => Some(root),
            Self::Part(whole, _) => whole.on_disk(),
        }
    }

    /// The sorted paths of the files that `is_wanted` accepts. It must also accept the folders that lead to them.
    pub(super) fn paths(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<String> {
        let mut paths: Vec<String> = match self {
            Self::BuiltIn(name) => {
                embedded::paths_in(name).into_iter().filter(|path| is_wanted(path)).map(str::to_owned).collect()
            }
            Self::Part(whole, parts) => {
                let leads_to_one = |path: &str| parts.iter().any(|part| Path::new(part).starts_with(path));
                whole.paths(&|path| (is_among(path, parts) || leads_to_one(path)) && is_wanted(path))
            }
            Self::Disk(root) => {
                let inner = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
                let entries =
                    WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| is_wanted(&inner(entry.path())));
                entries.flatten().filter(|entry| entry.path().is_file()).map(|entry| inner(entry.path())).collect()
            }
        };
        paths.sort();
        paths
    }

    /// A file's bytes. Neither `..` nor a symbolic link leads out of the folder.
    pub(super) fn read(&self, path: &str) -> Option<Bytes> {
        match self {
            _ if !is_inner_path(path) => None,
            Self::BuiltIn(name) => embedded::read(&format!("{name}/{path}")).map(Bytes::from_static),
            Self::Part(whole, parts) => is_among(path, parts).then(|| whole.read(path))?,
            Self::Disk(root) => {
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
