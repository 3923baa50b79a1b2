//! One episode on disk. `docs/formats.md` describes the files.
//!
//! While it is written, steps are appended to a journal. Finishing one that has frames turns the journal
//! into the original's `info.json`, so only one file ever says what happened.

mod contents;
mod files;
mod frame_writer;
mod info;
mod journal;
mod open;
mod recording;

pub use self::recording::Recording;
