//! `journal.jsonl`: a header, then a line for each step and frame as it happens.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{replace_file, without_byte_order_mark};
use super::{Contents, Damage, FORMAT, Mark, info};
use crate::recorded_step::is_default;
use crate::snapshot::Format;
use crate::{Error, RecordedStep, Result, Setup};

pub(super) const FILE_NAME: &str = "journal.jsonl";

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
    /// Its hash.
    Frame(Text),
    /// How many steps there were, so that a lost line is noticed.
    End(usize),
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Starts with all of `contents`, and takes over from any `info.json`.
    pub(super) fn create(folder: &Path, contents: &Contents) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let file = replace_file(&path, |file| write_contents(file, contents))?;
        // If it stays, it is ignored.
        let _ = fs::remove_file(folder.join(info::FILE_NAME));
        Ok(Self { path, file })
    }

    pub(super) fn add_step(&mut self, step: &RecordedStep) -> Result<()> {
        self.add(step)
    }

    pub(super) fn add_frame(&mut self, mark: &Mark) -> Result<()> {
        self.add(&Entry::Frame(&mark.hash))
    }

    pub(super) fn add_end(&mut self, steps: usize) -> Result<()> {
        self.add(&Entry::<()>::End(steps))
    }

    fn add(&mut self, entry: &impl Serialize) -> Result<()> {
        write_line(&mut self.file, entry).map_err(|error| Error::cannot_write(&self.path, error))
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
    let mut marks = contents.marks.iter().peekable();
    for count in 0..=contents.steps.len() {
        while let Some(mark) = marks.next_if(|mark| mark.after == count) {
            write_line(file, &Entry::Frame(&mark.hash))?;
        }
        contents.steps.get(count).into_iter().try_for_each(|step| write_line(file, step))?;
    }
    Ok(())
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
        let entry = step.is_err().then(|| serde_json::from_slice(line).ok()).flatten();
        let problem = match (step, entry) {
            _ if contents.finished => "follows the end".into(),
            (Ok(step), _) => {
                contents.steps.push(step);
                continue;
            }
            (_, Some(Entry::Frame(hash))) => {
                contents.marks.push(Mark { after: contents.steps.len(), hash });
                continue;
            }
            (_, Some(Entry::End(steps))) if steps == contents.steps.len() => {
                contents.finished = true;
                continue;
            }
            (_, Some(Entry::End(steps))) => format!("counts {steps} steps, but {} precede it", contents.steps.len()),
            // The writer was stopped in the middle of it.
            _ if !line.ends_with(b"\n") => break,
            (Err(error), _) => format!("is neither a step nor a frame ({error})"),
        };
        let readable = Some(Box::new(Contents { finished: false, ..contents }));
        return Err(Damage { problem: format!("line {number} {problem}"), readable });
    }
    Ok(contents)
}
