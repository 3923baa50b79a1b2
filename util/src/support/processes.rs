//! A browser's processes and what they use, from Linux's `/proc`.

use std::fs;

/// The ids of a process group's members.
pub(crate) fn members(group: u32) -> Vec<u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.filter(|&id| group_of(id) == Some(group)).collect()
}

pub(crate) fn command_line(id: u32) -> String {
    read(id, "cmdline").unwrap_or_default()
}

/// Their proportional set size in MB: a shared page is divided among its users.
pub(crate) fn megabytes(ids: &[u32]) -> Option<f64> {
    let kilobytes = |&id| -> Option<u64> {
        read(id, "smaps_rollup")?
            .lines()
            .find_map(|line| line.strip_prefix("Pss:"))?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    };
    let total: u64 = ids.iter().filter_map(kilobytes).sum();
    (total > 0).then_some(total as f64 * 1024.0 / 1e6)
}

pub(crate) fn descriptors(ids: &[u32]) -> usize {
    ids.iter().filter_map(|id| fs::read_dir(format!("/proc/{id}/fd")).ok()).map(Iterator::count).sum()
}

fn group_of(id: u32) -> Option<u32> {
    read(id, "stat")?.rsplit_once(')')?.1.split_whitespace().nth(2)?.parse().ok()
}

fn read(id: u32, file: &str) -> Option<String> {
    fs::read_to_string(format!("/proc/{id}/{file}")).ok()
}
