//! What every benchmark plays, and how it is timed.

use std::time::{Duration, Instant};

use muniverse::{EnvSpec, Event, Result};
use muniverse_agents::{Agent, Random, View};

pub(super) const WARM_UP_STEPS: usize = 100;

pub(super) fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Duration)> {
    let started = Instant::now();
    Ok((work()?, started.elapsed()))
}

/// One key event a step, pressing and releasing each key in turn; random play for a mouse game.
pub(super) fn inputs(spec: &EnvSpec) -> Box<dyn Iterator<Item = Vec<Event>>> {
    if spec.mouse_required || spec.key_whitelist.is_empty() {
        let mut agent = Random::new(spec, 0);
        return Box::new(std::iter::repeat_with(move || agent.act(&View::default())));
    }
    let keys = spec.key_whitelist.clone().into_iter().cycle();
    Box::new(keys.flat_map(|key| [vec![Event::key_down(key)], vec![Event::key_up(key)]]))
}
