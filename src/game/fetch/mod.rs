//! Third-party packages, and what is compiled from them, in a cache.

mod cache;
mod client;
mod compiler;
mod debian;
mod download;
mod packages;
mod progress;
mod unpack;

pub use self::cache::cache_dir;
pub use self::client::{registry_client, use_python};
pub(super) use self::compiler::{fetch_build, has_build};
pub(super) use self::packages::{fetch_package, has_package};
pub use self::packages::{fetch_problem, npm_release};
