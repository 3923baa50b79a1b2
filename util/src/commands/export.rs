//! `muniverse export`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use muniverse::Recording;

use crate::support::flags::{EnvFlags, ReadFlags};
use crate::support::recordings::{note_if_unfinished, open_replay, steps_before_frame};
use crate::support::video::{Format, Video};

/// How long the last frame is shown if there are no steps to go by.
const USUAL_STEP: Duration = Duration::from_nanos(66_666_667);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A recording's folder, ours or the original's
    recording: PathBuf,
    /// The file to write: a .gif, or an .mp4, which needs ffmpeg
    output: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    env: EnvFlags,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    let (format, recording) = (Format::of(&args.output)?, args.read.open(&args.recording)?);
    let (video, options) = (Video::create(&args.output, format)?, args.env.options_with_folder());
    let is_changed = options.size.is_some() || options.grayscale || options.compression || !options.options.is_empty();
    ensure!(
        !is_changed || recording.setup().is_some(),
        "{} has no seed, so its frames cannot be drawn again; leave out `--size`, `--grayscale`, `--jpeg` and `--options`",
        recording.path().display()
    );
    note_if_unfinished(&recording, out)?;
    let lengths = if is_changed || recording.is_inputs_only() {
        let lengths = lengths(&recording, 0..=recording.num_steps());
        let mut replay = open_replay(&recording, options, out)?;
        video.save(&lengths, std::iter::from_fn(|| replay.next_frame().map_err(Into::into).transpose()))?;
        lengths
    } else {
        let shown = args.read.whole_frames(&recording)?;
        ensure!(
            !shown.is_empty(),
            "{} has no frames; if it has a seed, `--size` draws them",
            recording.path().display()
        );
        let lengths = lengths(&recording, shown.iter().map(|&index| steps_before_frame(&recording, index)));
        video.save(&lengths, shown.into_iter().map(|index| Ok(recording.read_obs(index)?)))?;
        lengths
    };
    let seconds: f64 = lengths.iter().map(Duration::as_secs_f64).sum();
    Ok(writeln!(out, "{}: {} frames, {seconds:.2} s", args.output.display(), lengths.len())?)
}

/// For frames that follow these numbers of steps, the game time from each to the next. The last lasts
/// until the episode's end, and one step more.
fn lengths(recording: &Recording, steps_before: impl Iterator<Item = usize>) -> Vec<Duration> {
    let mut durations: Vec<_> = recording.steps().iter().map(|step| step.duration).collect();
    durations.push(durations.last().copied().unwrap_or(USUAL_STEP));
    let bounds: Vec<_> = steps_before.chain([durations.len()]).collect();
    bounds.windows(2).map(|pair| durations[pair[0].min(pair[1])..pair[1]].iter().sum()).collect()
}
