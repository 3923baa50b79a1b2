//! The description of one environment.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::c_build::Build;
use crate::error::BadKey;
use crate::genre::GENRES;
use crate::joystick::Joystick;
use crate::key::Key;
use crate::outside_url::OutsideUrl;
use crate::package::{Package, Patch};
use crate::serde_by_name::serde_by_name;

/// The largest width or height, in pixels, of a viewport or an observation.
pub const MAX_SIDE: u32 = 4096;
const MAX_RATE: u32 = 1000;
/// The name of the folder that holds proofs.
pub(crate) const PROOFS: &str = "proofs";

/// How a game uses the mouse. Agents read this; mouse events are delivered whatever it says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum MouseType {
    /// The game ignores the mouse.
    #[default]
    None,
    /// Pressing matters, but not where.
    Tap,
    /// Position matters.
    General,
}

serde_by_name!(MouseType, "none, tap or general");

/// Where a game's input events are made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Input {
    /// A script in the page makes them. This is fastest, but there is no focus, typing or `:hover`.
    #[default]
    Page,
    /// The browser makes them, exactly as for a person.
    Browser,
}

serde_by_name!(Input, "page or browser");

/// The form in which a game was described.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Layout {
    /// A `game.toml`, or an entry of a `family.toml`'s `[[games]]`.
    Manifest,
    /// The Go μniverse's `spec.json` or `info.json`.
    Original,
}

/// Where a game's own files are. If several folders hold a path, the first wins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Files {
    /// Folders compiled into the `muniverse` crate.
    BuiltIn(Vec<String>),
    /// Folders on disk.
    Folders(Vec<PathBuf>),
    /// The whole `games_dir` that the environment is opened with.
    GamesDir,
}

/// Everything that defines an environment. `docs/games.md` describes the manifest behind it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EnvSpec {
    /// For example `ProbeCanvas-v0`.
    pub name: String,
    /// The base game's name, if this is a variant.
    pub variant_of: Option<String>,
    /// The family that the game shares an adapter or a package with.
    pub family: Option<String>,
    /// What the player does.
    pub description: String,
    /// What each key and the mouse do, in words.
    pub controls: String,
    /// What earns a reward, in words.
    pub reward: String,
    /// What ends an episode, in words.
    pub ending: String,
    /// What else a user should know, such as how it differs from its source.
    pub notes: String,
    /// Who wrote the game.
    pub author: String,
    /// The game's licence, as an SPDX expression.
    pub license: String,
    /// The game's home page, if known. Nothing is loaded from it.
    pub base_url: String,
    /// The viewport's width in pixels.
    pub width: u32,
    /// The viewport's height in pixels.
    pub height: u32,
    /// Whether only canvases are visible, so that frames can be read straight from them.
    pub all_canvas: bool,
    /// Where input events are made.
    pub input: Input,
    /// The keys that reach the game. Others are dropped.
    pub key_whitelist: Vec<Key>,
    /// The combinations of held keys that an agent chooses among.
    pub actions: Vec<Vec<Key>>,
    /// Whether a press counts and holding does not, so that an agent presses anew at every step.
    pub tap_keys: bool,
    /// How the game uses the mouse.
    pub mouse_type: MouseType,
    /// Whether the game cannot be played by keys alone.
    pub mouse_required: bool,
    /// Whether the game locks the pointer and reads how far the mouse moves. Its `mouse_type` is then `Tap`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub relative_mouse: bool,
    /// Whether the page has a touch screen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub touch: bool,
    /// Whether the page has a gamepad.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gamepad: bool,
    /// Whether the date at the start follows the seed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seeded_clock: bool,
    /// Whether `.gz` and `.br` files declare their encoding, so that the browser unpacks them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub precompressed: bool,
    /// Whether the page is cross-origin isolated, which `SharedArrayBuffer` needs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub isolated: bool,
    /// Whether the slots of a `VecEnv` may share renderers. `muniverse check` proves that the game cannot tell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub share_renderer: bool,
    /// Whether `shortcuts.js` runs after the adapter, to add `restart`, `save` and `load`. It is not hashed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shortcuts: bool,
    /// Outside URLs, and the game's own files that answer them. If a URL ends in `/`, a folder answers it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub urls: BTreeMap<String, String>,
    /// Parts of log lines, for errors of the game's own that `muniverse check` lets pass.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tolerate: Vec<String>,
    /// Animation frames in a second of game time.
    pub frame_rate: u32,
    /// Steps in a second of game time, for callers that give no duration.
    pub step_rate: u32,
    /// The step limit for `muniverse run`, `VecEnv` and Gymnasium. A bare `Env` has none.
    pub max_steps: Option<u64>,
    /// Whether the game has no win or loss, so that only a limit ends an episode.
    pub endless: bool,
    /// What the adapter's `init` receives.
    pub options: Map<String, Value>,
    /// The third-party package that holds the game, served where the game's own files lack a path.
    pub source: Option<Package>,
    /// A folder that holds the game, served where the game's own files lack a path.
    pub source_folder: Option<PathBuf>,
    /// The files and folders in `source_folder` that belong to the game, if not all do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_files: Option<Vec<String>>,
    /// Further packages, each served under `/packages/NAME/`.
    pub libraries: Vec<Package>,
    /// Changes to served files, applied in order.
    pub patches: Vec<Patch>,
    /// CSS added to the page, to fit the play area to the viewport.
    pub style: String,
    /// The path of the page to open.
    pub entry: String,
    /// The form in which the game was described.
    pub layout: Layout,
    /// Where the game's own files are.
    pub files: Files,
    /// The folder of the family whose `[[games]]` lists this game; for a built-in game, its path below `games/`.
    /// Such a game has no folder of its own, so `files` holds only what the family shares.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listed_in: Option<PathBuf>,
    /// C files that are compiled on first use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub build: Option<Build>,
    /// Its kind, such as `shooter`. [`GENRES`] has the catalogue's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub genre: String,
    /// Other words that a search finds it by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    /// Its place among the games that lists show first. 1 is the best.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rank: Option<u32>,
    /// Whether it has too few levels to train on, since an agent could learn them by heart.
    #[serde(default, skip_serializing_if = "is_default")]
    pub evaluation_only: bool,
    /// What cannot be seen at 84×84 in grey, in words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lost_in_grey: String,
    /// The keys of a joystick, if they are not [the usual ones](Joystick::for_keys).
    #[serde(default, skip_serializing_if = "is_default")]
    pub joystick: Option<Joystick>,
    /// The parts of `state()` that a player may not know, each as keys joined by dots.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden_state: Vec<String>,
}

