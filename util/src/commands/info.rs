//! `muniverse info`.

use std::io::Write;
use std::path::PathBuf;

use muniverse::Recording;
use serde_json::{Value, json};

use crate::flags::ReadFlags;
use crate::terminal::printable;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Recordings' folders, ours or the original's
    #[arg(value_name = "RECORDING", required = true)]
    recordings: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
    /// Do not read the frames to check them
    #[arg(long)]
    quick: bool,
    /// Print one JSON line a recording
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    args.recordings.iter().try_for_each(|folder| describe(&args.read.open(folder)?, args, out))
}

fn describe(recording: &Recording, args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    let facts = facts(recording);
    if args.json {
        writeln!(out, "{}", facts.into_iter().collect::<Value>())?;
    } else {
        for (name, value) in facts.iter().filter(|(_, value)| !value.is_null()) {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            writeln!(out, "{name:14}{}", printable(&text))?;
        }
        if recording.setup().is_none() {
            writeln!(out, "It has no seed, as none of the original μniverse's has, so it cannot be replayed.")?;
        }
    }
    let damaged = if args.quick { 0 } else { recording.num_obs() - args.read.whole_frames(recording)?.len() };
    if damaged > 0 {
        eprintln!("note: {damaged} of the frames are damaged");
    }
    Ok(())
}

/// What happened. Null is for what it does not record.
pub(crate) fn summary(recording: &Recording) -> Vec<(&'static str, Value)> {
    let (steps, setup) = (recording.steps(), recording.setup());
    let seconds: f64 = steps.iter().map(|step| step.duration.as_secs_f64()).sum();
    vec![
        ("path", json!(recording.path().to_string_lossy())),
        ("game", json!(setup.map(|setup| &setup.game.name))),
        ("seed", json!(setup.map(|setup| setup.seed))),
        ("steps", json!(steps.len())),
        ("frames", json!(recording.num_obs())),
        ("reward", json!(steps.iter().fold(0.0, |total, step| total + step.reward))),
        ("seconds", json!((seconds * 1e3).round() / 1e3 + 0.0)),
        ("done", json!(steps.last().is_some_and(|step| step.done))),
        ("truncated", json!(steps.last().is_some_and(|step| step.truncated))),
        ("finished", json!(recording.is_finished())),
        ("inputs_only", json!(recording.is_inputs_only())),
    ]
}

/// The summary, then how it was set up.
pub(crate) fn facts(recording: &Recording) -> Vec<(&'static str, Value)> {
    let (mut facts, setup) = (summary(recording), recording.setup());
    let first_frame_s_size = || recording.read_obs(0).ok().map(|obs| (obs.width(), obs.height()));
    facts.extend([
        ("size", json!(setup.map(|setup| setup.size).or_else(first_frame_s_size))),
        ("grayscale", json!(setup.map(|setup| setup.grayscale))),
        ("jpeg_quality", json!(setup.map(|setup| setup.jpeg_quality))),
        ("cursors", json!(setup.map(|setup| &setup.cursors))),
        ("options", json!(setup.map(|setup| &setup.game.options))),
        ("content", json!(setup.map(|setup| &setup.game.content))),
        ("browser", json!(setup.map(|setup| &setup.browser))),
        ("image", json!(setup.map(|setup| &setup.image))),
    ]);
    facts
}
