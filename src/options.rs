use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Map, Value};

use crate::limits::MAX_SIDE;
use crate::{Error, Result};

const MAX_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 3600);

/// How to open an environment. Set what you need and take the rest from the default:
///
/// ```
/// let options = muniverse::Options { size: Some((84, 84)), grayscale: true, ..Default::default() };
/// ```
#[derive(Clone, Debug)]
pub struct Options {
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
    /// The longest that any one call waits for the browser.
    pub timeout: Duration,
    /// The browser to launch, in place of the one that [`find_browser`](crate::find_browser) finds.
    pub browser: Option<PathBuf>,
    /// Whether to share one browser with this process's other environments. Each still has its own
    /// renderer and storage.
    pub share_browser: bool,
    #[doc(hidden)]
    pub use_default_for_the_rest: (),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            games_dir: None,
            size: None,
            grayscale: false,
            compression: false,
            compression_quality: 90,
            options: Map::new(),
            timeout: Duration::from_secs(30),
            browser: None,
            share_browser: true,
            use_default_for_the_rest: (),
        }
    }
}

impl Options {
    pub(crate) fn check(&self) -> Result<()> {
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
            _ => return Ok(()),
        };
        Err(Error::Invalid(problem))
    }

    pub(crate) fn jpeg_quality(&self) -> Option<u8> {
        self.compression.then_some(self.compression_quality)
    }
}
