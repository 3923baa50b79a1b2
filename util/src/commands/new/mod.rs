//! `muniverse new`: looks at an existing game, and writes its manifest and adapter.

mod action;
mod cdn;
mod controls;
mod crop;
mod draft;
mod engines;
mod files;
mod in_play;
mod mending;
mod menu_inputs;
mod menus;
mod page_buttons;
mod slots;
mod ways;
mod workshop;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use muniverse::{Env, EnvSpec, Options};

use self::draft::{Draft, Renderer};
use self::workshop::Workshop;
use crate::search::{Role, Searcher, guess, loading_trial, write_finding};
use crate::support::flags::EnvFlags;
use crate::support::terminal::printable;

const DEFAULT_GAMES_DIR: &str = "my-games";
const MAX_LISTED: usize = 6;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The environment's name; `-v0` is added if it has no version
    name: String,
    /// The folder that holds the game, or its page. It is not changed
    #[arg(long, value_name = "DIR")]
    from: PathBuf,
    #[command(flatten)]
    env: EnvFlags,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let is_version = |text: &str| !text.is_empty() && text.bytes().all(|each| each.is_ascii_digit());
    let stem = args.name.rsplit_once("-v").filter(|(_, version)| is_version(version)).map(|(stem, _)| stem);
    let name = if stem.is_some() { args.name.clone() } else { format!("{}-v0", args.name) };
    EnvSpec::new(&name, 1, 1).check().map_err(|bad| anyhow::anyhow!("{bad}"))?;
    let options = args.env.options_with_folder();
    let games_dir = options.games_dir.clone().unwrap_or(DEFAULT_GAMES_DIR.into());
    let folder = games_dir.join(name.strip_suffix("-v0").unwrap_or(&name).to_lowercase());
    ensure!(!folder.exists(), "{} exists already; choose another name or `--games-dir`", folder.display());

    let (source, entry) = files::find_page(&args.from)?;
    let mut shop = Workshop::new(&name, Options { games_dir: None, ..options })?;
    let untouched = Draft::new(name, source, entry);
    let mut draft = untouched.clone();
    let mut answers = bring_into_play(&mut shop, &mut draft)?;
    if mending::is_broken_by_2d(&shop, &draft)? {
        shop.forget_notes();
        draft = Draft { renderer: Renderer::NeedsWebGl, ..untouched };
        answers = bring_into_play(&mut shop, &mut draft)?;
    }
    if !answers {
        bail!("{}", files::why_not_loaded(&shop, &draft)?);
    }
    mending::mend(&mut shop, &mut draft)?;
    files::list_own(&shop, &mut draft, &games_dir)?;
    draft.write(&folder).with_context(|| format!("cannot write {}", folder.display()))?;

    let guesses = write_guesses(&shop, &draft.name, &games_dir, &folder)
        .unwrap_or_else(|error| format!("The search for the score and the end failed: {error:#}\n"));
    let report = format!(
        "Wrote game.toml and adapter.js in {}\n{}{}{guesses}",
        folder.display(),
        draft.summary(),
        shop.finish()
    );
    let command = format!("muniverse check {} --games-dir {} --prove", draft.name, games_dir.display());
    Ok(writeln!(out, "{}Read the adapter, then run:\n  {command}", printable(&report))?)
}

/// Returns whether the game answers any input.
fn bring_into_play(shop: &mut Workshop, draft: &mut Draft) -> Result<bool> {
    files::gather(shop, draft)?;
    page_buttons::press(shop, draft)?;
    files::gather(shop, draft)?;
    Ok(crop::fit(shop, draft)? && controls::find(shop, draft)?)
}

/// Returns what it tells the user.
fn write_guesses(shop: &Workshop, name: &str, games_dir: &Path, folder: &Path) -> Result<String> {
    let spec = muniverse::spec_for_name_in(name, games_dir)?;
    let trial = loading_trial(&spec);
    let mut searcher = Searcher::open(&spec, &shop.options, &trial, &shop.progress)?;
    let plays = || {
        trial.run(
            &mut Env::with_options(muniverse::spec_for_name_in(name, games_dir)?, shop.options.clone())?,
            |_, _| Ok(()),
        )
    };
    let roles = [(Role::Score, "score", "--value STEP=NUMBER …"), (Role::Done, "end", "--ends STEP")];
    let mut report = String::new();
    for ((role, what, flags), findings) in roles.into_iter().zip(guess(&mut searcher, &shop.progress)?) {
        let findings = &findings[..findings.len().min(MAX_LISTED)];
        let Some(written) =
            findings.iter().position(|each| write_finding(folder, role, each, &searcher.probes, plays).is_ok())
        else {
            let games_dir = games_dir.display();
            report += &format!("The {what} is not known. Record an episode, and say what it showed:\n");
            report += &format!("  muniverse play {name} --games-dir {games_dir} --record demos\n");
            report +=
                &format!("  muniverse find demos/RECORDING --games-dir {games_dir} {flags} --write {}\n", role.name());
            continue;
        };
        let descriptions: Vec<_> =
            findings.iter().map(|each| searcher.probes.describe(&each.place.expression)).collect();
        searcher.probes.note_exposed(&findings[written].place.expression, &role.source());
        report += &format!("What looks like the {what}, after random play; the adapter uses the first:\n");
        for (place, each) in descriptions.iter().zip(findings).skip(written) {
            report += &format!("  {place}    ({})\n", each.evidence);
        }
    }
    Ok(report)
}
