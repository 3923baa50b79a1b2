use std::path::PathBuf;

use chromiumoxide::detection::{DetectionOptions, default_executable};

use crate::Error;

const HEADLESS_SHELLS: [&str; 3] = ["chromium-headless-shell", "chrome-headless-shell", "headless_shell"];

/// The browser to launch: `MUNIVERSE_CHROME`, else a headless shell on `PATH`, else `fetched` if it exists,
/// else Chrome or Chromium.
pub fn find_browser(fetched: Option<PathBuf>) -> Result<PathBuf, Error> {
    if let Some(chosen) = std::env::var_os("MUNIVERSE_CHROME").filter(|value| !value.is_empty()) {
        return which::which(&chosen).map_err(|_| {
            Error::NotFound(format!(
                "MUNIVERSE_CHROME is {chosen:?}, which is not a program; point it at a headless shell or Chrome, or unset it"
            ))
        });
    }
    let shell = HEADLESS_SHELLS.iter().find_map(|name| which::which(name).ok());
    let shell = shell.or(fetched.filter(|program| program.is_file()));
    shell.or_else(|| default_executable(DetectionOptions { msedge: false, unstable: false }).ok()).ok_or_else(|| {
        Error::NotFound(
            "no browser found; install one (Debian: `apt-get install chromium-headless-shell`; elsewhere: \
             `muniverse doctor --fetch-browser`) or set MUNIVERSE_CHROME to its path"
                .into(),
        )
    })
}
