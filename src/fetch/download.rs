//! Downloads with each registry's ordinary client, so that the user's mirrors and credentials apply.
//! None of these commands runs a package's own code.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::{Package, Registry};

const PATIENCE: Duration = Duration::from_secs(30 * 60);
const QUOTED_LINES: usize = 8;

/// The command that downloads from a registry, and how to get it.
pub fn registry_client(registry: Registry) -> (&'static [&'static str], &'static str) {
    match registry {
        Registry::Npm => (&["npm"], "install Node.js (Debian and Ubuntu: `apt-get install npm`)"),
        Registry::Pypi => (&["python3", "-m", "pip"], "install pip (Debian and Ubuntu: `apt-get install python3-pip`)"),
        _ => (&["apt-get"], "it exists only on Debian and its relatives; copy the cache from such a machine"),
    }
}

fn arguments(Package { registry, package, version, .. }: &Package) -> (&'static [&'static str], String) {
    match registry {
        Registry::Npm => (&["pack", "--ignore-scripts", "--loglevel=error"], format!("{package}@{version}")),
        Registry::Pypi => (
            &["download", "--quiet", "--no-deps", "--only-binary=:all:", "--ignore-requires-python", "--no-input"],
            format!("{package}=={version}"),
        ),
        _ => (&["download"], format!("{package}={version}")),
    }
}

/// Returns the archive, which is somewhere inside the empty folder `work`.
pub(super) fn download(package: &Package, work: &Path) -> Result<PathBuf, String> {
    let (client, how_to_get) = registry_client(package.registry);
    let client_name = client.join(" ");
    let (flags, release) = arguments(package);
    let (folder, output) = (work.join("download"), work.join("client.log"));
    let stderr = fs::create_dir(&folder).and_then(|()| File::create(&output)).map_err(|error| error.to_string())?;

    let mut command = Command::new(client[0]);
    command.args(&client[1..]).args(flags).arg(release).current_dir(&folder);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr).spawn().map_err(|error| {
        match error.kind() {
            ErrorKind::NotFound => format!("`{client_name}` was not found; {how_to_get}"),
            _ => format!("`{client_name}` did not start: {error}"),
        }
    })?;
    let Some(status) = child.wait_timeout(PATIENCE).map_err(|error| error.to_string())? else {
        let _ = child.kill().and_then(|()| child.wait());
        return Err(format!("`{client_name}` did not finish in {} minutes", PATIENCE.as_secs() / 60));
    };

    let archive = fs::read_dir(&folder).into_iter().flatten().flatten().next().filter(|_| status.success());
    archive.map(|entry| entry.path()).ok_or_else(|| {
        let said = fs::read(&output).unwrap_or_default();
        let said = String::from_utf8_lossy(&said);
        let lines: Vec<&str> = said.lines().take(QUOTED_LINES).collect();
        format!("`{client_name}` failed ({status}); check the network and its settings. It said:\n{}", lines.join("\n"))
    })
}
