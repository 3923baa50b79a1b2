//! Reading and writing one recording.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_128;

use super::contents::{Contents, FrameEntry};
use super::files::{FRAMES, INFO, JOURNAL, frame_path, read_file};
use super::frame_writer::FrameWriter;
use super::info;
use super::journal::Journal;
use crate::model::limits::MAX_STEP;
use crate::model::{Error, Obs, RecordedStep, Result, Setup};

pub(super) enum Writing {
    NotNow,
    Salvaged,
    Open(Journal, Option<FrameWriter>),
    /// Nothing more is written after a failure, so that a recording never has a gap.
    Failed(PathBuf, String),
}

/// The steps and frames of one episode, written by us or by the Go μniverse. Dropping it finishes it.
pub struct Recording {
    folder: PathBuf,
    pub(super) contents: Contents,
    pub(super) writing: Writing,
    owner: u32,
}

impl Recording {
    /// Starts a recording in a new folder. It has no seed; those of a [`RecordEnv`] can be replayed.
    pub fn create(folder: impl AsRef<Path>) -> Result<Self> {
        Self::start(folder.as_ref(), Contents::default())
    }

    /// Starts one in `parent`, under a new name of the original's form.
    pub(crate) fn create_in(parent: &Path, setup: Setup, inputs_only: bool) -> Result<Self> {
        fs::create_dir_all(parent).map_err(|error| Error::cannot_write(parent, error))?;
        let nanos = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let name = format!("recording_{nanos}_{}", getrandom::u64().expect("the system has randomness") >> 1);
        Self::start(&parent.join(name), Contents { setup: Some(setup), inputs_only, ..Contents::default() })
    }

    fn start(folder: &Path, contents: Contents) -> Result<Self> {
        fs::create_dir(folder).map_err(|error| Error::cannot_write(folder, error))?;
        let mut recording = Self::of(folder, contents);
        recording.check_writable().inspect_err(|_| drop(fs::remove_dir_all(folder)))?;
        Ok(recording)
    }

    pub(super) fn of(folder: &Path, contents: Contents) -> Self {
        let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        Self { folder, contents, writing: Writing::NotNow, owner: std::process::id() }
    }

    /// Its folder.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// What a replay needs. The original's recordings have none.
    pub fn setup(&self) -> Option<&Setup> {
        self.contents.setup.as_ref()
    }

    /// Whether it keeps no frames.
    pub fn is_inputs_only(&self) -> bool {
        self.contents.inputs_only
    }

    /// False while it is being written, and if its writer was killed or its end is lost.
    pub fn is_finished(&self) -> bool {
        self.contents.finished
    }

    /// The number of frames.
    pub fn num_obs(&self) -> usize {
        self.contents.num_obs()
    }

    /// The number of steps.
    pub fn num_steps(&self) -> usize {
        self.contents.steps.len()
    }

    /// Every step.
    pub fn steps(&self) -> &[RecordedStep] {
        &self.contents.steps
    }

    /// How many steps came before a frame. The original did not record that.
    pub fn steps_before_obs(&self, index: usize) -> Option<usize> {
        self.entry(index).map(|entry| entry.after)
    }

    /// A step, counted from 0.
    pub fn read_step(&self, index: usize) -> Result<RecordedStep> {
        self.steps().get(index).cloned().ok_or_else(|| self.out_of_range("step", index, self.num_steps()))
    }

    /// A frame, counted from 0, and checked against its hash.
    pub fn read_obs(&self, index: usize) -> Result<Obs> {
        let obs = self.read_unchecked(index)?;
        if !self.has_hash_of(index, &obs) {
            return Err(self.damaged_frame(index, "its pixels are not those that were recorded"));
        }
        Ok(obs)
    }

    pub(crate) fn read_unchecked(&self, index: usize) -> Result<Obs> {
        if index >= self.num_obs() {
            return Err(self.out_of_range("frame", index, self.num_obs()));
        }
        if let Writing::Open(_, Some(frames)) = &self.writing {
            frames.flush()?;
        }
        let png = read_file(&self.frame_path(index))?.ok_or_else(|| self.damaged_frame(index, "it is missing"))?;
        Obs::from_png(&png).map_err(|error| self.damaged_frame(index, &error.to_string()))
    }

    /// Appends a step. It is in the file when this returns.
    pub fn write_step(&mut self, step: RecordedStep) -> Result<()> {
        if !step.reward.is_finite() || step.duration > MAX_STEP {
            let RecordedStep { duration, reward, .. } = step;
            return Err(Error::Invalid(format!(
                "cannot record a reward of {reward} in {duration:?}; it must be finite, in at most {MAX_STEP:?}"
            )));
        }
        self.write(|journal, _| journal.add_step(&step))?;
        self.contents.steps.push(step);
        Ok(())
    }

