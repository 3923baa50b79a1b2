//! Running a registry's ordinary client, so that the user's mirrors and credentials apply.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use muniverse_chrome::waiting::wait_until;
use muniverse_chrome::{Deadline, OutputTail};

use crate::model::Registry;

const PATIENCE: Duration = Duration::from_secs(30 * 60);
const QUOTED_LINES: usize = 8;
/// A shell reports the exit status over the socket that is its input, since an owner that ignores `SIGCHLD` gets no
/// status of its own. It ends the client if the owner's end closes first, and so leaves Ctrl-C to the owner. The
/// client stays in the owner's process group, where it may ask for a password.
const RUN_AND_REPORT: &str = r#"trap '' INT; exec 3<&0 </dev/null
    "$@" 3<&- & client=$!
    { read _ <&3; kill $client; } >/dev/null 2>&1 & watcher=$!
    wait $client; status=$?; kill $watcher 2>/dev/null; printf %3d $status >&3"#;
/// Overrules settings that the user meant for packages of their own.
const VARIABLES: [(&str, &str); 4] = [
    ("PIP_REQUIRE_VIRTUALENV", "0"),
    ("PIP_REQUIRE_HASHES", "0"),
    ("PIP_CONSTRAINT", "/dev/null"),
    ("PIP_REQUIREMENT", "/dev/null"),
];

static PYTHON: OnceLock<PathBuf> = OnceLock::new();

/// Chooses the Python whose pip downloads from PyPI, in place of `python3` on `PATH`. The first call counts.
pub fn use_python(program: impl Into<PathBuf>) {
    PYTHON.get_or_init(|| program.into());
}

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

fn command_line(registry: Registry) -> Vec<OsString> {
    let mut words: Vec<OsString> = registry_client(registry).0.iter().map(Into::into).collect();
    if let (Registry::Pypi, Some(python)) = (registry, PYTHON.get()) {
        words[0] = python.into();
    }
    words
}

/// Why the registry's client cannot be used, and the cure.
pub(super) fn missing_client(registry: Registry) -> Option<String> {
    let (client, (usual, how_to_get)) = (command_line(registry), registry_client(registry));
    // Python starts even without pip.
    let has_pip = || run(&[&client[..], &["--version".into()]].concat(), Path::new("/"), Stdio::null()).is_ok();
    let is_there = which::which(&client[0]).is_ok() && (registry != Registry::Pypi || has_pip());
    (!is_there).then(|| format!("`{}` was not found; {how_to_get}", usual.join(" ")))
}

/// Runs the client in `folder`.
pub(super) fn run_client(registry: Registry, arguments: &[&str], folder: &Path) -> Result<(), String> {
    // pip downloads into a temporary folder, where the progress bar must see it.
    let setting = ["/usr/bin/env", "TMPDIR=.."].into_iter().filter(|_| registry == Registry::Pypi).map(Into::into);
    let words: Vec<_> = setting.chain(command_line(registry)).chain(arguments.iter().map(Into::into)).collect();
    run(&words, folder, Stdio::null()).map_err(|failure| {
        missing_client(registry).unwrap_or_else(|| format!("`{}` {failure}", registry_client(registry).0.join(" ")))
    })
}

/// Runs a program to its end. An error completes a sentence that starts with the program's name.
pub(super) fn run(words: &[impl AsRef<OsStr>], folder: &Path, stdout: Stdio) -> Result<(), String> {
    let start = || {
        let ((output, stderr), (ours, theirs)) = (OutputTail::new()?, UnixStream::pair()?);
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", RUN_AND_REPORT, "sh"]).args(words).current_dir(folder).envs(VARIABLES);
        io::Result::Ok((shell.stdin(OwnedFd::from(theirs)).stdout(stdout).stderr(stderr).spawn()?, output, ours))
    };
    let (mut shell, output, socket) = start().map_err(|error| format!("did not start: {error}"))?;
    let status = wait_until(Deadline::after(PATIENCE), |patience| read_status(&socket, patience));
    let _ = socket.shutdown(Shutdown::Both);
    let _ = shell.wait();
    match status.as_deref() {
        Some("0") => Ok(()),
        Some(status) => {
            let lines = output.lines();
            // A Python traceback ends with its cause, and npm starts with it.
            let skipped = lines.len().saturating_sub(2 * QUOTED_LINES);
            let quoted =
                lines.iter().enumerate().filter(|(index, _)| !(QUOTED_LINES..QUOTED_LINES + skipped).contains(index));
            let said: String = quoted.map(|(_, line)| format!("\n{line}")).collect();
            Err(format!(
                "failed (exit status: {status}); check the network, the disk space and its settings. It said:{said}"
            ))
        }
        None => Err(format!("did not finish in {} minutes", PATIENCE.as_secs() / 60)),
    }
}

fn read_status(mut socket: &UnixStream, patience: Duration) -> Option<String> {
    let mut status = [0; 3];
    socket.set_read_timeout(Some(patience.max(Duration::from_millis(1)))).ok()?;
    let count = socket.read(&mut status).ok()?;
    Some(String::from_utf8_lossy(&status[..count]).trim().to_owned())
}
