//! Encodes and writes frames, in order, on a thread of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};

use super::files::replace_file;
use crate::model::{Error, Obs, Result};

const QUEUE_LENGTH: usize = 8;
/// The queue, the frame being written, and the one waiting for room.
pub(super) const MAX_UNWRITTEN: usize = QUEUE_LENGTH + 2;

enum Job {
    Write(PathBuf, Obs),
    /// Dropped when its turn comes.
    Signal(SyncSender<()>),
}

/// The first frame that could not be written, and why.
type Failure = OnceLock<(PathBuf, String)>;

pub(super) struct FrameWriter {
    jobs: SyncSender<Job>,
    failure: Arc<Failure>,
}

impl FrameWriter {
    pub(super) fn start(folder: &Path) -> Result<Self> {
        let (jobs, queue) = sync_channel(QUEUE_LENGTH);
        let failure = Arc::<Failure>::default();
        let noted = Arc::clone(&failure);
        let thread = std::thread::Builder::new().name("muniverse-frames".into());
        fs::create_dir_all(folder)
            .and_then(|()| thread.spawn(move || write_all(queue, &noted)))
            .map_err(|error| Error::cannot_write(folder, error))?;
        Ok(Self { jobs, failure })
    }

    /// Waits while the queue is full.
    pub(super) fn add(&self, path: PathBuf, obs: Obs) -> Result<()> {
        // The thread ends early only after noting a failure.
        let _ = self.jobs.send(Job::Write(path, obs));
        self.check()
    }

    /// Waits until every frame is written.
    pub(super) fn flush(&self) -> Result<()> {
        let (signal, reached) = sync_channel(0);
        drop(self.jobs.send(Job::Signal(signal)));
        let _ = reached.recv();
        self.check()
    }

    pub(super) fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |(path, problem)| Err(Error::cannot_write(path, problem)))
    }
}

fn write_all(queue: Receiver<Job>, failure: &Failure) {
    for job in queue {
        match job {
            Job::Signal(signal) => drop(signal),
            Job::Write(path, obs) => {
                if let Err(Error::Write { path, problem }) = replace_file(&path, |file| file.write_all(&obs.png())) {
                    failure.get_or_init(|| (path, problem));
                    return;
                }
            }
        }
    }
}
