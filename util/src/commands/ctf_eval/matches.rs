//! Playing the episodes, on several threads.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Once, mpsc};
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow};
use muniverse::task::Seeds;
use muniverse::{Env, Error, Event, Key, Options};
use muniverse_agents::ctf::{Dice, Policy, PolicyError, Roomba, State, Team, order_events};

use super::args::Args;
use super::tally::Tally;
use crate::support::terminal::show_warnings;

/// Makes a policy that is not built in, from its name and an episode's seed.
pub type OwnPolicies<'a> = dyn Fn(&str, u64) -> Result<Box<dyn Policy>, PolicyError> + Sync + 'a;

const GAME: &str = "CaptureTheFlag-v0";

/// The error that a policy or the engine raised, as it was, so that the caller can tell its kind.
pub(super) fn unwrapped(error: anyhow::Error) -> PolicyError {
    let engine = |error: anyhow::Error| error.downcast::<Error>().map_or_else(PolicyError::from, PolicyError::from);
    error.downcast::<PolicyError>().unwrap_or_else(engine)
}

pub(super) fn play(
    args: &Args,
    own_policies: &OwnPolicies,
    after_episode: &mut dyn FnMut(&Tally) -> Result<(), PolicyError>,
) -> Result<Tally> {
    // One browser's main thread would hold up the others' resets.
    let options = Options { share_browser: args.cores == 1, ..args.options()? };
    let spec = args.env.catalogue.find(GAME)?;
    let first_seed = args.seed.unwrap_or_else(Seeds::draw);
    let (started, taken, warnings) = (Instant::now(), AtomicU64::new(0), Once::new());
    let work = |results: &mpsc::Sender<Result<State>>| -> Result<()> {
        let mut env = Env::with_options(spec.clone(), options.clone())?;
        while let Some(number) = Some(taken.fetch_add(1, Ordering::Relaxed)).filter(|number| *number < args.episode) {
            let seed = first_seed.wrapping_add(number);
            env.reset(Some(seed)).map_err(|error| naming_files(error, args))?;
            warnings.call_once(|| show_warnings(&env));
            let end = episode(&mut env, args, own_policies, seed).map_err(|error| anyhow!(error))?;
            if results.send(Ok(end)).is_err() {
                break;
            }
        }
        Ok(())
    };
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, args.episode.min(args.cores as u64) as usize) {
            scope.spawn(move || work(&sender).map_err(|error| sender.send(Err(error)).ok()));
        }
        let mut tally = Tally::new(first_seed);
        for end in results {
            tally.add(&end?, started.elapsed());
            after_episode(&tally).map_err(|error| anyhow!(error))?;
        }
        Ok(tally)
    })
}

fn episode(env: &mut Env, args: &Args, own_policies: &OwnPolicies, seed: u64) -> Result<State, PolicyError> {
    let policy = |name: &str, seed| -> Result<Box<dyn Policy>, PolicyError> {
        match name.to_lowercase().as_str() {
            "random" => Ok(Box::new(Dice::new(seed))),
            "roomba" => Ok(Box::new(Roomba::new(seed))),
            _ => own_policies(name, seed),
        }
    };
    let (mut blue, mut red) = (policy(&args.blue_policy, seed)?, policy(&args.red_policy, !seed)?);
    loop {
        let state: State = serde_json::from_value(env.state()?)?;
        if state.winner.is_some() {
            return Ok(state);
        }
        let mut events = order_events(&mut *blue, &state, Team::Blue)?;
        events.extend(order_events(&mut *red, &state, Team::Red)?);
        if events.is_empty() {
            // With `RESPAWN_FLAG`, turns go on when no unit is left.
            events.extend([Event::key_down(Key::Space), Event::key_up(Key::Space)]);
        }
        env.step(env.spec().step_duration(), &events)?;
    }
}

/// The page names a line or a key, but does not know the file.
fn naming_files(error: Error, args: &Args) -> Error {
    let Some(problem) = error.refusal() else { return error };
    let files = [("board ", &args.custom_board), ("config ", &args.config_path)];
    let file = files.into_iter().find_map(|(option, file)| file.as_ref().filter(|_| problem.starts_with(option)));
    Error::Invalid(file.map_or(problem.into(), |file| format!("{problem} (reading {})", file.display())))
}
