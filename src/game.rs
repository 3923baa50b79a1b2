//! What an environment plays: a spec, options and files.

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::site::Site;
use crate::{EnvSpec, Error, Files, GameId, Options, Result, Settings, spec_for_name_in};

#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) spec: EnvSpec,
    pub(crate) options: Options,
    pub(crate) site: Arc<Site>,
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
        let site = Arc::new(Site::open(&spec, &options)?);
        Ok(Self { spec, options, site })
    }

    pub(crate) fn reload_changed_files(&mut self) -> Result<()> {
        if self.site.has_changed(&self.spec) {
            self.site = Arc::new(Site::open(&self.spec, &self.options)?);
        }
        Ok(())
    }

    /// What the adapter's `init` receives.
    pub(crate) fn merged_options(&self) -> Map<String, Value> {
        self.spec.options.clone().into_iter().chain(self.options.options.clone()).collect()
    }

    pub(crate) fn id(&self) -> GameId {
        GameId {
            name: self.spec.name.clone(),
            variant_of: self.spec.variant_of.clone(),
            content: self.site.content_hash(&self.spec).to_owned(),
            options: self.merged_options(),
            settings: Settings::of(&self.spec),
        }
    }
}
