//! `muniverse replay`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use muniverse::{Error, Obs, Recording, Replay};

use crate::support::flags::{EnvFlags, ReadFlags};
use crate::support::recordings::{note_if_unfinished, open_replay};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Recordings' folders, ours or the original's
    #[arg(value_name = "RECORDING", required = true)]
    recordings: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
    /// Also make a recording in this folder with every frame, at the `--size` given
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Where to write the frames of a step that differs
    #[arg(long, value_name = "DIR", default_value = ".")]
    diff_dir: PathBuf,
    #[command(flatten)]
    env: EnvFlags,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    args.recordings.iter().try_for_each(|folder| {
        if args.recordings.len() > 1 {
            writeln!(out, "{}:", folder.display())?;
        }
        check(&args.read.open(folder)?, args, out)
    })
}

fn check(recording: &Recording, args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    note_if_unfinished(recording, out)?;
    let mut replay = open_replay(recording, args.env.options_with_folder(), out)?;
    let outcome = match &args.record {
        Some(folder) => {
            replay = replay.recorded_in(folder);
            std::iter::from_fn(|| replay.next_frame().transpose()).try_for_each(|frame| frame.map(drop))
        }
        None => replay.verify(),
    };
    if let Err(Error::Diverged { step, .. }) = outcome
        && let Err(error) = write_frames(&mut replay, &args.diff_dir, step, out)
    {
        eprintln!("{error:#}");
    }
    match outcome {
        Err(fault) if fault.is_fault() => bail!("step {} failed: {fault}", replay.step_number()),
        outcome => outcome?,
    }
    replay.env().close()?;
    Ok(writeln!(out, "{}", summary(recording, &replay))?)
}

fn summary(recording: &Recording, replay: &Replay) -> String {
    let (steps, frames) = (recording.num_steps(), recording.num_obs());
    match (replay.compares_frames(), recording.is_inputs_only()) {
        (true, _) => format!("all {steps} steps and {frames} frames match"),
        (false, true) => format!("all {steps} steps match; the recording has no frames to compare"),
        (false, false) => format!("all {steps} steps match; frames were drawn another way, and so not compared"),
    }
}

fn write_frames(replay: &mut Replay, folder: &Path, step: usize, out: &mut impl Write) -> anyhow::Result<()> {
    let (recorded, replayed) = (replay.recorded_frame(), replay.env().observe()?);
    let difference = recorded.as_ref().and_then(|recorded| difference(recorded, &replayed));
    for (name, frame) in [("recorded", recorded), ("replayed", Some(replayed)), ("difference", difference)] {
        let (Some(frame), path) = (frame, folder.join(format!("step-{step}-{name}.png"))) else { continue };
        let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, frame.png()));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        writeln!(out, "wrote {}", path.display())?;
    }
    Ok(())
}

/// Black where two frames of one size agree, and white where they differ, however slightly.
fn difference(a: &Obs, b: &Obs) -> Option<Obs> {
    let differs = a.rgb().chunks(3).zip(b.rgb().chunks(3)).map(|(a, b)| if a == b { 0 } else { 255 });
    let same_size = (a.width(), a.height()) == (b.width(), b.height());
    same_size.then(|| Obs::from_pixels(a.width(), a.height(), differs.collect()).ok())?
}
