//! The events of a touch screen, a gamepad and a locked pointer.

use serde::{Deserialize, Serialize};

/// What a finger does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TouchPhase {
    /// It lands. If it is down already, it moves.
    Down,
    /// It moves, if it is down.
    Move,
    /// It lifts, if it is down.
    Up,
}

/// A finger, in pixels of the game's viewport. It stays down, across steps, until it lifts or the next reset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TouchEvent {
    /// What happens.
    pub phase: TouchPhase,
    /// Which finger, from 0 to 9.
    pub id: u8,
    /// From 0 up to, but not including, the spec's width.
    pub x: f64,
    /// From 0 up to, but not including, the spec's height.
    pub y: f64,
}

/// A change on a gamepad with the standard mapping. It lasts until the next change or reset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PadEvent {
    /// A button goes down or up.
    Button {
        /// From 0 to 16. The face buttons are 0 to 3, and up, down, left and right are 12 to 15.
        index: u8,
        /// Pressed or released.
        down: bool,
    },
    /// A stick moves.
    Axis {
        /// 0 and 1 are the left stick's x and y, and 2 and 3 the right one's.
        index: u8,
        /// From -1, which is left or up, to 1.
        value: f64,
    },
}

/// A move of the mouse that leaves the pointer where it is, as under pointer lock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TurnEvent {
    /// In pixels; negative is left.
    pub right: f64,
    /// In pixels; negative is up.
    pub down: f64,
}
