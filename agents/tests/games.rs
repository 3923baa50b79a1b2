//! Agents and the registered games.

use std::collections::HashSet;
use std::time::Duration;

use muniverse::{Env, EnvSpec, Event, env_specs, spec_for_name, stored_proof};
use muniverse_agents::{Agent, Random, View, baseline};

const SAMPLE_STEPS: usize = 40;
/// Blending a translucent canvas over its background may round the other way.
const TOLERANCE: u8 = 1;

fn third_party_games() -> impl Iterator<Item = &'static EnvSpec> {
    env_specs().iter().filter(|spec| spec.source.is_some() && spec.variant_of.is_none())
}

#[test]
fn the_catalogue_has_at_least_45_games_from_a_dozen_packages() {
    let packages: HashSet<_> = third_party_games().map(|spec| spec.source.as_ref().unwrap().to_string()).collect();
    assert!(third_party_games().count() >= 45 && packages.len() >= 12);
    assert!(
        third_party_games()
            .all(|spec| !spec.author.is_empty() && !spec.description.is_empty() && spec.max_steps.is_some())
    );
}

/// `restore` refuses a snapshot of other content, so a change here would break every one that users have stored.
#[test]
fn each_game_is_still_the_one_that_its_proof_was_saved_in() {
    let mut changed = Vec::new();
    // The next one shares its browser.
    let mut open = None;
    for spec in env_specs() {
        let now = open.insert(Env::new(spec.clone()).unwrap()).game_id();
        if *stored_proof(spec).unwrap().unwrap().game() != now {
            changed.push(format!("{}: {}", spec.proof_path(), serde_json::to_string(&now).unwrap()));
        }
    }
    let advice = "a released game needs a new version; for one that is not, put this `game` in its proof";
    assert!(changed.is_empty(), "{advice}:\n{}", changed.join("\n"));
}

#[test]
fn each_fast_path_frame_matches_a_screenshot() {
    for name in ["LittleBreakout-v0", "OfflinexAsteroids-v0", "Paperoids-v0", "Pysteroids-v0", "TRexRunner-v0"] {
        let spec = &spec_for_name(name).unwrap();
        let (mut env, mut agent) = (Env::new(spec.clone()).unwrap(), Random::new(spec, 0));
        env.reset(Some(0)).unwrap();
        for _ in 0..SAMPLE_STEPS {
            let step = env.step(spec.step_duration(), &agent.act(&View::default())).unwrap();
            let (frame, screenshot) = (env.observe().unwrap(), env.screenshot().unwrap());
            let largest = frame.rgb().iter().zip(screenshot.rgb()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(largest <= TOLERANCE, "{} differs by {largest}", spec.name);
            if step.done {
                break;
            }
        }
    }
}

#[test]
fn the_random_agent_follows_its_seed_and_holds_only_the_spec_s_actions() {
    for spec in env_specs() {
        // Enough for every action to come up.
        let steps = 300.max(20 * spec.actions.len());
        let events = |seed| {
            let mut agent = Random::new(spec, seed);
            (0..steps).map(|_| agent.act(&View::default())).collect::<Vec<_>>()
        };
        assert!(events(1) == events(1) && events(1) != events(2), "{}", spec.name);
        let (mut held, mut combinations) = (Vec::new(), HashSet::new());
        for step in events(1) {
            for event in step {
                match event {
                    Event::Key(event) if event.down => held.push(event.key),
                    Event::Key(event) => held.retain(|key| *key != event.key),
                    _ => assert!(spec.mouse_required),
                }
            }
            held.sort();
            combinations.insert(held.clone());
        }
        let mut actions = spec.actions.clone();
        actions.iter_mut().for_each(|keys| keys.sort());
        assert_eq!(combinations, actions.into_iter().collect(), "{}", spec.name);
    }
}

#[test]
fn jocly_s_baseline_plays_a_legal_move_each_step_and_follows_its_seed() {
    let mut env = Env::new(spec_for_name("JoclyKidsDraughts-v0").unwrap()).unwrap();
    let mut history = |seed| {
        let mut agent = baseline(env.spec(), None, seed).unwrap();
        env.reset(Some(0)).unwrap();
        let mut state = env.state().unwrap();
        while state["result"].is_null() {
            let turn = state["history"].as_array().unwrap().len();
            // Only input advances these games.
            let step = env.step(Duration::ZERO, &agent.act(&View::of_state(&state))).unwrap();
            let before = std::mem::replace(&mut state, env.state().unwrap());
            assert!(before["moves"].as_array().unwrap().iter().any(|legal| legal["name"] == state["history"][turn]));
            assert_eq!(step.done, !state["result"].is_null());
        }
        state["history"].clone()
    };
    let first = history(1);
    assert!(first == history(1) && first != history(2));
}
