//! The usual stack of wrappers, chosen by value.

use std::path::PathBuf;

use super::cursor::CursorEnv;
use super::record::RecordEnv;
use crate::env::{Env, Environment};

/// Which wrappers to put around an environment. A recording shows the cursor.
#[derive(Clone, Debug, Default)]
pub struct Wrappers {
    /// Where a [`CursorEnv`]'s arrow starts.
    pub cursor: Option<(f64, f64)>,
    /// A [`RecordEnv`]'s folder.
    pub record: Option<PathBuf>,
    /// Whether it records no frames.
    pub inputs_only: bool,
    #[doc(hidden)]
    pub use_default_for_the_rest: (),
}

impl Wrappers {
    /// Puts them on.
    pub fn wrap(&self, env: Env) -> Box<dyn Environment> {
        let env: Box<dyn Environment> = match self.cursor {
            Some((x, y)) => Box::new(CursorEnv::new(env, x, y)),
            None => Box::new(env),
        };
        match &self.record {
            Some(folder) if self.inputs_only => Box::new(RecordEnv::inputs_only(env, folder)),
            Some(folder) => Box::new(RecordEnv::new(env, folder)),
            None => env,
        }
    }
}
