//! A browser's processes and what they use. Only Linux tells, so elsewhere a group has no members.

#[cfg(not(target_os = "linux"))]
pub(crate) use self::elsewhere::{command_line, descriptors, megabytes, members};
#[cfg(target_os = "linux")]
pub(crate) use self::linux::{command_line, descriptors, megabytes, members};

#[cfg(target_os = "linux")]
mod linux {
    use procfs::process::{Process, all_processes};

    fn process(id: u32) -> Option<Process> {
        Process::new(id as i32).ok()
    }

    /// The ids of a process group's members.
    pub(crate) fn members(group: u32) -> Vec<u32> {
        let stats = all_processes().into_iter().flatten().filter_map(|process| process.ok()?.stat().ok());
        stats.filter(|stat| stat.pgrp == group as i32).map(|stat| stat.pid as u32).collect()
    }

    pub(crate) fn command_line(id: u32) -> String {
        process(id).and_then(|process| process.cmdline().ok()).unwrap_or_default().join(" ")
    }

    /// The processes' proportional set size in MB: a shared page is divided among its users.
    pub(crate) fn megabytes(ids: &[u32]) -> Option<f64> {
        let bytes =
            |&id| process(id)?.smaps_rollup().ok()?.memory_map_rollup.0.first()?.extension.map.get("Pss").copied();
        let total: u64 = ids.iter().filter_map(bytes).sum();
        (total > 0).then_some(total as f64 / 1e6)
    }

    pub(crate) fn descriptors(ids: &[u32]) -> usize {
        ids.iter().filter_map(|&id| process(id)?.fd_count().ok()).sum()
    }
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    pub(crate) fn members(_: u32) -> Vec<u32> {
        Vec::new()
    }

    pub(crate) fn command_line(_: u32) -> String {
        String::new()
    }

    pub(crate) fn megabytes(_: &[u32]) -> Option<f64> {
        None
    }

    pub(crate) fn descriptors(_: &[u32]) -> usize {
        0
    }
}
