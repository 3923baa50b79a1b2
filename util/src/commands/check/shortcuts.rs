//! The check `shortcuts`: after an adapter's `restart` or `load`, a page plays as a fresh one does, whatever it has
//! played before.

use anyhow::{Result, ensure};
use muniverse::{Env, LogKind, Obs, Options, Snapshot, Step, stored_proof};
use serde_json::Value;

use super::checked_game::CheckedGame;
use crate::support::trial::Trial;

/// The lengths of the random histories. Some stop at once, some with keys held, and some reach the end.
const LENGTHS: [usize; 8] = [40, 0, 300, 1, 7, 150, 23, 60];
const MAX_PROOF_STEPS: usize = 1500;
/// How many moments of each history are saved, and how far each is played on.
const MOMENTS: usize = 4;
const STEPS_AFTER_LOAD: usize = 25;

/// What there is to see after a reset or a step.
type Seen = (Option<Step>, Obs, Value);

pub(super) fn equal_a_fresh_page(game: &mut CheckedGame) -> Result<()> {
    let spec = game.env.spec().clone();
    let mut kept = Env::with_options(spec.clone(), game.plain_options())?;
    kept.reset(Some(u64::MAX))?;
    let (restarts, saves) = kept.shortcuts();
    if !restarts && !saves {
        ensure!(!spec.shortcuts, "shortcuts.js gives the adapter no `restart`, `save` or `memory` that can be used");
        return Ok(());
    }
    let mut fresh = Env::with_options(spec.clone(), Options { isolate: true, ..game.plain_options() })?;
    let mut trials: Vec<_> = (0..).zip(LENGTHS).map(|(seed, steps)| Trial::random(&spec, seed, steps)).collect();
    // Random play seldom wins a level.
    let proof = stored_proof(&spec).ok().flatten();
    trials.splice(1..1, proof.map(|proof| Trial::recorded(proof.seed(), proof.steps().take(MAX_PROOF_STEPS))));
    let expected = trials.iter().map(|trial| play(&mut fresh, trial, None)).collect::<Result<Vec<_>>>()?;

    let mut saved = Vec::new();
    for (index, trial) in trials.iter().enumerate().chain(trials.iter().enumerate().rev()) {
        let mut snapshots = Vec::new();
        let every = expected[index].len().div_ceil(MOMENTS);
        let seen = play(&mut kept, trial, saves.then_some((every, &mut snapshots)))?;
        let after = if restarts { "a restart" } else { "a `save`" };
        compare(&seen, &expected[index], 0, &format!("of seed {} after {after}", trial.seed))?;
        saved.extend(snapshots.into_iter().map(|snapshot| (index, snapshot)));
        // A reset that needs a new page loses the moments, so they are tried before it.
        for (index, snapshot) in saved.iter().rev().step_by(if restarts { MOMENTS - 1 } else { 1 }).take(MOMENTS) {
            let (trial, from) = (&trials[*index], snapshot.num_steps());
            kept.restore(snapshot)?;
            let seen = play_on(&mut kept, trial, from..from + STEPS_AFTER_LOAD, expected[*index][from].0, None)?;
            compare(&seen, &expected[*index], from, &format!("of seed {} after a `load` of step {from}", trial.seed))?;
        }
        saved.retain(|_| restarts);
    }
    if kept.shortcuts() != (restarts, saves) || kept.log_entries().iter().any(|entry| entry.kind == LogKind::NoShortcut)
    {
        game.warnings.push("the adapter's shortcuts are not always used; the game's log says why".into());
    }
    Ok(())
}

/// With `saving`, a snapshot is taken every so many steps.
fn play(env: &mut Env, trial: &Trial, saving: Option<(usize, &mut Vec<Snapshot>)>) -> Result<Vec<Seen>> {
    env.reset(Some(trial.seed))?;
    play_on(env, trial, 0..trial.steps.len(), None, saving)
}

fn play_on(
    env: &mut Env,
    trial: &Trial,
    steps: std::ops::Range<usize>,
    mut last: Option<Step>,
    mut saving: Option<(usize, &mut Vec<Snapshot>)>,
) -> Result<Vec<Seen>> {
    let mut seen = Vec::new();
    for number in steps.start..=steps.end {
        seen.push((last, env.observe()?, env.state()?));
        if let Some((_, snapshots)) = saving.as_mut().filter(|(every, _)| number % every == 0) {
            snapshots.push(env.save()?);
        }
        let goes_on = number < steps.end && !last.is_some_and(|step| step.done);
        let Some((duration, events)) = trial.steps.get(number).filter(|_| goes_on) else { break };
        last = Some(env.step_and_observe(*duration, events)?.0);
    }
    Ok(seen)
}

fn compare(seen: &[Seen], expected: &[Seen], from: usize, of_what: &str) -> Result<()> {
    for (number, (seen, expected)) in (from..).zip(seen.iter().zip(&expected[from..])) {
        let differs = |part: &str| format!("the {part} at step {number} {of_what} differs from a fresh page's");
        ensure!(seen.2 == expected.2, "{}: {} and {}", differs("state"), seen.2, expected.2);
        ensure!(seen.0 == expected.0, "{}", differs("reward or end"));
        ensure!(seen.1 == expected.1, "{}", differs("frame"));
    }
    Ok(())
}
