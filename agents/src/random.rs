use muniverse::{EnvSpec, Event, Key, MouseType};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Agent, View};

/// At each step, holds one of the spec's actions, chosen uniformly. If the game requires the mouse,
/// it also either points at a random pixel and presses there, or releases where it pressed.
#[derive(Clone, Debug)]
pub struct Random {
    rng: ChaCha8Rng,
    spec: EnvSpec,
    held: Vec<Key>,
    pressed_at: Option<(u32, u32)>,
}

impl Random {
    /// The same spec and seed always give the same events.
    pub fn new(spec: &EnvSpec, seed: u64) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(seed), spec: spec.clone(), held: Vec::new(), pressed_at: None }
    }

    fn use_keys(&mut self) -> Vec<Event> {
        let wanted = self.spec.actions.choose(&mut self.rng).cloned().unwrap_or_default();
        let changes = |key: &&Key| self.spec.tap_keys || wanted.contains(key) != self.held.contains(key);
        let releases = self.held.iter().filter(changes).copied().map(Event::key_up);
        let presses = wanted.iter().filter(changes).copied().map(Event::key_down);
        let events = releases.chain(presses).collect();
        self.held = wanted;
        events
    }

    fn use_mouse(&mut self) -> Vec<Event> {
        if let Some((x, y)) = self.pressed_at.take() {
            return vec![Event::mouse_up(x, y)];
        }
        let EnvSpec { width, height, mouse_type, .. } = self.spec;
        let (x, y) = match mouse_type {
            MouseType::General => (self.rng.random_range(0..width), self.rng.random_range(0..height)),
            _ => (width / 2, height / 2),
        };
        // Where only the moment matters, the moment is what has to be random.
        if mouse_type == MouseType::Tap && self.rng.random() {
            return Vec::new();
        }
        self.pressed_at = Some((x, y));
        vec![Event::mouse_move(x, y), Event::mouse_down(x, y)]
    }
}

impl Agent for Random {
    fn act(&mut self, _: &View) -> Vec<Event> {
        let mut events = self.use_keys();
        if self.spec.mouse_required {
            events.extend(self.use_mouse());
        }
        events
    }
}
