//! What a series of events leaves held.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Key;
use super::devices::{PadEvent, TouchEvent, TouchPhase};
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
    /// Where each finger that is down is.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fingers: BTreeMap<u8, (f64, f64)>,
    /// The gamepad's buttons that are down.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub pad_buttons: BTreeSet<u8>,
    /// The gamepad's axes that are not at 0.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub axes: BTreeMap<u8, f64>,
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
            &Event::Touch(TouchEvent { phase, id, x, y }) => {
                let was_down = self.fingers.remove(&id).is_some();
                if phase == TouchPhase::Down || phase == TouchPhase::Move && was_down {
                    self.fingers.insert(id, (x, y));
                }
            }
            Event::Pad(PadEvent::Button { index, down: true }) => drop(self.pad_buttons.insert(*index)),
            Event::Pad(PadEvent::Button { index, .. }) => drop(self.pad_buttons.remove(index)),
            Event::Pad(PadEvent::Axis { index, value: 0.0 }) => drop(self.axes.remove(index)),
            Event::Pad(PadEvent::Axis { index, value }) => drop(self.axes.insert(*index, *value)),
            Event::Turn(_) => {}
        }
    }
}
