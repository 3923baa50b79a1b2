//! Third-party files: where they come from and how we alter them.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::error::BadKey;
use crate::names::serde_by_name;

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
}

serde_by_name!(Registry, "npm, pypi or debian");

/// The hash of a package's archive, written `sha256:HEX` or, as npm does, `sha512-BASE64`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Checksum {
    /// 32 bytes.
    Sha256(Vec<u8>),
    /// 64 bytes.
    Sha512(Vec<u8>),
}

impl TryFrom<String> for Checksum {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let sized = |bytes: Option<Vec<u8>>, length| bytes.filter(|bytes| bytes.len() == length);
        let parsed = text.trim().split_once([':', '-']).and_then(|(algorithm, digest)| {
            match algorithm.to_lowercase().as_str() {
                "sha256" => sized(hex::decode(digest).ok(), 32).map(Self::Sha256),
                "sha512" => sized(BASE64_STANDARD.decode(digest).ok(), 64).map(Self::Sha512),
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
    /// Where it is published.
    pub registry: Registry,
    /// Its name there.
    pub package: String,
    /// Its exact version.
    pub version: String,
    /// The hash of the archive that the registry serves.
    pub hash: Checksum,
}

impl Package {
    /// Both fields reach a registry client's command line, where they must not read as a flag,
    /// a path, a URL or a repository.
    pub(crate) fn check(&self) -> Result<(), BadKey> {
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
        let marks = if self.registry == Registry::Debian { ".+-~:" } else { ".+-!" };
        if !plain(&self.version, marks) {
            return Err(BadKey::new("version", format!("{:?} is not an exact version", self.version)));
        }
        Ok(())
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
    /// What takes its place.
    pub replace: String,
}
