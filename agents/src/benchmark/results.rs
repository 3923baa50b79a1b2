//! An evaluation's folder. Its recordings are the truth, and `results.json` is worked out from them, so a run that is
//! killed at any moment can go on.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use muniverse::{EnvSpec, Error, Recording, Result};

use super::report::{Episode, FORMAT, Played, Report};
use super::suite::Suite;

const REPORT: &str = "results.json";
const MAX_REPORT_BYTES: u64 = 256 << 20;

/// The episodes of a suite that one player has played so far.
pub struct Results {
    folder: PathBuf,
    suite: Suite,
    specs: Vec<EnvSpec>,
    player: String,
    played: Played,
    /// It is locked while this lives, since a second run would take this one's episodes for abandoned ones.
    _lock: File,
}

impl Results {
    /// Starts an evaluation in `folder`, or goes on with the one that is there. `find` gives a game's spec.
    pub fn open(folder: &Path, suite: Suite, player: &str, find: impl Fn(&str) -> Result<EnvSpec>) -> Result<Self> {
        let specs = suite.games.iter().map(|game| find(&game.name)).collect::<Result<Vec<_>>>()?;
        let folder = std::path::absolute(folder).map_err(cannot_use(folder))?;
        let has_report = folder.join(REPORT).exists();
        if !has_report && ["recordings", "unfinished"].iter().any(|name| folder.join(name).exists()) {
            let problem = "it has a folder named recordings or unfinished, but no results.json; name a new folder";
            return Err(cannot_use(&folder)(io::Error::other(problem)));
        }
        let lock = fs::create_dir_all(&folder).and_then(|()| File::open(&folder)).map_err(cannot_use(&folder))?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(cannot_use(&folder)(io::Error::other("another evaluation is running in it")));
        }
        let earlier = has_report.then(|| read_report(&folder)).transpose()?;
        if let Some(earlier) = earlier.filter(|earlier| earlier.suite != suite || earlier.player != player) {
            let (games, Suite { name, episodes, .. }) = (earlier.suite.games.len(), &earlier.suite);
            let held = format!("{:?} on {games} games of {name}, with {episodes} episodes each", earlier.player);
            let problem = format!("it holds another evaluation, of {held}; name a new folder");
            return Err(cannot_use(&folder)(io::Error::other(problem)));
        }
        let mut played = Played::new();
        for (spec, seed) in specs.iter().flat_map(|spec| suite.test_seeds().map(move |seed| (spec, seed))) {
            let path = recording_path(&folder, &spec.name, seed);
            if path.exists() {
                played.entry(spec.name.clone()).or_default().insert(seed, outcome(seed, &Recording::open(path)?));
            }
        }
        let mut results = Self { folder, suite, specs, player: player.into(), played, _lock: lock };
        results.write_report()?;
        // A run that was killed may have left whole episodes.
        results.unfinished().iter_mut().try_for_each(Recording::finish)?;
        results.collect().map(|()| results)
    }

    /// The suite that is being played.
    pub fn suite(&self) -> &Suite {
        &self.suite
    }

    /// Each game that is not finished, with the seeds that it still has to be played on.
    pub fn remaining(&self) -> Vec<(&EnvSpec, Vec<u64>)> {
        let seeds =
            |spec: &EnvSpec| self.suite.test_seeds().filter(|&seed| self.is_due(&spec.name, seed)).collect::<Vec<_>>();
        self.specs.iter().map(|spec| (spec, seeds(spec))).filter(|(_, seeds)| !seeds.is_empty()).collect()
    }

    /// Where episodes must be recorded.
    pub fn record_folder(&self) -> PathBuf {
        self.folder.join("unfinished")
    }

    /// Counts each finished recording in the [`record_folder`](Self::record_folder) that is a whole episode.
    pub fn collect(&mut self) -> Result<()> {
        let mut has_changed = false;
        for recording in self.unfinished() {
            let Some(setup) = recording.setup() else { continue };
            let Some(spec) = self.specs.iter().find(|spec| spec.name == setup.game.name) else { continue };
            if recording.is_finished()
                && self.is_due(&spec.name, setup.seed)
                && is_whole(&recording, self.suite.step_limit(spec))
            {
                let path = recording_path(&self.folder, &spec.name, setup.seed);
                let parent = path.parent().expect("it is inside the folder");
                fs::create_dir_all(parent)
                    .and_then(|()| fs::rename(recording.path(), &path))
                    .map_err(cannot_use(&path))?;
                self.played.entry(spec.name.clone()).or_default().insert(setup.seed, outcome(setup.seed, &recording));
                has_changed = true;
            }
        }
        if has_changed { self.write_report() } else { Ok(()) }
    }

    /// The recordings that have not been counted. One that cannot be read, as when it has only just begun, is left out.
    pub fn unfinished(&self) -> Vec<Recording> {
        let entries = fs::read_dir(self.record_folder()).into_iter().flatten().flatten();
        entries.filter_map(|entry| Recording::open(entry.path()).ok()).collect()
    }

    /// Removes those, with their folder. Call it only while nothing is being recorded.
    pub fn discard_unfinished(&self) -> Result<()> {
        let folder = self.record_folder();
        if folder.exists() { fs::remove_dir_all(&folder).map_err(cannot_use(&folder)) } else { Ok(()) }
    }

    /// The scores so far.
    pub fn report(&self) -> Report {
        Report::new(&self.suite, &self.player, &self.played)
    }

    fn is_due(&self, game: &str, seed: u64) -> bool {
        self.suite.test_seeds().contains(&seed) && !self.played.get(game).is_some_and(|seeds| seeds.contains_key(&seed))
    }

    fn write_report(&self) -> Result<()> {
        let report = self.report();
        let json = serde_json::to_string_pretty(&report).expect("a report is plain data");
        [(REPORT, json), ("results.md", report.to_string())].into_iter().try_for_each(|(name, text)| {
            let (draft, path) = (self.folder.join(format!(".{name}")), self.folder.join(name));
            let written = File::create(&draft).and_then(|mut file| writeln!(file, "{text}"));
            written.and_then(|()| fs::rename(draft, &path)).map_err(cannot_use(&path))
        })
    }
}

