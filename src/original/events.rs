use muniverse_chrome::{KeyDefinition, key_definition};
use serde::{Deserialize, Serialize, Serializer};

use super::numbers::{flag, whole};
use crate::model::{
    self, Error, Event, Key, KeyEvent, Modifiers, MouseButton, MouseEvent, Result, button_name, button_named,
    is_default, notation, quoted,
};

/// One event. Its inner names are written in camel case, as in recordings, and also read as clients capitalise them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
#[non_exhaustive]
pub struct Action {
    /// Present for a key.
    pub key_event: Option<KeyAction>,
    /// Present for the mouse.
    pub mouse_event: Option<MouseAction>,
    /// Our notation for an event that the other two cannot hold whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<String>,
}

/// A key event. Only `kind`, `code`, `text` and `modifiers` are read; the rest follows from them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct KeyAction {
    /// `keyDown`, `rawKeyDown` (which types nothing) or `keyUp`.
    #[serde(rename = "type", alias = "Type")]
    pub kind: String,
    /// Alt 1, Ctrl 2, Meta 4, Shift 8.
    #[serde(alias = "Modifiers", deserialize_with = "whole")]
    pub modifiers: u8,
    #[serde(alias = "Text")]
    pub text: String,
    #[serde(skip_deserializing)]
    pub unmodified_text: String,
    #[serde(skip_deserializing)]
    pub key_identifier: String,
    #[serde(alias = "Code")]
    pub code: String,
    #[serde(skip_deserializing)]
    pub key: String,
    #[serde(skip_deserializing)]
    pub windows_virtual_key_code: i64,
    #[serde(skip_deserializing)]
    pub native_virtual_key_code: i64,
    #[serde(alias = "AutoRepeat", deserialize_with = "flag")]
    pub auto_repeat: bool,
    #[serde(skip_deserializing)]
    pub is_keypad: bool,
    #[serde(skip_deserializing)]
    pub is_system_key: bool,
}

/// A mouse event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct MouseAction {
    /// `mousePressed`, `mouseReleased` or `mouseMoved`.
    #[serde(rename = "type", alias = "Type")]
    pub kind: String,
    #[serde(alias = "X", serialize_with = "as_integer")]
    pub x: f64,
    #[serde(alias = "Y", serialize_with = "as_integer")]
    pub y: f64,
    #[serde(alias = "Button", skip_serializing_if = "is_default")]
    pub button: String,
    #[serde(alias = "ClickCount", deserialize_with = "whole")]
    pub click_count: u8,
}

/// Go refuses a number with a point for an `int`.
fn as_integer<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_i64(*number as i64)
}

fn definition(key: Key, modifiers: Modifiers) -> KeyDefinition {
    key_definition(key.code(), modifiers.shift).expect("every key has a definition")
}

impl Action {
    /// The event, or `None` for a key that we do not know, and that no game can therefore allow.
    pub fn to_event(&self) -> Result<Option<Event>> {
        match self {
            Self { exact: Some(exact), .. } => notation::read(exact).map(Some),
            Self { key_event: Some(key), mouse_event: None, .. } => key.to_event(),
            Self { key_event: None, mouse_event: Some(mouse), .. } => mouse.to_event().map(Some),
            _ => Err("an event must have either a KeyEvent or a MouseEvent".into()),
        }
        .map_err(Error::Invalid)
    }
}

impl From<&Event> for Action {
    fn from(event: &Event) -> Self {
        let mut action = match event {
            Event::Key(key) => Self { key_event: Some(key.into()), ..Self::default() },
            Event::Mouse(mouse) => Self { mouse_event: Some(mouse.into()), ..Self::default() },
            _ => Self::default(),
        };
        if action.to_event().ok().flatten().as_ref() != Some(event) {
            action.exact = Some(event.to_string());
        }
        action
    }
}

impl KeyAction {
    /// A key with no `kind` yet.
    pub fn for_key(key: Key) -> Self {
        Self::with_modifiers(key, Modifiers::default())
    }

    fn with_modifiers(key: Key, modifiers: Modifiers) -> Self {
        let known = definition(key, modifiers);
        let key_identifier = match known.key.as_bytes() {
            [only] => format!("U+{:04X}", only.to_ascii_uppercase()),
            _ => known.key.trim_start_matches("Arrow").to_owned(),
        };
        Self {
            modifiers: modifiers.bits(),
            text: known.text.into(),
            unmodified_text: known.text.into(),
            key_identifier,
            code: key.code().into(),
            key: known.key.into(),
            windows_virtual_key_code: known.key_code,
            native_virtual_key_code: known.key_code,
            is_keypad: key.code().starts_with("Numpad"),
            ..Self::default()
        }
    }

    fn to_event(&self) -> Result<Option<Event>, String> {
        let (down, text) = match self.kind.as_str() {
            "keyDown" => (true, Some(self.text.as_str())),
            "rawKeyDown" => (true, Some("")),
            "keyUp" => (false, None),
            other => return Err(format!("a key event's type is {}; use keyDown, rawKeyDown or keyUp", quoted(other))),
        };
        let Ok(key) = self.code.parse() else { return Ok(None) };
        let modifiers = Modifiers::from_bits(self.modifiers);
        let text = text.filter(|text| *text != definition(key, modifiers).text).map(str::to_owned);
        Ok(Some(Event::Key(KeyEvent { key, down, text, modifiers })))
    }
}

impl From<&KeyEvent> for KeyAction {
    fn from(event: &KeyEvent) -> Self {
        let known = Self::with_modifiers(event.key, event.modifiers);
        let kind = if event.down { "keyDown" } else { "keyUp" }.into();
        Self { kind, text: event.text.clone().unwrap_or(known.text), ..known }
    }
}

impl MouseAction {
    fn to_event(&self) -> Result<Event, String> {
        let button = match self.button.as_str() {
            "" => Ok(MouseButton::Left),
            name => button_named(name)
                .ok_or_else(|| format!("the mouse has no button {}; use left, middle or right", quoted(name))),
        };
        let (action, click_count) = match self.kind.as_str() {
            "mouseMoved" => (model::MouseAction::Move, 1),
            "mousePressed" => (model::MouseAction::Down(button?), self.click_count),
            "mouseReleased" => (model::MouseAction::Up(button?), self.click_count),
            other => {
                return Err(format!(
                    "a mouse event's type is {}; use mousePressed, mouseReleased or mouseMoved",
                    quoted(other)
                ));
            }
        };
        Ok(Event::Mouse(MouseEvent { action, x: self.x, y: self.y, click_count, modifiers: Modifiers::default() }))
    }
}

impl From<&MouseEvent> for MouseAction {
    fn from(event: &MouseEvent) -> Self {
        let (kind, button, click_count) = match event.action {
            // The original has no wheel.
            model::MouseAction::Move | model::MouseAction::Wheel(..) => ("mouseMoved", "", 0),
            model::MouseAction::Down(button) => ("mousePressed", button_name(button), event.click_count),
            model::MouseAction::Up(button) => ("mouseReleased", button_name(button), event.click_count),
        };
        Self { kind: kind.into(), x: event.x.floor(), y: event.y.floor(), button: button.into(), click_count }
    }
}
