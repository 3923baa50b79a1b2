//! `info.json`: the original's description of a recording, with our additions in keys that it ignores.

use std::fmt;
use std::path::Path;

use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::contents::{Contents, Damage, FORMAT, FrameEntry};
use super::files::{INFO, replace_file, without_byte_order_mark};
use crate::model::{Error, Format, RecordedStep, Result, Setup, Versioned, is_default, step_length};
use crate::original::Action;

/// Steps come last, so that a file that is cut short loses only some of them.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Info<'a> {
    muniverse: Additions<&'a [FrameEntry]>,
    num_obs: usize,
    steps: WrittenSteps<'a>,
}

#[derive(Serialize, Deserialize)]
struct Additions<Entries> {
    format: Format<FORMAT>,
    setup: Option<Setup>,
    frames: Entries,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct InfoStep {
    time: u64,
    reward: f64,
    done: bool,
    events: Option<Vec<Action>>,
    #[serde(default, skip_serializing_if = "is_default")]
    truncated: bool,
}

/// Converts as it is read, since the original's events take much more memory than ours.
#[derive(Deserialize)]
#[serde(try_from = "InfoStep")]
struct ReadStep(RecordedStep);

impl TryFrom<InfoStep> for ReadStep {
    type Error = Error;

    fn try_from(InfoStep { time, reward, done, events, truncated }: InfoStep) -> Result<Self> {
        let events =
            events.iter().flatten().filter_map(|action| action.to_event().transpose()).collect::<Result<_>>()?;
        Ok(Self(RecordedStep { duration: step_length(time)?, events, reward, done, truncated }))
    }
}

/// Converts as it is written.
struct WrittenSteps<'a>(&'a [RecordedStep]);

impl Serialize for WrittenSteps<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.iter().map(|step| InfoStep {
            time: step.duration.as_nanos() as u64,
            reward: step.reward,
            done: step.done,
            events: (!step.events.is_empty()).then(|| step.events.iter().map(Action::from).collect()),
            truncated: step.truncated,
        }))
    }
}

pub(super) fn write(folder: &Path, contents: &Contents) -> Result<()> {
    let info = Info {
        muniverse: Additions { format: Format::CURRENT, setup: contents.setup.clone(), frames: &contents.entries },
        num_obs: contents.num_obs(),
        steps: WrittenSteps(&contents.steps),
    };
    let path = folder.join(INFO);
    // The journal is removed next, so this must outlast a power cut.
    let file = replace_file(&path, |file| Ok(serde_json::to_writer(file, &info)?))?;
    file.sync_data().map_err(|error| Error::cannot_write(&path, error))
}

/// `None` if the original wrote the file, or it is damaged.
pub(super) fn version(bytes: &[u8]) -> Option<u32> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Info {
        muniverse: Versioned,
    }
    serde_json::from_slice::<Info>(without_byte_order_mark(bytes)).ok().map(|info| info.muniverse.format)
}

/// `frames_on_disk` stands in for a count that cannot be read.
pub(super) fn parse(bytes: &[u8], frames_on_disk: impl FnOnce() -> usize) -> Result<Contents, Damage> {
    let (mut read, mut json) = (Read::default(), serde_json::Deserializer::from_slice(without_byte_order_mark(bytes)));
    let problem = match json.deserialize_map(&mut read).and_then(|()| json.end()) {
        Err(error) => Some(error.to_string()),
        Ok(()) => read.num_obs.is_none().then(|| "it has no `NumObs`".into()),
    };
    let num_obs = read.num_obs.map_or_else(frames_on_disk, |count| count as usize);
    let (contents, all_fit) = contents_of(read, num_obs);
    match problem.or_else(|| (!all_fit).then(|| "its list of frames does not fit its steps".into())) {
        None => Ok(Contents { finished: true, ..contents }),
        Some(problem) => Err(Damage { problem, readable: Some(contents.into()) }),
    }
}

/// Filled as the file is read, so that it keeps what came before any damage.
#[derive(Default)]
struct Read {
    muniverse: Option<Additions<Vec<FrameEntry>>>,
    num_obs: Option<u32>,
    steps: Vec<RecordedStep>,
}

impl<'de> Visitor<'de> for &mut Read {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object with `NumObs` and `Steps`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "Muniverse" => self.muniverse = map.next_value()?,
                "NumObs" => self.num_obs = map.next_value()?,
                "Steps" => map.next_value_seed(ReadSteps(&mut self.steps))?,
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

struct ReadSteps<'a>(&'a mut Vec<RecordedStep>);

impl<'de> DeserializeSeed<'de> for ReadSteps<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ReadSteps<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of steps, or null")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(ReadStep(step)) = list.next_element()? {
            self.0.push(step);
        }
        Ok(())
    }
}

/// Keeps only the frames that fit the steps, and says whether all did.
fn contents_of(Read { muniverse, steps, .. }: Read, num_obs: usize) -> (Contents, bool) {
    let by_the_original = muniverse.is_none();
    let (setup, mut entries) = muniverse.map(|ours| (ours.setup, ours.frames)).unwrap_or_default();
    let (listed, unmarked_frames) = (entries.len(), num_obs.saturating_sub(entries.len()));
    let mut earliest = 0;
    let fits =
        |entry: &&FrameEntry| (std::mem::replace(&mut earliest, entry.after)..=steps.len()).contains(&entry.after);
    entries.truncate(entries.iter().take(num_obs).take_while(fits).count());
    // Only the original writes frames that it does not list, and it writes no setup.
    let surplus = if setup.is_some() { unmarked_frames } else { 0 };
    let all_fit = entries.len() == listed && surplus == 0;
    let unmarked_frames = unmarked_frames - surplus;
    (Contents { setup, steps, unmarked_frames, entries, by_the_original, ..Contents::default() }, all_fit)
}
