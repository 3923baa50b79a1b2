//! Input events in full detail. The page's own dispatcher reads the same values as JSON.

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchKeyEventParams, DispatchKeyEventType, DispatchMouseEventParams, DispatchMouseEventType, MouseButton,
};
use serde::Serialize;

/// One event.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "device", rename_all = "lowercase")]
pub enum InputEvent {
    /// From the keyboard.
    Key(KeyInput),
    /// From the mouse.
    Mouse(MouseInput),
}

/// A key going down or up. Fields are named as in a `KeyboardEvent`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct KeyInput {
    pub down: bool,
    pub code: &'static str,
    pub key: String,
    pub key_code: i64,
    pub location: i64,
    pub repeat: bool,
    /// What it types; empty if nothing.
    pub text: String,
    /// Alt 1, Ctrl 2, Meta 4, Shift 8.
    pub modifiers: u8,
}

/// What the mouse did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum MousePhase {
    Move,
    Down,
    Up,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// A mouse event. Fields are named as in a `MouseEvent`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct MouseInput {
    pub phase: MousePhase,
    pub x: f64,
    pub y: f64,
    /// The button that changed or, for a move, one that is held.
    pub button: Option<Button>,
    /// Those held afterwards: left 1, right 2, middle 4.
    pub buttons: u8,
    pub click_count: u8,
    /// Alt 1, Ctrl 2, Meta 4, Shift 8.
    pub modifiers: u8,
}

/// The release of no key. The page's runtime keeps it from the game.
pub(crate) fn empty_key_event() -> DispatchKeyEventParams {
    DispatchKeyEventParams::new(DispatchKeyEventType::KeyUp)
}

impl From<&KeyInput> for DispatchKeyEventParams {
    fn from(input: &KeyInput) -> Self {
        let kind = match (input.down, input.text.is_empty()) {
            (true, true) => DispatchKeyEventType::RawKeyDown,
            (true, false) => DispatchKeyEventType::KeyDown,
            (false, _) => DispatchKeyEventType::KeyUp,
        };
        let is_keypad = input.location == 3;
        Self {
            modifiers: Some(input.modifiers.into()),
            text: Some(input.text.clone()),
            code: Some(input.code.into()),
            key: Some(input.key.clone()),
            windows_virtual_key_code: Some(input.key_code),
            auto_repeat: Some(input.repeat),
            is_keypad: Some(is_keypad),
            location: (!is_keypad).then_some(input.location),
            ..Self::new(kind)
        }
    }
}

impl From<&MouseInput> for DispatchMouseEventParams {
    fn from(input: &MouseInput) -> Self {
        let kind = match input.phase {
            MousePhase::Move => DispatchMouseEventType::MouseMoved,
            MousePhase::Down => DispatchMouseEventType::MousePressed,
            MousePhase::Up => DispatchMouseEventType::MouseReleased,
        };
        let button = match input.button {
            None => MouseButton::None,
            Some(Button::Left) => MouseButton::Left,
            Some(Button::Middle) => MouseButton::Middle,
            Some(Button::Right) => MouseButton::Right,
        };
        Self {
            modifiers: Some(input.modifiers.into()),
            button: Some(button),
            buttons: Some(input.buttons.into()),
            click_count: Some(input.click_count.into()),
            force: Some(if input.buttons == 0 { 0.0 } else { 0.5 }),
            ..Self::new(kind, input.x, input.y)
        }
    }
}