impl EnvSpec {
    /// A game in the original's layout, at `NAME/index.html` in the `games_dir` it is opened with.
    pub fn new(name: &str, width: u32, height: u32) -> Self {
        Self {
            name: name.to_owned(),
            variant_of: None,
            family: None,
            description: String::new(),
            controls: String::new(),
            reward: String::new(),
            ending: String::new(),
            notes: String::new(),
            author: String::new(),
            license: String::new(),
            base_url: String::new(),
            width,
            height,
            all_canvas: false,
            input: Input::Browser,
            key_whitelist: Vec::new(),
            actions: vec![Vec::new()],
            tap_keys: false,
            mouse_type: MouseType::None,
            mouse_required: false,
            relative_mouse: false,
            touch: false,
            gamepad: false,
            seeded_clock: false,
            precompressed: false,
            isolated: false,
            share_renderer: false,
            shortcuts: false,
            urls: BTreeMap::new(),
            tolerate: Vec::new(),
            frame_rate: 30,
            step_rate: 15,
            max_steps: None,
            endless: false,
            options: Map::new(),
            source: None,
            source_folder: None,
            source_files: None,
            libraries: Vec::new(),
            patches: Vec::new(),
            style: String::new(),
            entry: format!("{name}/index.html"),
            layout: Layout::Original,
            files: Files::GamesDir,
            listed_in: None,
            build: None,
            genre: String::new(),
            aliases: Vec::new(),
            rank: None,
            evaluation_only: false,
            lost_in_grey: String::new(),
            joystick: None,
            hidden_state: Vec::new(),
        }
    }

    /// The length of a step, for callers that give none.
    pub fn step_duration(&self) -> Duration {
        Duration::from_secs(1) / self.step_rate
    }

    /// Sets the whitelist. If it differs from the current one, the actions become holding no key, then each key alone.
    pub fn set_keys(&mut self, keys: Vec<Key>) {
        if keys != self.key_whitelist {
            self.actions = single_key_actions(&keys);
            (self.key_whitelist, self.joystick) = (keys, None);
        }
    }

    /// Whether its genre is one in which timing is part of the skill.
    pub fn is_action(&self) -> bool {
        GENRES.iter().any(|genre| genre.name == self.genre && genre.is_action)
    }

    /// Its name without the version, such as `-v1`.
    pub fn unversioned_name(&self) -> &str {
        without_version(&self.name)
    }

    /// Whether it is another level, difficulty or size of a game, and not that game or a later version of it.
    pub fn is_variant(&self) -> bool {
        self.variant_of.as_deref().is_some_and(|base| without_version(base) != self.unversioned_name())
    }

    /// Whether each word is in its name, family, genre, aliases or description. Case and punctuation do not count.
    pub fn matches(&self, search: &str) -> bool {
        let plain = |text: &str| text.to_lowercase().replace(|each: char| !each.is_alphanumeric() && each != ' ', "");
        let texts = [&self.name, &self.genre, &self.description].into_iter().chain(&self.family).chain(&self.aliases);
        let text = texts.map(|text| plain(text)).collect::<Vec<_>>().join(" ");
        search.split_whitespace().all(|word| text.contains(&plain(word)))
    }

    /// The game's package, then its libraries.
    pub fn packages(&self) -> impl Iterator<Item = &Package> {
        self.source.iter().chain(&self.libraries)
    }

