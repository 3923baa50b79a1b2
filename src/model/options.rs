//! How to open an environment.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use hyper::http::uri::Authority;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::error::{Error, Result};
use super::limits::{MAX_OPTIONS_BYTES, MAX_OPTIONS_DEPTH, MAX_SIDE};
use super::messages::quoted;

const MAX_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 3600);

/// Where the browser runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Locally if an installed browser starts, and otherwise in Docker.
    #[default]
    Auto,
    /// As a process of this machine.
    Local,
    /// In a container without a network. Its image is built on first use.
    Docker,
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "local" => Ok(Self::Local),
            "docker" => Ok(Self::Docker),
            _ => Err(Error::Invalid(format!("there is no backend {}; use auto, local or docker", quoted(name)))),
        }
    }
}

/// Which fonts the browser sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fonts {
    /// Only those that come with μniverse, so that text has the same pixels on every machine.
    Pinned,
    /// The machine's, or the Docker image's, under its own settings and locale.
    System,
}

impl Fonts {
    /// What a recording or a snapshot had if it does not say.
    pub(crate) fn unless_stated() -> Self {
        Self::System
    }

    /// What may explain a divergence from an episode that had the `earlier` fonts.
    pub(crate) fn difference(self, earlier: Self) -> Option<String> {
        match (self, earlier) {
            (Self::Pinned, Self::Pinned) => None,
            (Self::System, Self::System) => {
                Some("the fonts are the system's, as before, and those or the locale may have changed".into())
            }
            (Self::Pinned, _) => Some("the fonts are the pinned ones, not the system's as before".into()),
            (Self::System, _) => Some("the fonts are the system's, not the pinned ones as before".into()),
        }
    }
}

impl FromStr for Fonts {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "pinned" => Ok(Self::Pinned),
            "system" => Ok(Self::System),
            _ => Err(Error::Invalid(format!("`fonts` is {}; use pinned or system", quoted(name)))),
        }
    }
}

/// How to open an environment. Set what you need and take the rest from the default:
///
/// ```
/// let options = muniverse::Options { size: Some((84, 84)), grayscale: true, ..Default::default() };
/// ```
#[derive(Clone, Debug)]
pub struct Options {
    /// Where the browser runs.
    pub backend: Backend,
    /// A Docker image to use in place of ours, pulled if absent. It implies the Docker backend.
    pub custom_image: Option<String>,
    /// The `host:port` of a Chrome that you run with `--remote-debugging-port`. It needs `game_host`.
    pub devtools_host: Option<String>,
    /// The `host:port`, as that Chrome sees it, of your web server. A game's page is
    /// `http://HOST:PORT/NAME`, with a variant using its base game's name.
    pub game_host: Option<String>,
    /// A folder of games, in our layout or the original's. Its names win over the built-in ones.
    pub games_dir: Option<PathBuf>,
    /// The width and height of observations, if not the game's. Scaling averages over area.
    pub size: Option<(u32, u32)>,
    /// Whether a canvas game is drawn at `size`, which is quicker than scaling its frames. Rewards and state stay the
    /// same, and pixels differ a little. A game that reads its own pixels is drawn as usual.
    pub draw_at_size: bool,
    /// Whether observations have one channel, of BT.601 luma.
    pub grayscale: bool,
    /// Whether frames leave the browser as JPEG. They are lossless otherwise.
    pub compression: bool,
    /// The JPEG quality, from 0 to 100.
    pub compression_quality: u8,
    /// Game options, which override those in the spec key by key.
    pub options: Map<String, Value>,
    /// The longest that any one wait for the browser lasts.
    pub timeout: Duration,
    /// The browser to launch, in place of the one that [`find_browser`](crate::find_browser) finds.
    pub browser: Option<PathBuf>,
    /// Whether to share one browser with this process's other environments. Each still has its own storage.
    pub share_browser: bool,
    /// Whether each episode has a new page in a renderer of its own, even if the game can share a renderer or restart.
    pub isolate: bool,
    /// Whether the machine's GPU draws WebGL, in a local browser. Pixels then depend on it and on its driver.
    pub gpu: bool,
    /// Which fonts the browser sees. With `None`, a replay or a restore has those that it was made with, and any
    /// other episode has the pinned ones. On macOS, and with `devtools_host`, there are only the system's.
    pub fonts: Option<Fonts>,
    /// Whether a local browser runs pages in Chrome's sandbox. `MUNIVERSE_SANDBOX=0` turns it off too. Without it,
    /// a page that breaks out of the browser can do all that you can. WebGL's drawing is outside it either way.
    pub sandbox: bool,
    /// Whether to keep the next episode's page ready, from the second reset on. That makes resets quick, and costs
    /// about 20 MB.
    pub spare_page: bool,
    /// For our own tools: runs before the game's adapter.
    #[doc(hidden)]
    pub tool_script: &'static str,
    #[doc(hidden)]
    pub use_default_for_the_rest: (),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            backend: Backend::Auto,
            custom_image: None,
            devtools_host: None,
            game_host: None,
            games_dir: None,
            size: None,
            draw_at_size: false,
            grayscale: false,
            compression: false,
            compression_quality: 90,
            options: Map::new(),
            timeout: Duration::from_secs(30),
            browser: None,
            share_browser: true,
            isolate: false,
            gpu: false,
            fonts: None,
            sandbox: true,
            spare_page: true,
            tool_script: "",
            use_default_for_the_rest: (),
        }
    }
}

