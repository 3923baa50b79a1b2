//! The files that a game asks for and does not get.

use std::path::{Path, PathBuf};

use muniverse::Env;
use percent_encoding::percent_decode_str;

/// How far above its page's folder a game's files may lie.
const MAX_LEVELS: usize = 4;

/// The URL of each request that has failed in this episode, once.
pub(super) fn failed_urls(env: &Env) -> Vec<String> {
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

/// The nearest folder above `folder` that holds one of the missing files. A browser drops each `..` that would leave
/// the served folder, so `../engine.js` was asked for as `engine.js`.
pub(super) fn wider_folder(folder: &Path, failed_urls: &[String]) -> Option<PathBuf> {
    let is_visible = |path: &String| !path.split('/').any(|name| name.is_empty() || name.starts_with('.'));
    let paths: Vec<_> = failed_urls.iter().filter_map(|url| own_path(url)).filter(is_visible).collect();
    let mut above = folder.ancestors().skip(1).take(MAX_LEVELS);
    above.find(|above| paths.iter().any(|path| above.join(path).is_file())).map(Path::to_owned)
}
