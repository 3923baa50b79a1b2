//! Where a step's real time goes.

use serde::{Deserialize, Serialize};

/// Milliseconds of real time. The rest of a step is spent in this process.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Profile {
    /// The game's scripts with the clock that runs them, and any layout.
    pub game: f64,
    /// Turning its drawing calls into pixels.
    pub drawing: f64,
    /// Copying those out of the canvas.
    pub readback: f64,
    /// Finding what has changed.
    pub coding: f64,
    /// For a page that is not all canvas: drawing, readback and coding, which the browser does in one call.
    pub screenshot: f64,
    /// Messages on their way, the browser's own input events among them.
    pub transport: f64,
}
