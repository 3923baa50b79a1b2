//! The keys of `game.toml` and `family.toml`, and what each sets in a spec.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::disk::read_text;
use super::source::Source;
use crate::error::{BadKey, ManifestError};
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

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Manifest {
    pub(super) format: Option<i64>,
    pub(super) name: Option<String>,
    pub(super) family: Option<String>,
    description: Option<String>,
    controls: Option<String>,
    reward: Option<String>,
    ending: Option<String>,
    notes: Option<String>,
    author: Option<String>,
    license: Option<String>,
    url: Option<String>,
    pub(super) width: Option<u32>,
    pub(super) height: Option<u32>,
    all_canvas: Option<bool>,
    input: Option<Input>,
    keys: Option<Vec<Key>>,
    actions: Option<Vec<Vec<Key>>>,
    tap_keys: Option<bool>,
    mouse: Option<Mouse>,
    mouse_required: Option<bool>,
    touch: Option<bool>,
    gamepad: Option<bool>,
    clock: Option<Clock>,
    precompressed: Option<bool>,
    isolated: Option<bool>,
    share_renderer: Option<bool>,
    shortcuts: Option<bool>,
    urls: BTreeMap<String, String>,
    tolerate: Vec<String>,
    frame_rate: Option<u32>,
    step_rate: Option<u32>,
    max_steps: Option<u64>,
    endless: Option<bool>,
    entry: Option<String>,
    style: String,
    options: Map<String, Value>,
    source: Option<Source>,
    libraries: Vec<Package>,
    patches: Vec<Patch>,
    pub(super) variants: Vec<Manifest>,
    /// A family's games. Each is parsed by itself, so that an error can name the game.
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
        spec.style.push_str(&self.style);
        spec.options.extend(self.options.clone());
        spec.urls.extend(self.urls.clone());
        spec.tolerate.extend(self.tolerate.clone());
        spec.libraries.extend(self.libraries.clone());
        spec.patches.extend(self.patches.clone());
    }
}