    /// Appends a frame, which another thread encodes; if that fails, a later call says so.
    pub fn write_obs(&mut self, obs: &Obs) -> Result<()> {
        if self.is_inputs_only() {
            return Err(Error::Invalid(format!("{} holds inputs only, and takes no frames", self.folder.display())));
        }
        let (entry, path) = (FrameEntry { after: self.num_steps(), hash: hash(obs) }, self.frame_path(self.num_obs()));
        self.write(|journal, frames| {
            journal.add_frame(&entry)?;
            frames.expect("it keeps frames").add(path, obs.clone())
        })?;
        self.contents.entries.push(entry);
        Ok(())
    }

    /// Waits for the frames, and makes the recording readable by the original. Writing again reopens it.
    pub fn finish(&mut self) -> Result<()> {
        if self.contents.finished {
            return Ok(());
        }
        let steps = self.num_steps();
        self.write(|journal, frames| frames.map_or_else(|| journal.add_end(steps), FrameWriter::flush))?;
        if !self.is_inputs_only() {
            let journal = self.folder.join(JOURNAL);
            info::write(&self.folder, &self.contents)
                .and_then(|()| fs::remove_file(&journal).map_err(|error| Error::cannot_write(&journal, error)))
                .map_err(|error| self.fail(error))?;
        }
        (self.writing, self.contents.finished) = (Writing::NotNow, true);
        Ok(())
    }

    /// Opens the files for writing, and fails if an earlier write has.
    pub(crate) fn check_writable(&mut self) -> Result<()> {
        self.write(|_, _| Ok(()))
    }

    fn write(&mut self, work: impl FnOnce(&mut Journal, Option<&FrameWriter>) -> Result<()>) -> Result<()> {
        if self.is_inherited() {
            return Err(Error::Invalid(format!("{} is being written by this process's parent", self.folder.display())));
        }
        let outcome = match &mut self.writing {
            Writing::Open(journal, frames) => {
                frames.iter().try_for_each(FrameWriter::check).and_then(|()| work(journal, frames.as_ref()))
            }
            Writing::Failed(path, problem) => Err(Error::cannot_write(path, problem)),
            Writing::Salvaged => {
                return Err(Error::cannot_write(&self.folder, "it was salvaged; copy its steps to a new recording"));
            }
            Writing::NotNow => return self.reopen().and_then(|()| self.write(work)),
        };
        outcome.map_err(|error| self.fail(error))
    }

    fn reopen(&mut self) -> Result<()> {
        // The original's file is kept, since we write it back without the keys that we do not know.
        let (info, kept) = (self.folder.join(INFO), self.folder.join("info.original.json"));
        if self.contents.by_the_original && !kept.exists() {
            fs::copy(info, &kept).map_err(|error| Error::cannot_write(&kept, error))?;
        }
        let frames = (!self.is_inputs_only()).then(|| FrameWriter::start(&self.folder.join(FRAMES))).transpose()?;
        self.writing = Writing::Open(Journal::create(&self.folder, &self.contents)?, frames);
        (self.contents.finished, self.owner) = (false, std::process::id());
        Ok(())
    }

    fn fail(&mut self, error: Error) -> Error {
        if let Error::Write { path, problem } = &error {
            self.writing = Writing::Failed(path.clone(), problem.clone());
        }
        error
    }

    pub(crate) fn is_salvaged(&self) -> bool {
        matches!(self.writing, Writing::Salvaged)
    }

    pub(crate) fn has_failed(&self) -> bool {
        matches!(self.writing, Writing::Failed(..))
    }

    /// Whether we are a forked child of its writer, and so have its files but not its thread.
    pub(crate) fn is_inherited(&self) -> bool {
        matches!(self.writing, Writing::Open(..)) && self.owner != std::process::id()
    }

    fn entry(&self, index: usize) -> Option<&FrameEntry> {
        self.contents.entries.get(index.checked_sub(self.contents.unmarked_frames)?)
    }

    pub(crate) fn has_hash_of(&self, index: usize, obs: &Obs) -> bool {
        self.entry(index).is_none_or(|entry| entry.hash == hash(obs))
    }

    pub(crate) fn frame_path(&self, index: usize) -> PathBuf {
        frame_path(&self.folder, index)
    }

    fn damaged_frame(&self, index: usize, problem: &str) -> Error {
        let advice = "; the steps, and any other frames, can still be read, with `--salvage`";
        Error::Damaged {
            file: self.frame_path(index),
            problem: [problem, if self.is_salvaged() { "" } else { advice }].concat(),
        }
    }

    fn out_of_range(&self, kind: &str, index: usize, count: usize) -> Error {
        Error::Invalid(format!("{} has {count} {kind}s, counted from 0, so no {kind} {index}", self.folder.display()))
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        if self.is_inherited() {
            std::mem::forget(std::mem::replace(&mut self.writing, Writing::NotNow));
        } else if let Writing::Open(..) = self.writing
            && let Err(error) = self.finish()
        {
            eprintln!("muniverse: a recording was left unfinished: {error}");
        }
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Recording({}, {} steps, {} frames)", self.folder.display(), self.num_steps(), self.num_obs())
    }
}

fn hash(obs: &Obs) -> String {
    format!("{:032x}", xxh3_128(obs.pixels()))
}
