//! Shows the mouse pointer, which a browser's own frames never do.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use crate::env::{Env, Environment};
use crate::model::{Event, Obs, Result, Setup, Snapshot, Step};

const HEAD_ROWS: i64 = 13;
const STEM_ROWS: i64 = 5;
const OUTLINE: u8 = 255;
const FILL: u8 = 0;

/// Draws a black arrow with a white outline on each observation, its tip on the last mouse position.
/// The arrow keeps its size in scaled observations.
#[derive(Debug)]
pub struct CursorEnv<E> {
    inner: E,
    start: (f64, f64),
    position: (f64, f64),
}

impl<E: Environment> CursorEnv<E> {
    /// Each reset puts the arrow back at (`x`, `y`), in the game's own pixels.
    pub fn new(inner: E, x: impl Into<f64>, y: impl Into<f64>) -> Self {
        // No other number can be recorded, and far away is just as far out of sight.
        let finite = |value: f64| if value.is_finite() { value } else { f64::MAX };
        let start = (finite(x.into()), finite(y.into()));
        Self { inner, start, position: start }
    }

    /// The wrapped environment.
    pub fn inner(&self) -> &E {
        &self.inner
    }

    /// Takes the wrapper off.
    pub fn into_inner(self) -> E {
        self.inner
    }

    fn follow(&mut self, events: &[Event]) {
        for event in events {
            if let Event::Mouse(mouse) = event {
                self.position = (mouse.x, mouse.y);
            }
        }
    }

    fn draw(&self, obs: &Obs) -> Obs {
        let scaled = |at: f64, from: u32, to: u32| i64::from((at * f64::from(to) / f64::from(from)).floor() as i32);
        let tip_x = scaled(self.position.0, self.spec().width, obs.width());
        let tip_y = scaled(self.position.1, self.spec().height, obs.height());
        let (width, height) = (i64::from(obs.width()), i64::from(obs.height()));
        let mut pixels = obs.pixels().to_vec();
        for (right, down, shade) in arrow() {
            let (x, y) = (tip_x + right, tip_y + down);
            if (0..width).contains(&x) && (0..height).contains(&y) {
                pixels[(y * width + x) as usize * obs.channels()..][..obs.channels()].fill(shade);
            }
        }
        Obs::new(obs.width(), obs.height(), pixels.into())
    }
}

/// Each pixel's offset from the tip, and its shade.
fn arrow() -> impl Iterator<Item = (i64, i64, u8)> {
    (0..=HEAD_ROWS + STEM_ROWS).flat_map(|down| {
        // How far the row, and its filling, reach to each side.
        let (outline, fill) = match down {
            ..HEAD_ROWS => (down / 2, down / 2 - 1),
            HEAD_ROWS => (HEAD_ROWS / 2 - 1, 0),
            _ if down < HEAD_ROWS + STEM_ROWS => (1, 0),
            _ => (1, -1),
        };
        (-outline..=outline).map(move |right: i64| (right, down, if right.abs() <= fill { FILL } else { OUTLINE }))
    })
}

impl<E: Environment> Environment for CursorEnv<E> {
    fn base(&self) -> &Env {
        self.inner.base()
    }

    fn setup(&self) -> Result<Setup> {
        let mut setup = self.inner.setup()?;
        setup.cursors.push(self.start);
        Ok(setup)
    }

    fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        self.inner.reset(seed)?;
        self.position = self.start;
        Ok(())
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.inner.restore(snapshot)?;
        self.position = self.start;
        snapshot.steps().for_each(|step| self.follow(&step.events));
        Ok(())
    }

    fn step(&mut self, duration: Duration, events: &[Event]) -> Result<Step> {
        self.inner.step(duration, events).inspect(|_| self.follow(events))
    }

    fn step_and_observe(&mut self, duration: Duration, events: &[Event]) -> Result<(Step, Obs)> {
        let (step, obs) = self.inner.step_and_observe(duration, events)?;
        self.follow(events);
        Ok((step, self.draw(&obs)))
    }

    fn observe(&mut self) -> Result<Obs> {
        self.inner.observe().map(|obs| self.draw(&obs))
    }

    fn state(&mut self) -> Result<Value> {
        self.inner.state()
    }

    fn view(&mut self) -> Result<Value> {
        self.inner.view()
    }

    fn picture(&mut self, size: (u32, u32)) -> Result<Obs> {
        self.inner.picture(size)
    }

    fn recording_path(&self) -> Option<&Path> {
        self.inner.recording_path()
    }

    fn close(&mut self) -> Result<()> {
        self.inner.close()
    }
}
