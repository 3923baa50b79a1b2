//! Keys and the mouse, made by the page and by the browser.

use muniverse::{Env, Error, Event, Input, Key, MouseAction, MouseButton, spec_for_name};
use serde_json::json;

use crate::fixture::*;

const BOTH: [&str; 2] = ["input = 'page'", "input = 'browser'"];
const RECORDER: &str = "<body style='user-select: none'><div id=a style='height: 40px'></div><div id=b style='height: 40px'></div><script>
    const fields = ['type', 'key', 'code', 'keyCode', 'which', 'charCode', 'repeat', 'location', 'shiftKey', 'clientX', 'clientY',
        'offsetY', 'pageX', 'button', 'buttons', 'detail', 'deltaY', 'pointerId', 'pointerType', 'timeStamp'];
    const types = 'keydown keypress keyup click auxclick dblclick contextmenu wheel'.split(' ');
    for (const name of 'over out enter leave move down up'.split(' ')) types.push(`mouse${name}`, `pointer${name}`);
    for (const type of types) (type.startsWith('key') ? [document.body] : [a, b]).forEach((target) =>
        target.addEventListener(type, (event) => seen.push([target.id, ...fields.map((field) => event[field])].join(' '))));
</script>";

#[test]
fn the_page_makes_the_same_events_as_the_browser() {
    let twice = |mut event| {
        let Event::Mouse(mouse) = &mut event else { unreachable!() };
        mouse.click_count = 2;
        event
    };
    let steps = [
        vec![Event::key_down(Key::KeyA), Event::key_down(Key::KeyA), Event::key_up(Key::KeyA)],
        vec![Event::key_down(Key::ShiftLeft), Event::key_down(Key::KeyA), Event::key_down(Key::ArrowLeft)],
        vec![Event::key_up(Key::ShiftLeft), Event::key_down(Key::Space)],
        Event::click(10, 20).to_vec(),
        vec![twice(Event::mouse_down(10, 20)), twice(Event::mouse_up(10, 20))],
        vec![Event::mouse_down(10, 20), Event::mouse_move(30.5, 60), Event::mouse_up(30.5, 60)],
        [MouseAction::Down, MouseAction::Up].map(|action| Event::mouse(action(MouseButton::Right), 30, 60)).to_vec(),
        vec![Event::mouse(MouseAction::Wheel(0.0, 120.0), 30, 60)],
    ];
    let [page, browser] = BOTH.map(|input| {
        let mut game = Fixture::page(RECORDER).manifest(input).start();
        serde_json::from_value::<Vec<String>>(steps.iter().map(|events| game.send(events)).last().unwrap()).unwrap()
    });
    assert!(browser.len() > 40 && browser[0].starts_with(" keydown a KeyA 65"), "{browser:#?}");
    for (ours, theirs) in page.iter().zip(&browser) {
        assert_eq!(ours, theirs);
    }
    assert_eq!(page.len(), browser.len());
}

#[test]
fn a_probe_plays_the_same_with_either_input() {
    let [page, browser] = [Input::Page, Input::Browser].map(|input| {
        let mut spec = spec_for_name("ProbeCanvas-v0").unwrap();
        spec.input = input;
        let mut env = Env::new(spec).unwrap();
        env.reset(Some(5)).unwrap();
        let events = [Event::key_down(Key::ArrowLeft), Event::mouse_move(250, 9), Event::key_up(Key::ArrowLeft)];
        (0..45).map(|step| env.step_and_observe(STEP, &[events[step % 3].clone()]).unwrap()).collect::<Vec<_>>()
    });
    assert!(page.iter().any(|(step, _)| step.reward > 0.0));
    assert_eq!(page, browser);
}

#[test]
fn every_key_arrives_with_its_own_code() {
    let codes: Vec<_> = Key::ALL.iter().map(|key| key.code()).collect();
    let events: Vec<_> = Key::ALL.iter().flat_map(|&key| [Event::key_down(key), Event::key_up(key)]).collect();
    for input in BOTH {
        let fixture = Fixture::script("onkeydown = (event) => { event.preventDefault(); seen.push(event.code); }");
        assert_eq!(fixture.manifest(input).manifest(&format!("keys = {codes:?}")).start().send(&events), json!(codes));
    }
}

#[test]
fn browser_input_focuses_types_and_hovers() {
    let mut game = Fixture::page(
        "<style>input:hover { background: red }</style><input id=field style='width: 90px; height: 70px'>",
    )
    .adapter("state: () => field.value")
    .manifest("input = 'browser'")
    .start();
    game.send(&Event::click(50, 40));
    let mut accented = Event::key_down(Key::Space);
    let Event::Key(key) = &mut accented else { unreachable!() };
    key.text = Some("é".into());
    let typed =
        game.send(&[Event::key_down(Key::KeyA), Event::key_down(Key::ShiftLeft), Event::key_down(Key::KeyA), accented]);
    assert_eq!((typed, pixel(&game.observe(), 80, 10)), (json!("aAé"), [255, 0, 0]));
}

#[test]
fn without_input_there_is_no_pointer_event_and_no_hover() {
    for input in BOTH {
        let mut game =
            Fixture::page(&format!("<style>div:hover {{ background: red }}</style>{RECORDER}")).manifest(input).start();
        for _ in 0..5 {
            assert_eq!(pixel(&game.observe(), 0, 0), [255; 3]);
            assert_eq!(game.after(STEP), json!([]));
        }
    }
}

#[test]
fn corner_clicks_arrive_exactly_and_those_outside_are_errors() {
    let corners = [(0, 0), (99, 0), (0, 79), (99, 79)];
    for input in BOTH {
        let mut game =
            Fixture::script("onclick = (event) => seen.push([event.clientX, event.clientY])").manifest(input).start();
        let clicks: Vec<_> = corners.iter().flat_map(|&(x, y)| Event::click(x, y)).collect();
        assert_eq!(game.send(&clicks), json!(corners));
        for (x, y) in [(-1.0, 0.0), (100.0, 80.0), (0.0, 80.0), (f64::NAN, 0.0), (0.0, f64::INFINITY)] {
            let error = game.env.step(STEP, &[Event::click(5, 5), Event::click(x, y)].concat()).unwrap_err();
            assert!(matches!(error, Error::Invalid(_)) && !error.is_fault());
            assert_says(&error, &["Fixture-v0", "0 ≤ x < 100 and 0 ≤ y < 80"]);
        }
        assert_eq!(game.after(STEP), json!(corners), "nothing of a refused step is delivered");
    }
}

#[test]
fn nothing_stays_held_after_a_reset() {
    for input in BOTH {
        let source = "onkeydown = (event) => seen.push([event.key, event.repeat]); onmousemove = (event) => seen.push(event.buttons)";
        let mut game = Fixture::script(source).manifest(input).start();
        game.send(&[Event::key_down(Key::ShiftLeft), Event::key_down(Key::KeyA), Event::mouse_down(5, 5)]);
        game.env.reset(Some(1)).unwrap();
        assert_eq!(game.send(&[Event::key_down(Key::KeyA), Event::mouse_move(6, 6)]), json!([["a", false], 0]));
    }
}

#[test]
fn keys_outside_the_whitelist_are_dropped_and_logged_once() {
    let mut game = Fixture::script("onkeydown = (event) => seen.push(event.code)").start();
    assert_eq!(game.send(&[Key::Escape, Key::Space, Key::Escape].map(Event::key_down)), json!(["Space"]));
    assert_eq!(game.env.log(), ["dropped: Escape is not among this game's keys"]);
}
