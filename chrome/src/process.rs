//! A browser process of our own.

use std::io;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpgid};

use crate::Scratch;
use crate::deadline::Deadline;
use crate::flags::Launch;
use crate::output::OutputTail;

/// A script that kills the browser's group when its input closes, as it does however the owner ends. A stalled
/// browser would not notice its own pipe closing.
const WATCHDOG: &str = "read _; kill -s KILL 0";
/// The shell starts the browser, because Rust panics at a failed `exec` if the owner ignores `SIGCHLD`.
const EXEC: &str = r#"exec "$0" "$@""#;
const GRACE: Duration = Duration::from_secs(1);
const EXIT_POLL: Duration = Duration::from_millis(2);
const QUOTED_LINES: usize = 8;
/// Full Chrome aborts unless the path of its socket, 45 bytes more, fits in 108.
const MAX_TMPDIR_BYTES: usize = 62;

pub(crate) struct Process {
    child: Child,
    /// Leads the process group, so the group's id is not reused while we may still signal it.
    watchdog: Child,
    output: OutputTail,
    _scratch: Scratch,
}

impl Process {
    /// Starts the browser, and returns our end of its DevTools pipe.
    pub(crate) fn spawn(program: &Path, launch: &Launch) -> io::Result<(Self, UnixStream)> {
        let (scratch, (output, stderr)) = (Scratch::new()?, OutputTail::new()?);
        let (ours, theirs) = UnixStream::pair()?;
        let pipe = vec![
            FdMapping { parent_fd: theirs.try_clone()?.into(), child_fd: 3 },
            FdMapping { parent_fd: theirs.into(), child_fd: 4 },
        ];
        let watchdog = Command::new("/bin/sh")
            .args(["-c", WATCHDOG])
            .current_dir(scratch.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Ctrl-C is for the owner, which may catch it and carry on.
            .process_group(0)
            .spawn()?;
        let mut command = Command::new("/bin/sh");
        for (name, value) in &launch.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let child = command
            .args(["-c".as_ref(), EXEC.as_ref(), program.as_os_str()])
            .args(launch.flags(&scratch.path().join("profile").to_string_lossy()))
            .env("TMPDIR", short_path_to(&scratch, &watchdog))
            // On Linux this, and not `--lang`, decides the labels on the browser's own controls.
            .env("LANGUAGE", "en_US")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(stderr)
            .process_group(watchdog.id() as i32)
            .fd_mappings(pipe)
            .map_err(io::Error::other)?
            .spawn();
        match child {
            Ok(child) => Ok((Self { child, watchdog, output, _scratch: scratch }, ours)),
            // Waiting closes the watchdog's input, which ends it.
            Err(error) => {
                let _ = watchdog.wait_with_output();
                Err(error)
            }
        }
    }

    pub(crate) fn group(&self) -> u32 {
        self.watchdog.id()
    }

    /// Ends the browser, and returns the last lines that it printed.
    pub(crate) fn last_output(&self) -> String {
        self.kill();
        let lines = self.output.lines();
        lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n")
    }

    pub(crate) fn kill(&self) {
        // Killing fails only if every process of the group has ended.
        let _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::KILL);
    }
}

/// On Linux, the watchdog's working folder is a short way to the scratch folder.
fn short_path_to(scratch: &Scratch, watchdog: &Child) -> PathBuf {
    match scratch.path().as_os_str().len() > MAX_TMPDIR_BYTES && cfg!(target_os = "linux") {
        true => format!("/proc/{}/cwd", watchdog.id()).into(),
        false => scratch.path().to_owned(),
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // With its pipe closed the browser exits by itself, and collects its own children.
        // Polling needs no `SIGCHLD` handler, which is the owner's to set.
        let deadline = Deadline::after(GRACE);
        while matches!(self.child.try_wait(), Ok(None)) && !deadline.has_passed() {
            std::thread::sleep(EXIT_POLL);
        }
        self.kill();
        // If we are a container's first process, orphans of the group have become our children too.
        while matches!(waitpgid(Pid::from_child(&self.watchdog), WaitOptions::empty()), Ok(_) | Err(Errno::INTR)) {}
    }
}
