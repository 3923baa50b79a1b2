//! What an agent wants of the touch screen, the gamepad and a locked pointer.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::limits::{PAD_AXES, PAD_BUTTONS};
use crate::model::{EnvSpec, Event, PadEvent, TouchEvent, TouchPhase, TurnEvent};

/// How far an action that turns moves the mouse in one step.
pub const TURN_PIXELS: i32 = 20;
/// A stick at its end, in the units of [`Devices::axes`].
pub const FULL_TILT: i16 = 1000;

/// A finger that is wanted on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finger {
    /// In the game's pixels.
    pub point: (u32, u32),
    /// Whether it lands anew and lifts within the step.
    pub is_tap: bool,
}

/// What a step holds, apart from keys and the mouse's button.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Devices {
    /// By id.
    pub fingers: BTreeMap<u8, Finger>,
    /// The gamepad's buttons.
    pub pad_buttons: BTreeSet<u8>,
    /// The gamepad's axes, in thousandths.
    pub axes: [i16; PAD_AXES as usize],
    /// How far the mouse moves in this step, right and down.
    pub turn: (i32, i32),
}

impl Devices {
    /// The on-off controls that a game's devices add to its keys: the gamepad's buttons, each axis at -1 and at 1,
    /// then a turn left, right, up and down.
    pub fn switches(spec: &EnvSpec) -> Vec<Event> {
        let sticks = (0..PAD_AXES).flat_map(|index| [Event::axis(index, -1), Event::axis(index, 1)]);
        let pad = (0..PAD_BUTTONS).map(Event::pad_down).chain(sticks).filter(|_| spec.gamepad);
        let turns = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(x, y)| Event::turn(x * TURN_PIXELS, y * TURN_PIXELS));
        pad.chain(turns.into_iter().filter(|_| spec.relative_mouse)).collect()
    }

    /// What a step with these events holds, if this is what the step before held.
    pub fn after<'a>(&self, events: impl IntoIterator<Item = &'a Event>) -> Self {
        let mut next = Self { turn: (0, 0), ..self.clone() };
        next.fingers.retain(|_, finger| !finger.is_tap);
        let mut landed = BTreeSet::new();
        for event in events {
            match *event {
                Event::Touch(TouchEvent { phase: TouchPhase::Up, id, .. }) if !landed.contains(&id) => {
                    next.fingers.remove(&id);
                }
                Event::Touch(TouchEvent { phase, id, x, y }) => {
                    landed.extend((phase == TouchPhase::Down).then_some(id));
                    next.fingers.insert(id, Finger { point: (x as u32, y as u32), is_tap: phase == TouchPhase::Up });
                }
                Event::Pad(PadEvent::Button { index, down: true }) => drop(next.pad_buttons.insert(index)),
                Event::Pad(PadEvent::Button { index, .. }) => drop(next.pad_buttons.remove(&index)),
                Event::Pad(PadEvent::Axis { index, value }) if index < PAD_AXES => {
                    next.axes[usize::from(index)] = (value.clamp(-1.0, 1.0) * f64::from(FULL_TILT)).round() as i16;
                }
                Event::Turn(TurnEvent { right, down }) => {
                    next.turn = (next.turn.0.saturating_add(right as i32), next.turn.1.saturating_add(down as i32));
                }
                _ => {}
            }
        }
        next
    }

    /// The events that lead here from `before`: fingers, buttons, axes, then the turn.
    pub fn events_after(&self, before: &Self) -> Vec<Event> {
        let mut events = self.touches_after(before);
        events.extend(before.pad_buttons.difference(&self.pad_buttons).copied().map(Event::pad_up));
        events.extend(self.pad_buttons.difference(&before.pad_buttons).copied().map(Event::pad_down));
        let moved = (0..).zip(self.axes).filter(|&(index, tilt)| before.axes[usize::from(index)] != tilt);
        events.extend(moved.map(|(index, tilt)| Event::axis(index, f64::from(tilt) / f64::from(FULL_TILT))));
        events.extend((self.turn != (0, 0)).then(|| Event::turn(self.turn.0, self.turn.1)));
        events
    }

    fn touches_after(&self, before: &Self) -> Vec<Event> {
        let touch = |phase, id: u8, (x, y): (u32, u32)| Event::touch(phase, id, x, y);
        let resting = |devices: &Self, id| Some(devices.fingers.get(&id).filter(|finger| !finger.is_tap)?.point);
        let lifted = before.fingers.keys().filter(|&&id| resting(self, id).is_none());
        let mut events: Vec<_> =
            lifted.filter_map(|&id| Some(touch(TouchPhase::Up, id, resting(before, id)?))).collect();
        for (&id, &Finger { point, is_tap }) in &self.fingers {
            match resting(before, id) {
                _ if is_tap => events.extend([TouchPhase::Down, TouchPhase::Up].map(|phase| touch(phase, id, point))),
                None => events.push(touch(TouchPhase::Down, id, point)),
                Some(earlier) => events.extend((earlier != point).then(|| touch(TouchPhase::Move, id, point))),
            }
        }
        events
    }
}
