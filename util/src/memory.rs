//! How much memory a browser uses, from Linux's `/proc`.

use std::fs;
use std::path::Path;

/// The proportional set size of a process group, in MB: a shared page is divided among its users.
pub(crate) fn group_megabytes(group: u32) -> Option<f64> {
    let processes = fs::read_dir("/proc").ok()?.flatten().map(|entry| entry.path());
    let members = processes.filter(|process| group_of(process) == Some(group));
    let kilobytes: u64 = members.filter_map(|process| kilobytes(&process)).sum();
    (kilobytes > 0).then_some(kilobytes as f64 * 1024.0 / 1e6)
}

fn group_of(process: &Path) -> Option<u32> {
    let stat = fs::read_to_string(process.join("stat")).ok()?;
    stat.rsplit_once(')')?.1.split_whitespace().nth(2)?.parse().ok()
}

fn kilobytes(process: &Path) -> Option<u64> {
    let rollup = fs::read_to_string(process.join("smaps_rollup")).ok()?;
    rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?.split_whitespace().next()?.parse().ok()
}
