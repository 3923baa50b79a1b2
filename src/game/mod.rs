//! A game's description, files, packages and content hash.

mod content;
mod download;
mod embedded;
mod fetch;
mod files;
mod folder;
mod game;
mod registry;

pub use self::download::{fetch, is_fetched};
pub use self::fetch::{cache_dir, fetch_problem, npm_release, registry_client, use_python};
pub(crate) use self::files::GameFiles;
pub(crate) use self::game::Game;
pub use self::game::game_file;
pub(crate) use self::registry::spec_like;
pub use self::registry::{env_specs, env_specs_in, games_dir_problems, spec_for_name, spec_for_name_in, stored_proof};
