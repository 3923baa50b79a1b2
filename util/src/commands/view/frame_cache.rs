//! Drawn frames, in a temporary file that has no name and so goes with the process.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};

/// At this size the file starts afresh, and frames are drawn again when they are asked for.
const MAX_BYTES: u64 = 2 << 30;

#[derive(Default)]
pub(super) struct FrameCache {
    file: Option<File>,
    /// By step, where its PNG starts and how long it is.
    places: HashMap<usize, (u64, usize)>,
    end: u64,
}

impl FrameCache {
    pub(super) fn bytes(&self) -> u64 {
        self.end
    }

    pub(super) fn has(&self, step: usize) -> bool {
        self.places.contains_key(&step)
    }

    pub(super) fn get(&self, step: usize) -> Result<Option<Vec<u8>>> {
        let Some((file, &(start, length))) = self.file.as_ref().zip(self.places.get(&step)) else { return Ok(None) };
        let mut png = vec![0; length];
        file.read_exact_at(&mut png, start)?;
        Ok(Some(png))
    }

    pub(super) fn add(&mut self, step: usize, png: &[u8]) -> Result<()> {
        if self.end + png.len() as u64 > MAX_BYTES {
            *self = Self::default();
        }
        let place =
            || format!("cannot keep a frame in {}; TMPDIR names another folder", std::env::temp_dir().display());
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok).with_context(place)?;
        self.file.insert(file).write_all_at(png, self.end).with_context(place)?;
        self.places.insert(step, (self.end, png.len()));
        self.end += png.len() as u64;
        Ok(())
    }
}
