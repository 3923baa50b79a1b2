//! Running a server until it ends or is told to.

use std::time::Duration;

use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};

/// How long a step that is under way may take to finish.
const GRACE: Duration = Duration::from_secs(2);

/// A signal drops the server and its tasks, which finishes their recordings.
pub(crate) fn until_stopped(server: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let [interrupt, terminate, hangup] = [SignalKind::interrupt, SignalKind::terminate, SignalKind::hangup];
        let [mut interrupt, mut terminate, mut hangup] =
            [signal(interrupt())?, signal(terminate())?, signal(hangup())?];
        tokio::select! {
            outcome = server => outcome,
            _ = interrupt.recv() => Ok(()),
            _ = terminate.recv() => Ok(()),
            _ = hangup.recv() => Ok(()),
        }
    });
    runtime.shutdown_timeout(GRACE);
    outcome
}
