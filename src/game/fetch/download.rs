//! Downloads with each registry's ordinary client, so that the user's mirrors and credentials apply.
//! None of these commands runs a package's own code.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::model::{Package, Registry};

const PATIENCE: Duration = Duration::from_secs(30 * 60);
const QUOTED_LINES: usize = 8;
/// Keeps `git archive` from leaving out or converting files, whatever the user's or the repository's settings.
const AS_COMMITTED: &str = "* -export-ignore -export-subst -text -filter -ident -working-tree-encoding";

/// The command that downloads from a registry, and how to get it.
pub fn registry_client(registry: Registry) -> (&'static [&'static str], &'static str) {
    match registry {
        Registry::Npm => (&["npm"], "install Node.js (Debian and Ubuntu: `apt-get install npm`)"),
        Registry::Pypi => (
            &["python3", "-m", "pip"],
            "install pip (Debian and Ubuntu: `apt-get install python3-pip`; in uv's environments: `uv pip install pip`)",
        ),
        Registry::Git => (&["git"], "install git (Debian and Ubuntu: `apt-get install git`)"),
        _ => (&["apt-get"], "it exists only on Debian and its relatives; copy the cache from such a machine"),
    }
}

/// Returns the archive, which is somewhere inside the empty folder `work`.
pub(super) fn download(Package { registry, package, version, .. }: &Package, work: &Path) -> Result<PathBuf, String> {
    let folder = work.join("download");
    fs::create_dir(&folder).map_err(|error| error.to_string())?;
    let run = |arguments: &[&str]| run_client(*registry, arguments, &folder, &work.join("client.log"));
    match registry {
        Registry::Npm => {
            // The last two overrule settings that the user meant for packages of their own.
            let flags = ["pack", "--ignore-scripts", "--loglevel=error", "--pack-destination=.", "--dry-run=false"];
            run(&[&flags[..], &[&format!("{package}@{version}")]].concat())?;
        }
        Registry::Pypi => {
            let flags = ["download", "--quiet", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"];
            run(&[&flags[..], &["--no-input", &format!("{package}=={version}")]].concat())?;
        }
        Registry::Git => {
            let git = |arguments: &[&str]| run(&[&["--git-dir=../repository"], arguments].concat());
            git(&["init", "--quiet", "--bare"])?;
            git(&["fetch", "--quiet", "--depth=1", "--", package, version])?;
            let info = work.join("repository/info");
            let written = fs::create_dir_all(&info).and_then(|()| fs::write(info.join("attributes"), AS_COMMITTED));
            written.map_err(|error| error.to_string())?;
            git(&["archive", "--output=files.tar", version])?;
        }
        _ => run(&["download", &format!("{package}={version}")])
            .map_err(|error| format!("{error}\nIt needs `apt-get update` on a release that has this version."))?,
    }
    let archive = fs::read_dir(&folder).into_iter().flatten().flatten().next();
    archive.map(|entry| entry.path()).ok_or_else(|| "its client downloaded nothing".into())
}

/// Python starts even without pip, so a client that is missing cannot be told by a failure to start.
fn is_installed(client: &[&str]) -> bool {
    let asked = Command::new(client[0]).args(&client[1..]).arg("--version").stdin(Stdio::null()).output();
    asked.is_ok_and(|output| output.status.success())
}

fn run_client(registry: Registry, arguments: &[&str], folder: &Path, log: &Path) -> Result<(), String> {
    let (client, how_to_get) = registry_client(registry);
    let (client_name, stderr) = (client.join(" "), File::create(log).map_err(|error| error.to_string())?);
    let mut command = Command::new(client[0]);
    command.args(&client[1..]).args(arguments).current_dir(folder).env("PIP_REQUIRE_VIRTUALENV", "0");
    let not_found = || format!("`{client_name}` was not found; {how_to_get}");
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr).spawn().map_err(|error| {
        match error.kind() {
            ErrorKind::NotFound => not_found(),
            _ => format!("`{client_name}` did not start: {error}"),
        }
    })?;
    let Some(status) = child.wait_timeout(PATIENCE).map_err(|error| error.to_string())? else {
        let _ = child.kill().and_then(|()| child.wait());
        return Err(format!("`{client_name}` did not finish in {} minutes", PATIENCE.as_secs() / 60));
    };
    if status.success() {
        return Ok(());
    }
    let said = fs::read(log).unwrap_or_default();
    let said = String::from_utf8_lossy(&said);
    if !is_installed(client) {
        return Err(not_found());
    }
    let lines: Vec<&str> = said.lines().take(QUOTED_LINES).collect();
    Err(format!(
        "`{client_name}` failed ({status}); check the network and its settings. It said:\n{}",
        lines.join("\n")
    ))
}
