//! The keys of `game.toml` and `family.toml`, and what each sets in a spec.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::disk::read_text;
use super::source::Source;
use crate::c_build::Build;
use crate::error::{BadKey, ManifestError};
use crate::joystick::Joystick;
use crate::key::Key;
use crate::package::{Package, Patch};
use crate::serde_by_name::serde_by_name;
use crate::spec::{EnvSpec, Input, MouseType, set, single_key_actions};

pub(super) const GAME_FILE: &str = "game.toml";
pub(super) const FAMILY_FILE: &str = "family.toml";
/// The format since which a family's folder holds or lists its games.
pub(super) const FAMILY_FORMAT: i64 = 2;
const LATEST_FORMAT: i64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
enum Mouse {
    None,
    Tap,
    General,
    Relative,
}

serde_by_name!(Mouse, "none, tap, general or relative");

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
enum Clock {
    Fixed,
    Seeded,
}

serde_by_name!(Clock, "fixed or seeded");

/// `docs/reference/manifest.md` is written from the comments on these fields.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Manifest {
    /// The manifest's version: 1, the default, or 2. Only a family's `family.toml` needs 2.
    pub(super) format: Option<i64>,
    /// Required. Letters, digits, `-`, `_` and `.`, as in `MyGame-v0`.
    pub(super) name: Option<String>,
    /// The game's family. Only the older layout of families needs it.
    pub(super) family: Option<String>,
    /// A sentence on what the player does.
    description: Option<String>,
    /// What each key and the mouse do. A language model is told this, and the next two.
    controls: Option<String>,
    /// What earns a reward.
    reward: Option<String>,
    /// What ends an episode.
    ending: Option<String>,
    /// What else a user should know, such as how the game differs from its source.
    notes: Option<String>,
    /// Its kind, such as `shooter`, for `list --genre` and the gallery.
    genre: Option<String>,
    /// Other words that a search finds it by.
    aliases: Vec<String>,
    /// Its place among the games that the gallery shows first, from 1.
    rank: Option<u32>,
    /// True if every seed gives the same level, which an agent could learn by heart.
    evaluation_only: Option<bool>,
    /// What cannot be seen at 84×84 in grey.
    lost_in_grey: Option<String>,
    /// Parts of `state()` that a player may not know, such as `["units.red"]`. `view()` leaves them out.
    hidden_state: Option<Vec<String>>,
    /// Who wrote the game.
    author: Option<String>,
    /// Its licence. A game from a package must state one.
    license: Option<String>,
    /// Its home page. Nothing is loaded from it.
    url: Option<String>,
    /// Required. The viewport's width in pixels. A smaller viewport is faster.
    pub(super) width: Option<u32>,
    /// Required. Its height.
    pub(super) height: Option<u32>,
    /// True if only canvases are visible. Frames are then read from them, which is several times faster.
    all_canvas: Option<bool>,
    /// `page`, the default, makes events in the page, which is fastest. `browser` adds focus, typing and `:hover`.
    input: Option<Input>,
    /// The keys that reach the game, named as in `KeyboardEvent.code`.
    keys: Option<Vec<Key>>,
    /// The combinations of held keys that agents choose among. By default: no key, then each key alone.
    actions: Option<Vec<Vec<Key>>>,
    /// The lists of keys that `up`, `down`, `left`, `right` and `fire` hold in joystick actions. By default they are
    /// the arrows, and the first other key.
    joystick: Option<Joystick>,
    /// True if a press counts and holding does not. An agent that repeats an action then presses its keys again.
    tap_keys: Option<bool>,
    /// How agents use the mouse: `none`, the default; `tap` if only the moment matters; `general` if the place does;
    /// `relative` if the game locks the pointer.
    mouse: Option<Mouse>,
    /// True if the game cannot be played by keys alone.
    mouse_required: Option<bool>,
    /// True gives the page a touch screen for 10 fingers.
    touch: Option<bool>,
    /// True gives the page one gamepad, with the standard mapping.
    gamepad: Option<bool>,
    /// `fixed`, the default, or `seeded` to make the date follow the seed. That is for a game that takes its random
    /// numbers from the date.
    clock: Option<Clock>,
    /// True makes `.gz` and `.br` files declare their encoding, so that the browser unpacks them.
    precompressed: Option<bool>,
    /// True makes the page cross-origin isolated, which `SharedArrayBuffer` needs.
    isolated: Option<bool>,
    /// True lets the slots of a vector environment share a browser process.
    share_renderer: Option<bool>,
    /// True runs `shortcuts.js` after the adapter, and leaves it out of the content hash.
    shortcuts: Option<bool>,
    /// A table of outside URLs, each with the game's own file that answers it.
    urls: BTreeMap<String, String>,
    /// Parts of the text of errors and missing files that `check` lets pass.
    tolerate: Vec<String>,
    /// Animation frames in a second. The default is 60.
    frame_rate: Option<u32>,
    /// Steps in a second, unless the caller gives a duration. The default is 15.
    step_rate: Option<u32>,
    /// The step limit for `run`, `VecEnv` and Gymnasium. By default there is none.
    max_steps: Option<u64>,
    /// True if the game has no win or loss, so that only a limit ends an episode.
    endless: Option<bool>,
    /// The page to open. The default is `index.html`.
    entry: Option<String>,
    /// CSS that is added to the page, to fit the play area to the viewport.
    style: String,
    /// A table that the adapter's `init` receives.
    options: Map<String, Value>,
    /// Where the game's files come from, if not from its own folder: a package, a git commit or another folder.
    source: Option<Source>,
    /// Further packages, each served under `/packages/NAME/`.
    libraries: Vec<Package>,
    /// Changes to served files. Each has `file`, `find` and `replace`, and fails unless the text is found.
    /// With `shortcut = true`, one that only serves `shortcuts.js` is left out of the content hash.
    patches: Vec<Patch>,
    /// C files that are compiled to WebAssembly on first use.
    build: Option<Build>,
    /// Other levels or sizes of the game. Each has a `name`, and overrides any other keys.
    pub(super) variants: Vec<Manifest>,
    // Each is parsed by itself, so that an error can name the game.
    /// Only in a `family.toml`: games that have no folder of their own.
    pub(super) games: Option<Vec<toml::Table>>,
}

