//! Other programs on this machine. The command's tests use this file too.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// Whether a Docker engine answers. If none does, the test has been skipped.
pub fn has_docker() -> bool {
    let Err(error) = muniverse::docker::engine_version() else { return true };
    announce_skip(&format!("on Docker ({error})"));
    false
}

/// A recording that the Go μniverse wrote. It is not ours to keep, so it comes from `MUNIVERSE_TEST_DATA`.
pub fn original_recording() -> Option<PathBuf> {
    let Some(folder) = std::env::var_os("MUNIVERSE_TEST_DATA") else {
        announce_skip("without MUNIVERSE_TEST_DATA");
        return None;
    };
    Some(Path::new(&folder).join("original/recording_1798213900387063480_8177276552125526351"))
}

/// Fails in CI. Elsewhere, says so past the test harness's capture.
pub fn announce_skip(when: &str) {
    assert!(std::env::var_os("CI").is_none(), "in CI no test may be skipped, and this one is {when}");
    let notice = format!("SKIPPED {when}: {}\n", std::thread::current().name().unwrap());
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
}

#[track_caller]
pub fn output(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).output().unwrap();
    assert!(output.status.success(), "{program} {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    // A list of processes holds other programs' arguments, which need not be UTF-8.
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

/// For what the operating system or Docker does in its own time.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
