//! Finds all the files that a game asks for: above its page's folder, and on other hosts.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use muniverse::{Env, LogKind};
use percent_encoding::percent_decode_str;

use super::draft::Draft;
use super::workshop::Workshop;
use super::{cdn, engines};
use crate::support::inspector::served_texts;
use crate::support::terminal::printable;

/// How far above its page's folder a game's files may lie.
const MAX_LEVELS: usize = 4;
/// Each file that is found may ask for more.
const MAX_ROUNDS: usize = 12;
const LOADING_TIME: Duration = Duration::from_secs(1);
const MAX_QUOTED: usize = 10;
/// What our own commands write, often beside the game.
const OUTPUT_ENDINGS: [&str; 3] = [".gif", ".mp4", ".snapshot"];

/// The game's folder, and its page in there.
pub(super) fn find_page(from: &Path) -> Result<(PathBuf, String)> {
    let from = from.canonicalize().with_context(|| format!("cannot open {}", from.display()))?;
    if let Some(folder) = from.parent().filter(|_| from.is_file()) {
        return Ok((folder.to_owned(), from.file_name().unwrap_or_default().to_string_lossy().into_owned()));
    }
    let mut pages = names_in(&from)?;
    pages.retain(|name| is_page(name));
    match (pages.iter().find(|name| name.eq_ignore_ascii_case("index.html")), &pages[..]) {
        (Some(page), _) | (None, [page]) => Ok((from, page.clone())),
        (None, []) => bail!("{} has no .html file; give the game's page as `--from`", from.display()),
        (None, _) => bail!("{} has several pages ({}); give one as `--from`", from.display(), pages.join(", ")),
    }
}

pub(super) fn is_page(name: &str) -> bool {
    [".html", ".htm"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

fn names_in(folder: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut names: Vec<_> = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    Ok(names)
}

fn loaded(shop: &Workshop, draft: &Draft) -> Result<Env> {
    let mut env = shop.open(draft)?;
    env.step(LOADING_TIME, &[])?;
    Ok(env)
}

/// Loads the game again and again, until it lacks nothing that can be found.
pub(super) fn gather(shop: &mut Workshop, draft: &mut Draft) -> Result<()> {
    shop.progress.say("loading the game");
    for _ in 0..MAX_ROUNDS {
        let env = loaded(shop, draft)?;
        let failed = failed_urls(&env);
        if let Some(wider) = widened(shop, draft, &failed)? {
            *draft = wider;
            let folder = draft.source.display();
            shop.note(format!("The page loads files from above its folder, so the game starts at {folder}"));
        } else if !(cdn::answer(shop, draft, &failed)? | engines::recognise(shop, draft, &env)) {
            break;
        }
    }
    Ok(())
}

/// The URL of each request that has failed in this episode, once.
fn failed_urls(env: &Env) -> Vec<String> {
    let mut urls: Vec<_> = env.log_entries().iter().filter_map(|entry| entry.failed_url().map(str::to_owned)).collect();
    urls.sort();
    urls.dedup();
    urls
}

/// The path of one of the game's own URLs.
pub(super) fn own_path(url: &str) -> Option<String> {
    let path = url.strip_prefix("http://localhost/")?.split(['?', '#']).next()?;
    Some(percent_decode_str(path).decode_utf8_lossy().into_owned())
}

/// The draft in the nearest folder above from which the page gets a file that it lacks. A browser drops each `..` that
/// would leave the served folder, so `../engine.js` was asked for as `engine.js`.
fn widened(shop: &Workshop, draft: &Draft, failed_urls: &[String]) -> Result<Option<Draft>> {
    let is_visible = |path: &String| !path.split('/').any(|name| name.is_empty() || name.starts_with('.'));
    let paths: Vec<_> = failed_urls.iter().filter_map(|url| own_path(url)).filter(is_visible).collect();
    // A page must not get at all of a user's files by naming one.
    let is_narrow =
        |folder: &&Path| folder.parent().is_some() && std::env::home_dir().is_none_or(|home| !home.starts_with(folder));
    let above = draft.source.ancestors().skip(1).take(MAX_LEVELS).filter(is_narrow);
    for folder in above.filter(|folder| paths.iter().any(|path| folder.join(path).is_file())) {
        let entry = draft.source.strip_prefix(folder)?.join(&draft.entry).to_string_lossy().into_owned();
        let wider = Draft { source: folder.to_owned(), entry, patches: Vec::new(), ..draft.clone() };
        if loaded(shop, &wider)?.served_paths().iter().any(|path| paths.contains(path)) {
            return Ok(Some(wider));
        }
    }
    Ok(None)
}

/// A line for each file that the episode did not get, and for each error.
pub(super) fn troubles(env: &Env) -> Vec<String> {
    let files = failed_urls(env).into_iter().map(|url| match own_path(&url) {
        Some(path) => format!("Missing: {path}"),
        None => format!("Refused: {url}; if the game needs it, answer it with a file under `[urls]`"),
    });
    let errors = env.log_entries().into_iter().filter(|entry| entry.kind == LogKind::Uncaught);
    let mut errors: Vec<_> =
        errors.map(|entry| format!("Error: {}", entry.text.lines().next().unwrap_or_default())).collect();
    errors.dedup();
    files.take(MAX_QUOTED).chain(errors.into_iter().take(MAX_QUOTED)).collect()
}

pub(super) fn why_not_loaded(shop: &Workshop, draft: &Draft) -> Result<String> {
    let troubles = troubles(&loaded(shop, draft)?);
    let verdict = match troubles.is_empty() {
        true => "shows nothing that answers any key, click, touch or gamepad",
        false => "did not load, or answers no input",
    };
    Ok(printable(&[vec![format!("{} {verdict}", draft.entry)], troubles].concat().join("\n")))
}

/// Names what the game's folders hold now, so that whatever is written there later is no part of the game.
pub(super) fn list_own(shop: &Workshop, draft: &mut Draft, games_dir: &Path) -> Result<()> {
    let env = loaded(shop, draft)?;
    let (texts, served) = (served_texts(&env), env.served_paths());
    let mentions = |part: &str| texts.iter().any(|(_, text)| text.contains(part));
    let games_dir = games_dir.canonicalize().ok();
    let page_folder = Path::new(&draft.entry).parent().unwrap_or(Path::new(""));
    for folder in page_folder.ancestors() {
        for name in names_in(&draft.source.join(folder))? {
            let path = folder.join(&name);
            let is_output =
                OUTPUT_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending) && !mentions(ending));
            let holds_games =
                games_dir.as_ref().is_some_and(|games_dir| games_dir.starts_with(draft.source.join(&path)));
            // Above the page's own folder lie other things too.
            let is_likely = !(name.starts_with('.') || is_output || holds_games)
                && (folder == page_folder || mentions(&format!("/{name}")));
            if !page_folder.starts_with(&path)
                && (is_likely || served.iter().any(|each| Path::new(each).starts_with(&path)))
            {
                draft.source_files.push(path.to_string_lossy().into_owned());
            }
        }
    }
    Ok(())
}
