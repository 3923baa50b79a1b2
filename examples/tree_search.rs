//! Plays the canvas probe by looking ahead: it tries each action from a snapshot, and keeps the best few lines.

use std::time::Duration;

use muniverse::{Env, Event, Key, spec_for_name};

const DEPTH: usize = 5;
const BEAM_WIDTH: usize = 2;
const MOVE: Duration = Duration::from_secs(1);

fn main() -> muniverse::Result<()> {
    let (left, right) = (Key::ArrowLeft, Key::ArrowRight);
    let actions = [
        [Event::key_up(left), Event::key_up(right)],
        [Event::key_down(left), Event::key_up(right)],
        [Event::key_up(left), Event::key_down(right)],
    ];
    let mut env = Env::new(spec_for_name("ProbeCanvas-v0")?)?;
    env.reset(Some(7))?;
    let mut beam = vec![(0.0, env.save()?)];
    for depth in 1..=DEPTH {
        let mut children = Vec::new();
        for (total, snapshot) in &beam {
            for events in &actions {
                env.restore(snapshot)?;
                children.push((total + env.step(MOVE, events)?.reward, env.save()?));
            }
        }
        children.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (best, worst) = (children[0].0, children[children.len() - 1].0);
        println!("depth {depth}: returns from {worst} to {best}");
        beam = children.into_iter().take(BEAM_WIDTH).collect();
    }
    Ok(())
}
