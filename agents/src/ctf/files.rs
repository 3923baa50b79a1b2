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

const SPREADSHEET_ERRORS: [&str; 10] =
    ["#N/A", "#REF!", "#DIV/0!", "#NAME?", "#VALUE!", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!", "#CALC!"];

/// Values by section, in lower case, and by key, in upper case.
type Config = BTreeMap<String, BTreeMap<String, String>>;

/// The options `board` and `config`, each if its file is given.
pub fn file_options(custom_board: Option<&Path>, config_path: Option<&Path>) -> Result<Map<String, Value>> {
    let mut options = Map::new();
    if let Some(path) = custom_board {
        options.insert("board".into(), plain_board(&read(path)?).map_err(|problem| invalid(path, problem))?.into());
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

/// Takes off a spreadsheet's quotes, and refuses its error values, which the page would take for comments.
/// A text without such quotes stays exactly as it is, since a snapshot holds it.
fn plain_board(text: &str) -> Result<String, String> {
    let plain_line = |(number, line): (usize, &str)| {
        let refuse = |problem: String| Err(format!("board line {number}: {problem}"));
        let plain = line.replace('"', "");
        let comment = &plain[plain.find('#').unwrap_or(plain.len())..];
        if is_spreadsheet_error(comment) {
            let value = comment.split(is_separator).next().unwrap_or(comment);
            return refuse(format!("{value:.60} is a spreadsheet's error, not a code from 0 to 8"));
        }
        let before_comment = line.split('#').next().unwrap_or(line);
        let parts: Vec<_> = before_comment.split('"').collect();
        match parts.iter().skip(1).step_by(2).find(|quoted| quoted.contains([',', ';'])) {
            Some(quoted) => refuse(format!("the quoted cell \"{quoted:.60}\" is not one code from 0 to 8")),
            None if parts.len().is_multiple_of(2) && comment.is_empty() => refuse("a quote is not closed".into()),
            None if parts.len() == 1 => Ok(line.to_owned()),
            None => Ok(plain.clone()),
        }
    };
    let unified = text.replace("\r\n", "\n").replace('\r', "\n");
    let plain = (1..).zip(unified.split('\n')).map(plain_line).collect::<Result<Vec<_>, _>>()?.join("\n");
    Ok(if plain == unified { text.to_owned() } else { plain })
}

fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';') || character.is_whitespace()
}

/// One of the English values, or any word in capitals with nothing but cells after it, as in `#NV;0;1` or `###,1`.
fn is_spreadsheet_error(comment: &str) -> bool {
    let (value, rest) = comment.split_at(comment.find(is_separator).unwrap_or(comment.len()));
    let cells: Vec<_> = rest.split(is_separator).filter(|cell| !cell.is_empty()).collect();
    let leads_cells = rest.starts_with([',', ';'])
        && !cells.is_empty()
        && cells.iter().all(|cell| cell.parse::<f64>().is_ok() || cell.starts_with('#'));
    let is_name = value.len() > 2 && !value.contains(char::is_lowercase) && value[1..].parse::<f64>().is_err();
    SPREADSHEET_ERRORS.contains(&value) || is_name && leads_cells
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

#[cfg(test)]
mod tests {
    use super::plain_board;

    #[test]
    fn quoted_cells_are_read_as_csv_and_comments_stay_comments() {
        assert_eq!(plain_board("\"6\",\"2\"\r\n\"# a, b\",\r\n\"4 7\"").as_deref(), Ok("6,2\n# a, b,\n4 7"));
        let unquoted = "#LEVEL 2\r\n#TODO!\r\n### 1\r\n#0,1\r\n6 2\r\n4 7 # \"red";
        assert_eq!(plain_board(unquoted).as_deref(), Ok(unquoted));
    }

    #[test]
    fn a_spreadsheet_s_error_or_a_broken_quote_names_its_row() {
        for row in ["#N/A,0", "0,#REF!", "\"#DIV/0!\";1", "#NAME?", "#NV;0;1", "###,1", "\"1,2\",0", "\"1 2"] {
            assert!(plain_board(&format!("6 2\n{row}\n4 7")).unwrap_err().starts_with("board line 2: "), "{row}");
        }
    }
}
