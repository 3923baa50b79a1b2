//! gym-cap's board and INI files, as the game's options. The page checks what they say.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use muniverse::{Error, Result};
use serde_json::{Map, Value, json};

/// The largest board or INI file.
pub const MAX_FILE_BYTES: u64 = 1 << 20;

/// Values by section, in lower case, and by key, in upper case.
type Config = BTreeMap<String, BTreeMap<String, String>>;

/// The options `board` and `config`, each if its file is given.
pub fn file_options(custom_board: Option<&Path>, config_path: Option<&Path>) -> Result<Map<String, Value>> {
    let mut options = Map::new();
    if let Some(path) = custom_board {
        options.insert("board".into(), read(path)?.into());
    }
    if let Some(path) = config_path {
        options.insert("config".into(), json!(parse_ini(&read(path)?).map_err(|problem| invalid(path, problem))?));
    }
    Ok(options)
}

fn invalid(path: &Path, problem: impl Display) -> Error {
    Error::Invalid(format!("{}: {problem}", path.display()))
}

fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| invalid(path, error))? as u64 > MAX_FILE_BYTES {
        return Err(invalid(path, format!("is over the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn parse_ini(text: &str) -> Result<Config, String> {
    let (mut config, mut section) = (Config::new(), None);
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let line = line.split(['#', ';']).next().unwrap_or_default().trim();
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            section = Some(name.trim().to_lowercase());
        } else if let Some((key, value)) = line.split_once(['=', ':']) {
            let (key, value) = (key.trim().to_uppercase(), value.trim());
            let section = section.clone().ok_or_else(|| format!("line {number}: {key} needs a [section] above it"))?;
            let first = config.entry(section).or_default().entry(key.clone()).or_insert_with(|| value.into());
            if !first.eq_ignore_ascii_case(value) {
                return Err(format!("line {number}: {key} is {value:?} here, but {first:?} above; keep one"));
            }
        } else if !line.is_empty() {
            return Err(format!("line {number}: {line:.60} is neither a [section] nor KEY = value"));
        }
    }
    Ok(config)
}
