//! Writes `docs/catalogue/` from `games/`, at the repository's root. With `--check`, only compares them.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use muniverse_codegen::{catalogue_pages, load_games};

const FOLDER: &str = "docs/catalogue";

fn main() -> ExitCode {
    let outcome = match env::args().nth(1).as_deref() {
        None => update(false),
        Some("--check") => update(true),
        Some(other) => Err(format!("{other} is not --check, the only argument").into()),
    };
    outcome.map_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn update(only_check: bool) -> Result<(), Box<dyn Error>> {
    let (folder, specs) = (Path::new(FOLDER), load_games(Path::new("games"))?);
    let figures = fs::read(folder.join("figures.json")).map_err(|error| format!("{FOLDER}/figures.json: {error}"))?;
    let pages = catalogue_pages(&specs, &serde_json::from_slice(&figures)?)?;
    for name in specs.iter().filter(|spec| spec.variant_of.is_none()).map(|spec| &spec.name) {
        if !folder.join(format!("pictures/{name}.png")).is_file() {
            return Err(format!("{name} has no picture; run `make survey GAMES={name}`").into());
        }
    }
    let mut names: Vec<String> = pages.keys().cloned().collect();
    for entry in fs::read_dir(folder)? {
        names.extend(entry?.file_name().into_string().ok().filter(|name| name.ends_with(".md")));
    }
    for name in names {
        let (path, wanted) = (folder.join(&name), pages.get(&name));
        match wanted {
            _ if fs::read_to_string(&path).ok().as_ref() == wanted => {}
            _ if only_check => Err(format!("{FOLDER}/{name} disagrees with the manifests; run `make catalogue`"))?,
            Some(text) => fs::write(path, text)?,
            None => fs::remove_file(path)?,
        }
    }
    Ok(())
}
