//! Runs a browser in a locked-down Docker container that lasts no longer than its owner.
//!
//! Every call blocks, and may be made from inside an async runtime.

mod container;
mod engine;
mod image;
mod settings;

pub use container::Container;
pub use engine::Engine;
pub use image::image_name;
pub use settings::{BRIDGE_PORT, Extras, LABEL, MAX_MEMORY_BYTES, MAX_PROCESSES};

/// Why Docker could not do something.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No engine answers.
    #[error(
        "no Docker engine answers ({0}); start one, or point DOCKER_HOST at one that you may use \
         (Podman: `systemctl --user start podman.socket`, and DOCKER_HOST=unix://$XDG_RUNTIME_DIR/podman/podman.sock)"
    )]
    Unreachable(String),
    /// The engine answers, but could not do it.
    #[error("{0}")]
    Failed(String),
}

impl Error {
    /// For `map_err`.
    pub(crate) fn while_trying<E: std::fmt::Display>(action: &str) -> impl Fn(E) -> Self {
        move |error| Self::Failed(format!("Docker could not {action}: {error}"))
    }
}