    /// Names the first value that is out of range, by its manifest key.
    pub fn check(&self) -> Result<(), BadKey> {
        let in_name = |each: char| each.is_alphanumeric() || "-_.".contains(each);
        if !self.name.starts_with(char::is_alphanumeric) || !self.name.chars().all(in_name) {
            let problem = format!("{:?} must be letters, digits, `-`, `_` and `.`, as in MyGame-v0", self.name);
            return Err(BadKey::new("name", problem));
        }
        for (key, value, most) in [
            ("width", self.width, MAX_SIDE),
            ("height", self.height, MAX_SIDE),
            ("frame_rate", self.frame_rate, MAX_RATE),
            ("step_rate", self.step_rate, MAX_RATE),
        ] {
            if !(1..=most).contains(&value) {
                return Err(BadKey::new(key, format!("{value} is not from 1 to {most}")));
            }
        }
        if self.max_steps == Some(0) {
            return Err(BadKey::new("max_steps", "must be at least 1; leave it out for no limit"));
        }
        if self.mouse_required && self.mouse_type == MouseType::None {
            return Err(BadKey::new("mouse_required", "is true, but the game takes no mouse input"));
        }
        if self.actions.is_empty() {
            return Err(BadKey::new("actions", "needs at least one entry; [[]] means holding no key"));
        }
        if let Some(key) = self.actions.iter().flatten().find(|key| !self.key_whitelist.contains(key)) {
            return Err(BadKey::new("actions", format!("{key} is not among the game's `keys`")));
        }
        if let Some(key) = self.joystick.iter().flat_map(Joystick::keys).find(|key| !self.key_whitelist.contains(key)) {
            return Err(BadKey::new("joystick", format!("{key} is not among the game's `keys`")));
        }
        if let Some(index) = self.tolerate.iter().position(|text| text.trim().is_empty()) {
            return Err(BadKey::new(format!("tolerate[{index}]"), "is empty, and would let every error pass"));
        }
        self.check_files()
    }

    /// Where the episode that `muniverse check` plays is kept: in the game's own folder, or else in its family's.
    pub fn proof_path(&self) -> String {
        format!("{PROOFS}/{}.snapshot", self.name)
    }

    /// The proof's whole path on disk; for a built-in game, its path below `games/`.
    pub fn proof_file(&self) -> Option<PathBuf> {
        let folder: &Path = match (&self.listed_in, &self.files) {
            (_, Files::GamesDir) => return None,
            (Some(family), _) => family,
            (None, Files::BuiltIn(names)) => names.first()?.as_ref(),
            (None, Files::Folders(folders)) => folders.first()?,
        };
        Some(folder.join(self.proof_path()))
    }

    /// The entry's path, without any query or fragment.
    pub fn entry_file(&self) -> &str {
        self.entry.split(['?', '#']).next().unwrap_or_default()
    }

    fn check_files(&self) -> Result<(), BadKey> {
        let outside = |key: String, path: &str| {
            BadKey::new(key, format!("{path:?} must be a path inside the game, such as js/main.js"))
        };
        if !is_inner_path(self.entry_file()) {
            return Err(outside("entry".into(), &self.entry));
        }
        for (index, patch) in self.patches.iter().enumerate() {
            if !is_inner_path(&patch.file) {
                return Err(outside(format!("patches[{index}].file"), &patch.file));
            }
            if patch.find.is_empty() {
                return Err(BadKey::new(format!("patches[{index}].find"), "is empty"));
            }
            if patch.shortcut && !self.shortcuts {
                return Err(BadKey::new(format!("patches[{index}].shortcut"), "needs `shortcuts = true`"));
            }
        }
        for (url, path) in &self.urls {
            let key = || format!("urls.{url:?}");
            let parsed = OutsideUrl::parse(url).map_err(|problem| BadKey::new(key(), problem))?;
            if !is_inner_path(path.strip_suffix('/').filter(|_| parsed.is_folder()).unwrap_or(path)) {
                return Err(outside(key(), path));
            }
        }
        if let Some(build) = &self.build {
            build.check().map_err(|bad| bad.under("build"))?;
        }
        if let Some(source) = &self.source {
            source.check().map_err(|bad| bad.under("source"))?;
        }
        for (index, library) in self.libraries.iter().enumerate() {
            library.check().map_err(|bad| bad.under(&format!("libraries[{index}]")))?;
        }
        Ok(())
    }
}

/// Whether `path` is plain names joined by `/`, so that it stays inside any folder it is joined to.
pub fn is_inner_path(path: &str) -> bool {
    path.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.contains(['\\', '\0']))
}

fn without_version(name: &str) -> &str {
    name.rsplit_once("-v").filter(|(_, version)| version.parse::<u32>().is_ok()).map_or(name, |(name, _)| name)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The default actions: holding no key, then each key alone.
pub(crate) fn single_key_actions(keys: &[Key]) -> Vec<Vec<Key>> {
    std::iter::once(Vec::new()).chain(keys.iter().map(|&key| vec![key])).collect()
}

/// Overrides a `field` of a spec if a manifest gives a `value` for it.
pub(crate) fn set<T: Clone>(field: &mut T, value: &Option<T>) {
    if let Some(value) = value {
        field.clone_from(value);
    }
}
