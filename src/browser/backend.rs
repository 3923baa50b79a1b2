//! Where a browser may run: on this machine, in a container, or wherever the user started it.

use std::path::PathBuf;
use std::time::Duration;

use muniverse_chrome::Launch;
use muniverse_chrome::waiting::is_interrupted;

use super::launch::{Launched, Location};
use crate::game::cache_dir;
use crate::model::{Backend, Error, Fonts, Options, Result, low_limits, quoted, warn_once};

const SANDBOX_ADVICE: &str = "If that speaks of Chrome's sandbox, this system denies it user namespaces, as Ubuntu 23.10 \
    and later do. Install Google Chrome or Docker; or, for games that you trust, go without the sandbox: `sandbox=False`, \
    `--no-sandbox` or MUNIVERSE_SANDBOX=0";

/// The browser that μniverse tries first: `MUNIVERSE_CHROME`, else a headless shell on `PATH`, else the
/// [fetched one](fetched_browser), else Chrome or Chromium.
pub fn find_browser() -> Result<PathBuf> {
    muniverse_chrome::find_browser(fetched_browser().ok()).map_err(|error| Error::BrowserNotFound(error.to_string()))
}

/// Where `muniverse doctor --fetch-browser` puts its headless shell.
pub fn fetched_browser() -> Result<PathBuf> {
    Ok(cache_dir()?.join("browser/chrome-headless-shell"))
}

/// The browser that a set of options asks for. Environments with the same request can share one.
#[derive(Clone, PartialEq)]
pub(super) struct Request {
    /// To be tried in turn.
    locations: Vec<Location>,
    /// Why no local browser is among them, if one was looked for.
    not_found: Option<String>,
    fonts: Option<Fonts>,
}

impl Request {
    /// `fonts` is `None` for the default of whichever location is taken.
    pub(super) fn new(options: &Options, fonts: Option<Fonts>) -> Result<Self> {
        let mut launch = Launch::default();
        launch.gpu = options.gpu;
        launch.no_sandbox = !(options.sandbox && sandbox_variable()?);
        let docker = Location::Docker { custom_image: options.custom_image.clone() };
        let local = |program| Location::Local { program, launch: launch.clone() };
        let mut not_found = None;
        let locations = match (&options.devtools_host, &options.browser) {
            (Some(host), _) => vec![Location::Attached { devtools_host: host.clone() }],
            (_, Some(program)) => vec![local(program.clone())],
            _ if options.backend == Backend::Docker || options.custom_image.is_some() => vec![docker],
            _ => {
                // Someone who has named a browser wants to hear that it does not work.
                let is_named = std::env::var_os("MUNIVERSE_CHROME").is_some_and(|name| !name.is_empty());
                let docker = (options.backend == Backend::Auto && !options.gpu && !is_named).then_some(docker);
                let programs = match muniverse_chrome::find_browsers(fetched_browser().ok()) {
                    Ok(programs) => programs,
                    Err(absent) if docker.is_none() => return Err(Error::BrowserNotFound(absent.to_string())),
                    Err(absent) => {
                        not_found = Some(absent.to_string());
                        Vec::new()
                    }
                };
                programs.into_iter().map(local).chain(docker).collect()
            }
        };
        if options.fonts == Some(Fonts::Pinned) && locations[0].fonts_for(None) != Fonts::Pinned {
            return Err(Error::Invalid("pinned fonts need Linux or the Docker backend; leave `fonts` out".into()));
        }
        // The default is the pinned ones wherever they can be had.
        Ok(Self { locations, not_found, fonts: fonts.filter(|fonts| *fonts != Fonts::Pinned) })
    }

    /// Takes the first location at which a browser starts.
    pub(super) fn launch(&self, timeout: Duration) -> Result<Launched> {
        let (mut failures, mut lacks_sandbox) = (Vec::new(), false);
        for location in &self.locations {
            match (location.launch(self.fonts, timeout), &self.not_found) {
                (Ok(launched), _) => {
                    // Another browser may be slower, and of another version.
                    failures
                        .iter()
                        .for_each(|failure| warn_once(format!("another browser is used, because {failure}")));
                    return Ok(launched);
                }
                (Err(error), _) if is_interrupted() => return Err(error),
                (Err(Error::Launch(problem)), _) => failures.push(problem),
                (Err(Error::Docker(problem)), Some(absent)) => {
                    return Err(Error::BrowserNotFound(format!("{absent}. Docker would do instead, but {problem}")));
                }
                (Err(error), _) if failures.is_empty() => return Err(error),
                (Err(error), _) => failures.push(format!("Docker would do instead, but {error}")),
            }
            lacks_sandbox |= matches!(location, Location::Local { launch, .. } if !launch.no_sandbox)
                && !rustix::process::geteuid().is_root();
        }
        failures.extend(lacks_sandbox.then(|| SANDBOX_ADVICE.into()));
        Err(Error::Launch(failures.join("\n") + &low_limits()))
    }
}

fn sandbox_variable() -> Result<bool> {
    match std::env::var("MUNIVERSE_SANDBOX").unwrap_or_default().trim().to_lowercase().as_str() {
        "" | "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        other => Err(Error::Invalid(format!("MUNIVERSE_SANDBOX is {}; use 0 or 1", quoted(other)))),
    }
}
