//! `muniverse replay`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use muniverse::{Error, Obs, Recording, Replay};

use crate::flags::{EnvFlags, RecordingFlags};
use crate::run::printable;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    recording: RecordingFlags,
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
    let recording = args.recording.open()?;
    let mut replay = Replay::open(&recording, args.env.options())?;
    report_differences(&replay, out)?;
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
    outcome?;
    replay.env().close()?;
    Ok(writeln!(out, "{}", summary(&recording, &replay))?)
}

pub(crate) fn report_differences(replay: &Replay, out: &mut impl Write) -> std::io::Result<()> {
    replay.differences().iter().try_for_each(|difference| writeln!(out, "note: {}", printable(difference)))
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
