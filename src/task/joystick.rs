//! The Arcade Learning Environment's 18 actions, in any game.

use super::devices::Devices;
use super::intent::Intent;
use crate::model::{Event, Joystick};

/// The actions of [`Scheme::Joystick`](super::Scheme::Joystick), in order.
pub const JOYSTICK_ACTIONS: [&str; 18] = [
    "NOOP",
    "FIRE",
    "UP",
    "RIGHT",
    "LEFT",
    "DOWN",
    "UPRIGHT",
    "UPLEFT",
    "DOWNRIGHT",
    "DOWNLEFT",
    "UPFIRE",
    "RIGHTFIRE",
    "LEFTFIRE",
    "DOWNFIRE",
    "UPRIGHTFIRE",
    "UPLEFTFIRE",
    "DOWNRIGHTFIRE",
    "DOWNLEFTFIRE",
];

/// A stick that moves the pointer takes this many steps to cross the screen.
const STEPS_ACROSS: u32 = 24;
/// Up, down, left, right and fire, in a gamepad's standard mapping.
const PAD_BUTTONS: [u8; 5] = [12, 13, 14, 15, 0];

/// Whether up, down, left, right and fire are held.
#[derive(Clone, Copy)]
pub(super) struct Stick([bool; 5]);

impl Stick {
    pub(super) fn of_action(index: usize) -> Self {
        Self(["UP", "DOWN", "LEFT", "RIGHT", "FIRE"].map(|part| JOYSTICK_ACTIONS[index].contains(part)))
    }

    pub(super) fn fires(self) -> bool {
        self.0[4]
    }

    pub(super) fn as_keys(self, Joystick { up, down, left, right, fire, .. }: &Joystick) -> Intent {
        let mut intent = Intent::default();
        for key in self.held([up, down, left, right, fire]).flatten() {
            if !intent.keys.contains(key) {
                intent.keys.push(*key);
            }
        }
        intent
    }

    pub(super) fn as_gamepad(self) -> Devices {
        Devices::default().after(&self.held(PAD_BUTTONS).map(Event::pad_down).collect::<Vec<_>>())
    }

    /// How far it moves the pointer in a step, right and down.
    pub(super) fn as_slide(self, (width, height): (u32, u32)) -> (i32, i32) {
        let [up, down, left, right, _] = self.0.map(i32::from);
        let pixels = |side: u32| side.div_ceil(STEPS_ACROSS) as i32;
        ((right - left) * pixels(width), (down - up) * pixels(height))
    }

    fn held<T>(self, parts: [T; 5]) -> impl Iterator<Item = T> {
        parts.into_iter().zip(self.0).filter_map(|(part, is_held)| is_held.then_some(part))
    }
}
