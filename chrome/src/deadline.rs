//! Deadlines on a clock that stands still while the process does, as after Ctrl-Z or a scheduler's `SIGSTOP`.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// A waiting thread reads the clock twice as often as this. So in a longer gap between two readings, either nothing
/// was waiting or the process was stopped, and the rest of the gap does not count.
pub(crate) const LONGEST_GAP: Duration = Duration::from_millis(200);

/// When to stop waiting. Time for which the process is stopped does not bring it nearer.
#[derive(Clone, Copy, Debug)]
pub struct Deadline(Duration);

impl Deadline {
    /// For a wait that only an interruption ends.
    pub const NEVER: Self = Self(Duration::MAX);
    /// For a look that does not wait.
    pub const PASSED: Self = Self(Duration::ZERO);

    /// This long from now.
    pub fn after(timeout: Duration) -> Self {
        Self(running_time().saturating_add(timeout))
    }

    /// Zero once it has passed.
    pub fn time_left(self) -> Duration {
        self.0.saturating_sub(running_time())
    }

    /// Whether no time is left.
    pub fn has_passed(self) -> bool {
        self.time_left().is_zero()
    }
}

impl From<Instant> for Deadline {
    fn from(instant: Instant) -> Self {
        Self::after(instant.saturating_duration_since(Instant::now()))
    }
}

/// It takes no lock, which a forked child could find held.
fn running_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    static LAST_READING: AtomicU64 = AtomicU64::new(0);
    static TOTAL: AtomicU64 = AtomicU64::new(0);
    let now = START.elapsed().as_nanos() as u64;
    let gap = now.saturating_sub(LAST_READING.fetch_max(now, Ordering::Relaxed)).min(LONGEST_GAP.as_nanos() as u64);
    Duration::from_nanos(TOTAL.fetch_add(gap, Ordering::Relaxed) + gap)
}
