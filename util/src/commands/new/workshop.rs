//! Where drafts are tried, so that a failure leaves nothing behind.

use std::cell::OnceCell;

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
    /// A browser ends with its last environment, so this one keeps it running between drafts.
    idle_env: OnceCell<Env>,
}

impl Workshop {
    pub(super) fn new(name: &str, options: Options) -> Result<Self> {
        // Most drafts are reset only a few times, so a spare page would be opened in vain.
        let options = Options { spare_page: false, ..with_inspector(options) };
        let (folder, progress) = (TempDir::new()?, Progress::of(name));
        Ok(Self { folder, options, progress, notes: Vec::new(), idle_env: OnceCell::new() })
    }

    pub(super) fn spec(&self, draft: &Draft) -> Result<EnvSpec> {
        // Each has its own folder, since an environment takes up any change to its files at its next reset.
        let games_dir = TempDir::new_in(&self.folder)?.keep();
        draft.write(&games_dir.join("game"))?;
        Ok(muniverse::spec_for_name_in(&draft.name, games_dir)?)
    }

    pub(super) fn env(&self, draft: &Draft) -> Result<Env> {
        let open = || anyhow::Ok(Env::with_options(self.spec(draft)?, self.options.clone())?);
        if self.idle_env.get().is_none() {
            let _ = self.idle_env.set(open()?);
        }
        open()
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

    pub(super) fn forget_notes(&mut self) {
        self.notes.clear();
    }

    pub(super) fn finish(self) -> String {
        self.notes.iter().map(|line| format!("{line}\n")).collect()
    }
}
