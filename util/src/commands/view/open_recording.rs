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

pub(super) struct OpenRecording {
    recording: Arc<Recording>,
    stamp: Option<Stamp>,
    /// For each stored frame, how many steps came before it.
    frame_steps: Vec<usize>,
    drawing: Mutex<Redraw>,
}

impl OpenRecording {
    pub(super) fn open(folder: &Path, read: &ReadFlags) -> Result<Self> {
        let (stamp, recording) = (stamp(folder), Arc::new(read.open(folder)?));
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
        let mut facts: Value = facts(&self.recording).into_iter().collect();
        facts["seed"] = seed_as_text(&facts["seed"]);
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
        let count = self.recording.num_steps();
        ensure!(number <= count, "the recording has {count} steps, so no step {number}");
        let (steps, mut progress) = (&self.recording.steps()[..number], Progress::default());
        for step in steps {
            progress.add(step.duration, &step.events, step.outcome());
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

    fn frame(&self, number: usize, flags: &EnvFlags) -> Result<Value> {
        let latest = self.frame_steps.partition_point(|&before| before <= number).checked_sub(1);
        let is_stored = latest.is_some_and(|index| self.frame_steps[index] == number);
        if !is_stored && self.recording.setup().is_some() {
            let mut drawing = self.drawing.lock().expect("no holder panics");
            return Ok(match drawing.work_towards(number, flags)? {
                Drawn::Frame(png) => json!({ "url": data_url(&png), "notes": drawing.differences }),
                Drawn::Reached(step) => json!({ "reached": step }),
            });
        }
        let index = latest.context("no frame was recorded this early, and without a seed none can be drawn")?;
        let note = match self.recording.steps_before_obs(index) {
            None => {
                Some("The original μniverse did not record when a frame was seen, so they are spread evenly.".into())
            }
            Some(before) => (before != number).then(|| format!("This is the frame after step {before}.")),
        };
        Ok(json!({ "url": data_url(&self.recording.read_obs(index)?.png()), "notes": note.as_slice() }))
    }
}
