//! The agent that plays at random.

use muniverse::task::{Button, Devices, Finger, Intent};
use muniverse::{EnvSpec, Event, MouseType};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::agent::{Agent, View};

/// At each step, holds one of the spec's actions, chosen uniformly. If the game requires the mouse,
/// it also either points at a random pixel and presses there, or releases where it pressed.
/// It uses a touch screen, a gamepad and a locked pointer at random too.
#[derive(Clone, Debug)]
pub struct Random {
    rng: ChaCha8Rng,
    spec: EnvSpec,
    held: Intent,
}

impl Random {
    /// The same spec and seed always give the same events.
    pub fn new(spec: &EnvSpec, seed: u64) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(seed), spec: spec.clone(), held: Intent::default() }
    }

    /// One switch or none, and a finger that lands, moves or lifts.
    fn choose_devices(&mut self) -> Devices {
        let switches = Devices::switches(&self.spec);
        let switch = (!switches.is_empty()).then(|| self.rng.random_range(0..=switches.len()));
        let mut devices = Devices::default().after(switch.and_then(|index| switches.get(index)));
        if self.spec.touch && self.rng.random() {
            let point = (self.rng.random_range(0..self.spec.width), self.rng.random_range(0..self.spec.height));
            devices.fingers.insert(0, Finger { point, is_tap: false });
        }
        devices
    }

    /// Where to press the button in this step, if anywhere.
    fn choose_press(&mut self) -> Option<(u32, u32)> {
        let EnvSpec { width, height, mouse_type, mouse_required, .. } = self.spec;
        match mouse_type {
            _ if !mouse_required || self.held.button == Button::Down => None,
            MouseType::General => Some((self.rng.random_range(0..width), self.rng.random_range(0..height))),
            // Where only the moment matters, the moment is what has to be random.
            MouseType::Tap if self.rng.random() => None,
            _ => Some((width / 2, height / 2)),
        }
    }
}

impl Agent for Random {
    fn act(&mut self, _: &View) -> Vec<Event> {
        let mut wanted = Intent::of_keys(self.spec.actions.choose(&mut self.rng).cloned().unwrap_or_default());
        if let Some(point) = self.choose_press() {
            wanted = wanted.pointing(point, Button::Down);
        }
        wanted.devices = self.choose_devices();
        let before = std::mem::replace(&mut self.held, wanted);
        self.held.events_after(&before, self.spec.tap_keys)
    }
}
