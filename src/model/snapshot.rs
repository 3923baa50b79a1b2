//! A moment of an episode, kept as the seed and steps that lead to it.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::error::{Error, Result};
use super::format::{Format, Versioned};
use super::limits::MAX_HISTORY_BYTES;
use super::options::Fonts;
use super::setup::GameId;
use super::step::RecordedStep;

/// Format 2 added `fonts` and `checksum`.
const FORMAT: u32 = 2;

/// An episode's steps so far, a line of JSON each; `None` once they are over the limit.
#[derive(Clone, PartialEq)]
pub(crate) struct History(Option<Vec<u8>>);

impl History {
    pub(crate) fn new() -> Self {
        Self(Some(Vec::new()))
    }

    pub(crate) fn lost() -> Self {
        Self(None)
    }

    pub(crate) fn push(&mut self, step: &RecordedStep) {
        if let Some(lines) = &mut self.0 {
            serde_json::to_writer(&mut *lines, step).expect("it is plain data");
            lines.push(b'\n');
        }
        self.0.take_if(|lines| lines.len() > MAX_HISTORY_BYTES);
    }

    /// For [`go_back_to`](Self::go_back_to).
    pub(crate) fn mark(&self) -> usize {
        self.0.as_ref().map_or(0, Vec::len)
    }

    pub(crate) fn go_back_to(&mut self, mark: usize) {
        self.0.iter_mut().for_each(|lines| lines.truncate(mark));
    }

    pub(crate) fn snapshot(&self, game: GameId, seed: u64, fonts: Fonts) -> Result<Snapshot> {
        let too_long = || {
            let limit = MAX_HISTORY_BYTES >> 20;
            Error::Invalid(format!("this episode's inputs are over the limit of {limit} MiB for a snapshot"))
        };
        Ok(Snapshot { game, seed, fonts, lines: self.0.clone().ok_or_else(too_long)? })
    }

    /// Its [`mark`](Self::mark), if `snapshot` begins with all its steps.
    pub(crate) fn mark_in(&self, snapshot: &Snapshot) -> Option<usize> {
        self.0.as_deref().filter(|lines| snapshot.lines.starts_with(lines)).map(<[u8]>::len)
    }
}

/// A moment that [`Env::restore`](crate::Env::restore) can return to, in any process.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Value")]
pub struct Snapshot {
    game: GameId,
    seed: u64,
    fonts: Fonts,
    lines: Vec<u8>,
}

impl Snapshot {
    /// The game that it is of.
    pub fn game(&self) -> &GameId {
        &self.game
    }

    /// Its episode's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The fonts that its episode had. They decide where text and the elements around it lie.
    pub fn fonts(&self) -> Fonts {
        self.fonts
    }

    /// How many steps lead to it.
    pub fn num_steps(&self) -> usize {
        count_lines(&self.lines)
    }

    /// The steps that lead to it.
    pub fn steps(&self) -> impl Iterator<Item = RecordedStep> {
        self.steps_after(0)
    }

    /// `mark` is that of a [`History`] with which it begins.
    pub(crate) fn steps_after(&self, mark: usize) -> impl Iterator<Item = RecordedStep> {
        parse(&self.lines[mark..]).map(|step| step.expect("they were checked"))
    }

    pub(crate) fn num_steps_before(&self, mark: usize) -> usize {
        count_lines(&self.lines[..mark])
    }

    /// As JSON, with its steps compressed.
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("it is plain data")
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        serde_json::from_slice(bytes).map_err(|error| Error::Invalid(format!("this is no usable snapshot: {error}")))
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Snapshot({}, seed {}, {} steps)", self.game.name, self.seed, self.num_steps())
    }
}

fn count_lines(lines: &[u8]) -> usize {
    lines.iter().filter(|&&byte| byte == b'\n').count()
}

fn parse(lines: &[u8]) -> impl Iterator<Item = serde_json::Result<RecordedStep>> {
    lines.split_inclusive(|&byte| byte == b'\n').map(serde_json::from_slice)
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: Format<FORMAT>,
    game: GameId,
    #[serde(with = "super::format::decimal")]
    seed: u64,
    /// The lines, in zlib and then base64.
    steps: String,
    #[serde(default = "Fonts::unless_stated")]
    fonts: Fonts,
    checksum: Option<String>,
}

/// Of all the other keys as they are stored, sorted, so that it does not depend on which of them a release knows.
fn checksum(mut stored: Value) -> String {
    stored.as_object_mut().map(|keys| keys.remove("checksum"));
    stored.sort_all_objects();
    format!("{:032x}", xxh3_128(stored.to_string().as_bytes()))
}

impl From<Snapshot> for Stored {
    fn from(Snapshot { game, seed, fonts, lines }: Snapshot) -> Self {
        let mut packed = Vec::new();
        ZlibEncoder::new(&lines[..], Compression::default()).read_to_end(&mut packed).expect("it reads memory");
        let stored =
            Self { format: Format::CURRENT, game, seed, steps: BASE64_STANDARD.encode(packed), fonts, checksum: None };
        Self { checksum: Some(checksum(json!(stored))), ..stored }
    }
}

impl TryFrom<Value> for Snapshot {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        // The version comes first, so that a later format's keys are not blamed.
        let Versioned { format } = Versioned::deserialize(&value).map_err(|error| error.to_string())?;
        Format::<FORMAT>::try_from(format)?;
        let Stored { game, seed, steps, fonts, checksum: stated, .. } =
            Stored::deserialize(&value).map_err(|error| error.to_string())?;
        if (format > 1 || stated.is_some()) && stated != Some(checksum(value)) {
            return Err("it has been changed or damaged, since its checksum is wrong".into());
        }
        let damaged = |why: &dyn std::fmt::Display| format!("its steps are damaged ({why})");
        let packed = BASE64_STANDARD.decode(steps).map_err(|error| damaged(&error))?;
        let mut lines = Vec::new();
        let mut unpacking = ZlibDecoder::new(&packed[..]).take(MAX_HISTORY_BYTES as u64 + 1);
        if unpacking.read_to_end(&mut lines).map_err(|error| damaged(&error))? > MAX_HISTORY_BYTES {
            return Err(format!("its steps are over the limit of {} MiB", MAX_HISTORY_BYTES >> 20));
        }
        let (mut history, mut ended) = (History::new(), false);
        for step in parse(&lines) {
            let step = step.map_err(|error| damaged(&error))?;
            if std::mem::replace(&mut ended, step.done) {
                return Err(damaged(&"one follows the end"));
            }
            history.push(&step);
        }
        history.snapshot(game, seed, fonts).map_err(|error| error.to_string())
    }
}
