//! All that decides an episode, apart from its steps.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::options::Fonts;
use super::step::is_default;
use super::{EnvSpec, Input, Key};

/// Which game, exactly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameId {
    /// The spec's name.
    pub name: String,
    /// Its base game's name, if it is a variant.
    pub variant_of: Option<String>,
    /// A SHA-256, in hex, of the game's files, packages, patches and style.
    pub content: String,
    /// What the adapter's `init` received.
    pub options: Map<String, Value>,
    /// The rest of the spec that bears on play.
    pub settings: Settings,
}

/// The fields of a spec that bear on play and that a caller may have changed. Each is as in [`EnvSpec`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Settings {
    pub width: u32,
    pub height: u32,
    pub all_canvas: bool,
    pub input: Input,
    pub key_whitelist: Vec<Key>,
    pub frame_rate: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub touch: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gamepad: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub seeded_clock: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub precompressed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub isolated: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub urls: BTreeMap<String, String>,
}

/// What it takes to play an episode again and get the same frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// The game.
    pub game: GameId,
    /// The episode's seed.
    #[serde(with = "super::format::decimal")]
    pub seed: u64,
    /// The width and height of observations.
    pub size: (u32, u32),
    /// Whether the game was to be drawn at that size.
    #[serde(default, skip_serializing_if = "is_default")]
    pub draw_at_size: bool,
    /// Whether they have one channel.
    pub grayscale: bool,
    /// Their JPEG quality, unless they are lossless.
    pub jpeg_quality: Option<u8>,
    /// Where the arrow of each [`CursorEnv`](crate::CursorEnv) starts, innermost first.
    pub cursors: Vec<(f64, f64)>,
    /// The browser's name and version, and the GPU if one drew.
    pub browser: String,
    /// The fonts that the browser saw.
    #[serde(default = "Fonts::unless_stated")]
    pub fonts: Fonts,
    /// The id of its Docker image, if it ran in one.
    pub image: Option<String>,
}

impl Settings {
    pub(crate) fn of(spec: &EnvSpec) -> Self {
        let EnvSpec {
            width,
            height,
            all_canvas,
            input,
            frame_rate,
            touch,
            gamepad,
            seeded_clock,
            precompressed,
            isolated,
            ..
        } = *spec;
        let (key_whitelist, urls) = (spec.key_whitelist.clone(), spec.urls.clone());
        Self {
            width,
            height,
            all_canvas,
            input,
            key_whitelist,
            frame_rate,
            touch,
            gamepad,
            seeded_clock,
            precompressed,
            isolated,
            urls,
        }
    }

    pub(crate) fn apply(&self, spec: &mut EnvSpec) {
        (spec.width, spec.height, spec.all_canvas) = (self.width, self.height, self.all_canvas);
        (spec.input, spec.frame_rate) = (self.input, self.frame_rate);
        (spec.touch, spec.gamepad, spec.seeded_clock) = (self.touch, self.gamepad, self.seeded_clock);
        (spec.precompressed, spec.isolated, spec.urls) = (self.precompressed, self.isolated, self.urls.clone());
        spec.set_keys(self.key_whitelist.clone());
    }
}

impl GameId {
    /// How this game differs from an `earlier` one.
    pub(crate) fn differences(&self, earlier: &Self) -> Vec<String> {
        if self.name != earlier.name {
            return vec![format!("the game is {}, but was {}", self.name, earlier.name)];
        }
        let parts = |game: &Self| {
            [
                ("content hash is", json!(game.content)),
                ("options are", json!(game.options)),
                ("settings are", json!(game.settings)),
            ]
        };
        let differing = parts(self).into_iter().zip(parts(earlier)).filter(|(now, then)| now != then);
        differing.map(|((part, now), (_, then))| format!("the game's {part} {now}, not {then} as before")).collect()
    }
}
