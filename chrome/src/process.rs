//! A browser process of our own.

use std::fs::{self, File};
use std::io;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitOptions, geteuid, kill_process_group, waitpgid};
use wait_timeout::ChildExt;

use crate::Scratch;
use crate::flags::flags;

const OUTPUT: &str = "browser.log";
/// A script that kills the browser's group when its input closes, as it does however the owner ends. A stalled
/// browser would not notice its own pipe closing.
const WATCHDOG: &str = "read _; kill -s KILL 0";
const GRACE: Duration = Duration::from_secs(1);

pub(crate) struct Process {
    child: Child,
    /// Leads the process group, so the group's id is not reused while we may still signal it.
    watchdog: Child,
    scratch: Scratch,
}

impl Process {
    /// Starts the browser, and returns our end of its DevTools pipe.
    pub(crate) fn spawn(program: &Path, gpu: bool) -> io::Result<(Self, UnixStream)> {
        let scratch = Scratch::new()?;
        let (ours, theirs) = UnixStream::pair()?;
        let pipe = vec![
            FdMapping { parent_fd: theirs.try_clone()?.into(), child_fd: 3 },
            FdMapping { parent_fd: theirs.into(), child_fd: 4 },
        ];
        // Chrome refuses to start its sandbox as root.
        let sandbox = !geteuid().is_root();
        let watchdog = Command::new("/bin/sh")
            .args(["-c", WATCHDOG])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Ctrl-C is for the owner, which may catch it and carry on.
            .process_group(0)
            .spawn()?;
        let child = Command::new(program)
            .args(flags(&scratch.path().join("profile").to_string_lossy(), sandbox, gpu))
            .env("TMPDIR", scratch.path())
            // On Linux this, and not `--lang`, decides the labels on the browser's own controls.
            .env("LANGUAGE", "en_US")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(scratch.path().join(OUTPUT))?)
            .process_group(watchdog.id() as i32)
            .fd_mappings(pipe)
            .map_err(io::Error::other)?
            .spawn();
        match child {
            Ok(child) => Ok((Self { child, watchdog, scratch }, ours)),
            // Waiting closes the watchdog's input, which ends it.
            Err(error) => watchdog.wait_with_output().and(Err(error)),
        }
    }

    pub(crate) fn group(&self) -> u32 {
        self.watchdog.id()
    }

    /// The last lines that the browser printed.
    pub(crate) fn last_output(&self) -> String {
        let output = fs::read(self.scratch.path().join(OUTPUT)).unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let lines: Vec<&str> = output.lines().collect();
        lines[lines.len().saturating_sub(8)..].join("\n")
    }

    pub(crate) fn kill(&self) {
        // Killing fails only if every process of the group has ended.
        let _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::KILL);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // With its pipe closed the browser exits by itself, and collects its own children.
        let _ = self.child.wait_timeout(GRACE);
        self.kill();
        // If we are a container's first process, orphans of the group have become our children too.
        while matches!(waitpgid(Pid::from_child(&self.watchdog), WaitOptions::empty()), Ok(_) | Err(Errno::INTR)) {}
    }
}
