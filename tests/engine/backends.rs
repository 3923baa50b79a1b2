//! Running a test on each backend, and reaching the processes of a browser that it started.

use muniverse::{Backend, BrowserInfo, Options};

pub use crate::system::{has_docker, output};

/// Prints each process's id, group and command line.
const LIST_PROCESSES: &str = r#"for p in /proc/[0-9]*; do
    stat=$(cat $p/stat) && set -- ${stat##*) } && [ $1 != Z ] && echo "${p#/proc/} $3 $(tr '\0\n' '  ' <$p/cmdline)"
done 2>/dev/null; true"#;

/// Options for a browser that the test may harm.
pub fn own_browser(backend: Backend) -> Options {
    Options { backend, share_browser: false, ..Options::default() }
}

pub fn backends() -> Vec<Backend> {
    [Backend::Local].into_iter().chain(has_docker().then_some(Backend::Docker)).collect()
}

fn shell_beside(browser: &BrowserInfo, script: &str) -> String {
    match &browser.container_id {
        Some(id) => output("docker", &["exec", id, "sh", "-c", script]),
        None => output("sh", &["-c", script]),
    }
}

/// The id and command line of each of this browser's processes.
pub fn processes(browser: &BrowserInfo) -> Vec<(String, String)> {
    let listing = shell_beside(browser, LIST_PROCESSES);
    let rows = listing.lines().map(|line| line.splitn(3, ' ').collect::<Vec<_>>());
    let ours = rows.filter(|row| browser.process_group.is_none_or(|group| row[1] == group.to_string()));
    ours.map(|row| (row[0].to_owned(), row.get(2).copied().unwrap_or_default().to_owned())).collect()
}

pub fn is_renderer(command: &str) -> bool {
    command.contains("--type=renderer")
}

pub fn is_main_process(command: &str) -> bool {
    command.contains("--remote-debugging-pipe") && !command.contains("--type=") && !command.contains("/bin/sh")
}

pub fn signal(browser: &BrowserInfo, signal: &str, chosen: fn(&str) -> bool) {
    let ids: Vec<_> = processes(browser).into_iter().filter(|(_, command)| chosen(command)).map(|(id, _)| id).collect();
    assert!(!ids.is_empty());
    // Killing a container's browser ends this shell too, so it does not wait to report.
    shell_beside(browser, &format!("(sleep 0.2; kill -s {signal} {}) >/dev/null 2>&1 &", ids.join(" ")));
}
