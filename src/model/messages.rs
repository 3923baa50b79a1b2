//! Parts that many error messages share, and warnings.

use std::collections::BTreeSet;
use std::sync::Mutex;

use rustix::process::{Resource, getrlimit};

const MAX_QUOTED_CHARS: usize = 100;

/// Each limit that Chrome can run into, with `ulimit`'s flag and the least that is known to be enough.
const NEEDS: [(Resource, &str, char, u64); 5] = [
    (Resource::Nofile, "open files", 'n', 256),
    (Resource::Nproc, "processes and threads", 'u', 1024),
    (Resource::Fsize, "bytes in a file", 'f', 1 << 30),
    // Each renderer reserves a terabyte of addresses, and uses few of them.
    (Resource::As, "bytes of address space", 'v', u64::MAX),
    (Resource::Data, "bytes of data", 'd', 8 << 30),
];

/// A user's text in quotes, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{:?}… ({} bytes)", &text[..end], text.len()),
        None => format!("{text:?}"),
    }
}

/// A line for each of this process's limits that may be why a browser failed, which Chrome does not say itself.
pub(crate) fn low_limits() -> String {
    let lines = NEEDS.into_iter().filter_map(|(resource, what, flag, enough)| {
        let limit = getrlimit(resource).current.filter(|limit| *limit < enough)?;
        let cure = if enough == u64::MAX { "lift it".into() } else { format!("raise it to at least {enough}") };
        Some(format!(
            "\nThis process has a limit of {limit} {what} (`ulimit -{flag}`), which may be too low for a browser; {cure}"
        ))
    });
    lines.collect()
}

/// Writes to standard error, unless this process has said the same before.
pub(crate) fn warn_once(text: String) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    // A forked child may find the lock held, and then warns again.
    if !GIVEN.try_lock().is_ok_and(|mut given| !given.insert(text.clone())) {
        eprintln!("muniverse: warning: {}", text.replace(|each: char| each.is_control() && each != '\n', "\u{fffd}"));
    }
}
