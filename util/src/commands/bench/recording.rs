//! `muniverse bench --recording`: what recording and restoring cost.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use muniverse::{Environment, Obs, RecordEnv, RecordedStep, Recording};
use serde_json::json;
use tempfile::TempDir;

use super::args::Args;
use super::workload::{inputs, timed};

/// The sides take turns this often, so that a machine whose speed drifts slows all alike.
const TURN_STEPS: usize = 20;
const RESTORE_LENGTHS: [usize; 3] = [100, 1000, 5000];
const SMALL_SIDE: u32 = 84;

pub(crate) fn run(game: &str, args: &Args, out: &mut impl Write) -> Result<()> {
    let (folder, flags) = (TempDir::new()?, &args.env);
    let mut sides: [Box<dyn Environment>; 3] = [
        Box::new(flags.open(game)?),
        Box::new(RecordEnv::inputs_only(flags.open(game)?, folder.path())),
        Box::new(RecordEnv::new(flags.open(game)?, folder.path())),
    ];
    let [plain, inputs_only, with_frames] = step_rates(&mut sides, args.seconds)?;
    let writes = [args.write_steps / 10, args.write_steps]
        .into_iter()
        .map(|steps| Ok((steps, write_micros(&mut *sides[0], steps as usize)?)));
    let writes = writes.collect::<Result<Vec<_>>>()?;
    let restores = restores(&mut *sides[0])?;
    if args.json {
        let figures = json!({
            "game": game, "steps_per_second": plain, "inputs_only": inputs_only, "with_frames": with_frames,
            "write_micros": writes, "restore_steps_millis_bytes": restores,
        });
        return Ok(writeln!(out, "{figures}")?);
    }
    writeln!(out, "{game}: {plain:.0} steps/s")?;
    for (name, rate) in [("inputs only", inputs_only), ("with frames", with_frames)] {
        writeln!(out, "  recording {name}: {rate:.0} steps/s, {:.1}% of that", 100.0 * rate / plain)?;
    }
    for (steps, micros) in writes {
        writeln!(out, "  writing {steps} steps with {SMALL_SIDE}×{SMALL_SIDE} frames: {micros:.0} µs a step")?;
    }
    for (steps, millis, bytes) in restores {
        writeln!(out, "  restoring {steps} steps: {millis:.0} ms, from a snapshot of {bytes} bytes")?;
    }
    Ok(())
}

/// Each side plays the same observed steps, and is then left until its frames are written.
fn step_rates<const N: usize>(sides: &mut [Box<dyn Environment>; N], length: Duration) -> Result<[f64; N]> {
    let (mut script, duration) = (inputs(sides[0].spec()), sides[0].spec().step_duration());
    let (mut spent, mut steps, mut done) = ([Duration::ZERO; N], 0, true);
    for round in 0.. {
        if std::mem::take(&mut done) {
            sides.iter_mut().try_for_each(|side| side.reset(Some(0)))?;
        }
        let turn: Vec<_> = script.by_ref().take(TURN_STEPS).collect();
        for index in (0..N).map(|index| (index + round) % N) {
            for events in &turn {
                let ((step, _), took) = timed(|| sides[index].step_and_observe(duration, events))?;
                spent[index] += took;
                steps += usize::from(index == 0);
                done |= step.done;
                if step.done {
                    break;
                }
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        if spent[0] >= length {
            break;
        }
    }
    Ok(spent.map(|spent| steps as f64 / spent.as_secs_f64()))
}

/// From creating a recording to finishing it, with no browser in the way.
fn write_micros(env: &mut dyn Environment, steps: usize) -> Result<f64> {
    env.reset(Some(0))?;
    let small = image::imageops::thumbnail(&env.observe()?.image(), SMALL_SIDE, SMALL_SIDE);
    let obs = Obs::from_pixels(SMALL_SIDE, SMALL_SIDE, small.into_raw())?;
    let (folder, duration) = (TempDir::new()?, env.spec().step_duration());
    let ((), took) = timed(|| {
        let mut recording = Recording::create(folder.path().join("recording"))?;
        for events in inputs(env.spec()).take(steps) {
            recording.write_step(RecordedStep::new(duration, &events, 1.0, false))?;
            recording.write_obs(&obs)?;
        }
        recording.finish()
    })?;
    Ok(took.as_secs_f64() * 1e6 / steps as f64)
}

/// For each length that the game lasts for: the steps, the time to restore from a reset, and the snapshot's size.
fn restores(env: &mut dyn Environment) -> Result<Vec<(usize, f64, usize)>> {
    let mut figures = Vec::new();
    env.reset(Some(0))?;
    for (steps, events) in (1..=RESTORE_LENGTHS[RESTORE_LENGTHS.len() - 1]).zip(inputs(env.spec())) {
        if env.step(env.spec().step_duration(), &events)?.done {
            break;
        }
        if RESTORE_LENGTHS.contains(&steps) {
            let snapshot = env.save()?;
            env.reset(Some(1))?;
            let ((), took) = timed(|| env.restore(&snapshot))?;
            figures.push((steps, took.as_secs_f64() * 1e3, snapshot.to_bytes().len()));
        }
    }
    Ok(figures)
}
