//! The input devices of one episode: adds to each event what follows from those before.

use muniverse_chrome::{Button, InputEvent, KeyInput, MouseInput, MousePhase, key_definition};
use serde::Serialize;

use crate::model::{
    Event, Held, Key, KeyEvent, Modifiers, MouseAction, MouseButton, MouseEvent, PadEvent, TouchEvent, TouchPhase,
    TurnEvent,
};

const SHIFT: u8 = 8;

/// An event as `page/input/devices.js` reads it. Only the last kind can be left to the browser.
#[derive(Debug, Serialize)]
#[serde(tag = "device", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum BrowserEvent {
    /// How far Chrome's own wheel scrolls depends on the frames it draws.
    Wheel {
        x: f64,
        y: f64,
        delta_x: f64,
        delta_y: f64,
        buttons: u8,
        modifiers: u8,
    },
    /// Chrome's own touches become gestures by the real clock.
    Touch {
        phase: TouchPhase,
        id: u8,
        x: f64,
        y: f64,
        modifiers: u8,
    },
    PadButton {
        index: u8,
        value: u8,
    },
    PadAxis {
        index: u8,
        value: f64,
    },
    /// `at` is `None` until the mouse has been somewhere.
    Turn {
        at: Option<(f64, f64)>,
        movement_x: f64,
        movement_y: f64,
        buttons: u8,
        modifiers: u8,
    },
    /// An event that either the page or the browser can make.
    #[serde(untagged)]
    Native(InputEvent),
}

#[derive(Clone, Default)]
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
            &Event::Touch(TouchEvent { phase, id, x, y }) => {
                BrowserEvent::Touch { phase, id, x, y, modifiers: self.modifiers(Modifiers::default()) }
            }
            &Event::Pad(PadEvent::Button { index, down }) => BrowserEvent::PadButton { index, value: down.into() },
            &Event::Pad(PadEvent::Axis { index, value }) => BrowserEvent::PadAxis { index, value },
            &Event::Turn(TurnEvent { right, down }) => BrowserEvent::Turn {
                at: self.held.pointer,
                movement_x: right,
                movement_y: down,
                buttons: self.buttons(),
                modifiers: self.modifiers(Modifiers::default()),
            },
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
        let buttons = self.buttons();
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

    fn buttons(&self) -> u8 {
        self.held.buttons.iter().map(|&button| native_button(button).1).sum()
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
