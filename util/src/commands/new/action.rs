//! One step of an adapter's `init`.

use muniverse::Key;
use serde_json::json;

const PRESS_EVENTS: &str = r#"["pointerdown", "mousedown", "pointerup", "mouseup"]"#;

/// Part of what passes a game's menus.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    /// In milliseconds.
    Wait(u32),
    Press(Key),
    Click(u32, u32),
    Tap(u32, u32),
    Pad(u8),
    /// An element's selector. It is clicked by script, since a crop may hide it.
    Button(String),
    /// The same, for a button that listens for the press and not for the click.
    PressedButton(String),
    Focus(String),
    /// A text field, which gets a player's name.
    Fill(String),
}

impl Action {
    pub(super) fn is_pointed(&self) -> bool {
        matches!(self, Self::Click(..) | Self::Tap(..))
    }

    pub(super) fn is_input(&self) -> bool {
        self.is_pointed() || matches!(self, Self::Press(_) | Self::Pad(_))
    }

    pub(super) fn takes_time(&self) -> bool {
        self.is_input() || matches!(self, Self::Wait(_))
    }

    /// In JavaScript.
    pub(super) fn call(&self) -> String {
        match self {
            Self::Wait(millis) => format!("tools.wait({millis})"),
            Self::Press(key) => format!("tools.press(\"{key}\")"),
            Self::Click(x, y) => format!("tools.click({x}, {y})"),
            Self::Tap(x, y) => format!("tools.tap({x}, {y})"),
            Self::Pad(button) => format!("tools.pad({button})"),
            Self::Button(selector) => format!("document.querySelector({})?.click()", json!(selector)),
            Self::Focus(selector) => format!("document.querySelector({})?.focus()", json!(selector)),
            Self::Fill(selector) => format!(
                r#"Object.assign(document.querySelector({}), {{ value: "Player" }}).dispatchEvent(new Event("input", {{ bubbles: true }}))"#,
                json!(selector)
            ),
            Self::PressedButton(selector) => format!(
                "for (const type of {PRESS_EVENTS}) document.querySelector({})?.dispatchEvent(new PointerEvent(type, {{ bubbles: true }}))",
                json!(selector)
            ),
        }
    }
}
