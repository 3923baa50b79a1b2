//! From what an agent wants held to the events that bring it about.

use super::devices::Devices;
use crate::model::{Event, Key, MouseAction};

const SCROLL_PIXELS: f64 = 50.0;

/// What a step does with the left button, or the wheel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Button {
    #[default]
    Up,
    Down,
    /// Pressed and released within the step.
    Click,
    ScrollUp,
    ScrollDown,
}

impl Button {
    /// In the order of their numbers in an action.
    pub const ALL: [Self; 5] = [Self::Up, Self::Down, Self::Click, Self::ScrollUp, Self::ScrollDown];
}

/// What a step holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Intent {
    /// In the order in which they are pressed.
    pub keys: Vec<Key>,
    /// With `None`, the pointer stays where it is.
    pub point: Option<(u32, u32)>,
    /// What happens at the pointer.
    pub button: Button,
    /// Fingers, the gamepad and turning.
    pub devices: Devices,
    /// How far the pointer moves from where it is, right and down. [`Task::hold`](super::Task::hold) makes it a `point`.
    pub slide: Option<(i32, i32)>,
}

impl Intent {
    /// Holds these keys, and releases the button.
    pub fn of_keys(keys: impl IntoIterator<Item = Key>) -> Self {
        Self { keys: keys.into_iter().collect(), ..Self::default() }
    }

    /// The same keys, with the pointer at `point`.
    pub fn pointing(self, point: (u32, u32), button: Button) -> Self {
        Self { point: Some(point), button, ..self }
    }

    /// The events that lead here from `before`: releases, presses, the mouse, then other devices. With `tap_keys`, a key that
    /// stays held is released and pressed again.
    pub fn events_after(&self, before: &Self, tap_keys: bool) -> Vec<Event> {
        let released = before.keys.iter().filter(|key| tap_keys || !self.keys.contains(key));
        let pressed = self.keys.iter().filter(|key| tap_keys || !before.keys.contains(key));
        let keys = released.copied().map(Event::key_up).chain(pressed.copied().map(Event::key_down));
        keys.chain(self.mouse_events_after(before)).chain(self.devices.events_after(&before.devices)).collect()
    }

    fn mouse_events_after(&self, before: &Self) -> Vec<Event> {
        let Some((x, y)) = self.point.or(before.point) else { return Vec::new() };
        let (was_down, is_down) = (before.button == Button::Down, self.button == Button::Down);
        let presses = self.button == Button::Click || is_down && !was_down;
        let wheel = |down| Event::mouse(MouseAction::Wheel(0.0, down), x, y);
        let possible = [
            (presses || before.point != Some((x, y)), Event::mouse_move(x, y)),
            (was_down && !is_down, Event::mouse_up(x, y)),
            (presses, Event::mouse_down(x, y)),
            (self.button == Button::Click, Event::mouse_up(x, y)),
            (self.button == Button::ScrollUp, wheel(-SCROLL_PIXELS)),
            (self.button == Button::ScrollDown, wheel(SCROLL_PIXELS)),
        ];
        possible.into_iter().filter_map(|(happens, event)| happens.then_some(event)).collect()
    }
}
