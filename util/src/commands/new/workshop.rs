//! Where drafts are tried, so that a failure leaves nothing behind.

use anyhow::Result;
use muniverse::{Env, EnvSpec, Key, Options};
use tempfile::TempDir;

use super::draft::Draft;
use crate::support::inspector::with_inspector;
use crate::support::progress::Progress;

pub(super) struct Workshop {
    folder: TempDir,
    pub(super) options: Options,
    pub(super) progress: Progress,
    notes: Vec<String>,
}

impl Workshop {
    pub(super) fn new(name: &str, options: Options) -> Result<Self> {
        let options = with_inspector(options);
        Ok(Self { folder: TempDir::new()?, options, progress: Progress::of(name), notes: Vec::new() })
    }

    pub(super) fn spec(&self, draft: &Draft) -> Result<EnvSpec> {
        draft.write(&self.folder.path().join("game"))?;
        Ok(muniverse::spec_for_name_in(&draft.name, &self.folder)?)
    }

    pub(super) fn env(&self, draft: &Draft) -> Result<Env> {
        Ok(Env::with_options(self.spec(draft)?, self.options.clone())?)
    }

    pub(super) fn with_every_key(&self, draft: &Draft) -> Result<Env> {
        self.env(&Draft { keys: Key::ALL.to_vec(), ..draft.clone() })
    }

    /// Reset, and open to every key.
    pub(super) fn open(&self, draft: &Draft) -> Result<Env> {
        let mut env = self.with_every_key(draft)?;
        env.reset(Some(0))?;
        Ok(env)
    }

    /// Keeps a line for the report.
    pub(super) fn note(&mut self, line: String) {
        if !self.notes.contains(&line) {
            self.notes.push(line);
        }
    }

    pub(super) fn finish(self) -> String {
        self.notes.iter().map(|line| format!("{line}\n")).collect()
    }
}
