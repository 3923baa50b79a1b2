//! What a μniverse game is on disk: the manifest's schema and checks, the original μniverse's
//! folder layout, and the generators of the built-in registry and the catalogue's pages. Use it through
//! the `muniverse` crate.

mod catalogue;
mod census;
mod error;
mod folder;
mod key;
mod manifest;
mod names;
mod original;
mod package;
mod registry;
mod source;
mod spec;

pub use catalogue::{Figures, catalogue_pages};
pub use census::Census;
pub use error::ManifestError;
pub use folder::load_games;
pub use key::Key;
pub use package::{Checksum, Package, Patch, Registry};
pub use registry::write_registry;
pub use spec::{EnvSpec, Files, Input, Layout, MAX_SIDE, MouseType, is_inner_path};
