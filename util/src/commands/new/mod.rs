//! `muniverse new`: looks at an existing game, and writes its manifest and adapter.

mod controls;
mod draft;
mod missing_files;
mod variables;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use muniverse::limits::MAX_SIDE;
use muniverse::{Env, EnvSpec, MouseType, Options};
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use self::draft::Draft;
use crate::support::flags::EnvFlags;
use crate::support::inspector::{ask, with_inspector};
use crate::support::terminal::printable;

const DEFAULT_GAMES_DIR: &str = "my-games";
/// The window in which the game is first looked at.
const WINDOW: (u32, u32) = (800, 600);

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

#[derive(Deserialize)]
struct PlayArea {
    renderer: String,
    width: u32,
    height: u32,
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

    let (source, entry) = find_page(&args.from)?;
    let mut draft = Draft::new(name, source, entry, WINDOW);
    let trial = Trial { folder: TempDir::new()?, options: with_inspector(Options { games_dir: None, ..options }) };
    let (mut env, mut notes) = (trial.open(&draft)?, String::new());
    while let Some(wider) = missing_files::wider_folder(&draft.source, &missing_files::failed_urls(&env)) {
        draft.entry = draft.source.strip_prefix(&wider)?.join(&draft.entry).to_string_lossy().into_owned();
        notes = format!("The page loads files from above its folder, so the game is all of {}\n", wider.display());
        draft.source = wider;
        env = trial.open(&draft)?;
    }
    for url in missing_files::failed_urls(&env) {
        notes += &match missing_files::own_path(&url) {
            Some(path) => format!("Missing: {path}\n"),
            None => format!("Refused: {url}; if the game needs it, answer it with a file under `[urls]`\n"),
        };
    }
    let PlayArea { renderer, width, height } = ask(&mut env, "playArea", Value::Null)?;
    ensure!(
        width > 0 && height > 0,
        "{} shows nothing; a game that needs a bundler must be built first\n{}",
        draft.entry,
        printable(&notes)
    );
    (draft.size, draft.all_canvas) = ((width.min(MAX_SIDE), height.min(MAX_SIDE)), renderer != "dom");
    draft.start = controls::find_start(&mut trial.open(&draft)?)?;
    let mut env = trial.open(&draft)?;
    (draft.keys, draft.mouse) = (controls::find_keys(&mut env)?, controls::find_mouse(&mut env)?);
    draft.locks_pointer = controls::locks_pointer(&mut env)?;
    // Many games take these too, but each device widens the action space.
    if draft.keys.is_empty() && draft.mouse == MouseType::None {
        draft.touch = controls::answers_touch(&mut trial.open(&Draft { touch: true, ..draft.clone() })?)?;
        draft.gamepad = controls::answers_gamepad(&mut trial.open(&Draft { gamepad: true, ..draft.clone() })?)?;
        env = trial.open(&draft)?;
    }
    let (scores, endings) = variables::find(&mut env, &draft)?;
    draft.score = scores.first().map(|each| each.expression.clone());
    draft.done = endings.first().map(|each| each.expression.clone());
    draft.write(&folder).with_context(|| format!("cannot write {}", folder.display()))?;

    let keys: Vec<_> = draft.keys.iter().map(|key| key.code()).collect();
    let mut report = format!("Wrote game.toml and adapter.js in {}\n", folder.display());
    report += &format!("Size: {width}×{height}\nRenderer: {renderer}\nKeys: {keys:?}\nMouse: {}\n", draft.mouse_name());
    report += if draft.touch { "Touch: yes\n" } else { "" };
    report += if draft.gamepad { "Gamepad: yes\n" } else { "" };
    report += &notes;
    for (kind, found) in [("score", &scores), ("end", &endings)] {
        report += &format!("What looks like the {kind}, after random play:\n");
        found.iter().for_each(|each| report += &format!("  {}    ({})\n", each.expression, each.seen));
        if found.is_empty() {
            report += "  nothing; write it in adapter.js, with a patch if the game keeps it in a closure\n";
        }
    }
    report += "The adapter uses the first of each. Read it, then run:\n";
    Ok(writeln!(
        out,
        "{}  muniverse check {} --games-dir {} --prove",
        printable(&report),
        draft.name,
        games_dir.display()
    )?)
}

/// Where drafts are tried, so that a failure leaves nothing behind.
struct Trial {
    folder: TempDir,
    options: Options,
}

impl Trial {
    fn open(&self, draft: &Draft) -> Result<Env> {
        draft.for_trial().write(&self.folder.path().join("game"))?;
        let mut env = Env::with_options(muniverse::spec_for_name_in(&draft.name, &self.folder)?, self.options.clone())?;
        env.reset(Some(0))?;
        Ok(env)
    }
}

/// The game's folder, and its page in there.
fn find_page(from: &Path) -> Result<(PathBuf, String)> {
    let from = from.canonicalize().with_context(|| format!("cannot open {}", from.display()))?;
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if let Some(folder) = from.parent().filter(|_| from.is_file()) {
        return Ok((folder.to_owned(), name_of(&from)));
    }
    let mut pages: Vec<_> = fs::read_dir(&from)?.flatten().map(|entry| name_of(&entry.path())).collect();
    pages.retain(|name| [".html", ".htm"].iter().any(|ending| name.to_lowercase().ends_with(ending)));
    pages.sort();
    match (pages.iter().find(|name| name.eq_ignore_ascii_case("index.html")), &pages[..]) {
        (Some(page), _) | (None, [page]) => Ok((from, page.clone())),
        (None, []) => bail!("{} has no .html file; give the game's page as `--from`", from.display()),
        (None, _) => bail!("{} has several pages ({}); give one as `--from`", from.display(), pages.join(", ")),
    }
}
