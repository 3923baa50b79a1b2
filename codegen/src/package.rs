//! Third-party files: where they come from and how we alter them.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::error::BadKey;
use crate::serde_by_name::serde_by_name;

/// A package registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Registry {
    /// Fetched with `npm pack`.
    Npm,
    /// A wheel, fetched with `pip download`.
    Pypi,
    /// Fetched with `apt-get download`.
    Debian,
    /// A repository, whose URL is the package and whose commit is the version.
    Git,
    /// The original archive of a Debian source package, fetched with `apt-get source`.
    #[strum(serialize = "debian-source")]
    DebianSource,
}

serde_by_name!(Registry, "npm, pypi, debian or debian-source");

/// The hash of a package's archive, written `sha256:HEX` or, as npm does, `sha512-BASE64`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum Checksum {
    /// 32 bytes.
    Sha256(Vec<u8>),
    /// 64 bytes.
    Sha512(Vec<u8>),
    /// A git commit's id, which git itself verifies.
    Commit(Vec<u8>),
}

impl Checksum {
    /// The digest.
    pub fn bytes(&self) -> &[u8] {
        let (Self::Sha256(bytes) | Self::Sha512(bytes) | Self::Commit(bytes)) = self;
        bytes
    }

    pub(crate) fn of_commit(id: &str) -> Option<Self> {
        hex::decode(id).ok().filter(|bytes| bytes.len() == 20).map(Self::Commit)
    }
}

impl TryFrom<String> for Checksum {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let sized = |bytes: Option<Vec<u8>>, length| bytes.filter(|bytes| bytes.len() == length);
        let parsed = text.trim().split_once([':', '-']).and_then(|(algorithm, digest)| {
            match algorithm.to_lowercase().as_str() {
                "sha256" => sized(hex::decode(digest).ok(), 32).map(Self::Sha256),
                "sha512" => sized(BASE64_STANDARD.decode(digest).ok(), 64).map(Self::Sha512),
                "commit" => Self::of_commit(digest),
                _ => None,
            }
        });
        parsed.ok_or("expected `sha256:` and 64 hex digits, or `sha512-` and 88 base64 characters")
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sha256(bytes) => write!(out, "sha256:{}", hex::encode(bytes)),
            Self::Sha512(bytes) => write!(out, "sha512-{}", BASE64_STANDARD.encode(bytes)),
            Self::Commit(bytes) => write!(out, "commit:{}", hex::encode(bytes)),
        }
    }
}

impl From<Checksum> for String {
    fn from(checksum: Checksum) -> Self {
        checksum.to_string()
    }
}

/// One exact release of a third-party package.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Package {
    /// Where the package is published.
    pub registry: Registry,
    /// The package's name in that registry.
    pub package: String,
    /// The package's exact version.
    pub version: String,
    /// The hash of the archive that the registry serves.
    pub hash: Checksum,
    /// Which wheel, if PyPI has one for each platform: its Python, ABI and platform, as in `cp311-abi3-win_amd64`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wheel: Option<String>,
    /// The archive's size in bytes, by which a download shows how far it has got.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
}

impl Package {
    /// A release with one archive for all platforms, of unknown size.
    pub fn new(registry: Registry, package: &str, version: &str, hash: Checksum) -> Self {
        Self { registry, package: package.into(), version: version.into(), hash, wheel: None, size: None }
    }

    /// The name and version reach a registry client's command line, where they must not read as a flag,
    /// a path, a URL or a repository.
    pub(crate) fn check(&self) -> Result<(), BadKey> {
        match (self.registry, &self.hash) {
            (Registry::Git, Checksum::Commit(id)) if hex::encode(id) == self.version => return self.check_url(),
            (Registry::Git, _) | (_, Checksum::Commit(_)) => {
                return Err(BadKey::new("registry", "a repository is given by `git` and `commit` alone"));
            }
            _ => {}
        }
        let plain = |text: &str, marks: &str| {
            text.starts_with(|first: char| first.is_ascii_alphanumeric())
                && text.chars().all(|each| each.is_ascii_alphanumeric() || marks.contains(each))
        };
        let scoped = self.package.strip_prefix('@').and_then(|rest| rest.split_once('/'));
        let name_is_plain = match scoped {
            Some((scope, name)) if self.registry == Registry::Npm => plain(scope, "._-") && plain(name, "._-"),
            _ => plain(&self.package, "._+-"),
        };
        if !name_is_plain {
            return Err(BadKey::new("package", format!("{:?} is not a package name", self.package)));
        }
        if let Some(tag) = &self.wheel
            && !(self.registry == Registry::Pypi && tag.split('-').map(|part| plain(part, "_")).eq([true; 3]))
        {
            let problem = format!("{tag:?} is not the tag of a wheel on PyPI, such as cp311-abi3-win_amd64");
            return Err(BadKey::new("wheel", problem));
        }
        let marks = if matches!(self.registry, Registry::Debian | Registry::DebianSource) { ".+-~:" } else { ".+-!" };
        if !plain(&self.version, marks) {
            return Err(BadKey::new("version", format!("{:?} is not an exact version", self.version)));
        }
        Ok(())
    }

    /// Allows only plain URLs, since git's other forms of address can name a program to run.
    fn check_url(&self) -> Result<(), BadKey> {
        if ["https://", "http://", "ssh://", "git://", "file://", "git@"]
            .iter()
            .any(|start| self.package.starts_with(start))
        {
            return Ok(());
        }
        Err(BadKey::new("git", format!("{:?} is not a URL such as https://example.org/game.git", self.package)))
    }
}

impl fmt::Display for Package {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {} {}", self.registry, self.package, self.version)
    }
}

/// An exact text replacement in one served file. It is an error if `find` does not occur.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Patch {
    /// The file's path, as the page requests it.
    pub file: String,
    /// The text to replace, wherever it occurs.
    pub find: String,
    /// The text that replaces `find`.
    pub replace: String,
    /// True if it only serves `shortcuts.js`. It is then left out of the content hash, and off under `isolate`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shortcut: bool,
}
