//! Checking a published evaluation, by playing all its recordings again.

use std::path::Path;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use muniverse::{Env, Error, Recording, Result};

use super::report::{Episode, Played, Report};
use super::results::{is_whole, outcome, read_report, recording_path};
use super::suite::Suite;

/// A step's length has been through seconds as a float, or through whole nanoseconds.
const STEP_TOLERANCE: Duration = Duration::from_nanos(2);

/// Returns the folder's report if every episode in it replays by its suite's rules, and every figure follows from them.
///
/// `open` opens a game. `workers` games are replayed at once, and `on_episode` hears of each episode that has passed.
pub fn verify(
    folder: &Path,
    workers: usize,
    open: impl Fn(&str) -> Result<Env> + Sync,
    on_episode: impl Fn(&str, &Episode) + Sync,
) -> Result<Report> {
    let claimed = read_report(folder)?;
    let suite = &claimed.suite;
    if Suite::built_in().iter().any(|whole| whole.name == suite.name && !suite.is_part_of(whole)) {
        return Err(Error::Invalid(format!("the suite in results.json is not the built-in {}", suite.name)));
    }
    let (queue, played) = (Mutex::new(claimed.games.iter().collect::<Vec<_>>()), Mutex::new(Played::new()));
    let next = || queue.lock().expect("no holder panics").pop();
    let work = || {
        while let Some(game) = next() {
            let mut env = None;
            for claim in &game.episodes {
                let failed =
                    |error| Error::Invalid(format!("{}, seed {}: {error}", game.name.escape_debug(), claim.seed));
                if suite.game(&game.name).is_none() || !suite.test_seeds().contains(&claim.seed) {
                    return Err(failed(Error::Invalid("it is not in the suite".into())));
                }
                let env = match &mut env {
                    Some(env) => env,
                    none => none.insert(open(&game.name)?),
                };
                replay(env, suite, &recording_path(folder, &game.name, claim.seed), claim).map_err(failed)?;
                played
                    .lock()
                    .expect("no holder panics")
                    .entry(game.name.clone())
                    .or_default()
                    .insert(claim.seed, *claim);
                on_episode(&game.name, claim);
            }
        }
        Ok(())
    };
    thread::scope(|scope| {
        let stop_all = |_: &Error| queue.lock().expect("no holder panics").clear();
        let threads: Vec<_> = (0..workers).map(|_| scope.spawn(move || work().inspect_err(stop_all))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a replay does not panic"))
    })?;
    match Report::new(suite, &claimed.player, &played.into_inner().expect("no holder panics")) == claimed {
        true => Ok(claimed),
        false => Err(Error::Invalid("the figures in results.json do not follow from its episodes".into())),
    }
}

fn replay(env: &mut Env, suite: &Suite, path: &Path, claim: &Episode) -> Result<()> {
    let (recording, limit) = (Recording::open(path)?, suite.step_limit(env.spec()));
    let (step_duration, recorded) = (env.spec().step_duration(), outcome(claim.seed, &recording));
    let problem = match recording.setup() {
        Some(setup) if setup.game != env.game_id() => "it was played with other files, options or settings".into(),
        setup if setup.is_none_or(|setup| setup.seed != claim.seed) => "its recording has another seed".into(),
        _ if !is_whole(&recording, limit) => {
            format!("it stops at neither the game's end nor the limit of {limit} steps")
        }
        _ if recording.steps().iter().any(|step| step.duration.abs_diff(step_duration) > STEP_TOLERANCE) => {
            format!("not every step lasts {step_duration:?}")
        }
        _ if recorded != *claim => format!(
            "results.json claims {} in {} steps, but its recording has {} in {}",
            claim.score, claim.steps, recorded.score, recorded.steps
        ),
        _ => {
            env.reset(Some(claim.seed))?;
            let mut steps = (1..).zip(recording.steps());
            return steps.try_for_each(|(number, step)| step.expect(number, env.step(step.duration, &step.events)?));
        }
    };
    Err(Error::Invalid(problem))
}
