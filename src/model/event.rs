//! The input that a step sends.

use muniverse_chrome::key_definition;
use serde::{Deserialize, Serialize};

use super::Key;
use super::devices::{PadEvent, TouchEvent, TouchPhase, TurnEvent};

/// One input event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// From the keyboard.
    Key(KeyEvent),
    /// From the mouse.
    Mouse(MouseEvent),
    /// From the touch screen, in a game that has one.
    Touch(TouchEvent),
    /// From the gamepad, in a game that has one.
    Pad(PadEvent),
    /// A relative move of the mouse.
    Turn(TurnEvent),
}

/// Modifiers for one event, in addition to the modifier keys that are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Modifiers {
    pub alt: bool,
    pub control: bool,
    pub meta: bool,
    pub shift: bool,
}

impl Modifiers {
    /// Alt 1, Ctrl 2, Meta 4, Shift 8, as DevTools and the original have them.
    pub(crate) fn bits(self) -> u8 {
        u8::from(self.alt) | u8::from(self.control) << 1 | u8::from(self.meta) << 2 | u8::from(self.shift) << 3
    }

    pub(crate) fn from_bits(bits: u8) -> Self {
        Self { alt: bits & 1 != 0, control: bits & 2 != 0, meta: bits & 4 != 0, shift: bits & 8 != 0 }
    }
}

/// A key going down or up. A key stays down, across steps, until its release or the next reset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KeyEvent {
    /// Which key.
    pub key: Key,
    /// Pressed or released. Pressing a held key is an auto-repeat.
    pub down: bool,
    /// What the press types, if not what a US keyboard would.
    pub text: Option<String>,
    /// Extra modifiers.
    pub modifiers: Modifiers,
}

impl KeyEvent {
    /// A key going down, with no extra modifiers.
    pub fn press(key: Key) -> Self {
        Self { key, down: true, text: None, modifiers: Modifiers::default() }
    }

    /// The press that types a character on a US keyboard, with Shift if it takes that. A line break is Enter.
    pub fn typing(character: char) -> Option<Self> {
        let text = character.to_string();
        let types_it = |key: Key, shift| key_definition(key.code(), shift).is_some_and(|known| known.text == text);
        let (key, shift) = match character {
            '\n' => (Key::Enter, false),
            '\t' => (Key::Tab, false),
            _ => Key::ALL
                .iter()
                .flat_map(|&key| [(key, false), (key, true)])
                .find(|&(key, shift)| types_it(key, shift))?,
        };
        Some(Self { modifiers: Modifiers { shift, ..Modifiers::default() }, ..Self::press(key) })
    }
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum MouseButton {
    Left,
    Middle,
    Right,
}

/// What the mouse does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MouseAction {
    /// It moves to the position.
    Move,
    /// A button goes down.
    Down(MouseButton),
    /// A button comes up.
    Up(MouseButton),
    /// The wheel scrolls by this many pixels, right and down.
    Wheel(f64, f64),
}

/// A mouse event, in pixels of the game's viewport whatever the observation size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MouseEvent {
    /// What happens.
    pub action: MouseAction,
    /// From 0 up to, but not including, the spec's width.
    pub x: f64,
    /// From 0 up to, but not including, the spec's height.
    pub y: f64,
    /// 2 for the second press and release of a double click; otherwise 1.
    pub click_count: u8,
    /// Extra modifiers.
    pub modifiers: Modifiers,
}

impl Event {
    /// Presses a key.
    pub fn key_down(key: Key) -> Self {
        Self::Key(KeyEvent::press(key))
    }

    /// Releases a key.
    pub fn key_up(key: Key) -> Self {
        Self::Key(KeyEvent { down: false, ..KeyEvent::press(key) })
    }

    /// Any mouse event.
    pub fn mouse(action: MouseAction, x: impl Into<f64>, y: impl Into<f64>) -> Self {
        Self::Mouse(MouseEvent { action, x: x.into(), y: y.into(), click_count: 1, modifiers: Modifiers::default() })
    }

    /// Moves the mouse.
    pub fn mouse_move(x: impl Into<f64>, y: impl Into<f64>) -> Self {
        Self::mouse(MouseAction::Move, x, y)
    }

    /// Presses the left button.
    pub fn mouse_down(x: impl Into<f64>, y: impl Into<f64>) -> Self {
        Self::mouse(MouseAction::Down(MouseButton::Left), x, y)
    }

    /// Releases the left button.
    pub fn mouse_up(x: impl Into<f64>, y: impl Into<f64>) -> Self {
        Self::mouse(MouseAction::Up(MouseButton::Left), x, y)
    }

    /// Moves to a point, and presses and releases the left button there.
    pub fn click(x: impl Into<f64>, y: impl Into<f64>) -> [Self; 3] {
        let (x, y) = (x.into(), y.into());
        [Self::mouse_move(x, y), Self::mouse_down(x, y), Self::mouse_up(x, y)]
    }

    /// Lands, moves or lifts a finger.
    pub fn touch(phase: TouchPhase, id: u8, x: impl Into<f64>, y: impl Into<f64>) -> Self {
        Self::Touch(TouchEvent { phase, id, x: x.into(), y: y.into() })
    }

    /// Presses a button of the gamepad.
    pub fn pad_down(index: u8) -> Self {
        Self::Pad(PadEvent::Button { index, down: true })
    }

    /// Releases a button of the gamepad.
    pub fn pad_up(index: u8) -> Self {
        Self::Pad(PadEvent::Button { index, down: false })
    }

    /// Sets an axis of the gamepad.
    pub fn axis(index: u8, value: impl Into<f64>) -> Self {
        Self::Pad(PadEvent::Axis { index, value: value.into() })
    }

    /// Moves the mouse by so many pixels, and leaves the pointer where it is.
    pub fn turn(right: impl Into<f64>, down: impl Into<f64>) -> Self {
        Self::Turn(TurnEvent { right: right.into(), down: down.into() })
    }
}
