//! Saves frames as an animated GIF that plays at the game's speed.

use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, Frame};
use muniverse::Obs;
use tempfile::NamedTempFile;

/// Frames wait in memory, so that coding them does not count against the game's speed.
const MAX_LENGTH: Duration = Duration::from_secs(20);
const MAX_BYTES: usize = 1 << 30;
/// From 1 (best colours) to 30 (quickest).
const QUANTIZER_SPEED: i32 = 20;

pub(crate) struct Gif {
    path: PathBuf,
    file: NamedTempFile,
    frame_time: Duration,
    frames: Vec<Obs>,
}

impl Gif {
    /// Fails now if the folder cannot be written to; an existing file stays until `save`.
    pub(crate) fn create(path: &Path, frame_time: Duration) -> anyhow::Result<Self> {
        let path = std::path::absolute(path)?;
        let readable = std::os::unix::fs::PermissionsExt::from_mode(0o666);
        let file = tempfile::Builder::new().permissions(readable).tempfile_in(path.parent().unwrap_or(&path));
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, file, frame_time, frames: Vec::new() })
    }

    pub(crate) fn add(&mut self, obs: &Obs) {
        let count = self.frames.len();
        if self.frame_time * (count as u32) < MAX_LENGTH && count * obs.pixels().len() < MAX_BYTES {
            self.frames.push(obs.clone());
        }
    }

    pub(crate) fn save(self) -> anyhow::Result<()> {
        let failed = format!("cannot write {}", self.path.display());
        let mut file = BufWriter::new(self.file);
        encode(&self.frames, self.frame_time, &mut file).context(failed.clone())?;
        file.into_inner().context(failed.clone())?.persist(&self.path).context(failed)?;
        Ok(())
    }
}

fn encode(frames: &[Obs], frame_time: Duration, out: impl std::io::Write) -> image::ImageResult<()> {
    let mut encoder = GifEncoder::new_with_speed(out, QUANTIZER_SPEED);
    encoder.set_repeat(Repeat::Infinite)?;
    // A GIF counts hundredths of a second. Rounding each frame's start, not its length, keeps the pace.
    let start = |index: u32| ((frame_time * index).as_millis() as u32 + 5) / 10 * 10;
    for (index, obs) in (0..).zip(frames) {
        let delay = Delay::from_numer_denom_ms(start(index + 1) - start(index), 1);
        encoder.encode_frame(Frame::from_parts(DynamicImage::from(obs.image()).into_rgba8(), 0, 0, delay))?;
    }
    Ok(())
}
