//! `game.toml` and `family.toml`. A variant overrides its game, and a game its family.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::source::Source;
use super::text::read_text;
use crate::error::{BadKey, ManifestError};
use crate::key::Key;
use crate::package::{Package, Patch, Registry};
use crate::spec::{EnvSpec, Files, Input, Layout, MouseType, is_inner_path, set, single_key_actions};

pub(crate) const FILE_NAME: &str = "game.toml";
const FORMAT: i64 = 1;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Manifest {
    format: Option<i64>,
    name: Option<String>,
    family: Option<String>,
    description: Option<String>,
    controls: Option<String>,
    reward: Option<String>,
    ending: Option<String>,
    notes: Option<String>,
    author: Option<String>,
    license: Option<String>,
    url: Option<String>,
    width: Option<u32>,
    height: Option<u32>,
    all_canvas: Option<bool>,
    input: Option<Input>,
    keys: Option<Vec<Key>>,
    actions: Option<Vec<Vec<Key>>>,
    tap_keys: Option<bool>,
    mouse: Option<MouseType>,
    mouse_required: Option<bool>,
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
    variants: Vec<Manifest>,
}

/// The game in `folder`, then its variants.
pub(crate) fn load(games_dir: &Path, folder: &Path) -> Result<Vec<EnvSpec>, ManifestError> {
    let file = folder.join(FILE_NAME);
    let game = parse(&file)?;
    let mut spec = EnvSpec::new("", 0, 0);
    (spec.layout, spec.input, spec.frame_rate) = (Layout::Manifest, Input::Page, 60);
    spec.entry = "index.html".into();
    let mut folders = vec![folder.to_owned()];
    let mut family = Manifest::default();
    if let Some(name) = &game.family {
        let folder = family_folder(games_dir, name).map_err(|bad| bad.in_file(&file))?;
        let family_file = folder.join("family.toml");
        family = parse(&family_file)?;
        family.refuse(&["name", "family", "variants"]).map_err(|bad| bad.in_file(&family_file))?;
        family.apply(&mut spec);
        folders.push(folder);
    }
    spec.files = Files::Folders(folders);
    resolve(spec, &game, &family).map_err(|bad| bad.in_file(&file))
}

fn family_folder(games_dir: &Path, name: &str) -> Result<PathBuf, BadKey> {
    let folder = games_dir.join("families").join(name);
    if is_inner_path(name) && folder.is_dir() {
        Ok(folder)
    } else {
        Err(BadKey::new("family", format!("there is no folder families/{name} beside this game's")))
    }
}

fn parse(file: &Path) -> Result<Manifest, ManifestError> {
    // Patches must not depend on the line ends that the manifest was saved with.
    let text = read_text(file)?.replace("\r\n", "\n");
    let table: toml::Table = text.parse().map_err(|error| ManifestError::in_file(file, error))?;
    // Before the schema: a later format's new keys would otherwise be blamed.
    if let Some(format) = table.get("format").and_then(toml::Value::as_integer).filter(|format| *format != FORMAT) {
        let problem = format!("this release reads format {FORMAT}, not {format}; upgrade μniverse");
        return Err(BadKey::new("format", problem).in_file(file));
    }
    let mut manifest: Manifest =
        serde_path_to_error::deserialize(table).map_err(|error: serde_path_to_error::Error<toml::de::Error>| {
            BadKey::new(error.path().to_string(), error.inner().message()).in_file(file)
        })?;
    for source in manifest.variants.iter_mut().map(|variant| &mut variant.source).chain([&mut manifest.source]) {
        if let (Some(Source::Folder(folder)), Some(own_folder)) = (source, file.parent()) {
            *folder = own_folder.join(&folder);
        }
    }
    Ok(manifest)
}

fn resolve(mut base: EnvSpec, game: &Manifest, family: &Manifest) -> Result<Vec<EnvSpec>, BadKey> {
    game.name.as_ref().ok_or(BadKey::missing("name"))?;
    game.width.or(family.width).ok_or(BadKey::missing("width"))?;
    game.height.or(family.height).ok_or(BadKey::missing("height"))?;
    game.apply(&mut base);
    base.check()?;
    if base.source.as_ref().is_some_and(|source| source.registry != Registry::Git) && base.license.is_empty() {
        return Err(BadKey::new("license", "is missing; a game from a package must state its licence"));
    }
    let mut specs = vec![base];
    for (index, variant) in game.variants.iter().enumerate() {
        let spec = resolve_variant(&specs[0], variant);
        specs.push(spec.map_err(|bad| bad.under(&format!("variants[{index}]")))?);
    }
    Ok(specs)
}

fn resolve_variant(base: &EnvSpec, variant: &Manifest) -> Result<EnvSpec, BadKey> {
    variant.name.as_ref().ok_or(BadKey::missing("name"))?;
    variant.refuse(&["format", "family", "variants"])?;
    let mut spec = base.clone();
    spec.variant_of = Some(base.name.clone());
    variant.apply(&mut spec);
    spec.check()?;
    Ok(spec)
}

impl Manifest {
    fn refuse(&self, keys: &[&str]) -> Result<(), BadKey> {
        let present = [
            ("format", self.format.is_some()),
            ("name", self.name.is_some()),
            ("family", self.family.is_some()),
            ("variants", !self.variants.is_empty()),
        ];
        match present.into_iter().find(|(key, is_set)| *is_set && keys.contains(key)) {
            Some((key, _)) => Err(BadKey::new(key, "belongs at the top of a game.toml")),
            None => Ok(()),
        }
    }

    fn apply(&self, spec: &mut EnvSpec) {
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
        set(&mut spec.mouse_type, &self.mouse);
        set(&mut spec.mouse_required, &self.mouse_required);
        set(&mut spec.frame_rate, &self.frame_rate);
        set(&mut spec.step_rate, &self.step_rate);
        set(&mut spec.max_steps, &self.max_steps.map(Some));
        set(&mut spec.entry, &self.entry);
        set(&mut spec.endless, &self.endless);
        match self.source.clone() {
            Some(Source::Package(package)) => (spec.source, spec.source_folder) = (Some(package), None),
            Some(Source::Folder(folder)) => (spec.source, spec.source_folder) = (None, Some(folder)),
            None => {}
        }
        spec.style.push_str(&self.style);
        spec.options.extend(self.options.clone());
        spec.libraries.extend(self.libraries.clone());
        spec.patches.extend(self.patches.clone());
    }
}
