use muniverse::{Event, Key};
use muniverse_agents::{Agent, RingMover, View};
use serde_json::json;

use crate::{open, play, send, taps};

#[test]
fn the_planner_takes_the_fewest_moves() {
    for (rings, start) in (3..=9).map(|rings| (rings, "stacked")).chain([(4, "empty")]) {
        let mut env = open("RingsAndPoles-v0", json!({"rings": rings, "start": start}));
        let steps = play(&mut env, &mut RingMover::default());
        let events: Vec<_> = steps.iter().map(|(_, _, state)| &state["last_event"]).collect();
        let count = |kind: &str| events.iter().filter(|event| event["type"] == kind).count();
        let (moves, placements) = ((1 << rings) - 1, if start == "empty" { rings } else { 0 });
        assert_eq!((count("RingMoved"), count("RingPlaced"), steps.len()), (moves, placements, moves + placements));
        assert_eq!(steps.last().unwrap().1, 1.0);
        if rings == 3 {
            let poles = events.iter().map(|event| format!("{}{}", event["from"], event["to"]).replace('"', ""));
            assert_eq!(poles.collect::<Vec<_>>().join(" "), "AC AB CB AC BA BC AC");
        }
    }
}

#[test]
fn the_agent_awaits_its_event_and_abandons_the_plan_on_a_failure() {
    let (mut env, mut agent) = (open("RingsAndPoles-v0", json!({})), RingMover::default());
    let first = env.state().unwrap();
    assert_eq!(agent.act(&View::of_state(&first)), taps(&[Key::Digit1, Key::KeyC]));
    assert_eq!(agent.act(&View::of_state(&first)), []);
    send(&mut env, &taps(&[Key::Digit1, Key::KeyB]));
    assert_eq!(play(&mut env, &mut agent).len(), 1);
    assert_eq!(agent.gave_up(), Some("an action on ring 2 failed, so it abandoned its plan"));
}

#[test]
fn clicks_place_and_move_rings() {
    let mut env = open("RingsAndPolesEmpty-v0", json!({}));
    let clicks = [(218, 225), (60, 100), (180, 225), (60, 100), (60, 60), (300, 100), (60, 175)];
    send(&mut env, &clicks.map(|(x, y)| Event::click(x, y)).concat());
    let state = env.state().unwrap();
    assert_eq!((&state["poles"], &state["selected"]), (&json!({"A": [3], "B": [], "C": [2]}), &json!(3)));
}
