//! Reading and replacing the files in a recording's folder.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::model::limits::MAX_RECORDING_BYTES;
use crate::model::{Error, Result};

pub(super) const FRAMES: &str = "frames";
pub(super) const INFO: &str = "info.json";
pub(super) const JOURNAL: &str = "journal.jsonl";

pub(super) fn steps_file(folder: &Path) -> Option<PathBuf> {
    [JOURNAL, INFO].map(|name| folder.join(name)).into_iter().find(|file| file.is_file())
}

pub(super) fn frame_path(folder: &Path, index: usize) -> PathBuf {
    folder.join(FRAMES).join(format!("{index}.png"))
}

/// `None` if the file does not exist.
pub(super) fn read_file(file: &Path) -> Result<Option<Vec<u8>>> {
    let damaged = |problem: String| Error::Damaged { file: file.to_owned(), problem };
    let opened = match fs::File::open(file) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        opened => opened.map_err(|error| damaged(error.to_string()))?,
    };
    if opened.metadata().is_ok_and(|metadata| metadata.len() > MAX_RECORDING_BYTES) {
        return Err(damaged(format!("it is over the limit of {} GiB", MAX_RECORDING_BYTES >> 30)));
    }
    let mut bytes = Vec::new();
    opened.take(MAX_RECORDING_BYTES).read_to_end(&mut bytes).map_err(|error| damaged(error.to_string()))?;
    Ok(Some(bytes))
}

/// An editor may have added a byte order mark.
pub(super) fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

pub(super) fn frames_on_disk(folder: &Path) -> usize {
    (0..).take_while(|index| frame_path(folder, *index).is_file()).count()
}

pub(super) fn frames_still_there(folder: &Path) -> String {
    match frames_on_disk(folder) {
        0 => String::new(),
        count => format!("; the {count} PNG files in {FRAMES}/ can still be read"),
    }
}

pub(super) fn not_a_recording(folder: &Path) -> Error {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()),
        Err(error) => return Error::Invalid(format!("{} is not a recording's folder: {error}", folder.display())),
    };
    match entries.filter(|path| steps_file(path).is_some()).min() {
        Some(first) => {
            Error::Invalid(format!("{} holds recordings; name one, such as {}", folder.display(), first.display()))
        }
        None => Error::Damaged {
            file: folder.join(INFO),
            problem: format!("it is missing, and so is {JOURNAL}{}", frames_still_there(folder)),
        },
    }
}

/// Writes a file whole or not at all, and leaves it open at its end.
pub(super) fn replace_file(path: &Path, write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>) -> Result<fs::File> {
    let partial = path.with_file_name(".partial");
    let written = fs::File::create(&partial).and_then(|file| {
        let mut buffered = io::BufWriter::new(file);
        write(&mut buffered)?;
        let file = buffered.into_inner()?;
        fs::rename(&partial, path).map(|()| file)
    });
    written.map_err(|error| {
        let _ = fs::remove_file(&partial);
        Error::cannot_write(path, error)
    })
}
