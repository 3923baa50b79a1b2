//! Opening a recording, or what is left of one.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::contents::{Contents, Damage, FORMAT, FrameEntry};
use super::files::{INFO, JOURNAL, frames_on_disk, frames_still_there, not_a_recording, read_file, steps_file};
use super::frame_writer::MAX_UNWRITTEN;
use super::recording::{Recording, Writing};
use super::{info, journal};
use crate::model::{Error, Format, Result};

const PNG_END: &[u8; 8] = b"IEND\xae\x42\x60\x82";

impl Recording {
    /// Opens a recording. One whose writer was killed is whole up to its last complete step.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::load(folder.as_ref(), false)
    }

    /// Opens as much of a damaged recording as can be read. It cannot be written to, which would lose the rest.
    /// Its replay compares a frame that cannot be read by its hash alone.
    pub fn salvage(folder: impl AsRef<Path>) -> Result<Self> {
        Self::load(folder.as_ref(), true)
    }

    /// If it was salvaged and its list of steps is not whole, what is wrong with that.
    pub fn damage(&self) -> Option<&str> {
        self.contents.damage.as_deref()
    }

    /// How many frames' files are missing or cut short. This is quick, since it reads only the end of each.
    pub fn num_cut_frames(&self) -> usize {
        let ends_well = |index| {
            let (mut file, mut end) = (File::open(self.frame_path(index))?, [0; PNG_END.len()]);
            file.seek(SeekFrom::End(-(PNG_END.len() as i64)))?;
            file.read_exact(&mut end).map(|()| end == *PNG_END)
        };
        (0..self.num_obs()).filter(|&index| !ends_well(index).unwrap_or(false)).count()
    }

    /// The file that lists the steps of the recording in `folder`, or `None` if it holds no recording.
    pub fn steps_file(folder: impl AsRef<Path>) -> Option<PathBuf> {
        steps_file(folder.as_ref())
    }

    fn load(folder: &Path, salvage: bool) -> Result<Self> {
        let journal = folder.join(JOURNAL);
        let (file, parsed) = match read_file(&journal)? {
            Some(bytes) => (journal, journal::parse(&bytes).map_err(|damage| (damage, journal::version(&bytes)))),
            None => {
                let file = folder.join(INFO);
                let bytes = read_file(&file)?.ok_or_else(|| not_a_recording(folder))?;
                (file, info::parse(&bytes, || frames_on_disk(folder)).map_err(|damage| (damage, info::version(&bytes))))
            }
        };
        let contents = match parsed {
            Ok(contents) => contents,
            // A file of another version is not damaged, and nothing of it can be salvaged.
            Err((Damage { problem, .. }, Some(version))) if Format::<FORMAT>::try_from(version).is_err() => {
                return Err(Error::Invalid(format!("{}: {problem}", file.display())));
            }
            Err((Damage { readable: Some(contents), problem }, _)) if salvage => {
                Contents { damage: Some(Error::Damaged { file, problem }.to_string()), ..*contents }
            }
            Err((Damage { problem, readable }, _)) => {
                let readable = match readable {
                    Some(contents) => format!(
                        "; its first {} steps and {} frames can still be read, with `--salvage` or `Recording::salvage`",
                        contents.steps.len(),
                        contents.num_obs()
                    ),
                    None => frames_still_there(folder),
                };
                return Err(Error::Damaged { file, problem: problem + &readable });
            }
        };
        let mut recording = Self::of(folder, contents);
        if salvage {
            recording.writing = Writing::Salvaged;
        }
        recording.drop_unwritten_tail();
        Ok(recording)
    }

    /// A killed writer's journal may be a few frames ahead of its files.
    fn drop_unwritten_tail(&mut self) {
        for _ in (0..MAX_UNWRITTEN).filter(|_| !self.contents.finished) {
            let Some(&FrameEntry { after, .. }) = self.contents.entries.last() else { return };
            if self.frame_path(self.num_obs() - 1).exists() {
                return;
            }
            self.contents.entries.pop();
            // The step that the frame shows is not complete either, unless an earlier frame shows it too.
            let last_shown = self.contents.entries.last().map_or(0, |entry| entry.after);
            self.contents.steps.truncate(after.saturating_sub(1).max(last_shown));
        }
    }
}
