//! What a series of events leaves held.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Key;
use super::event::{Event, MouseAction, MouseButton};

/// The keys and buttons that are down, and where the pointer is.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Held {
    /// The keys that are down.
    pub keys: BTreeSet<Key>,
    /// The buttons that are down, the latest last.
    pub buttons: Vec<MouseButton>,
    /// `None` until the mouse is used.
    pub pointer: Option<(f64, f64)>,
}

impl Held {
    /// Takes note of one more event.
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Key(event) if event.down => drop(self.keys.insert(event.key)),
            Event::Key(event) => drop(self.keys.remove(&event.key)),
            Event::Mouse(event) => {
                self.pointer = Some((event.x, event.y));
                if let MouseAction::Down(button) | MouseAction::Up(button) = event.action {
                    self.buttons.retain(|held| *held != button);
                    self.buttons.extend((event.action == MouseAction::Down(button)).then_some(button));
                }
            }
        }
    }
}
