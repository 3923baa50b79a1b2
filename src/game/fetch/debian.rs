//! Downloads a Debian package even if it belongs to another release than the machine's. apt gets a list of its own
//! for that, which needs no root and leaves the system's alone.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Seek};
use std::path::Path;

use super::client::{run, run_client};
use crate::model::Registry;

const MIRROR_VARIABLE: &str = "MUNIVERSE_DEBIAN_MIRROR";
const DISTRIBUTION_LIST: &str = "/usr/share/python-apt/templates/Debian.info";
/// Searched in turn for a version that the system's list lacks.
const RELEASES: [&str; 2] = ["bookworm", "trixie"];
/// The system's hooks would work on the system's files.
const SETTINGS: &str = r#"
Dir::Etc::SourceList "WORK/sources.list";
Dir::Etc::SourceParts "WORK/empty";
Dir::State::Lists "WORK/lists";
Dir::State::status "/dev/null";
Dir::Cache "WORK/cache";
Acquire::Languages "none";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"#;

/// `package` is `NAME=VERSION`. It arrives in `folder`, which is inside `work`.
pub(super) fn download(registry: Registry, package: &str, work: &Path, folder: &Path) -> Result<(), String> {
    let apt = |arguments: &[&str]| run_client(Registry::Debian, arguments, folder);
    let (kind, command) = match registry {
        Registry::DebianSource => ("deb-src", vec!["source", "--download-only", "--only-source", package]),
        _ => ("deb", vec!["download", package]),
    };
    let mut outcome = apt(&command);
    let mirrors = if outcome.is_err() { mirrors() } else { BTreeSet::new() };
    for release in RELEASES.into_iter().filter(|_| !mirrors.is_empty()) {
        let settings = write_settings(&work.join("apt"), kind, &mirrors, release).map_err(|error| error.to_string())?;
        // Some of the mirrors may be another project's, and fail.
        let updated = apt(&["-c", &settings, "update"]);
        outcome = apt(&[&["-c", &settings], &command[..]].concat()).map_err(|error| updated.err().unwrap_or(error));
        if outcome.is_ok() {
            break;
        }
    }
    outcome.map_err(|error| format!("{error}\n{}", mirror_advice()))
}

/// What to do if the machine knows no mirror of Debian's.
pub(super) fn missing_mirror() -> Option<String> {
    mirrors().is_empty().then(mirror_advice)
}

fn mirror_advice() -> String {
    format!(
        "Debian's packages need one of Debian's mirrors; set {MIRROR_VARIABLE} to its URL, or `apt-get install python-apt-common`"
    )
}

fn chosen_mirror() -> Option<String> {
    std::env::var(MIRROR_VARIABLE).ok().map(|url| url.trim().to_owned()).filter(|url| !url.is_empty())
}

fn is_debian() -> bool {
    fs::read_to_string("/etc/os-release").is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

/// The chosen one; or else on Debian those of the system's own sources, and on Ubuntu the one in python-apt's list.
fn mirrors() -> BTreeSet<String> {
    let of_system = || {
        let mut listing = tempfile::tempfile().ok()?;
        let command = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)", "Component: main"];
        run(&command, Path::new("/"), listing.try_clone().ok()?.into()).ok()?;
        listing.rewind().and_then(|()| io::read_to_string(listing)).ok()
    };
    let listed = || mirror_in(&fs::read_to_string(DISTRIBUTION_LIST).ok()?).map(str::to_owned);
    let urls = chosen_mirror().or_else(|| is_debian().then(of_system)?).or_else(listed).unwrap_or_default();
    urls.split_whitespace().map(str::to_owned).collect()
}

fn mirror_in(list: &str) -> Option<&str> {
    list.lines().filter_map(|line| line.strip_prefix("BaseURI:")).map(str::trim).find(|url| url.ends_with("/debian/"))
}

fn write_settings(work: &Path, kind: &str, mirrors: &BTreeSet<String>, release: &str) -> io::Result<String> {
    ["empty", "lists/partial", "cache"].into_iter().try_for_each(|name| fs::create_dir_all(work.join(name)))?;
    // The manifest's hash vouches for the file, and other systems lack Debian's keys.
    let sources: String = mirrors.iter().map(|url| format!("{kind} [trusted=yes] {url} {release} main\n")).collect();
    fs::write(work.join("sources.list"), sources)?;
    fs::write(work.join("apt.conf"), SETTINGS.replace("WORK", &work.to_string_lossy()))?;
    Ok("../apt/apt.conf".into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_main_archive_is_taken_from_python_apt_s_list() {
        let list = "Suite: a-security\nBaseURI: https://a.example/\n\nSuite: a\nBaseURI: https://b.example/debian/\n";
        assert_eq!(super::mirror_in(list), Some("https://b.example/debian/"));
    }
}
