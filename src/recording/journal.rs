//! `journal.jsonl`: a header, then a line for each step and frame as it happens.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::contents::{Contents, Damage, FORMAT, FrameEntry};
use super::files::{INFO, JOURNAL, replace_file, without_byte_order_mark};
use crate::model::limits::MAX_RECORDING_BYTES;
use crate::model::{Error, Format, RecordedStep, Result, Setup, Versioned, is_default};

#[derive(Serialize, Deserialize)]
struct Header {
    format: Format<FORMAT>,
    inputs_only: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    unmarked_frames: u32,
    setup: Option<Setup>,
}

/// A line that is not a step.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry<Text> {
    /// The frame's hash.
    Frame(Text),
    /// How many steps there were, so that a lost line is noticed.
    End(usize),
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    bytes: u64,
}

impl Journal {
    /// Starts with all of `contents`, and takes over from any `info.json`.
    pub(super) fn create(folder: &Path, contents: &Contents) -> Result<Self> {
        let path = folder.join(JOURNAL);
        let file = replace_file(&path, |file| write_contents(file, contents))?;
        // An `info.json` that cannot be removed is ignored, since a journal comes first.
        let _ = fs::remove_file(folder.join(INFO));
        let bytes = file.metadata().map_err(|error| Error::cannot_write(&path, error))?.len();
        Ok(Self { path, file, bytes })
    }

    pub(super) fn add_step(&mut self, step: &RecordedStep) -> Result<()> {
        self.add(step)
    }

    pub(super) fn add_frame(&mut self, entry: &FrameEntry) -> Result<()> {
        self.add(&Entry::Frame(&entry.hash))
    }

    pub(super) fn add_end(&mut self, steps: usize) -> Result<()> {
        self.add(&Entry::<()>::End(steps))
    }

    fn add(&mut self, entry: &impl Serialize) -> Result<()> {
        let mut line = Vec::new();
        write_line(&mut line, entry).expect("it is plain data");
        self.bytes += line.len() as u64;
        if self.bytes > MAX_RECORDING_BYTES {
            return Err(Error::cannot_write(
                &self.path,
                format!("it has reached the limit of {} GiB", MAX_RECORDING_BYTES >> 30),
            ));
        }
        self.file.write_all(&line).map_err(|error| Error::cannot_write(&self.path, error))
    }
}

/// In one write, so that a kill leaves at most the last line incomplete.
fn write_line(file: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    file.write_all(&line)
}

fn write_contents(file: &mut dyn Write, contents: &Contents) -> io::Result<()> {
    let (inputs_only, unmarked_frames) = (contents.inputs_only, contents.unmarked_frames as u32);
    write_line(file, &Header { format: Format::CURRENT, inputs_only, unmarked_frames, setup: contents.setup.clone() })?;
    let mut entries = contents.entries.iter().peekable();
    for count in 0..=contents.steps.len() {
        while let Some(entry) = entries.next_if(|entry| entry.after == count) {
            write_line(file, &Entry::Frame(&entry.hash))?;
        }
        contents.steps.get(count).into_iter().try_for_each(|step| write_line(file, step))?;
    }
    Ok(())
}

/// `None` if the header is damaged.
pub(super) fn version(bytes: &[u8]) -> Option<u32> {
    let mut values = serde_json::Deserializer::from_slice(without_byte_order_mark(bytes)).into_iter::<Versioned>();
    Some(values.next()?.ok()?.format)
}

pub(super) fn parse(bytes: &[u8]) -> Result<Contents, Damage> {
    let lines = without_byte_order_mark(bytes).split_inclusive(|&byte| byte == b'\n');
    let mut lines = (1..).zip(lines).filter(|(_, line)| !line.trim_ascii().is_empty());
    let Header { inputs_only, unmarked_frames, setup, .. } =
        serde_json::from_slice(lines.next().map_or(&[], |(_, line)| line))
            .map_err(|error| Damage { problem: format!("its header cannot be read: {error}"), readable: None })?;
    let mut contents =
        Contents { setup, inputs_only, unmarked_frames: unmarked_frames as usize, ..Contents::default() };
    for (number, line) in lines {
        let step = serde_json::from_slice(line);
        let other = step.is_err().then(|| serde_json::from_slice(line).ok()).flatten();
        let problem = match (step, other) {
            _ if contents.finished => "follows the end".into(),
            (Ok(step), _) => {
                contents.steps.push(step);
                continue;
            }
            (_, Some(Entry::Frame(hash))) => {
                contents.entries.push(FrameEntry { after: contents.steps.len(), hash });
                continue;
            }
            (_, Some(Entry::End(steps))) if steps == contents.steps.len() => {
                contents.finished = true;
                continue;
            }
            (_, Some(Entry::End(steps))) => format!("counts {steps} steps, but {} precede it", contents.steps.len()),
            // The writer was killed in the middle of this line.
            _ if !line.ends_with(b"\n") => break,
            (Err(error), _) => format!("is neither a step nor a frame ({error})"),
        };
        let readable = Some(Box::new(Contents { finished: false, ..contents }));
        return Err(Damage { problem: format!("line {number} {problem}"), readable });
    }
    Ok(contents)
}