pub(super) fn read_report(folder: &Path) -> Result<Report> {
    let path = folder.join(REPORT);
    let read = || {
        if fs::metadata(&path)?.len() > MAX_REPORT_BYTES {
            return Err(io::Error::other(format!("it is over the limit of {} MiB", MAX_REPORT_BYTES >> 20)));
        }
        let json: serde_json::Value = serde_json::from_str(&encoding_rs::UTF_8.decode(&fs::read(&path)?).0)?;
        if json["format"].as_u64() > Some(FORMAT.into()) {
            return Err(io::Error::other(format!(
                "its format is newer than {FORMAT}, the latest that this release reads"
            )));
        }
        let report: Report = serde_json::from_value(json)?;
        report.suite.check().map_err(io::Error::other).map(|()| report)
    };
    read().map_err(cannot_use(&path))
}

pub(super) fn recording_path(folder: &Path, game: &str, seed: u64) -> PathBuf {
    folder.join("recordings").join(game).join(format!("seed-{seed}"))
}

/// Whether it goes to the game's end or to the step limit, and no further.
pub(super) fn is_whole(recording: &Recording, step_limit: u64) -> bool {
    let steps = recording.num_steps() as u64;
    steps == step_limit || steps < step_limit && recording.steps().last().is_some_and(|step| step.done)
}

pub(super) fn outcome(seed: u64, recording: &Recording) -> Episode {
    let score = recording.steps().iter().fold(0.0, |total, step| total + step.reward);
    Episode { seed, score, steps: recording.num_steps() as u64 }
}

fn cannot_use(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::Invalid(format!("cannot use {}: {error}", path.display()))
}
