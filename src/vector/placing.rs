//! Which browser, and which renderer, each slot has.

use std::collections::HashMap;
use std::sync::Arc;

use super::types::VecOptions;
use crate::env::Env;
use crate::model::{EnvSpec, Error, Result};
use crate::session::SharedRenderer;

/// A browser's own threads do about a seventh of a canvas game's work.
const CORES_PER_BROWSER: usize = 4;
/// They share its JavaScript heap, and all are played again if it fails.
const MAX_SLOTS_PER_RENDERER: usize = 16;

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Fetches the game if it is not cached, and starts the browsers.
pub(super) fn open_envs(spec: EnvSpec, count: usize, options: &VecOptions) -> Result<Vec<Env>> {
    let chosen = [("browsers", options.browsers), ("renderers", options.renderers)];
    if let Some((name, _)) = chosen.iter().find(|(_, number)| *number == Some(0)) {
        return Err(Error::Invalid(format!("`{name}` must be at least 1")));
    }
    // A browser takes one screenshot at a time.
    let browsers = options.browsers.unwrap_or(cores().div_ceil(if spec.all_canvas { CORES_PER_BROWSER } else { 1 }));
    let first = Env::with_options(spec, options.env.clone())?;
    let others = (1..count).map(|index| first.sibling(index % browsers)).collect::<Result<Vec<_>>>()?;
    let mut envs: Vec<_> = std::iter::once(first).chain(others).collect();
    if envs[0].spec().share_renderer && !options.env.isolate {
        let wanted = options.renderers.unwrap_or(cores()).max(count.div_ceil(MAX_SLOTS_PER_RENDERER));
        let (in_all, mut renderers) = (wanted.next_multiple_of(browsers), HashMap::new());
        for (index, env) in envs.iter_mut().enumerate() {
            env.share(Arc::clone(renderers.entry(index % in_all).or_insert_with(SharedRenderer::new)));
        }
    }
    Ok(envs)
}
