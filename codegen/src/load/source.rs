//! A manifest's `[source]`, in any of its three forms.

use std::path::PathBuf;

use serde::Deserialize;

use crate::package::{Checksum, Package, Registry};
use crate::spec::is_inner_path;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Fields")]
pub(super) enum Source {
    Package(Package),
    /// A path that is absolute, or relative to the manifest's folder; and the paths in it that count, if not all do.
    Folder(PathBuf, Option<Vec<String>>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    registry: Option<Registry>,
    package: Option<String>,
    version: Option<String>,
    hash: Option<Checksum>,
    wheel: Option<String>,
    size: Option<u64>,
    git: Option<String>,
    commit: Option<String>,
    folder: Option<PathBuf>,
    files: Option<Vec<String>>,
}

fn inner_path(given: &str) -> Result<String, String> {
    let path = Some(given.trim_start_matches("./").trim_end_matches('/')).filter(|path| is_inner_path(path));
    path.map(str::to_owned)
        .ok_or(format!("`files` has {given:?}, but takes only paths inside `folder`, such as js/main.js"))
}

impl TryFrom<Fields> for Source {
    type Error = String;

    fn try_from(
        Fields { registry, package, version, hash, wheel, size, git, commit, folder, files }: Fields,
    ) -> Result<Self, String> {
        let is_release = registry.is_some() || package.is_some() || version.is_some() || hash.is_some();
        let is_release = is_release || wheel.is_some() || size.is_some();
        let missing = |key: &str| format!("missing field `{key}`");
        match (is_release, git.is_some() || commit.is_some(), folder) {
            (false, false, Some(folder)) => {
                let names = files.map(|names| names.iter().map(String::as_str).map(inner_path).collect());
                Ok(Self::Folder(folder, names.transpose()?))
            }
            _ if files.is_some() => Err("`files` goes only with `folder`".into()),
            (false, true, None) => {
                let (package, commit) = (git.ok_or(missing("git"))?, commit.ok_or(missing("commit"))?);
                let hash = Checksum::of_commit(commit.trim()).ok_or(format!(
                    "`commit` is {commit:?}, but must be a whole commit id, as `git rev-parse` gives"
                ))?;
                Ok(Self::Package(Package::new(Registry::Git, &package, &hex::encode(hash.bytes()), hash)))
            }
            (true, false, None) => Ok(Self::Package(Package {
                registry: registry.ok_or(missing("registry"))?,
                package: package.ok_or(missing("package"))?,
                version: version.ok_or(missing("version"))?,
                hash: hash.ok_or(missing("hash"))?,
                wheel,
                size,
            })),
            _ => Err("give `folder`; or `git` and `commit`; or `registry`, `package`, `version` and `hash`".into()),
        }
    }
}
