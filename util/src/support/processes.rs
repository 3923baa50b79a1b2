//! A browser's processes and what they use. Only Linux tells, so elsewhere a group has no members.

#[cfg(not(target_os = "linux"))]
pub(crate) use self::elsewhere::{command_line, descriptors, disk_megabytes, megabytes, members, processor_seconds};
#[cfg(target_os = "linux")]
pub(crate) use self::linux::{command_line, descriptors, disk_megabytes, megabytes, members, processor_seconds};

#[cfg(target_os = "linux")]
mod linux {
    use std::collections::{HashMap, HashSet};
    use std::os::unix::fs::MetadataExt;

    use muniverse_chrome::Scratch;
    use procfs::process::{FDTarget, Process, all_processes};
    use walkdir::WalkDir;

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

    /// The time that the processes have used, with that of their children that have ended.
    pub(crate) fn processor_seconds(ids: &[u32]) -> f64 {
        let stats = ids.iter().filter_map(|&id| process(id)?.stat().ok());
        let ticks: f64 = stats.map(|stat| (stat.utime + stat.stime) as f64 + (stat.cutime + stat.cstime) as f64).sum();
        ticks / procfs::ticks_per_second() as f64
    }

    pub(crate) fn descriptors(ids: &[u32]) -> usize {
        ids.iter().filter_map(|&id| process(id)?.fd_count().ok()).sum()
    }

    /// The space of the files that the processes have made: those in the temporary folders that they hold open, and
    /// those that have no name left.
    pub(crate) fn disk_megabytes(ids: &[u32]) -> f64 {
        let (mut files, mut folders) = (Vec::new(), HashSet::new());
        for &id in ids {
            for open in process(id).and_then(|process| process.fd().ok()).into_iter().flatten().flatten() {
                let FDTarget::Path(path) = open.target else { continue };
                let metadata = std::fs::metadata(format!("/proc/{id}/fd/{}", open.fd));
                files.extend(metadata.ok().filter(|file| file.nlink() == 0));
                let is_ours = |folder: &&std::path::Path| {
                    folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(Scratch::PREFIX))
                };
                folders.extend(path.ancestors().find(is_ours).map(ToOwned::to_owned));
            }
        }
        files.extend(folders.into_iter().flat_map(WalkDir::new).filter_map(|entry| entry.ok()?.metadata().ok()));
        let blocks: HashMap<_, _> = files.iter().map(|file| ((file.dev(), file.ino()), file.blocks())).collect();
        blocks.values().sum::<u64>() as f64 * 512.0 / 1e6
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

    pub(crate) fn processor_seconds(_: &[u32]) -> f64 {
        0.0
    }

    pub(crate) fn descriptors(_: &[u32]) -> usize {
        0
    }

    pub(crate) fn disk_megabytes(_: &[u32]) -> f64 {
        0.0
    }
}
