//! Finding the browsers that are installed.

use std::collections::HashSet;
use std::path::PathBuf;

use chromiumoxide::detection::{DetectionOptions, default_executable};

use crate::Error;

const HEADLESS_SHELLS: [&str; 3] = ["chromium-headless-shell", "chrome-headless-shell", "headless_shell"];
const FULL_BROWSERS: [&str; 4] = ["google-chrome-stable", "google-chrome", "chromium", "chromium-browser"];

/// The browser to launch: `MUNIVERSE_CHROME`, else a headless shell on `PATH`, else `fetched` if it exists,
/// else Chrome or Chromium.
pub fn find_browser(fetched: Option<PathBuf>) -> Result<PathBuf, Error> {
    find_browsers(fetched).map(|mut found| found.remove(0))
}

/// Every browser that [`find_browser`] could take, the best first. With `MUNIVERSE_CHROME`, only that one.
pub fn find_browsers(fetched: Option<PathBuf>) -> Result<Vec<PathBuf>, Error> {
    if let Some(chosen) = std::env::var_os("MUNIVERSE_CHROME").filter(|value| !value.is_empty()) {
        return which::which(&chosen).map(|program| vec![program]).map_err(|_| {
            Error::NotFound(format!(
                "MUNIVERSE_CHROME is {chosen:?}, which is not a program; point it at a headless shell or Chrome, or unset it"
            ))
        });
    }
    let on_path = |name| which::which_all(name).into_iter().flatten();
    let shells = HEADLESS_SHELLS.into_iter().flat_map(on_path).chain(fetched.filter(|program| program.is_file()));
    let usual = default_executable(DetectionOptions { msedge: false, unstable: false }).ok();
    let mut found: Vec<_> = shells.chain(usual).chain(FULL_BROWSERS.into_iter().flat_map(on_path)).collect();
    let mut seen = HashSet::new();
    found.retain(|program| seen.insert(program.canonicalize().ok()));
    if found.is_empty() {
        return Err(Error::NotFound(
            "no browser found; install one (Debian: `apt-get install chromium-headless-shell`; elsewhere: \
             `muniverse doctor --fetch-browser`) or set MUNIVERSE_CHROME to its path"
                .into(),
        ));
    }
    Ok(found)
}
