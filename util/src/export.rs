//! `muniverse export`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use muniverse::{Recording, Replay};

use crate::film::{Film, Format};
use crate::flags::{EnvFlags, RecordingFlags};
use crate::replay::report_differences;

/// How long the last frame is shown if there are no steps to go by.
const USUAL_STEP: Duration = Duration::from_nanos(66_666_667);

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    recording: RecordingFlags,
    /// The file to write: a .gif, or an .mp4, which needs ffmpeg
    output: PathBuf,
    #[command(flatten)]
    env: EnvFlags,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    let (format, recording) = (Format::of(&args.output)?, args.recording.open()?);
    let (film, options) = (Film::create(&args.output, format)?, args.env.options());
    let redraw = recording.is_inputs_only() || options.size.is_some() || options.grayscale || options.compression;
    let lengths = if redraw {
        let lengths = lengths(&recording, 0..=recording.num_steps());
        let mut replay = Replay::open(&recording, options)?;
        report_differences(&replay, out)?;
        film.save(&lengths, std::iter::from_fn(|| replay.next_frame().map_err(Into::into).transpose()))?;
        lengths
    } else {
        let (frames, moments) = (recording.num_obs(), recording.num_steps() + 1);
        ensure!(frames > 0, "{} has no frames; if it has a seed, `--size` draws them", recording.path().display());
        // A count that is far too high must not be believed.
        recording.read_obs(frames - 1)?;
        // The original did not record when a frame was observed, so its frames are spread over its steps.
        let steps_before = |index| recording.steps_before_obs(index).unwrap_or(index * moments / frames);
        let lengths = lengths(&recording, (0..frames).map(steps_before));
        film.save(&lengths, (0..frames).map(|index| Ok(recording.read_obs(index)?)))?;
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
