//! Opening a recording, or what is left of one.

use std::path::{Path, PathBuf};

use super::files::{frames_on_disk, frames_still_there, not_a_recording, read_file};
use super::frame_writer::MAX_UNWRITTEN;
use super::{Damage, Mark, Recording, Writing, info, journal};
use crate::snapshot::LATER_FORMAT;
use crate::{Error, Result};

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

    /// The file that lists the steps of the recording in `folder`, or `None` if it holds no recording.
    pub fn steps_file(folder: impl AsRef<Path>) -> Option<PathBuf> {
        let files = [journal::FILE_NAME, info::FILE_NAME].map(|name| folder.as_ref().join(name));
        files.into_iter().find(|file| file.is_file())
    }

    fn load(folder: &Path, salvage: bool) -> Result<Self> {
        let journal = folder.join(journal::FILE_NAME);
        let (file, parsed) = match read_file(&journal)? {
            Some(bytes) => (journal, journal::parse(&bytes)),
            None => {
                let file = folder.join(info::FILE_NAME);
                let bytes = read_file(&file)?.ok_or_else(|| not_a_recording(folder))?;
                (file, info::parse(&bytes, || frames_on_disk(folder)))
            }
        };
        let contents = match parsed {
            Ok(contents) => contents,
            Err(Damage { problem, .. }) if problem.contains(LATER_FORMAT) => {
                return Err(Error::Invalid(format!("{}: {problem}", file.display())));
            }
            Err(Damage { readable: Some(contents), .. }) if salvage => *contents,
            Err(Damage { problem, readable }) => {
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
            let Some(&Mark { after, .. }) = self.contents.marks.last() else { return };
            if self.frame_path(self.num_obs() - 1).exists() {
                return;
            }
            self.contents.marks.pop();
            // The step that the frame shows is not complete either, unless an earlier frame shows it too.
            let last_shown = self.contents.marks.last().map_or(0, |mark| mark.after);
            self.contents.steps.truncate(after.saturating_sub(1).max(last_shown));
        }
    }
}
