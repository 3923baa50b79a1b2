//! One game's specs, from its manifest. A variant overrides its game, and a game its family.

use std::path::{Path, PathBuf};

use super::manifest::{FAMILY_FILE, FAMILY_FORMAT, GAME_FILE, Manifest};
use crate::error::{BadKey, ManifestError, Origin};
use crate::package::Registry;
use crate::spec::{EnvSpec, Files, Input, Layout, is_inner_path};

/// A game whose `folder` is directly in `games_dir`. It has no family, or one in the older `families/NAME/`.
pub(super) fn load_top_level(games_dir: &Path, folder: &Path) -> Result<Vec<(EnvSpec, Origin)>, ManifestError> {
    let origin = Origin::file(folder.join(GAME_FILE));
    let game = Manifest::read(&origin.file)?;
    let mut folders = vec![folder.to_owned()];
    let mut family = Manifest::default();
    if let Some(name) = &game.family {
        let family_folder = older_family_folder(games_dir, name).map_err(|bad| bad.at(&origin))?;
        family = read_older_family(&family_folder.join(FAMILY_FILE))?;
        folders.push(family_folder);
    }
    resolve(default_spec(Files::Folders(folders)), &family, &game, &origin)
}

fn older_family_folder(games_dir: &Path, name: &str) -> Result<PathBuf, BadKey> {
    let folder = games_dir.join("families").join(name);
    if is_inner_path(name) && folder.is_dir() {
        Ok(folder)
    } else if is_inner_path(name) && games_dir.join(name).join(FAMILY_FILE).is_file() {
        Err(BadKey::new("family", format!("to join that family, move this game's folder into {name}/")))
    } else {
        Err(BadKey::new("family", format!("there is no folder families/{name} beside this game's")))
    }
}

fn read_older_family(file: &Path) -> Result<Manifest, ManifestError> {
    let family = Manifest::read(file)?;
    if family.format == Some(FAMILY_FORMAT) {
        let problem =
            format!("a family in format {FAMILY_FORMAT} belongs directly in the games folder, not in families/");
        return Err(BadKey::new("format", problem).in_file(file));
    }
    family.refuse(&["name", "family", "variants", "games"]).map_err(|bad| bad.in_file(file))?;
    Ok(family)
}

/// What a game gets for the keys that no manifest sets.
pub(super) fn default_spec(files: Files) -> EnvSpec {
    let (layout, input, entry) = (Layout::Manifest, Input::Page, "index.html".into());
    EnvSpec { layout, input, frame_rate: 60, entry, files, ..EnvSpec::new("", 0, 0) }
}

/// Applies `family` and then `game` to `spec`. Returns the game, then its variants.
pub(super) fn resolve(
    spec: EnvSpec,
    family: &Manifest,
    game: &Manifest,
    origin: &Origin,
) -> Result<Vec<(EnvSpec, Origin)>, ManifestError> {
    let mut specs = vec![resolve_base(spec, family, game).map_err(|bad| bad.at(origin))?];
    for (index, variant) in game.variants.iter().enumerate() {
        let spec = resolve_variant(&specs[0], variant);
        specs.push(spec.map_err(|bad| bad.under(&format!("variants[{index}]")).at(origin))?);
    }
    Ok(specs.into_iter().map(|spec| (spec, origin.clone())).collect())
}

fn resolve_base(mut spec: EnvSpec, family: &Manifest, game: &Manifest) -> Result<EnvSpec, BadKey> {
    game.refuse(&["games"])?;
    game.name.as_ref().ok_or(BadKey::missing("name"))?;
    game.width.or(family.width).ok_or(BadKey::missing("width"))?;
    game.height.or(family.height).ok_or(BadKey::missing("height"))?;
    family.apply(&mut spec);
    game.apply(&mut spec);
    spec.check()?;
    if spec.source.as_ref().is_some_and(|source| source.registry != Registry::Git) && spec.license.is_empty() {
        return Err(BadKey::new("license", "is missing; a game from a package must state its licence"));
    }
    Ok(spec)
}

fn resolve_variant(base: &EnvSpec, variant: &Manifest) -> Result<EnvSpec, BadKey> {
    variant.name.as_ref().ok_or(BadKey::missing("name"))?;
    variant.refuse(&["format", "family", "variants", "games"])?;
    let mut spec = base.clone();
    spec.variant_of = Some(base.name.clone());
    variant.apply(&mut spec);
    spec.check()?;
    Ok(spec)
}
