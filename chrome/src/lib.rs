//! Finds, launches and drives Chrome. This is the only crate that speaks DevTools.
//!
//! Every call blocks and takes a deadline, so callers need no async runtime.

mod browser;
mod connection;
mod deadline;
mod error;
mod find;
mod flags;
mod input;
mod keys;
mod output;
mod process;
mod remote;
mod scratch;
mod semaphore;
mod tab;
pub mod waiting;

pub use browser::Browser;
pub use deadline::Deadline;
pub use error::Error;
pub use find::{find_browser, find_browsers};
pub use flags::{Launch, flags};
pub use input::{Button, InputEvent, KeyInput, MouseInput, MousePhase};
pub use keys::{KeyDefinition, key_definition};
pub use output::OutputTail;
pub use scratch::Scratch;
pub use semaphore::{Permit, Semaphore};
pub use tab::{
    Context, Headers, ImageFormat, Logger, Responder, Response, Route, Tab, TabConfig, TabExtras, failed_url,
};