pub(super) fn read_table(file: &Path) -> Result<toml::Table, ManifestError> {
    // Patches must not depend on the line ends that the manifest was saved with.
    let text = read_text(file)?.replace("\r\n", "\n");
    text.parse().map_err(|error| ManifestError::in_file(file, error))
}

pub(super) fn format_of(table: &toml::Table) -> i64 {
    table.get("format").and_then(toml::Value::as_integer).unwrap_or(1)
}

impl Manifest {
    pub(super) fn read(file: &Path) -> Result<Self, ManifestError> {
        Self::from_table(read_table(file)?, file.parent().unwrap_or(file)).map_err(|bad| bad.in_file(file))
    }

    /// `folder` holds the manifest's file. A source folder's path starts there.
    pub(super) fn from_table(table: toml::Table, folder: &Path) -> Result<Self, BadKey> {
        // The format is checked first, or the error would blame a later format's new keys.
        let format = format_of(&table);
        if !(1..=LATEST_FORMAT).contains(&format) {
            let problem = format!("this release reads formats 1 to {LATEST_FORMAT}, not {format}; upgrade μniverse");
            return Err(BadKey::new("format", problem));
        }
        let mut manifest: Self =
            serde_path_to_error::deserialize(table).map_err(|error: serde_path_to_error::Error<toml::de::Error>| {
                BadKey::new(error.path().to_string(), error.inner().message())
            })?;
        for source in manifest.variants.iter_mut().map(|variant| &mut variant.source).chain([&mut manifest.source]) {
            if let Some(Source::Folder(path, _)) = source {
                *path = folder.join(&path);
            }
        }
        Ok(manifest)
    }

