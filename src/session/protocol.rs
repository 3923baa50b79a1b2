//! The messages on the link. The page is untrusted, so nothing here assumes that it is honest.

use std::time::Duration;

use hyper::body::Bytes;
use serde::{Deserialize, Serialize};

use super::controls::BrowserEvent;
use super::script::PageSeed;
use crate::model::{Fault, Log, LogEntry, Profile};

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Command<'a> {
    Start,
    /// Another episode in the same page.
    Restart {
        seed: PageSeed,
    },
    /// Saves this moment in the page, and drops others.
    Keep {
        id: u64,
        forget: &'a [u64],
    },
    GoTo {
        id: u64,
    },
    /// Copies what was drawn small onto the page's canvases.
    Show,
    Step(StepCommand),
    /// One event made in the page, among others that the browser makes.
    Dispatch {
        event: BrowserEvent,
    },
    /// Waits for whatever the events so far have made the page load.
    Settle,
    Observe,
    /// The value of a tool's expression, or the game's `view()` for a player, or else its `state()`.
    State {
        expression: Option<&'a str>,
        for_player: bool,
    },
    /// Unobserved steps, as many of them as fit in `budget_ms` of real time.
    Steps {
        steps: &'a [StepCommand],
        budget_ms: f64,
    },
    Rehearse {
        steps: Vec<StepCommand>,
    },
    /// Where the page's time has gone since it was last asked.
    Profile,
    /// What the page said it needed has been done.
    Resume,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StepCommand {
    pub(crate) ticks: u64,
    pub(crate) events: Vec<BrowserEvent>,
    pub(crate) after_browser_input: bool,
    pub(crate) observe: bool,
}

/// To the nearest 1/3 µs, in which 1/15, 1/30 and 1/60 s are whole.
pub(crate) fn ticks(duration: Duration) -> u64 {
    ((duration.as_nanos() * 3 + 500) / 1000) as u64
}

/// What only the host can do for a page that is in the middle of a command.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Need {
    Frame,
    Screenshot,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum FrameKind {
    /// The payload is runs of changed pixels.
    Delta,
    /// The same, counting rows from the bottom.
    BottomUpDelta,
    /// The payload is a JPEG in base64.
    Jpeg,
    /// The page cannot read its own pixels.
    Screenshot,
}

#[derive(Default, Deserialize)]
pub(crate) struct PageLog {
    lines: Vec<LogEntry>,
    dropped: u64,
}

impl PageLog {
    pub(super) fn move_to(&mut self, log: &Log) {
        log.add_dropped(std::mem::take(&mut self.dropped));
        self.lines.drain(..).for_each(|entry| log.add(entry.kind, entry.text));
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Reply {
    pub(crate) need: Option<Need>,
    error: Option<String>,
    /// With an error: the adapter's method that failed, and what it threw.
    method: Option<String>,
    thrown: Option<String>,
    /// What the page has used that a shared renderer cannot keep apart.
    unshared: Option<String>,
    /// What the game has done that cannot be drawn small.
    needs_full_size: Option<String>,
    /// What the page has used that keeps it from restarting, saving and loading. The command was not carried out.
    pub(crate) obstacle: Option<String>,
    /// After a start: what the adapter can do.
    pub(crate) restarts: bool,
    pub(crate) saves: bool,
    /// The memory that a kept moment takes, apart from canvases.
    pub(crate) bytes: u32,
    pub(crate) score: Option<f64>,
    pub(crate) lives: Option<u32>,
    pub(crate) done: bool,
    pub(crate) truncated: bool,
    pub(crate) count: u32,
    /// The score after each of several steps.
    pub(crate) scores: Vec<f64>,
    pub(crate) frame: Option<FrameKind>,
    pub(crate) profile: Profile,
    pub(crate) log: PageLog,
    #[serde(skip)]
    pub(crate) payload: Bytes,
}

impl Reply {
    /// A payload, a JSON header, and the header's length.
    pub(crate) fn parse(message: &Bytes) -> Result<Self, Fault> {
        let damaged =
            |why: &dyn ToString| Fault::protocol(format!("the page sent a damaged message ({})", why.to_string()));
        let (rest, length) = message.split_last_chunk().ok_or_else(|| damaged(&"too short"))?;
        let start =
            rest.len().checked_sub(u32::from_le_bytes(*length) as usize).ok_or_else(|| damaged(&"too short"))?;
        let header: Self = serde_json::from_slice(&rest[start..]).map_err(|error| damaged(&error))?;
        Ok(Self { payload: message.slice(..start), ..header })
    }

    /// The fault that the page reports, if any.
    pub(crate) fn take_fault(&mut self) -> Option<Fault> {
        if let Some(what) = self.unshared.take() {
            return Some(Fault::CannotShare(what));
        }
        if let Some(what) = self.needs_full_size.take() {
            return Some(Fault::NeedsFullSize(what));
        }
        let problem = self.error.take()?;
        let refusal = self.thrown.take().filter(|_| self.method.as_deref() == Some("init"));
        Some(refusal.map_or(Fault::Game(problem), Fault::Refused))
    }

    pub(crate) fn score(&self) -> Result<f64, Fault> {
        self.score.ok_or_else(|| Fault::protocol("the page sent no score"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_fractions_of_a_second_are_exact() {
        for rate in [1, 10, 15, 24, 25, 30, 50, 60, 120] {
            assert_eq!(ticks(Duration::from_secs(1) / rate) * u64::from(rate), 3_000_000);
            assert_eq!(ticks(Duration::from_secs_f64(1.0 / f64::from(rate))) * u64::from(rate), 3_000_000);
        }
    }

    #[test]
    fn damaged_messages_are_errors() {
        for message in [&b""[..], b"\x02\0\0", b"{}\x03\0\0\0", b"{]\x02\0\0\0", b"{}\xff\xff\xff\xff"] {
            assert!(Reply::parse(&Bytes::from_static(message)).is_err(), "{message:?}");
        }
        assert_eq!(Reply::parse(&Bytes::from_static(b"abc{}\x02\0\0\0")).unwrap().payload, "abc");
    }
}
