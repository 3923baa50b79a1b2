//! The cache. An entry's folder appears whole and verified, or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use rustix::process::{Resource, getrlimit};

use super::progress::Progress;
use crate::model::{Error, Result};

/// After a failed download, a disk with less than this counts as full: a client may have removed its own files.
const MIN_FREE_BYTES: u64 = 16 << 20;

/// Where packages are kept: `MUNIVERSE_CACHE`, or else `muniverse` in the user's cache folder.
pub fn cache_dir() -> Result<PathBuf> {
    let chosen = std::env::var_os("MUNIVERSE_CACHE").filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("muniverse")));
    let folder = folder.and_then(|folder| std::path::absolute(folder).ok());
    folder.ok_or_else(|| Error::Invalid("this user has no cache folder; set MUNIVERSE_CACHE to one".into()))
}

/// The cache's folder `name`. If it is missing, `make` gets an empty folder, and returns the one inside it to keep.
/// Messages call the entry `label`.
pub(super) fn cached(name: &str, label: &str, make: impl FnOnce(&Path) -> Result<PathBuf>) -> Result<PathBuf> {
    let cache = cache_dir()?;
    let folder = cache.join(name);
    if folder.is_dir() {
        return Ok(folder);
    }
    let unwritable = |error: io::Error| {
        failure(label, format!("cannot write to {}: {error}; MUNIVERSE_CACHE chooses another folder", cache.display()))
    };
    let waiting = Progress::spinner(label, "waiting for another download");
    fs::create_dir_all(&cache).map_err(unwritable)?;
    let lock = File::create(cache.join(format!(".{name}.lock"))).map_err(unwritable)?;
    lock.lock().map_err(unwritable)?;
    drop(waiting);
    if folder.is_dir() {
        return Ok(folder);
    }

    // The name is fixed, so that the lock's next holder can remove what a killed process left.
    let partial = format!(".{name}.partial");
    let _ = fs::remove_dir_all(cache.join(&partial));
    let work = tempfile::Builder::new().prefix(&partial).rand_bytes(0).tempdir_in(&cache).map_err(unwritable)?;
    // A client's own words may blame the network, or be lost, so the disks are asked while its files are still there.
    let made = make(work.path()).map_err(|error| full_disk(&cache).map_or(error, |problem| failure(label, problem)))?;
    fs::rename(made, &folder).map_err(unwritable)?;
    Ok(folder)
}

pub(super) fn failure(label: impl ToString, problem: impl ToString) -> Error {
    Error::Fetch { package: label.to_string(), problem: problem.to_string() }
}

fn full_disk(cache: &Path) -> Option<String> {
    // A write tells of a user's quota too, which the disk's own figures do not.
    let is_full = |folder: &Path| {
        let room = getrlimit(Resource::Fsize).current.map_or(MIN_FREE_BYTES, |limit| limit.min(MIN_FREE_BYTES));
        let written =
            tempfile::tempfile_in(folder).and_then(|mut file| io::copy(&mut io::repeat(1).take(room), &mut file));
        written.is_err_and(|error| matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
    };
    let folders = [(cache.to_owned(), "MUNIVERSE_CACHE"), (std::env::temp_dir(), "TMPDIR")];
    let (folder, variable) = folders.into_iter().find(|(folder, _)| is_full(folder))?;
    Some(format!("No space left in {}; free some, or choose another folder with {variable}", folder.display()))
}
