//! Reading a manifest's text, and listing a folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::ManifestError;

const MAX_FILE_BYTES: u64 = 16 << 20;

pub(super) fn read_text(file: &Path) -> Result<String, ManifestError> {
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| ManifestError::in_file(file, error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(ManifestError::in_file(file, format!("is over the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(ManifestError::in_file(file, "is not UTF-8 text; save it as UTF-8")),
    }
}

pub(super) fn sorted_paths(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
