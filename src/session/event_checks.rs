//! Whether a step's events are in range for a game.

use std::time::Duration;

use crate::model::limits::{MAX_EVENTS, MAX_FINGERS, MAX_KEY_TEXT, MAX_STEP, PAD_AXES, PAD_BUTTONS};
use crate::model::{
    EnvSpec, Error, Event, KeyEvent, MouseAction, MouseEvent, PadEvent, Result, TouchEvent, TurnEvent, quoted,
};

const MAX_WHEEL_PIXELS: f64 = 1e6;
const MAX_TURN_PIXELS: f64 = 1e6;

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
        Event::Touch(_) if !spec.touch => {
            Some(format!("{name} has no touch screen; its manifest needs `touch = true`"))
        }
        Event::Pad(_) if !spec.gamepad => Some(format!("{name} has no gamepad; its manifest needs `gamepad = true`")),
        Event::Touch(TouchEvent { id: id @ MAX_FINGERS.., .. }) => {
            Some(format!("there is no finger {id}; use 0 to {}", MAX_FINGERS - 1))
        }
        Event::Pad(PadEvent::Button { index: index @ PAD_BUTTONS.., .. }) => {
            Some(format!("the gamepad has no button {index}; use 0 to {}", PAD_BUTTONS - 1))
        }
        Event::Pad(PadEvent::Axis { index: index @ PAD_AXES.., .. }) => {
            Some(format!("the gamepad has no axis {index}; use 0 to {}", PAD_AXES - 1))
        }
        Event::Pad(PadEvent::Axis { value, .. }) if !(-1.0..=1.0).contains(&value) => {
            Some(format!("an axis cannot be at {value}; use -1 to 1"))
        }
        Event::Turn(TurnEvent { right, down })
            if !(right.abs() <= MAX_TURN_PIXELS && down.abs() <= MAX_TURN_PIXELS) =>
        {
            Some(format!("the mouse cannot turn by ({right}, {down}); use at most {MAX_TURN_PIXELS} pixels each way"))
        }
        Event::Mouse(MouseEvent { x, y, .. }) | Event::Touch(TouchEvent { x, y, .. })
            if !(0.0..f64::from(*width)).contains(&x) || !(0.0..f64::from(*height)).contains(&y) =>
        {
            let device = if matches!(event, Event::Touch(_)) { "finger's" } else { "mouse" };
            Some(format!(
                "the {device} position ({x}, {y}) is outside {name}; use 0 ≤ x < {width} and 0 ≤ y < {height}, \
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