    /// Fails if any of `keys` is set, saying where that key belongs.
    pub(super) fn refuse(&self, keys: &[&str]) -> Result<(), BadKey> {
        let in_a_game = "belongs at the top of a game.toml, or in an entry of [[games]]";
        let present = [
            ("format", self.format.is_some(), "belongs at the top of the file"),
            ("name", self.name.is_some(), in_a_game),
            ("family", self.family.is_some(), "belongs at the top of a game.toml"),
            (
                "variants",
                !self.variants.is_empty(),
                "belongs at the top of a game.toml, or is written [[games.variants]]",
            ),
            ("games", self.games.is_some(), "belongs at the top of a family.toml in format 2"),
        ];
        match present.into_iter().find(|(key, is_set, _)| *is_set && keys.contains(key)) {
            Some((key, _, problem)) => Err(BadKey::new(key, problem)),
            None => Ok(()),
        }
    }

    pub(super) fn apply(&self, spec: &mut EnvSpec) {
        set(&mut spec.name, &self.name);
        set(&mut spec.family, &self.family.clone().map(Some));
        set(&mut spec.description, &self.description);
        set(&mut spec.controls, &self.controls);
        set(&mut spec.reward, &self.reward);
        set(&mut spec.ending, &self.ending);
        set(&mut spec.notes, &self.notes);
        set(&mut spec.genre, &self.genre.as_ref().map(|genre| genre.trim().to_lowercase()));
        set(&mut spec.rank, &self.rank.map(Some));
        set(&mut spec.evaluation_only, &self.evaluation_only);
        set(&mut spec.lost_in_grey, &self.lost_in_grey);
        set(&mut spec.hidden_state, &self.hidden_state);
        set(&mut spec.author, &self.author);
        set(&mut spec.license, &self.license);
        set(&mut spec.base_url, &self.url);
        set(&mut spec.width, &self.width);
        set(&mut spec.height, &self.height);
        set(&mut spec.all_canvas, &self.all_canvas);
        set(&mut spec.input, &self.input);
        set(&mut spec.key_whitelist, &self.keys);
        set(&mut spec.actions, &self.keys.as_deref().map(single_key_actions));
        set(&mut spec.actions, &self.actions);
        set(&mut spec.joystick, &self.keys.as_ref().map(|_| None));
        set(&mut spec.joystick, &self.joystick.clone().map(Some));
        set(&mut spec.tap_keys, &self.tap_keys);
        if let Some(mouse) = self.mouse {
            spec.mouse_type = match mouse {
                Mouse::None => MouseType::None,
                Mouse::Tap | Mouse::Relative => MouseType::Tap,
                Mouse::General => MouseType::General,
            };
            spec.relative_mouse = mouse == Mouse::Relative;
            // A game locks the pointer at a click, so agents need the button.
            spec.mouse_required |= spec.relative_mouse;
        }
        set(&mut spec.mouse_required, &self.mouse_required);
        set(&mut spec.touch, &self.touch);
        set(&mut spec.gamepad, &self.gamepad);
        set(&mut spec.seeded_clock, &self.clock.map(|clock| clock == Clock::Seeded));
        set(&mut spec.precompressed, &self.precompressed);
        set(&mut spec.isolated, &self.isolated);
        set(&mut spec.share_renderer, &self.share_renderer);
        set(&mut spec.shortcuts, &self.shortcuts);
        set(&mut spec.frame_rate, &self.frame_rate);
        set(&mut spec.step_rate, &self.step_rate);
        set(&mut spec.max_steps, &self.max_steps.map(Some));
        set(&mut spec.entry, &self.entry);
        set(&mut spec.endless, &self.endless);
        match self.source.clone() {
            Some(Source::Package(package)) => (spec.source, spec.source_folder) = (Some(package), None),
            Some(Source::Folder(folder, files)) => {
                (spec.source, spec.source_folder, spec.source_files) = (None, Some(folder), files)
            }
            None => {}
        }
        set(&mut spec.build, &self.build.clone().map(Some));
        spec.aliases.extend(self.aliases.clone());
        spec.style.push_str(&self.style);
        spec.options.extend(self.options.clone());
        spec.urls.extend(self.urls.clone());
        spec.tolerate.extend(self.tolerate.clone());
        spec.libraries.extend(self.libraries.clone());
        spec.patches.extend(self.patches.clone());
    }
}
