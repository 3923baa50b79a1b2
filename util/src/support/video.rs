//! Saves frames as a GIF or an MP4 that plays at the game's speed.

use std::fs::File;
use std::io::{BufWriter, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, Frame};
use muniverse::Obs;

pub(crate) const NO_FFMPEG: &str =
    "MP4 files need `ffmpeg` (Debian and Ubuntu: `apt-get install ffmpeg`); a GIF does not";
/// From 1 (best colours) to 30 (quickest).
const QUANTIZER_SPEED: i32 = 20;
/// A GIF counts hundredths of a second, and browsers slow down any frame that is shorter than two.
const GIF_UNIT: Duration = Duration::from_millis(10);
const GIF_DELAYS: std::ops::RangeInclusive<u64> = 2..=u16::MAX as u64;
/// Whole for the engine's shortest duration, and so for 1/15 and 1/60 s.
const TICKS_A_SECOND: u64 = 3_000_000;
const SHORTEST_MP4_FRAME: u64 = TICKS_A_SECOND / 120;
const USUAL_MP4_FRAME: u64 = TICKS_A_SECOND / 60;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Gif,
    Mp4,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("gif") => Ok(Self::Gif),
            Some("mp4") => Ok(Self::Mp4),
            _ => bail!("{} must end in .gif or .mp4", path.display()),
        }
    }
}

pub(crate) struct Video {
    path: PathBuf,
    /// The file being written. It has no name, so Ctrl-C leaves nothing behind.
    draft: File,
    format: Format,
}

impl Video {
    /// Fails now if the folder cannot be written to; an existing file stays until `save` has succeeded.
    pub(crate) fn create(path: &Path, format: Format) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let draft = tempfile::tempfile_in(folder_of(&path));
        Ok(Self { draft: draft.with_context(|| format!("cannot write {}", path.display()))?, path, format })
    }

    /// Shows each frame for its length.
    pub(crate) fn save(self, lengths: &[Duration], frames: impl Iterator<Item = Result<Obs>>) -> Result<()> {
        let mut size = None;
        let frames = frames.map(|frame| {
            let frame = frame?;
            let own = (frame.width(), frame.height());
            ensure!(*size.get_or_insert(own) == own, "its frames are not all of one size");
            Ok(frame)
        });
        let written = match self.format {
            Format::Gif => write_gif(&self.draft, lengths, frames),
            Format::Mp4 => write_mp4(&self.draft, lengths, frames),
        };
        written.and_then(|()| self.publish()).with_context(|| format!("{} was not saved", self.path.display()))
    }

    fn publish(&self) -> Result<()> {
        let readable = std::os::unix::fs::PermissionsExt::from_mode(0o666);
        let mut file = tempfile::Builder::new().permissions(readable).tempfile_in(folder_of(&self.path))?;
        (&self.draft).rewind()?;
        std::io::copy(&mut &self.draft, &mut file)?;
        file.persist(&self.path)?;
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Each length in whole units, or 0 for a frame that is too brief. Rounding ends, not lengths, keeps the pace.
fn in_units(lengths: &[Duration], unit: Duration, least: u64) -> Vec<u64> {
    let (mut elapsed, mut shown) = (Duration::ZERO, 0_u64);
    let counts = lengths.iter().enumerate().map(|(index, length)| {
        elapsed = elapsed.saturating_add(*length);
        let due = (elapsed.div_duration_f64(unit).round() as u64).saturating_sub(shown);
        // The last frame shows how it ended.
        let count = if due >= least || index + 1 == lengths.len() { due.max(least) } else { 0 };
        shown += count;
        count
    });
    counts.collect()
}

fn write_gif(file: &File, lengths: &[Duration], frames: impl Iterator<Item = Result<Obs>>) -> Result<()> {
    let mut file = BufWriter::new(file);
    let mut encoder = GifEncoder::new_with_speed(&mut file, QUANTIZER_SPEED);
    encoder.set_repeat(Repeat::Infinite)?;
    for (obs, units) in frames.zip(in_units(lengths, GIF_UNIT, *GIF_DELAYS.start())) {
        let (obs, delay) = (obs?, GIF_UNIT * units.min(*GIF_DELAYS.end()) as u32);
        if units > 0 {
            let image = DynamicImage::from(obs.image()).into_rgba8();
            encoder.encode_frame(Frame::from_parts(image, 0, 0, Delay::from_saturating_duration(delay)))?;
        }
    }
    drop(encoder);
    Ok(file.flush()?)
}

/// The longest frame of which every length is a multiple, so that even steps give one frame each.
fn mp4_frame_ticks(lengths: &[Duration]) -> u64 {
    fn common_divisor(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { common_divisor(b, a % b) }
    }
    let ticks = lengths.iter().map(|length| (length.as_secs_f64() * TICKS_A_SECOND as f64).round() as u64);
    Some(ticks.fold(0, common_divisor)).filter(|ticks| *ticks >= SHORTEST_MP4_FRAME).unwrap_or(USUAL_MP4_FRAME)
}

fn write_mp4(file: &File, lengths: &[Duration], mut frames: impl Iterator<Item = Result<Obs>>) -> Result<()> {
    let first = frames.next().context("there are no frames")??;
    let ticks = mp4_frame_ticks(lengths);
    let mut complaints = tempfile::tempfile()?;
    let spawned = Command::new("ffmpeg")
        .args(["-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgb24"])
        .args(["-video_size", &format!("{}x{}", first.width(), first.height())])
        .args(["-framerate", &format!("{TICKS_A_SECOND}/{ticks}"), "-i", "-"])
        // Players need this pixel format, and it needs even sides.
        .args(["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", "-movflags", "+faststart", "-f", "mp4"])
        // With `-`, ffmpeg would not seek in its output.
        .arg("/dev/stdout")
        .stdin(Stdio::piped())
        .stdout(file.try_clone()?)
        .stderr(complaints.try_clone()?)
        .spawn();
    let mut ffmpeg = spawned.map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!(NO_FFMPEG),
        _ => anyhow!("cannot run ffmpeg: {error}"),
    })?;
    let mut input = ffmpeg.stdin.take().expect("it is piped");
    let repeats = in_units(lengths, Duration::from_secs_f64(ticks as f64 / TICKS_A_SECOND as f64), 1);
    let fed = std::iter::once(Ok(first)).chain(frames).zip(repeats).try_for_each(|(obs, repeats)| {
        let obs = obs?;
        // Not as an `io::Error`: a broken pipe would be taken for our own output's.
        (0..repeats).try_for_each(|_| input.write_all(obs.rgb()).map_err(|error| anyhow!("ffmpeg stopped: {error}")))
    });
    drop(input);
    if !ffmpeg.wait()?.success() {
        let mut said = String::new();
        complaints.rewind().and_then(|()| complaints.read_to_string(&mut said))?;
        bail!("ffmpeg failed: {}", said.trim());
    }
    fed
}
