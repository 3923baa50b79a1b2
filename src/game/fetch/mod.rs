//! The cache of third-party packages. A package's folder appears whole and verified, or not at all.

mod client;
mod debian;
mod download;
mod unpack;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rustix::process::{Resource, getrlimit};
use sha2::{Digest, Sha256, Sha512};

pub use self::client::{registry_client, use_python};
use crate::model::limits::MAX_FILE_BYTES;
use crate::model::{Checksum, EnvSpec, Error, Package, Registry, Result};

/// After a failed download, a disk with less than this counts as full: a client may have removed its own files.
const MIN_FREE_BYTES: u64 = 16 << 20;

/// Where packages are kept: `MUNIVERSE_CACHE`, or else `muniverse` in the user's cache folder.
pub fn cache_dir() -> Result<PathBuf> {
    let chosen = std::env::var_os("MUNIVERSE_CACHE").filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("muniverse")));
    let folder = folder.and_then(|folder| std::path::absolute(folder).ok());
    folder.ok_or_else(|| Error::Invalid("this user has no cache folder; set MUNIVERSE_CACHE to one".into()))
}

/// Puts a game's packages in the cache, with a progress bar if standard error is a terminal.
/// Opening an environment does this by itself.
pub fn fetch(spec: &EnvSpec) -> Result<()> {
    spec.check().map_err(|bad| Error::Invalid(format!("the spec of {}: {bad}", spec.name)))?;
    spec.packages().try_for_each(|package| fetch_package(package).map(drop))
}

/// Whether a game can be opened without the network.
pub fn is_fetched(spec: &EnvSpec) -> bool {
    cache_dir().is_ok_and(|cache| spec.packages().all(|package| cache.join(cache_name(package)).is_dir()))
}

/// Why this machine cannot download from a registry, and the cure. It asks nothing of the network.
pub fn fetch_problem(registry: Registry) -> Option<String> {
    client::missing_client(registry).or_else(|| (registry == Registry::Debian).then(debian::missing_mirror)?)
}

/// For our own tools: the release that npm gives for a version such as `3`, `3.1.0` or `latest`.
pub fn npm_release(name: &str, version: &str) -> Result<Package> {
    let mut spec = EnvSpec::new("Any", 1, 1);
    let hash = Checksum::Sha512(vec![0; 64]);
    let wanted = serde_json::json!({ "registry": "npm", "package": name, "version": version, "hash": hash });
    spec.libraries.push(serde_json::from_value(wanted).expect("these are its fields"));
    spec.check().map_err(|bad| Error::Invalid(bad.to_string()))?;
    let mut package = spec.libraries.remove(0);
    let work = tempfile::tempdir().map_err(|error| failure(&package, error))?;
    let archive = download::download(&package, work.path()).map_err(|problem| failure(&package, problem))?;
    package.hash = checksum_like(&hash, &archive, &ProgressBar::hidden()).map_err(|error| failure(&package, error))?;
    // npm names the archive NAME-VERSION.tgz, with a scope as part of the name.
    let stem = archive.file_stem().unwrap_or_default().to_string_lossy();
    package.version = stem.get(name.trim_start_matches('@').len() + 1..).unwrap_or(version).to_owned();
    Ok(package)
}

fn cache_name(package: &Package) -> String {
    if package.registry == Registry::Git {
        return format!("git-{}", package.version);
    }
    let hash = package.hash.bytes();
    let name = package.package.replace('/', "+");
    format!("{}-{name}-{}-{}", package.registry, package.version, hex::encode(&hash[..hash.len().min(32)]))
}

/// The folder that holds the unpacked package.
pub(crate) fn fetch_package(package: &Package) -> Result<PathBuf> {
    let (cache, name) = (cache_dir()?, cache_name(package));
    let folder = cache.join(&name);
    if folder.is_dir() {
        return Ok(folder);
    }
    let unwritable = |error: io::Error| {
        failure(
            package,
            format!("cannot write to {}: {error}; MUNIVERSE_CACHE chooses another folder", cache.display()),
        )
    };
    let progress = spinner(package, "waiting for another download");
    fs::create_dir_all(&cache).map_err(unwritable)?;
    let lock = File::create(cache.join(format!(".{name}.lock"))).map_err(unwritable)?;
    lock.lock().map_err(unwritable)?;
    if folder.is_dir() {
        return Ok(folder);
    }

    // The name is fixed, so that the lock's next holder can remove what a killed process left.
    let partial = format!(".{name}.partial");
    let _ = fs::remove_dir_all(cache.join(&partial));
    let work = tempfile::Builder::new().prefix(&partial).rand_bytes(0).tempdir_in(&cache).map_err(unwritable)?;
    let unpacked = install(package, work.path(), &progress);
    // A client's own words may blame the network, or be lost, so the disks are asked while its files are still there.
    let unpacked = unpacked.map_err(|error| full_disk(&cache).map_or(error, |problem| failure(package, problem)))?;
    fs::rename(unpacked, &folder).map_err(unwritable)?;
    Ok(folder)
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

fn install(package: &Package, work: &Path, progress: &ProgressBar) -> Result<PathBuf> {
    progress.set_message("downloading");
    let archive = download::download(package, work).map_err(|problem| failure(package, problem))?;
    let size = fs::metadata(&archive).map_err(|error| failure(package, error))?.len();
    if size > MAX_FILE_BYTES {
        return Err(failure(package, format!("its archive is over the limit of {} GiB", MAX_FILE_BYTES >> 30)));
    }

    progress.set_style(style("{prefix}: {msg} {wide_bar} {bytes}/{total_bytes}"));
    progress.set_length(size);
    progress.set_message("verifying");
    let actual = checksum_like(&package.hash, &archive, progress).map_err(|error| failure(package, error))?;
    if actual != package.hash {
        return Err(Error::WrongHash {
            package: package.to_string(),
            expected: package.hash.to_string(),
            actual: actual.to_string(),
        });
    }

    progress.reset();
    progress.set_message("unpacking");
    let unpacked = work.join("unpacked");
    unpack::unpack(package.registry, &archive, &unpacked, progress).map_err(|error| failure(package, error))?;
    Ok(unpacked)
}

fn checksum_like(expected: &Checksum, archive: &Path, progress: &ProgressBar) -> io::Result<Checksum> {
    fn digest<D: Digest + io::Write>(mut file: impl io::Read) -> io::Result<Vec<u8>> {
        let mut hasher = D::new();
        io::copy(&mut file, &mut hasher)?;
        Ok(hasher.finalize().to_vec())
    }
    let file = progress.wrap_read(File::open(archive)?);
    match expected {
        Checksum::Sha256(_) => digest::<Sha256>(file).map(Checksum::Sha256),
        Checksum::Sha512(_) => digest::<Sha512>(file).map(Checksum::Sha512),
        _ => Ok(expected.clone()),
    }
}

fn failure(package: &Package, problem: impl ToString) -> Error {
    Error::Fetch { package: package.to_string(), problem: problem.to_string() }
}

/// The registries' clients do not say how far they have got, so there is no bar until they finish.
fn spinner(package: &Package, message: &'static str) -> ProgressBar {
    let progress = ProgressBar::no_length().with_style(style("{prefix}: {msg} {spinner} {elapsed}"));
    let progress =
        progress.with_prefix(package.to_string()).with_message(message).with_finish(ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(100));
    progress
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}
