//! Events as short text, the form in which recordings and snapshots store them. `docs/formats.md` has the grammar.

use std::fmt;
use std::str::FromStr;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serializer};

use super::devices::{PadEvent, TouchEvent, TouchPhase, TurnEvent};
use super::error::Error;
use super::event::{Event, KeyEvent, Modifiers, MouseAction, MouseButton, MouseEvent};
use super::messages::quoted;

const BUTTONS: [(MouseButton, &str); 3] =
    [(MouseButton::Left, "left"), (MouseButton::Middle, "middle"), (MouseButton::Right, "right")];
const TOUCHES: [(TouchPhase, &str); 3] =
    [(TouchPhase::Down, "+touch"), (TouchPhase::Move, "touch"), (TouchPhase::Up, "-touch")];
const BEFORE_TEXT: &str = " =";

pub(crate) fn button_name(button: MouseButton) -> &'static str {
    BUTTONS.iter().find(|(each, _)| *each == button).expect("every button is listed").1
}

pub(crate) fn button_named(name: &str) -> Option<MouseButton> {
    BUTTONS.iter().find(|(_, each)| each.eq_ignore_ascii_case(name)).map(|(button, _)| *button)
}

fn by_name(modifiers: &mut Modifiers) -> [(&'static str, &mut bool); 4] {
    let Modifiers { alt, control, meta, shift } = modifiers;
    [("alt", alt), ("control", control), ("meta", meta), ("shift", shift)]
}

fn write(event: &Event) -> String {
    let (mut text, mut modifiers, last) = match event {
        Event::Key(KeyEvent { key, down, text, modifiers }) => {
            let typed = text.as_ref().map(|text| format!("{BEFORE_TEXT}{text}"));
            (format!("{}{key}", if *down { '+' } else { '-' }), *modifiers, typed)
        }
        Event::Mouse(MouseEvent { action, x, y, click_count, modifiers }) => {
            let text = match *action {
                MouseAction::Move => format!("move {x} {y}"),
                MouseAction::Down(button) => format!("+{} {x} {y}", button_name(button)),
                MouseAction::Up(button) => format!("-{} {x} {y}", button_name(button)),
                MouseAction::Wheel(right, down) => format!("wheel {x} {y} {right} {down}"),
            };
            (text, *modifiers, (*click_count != 1).then(|| format!(" x{click_count}")))
        }
        Event::Touch(TouchEvent { phase, id, x, y }) => {
            let (_, word) = TOUCHES.iter().find(|(each, _)| each == phase).expect("every phase is listed");
            return format!("{word} {id} {x} {y}");
        }
        Event::Pad(PadEvent::Button { index, down }) => return format!("{}pad {index}", if *down { '+' } else { '-' }),
        Event::Pad(PadEvent::Axis { index, value }) => return format!("axis {index} {value}"),
        Event::Turn(TurnEvent { right, down }) => return format!("turn {right} {down}"),
    };
    for (name, _) in by_name(&mut modifiers).into_iter().filter(|(_, held)| **held) {
        text.extend([" ", name]);
    }
    text.extend(last);
    text
}

pub(crate) fn read(notation: &str) -> Result<Event, String> {
    parse_key_or_mouse(notation)
        .or_else(|| parse_other_device(notation))
        .ok_or_else(|| format!("{} is not an event such as \"+Space\" or \"move 20 30\"", quoted(notation)))
}

fn parse_other_device(notation: &str) -> Option<Event> {
    let number = |word: &str| word.parse::<f64>().ok();
    Some(match notation.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["+pad", index] => Event::pad_down(index.parse().ok()?),
        ["-pad", index] => Event::pad_up(index.parse().ok()?),
        ["axis", index, value] => Event::axis(index.parse().ok()?, number(value)?),
        ["turn", right, down] => Event::turn(number(right)?, number(down)?),
        [word, id, x, y] => {
            let (phase, _) = TOUCHES.into_iter().find(|(_, each)| *each == word)?;
            Event::touch(phase, id.parse().ok()?, number(x)?, number(y)?)
        }
        _ => return None,
    })
}

fn parse_key_or_mouse(notation: &str) -> Option<Event> {
    let (words, text) = notation.split_once(BEFORE_TEXT).map_or((notation, None), |(words, text)| (words, Some(text)));
    let mut words = words.split_whitespace();
    let first = words.next()?;
    let mut number = || words.next()?.parse::<f64>().ok();
    let mut event = match first.split_at_checked(1)? {
        _ if first == "move" => Event::mouse_move(number()?, number()?),
        _ if first == "wheel" => {
            let (x, y) = (number()?, number()?);
            Event::mouse(MouseAction::Wheel(number()?, number()?), x, y)
        }
        ("+", name) if let Some(button) = button_named(name) => {
            Event::mouse(MouseAction::Down(button), number()?, number()?)
        }
        ("-", name) if let Some(button) = button_named(name) => {
            Event::mouse(MouseAction::Up(button), number()?, number()?)
        }
        ("+", code) => Event::key_down(code.parse().ok()?),
        ("-", code) => Event::key_up(code.parse().ok()?),
        _ => return None,
    };
    for word in words {
        match (&mut event, word.strip_prefix('x')) {
            (Event::Mouse(mouse), Some(count)) => mouse.click_count = count.parse().ok()?,
            (Event::Mouse(MouseEvent { modifiers, .. }) | Event::Key(KeyEvent { modifiers, .. }), _) => {
                *by_name(modifiers).into_iter().find(|(name, _)| *name == word)?.1 = true;
            }
            _ => return None,
        }
    }
    match (&mut event, text) {
        (Event::Key(key), _) => key.text = text.map(str::to_owned),
        (_, Some(_)) => return None,
        _ => {}
    }
    Some(event)
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&write(self))
    }
}

/// Reads text such as `+Space`, `-Space`, `move 20 30`, `+left 20 30`, `+touch 0 20 30`, `+pad 0` or `turn 5 0`.
impl FromStr for Event {
    type Err = Error;

    fn from_str(notation: &str) -> Result<Self, Error> {
        read(notation).map_err(Error::Invalid)
    }
}

pub(crate) fn serialize<S: Serializer>(events: &[Event], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(events.iter().map(write))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Event>, D::Error> {
    Vec::<String>::deserialize(from)?.iter().map(|notation| read(notation).map_err(D::Error::custom)).collect()
}
