//! What a μniverse game is on disk: the manifest's schema and checks, the original μniverse's
//! folder layout, and the generators of the built-in registry and the catalogue's pages. Use it through
//! the `muniverse` crate.

mod c_build;
mod catalogue;
mod census;
mod error;
mod genre;
mod joystick;
mod key;
mod load;
mod outside_url;
mod package;
mod registry;
mod serde_by_name;
mod spec;

pub use c_build::Build;
pub use catalogue::{Figures, catalogue_pages};
pub use census::Census;
pub use error::{ManifestError, ManifestErrorKind};
pub use genre::{GENRES, Genre};
pub use joystick::Joystick;
pub use key::Key;
pub use load::{Scan, load_games, scan_games};
pub use outside_url::OutsideUrl;
pub use package::{Checksum, Package, Patch, Registry};
pub use registry::{write_registry, write_specs};
pub use spec::{EnvSpec, Files, Input, Layout, MAX_SIDE, MouseType, is_inner_path};
