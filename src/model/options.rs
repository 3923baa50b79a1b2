use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use hyper::http::uri::Authority;
use serde_json::{Map, Value};

use super::error::{Error, Result};
use super::limits::MAX_SIDE;

const MAX_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 3600);

/// Where the browser runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Locally if a browser is installed, and otherwise in Docker.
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
            _ => Err(Error::Invalid(format!("there is no backend {name:?}; use auto, local or docker"))),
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
    /// Whether to share one browser with this process's other environments. Each still has its own
    /// renderer and storage.
    pub share_browser: bool,
    /// Whether the machine's GPU draws WebGL, in a local browser. Pixels then depend on it and on its driver.
    pub gpu: bool,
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
            grayscale: false,
            compression: false,
            compression_quality: 90,
            options: Map::new(),
            timeout: Duration::from_secs(30),
            browser: None,
            share_browser: true,
            gpu: false,
            spare_page: true,
            tool_script: "",
            use_default_for_the_rest: (),
        }
    }
}

impl Options {
    /// Names the first option that is out of range. PendingPage an environment does this by itself.
    pub fn check(&self) -> Result<()> {
        let problem = match self.size {
            Some((width, height)) if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) => {
                format!("`size` is {width}×{height}, but each side must be from 1 to {MAX_SIDE}")
            }
            _ if self.compression_quality > 100 => {
                format!("`compression_quality` is {}, but must be from 0 to 100", self.compression_quality)
            }
            _ if self.timeout.is_zero() || self.timeout > MAX_TIMEOUT => {
                format!("`timeout` is {:?}, but must be above zero and at most a week", self.timeout)
            }
            _ => return self.check_backend(),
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
            _ if docker && local => "`custom_image` and the Docker backend do not go with `browser` or the local one; choose one side".into(),
            (None, None) => return Ok(()),
            (Some(_), None) | (None, Some(_)) => "`devtools_host` and `game_host` go together; set both or neither".into(),
            _ if docker || local || self.games_dir.is_some() => {
                "with `devtools_host`, browser and files are yours; unset `backend`, `browser`, `custom_image` and `games_dir`".into()
            }
            (Some(devtools), Some(game)) => match [devtools, game].into_iter().find(|text| !is_address(text)) {
                Some(text) => format!("{text:?} is not of the form host:port, such as localhost:9222"),
                None => return Ok(()),
            },
        };
        Err(Error::Invalid(problem))
    }

    pub(crate) fn jpeg_quality(&self) -> Option<u8> {
        self.compression.then_some(self.compression_quality)
    }
}
