//! The Docker engine and our image. Opening an environment does all this by itself.

use muniverse_container::Engine;
pub use muniverse_container::{LABEL, image_name};

use crate::model::Result;

/// The release of the engine that the `docker` command would use.
pub fn engine_version() -> Result<String> {
    Ok(Engine::connect()?.version().to_owned())
}

/// The id of our image, if the engine has it.
pub fn image_id() -> Result<Option<String>> {
    Ok(Engine::connect()?.image_id(&image_name())?)
}

/// Builds our image, with progress on standard error, and returns its id. With `afresh` no layer is
/// reused, which brings Debian's newest browser and so may change pixels.
pub fn build_image(afresh: bool) -> Result<String> {
    Ok(Engine::connect()?.build_image(afresh)?)
}
