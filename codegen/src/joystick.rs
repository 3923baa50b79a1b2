//! Which of a game's keys stand for a joystick's four directions and its button.

use serde::{Deserialize, Serialize};

use crate::key::Key;

/// The keys that each direction, and the button, holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Joystick {
    pub up: Vec<Key>,
    pub down: Vec<Key>,
    pub left: Vec<Key>,
    pub right: Vec<Key>,
    pub fire: Vec<Key>,
}

impl Joystick {
    /// The arrows among `keys`, with the first other key as the button.
    pub fn for_keys(keys: &[Key]) -> Self {
        let arrows = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
        let [up, down, left, right] = arrows.map(|arrow| keys.iter().copied().filter(|key| *key == arrow).collect());
        Self { up, down, left, right, fire: keys.iter().copied().filter(|key| !arrows.contains(key)).take(1).collect() }
    }

    /// Every key that it can hold.
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        [&self.up, &self.down, &self.left, &self.right, &self.fire].into_iter().flatten()
    }
}
