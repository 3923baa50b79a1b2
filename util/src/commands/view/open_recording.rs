//! One open recording, as the player asks for it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use muniverse::task::Progress;
use muniverse::{Event, Recording};
use serde_json::{Value, json};

use super::index::{Stamp, seed_as_text, stamp};
use super::redraw::{Drawn, Redraw, landmark_gap};
use crate::support::describe::{facts, tally};
use crate::support::flags::{EnvFlags, ReadFlags};
use crate::support::recordings::steps_before_frame;
use crate::web::data_url;

const USUAL_STEP_RATE: u128 = 15;

pub(super) struct OpenRecording {
    recording: Arc<Recording>,
    stamp: Option<Stamp>,
    /// For each stored frame, how many steps came before it.
    frame_steps: Vec<usize>,
    drawing: Mutex<Redraw>,
}

impl OpenRecording {
    pub(super) fn open(folder: &Path, read: &ReadFlags) -> Result<Self> {
        // Only a salvaged recording replays past a damaged frame, and that needs no flag here.
        let (stamp, salvaged) = (stamp(folder), Recording::salvage(folder)?);
        let recording = Arc::new(if salvaged.damage().is_some() { read.open(folder)? } else { salvaged });
        let frame_steps = (0..recording.num_obs()).map(|index| steps_before_frame(&recording, index)).collect();
        Ok(Self { drawing: Redraw::new(Arc::clone(&recording)).into(), recording, stamp, frame_steps })
    }

    pub(super) fn has_changed(&self) -> bool {
        stamp(self.recording.path()) != self.stamp
    }

    /// What holds for the whole recording. Moments count from 0, the reset.
    pub(super) fn outline(&self) -> Value {
        let (mut progress, mut millis, mut scores, mut keys) =
            (Progress::default(), vec![0], Vec::new(), BTreeSet::new());
        for step in self.recording.steps() {
            progress.add(step.duration, &step.events, step.outcome());
            millis.push(progress.time.as_millis());
            scores.extend((step.reward != 0.0).then_some((progress.steps, progress.score)));
            keys.extend(step.events.iter().filter_map(|event| match event {
                Event::Key(event) => Some(event.key),
                _ => None,
            }));
        }
        // Frames whose steps are lost go by at the usual rate.
        let lost = 1..=(self.last_moment() - self.recording.num_steps()) as u128;
        millis.extend(lost.map(|count| progress.time.as_millis() + count * 1000 / USUAL_STEP_RATE));
        let mut facts: Value = facts(&self.recording).into_iter().collect();
        facts["seed"] = seed_as_text(&facts["seed"]);
        facts["damage"] = json!(self.recording.damage());
        let settings = self.recording.setup().map(|setup| &setup.game.settings);
        json!({
            "facts": facts,
            "viewport": settings.map(|settings| (settings.width, settings.height)),
            "millis": millis,
            "scores": scores,
            "keys": keys,
            "landmarkGap": if self.recording.is_inputs_only() { landmark_gap(&self.recording) } else { 1 },
        })
    }

    /// How things stand after this many steps.
    pub(super) fn moment(&self, number: usize, flags: &EnvFlags) -> Result<Value> {
        let count = self.last_moment();
        ensure!(number <= count, "the recording has {count} steps, so no step {number}");
        let mut progress = Progress::default();
        for step in self.recording.steps().iter().take(number) {
            progress.add(step.duration, &step.events, step.outcome());
        }
        let steps = self.recording.steps().get(..number).unwrap_or_default();
        if number > self.recording.num_steps() {
            (progress.steps, progress.held) = (number as u64, Default::default());
        }
        let events = steps.last().map_or(&[][..], |step| &step.events);
        Ok(json!({
            "tally": tally(&progress),
            "reward": steps.last().map_or(0.0, |step| step.reward),
            "events": events.iter().map(Event::to_string).collect::<Vec<_>>(),
            "held": progress.held,
            // The inputs are worth showing even without the frame.
            "frame": self.frame(number, flags).unwrap_or_else(|error| json!({ "error": format!("{error:#}") })),
        }))
    }

    fn last_moment(&self) -> usize {
        self.recording.num_steps().max(self.frame_steps.last().copied().unwrap_or(0))
    }

    fn frame(&self, number: usize, flags: &EnvFlags) -> Result<Value> {
        let latest = self.frame_steps.partition_point(|&before| before <= number).checked_sub(1);
        let is_stored = latest.is_some_and(|index| self.frame_steps[index] == number);
        let stored = latest.filter(|_| is_stored).map(|index| self.recording.read_obs(index));
        if !matches!(stored, Some(Ok(_))) && self.recording.setup().is_some() {
            let mut drawing = self.drawing.lock().expect("no holder panics");
            return Ok(match drawing.work_towards(number, flags)? {
                Drawn::Frame(png) => {
                    let damage =
                        stored.and_then(Result::err).map(|error| format!("Drawn again from the seed, since {error}."));
                    let notes = [damage.as_slice(), &drawing.differences].concat();
                    json!({ "url": data_url(&png), "notes": notes })
                }
                Drawn::Reached(step) => json!({ "reached": step }),
            });
        }
        let index = latest.context("no frame was recorded this early, and without a seed none can be drawn")?;
        let note = match self.recording.steps_before_obs(index) {
            None if number > self.recording.num_steps() => Some("This step's events and reward are lost.".into()),
            None if self.recording.damage().is_some() => Some("Each frame is taken to follow one step.".into()),
            None => {
                Some("The original μniverse did not record when a frame was seen, so they are spread evenly.".into())
            }
            Some(before) => (before != number).then(|| format!("This is the frame after step {before}.")),
        };
        let frame = stored.unwrap_or_else(|| self.recording.read_obs(index))?;
        Ok(json!({ "url": data_url(&frame.png()), "notes": note.as_slice() }))
    }
}
