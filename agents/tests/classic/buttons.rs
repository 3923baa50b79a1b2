use muniverse::{Env, Event, Key};
use muniverse_agents::sa1::Policy;
use muniverse_agents::{Agent, ButtonPresser};
use serde_json::json;

use crate::{open, play, send, taps};

const GRID: &str = "############\n#@...a....bT\n###A########\n#.........c#\n############\n\ntarget: T\na: A\n";

/// The buttons pressed, and whether that won.
fn presses(env: &mut Env, policy: Policy, seed: u64) -> (String, bool) {
    env.reset(Some(seed)).unwrap();
    let mut agent = ButtonPresser::new(policy, seed);
    let steps = play(env, &mut agent);
    let pressed = steps.iter().filter(|(events, ..)| *events == taps(&[Key::Space])).map(|(_, _, state)| {
        let entities = state["entities"].as_array().unwrap();
        entities.iter().find(|entity| entity["pos"] == state["pos"]).unwrap()["id"].as_str().unwrap()
    });
    let has_won = steps.last().is_some_and(|(_, reward, _)| *reward == 1.0);
    assert_eq!(agent.gave_up().is_none(), has_won);
    (pressed.collect(), has_won)
}

#[test]
fn each_policy_presses_in_its_own_order_and_fails_when_nothing_opens_the_target() {
    for (wiring, wins) in [("c: T", true), ("", false)] {
        let mut env = open("ButtonsAndDoors-v0", json!({"level": GRID.to_owned() + wiring}));
        assert_eq!(presses(&mut env, Policy::NearestToAgent, 0), ("abc".into(), wins));
        assert_eq!(presses(&mut env, Policy::NearestToTarget, 0), ("bac".into(), wins));
    }
}

#[test]
fn generated_levels_are_solved_with_no_button_pressed_twice() {
    let mut env = open("ButtonsAndDoors-v0", json!({}));
    for (seed, policy) in (0..9).zip([Policy::NearestToAgent, Policy::NearestToTarget, Policy::Random].iter().cycle()) {
        let (pressed, has_won) = presses(&mut env, *policy, seed);
        assert!(has_won && pressed.chars().all(|id| pressed.matches(id).count() == 1), "{seed}: {pressed}");
    }
}

#[test]
fn it_stops_at_the_edge_of_a_level_with_no_border() {
    let level = "T.........A.a@..b\na: A\nb: A\ntarget: T";
    let mut env = open("ButtonsAndDoors-v0", json!({"level": level, "view": 1}));
    assert_eq!(presses(&mut env, Policy::NearestToAgent, 0), ("ba".into(), false));
}

#[test]
fn a_click_moves_towards_it_or_presses() {
    let mut env = open("ButtonsAndDoors-v0", json!({"level": "@aT\na: T\ntarget: T"}));
    assert!(!send(&mut env, &Event::click(450, 60)).done);
    assert_eq!(send(&mut env, &Event::click(228, 114)).reward, 1.0);
}
