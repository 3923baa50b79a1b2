//! The four classic games and their agents, on a real browser. `tests/rules/` tests their rules alone.

mod buttons;
mod ctf;
mod rings;
#[allow(dead_code)]
#[path = "../../../tests/engine/system.rs"]
mod system;

use std::sync::OnceLock;
use std::time::Duration;

use muniverse::{Env, Event, Key, Options, Step, env_specs, spec_for_name, stored_proof};
use muniverse_agents::{Agent, View, baseline};
use serde_json::{Value, json};

fn open(name: &str, options: Value) -> Env {
    // It keeps the shared browser from ending between tests.
    static FIRST: OnceLock<std::sync::Mutex<Env>> = OnceLock::new();
    FIRST.get_or_init(|| Env::new(spec_for_name(name).unwrap()).unwrap().into());
    let options = Options { options: serde_json::from_value(options).unwrap(), ..Options::default() };
    let mut env = Env::with_options(spec_for_name(name).unwrap(), options).unwrap();
    env.reset(Some(0)).unwrap();
    env
}

/// A step of no time, since only input advances these games.
fn send(env: &mut Env, events: &[Event]) -> Step {
    env.step(Duration::ZERO, events).unwrap()
}

fn taps(keys: &[Key]) -> Vec<Event> {
    keys.iter().flat_map(|&key| [Event::key_down(key), Event::key_up(key)]).collect()
}

/// Each step's events and reward, with the state after it, until the end or until the agent gives up.
fn play(env: &mut Env, agent: &mut dyn Agent) -> Vec<(Vec<Event>, f64, Value)> {
    let (mut steps, mut state) = (Vec::new(), env.state().unwrap());
    loop {
        let events = agent.act(&View::of_state(&state));
        if agent.gave_up().is_some() {
            return steps;
        }
        let step = send(env, &events);
        state = env.state().unwrap();
        steps.push((events, step.reward, state.clone()));
        if step.done {
            return steps;
        }
        assert!(steps.len() < 3000);
    }
}

#[test]
fn every_variant_repeats_its_proof() {
    let specs: Vec<_> = env_specs().iter().filter(|spec| spec.family.as_deref() == Some("classic")).collect();
    assert_eq!(specs.len(), 15);
    for spec in specs {
        open(&spec.name, json!({})).restore(&stored_proof(spec).unwrap().unwrap()).unwrap();
    }
}

#[test]
fn perfect_fills_the_board_by_keys_or_by_clicks() {
    for name in ["TicTacToe-v0", "TicTacToeMouse-v0"] {
        let mut env = open(name, json!({}));
        let mut agent = baseline(env.spec(), None, 0).unwrap();
        let steps = play(&mut env, &mut *agent);
        let cents: Vec<_> = steps.iter().map(|(_, reward, _)| (reward * 100.0).round()).collect();
        assert_eq!(cents, [5.0, 5.0, 5.0, 5.0, 5.0, 5.0, 5.0, 5.0, 100.0]);
        assert_eq!(steps[3].2, json!({"board": [1, 1, 1, 1, 0, 0, 0, 0, 0], "marks": 4}));
    }
}

#[test]
fn a_step_of_no_time_is_drawn_and_input_after_the_end_is_ignored() {
    let mut env = open("TicTacToeSmall-v0", json!({}));
    let before = env.observe().unwrap();
    let step = send(&mut env, &[&Event::click(70, 40)[..], &taps(&[Key::Digit6, Key::Digit1])].concat());
    assert_eq!((step.reward, step.done, step.truncated), (-0.95, true, false));
    assert_eq!(env.state().unwrap()["board"], json!([0, 0, 0, 0, 0, 1, 0, 0, 0]));
    assert_ne!(env.observe().unwrap(), before);
}

#[test]
fn a_wrong_option_or_policy_or_state_is_explained() {
    let spec = spec_for_name("RingsAndPoles5-v0").unwrap();
    let options = Options { options: serde_json::from_value(json!({"rings": 2})).unwrap(), ..Options::default() };
    let error = Env::with_options(spec.clone(), options).unwrap().reset(None).unwrap_err().to_string();
    assert!(error.ends_with("rings is 2, but must be a whole number from 3 to 9"), "{error}");
    let refusal = |spec, policy| baseline(spec, policy, 0).err().unwrap().to_string();
    assert!(refusal(&spec, Some("best")).ends_with("no policy \"best\"; it has htn"));
    assert!(refusal(&spec_for_name("ProbeDom-v0").unwrap(), None).contains("has no baseline agent"));
    let mut agent = baseline(&spec, None, 0).unwrap();
    assert_eq!(agent.act(&View::of_state(&json!({}))), []);
    assert!(agent.gave_up().unwrap().contains("missing field `rings`"));
}
