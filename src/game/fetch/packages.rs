//! A package, from its registry to its folder in the cache.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256, Sha512};

use super::cache::{cache_dir, cached, failure};
use super::progress::Progress;
use super::{client, debian, download, unpack};
use crate::model::limits::MAX_FILE_BYTES;
use crate::model::{Checksum, EnvSpec, Error, Package, Registry, Result};

/// Why this machine cannot download from a registry, and the cure. It asks nothing of the network.
pub fn fetch_problem(registry: Registry) -> Option<String> {
    let is_debian = matches!(registry, Registry::Debian | Registry::DebianSource);
    client::missing_client(registry).or_else(|| is_debian.then(debian::missing_mirror)?)
}

/// For our own tools: the release that npm gives for a version such as `3`, `3.1.0` or `latest`.
pub fn npm_release(name: &str, version: &str) -> Result<Package> {
    let mut spec = EnvSpec::new("Any", 1, 1);
    spec.libraries.push(Package::new(Registry::Npm, name, version, Checksum::Sha512(vec![0; 64])));
    spec.check().map_err(|bad| Error::Invalid(bad.to_string()))?;
    let mut package = spec.libraries.remove(0);
    let work = tempfile::tempdir().map_err(|error| failure(&package, error))?;
    let archive = download::download(&package, work.path()).map_err(|problem| failure(&package, problem))?;
    let hash = File::open(&archive).and_then(|file| checksum_like(&package.hash, file));
    package.hash = hash.map_err(|error| failure(&package, error))?;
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

pub(crate) fn has_package(package: &Package) -> bool {
    cache_dir().is_ok_and(|cache| cache.join(cache_name(package)).is_dir())
}

/// The folder that holds the unpacked package.
pub(crate) fn fetch_package(package: &Package) -> Result<PathBuf> {
    cached(&cache_name(package), &package.to_string(), |work| install(package, work))
}

/// Downloads, verifies and unpacks in the empty folder `work`.
pub(super) fn install(package: &Package, work: &Path) -> Result<PathBuf> {
    let progress = Progress::announced(&package.to_string(), "downloading", package.size);
    let archive = progress.following(work, || download::download(package, work));
    let archive = archive.map_err(|problem| failure(package, problem))?;
    let size = fs::metadata(&archive).map_err(|error| failure(package, error))?.len();
    if size > MAX_FILE_BYTES {
        return Err(failure(package, format!("its archive is over the limit of {} GiB", MAX_FILE_BYTES >> 30)));
    }

    progress.start_bar("verifying", size);
    let actual = File::open(&archive).and_then(|file| checksum_like(&package.hash, progress.reading(file)));
    let actual = actual.map_err(|error| failure(package, error))?;
    if actual != package.hash {
        return Err(Error::WrongHash {
            package: package.to_string(),
            expected: package.hash.to_string(),
            actual: actual.to_string(),
        });
    }

    progress.start_bar("unpacking", size);
    let unpacked = work.join("unpacked");
    unpack::unpack(package.registry, &archive, &unpacked, &progress).map_err(|error| failure(package, error))?;
    Ok(unpacked)
}

pub(super) fn checksum_like(expected: &Checksum, file: impl Read) -> io::Result<Checksum> {
    fn digest<D: Digest + io::Write>(mut file: impl Read) -> io::Result<Vec<u8>> {
        let mut hasher = D::new();
        io::copy(&mut file, &mut hasher)?;
        Ok(hasher.finalize().to_vec())
    }
    match expected {
        Checksum::Sha256(_) => digest::<Sha256>(file).map(Checksum::Sha256),
        Checksum::Sha512(_) => digest::<Sha512>(file).map(Checksum::Sha512),
        _ => Ok(expected.clone()),
    }
}
