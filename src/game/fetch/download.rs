//! What each registry's client is asked to do. None of these commands runs a package's own code.

use std::fs;
use std::path::{Path, PathBuf};

use super::client::run_client;
use super::debian;
use crate::model::{Package, Registry};

/// Keeps `git archive` from leaving out or converting files, whatever the user's or the repository's settings.
const AS_COMMITTED: &str = "* -export-ignore -export-subst -text -filter -ident -working-tree-encoding";

/// Returns the archive, which is somewhere inside the empty folder `work`.
pub(super) fn download(wanted: &Package, work: &Path) -> Result<PathBuf, String> {
    let Package { registry, package, version, wheel, .. } = wanted;
    let folder = work.join("download");
    fs::create_dir(&folder).map_err(|error| error.to_string())?;
    let run = |arguments: &[&str]| run_client(*registry, arguments, &folder);
    match registry {
        Registry::Npm => {
            // npm would otherwise take some folder above for the project, and obey its `package.json`.
            fs::write(work.join("package.json"), "{}").map_err(|error| error.to_string())?;
            // The last two overrule settings that the user meant for packages of their own.
            let flags = ["pack", "--ignore-scripts", "--loglevel=error", "--pack-destination=.", "--dry-run=false"];
            // npm downloads into its cache, where the progress bar must see it.
            run(&[&flags[..], &["--cache=../npm", &format!("{package}@{version}")]].concat())?;
        }
        Registry::Pypi => {
            let flags = ["download", "--quiet", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"];
            let chosen = wheel.as_deref().map(flags_for_wheel).unwrap_or_default();
            let chosen: Vec<_> = chosen.iter().map(String::as_str).collect();
            run(&[&flags[..], &chosen, &["--no-input", "--dest=.", &format!("{package}=={version}")]].concat())?;
        }
        Registry::Git => {
            let git = |arguments: &[&str]| run(&[&["--git-dir=../repository"], arguments].concat());
            // The user's default may be the other kind of hash.
            git(&[
                "init",
                "--quiet",
                "--bare",
                if version.len() == 64 { "--object-format=sha256" } else { "--object-format=sha1" },
            ])?;
            git(&["fetch", "--quiet", "--depth=1", "--", package, version])?;
            let info = work.join("repository/info");
            let written = fs::create_dir_all(&info).and_then(|()| fs::write(info.join("attributes"), AS_COMMITTED));
            written.map_err(|error| error.to_string())?;
            git(&["archive", "--output=files.tar", version])?;
        }
        _ => debian::download(*registry, &format!("{package}={version}"), work, &folder)?,
    }
    // A source package comes with Debian's own changes, which are left out.
    let is_wanted = |name: &str| {
        *registry != Registry::DebianSource || name.ends_with(".orig.tar.xz") || name.ends_with(".orig.tar.gz")
    };
    let mut files = fs::read_dir(&folder).into_iter().flatten().flatten();
    let archive = files.find(|entry| is_wanted(&entry.file_name().to_string_lossy()));
    archive.map(|entry| entry.path()).ok_or_else(|| "its client downloaded no archive that can be unpacked".into())
}

/// Makes pip take the wheel of this tag, whatever the machine.
fn flags_for_wheel(tag: &str) -> Vec<String> {
    let [python, abi, platform] = tag.split('-').collect::<Vec<_>>()[..] else { return Vec::new() };
    let (implementation, version) = python.split_at(python.find(char::is_numeric).unwrap_or(0));
    let values =
        [("implementation", implementation), ("python-version", version), ("abi", abi), ("platform", platform)];
    values.map(|(flag, value)| format!("--{flag}={value}")).into()
}
