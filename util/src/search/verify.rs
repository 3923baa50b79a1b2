//! Writes a finding, and sees that the adapter then reports what the user gave.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use muniverse::{Env, EnvSpec, Files, Layout, Options};

use super::adapter_file::write_finding;
use super::endings::MAX_LEAD;
use super::finding::{Finding, Role};
use super::numbers::Given;
use super::probes::Probes;
use crate::support::trial::Trial;

/// What the user has said of an episode.
pub(crate) enum Wanted {
    Number(Role, Given),
    /// The game had ended after this many steps.
    End(usize),
}

impl Wanted {
    pub(crate) fn role(&self) -> Role {
        match self {
            Self::Number(role, _) => *role,
            Self::End(_) => Role::Done,
        }
    }
}

/// The folder of a game whose adapter can be written.
pub(crate) fn own_folder(spec: &EnvSpec) -> Result<PathBuf> {
    let folder = match (&spec.files, spec.layout, &spec.listed_in) {
        (Files::Folders(folders), Layout::Manifest, None) => {
            folders.first().filter(|folder| folder.join("adapter.js").is_file())
        }
        _ => None,
    };
    let problem = || format!("{} has no adapter.js of its own in `--games-dir`, so none can be written", spec.name);
    folder.cloned().with_context(problem)
}

pub(crate) fn write_checked(
    spec: &EnvSpec,
    options: &Options,
    trial: &Trial,
    wanted: &Wanted,
    finding: &Finding,
    probes: &Probes,
) -> Result<()> {
    let folder = own_folder(spec)?;
    let verify = || {
        // A family's game lies one folder deeper.
        let in_family = folder.parent().is_some_and(|parent| parent.join("family.toml").is_file());
        let games_dir = folder.ancestors().nth(1 + usize::from(in_family)).context("the game is in no games folder")?;
        let spec = muniverse::spec_for_name_in(&spec.name, games_dir.join("."))?;
        // A new patch runs before the variants' own, which must still match.
        for variant in muniverse::env_specs_in(games_dir.join("."))?.iter().filter(|each| each.files == spec.files) {
            muniverse::game_file(variant, variant.entry_file())?;
        }
        reports(&mut Env::with_options(spec, options.clone())?, trial, wanted)
    };
    write_finding(&folder, wanted.role(), finding, probes, verify).context("the adapter was left as it was")
}

fn reports(env: &mut Env, trial: &Trial, wanted: &Wanted) -> Result<()> {
    let (mut steps, mut has_ended) = (0, false);
    trial.run(env, |env, step| {
        (steps, has_ended) = (steps + usize::from(step.is_some()), step.is_some_and(|step| step.done));
        let Wanted::Number(role, given) = wanted else { return Ok(()) };
        if step.is_none() {
            // Every value is compared, even one from after the end.
            env.evaluate("void (muniverse.done = () => false)")?;
        }
        let read = env.evaluate(&format!("muniverse.{}()", role.name()))?;
        let value = given.get(&steps).copied();
        ensure!(value.is_none() || value == read.as_f64(), "after step {steps}, the new {}() gave {read}", role.name());
        Ok(())
    })?;
    if let Wanted::End(end) = wanted {
        ensure!(
            has_ended && (end.saturating_sub(MAX_LEAD)..=*end).contains(&steps),
            "the new done() did not turn true at step {end}"
        );
    }
    Ok(())
}
