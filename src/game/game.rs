//! What an environment plays: a spec, options and files.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::files::GameFiles;
use super::registry::spec_for_name_in;
use crate::model::limits::MAX_SCRIPT_BYTES;
use crate::model::{EnvSpec, Error, Files, GameId, Input, Options, Result, Settings, check_game_options, fits_as_json};

#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) spec: EnvSpec,
    pub(crate) options: Options,
    pub(crate) files: Arc<GameFiles>,
}

impl Game {
    pub(crate) fn open(mut spec: EnvSpec, options: Options) -> Result<Self> {
        options.check()?;
        if let (Files::BuiltIn(_), Some(games_dir)) = (&spec.files, &options.games_dir) {
            match spec_for_name_in(&spec.name, games_dir) {
                Ok(found) if !matches!(found.files, Files::BuiltIn(_)) => spec = found,
                Ok(_) | Err(Error::UnknownGame { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        spec.check().map_err(|bad| Error::Invalid(format!("the spec of {}: {bad}", spec.name)))?;
        let files = Arc::new(GameFiles::open(&spec, &options)?);
        if !fits_as_json(&(&files.adapters, &spec.style), MAX_SCRIPT_BYTES) {
            let problem = format!(
                "its adapters and style are over the limit of {} MiB; load the rest from its page",
                MAX_SCRIPT_BYTES >> 20
            );
            return Err(Error::Game { game: spec.name, problem });
        }
        let game = Self { spec, options, files };
        check_game_options(&game.merged_options()).map(|()| game)
    }

    pub(crate) fn reload_changed_files(&mut self) -> Result<()> {
        if self.files.has_changed(&self.spec) {
            self.files = Arc::new(GameFiles::open(&self.spec, &self.options)?);
        }
        Ok(())
    }

    /// Whether an adapter's `restart`, `save` and `load` are used. Hover and focus, which the browser's own input
    /// moves, cannot be put back; nor can what a tool's script has done.
    pub(crate) fn keeps_page(&self) -> bool {
        !self.options.isolate && self.spec.input == Input::Page && self.options.tool_script.is_empty()
    }

    /// The size that the game is drawn at, if that is not its own.
    pub(crate) fn draw_size(&self) -> Option<(u32, u32)> {
        let Self { spec, options, .. } = self;
        let is_smaller =
            |&size: &(u32, u32)| size.0 <= spec.width && size.1 <= spec.height && size != (spec.width, spec.height);
        options.size.filter(is_smaller).filter(|_| options.draw_at_size && spec.all_canvas)
    }

    /// What the adapter's `init` receives.
    pub(crate) fn merged_options(&self) -> Map<String, Value> {
        self.spec.options.clone().into_iter().chain(self.options.options.clone()).collect()
    }

    pub(crate) fn id(&self) -> GameId {
        GameId {
            name: self.spec.name.clone(),
            variant_of: self.spec.variant_of.clone(),
            content: self.files.content_hash(&self.spec).to_owned(),
            options: self.merged_options(),
            settings: Settings::of(&self.spec),
        }
    }
}

/// For our own agents: one of a game's files as its page gets it, without a browser.
pub fn game_file(spec: &EnvSpec, path: &str) -> Result<Vec<u8>> {
    let file = Game::open(spec.clone(), Options::default())?.files.read(path);
    file.map(Vec::from).ok_or_else(|| Error::Invalid(format!("{} has no file {path}", spec.name)))
}
