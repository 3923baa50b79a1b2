//! The events for what a model asks of the touch screen and the gamepad.

use anyhow::{Result, ensure};
use muniverse::limits::{MAX_FINGERS, PAD_AXES};
use muniverse::{Event, Held, TouchPhase};

/// Lifts the fingers that are no longer wanted, and lands or moves the rest. A finger's index is its id.
pub(super) fn touching(wanted: &[(f64, f64)], held: &Held) -> Result<Vec<Event>> {
    let count = wanted.len();
    ensure!(count <= MAX_FINGERS.into(), "`touches` has {count} fingers, which is over the limit of {MAX_FINGERS}");
    let lifted = held.fingers.range(count as u8..).map(|(&id, &(x, y))| Event::touch(TouchPhase::Up, id, x, y));
    let placed = (0..).zip(wanted).filter_map(|(id, &(x, y))| match held.fingers.get(&id) {
        None => Some(Event::touch(TouchPhase::Down, id, x, y)),
        Some(&place) => (place != (x, y)).then(|| Event::touch(TouchPhase::Move, id, x, y)),
    });
    Ok(lifted.chain(placed).collect())
}

/// Releases the buttons that are no longer wanted, presses the rest, and centres each axis that is not given.
pub(super) fn holding_pad(buttons: &[u8], axes: &[f64], held: &Held) -> Result<Vec<Event>> {
    ensure!(axes.len() <= PAD_AXES.into(), "`axes` has {} numbers, but the gamepad has {PAD_AXES} axes", axes.len());
    let wanted = buttons.iter().copied().collect();
    let released = held.pad_buttons.difference(&wanted).copied().map(Event::pad_up);
    let pressed = wanted.difference(&held.pad_buttons).copied().map(Event::pad_down);
    let moved = (0..PAD_AXES).filter_map(|index| {
        let value = axes.get(usize::from(index)).copied().unwrap_or(0.0);
        (value != held.axes.get(&index).copied().unwrap_or(0.0)).then(|| Event::axis(index, value))
    });
    Ok(released.chain(pressed).chain(moved).collect())
}
