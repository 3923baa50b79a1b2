//! What a series of events leaves held.

use std::collections::BTreeSet;

use muniverse::{Event, Key, MouseAction, MouseButton};
use serde::Serialize;

#[derive(Clone, Default, Serialize)]
pub(crate) struct Held {
    pub(crate) keys: BTreeSet<Key>,
    pub(crate) buttons: Vec<MouseButton>,
    /// `None` until the mouse is used.
    pub(crate) pointer: Option<(f64, f64)>,
}

impl Held {
    pub(crate) fn apply(&mut self, event: &Event) {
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
            _ => {}
        }
    }
}
