//! The Go μniverse's forms of specs and events, which its recordings and clients use.

mod events;
mod numbers;
mod spec;

pub use events::{Action, KeyAction, MouseAction};
pub use spec::Spec;
