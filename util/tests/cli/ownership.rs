//! Nothing outlives its owner.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::system::{eventually, has_docker, output};
use crate::{muniverse, succeeds};

/// A run that never ends by itself, once it is under way. Its scratch folder is inside `temporary`.
fn endless_run(backend: &str, temporary: &TempDir) -> Child {
    let mut command = muniverse(&format!("run ProbeCanvas-v0 --steps 200 --episodes 99999 --backend {backend}"));
    // A shell's background job ignores Ctrl-C, and so would our child if the tests are one.
    let obey_ctrl_c = || {
        // SAFETY: it installs no handler.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: `signal` may be called between fork and exec.
    unsafe { command.pre_exec(obey_ctrl_c) };
    let mut owner = command.env("TMPDIR", temporary.path()).stdout(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(owner.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap().contains("reward"));
    owner
}

fn signal(name: &str, ids: &[String]) {
    output("sh", &["-c", &format!("kill -s {name} {}", ids.join(" "))]);
}

/// Those of the browser that keeps its profile inside `temporary`.
fn browser_processes(temporary: &TempDir) -> Vec<String> {
    let mentions_folder = |id: &String| {
        fs::read_to_string(format!("/proc/{id}/cmdline"))
            .is_ok_and(|command| command.contains(temporary.path().to_str().unwrap()))
    };
    fs::read_dir("/proc")
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(mentions_folder)
        .collect()
}

fn containers_of(owner: &Child) -> String {
    output("docker", &["ps", "--all", "--quiet", "--filter", &format!("label=muniverse.owner={}", owner.id())])
}

fn entries(temporary: &TempDir) -> usize {
    fs::read_dir(temporary).unwrap().count()
}

#[test]
fn a_browser_ends_with_its_owner_even_if_stalled_and_the_next_start_removes_its_folder() {
    for (name, stalled) in [("INT", false), ("KILL", false), ("KILL", true)] {
        let temporary = TempDir::new().unwrap();
        let mut owner = endless_run("local", &temporary);
        let processes = browser_processes(&temporary);
        assert!(!processes.is_empty());
        if stalled {
            // A renderer among them may have ended with its episode.
            output("sh", &["-c", &format!("kill -s STOP {}; true", processes.join(" "))]);
        }
        signal(name, &[owner.id().to_string()]);
        assert!(!owner.wait().unwrap().success());
        eventually("the browser has ended", || browser_processes(&temporary).is_empty());

        // The browser's folder, and the fonts'.
        assert_eq!(entries(&temporary), 2);
        succeeds(muniverse("run ProbeCanvas-v0 --steps 1").env("TMPDIR", temporary.path()));
        assert_eq!(entries(&temporary), 0);
    }
}

#[test]
fn a_container_goes_with_its_owner_even_if_its_browser_is_stalled() {
    if !has_docker() {
        return;
    }
    let stall = "for p in /proc/[0-9]*; do grep -qs '^chromium-headle' $p/comm && [ $(readlink $p/exe) != /usr/bin/dash ] && kill -s STOP ${p#/proc/}; done; true";
    for (name, stalled) in [("INT", false), ("KILL", false), ("KILL", true)] {
        let temporary = TempDir::new().unwrap();
        let mut owner = endless_run("docker", &temporary);
        let container = containers_of(&owner);
        assert_eq!(container.lines().count(), 1);
        if stalled {
            output("docker", &["exec", &container, "sh", "-c", stall]);
        }
        signal(name, &[owner.id().to_string()]);
        assert!(!owner.wait().unwrap().success());
        eventually("the container is gone", || containers_of(&owner).is_empty());
    }
}

/// The soak's counts are of its current browser's group, so this counts zombies from outside.
#[test]
fn as_a_container_s_first_process_with_little_shared_memory_it_leaves_no_zombies() {
    let script =
        "mount -t tmpfs -o size=64m shm /dev/shm && exec \"$0\" soak ProbeDom-v0 --steps 400 --resets 40 --kills 10";
    let mut unshare = Command::new("unshare");
    unshare.args([
        "--map-root-user",
        "--pid",
        "--fork",
        "--mount-proc",
        "sh",
        "-c",
        script,
        env!("CARGO_BIN_EXE_muniverse"),
    ]);
    let mut namespace = unshare.stdout(Stdio::null()).spawn().unwrap();
    let children = |id: &str| {
        let threads = fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
        let lists = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
        lists.flat_map(|list| list.split_whitespace().map(str::to_owned).collect::<Vec<_>>()).collect::<Vec<_>>()
    };
    // Each browser adds two children, and several orphans when it is killed.
    let mut counts = Vec::new();
    while namespace.try_wait().unwrap().is_none() {
        counts.extend(
            children(&namespace.id().to_string()).iter().map(|first| children(first).len()).filter(|count| *count > 0),
        );
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(namespace.wait().unwrap().success());
    assert_eq!(counts[counts.len() * 9 / 10], 2, "{counts:?}");
}
