//! What a container may and may not do. It uses no field newer than API 1.41.

use std::path::Path;

use bollard::models::{ContainerCreateBody, HostConfig, HostConfigLogConfig, Mount, MountType};

/// Every container of ours has this label, whose value is its owner's process id.
pub const LABEL: &str = "muniverse.owner";
/// The loopback port, inside the container, that leads to the mounted socket.
pub const BRIDGE_PORT: u16 = 8080;
/// For all of a container's environments together.
pub const MAX_MEMORY_BYTES: i64 = 8 << 30;
/// Threads count too, and each environment has about 20.
pub const MAX_PROCESSES: i64 = 8192;

const SOCKET: &str = "/muniverse.sock";
const SHARED_MEMORY_BYTES: i64 = 512 << 20;

/// What a container's browser is given besides its flags.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Extras {
    /// Variables, as `NAME=value`.
    pub environment: Vec<String>,
    /// A tar archive to unpack in `/tmp`, unless it is empty. It travels over the pipe, so any engine can take it.
    pub files: Vec<u8>,
}

pub(crate) fn settings(
    image: &str,
    socket: Option<&Path>,
    browser_flags: &[String],
    extras: &Extras,
) -> ContainerCreateBody {
    let strings = |items: &[&str]| Some(items.iter().map(|&item| item.to_owned()).collect::<Vec<_>>());
    let mount = |source: &Path| Mount {
        typ: Some(MountType::BIND),
        source: Some(source.display().to_string()),
        target: Some(SOCKET.into()),
        read_only: Some(true),
        ..Default::default()
    };
    let files_bytes = (!extras.files.is_empty()).then(|| format!("MUNIVERSE_FILES_BYTES={}", extras.files.len()));
    ContainerCreateBody {
        image: Some(image.to_owned()),
        entrypoint: strings(&["/bin/sh", "-c", include_str!("start.sh"), "start.sh", &BRIDGE_PORT.to_string(), SOCKET]),
        cmd: Some(browser_flags.to_vec()),
        env: Some(["HOME=/tmp".into()].into_iter().chain(files_bytes).chain(extras.environment.clone()).collect()),
        user: Some("1000:1000".into()),
        labels: Some([(LABEL.into(), std::process::id().to_string())].into()),
        // The engine closes the input when we disconnect, which ends the command.
        open_stdin: Some(true),
        stdin_once: Some(true),
        attach_stdin: Some(true),
        attach_stdout: Some(true),
        attach_stderr: Some(true),
        host_config: Some(HostConfig {
            auto_remove: Some(true),
            init: Some(true),
            network_mode: Some("none".into()),
            cap_drop: strings(&["ALL"]),
            security_opt: strings(&["no-new-privileges"]),
            readonly_rootfs: Some(true),
            tmpfs: Some([("/tmp".into(), "rw,nosuid,nodev,mode=1777".into())].into()),
            shm_size: Some(SHARED_MEMORY_BYTES),
            memory: Some(MAX_MEMORY_BYTES),
            memory_swap: Some(MAX_MEMORY_BYTES),
            pids_limit: Some(MAX_PROCESSES),
            // The output is DevTools traffic, which would fill the disk.
            log_config: Some(HostConfigLogConfig { typ: Some("none".into()), config: None }),
            mounts: socket.map(|socket| vec![mount(socket)]),
            ..Default::default()
        }),
        ..Default::default()
    }
}
