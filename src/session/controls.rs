//! The keyboard and mouse of one episode: checks events, and adds what follows from those before.

use std::time::Duration;

use muniverse_chrome::{Button, InputEvent, KeyInput, MouseInput, MousePhase, key_definition};

use serde::Serialize;

use crate::model::limits::{MAX_EVENTS, MAX_KEY_TEXT, MAX_STEP};
use crate::model::{
    EnvSpec, Error, Event, Held, Key, KeyEvent, Modifiers, MouseAction, MouseButton, MouseEvent, Result, quoted,
};

const SHIFT: u8 = 8;
const MAX_WHEEL_PIXELS: f64 = 1e6;

/// Refuses a whole step if any part is out of range, so that none is half delivered.
pub(crate) fn check_step(duration: Duration, events: &[Event], spec: &EnvSpec) -> Result<()> {
    if duration > MAX_STEP {
        return Err(Error::Invalid(format!(
            "a step of {duration:?} is over the limit of {MAX_STEP:?}; use more steps"
        )));
    }
    if events.len() > MAX_EVENTS {
        let count = events.len();
        return Err(Error::Invalid(format!(
            "{count} events in one step is over the limit of {MAX_EVENTS}; use more steps"
        )));
    }
    events.iter().try_for_each(|event| event.check(spec))
}

impl Event {
    /// Fails as a step would, if the event is out of range for this game.
    pub fn check(&self, spec: &EnvSpec) -> Result<()> {
        problem_with(self, spec).map_or(Ok(()), |problem| Err(Error::Invalid(problem)))
    }
}

fn problem_with(event: &Event, spec: &EnvSpec) -> Option<String> {
    let EnvSpec { name, width, height, .. } = spec;
    match *event {
        Event::Key(KeyEvent { text: Some(ref text), .. }) if text.encode_utf16().nth(MAX_KEY_TEXT).is_some() => {
            Some(format!(
                "one key cannot type {}, which is over the limit of {MAX_KEY_TEXT} UTF-16 units; send a key event for each character",
                quoted(text)
            ))
        }
        Event::Mouse(MouseEvent { x, y, .. })
            if !(0.0..f64::from(*width)).contains(&x) || !(0.0..f64::from(*height)).contains(&y) =>
        {
            Some(format!(
                "the mouse position ({x}, {y}) is outside {name}; use 0 ≤ x < {width} and 0 ≤ y < {height}, \
                 in the game's own pixels whatever the observation size"
            ))
        }
        Event::Mouse(MouseEvent { action: MouseAction::Wheel(right, down), .. })
            if !(right.abs() <= MAX_WHEEL_PIXELS && down.abs() <= MAX_WHEEL_PIXELS) =>
        {
            Some(format!(
                "the wheel cannot scroll by ({right}, {down}); use at most {MAX_WHEEL_PIXELS} pixels each way"
            ))
        }
        _ => None,
    }
}

/// An event as `page/input/page-input.js` reads it.
#[derive(Debug, Serialize)]
#[serde(tag = "device", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub(crate) enum BrowserEvent {
    /// Always made in the page: how far Chrome's own wheel scrolls depends on the frames it draws.
    Wheel { x: f64, y: f64, delta_x: f64, delta_y: f64, buttons: u8, modifiers: u8 },
    /// An event that either the page or the browser can make.
    #[serde(untagged)]
    Native(InputEvent),
}

#[derive(Default)]
pub(crate) struct Controls {
    held: Held,
}

impl Controls {
    pub(crate) fn apply(&mut self, event: &Event) -> BrowserEvent {
        let is_repeat = matches!(event, Event::Key(key) if key.down && self.held.keys.contains(&key.key));
        self.held.apply(event);
        match event {
            Event::Key(event) => BrowserEvent::Native(InputEvent::Key(self.key_input(event, is_repeat))),
            Event::Mouse(event) => self.mouse_input(event),
        }
    }

    fn key_input(&self, event: &KeyEvent, repeat: bool) -> KeyInput {
        let KeyEvent { key, down, .. } = *event;
        let modifiers = self.modifiers(event.modifiers);
        let known = key_definition(key.code(), modifiers & SHIFT != 0).expect("every key has a definition");
        let is_shortcut = modifiers & !SHIFT != 0;
        let text = event.text.as_deref().unwrap_or(if is_shortcut { "" } else { known.text });
        let name = if text.is_empty() || text == known.text { known.key } else { text };
        KeyInput {
            down,
            code: key.code(),
            key: name.to_owned(),
            key_code: known.key_code,
            location: known.location,
            repeat,
            text: if down { text.to_owned() } else { String::new() },
            modifiers,
        }
    }

    fn mouse_input(&self, event: &MouseEvent) -> BrowserEvent {
        let (x, y, modifiers) = (event.x, event.y, self.modifiers(event.modifiers));
        let held = || self.held.buttons.iter().copied().map(native_button);
        let buttons = held().map(|(_, bit)| bit).sum();
        let (phase, button, click_count) = match event.action {
            MouseAction::Move => (MousePhase::Move, held().min_by_key(|(_, bit)| *bit), 0),
            MouseAction::Down(button) => (MousePhase::Down, Some(native_button(button)), event.click_count),
            MouseAction::Up(button) => (MousePhase::Up, Some(native_button(button)), event.click_count),
            MouseAction::Wheel(delta_x, delta_y) => {
                return BrowserEvent::Wheel { x, y, delta_x, delta_y, buttons, modifiers };
            }
        };
        let button = button.map(|(button, _)| button);
        BrowserEvent::Native(InputEvent::Mouse(MouseInput { phase, x, y, button, buttons, click_count, modifiers }))
    }

    fn modifiers(&self, extra: Modifiers) -> u8 {
        let either = |left, right| self.held.keys.contains(&left) || self.held.keys.contains(&right);
        let held = Modifiers {
            alt: either(Key::AltLeft, Key::AltRight),
            control: either(Key::ControlLeft, Key::ControlRight),
            meta: either(Key::MetaLeft, Key::MetaRight),
            shift: either(Key::ShiftLeft, Key::ShiftRight),
        };
        held.bits() | extra.bits()
    }
}

/// With its bit in `MouseEvent.buttons`.
fn native_button(button: MouseButton) -> (Button, u8) {
    match button {
        MouseButton::Left => (Button::Left, 1),
        MouseButton::Right => (Button::Right, 2),
        MouseButton::Middle => (Button::Middle, 4),
    }
}
