//! The recordings below a folder, each with a summary.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use muniverse::Recording;
use serde_json::{Value, json};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use crate::support::describe::summary;
use crate::support::flags::ReadFlags;
use crate::web::SLICE;

const MAX_RECORDINGS: usize = 100_000;
const MAX_ENTRIES: usize = 1_000_000;
const MAX_DEPTH: usize = 16;
const FRAMES: &str = "frames";

/// When a recording's list of steps last changed, and its size.
pub(super) type Stamp = (SystemTime, u64);

/// `None` if the folder holds no recording.
pub(super) fn stamp(folder: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(Recording::steps_file(folder)?).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Whether the folder's `info.json` is sound JSON about something else.
fn has_unrelated_info(folder: &Path) -> bool {
    let info =
        Recording::steps_file(folder).filter(|file| file.ends_with("info.json") && !folder.join(FRAMES).exists());
    let json = info.and_then(|file| serde_json::from_slice::<Value>(&fs::read(file).ok()?).ok());
    json.is_some_and(|json| ["NumObs", "Steps", "Muniverse"].iter().all(|key| json.get(key).is_none()))
}

struct Entry {
    folder: PathBuf,
    stamp: Stamp,
    row: Option<Value>,
}

pub(super) struct Index {
    root: PathBuf,
    /// By a hash of the path, so that no request ever names a file.
    entries: BTreeMap<String, Entry>,
    /// Whether a page is part way through the list.
    is_reading: bool,
}

impl Index {
    pub(super) fn scan(root: &Path) -> Result<Self> {
        let mut index = Self { root: std::path::absolute(root)?, entries: BTreeMap::new(), is_reading: false };
        index.rescan().map(|()| index)
    }

    fn rescan(&mut self) -> Result<()> {
        let root = self.root.display();
        fs::read_dir(&self.root).with_context(|| format!("cannot read the folder {root}"))?;
        let mut walk = WalkDir::new(&self.root).follow_links(true).max_depth(MAX_DEPTH).into_iter();
        let (mut found, mut seen) = (BTreeMap::new(), 0);
        let id_of = |folder: &Path| format!("{:016x}", xxh3_64(folder.as_os_str().as_encoded_bytes()));
        while let Some(entry) = walk.next() {
            seen += 1;
            ensure!(seen <= MAX_ENTRIES, "{root} holds over {MAX_ENTRIES} other files; name a folder inside it");
            let Some(folder) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
            let folder = folder.into_path();
            if folder.ends_with(FRAMES) && folder.parent().is_some_and(|parent| found.contains_key(&id_of(parent))) {
                walk.skip_current_dir();
                continue;
            }
            let Some(stamp) = stamp(&folder).filter(|_| !has_unrelated_info(&folder)) else { continue };
            let id = id_of(&folder);
            let row = self.entries.get(&id).filter(|known| known.stamp == stamp).and_then(|known| known.row.clone());
            found.insert(id, Entry { folder, stamp, row });
            ensure!(
                found.len() <= MAX_RECORDINGS,
                "{root} holds over {MAX_RECORDINGS} recordings; name a folder inside it"
            );
        }
        self.entries = found;
        Ok(())
    }

    pub(super) fn folder_of(&mut self, id: &str) -> Result<PathBuf> {
        if !self.entries.contains_key(id) {
            self.rescan()?;
        }
        Ok(self.entries.get(id).context("there is no such recording any more")?.folder.clone())
    }

    /// The rows that are known after one more slice of reading, and how many are still to come.
    pub(super) fn list(&mut self, read: &ReadFlags) -> Result<Value> {
        if !self.is_reading {
            self.rescan()?;
        }
        // Each reply repeats the earlier rows, so slices grow with their number.
        let deadline = Instant::now() + SLICE * (1 + self.entries.len() as u32 / 5000);
        let unread = self.entries.iter_mut().filter(|(_, entry)| entry.row.is_none());
        for (id, entry) in unread.take_while(|_| Instant::now() < deadline) {
            entry.row = Some(row(id, entry, &self.root, read));
        }
        let rows: Vec<_> = self.entries.values().filter_map(|entry| entry.row.as_ref()).collect();
        self.is_reading = rows.len() < self.entries.len();
        Ok(json!({ "folder": self.root.to_string_lossy(), "unread": self.entries.len() - rows.len(), "rows": rows }))
    }
}

fn row(id: &str, entry: &Entry, root: &Path, read: &ReadFlags) -> Value {
    let mut row = match read.open(&entry.folder) {
        Ok(recording) => {
            let damage = [("damage", json!(recording.damage())), ("damaged_frames", json!(recording.num_cut_frames()))];
            summary(&recording).into_iter().chain(damage).collect()
        }
        Err(error) => json!({ "error": error.to_string() }),
    };
    let inner = entry.folder.strip_prefix(root).ok().filter(|inner| !inner.as_os_str().is_empty());
    row["id"] = json!(id);
    row["path"] = json!(inner.unwrap_or(&entry.folder).to_string_lossy());
    row["seed"] = seed_as_text(&row["seed"]);
    row["modified"] = json!(entry.stamp.0.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs_f64());
    row
}

/// JavaScript's numbers cannot hold every seed.
pub(super) fn seed_as_text(seed: &Value) -> Value {
    json!(seed.as_u64().map(|seed| seed.to_string()))
}