impl Options {
    /// Names the first option that is out of range. Opening an environment does this by itself.
    pub fn check(&self) -> Result<()> {
        let problem = match self.size {
            Some((width, height)) if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) => {
                format!("`size` is {width}×{height}, but each side must be from 1 to {MAX_SIDE}")
            }
            None if self.draw_at_size => "`draw_at_size` needs a `size` to draw at".into(),
            _ if self.draw_at_size && self.compression => {
                "`draw_at_size` does not go with JPEG frames; choose one".into()
            }
            _ if self.compression_quality > 100 => {
                format!("`compression_quality` is {}, but must be from 0 to 100", self.compression_quality)
            }
            _ if self.timeout.is_zero() || self.timeout > MAX_TIMEOUT => {
                format!("`timeout` is {:?}, but must be above zero and at most a week", self.timeout)
            }
            _ => return check_game_options(&self.options).and_then(|()| self.check_backend()),
        };
        Err(Error::Invalid(problem))
    }

    fn check_backend(&self) -> Result<()> {
        let docker = self.backend == Backend::Docker || self.custom_image.is_some();
        let local = self.backend == Backend::Local || self.browser.is_some();
        let is_address = |text: &&String| {
            let plain = text.chars().all(|each| each.is_ascii_alphanumeric() || ".-_:[]".contains(each));
            plain
                && text.parse::<Authority>().is_ok_and(|address| address.port().is_some() && !address.host().is_empty())
        };
        let problem = match (&self.devtools_host, &self.game_host) {
            (devtools, _) if self.gpu && (docker || devtools.is_some()) => "`gpu` works only with the local backend".into(),
            (Some(_), _) if self.fonts == Some(Fonts::Pinned) => "a Chrome that you run has its own fonts; leave `fonts` out".into(),
            _ if docker && local => "`custom_image` and the Docker backend do not go with `browser` or the local one; choose one side".into(),
            (None, None) => return Ok(()),
            (Some(_), None) | (None, Some(_)) => "`devtools_host` and `game_host` go together; set both or neither".into(),
            _ if docker || local || self.games_dir.is_some() => {
                "with `devtools_host`, browser and files are yours; unset `backend`, `browser`, `custom_image` and `games_dir`".into()
            }
            (Some(devtools), Some(game)) => match [devtools, game].into_iter().find(|text| !is_address(text)) {
                Some(text) => format!("{} is not of the form host:port, such as localhost:9222", quoted(text)),
                None => return Ok(()),
            },
        };
        Err(Error::Invalid(problem))
    }

    pub(crate) fn jpeg_quality(&self) -> Option<u8> {
        self.compression.then_some(self.compression_quality)
    }
}

/// The options travel to the page in one DevTools message, and Chrome ends at one that is too long.
pub(crate) fn check_game_options(options: &Map<String, Value>) -> Result<()> {
    fn nests_deeper(value: &Value, depth: usize) -> bool {
        let inner = |value| nests_deeper(value, depth - 1);
        match value {
            Value::Array(values) => depth == 0 || values.iter().any(inner),
            Value::Object(values) => depth == 0 || values.values().any(inner),
            _ => false,
        }
    }
    if options.values().any(|value| nests_deeper(value, MAX_OPTIONS_DEPTH)) {
        return Err(Error::Invalid(format!("the game's options nest over the limit of {MAX_OPTIONS_DEPTH} levels")));
    }
    if !fits_as_json(options, MAX_OPTIONS_BYTES) {
        let limit = MAX_OPTIONS_BYTES >> 20;
        return Err(Error::Invalid(format!(
            "the game's options are over the limit of {limit} MiB of JSON; put large data in a file of the game's"
        )));
    }
    Ok(())
}

pub(crate) fn fits_as_json(value: &impl Serialize, bytes: usize) -> bool {
    serde_json::to_writer(&mut vec![0; bytes][..], value).is_ok()
}
