//! `info.json`: the original's description of a recording, with our additions in keys that it ignores.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::files::{replace_file, without_byte_order_mark};
use super::{Contents, Damage, FORMAT, Mark};
use crate::original::Action;
use crate::recorded_step::is_default;
use crate::snapshot::Format;
use crate::{Error, RecordedStep, Result, Setup};

pub(super) const FILE_NAME: &str = "info.json";
/// What both we and the original write between two steps.
const BETWEEN_STEPS: &[u8] = br#",{"Time""#;

/// Steps come last, so that a file that is cut short loses only some of them.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Info<Marks, Steps> {
    muniverse: Option<Additions<Marks>>,
    num_obs: u32,
    steps: Option<Steps>,
}

#[derive(Serialize, Deserialize)]
struct Additions<Marks> {
    format: Format<FORMAT>,
    setup: Option<Setup>,
    frames: Marks,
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
        Ok(Self(RecordedStep { duration: Duration::from_nanos(time), events, reward, done, truncated }))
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
        muniverse: Some(Additions { format: Format::CURRENT, setup: contents.setup.clone(), frames: &contents.marks }),
        num_obs: contents.num_obs() as u32,
        steps: Some(WrittenSteps(&contents.steps)),
    };
    let path = folder.join(FILE_NAME);
    // The journal is removed next, so this must outlast a power cut.
    let file = replace_file(&path, |file| Ok(serde_json::to_writer(file, &info)?))?;
    file.sync_data().map_err(|error| Error::cannot_write(&path, error))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Contents, Damage> {
    let bytes = without_byte_order_mark(bytes);
    let info = serde_json::from_slice(bytes).map_err(|error| Damage {
        readable: steps_before(&error, bytes).map(|info| contents_of(info).0.into()),
        problem: error.to_string(),
    })?;
    match contents_of(info) {
        (contents, true) => Ok(Contents { finished: true, ..contents }),
        (contents, false) => {
            Err(Damage { problem: "its list of frames does not fit its steps".into(), readable: Some(contents.into()) })
        }
    }
}

type ReadInfo = Info<Vec<Mark>, Vec<ReadStep>>;

/// Cuts the file off at the last whole step before the error.
fn steps_before(error: &serde_json::Error, bytes: &[u8]) -> Option<ReadInfo> {
    let earlier_lines = bytes.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
    let before = bytes.get(..earlier_lines.map(<[u8]>::len).sum::<usize>() + error.column())?;
    let end = before.windows(BETWEEN_STEPS.len()).rposition(|window| window == BETWEEN_STEPS)?;
    serde_json::from_slice(&[&before[..end], b"]}"].concat()).ok()
}

/// Keeps only the frames that fit the steps, and says whether all did.
fn contents_of(Info { muniverse, num_obs, steps }: ReadInfo) -> (Contents, bool) {
    let steps: Vec<_> = steps.into_iter().flatten().map(|ReadStep(step)| step).collect();
    let (setup, mut marks) = muniverse.map(|ours| (ours.setup, ours.frames)).unwrap_or_default();
    let (listed, unmarked_frames) = (marks.len(), (num_obs as usize).saturating_sub(marks.len()));
    let mut earliest = 0;
    let fits = |mark: &&Mark| (std::mem::replace(&mut earliest, mark.after)..=steps.len()).contains(&mark.after);
    marks.truncate(marks.iter().take(num_obs as usize).take_while(fits).count());
    // Only the original writes frames without marks, and it writes no setup.
    let surplus = if setup.is_some() { unmarked_frames } else { 0 };
    let all_fit = marks.len() == listed && surplus == 0;
    (Contents { setup, steps, unmarked_frames: unmarked_frames - surplus, marks, ..Contents::default() }, all_fit)
}
